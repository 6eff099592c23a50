"""What the pipeline's threads share: how they start, end and put a failure into words."""

import logging
import threading
import time
from collections.abc import Callable, Iterable

from bioview.core.errors import BioviewError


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
