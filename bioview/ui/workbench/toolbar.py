"""The workbench's toolbar, with its commands and exports, and the page that greets."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QApplication, QMenu, QToolButton, QWidget

from bioview.api.report import write_report
from bioview.api.tables import write_answers, write_clip_contributions, write_events
from bioview.recognition.results import JudgedClip
from bioview.ui.commands import command, tool_button
from bioview.ui.export import CSV, ask_path, export_panel
from bioview.ui.icons import icon
from bioview.ui.widgets import button, column, holding, label, row

if TYPE_CHECKING:
    from bioview.ui.workbench.window import Workbench

_BESIDE = Qt.ToolButtonStyle.ToolButtonTextBesideIcon
_WELCOME = (
    "Open or drop a folder of recordings: one with a labels.csv, one with a subfolder for each "
    "action, a public data set, or one that you have yet to label. Your files are never changed."
)


def welcome(choose_folder: Callable[[], None], choose_file: Callable[[], None]) -> QWidget:
    title, text = label("Why are two actions confused?", "title"), label(_WELCOME, "muted", True)
    text.setFixedWidth(480)
    folder = button("Open a folder…", choose_folder, role="primary")
    start = row(folder, button("Open a labels file…", choose_file), None)
    page = holding(row(None, column(None, title, text, start, None, spacing=14), None))
    page.setAutoFillBackground(True)
    return page


class Toolbar(QWidget):
    def __init__(self, bench: "Workbench", job_bars: Sequence[QWidget]) -> None:
        super().__init__()
        self._bench = bench
        command(bench, "Close", bench.close, "Ctrl+W")
        command(bench, "Quit", QApplication.closeAllWindows, "Ctrl+Q")
        command(bench, "Evaluate", bench.evaluate, "F5")
        self.reread = command(bench, "Read it again", bench.folder.read_again, "Ctrl+R")
        self.read_options = command(bench, "Units, axes and rate…", self._read_options)
        self.train = command(
            bench, "Train a model…", bench.train, "Ctrl+T", icon="model", short="Train a model…",
            about="Learn from every subject, save the model, and use it in the main window",
        )  # fmt: skip
        self.report = command(bench, "Report as HTML…", self._report, "Ctrl+E")
        self.cell = command(bench, "This cell's contributions as CSV…", self._cell_contributions)
        self.all = command(bench, "All contributions as CSV…", self._all_contributions)
        self.answers = command(bench, "Answers as CSV…", self._answers)
        self.events = command(bench, "Events as CSV…", self._events)
        self.page = command(bench, "This page as PNG or SVG…", self._page)
        opening = (
            command(bench, "Folder…", bench.folder.choose, "Ctrl+O"),
            command(bench, "Labels file…", bench.folder.choose_labels_file),
            *(self.reread, self.read_options),
        )
        exports = (self.report, self.page, self.cell, self.all, self.answers, self.events)
        menus = _menu_button("Open", "open", opening), _menu_button("Export", "save", exports)
        buttons = (*menus, tool_button(self.train, _BESIDE))
        for each in buttons:
            each.setIconSize(QSize(16, 16))
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(row(*job_bars, *buttons, margin=3, spacing=10))

    def refresh(self) -> None:
        survey, evaluation = self._bench.folder.survey, self._bench.evaluation
        for action in (self.reread, self.read_options, self.page):
            action.setEnabled(survey is not None)
        self.train.setEnabled(bool(survey and survey.data_set.takes) and not self._bench.busy)
        for action in (self.report, self.answers):
            action.setEnabled(evaluation is not None)
        self.events.setEnabled(bool(evaluation and evaluation.streams))
        for action in (self.cell, self.all):
            action.setEnabled(bool(evaluation and "skeleton" in evaluation.pathways))

    def _read_options(self) -> None:
        """For the whole folder, previewed on the file that is open in Labels."""
        self._bench.folder.choose_options(self._bench.labels.path)

    def _report(self) -> None:
        if evaluation := self._bench.evaluation:
            write = partial(write_report, idea=self._bench.why.what_if.tested_on(evaluation))
            self._save("report", {"html": "Web page"}, write, evaluation)

    def _cell_contributions(self) -> None:
        self._contributions(self._bench.confusions.clips)

    def _all_contributions(self) -> None:
        if evaluation := self._bench.evaluation:
            self._contributions(evaluation.clips)

    def _contributions(self, clips: Sequence[JudgedClip]) -> None:
        self._save("contributions", CSV, write_clip_contributions, clips)

    def _answers(self) -> None:
        if evaluation := self._bench.evaluation:
            self._save("answers", CSV, write_answers, evaluation.clips)

    def _events(self) -> None:
        streams = self._bench.evaluation.streams if self._bench.evaluation else ()
        events = [(each.take.recording.name, event) for each in streams for event in each.events]
        self._save("events", CSV, write_events, events)

    def _page(self) -> None:
        if page := self._bench.tabs.currentWidget():
            export_panel(page, "workbench")

    def _save(
        self, name: str, kinds: dict[str, str], write: Callable[..., None], content: object
    ) -> None:
        if path := ask_path(self._bench, f"Export the {name}", name, kinds):
            self._bench.save(path, lambda: write(content, path))


def _menu_button(text: str, icon_name: str, actions: Sequence[QAction]) -> QToolButton:
    result = QToolButton()
    menu = QMenu(result)
    menu.addActions(actions)
    result.setMenu(menu)
    result.setText(text)
    result.setIcon(icon(icon_name))
    result.setToolButtonStyle(_BESIDE)
    result.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return result
