"""How the window keeps up: first picture, frames drawn, stalls, delay to the screen, processor use.

Each source runs with the window, and then with the same session and no window as the baseline.
The camera rows need the pose model (`bioview setup`), and use a Florence3D video if BIOVIEW_DATA
is set. Run it on a real display, or under `xvfb-run`, to include the copy to the screen.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle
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
from bioview.video.pose_files import pose_folder, pose_problem
from tests.sources.mjpeg_server import MjpegServer

WARM_UP_S, MEASURED_S, BASELINE_S, RATE_HZ = 2, 10, 3, 30

# The product's own entry point. It leaves a second after the first decision, and says when things
# happened. The first picture is on the screen by the tick that follows its painting.
LAUNCH = """
import json, os, sys, time
from bioview.cli.main import main
from bioview.ui.feed import Feed
from bioview.ui.skeleton_view import SkeletonView
draw, tick, painted, ticks_s, decided_s = SkeletonView.draw, Feed.tick, [], [], []
def drawn(view, painter):
    draw(view, painter)
    if view.orbit.fitted:
        painted.append(True)
def ticked(feed):
    tick(feed)
    if painted:
        ticks_s.append(time.time())
        if feed.snapshot.analysis:
            decided_s.append(time.time())
        if decided_s and time.time() > decided_s[0] + 1:
            print(json.dumps([decided_s[0], *ticks_s]), flush=True)
            os._exit(0)
SkeletonView.draw, Feed.tick = drawn, ticked
sys.exit(main())
"""
EMPTY_WINDOW = """
import time
from PyQt6.QtWidgets import QApplication, QMainWindow
app = QApplication([]); window = QMainWindow(); window.show(); app.processEvents()
print([time.time()] * 3)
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
    """Notes when each frame has been painted and flushed, and each beat of the window's timer."""

    def __init__(self, window):
        super().__init__()
        self.delays_s, self.beats_s, self.came_s = {}, [], []
        window.feed.timer.timeout.connect(lambda: self.beats_s.append(time.perf_counter()))
        window.session.listen(on_frame=lambda frame: self.came_s.append(frame.time_s))
        window.installEventFilter(self)

    def eventFilter(self, window, event):
        if event.type() != QEvent.Type.UpdateRequest:
            return False
        window.event(event)
        if (shown := window.feed.snapshot).frame:
            self.delays_s.setdefault(shown.frame.time_s, time.perf_counter() - shown.arrived_s)
        return True

    def counted(self):
        """The frames that came, but the last, which may still be on its way, and those drawn."""
        came_s = self.came_s[:-1]
        return came_s, [self.delays_s[time_s] for time_s in came_s if time_s in self.delays_s]


def run_for(seconds):
    """The share of one core that was used meanwhile, with the camera's own process."""

    def used_s():
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        return sum(sum(process.cpu_times()[:2]) for process in family)

    loop, before_s = QEventLoop(), used_s()
    QTimer.singleShot(round(1000 * seconds), Qt.TimerType.PreciseTimer, loop.quit)
    loop.exec()
    return (used_s() - before_s) / seconds


def warm_up(session):
    """Until it decides, and has gone through a file, as after a launch."""
    while not (now := session.snapshot()).analysis or (now.playback and now.playback.surveyed < 1):
        if now.ended:
            sys.exit(now.problem)
        run_for(0.2)
    if now.playback:
        session.seek(0)
    run_for(WARM_UP_S)


def without_window(source, model):
    with Session(model) as session:
        session.open(source)
        warm_up(session)
        return run_for(BASELINE_S)


