"""The player's controls and the timeline, for a file and for the last minute of a live run."""

import math
from collections.abc import Callable

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QComboBox, QSizePolicy, QWidget

from bioview.core.events import Event
from bioview.live.snapshot import Snapshot
from bioview.ui import widgets
from bioview.ui.canvas import clock
from bioview.ui.commands import command, tool_button
from bioview.ui.feed import Feed
from bioview.ui.icons import icon
from bioview.ui.timeline import Timeline

_SPEEDS = (0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 4.0)
_LIVE_S = 65
_LIVE_STEP_S = 5
"""A live timeline moves on in steps, so that it holds still under the pointer."""
_JUMP_S = 2.0


class Transport(QWidget):
    def __init__(self, window: QWidget, feed: Feed, tell: Callable[[str], None]) -> None:
        super().__init__()
        self._feed, self._tell = feed, tell
        self.timeline = Timeline()
        self.timeline.keeps_empty_lane = False
        self.timeline.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.timeline.scrubbed.connect(lambda time_s: feed.session.seek(time_s))
        self.timeline.event_clicked.connect(self.go_to)
        self.position = widgets.label(role="muted")
        self.speed = QComboBox()
        self.speed.addItems(f"{speed:g}\N{MULTIPLICATION SIGN}" for speed in _SPEEDS)
        self.speed.setToolTip("Speed (- and +)")
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.speed.activated.connect(lambda index: feed.session.set_speed(_SPEEDS[index]))
        self._make_commands(window)
        self._lay_out()
        self._follow(feed)

    def _make_commands(self, window: QWidget) -> None:
        def make(text: str, run: Callable[[], object], keys: str, name: str = "") -> QAction:
            return command(window, text, run, keys, icon=name)

        self.play = make("Play or pause", self._play_or_pause, "Space", "play")
        self.back = make("One frame back", lambda: self._feed.session.step(-1), "Left", "back")
        self.on = make("One frame on", lambda: self._feed.session.step(1), "Right", "forward")
        self.jumps = [
            make("Two seconds back", lambda: self._jump(-_JUMP_S), "Shift+Left"),
            make("Two seconds on", lambda: self._jump(_JUMP_S), "Shift+Right"),
            make("Previous event", lambda: self._skip(-1), "P"),
            make("Next event", lambda: self._skip(1), "N"),
            make("To the start", lambda: self._jump(-self._position_s()), "Home"),
        ]
        self.paces = [
            make("Slower", lambda: self._change_speed(-1), "-"),
            make("Faster", lambda: self._change_speed(1), "+"),
        ]
        self.loop = command(window, "Loop", self._on_loop, "L", icon="loop", checkable=True)
        self.rewind = make("Rewind, or return to live", self._rewind_or_return, "R", "rewind")

    def _lay_out(self) -> None:
        self._rewind_button = tool_button(self.rewind, Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        buttons = [tool_button(action) for action in (self.back, self.play, self.on, self.loop)]
        controls = widgets.holding(
            widgets.column(
                widgets.row(*buttons, None, self.speed, spacing=1),
                widgets.row(self.position, None, self._rewind_button, spacing=1),
                spacing=0,
            )
        )
        controls.setContentsMargins(6, 2, 0, 2)
        controls.setFixedWidth(206)
        self.position.setIndent(7)
        self.position.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.position.setMinimumWidth(90)
        self.setLayout(widgets.row(controls, self.timeline, spacing=0))

    def _follow(self, feed: Feed) -> None:
        timeline = self.timeline
        feed.bind(_range_s, timeline.set_range, timeline)
        feed.bind(lambda s: (s.model.actions if s.model else (),), timeline.set_actions)
        feed.bind(
            lambda s: (s.playback.recording.labels if s.playback else (),), timeline.show_labels
        )
        feed.bind(lambda s: (s.events,), timeline.show_events, timeline)
        feed.bind(lambda s: (self._position_s(),), timeline.set_playhead, timeline)
        feed.bind(lambda s: (self._position_text(),), self.position.setText, self)
        feed.bind(_mode, self._show_mode)

    def _position_s(self) -> float:
        snapshot = self._feed.snapshot
        if snapshot.playback:
            return snapshot.playback.position_s
        return snapshot.frame.time_s if snapshot.frame else 0.0

    def _position_text(self) -> str:
        playback, now = self._feed.snapshot.playback, clock(self._position_s())
        return f"{now} / {clock(playback.end_s)}" if playback and not playback.rewound else now

    def _show_mode(self, mode: str, playing: bool, loop: bool, speed: float) -> None:
        self.play.setIcon(icon("pause" if playing else "play"))
        self.loop.setChecked(loop)
        self.speed.setCurrentIndex(min(range(len(_SPEEDS)), key=lambda i: abs(_SPEEDS[i] - speed)))
        for each in (self.play, self.back, self.on, *self.jumps):
            each.setEnabled(mode != "none")
        self.speed.setEnabled(mode in ("file", "rewound"))
        for each in (self.loop, *self.paces):
            each.setEnabled(self.speed.isEnabled())
        self.rewind.setEnabled(mode in ("live", "rewound"))
        self.rewind.setIcon(icon("live" if mode == "rewound" else "rewind"))
        self.rewind.setIconText("Back to live" if mode == "rewound" else "Rewind")
        self._rewind_button.setVisible(self.rewind.isEnabled())
        self.position.setMinimumWidth(80 if self.rewind.isEnabled() else 170)

    def go_to(self, event: Event) -> None:
        """Pause at the moment when an event was decided."""
        session = self._feed.session
        session.pause()
        if not session.seek(event.decided_s):
            self._tell("That event is more than a minute old, so this is the earliest moment kept.")

    def _play_or_pause(self) -> None:
        session = self._feed.session
        playback = session.snapshot().playback
        (session.play if playback and not playback.playing else session.pause)()

    def _rewind_or_return(self) -> None:
        session = self._feed.session
        (session.go_live if session.snapshot().playback else session.rewind)()

    def _on_loop(self) -> None:
        self._feed.session.set_loop(self.loop.isChecked())

    def _jump(self, by_s: float) -> None:
        self._feed.session.seek(self._position_s() + by_s)

    def _skip(self, direction: int) -> None:
        now_s, events = self._position_s(), self._feed.snapshot.events[::direction]
        if event := next((e for e in events if direction * (e.decided_s - now_s) > 1e-3), None):
            self.go_to(event)

    def _change_speed(self, steps: int) -> None:
        index = min(max(self.speed.currentIndex() + steps, 0), len(_SPEEDS) - 1)
        self.speed.setCurrentIndex(index)
        self._feed.session.set_speed(_SPEEDS[index])


def _mode(snapshot: Snapshot) -> tuple[str, bool, bool, float]:
    if (playback := snapshot.playback) is None:
        return ("live", True, False, 1.0) if snapshot.frame else ("none", False, False, 1.0)
    mode = "rewound" if playback.rewound else "file"
    return mode, playback.playing, playback.loop, playback.speed


def _range_s(snapshot: Snapshot) -> tuple[float, float]:
    playback = snapshot.playback
    if playback and not playback.rewound:
        return playback.start_s, playback.end_s
    now_s = playback.end_s if playback else snapshot.frame.time_s if snapshot.frame else 0.0
    end_s = max(math.ceil(now_s / _LIVE_STEP_S) * _LIVE_STEP_S, _LIVE_S)
    return end_s - _LIVE_S, end_s
