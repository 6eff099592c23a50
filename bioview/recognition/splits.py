"""Which takes train and which test, so that nobody is on both sides."""

import hashlib
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bioview.core.errors import BioviewError
from bioview.core.recording import Recording
from bioview.core.takes import Take

_MOST_SUBJECT_FOLDS = 20
_FILE_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Fold:
    name: str
    train: tuple[Take, ...]
    test: tuple[Take, ...]


@dataclass(frozen=True, eq=False)
class Split:
    description: str
    folds: tuple[Fold, ...]
    subjects_apart: bool
    notes: tuple[str, ...] = ()
    """What a reader of the results should know about the split."""


def natural_key(name: str) -> tuple[str, str]:
    """Sorts 2 before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()), name


def natural_order(names: Iterable[str]) -> list[str]:
    return sorted(set(names), key=natural_key)


def subjects_of(takes: Iterable[Take]) -> list[str]:
    return natural_order(take.subject for take in takes if take.subject)


def actions_of(takes: Iterable[Take]) -> list[str]:
    return natural_order(label.action for take in takes for label in take.labels)


def hold_out(takes: Sequence[Take], test_subjects: Collection[str]) -> Split:
    """One fold that tests on some subjects and trains on the others."""
    subjects = subjects_of(takes)
    if missing := natural_order(set(test_subjects) - set(subjects)):
        known = f"The subjects are {', '.join(subjects)}: choose among those."
        raise BioviewError(
            f"There is no usable recording of subject {', '.join(missing)}. "
            + (known if subjects else "No file has a subject: add them to the labels.")
        )
    tested = natural_order(test_subjects)
    if not (trained := [subject for subject in subjects if subject not in tested]):
        raise BioviewError("Every subject is a test subject. Leave at least one to train on.")
    description = f"Trained on {_named(trained)}; tested on {_named(tested)}"
    return _by_subject(takes, [tested], description)


def leave_out_in_turn(takes: Sequence[Take], seed: int, singly: bool = False) -> Split:
    """Folds that test everyone once or, where people cannot be told apart, every file.

    Many subjects are left out in groups, unless `singly`.
    """
    subjects = subjects_of(takes)
    if len(subjects) < 2:
        return _by_file(takes, seed)
    if singly or len(subjects) <= _MOST_SUBJECT_FOLDS:
        description = f"Each of {len(subjects)} subjects left out in turn"
        return _by_subject(takes, [[subject] for subject in subjects], description)
    count = _MOST_SUBJECT_FOLDS // 2
    shuffled = np.random.default_rng(seed).permutation(subjects).tolist()
    groups = [natural_order(shuffled[first::count]) for first in range(count)]
    return _by_subject(takes, groups, f"{len(subjects)} subjects left out in {count} groups")


def _named(subjects: Sequence[str]) -> str:
    return f"subject{'s' * (len(subjects) > 1)} {', '.join(subjects)}"


def _by_subject(takes: Sequence[Take], groups: list[list[str]], description: str) -> Split:
    known = [take for take in takes if take.subject]
    tests = {_named(group): [take for take in known if take.subject in group] for group in groups}
    folds, notes = _folds(known, tests)
    if unknown := len(takes) - len(known):
        notes.append(
            f"Files without a subject ({unknown}) took no part, as they may show a test subject. "
            "Give them one to include them."
        )
    return Split(description, folds, True, tuple(notes))


def _by_file(takes: Sequence[Take], seed: int) -> Split:
    shuffled = [takes[index] for index in np.random.default_rng(seed).permutation(len(takes))]
    # Dealing the files in order of their actions spreads each action evenly over the folds.
    dealt = sorted(shuffled, key=lambda take: actions_of([take]))
    count = min(_FILE_FOLDS, sum(bool(take.labels) for take in takes))
    if count < 2:
        raise BioviewError(
            "One labelled file cannot be both trained and tested on. "
            "Add another, best of another person."
        )
    folds, notes = _folds(takes, {f"fold {n + 1}": dealt[n::count] for n in range(count)})
    cause = "Only one subject is named" if subjects_of(takes) else "No file has a subject"
    warning = (
        f"{cause}, so the same people train and test, and new people will score lower. "
        "Give the files two or more subjects to keep people apart."
    )
    description = f"Files, not people, left out in {count} folds"
    return Split(description, folds, False, (warning, *notes))


def _folds(
    takes: Sequence[Take], tests: dict[str, list[Take]]
) -> tuple[tuple[Fold, ...], list[str]]:
    """Each fold trains on every take that is neither a test take nor a copy of one."""
    contents = {take: fingerprint(take.recording) for take in takes}
    folds, notes = [], []
    if len(actions_of(takes)) == 1:
        notes.append("With only one action to choose from, accuracy by clip says nothing.")
    for name, test in tests.items():
        tested = {contents[take] for take in test}
        train = tuple(take for take in takes if contents[take] not in tested)
        if not actions_of(train):
            raise BioviewError(
                f"Without {name} and copies of its files, nothing labelled is left to train on. "
                "Add recordings of other people."
            )
        if copies := len(takes) - len(test) - len(train):
            notes.append(f"Copies of the files of {name} ({copies}) were kept out of its training.")
        if unseen := natural_order(set(actions_of(test)) - set(actions_of(train))):
            notes.append(f"Only {name} shows {', '.join(unseen)}, which therefore counts as wrong.")
        folds.append(Fold(name, train, tuple(test)))
    shown = [(actions_of(fold.test), set(actions_of(fold.train))) for fold in folds]
    if any(tested for tested, _ in shown) and all(
        known.isdisjoint(tested) for tested, known in shown
    ):
        raise BioviewError(
            "No action would be both trained and tested on, so every answer would be wrong. "
            "Add a file of each action by another person."
        )
    return tuple(folds), notes


def fingerprint(recording: Recording) -> bytes:
    """Equal for recordings of the same movement, whatever their files are called."""
    digest = hashlib.sha256(str(len(recording)).encode())
    if recording.joints_m is not None and np.isfinite(joints_m := recording.joints_m[:]).any():
        # As a joint table rounds, so that a converted copy is still the same movement.
        digest.update(np.nan_to_num(joints_m.astype(float) * 1e5).round().astype(int).tobytes())
    elif motions := [s.motion for s in recording.sights or () if s and s.motion is not None]:
        digest.update(np.array(motions).tobytes())
    elif recording.pictures is not None:
        digest.update(next(recording.pictures(len(recording) // 2), np.empty(0)).tobytes())
    else:
        digest.update(recording.name.encode())
    return digest.digest()
