"""Choosing how to evaluate: the split, the preset and the pathways."""

from dataclasses import dataclass

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from bioview.api.evaluate import usual_test_subjects
from bioview.api.inputs import listed
from bioview.core.evidence import PATHWAYS
from bioview.core.takes import DataSet
from bioview.recognition.splits import subjects_of
from bioview.recognition.training import PRESETS
from bioview.ui.widgets import button, label, row

_USUAL, _IN_TURN, _CHOSEN = "The set's usual subjects", "Each subject in turn", "These subjects:"
_BY_FILE = "Each fifth of the files in turn"


@dataclass(frozen=True)
class Settings:
    test_subjects: str | None
    """None leaves out each subject in turn."""
    preset: str
    pathways: tuple[str, ...] | None

    @property
    def problem(self) -> str:
        if self.test_subjects is not None and not listed(self.test_subjects):
            return "Name the subjects to test on, with commas between them."
        return "Tick at least one pathway." if self.pathways == () else ""


class SettingsBar(QWidget):
    run_asked = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self._usual = ""
        self.split = QComboBox()
        self.split.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.split.currentTextChanged.connect(self._on_split)
        self.subjects = QLineEdit()
        self.subjects.setMaximumWidth(200)
        self.subjects.returnPressed.connect(self.run_asked)
        self.preset = QComboBox()
        self.preset.addItems(PRESETS)
        self.pathways = {name: QCheckBox(name) for name in PATHWAYS}
        self.run_button = button("Evaluate", self.run_asked.emit, "Train and test (F5)", "primary")
        self.outdated = label("The data has changed since these scores.", "warning")
        controls = (label("Test on", "muted"), self.split, self.subjects, label("Preset", "muted"))
        choices = (self.preset, *self.pathways.values())
        self.setLayout(
            row(*controls, *choices, self.run_button, self.outdated, None, margin=8, spacing=8)
        )
        self.setAutoFillBackground(True)
        self.forget_choices()

    def offer(self, data_set: DataSet) -> None:
        """Keeps what the user chose, where the data still allows it."""
        subjects, before = subjects_of(data_set.takes), self.split.currentText()
        self._usual = ", ".join(usual_test_subjects(data_set))
        self.split.clear()
        by_subject = [_USUAL] * bool(self._usual) + [_IN_TURN, _CHOSEN]
        self.split.addItems(by_subject if len(subjects) > 1 else [_BY_FILE])
        self.split.setCurrentText(before)
        self.subjects.setPlaceholderText(f"such as {', '.join(subjects[1::2][:3])}")
        filmed = any(take.recording.pictures for take in data_set.takes)
        for box in self.pathways.values():
            box.setChecked(box.isChecked() or box.isHidden() or not filmed)
            box.setVisible(filmed)

    def forget_choices(self) -> None:
        self.split.clear()
        self.subjects.clear()
        for box in self.pathways.values():
            box.setChecked(True)

    def settings(self) -> Settings:
        ticked = tuple(name for name, box in self.pathways.items() if box.isChecked())
        named = self.split.currentText() in (_USUAL, _CHOSEN)
        return Settings(
            self.subjects.text().strip() if named else None,
            self.preset.currentText(),
            None if ticked == PATHWAYS else ticked,
        )

    def _on_split(self, split: str) -> None:
        self.subjects.setVisible(split in (_USUAL, _CHOSEN))
        self.subjects.setEnabled(split == _CHOSEN)
        if split == _USUAL:
            self.subjects.setText(self._usual)
