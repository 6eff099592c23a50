"""The time and memory that a call takes."""

import time
import tracemalloc
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def timed(work: Callable[[], T], now: Callable[[], float] = time.perf_counter) -> tuple[float, T]:
    start_s = now()
    result = work()
    return now() - start_s, result


def least_cpu_s(work: Callable[[], object], runs: int = 2) -> float:
    return min(timed(work, time.process_time)[0] for _ in range(runs))


def peak_mb(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6
