"""Choosing how to evaluate, and reading the scores."""

from dataclasses import dataclass

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QStackedWidget, QWidget

from bioview.api import summary
from bioview.api.evaluate import usual_test_subjects
from bioview.api.inputs import listed
from bioview.core.evidence import PATHWAYS
from bioview.core.parts import PARTS
from bioview.core.takes import DataSet
from bioview.recognition.causes import Stability, weight_stability
from bioview.recognition.intervals import Share
from bioview.recognition.results import Evaluation
from bioview.recognition.splits import subjects_of
from bioview.recognition.training import PRESETS
from bioview.ui.canvas import Canvas, round_up
from bioview.ui.widgets import button, column, holding, label, row
from bioview.ui.workbench.cards import Card, TextTable
from bioview.ui.workbench.ranges_view import Range, RangesView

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
        self.outdated = label("Labels have changed since this evaluation.", "warning")
        controls = (label("Test on", "muted"), self.split, self.subjects, label("Preset", "muted"))
        choices = (self.preset, *self.pathways.values())
        self.setLayout(row(*controls, *choices, self.run_button, self.outdated, None, margin=8))
        self.setAutoFillBackground(True)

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
        self.outdated.hide()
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


class ScoresPage(QWidget):
    confusion_picked = pyqtSignal(int)
    """Its place among `Evaluation.confusions`."""

    def __init__(self) -> None:
        super().__init__()
        self.bar = SettingsBar()
        self.headline, self._caption = label(role="title", wrap=True), label("", "muted", True)
        self.notes, self._facts = label("", "warning", True), label("", "caption", True)
        self.pathways, self.events, self.confusions = TextTable(), TextTable(), TextTable()
        self.confusions.clicked.connect(lambda index: self.confusion_picked.emit(index.row()))
        self.by_subject, self.by_action, self.weights = RangesView(), RangesView(), RangesView()
        self._stability = label(role="caption", wrap=True)
        self._empty = Canvas()
        self._empty.show_message(
            "Press Evaluate. Each recording is judged by a model that has never seen its subject."
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(self._empty)
        self._stack.addWidget(self._results())
        layout = column(self.bar, spacing=5)
        layout.addWidget(self._stack, 1)
        self.setLayout(layout)

    def _results(self) -> QWidget:
        texts = (self.headline, self._caption, self.notes, self._facts)
        tables = (self.pathways, self.events, self.confusions)
        scores = column(*texts, *tables, None, margin=10, spacing=8)
        weights = column(self._stability, margin=10)
        weights.addWidget(self.weights, 1)
        layout = row(spacing=5)
        for card, share in (
            (Card("Scores", scores, scrolls=True), 10),
            (Card("Accuracy by subject", self.by_subject, scrolls=True), 6),
            (Card("Accuracy by action", self.by_action, scrolls=True), 8),
            (Card("Stability of the MKL weights", weights, scrolls=True), 8),
        ):
            layout.addWidget(card, share)
        return holding(layout)

    def show_evaluation(self, evaluation: Evaluation | None) -> None:
        self._stack.setCurrentIndex(evaluation is not None)
        if evaluation is None:
            return
        headlines = summary.headlines(evaluation).items()
        self.headline.setText("\n".join(f"{name}: {100 * x.value:.1f} %" for name, x in headlines))
        self._caption.setText("Brackets and bars are 95 % confidence intervals.")
        self.notes.setText("\n".join(evaluation.split.notes))
        self.notes.setVisible(bool(evaluation.split.notes))
        facts = summary.facts(evaluation).items()
        self._facts.setText("\n".join(f"{name}: {text}" for name, text in facts if name != "Data"))
        for view, table in (
            (self.pathways, summary.pathway_table(evaluation)),
            (self.events, summary.event_table(evaluation)),
            (self.confusions, summary.confusion_table(evaluation)),
        ):
            view.show_rows(table.header, table.rows)
            view.fit_rows()
        _show_shares(self.by_subject, evaluation.by_subject())
        _show_shares(self.by_action, evaluation.by_action())
        self._show_stability(weight_stability(evaluation))

    def _show_stability(self, stability: Stability | None) -> None:
        self.weights.show_message("" if stability else "Only the skeleton pathway has MKL weights.")
        self._stability.setText(summary.stability_text(stability) if stability else "")
        if stability:
            ranges = [Range(PARTS[part].label, *ends) for part, ends in stability.ranked_parts()]
            self.weights.show_ranges(ranges, round_up(max(each.high for each in ranges)))


def _show_shares(view: RangesView, shares: dict[str, Share]) -> None:
    view.show_ranges([Range(name, x.low, x.value, x.high) for name, x in shares.items()])
    view.show_message("" if shares else "No file has a subject.")
