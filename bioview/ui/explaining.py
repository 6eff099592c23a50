"""The skeleton, the hierarchy and the heatmap: three linked views of one explanation."""

import numpy as np
from PyQt6.QtWidgets import QStackedWidget

from bioview.core.events import Event
from bioview.core.frame import Frame
from bioview.live.snapshot import Snapshot
from bioview.recognition.analysis import Analysis, State
from bioview.recognition.model import Model
from bioview.ui.feed import Feed, last_seen
from bioview.ui.heatmap_panel import HeatmapPanel
from bioview.ui.hierarchy_view import HierarchyView
from bioview.ui.pose_offer import PoseOffer
from bioview.ui.question import Question
from bioview.ui.selection import Selection
from bioview.ui.skeleton_view import SkeletonView
from bioview.ui.timeline import Timeline
from bioview.video.pose_files import pose_problem

_LEAP_S = 1.0
"""After a longer seek, the camera and the floor do not glide to the body but are put there."""
_NEEDS_POSE = "This needs a skeleton from the pose model. See the Skeleton panel."


class Explaining:
    def __init__(self, feed: Feed, timeline: Timeline) -> None:
        self._feed = feed
        self._shown_s = 0.0
        self.selection = Selection()
        self.skeleton = SkeletonView(self.selection)
        self.hierarchy = HierarchyView(self.selection)
        self.heat = HeatmapPanel(self.selection)
        self.offer = PoseOffer()
        self.body = QStackedWidget()
        """The skeleton, or the offer of the pose model in its place."""
        self.body.addWidget(self.skeleton)
        self.body.addWidget(self.offer)
        self.skeleton.bystander_clicked.connect(lambda other: feed.session.lock_onto(other))
        self.offer.ready.connect(lambda: feed.session.look_again())
        feed.bind(lambda s: (s.model,), self._set_model)
        feed.bind(lambda s: (_has_only_a_picture(s.frame),), self._offer_pose)
        feed.bind(lambda s: (s.source,), lambda _: self.skeleton.refit())
        feed.bind(lambda s: (last_seen(s),), self._show_body, self.skeleton)
        feed.bind(self._asked, self._colour_limbs, self.skeleton)
        feed.bind(self._asked, self._show_parts, self.hierarchy)
        feed.bind(self._heat_values, self._show_heat, self.heat)
        feed.bind(lambda s: (self._selected_stretch_s(s.analysis),), timeline.set_highlight)

    def _asked(self, snapshot: Snapshot) -> tuple[Analysis | None, Event | None, Question, str]:
        return snapshot.analysis, snapshot.current, self.heat.question, self._obstacle(snapshot)

    def _obstacle(self, snapshot: Snapshot) -> str:
        """Why there can be no contributions, for as long as this source and model stay."""
        if snapshot.model is None:
            return "Choose a model to see what it goes by."
        if snapshot.model.skeleton is None:
            return "This model has no skeleton pathway, and so no body parts."
        return _NEEDS_POSE if self.body.currentWidget() is self.offer else ""

    def _set_model(self, model: Model | None) -> None:
        self.heat.set_actions(model.actions if model else ())
        self.selection.select(self.selection.part)

    def _offer_pose(self, only_a_picture: bool) -> None:
        self.body.setCurrentWidget(
            self.offer if only_a_picture and pose_problem() else self.skeleton
        )

    def _show_body(self, frame: Frame | None) -> None:
        if frame is None:
            self.skeleton.show_body(None)
            return
        if abs(frame.time_s - self._shown_s) > _LEAP_S:
            self.skeleton.refit()
        self._shown_s = frame.time_s
        trail_m = [
            each.joints_m for each in self._feed.snapshot.recent if each.joints_m is not None
        ]
        self.skeleton.show_body(frame.joints_m, frame.others_m, np.array(trail_m), frame.floor)

    def _colour_limbs(
        self, analysis: Analysis | None, current: Event | None, question: Question, obstacle: str
    ) -> None:
        answer = question.answer(analysis, current)
        if analysis and analysis.state is State.REST and not (current or question.action):
            answer = None
        self.skeleton.caption = f"Colour: contribution to {answer.about}" if answer else ""
        self.skeleton.show_contributions(answer.cells.sum(axis=1) if answer else None)

    def _show_parts(
        self, analysis: Analysis | None, current: Event | None, question: Question, obstacle: str
    ) -> None:
        answer = question.answer(analysis, current)
        lost = analysis.explanation.lost_parts if analysis and analysis.explanation else ()
        self.hierarchy.show_message(obstacle)
        self.hierarchy.show_contributions(answer.cells.sum(axis=1) if answer else None, lost)

    def _heat_values(self, snapshot: Snapshot) -> tuple[object, ...]:
        skeleton = snapshot.model.skeleton if snapshot.model else None
        return (skeleton,) if self.heat.weights.isChecked() else (skeleton, *self._asked(snapshot))

    def _show_heat(self, *_: object) -> None:
        snapshot, heatmap = self._feed.snapshot, self.heat.heatmap
        skeleton = snapshot.model.skeleton if snapshot.model else None
        weights = self.heat.weights.isChecked()
        heatmap.show_message("" if weights and skeleton else self._obstacle(snapshot))
        if skeleton is None:
            return
        if weights:
            heatmap.show_cells(skeleton.stream_weights, skeleton.spans, "Learned MKL weight", False)
        elif answer := self.heat.question.answer(snapshot.analysis, snapshot.current):
            heatmap.show_cells(
                answer.cells, skeleton.spans, f"Contribution to {answer.about}", True
            )
        else:
            nothing = np.zeros_like(skeleton.stream_weights)
            why = "No body to explain" if snapshot.analysis else "Waiting for a decision"
            heatmap.show_cells(nothing, skeleton.spans, why, True)

    def _selected_stretch_s(self, analysis: Analysis | None) -> tuple[float, float] | None:
        explanation, index = analysis.explanation if analysis else None, self.selection.span
        if explanation is None or index is None or index >= len(explanation.spans):
            return None
        span, length_s = explanation.spans[index], explanation.end_s - explanation.start_s
        return (
            explanation.start_s + span.start * length_s,
            explanation.start_s + span.end * length_s,
        )


def _has_only_a_picture(frame: Frame | None) -> bool:
    return frame is not None and frame.picture is not None and frame.joints_m is None
