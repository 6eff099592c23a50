"""Why one action and not another: a signed map, linked to the hierarchy, skeleton and timeline."""

import numpy as np
from PyQt6.QtWidgets import QComboBox, QWidget

from bioview.core.parts import Span
from bioview.recognition.causes import Case, case_for, rescored, rivals
from bioview.recognition.results import Evaluation, JudgedClip, answer
from bioview.ui.clip_player import ClipView, Clock
from bioview.ui.heatmap import Heatmap
from bioview.ui.hierarchy_view import HierarchyView
from bioview.ui.selection import Selection
from bioview.ui.widgets import ElidedLabel, column, holding, label, row
from bioview.ui.workbench.cards import Card
from bioview.ui.workbench.clip_timeline import ClipTimeline
from bioview.ui.workbench.what_if import WhatIf

_MOSTLY = 0.5
_NOTABLE_LOSS = 0.1
_NO_CASE = "There is no map. It takes a skeleton, and two actions that the model has learned."


class WhyPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.clips: list[JudgedClip] = []
        self.case: Case | None = None
        self._playing: JudgedClip | None = None
        self._asked_about: JudgedClip | None = None
        self.selection = Selection()
        self.selection.changed.connect(self._show_phase)
        self.action, self.versus, self.scope = _box(), _box(), _box()
        self.action.activated.connect(self._explain)
        self.versus.activated.connect(self._explain)
        self.scope.activated.connect(self._play)
        self.finding = ElidedLabel()
        self.player = ClipView(self.selection, upright=True)
        self.hierarchy = HierarchyView(self.selection)
        self.heatmap = Heatmap(self.selection)
        self.what_if = WhatIf(self.selection)
        self.what_if.changed.connect(self._explain)
        self.clock = Clock(self)
        self.clock.moved.connect(self._show_time)
        self.timeline = ClipTimeline(self.clock)
        self.timeline.scrubbed.connect(self._follow_scrubbing)
        self._lay_out()

    def _lay_out(self) -> None:
        words = [label(text, "heading") for text in ("Why", "and not", "in")]
        question = row(words[0], self.action, words[1], self.versus, words[2], self.scope, None)
        top = holding(column(question, self.finding, margin=10))
        bottom = holding(row(self.clock.button, self.timeline, spacing=0))
        middle = row(spacing=5)
        for card, share in (
            (Card("Skeleton", self.player), 8),
            (Card("Parts", self.hierarchy), 7),
            (Card("Parts by phase", self.heatmap), 9),
            (Card("Test an idea", self.what_if, scrolls=True), 8),
        ):
            middle.addWidget(card, share)
        for strip in (top, bottom):
            strip.setAutoFillBackground(True)
        layout = column(top, middle, bottom, spacing=5)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    @property
    def chosen(self) -> list[JudgedClip]:
        """The whole cell, or the one clip that is being asked about."""
        index = self.scope.currentIndex()
        return self.clips[index - 1 : index] if index > 0 else self.clips

    def show_cell(self, evaluation: Evaluation, clips: list[JudgedClip], clip: JudgedClip) -> None:
        """`clip` is the one to play while the whole cell is explained."""
        if clips is self.clips and clip is self._asked_about:
            return
        self.clips, self._playing, self._asked_about = clips, clip, clip
        self.selection.clear()
        pair = rivals(clips)
        for box, name in ((self.action, pair[0]), (self.versus, pair[-1])):
            box.clear()
            box.addItems(evaluation.actions)
            box.setCurrentIndex(evaluation.actions.index(name))
        self.scope.clear()
        self.scope.addItems([f"the whole cell ({len(clips)})", *(each.name for each in clips)])
        self.what_if.set_cell(evaluation, clips)
        self._play()
        if self.case and (strongest := self.case.strongest()):
            self.selection.select(*strongest)

    def _play(self) -> None:
        if self.scope.currentIndex() > 0:
            self._playing = self.chosen[0]
        if clip := self._playing:
            self.player.show_recording(clip.recording)
            self.player.skeleton.caption = clip.name
            self.timeline.show_clip(clip)
            self._explain()
            self._show_phase()

    def _explain(self) -> None:
        if self._playing is None:
            return
        off = self.what_if.off
        playing = rescored(self._playing, off)
        self.what_if.show_clip(self._playing, playing)
        self.timeline.show_answer(playing)
        clips = [rescored(clip, off) for clip in self.chosen]
        self.case = case = case_for(clips, self.action.currentText(), self.versus.currentText())
        for view in (self.heatmap, self.hierarchy):
            view.show_message("" if case else _NO_CASE)
        doubts = _shared(clips) if len(clips) > 1 else _judged(playing)
        remarks = (_finding(case) if case else "", doubts, _votes(playing))
        self.finding.setText(" ".join(filter(None, remarks)))
        if case:
            quantity = f"Orange: {case.action}. Blue: {case.versus}"
            self.heatmap.show_cells(case.cells, case.explanation.spans, quantity, True, off)
            silent = {*case.explanation.lost_parts, *np.flatnonzero(off.all(axis=1)).tolist()}
            self.hierarchy.show_contributions(case.cells.sum(axis=1), silent)
        self._show_time(self.clock.time_s)

    def _stretch_s(self, span: Span) -> tuple[float, float]:
        """In the performance nearest to the playhead, where the clip holds several."""
        judged_s = self._playing.judged_s if self._playing else (self.timeline.range_s,)
        now_s = self.clock.time_s
        start_s, end_s = min(judged_s, key=lambda ends: max(ends[0] - now_s, now_s - ends[1]))
        return start_s + span.start * (end_s - start_s), start_s + span.end * (end_s - start_s)

    def _spans_at(self, time_s: float) -> list[int]:
        spans = self.case.explanation.spans if self.case else ()
        stretches_s = enumerate(map(self._stretch_s, spans))
        return [index for index, (start_s, end_s) in stretches_s if start_s <= time_s <= end_s]

    def _selected_s(self) -> tuple[float, float] | None:
        span = self.selection.span
        spans = self.case.explanation.spans if self.case else ()
        return self._stretch_s(spans[span]) if span is not None and spans else None

    def _show_phase(self) -> None:
        self.timeline.set_highlight(stretch_s := self._selected_s())
        if stretch_s and not stretch_s[0] <= self.clock.time_s <= stretch_s[1]:
            self.clock.move_to(sum(stretch_s) / 2)

    def _follow_scrubbing(self, time_s: float) -> None:
        """The selected cell moves along its row, at its own scale."""
        if self.case and (selected := self.selection.span) is not None:
            spans = self.case.explanation.spans
            for span in self._spans_at(time_s):
                if spans[span].scale == spans[selected].scale:
                    self.selection.select(self.selection.part, span)

    def _show_time(self, time_s: float) -> None:
        self.player.show_time(time_s)
        self.timeline.set_highlight(self._selected_s())
        now = self._spans_at(time_s)
        by_part = self.case.cells[:, now].sum(axis=1) if self.case and now else None
        self.player.skeleton.show_contributions(by_part)


