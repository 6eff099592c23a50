"""Labelling: the files, the one that is open, and the actions and subjects to give them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QInputDialog, QLayout, QLineEdit, QWidget

from bioview.api.inputs import AS_FOUND
from bioview.api.survey import Survey
from bioview.core.events import Label
from bioview.core.recording import Recording
from bioview.formats.app_labels import AppLabels
from bioview.formats.options import Ambiguous, ReadOptions
from bioview.formats.reading import read_original
from bioview.formats.subjects import plain_name, plain_subject
from bioview.ui.jobs import Job
from bioview.ui.widgets import button, column, label, row
from bioview.ui.workbench.cards import Card, TextTable
from bioview.ui.workbench.label_book import LabelBook
from bioview.ui.workbench.label_editor import LabelEditor, bind, key_button

_KEYS = "1234567890"
_HELP = (
    "A digit or a double-click gives an action to the selected label. Space plays, the arrows "
    "step, and Ctrl+Z undoes. Changes are saved as you go, never in the original files."
)


class LabelsPage(QWidget):
    question_raised = pyqtSignal(object)
    """With the `Ambiguous` error of the file that was to be opened."""
    told = pyqtSignal(str)

    def __init__(self) -> None:
        super().__init__()
        self.path: Path | None = None
        self.action_names: list[str] = []
        self._names: dict[Path, str] = {}
        self._options, self._at_s = AS_FOUND, 0.0
        self._job: Job | None = None
        self.book = LabelBook(self)
        self.book.changed.connect(self._on_changed)
        self.files, self.action_table = TextTable(), TextTable()
        self.files.setSelectionMode(TextTable.SelectionMode.ExtendedSelection)
        self.files.row_changed.connect(lambda index: self._open(list(self._names)[index]))
        self.action_table.row_changed.connect(self._choose)
        self.action_table.activated.connect(lambda index: self._give(index.row()))
        self.editor = LabelEditor()
        self.editor.edited.connect(
            lambda what, new: self.book.edit(what, {self.path or Path(): new})
        )
        self.editor.action_needed.connect(self._ask_for_action)
        self.new_action = _entry("New action, then Enter", self._add_action)
        self.subject = _entry("Subject, then Enter", self._set_subject)
        self._editor_card = Card("Recording", self.editor)
        layout = row(spacing=5)
        layout.addWidget(Card("Files", self.files), 10)
        layout.addWidget(self._editor_card, 16)
        layout.addWidget(Card("Actions", self._controls(), button("Rename…", self._rename)), 7)
        self.setLayout(layout)
        for index, key in enumerate(_KEYS):
            bind(self, key, partial(self._give, index))
        bind(self, "PgUp", lambda: self._step(-1))
        bind(self, "PgDown", lambda: self._step(1))

    def _controls(self) -> QLayout:
        layout = column(
            self.action_table,
            self.new_action,
            label("For the selected files", "heading"),
            self.subject,
            key_button(self, "Whole file is this action", "W", self._label_whole, "Make it a clip"),
            key_button(self, "Background only", "B", partial(self._empty, True), "No action in it"),
            key_button(self, "Leave out", "X", partial(self._empty, False), "Do not use this file"),
            button("Back to the original labels", self._revert),
            label(_HELP, "caption", wrap=True),
            margin=8,
        )
        layout.setStretch(0, 1)
        return layout

    def show_survey(self, survey: Survey, options: ReadOptions) -> None:
        """Of a new folder, or of the same one read again."""
        names = {file.path: survey.name_of(file.path) for file in survey.files}
        same_files, same_options = names == self._names, options == self._options
        self._names, self._options = names, options
        self.book.load(survey)
        if same_files:
            self._on_changed(list(names), follow=False)
            if self.path and not same_options:
                self._open(self.path)
            return
        self.path, self.action_names = None, []
        self.book.history.clear()
        self.files.show_rows(
            ("File", "Subject", "Labels"), [self._describe(path) for path in names]
        )
        self._list_actions()
        self.files.pick(0)

    def show_file(self, path: Path, at_s: float = 0.0) -> None:
        if path in self._names:
            self.files.pick(list(self._names).index(path))
            self._at_s = at_s
            self.editor.clock.scrub(at_s)

    def _describe(self, path: Path) -> tuple[str, str, str]:
        labelled = self.book.files[path].labelled
        counts = Counter(label.action for label in labelled.labels)
        text = ", ".join(name + f" ({count})" * (count > 1) for name, count in counts.items())
        unlabelled = "(background)" if labelled.is_stream else "(not used)"
        return self._names[path], labelled.subject or "", text or unlabelled

    def _step(self, files: int) -> None:
        self.files.pick(min(max(self.files.currentIndex().row() + files, 0), len(self._names) - 1))

    def _open(self, path: Path) -> None:
        if self._job:
            self._job.cancel()
        self.path, self._at_s, options = path, 0.0, self._options
        self._editor_card.title.setText(self._names[path])
        self.subject.setText(self.book.files[path].labelled.subject or "")
        self.editor.show_message("Reading…")
        self._job = Job(lambda _: read_original(path, options), self)
        self._job.succeeded.connect(self._show_recording)
        self._job.failed.connect(self._refuse)
        self._job.start()

    def _show_recording(self, recording: Recording) -> None:
        if self.path:
            file = self.book.files[self.path]
            self.editor.show_recording(recording, file.flags, self._at_s)
            self.editor.show_labels(file.labelled)

    def _refuse(self, message: str) -> None:
        self.editor.show_message(message)
        if self._job and isinstance(self._job.error, Ambiguous) and self.isVisible():
            self.question_raised.emit(self._job.error)

    def _on_changed(self, paths: list[Path], follow: bool = True) -> None:
        """To follow is to show the file, so that an undo never happens out of sight."""
        rows = {path: index for index, path in enumerate(self._names)}
        for path in paths:
            self.files.show_row(rows[path], self._describe(path))
        self._list_actions()
        if self.path in paths:
            labelled = self.book.files[self.path].labelled
            self.editor.show_labels(labelled)
            self.subject.setText(labelled.subject or "")
        elif paths and follow:
            self.show_file(paths[0])

    def _list_actions(self, *more: str) -> None:
        """New ones go last, so that every action keeps its key and its colour."""
        names = list(dict.fromkeys([*self.action_names, *self.book.actions(), *more]))
        chosen = more[0] if more else self.editor.timeline.action
        self.action_names = names
        self.editor.timeline.set_actions(names)
        self.editor.timeline.action = ""
        rows = [(_KEYS[index : index + 1], name) for index, name in enumerate(names)]
        self.action_table.show_rows(("Key", "Action"), rows)
        self.action_table.pick(names.index(chosen) if chosen in names else 0)

    def _choose(self, index: int) -> None:
        self.editor.timeline.action = self.action_names[index]

    def _give(self, index: int) -> None:
        if index < len(self.action_names):
            self.action_table.pick(index)
            self.editor.relabel(self.action_names[index])

    def _add_action(self) -> None:
        if name := plain_name(self.new_action.text()):
            self._list_actions(name)
            self.new_action.clear()
            self.editor.timeline.setFocus()

    def _ask_for_action(self) -> None:
        self.told.emit("Name an action first, and press Enter.")
        self.new_action.setFocus()

    def _rename(self) -> None:
        if old := self.editor.timeline.action:
            text, _ = QInputDialog.getText(self, "Rename", "New name, in every file:", text=old)
            if new := plain_name(text):
                self.action_names = [new if name == old else name for name in self.action_names]
                self.book.rename(old, new)
                self._list_actions(new)

    def _edit_selected(self, what: str, change: Callable[[AppLabels], AppLabels | None]) -> None:
        files = list(self.book.files.values())
        selected = (files[index] for index in self.files.picked_rows())
        self.book.edit(what, {file.path: change(file.labelled) for file in selected})

    def _set_subject(self) -> None:
        if subject := plain_subject(self.subject.text()):
            self._edit_selected("setting a subject", lambda old: replace(old, subject=subject))
            self.files.setFocus()

    def _label_whole(self) -> None:
        if action := self.editor.timeline.action:
            whole = (Label(action, 0.0, 0.0),)  # A clip's label takes its length from the file.
            self._edit_selected("labelling", lambda old: AppLabels(whole, old.subject, False))
        else:
            self._ask_for_action()

    def _empty(self, is_stream: bool) -> None:
        self._edit_selected("removing labels", lambda old: AppLabels((), old.subject, is_stream))

    def _revert(self) -> None:
        self._edit_selected("going back to the original labels", lambda _: None)


def _entry(placeholder: str, on_enter: Callable[[], None]) -> QLineEdit:
    entry = QLineEdit()
    entry.setPlaceholderText(placeholder)
    entry.returnPressed.connect(on_enter)
    return entry
