"""Choosing what to watch: a camera, a Kinect, a file or the demo."""

import re
from collections.abc import Sequence
from urllib.parse import quote, unquote

from PyQt6.QtCore import QSize, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QHideEvent, QShowEvent
from PyQt6.QtWidgets import QDialog, QFileDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from bioview.core.errors import BioviewError
from bioview.sources import cameras, kinect_bindings
from bioview.sources.cameras import Camera
from bioview.ui.icons import icon
from bioview.ui.jobs import Job
from bioview.ui.widgets import button, column, entry, label, row

_SOURCE = Qt.ItemDataRole.UserRole
_URL, _FILE = "url", "file"
_LOOK_EVERY_MS = 2000
_LOGIN = re.compile(r"(\w+://)([^:/]*):(?!\d+/)(.*)@([^@]+)")


class SourcePicker(QDialog):
    chosen = pyqtSignal(str)
    """The source, as the command line takes it."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Open a source")
        self._cameras: Sequence[Camera] | None = None
        self._search: Job | None = None
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._look_for_cameras)
        self.choices = QListWidget()
        self.choices.setIconSize(QSize(22, 22))
        self.choices.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.address = AddressFields()
        self.note = label(role="muted", wrap=True)
        self.note.setMinimumHeight(36)
        self.open_button = button("Open", self._open_choice, role="primary")
        self.open_button.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), self.open_button)
        heading = label("What should bioview watch?", "heading")
        self.setLayout(column(heading, self.choices, self.address, self.note, buttons, margin=14))
        self.resize(460, 420)
        self.choices.currentItemChanged.connect(self._describe_choice)
        self.choices.itemClicked.connect(self._go_to_address)
        self.choices.itemDoubleClicked.connect(self._open_choice)
        self._fill([], "Looking for cameras…", "")

    def showEvent(self, event: QShowEvent | None) -> None:
        super().showEvent(event)
        self._look_for_cameras()
        self._timer.start(_LOOK_EVERY_MS)

    def hideEvent(self, event: QHideEvent | None) -> None:
        self._timer.stop()
        self.address.password.clear()
        super().hideEvent(event)

    def _look_for_cameras(self) -> None:
        if not (self._search and self._search.running):
            self._search = Job(lambda progress: cameras.list_cameras(), self)
            self._search.succeeded.connect(self._show_cameras)
            self._search.failed.connect(self._show_failure)
            self._search.start()

    def _show_cameras(self, found: Sequence[Camera]) -> None:
        if found != self._cameras:
            self._cameras = found
            self._fill(found, "No camera found", cameras.NO_CAMERA_FIX)

    def _show_failure(self, message: str) -> None:
        self._cameras = None
        self._fill([], "No camera found", message)

    def _fill(self, found: Sequence[Camera], if_none: str, why_none: str) -> None:
        before = self.choices.currentItem()
        selected = before.text() if before else ""
        self.choices.blockSignals(True)
        self.choices.clear()
        for camera in found:
            twins = sum(other.name == camera.name for other in found) > 1
            name = f"{camera.name} ({camera.number})" if twins else camera.name
            self._add("camera", name, f"webcam:{camera.number}", cameras.access_fix(camera))
        if not found:
            self._add("camera", if_none, "", why_none)
        no_kinect = kinect_bindings.why_unsupported()
        self._add("live", "Network camera", _URL, "The address of its MJPEG or RTSP stream.")
        self._add("model", "Kinect v2", "" if no_kinect else "kinect", no_kinect)
        self._add("open", "File…", _FILE, "A recording, a skeleton file or a video.")
        self._add("play", "Demo", "demo", "A synthetic performer, played in a loop.")
        same = self.choices.findItems(selected, Qt.MatchFlag.MatchExactly)
        self.choices.setCurrentRow(self.choices.row(same[0]) if same else 0)
        self.choices.blockSignals(False)
        self._describe_choice()

    def _add(self, icon_name: str, text: str, source: str, note: str) -> None:
        item = QListWidgetItem(icon(icon_name), text, self.choices)
        item.setSizeHint(QSize(0, 36))
        item.setData(_SOURCE, (source, note))
        if not source:
            item.setForeground(self.palette().placeholderText())

    def _choice(self) -> tuple[str, str]:
        """The source of the selected row, which is "" if it cannot be opened, and its note."""
        item = self.choices.currentItem()
        return item.data(_SOURCE) if item else ("", "")

    def _describe_choice(self) -> None:
        source, note = self._choice()
        self.address.setVisible(source == _URL)
        self.open_button.setEnabled(bool(source))
        self.note.setText(note)

    def _go_to_address(self) -> None:
        if self.address.isVisible():
            self.address.stream.setFocus()

    def _open_choice(self) -> None:
        source, _ = self._choice()
        if source == _FILE:
            dialog = QFileDialog(self, "Open a recording, a skeleton file or a video")
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
            dialog.fileSelected.connect(self._finish)
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()
        elif source == _URL:
            try:
                self._finish(self.address.url())
            except BioviewError as error:
                self.note.setText(str(error))
                self.address.stream.setFocus()
        elif source:
            self._finish(source)

    def _finish(self, source: str) -> None:
        self.accept()
        self.chosen.emit(source)


class AddressFields(QWidget):
    """A camera's URL, with its password kept off the screen, which is often a projector."""

    def __init__(self) -> None:
        super().__init__()
        self.stream = entry("rtsp://camera.local/stream")
        self.user, self.password = entry("User name, if needed"), entry("Password")
        self.password.setEchoMode(QLineEdit.EchoMode.Password)
        self.setLayout(column(self.stream, row(self.user, self.password)))
        self._length = 0
        self.stream.textChanged.connect(self._on_text)
        self.stream.editingFinished.connect(self._move_login)

    def url(self) -> str:
        self._move_login()
        if not cameras.is_camera_url(self.stream.text()):
            raise BioviewError("Enter an address that starts with rtsp://, http:// or https://.")
        url = cameras.stream_url(self.stream.text())
        login = [quote(field.text(), safe="") for field in (self.user, self.password)]
        return url.replace("://", f"://{':'.join(login)}@", 1) if any(login) else url

    def _on_text(self, text: str) -> None:
        pasted, self._length = abs(len(text) - self._length) > 1, len(text)
        if pasted:
            self._move_login()

    def _move_login(self) -> None:
        if login := _LOGIN.fullmatch(self.stream.text().strip()):
            scheme, user, password, rest = login.groups()
            self.user.setText(unquote(user))
            self.password.setText(unquote(password))
            self.stream.setText(scheme + rest)
