"""One connection to a camera: starts `camera_process`, and keeps its newest picture."""

import json
import os
import re
import subprocess
import sys
import threading
from contextlib import suppress
from enum import Enum
from io import BufferedReader
from typing import IO, cast

import numpy as np

from bioview.core.frame import Frame
from bioview.sources import camera_process
from bioview.sources.camera_process import HEADER, START


class Cause(Enum):
    """Why a camera failed. OpenCV tells only its log, where each value is looked for."""

    PASSWORD = r"(HTTP error|failed:|returned) 40[13]"
    WRONG_PATH = r"(HTTP error|failed:|returned) 404"
    BUSY = r"(HTTP error|failed:|returned) (429|453|503)|resource busy"
    NOT_ALLOWED = r"camera access has been denied|not authorized to capture"
    UNREACHABLE = r"Connection to .* failed|Failed to resolve|Error reading HTTP response"
    NOT_LIVE = camera_process.NOT_LIVE
    CRASHED = r"^Traceback"


# These override the environment, where the reader of video files has silenced FFmpeg.
_SETTINGS = {
    "OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS": "0",  # Else Windows takes up to 20 s to open.
    "OPENCV_FFMPEG_LOGLEVEL": "24",  # Warnings, which hold a server's reason for refusing.
    "OPENBLAS_NUM_THREADS": "1",
}
_PIPE_BYTES = 2**20


class CameraLink:
    """The address goes down a pipe and the log is never kept, as both can hold a password."""

    def __init__(self, address: int | str, backend: int = 0) -> None:
        self.cause: Cause | None = None
        self.ended = False
        self._newest: Frame | None = None
        self._changed = threading.Condition()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", camera_process.__name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, **_SETTINGS, "PYTHONPATH": os.pathsep.join(sys.path)},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            start_new_session=True,  # Ctrl-C is for bioview, which then ends this process.
        )
        _widen(cast(IO[bytes], self._process.stderr))
        self._orders = cast(IO[bytes], self._process.stdin)
        self._log = threading.Thread(target=self._read_log, name="camera log", daemon=True)
        self._pictures = threading.Thread(target=self._read_pictures, name="camera", daemon=True)
        self._log.start()
        self._pictures.start()
        with suppress(OSError):  # A process that died at once shows as `ended`.
            self._orders.write(json.dumps([address, backend]).encode() + b"\n")
            self._orders.flush()

    def take(self, timeout_s: float) -> Frame | None:
        """The newest frame not yet taken. Older ones are dropped, so no lag builds up."""
        with self._changed:
            self._changed.wait_for(lambda: self._newest or self.ended, timeout_s)
            frame, self._newest = self._newest, None
        return frame

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError):
            self._orders.close()
        # Only a driver that is stuck inside the kernel makes these waits run out.
        self._pictures.join(1)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.3)

    def _read_pictures(self) -> None:
        with cast(BufferedReader, self._process.stderr) as pipe:
            while pipe.readline() not in (START, b""):
                pass
            while len(header := pipe.read(HEADER.size)) == HEADER.size:
                time_s, height, width = HEADER.unpack(header)
                picture = np.empty((height, width, 3), np.uint8)
                if pipe.readinto(picture.data) == picture.size:
                    with self._changed:
                        self._newest = Frame(time_s, picture=picture)
                        self._changed.notify()
        self._log.join()
        with self._changed:
            self.ended = True
            self._changed.notify()

    def _read_log(self) -> None:
        with cast(BufferedReader, self._process.stdout) as pipe:
            for line in pipe:
                found = (cause for cause in Cause if re.search(cause.value.encode(), line))
                self.cause = next(found, self.cause)


def _widen(pipe: IO[bytes]) -> None:
    """Let a whole picture fit, or its reader waits for Python's lock after every 64 kB."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
