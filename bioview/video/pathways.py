"""The form and motion pathways of a model, under either preset."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bioview.core.arrays import Floats, Ints
from bioview.core.errors import BioviewError
from bioview.core.evidence import Evidence
from bioview.core.progress import Progress, silent
from bioview.core.recording import Recording
from bioview.core.sight import Seeing, Sight
from bioview.core.takes import Take
from bioview.video.default_pathways import RECENT_S, SnapshotPathway, fit_default
from bioview.video.glimpses import Example, Glimpses, evenly, examples_of, fits
from bioview.video.maps import mirrored_form
from bioview.video.options import VideoOptions
from bioview.video.overlays import NO_STROKES, Prototype, arrows_of, in_picture, strokes_of
from bioview.video.paper_pathways import FlowPathway, TemplatePathway
from bioview.video.paper_training import fit_flows, fit_templates
from bioview.video.sides import facing_alike, has_mirrored_pair
from bioview.video.snapshots import TRACE_S

NAMES = ("form", "motion")

_USUAL_OPTIONS = VideoOptions()
_LATELY_S = 0.35
"""Someone who has not been seen for this long is gone."""
_MOST_CLIP_FRAMES = 1200


@dataclass(frozen=True, eq=False)
class VideoPathways:
    settings: Seeing
    least_stir: float
    """Below this share of moving pixels, the person is still."""
    prototypes: tuple[Prototype, ...]
    snapshots: dict[str, SnapshotPathway]
    """The default preset's pathways, by name."""
    edges: Floats | None = None
    """The default preset's mean edges: actions x angles x rows x columns."""
    templates: TemplatePathway | None = None
    flows: FlowPathway | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._pathways)

    @property
    def history_s(self) -> float:
        return RECENT_S + (TRACE_S if self.snapshots else _LATELY_S)

    @property
    def _pathways(self) -> dict[str, SnapshotPathway | TemplatePathway | FlowPathway]:
        paper = (self.templates, self.flows)
        found = {n: self.snapshots.get(n) or each for n, each in zip(NAMES, paper, strict=True)}
        return {name: pathway for name, pathway in found.items() if pathway}

    def judge_window(self, window: Recording) -> dict[str, Evidence]:
        """What is being done at the window's end. Empty when nobody is there."""
        now_s = float(window.time_s[-1])
        glimpses = Glimpses.of(window.between(now_s - self.history_s, now_s), self.settings)
        if not len(glimpses) or now_s - glimpses.time_s[-1] > _LATELY_S:
            return self._unmeasured(window.between(now_s - _LATELY_S, now_s))
        if glimpses.stir[-1] < self.least_stir:
            return self._still()
        rows = self._moving(glimpses)
        rows = rows[glimpses.time_s[rows] > glimpses.time_s[-1] - RECENT_S]
        return {name: each.judge_window(glimpses, rows) for name, each in self._pathways.items()}

    def judge_clip(self, clip: Recording) -> dict[str, Evidence]:
        """What is done in the frames that move. Empty when nobody is there."""
        glimpses = Glimpses.of(clip, self.settings)
        if not len(glimpses):
            return self._unmeasured(clip)
        if not len(rows := evenly(self._moving(glimpses), _MOST_CLIP_FRAMES)):
            return self._still()
        return {name: each.judge_clip(glimpses, rows) for name, each in self._pathways.items()}

    def matched_strokes(self, sight: Sight, action: int) -> Floats:
        """The strokes that a picture shares with an action, as in `Prototype` but in its pixels."""
        if sight.form is None or not sight.crop_px or not fits(sight, self.settings):
            return NO_STROKES
        if self.templates:
            return in_picture(self.templates.matched_strokes(sight.form, action), sight.crop_px)
        if self.edges is None or sight.change < self.least_stir:
            return NO_STROKES
        seen, learned = _edges([sight]), self.edges[action].astype(float)
        shared = max(seen * learned, seen * mirrored_form(learned), key=np.sum)
        return in_picture(strokes_of(np.sqrt(shared)), sight.crop_px)

    def _moving(self, glimpses: Glimpses) -> Ints:
        return glimpses.spaced(np.flatnonzero(glimpses.stir >= self.least_stir))

    def _unmeasured(self, recording: Recording) -> dict[str, Evidence]:
        """The motion box cannot see a still person, but the pose model beside it can."""
        posed = any(sight and sight.joints_px is not None for sight in recording.sights or ())
        return self._still() if posed and self.settings.box == "motion" else {}

    def _still(self) -> dict[str, Evidence]:
        nothing = np.zeros(len(self.prototypes))
        return dict.fromkeys(self.names, Evidence(nothing, nothing, nothing + 0.5, moving=False))


def fit_video(
    takes: Sequence[Take],
    actions: Sequence[str],
    preset: str,
    pathways: Sequence[str],
    progress: Progress = silent,
    options: VideoOptions = _USUAL_OPTIONS,
) -> VideoPathways:
    """Learn form, motion or both from takes that have been perceived for this preset."""
    names = [name for name in NAMES if name in pathways]
    settings = _settings_of(takes, preset)
    examples, least_stir = examples_of(takes, actions, settings)
    aligned = [facing_alike(examples, action) for action in range(len(actions))]
    either_side = not has_mirrored_pair(examples, len(actions))
    arrows = [arrows_of(_mean_motion(sights), opposed=True) for sights in _frames(aligned)]
    video = VideoPathways(settings, least_stir, (), {})
    if preset == "paper":
        if "motion" in names:
            video = replace(video, flows=fit_flows(aligned, either_side))
        if "form" in names:
            video = replace(video, templates=fit_templates(aligned, either_side, options, progress))
        learned = video.templates
        strokes = [learned.strokes(a) if learned else NO_STROKES for a in range(len(actions))]
    else:
        snapshots = fit_default(examples, len(actions), names, either_side, progress)
        edges = np.array([_edges(sights) for sights in _frames(aligned)])
        video = replace(video, snapshots=snapshots, edges=edges.astype(np.float16))
        strokes = [strokes_of(maps**2) for maps in edges]
    return replace(video, prototypes=tuple(map(Prototype, strokes, arrows)))


def _settings_of(takes: Sequence[Take], preset: str) -> Seeing:
    """A model shows a skeleton wherever it can, whether or not its training needed one."""
    counts = Counter(
        sight.seeing
        for take in takes
        for sight in take.recording.sights or ()
        if sight and sight.form is not None and sight.seeing.features == preset
    )
    if not counts:
        raise BioviewError(
            f"No take has a person whose form and motion were measured for the {preset} preset. "
            "Perceive the videos for that preset, or train with '--pathways skeleton'."
        )
    return replace(counts.most_common(1)[0][0], skeleton=True)


def _frames(aligned: Sequence[Sequence[Example]]) -> list[list[Sight]]:
    return [[sight for example in each for sight in example.sights] for each in aligned]


def _edges(sights: Sequence[Sight]) -> Floats:
    return np.mean([sight.form[:2] for sight in sights if sight.form is not None], axis=(0, 1))


def _mean_motion(sights: Sequence[Sight]) -> Floats:
    return np.mean([s.motion for s in sights if s.motion is not None], axis=0, dtype=float)
