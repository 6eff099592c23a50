"""A device that does what a test tells it to, and ways to wait on a session."""

import math
import queue
import threading
import time

from bioview.recognition.events import is_due

HANG = object()


class Device:
    """`read` returns each frame that is put in `script`, raises each error, and hangs at HANG."""

    name, mirror_view, hint = "Test device", True, ""

    def __init__(self, *openings):
        self.openings = list(openings)
        self.script = queue.SimpleQueue()
        self.opened = self.closed = 0
        self.locked = self.picked = None
        self.hanging = threading.Event()
        self.interrupted = threading.Event()

    def open(self):
        self.opened += 1
        if self.openings:
            self._act(self.openings.pop(0))

    def read(self):
        try:
            return self._act(self.script.get(timeout=0.02))
        except queue.Empty:
            return None

    def close(self):
        self.closed += 1

    def interrupt(self):
        self.interrupted.set()

    def lock_onto(self, other):
        self.locked = other

    def pick(self, x_px, y_px):
        self.picked = (x_px, y_px)

    def _act(self, step):
        if isinstance(step, Exception):
            raise step
        if step is HANG:
            self.hanging.set()
            self.interrupted.wait()
            return None
        return step


def until(condition, within_s=60.0):
    """The condition's first true value."""
    deadline_s = time.monotonic() + within_s
    while not (value := condition()):
        assert time.monotonic() < deadline_s, "the condition never came true"
        time.sleep(0.002)
    return value


def shown(session, condition):
    """The first snapshot that meets a condition."""
    return until(lambda: snapshot if condition(snapshot := session.snapshot()) else None)


def is_at(item, time_s):
    return item is not None and math.isclose(item.time_s, time_s, abs_tol=1e-9)


def feed(session, device, frames, previous_s=-math.inf):
    """Send frames as fast as the session takes them, so that it skips none and no window."""
    taken_s = []
    stop = session.listen(on_frame=lambda frame: taken_s.append(frame.time_s))
    for count, frame in enumerate(frames, 1):
        device.script.put(frame)
        is_decided = session.snapshot().model and is_due(previous_s, frame.time_s)
        if is_decided or frame.picture is not None:
            until(lambda count=count: len(taken_s) == count)
        if is_decided:
            shown(session, lambda snapshot: is_at(snapshot.analysis, taken_s[-1]))
        previous_s = frame.time_s
    until(lambda: len(taken_s) == count)
    stop()


def our_threads():
    return [thread.name for thread in threading.enumerate() if thread.name.startswith("bioview-")]
