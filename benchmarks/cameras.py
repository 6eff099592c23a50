"""A network camera's lag beside a plain cv2.VideoCapture's, and closing the window in a fault.

The camera is an MJPEG server on the loopback address, at 30 frames a second.
"""

import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing

import cv2
import numpy as np

from bioview.sources.webcam import Webcam
from tests.sources.mjpeg_server import MjpegServer, number_in

SECONDS = 4
FAULTS = ("busy", "denied", "slow", "stalled", "frozen", "unplugged")


class Plain:
    label = "cv2.VideoCapture"

    def __init__(self, url):
        self._capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG)

    def picture(self):
        return self._capture.read()[1]

    def stop(self):
        """Nothing can: the read ends at OpenCV's own time-out."""

    def close(self):
        self._capture.release()


class Ours:
    label = "bioview"

    def __init__(self, url):
        self._webcam, self._stopped = Webcam(url), False
        self._webcam.open()
        self.close = self._webcam.close

    def picture(self):
        while not self._stopped:
            if frame := self._webcam.read():
                return frame.picture
        return None

    def stop(self):
        self._stopped = True
        self._webcam.interrupt()


def lag_ms(kind, size, work_s):
    """The 95th percentile of a picture's age, for a reader that spends `work_s` on each."""
    with MjpegServer(size=size) as server, closing(kind(server.url)) as reader:
        ages_s, end_s = [], time.perf_counter() + SECONDS
        while time.perf_counter() < end_s:
            number = number_in(reader.picture())
            ages_s.append(time.perf_counter() - server.sent_s[number])
            time.sleep(work_s)
    return 1000 * np.percentile(ages_s, 95)


def closing_ms(kind):
    """From asking to stop, while the camera sends nothing, until the reading thread has ended."""

    def read_on():
        while reader.picture() is not None:
            pass

    with MjpegServer() as server:
        reader = kind(server.url)
        thread = threading.Thread(target=read_on)
        thread.start()
        server.fault = "stalled"
        time.sleep(0.5)
        started_s = time.perf_counter()
        reader.stop()
        thread.join()
        reader.close()
        return 1000 * (time.perf_counter() - started_s)


def exit_ms(fault):
    """From closing `bioview open URL`, two seconds into a fault, until its process has ended."""
    with MjpegServer() as server, tempfile.TemporaryDirectory() as home:
        server.fault = fault if fault in ("busy", "denied", "slow") else None
        command = [sys.executable, "-m", "bioview", "open", server.url]
        settings = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "BIOVIEW_HOME": home}
        with subprocess.Popen(command, env=settings, stderr=subprocess.DEVNULL) as window:
            while not server.connections and window.poll() is None:
                time.sleep(0.05)
            time.sleep(0 if server.fault else 1.5)
            server.fault = fault
            time.sleep(2)
            started_s = time.perf_counter()
            window.terminate()  # bioview takes this as a click on the window's close button.
            if window.wait():
                raise subprocess.CalledProcessError(window.returncode, command)
            return 1000 * (time.perf_counter() - started_s)


def main():
    os.environ["no_proxy"] = "127.0.0.1"
    print("| ms | lag, 640x480 | lag, 1920x1080 | lag, reader at 15 Hz | closing when stalled |")
    print("| --- | --- | --- | --- | --- |")
    for kind in (Ours, Plain):
        cases = (((640, 480), 0), ((1920, 1080), 0), ((640, 480), 1 / 15))
        figures = [*(lag_ms(kind, *case) for case in cases), closing_ms(kind)]
        print(f"| {kind.label} | " + " | ".join(f"{ms:.0f}" for ms in figures) + " |", flush=True)
    print(f"\n| ms | {' | '.join(FAULTS)} |\n" + "| --- " * (len(FAULTS) + 1) + "|")
    print("| closing the window | " + " | ".join(f"{exit_ms(f):.0f}" for f in FAULTS) + " |")


if __name__ == "__main__":
    main()
