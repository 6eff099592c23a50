"""Opening and seeking in a one-hour recording, beside reading it whole.

python -m benchmarks.recordings
"""

import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np

from bioview.core.files import bundled
from bioview.core.recording import Recording
from bioview.formats.joint_table import write_joint_table
from bioview.formats.model_file import load_model
from bioview.formats.reading import read_recording
from bioview.formats.recording_file_writer import write_bvrec
from bioview.live.session import Session
from bioview.sources.opening import file_of
from bioview.sources.replay import Replay

FRAMES = 3600 * 30
SEEKS = 50


def one_hour() -> Recording:
    """The synthetic demo, over and over."""
    joints_m = read_recording(file_of("demo")).joints_m[:]
    return Recording(np.arange(FRAMES) / 30, np.resize(joints_m, (FRAMES, 20, 3)), synthetic=True)


def cost(work: Callable[[], object]) -> str:
    begun_s = time.perf_counter()
    work()
    took_s = time.perf_counter() - begun_s
    tracemalloc.start()
    work()
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{took_s * 1000:.0f} ms | {peak_bytes / 1e6:.0f} MB"


def seek_times_ms(path: Path) -> list[float]:
    """From asking for a moment to having its frame and analysis, while the timeline is computed."""
    took_ms = []
    with Session(load_model(bundled("resources/starter.bvmodel"))) as session:
        session.open(Replay(read_recording(path)))
        session.pause()
        for time_s in np.random.default_rng(0).uniform(0, 3600, SEEKS + 1):
            begun_s = time.perf_counter()
            session.seek(time_s)
            while not session.snapshot().settled:
                time.sleep(0.001)
            took_ms.append(1000 * (time.perf_counter() - begun_s))
    return took_ms[1:]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path, table, recording = Path(folder, "hour.bvrec"), Path(folder, "hour.csv"), one_hour()
        write_bvrec(recording, path)
        write_joint_table(recording, table)
        print(f"| one hour at 30 Hz ({path.stat().st_size / 1e6:.0f} MB) | time | peak memory |")
        print("| --- | --- | --- |")
        print(f"| open the .bvrec | {cost(lambda: read_recording(path))} |")
        print(f"| read it whole | {cost(lambda: read_recording(path).joints_m[:])} |")
        print(f"| open it as a joint table | {cost(lambda: read_recording(table))} |")
        took_ms = seek_times_ms(path)
    median_ms, worst_ms = statistics.median(took_ms), max(took_ms)
    print(f"| seek and analyse: median, worst of {SEEKS} | {median_ms:.0f}, {worst_ms:.0f} ms | |")


if __name__ == "__main__":
    main()
