"""Accuracy of the default preset beside its peers, on the same splits of unseen people.

    python -m benchmarks.accuracy [--methods bioview MiniRocket] [--rows msr precog]

Needs BIOVIEW_DATA, and for the peers the `benchmark` extra. With them it takes half an hour.
"""

import argparse
from collections.abc import Collection, Sequence
from functools import cache, partial

import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks.peers import PEERS, SlidingPeer, peer_answers
from benchmarks.public_sets import takes_of
from bioview.core.events import Label
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.recognition.deciding import analyse_clip
from bioview.recognition.events import find_events
from bioview.recognition.scoring import EventScore, score_events
from bioview.recognition.training import train_model, usable

ODD = ("1", "3", "5", "7", "9", "11")
MSRC_FOLDS = (("1", "2"), ("3", "5"), ("6", "7"), ("8", "9"))
MSRC_DEVELOPMENT = ("1", "3", "6", "8")
TAUGHT = ("duck", "push_right", "throw", "kick")


@cache
def usable_takes(name: str) -> list[Take]:
    return usable(takes_of(name))[0]


def split(name: str, subjects: Collection[str]) -> tuple[list[Take], list[Take]]:
    """The takes of some subjects, and those of all others."""
    takes = usable_takes(name)
    chosen = [take for take in takes if take.subject in subjects]
    return chosen, [take for take in takes if take.subject not in subjects]


def clips_of(takes: Sequence[Take]):
    pairs = [(take.cut(label), label.action) for take in takes for label in take.labels]
    return zip(*pairs, strict=True)


def clip_accuracy(method: str, train: Sequence[Take], test: Sequence[Take]) -> float:
    clips, truth = clips_of(test)
    if method == "bioview":
        model = train_model(train, streams=False)
        named = [analyse_clip(model, clip).action for clip in clips]
    else:
        named = peer_answers(method, *clips_of(train), clips)
    return 100 * float(np.mean(np.array(named) == truth))


def clip_row(name: str, subjects: Collection[str], method: str) -> str:
    return f"{clip_accuracy(method, *split(name, subjects)):.1f}"


def msr_splits_row(method: str) -> str:
    draws = [np.random.default_rng(seed).permutation(10)[:5] + 1 for seed in range(10)]
    found = [clip_accuracy(method, *split("msr_action3d", set(map(str, draw)))) for draw in draws]
    return f"{np.mean(found):.1f} ({min(found):.1f}-{max(found):.1f})"


def msrc_clips_row(method: str) -> str:
    """With the labels' times given and no way to reject, which a detector must do as well."""
    folds = [split("msrc12", people) for people in MSRC_FOLDS]
    found = [clip_accuracy(method, train, test) for test, train in folds]
    counts = [sum(len(take.labels) for take in test) for test, _ in folds]
    return f"{np.average(found, weights=counts):.1f}"


def msrc_files_row(method: str) -> str:
    """Each file of about ten repeats is learned and named as one clip, with no times given."""
    found, score = [], EventScore()
    for people in MSRC_FOLDS:
        streams, train = split("msrc12", people)
        train, test = (
            [Take.clip(take.recording, take.labels[0].action, take.subject) for take in takes]
            for takes in (train, streams)
        )
        found.append(clip_accuracy(method, train, test))
        if method == "bioview":
            find = spotter(method, train)
            score += sum((scored(find, take) for take in streams), EventScore())
    return f"{np.mean(found):.1f}" + (f"; {worded(score)}" if method == "bioview" else "")


def spotter(method: str, train: Sequence[Take]):
    if method == "bioview":
        return partial(find_events, train_model(train))
    return SlidingPeer(method, train).events


def scored(find, take: Take) -> EventScore:
    return score_events(find(take.recording), take.labels, take.recording.duration_s)


def worded(score: EventScore) -> str:
    return (
        f"F1 {score.f1:.3f} (P {score.precision:.2f}, R {score.recall:.2f}, "
        f"delay {score.median_delay_s:+.2f} s)"
    )


def stream_row(name: str, method: str) -> str:
    train, test = split(name, ODD)
    find = spotter(method, train)
    return worded(sum((scored(find, take) for take in test), EventScore()))


def altered_row(method: str) -> str:
    """PRECOG's F1 when the test streams are changed, and when only trimmed clips are learned."""
    train, test = split("precog", ODD)
    clips = [Take.clip(t.cut(x), x.action, t.subject) for t in train for x in t.labels]
    find = spotter(method, train)
    trials = {
        "half the tempo": (find, [altered(take, tempo=0.5) for take in test]),
        "twice the tempo": (find, [altered(take, tempo=2) for take in test]),
        "turned 30 degrees": (find, [altered(take, turn_deg=30) for take in test]),
        "from clips": (spotter(method, clips), test),
    }
    return ", ".join(
        f"{name} {sum((scored(finder, take) for take in takes), EventScore()).f1:.3f}"
        for name, (finder, takes) in trials.items()
    )


