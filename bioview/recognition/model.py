"""A trained model: everything that a `.bvmodel` file holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bioview.core.arrays import Bools
from bioview.core.sight import Seeing
from bioview.recognition.skeleton_pathway import SkeletonPathway
from bioview.video.pathways import VideoPathways


@dataclass(frozen=True, eq=False)
class Model:
    actions: tuple[str, ...]
    preset: str
    skeleton: SkeletonPathway | None
    video: VideoPathways | None
    durations_s: tuple[float, ...]
    """The median length of each action."""
    synthetic: bool = False
    """Whether it learned from generated motion alone."""
    open_ended: tuple[str, ...] = ()
    """The actions that often go on for longer than a live window, as a wave may."""

    @property
    def pathways(self) -> tuple[str, ...]:
        return ("skeleton",) * bool(self.skeleton) + (self.video.names if self.video else ())

    @property
    def lasting(self) -> Bools:
        """For each action, whether it is open-ended or a held pose."""
        held = self.skeleton.head(live=True).least_reach_m == 0 if self.skeleton else False
        return np.isin(self.actions, self.open_ended) | held

    @property
    def seeing(self) -> Seeing:
        """How pictures must be seen to feed this model."""
        return self.video.settings if self.video else Seeing()

    @property
    def history_s(self) -> float:
        """How far back a live decision reads."""
        skeleton_s = self.skeleton.window_s + 0.01 if self.skeleton else 0.0
        return max(skeleton_s, self.video.history_s if self.video else 0.0)


def outlasting(lengths_s: Mapping[str, Sequence[float]], window_s: float) -> tuple[str, ...]:
    """The actions of which a tenth of the examples are far longer than a window."""
    return tuple(
        name for name, each in lengths_s.items() if np.quantile(each, 0.9) > 1.6 * window_s
    )
