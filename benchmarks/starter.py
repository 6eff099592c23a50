"""The starter, which has seen only the synthetic performer, on real people.

    python -m benchmarks.starter [clips] [video] [streams]

The generator and the thresholds were developed against MSR Action3D, UTKinect, PRECOG's odd
subjects and people 1, 3, 6 and 8 of MSRC-12. HDM05, Weizmann and Florence3D are only reported.
Video needs the pose model.
"""

import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.peers import SlidingPeer, peer_answers
from benchmarks.public_sets import takes_of
from bioview.api.inputs import open_model
from bioview.core.events import Event, Label
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.recognition.deciding import analyse_clip
from bioview.recognition.events import find_events
from bioview.recognition.model import Model
from bioview.recognition.scoring import EventScore, score_events
from bioview.recognition.training import train_model
from bioview.sources.synthetic import ACTIONS, performer, stream
from bioview.sources.synthetic.curriculum import starter_streams, starter_takes
from bioview.video.perception import perceive, seeing_for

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
FILMED_PERFORMERS = 6
REPORTED_PEOPLE = ("2", "5", "7", "9")

Clips = list[tuple[Recording, str]]


def real_clips(name: str, model: Model) -> Clips:
    return [
        (perceive(take.cut(label), model.seeing), CLIPS[name][label.action])
        for take in takes_of(name)
        for label in take.labels
        if label.action in CLIPS[name]
    ]


def report_clips(model: Model) -> None:
    sets = {name: real_clips(name, model) for name in CLIPS}
    lessons = [(t.cut(x), x.action) for t in starter_takes(PEER_PERFORMERS) for x in t.labels]
    everything = [clip for clips in sets.values() for clip, _ in clips]
    guesses = iter(peer_answers("MiniRocket", *zip(*lessons, strict=True), everything))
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


def report_video(starter: Model) -> None:
    """Whether form and motion, learned from rendered pictures, would help the starter."""
    names = ("form", "motion")
    seeing = seeing_for("default", names, box="motion")
    cast = [performer(seed, distance_m=3.4, offset_m=0) for seed in range(FILMED_PERFORMERS)]
    films = [stream(ACTIONS, who, gap_s=(0.3, 0.6), rate_hz=12, pictures=True) for who in cast]
    seen = [replace(take, recording=perceive(take.recording, seeing)) for take in films]
    model = replace(starter, video=train_model(seen, pathways=names).video)
    print("\n| set | skeleton | form and motion | all three |\n| --- | --- | --- | --- |")
    for name in ("weizmann", "florence3d"):
        clips = real_clips(name, model)
        shares = [
            np.mean([analyse_clip(model, clip, muted).action == action for clip, action in clips])
            for muted in (names, ("skeleton",), ())
        ]
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |")


def then_still(clip: Recording) -> Recording:
    """A trimmed clip as a stream, which goes on for a moment after the action."""
    time_s = np.append(clip.time_s, clip.time_s[-1] + np.arange(1, 6) / 10)
    return Recording(time_s, np.pad(clip.body_m, ((0, 5), (0, 0), (0, 0)), mode="edge"))


def stream_cells(spot: Callable[[Recording], list[Event]]) -> dict[str, str]:
    scores: dict[str, EventScore] = {}
    quiet: Counter[str] = Counter()

    def score(name: str, events: list[Event], labels: list[Label]) -> None:
        scores[name] = scores.get(name, EventScore()) + score_events(events, labels, 0)

    for take in takes_of("msrc12"):
        action = STREAMS.get(take.labels[0].action)
        if action and take.subject in REPORTED_PEOPLE:
            events = spot(take.recording)
            score(
                "MSRC-12 kick, duck, bow", events, [replace(x, action=action) for x in take.labels]
            )
            quiet.update(rest=within(events, rest_s(take)))
            quiet.update(rest_s=sum(end - start for start, end in rest_s(take)))
    for number, take in enumerate(takes_of("msr_action3d")):
        if action := CLIPS["msr_action3d"].get(take.labels[0].action):
            name = "MSR wave" if action == "wave" else "MSR, seven other actions"
            score(name, spot(then_still(take.recording)), [replace(take.labels[0], action=action)])
        elif number % 3 == 0:
            quiet.update(other=bool(spot(then_still(take.recording))), others=1)
    for take in takes_of("utkinect"):
        for label in (label for label in take.labels if label.action in ORDINARY):
            quiet.update(walk=len(spot(take.cut(label))), walk_s=label.end_s - label.start_s)
    found = {
        name: f"F1 {s.f1:.2f}: {s.hits} of {s.hits + s.misses}, {s.false_alarms} extra"
        for name, s in scores.items()
    }
    return found | {
        "events at rest, MSRC-12": f"{quiet['rest']} in {quiet['rest_s']:.0f} s",
        "events while walking, UTKinect": f"{quiet['walk']} in {quiet['walk_s']:.0f} s",
        "MSR's other gestures that raise an event": f"{quiet['other']} of {quiet['others']}",
    }


def report_streams(model: Model) -> None:
    peer = SlidingPeer("MiniRocket", starter_streams(PEER_PERFORMERS))
    ours, theirs = stream_cells(partial(find_events, model)), stream_cells(peer.events)
    print("\n| live | starter | sliding MiniRocket |\n| --- | --- | --- |")
    for name, cell in ours.items():
        print(f"| {name} | {cell} | {theirs[name]} |")


REPORTS = {"clips": report_clips, "video": report_video, "streams": report_streams}

if __name__ == "__main__":
    for report in sys.argv[1:] or REPORTS:
        REPORTS[report](open_model("starter"))
