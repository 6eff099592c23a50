"""A movement as a set of systems, one for each cell: Chaudhry et al. (2013), section 3.1."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bioview.core.arrays import Bools, Floats
from bioview.core.parts import PARTS, Part, Span, spans
from bioview.core.progress import Progress, silent, tracked
from bioview.skeleton.lds import Lds, identify_windows
from bioview.skeleton.martin import Observed, observe, squared_distances
from bioview.skeleton.medial_axis import KINDS, part_features

_BATCH = 8
"""Movements identified together: enough to spread NumPy's overhead, few enough to stay in cache."""


@dataclass(frozen=True)
class Hierarchy:
    """How movements are described. The defaults are the paper's."""

    order: int = 5
    scales: int = 5
    kinds: tuple[str, ...] = KINDS
    frames: int = 128
    """Movements are resampled to this length, at which a sixteenth has more frames than states."""

    @property
    def spans(self) -> tuple[Span, ...]:
        return spans(self.scales)

    def all_cells(self) -> Bools:
        return np.ones((len(PARTS), len(self.spans)), bool)

    def whole_body(self) -> Bools:
        """The one cell of the paper's global model."""
        cells = ~self.all_cells()
        cells[-1, 0] = True
        return cells

    def resampled(self, movements: Sequence[Floats]) -> Floats:
        """Movements x frames x 20 x 3, from evenly sampled movements of any lengths."""
        return np.array([_stretched(joints_m, self.frames) for joints_m in movements], np.float32)

    def systems(
        self, movements_m: Floats, cells: Bools, progress: Progress = silent
    ) -> Iterator[Observed]:
        """The systems of resampled movements, for each chosen cell of parts x spans in turn."""
        for part in tracked(np.flatnonzero(cells.any(axis=1)), "Comparing movements", progress):
            chosen = [span for span, used in zip(self.spans, cells[part], strict=True) if used]
            windows = [slice(*(round(t * self.frames) for t in (s.start, s.end))) for s in chosen]
            batches = self._identified(movements_m, PARTS[part], windows)
            while batches:  # A part's systems can take a gigabyte, so each is let go once used.
                yield observe(_joined(batches.pop(0)))

    def distances(
        self, movements_m: Floats, cells: Bools, progress: Progress = silent
    ) -> Iterator[Floats]:
        """For each chosen cell, 2 x movements x movements. Nothing in them is fitted to the set."""
        return map(squared_distances, self.systems(movements_m, cells, progress))

    def _identified(
        self, movements_m: Floats, part: Part, windows: Sequence[slice]
    ) -> list[tuple[Lds, ...]]:
        """For each window, its batches of systems."""
        batches = []
        for start in range(0, len(movements_m), _BATCH):
            joints_m = np.concatenate(movements_m[start : start + _BATCH])
            features = part_features(joints_m, part, self.kinds)
            series = features.reshape(-1, self.frames, features.shape[-1])
            batches.append(identify_windows(series, windows, self.order))
        return list(zip(*batches, strict=True))


def _stretched(joints_m: Floats, frames: int) -> Floats:
    position = np.linspace(0, len(joints_m) - 1, frames)
    before = position.astype(int)
    after = np.minimum(before + 1, len(joints_m) - 1)
    fraction = (position - before)[:, None, None]
    return joints_m[before] + fraction * (joints_m[after] - joints_m[before])


def _joined(batches: Sequence[Lds]) -> Lds:
    return Lds(
        np.concatenate([batch.mean for batch in batches]),
        np.concatenate([batch.C.mT for batch in batches]).mT,
        np.concatenate([batch.A for batch in batches]),
    )
