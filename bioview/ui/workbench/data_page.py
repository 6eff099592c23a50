"""The data set at a glance: counts, doubtful files and skipped ones."""

import os
from pathlib import Path

from PyQt6.QtCore import QModelIndex, pyqtSignal
from PyQt6.QtWidgets import QListWidget, QWidget

from bioview.api.survey import Survey
from bioview.formats.quality import Flag
from bioview.recognition.splits import subjects_of
from bioview.ui import theme
from bioview.ui.canvas import clock
from bioview.ui.widgets import ElidedLabel, button, column, holding, label, row
from bioview.ui.workbench.cards import Card, Cell, TextTable

_KINDS = {"duplicate": "duplicate", "dropout": "dropout", "bone_jump": "bone-length jump"}
"""The gravest first."""


class DataPage(QWidget):
    file_asked = pyqtSignal(Path, float)
    """To look at a moment of a file."""
    evaluation_asked = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self._flagged: list[tuple[Path, Flag]] = []
        self.headline, self.advice = ElidedLabel(role="title"), label("", "muted", wrap=True)
        self.counts, self.flags, self.skipped = TextTable(), TextTable(), QListWidget()
        self.flags.clicked.connect(self._on_flag)
        self.flags.activated.connect(self._on_flag)
        self.counts.setSelectionMode(TextTable.SelectionMode.NoSelection)
        self.skipped.setWordWrap(True)
        self.skipped.setSpacing(4)
        self.skipped.setStyleSheet("QListView { padding-left: 4px; }")
        self._hint = hint = label("Click one to see it", "caption")
        self._flags_card = Card("Flags", self.flags, hint)
        self._skipped_card = Card("Skipped", self.skipped)
        self.run_button = button("Evaluate", self.evaluation_asked.emit, role="primary")
        words = column(self.headline, self.advice, spacing=2)
        strip = row(words, self.run_button, margin=12)
        strip.setStretch(0, 1)
        top = holding(strip)
        top.setAutoFillBackground(True)
        self._right = right = column(spacing=5)
        right.addWidget(self._flags_card, 2)
        right.addWidget(self._skipped_card, 1)
        cards = row(spacing=5)
        cards.addWidget(Card("Examples by action and subject", self.counts), 5)
        cards.addLayout(right, 7)
        layout = column(top, spacing=5)
        layout.addLayout(cards, 1)
        self.setLayout(layout)

    def show_survey(self, survey: Survey) -> None:
        actions, subjects, counts = survey.counts()
        totals = [sum(each) for each in zip(*counts, strict=True)]
        named = [*zip(actions, counts, strict=True), *[("All", totals)] * bool(actions)]
        header = ("Action", "All", *(subject or "no subject" for subject in subjects))
        nothing = Cell("0", ink=theme.WARNING)
        rows = [(name, sum(each), *(count or nothing for count in each)) for name, each in named]
        self.counts.show_rows(header, rows)
        self.run_button.setVisible(bool(actions))
        sizes = {"file": survey.files, "action": actions, "subject": list(filter(None, subjects))}
        self.headline.setText(
            ", ".join(f"{len(x):,} {noun}{'s' * (len(x) != 1)}" for noun, x in sizes.items())
        )
        self.advice.setText(_advice(survey))
        self._show_flags(survey)
        skipped = survey.data_set.skipped
        self.skipped.clear()
        self.skipped.addItems(text.removeprefix(f"{survey.path}{os.sep}") for text in skipped)
        self.skipped.setVisible(bool(skipped))
        self._right.setStretch(1, bool(skipped))
        self._skipped_card.title.setText(f"Skipped: {len(skipped) or 'nothing'}")

    def _show_flags(self, survey: Survey) -> None:
        flagged = ((file.path, flag) for file in survey.files for flag in file.flags)
        self._flagged = sorted(flagged, key=lambda pair: list(_KINDS).index(pair[1].kind))
        rows = [
            (survey.name_of(path), _KINDS[flag.kind], clock(flag.start_s), flag.message)
            for path, flag in self._flagged
        ]
        self.flags.show_rows(("File", "Flag", "At", "What"), rows)
        self._hint.setVisible(bool(rows))
        kinds = [kind for _, kind, _, _ in rows]
        tally = (
            f"{n} {kind}{'s' * (n > 1)}" for kind in _KINDS.values() if (n := kinds.count(kind))
        )
        self._flags_card.title.setText(f"Flagged: {', '.join(tally) or 'nothing'}")

    def _on_flag(self, index: QModelIndex) -> None:
        path, flag = self._flagged[index.row()]
        self.file_asked.emit(path, flag.start_s)


def _advice(survey: Survey) -> str:
    takes = survey.data_set.takes
    if not takes:
        return "Nothing is labelled yet. Go on to Labels."
    if len(subjects_of(takes)) < 2:
        return "To test on people that the model has not seen, set two or more subjects in Labels."
    if unknown := sum(not take.subject for take in takes):
        return f"Files without a subject ({unknown}) cannot be evaluated. Set theirs in Labels."
    minutes = sum(take.recording.duration_s for take in takes) / 60
    return f"{minutes:.1f} minutes are in use. Check the flags and labels, then evaluate."
