"""Video files, through OpenCV's FFmpeg. Frame times are read at once, and pictures on demand."""

import mmap
import os
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from bioview.core.arrays import Floats, Picture
from bioview.core.errors import BioviewError
from bioview.core.recording import Recording
from bioview.video.pictures import resized, shrunk

MOST_FRAMES = 500_000
MOST_PIXELS = 8192 * 4320

_CHECKED_PIXELS = 1e9
"""A file with fewer pixels than this in all its frames is decoded whole, to find any damage."""
_TICK_S = 1e-4
_REORDER_PACKETS = 32
_USUAL_RATE_HZ = 25.0
_OUTER_BOXES = (b"ftyp", b"free", b"skip", b"wide", b"uuid", b"meta", b"mdat", b"moov")
_TRACK_HEADER = re.compile(rb"tkhd(?:\x00.{39}|\x01.{51})(.{20})", re.DOTALL)
_MATRIX = struct.Struct(">2i4x2i")
_CONVERT = "Check that it plays, or convert it to H.264 MP4."

# FFmpeg would print a line for each damaged block, beside the one message that users get.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


def read_video(path: Path) -> Recording:
    """The video upright and scaled down, with its own frame times. Damage ends it, with a note."""
    with _opened(path) as capture:
        rate_hz = capture.get(cv2.CAP_PROP_FPS)
        rate_hz = rate_hz if 0 < rate_hz < 10_000 else _USUAL_RATE_HZ
        declared_s = capture.get(cv2.CAP_PROP_FRAME_COUNT) / rate_hz
        stamps_s, is_whole = _frame_stamps(path, capture)
    if not len(stamps_s):
        raise BioviewError(f"{path} has no picture that can be decoded. {_CONVERT}")
    if not (stamped := _are_rising(stamps_s)):
        stamps_s = np.arange(len(stamps_s)) / rate_hz
    return Recording(
        stamps_s - stamps_s[0],
        pictures=_Pictures(
            path.absolute(), stamps_s, None if stamped else rate_hz, _is_mirrored(path)
        ),
        path=path,
        notes=() if is_whole else _damage(stamps_s[-1] + 1 / rate_hz, declared_s, rate_hz),
    )


@contextmanager
def _opened(path: Path, *settings: int) -> Iterator[cv2.VideoCapture]:
    if not path.is_file():
        raise BioviewError(f"{path} does not exist. Check its name and folder.")
    if not path.stat().st_size:
        raise BioviewError(f"{path} is empty. Record or copy it again.")
    capture = cv2.VideoCapture()
    try:
        _open(path, capture, *settings)
        yield capture
    finally:
        capture.release()


def _open(path: Path, capture: cv2.VideoCapture, *settings: int) -> None:
    # FFmpeg takes a relative name with a colon for a protocol, and OpenCV crashes on a `str` that
    # is not valid Unicode.
    name: Any = os.fsencode(path.absolute())
    if not capture.open(name, cv2.CAP_FFMPEG, settings):
        raise BioviewError(
            f"{path} cannot be decoded: it is not a video, or was cut short before its index "
            f"was written. {_CONVERT}"
        )
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)


def _frame_stamps(path: Path, capture: cv2.VideoCapture) -> tuple[Floats, bool]:
    """Headers miscount frames, so they are counted; in a long file, without decoding them all.

    Also says whether the file is known to be whole.
    """
    pixels = capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
    if pixels > MOST_PIXELS:
        raise BioviewError(f"{path} is larger than 8K, which is the limit. Scale it down.")
    with _opened(path, cv2.CAP_PROP_FORMAT, -1) as packets:
        stamps_s = _stamps(path, packets)
    count = len(stamps_s)
    is_whole = count >= capture.get(cv2.CAP_PROP_FRAME_COUNT) or _is_whole_matroska(path)
    if count * pixels < _CHECKED_PIXELS:
        stamps_s = _stamps(path, capture)
        # `grab` fails alike at the end and at a bad packet, but only the second has more after it.
        is_whole = is_whole and not any(capture.grab() for _ in range(count - len(stamps_s)))
        return _without_repeats(stamps_s), is_whole
    if not capture.grab():
        return stamps_s[:0], False
    # Packets come a little out of order. Far out, they are of a second film joined to the first.
    if np.abs(np.argsort(stamps_s, kind="stable") - np.arange(count)).max() < _REORDER_PACKETS:
        stamps_s = _without_repeats(np.sort(stamps_s))
    if not _are_rising(stamps_s):
        return stamps_s, is_whole
    first_s = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
    _seek(path, capture, stamps_s[-1] - 0.5)
    last_s = max(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, *_stamps(path, capture), first_s)
    if is_whole:
        # A file trimmed without encoding it again keeps hidden packets before its first picture.
        stamps_s = stamps_s - stamps_s[-1] + last_s
    return stamps_s[(stamps_s > first_s - _TICK_S) & (stamps_s < last_s + _TICK_S)], is_whole


