"""How fast files open, and how that grows with their size.

The baseline is np.loadtxt on the same files, which parses their numbers and checks nothing.
"""

import os
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from bioview.formats.datasets import read_data_set
from bioview.formats.reading import read_recording

SETS = {
    "msr_action3d": ("*.txt", {}),
    "utkinect": ("joints*.txt", {}),
    "msrc12": ("p*.csv", {"delimiter": ",", "skiprows": 1}),
    "precog": None,
    "hdm05": None,
}


def best_s(work: Callable[[], object]) -> float:
    """The least processor time of three runs."""
    times_s = []
    for _ in range(3):
        start_s = time.process_time()
        work()
        times_s.append(time.process_time() - start_s)
    return min(times_s)


def peak_mb(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def load_all(folder: Path, pattern: str, settings: dict) -> None:
    for path in folder.glob(pattern):
        np.loadtxt(path, **settings)


def lengthened(data: Path, times: int) -> Iterator[tuple[str, str]]:
    """Real files with their frames repeated, so that each lasts about `times` minutes."""
    header, *rows = (data / "msrc12/p01_bow.csv").read_text().splitlines()
    rows = [f"{i / 30:.3f},{rows[i % len(rows)].partition(',')[2]}" for i in range(1800 * times)]
    yield "table.csv", "\n".join([header, *rows])
    head, _, rest = (data / "formats/bvh/cmu_fairmotion/01_01.bvh").read_text().partition("MOTION")
    frames = (rest.strip().splitlines()[2:] * 3)[:7200] * times
    motion = f"MOTION\nFrames: {len(frames)}\nFrame Time: .0083333"
    yield "motion.bvh", "\n".join([head, motion, *frames])
    count, _, rest = (
        (data / "formats/ntu/S001C001P001R001A001.skeleton").read_text().partition("\n")
    )
    yield "ntu.skeleton", f"{int(count) * 17 * times}\n" + rest * 17 * times


def main() -> None:
    data = Path(os.environ["BIOVIEW_DATA"])
    print("| data set | takes | bioview | np.loadtxt alone |\n| --- | --- | --- | --- |")
    for name, plain in SETS.items():
        ours_s = best_s(partial(read_data_set, data / name))
        baseline = f"{best_s(partial(load_all, data / name, *plain)):.2f} s" if plain else "cannot"
        print(f"| {name} | {len(read_data_set(data / name).takes)} | {ours_s:.2f} s | {baseline} |")
    print("\n| file | minutes | size | time | peak memory |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for minutes in 1, 10:
            for name, text in lengthened(data, minutes):
                (path := Path(folder, name)).write_text(text)
                read = partial(read_recording, path)
                figures = (
                    f"{len(text) / 1e6:.1f} MB | {best_s(read):.2f} s | {peak_mb(read):.0f} MB"
                )
                print(f"| {name} | {minutes} | {figures} |")


if __name__ == "__main__":
    main()
