"""The open data set: choosing it, reading it in the background, and asking how to read it."""

from pathlib import Path

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtWidgets import QFileDialog, QWidget

from bioview.api.inputs import AS_FOUND
from bioview.api.survey import Survey, survey
from bioview.formats.options import Ambiguous, ReadOptions
from bioview.ui.jobs import Job, JobBar
from bioview.ui.notice import Notice
from bioview.ui.read_options import ReadOptionsDialog, ask_read_options


class Folder(QObject):
    was_read = pyqtSignal(object, bool)
    """With the `Survey`, and whether it is of another data set than the last."""

    def __init__(self, window: QWidget, notice: Notice) -> None:
        super().__init__(window)
        self._window, self._notice = window, notice
        self.survey: Survey | None = None
        self.options = AS_FOUND
        self.is_stale = False
        self.bar = JobBar()

    def choose(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self._window, "Open a folder of recordings"):
            self.open(Path(folder))

    def choose_labels_file(self) -> None:
        kinds = "Labels (*.csv *.tsv *.txt)"
        if file := QFileDialog.getOpenFileName(self._window, "Open a labels file", filter=kinds)[0]:
            self.open(Path(file))

    def open(self, path: Path, options: ReadOptions = AS_FOUND) -> None:
        """A folder or a labels file. What is open stays so until the new one has been read."""
        job = Job(lambda progress: survey(Path(path), options, progress), self)

        def refuse(message: str) -> None:
            error = job.error
            asked = isinstance(error, Ambiguous) and ask_read_options(self._window, error, options)
            if asked and asked != options:
                self.open(path, asked)
            else:
                self._notice.warn(message)

        job.succeeded.connect(lambda found: self._accept(found, options))
        job.failed.connect(refuse)
        self.bar.cancel()
        self.bar.watch(job, "Reading").start()

    def read_again(self) -> None:
        if self.survey:
            self.open(self.survey.path, self.options)

    def note_edit(self) -> None:
        self.bar.cancel()  # What it has read may be out of date by now.
        self.is_stale = True

    def choose_options(self, previewed: Path | None) -> None:
        if previewed:
            self._read_with(ReadOptionsDialog(previewed, self.options, self._window).ask())

    def ask(self, question: Ambiguous) -> None:
        self._read_with(ask_read_options(self._window, question, self.options))

    def _read_with(self, options: ReadOptions | None) -> None:
        if self.survey and options and options != self.options:
            self._notice.tell("These answers now hold for every skeleton file in the folder.")
            self.open(self.survey.path, options)

    def _accept(self, found: Survey, options: ReadOptions) -> None:
        is_new = self.survey is None or found.path != self.survey.path
        self.survey, self.options, self.is_stale = found, options, False
        self.was_read.emit(found, is_new)
