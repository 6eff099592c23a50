"""How the window keeps up: frames drawn, stalls, delay to the screen, processor use, first picture.

Each source runs with the window, and then with the same session and no window as the baseline.
The camera rows need the pose model (`bioview setup`), and use a Florence3D video if BIOVIEW_DATA
is set. Run it on a real display, or under `xvfb-run`, to include the copy to the screen.
"""

import os
import subprocess
import sys
import time
from dataclasses import replace
from itertools import cycle, pairwise
from pathlib import Path

import cv2
import numpy as np
import psutil
from PyQt6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer

from bioview.api.inputs import open_model, open_recording
from bioview.live.session import Session
from bioview.sources import synthetic
from bioview.sources.opening import open_source
from bioview.ui.app import application, settle_memory
from bioview.ui.main_window import MainWindow
from bioview.video.pose_files import pose_problem
from tests.sources.mjpeg_server import MjpegServer

WARM_UP_S, MEASURED_S, BASELINE_S, RATE_HZ = 4, 12, 5, 30

# The product's own entry point, which reports and leaves once a frame has been painted.
FIRST_PICTURE = """
import os, sys
from bioview.cli.main import main
from bioview.ui.skeleton_view import SkeletonView
draw = SkeletonView.draw
def watched(view, painter):
    draw(view, painter)
    if view.orbit.fitted:
        os._exit(0)
SkeletonView.draw = watched
sys.exit(main())
"""
EMPTY_WINDOW = """
from PyQt6.QtWidgets import QApplication, QMainWindow
app = QApplication([]); window = QMainWindow(); window.show(); app.processEvents()
"""


class KinectLike:
    """Skeletons at 30 Hz, as a device gives them."""

    name, mirror_view, hint = "a Kinect-like source", True, ""

    def __init__(self):
        self._frames = cycle(list(synthetic.stream(synthetic.ACTIONS).recording.frames()))

    def open(self):
        self._due_s = time.perf_counter()

    def read(self):
        self._due_s += 1 / RATE_HZ
        time.sleep(max(self._due_s - time.perf_counter(), 0))
        return replace(next(self._frames), time_s=self._due_s)

    def close(self):
        """There is no device to let go of."""

    interrupt = close


class Watcher(QObject):
    """Notes when each frame has been painted and flushed, and each beat of a 5 ms timer."""

    def __init__(self, window):
        super().__init__()
        self.window, self.delays_s, self.beats_s = window, {}, []
        self.timer = QTimer(self, interval=5, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(lambda: self.beats_s.append(time.perf_counter()))
        self.timer.start()
        window.installEventFilter(self)

    def eventFilter(self, window, event):
        if event.type() != QEvent.Type.UpdateRequest:
            return False
        window.event(event)
        shown = window.feed.snapshot
        self.delays_s.setdefault(shown.arrived_s, time.perf_counter() - shown.arrived_s)
        return True


def run_for(seconds):
    """The share of one core that was used meanwhile, with the camera's own process."""

    def used_s():
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        return sum(sum(process.cpu_times()[:2]) for process in family)

    loop, before_s = QEventLoop(), used_s()
    QTimer.singleShot(round(1000 * seconds), Qt.TimerType.PreciseTimer, loop.quit)
    loop.exec()
    return (used_s() - before_s) / seconds


def without_window(source, model):
    with Session(model) as session:
        session.open(source)
        run_for(WARM_UP_S)
        return run_for(BASELINE_S)


def row(name, make_source, model):
    window = MainWindow()
    window.opener.use_model(model, "model")
    window.opener.use_source(make_source())
    window.show()
    settle_memory()
    run_for(WARM_UP_S)
    rates, came, watcher = window.feed.snapshot.rates, [], Watcher(window)
    window.session.listen(on_frame=lambda frame: came.append(frame.time_s))
    cores = run_for(MEASURED_S)
    later = window.feed.snapshot.rates
    arrived = len(came) + later.dropped_frames - rates.dropped_frames
    delays_ms = 1000 * np.array(list(watcher.delays_s.values()))
    stall_ms = 1000 * max(after - before for before, after in pairwise(watcher.beats_s))
    closing_s = time.perf_counter()
    window.close()
    closing_s = time.perf_counter() - closing_s
    return (
        f"| {name} | {len(delays_ms)} of {arrived} | {len(delays_ms) / MEASURED_S:.1f} "
        f"| {stall_ms:.0f} | {np.percentile(delays_ms, 95):.0f} "
        f"| {later.skipped_windows - rates.skipped_windows} | {cores:.2f} "
        f"| {without_window(make_source(), model):.2f} | {closing_s:.2f} |"
    )


def camera_pictures():
    """640x480, there and back again, so that the person never jumps."""
    videos = sorted(Path(os.environ.get("BIOVIEW_DATA", "none"), "florence3d").rglob("*.[am]??"))
    filmed = (
        open_recording(videos[0]) if videos else synthetic.clip("wave", pictures=True).recording
    )
    pictures = [cv2.resize(picture, (640, 480)) for picture in filmed.pictures(0)]
    return pictures + pictures[-2:0:-1]


def launch_s(code):
    """The second launch, when numba's cache is warm."""
    for _ in range(2):
        start_s = time.perf_counter()
        subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, timeout=120)
    return time.perf_counter() - start_s


def main():
    print("| first picture | s |\n| --- | --- |")
    print(f"| `bioview`, second launch | {launch_s(FIRST_PICTURE):.2f} |")
    print(f"| an empty Qt window | {launch_s(EMPTY_WINDOW):.2f} |\n")
    application()
    starter, all_pathways = open_model("starter"), open_model("demo")
    print(
        "| source | frames drawn | a second | longest stall, ms | arrival to screen, 95 %, ms "
        "| skipped windows | cores | cores without the window | closing, s |\n" + "| --- " * 9 + "|"
    )
    print(row("30 Hz skeletons", KinectLike, starter), flush=True)
    print(row("the demo, all pathways", lambda: open_source("demo"), all_pathways), flush=True)
    if problem := pose_problem():
        sys.exit(problem)
    with MjpegServer(camera_pictures(), RATE_HZ) as camera:
        for name, model in (("pose", starter), ("all pathways", all_pathways)):
            print(
                row(f"640x480 camera, {name}", lambda: open_source(camera.url), model), flush=True
            )


if __name__ == "__main__":
    main()
