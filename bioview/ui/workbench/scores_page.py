"""The scores of an evaluation, under the settings for the next."""

from pathlib import Path

from PyQt6.QtCore import QModelIndex, Qt, pyqtSignal
from PyQt6.QtWidgets import QStackedWidget, QWidget

from bioview.api import summary
from bioview.core.parts import PARTS
from bioview.recognition.causes import Stability, weight_stability
from bioview.recognition.intervals import Share
from bioview.recognition.results import Evaluation
from bioview.ui import theme
from bioview.ui.canvas import Canvas, round_up
from bioview.ui.widgets import column, holding, label, row
from bioview.ui.workbench.cards import Card, TextTable
from bioview.ui.workbench.ranges_view import Range, RangesView
from bioview.ui.workbench.settings_bar import SettingsBar

_MOST_CONFUSIONS = 50
_MOST_HEADLINES = 3
_MOST_NOTES = 3
_IDLE = "Press Evaluate to train on some recordings and test on the others."


class Headline(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.name, self.value = label(role="muted"), label()
        self.interval = label(role="caption")
        self.value.setStyleSheet(
            f"font-size: 32px; font-weight: bold; color: {theme.ACCENT.name()}"
        )
        self.setLayout(column(self.name, self.value, self.interval, None, spacing=0))

    def show_share(self, name: str, share: Share) -> None:
        self.name.setText(name)
        self.value.setText(f"{100 * share.value:.1f} %")
        self.interval.setText(share.interval_text)


class ScoresPage(QWidget):
    confusion_picked = pyqtSignal(int)
    """Its place among `Evaluation.confusions`."""
    file_asked = pyqtSignal(Path, float)

    def __init__(self) -> None:
        super().__init__()
        self._evaluation: Evaluation | None = None
        self.bar = SettingsBar()
        self.headlines = [Headline() for _ in range(_MOST_HEADLINES)]
        self.notes, self._facts = label("", "warning", True), label("", "muted", True)
        self.pathways, self.events = TextTable(), TextTable()
        self.confusions, self.streams = TextTable(), TextTable()
        self.streams.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        for table, follow in (self.confusions, self._on_confusion), (self.streams, self._on_stream):
            table.clicked.connect(follow)
            table.activated.connect(follow)
            table.setCursor(Qt.CursorShape.PointingHandCursor)
        for table in (self.pathways, self.events):
            table.setSelectionMode(TextTable.SelectionMode.NoSelection)
        self.by_subject, self.by_action, self.weights = RangesView(), RangesView(), RangesView()
        self._stability = label(role="caption", wrap=True)
        self._study = _hint("Click to study")
        self._confusions_card = Card("Worst confusions", self.confusions, self._study)
        self._events_card = Card("Events in streams", self.events)
        self._streams_card = Card("Events by file", self.streams, _hint("Click to see"))
        self._empty = Canvas()
        self._stack = QStackedWidget()
        self._stack.addWidget(self._empty)
        self._stack.addWidget(self._results())
        layout = column(self.bar, spacing=5)
        layout.addWidget(self._stack, 1)
        self.setLayout(layout)

    def _results(self) -> QWidget:
        figures = row(*self.headlines, spacing=36)
        figures.addWidget(self._facts, 1)
        top = holding(column(figures, self.notes, margin=12))
        top.setAutoFillBackground(True)
        weights = column(self._stability, margin=10)
        weights.addWidget(self.weights, 1)
        weights_card = Card("MKL weights across folds", weights, scrolls=True)
        first = column(Card("Pathways", self.pathways), self._events_card, spacing=5)
        first.addWidget(self._confusions_card, 1)
        second = column(spacing=5)
        second.addWidget(Card("Accuracy by subject", self.by_subject, scrolls=True), 1)
        second.addWidget(self._streams_card, 1)
        self._cards = cards = row(spacing=5)
        cards.addLayout(first, 21)
        cards.addLayout(second)
        cards.addWidget(Card("Accuracy by action", self.by_action, scrolls=True))
        cards.addWidget(weights_card, 16)
        layout = column(top, spacing=5)
        layout.addLayout(cards, 1)
        return holding(layout)

    def show_busy(self, busy: bool) -> None:
        self.bar.run_button.setEnabled(not busy)
        self._empty.show_message("Working…" if busy else _IDLE)

    def show_evaluation(self, evaluation: Evaluation | None) -> None:
        self._evaluation = evaluation
        self._stack.setCurrentIndex(evaluation is not None)
        if evaluation is None:
            return
        self._show_headlines(evaluation)
        for view, table in (
            (self.pathways, summary.pathway_table(evaluation)),
            (self.events, summary.event_table(evaluation)),
            (self.confusions, summary.confusion_table(evaluation, _MOST_CONFUSIONS)),
        ):
            view.show_rows(table.header, table.rows, widest_px=190)
        streams = summary.stream_table(evaluation)
        self.streams.show_rows(streams.header, streams.rows, widest_px=150)
        self.pathways.fit_rows()
        self.events.fit_rows()
        for card in (self._events_card, self._streams_card):
            card.setVisible(bool(evaluation.streams))
        for place, stretch in enumerate((22, 16) if evaluation.streams else (16, 22), 1):
            self._cards.setStretch(place, stretch)
        confused = bool(evaluation.confusions())
        self._confusions_card.title.setText("Worst confusions" if confused else "No confusions")
        self._study.setVisible(confused)
        _show_shares(self.by_subject, list(evaluation.by_subject().items()))
        _show_shares(
            self.by_action, sorted(evaluation.by_action().items(), key=lambda x: x[1].value)
        )
        self._show_stability(weight_stability(evaluation))

    def _show_headlines(self, evaluation: Evaluation) -> None:
        shares = list(summary.headlines(evaluation).items())
        for index, headline in enumerate(self.headlines):
            headline.setVisible(index < len(shares))
            if index < len(shares):
                headline.show_share(*shares[index])
        facts = summary.facts(evaluation)
        split, _ = facts.pop("Split"), facts.pop("Data", "")
        rest = "  ·  ".join(f"{name}: {text}" for name, text in facts.items())
        self._facts.setText(f"{split}{' (synthetic)' * evaluation.synthetic}\n{rest}")
        notes = evaluation.split.notes
        more = f" The report has {len(notes) - _MOST_NOTES} more notes." * (
            len(notes) > _MOST_NOTES
        )
        self.notes.setText(" ".join(notes[:_MOST_NOTES]) + more)
        self.notes.setVisible(bool(notes))

    def _show_stability(self, stability: Stability | None) -> None:
        self.weights.show_message("" if stability else "Only the skeleton pathway has MKL weights.")
        self._stability.setText(summary.stability_text(stability) if stability else "")
        if stability:
            ranges = [Range(PARTS[part].label, *ends) for part, ends in stability.ranked_parts()]
            self.weights.show_ranges(ranges, round_up(max(each.high for each in ranges)))

    def _on_confusion(self, index: QModelIndex) -> None:
        self.confusion_picked.emit(index.row())

    def _on_stream(self, index: QModelIndex) -> None:
        streams = summary.worst_first(self._evaluation) if self._evaluation else []
        if streams and (path := streams[index.row()].take.recording.path):
            self.file_asked.emit(path, 0.0)


def _hint(text: str) -> QWidget:
    return label(text, "caption")


def _show_shares(view: RangesView, shares: list[tuple[str, Share]]) -> None:
    view.show_ranges([Range(name, x.low, x.value, x.high) for name, x in shares])
    view.show_message("" if shares else "No file has a subject.")
