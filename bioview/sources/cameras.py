"""Which cameras there are, which one the user means, and what to call it."""

import os
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from bioview.core.errors import BioviewError
from bioview.sources.source import SourceLost

STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "rtmps", "srt", "tcp", "udp")
NO_CAMERA_FIX = "Plug one in, or open a network camera's URL or a file."

_URL = re.compile(r"([a-z][a-z0-9+.-]+)://([^/?#]*)(.*)", re.IGNORECASE | re.DOTALL)
_HOST_AND_PORT = re.compile(r"([\w.-]+|\[[0-9a-fA-F:.]+\])(:\d+)?")


@dataclass(frozen=True)
class Camera:
    number: int
    """As in ``webcam:NUMBER``."""
    name: str
    path: str
    """The system's own name for the device."""
    backend: int
    index: int
    """OpenCV's number for it, which differs from one back end to another."""


def is_camera_url(text: str) -> bool:
    return _URL.fullmatch(text.strip()) is not None


def shown(text: str) -> str:
    """A source as it may be printed or saved.

    Cameras take passwords before the host, in the path and in the query, so a URL keeps only its
    scheme, host and port. It loses those too if an unescaped password makes them ambiguous.
    """
    if not (url := _URL.search(text)):
        return text
    scheme, authority, rest = url.groups()
    host = authority.rpartition("@")[2]
    if "@" in rest or not _HOST_AND_PORT.fullmatch(host):
        host = "camera"
    return f"{text[: url.start()]}{scheme}://{host}"


def stream_url(url: str) -> str:
    """The URL as FFmpeg takes it."""
    scheme, _, rest = url.strip().partition(":")
    if scheme.lower() not in STREAM_SCHEMES:
        raise BioviewError(
            f"{shown(url)} is not a camera's address. "
            "Give one that starts with http://, https:// or rtsp://, or the path of a file."
        )
    return f"{scheme.lower()}:{rest}"


def list_cameras() -> list[Camera]:
    """The attached cameras, without switching any on. It can take a second on Windows."""
    try:
        return _enumerate()
    except (ImportError, OSError, RuntimeError) as error:
        raise SourceLost(
            f"The cameras could not be listed: {error}. On an N edition of Windows, install the "
            "Media Feature Pack; otherwise reinstall cv2-enumerate-cameras."
        ) from error


def _enumerate() -> list[Camera]:
    import cv2
    from cv2_enumerate_cameras import enumerate_cameras

    usual = {"win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
    found = sorted(enumerate_cameras(usual), key=lambda camera: camera.index)
    cameras = [Camera(c.index, c.name or "Camera", c.path or "", usual, c.index) for c in found]
    if sys.platform == "win32":
        # Virtual cameras, such as OBS's, are often known to DirectShow alone.
        names = {camera.name for camera in cameras}
        for c in enumerate_cameras(cv2.CAP_DSHOW):
            if c.name not in names:
                cameras.append(Camera(len(cameras), c.name, c.path or c.name, c.backend, c.index))
    return cameras


def choose(cameras: Sequence[Camera], which: int | str | None) -> Camera:
    """The first camera, the one with a number, or the one with a name or a part of it."""
    if not cameras:
        raise SourceLost(f"No camera was found. {NO_CAMERA_FIX}")
    if which is None:
        return cameras[0]
    if isinstance(which, int):
        matches = [camera for camera in cameras if camera.number == which]
    else:
        matches = [camera for camera in cameras if which.casefold() in camera.name.casefold()]
        matches = [camera for camera in matches if len(camera.name) == len(which)] or matches
    if not matches:
        raise SourceLost(f"There is no webcam:{which}. Plug it in, or choose {listed(cameras)}.")
    if len(matches) > 1:
        raise BioviewError(f"Several cameras are called '{which}'. Choose {listed(matches)}.")
    return matches[0]


def find_again(cameras: Sequence[Camera], wanted: Camera, others: Sequence[Camera]) -> Camera:
    """A camera that may have come back under another number, and never one of the `others`."""
    taken = {other.path for other in others if other.name == wanted.name}
    for camera in sorted(cameras, key=lambda camera: camera.path != wanted.path):
        if camera.name == wanted.name and camera.path not in taken:
            return camera
    raise SourceLost(f"{wanted.name} is unplugged. Plug it back in, or choose another source.")


def listed(cameras: Sequence[Camera]) -> str:
    return " or ".join(f"webcam:{camera.number} ({camera.name})" for camera in cameras)


def access_fix(camera: Camera) -> str:
    """What to do if Linux keeps this user from the camera, or ""."""
    if sys.platform == "linux" and not os.access(camera.path, os.R_OK | os.W_OK):
        return "Run 'sudo usermod -aG video $USER', then log in again."
    return ""
