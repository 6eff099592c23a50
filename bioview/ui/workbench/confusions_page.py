"""The confusion matrix, the clips of one cell, and each beside the nearest examples."""

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QWidget

from bioview.api.summary import NO_ANSWER
from bioview.recognition.causes import rivals
from bioview.recognition.comparison import Match, nearest_example
from bioview.recognition.results import Evaluation, JudgedClip, clip_name
from bioview.ui import theme
from bioview.ui.clip_player import ClipView, Clock
from bioview.ui.jobs import Job
from bioview.ui.widgets import ElidedLabel, button, column, row
from bioview.ui.workbench.cards import Card, Cell, TextTable
from bioview.ui.workbench.clip_timeline import ClipTimeline
from bioview.ui.workbench.matrix_view import MatrixView


class ConfusionsPage(QWidget):
    why_asked = pyqtSignal()
    relabel_asked = pyqtSignal(object)
    """With the `JudgedClip` whose label is in doubt."""

    def __init__(self) -> None:
        super().__init__()
        self.clips: list[JudgedClip] = []
        self.clip: JudgedClip | None = None
        self.matches: list[Match | None] = []
        self._evaluation: Evaluation | None = None
        self._job: Job | None = None
        self.matrix = MatrixView()
        self.matrix.clicked.connect(self._on_cell)
        self.table = TextTable()
        self.table.row_changed.connect(lambda index: self._play(self.clips[index]))
        self.views = [ClipView(upright=True) for _ in range(3)]
        self._titles = [
            (ElidedLabel(role="heading"), ElidedLabel(role="caption")) for _ in range(3)
        ]
        self.clock = Clock(self)
        self.clock.moved.connect(self._show_time)
        self.timeline = ClipTimeline(self.clock)
        self.why_button = button(
            "Why?", self.why_asked.emit, "Split it by part and phase", "primary"
        )
        self.relabel_button = button("Fix its label", lambda: self.relabel_asked.emit(self.clip))
        self._cell_card = Card("Clips", self.table, self.relabel_button, self.why_button)
        self._lay_out()

    def _lay_out(self) -> None:
        players = row(margin=10, spacing=10)
        for view, titles in zip(self.views, self._titles, strict=True):
            player = column(*titles, spacing=0)
            player.addWidget(view, 1)
            players.addLayout(player, 1)
        stage = column(players, row(self.clock.button, self.timeline, spacing=0), spacing=0)
        stage.setStretch(0, 1)
        right = column(spacing=5)
        right.addWidget(self._cell_card, 2)
        right.addWidget(Card("Beside the nearest training examples, aligned in time", stage), 5)
        layout = row(spacing=5)
        layout.addWidget(Card("Confusion matrix", self.matrix), 12)
        layout.addLayout(right, 13)
        self.setLayout(layout)
        self.setFocusProxy(self.matrix)

    def show_evaluation(self, evaluation: Evaluation | None) -> None:
        self._evaluation, self.clips = evaluation, []
        self.table.show_rows((), [])
        if evaluation is None:
            self._play(None)
            return
        answers = [said or NO_ANSWER for said in evaluation.answers]
        self.matrix.show_counts(evaluation.confusion, evaluation.actions, answers)
        self.show_confusion(0)

    def show_confusion(self, rank: int) -> None:
        """The worst is 0. Without any, the first clip's cell stands in."""
        if evaluation := self._evaluation:
            first = evaluation.clips[0]
            true, said, _ = [*evaluation.confusions(), (first.label.action, first.answer, 0)][rank]
            self._on_cell(evaluation.actions.index(true), evaluation.answers.index(said))

    def _on_cell(self, true_index: int, said_index: int) -> None:
        if (evaluation := self._evaluation) is None:
            return
        true, said = evaluation.actions[true_index], evaluation.answers[said_index]
        self.clips = evaluation.cell(true, said)
        self.matrix.select((true_index, said_index))
        verb = "named rightly" if true == said else f"taken for {said or NO_ANSWER}"
        total = evaluation.confusion[true_index].sum()
        self._cell_card.title.setText(f"{true} {verb}: {len(self.clips)} of {total}")
        header = ("Clip", "Subject", "Length", "Body lost", "Fit to the answer", "Fit to the label")
        self.table.show_rows(header, [_describe(clip) for clip in self.clips])
        if self.clips:
            self.table.pick(0)
        else:
            self._play(None)

    def _play(self, clip: JudgedClip | None) -> None:
        if self._job:
            self._job.cancel()
        self.clip, self.matches = clip, []
        for control in (self.why_button, self.relabel_button, self.timeline):
            control.setEnabled(clip is not None)
        for place, view in enumerate(self.views):
            self._title(place, "", "")
            view.show_message("Searching…" if clip else "No clip is in this cell." * (place == 1))
        self.timeline.show_clip(clip)
        if clip is None:
            return
        recording, true = clip.recording, clip.label.action
        self.views[1].show_recording(recording)
        self._title(1, "This clip", clip.name)
        actions = [true, *(name for name in rivals([clip]) if name != true)][:2]
        self._job = Job(
            lambda _: [nearest_example(recording, clip.fold.train, name) for name in actions], self
        )
        self._job.succeeded.connect(self._show_matches)
        self._job.failed.connect(self.views[0].show_message)
        self._job.start()

    def _show_matches(self, matches: list[Match | None]) -> None:
        self.matches = [*matches, None][:2]
        for place, match in zip((0, 2), self.matches, strict=True):
            if match is None:
                self.views[place].show_message("Training had no example to compare with.")
            else:
                self.views[place].show_recording(match.take.cut(match.label))
                self._title(
                    place, f"Nearest {match.label.action}", clip_name(match.take, match.label)
                )
        self._show_time(self.clock.time_s)

    def _title(self, place: int, title: str, caption: str) -> None:
        for line, text in zip(self._titles[place], (title, caption), strict=True):
            line.setText(text)

    def _show_time(self, time_s: float) -> None:
        self.views[1].show_time(time_s)
        for view, match in zip(self.views[::2], self.matches, strict=False):
            if match:
                view.show_time(match.example_time_s(time_s))


def _describe(clip: JudgedClip) -> tuple[str | Cell, ...]:
    memberships = dict(zip(clip.analysis.actions, clip.analysis.memberships, strict=True))
    return (
        clip.name,
        clip.take.subject or "",
        f"{clip.label.end_s - clip.label.start_s:.1f} s",
        Cell(f"{100 * lost:.0f} %" if (lost := clip.lost_share) else "", ink=theme.WARNING),
        *(
            f"{100 * memberships.get(name or '', 0):.0f} %"
            for name in (clip.answer, clip.label.action)
        ),
    )
