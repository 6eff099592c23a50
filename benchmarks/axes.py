"""How often a table's axes are misread or asked about. Needs BIOVIEW_DATA.

Every real clip becomes a table in other axes, which the reader is not told. It is misread if it
comes out as anything but itself, moved or turned about the vertical.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.public_sets import data_path, takes_of
from benchmarks.reading import SETS
from bioview.core.arrays import Floats
from bioview.core.body import JOINT_NAMES
from bioview.formats.capture import Capture, to_recording
from bioview.formats.datasets import recordings_in
from bioview.formats.options import BadFile, ReadOptions
from bioview.formats.placing import OWN_TABLE, UNKNOWN, Space
from bioview.formats.reading import read_recording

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


def real_clips() -> Iterator[Floats]:
    """From every set and sample whose format fixes its axes."""
    for take in (take for name in SETS for take in takes_of(name)):
        yield from (take.cut(label).joints_m[:] for label in take.labels)
    for kind in "ntu", "bvh", "cmu_asf_amc":
        yield from (
            read_recording(f).joints_m[:] for f in recordings_in(data_path("formats") / kind)
        )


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


def main() -> None:
    recorded = [clip[:: len(clip) // 100 + 1].astype(float) for clip in real_clips()]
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


if __name__ == "__main__":
    main()
