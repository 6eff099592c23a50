"""The program that reads one camera, and pipes its pictures to `camera_link`.

Nothing can interrupt a `cv2.VideoCapture` that hangs in a driver or on a network, but a process
can be ended. Its main thread is also the only place where macOS lets OpenCV ask for the camera.
"""

import json
import os
import struct
import sys
import threading
import time
from typing import BinaryIO

START = b"pictures follow\n"
"""Whatever Python printed while starting comes before this line."""

HEADER = struct.Struct("<dII")
"""Before each picture's bytes: its time on the system's `perf_counter`, its height and width."""

NOT_LIVE = "the address holds a file"

_SHORTEST_INTERVAL_S = 0.02
_NETWORK_TIMEOUT_MS = 30_000


def main() -> None:
    # Pictures take over standard error's pipe, and all logging goes to standard output, which must
    # stay as it is: on Windows, FFmpeg prints through a second C runtime that has already noted it.
    # Windows also cannot load a DLL while standard input is being read, so that pipe moves too.
    orders, pictures = os.dup(0), os.fdopen(os.dup(2), "wb")
    address, backend = json.loads(sys.stdin.buffer.readline())
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(1, 2)
    pictures.write(b"\n" + START)
    threading.Thread(target=_end_with_parent, args=(orders,), daemon=True).start()
    _send_pictures(address, backend, pictures)


def _end_with_parent(orders: int) -> None:
    """Switch the camera off even if bioview is killed while the driver hangs."""
    os.read(orders, 1)
    os._exit(0)


def _send_pictures(address: int | str, backend: int, pipe: BinaryIO) -> None:
    import cv2
    import numpy as np

    from bioview.video.pictures import shrunk

    cv2.setNumThreads(1)
    if isinstance(address, int):
        capture = cv2.VideoCapture(address, backend)
    else:
        # Each decoding thread after the first holds back one more frame.
        options = [cv2.CAP_PROP_N_THREADS, 2, cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _NETWORK_TIMEOUT_MS]
        capture = cv2.VideoCapture(address, cv2.CAP_FFMPEG, options)
        if address.startswith("http") and capture.get(cv2.CAP_PROP_FRAME_COUNT) > 1:
            sys.exit(NOT_LIVE)
    sent_s = 0.0
    while capture.grab():
        # A backlog, or a very fast camera, is drained without converting every picture.
        if (time_s := time.perf_counter()) - sent_s < _SHORTEST_INTERVAL_S:
            continue
        decoded, picture = capture.retrieve()
        if decoded:
            picture, sent_s = shrunk(np.asarray(picture, np.uint8)), time_s
            pipe.write(HEADER.pack(time_s, *picture.shape[:2]))
            pipe.write(picture.data)
            pipe.flush()


if __name__ == "__main__":
    main()
