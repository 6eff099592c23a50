"""From what the user typed as SOURCE to a source."""

from pathlib import Path

from bioview.core.errors import BioviewError
from bioview.core.files import bundled
from bioview.formats.options import ReadOptions
from bioview.formats.reading import read_recording
from bioview.sources.cameras import is_camera_url
from bioview.sources.replay import Replay
from bioview.sources.source import Source

DEMO = "demo"


def is_device(text: str) -> bool:
    """A file with a device's name is reached as ./webcam."""
    word = text.casefold()
    return word in ("webcam", "kinect") or word.startswith("webcam:") or is_camera_url(text)


def file_of(text: str) -> Path:
    return bundled("recordings/demo/demo.bvrec") if text == DEMO else Path(text)


def open_source(text: str, options: ReadOptions | None = None) -> Source:
    """A file is read here, which can take a while. A device is left for the capture thread."""
    if is_device(text):
        return _device(text)
    recording = read_recording(file_of(text), options or ReadOptions())
    return Replay(recording, loop=True, name="the demo") if text == DEMO else Replay(recording)


def _device(text: str) -> Source:
    if text.casefold() == "kinect":
        from bioview.sources.kinect import Kinect

        return Kinect()
    from bioview.sources.webcam import Webcam

    return Webcam(text if is_camera_url(text) else _which_camera(text))


def _which_camera(text: str) -> int | str | None:
    _, colon, which = (part.strip() for part in text.partition(":"))
    if colon and not which:
        raise BioviewError(
            "'webcam:' needs a camera's number or name after it, such as webcam:1. "
            "'bioview setup' lists the cameras."
        )
    return int(which) if which.isdecimal() else which or None