def _box() -> QComboBox:
    box = QComboBox()
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(24)
    return box


def _finding(case: Case) -> str:
    if case.action == case.versus:
        return "Choose two different actions."
    verb = "leads" if case.margin >= 0 else "trails"
    reasons = f"For it: {case.reason()}. Against it: {case.reason(against=True)}."
    return f"{case.action} {verb} by {abs(case.margin):.3f}. {reasons}"


def _shared(clips: list[JudgedClip]) -> str:
    """What the clips of a cell have in common may be the cause, rather than the actions."""
    if lost := sum(clip.lost_share > _NOTABLE_LOSS for clip in clips):
        return f"The body is partly lost in {lost} of these {len(clips)} clips."
    subject, *others = {clip.take.subject for clip in clips}
    return f"All {len(clips)} clips are of subject {subject}." if subject and not others else ""


def _judged(clip: JudgedClip) -> str:
    """What was lost, or cut off as rest, may be the very thing that tells two actions apart."""
    if clip.lost_share > _NOTABLE_LOSS:
        return f"The body is lost in {100 * clip.lost_share:.0f} % of this clip."
    judged_s = sum(end_s - start_s for start_s, end_s in clip.judged_s)
    if len(clip.judged_s) > 1:
        return f"This clip was read as {len(clip.judged_s)} repeats."
    if judged_s < _MOSTLY * (clip.label.end_s - clip.label.start_s):
        return f"Only {judged_s:.1f} s of this clip was judged."
    return ""


def _votes(clip: JudgedClip) -> str:
    if len(clip.analysis.evidence) < 2:
        return ""
    votes = (f"{name} says {answer(clip.analysis, name)}" for name in clip.analysis.evidence)
    return f"Of this clip, {', '.join(votes)}."
