"""How fast files open, beside only parsing their numbers. Needs BIOVIEW_DATA."""

import json
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measuring import least_cpu_s, peak_mb
from benchmarks.public_sets import data_path, takes_of
from bioview.core.body import JOINT_NAMES
from bioview.formats.datasets import read_data_set
from bioview.formats.reading import read_recording

SETS = {
    "msr_action3d": ("*.txt", {}),
    "utkinect": ("joints*.txt", {}),
    "msrc12": ("p*.csv", {"delimiter": ",", "skiprows": 1}),
    "precog": None,
    "hdm05": None,
}


def load_all(folder: Path, pattern: str, settings: dict) -> None:
    for path in folder.glob(pattern):
        np.loadtxt(path, **settings)


def lengthened(minutes: int) -> Iterator[tuple[str, str, Callable[[Path], object]]]:
    """Real files with their frames repeated to last some minutes, each with its baseline."""
    header, *rows = data_path("msrc12/p01_bow.csv").read_text().splitlines()
    frames = [(f"{i / 30:.3f}", rows[i % len(rows)].split(",")[1:]) for i in range(1800 * minutes)]
    table = partial(np.loadtxt, delimiter=",", skiprows=1)
    yield "table.csv", "\n".join([header, *(",".join([t, *xyz]) for t, xyz in frames)]), table
    rows = [
        ",".join([time_s, name, *xyz[3 * joint : 3 * joint + 3]])
        for time_s, xyz in frames
        for joint, name in enumerate(JOINT_NAMES)
    ]
    yield "long.csv", "\n".join(["time,joint,x,y,z", *rows]), partial(table, usecols=(0, 2, 3, 4))

    head, _, rest = (
        data_path("formats/bvh/cmu_fairmotion/01_01.bvh").read_text().partition("MOTION")
    )
    rows = (rest.strip().splitlines()[2:] * 3)[:7200] * minutes
    head += f"MOTION\nFrames: {len(rows)}\nFrame Time: .0083333\n"
    yield "motion.bvh", head + "\n".join(rows), partial(np.loadtxt, skiprows=head.count("\n"))

    count, rest = data_path("formats/ntu/S001C001P001R001A001.skeleton").read_text().split("\n", 1)
    ntu = f"{int(count) * 17 * minutes}\n" + rest * 17 * minutes
    yield "ntu.skeleton", ntu, lambda path: np.array(path.read_text().split(), float)

    bodies = data_path("formats/kinect_kinectron_json/recorded_skeleton.json").read_text()
    kinectron = f"[{','.join([bodies.strip()[1:-1]] * 2 * minutes)}]"
    yield "kinectron.json", kinectron, lambda path: json.loads(path.read_text())


def main() -> None:
    print("| data set | takes | bioview | np.loadtxt alone |\n| --- | --- | --- | --- |")
    for name, plain in SETS.items():
        ours_s = least_cpu_s(partial(read_data_set, data_path(name)))
        plain_s = plain and least_cpu_s(partial(load_all, data_path(name), *plain))
        baseline = f"{plain_s:.2f} s" if plain else "cannot"
        print(f"| {name} | {len(takes_of(name))} | {ours_s:.2f} s | {baseline} |")
    print("\n| file | size | bioview | its peak memory | parsing alone |\n" + "| --- " * 5 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for pair in zip(lengthened(1), lengthened(10), strict=True):
            for name, text, parse in pair:
                (path := Path(folder, name)).write_text(text)
                read = partial(read_recording, path)
                print(
                    f"| {name} | {len(text) / 1e6:.1f} MB | {least_cpu_s(read):.2f} s | "
                    f"{peak_mb(read):.0f} MB | {least_cpu_s(partial(parse, path)):.2f} s |"
                )


if __name__ == "__main__":
    main()
