"""The picture panel: its switches, and a caption that says what is drawn and what cannot be."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QToolButton, QWidget

from bioview.core.frame import Frame
from bioview.core.sight import Sight
from bioview.recognition.analysis import Analysis, State
from bioview.ui.icons import icon
from bioview.ui.video.picture_canvas import PictureCanvas
from bioview.ui.widgets import ElidedLabel, chip, column, holding, row
from bioview.video.overlays import NO_ARROWS, NO_STROKES, flow_arrows

if TYPE_CHECKING:
    from bioview.recognition.model import Model

_LEAP_S = 0.5
_FLOW_S = 0.25
"""The flow comes as the travel in 0.1 s, which is too short to see in a small panel."""


class PictureView(QWidget):
    picked = pyqtSignal(float, float)
    """A click, in the pixels of the unmirrored picture."""
    mirror_toggled = pyqtSignal(bool)

    def __init__(self, close_up: bool = False) -> None:
        super().__init__()
        self._frame: Frame | None = None
        self._model: Model | None = None
        self._analysis: Analysis | None = None
        self.canvas = PictureCanvas(close_up)
        self.caption = ElidedLabel(role="caption")
        self.pose = chip("Pose", "The performer's joints in the picture", True)
        self.strokes = chip("Strokes", "Form: the best action's Gabor strokes, as matched", True)
        self.flow = chip("Flow", f"Motion: how far each patch would travel in {_FLOW_S} s", True)
        self.mirror = chip("Mirror", "Show it as a mirror would. Recognition is not affected. (M)")
        self.mirror.setIcon(icon("mirror"))
        self.controls = holding(row(self.pose, self.strokes, self.flow, self.mirror, spacing=2))
        self.caption.setContentsMargins(10, 0, 10, 3)
        layout = column(self.canvas, self.caption, spacing=3)
        layout.setStretchFactor(self.canvas, 1)
        self.setLayout(layout)
        for switch in (self.pose, self.strokes, self.flow, self.mirror):
            switch.toggled.connect(self._refresh)
        self.mirror.clicked.connect(self.mirror_toggled)
        self.canvas.picked.connect(self.picked)
        self.set_model(None)

    def show_frame(self, frame: Frame | None) -> None:
        before, self._frame = self._frame, frame
        self._refresh()
        if frame and frame.picture is not None:
            follows = before and before.sight and 0 < frame.time_s - before.time_s < _LEAP_S
            self.canvas.aim(glide=bool(follows))

    def set_model(self, model: Model | None) -> None:
        self._model = model
        pathways = model.video.names if model and model.video else ()
        self.strokes.setVisible("form" in pathways)
        self.flow.setVisible("motion" in pathways)
        self._refresh()

    def show_analysis(self, analysis: Analysis | None) -> None:
        before, self._analysis = self._best_action(), analysis
        if self._best_action() != before:
            self._refresh()

    def set_mirrored(self, mirrored: bool) -> None:
        self.mirror.setChecked(mirrored)

    def _refresh(self) -> None:
        frame, canvas = self._frame, self.canvas
        if frame is None or frame.picture is None:
            no_picture = "This source has no picture. Open a video, a webcam or a Kinect."
            canvas.show_message(no_picture if frame else "Waiting for the first picture.")
            self.caption.setText("")
            return
        canvas.show_message("")
        canvas.set_picture(frame.picture)
        canvas.mirrored, canvas.sight = self.mirror.isChecked(), frame.sight
        canvas.joints_px, canvas.strokes, canvas.arrows = None, NO_STROKES, NO_ARROWS
        # This follows the switches and not each frame's marks, so that it does not flicker.
        canvas.veiled = _is_on(self.strokes) or _is_on(self.flow)
        self.caption.setText(self._add_overlays(frame.sight))
        canvas.update()

    def _add_overlays(self, sight: Sight | None) -> str:
        """Give the canvas each overlay that is switched on, and say what came of them."""
        if sight is None:
            return "Looking for a person…"
        if sight.box_px is None:
            return "No person found."
        overlays = {self.strokes: self._add_strokes, self.flow: self._add_flow}
        notes = [add(sight) for switch, add in overlays.items() if _is_on(switch)]
        if self.pose.isChecked():
            self.canvas.joints_px = sight.joints_px
            if sight.joints_px is None:
                notes.append("No pose model: box from motion")
        return " · ".join(dict.fromkeys(notes)) or "Following the person in the box"

    def _add_strokes(self, sight: Sight) -> str:
        video = self._model.video if self._model else None
        if video is None or (best := self._best_action()) is None or self._analysis is None:
            return "No movement to match"
        self.canvas.strokes = video.matched_strokes(sight, best)
        return f"Gabor strokes of {self._analysis.action}"

    def _add_flow(self, sight: Sight) -> str:
        if sight.motion is None:
            return "No flow yet"
        self.canvas.arrows = flow_arrows(sight) * (1, 1, _FLOW_S / 0.1, _FLOW_S / 0.1)
        return f"Flow in {_FLOW_S} s"

    def _best_action(self) -> int | None:
        """None at rest, and for an analysis left over from another model."""
        analysis, model = self._analysis, self._model
        if analysis is None or model is None or analysis.actions != model.actions:
            return None
        return analysis.best if analysis.state in (State.ACTION, State.UNKNOWN) else None


def _is_on(switch: QToolButton) -> bool:
    return switch.isChecked() and not switch.isHidden()
