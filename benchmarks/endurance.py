"""Whether a live run survives and keeps its memory level.

python -m benchmarks.endurance sensor [MINUTES]   the window on a Kinect-like source, with faults
python -m benchmarks.endurance camera [MINUTES]   the same on a network camera, with the pose model
python -m benchmarks.endurance flood [HOURS]      skeleton frames at full speed, with no window

The defaults are 30 minutes and 8 hours. Each run records to a file, and sends OSC to a socket of
its own. The frames are the synthetic demo's.
"""

import argparse
import os
import socket
import statistics
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from unittest import mock

import psutil

from bioview.api.inputs import open_model
from bioview.core.frame import Frame
from bioview.formats.reading import read_recording
from bioview.live import worker
from bioview.live.outputs import OutputSettings
from bioview.live.session import Session
from bioview.sources.opening import file_of, open_source
from bioview.sources.source import Source, SourceLost
from tests.sources.mjpeg_server import MjpegServer

RATE_HZ = 30
FAULT_S, CALM_S, RECOVERY_LIMIT_S = 5.0, 10.0, 60.0


class Sensor:
    """Loops the demo as a device with a skeleton and a picture. Set `fault` to upset it."""

    name, mirror_view, hint = "Synthetic sensor", False, ""

    def __init__(self, paced: bool) -> None:
        demo = read_recording(file_of("demo"))
        self.fault: str | None = None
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
        """There is no device to let go of."""

    def interrupt(self) -> None:
        self._stopped.set()


class Run:
    def __init__(self, session: Session, folder: Path, wait: Callable[[float], None]) -> None:
        self.session, self._folder, self._wait = session, folder, wait
        self.memory_mb: list[float] = []
        self.counts: Counter[str] = Counter()

    @contextmanager
    def of(self, source: Source, close: Callable[[], object]) -> Iterator[None]:
        session, path = self.session, self._folder / "run.bvrec"
        with socket.socket(type=socket.SOCK_DGRAM) as sink:
            sink.bind(("127.0.0.1", 0))
            target = f"127.0.0.1:{sink.getsockname()[1]}"
            session.outputs.configure(OutputSettings(osc=target, memberships=True))
            session.set_model(open_model("starter"))
            session.listen(
                lambda frame: self.counts.update(frames=1),
                lambda event: self.counts.update(events=event.ongoing),
            )
            recorder = session.open_recording(source, path, video=False, force=False)
            try:
                yield
            finally:
                self.counts["skipped windows"] = session.snapshot().rates.skipped_windows
                close()
        recorder.thread.join()
        recorded = read_recording(path)
        self.counts["frames recorded"] = len(recorded)
        self.counts["events recorded"] = len(recorded.events)

    def watch(self, seconds: float) -> None:
        self._wait(seconds)
        self.memory_mb.append(psutil.Process().memory_info().rss / 1e6)

    def soak(self, device: Sensor | MjpegServer, faults: tuple[str, ...], minutes: float) -> None:
        upsets = [
            *(partial(self._device_fault, device, fault) for fault in faults),
            partial(self._worker_fault, lambda *_: 1 / 0),
            partial(self._worker_fault, lambda *_: time.sleep(1.5)),
            self._rewind,
            self._other_model,
        ]
        end_s = time.perf_counter() + 60 * minutes
        self._recovers()
        for upset in cycle(upsets):
            upset()
            self.counts["faults and changes"] += 1
            self.counts["recovered from"] += self._recovers()
            self.watch(CALM_S)
            if time.perf_counter() > end_s:
                return

    def _recovers(self) -> bool:
        limit_s, before = time.perf_counter() + RECOVERY_LIMIT_S, self.session.snapshot().analysis
        while time.perf_counter() < limit_s:
            self._wait(0.2)
            now = self.session.snapshot()
            if not now.problem and now.analysis not in (None, before):
                return True
        return False

    def _device_fault(self, device: Sensor | MjpegServer, fault: str) -> None:
        device.fault = fault
        self.watch(FAULT_S)
        device.fault = None

    def _worker_fault(self, analysis: Callable[..., object]) -> None:
        with mock.patch.object(worker, "analyse_window", analysis):
            self.watch(FAULT_S)

    def _rewind(self) -> None:
        self.session.seek(self.session.snapshot().frame.time_s - 30)
        self.session.play()
        self.session.save_stretch(self._folder / "stretch.bvrec", video=True, force=True)
        self.watch(FAULT_S)
        self.session.go_live()

    def _other_model(self) -> None:
        self.session.set_model(open_model("starter"))
        self.watch(FAULT_S)


def in_window(kind: str, minutes: float, folder: Path) -> Run:
    from PyQt6.QtCore import QEventLoop, QTimer

    from bioview.ui.app import application, settle_memory
    from bioview.ui.main_window import MainWindow

    def wait(seconds: float) -> None:
        loop = QEventLoop()
        QTimer.singleShot(round(1000 * seconds), loop.quit)
        loop.exec()

    application()
    window = MainWindow()
    window.show()
    run = Run(window.session, folder, wait)
    with ExitStack() as stack, mock.patch("sys.excepthook") as uncaught:
        if kind == "sensor":
            source = device = Sensor(paced=True)
            faults = ("unplugged", "hung", "clock jumps", "clock stops")
        else:
            os.environ["no_proxy"] = "127.0.0.1"
            pictures = islice(read_recording(file_of("demo")).pictures(0), 600)
            device = stack.enter_context(MjpegServer(pictures))
            source, faults = open_source(device.url), ("unplugged", "stalled", "frozen")
        with run.of(source, window.close):
            settle_memory()
            run.soak(device, faults, minutes)
    run.counts["uncaught errors"] = uncaught.call_count
    return run


def flood(hours: float, folder: Path) -> Run:
    session, sensor = Session(), Sensor(paced=False)
    run = Run(session, folder, time.sleep)
    with run.of(sensor, session.close):
        while sensor.sent < hours * 3600 * RATE_HZ:
            session.snapshot()
            run.watch(0.1)
    return run


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("kind", choices=("sensor", "camera", "flood"))
    parser.add_argument("length", type=float, nargs="?")
    arguments, begun_s = parser.parse_args(), time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.kind == "flood":
            run = flood(arguments.length or 8, Path(folder))
        else:
            run = in_window(arguments.kind, arguments.length or 30, Path(folder))
    run.counts["threads left"] = threading.active_count() - 1
    size = len(run.memory_mb) // 6
    sixths_mb = [statistics.median(run.memory_mb[n * size : (n + 1) * size]) for n in range(6)]
    change = max(sixths_mb[2:]) / sixths_mb[1] - 1
    took = f"{time.perf_counter() - begun_s:.0f} s, {time.process_time():.0f} s of processor time"
    print(f"| {arguments.kind} | {took} |\n| --- | --- |")
    for name, count in run.counts.items():
        print(f"| {name} | {count:,} |")
    print(f"| memory, median of each sixth | {', '.join(f'{mb:.0f}' for mb in sixths_mb)} MB |")
    print(f"| the highest, against the second sixth | {change:+.1%} |")


if __name__ == "__main__":
    main()
