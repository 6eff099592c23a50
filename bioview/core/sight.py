"""What was seen in one picture, and how it was looked at."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from bioview.core.arrays import Floats

Box = tuple[float, float, float, float]
"""Left, top, width and height, in the pixels of the frame's picture."""


@dataclass(frozen=True)
class Seeing:
    """How pictures are looked at. A model keeps this, so that it sees as it did in training."""

    box: str = "auto"
    """What finds the person: "pose", "motion", or "auto" for pose wherever it is installed."""
    features: str | None = None
    """The preset whose form and motion features are measured, if any."""
    skeleton: bool = True
    """Whether to estimate a skeleton beside the motion box, where the pose model is installed."""


@dataclass(frozen=True, eq=False)
class Sight:
    box_px: Box | None
    """Around the person, or None when nobody was found."""
    joints_px: Floats | None = None
    """20 x 2, NaN where lost."""
    others_px: tuple[Box, ...] = ()
    """Around bystanders."""
    seeing: Seeing = Seeing()
    """With the kind of box that was really used."""
    crop_px: Box | None = None
    """The square in which form and motion were measured."""
    form: NDArray[Any] | None = None
    motion: Floats | None = None
    change: float = 0.0
    """The share of the crop that is moving."""
    sensed: bool = False
    """Whether a depth sensor placed the person in the picture, so that no pose model need look."""
