"""How fast files open, and how often their axes are misread. Needs BIOVIEW_DATA.

speed  The baseline only parses the same files' numbers, with np.loadtxt or json.loads.
axes   Every real clip as a table in other axes, which the reader is not told. It is misread if it
       comes out as anything but itself, moved or turned about the vertical.
"""

import argparse
import json
import os
import tempfile
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.body import JOINT_NAMES
from bioview.formats.capture import Capture, to_recording
from bioview.formats.datasets import read_data_set, recordings_in
from bioview.formats.options import BadFile, ReadOptions
from bioview.formats.placing import OWN_TABLE, UNKNOWN, Space
from bioview.formats.reading import read_recording

SETS = {
    "msr_action3d": ("*.txt", {}),
    "utkinect": ("joints*.txt", {}),
    "msrc12": ("p*.csv", {"delimiter": ",", "skiprows": 1}),
    "precog": None,
    "hdm05": None,
}
AXES = {
    "as recorded": np.eye(3),
    "z reversed": np.diag([1, 1, -1]),
    "x reversed": np.diag([-1, 1, 1]),
    "y down": np.diag([-1, -1, 1]),
    "z up": np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]]),
    "z up, left-handed": np.eye(3)[[0, 2, 1]],
}
GENERIC_NAMES = ("Hips", "Spine", "Neck", "Head", *JOINT_NAMES[4:])
PARTS = {"no feet": [j for j in range(20) if j not in (15, 19)], "upper body": list(range(2, 12))}


def best_s(work: Callable[[], object]) -> float:
    """The least processor time of two runs."""
    times_s = []
    for _ in range(2):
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


def lengthened(data: Path, minutes: int) -> Iterator[tuple[str, str, Callable[[Path], object]]]:
    """Real files with their frames repeated to last some minutes, each with its baseline."""
    header, *rows = (data / "msrc12/p01_bow.csv").read_text().splitlines()
    frames = [(f"{i / 30:.3f}", rows[i % len(rows)].split(",")[1:]) for i in range(1800 * minutes)]
    table = partial(np.loadtxt, delimiter=",", skiprows=1)
    yield "table.csv", "\n".join([header, *(",".join([t, *xyz]) for t, xyz in frames)]), table
    rows = [
        ",".join([time_s, name, *xyz[3 * joint : 3 * joint + 3]])
        for time_s, xyz in frames
        for joint, name in enumerate(JOINT_NAMES)
    ]
    yield "long.csv", "\n".join(["time,joint,x,y,z", *rows]), partial(table, usecols=(0, 2, 3, 4))

    head, _, rest = (data / "formats/bvh/cmu_fairmotion/01_01.bvh").read_text().partition("MOTION")
    rows = (rest.strip().splitlines()[2:] * 3)[:7200] * minutes
    head += f"MOTION\nFrames: {len(rows)}\nFrame Time: .0083333\n"
    yield "motion.bvh", head + "\n".join(rows), partial(np.loadtxt, skiprows=head.count("\n"))

    count, rest = (data / "formats/ntu/S001C001P001R001A001.skeleton").read_text().split("\n", 1)
    ntu = f"{int(count) * 17 * minutes}\n" + rest * 17 * minutes
    yield "ntu.skeleton", ntu, lambda path: np.array(path.read_text().split(), float)

    bodies = (data / "formats/kinect_kinectron_json/recorded_skeleton.json").read_text()
    kinectron = f"[{','.join([bodies.strip()[1:-1]] * 2 * minutes)}]"
    yield "kinectron.json", kinectron, lambda path: json.loads(path.read_text())


def speed(data: Path) -> None:
    print("| data set | takes | bioview | np.loadtxt alone |\n| --- | --- | --- | --- |")
    for name, plain in SETS.items():
        ours_s = best_s(partial(read_data_set, data / name))
        baseline = f"{best_s(partial(load_all, data / name, *plain)):.2f} s" if plain else "cannot"
        print(f"| {name} | {len(read_data_set(data / name).takes)} | {ours_s:.2f} s | {baseline} |")
    print("\n| file | size | bioview | its peak memory | parsing alone |\n" + "| --- " * 5 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for pair in zip(lengthened(data, 1), lengthened(data, 10), strict=True):
            for name, text, parse in pair:
                (path := Path(folder, name)).write_text(text)
                read = partial(read_recording, path)
                print(
                    f"| {name} | {len(text) / 1e6:.1f} MB | {best_s(read):.2f} s | "
                    f"{peak_mb(read):.0f} MB | {best_s(partial(parse, path)):.2f} s |"
                )


def real_clips(data: Path) -> Iterator[Floats]:
    """From every set and sample whose format fixes its axes."""
    for take in (take for name in SETS for take in read_data_set(data / name).takes):
        yield from (take.cut(label).joints_m[:] for label in take.labels)
    for kind in "ntu", "bvh", "cmu_asf_amc":
        yield from (read_recording(f).joints_m[:] for f in recordings_in(data / "formats" / kind))


def outcome(clip_m: Floats, names: tuple[str, ...], axes: Floats, space: Space) -> str:
    capture = Capture(clip_m @ axes, names, space, rate_hz=30)
    try:
        read_m = to_recording(capture, Path("table.csv"), ReadOptions()).joints_m[:]
    except BadFile:
        return "asked"
    read_m = read_m[:, [j for j in range(20) if {JOINT_NAMES[j], GENERIC_NAMES[j]} & set(names)]]
    seen = np.isfinite(read_m + clip_m).all(axis=-1)
    change = np.linalg.lstsq(clip_m[seen], read_m[seen])[0]
    is_turn = np.allclose([change[1, 1], np.linalg.det(change)], 1, atol=0.01)
    return "right" if is_turn else "misread"


def axes(data: Path) -> None:
    recorded = [clip[:: len(clip) // 100 + 1].astype(float) for clip in real_clips(data)]
    centred = [clip - clip[:, :1] for clip in recorded]
    origins = {"as recorded": recorded, "hips": centred}
    print(f"Of {len(recorded)} clips\n\n| table | origin | axes | misread | asked |")
    print("| --- " * 5 + "|")

    def row(
        table: str, origin: str, way: str, names: tuple[str, ...], space: Space = UNKNOWN
    ) -> None:
        kept = PARTS.get(table, list(range(20)))
        names = tuple(names[joint] for joint in kept)
        tally = Counter(outcome(c[:, kept], names, AXES[way], space) for c in origins[origin])
        print(f"| {table} | {origin} | {way} | {tally['misread']} | {tally['asked']} |", flush=True)

    for origin in origins:
        row("bioview's own", origin, "as recorded", JOINT_NAMES, OWN_TABLE)
    for origin, way in product(origins, AXES):
        row("Kinect's names", origin, way, JOINT_NAMES)
        row("generic names", origin, way, GENERIC_NAMES)
    for part, origin, way in product(PARTS, origins, ("as recorded", "z reversed")):
        row(part, origin, way, GENERIC_NAMES)


def main() -> None:
    parts = {"speed": speed, "axes": axes}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", nargs="?", choices=parts, default="speed")
    parts[parser.parse_args().part](Path(os.environ["BIOVIEW_DATA"]))


if __name__ == "__main__":
    main()
