"""Runs on Windows Python: the real pykinect2 and comtypes, above the stand-in Kinect20.dll.

scripts/kinect-under-wine builds all that it needs and starts it, with the DLL's folder.
"""

import ctypes
import importlib
import os
import sys
import tempfile
import threading
import time
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import numpy as np

from bioview.core.body import JOINT_NAMES, Joint
from bioview.core.errors import BioviewError
from bioview.formats.recording_file import read_bvrec
from bioview.formats.recording_file_layout import to_jpeg
from bioview.formats.recording_file_writer import GrowingFile
from bioview.live.capture import Capture
from bioview.sources.kinect import Kinect
from bioview.sources.webcam import Webcam
from tests.sources.kinect_scenes import SDK_JOINTS, body_of, moment, standing
from tests.sources.mjpeg_server import MjpegServer, number_in

# Identities are 64 bits wide, and these differ only above the 32nd.
PERFORMER, BYSTANDER, PERFORMER_AGAIN, BYSTANDER_AGAIN = ((n << 40) + 7 for n in range(1, 5))
FRAMES, RECONNECTS_AT, CLICK_AT, LOST_AT = 300, 150, 250, 20


def check(claim, holds):
    print("ok    " if holds else "FAILED", claim, flush=True)
    if not holds:
        sys.exit(1)


def error_of(job, kind):
    try:
        job()
    except kind as error:
        return str(error)
    return ""


def performer_at(number):
    return 0.002 * number, 3.0


def scene():
    """A walker under a tilted sensor. A bystander steps in front, and the sensor reconnects."""
    for number in range(FRAMES):
        again = number >= RECONNECTS_AT
        people = {PERFORMER_AGAIN if again else PERFORMER: performer_at(number)}
        if number >= 10:
            people[BYSTANDER_AGAIN if again else BYSTANDER] = (-0.6, 2.0)
        result = moment(number, people, 12, away_ms=2000 * (number == RECONNECTS_AT))
        if number == LOST_AT:
            states = body_of(result, PERFORMER)["joints"]["state"]
            states[[SDK_JOINTS.index("HandLeft"), SDK_JOINTS.index("WristLeft")]] = 0, 1
        yield result


def play(kinect):
    frames, hints, deadline_s = [], set(), time.monotonic() + 120
    while len(frames) < FRAMES and time.monotonic() < deadline_s:
        if frame := kinect.read():
            frames.append(frame)
            if len(frames) == CLICK_AT:
                kinect.lock_onto(0)
        hints.add(kinect.hint)
    return frames, hints


def check_bodies(frames):
    check(f"all {FRAMES} frames arrive, once each", len(frames) == FRAMES)
    steps_s = np.diff([frame.time_s for frame in frames])
    check("with the sensor's timestamps", np.allclose(steps_s, 1 / 30, atol=1e-6))
    expected_m = np.array([standing(*performer_at(n), JOINT_NAMES) for n in range(CLICK_AT)])
    expected_m[LOST_AT, Joint.HandLeft] = np.nan
    joints_m = np.array([frame.joints_m for frame in frames[:CLICK_AT]])
    check(
        "the performer is level, within 0.01 mm, past a bystander and a reconnection; "
        "a lost joint is NaN and an inferred one is kept",
        np.allclose(joints_m, expected_m, atol=1e-5, equal_nan=True),
    )
    bystander_m = standing(-0.6, 2.0, JOINT_NAMES)
    check("the bystander is apart", np.allclose(frames[50].others_m, [bystander_m], atol=1e-5))
    check("a click moves the lock", np.allclose(frames[-1].joints_m, bystander_m, atol=1e-5))
    check("the floor is 1.2 m below", np.allclose(frames[0].floor, (0, 1, 0, 1.2), atol=1e-6))


def check_picture(frame):
    rows, columns = np.nonzero(frame.picture[..., 2] > 128)
    check("the picture is 640 x 360 BGR", frame.picture.shape == (360, 640, 3))
    check("and unmirrored: the right hand is on its left", columns.mean() < 300)
    gap_px = frame.sight.joints_px[Joint.HandRight] - (columns.mean(), rows.mean())
    check("the 2D pose lies on the picture", np.abs(gap_px).max() < 1.5)


def check_network_camera():
    """While there is a Windows Python to hand: the camera's process, its pipes and its log."""
    with MjpegServer() as server, closing(Webcam(server.url)) as camera:
        server.fault = "denied"
        check("a camera's refusal is explained", "password" in error_of(camera.open, BioviewError))
        camera.close()
        server.fault = None
        camera.open()
        frame = camera.read()
        age_s = frame.time_s - server.sent_s[number_in(frame.picture)]
        check("its pictures arrive, stamped on this process's clock", 0 < age_s < 30)
        server.fault = "stalled"
    check("and closing it leaves no thread", threading.active_count() == 1)


def check_recording(frames):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "é #1.bvrec")
        with closing(GrowingFile(path, frames[0].time_s)) as file:
            for frame in frames[:20]:
                file.append([(frame, to_jpeg(frame.picture))])
            *_, last = read_bvrec(path).frames()
    same = np.array_equal(last.joints_m, frame.joints_m)
    check(
        "a recording of it opens while it grows, with the same joints and 2D pose",
        same and np.array_equal(last.sight.joints_px, frame.sight.joints_px),
    )


def check_threads():
    """Each time the window opens a source, a new thread uses the COM objects."""
    for _ in range(2):
        polled = threading.Event()
        capture = Capture(Kinect(), print, polled.set)
        thread = capture.start()
        polled.wait(60)
        capture.stop()
        thread.join(60)
        check("it opens and closes on a capture thread", not (capture.problem or thread.is_alive()))


def main(dll_folder):
    print(f"Python {sys.version.split()[0]} on {sys.platform},", end=" ")
    print(", ".join(f"{name} {version(name)}" for name in ("pykinect2", "comtypes", "numpy")))
    shipped = error_of(lambda: importlib.import_module("pykinect2.PyKinectV2"), AssertionError)
    check("pykinect2 as shipped fails its size check", shipped == "80")
    kinect = Kinect()
    check("a missing driver is explained", "Runtime 2.0" in error_of(kinect.open, BioviewError))
    kinect.close()

    np.array(list(scene())).tofile(os.environ["KINECT_MOMENTS"])
    with os.add_dll_directory(dll_folder):
        kinect.open()
        dll = ctypes.WinDLL("Kinect20")
    frames, hints = play(kinect)
    kinect.close()
    check_bodies(frames)
    check_picture(frames[0])
    check_recording(frames)
    check("the disconnection is announced", any("disconnected" in hint for hint in hints))
    kinect.open()
    check("it opens again", dll.IsOpen() and kinect.read() is None)
    kinect.close()
    check_threads()
    check("the sensor is closed", not dll.IsOpen())
    check("every COM object is released", dll.ObjectsAlive() == 0)
    check("none is released twice, used late, or called by a wrong slot", dll.Misuses() == 0)


if __name__ == "__main__":
    main(sys.argv[1])
    check_network_camera()
