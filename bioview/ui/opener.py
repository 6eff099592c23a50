"""Changing the source and the model while the window runs."""

from pathlib import Path

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtWidgets import QFileDialog, QWidget

from bioview.api.inputs import AS_FOUND, open_model
from bioview.core.progress import Progress
from bioview.formats.options import Ambiguous, ReadOptions
from bioview.formats.reading import SUFFIXES
from bioview.live.session import Session
from bioview.recognition.model import Model
from bioview.sources.cameras import shown
from bioview.sources.opening import DEMO, open_source
from bioview.sources.replay import Replay
from bioview.sources.source import Source
from bioview.ui.commands import command
from bioview.ui.jobs import Job, JobBar
from bioview.ui.notice import Notice

MODEL_SUFFIX = ".bvmodel"
_FILES = f"Recordings, skeletons and videos (*{' *'.join(sorted(SUFFIXES))});;All files (*)"


def usual_model(source: str) -> str:
    return DEMO if source == DEMO else "starter"


class Opener(QObject):
    """A file is read in the background, and what is playing plays on if that fails."""

    model_named = pyqtSignal(str)
    source_changing = pyqtSignal()

    def __init__(self, window: QWidget, session: Session, notice: Notice, jobs: JobBar) -> None:
        super().__init__(window)
        self._window, self._session, self._notice, self._jobs = window, session, notice, jobs
        self._reading: Job | None = None
        self._loading: Job | None = None
        self.model_name = ""
        self._model_was_chosen = False
        self.file = command(
            window, "Open file…", self._ask_file, "Ctrl+O", icon="open", short="Open",
            about="Open a recording, skeleton file or video. You can also drop one on the window",
        )  # fmt: skip
        self.camera = command(
            window,
            "Open camera or Kinect…",
            self._ask_device,
            "Ctrl+K",
            icon="camera",
            short="Camera",
        )
        self.demo = command(window, "Play the demo", lambda: self.open(DEMO), "Ctrl+D")
        self.model = command(
            window, "Open model…", self._ask_model, "Ctrl+M", icon="model", short="Model"
        )
        self.starter = command(window, "Use the starter model", lambda: self.load_model("starter"))

    def open_path(self, path: Path) -> None:
        if path.suffix.lower() == MODEL_SUFFIX:
            self.load_model(str(path.absolute()))
        else:
            self.open(str(path.absolute()))

    def open(self, text: str, options: ReadOptions = AS_FOUND) -> None:
        """`text` is a SOURCE, as on the command line."""
        name = usual_model(text)
        swap = not self._model_was_chosen and name != self.model_name

        def read(progress: Progress) -> tuple[Source, Model | None]:
            return open_source(text, options), open_model(name) if swap else None

        job = self._reading = self._after(self._reading, Job(read, self))
        job.succeeded.connect(lambda result: self._on_read(name, *result))
        job.failed.connect(lambda message: self._on_unread(job, message, text, options))
        self._jobs.watch(job, f"Opening {Path(shown(text)).name}").start()

    def load_model(self, name: str) -> None:
        job = self._loading = self._after(self._loading, Job(lambda _: open_model(name), self))
        job.succeeded.connect(self._notice.move_on)
        job.succeeded.connect(lambda model: self.use_model(model, Path(name).name))
        job.failed.connect(self._notice.warn)
        self._jobs.watch(job, f"Loading {Path(name).name}").start()

    def use_source(self, source: Source) -> None:
        self.source_changing.emit()
        self._notice.move_on()
        self._session.open(source)
        if isinstance(source, Replay):
            self._notice.tell(" ".join(source.recording.notes))

    def use_model(self, model: Model, name: str, chosen: bool = True) -> None:
        """A model that the user did not choose gives way to the one that suits the next source."""
        self.model_name, self._model_was_chosen = name, chosen
        self._session.set_model(model)
        self.model_named.emit(name + (" (taught by synthetic motion)" if model.synthetic else ""))

    @staticmethod
    def _after(earlier: Job | None, job: Job) -> Job:
        if earlier:
            earlier.cancel()
        return job

    def _on_read(self, name: str, source: Source, model: Model | None) -> None:
        self.use_source(source)
        if model and not self._model_was_chosen:
            self.use_model(model, name, chosen=False)

    def _on_unread(self, job: Job, message: str, text: str, options: ReadOptions) -> None:
        if not isinstance(job.error, Ambiguous):
            self._notice.warn(message)
            return
        from bioview.ui.read_options import ask_read_options

        if answered := ask_read_options(self._window, job.error, options):
            self.open(text, answered)

    def _ask_file(self) -> None:
        if name := QFileDialog.getOpenFileName(self._window, "Open a file", filter=_FILES)[0]:
            self.open_path(Path(name))

    def _ask_model(self) -> None:
        kinds = f"Models (*{MODEL_SUFFIX})"
        if name := QFileDialog.getOpenFileName(self._window, "Open a model", filter=kinds)[0]:
            self.load_model(name)

    def _ask_device(self) -> None:
        from bioview.ui.source_picker import SourcePicker

        picker = SourcePicker(self._window)
        picker.chosen.connect(self.open)
        picker.finished.connect(picker.deleteLater)
        picker.open()
