"""A network camera on the loopback address, with the faults that real ones have."""

import base64
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import psutil

_BITS = 16
_REMEMBERED = 3000
_REFUSALS = {"busy": 503, "denied": 401, "wrong path": 404}


def numbered_picture(number, width=320, height=240):
    """Stripes that spell a number in binary, over a band that is red on its left half only."""
    stripes = np.array([[60 + 140 * (number >> bit & 1) for bit in range(_BITS)]], np.uint8)
    grey = cv2.resize(stripes, (width, height), interpolation=cv2.INTER_NEAREST)
    picture = cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
    picture[3 * height // 4 :, : width // 2] = (0, 0, 255)
    return picture


def number_in(picture):
    columns = ((np.arange(_BITS) + 0.5) * picture.shape[1] / _BITS).astype(int)
    return sum(1 << bit for bit in np.flatnonzero(picture[10, columns, 1] > 130).tolist())


def camera_processes(parent=None):
    found = []
    for child in psutil.Process(parent).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            found += [child] * ("bioview.sources.camera_process" in child.cmdline())
    return found


class MjpegServer:
    """Loops over `pictures`, or sends numbered ones, from entering it until leaving it.

    `fault` can be set at any time:

    - "unplugged": streams are cut, and new connections are dropped
    - "busy", "denied", "wrong path": new connections get the HTTP status for that
    - "slow": new connections get no answer until the fault is cleared
    - "stalled": streams stay open and send nothing
    - "frozen": streams repeat one picture
    """

    def __init__(self, pictures=None, rate_hz=30.0, size=(320, 240), login=None, port=0):
        self.fault = None
        self.connections = 0
        self.sent_s = {}
        """The `perf_counter` at which each recent frame left, by its number."""
        self.number = 0
        self._jpegs = None if pictures is None else [_jpeg(picture) for picture in pictures]
        self._rate_hz, self._size, self._login = rate_hz, size, login
        self._stopped = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._server.daemon_threads = False
        self._server.camera = self
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.02,))
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/video"

    def __enter__(self):
        self._started_s = time.perf_counter()
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._server.shutdown()
        self._server.server_close()
        self._thread.join()

    def answer(self, request):
        self.connections += 1
        while self.fault == "slow" and not self._stopped.wait(0.01):
            pass
        fault = self.fault if self._logged_in(request) else "denied"
        if fault in _REFUSALS:
            request.send_response(_REFUSALS[fault])
            request.send_header("WWW-Authenticate", 'Basic realm="camera"')
            request.end_headers()
        elif fault != "unplugged":
            request.send_response(200)
            request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            request.end_headers()
            self._stream(request.wfile)

    def _logged_in(self, request):
        expected = self._login and "Basic " + base64.b64encode(self._login.encode()).decode()
        return not expected or request.headers["Authorization"] == expected

    def _stream(self, out):
        head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n"
        while self._wait_for_tick() and self.fault != "unplugged":
            if self.fault == "stalled":
                continue
            if self.fault != "frozen":
                self.number += 1
            jpeg = self._current_jpeg()
            self.sent_s[self.number] = time.perf_counter()
            self.sent_s.pop(self.number - _REMEMBERED, None)
            out.write(head % len(jpeg) + jpeg + b"\r\n")

    def _wait_for_tick(self):
        phase = (time.perf_counter() - self._started_s) * self._rate_hz % 1
        return not self._stopped.wait((1 - phase) / self._rate_hz)

    def _current_jpeg(self):
        if self._jpegs:
            return self._jpegs[self.number % len(self._jpegs)]
        return _jpeg(numbered_picture(self.number, *self._size))


class _Handler(BaseHTTPRequestHandler):
    timeout = 5
    disable_nagle_algorithm = True

    def do_GET(self):
        with suppress(OSError):  # The viewer hung up.
            self.server.camera.answer(self)

    def log_message(self, *_):
        """Keep requests out of the output."""


def _jpeg(picture):
    return cv2.imencode(".jpg", picture)[1].tobytes()
