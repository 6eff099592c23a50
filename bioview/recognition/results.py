"""What an evaluation found, and the figures that follow from it."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bioview.core.arrays import Ints
from bioview.core.events import Event, Label
from bioview.core.parts import PARTS, Span
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.recognition.analysis import Analysis
from bioview.recognition.intervals import Share, share
from bioview.recognition.model import Model
from bioview.recognition.scoring import EventScore, score_events
from bioview.recognition.splits import Fold, Split, natural_order
from bioview.video.options import VideoOptions

FUSED = "fused"
"""Stands for all the pathways together, wherever a pathway's name can."""


def phase_name(span: Span) -> str:
    return "whole movement" if span.scale == 1 else span.label.removeprefix("in the ")


def file_name(take: Take) -> str:
    return take.recording.path.name if take.recording.path else "take"


def clip_name(take: Take, label: Label) -> str:
    return file_name(take) + moment_of(take, label)


def moment_of(take: Take, label: Label) -> str:
    """What tells a clip from the others of its file, if there can be any."""
    return f" at {label.start_s:.1f} s" if take.is_stream or label.start_s else ""


@dataclass(frozen=True)
class Recipe:
    """How every fold is trained."""

    preset: str = "default"
    pathways: tuple[str, ...] | None = None
    without_parts: tuple[int, ...] = ()
    without_spans: tuple[Span, ...] = ()
    video_options: VideoOptions | None = None

    @property
    def left_out(self) -> list[str]:
        parts = [PARTS[part].label for part in self.without_parts]
        return parts + [phase_name(span) for span in self.without_spans]


def answer(analysis: Analysis, pathway: str = FUSED) -> str | None:
    """The action that a pathway would name, or None if it had nothing to go by."""
    if pathway == FUSED:
        return analysis.action if analysis.evidence else None
    if (evidence := analysis.evidence.get(pathway)) is None:
        return None
    return analysis.actions[np.lexsort((evidence.scores, evidence.memberships))[-1]]


@dataclass(frozen=True, eq=False)
class JudgedClip:
    """A clip, or one labelled stretch of a stream, as judged by a model that never saw it."""

    take: Take
    label: Label
    fold: Fold
    model: Model
    analysis: Analysis
    frames_right: dict[str, int]
    """By pathway. Only video is scored by frame."""
    frames: int

    @property
    def recording(self) -> Recording:
        return self.take.cut(self.label)

    @property
    def judged_s(self) -> tuple[tuple[float, float], ...]:
        """The start and end of each performance, which leaves out any rest around them."""
        found = self.analysis.explanation
        whole = found or self.label
        return (found and found.stretches_s) or ((whole.start_s, whole.end_s),)

    @property
    def lost_share(self) -> float:
        """Of the frames, those without a body. It is 0 where there is no skeleton to lose."""
        recording = self.recording
        return (
            0.0 if recording.joints_m is None else 1 - recording.frames_with_body / len(recording)
        )

    @property
    def name(self) -> str:
        return clip_name(self.take, self.label)

    @property
    def answer(self) -> str | None:
        return answer(self.analysis)

    @property
    def is_right(self) -> bool:
        return self.answer == self.label.action


@dataclass(frozen=True, eq=False)
class JudgedStream:
    take: Take
    events: tuple[Event, ...]
    score: EventScore


