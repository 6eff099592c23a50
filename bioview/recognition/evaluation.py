"""Training and testing each fold of a split.

Folds share the takes, and so whatever was read or seen in them. Everything that is fitted is
fitted again inside each fold, from its training takes alone.
"""

import threading
from collections import Counter
from collections.abc import Sequence

import numpy as np
from joblib import Parallel, cpu_count, delayed
from threadpoolctl import threadpool_limits

from bioview.core.arrays import Floats
from bioview.core.errors import BioviewError, Cancelled
from bioview.core.events import Event, Label
from bioview.core.progress import Progress, silent
from bioview.core.takes import Take
from bioview.recognition.deciding import analyse_clip
from bioview.recognition.events import spot
from bioview.recognition.model import Model
from bioview.recognition.results import (
    FUSED,
    Evaluation,
    JudgedClip,
    JudgedStream,
    Recipe,
    answer,
)
from bioview.recognition.scoring import score_events
from bioview.recognition.splits import Fold, Split
from bioview.recognition.training import train_model

_MOST_FOLDS_AT_ONCE = 4
"""Each needs the memory of a whole training."""

_Answers = dict[str, str | None]
"""By pathway."""
_Decisions = list[tuple[float, _Answers]]
"""Each live decision, after its time."""


def train_by(
    recipe: Recipe, takes: Sequence[Take], progress: Progress = silent, streams: bool = True
) -> Model:
    return train_model(
        takes,
        recipe.preset,
        recipe.pathways,
        without_parts=recipe.without_parts,
        without_spans=recipe.without_spans,
        video_options=recipe.video_options,
        streams=streams,
        progress=progress,
    )


def cross_validate(
    split: Split, recipe: Recipe, seed: int = 0, progress: Progress = silent
) -> Evaluation:
    """`seed` is the split's. `progress` is called from several threads, one at a time."""
    tally = _Tally(split, progress)
    at_once = 1 if recipe.preset == "paper" else min(cpu_count(), _MOST_FOLDS_AT_ONCE)
    workers = min(at_once, len(split.folds))
    try:
        with threadpool_limits(cpu_count() // workers if workers > 1 else None):
            run = Parallel(workers, backend="threading")
            results = run(delayed(tally.run)(fold, recipe) for fold in split.folds)
    finally:
        tally.stop()
    models, clips, streams = zip(*results, strict=True)
    if not any(clips):
        raise BioviewError("The test files have no labels. Label them, or test on other subjects.")
    return Evaluation(split, recipe, seed, models, sum(clips, ()), sum(streams, ()))


class _Tally:
    """Runs folds under one progress bar, and stops them all when one fails or is cancelled."""

    def __init__(self, split: Split, progress: Progress) -> None:
        self._progress = progress
        self._done: dict[Fold, float] = dict.fromkeys(split.folds, 0.0)
        self._running: set[Fold] = set()
        self._stopped = False
        self._changed = threading.Condition()

    def run(
        self, fold: Fold, recipe: Recipe
    ) -> tuple[Model, tuple[JudgedClip, ...], tuple[JudgedStream, ...]]:
        with self._changed:
            self._running.add(fold)
        try:
            self._report(fold, 0)
            model = self._train(fold, recipe)
            clips, streams = [], []
            for done, take in enumerate(fold.test, 1):
                decisions, events = self._play(fold, model, take)
                clips += [_judge(take, label, fold, model, decisions) for label in take.labels]
                if take.is_stream:
                    score = score_events(events, take.labels, take.recording.duration_s)
                    streams.append(JudgedStream(take, tuple(events), score))
                self._report(fold, 0.7 + 0.3 * done / len(fold.test))
            return model, tuple(clips), tuple(streams)
        finally:
            with self._changed:
                self._running.remove(fold)
                self._changed.notify_all()

    def stop(self) -> None:
        """joblib gives up at the first error and leaves the other threads to run on."""
        with self._changed:
            self._stopped = True
            self._changed.wait_for(lambda: not self._running)

    def _train(self, fold: Fold, recipe: Recipe) -> Model:
        stages: dict[str, float] = {}

        def report(stage: str, done: int, total: int) -> None:
            # How many stages will come is unknown, so each fills half of what is left.
            stages[stage] = done / max(total, 1)
            self._report(fold, 0.7 * (1 - 0.5 ** sum(stages.values())))

        pathways = recipe.pathways
        sees = pathways is None or bool(set(pathways) - {"skeleton"})
        live = any(take.is_stream or (sees and take.recording.sights) for take in fold.test)
        try:
            return train_by(recipe, fold.train, report, streams=live)
        except BioviewError as error:
            raise BioviewError(f"Training without {fold.name} failed. {error}") from error

    def _play(self, fold: Fold, model: Model, take: Take) -> tuple[_Decisions, list[Event]]:
        decisions: _Decisions = []
        events: list[Event] = []
        if take.is_stream or model.video:
            for analysis, news in spot(model, take.recording):
                self._report(fold, 0.7)
                events += [event for event in news if not event.ongoing]
                if model.video:
                    answers = {name: answer(analysis, name) for name in (FUSED, *model.pathways)}
                    decisions.append((analysis.time_s, answers))
        return decisions, events

    def _report(self, fold: Fold, share: float) -> None:
        with self._changed:
            if self._stopped:
                raise Cancelled
            self._done[fold] = max(self._done[fold], share)
            done = round(100 * sum(self._done.values()) / len(self._done))
            self._progress("Training and testing", done, 100)


def _judge(take: Take, label: Label, fold: Fold, model: Model, decisions: _Decisions) -> JudgedClip:
    clip = take.cut(label)
    by_frame = _answers_by_frame(clip.time_s, decisions)
    right = Counter(
        name for answers in by_frame for name, said in answers.items() if said == label.action
    )
    return JudgedClip(take, label, fold, model, analyse_clip(model, clip), right, len(by_frame))


def _answers_by_frame(frames_s: Floats, decisions: _Decisions) -> list[_Answers]:
    """The newest decision at each frame, from the file's first answer on.

    Frames before it show nobody yet. In a file that never gets an answer, all count as wrong.
    """
    if not decisions:
        return []
    times_s = [time_s for time_s, _ in decisions]
    first_s = next((time_s for time_s, answers in decisions if answers[FUSED]), times_s[0])
    newest = np.searchsorted(times_s, frames_s[frames_s >= first_s], "right") - 1
    return [decisions[index][1] for index in newest]
