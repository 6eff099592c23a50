"""Testing an idea: switch parts or phases off and rescore, or retrain without them."""

from dataclasses import replace

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QCheckBox, QWidget

from bioview.api.report import Idea
from bioview.api.summary import IDEA_CAUTION, NO_ANSWER
from bioview.core.arrays import Bools
from bioview.core.parts import PARTS, Span
from bioview.core.progress import tracked
from bioview.recognition.causes import cells_of, overlapping_parts, overlapping_spans, rescored
from bioview.recognition.results import Evaluation, JudgedClip, Recipe, phase_name
from bioview.ui.jobs import Job
from bioview.ui.selection import Selection
from bioview.ui.widgets import button, column, holding, label, row
from bioview.ui.workbench.cards import TextTable
from bioview.ui.workbench.ranges_view import Range, RangesView

_HINT = "To choose another, click a part or a cell."
_RETRAIN = "Train every fold again without what is switched off, and test it"
_RIVALS = 4


class WhatIf(QWidget):
    changed = pyqtSignal()
    retrain_asked = pyqtSignal(object)
    """With the `Recipe` to train by."""
    keep_asked = pyqtSignal(object)
    """With the retrained `Evaluation`, to work on from now on."""

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self._evaluation: Evaluation | None = None
        self._cell: list[JudgedClip] = []
        self._spans: tuple[Span, ...] = ()
        self._job: Job | None = None
        self._chosen_parts: set[int] = set()
        self._chosen_phases: set[Span] = set()
        self.outcomes: dict[str, Evaluation] = {}
        self.part_button = button("", self._toggle_part)
        self.phase_button = button("", self._toggle_phase)
        self.overlaps = QCheckBox("Also those that overlap it")
        self.overlaps.setToolTip("The arm and the whole body see the forearm's movement too.")
        self.overlaps.toggled.connect(self._rescore)
        self.restore_button = button("Switch all on", self._restore)
        self.retrain_button = button("Retrain without", self._retrain, _RETRAIN, "primary")
        self.keep_button = button("Go on with the retrained models", self._keep)
        self.listing, self.verdict = label("", "muted", True), label("", "heading", True)
        self.memberships, self.table = RangesView(), TextTable()
        self.table.setSelectionMode(TextTable.SelectionMode.NoSelection)
        self._caption = label(role="caption")
        self._caution = label(IDEA_CAUTION, "caption", True)
        chart = holding(column(self.memberships))
        chart.setFixedHeight(104)
        switches = column(self.part_button, self.phase_button, self.overlaps, self.listing)
        this_clip = column(self.verdict, self._caption, chart, spacing=2)
        actions = row(self.restore_button, self.retrain_button)
        all_clips = column(self.table, actions, self.keep_button, self._caution)
        self.setLayout(column(switches, this_clip, all_clips, None, margin=10, spacing=14))
        selection.changed.connect(self._show_switches)

    @property
    def parts(self) -> set[int]:
        """Those that are off."""
        return {each for part in self._chosen_parts for each in self._with_part(part)}

    @property
    def phases(self) -> set[Span]:
        return {each for phase in self._chosen_phases for each in self._with_phase(phase)}

    @property
    def off(self) -> Bools:
        return cells_of(self.parts, self.phases, self._spans)

    def set_cell(self, evaluation: Evaluation, clips: list[JudgedClip]) -> None:
        """What is switched off stays so from cell to cell, within one evaluation."""
        self._cell = clips
        if evaluation is self._evaluation:
            self._show_outcomes()
            return
        self._evaluation = evaluation
        self._spans = next((m.skeleton.spans for m in evaluation.models if m.skeleton), ())
        self.setEnabled(bool(self._spans))
        self._restore()

    def show_clip(self, before: JudgedClip, after: JudgedClip) -> None:
        still = "now " if after.answer != before.answer else "still " * bool(self.off.any())
        said = "rightly named" if after.is_right else "taken for"
        self.verdict.setText(f"This clip is {still}{said} {after.answer or NO_ANSWER}.")
        self._caption.setText("Memberships" + ", with a tail from before" * bool(self.off.any()))
        was, now = before.analysis.memberships, after.analysis.memberships
        ranges = [
            Range(name, min(old, new), new, max(old, new))
            for name, old, new in zip(
                before.analysis.actions, was.tolist(), now.tolist(), strict=True
            )
        ]
        named = (before.label.action, after.answer)
        ranges.sort(key=lambda each: (each.name not in named, -each.high))
        self.memberships.show_ranges(sorted(ranges[:_RIVALS], key=lambda each: -each.value))

    def show_retrained(self, retrained: Evaluation) -> None:
        """Unless the user has moved on to another idea meanwhile."""
        same_split = self._evaluation and retrained.split is self._evaluation.split
        if same_split and retrained.recipe == self._recipe():
            self.outcomes["Retrained"] = retrained
            self._show_outcomes()

    def tested_on(self, evaluation: Evaluation) -> Idea | None:
        """The comparison on show, if there is one and it belongs to this evaluation."""
        return self._idea() if evaluation is self._evaluation and len(self.outcomes) > 1 else None

    def _idea(self) -> Idea:
        return Idea(self._recipe().left_out, self._cell, dict(self.outcomes))

    def _phase(self) -> Span | None:
        span = self._selection.span
        return self._spans[span] if span is not None and span < len(self._spans) else None

    def _with_part(self, part: int) -> set[int]:
        return overlapping_parts(part) if self.overlaps.isChecked() else {part}

    def _with_phase(self, phase: Span) -> set[Span]:
        return overlapping_spans(phase, self._spans) if self.overlaps.isChecked() else {phase}

    def _toggle_part(self) -> None:
        if (part := self._selection.part) is not None:
            self._chosen_parts ^= (self._chosen_parts & self._with_part(part)) or {part}
            self._rescore()

    def _toggle_phase(self) -> None:
        if phase := self._phase():
            self._chosen_phases ^= (self._chosen_phases & self._with_phase(phase)) or {phase}
            self._rescore()

    def _restore(self) -> None:
        self._chosen_parts, self._chosen_phases = set(), set()
        self._rescore()

    def _rescore(self) -> None:
        """The clip on show follows at once, and all the others in the background."""
        if self._job:
            self._job.cancel()
        if (evaluation := self._evaluation) is None:
            return
        self.outcomes, off = {"As trained": evaluation}, self.off
        self._show_switches()
        self._show_outcomes()
        self.changed.emit()
        if off.any():  # Last, or its thread would slow all the above.
            clips = evaluation.clips
            self._job = Job(
                lambda progress: tuple(rescored(c, off) for c in tracked(clips, "", progress)), self
            )
            self._job.succeeded.connect(self._show_rescored)
            self._job.failed.connect(self.verdict.setText)
            self._job.start()

    def _show_rescored(self, clips: tuple[JudgedClip, ...]) -> None:
        self.outcomes["Switched off"] = replace(self.outcomes["As trained"], clips=clips)
        self._show_outcomes()

    def _recipe(self) -> Recipe:
        recipe = self._evaluation.recipe if self._evaluation else Recipe()
        phases = self.phases.union(recipe.without_spans)
        return replace(
            recipe,
            without_parts=tuple(sorted(self.parts.union(recipe.without_parts))),
            without_spans=tuple(span for span in self._spans if span in phases),
        )

    def _retrain(self) -> None:
        self.retrain_asked.emit(self._recipe())

    def _keep(self) -> None:
        self.keep_asked.emit(self.outcomes["Retrained"])

    def _show_switches(self) -> None:
        part, phase = self._selection.part, self._phase()
        for switch, name, is_off in (
            (self.part_button, "a part" if part is None else PARTS[part].label, part in self.parts),
            (self.phase_button, phase_name(phase) if phase else "a phase", phase in self.phases),
        ):
            switch.setText(f"Switch {'on' if is_off else 'off'}: {name}")
        self.part_button.setEnabled(part is not None)
        self.phase_button.setEnabled(phase is not None)
        any_off = bool(self.parts or self.phases)
        self.listing.setText(f"Off: {', '.join(self._recipe().left_out)}." if any_off else _HINT)
        self.restore_button.setEnabled(any_off)
        self._caution.setVisible(any_off)
        self.retrain_button.setEnabled(any_off and not self.off.all())

    def _show_outcomes(self) -> None:
        idea, rows = self._idea(), []
        for name, outcome in self.outcomes.items():
            overall = 100 * sum(clip.is_right for clip in outcome.clips) / len(outcome.clips)
            rows.append((name, idea.right_in_cell(outcome), f"{overall:.1f} %"))
        self.table.show_rows(("Named rightly", "This cell", "All clips"), rows)
        self.table.fit_rows()
        self.keep_button.setVisible("Retrained" in self.outcomes)
