"""The labels of the open folder. Each change is saved at once, and can be undone."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtGui import QUndoCommand, QUndoStack

from bioview.api.survey import Survey, SurveyedFile
from bioview.core.errors import BioviewError
from bioview.formats.app_labels import AppLabels, forget_labels, load_labels, save_labels
from bioview.recognition.splits import natural_order


@dataclass(frozen=True)
class _State:
    saved: AppLabels | None
    """None where the file keeps its original labels."""
    shown: AppLabels | None
    """None where those have yet to be read again."""


class LabelBook(QObject):
    changed = pyqtSignal(list)
    """With the paths of the files."""
    reread_needed = pyqtSignal()
    failed = pyqtSignal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.files: dict[Path, SurveyedFile] = {}
        self.history = QUndoStack(self)
        self.version = object()
        """Each edit makes a new one, and undoing it brings the old one back."""

    def load(self, survey: Survey) -> None:
        self.files = {file.path: file for file in survey.files}

    def actions(self) -> list[str]:
        files = self.files.values()
        return natural_order(label.action for file in files for label in file.labelled.labels)

    def edit(self, what: str, edits: Mapping[Path, AppLabels | None]) -> None:
        """None gives a file its original labels back."""
        edits = {path: new for path, new in edits.items() if _changes(self.files[path], new)}
        if shared := next((path for path in edits if self.files[path].is_shared), None):
            self.failed.emit(
                f"Several subjects take turns in {shared.name}. Edit its rows in the labels file."
            )
        elif edits:
            before = {path: _State(_saved(path), self.files[path].labelled) for path in edits}
            after = {path: _State(new, new) for path, new in edits.items()}
            self.history.push(_Edit(self, what, before, after))

    def rename(self, old: str, new: str) -> None:
        """Everywhere. Giving an action the name of another merges the two."""
        edits = {}
        for path, file in self.files.items():
            labels = (
                replace(x, action=new) if x.action == old else x for x in file.labelled.labels
            )
            edits[path] = replace(file.labelled, labels=tuple(labels))
        self.edit(f"renaming {old}", edits)

    def apply(self, states: dict[Path, _State], version: object) -> None:
        self.version = version
        try:
            for path, state in states.items():
                if state.saved is None:
                    forget_labels(path)
                else:
                    save_labels(path, state.saved)
                if state.shown and path in self.files:
                    self.files[path] = replace(
                        self.files[path], labelled=state.shown, is_edited=state.saved is not None
                    )
        except BioviewError as error:
            self.version = object()
            self.failed.emit(f"That change was not saved. {error}")
        self.changed.emit([path for path in states if path in self.files])
        if any(state.shown is None for state in states.values()):
            self.reread_needed.emit()


def _changes(file: SurveyedFile, new: AppLabels | None) -> bool:
    return file.is_edited if new is None else new != file.labelled


def _saved(path: Path) -> AppLabels | None:
    try:
        return load_labels(path)
    except BioviewError:  # Damaged, and already named among the skipped: labelling anew mends it.
        return None


class _Edit(QUndoCommand):
    def __init__(
        self, book: LabelBook, what: str, before: dict[Path, _State], after: dict[Path, _State]
    ) -> None:
        super().__init__(what)
        self._book, self._before, self._after = book, (before, book.version), (after, object())

    def redo(self) -> None:
        self._book.apply(*self._after)

    def undo(self) -> None:
        self._book.apply(*self._before)
