"""What the live pipeline asks of a device."""

from typing import Protocol

from bioview.core.errors import BioviewError
from bioview.core.frame import Frame


class SourceLost(BioviewError):
    """A device that is missing, busy or silent for now. It is closed, and opened again soon."""


class Source(Protocol):
    """A stream of frames. Making one is instant, and touches no device.

    One thread calls `open`, `read` and `close`, in that order and as often as the device is lost.
    `open` and `read` raise `SourceLost` to be tried again, and any other `BioviewError` to give up.
    The other members are used from any thread.
    """

    @property
    def name(self) -> str:
        """As the user knows it, such as "Integrated Camera"."""

    @property
    def mirror_view(self) -> bool:
        """Whether people watch themselves in it, and so expect a mirror. Frames never are."""

    @property
    def hint(self) -> str:
        """What only the device can tell the user now, such as "Waiting for the sensor", or ""."""

    def open(self) -> None: ...

    def read(self) -> Frame | None:
        """The next frame, or None if none came within about a quarter of a second.

        Its time may be the device's own: the capture thread starts it at 0, and mends jumps.
        """

    def close(self) -> None:
        """Release the device. It follows every `open`, even one that failed."""

    def interrupt(self) -> None:
        """Make `open` and `read` return within a second, now and for good."""

    def lock_onto(self, other: int) -> None:
        """Follow the bystander at this index of the newest frame's `others_m`."""

    def pick(self, x_px: float, y_px: float) -> None:
        """Follow the person at this point of the picture, if the device tracks people itself."""
