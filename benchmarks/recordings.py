"""Opening and seeking in a one-hour recording, and what killing the recorder loses.

python -m benchmarks.recordings
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from benchmarks.measuring import peak_mb, timed
from bioview.api.inputs import open_model
from bioview.core.recording import Recording
from bioview.formats.joint_table import write_joint_table
from bioview.formats.reading import read_recording
from bioview.formats.recording_file_layout import to_jpeg
from bioview.formats.recording_file_writer import write_bvrec, write_with_jpegs
from bioview.live.session import Session
from bioview.sources.opening import file_of
from bioview.sources.replay import Replay

FRAMES = 3600 * 30
SEEKS = 50
KILLS = 5

# Records a file at its real pace, and prints the time of each frame that it has taken.
RECORD = """
import sys, time
from pathlib import Path
from bioview.live.session import Session
from bioview.sources.opening import open_source
session = Session()
session.listen(on_frame=lambda frame: print(frame.time_s, flush=True))
session.open_recording(open_source("demo"), Path(sys.argv[1]), video=True, force=True)
time.sleep(60)
"""


def cost(work: Callable[[], object]) -> str:
    return f"{timed(work)[0] * 1000:.0f} ms | {peak_mb(work):.0f} MB"


def seeking(path: Path) -> str:
    """From asking for a moment to having its frame and analysis, while the timeline is computed."""
    took_ms = []
    with Session(open_model("starter")) as session:
        session.open(Replay(read_recording(path)))
        session.pause()
        for time_s in np.random.default_rng(0).uniform(0, 3600, SEEKS + 1):
            begun_s = time.perf_counter()
            session.seek(time_s)
            while not session.snapshot().settled:
                time.sleep(0.001)
            took_ms.append(1000 * (time.perf_counter() - begun_s))
    return f"{statistics.median(took_ms[1:]):.0f}, {max(took_ms[1:]):.0f} ms | "


def lost_s(path: Path, after_s: float) -> float:
    command = [sys.executable, "-c", RECORD, str(path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout:
            if (taken_s := float(line)) >= after_s:
                process.kill()
    return taken_s - read_recording(path).duration_s


def main() -> None:
    demo = read_recording(file_of("demo"))
    hour = Recording(np.arange(FRAMES) / 30, np.resize(demo.joints_m[:], (FRAMES, 20, 3)))
    jpegs = cycle([to_jpeg(picture, 50) for picture in islice(demo.pictures(0), 100)])
    with tempfile.TemporaryDirectory() as folder:
        plain, filmed, table = (Path(folder, name) for name in ("a.bvrec", "b.bvrec", "c.csv"))
        write_bvrec(hour, plain)
        write_with_jpegs(hour, filmed, jpegs)
        write_joint_table(hour, table)
        print("| one hour at 30 Hz | time | peak memory |\n| --- | --- | --- |")
        for path, kind in ((plain, "skeleton"), (filmed, "skeleton and video")):
            kind += f", {path.stat().st_size / 1e6:.0f} MB"
            print(f"| {kind}: open | {cost(lambda path=path: read_recording(path))} |")
            print(f"| {kind}: seek and analyse; median, worst | {seeking(path)} |", flush=True)
        print(f"| skeleton: read whole | {cost(lambda: read_recording(plain).joints_m[:])} |")
        print(f"| skeleton as a joint table: open | {cost(lambda: read_recording(table))} |")
        most_s = max(lost_s(plain, 2 + 0.11 * kill) for kill in range(KILLS))
    print(
        f"| lost when killed while recording video, worst of {KILLS} | {most_s * 1000:.0f} ms | |"
    )


if __name__ == "__main__":
    main()
