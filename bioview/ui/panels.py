"""The main window's panels, and what each is fed with."""

from dataclasses import replace

from bioview.live.snapshot import Snapshot
from bioview.recognition.analysis import Analysis
from bioview.recognition.events import EventDetector
from bioview.recognition.model import Model
from bioview.ui.docks import Docks, Panel
from bioview.ui.event_log import EventLog
from bioview.ui.explaining import Explaining
from bioview.ui.feed import Feed, last_seen
from bioview.ui.history_view import HistoryView
from bioview.ui.memberships import MembershipsPanel
from bioview.ui.sensitivity import SensitivityPanel
from bioview.ui.transport import Transport
from bioview.ui.video.order_parameters import OrderParametersView
from bioview.ui.video.picture import PictureView
from bioview.ui.video.prototypes import PrototypesView


class Panels:
    def __init__(self, docks: Docks, feed: Feed, transport: Transport) -> None:
        self._docks, self._feed = docks, feed
        self.explaining = Explaining(feed, transport.timeline)
        self.picture, self.close_up = PictureView(), PictureView(close_up=True)
        self.memberships = MembershipsPanel()
        self.history = HistoryView()
        self.events = EventLog()
        self.sensitivity = SensitivityPanel()
        self.competition = OrderParametersView()
        self.prototypes = PrototypesView()
        self.events.chosen.connect(transport.go_to)
        self._dock()
        feed.bind(lambda s: (s.model,), self._set_model)
        self._feed_decisions(feed)
        self._feed_video(feed)

    def _dock(self) -> None:
        explaining, heat, memberships = self.explaining, self.explaining.heat, self.memberships
        picture, close_up = self.picture, self.close_up
        for panel in (
            Panel(
                "Skeleton", "Orange limbs speak for the action, and blue against", explaining.body
            ),
            Panel("Picture", "What the camera sees, and what is in it", picture, picture.controls),
            Panel("Close-up", "The picture, zoomed to the performer", close_up, close_up.controls),
            Panel("Parts", "What each of the 23 parts adds to the score", explaining.hierarchy),
            Panel("Heatmap", "Body parts by temporal windows", heat, heat.controls),
            Panel("Memberships", "How well each action fits", memberships, memberships.controls),
            Panel("History", "The memberships of the last seconds", self.history),
            Panel("Events", "One line for each recognised action", self.events),
            Panel("Sensitivity", "How readily each action is recognised", self.sensitivity),
            Panel("Order parameters", "The synergetic network's competition", self.competition),
            Panel("Prototypes", "The form and motion learned for each action", self.prototypes),
        ):
            self._docks.add(panel)

    def _set_model(self, model: Model | None) -> None:
        actions = model.actions if model else ()
        self.memberships.set_actions(actions, model.pathways if model else ())
        self._docks.make_room("Memberships", self.memberships.legible_px())
        for view in (self.history, self.events, self.sensitivity):
            view.set_actions(actions)
        for video_view in (self.picture, self.close_up, self.competition, self.prototypes):
            video_view.set_model(model)
        for title in ("Order parameters", "Prototypes"):
            self._docks.set_idle(title, model is None or model.video is None)
        reads_pictures_only = model is not None and model.skeleton is None
        for title in ("Parts", "Heatmap"):
            self._docks.set_idle(title, reads_pictures_only)
        self._docks.set_idle("Close-up", not reads_pictures_only)

    def _feed_decisions(self, feed: Feed) -> None:
        heat = self.explaining.heat
        self.memberships.bars.action_clicked.connect(heat.explain)
        self.memberships.muted_changed.connect(lambda muted: feed.session.set_muted(muted))
        self.sensitivity.changed.connect(lambda *change: feed.session.set_sensitivity(*change))
        feed.bind(
            lambda s: (s.model.pathways if s.model else (), s.muted), self.memberships.show_muted
        )
        feed.bind(
            lambda s: (s.analysis, s.model, s.muted, s.sensitivity, heat.question.action),
            lambda *_: self.memberships.show_analysis(
                _as_judged(feed.snapshot), feed.snapshot.muted, heat.question.action
            ),
            self.memberships,
        )
        feed.bind(
            lambda s: (s.history, s.model),
            lambda history, _: self.history.show_history(history.time_s, history.memberships),
            self.history,
        )
        feed.bind(lambda s: (s.playback and s.playback.end_s,), self.history.set_length)
        feed.bind(lambda s: (s.events,), self.events.show_events, self.events)
        feed.bind(lambda s: (s.current and s.current.decided_s,), self.events.follow, self.events)
        feed.bind(
            lambda s: (s.sensitivity, s.model),
            lambda levels, _: self.sensitivity.show_sensitivity(levels),
        )

    def _feed_video(self, feed: Feed) -> None:
        feed.bind(lambda s: (_has_picture(s),), self._shelve_picture)
        for picture in (self.picture, self.close_up):
            picture.picked.connect(lambda x_px, y_px: feed.session.pick(x_px, y_px))
            feed.bind(lambda s: (last_seen(s),), picture.show_frame, picture)
        for view in (self.picture, self.close_up, self.competition, self.prototypes):
            feed.bind(lambda s: (s.analysis,), view.show_analysis, view)

    def _shelve_picture(self, has_picture: bool | None) -> None:
        if has_picture is not None:
            self._docks.set_idle("Picture", not has_picture)

    def set_mirrored(self, mirrored: bool) -> None:
        for view in (self.explaining.skeleton, self.picture, self.close_up):
            view.set_mirrored(mirrored)


def _has_picture(snapshot: Snapshot) -> bool | None:
    """None while that is not known, so that the panels hold still through a reconnection."""
    if snapshot.playback and not snapshot.playback.rewound:
        return snapshot.playback.recording.pictures is not None
    return None if snapshot.frame is None else snapshot.frame.picture is not None


def _as_judged(snapshot: Snapshot) -> Analysis | None:
    """The analysis, with its thresholds moved as the sensitivity sliders move them."""
    analysis, model = snapshot.analysis, snapshot.model
    if analysis is None or model is None or analysis.actions != model.actions:
        return None
    thresholds = EventDetector(model, snapshot.sensitivity).thresholds(analysis)
    return replace(analysis, thresholds=thresholds)