@dataclass(frozen=True, eq=False)
class Evaluation:
    split: Split
    recipe: Recipe
    seed: int
    """It dealt the folds, where there was a choice. Training itself is deterministic."""
    models: tuple[Model, ...]
    """One for each fold."""
    clips: tuple[JudgedClip, ...]
    streams: tuple[JudgedStream, ...]
    source: str = ""
    skipped: tuple[str, ...] = ()

    @cached_property
    def actions(self) -> list[str]:
        learned = [action for model in self.models for action in model.actions]
        return natural_order(learned + [clip.label.action for clip in self.clips])

    @property
    def pathways(self) -> list[str]:
        return list(dict.fromkeys(name for model in self.models for name in model.pathways))

    @property
    def synthetic(self) -> bool:
        return any(take.recording.synthetic for fold in self.split.folds for take in fold.test)

    @property
    def by_frame(self) -> bool:
        return any(clip.frames for clip in self.clips)

    def accuracy(self, pathway: str = FUSED, clips: Sequence[JudgedClip] | None = None) -> Share:
        tallies = (
            (self._person(clip.take), answer(clip.analysis, pathway) == clip.label.action, 1)
            for clip in (self.clips if clips is None else clips)
        )
        return share(tallies)

    def frame_accuracy(self, pathway: str = FUSED) -> Share:
        tallies = (
            (self._person(clip.take), clip.frames_right.get(pathway, 0), clip.frames)
            for clip in self.clips
        )
        return share(tallies, most_independent=len(self.clips))

    def by_subject(self) -> dict[str, Share]:
        return self._grouped([clip.take.subject for clip in self.clips])

    def by_action(self) -> dict[str, Share]:
        return self._grouped([clip.label.action for clip in self.clips])

    @cached_property
    def confusion(self) -> Ints:
        """True actions by answers. A further column counts the clips without one, if any."""
        counts = Counter((clip.label.action, clip.answer) for clip in self.clips)
        return np.array([[counts[true, said] for said in self.answers] for true in self.actions])

    @cached_property
    def answers(self) -> list[str | None]:
        return [*self.actions, *([None] if any(not clip.answer for clip in self.clips) else [])]

    def confusions(self) -> list[tuple[str, str | None, int]]:
        """Each true action, wrong answer and count, the commonest first."""
        wrong = (clip for clip in self.clips if not clip.is_right)
        counts = Counter((clip.label.action, clip.answer) for clip in wrong)
        return [(true, said, count) for (true, said), count in counts.most_common()]

    def cell(self, true: str, said: str | None) -> list[JudgedClip]:
        return [clip for clip in self.clips if (clip.label.action, clip.answer) == (true, said)]

    @property
    def event_score(self) -> EventScore:
        return sum((stream.score for stream in self.streams), EventScore())

    def events_by_action(self) -> dict[str, EventScore]:
        scores = dict.fromkeys(self.actions, EventScore())
        for stream in self.streams:
            take = stream.take
            for action in {x.action for x in stream.events} | {x.action for x in take.labels}:
                events = [event for event in stream.events if event.action == action]
                labels = [label for label in take.labels if label.action == action]
                scores[action] += score_events(events, labels, 0.0)
        duration_s = self.event_score.duration_s
        return {name: replace(score, duration_s=duration_s) for name, score in scores.items()}

    def event_shares(self) -> dict[str, Share]:
        """Precision, recall and F1, with their intervals."""

        def hits_among_hits_and(*, misses: bool, false_alarms: bool) -> Share:
            tallies = []
            for stream in self.streams:
                score = stream.score
                errors = misses * score.misses + false_alarms * score.false_alarms
                tallies.append((self._person(stream.take), score.hits, score.hits + errors))
            return share(tallies)

        # F1 is not a share of trials, but it rises with one that is: F1 = 2J / (1 + J).
        jaccard = hits_among_hits_and(misses=True, false_alarms=True)
        value, low, high = (2 * j / (1 + j) for j in (jaccard.value, jaccard.low, jaccard.high))
        return {
            "precision": hits_among_hits_and(misses=False, false_alarms=True),
            "recall": hits_among_hits_and(misses=True, false_alarms=False),
            "f1": replace(jaccard, value=value, low=low, high=high),
        }

    def _grouped(self, names: Sequence[str | None]) -> dict[str, Share]:
        groups: dict[str, list[JudgedClip]] = {}
        for name, clip in zip(names, self.clips, strict=True):
            if name:
                groups.setdefault(name, []).append(clip)
        return {name: self.accuracy(clips=groups[name]) for name in natural_order(groups)}

    def _person(self, take: Take) -> Hashable:
        """What an interval takes as independent: a subject or, failing that, a file."""
        return take.subject if self.split.subjects_apart else take
