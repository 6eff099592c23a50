"""One moment from a source."""

from dataclasses import dataclass

from bioview.core.arrays import Floats, Picture
from bioview.core.sight import Sight


@dataclass(frozen=True, eq=False)
class Frame:
    time_s: float
    """On the source's own clock, which starts at 0 and only rises."""
    joints_m: Floats | None = None
    """The performer, 20 x 3. All NaN when nobody is there; None when the source has no skeleton."""
    picture: Picture | None = None
    sight: Sight | None = None
    others_m: Floats | None = None
    """Bystanders, people x 20 x 3."""
    floor: Floats | None = None
    """(a, b, c, d) of the plane ax + by + cz + d = 0, where the sensor reports one."""
