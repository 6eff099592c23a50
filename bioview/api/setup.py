"""Getting a computer ready: the pose model, cameras, the Kinect and the window."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from bioview.api.qt_check import window_problem
from bioview.core.errors import BioviewError
from bioview.core.progress import Progress, silent

KINECT_WAIT_S = 6.0


@dataclass(frozen=True)
class Finding:
    topic: str
    ok: bool
    text: str
    fix: str = ""

    def __str__(self) -> str:
        line = f"{'ok' if self.ok else '--'}  {self.topic + ':':<12}{self.text}"
        return f"{line}\n{'':16}{self.fix}" if self.fix else line


def set_up(folder: Path | None = None, progress: Progress = silent) -> Iterator[Finding]:
    """Report on each device, then fetch the pose model. Only a failed fetch raises."""
    yield _window()
    yield from _cameras()
    yield _kinect()
    yield _pose_model(folder, progress)


def check_window() -> None:
    """Call this before importing Qt, which aborts with a misleading message if it cannot start."""
    if problem := window_problem():
        raise BioviewError(f"The window cannot open. {' '.join(problem)}")


def _window() -> Finding:
    if problem := window_problem():
        return Finding("Window", False, *problem)
    return Finding("Window", True, "Qt has all that it needs.")


def _cameras() -> Iterator[Finding]:
    from bioview.sources import cameras

    try:
        attached = cameras.list_cameras()
    except BioviewError as error:
        yield Finding("Camera", False, str(error))
        return
    for camera in attached:
        fix = cameras.access_fix(camera)
        text = cameras.listed([camera]) + (" is closed to this user." if fix else "")
        yield Finding("Camera", not fix, text, fix)
    if not attached:
        yield Finding("Camera", False, "None was found.", cameras.NO_CAMERA_FIX)


def _kinect() -> Finding:
    from bioview.sources.kinect import NO_SENSOR_FIX, Kinect

    try:
        with closing(Kinect()) as kinect:
            kinect.open()
            deadline_s = time.monotonic() + KINECT_WAIT_S
            while time.monotonic() < deadline_s:
                if kinect.read():
                    return Finding("Kinect", True, "It is sending frames.")
    except BioviewError as error:
        return Finding("Kinect", False, str(error))
    return Finding("Kinect", False, "The driver is there, but no frame came.", NO_SENSOR_FIX)


def _pose_model(folder: Path | None, progress: Progress) -> Finding:
    from bioview.video import pose_files

    progress("Fetching the pose model", 0, 1)
    kept_in = pose_files.fetch_pose(folder)
    progress("Fetching the pose model", 1, 1)
    problem = pose_files.pose_problem()
    return Finding("Pose model", not problem, f"It is in {kept_in}.", problem or "")
