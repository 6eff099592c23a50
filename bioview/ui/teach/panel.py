"""The Teach panel: name an action, step back, repeat it, and it is learned."""

from collections.abc import Callable
from contextlib import suppress

from PyQt6.QtCore import QTimer, pyqtSignal
from PyQt6.QtWidgets import QCheckBox, QMenu, QSpinBox, QWidget

from bioview.api.teach_lesson import LONGEST_NAME, OWN_MODEL, STARTER, checked_name
from bioview.core.errors import BioviewError
from bioview.core.events import Event, Label
from bioview.live.session import Session
from bioview.recognition.model import Model
from bioview.recognition.teaching_extension import can_extend
from bioview.recognition.teaching_rounds import ORDINARY_PIECE_S, Example, Round
from bioview.ui import theme
from bioview.ui.jobs import Job, JobBar
from bioview.ui.teach import corrections, stage
from bioview.ui.teach.loop import Loop
from bioview.ui.teach.review import Review
from bioview.ui.teach.teacher import Teacher
from bioview.ui.teach.visitors import Visitors
from bioview.ui.widgets import button, column, entry, in_sight, label, row, tip

_ORDINARY_PIECES = 4
_CANCELLED = "The last change has not been learned. To learn it, choose the visitor again."
_READING_MS, _READING_A_WARNING_MS = 1500, 7000


