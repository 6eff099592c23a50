"""Asking what a file leaves open, such as its units, with a preview of each answer."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np
from PyQt6.QtWidgets import (
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFileDialog,
    QFormLayout,
    QWidget,
)

from bioview.core.body import JOINT_NAMES
from bioview.core.recording import Recording
from bioview.formats.joint_names import assign, find_bodies
from bioview.formats.options import HANDS, LAYOUTS, UNITS, UP_AXES, Ambiguous, Choice, ReadOptions
from bioview.formats.reading import read_recording
from bioview.ui.clip_player import ClipView, Clock
from bioview.ui.jobs import Job
from bioview.ui.widgets import ElidedLabel, button, column, holding, label, row, scrolling

_AUTOMATIC = "Work it out"
_BY_NAME = "Match the names below"
_BROWSE = "Choose a file…"
_FIELDS = {
    "units": ("Units", [Choice(name, name) for name in UNITS]),
    "up": ("Up axis", [Choice(f"{name} is up", name) for name in UP_AXES]),
    "handed": ("Axes", [Choice(f"{name.title()}-handed", name) for name in HANDS]),
    "mirror": ("Left and right", [Choice("Swapped", True)]),
    "person": ("Performer", []),
    "skeleton": ("Skeleton file", []),
    "joints": ("Joints", [Choice(f"In the order of {name}", name) for name in LAYOUTS]),
}
_OPTION_HINT = re.compile(r" \(see --\w+\)|(?<=\.) [^.]*--\w.*")
"""Advice for the command line, which the boxes here replace."""


def ask_read_options(
    parent: QWidget | None, error: Ambiguous, options: ReadOptions
) -> ReadOptions | None:
    """Options under which the file reads, or None if the user gives up."""
    if error.path is None:
        return None
    return ReadOptionsDialog(error.path, options, parent).ask()


class ReadOptionsDialog(QDialog):
    """Reads the file again at each change, and puts each question that the reader raises."""

    def __init__(self, path: Path, options: ReadOptions, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("How should this file be read?")
        self._path, self._given = path, options
        self._job: Job | None = None
        self._asked: set[str] = set()
        self.question = label("Does this look right?", "heading", wrap=True)
        self.verdict = label(role="muted", wrap=True)
        self.preview = ClipView()
        self._clock = Clock(self)
        self._clock.moved.connect(self.preview.show_time)
        self.open_button = button("Open", self.accept, role="primary")
        self.open_button.setDefault(True)
        self._form = QFormLayout()
        self.rate = self._rate_box(options.rate_hz)
        self.boxes = {option: self._choice_box(option) for option in _FIELDS}
        self.joint_boxes: dict[str, QComboBox] = {}
        self.browse_button = button(_BROWSE, self._browse)
        self._form.insertRow(self._form.rowCount() - 1, "", self.browse_button)
        self._form.setRowVisible(self.browse_button, path.suffix.lower() == ".amc")
        self._lay_out()
        self._read()

    def ask(self) -> ReadOptions | None:
        options = self.options() if self.exec() else None
        self.deleteLater()
        return options

    def options(self) -> ReadOptions:
        chosen: dict[str, Any] = {option: box.currentData() for option, box in self.boxes.items()}
        if chosen["joints"] == _BY_NAME:
            matched = ((box.currentData(), joint) for joint, box in self.joint_boxes.items())
            chosen["joints"] = (
                ",".join(f"{name}={joint}" for name, joint in matched if name) or None
            )
        return replace(self._given, rate_hz=self.rate.value() or None, **chosen)

    def _lay_out(self) -> None:
        answers = scrolling(holding(self._form))
        answers.setFixedWidth(380)
        middle = row(answers, self.preview)
        layout = column(
            ElidedLabel(str(self._path), "muted"),
            self.question,
            middle,
            self.verdict,
            row(None, button("Cancel", self.reject), self.open_button),
            margin=14,
            spacing=8,
        )
        layout.setStretchFactor(middle, 1)
        self.setLayout(layout)
        self.resize(820, 540)

    def _rate_box(self, rate_hz: float | None) -> QDoubleSpinBox:
        box = QDoubleSpinBox()
        box.setRange(0, 10_000)
        box.setDecimals(1)
        box.setSpecialValueText(_AUTOMATIC)
        box.setKeyboardTracking(False)
        box.setValue(rate_hz or 0)
        box.valueChanged.connect(self._read)
        self._form.addRow("Frames a second", box)
        return box

    def _choice_box(self, option: str) -> QComboBox:
        title, choices = _FIELDS[option]
        if (given := getattr(self._given, option) or None) not in (
            None,
            *(c.value for c in choices),
        ):
            choices = [*choices, Choice(str(given), given)]
        unset = "As in the file" if option == "mirror" else _AUTOMATIC
        box = self._box(title, [Choice(unset, None), *choices])
        box.setCurrentIndex(next(i for i in range(box.count()) if box.itemData(i) == given))
        self._form.setRowVisible(box, bool(choices))
        return box

    def _box(self, title: str, choices: list[Choice]) -> QComboBox:
        box = QComboBox()
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for choice in choices:
            box.addItem(choice.label, choice.value)
        box.activated.connect(self._read)
        self._form.addRow(title, box)
        return box

    def _browse(self) -> None:
        folder = str(self._path.parent)
        if name := QFileDialog.getOpenFileName(self, _BROWSE, folder, "Skeletons (*.asf)")[0]:
            self._put_first("skeleton", [Choice(Path(name).name, Path(name))])
            self._read()

    def _read(self) -> None:
        if self._job:
            self._job.cancel()
        for box in self.joint_boxes.values():
            self._form.setRowVisible(box, self.boxes["joints"].currentData() == _BY_NAME)
        self.open_button.setEnabled(False)
        self.verdict.setText("Reading…")
        path, options = self._path, self.options()
        self._job = Job(lambda _: read_recording(path, options), self)
        self._job.succeeded.connect(self._show)
        self._job.failed.connect(self._refuse)
        self._job.start()

    def _show(self, recording: Recording) -> None:
        self.preview.show_recording(recording)
        self._clock.loop(*recording.time_s[[0, -1]].tolist())
        notes = (_OPTION_HINT.sub("", note) for note in recording.notes)
        self.verdict.setText(" ".join([_measures(recording), *notes]))
        if recording.others_m is not None and (box := self.boxes["person"]).count() == 1:
            for person in range(1, recording.others_m[:1].shape[1] + 2):
                box.addItem(f"Person {person}", person)
            self._form.setRowVisible(box, True)
        self.open_button.setEnabled(True)

    def _refuse(self, message: str) -> None:
        error = self._job.error if self._job else None
        if isinstance(error, Ambiguous) and error.option not in self._asked:
            self._asked.add(error.option)
            self.question.setText(error.question)
            self._offer(error)
            self._read()
        else:
            self.preview.show_message("There is nothing to show with these answers.")
            cause = message.replace(str(self._path), "This file")
            self.verdict.setText(_OPTION_HINT.sub("", cause))

    def _offer(self, error: Ambiguous) -> None:
        """Put the reader's own suggestions first, and try the first of them."""
        if error.option == "rate_hz":
            self.rate.setValue(cast(float, error.choices[0].value))
            self.rate.setFocus()
            return
        choices = list(error.choices)
        if error.names:
            choices.append(Choice(_BY_NAME, _BY_NAME))
            names = [Choice("Not in the file", None), *(Choice(n, n) for n in error.names)]
            self.joint_boxes = {joint: self._box(joint, names) for joint in JOINT_NAMES}
            for joint, index in assign(find_bodies(error.names)[0]).items():
                self.joint_boxes[JOINT_NAMES[joint]].setCurrentIndex(index + 1)
        self._put_first(error.option, choices)

    def _put_first(self, option: str, choices: list[Choice]) -> None:
        box = self.boxes[option]
        for place, choice in enumerate(choices, 1):
            box.removeItem(box.findData(choice.value))
            box.insertItem(place, choice.label, choice.value)
        box.setCurrentIndex(1 if choices else 0)
        self._form.setRowVisible(box, True)
        box.setFocus()


def _measures(recording: Recording) -> str:
    text = f"{recording.duration_s:.1f} s at {recording.rate_hz:.4g} frames a second."
    if recording.joints_m is None:
        return text
    heights_m = recording.joints_m[:][..., 1]
    extents_m = np.fmax.reduce(heights_m, axis=1) - np.fmin.reduce(heights_m, axis=1)
    if not np.isfinite(extents_m).any():
        return text
    return f"{text} The joints span {np.nanmedian(extents_m):.2f} m from top to bottom."
