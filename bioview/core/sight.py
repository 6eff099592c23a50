"""What was seen in one picture."""

from dataclasses import dataclass

from bioview.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Sight:
    box_px: tuple[float, float, float, float] | None
    """The person's left, top, width and height, or None when nobody was found."""
    joints_px: Floats | None = None
    """20 x 2, NaN where lost."""
    form: Floats | None = None
    motion: Floats | None = None
