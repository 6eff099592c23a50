"""Send events, and on request memberships and joints, to other programs."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from bioview.core.errors import BioviewError
from bioview.core.events import Event
from bioview.core.files import check_output
from bioview.core.frame import Frame
from bioview.live import senders
from bioview.recognition.analysis import Analysis

EVENT = "/bioview/event"
END = "/bioview/end"
STATE = "/bioview/state"
ACTIONS = "/bioview/actions"
MEMBERSHIPS = "/bioview/memberships"
JOINTS = "/bioview/joints"

_MESSAGES_KEPT = 200
_LSL_DRAIN_S = 0.2


@dataclass(frozen=True)
class OutputSettings:
    osc: str | None = None
    """HOST:PORT."""
    lsl: bool = False
    jsonl: Path | None = None
    csv: Path | None = None
    memberships: bool = False
    joints: bool = False
    force: bool = False
    """Whether an existing file may be replaced."""

    def __post_init__(self) -> None:
        for name in ("jsonl", "csv"):  # A program may name a file by a string.
            if path := getattr(self, name):
                object.__setattr__(self, name, Path(path))


NO_OUTPUTS = OutputSettings()


@dataclass(frozen=True)
class Message:
    time_s: float
    """By the wall clock."""
    channel: str
    text: str


class Outputs:
    """Safe from any thread. Sending never raises: a failure stands in `problem` until it passes."""

    def __init__(self, settings: OutputSettings = NO_OUTPUTS) -> None:
        self.settings = NO_OUTPUTS
        self._open: dict[str, tuple[object, Any]] = {}
        self._problems: dict[str, str] = {}
        self._messages: deque[Message] = deque(maxlen=_MESSAGES_KEPT)
        self._streams: dict[str, Message] = {}
        self._lock = threading.RLock()
        self.configure(settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def messages(self) -> tuple[Message, ...]:
        """The latest events that were sent, oldest first."""
        return tuple(self._messages.copy())

    @property
    def streams(self) -> tuple[Message, ...]:
        """The newest message at each address that is sent many times a second."""
        return tuple(self._streams.copy().values())

    @property
    def problem(self) -> str:
        return next(iter(self._problems.copy().values()), "")

    def configure(self, settings: OutputSettings) -> None:
        """Open what is new and close what is no longer wanted. After an error, nothing changed."""
        opened = self._opened(settings)
        with self._lock:
            unwanted = [pair for name, pair in self._open.items() if opened.get(name) is not pair]
            self._open, self.settings = opened, settings
            self._problems, self._streams = {}, {}
        _close(unwanted)

    def close(self) -> None:
        # liblsl sends from a thread of its own, and drops what is unsent when the stream ends.
        if "LSL" in self._open and self._open["LSL"][1].has_receiver:
            time.sleep(_LSL_DRAIN_S)
        self.configure(NO_OUTPUTS)

    def await_receiver(self, timeout_s: float) -> bool:
        """Give an LSL receiver time to connect, since it gets no marker from before it did."""
        deadline_s = time.perf_counter() + timeout_s
        while "LSL" in self._open and not self._open["LSL"][1].has_receiver:
            if time.perf_counter() > deadline_s:
                return False
            time.sleep(0.05)
        return True

    def send_event(self, event: Event, file: str = "") -> None:
        """An ongoing event is announced. One that has ended is closed, and written to the files."""
        if event.ongoing:
            self._announce(event.action, float(event.confidence))
            return
        duration_s = float(event.end_s - event.start_s)
        self._log("OSC", END, (event.action, float(event.confidence), duration_s))
        self._log("LSL", f"{event.action}/end")
        self._log("JSON", event, file)
        self._log("CSV", event, file)

    def send_test(self) -> None:
        """An action called "test" that begins and ends, which the files do not take for real."""
        self._announce("test", 1.0)
        self._log("OSC", END, ("test", 1.0, 0.0))
        self._log("LSL", "test/end")

    def send_analysis(self, analysis: Analysis) -> None:
        if self.settings.memberships:
            self._stream(ACTIONS, analysis.actions)
            self._stream(MEMBERSHIPS, analysis.memberships.tolist())
            self._stream(STATE, (analysis.state.name.lower(),))

    def send_frame(self, frame: Frame) -> None:
        """Many receivers choke on NaN, so a lost joint is sent as 0, 0, 0."""
        joints_m = frame.joints_m
        if self.settings.joints and joints_m is not None and not np.isnan(joints_m).all():
            self._stream(JOINTS, np.nan_to_num(joints_m).ravel().tolist())

    def _announce(self, action: str, confidence: float) -> None:
        self._log("OSC", EVENT, (action, confidence))
        self._log("LSL", action)

    def _log(self, channel: str, *content: object) -> None:
        if message := self._send(channel, *content):
            self._messages.append(message)

    def _stream(self, address: str, values: Sequence[str | float]) -> None:
        if message := self._send("OSC", address, values):
            self._streams[address] = message

    def _send(self, channel: str, *content: object) -> Message | None:
        with self._lock:
            if channel not in self._open:
                return None
            target, sender = self._open[channel]
            try:
                text = sender.send(*content)
            except OSError as error:
                cause = error.strerror or error
                self._problems[channel] = f"{channel} to {target} failed: {cause}. Check it."
                return None
            self._problems.pop(channel, None)
        return Message(time.time(), channel, text)

    def _opened(self, settings: OutputSettings) -> dict[str, tuple[object, Any]]:
        """The files come last, so that a bad address leaves none behind."""
        wanted: dict[str, tuple[Any, Callable[[Any], object]]] = {
            "OSC": (settings.osc, senders.OscSender),
            "LSL": (settings.lsl, lambda _: senders.LslSender()),
            "JSON": (settings.jsonl, senders.json_lines_sender),
            "CSV": (settings.csv, senders.csv_sender),
        }
        kept = {name: pair for name, pair in self._open.items() if pair[0] == wanted[name][0]}
        _check_files(settings, already_open=[target for target, _ in kept.values()])
        new: dict[str, tuple[object, Any]] = {}
        try:
            for name, (target, make) in wanted.items():
                if target and name not in kept:
                    new[name] = (target, make(target))
        except BioviewError:
            _close(list(new.values()))
            raise
        return kept | new


def _check_files(settings: OutputSettings, already_open: Sequence[object]) -> None:
    paths = [path for path in (settings.jsonl, settings.csv) if path]
    if len({path.resolve() for path in paths}) < len(paths):
        raise BioviewError(f"{paths[0]} cannot hold both JSON lines and CSV. Name two files.")
    for path in paths:
        check_output(path, settings.force or path in already_open)


def _close(pairs: Sequence[tuple[object, Any]]) -> None:
    for _, sender in pairs:
        # Closing a file on a full disk fails again with the error that was already reported.
        with suppress(OSError):
            sender.close()