class TeachPanel(QWidget):
    model_changed = pyqtSignal(object)
    examples_changed = pyqtSignal(object)
    """One take for each taught action, as a mapping from its name to a recording."""
    learned = pyqtSignal()
    """The stage has gone, and its action is ready to be tried."""

    def __init__(self, session: Session, runs_bundled: Callable[[], bool]) -> None:
        """`runs_bundled` says whether the session has one of bioview's own models."""
        super().__init__()
        self._session = session
        self.teacher = Teacher(session, runs_bundled, self)
        self.visitors, self.review = Visitors(self.teacher), Review(self.teacher)
        self.stage = stage.Stage()
        self.stage.setParent(self)
        self.stage.hide()
        self._leaving = QTimer(self)
        self._leaving.setSingleShot(True)
        self._build_form()
        self._lay_out()
        self._connect()
        self._refresh()

    @property
    def busy(self) -> bool:
        return self.stage.isVisible()

    @property
    def model_name(self) -> str:
        """For the model that was last announced."""
        lesson = self.teacher.lesson
        if self.teacher.taught:
            return f"taught by {lesson.name}"
        return "your own" if lesson.contents.base == OWN_MODEL else STARTER

    def add_corrections(self, menu: QMenu, item: Label | Event | None, time_s: float) -> None:
        """Entries for a point on the timeline."""
        if (model := self._session.model) is None:
            return
        if self.teacher.foreign_model is None or can_extend(model):
            corrections.add_entries(menu, item, time_s, model.actions, self._correct)
        else:
            text = "To correct this model, choose the recordings that it learned from…"
            menu.addAction(text, self.visitors.ask_for_base)

    def shut_down(self) -> None:
        self.teacher.shut_down()

    def _build_form(self) -> None:
        self.name = entry("Name an action", self._teach)
        self.name.setMaxLength(LONGEST_NAME)
        self.count = QSpinBox()
        self.count.setRange(1, 10)
        self.count.setValue(3)
        self.count.setPrefix("\N{MULTIPLICATION SIGN} ")
        self.count.setToolTip(tip("The number of takes. Three are enough, and five are better."))
        self.teach_button = button("Teach", self._teach, "Count down, then record", "primary")
        self.ordinary_button = button(
            "Ordinary movement",
            lambda: self._start(None, _ORDINARY_PIECES),
            f"Record {_ORDINARY_PIECES * ORDINARY_PIECE_S} s of movement that should be ignored",
        )
        self.video = QCheckBox("Keep video")
        self.video.setToolTip(tip("Save the picture with each take, and not the skeleton alone"))
        self.warnings, self.status = (
            label(role="warning", wrap=True),
            label(role="muted", wrap=True),
        )
        self._progress = JobBar()

    def _lay_out(self) -> None:
        layout = column(
            self.visitors,
            row(self.name, self.count, self.teach_button),
            row(self.ordinary_button, None, self.video),
            self.review,
            self.warnings,
            self.status,
            self._progress,
            margin=8,
        )
        layout.setStretchFactor(self.review, 1)
        self.setLayout(layout)

    def _connect(self) -> None:
        teacher = self.teacher
        teacher.changed.connect(self._refresh)
        teacher.watched.connect(self._prompt)
        teacher.took.connect(self._show_take)
        teacher.round_ended.connect(self._show_outcome)
        teacher.training_began.connect(self._watch)
        teacher.model_ready.connect(self._announce)
        teacher.failed.connect(self._complain)
        self.visitors.chosen.connect(self.name.setFocus)
        self.visitors.saved.connect(self._say)
        self.stage.stop_requested.connect(self.leave_stage)
        self._progress.cancelled.connect(lambda: self._say(_CANCELLED))
        self._leaving.timeout.connect(self.leave_stage)

    def _teach(self) -> None:
        if not self.name.text().strip():
            self._say("Type a name for the action first.")
            self.name.setFocus()
            return
        try:
            self._start(checked_name(self.name.text()), self.count.value())
        except BioviewError as error:
            self._say(str(error))

    def _start(self, action: str | None, wanted: int) -> None:
        self._session.go_live()
        self._session.play()
        self._say("")
        self._leaving.stop()
        self.teacher.adopt_model()
        round_ = Round(action, wanted, video=self.video.isChecked())
        self.teacher.start_round(round_)
        now, title = self._session.snapshot(), action or "Ordinary movement"
        if now.playback:  # The stage hides every other sign that no camera is watching.
            title += f", from {now.source}"
        self.stage.cover(self.window() or self, title, wanted, now.mirror_view)
        self._prompt(round_)

    def _prompt(self, round_: Round) -> None:
        self.stage.prompt = stage.prompt_for(round_)

    def _show_take(self, example: Example) -> None:
        if self.teacher.round:
            self.stage.takes.append(Loop(example.recording.between(example.start_s, example.end_s)))
            self.name.clear()

    def _show_outcome(self) -> None:
        """The stage stays until the visitor, who is still standing back, can try their action."""
        if not self.busy or self.teacher.round or self._leaving.isActive():
            return
        if self.teacher.working:
            self.stage.prompt = stage.LEARNING
        elif not (self.stage.takes and self.teacher.taught):
            self.leave_stage()
        elif alike := self._warnings_about_newest():
            self.stage.prompt = stage.Prompt("Too alike", alike[0], theme.WARNING)
            self._leaving.start(_READING_A_WARNING_MS)
        else:
            self.stage.prompt = stage.LEARNED
            self._leaving.start(_READING_MS)

    def leave_stage(self) -> None:
        if self.busy and not self.stage.takes:
            self._say(
                "No take was recorded. Stand at ease, make the move, and stand at ease again."
            )
        if self.busy and in_sight(self):
            self.name.setFocus()
        if self.stage.takes and self.teacher.taught:
            self.learned.emit()
        self.stage.hide()
        self.stage.takes = []
        self.teacher.stop_round()

    def _refresh(self) -> None:
        self.visitors.refresh()
        self.review.refresh()
        warnings = self.teacher.taught.warnings if self.teacher.taught else ()
        shown = (self._warnings_about_newest() or warnings)[:1]
        more = f" Point here for {len(warnings) - 1} more." if warnings[1:] else ""
        self.warnings.setText("".join(shown) + more)
        self.warnings.setToolTip(tip("\n".join(warnings)))
        self.warnings.setVisible(bool(warnings))
        self.status.setVisible(bool(self.status.text()))
        self._show_outcome()

    def _warnings_about_newest(self) -> tuple[str, ...]:
        takes, taught = self.teacher.lesson.contents.takes, self.teacher.taught
        if not (takes and taught):
            return ()
        return tuple(text for text in taught.warnings if f"“{takes[-1].action}”" in text)

    def _watch(self, job: Job) -> None:
        if self.status.text() == _CANCELLED:
            self._say("")
        self._progress.watch(job, "Learning")

    def _announce(self, model: Model) -> None:
        lesson, examples = self.teacher.lesson, {}
        for take in {t.action: t for t in lesson.contents.takes if t.kept}.values():
            with suppress(BioviewError):  # Training has already named an unreadable take.
                examples[take.action] = lesson.recording(take).between(take.start_s, take.end_s)
        examples.pop(None, None)
        self.review.view.colours = theme.action_colours(model.actions)
        self.model_changed.emit(model)
        self.examples_changed.emit(examples)

    def _correct(self, correction: corrections.Correction) -> None:
        try:
            example = correction(self._session.between)
            self.teacher.adopt_model()
            self.teacher.add(example)
        except BioviewError as error:
            self._say(str(error))

    def _complain(self, message: str) -> None:
        self.leave_stage()
        self._say(message)

    def _say(self, message: str) -> None:
        self.status.setText(message)
        self.status.setVisible(bool(message))
