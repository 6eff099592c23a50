"""What goes on behind the Teach panel: rounds, saving and training, none on the GUI's time."""

from collections import deque
from collections.abc import Callable
from itertools import count

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from bioview.api import teach
from bioview.api.inputs import open_model
from bioview.api.teach_lesson import OWN_MODEL, STARTER, Lesson
from bioview.core.errors import BioviewError
from bioview.core.frame import Frame
from bioview.live.session import Session
from bioview.recognition.model import Model
from bioview.recognition.teaching_extension import can_extend
from bioview.recognition.teaching_rounds import Example, Phase, Round
from bioview.ui.jobs import Job

_MODELS = (STARTER, OWN_MODEL)
_POLL_MS = 30
_EDITS_PAUSE_MS = 400
"""Several quick edits cost one training."""


def new_lesson(base: str | Model | None = STARTER) -> Lesson:
    taken = {lesson.name.casefold() for lesson in teach.lessons()}
    return Lesson(next(f"Visitor {n}" for n in count(1) if f"visitor {n}" not in taken), base)


class Teacher(QObject):
    changed = pyqtSignal()
    """The lesson, its model or the work in hand."""
    watched = pyqtSignal(object)
    """The round, each time that it has taken in a frame."""
    took = pyqtSignal(object)
    round_ended = pyqtSignal()
    training_began = pyqtSignal(object)
    model_ready = pyqtSignal(object)
    failed = pyqtSignal(str)

    def __init__(self, session: Session, runs_bundled: Callable[[], bool], parent: QObject) -> None:
        super().__init__(parent)
        self.lesson = new_lesson()
        self.round: Round | None = None
        self.taught: teach.Taught | None = None
        """The model of the lesson as it stands."""
        self._session, self._runs_bundled = session, runs_bundled
        self._last_model: Model | None = None
        self._frames: deque[Frame] = deque()
        self._stop_listening: Callable[[], None] = self._frames.clear
        self._saves: list[Job] = []
        self._training: Job | None = None
        self._poll, self._pause = QTimer(self), QTimer(self)
        self._poll.timeout.connect(self._take_in_frames)
        self._pause.setSingleShot(True)
        self._pause.timeout.connect(self._train)

    @property
    def working(self) -> bool:
        """Whether a new model is on its way."""
        jobs = [*self._saves, self._training]
        return self._pause.isActive() or any(job and job.running for job in jobs)

    @property
    def foreign_model(self) -> Model | None:
        """The running model, if the user opened it and teaching would otherwise replace it."""
        model = self._session.model
        return None if model is self._last_model or self._runs_bundled() else model

    def adopt_model(self) -> None:
        """Start a lesson that adds to the user's own model, unless they chose another base."""
        model, lesson = self.foreign_model, self.lesson
        untouched = not lesson.contents.takes
        if model and can_extend(model) and (lesson.contents.base in _MODELS or not untouched):
            self.choose(Lesson(lesson.name, model) if untouched else new_lesson(model))
            self._last_model = model

    def choose(self, lesson: Lesson) -> None:
        self.stop_round()
        self.lesson = lesson
        if lesson.problem:
            self.failed.emit(lesson.problem)
        self._outdate()

    def start_round(self, round_: Round) -> None:
        self.stop_round()
        self.round = round_
        self._frames.clear()
        self._stop_listening = self._session.listen(on_frame=self._frames.append)
        self._session.hold_events(True)
        self._poll.start(_POLL_MS)

    def stop_round(self) -> None:
        if (round_ := self.round) is None:
            return
        self._stop_listening()
        self._session.hold_events(False)
        self._poll.stop()
        self.add(round_.finish())
        self.round = None
        if round_.taken:
            self._outdate(after_ms=0)
        self.round_ended.emit()

    def add(self, example: Example | None) -> None:
        if example is None:
            return
        lesson = self.lesson
        job = Job(lambda _: lesson.add(example), self, saves=True)
        job.failed.connect(self.failed)
        job.finished.connect(self._on_saved)
        self._saves.append(job.start())
        self.took.emit(example)

    def edit(self, change: Callable[[], object]) -> None:
        """Make a change to the lesson, and learn from it."""
        before = self.lesson.contents
        try:
            change()
        except BioviewError as error:
            self.failed.emit(str(error))
        if self.lesson.contents != before:
            self._outdate()

    def forget(self) -> None:
        self.stop_round()
        for job in self._saves:
            job.cancel()
        lesson, base = self.lesson, self.next_base()
        try:
            lesson.forget()
        except BioviewError as error:
            self.failed.emit(str(error))
        else:
            self._session.forget_past()
            self.choose(new_lesson(base))

    def next_base(self) -> str | Model | None:
        """The next visitor adds to what this one did."""
        if (base := self.lesson.contents.base) != OWN_MODEL:
            return base
        try:
            return self.lesson.own_model
        except BioviewError:
            return STARTER

    def shut_down(self) -> None:
        self.stop_round()
        self._stop_training()

    def _take_in_frames(self) -> None:
        while self.round and self._frames:
            self.add(self.round.feed(self._frames.popleft()))
            self.watched.emit(self.round)
        if self.round and self.round.phase is Phase.DONE:
            self.stop_round()

    def _on_saved(self) -> None:
        self._saves = [job for job in self._saves if job.running]
        self._outdate(after_ms=0)

    def _stop_training(self) -> None:
        self._pause.stop()
        if self._training:
            self._training.cancel()
        self._training = None

    def _outdate(self, after_ms: int = _EDITS_PAUSE_MS) -> None:
        self._stop_training()
        self.taught = None
        self._pause.start(after_ms)
        self.changed.emit()

    def _train(self) -> None:
        if self.round or self._saves:
            return
        lesson = self.lesson
        has_takes = any(take.kept for take in lesson.contents.takes)
        if lesson.counts or (has_takes and lesson.contents.base):
            job = Job(lambda progress: teach.teach(lesson, progress=progress), self)
            job.succeeded.connect(self._on_taught)
        elif self._session.model is self._last_model is not None:
            # What the running model learned from has been dropped or forgotten.
            job = Job(lambda _: teach.base_model(lesson) or open_model(STARTER), self)
            job.succeeded.connect(self._on_reverted)
        else:
            self.changed.emit()
            return
        job.failed.connect(self.failed)
        job.finished.connect(self.changed)
        self._training = job.start()
        self.training_began.emit(job)

    def _on_taught(self, taught: teach.Taught) -> None:
        self.taught, self._last_model = taught, taught.model
        self.model_ready.emit(taught.model)

    def _on_reverted(self, base: Model) -> None:
        self._last_model = base
        self.model_ready.emit(base)
