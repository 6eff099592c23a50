"""The starter, which has seen only the synthetic performer, on real people.

    python -m benchmarks.starter [MODEL]

The generator was developed against MSR Action3D, UTKinect and the streams. HDM05, Weizmann and
Florence3D are only reported. Video needs the pose model.
"""

import os
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from bioview.api.inputs import open_model
from bioview.core.events import Event, Label
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.formats.datasets import read_data_set
from bioview.recognition.deciding import analyse_clip
from bioview.recognition.events import find_events
from bioview.recognition.model import Model
from bioview.recognition.scoring import EventScore, score_events
from bioview.sources.synthetic.curriculum import starter_takes
from bioview.video.perception import perceive

CLIPS = {
    "msr_action3d": {
        "high_arm_wave": "wave",
        "two_hand_wave": "two_hand_wave",
        "hand_clap": "clap",
        "forward_punch": "punch",
        "forward_kick": "kick",
        "side_kick": "kick",
        "bend": "bend",
        "jogging": "jog",
    },
    "utkinect": {"waveHands": "two_hand_wave", "clapHands": "clap"},
    "hdm05": {"squat1Reps": "squat", "kickLFront1Reps": "kick", "jogLeftCircle4StepsRstart": "jog"},
    "weizmann": {"wave1": "wave", "wave2": "two_hand_wave", "jack": "jumping_jack", "bend": "bend"},
    "florence3d": {"wave": "wave", "clap": "clap"},
}
STREAMS = {"kick": "kick", "duck": "squat", "bow": "bend"}
"""MSRC-12's gestures that are also the starter's."""
ORDINARY = ("walk", "carry")
"""UTKinect's actions that should raise no event."""
PEER_PERFORMERS = 60

Clips = list[tuple[Recording, str]]


def takes_of(name: str) -> tuple[Take, ...]:
    return read_data_set(Path(os.environ["BIOVIEW_DATA"]) / name).takes


def real_clips(name: str, model: Model) -> Clips:
    return [
        (perceive(take.cut(label), model.seeing), CLIPS[name][label.action])
        for take in takes_of(name)
        for label in take.labels
        if label.action in CLIPS[name]
    ]


def report_clips(model: Model) -> None:
    from benchmarks.peers import peer_accuracy

    sets = {name: real_clips(name, model) for name in CLIPS}
    lessons = [(t.cut(x), x.action) for t in starter_takes(PEER_PERFORMERS) for x in t.labels]
    everything = [clip for clips in sets.values() for clip, _ in clips]
    guesses = iter(peer_accuracy("MiniRocket", *zip(*lessons, strict=True), everything))
    print("| set | clips | starter | accepted too | MiniRocket | the starter's errors |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, clips in sets.items():
        verdicts = [(analyse_clip(model, clip), action) for clip, action in clips]
        right = [analysis.known for analysis, action in verdicts if analysis.action == action]
        peer = sum(next(guesses) == action for _, action in clips)
        errors = Counter(f"{true} as {a.action}" for a, true in verdicts if a.action != true)
        shares = " | ".join(f"{n / len(clips):.1%}" for n in (len(right), sum(right), peer))
        listed = ", ".join(f"{error} ({count})" for error, count in errors.most_common(3))
        print(f"| {name} | {len(clips)} | {shares} | {listed} |")


def rest_s(take: Take) -> list[tuple[float, float]]:
    """The stretches more than 2 s from any label."""
    labels = sorted(take.labels, key=lambda label: label.start_s)
    starts_s = [0, *(label.end_s + 2 for label in labels)]
    ends_s = [*(label.start_s - 2 for label in labels), take.recording.duration_s]
    return [(start, end) for start, end in zip(starts_s, ends_s, strict=True) if end > start]


def within(events: list[Event], spans_s: list[tuple[float, float]]) -> int:
    return sum(start <= event.decided_s <= end for event in events for start, end in spans_s)


def report_streams(model: Model) -> None:
    scores: dict[str, EventScore] = {}
    quiet: Counter[str] = Counter()
    for take in takes_of("msrc12"):
        if action := STREAMS.get(take.labels[0].action):
            events = find_events(model, take.recording)
            labels = [replace(label, action=action) for label in take.labels]
            score = score_events(events, labels, take.recording.duration_s)
            name = f"MSRC-12 {take.labels[0].action}, as {action}"
            scores[name] = scores.get(name, EventScore()) + score
            quiet.update(
                rest=within(events, rest_s(take)), rest_s=sum(b - a for a, b in rest_s(take))
            )
    for take in takes_of("utkinect"):
        events = find_events(model, take.recording)
        for label in take.labels:
            inside = [e for e in events if label.start_s <= e.decided_s <= label.end_s + 0.5]
            if action := CLIPS["utkinect"].get(label.action):
                score = score_events(inside, [Label(action, label.start_s, label.end_s)], 0)
                name = f"UTKinect {label.action}"
                scores[name] = scores.get(name, EventScore()) + score
            elif label.action in ORDINARY:
                quiet.update(walking=len(inside), walking_s=label.end_s - label.start_s)
    print("\n| live | actions | found | extra events | F1 |\n| --- | --- | --- | --- | --- |")
    for name, s in scores.items():
        print(f"| {name} | {s.hits + s.misses} | {s.hits} | {s.false_alarms} | {s.f1:.2f} |")
    for name in ("rest", "walking"):
        print(f"| {name}, {quiet[f'{name}_s']:.0f} s | | | {quiet[name]} | |")


if __name__ == "__main__":
    starter = open_model(sys.argv[1] if sys.argv[1:] else "starter")
    report_clips(starter)
    report_streams(starter)
