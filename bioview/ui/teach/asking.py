"""The Teach panel's questions. None of them waits for its answer, so the stream carries on."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QDialog, QFileDialog, QInputDialog, QMessageBox, QWidget


def ask_name(parent: QWidget, question: str, text: str, then: Callable[[str], None]) -> None:
    dialog = QInputDialog(parent)
    dialog.setLabelText(question)
    dialog.setTextValue(text)
    dialog.textValueSelected.connect(then)
    _open(dialog, "Teach")


def ask_to_forget(parent: QWidget, name: str, then: Callable[[], None]) -> None:
    text = f"Forget {name}? Their takes, and the models saved from them, are deleted for good."
    buttons = QMessageBox.StandardButton.Cancel
    box = QMessageBox(QMessageBox.Icon.Question, "", text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    if forget := box.addButton("Forget", QMessageBox.ButtonRole.DestructiveRole):
        forget.clicked.connect(lambda: then())
    box.setDefaultButton(buttons)
    _open(box, "Forget a visitor")


def ask_data_folder(parent: QWidget, then: Callable[[Path], None]) -> None:
    dialog = QFileDialog(parent)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.fileSelected.connect(lambda path: then(Path(path)))
    _open(dialog, "Choose the labelled recordings to add to")


def _open(dialog: QDialog, title: str) -> None:
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
