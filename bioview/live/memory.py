"""Keep a long run's memory level on Linux.

glibc gives threads heaps of their own, and keeps what is freed in them. Each reconnection and
rewind starts new threads, so the program would grow though nothing leaks.
"""

import ctypes
import platform
import sys
import time

_M_ARENA_MAX = -8
_RETURN_EVERY_S = 3.0
_GLIBC = (
    ctypes.CDLL(None) if sys.platform == "linux" and platform.libc_ver()[0] == "glibc" else None
)


class Heap:
    """Making one has all later threads share a heap. One thread calls `tidy` as it works."""

    def __init__(self) -> None:
        self._tidied_s = time.perf_counter()
        if _GLIBC:
            _GLIBC.mallopt(_M_ARENA_MAX, 1)

    def tidy(self) -> None:
        """Every few seconds, return freed memory to the system."""
        if _GLIBC and (now_s := time.perf_counter()) - self._tidied_s > _RETURN_EVERY_S:
            self._tidied_s = now_s
            _GLIBC.malloc_trim(0)
