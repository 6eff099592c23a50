"""Choosing whose lesson this is and what it adds to; saving its model; forgetting it."""

from functools import partial
from pathlib import Path

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QComboBox, QGridLayout, QSizePolicy, QWidget

from bioview.api import teach
from bioview.api.teach_lesson import OWN_MODEL, STARTER, Lesson
from bioview.core.errors import BioviewError
from bioview.ui.export import MODEL, ask_path
from bioview.ui.jobs import Job
from bioview.ui.teach import asking
from bioview.ui.teach.teacher import Teacher, new_lesson
from bioview.ui.widgets import button, label, row, tip

_BASES = {STARTER: "The starter's actions", None: "Nothing"}
_OTHER_BASE = "A folder of labelled recordings…"


class Visitors(QWidget):
    saved = pyqtSignal(str)
    chosen = pyqtSignal()
    """A new visitor, or what to add to. An action's name comes next."""

    def __init__(self, teacher: Teacher) -> None:
        super().__init__()
        self._teacher = teacher
        self._lessons = teach.lessons()
        self.names, self.bases = (
            _combo("Each visitor has a lesson of their own"),
            _combo("The actions that the new model also knows"),
        )
        self.names.activated.connect(lambda index: teacher.choose(self._lessons[index]))
        self.bases.activated.connect(self._choose_base)
        self.new_button = button("New…", self._ask_new, "Start a lesson for another visitor")
        self.forget_button = button("Forget…", self._ask_to_forget, "Delete all of this visitor")
        self.save_button = button("Save model…", self._ask_to_save, "Write a .bvmodel file")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(1, 1)
        grid.addWidget(label("Visitor", "muted"), 0, 0)
        grid.addLayout(row(self.names, self.new_button, self.forget_button), 0, 1)
        grid.addWidget(label("Add to", "muted"), 1, 0)
        grid.addLayout(row(self.bases, self.save_button), 1, 1)

    def refresh(self) -> None:
        lesson = self._teacher.lesson
        others = [each for each in self._lessons if each is not lesson and each.folder.is_dir()]
        self._lessons = [lesson, *others]
        self.names.clear()
        self.names.addItems([each.name for each in self._lessons])
        base = lesson.contents.base
        choices = _BASES | ({OWN_MODEL: "Your own model"} if lesson.has_own_model else {})
        choices.setdefault(base, Path(base or "").name)
        self.bases.clear()
        for value, text in choices.items():
            self.bases.addItem(text, value)
        self.bases.setCurrentIndex([*choices].index(base))
        self.bases.addItem(_OTHER_BASE)
        self.save_button.setEnabled(self._teacher.taught is not None)
        self.forget_button.setEnabled(lesson.folder.is_dir())

    def ask_for_base(self) -> None:
        asking.ask_data_folder(self, lambda folder: self._build_on(str(folder)))

    def save_model(self, path: Path) -> None:
        if taught := self._teacher.taught:
            save = partial(teach.save, self._teacher.lesson, taught.model, path)
            job = Job(lambda _: save(), self, saves=True)
            job.succeeded.connect(lambda _: self.saved.emit(f"Saved {path}."))
            job.failed.connect(self._teacher.failed)
            job.start()

    def _choose_base(self, index: int) -> None:
        if index == self.bases.count() - 1:
            self.refresh()
            self.ask_for_base()
        else:
            self._build_on(self.bases.itemData(index))

    def _build_on(self, base: str | None) -> None:
        self._teacher.edit(partial(self._teacher.lesson.build_on, base))
        self.chosen.emit()

    def _ask_new(self) -> None:
        asking.ask_name(self, "A name for the visitor:", new_lesson().name, self._start_lesson)

    def _start_lesson(self, name: str) -> None:
        """A name that is already in use goes back to that lesson."""
        try:
            lesson = Lesson(name, self._teacher.next_base())
        except BioviewError as error:
            self._teacher.failed.emit(str(error))
            return
        same = (each for each in self._lessons if each.name.casefold() == lesson.name.casefold())
        self._teacher.choose(next(same, lesson))
        self.chosen.emit()

    def _ask_to_forget(self) -> None:
        asking.ask_to_forget(self, self._teacher.lesson.name, self._teacher.forget)

    def _ask_to_save(self) -> None:
        if path := ask_path(self, "Save the taught model", self._teacher.lesson.name, MODEL):
            self.save_model(path)


def _combo(tooltip: str) -> QComboBox:
    combo = QComboBox()
    combo.setToolTip(tip(tooltip))
    combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    combo.setMinimumContentsLength(6)
    combo.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    if (choices := combo.view()) is not None:
        choices.setMinimumWidth(combo.fontMetrics().horizontalAdvance(_OTHER_BASE) + 24)
    return combo
