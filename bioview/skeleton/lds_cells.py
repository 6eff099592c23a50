"""A movement as a set of systems, one for each cell: Chaudhry et al. (2013), section 3.1."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Any, TypeVar

import numpy as np

from bioview.core.arrays import Bools, Floats
from bioview.core.parts import PARTS, Part, Span, spans
from bioview.core.progress import Progress, silent
from bioview.skeleton.lds import Lds, identify_windows
from bioview.skeleton.martin import Observed, distance_terms, observe
from bioview.skeleton.medial_axis import KINDS, part_features

T = TypeVar("T")

_MOST_THREADS = 8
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

    def systems(self, movements_m: Floats, cells: Bools) -> list[Observed]:
        """The systems of resampled movements, for each chosen cell of parts x spans."""
        return list(self._each_cell(movements_m, cells, lambda systems: systems, silent))

    def distances(
        self, movements_m: Floats, cells: Bools, progress: Progress = silent
    ) -> Iterator[Floats]:
        """For each chosen cell, 2 x movements x movements. Nothing in them is fitted to the set."""
        return self._each_cell(movements_m, cells, distance_terms, progress)

    def _each_cell(
        self, movements_m: Floats, cells: Bools, use: Callable[[Observed], T], progress: Progress
    ) -> Iterator[T]:
        """One part at a time, since the systems of a single part can take a gigabyte."""
        batches = np.split(movements_m, range(_BATCH, len(movements_m), _BATCH))
        threads = _threads() if len(batches) > 1 else 1
        # The parts with most chains go last, so progress is counted in chains.
        chains = np.array([len(part.chains) for part in PARTS]) * cells.any(axis=1)
        for part in np.flatnonzero(chains):
            progress("Comparing movements", int(chains[:part].sum()), int(chains.sum()))
            chosen = list(compress(self.spans, cells[part]))
            identify = partial(self._identified, part=PARTS[part], chosen=chosen)
            by_span = zip(*_mapped(identify, batches, threads), strict=True)
            yield from _mapped(lambda pieces: use(observe(_joined(pieces))), by_span, threads)
            del by_span

    def _identified(self, movements_m: Floats, part: Part, chosen: Sequence[Span]) -> list[Lds]:
        features = part_features(np.concatenate(movements_m), part, self.kinds)
        windows = [slice(round(s.start * self.frames), round(s.end * self.frames)) for s in chosen]
        series = features.reshape(len(movements_m), self.frames, -1)
        return identify_windows(series, windows, self.order)


def _threads() -> int:
    """As many as BLAS may use, so that a limit set by the user or the caller holds here too."""
    from threadpoolctl import threadpool_info

    return min([_MOST_THREADS, *(pool["num_threads"] for pool in threadpool_info())])


def _mapped(work: Callable[[Any], T], items: Iterable[Any], threads: int) -> list[T]:
    if threads == 1:
        return list(map(work, items))
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))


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
