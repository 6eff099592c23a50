"""Long work off the GUI thread, with progress and cancel."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from PyQt6.QtCore import QObject, Qt, pyqtSignal
from PyQt6.QtWidgets import QProgressBar, QWidget

from bioview.core.errors import BioviewError, Cancelled
from bioview.core.progress import Progress
from bioview.ui.widgets import ElidedLabel, button, row

_REPORT_EVERY_S = 0.05
_SAVING_S = 60
_running: set["Job"] = set()


def describe(error: BaseException) -> str:
    """What the user reads about an error. A fault of bioview's own also goes to the log."""
    if isinstance(error, BioviewError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Close other programs, or use less data."
    logging.getLogger("bioview").error("Unexpected error", exc_info=error)
    return f"Something went wrong inside bioview ({type(error).__name__}: {error}). Try it again."


class Job(QObject):
    """Runs `work(progress)` on a thread. Its signals all arrive on the GUI thread.

    A cancelled job only says `finished`, even if its work ran to the end. So does one whose
    owner has gone. One that `saves` the user's work is waited for when the program ends.
    """

    progressed = pyqtSignal(str, int, int)
    succeeded = pyqtSignal(object)
    failed = pyqtSignal(str)
    finished = pyqtSignal()
    _ended = pyqtSignal(object)

    def __init__(
        self, work: Callable[[Progress], Any], owner: QObject | None = None, *, saves: bool = False
    ) -> None:
        super().__init__()
        self.saves = saves
        self.error: Exception | None = None
        self._cancelled = threading.Event()
        self._reported = ("", 0.0)
        self._thread = threading.Thread(
            target=self._run, args=(work,), name="bioview-job", daemon=True
        )
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        if owner is not None:
            owner.destroyed.connect(self.cancel)

    @property
    def running(self) -> bool:
        return self in _running

    @property
    def wanted(self) -> bool:
        """Running, and not merely on its way out after a cancel."""
        return self.running and not self._cancelled.is_set()

    def start(self) -> "Job":
        _running.add(self)
        self._thread.start()
        return self

    def cancel(self) -> None:
        self._cancelled.set()

    def _run(self, work: Callable[[Progress], Any]) -> None:
        result = None
        try:
            result = work(self._progress)
        except Cancelled:
            self.cancel()
        except Exception as error:  # noqa: BLE001 - the top of a thread, which must report
            self.error = error
        self._ended.emit(result)

    def _progress(self, stage: str, done: int, total: int) -> None:
        if self._cancelled.is_set():
            raise Cancelled
        last_stage, last_s = self._reported
        if stage != last_stage or done == total or time.monotonic() - last_s > _REPORT_EVERY_S:
            self._reported = stage, time.monotonic()
            self.progressed.emit(stage, done, total)

    def _deliver(self, result: object) -> None:
        self._thread.join()
        _running.discard(self)
        if not self._cancelled.is_set():
            if self.error is None:
                self.succeeded.emit(result)
            else:
                self.failed.emit(describe(self.error))
        self.finished.emit()


def stop_all(within_s: float = 1.0) -> None:
    """Cancel every job and wait for it, before the program ends."""
    deadline_s = time.monotonic() + within_s
    for job in _running:
        job.cancel()
    for job in _running:
        job._thread.join(_SAVING_S if job.saves else max(deadline_s - time.monotonic(), 0))


class JobBar(QWidget):
    """The stage, progress and Cancel button of a job. It is hidden while there is none."""

    cancelled = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self._job: Job | None = None
        self._stage = ElidedLabel(role="muted")
        self._bar = QProgressBar()
        self._bar.setTextVisible(False)
        self._bar.setMinimumWidth(80)
        self.setLayout(row(self._stage, self._bar, button("Cancel", self.cancel)))
        self.hide()

    def watch(self, job: Job, stage: str = "Working") -> Job:
        self._job = job
        self._show_progress(stage, 0, 0)
        job.progressed.connect(self._on_progress)
        job.finished.connect(self._on_finished)
        self.show()
        return job

    def cancel(self) -> None:
        if self._job is not None:
            self._job.cancel()
            self._job = None
            self.cancelled.emit()
        self.hide()

    def _on_progress(self, stage: str, done: int, total: int) -> None:
        if self.sender() is self._job:
            self._show_progress(stage, done, total)

    def _on_finished(self) -> None:
        if self._job is None or not self._job.running:
            self.hide()

    def _show_progress(self, stage: str, done: int, total: int) -> None:
        self._stage.setText(stage[:1].upper() + stage[1:])
        self._bar.setRange(0, total)
        self._bar.setValue(done)
