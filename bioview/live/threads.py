"""What the pipeline's threads share: how they start, end and put a failure into words."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack

from threadpoolctl import threadpool_limits

from bioview.core.errors import BioviewError


class _BlasLimit:
    """BLAS's spare threads spin between calls, and would take the core that seeing needs.

    The limit is the whole process's, so it is lifted only when its last holder lets go.
    """

    def __init__(self) -> None:
        self._holders: set[object] = set()
        self._limits = ExitStack()
        self._lock = threading.Lock()

    def hold(self, holder: object) -> None:
        with self._lock:
            self._holders.add(holder)
            self._limits.callback(threadpool_limits(1, "blas").restore_original_limits)

    def release(self, holder: object) -> None:
        with self._lock:
            self._holders.discard(holder)
            if not self._holders:
                self._limits.close()


ONE_BLAS_THREAD = _BlasLimit()


def started(name: str, work: Callable[[], None]) -> threading.Thread:
    """A daemon, so that a call stuck in a driver cannot keep the program from ending.

    `work` drops its callbacks as it ends. They lead back to its owner, and that cycle would keep
    a minute of pictures and a pose model in memory until Python's next full collection.
    """
    thread = threading.Thread(target=work, name=f"bioview-{name}", daemon=True)
    thread.start()
    return thread


def join_all(threads: Iterable[threading.Thread], within_s: float) -> None:
    deadline_s = time.perf_counter() + within_s
    for thread in threads:
        thread.join(max(deadline_s - time.perf_counter(), 0))


def failure(job: str, error: Exception) -> str:
    if isinstance(error, BioviewError):
        return str(error)
    logging.getLogger("bioview").debug("%s failed", job, exc_info=error)
    return f"{job} failed ({type(error).__name__}: {error})."
