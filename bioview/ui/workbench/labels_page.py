"""Labelling: the files, the one that is open, and their subjects."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QKeySequence
from PyQt6.QtWidgets import QLayout, QWidget

from bioview.api.inputs import AS_FOUND
from bioview.api.survey import Survey
from bioview.core.events import Event, Label
from bioview.core.recording import Recording
from bioview.formats.app_labels import AppLabels
from bioview.formats.options import Ambiguous, ReadOptions
from bioview.formats.reading import read_original
from bioview.formats.subjects import plain_subject
from bioview.ui import theme
from bioview.ui.clip_player import ClipView
from bioview.ui.commands import command, tool_button
from bioview.ui.jobs import Job
from bioview.ui.widgets import button, column, entry, label, row
from bioview.ui.workbench.action_list import ActionList
from bioview.ui.workbench.cards import Card, Cell, TextTable
from bioview.ui.workbench.hotkeys import bind, key_button
from bioview.ui.workbench.label_book import LabelBook
from bioview.ui.workbench.label_editor import LabelEditor


class LabelsPage(QWidget):
    question_raised = pyqtSignal(object)
    """With the `Ambiguous` error of the file that was to be opened."""
    told = pyqtSignal(str)

    def __init__(self) -> None:
        super().__init__()
        self.path: Path | None = None
        self._names: dict[Path, str] = {}
        self._listed: list[Path] = []
        """The files that the search has left."""
        self._events: Mapping[Path | None, Sequence[Event]] = {}
        self._options, self._at_s = AS_FOUND, 0.0
        self._job: Job | None = None
        self.book = LabelBook(self)
        self.book.changed.connect(self._on_changed)
        self.files = TextTable()
        self.files.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.files.setSelectionMode(TextTable.SelectionMode.ExtendedSelection)
        self.files.row_changed.connect(lambda index: self._on_row(self._listed[index]))
        self.editor = LabelEditor(ClipView(), *self._history())
        self.editor.edited.connect(
            lambda what, new: self.book.edit(what, {self.path or Path(): new})
        )
        self.action_list = ActionList(self, self.book, self.editor)
        self.action_list.told.connect(self.told)
        self.subject = entry("Name or number", self._set_subject)
        self.subject.returnPressed.connect(self.files.setFocus)
        self.subject.editingFinished.connect(self._keep_typed_subject)
        self.search = entry("Search", self.files.setFocus)
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(lambda: self._list_files())
        files = column(self.files, self._file_controls(), spacing=0)
        self._files_card = Card("Files", files, self.search)
        self._editor_card = Card("Recording", self.editor.player)
        cards = row(spacing=5)
        cards.addWidget(self._files_card, 13)
        cards.addWidget(self._editor_card, 13)
        cards.addWidget(self.action_list, 8)
        layout = column(cards, self.editor, spacing=5)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.files)
        bind(self, "PgUp", lambda: self._step(-1))
        bind(self, "PgDown", lambda: self._step(1))

    def _history(self) -> list[QWidget]:
        history, keys, buttons = self.book.history, QKeySequence.StandardKey, []
        for name, act, standard, possible in (
            ("Undo", history.undo, keys.Undo, history.canUndoChanged),
            ("Redo", history.redo, keys.Redo, history.canRedoChanged),
        ):
            action = command(self, name, act, short=name)
            action.setShortcuts(standard)
            action.setToolTip(f"{name} ({action.shortcut().toString()})")
            action.setEnabled(False)
            possible.connect(action.setEnabled)
            buttons.append(tool_button(action, Qt.ToolButtonStyle.ToolButtonTextOnly))
        return [*buttons]

    def _file_controls(self) -> QLayout:
        whole = "The whole file is the action that is chosen on the right"
        revert = button("Back to the original labels", self._revert)
        return column(
            row(label("Subject of the selected", "muted"), self.subject, revert),
            row(
                key_button(self, "All one action", "W", self._label_whole, whole),
                key_button(self, "All background", "B", partial(self._empty, True), "No action"),
                key_button(self, "Leave out", "X", partial(self._empty, False), "Do not use it"),
            ),
            margin=10,
        )

    def show_survey(self, survey: Survey, options: ReadOptions, is_new: bool) -> None:
        """Of a new folder, or of the same one read again, whose edits can still be undone."""
        if is_new:
            self.path, self.action_list.names, self._listed = None, [], []
            self.book.history.clear()
            self._names = {}
            self.search.clear()
        reopen, self._options = options != self._options, options
        self._names = {file.path: survey.name_of(file.path) for file in survey.files}
        self.book.load(survey)
        self.action_list.refresh()
        self._list_files(keep=self.path)
        if self.path and self.path in self._names:
            if reopen:
                self._open(self.path)
            self._show_labels(self.path)

    def show_events(self, events: Mapping[Path | None, Sequence[Event]]) -> None:
        """Those of an evaluation, by file, to hold the labels against."""
        self._events = events
        self.editor.timeline.show_events(events.get(self.path, ()))

    def show_file(self, path: Path, at_s: float = 0.0) -> None:
        if path in self._names:
            if path not in self._listed:
                self.search.clear()
            self.files.pick(self._listed.index(path))
            self._at_s = at_s
            self.editor.show_moment(at_s)

    def _list_files(self, keep: Path | None = None) -> None:
        words = self.search.text().casefold().split()
        rows = {path: self._describe(path) for path in self._names}
        texts = {path: " ".join(map(str, cells)).casefold() for path, cells in rows.items()}
        self._listed = [
            path for path in rows if path == keep or all(word in texts[path] for word in words)
        ]
        self.files.show_rows(("File", "Subject", "Labels"), [rows[path] for path in self._listed])
        self.files.pick(self._listed.index(self.path) if self.path in self._listed else 0)
        self._count_files()

    def _count_files(self) -> None:
        edited = sum(file.is_edited for file in self.book.files.values())
        count = f"{len(self._listed):,} file{'s' * (len(self._listed) != 1)}"
        self._files_card.title.setText(count + f", {edited:,} edited" * bool(edited))

    def _describe(self, path: Path) -> tuple[Cell, str, Cell]:
        file = self.book.files[path]
        counts = Counter(label.action for label in file.labelled.labels)
        text = ", ".join(name + f" ({count})" * (count > 1) for name, count in counts.items())
        unlabelled = "(background)" if file.labelled.is_stream else "(not used)"
        return (
            Cell(self._names[path], ink=theme.ACCENT if file.is_edited else None),
            file.labelled.subject or "",
            Cell(text) if text else Cell(unlabelled, ink=theme.FAINT),
        )

    def _step(self, files: int) -> None:
        self.files.pick(min(max(self.files.currentIndex().row() + files, 0), len(self._listed) - 1))

    def _on_row(self, path: Path) -> None:
        if path != self.path:
            self._open(path)

    def _open(self, path: Path) -> None:
        if self._job:
            self._job.cancel()
        self.path, self._at_s, options = path, 0.0, self._options
        self._editor_card.title.setText(self._names[path])
        self.subject.setText(self.book.files[path].labelled.subject or "")
        self.editor.show_message("Reading…")
        self.show_events(self._events)
        self._job = Job(lambda _: read_original(path, options), self)
        self._job.succeeded.connect(self._show_recording)
        self._job.failed.connect(self._refuse)
        self._job.start()

    def _show_recording(self, recording: Recording) -> None:
        if self.path and self.path in self.book.files:
            file = self.book.files[self.path]
            self.editor.show_recording(recording, file.flags)
            self.editor.show_labels(file.labelled)
            self.editor.show_moment(self._at_s)

    def _refuse(self, message: str) -> None:
        self.editor.show_message(message)
        if self._job and isinstance(self._job.error, Ambiguous) and self.isVisible():
            self.question_raised.emit(self._job.error)

    def _on_changed(self, paths: list[Path]) -> None:
        """It shows a changed file, so that an undo never happens out of sight."""
        rows = {path: index for index, path in enumerate(self._listed)}
        for path in rows.keys() & paths:
            self.files.show_row(rows[path], self._describe(path))
        self._count_files()
        self.action_list.refresh()
        if self.path and self.path in paths:
            self._show_labels(self.path)
        elif paths:
            self.show_file(paths[0])

    def _show_labels(self, path: Path) -> None:
        labelled = self.book.files[path].labelled
        self.editor.show_labels(labelled)
        self.subject.setText(labelled.subject or "")

    def _edit_selected(self, what: str, change: Callable[[AppLabels], AppLabels | None]) -> None:
        selected = (self.book.files[self._listed[index]] for index in self.files.picked_rows())
        self.book.edit(what, {file.path: change(file.labelled) for file in selected})

    def _set_subject(self) -> None:
        self.subject.setModified(False)
        if subject := plain_subject(self.subject.text()):
            self._edit_selected("setting a subject", lambda old: replace(old, subject=subject))

    def _keep_typed_subject(self) -> None:
        if self.subject.isModified():
            self._set_subject()

    def _label_whole(self) -> None:
        if action := self.editor.timeline.action:
            whole = (Label(action, 0.0, 0.0),)  # A clip's label takes its length from the file.
            self._edit_selected("labelling", lambda old: AppLabels(whole, old.subject, False))
        else:
            self.action_list.ask_for_one()

    def _empty(self, is_stream: bool) -> None:
        self._edit_selected("removing labels", lambda old: AppLabels((), old.subject, is_stream))

    def _revert(self) -> None:
        self._edit_selected("going back to the original labels", lambda _: None)
