import json
import threading
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from bioview.api.report import write_report
from bioview.api.summary import summary
from bioview.core.errors import Cancelled
from bioview.core.parts import PART_INDEX, PARTS, Span, spans
from bioview.core.takes import Take
from bioview.recognition import causes
from bioview.recognition.deciding import analyse_clip
from bioview.recognition.evaluation import cross_validate
from bioview.recognition.events import find_events
from bioview.recognition.results import Recipe
from bioview.recognition.scoring import score_events
from bioview.recognition.splits import hold_out, leave_out_in_turn
from bioview.recognition.training import train_model
from bioview.sources import synthetic

ACTIONS = ("clap", "kick", "squat")


@pytest.fixture(scope="module")
def takes():
    """Subject 0's first clap is labelled as a squat."""
    clap, *others = synthetic.clips(ACTIONS, range(3), repeats=2)
    assert (clap.subject, clap.labels[0].action) == ("0", "clap")
    return [Take.clip(clap.recording, "squat", "0"), *others]


@pytest.fixture(scope="module")
def evaluation(takes):
    return cross_validate(leave_out_in_turn(takes, seed=0), Recipe())


def test_a_fold_equals_a_separate_training_that_never_saw_its_subject(takes, evaluation):
    alone = train_model([take for take in takes if take.subject != "1"], streams=False)
    clips = [clip for clip in evaluation.clips if clip.take.subject == "1"]
    assert len(clips) == 6
    for clip in clips:
        expected = analyse_clip(alone, clip.take.recording).explanation.scores
        assert clip.analysis.explanation.scores == pytest.approx(expected, abs=1e-3)


def test_nothing_about_the_test_subject_reaches_its_model(takes, evaluation):
    def spoiled(take):
        backwards = replace(take.recording, joints_m=1.5 * take.recording.joints_m[:][::-1])
        return Take.clip(backwards, "unheard of", take.subject)

    kept, *rest = (take for take in takes if take.subject == "0")
    others = [take for take in takes if take.subject != "0"]
    again = cross_validate(hold_out([kept, *map(spoiled, rest), *others], ["0"]), Recipe())
    before, after = (each.clips[0].analysis for each in (evaluation, again))
    assert after.actions == before.actions
    assert after.explanation.scores == pytest.approx(before.explanation.scores, abs=1e-3)


def test_the_matrix_agrees_with_scikit_learn_and_finds_the_wrong_label(takes, evaluation):
    true = [clip.label.action for clip in evaluation.clips]
    said = [clip.analysis.action for clip in evaluation.clips]
    assert evaluation.confusion.tolist() == confusion_matrix(true, said).tolist()
    assert evaluation.accuracy().value == pytest.approx(np.mean(np.equal(true, said)))
    assert evaluation.accuracy("skeleton") == evaluation.accuracy()
    assert takes[0] in [clip.take for clip in evaluation.cell("squat", "clap")]
    assert sum(share.total for share in evaluation.by_subject().values()) == len(takes)


def test_a_case_adds_up_to_the_gap_between_two_scores(evaluation):
    clips = evaluation.cell("kick", "kick")
    case = causes.case_for(clips, "kick", "clap")
    scores = np.mean([clip.analysis.evidence["skeleton"].scores for clip in clips], axis=0)
    gap = scores[ACTIONS.index("kick")] - scores[ACTIONS.index("clap")]
    assert case.margin == pytest.approx(gap, abs=1e-5)
    assert causes.case_for(clips, "kick", "unheard of") is None


def test_a_case_names_its_heaviest_row_on_each_side(evaluation):
    case = causes.case_for(evaluation.cell("kick", "kick"), "kick", "clap")
    cells = np.zeros_like(case.explanation.contributions)
    cells[0, PART_INDEX["LeftLeg"], 0] = cells[1, PART_INDEX["Neck"], 1] = 1
    case = replace(case, explanation=replace(case.explanation, contributions=cells))
    assert case.reason() == "above all the left shin, throughout"
    assert case.reason(against=True) == "above all the neck, in the first half"


def test_switching_off_takes_exactly_those_cells_from_the_scores(evaluation):
    clip, leg = evaluation.clips[3], PART_INDEX["RightFullLeg"]
    before = clip.analysis.explanation
    off = causes.cells_of([leg], [Span(2, 1)], before.spans)
    cells, half = before.contributions, before.spans.index(Span(2, 1))
    lost = cells[:, leg].sum(axis=1) + cells[:, :, half].sum(axis=1) - cells[:, leg, half]
    after = causes.rescored(clip, off).analysis.evidence["skeleton"].scores
    assert after == pytest.approx(before.scores - lost, abs=1e-5)


def test_what_overlaps_a_part_or_a_phase():
    labels = {PARTS[part].label for part in causes.overlapping_parts(PART_INDEX["LeftForeArm"])}
    assert labels == {"left forearm", "left arm", "chest and arms", "upper body", "whole body"}
    expected = {Span(1, 1), Span(2, 2), Span(4, 3), Span(4, 4)}
    assert causes.overlapping_spans(Span(2, 2), spans(3)) == expected


def test_agreement_is_the_weight_that_two_folds_share():
    weights = np.array([[[1.0], [0]], [[0.5], [0.5]], [[0], [1.0]]])
    stability = causes.Stability(weights, spans(1))
    assert stability.agreement == pytest.approx((0.5 + 0 + 0.5) / 3)
    assert stability.ranked_parts()[0] == (0, (0, 0.5, 1))
    assert causes.Stability(weights[:1], spans(1)).agreement is None


def test_streams_are_scored_as_detect_would_find_them(tmp_path):
    streams = synthetic.streams(ACTIONS, range(3), repeats=2)
    found = cross_validate(hold_out(streams, ["2"]), Recipe())
    recording, labels = streams[2].recording, streams[2].labels
    events = find_events(found.models[0], recording)
    assert found.event_score == score_events(events, labels, recording.duration_s)
    assert found.event_score.hits >= 3
    f1 = found.event_shares()["f1"]
    assert f1.low < f1.value == pytest.approx(found.event_score.f1)
    assert len(found.clips) == len(labels)
    by_action = found.events_by_action().values()
    assert sum(each.hits for each in by_action) == found.event_score.hits
    assert sum(each.false_alarms for each in by_action) == found.event_score.false_alarms
    write_report(found, tmp_path / "report.html")
    assert "False alarms a minute" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert json.loads(json.dumps(summary(found)))["events"]["f1"] == found.event_score.f1


def test_progress_rises_and_cancelling_stops_every_fold(takes):
    seen = []

    def progress(stage, done, total):
        seen.append(done)
        if done > 10:
            raise Cancelled

    before = set(threading.enumerate())
    with pytest.raises(Cancelled):
        cross_validate(leave_out_in_turn(takes, seed=0), Recipe(), progress=progress)
    reports = len(seen)
    for thread in set(threading.enumerate()) - before:
        thread.join()
    assert len(seen) == reports
    assert seen == sorted(seen)
    assert seen[-1] < 100
