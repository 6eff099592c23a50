"""Teaching, with MSRC-12's people as the visitors: the cuts, the warnings, the events, the time.

    python -m benchmarks.teaching [accuracy]

By default it times retraining. Teaching was developed on people 1, 2, 3, 6 and 8, so accuracy is
reported on the others.
"""

import os
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import combinations
from math import inf

from benchmarks.measuring import timed
from benchmarks.peers import SlidingPeer
from benchmarks.public_sets import takes_of
from bioview.api.teach import teach
from bioview.api.teach_lesson import STARTER, Lesson
from bioview.core.events import Event, Label
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.recognition.events import find_events
from bioview.recognition.scoring import EventScore, score_events
from bioview.recognition.take_cuts import cut_takes
from bioview.recognition.teaching_likeness import alike_pairs
from bioview.recognition.teaching_rounds import example_between
from bioview.skeleton.movements import bursts

REPORTED, TIMED = ("5", "7", "9"), ("3",)
PEER = "sliding MiniRocket"
WAYS = {"on their own": None, "added to the starter's": STARTER, PEER: None}
TAUGHT = ("push_right", "throw", "change_weapon", "wind_up")
"""Gestures that the starter does not know."""
LATE_S = 0.7
"""The authors marked one instant of each gesture, and often just after its end."""

Span = tuple[float, float]


def marks_in(span: Span, take: Take) -> list[Label]:
    return [
        x for x in take.labels if span[0] - 0.1 <= (x.start_s + x.end_s) / 2 <= span[1] + LATE_S
    ]


def clean_cuts(take: Take) -> list[Span]:
    """Those that a teacher would keep."""
    return [span for span in cut_takes(take.recording) if len(marks_in(span, take)) == 1]


def report_cuts(takes: list[Take]) -> None:
    total = sum(len(take.labels) for take in takes)
    print(f"| cutter | of {total} gestures, a take of their own | merged | takes of nothing |")
    print("| --- | --- | --- | --- |")
    cutters = {"bioview": cut_takes, "by speed alone": lambda r: bursts(r.time_s, r.body_m)}
    for name, cut in cutters.items():
        marks = [marks_in(span, take) for take in takes for span in cut(take.recording)]
        alone = len({id(found[0]) for found in marks if len(found) == 1})
        merged = sum(len(found) for found in marks if len(found) > 1)
        print(f"| {name} | {alone / total:.1%} | {merged / total:.1%} | {marks.count([])} |")


def report_warnings(people: list[list[Take]]) -> None:
    tally: Counter[str] = Counter()
    for takes in people:
        clips = {
            t.labels[0].action: [t.recording.between(*s) for s in clean_cuts(t)] for t in takes
        }
        clips = {action: own for action, own in clips.items() if len(own) >= 6}
        for own in clips.values():
            tally.update(same=1, caught=len(alike_pairs({"a": own[:3], "b": own[3:6]})))
        for first, second in combinations(clips.values(), 2):
            tally.update(other=1, wrong=len(alike_pairs({"a": first[:3], "b": second[:3]})))
    print("\n| three takes each of | pairs | warned as too alike |\n| --- | --- | --- |")
    print(f"| the same gesture | {tally['same']} | {tally['caught'] / tally['same']:.1%} |")
    print(f"| two gestures | {tally['other']} | {tally['wrong'] / tally['other']:.1%} |")


def lesson_from(takes: list[Take], count: int, base: str | None) -> tuple[Lesson, list[Take]]:
    """A lesson of each gesture's first takes, and what remains of its stream."""
    lesson, remains = Lesson("Benchmark", base), []
    for take in takes:
        action, spans = take.labels[0].action, clean_cuts(take)[:count]
        if action in TAUGHT and len(spans) == count:
            for span in spans:
                around = take.recording.between(span[0] - 8, span[1] + 8)
                lesson.add(example_between(action, around, *span))
            later = [x for x in take.labels if x.start_s > marks_in(spans[-1], take)[0].start_s]
            remains.append(
                replace(
                    take, recording=take.recording.between(spans[-1][1], inf), labels=tuple(later)
                )
            )
    return lesson, remains


def as_takes(lesson: Lesson) -> list[Take]:
    return [lesson.take(saved) for saved in lesson.contents.takes]


def spotter(name: str, lesson: Lesson) -> Callable[[Recording], list[Event]]:
    if name == PEER:
        return SlidingPeer("MiniRocket", as_takes(lesson)).events
    return partial(find_events, teach(lesson).model)


def report_lessons(people: list[list[Take]]) -> None:
    print("\n| three takes of four gestures | F1 on their later ones | events on untaught ones |")
    print("| --- | --- | --- |")
    for name, base in WAYS.items():
        score, fired, untaught = EventScore(), 0, 0
        for takes in people:
            lesson, remains = lesson_from(takes, 3, base)
            spot = spotter(name, lesson)
            for take in remains:
                score += score_events(spot(take.recording), take.labels, 0)
            for take in takes:
                if take.labels[0].action not in TAUGHT:
                    events = spot(take.recording.between(0, 15))
                    fired += sum(event.action in TAUGHT for event in events)
                    untaught += sum(label.start_s < 14 for label in take.labels)
        print(f"| {name} | {score.f1:.2f} | {fired} on {untaught} |")


def report_time(takes: list[Take]) -> None:
    print("| retraining | takes | seconds |\n| --- | --- | --- |")
    for name, base in WAYS.items():
        lesson, _ = lesson_from(takes, 5, base)
        spotter(name, lesson)
        took_s, _ = timed(partial(spotter, name, lesson))
        print(f"| {name} | {len(lesson.contents.takes)} | {took_s:.1f} |")


def by_person(subjects: Iterable[str]) -> list[list[Take]]:
    return [[take for take in takes_of("msrc12") if take.subject == each] for each in subjects]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["BIOVIEW_HOME"]:
        if "accuracy" in sys.argv[1:]:
            reported = by_person(REPORTED)
            report_cuts([take for takes in reported for take in takes])
            report_warnings(reported)
            report_lessons(reported)
        else:
            report_time(*by_person(TIMED))
