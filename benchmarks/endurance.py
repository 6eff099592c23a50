"""Whether a live run keeps its memory level: for 30 minutes with faults, or 8 hours at full speed.

python -m benchmarks.endurance soak [MINUTES]
python -m benchmarks.endurance flood [HOURS]

Both record to a file and send OSC to a socket of their own. The frames are the synthetic demo's.
"""

import argparse
import socket
import statistics
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from unittest import mock

import psutil

from bioview.core.files import bundled
from bioview.core.frame import Frame
from bioview.formats.model_file import load_model
from bioview.formats.reading import read_recording
from bioview.live import worker
from bioview.live.outputs import OutputSettings
from bioview.live.session import Session
from bioview.sources.opening import file_of
from bioview.sources.source import SourceLost

RATE_HZ = 30
FAULT_S, CALM_S = 2.5, 7.5


class Sensor:
    """Loops the demo as a device with a skeleton and a picture. Set `fault` to upset it."""

    name, mirror_view, hint = "Synthetic sensor", False, ""

    def __init__(self, paced: bool) -> None:
        demo = read_recording(file_of("demo"))
        self.fault = ""
        self.sent = 0
        self._demo = demo if paced else replace(demo, pictures=None)
        self._paced, self._frames, self._stopped = paced, iter(()), threading.Event()

    def open(self) -> None:
        if self.fault == "unplugged":
            raise SourceLost("The sensor is unplugged.")

    def read(self) -> Frame | None:
        self.open()
        while self.fault == "hung" and not self._stopped.wait(0.1):
            pass
        if self._paced:
            self._stopped.wait(-time.perf_counter() % (1 / RATE_HZ))
        if (frame := next(self._frames, None)) is None:
            self._frames = self._demo.frames()
            return None
        self.sent += 1
        time_s = time.perf_counter() if self._paced else self.sent / RATE_HZ
        stamps_s = {"clock jumps": time_s + 1e4, "clock stops": 0.0}
        return replace(frame, time_s=stamps_s.get(self.fault, time_s))

    def close(self) -> None:
        pass

    def interrupt(self) -> None:
        self._stopped.set()


class Run:
    def __init__(self, session: Session, sensor: Sensor, folder: Path) -> None:
        self.session, self.sensor, self.folder = session, sensor, folder
        self.memory_mb: list[float] = []
        self.counts: Counter[str] = Counter()

    def watch(self, seconds: float) -> None:
        """Take snapshots as the window does."""
        end_s = time.perf_counter() + seconds
        while time.perf_counter() < end_s:
            self.session.snapshot()
            time.sleep(1 / 60)
        self.memory_mb.append(psutil.Process().memory_info().rss / 1e6)

    def sensor_fault(self, fault: str) -> None:
        self.sensor.fault = fault
        self.watch(FAULT_S)
        self.sensor.fault = ""

    def worker_fault(self, effect: object) -> None:
        with mock.patch.object(worker, "analyse_window", side_effect=effect):
            self.watch(FAULT_S)

    def rewind(self) -> None:
        self.session.seek(self.session.snapshot().frame.time_s - 30)
        self.session.play()
        self.session.save_stretch(self.folder / "stretch.bvrec", force=True)
        self.watch(FAULT_S)
        self.session.go_live()

    def other_model(self) -> None:
        first = self.session.snapshot().model
        self.session.set_model(load_model(bundled("resources/demo.bvmodel")))
        self.watch(FAULT_S)
        self.session.set_model(first)


def soak(run: Run, minutes: float) -> None:
    sensor_faults = ("unplugged", "hung", "clock jumps", "clock stops")
    upsets = [lambda fault=fault: run.sensor_fault(fault) for fault in sensor_faults] + [
        lambda: run.worker_fault(RuntimeError("injected")),
        lambda: run.worker_fault(lambda *_: time.sleep(1.5)),
        run.rewind,
        run.other_model,
    ]
    end_s = time.perf_counter() + 60 * minutes
    for upset in cycle(upsets):
        upset()
        run.watch(CALM_S)
        snapshot = run.session.snapshot()
        run.counts["faults and changes"] += 1
        run.counts["recovered from"] += not snapshot.problem and snapshot.analysis is not None
        if time.perf_counter() > end_s:
            return


def flood(run: Run, hours: float) -> None:
    while run.sensor.sent < hours * 3600 * RATE_HZ:
        run.watch(0.5)


@contextmanager
def running(paced: bool) -> Iterator[Run]:
    with tempfile.TemporaryDirectory() as folder, socket.socket(type=socket.SOCK_DGRAM) as sink:
        sink.bind(("127.0.0.1", 0))
        target, path = f"127.0.0.1:{sink.getsockname()[1]}", Path(folder, "run.bvrec")
        with Session(load_model(bundled("resources/starter.bvmodel"))) as session:
            run = Run(session, Sensor(paced), Path(folder))
            session.outputs.configure(OutputSettings(osc=target, memberships=True, joints=paced))
            session.listen(on_event=lambda event: run.counts.update(events=event.ongoing))
            session.open_recording(run.sensor, path, video=False, force=False)
            yield run
            run.counts["skipped windows"] = session.snapshot().rates.skipped_windows
        run.counts["frames"] = run.sensor.sent
        run.counts["frames recorded"] = len(read_recording(path))
    run.counts["threads left"] = threading.active_count() - 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test", choices=("soak", "flood"))
    parser.add_argument("length", type=float, nargs="?")
    arguments, begun_s = parser.parse_args(), time.perf_counter()
    test, usual = (soak, 30) if arguments.test == "soak" else (flood, 8)
    with running(paced=test is soak) as run:
        test(run, arguments.length or usual)
    sixth = len(run.memory_mb) // 6
    warm_mb = statistics.median(run.memory_mb[sixth : 2 * sixth])
    last_mb = statistics.median(run.memory_mb[-sixth:])
    print(f"| {arguments.test}, {time.perf_counter() - begun_s:.0f} s | |\n| --- | --- |")
    for name, count in run.counts.items():
        print(f"| {name} | {count:,} |")
    print(f"| memory after warm-up (median of the second sixth) | {warm_mb:.0f} MB |")
    print(f"| memory in the last sixth | {last_mb:.0f} MB ({last_mb / warm_mb - 1:+.1%}) |")


if __name__ == "__main__":
    main()
