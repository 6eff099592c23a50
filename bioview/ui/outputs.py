"""The panel that sends events to other programs, and shows what was sent."""

import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from PyQt6.QtCore import QSettings, QTimer
from PyQt6.QtGui import QFontDatabase, QHideEvent, QShowEvent
from PyQt6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QPlainTextEdit, QWidget

from bioview.core.files import home_folder
from bioview.live.outputs import Message, Outputs
from bioview.ui.jobs import Job
from bioview.ui.widgets import ElidedLabel, button, column, label, literal, row, tip

_DEFAULT_TARGET = "127.0.0.1:9000"
_REFRESH_MS = 200
_LINES_KEPT = 200
_FILES = {"jsonl": ("JSON lines", "events.jsonl"), "csv": ("CSV", "events.csv")}


class OutputsPanel(QWidget):
    """Only the OSC address is remembered, so that nothing is sent or written unless asked for."""

    def __init__(self, outputs: Outputs) -> None:
        super().__init__()
        self._outputs = outputs
        self._store = QSettings(str(home_folder() / "outputs.ini"), QSettings.Format.IniFormat)
        self._job: Job | None = None
        self._waiting: dict[str, Any] = {}
        self._test_waits = False
        self._refusal = ""
        self._last_shown: Message | None = None
        self._timer = QTimer(self, interval=_REFRESH_MS, timeout=self.refresh)  # type: ignore[call-arg]
        self._build_controls()
        self._build_monitor()
        self._lay_out()
        self._show_settings()

    def refresh(self) -> None:
        messages = self._outputs.messages
        seen = (count for count, message in enumerate(messages, 1) if message is self._last_shown)
        for message in messages[next(seen, 0) :]:
            clock = time.strftime("%H:%M:%S", time.localtime(message.time_s))
            self.monitor.appendPlainText(f"{clock} {message.channel} {message.text}")
            self._last_shown = message
        self.streams.setText("   ".join(message.text for message in self._outputs.streams[::-1]))
        self.streams.setVisible(bool(self.streams.text()))
        self.problem.setText(self._refusal or self._outputs.problem)
        self.problem.setVisible(bool(self.problem.text()))

    def write_to(self, kind: str, path: Path | None) -> None:
        """Start or stop the "jsonl" or "csv" file. The dialog has asked about replacing it."""
        self._change(force=True, **{kind: path})

    def showEvent(self, event: QShowEvent | None) -> None:
        self._show_settings()
        self._timer.start()

    def hideEvent(self, event: QHideEvent | None) -> None:
        self._timer.stop()

    def _build_controls(self) -> None:
        self.osc = self._switch("OSC to", "Send /bioview/event for each action, and /bioview/end")
        self.memberships = self._switch("Memberships", "Also send them by OSC, ten times a second")
        self.joints = self._switch("Joints", "Also send the skeleton by OSC, with every frame")
        self.lsl = self._switch("LSL", "Offer a Lab Streaming Layer marker stream called bioview")
        self.target = QLineEdit(str(self._store.value("osc", _DEFAULT_TARGET)))
        self.target.setPlaceholderText("HOST:PORT")
        self.target.setAccessibleName("OSC address")
        self.target.setToolTip(tip("The receiver's HOST:PORT. 127.0.0.1 is this computer."))
        self.target.editingFinished.connect(self._on_edited)
        self.target.returnPressed.connect(self._on_entered)
        self.test = button("Send test", self._send_test, 'Send an action called "test"')
        self.files = {kind: QCheckBox() for kind in _FILES}
        for kind, box in self.files.items():
            box.clicked.connect(lambda on, kind=kind: self._on_file_clicked(kind, on))

    def _switch(self, text: str, tooltip: str) -> QCheckBox:
        box = QCheckBox(text)
        box.setToolTip(tip(tooltip))
        box.clicked.connect(self._on_switched)
        return box

    def _build_monitor(self) -> None:
        self.monitor = QPlainTextEdit()
        self.monitor.setReadOnly(True)
        self.monitor.setMaximumBlockCount(_LINES_KEPT)
        self.monitor.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.monitor.setPlaceholderText("Tick an output. What it sends appears here.")
        self.monitor.setMinimumHeight(48)
        self.streams = ElidedLabel(role="caption")
        self.problem = label(role="error", wrap=True)

    def _lay_out(self) -> None:
        extras = row(self.memberships, self.joints, None, spacing=12)
        extras.setContentsMargins(20, 0, 0, 0)
        others = row(self.lsl, *self.files.values(), None, spacing=12)
        first = row(self.osc, self.target, self.test)
        rows = (first, extras, others, self.problem, self.monitor, self.streams)
        self.setLayout(column(*rows, margin=8))

    def _on_entered(self) -> None:
        """Enter asks for OSC. Qt then reports the end of the edit, which applies it."""
        self.osc.setChecked(True)

    def _on_edited(self) -> None:
        if self.osc.isChecked() and self.target.text().strip() != self._outputs.settings.osc:
            self._on_switched()

    def _on_switched(self) -> None:
        target = self.target.text().strip() or _DEFAULT_TARGET
        self._change(
            osc=target if self.osc.isChecked() else None,
            lsl=self.lsl.isChecked(),
            memberships=self.memberships.isChecked(),
            joints=self.joints.isChecked(),
        )

    def _on_file_clicked(self, kind: str, on: bool) -> None:
        if not on:
            self.write_to(kind, None)
            return
        title, name = _FILES[kind]
        dialog = QFileDialog(self, f"Write events as {title}", name, f"{title} (*.{kind})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(kind)
        dialog.fileSelected.connect(lambda chosen: self.write_to(kind, Path(chosen)))
        dialog.rejected.connect(self._show_settings)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _change(self, **changes: Any) -> None:
        """Looking up a host's name can take seconds, so it is done off the GUI thread."""
        self._waiting |= changes
        if self._job is not None:
            return
        settings = replace(self._outputs.settings, **self._waiting)
        self._waiting, self._refusal = {}, ""
        self._job = Job(lambda _: self._outputs.configure(settings), owner=self)
        self._job.failed.connect(self._on_refused)
        self._job.finished.connect(self._on_applied)
        self._job.start()

    def _on_refused(self, message: str) -> None:
        self._refusal = message

    def _on_applied(self) -> None:
        self._job = None
        if self._outputs.settings.osc:
            self._store.setValue("osc", self._outputs.settings.osc)
        if self._waiting:
            self._change()
            return
        if self._test_waits and not self._refusal:
            self._outputs.send_test()
        self._test_waits = False
        self._show_settings()

    def _send_test(self) -> None:
        """It waits for an address that has just been typed."""
        self._on_edited()
        self._test_waits = self._job is not None
        if not self._test_waits:
            self._outputs.send_test()
        self.refresh()

    def _show_settings(self) -> None:
        """The controls show what is in force, and not what was asked for and refused."""
        settings = self._outputs.settings
        self.osc.setChecked(bool(settings.osc))
        if settings.osc:
            self.target.setText(settings.osc)
        self.lsl.setChecked(settings.lsl)
        for box, on in ((self.memberships, settings.memberships), (self.joints, settings.joints)):
            box.setChecked(on)
            box.setEnabled(bool(settings.osc))
        self.test.setEnabled(bool(settings.osc or settings.lsl))
        for kind, box in self.files.items():
            path = getattr(settings, kind)
            box.setChecked(path is not None)
            box.setText(literal(_FILES[kind][0] + ("" if path else "…")))
            box.setToolTip(tip(f"Writing to {path}" if path else "Write each event to a file"))
        self.refresh()
