"""What stands in for the skeleton when a picture has none: how to get the pose model."""

from importlib.util import find_spec
from pathlib import Path

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QFileDialog, QWidget

from bioview.ui import widgets
from bioview.ui.jobs import Job, JobBar
from bioview.video.pose_files import fetch_pose, pose_problem

_OFFER = (
    "A skeleton from video needs Google's pose model. It is one download of 36 MB, "
    "and then runs on this computer alone."
)


class PoseOffer(QWidget):
    ready = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.text = widgets.label(_OFFER, "muted", wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.fetch = widgets.button("Fetch it", self.get, "Download the pose model", "primary")
        self.choose = widgets.button(
            "Choose a folder…",
            self._ask_folder,
            "One that holds the model already, or is to hold it",
        )
        self._buttons = widgets.holding(widgets.row(None, self.fetch, self.choose, None))
        self._jobs = JobBar()
        content = widgets.column(None, self.text, self._buttons, self._jobs, None, margin=10)
        self.setLayout(widgets.column(widgets.scrolling(widgets.holding(content))))
        if not find_spec("ai_edge_litert"):  # Nothing could run what was fetched.
            self.text.setText(pose_problem())
            self._buttons.hide()

    def get(self, folder: Path | None = None) -> None:
        job = Job(lambda progress: fetch_pose(folder), self)
        job.succeeded.connect(lambda _: self.ready.emit())
        job.failed.connect(self.text.setText)
        job.finished.connect(self._buttons.show)
        self._buttons.hide()
        self._jobs.watch(job, "Fetching the pose model").start()

    def _ask_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "The pose model's folder"):
            self.get(Path(name))
