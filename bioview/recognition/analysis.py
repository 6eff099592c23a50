"""What a model makes of one clip, or of one moment in a stream."""

from dataclasses import dataclass
from enum import Enum

from bioview.core.arrays import Floats
from bioview.core.evidence import Evidence, Explanation


class State(Enum):
    NOBODY = "nobody there"
    REST = "at rest"
    UNKNOWN = "unknown movement"
    ACTION = "action"


@dataclass(frozen=True, eq=False)
class Analysis:
    time_s: float
    """That of the last frame that was read."""
    state: State
    actions: tuple[str, ...]
    best: int
    """The index of the best known action, whether or not it is accepted."""
    memberships: Floats
    """For each action, the geometric mean of the pathways' memberships."""
    thresholds: Floats
    evidence: dict[str, Evidence]
    """By pathway, muted ones included."""
    absent: dict[str, str]
    """For each pathway that has no say, one sentence on why."""
    explanation: Explanation | None

    @property
    def action(self) -> str:
        return self.actions[self.best]

    @property
    def known(self) -> bool:
        return self.state is State.ACTION