def _are_rising(stamps_s: Floats) -> bool:
    return bool(np.all(np.diff(stamps_s) > 2 * _TICK_S))


def _without_repeats(stamps_s: Floats) -> Floats:
    """Browsers and screen recorders now and then give two frames one time. The first is kept."""
    kept_s = stamps_s[np.abs(np.diff(stamps_s, prepend=-np.inf)) > 2 * _TICK_S]
    return kept_s if _are_rising(kept_s) and 2 * len(kept_s) > len(stamps_s) else stamps_s


def _seek(path: Path, capture: cv2.VideoCapture, stamp_s: float) -> None:
    """Grab a frame at or before a stamp. OpenCV seeks by the mean rate, and can overshoot."""
    aim_s, back_s = stamp_s, 0.5
    while aim_s > 1:
        capture.set(cv2.CAP_PROP_POS_MSEC, 1000 * aim_s)
        if capture.grab() and 0 < capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 < stamp_s + _TICK_S:
            return
        aim_s, back_s = stamp_s - back_s, 4 * back_s
    if aim_s < stamp_s:
        _open(path, capture)
    capture.grab()


def _stamps(path: Path, capture: cv2.VideoCapture) -> Floats:
    stamps_ms = []
    while capture.grab():
        stamps_ms.append(capture.get(cv2.CAP_PROP_POS_MSEC))
        if len(stamps_ms) > MOST_FRAMES:
            raise BioviewError(
                f"{path} has more than {MOST_FRAMES:,} frames, which is the limit. Split it."
            )
    return np.array(stamps_ms) / 1000


def _is_whole_matroska(path: Path) -> bool:
    """MKV and WebM count no frames, and their sound may run on, but they state their size."""
    with path.open("rb") as file:
        head = file.read(128)
    found = re.match(rb"\x1a\x45\xdf\xa3.*?\x18\x53\x80\x67\x01(.{7})", head, re.DOTALL)
    return bool(found and found.end() + int.from_bytes(found[1]) <= path.stat().st_size)


def _is_mirrored(path: Path) -> bool:
    """Whether an MP4 or MOV asks players to flip it. OpenCV reads only the turn of its matrix."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        at = 0
        while data[at + 4 : at + 8] in _OUTER_BOXES and (size := int.from_bytes(data[at : at + 4])):
            size = int.from_bytes(data[at + 8 : at + 16]) if size == 1 else size
            if data[at + 4 : at + 8] == b"moov":
                matrices = map(_MATRIX.unpack, _TRACK_HEADER.findall(data, at, at + size))
                return any(a * d < b * c for a, b, c, d in matrices)
            at += max(size, 8)
    return False


def _damage(read_s: float, declared_s: float, rate_hz: float) -> tuple[str, ...]:
    # Intact files overstate their length a little, as when the audio track runs on.
    if declared_s - read_s <= max(3 / rate_hz, 0.02 * declared_s):
        return ()
    return (
        f"The file is cut short or damaged: its pictures end after {read_s:.1f} s of "
        f"{declared_s:.1f} s. That much was kept; copy the file again to get the rest.",
    )


@dataclass(frozen=True, eq=False)
class _Pictures:
    path: Path
    stamps_s: Floats
    counted_rate_hz: float | None
    """Given where the file's own stamps are of no use, so that frames are counted instead."""
    mirrored: bool

    def __call__(self, first: int) -> Iterator[Picture]:
        """One picture for each stamp. A frame that cannot be decoded repeats the one before."""
        if first >= len(self.stamps_s):
            return
        with _opened(self.path) as capture:
            _seek(self.path, capture, 0 if self.counted_rate_hz else self.stamps_s[first])
            picture = self._picture(capture)
            for stamp_s in self.stamps_s[first:]:
                fresh = False
                while self._now_s(capture) < stamp_s - _TICK_S and (fresh := capture.grab()):
                    pass
                yield (picture := self._picture(capture) if fresh else picture)

    def _now_s(self, capture: cv2.VideoCapture) -> float:
        if self.counted_rate_hz:
            return (capture.get(cv2.CAP_PROP_POS_FRAMES) - 1) / self.counted_rate_hz
        return capture.get(cv2.CAP_PROP_POS_MSEC) / 1000

    def _picture(self, capture: cv2.VideoCapture) -> Picture:
        decoded, picture = capture.retrieve()
        if not decoded:
            raise BioviewError(f"{self.path} can no longer be decoded. Open it again.")
        if self.mirrored:
            picture = cv2.flip(picture, int(capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180 > 0))
        return shrunk(_square_pixels(np.asarray(picture, np.uint8), capture))


def _square_pixels(picture: Picture, capture: cv2.VideoCapture) -> Picture:
    """Camcorders store wide pictures in narrow frames, which would make people thin."""
    wide, high = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
    if min(wide, high) <= 0 or wide == high or not 1 / 3 < wide / high < 3:
        return picture
    if capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180:
        wide, high = high, wide
    return resized(picture, round(picture.shape[1] * wide / high), picture.shape[0])