def row(name, make_source, model, size_px):
    window = MainWindow()
    window.resize(*size_px)
    window.opener.use_model(model, "model")
    window.opener.use_source(make_source())
    window.show()
    settle_memory()
    warm_up(window.session)
    before, watcher = window.session.snapshot().rates, Watcher(window)
    cores = run_for(MEASURED_S)
    after, (came_s, delays_s) = window.session.snapshot().rates, watcher.counted()
    window.close()
    lost = after.dropped_frames - before.dropped_frames
    return (
        f"| {name} | {len(delays_s)} of {len(came_s) + lost} | {len(delays_s) / MEASURED_S:.1f} "
        f"| {1000 * np.diff(watcher.beats_s).max():.0f} | {1000 * np.percentile(delays_s, 95):.0f} "
        f"| {after.skipped_windows - before.skipped_windows} | {cores:.2f} "
        f"| {without_window(make_source(), model):.2f} |"
    )


def camera_pictures():
    """640x480, there and back again, so that the person never jumps."""
    videos = sorted(Path(os.environ.get("BIOVIEW_DATA", "none"), "florence3d").rglob("*.[am]??"))
    filmed = (
        open_recording(videos[0]) if videos else synthetic.clip("wave", pictures=True).recording
    )
    pictures = [cv2.resize(picture, (640, 480)) for picture in filmed.pictures(0)]
    return pictures + pictures[-2:0:-1]


@contextmanager
def fresh_install():
    """An environment with no compiled code, no pose model and no settings."""
    with tempfile.TemporaryDirectory() as folder:
        names = ("NUMBA_CACHE_DIR", "PYTHONPYCACHEPREFIX", "BIOVIEW_CACHE", "BIOVIEW_HOME")
        yield {
            **{key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"},
            **{name: str(Path(folder, name)) for name in names},
        }


def launch_row(name, code, environment):
    start_s = time.time()
    command = [sys.executable, "-c", code]
    said = subprocess.check_output(command, env=environment, timeout=600)
    decided_s, *ticks_s = np.array(json.loads(said)) - start_s
    return f"| {name} | {ticks_s[0]:.2f} | {decided_s:.2f} | {1000 * np.diff(ticks_s).max():.0f} |"


def print_launches():
    print("| launch | first picture, s | first decision, s | longest stall, ms |")
    print("| --- " * 4 + "|")
    with fresh_install() as environment:
        print(launch_row("`bioview`, first, nothing compiled", LAUNCH, environment), flush=True)
        print(launch_row("`bioview`, second", LAUNCH, environment), flush=True)
        if folder := pose_folder():
            shutil.copytree(folder, Path(environment["BIOVIEW_CACHE"], "pose"))
            print(launch_row("`bioview`, with the pose model", LAUNCH, environment), flush=True)
        print(launch_row("an empty Qt window", EMPTY_WINDOW, environment), end="\n\n", flush=True)


def print_sources(kinds, size_px):
    application()
    sys.excepthook = sys.__excepthook__
    starter, all_pathways = open_model("starter"), open_model("demo")
    print(
        "| source | frames drawn | a second | longest stall, ms | arrival to screen, 95 %, ms "
        "| skipped windows | cores | cores without the window |\n" + "| --- " * 8 + "|"
    )
    if "skeleton" in kinds:
        print(row("30 Hz skeletons", KinectLike, starter, size_px), flush=True)
    if "demo" in kinds:
        print(row("the demo", lambda: open_source("demo"), all_pathways, size_px), flush=True)
    if "camera" not in kinds:
        return
    if problem := pose_problem():
        sys.exit(problem)
    with MjpegServer(camera_pictures(), RATE_HZ) as camera:
        for what, model in (("pose", starter), ("all pathways", all_pathways)):
            name = f"640x480 camera, {what}"
            print(row(name, lambda: open_source(camera.url), model, size_px), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kinds", nargs="*", metavar="launch|skeleton|demo|camera")
    parser.add_argument("--size", nargs=2, type=int, default=(1366, 768), metavar="PX")
    request = parser.parse_args()
    kinds = set(request.kinds or ("launch", "skeleton", "camera"))
    if "launch" in kinds:
        print_launches()
    if kinds - {"launch"}:
        print_sources(kinds, request.size)


if __name__ == "__main__":
    main()