def altered(take: Take, tempo: float = 1, turn_deg: float = 0) -> Take:
    turn = Rotation.from_euler("y", turn_deg, degrees=True).as_matrix()
    recording = Recording(take.recording.time_s / tempo, take.recording.body_m @ turn)
    labels = tuple(Label(x.action, x.start_s / tempo, x.end_s / tempo) for x in take.labels)
    return Take(recording, labels, is_stream=True)


def msrc_row(method: str) -> str:
    scores, alarms, rest_s = [], 0, 0.0
    for people in MSRC_FOLDS:
        test, train = split("msrc12", people)
        find = spotter(method, train)
        for take in test:
            events = find(take.recording)
            scores.append((take, score_events(events, take.labels, take.recording.duration_s)))
            alarms += at_rest(take, np.array([event.decided_s for event in events])).sum()
            rest_s += at_rest(take, np.arange(0, take.recording.duration_s, 0.1)).sum() / 10
    total = sum((score for _, score in scores), EventScore())
    others = sum((s for take, s in scores if take.subject not in MSRC_DEVELOPMENT), EventScore())
    lost = [score.misses for _, score in scores if score.recall < 0.5]
    return (
        f"{worded(total)}; {alarms} alarms in {rest_s / 60:.1f} min of rest; "
        f"F1 {others.f1:.2f} without the development people; "
        f"{len(lost)} streams are mostly missed, and hold {sum(lost)} of {total.misses} misses"
    )


def at_rest(take: Take, times_s):
    near = [(times_s >= x.start_s - 2) & (times_s <= x.end_s + 2) for x in take.labels]
    return ~np.any(near, axis=0)


def taught_row(method: str) -> str:
    """Each person teaches four gestures by their first three takes, and then does all twelve."""
    rounds = []
    for person in sorted({take.subject for take in takes_of("msrc12")}):
        own = split("msrc12", [person])[0]
        shown, later = zip(*(first_three(take) for take in own if is_taught(take)), strict=True)
        rounds.append((shown, [*later, *(take for take in own if not is_taught(take))]))
    return among_untaught(method, rounds)


def few_row(method: str) -> str:
    """Six people teach the same four gestures, and two others do all twelve."""
    folds = [split("msrc12", people) for people in MSRC_FOLDS]
    return among_untaught(method, [(list(filter(is_taught, train)), test) for test, train in folds])


def is_taught(take: Take) -> bool:
    return take.labels[0].action in TAUGHT


def among_untaught(method: str, rounds) -> str:
    total, fired, untaught = EventScore(), 0, 0
    for train, test in rounds:
        find = spotter(method, train)
        total += sum((scored(find, take) for take in test if is_taught(take)), EventScore())
        for take in (take for take in test if not is_taught(take)):
            times_s = np.array([event.decided_s for event in find(take.recording)])
            untaught += len(take.labels)
            fired += sum(
                ((times_s >= x.start_s) & (times_s <= x.end_s + 0.5)).any() for x in take.labels
            )
    return f"{worded(total)}; events on {100 * fired / untaught:.1f} % of {untaught} untaught"


def first_three(take: Take) -> tuple[Take, Take]:
    labels = sorted(take.labels, key=lambda label: label.start_s)
    cut_s = (labels[2].end_s + labels[3].start_s) / 2
    before, after = take.recording.between(0, cut_s), take.recording.between(cut_s, np.inf)
    return Take(before, tuple(labels[:3]), is_stream=True), Take(
        after, tuple(labels[3:]), is_stream=True
    )


CLIP_ROWS = {
    "msr": partial(clip_row, "msr_action3d", ODD),
    "msr-splits": msr_splits_row,
    "utkinect": partial(clip_row, "utkinect", ODD),
    "msrc12-clips": msrc_clips_row,
    "msrc12-files": msrc_files_row,
    "hdm05": partial(clip_row, "hdm05", ("bd", "bk", "dg")),
}
STREAM_ROWS = {
    "precog": partial(stream_row, "precog"),
    "utkinect-streams": partial(stream_row, "utkinect"),
    "altered": altered_row,
    "msrc12": msrc_row,
    "taught": taught_row,
    "few": few_row,
}


def main() -> None:
    rows, methods = CLIP_ROWS | STREAM_ROWS, ("bioview", *PEERS)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--methods", nargs="+", choices=methods, default=methods)
    parser.add_argument("--rows", nargs="+", choices=rows, default=rows)
    arguments = parser.parse_args()
    print("| what |", " | ".join(arguments.methods), "|")
    print("| --- " * (len(arguments.methods) + 1) + "|")
    for name in arguments.rows:
        # DTW against every training window would take hours on a stream.
        cells = [
            "not run" if method == "DTW 1-NN" and name in STREAM_ROWS else rows[name](method)
            for method in arguments.methods
        ]
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
