"""What is playing, with which model, and how well the computer keeps up."""

import time
from collections import deque

from PyQt6.QtWidgets import QStatusBar

from bioview.live.snapshot import Snapshot
from bioview.ui import widgets
from bioview.ui.feed import Feed
from bioview.ui.jobs import JobBar

_REFRESH_S = 0.5
_COUNTED_S = 2.0
_RATES_ABOUT = (
    "Capture: frames that come from the source.\n"
    "Analysis: decisions made.\n"
    "Drawing: frames that reach the screen.\n"
    "Delay: from a frame's arrival to the decision on it.\n"
    "Skipped: windows passed over because recognition fell behind."
)


class StatusBar(QStatusBar):
    def __init__(self, feed: Feed) -> None:
        super().__init__()
        self._feed = feed
        self._drawn_s: deque[float] = deque(maxlen=1000)
        self.status = widgets.ElidedLabel(role="caption")
        self.model = widgets.ElidedLabel(role="caption")
        self.rates = widgets.label(role="caption")
        self.rates.setToolTip(widgets.tip(_RATES_ABOUT))
        self.model.setMaximumWidth(320)
        self.jobs = JobBar()
        self.setSizeGripEnabled(False)
        self.setContentsMargins(8, 0, 8, 0)
        self.addPermanentWidget(self.status, 1)
        for widget in (self.jobs, self.model, self.rates):
            widget.setContentsMargins(16, 0, 0, 0)
            self.addPermanentWidget(widget)
        self.jobs.hide()
        feed.bind(lambda s: (s.frame,), lambda frame: self._drawn_s.append(time.monotonic()))
        feed.bind(lambda s: (_status(s),), self.status.setText, self)
        feed.bind(
            lambda s: (time.monotonic() // _REFRESH_S, s.status),
            lambda *_: self._show_rates(),
            self,
        )

    def _show_rates(self) -> None:
        rates, since_s = self._feed.snapshot.rates, time.monotonic() - _COUNTED_S
        drawing_hz = sum(drawn_s > since_s for drawn_s in self._drawn_s) / _COUNTED_S
        playback = self._feed.snapshot.playback
        self.rates.setVisible(playback is None or playback.playing or playback.rewound)
        self.rates.setText(
            f"capture {rates.capture_hz:.0f}/s  ·  analysis {rates.analysis_hz:.0f}/s  ·  "
            f"drawing {drawing_hz:.0f}/s  ·  delay {1000 * rates.delay_s:.0f} ms  ·  "
            f"skipped {rates.skipped_windows}"
        )
        # It never shrinks, so that its neighbours do not twitch.
        self.rates.setMinimumWidth(max(self.rates.minimumWidth(), self.rates.sizeHint().width()))


def _status(snapshot: Snapshot) -> str:
    playback, parts = snapshot.playback, [snapshot.status]
    if playback and snapshot.model and not playback.rewound and playback.surveyed < 1:
        parts.append(f"Finding its events: {playback.surveyed:.0%}.")
    if snapshot.recording_to:
        parts.append(f"Recording to {snapshot.recording_to.name}.")
    return " ".join(parts)
