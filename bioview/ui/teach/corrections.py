"""Timeline menu entries that turn a miss or a false alarm into a training example."""

from collections.abc import Callable, Sequence
from functools import partial

from PyQt6.QtWidgets import QMenu

from bioview.core.events import Event, Label
from bioview.core.recording import Recording
from bioview.recognition.take_cuts import LONGEST_TAKE_S
from bioview.recognition.teaching_rounds import Example, example_at, example_between
from bioview.ui.widgets import literal

_LEAD_IN_S = 1.0

Stretch = Callable[[float, float], Recording]
Correction = Callable[[Stretch], Example]


def add_entries(
    menu: QMenu,
    item: Label | Event | None,
    time_s: float,
    actions: Sequence[str],
    correct: Callable[[Correction], None],
) -> None:
    def offer(text: str, correction: Correction) -> None:
        menu.addAction(literal(text), partial(correct, correction))

    if isinstance(item, Label):
        offer(f"Missed: learn this as {item.action}", partial(_labelled, item))
        return
    if item is not None:
        offer("False alarm: learn to ignore this", partial(_false_alarm, item))
        time_s = item.decided_s
    for action in actions:
        if item is None or action != item.action:
            offer(
                f"{'Wrong' if item else 'Missed'}: this was {action}", partial(_at, action, time_s)
            )


def _labelled(label: Label, stretch: Stretch) -> Example:
    around = stretch(label.start_s - LONGEST_TAKE_S, label.end_s + LONGEST_TAKE_S)
    return example_between(label.action, around, label.start_s, label.end_s)


def _false_alarm(event: Event, stretch: Stretch) -> Example:
    """All that the recogniser saw of it, which begins before the event does."""
    start_s, end_s = event.start_s - _LEAD_IN_S, event.end_s + _LEAD_IN_S / 2
    return Example(None, stretch(start_s, end_s), start_s, end_s)


def _at(action: str, time_s: float, stretch: Stretch) -> Example:
    return example_at(action, stretch(time_s - LONGEST_TAKE_S, time_s + LONGEST_TAKE_S), time_s)
