from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import bioview
from bioview.core.errors import BioviewError
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.recognition.splits import hold_out, leave_out_in_turn
from bioview.sources import synthetic


def takes_of(subjects, actions="ab", repeats=1):
    rng = np.random.default_rng(0)
    return [
        Take.clip(Recording(np.arange(4.0), rng.random((4, 20, 3), np.float32)), action, subject)
        for subject in subjects
        for action in actions * repeats
    ]


def people(takes):
    return {take.subject for take in takes}


@pytest.mark.parametrize(
    ("subjects", "singly", "folds"),
    [(2, False, 2), (11, False, 11), (40, False, 10), (40, True, 40)],
)
def test_everyone_is_tested_once_and_never_trained_on_meanwhile(subjects, singly, folds):
    takes = takes_of(map(str, range(subjects)))
    split = leave_out_in_turn(takes, seed=0, singly=singly)
    assert split.subjects_apart
    assert len(split.folds) == folds
    assert Counter(take for fold in split.folds for take in fold.test) == Counter(takes)
    for fold in split.folds:
        assert not people(fold.train) & people(fold.test)
        assert len(fold.train) + len(fold.test) == len(takes)


def test_held_out_subjects_are_named_in_natural_order():
    split = hold_out(takes_of(["1", "2", "3", "10"]), ["10", "2"])
    assert split.description == "Trained on subjects 1, 3; tested on subjects 2, 10"
    assert people(split.folds[0].test) == {"2", "10"}


def test_a_copy_under_another_subject_does_not_train():
    takes = takes_of("123")
    copy = replace(takes[0], recording=replace(takes[0].recording), subject="2")
    split = hold_out([*takes, copy], ["1"])
    assert split.folds[0].train == tuple(takes[2:])
    assert "Copies" in split.notes[0]


def test_a_converted_copy_does_not_train_either(tmp_path):
    takes = [synthetic.clip("wave", seed) for seed in range(3)]
    bioview.convert(takes[0].recording, tmp_path / "copy.csv")
    copy = Take.clip(bioview.open_recording(tmp_path / "copy.csv"), "wave", "1")
    assert hold_out([*takes, copy], ["0"]).folds[0].train == tuple(takes[1:])


def test_files_of_unknown_people_take_no_part():
    split = leave_out_in_turn(takes_of(["1", "2", None]), seed=0)
    assert all(None not in people(fold.train + fold.test) for fold in split.folds)
    assert "without a subject (2)" in split.notes[0]


@pytest.mark.parametrize("subject", [None, "ann"])
def test_without_two_subjects_files_are_kept_apart_and_the_split_says_so(subject):
    split = leave_out_in_turn(takes_of([subject], repeats=5), seed=3)
    assert not split.subjects_apart
    assert "Files, not people" in split.description
    for fold in split.folds:
        assert sorted(take.labels[0].action for take in fold.test) == ["a", "b"]
        assert not set(fold.train) & set(fold.test)


def test_an_action_of_one_subject_is_pointed_out():
    takes = takes_of("12") + takes_of("123", "c")[-1:]
    assert "Only subject 3 shows c" in leave_out_in_turn(takes, seed=0).notes[-1]


@pytest.mark.parametrize(
    ("subjects", "tested", "message"),
    [("12", "3", "are 1, 2"), ("12", "12", "at least one"), ([None], "1", "No file has")],
)
def test_impossible_splits_are_refused(subjects, tested, message):
    with pytest.raises(BioviewError, match=message):
        hold_out(takes_of(subjects), tested)


def test_a_single_action_is_pointed_out():
    assert "only one action" in leave_out_in_turn(takes_of("12", "a"), seed=0).notes[0]


def test_a_single_file_is_refused():
    with pytest.raises(BioviewError, match="Add another"):
        leave_out_in_turn(takes_of("1", "a"), seed=0)


def test_a_split_that_could_only_score_zero_is_refused():
    with pytest.raises(BioviewError, match="both trained and tested"):
        leave_out_in_turn(takes_of("1", "abc"), seed=0)
