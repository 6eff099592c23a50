"""The timeline of one recording, and the keys that label it."""

from dataclasses import replace

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QWidget

from bioview.core.events import Label
from bioview.core.recording import Recording
from bioview.formats.app_labels import AppLabels
from bioview.formats.quality import Flag
from bioview.ui.clip_player import ClipView, Clock
from bioview.ui.widgets import column
from bioview.ui.workbench.cards import Card
from bioview.ui.workbench.hotkeys import bind, key_button
from bioview.ui.workbench.label_timeline import SHORTEST_LABEL_S, LabelTimeline

_NEW_LABEL_S = 1.0


class LabelEditor(QWidget):
    edited = pyqtSignal(str, object)
    """What was done, and the file's new `AppLabels`."""
    action_needed = pyqtSignal()

    def __init__(self, player: ClipView, *controls: QWidget) -> None:
        super().__init__()
        self.labelled = AppLabels((), is_stream=False)
        self.player = player
        self.timeline = LabelTimeline()
        self.timeline.edited.connect(lambda labels: self._commit("dragging a label", labels))
        self.clock = Clock(self, playing=False)
        self.clock.moved.connect(self.player.show_time)
        self.clock.moved.connect(self.timeline.set_playhead)
        self.timeline.scrubbed.connect(self.clock.scrub)
        self.timeline.picked.connect(self._show_status)
        edge = "Of the selected label, or of a new one"
        buttons = (
            self.clock.button,
            key_button(self, "Start here", "I", self.mark_start, edge),
            key_button(self, "End here", "O", self.mark_end, edge),
            key_button(self, "Remove", "Del", self.remove, "Remove the selected label"),
        )
        card = Card("Labels", self.timeline, *controls, before=buttons)
        self._status = card.title
        self._status.setProperty("role", "muted")
        self.setLayout(column(card))
        bind(self, "Space", self.clock.toggle)
        bind(self, "Backspace", self.remove)
        bind(self, "Esc", lambda: self.timeline.select(None))
        bind(self, "N", lambda: self.go_to_label(1))
        bind(self, "P", lambda: self.go_to_label(-1))
        bind(self, "Shift+Left", lambda: self.step(-10))
        bind(self, "Shift+Right", lambda: self.step(10))
        bind(self, "Left", lambda: self.step(-1))
        bind(self, "Right", lambda: self.step(1))

    def show_message(self, text: str) -> None:
        self.player.show_message(text)
        self.timeline.show_message(" ")
        self._status.setText("")

    def show_recording(self, recording: Recording, flags: tuple[Flag, ...]) -> None:
        self.player.show_recording(recording)
        self.timeline.show_message("")
        self.timeline.set_range(0, recording.duration_s)
        self.timeline.show_flags([(flag.start_s, flag.end_s, flag.message) for flag in flags])
        self.timeline.select(None)
        self.clock.loop(0, recording.duration_s)

    def show_moment(self, time_s: float) -> None:
        """A label that starts there is selected."""
        self.clock.move_to(time_s)
        for index, label in enumerate(self.labelled.labels):
            if self.player.recording and label.start_s == time_s:
                self.timeline.select(index)

    def show_labels(self, labelled: AppLabels) -> None:
        if (recording := self.player.recording) is None:
            return
        labels, selected = labelled.labels, self.timeline.selected
        if labels and not labelled.is_stream:
            labels, selected = (Label(labels[0].action, 0.0, recording.duration_s),), 0
        self.labelled = replace(labelled, labels=labels)
        self.timeline.show_labels(labels)
        self.timeline.select(selected if selected is not None and selected < len(labels) else None)

    def _show_status(self) -> None:
        if (label := self._selected()) and self.labelled.is_stream:
            self._status.setText(f"{label.action}, {label.start_s:.2f} to {label.end_s:.2f} s")
        else:
            self._status.setText(_status(self.labelled))

    def step(self, frames: int) -> None:
        if recording := self.player.recording:
            index = min(max(recording.index_at(self.clock.time_s) + frames, 0), len(recording) - 1)
            self.clock.scrub(float(recording.time_s[index]))

    def go_to_label(self, direction: int) -> None:
        """Select the next label that starts after the playhead, or the last before it."""
        now = (self.clock.time_s, -1 if self.timeline.selected is None else self.timeline.selected)
        starts = sorted((label.start_s, index) for index, label in enumerate(self.labelled.labels))
        beyond = [
            each for each in starts[::direction] if each != now and (each > now) == (direction > 0)
        ]
        if beyond and self.player.recording:
            start_s, index = beyond[0]
            self.timeline.select(index)
            self.clock.scrub(start_s)

    def mark_start(self) -> None:
        """Past the selected label's end, it starts the next one: so I, O, I, O labels a stream."""
        now_s, label = self.clock.time_s, self._selected()
        if label and now_s <= label.end_s - SHORTEST_LABEL_S:
            self._replace("moving a start", replace(label, start_s=now_s))
        else:
            self._add(now_s, now_s + _NEW_LABEL_S)

    def mark_end(self) -> None:
        now_s, label = self.clock.time_s, self._selected()
        if label and now_s >= label.start_s + SHORTEST_LABEL_S:
            self._replace("moving an end", replace(label, end_s=now_s))
        else:
            self._add(now_s - _NEW_LABEL_S, now_s)

    def relabel(self, action: str) -> None:
        if label := self._selected():
            self._replace("relabelling", replace(label, action=action))

    def remove(self) -> None:
        if self._selected():
            self._replace("removing a label")
            self.timeline.select(None)

    def _selected(self) -> Label | None:
        index, labels = self.timeline.selected, self.labelled.labels
        if self.player.recording is None or index is None or index >= len(labels):
            return None
        return labels[index]

    def _add(self, start_s: float, end_s: float) -> None:
        first_s, last_s = self.timeline.range_s
        label = Label(self.timeline.action, max(start_s, first_s), min(end_s, last_s))
        if self.player.recording and label.start_s < label.end_s:
            self.timeline.selected = len(self.labelled.labels)
            self._commit("adding a label", (*self.labelled.labels, label))

    def _replace(self, what: str, *new: Label) -> None:
        index, labels = self.timeline.selected or 0, self.labelled.labels
        self._commit(what, (*labels[:index], *new, *labels[index + 1 :]))

    def _commit(self, what: str, labels: tuple[Label, ...]) -> None:
        if all(label.action for label in labels):
            whole = [(label.start_s, label.end_s) for label in labels] == [self.timeline.range_s]
            is_stream = bool(labels) and (self.labelled.is_stream or not whole)
            self.edited.emit(what, AppLabels(labels, self.labelled.subject, is_stream))
        else:
            self.action_needed.emit()
        self.show_labels(self.labelled)  # Takes back a drag that was refused.


def _status(labelled: AppLabels) -> str:
    if labelled.is_stream:
        return "Unlabelled time is background." if labelled.labels else "All of it is background."
    return (
        "The whole file is one action." if labelled.labels else "Drag along the lane to label it."
    )
