"""A trained model: everything that a `.bvmodel` file holds."""

from dataclasses import dataclass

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

    @property
    def pathways(self) -> tuple[str, ...]:
        return ("skeleton",) * bool(self.skeleton) + (self.video.names if self.video else ())

    @property
    def held_poses(self) -> tuple[bool, ...]:
        """For each action, whether it goes on while the body keeps still."""
        if self.skeleton is None:
            return (False,) * len(self.actions)
        return tuple((self.skeleton.head(live=True).least_reach_m == 0).tolist())

    @property
    def seeing(self) -> Seeing:
        """How pictures must be seen to feed this model."""
        return self.video.settings if self.video else Seeing()

    @property
    def history_s(self) -> float:
        """How far back a live decision reads."""
        skeleton_s = self.skeleton.window_s + 0.01 if self.skeleton else 0.0
        return max(skeleton_s, self.video.history_s if self.video else 0.0)
