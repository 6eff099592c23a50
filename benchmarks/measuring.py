"""The time and memory that a call or a process takes."""

import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from typing import TypeVar

import psutil

BIOVIEW = (sys.executable, "-m", "bioview")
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


def measured(*command) -> tuple[float, float]:
    """Seconds and peak gigabytes of a process."""
    began_s, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - began_s, peak / 1e9
