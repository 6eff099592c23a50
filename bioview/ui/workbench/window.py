"""The workbench's window: five steps, and the work that leads from one to the next."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtGui import QCloseEvent
from PyQt6.QtWidgets import QMainWindow, QStackedWidget, QTabWidget, QWidget

from bioview.api.evaluate import evaluate
from bioview.api.inputs import AS_FOUND, training_data
from bioview.api.survey import Survey
from bioview.core.progress import Progress
from bioview.formats.model_file import save_model
from bioview.formats.options import ReadOptions
from bioview.recognition.evaluation import cross_validate, train_by
from bioview.recognition.model import Model
from bioview.recognition.results import Evaluation, JudgedClip, Recipe
from bioview.ui import theme
from bioview.ui.commands import command
from bioview.ui.drops import Drops
from bioview.ui.export import MODEL, ask_path
from bioview.ui.jobs import Job, JobBar
from bioview.ui.notice import Notice
from bioview.ui.workbench.confusions_page import ConfusionsPage
from bioview.ui.workbench.data_page import DataPage
from bioview.ui.workbench.folder import Folder
from bioview.ui.workbench.labels_page import LabelsPage
from bioview.ui.workbench.scores_page import ScoresPage
from bioview.ui.workbench.toolbar import Toolbar, welcome
from bioview.ui.workbench.why_page import WhyPage

_TITLE = "bioview workbench"
_TAB_STYLE = f"""
QTabBar::tab {{ padding: 10px 16px; }}
QTabBar::tab:disabled {{ color: {theme.mixed(theme.FAINT, theme.BACKGROUND, 0.45).name()}; }}
"""
_STEPS = ("Data", "Labels", "Evaluate", "Confusions", "Why")


class Workbench(QMainWindow):
    model_ready = pyqtSignal(object)
    """With a `Model` that was just trained and saved."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.evaluation: Evaluation | None = None
        self._evaluated: object = None
        self._working: Job | None = None
        self.notice, self.work_bar = Notice(self), JobBar()
        self.folder = Folder(self, self.notice)
        self.data, self.labels, self.scores = DataPage(), LabelsPage(), ScoresPage()
        self.confusions, self.why = ConfusionsPage(), WhyPage()
        self._first = QStackedWidget()
        self._first.addWidget(welcome(self.folder.choose, self.folder.choose_labels_file))
        self._first.addWidget(self.data)
        self.tabs = QTabWidget()
        self.tabs.setStyleSheet(_TAB_STYLE)
        pages = (self._first, self.labels, self.scores, self.confusions, self.why)
        for step, (page, title) in enumerate(zip(pages, _STEPS, strict=True)):
            self.tabs.addTab(page, f"{step + 1}   {title}")
            command(self, title, partial(self._go_to, step), f"Ctrl+{step + 1}")
        self.setCentralWidget(self.tabs)
        self.toolbar = Toolbar(self, [self.folder.bar, self.work_bar])
        self.tabs.setCornerWidget(self.toolbar)
        self._connect()
        self.setWindowTitle(_TITLE)
        Drops(self, lambda paths: self.open_folder(paths[0]))
        self.resize(1340, 700)
        self.show_evaluation(None)

    def _connect(self) -> None:
        self.folder.was_read.connect(self._show_survey)
        self.work_bar.cancelled.connect(self._enable)
        self.tabs.currentChanged.connect(self._on_step)
        self.data.file_asked.connect(self._show_file)
        self.data.evaluation_asked.connect(self.evaluate)
        self.scores.file_asked.connect(self._show_file)
        self.labels.question_raised.connect(self.folder.ask)
        self.labels.told.connect(self.notice.tell)
        self.labels.book.changed.connect(self._on_edit)
        self.labels.book.reread_needed.connect(self.folder.read_again)
        self.labels.book.failed.connect(self.notice.warn)
        self.scores.bar.run_asked.connect(self.evaluate)
        self.scores.confusion_picked.connect(self._show_confusion)
        self.confusions.why_asked.connect(lambda: self.tabs.setCurrentWidget(self.why))
        self.confusions.relabel_asked.connect(self._relabel)
        self.why.what_if.retrain_asked.connect(self._retrain)
        self.why.what_if.keep_asked.connect(self._keep)

    def open_folder(self, path: Path, options: ReadOptions = AS_FOUND) -> None:
        self.folder.open(path, options)

    def _show_survey(self, found: Survey, is_new: bool) -> None:
        if is_new:
            self.notice.hide()
            self.work_bar.cancel()
            self.show_evaluation(None)
            self.scores.bar.forget_choices()
            self.setWindowTitle(f"{found.path.resolve().name} - {_TITLE}")
            self._first.setCurrentWidget(self.data)
            self.tabs.setCurrentWidget(self._first if found.data_set.takes else self.labels)
        self.data.show_survey(found)
        self.labels.show_survey(found, self.folder.options, is_new)
        self.scores.bar.offer(found.data_set)
        self._enable()

    def _on_edit(self) -> None:
        self.folder.note_edit()
        self._enable()

    def _go_to(self, step: int) -> None:
        if self.tabs.isTabEnabled(step):
            self.tabs.setCurrentIndex(step)

    def _on_step(self) -> None:
        page = self.tabs.currentWidget()
        if page is not None and page in (self.labels, self.confusions):
            page.setFocus()
        if self.folder.is_stale and page is not self.labels:
            self.folder.read_again()
        if page is self.why and self.evaluation:
            if self.confusions.clip is None:
                self.confusions.show_confusion(0)
            if self.confusions.clip:
                self.why.show_cell(self.evaluation, self.confusions.clips, self.confusions.clip)
        self._enable()

    def _show_file(self, path: Path, at_s: float) -> None:
        self.tabs.setCurrentWidget(self.labels)
        self.labels.show_file(path, at_s)

    def _relabel(self, clip: JudgedClip) -> None:
        if path := clip.take.recording.path:
            self._show_file(path, clip.label.start_s)

    def _show_confusion(self, rank: int) -> None:
        self.confusions.show_confusion(rank)
        self.tabs.setCurrentWidget(self.confusions)

    @property
    def busy(self) -> bool:
        return self._working is not None and self._working.wanted

    def work(
        self, stage: str, work: Callable[[Progress], Any], then: Callable[[Any], object]
    ) -> None:
        """One long job at a time."""
        if self.busy:
            self.notice.tell("Other work is under way. Wait for it, or cancel it.")
            return
        self.notice.hide()
        self._working = job = Job(work, self)
        job.succeeded.connect(then)
        job.failed.connect(self.notice.warn)
        job.finished.connect(self._enable)
        self.work_bar.watch(job, stage).start()
        self._enable()

    def save(self, path: Path, write: Callable[[], None]) -> None:
        job = Job(lambda _: write(), self, saves=True)
        job.succeeded.connect(lambda: self.notice.tell(f"Saved {path}."))
        job.failed.connect(self.notice.warn)
        self.notice.tell(f"Saving {path}…")
        job.start()

    def evaluate(self) -> None:
        if self.folder.survey is None:
            return
        self.tabs.setCurrentWidget(self.scores)
        path, options = self.folder.survey.path, self.folder.options
        chosen = self.scores.bar.settings()
        if chosen.problem:
            self.notice.warn(chosen.problem)
            return

        def work(progress: Progress) -> Evaluation:
            return evaluate(
                path,
                test_subjects=chosen.test_subjects,
                leave_one_out=chosen.test_subjects is None,
                preset=chosen.preset,
                pathways=chosen.pathways,
                options=options,
                progress=progress,
            )

        def show(evaluation: Evaluation) -> None:
            self._evaluated = version
            self.show_evaluation(evaluation)

        version = self._version()
        self.work("Evaluating", work, show)

    def _version(self) -> object:
        """Of the labels, and of the way in which the files are read."""
        return self.labels.book.version, self.folder.options

    def _retrain(self, recipe: Recipe) -> None:
        if before := self.evaluation:

            def work(progress: Progress) -> Evaluation:
                after = cross_validate(before.split, recipe, before.seed, progress)
                return replace(after, source=before.source, skipped=before.skipped)

            self.work("Retraining", work, self.why.what_if.show_retrained)

    def _keep(self, retrained: Evaluation) -> None:
        self.show_evaluation(retrained)
        self.tabs.setCurrentWidget(self.scores)

    def show_evaluation(self, evaluation: Evaluation | None) -> None:
        self.evaluation = evaluation
        streams = evaluation.streams if evaluation else ()
        self.labels.show_events({each.take.recording.path: each.events for each in streams})
        self.scores.show_evaluation(evaluation)
        self.confusions.show_evaluation(evaluation)
        if evaluation and self.tabs.currentWidget() is self.why:
            self._on_step()
        self._enable()

    def train(self) -> None:
        """On every subject, and without what the evaluation on show was trained without."""
        if self.folder.survey is None:
            return
        path, options = self.folder.survey.path, self.folder.options
        chosen = self.scores.bar.settings()
        recipe = self.evaluation.recipe if self.evaluation else Recipe()
        recipe = replace(recipe, preset=chosen.preset, pathways=chosen.pathways)
        output = ask_path(self, "Save the model", path.resolve().stem, MODEL)
        if output is None:
            return

        def work(progress: Progress) -> Model:
            data_set = training_data(path, options, None, recipe.preset, recipe.pathways, progress)
            model = train_by(recipe, data_set.takes, progress)
            save_model(model, output)
            return model

        def announce(model: Model) -> None:
            without = f", without {', '.join(recipe.left_out)}" if recipe.left_out else ""
            self.notice.tell(f"Saved {output}: {len(model.actions)} actions{without}.")
            self.model_ready.emit(model)

        self.work("Training", work, announce)

    def _enable(self) -> None:
        needs = (self.folder.survey, self.folder.survey, self.evaluation, self.evaluation)
        for step, need in enumerate(needs, 1):
            self.tabs.setTabEnabled(step, need is not None)
        self.scores.show_busy(self.busy)
        outdated = self.evaluation is not None and self._version() != self._evaluated
        self.scores.bar.outdated.setVisible(outdated)
        self.toolbar.refresh()

    def closeEvent(self, event: QCloseEvent | None) -> None:
        self.folder.bar.cancel()
        self.work_bar.cancel()
        super().closeEvent(event)
