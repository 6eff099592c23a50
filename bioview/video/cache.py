"""Measurements of video files, kept on disk. No picture is kept.

An entry's key covers all that its values depend on: the file's bytes, the frames that were taken
from it, the settings, and the source of the code that measured it. So it cannot go stale.
"""

import hashlib
import os
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from bioview.core.errors import BioviewError
from bioview.core.files import cache_folder, written_whole
from bioview.core.recording import Recording

Arrays = dict[str, NDArray[Any]]

MOST_BYTES = {"poses": 2**29, "features": 2**31}
"""For each kind of entry. Beyond this, those that were used longest ago are removed."""

_CODE = {
    "poses": ("pictures", "change", "blazepose", "tracking"),
    "features": ("lifting", "boxes", "shake", "maps", "gabor", "flow", "retina", "perception"),
}


def fingerprint(recording: Recording) -> str | None:
    """None for pictures that are in no file, which are not cached."""
    if not (recording.path and recording.pictures and recording.path.is_file() and len(recording)):
        return None
    with recording.path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(recording.time_s.tobytes())
    # This tells a file's pictures from altered ones that still carry its path.
    first = next(recording.pictures(0))
    digest.update(f"{first.shape}".encode() + first.tobytes())
    return digest.hexdigest()


def cached(kind: str, video: str | None, settings: str, measure: Callable[[], Arrays]) -> Arrays:
    """What `measure` returns for a fingerprint. A cache that fails only costs time."""
    if video is None:
        return measure()
    key = hashlib.sha256(f"{video} {settings} {_code_version(kind)}".encode()).hexdigest()
    path = cache_folder() / kind / f"{key[:32]}.npz"
    with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), path.open("rb") as file:
        arrays = dict(np.load(file))
        with suppress(OSError):
            os.utime(path)
        return arrays
    arrays = measure()
    with suppress(OSError, BioviewError):
        _store(path, arrays, MOST_BYTES[kind])
    return arrays


@cache
def _code_version(kind: str) -> str:
    """Features are measured where the pose put the box, so they depend on its code too."""
    names = dict.fromkeys((*_CODE["poses"], *_CODE[kind]))
    source = b"".join(Path(__file__).with_name(f"{name}.py").read_bytes() for name in names)
    return f"{hashlib.sha256(source).hexdigest()} {cv2.__version__}"


def _store(path: Path, arrays: dict[str, Any], most_bytes: int) -> None:
    if sum(array.nbytes for array in arrays.values()) > most_bytes / 2:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(path) as partial:
        np.savez(partial, **arrays)
    entries = [(entry.stat(), entry) for entry in path.parent.iterdir()]
    total = 0
    for status, entry in sorted(entries, key=lambda pair: -pair[0].st_mtime_ns):
        total += status.st_size
        if total > most_bytes:
            entry.unlink(missing_ok=True)
