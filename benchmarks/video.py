"""Accuracy from video on people left out of training, without masks, from past frames only.

    python -m benchmarks.video [--rows weizmann florence paper paper-draws ...]

It needs BIOVIEW_DATA and the pose model. All rows take about half an hour, and half that once the
poses are cached. These sets have no test subjects, so settings were chosen on the scores of the
"design people" alone. "Accepted" counts the videos that `classify` calls known.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import islice

import cv2
import numpy as np

from benchmarks.peers import peer_answers
from benchmarks.public_sets import takes_of
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.recognition.deciding import analyse_clip
from bioview.recognition.events import spot
from bioview.recognition.model import Model
from bioview.recognition.results import FUSED, answer
from bioview.recognition.scoring import EventScore, score_events
from bioview.recognition.training import train_model
from bioview.video.options import ATTENTIONS, SCENARIOS, VideoOptions
from bioview.video.perception import perceive, seeing_for

DESIGN = {"daria", "denis", "eli", "ido", "1", "2", "3", "4"}
FORM_AND_MOTION = ("form", "motion")


def warped(recording: Recording, scale: float = 1.0, shake_px: float = 0.0) -> Recording:
    """The scene drawn smaller in the same frame, or with each picture shifted at random."""
    shifts_px = np.random.default_rng(0).normal(0, shake_px, (len(recording), 2))

    def pictures(first: int) -> Iterator[np.ndarray]:
        for picture, shift_px in zip(recording.pictures(first), shifts_px[first:], strict=True):
            size = np.array(picture.shape[1::-1])
            small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            warp = np.column_stack([np.eye(2), shift_px + (size - small.shape[1::-1]) // 2])
            yield cv2.warpAffine(small, warp, size.tolist(), borderMode=cv2.BORDER_REPLICATE)

    return replace(recording, pictures=pictures)


def at_half_rate(recording: Recording) -> Recording:
    return replace(
        recording,
        time_s=recording.time_s[::2],
        pictures=lambda first: islice(recording.pictures(2 * first), 0, None, 2),
    )


CLEAN = "as filmed"
CHANGES: dict[str, Callable[[Recording], Recording]] = {
    CLEAN: lambda recording: recording,
    "1 px of shake": partial(warped, shake_px=1.0),
    "0.7 of the size": partial(warped, scale=0.7),
    "half the rate": at_half_rate,
}


@cache
def seen(name: str, preset: str, box: str, change: str) -> list[Take]:
    seeing = seeing_for(preset, FORM_AND_MOTION if box == "motion" else None, box)
    return [
        replace(take, recording=perceive(CHANGES[change](take.recording), seeing))
        for take in takes_of(name)
    ]


@dataclass
class Tally:
    videos: list[tuple[Take, str | None]] = field(default_factory=list)
    """Each tested video, and the action that it was given."""
    frames: Counter[bool] = field(default_factory=Counter)
    accepted: int = 0
    events: EventScore = field(default_factory=EventScore)

    def counted(self, keep: Callable[[Take], bool] = lambda _: True) -> str:
        hits = [said == take.labels[0].action for take, said in self.videos if keep(take)]
        return f"{100 * np.mean(hits):.1f} ({sum(hits)}/{len(hits)})"

    def row(self, what: str) -> str:
        frames = f"{100 * self.frames[True] / self.frames.total():.1f}" if self.frames else ""
        design = self.counted(lambda take: take.subject in DESIGN)
        others = self.counted(lambda take: take.subject not in DESIGN)
        events = f"{self.events.f1:.2f}" if self.events != EventScore() else ""
        cells = (what, self.counted(), frames, design, others, str(self.accepted or ""), events)
        return f"| {' | '.join(cells)} |"

    def confusions(self) -> str:
        counts = Counter((take.labels[0].action, said) for take, said in self.videos)
        actions = sorted({action for action, _ in counts})
        rows = [["done, named", *actions], ["---"] * (len(actions) + 1)]
        rows += [[done, *(str(counts[done, said] or "") for said in actions)] for done in actions]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def judge(model: Model, take: Take, tallies: dict[str, Tally], by_frame: bool = True) -> None:
    """As `bioview evaluate`: each frame from the first answer on has the newest live decision."""
    names, recording = (FUSED, *model.pathways), take.recording
    whole = analyse_clip(model, recording)
    decisions = list(spot(model, recording)) if by_frame else []
    live = [analysis for analysis, _ in decisions]
    events = [event for _, changes in decisions for event in changes if not event.ongoing]
    tallies[FUSED].accepted += whole.known
    if by_frame:
        tallies[FUSED].events += score_events(events, take.labels, recording.duration_s)
    ends = np.searchsorted(recording.time_s, [*(analysis.time_s for analysis in live), np.inf])
    first = next((index for index, analysis in enumerate(live) if analysis.evidence), len(live))
    for name in names:
        tallies[name].videos.append((take, answer(whole, name)))
        for analysis, frames in zip(live[first:], np.diff(ends)[first:].tolist(), strict=True):
            tallies[name].frames[answer(analysis, name) == take.labels[0].action] += frames


def people_of(name: str) -> list[str]:
    return sorted({take.subject for take in takes_of(name)})


def default_rows(
    name: str, pathways: Sequence[str] | None, box: str = "pose", altered: bool = True
) -> Iterator[str]:
    """Models learn from the videos as filmed, and are tested on those and on altered ones."""
    tallies = {change: defaultdict(Tally) for change in (CHANGES if altered else [CLEAN])}
    for person in people_of(name):
        others = [take for take in seen(name, "default", box, CLEAN) if take.subject != person]
        model = train_model(others, pathways=pathways)
        for change in tallies:
            for take in seen(name, "default", box, change):
                if take.subject == person:
                    judge(model, take, tallies[change], by_frame=change == CLEAN)
    title = f"{name}, default, {box} box"
    yield from (tally.row(f"{title}, {pathway}") for pathway, tally in tallies.pop(CLEAN).items())
    yield from (each[FUSED].row(f"{title}, {change}") for change, each in tallies.items())


def peer_row(name: str) -> str:
    tally, takes = Tally(), seen(name, "default", "pose", CLEAN)
    for person in people_of(name):
        others = [take for take in takes if take.subject != person]
        own = [take for take in takes if take.subject == person]
        learned = [t.recording for t in others], [t.labels[0].action for t in others]
        named = peer_answers("MiniRocket", *learned, [take.recording for take in own])
        tally.videos += zip(own, named, strict=True)
    return tally.row(f"{name}, MiniRocket on the same poses")


def florence_rows() -> Iterator[str]:
    yield from default_rows("florence3d", None)
    yield peer_row("florence3d")


def paper_rows(draws: bool) -> Iterator[str]:
    """Leaving one person out, or by the paper's five random draws of five training people."""
    takes, people = seen("weizmann", "paper", "pose", CLEAN), people_of("weizmann")
    teachers = [set(people) - {person} for person in people]
    if draws:
        teachers = [set(np.random.default_rng(seed).permutation(people)[:5]) for seed in range(5)]
    matrices = []
    attentions = ATTENTIONS if draws else ATTENTIONS[:1]
    for options in (VideoOptions(each, other) for each in SCENARIOS for other in attentions):
        tallies: dict[str, Tally] = defaultdict(Tally)
        for chosen in teachers:
            lessons = [take for take in takes if take.subject in chosen]
            model = train_model(lessons, "paper", FORM_AND_MOTION, video_options=options)
            for take in (take for take in takes if take.subject not in chosen):
                judge(model, take, tallies)
        title = f"weizmann, paper{', five draws' * draws}, {options.scenario}, {options.attention}"
        yield from (tally.row(f"{title}, {pathway}") for pathway, tally in tallies.items())
        if options.attention == "unbalanced":
            matrices.append(f"\n{title}\n\n{tallies[FUSED].confusions()}\n")
    yield from matrices


ROWS = {
    "weizmann": partial(default_rows, "weizmann", FORM_AND_MOTION, altered=False),
    "weizmann-altered": partial(default_rows, "weizmann", FORM_AND_MOTION),
    "florence": florence_rows,
    "weizmann-motion-box": partial(default_rows, "weizmann", FORM_AND_MOTION, "motion"),
    "florence-motion-box": partial(default_rows, "florence3d", FORM_AND_MOTION, "motion"),
    "paper": partial(paper_rows, draws=False),
    "paper-draws": partial(paper_rows, draws=True),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    for name in parser.parse_args().rows:
        print(
            "\n| what | % of videos | % of frames | design people | others | accepted | event F1 |"
        )
        print("| --- " * 7 + "|")
        for row in ROWS[name]():
            print(row, flush=True)


if __name__ == "__main__":
    main()
