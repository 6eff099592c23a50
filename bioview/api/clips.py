"""Naming the one action in a clip, and saying why."""

from dataclasses import dataclass

from bioview.api.inputs import (
    AS_FOUND,
    ModelLike,
    Names,
    RecordingLike,
    action_index,
    muted_in,
    open_model,
    recording_for,
    warn_notes,
)
from bioview.core.errors import BioviewError
from bioview.core.parts import PARTS
from bioview.core.progress import Progress, silent
from bioview.core.recording import Recording
from bioview.formats.options import ReadOptions
from bioview.recognition.analysis import Analysis, State
from bioview.recognition.deciding import analyse_clip
from bioview.recognition.model import Model


@dataclass(frozen=True)
class Classification:
    action: str
    """The best known action, whether or not it is accepted."""
    known: bool
    memberships: dict[str, float]
    """From 0 to 1, and absolute: all can be low together."""
    state: str
    """One of "action", "unknown movement" and "at rest"."""
    pathways: dict[str, dict[str, float]]
    """Each pathway's own memberships."""


@dataclass(frozen=True)
class Contribution:
    part: str
    scale: int
    """The number of equal windows into which the movement is cut."""
    window: int
    """Which of them, from 1."""
    value: float


@dataclass(frozen=True)
class Reasons:
    """The skeleton's score for an action: baseline + the contributions' values = score."""

    action: str
    versus: str | None
    """If given, every number is that for `action` less that for this action."""
    score: float
    baseline: float
    reason: str
    start: float
    end: float
    """The seconds between which the movement was found, which the windows divide."""
    contributions: tuple[Contribution, ...]


def classify(
    model: ModelLike,
    file: RecordingLike,
    *,
    muted: Names = (),
    options: ReadOptions = AS_FOUND,
    progress: Progress = silent,
) -> Classification:
    """Name the one action in a clip. It may be repeated, or have rest around it."""
    model = open_model(model)
    silenced = muted_in(model, muted)
    analysis = _analysed(model, recording_for(model, file, options, progress), silenced)
    pathways = {
        name: dict(zip(model.actions, evidence.memberships.tolist(), strict=True))
        for name, evidence in analysis.evidence.items()
    }
    memberships = dict(zip(model.actions, analysis.memberships.tolist(), strict=True))
    return Classification(
        analysis.action, analysis.known, memberships, analysis.state.value, pathways
    )


def explain(
    model: ModelLike,
    file: RecordingLike,
    action: str | None = None,
    versus: str | None = None,
    *,
    options: ReadOptions = AS_FOUND,
    progress: Progress = silent,
) -> Reasons:
    """Split a clip's score by body part and time span. The default action is the best one."""
    model = open_model(model)
    chosen, rival = (
        None if name is None else action_index(model, name) for name in (action, versus)
    )
    _check_explicable(model, action, versus)
    clip = recording_for(model, file, options, progress)
    analysis = _analysed(model, clip, ())
    if not (explanation := analysis.explanation):
        cause = analysis.absent.get("skeleton", "")
        raise BioviewError(f"{clip.name} shows no skeleton to explain. {cause}".strip())
    if chosen is None:
        chosen = _best_but(analysis, rival)
    cells = explanation.cells(chosen, rival)
    baseline = explanation.baseline[chosen] - (0 if rival is None else explanation.baseline[rival])
    contributions = tuple(
        Contribution(part.name, span.scale, span.window, value)
        for part, values in zip(PARTS, cells.tolist(), strict=True)
        for span, value in zip(explanation.spans, values, strict=True)
    )
    return Reasons(
        model.actions[chosen],
        versus,
        float(explanation.scores[chosen] - (0 if rival is None else explanation.scores[rival])),
        float(baseline),
        explanation.reason(chosen, rival),
        float(explanation.start_s),
        float(explanation.end_s),
        contributions,
    )


def _analysed(model: Model, clip: Recording, muted: tuple[str, ...]) -> Analysis:
    analysis = analyse_clip(model, clip, muted)
    if analysis.state is State.NOBODY:
        raise BioviewError(
            f"{clip.name} shows nobody whom this model can follow. "
            "Give a clip with one person in view; 'bioview info' says what a file holds."
        )
    warn_notes(clip)
    return analysis


def _check_explicable(model: Model, action: str | None, versus: str | None) -> None:
    if not model.skeleton:
        raise BioviewError(
            "This model has no skeleton pathway, and only that one knows body parts. "
            "Train one that has it, or see each pathway's memberships with 'classify --json'."
        )
    if versus is not None and (action == versus or len(model.actions) == 1):
        raise BioviewError(f"'{versus}' cannot be set against itself. Name two different actions.")


def _best_but(analysis: Analysis, rival: int | None) -> int:
    if analysis.best != rival:
        return analysis.best
    others = (index for index in range(len(analysis.actions)) if index != rival)
    return max(others, key=lambda index: analysis.memberships[index])
