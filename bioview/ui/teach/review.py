"""The takes of a lesson, with the buttons that keep, trim, drop, rename and undo."""

from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeySequence, QShortcut
from PyQt6.QtWidgets import QWidget

from bioview.core.errors import BioviewError
from bioview.ui.teach.asking import ask_name
from bioview.ui.teach.takes_view import TakesView
from bioview.ui.teach.teacher import Teacher
from bioview.ui.teach.trim import TrimDialog
from bioview.ui.widgets import button, column, row


class Review(QWidget):
    def __init__(self, teacher: Teacher) -> None:
        super().__init__()
        self._teacher = teacher
        self.view = TakesView(lambda take: teacher.lesson.recording(take))
        self.drop_button = button(
            "Drop", self._toggle, "Leave takes out, or keep them again (Delete)"
        )
        self.trim_button = button("Trim…", self._trim, "Move a take's start and end")
        self.rename_button = button("Rename…", self._rename, "Rename the chosen take's action")
        self.undo_button = button("Undo", self._undo, "Undo the last change to this lesson")
        buttons = row(
            self.drop_button, self.trim_button, self.rename_button, None, self.undo_button
        )
        self.setLayout(column(self.view, buttons))
        self.view.itemSelectionChanged.connect(self._show_choices)
        self.view.itemDoubleClicked.connect(self._trim)
        for key, act in (("Delete", self._toggle), ("Ctrl+Z", self._undo)):
            shortcut = QShortcut(QKeySequence(key), self)
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            shortcut.activated.connect(act)

    def refresh(self) -> None:
        takes = self._teacher.lesson.contents.takes
        if set(takes) != set(self.view.takes):
            self.view.show_takes(takes)
        self._show_choices()

    def _show_choices(self) -> None:
        chosen = self.view.chosen
        self.drop_button.setText("Keep" if chosen and not chosen[0].kept else "Drop")
        self.drop_button.setEnabled(bool(chosen))
        self.trim_button.setEnabled(len(chosen) == 1)
        self.rename_button.setEnabled(bool(chosen and chosen[0].action))
        self.undo_button.setEnabled(self._teacher.lesson.can_undo)

    def _toggle(self) -> None:
        if chosen := self.view.chosen:
            self._teacher.edit(partial(self._teacher.lesson.keep, chosen, not chosen[0].kept))

    def _undo(self) -> None:
        self._teacher.edit(self._teacher.lesson.undo)

    def _trim(self) -> None:
        teacher, lesson = self._teacher, self._teacher.lesson
        for take in self.view.chosen[:1]:
            try:
                dialog = TrimDialog(self, take, lesson.recording(take))
            except BioviewError as error:
                teacher.failed.emit(str(error))
                return
            trim = partial(lesson.trim, take)
            dialog.trimmed.connect(lambda *span_s, trim=trim: teacher.edit(partial(trim, *span_s)))
            dialog.open()

    def _rename(self) -> None:
        teacher, old = self._teacher, self.view.chosen[0].action or ""
        rename = partial(teacher.lesson.rename_action, old)
        ask_name(
            self, "The action's new name:", old, lambda new: teacher.edit(partial(rename, new))
        )
