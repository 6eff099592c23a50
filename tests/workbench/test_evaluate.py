"""`evaluate` from a path to its summary, on data that is less than ideal."""

import csv
import json
from dataclasses import replace

import pytest

from bioview.api.evaluate import evaluate
from bioview.api.inputs import perceived
from bioview.api.report import write_report
from bioview.api.summary import summary, summary_text
from bioview.core.errors import BioviewError
from bioview.core.takes import DataSet
from bioview.recognition.deciding import analyse_window
from bioview.recognition.evaluation import cross_validate
from bioview.recognition.results import Recipe
from bioview.recognition.splits import hold_out
from bioview.sources import synthetic
from tests.workbench.names import SUBJECTS


def test_the_summary_is_strict_json_and_agrees_with_itself(evaluation):
    found = json.loads(json.dumps(summary(evaluation), allow_nan=False))
    right = sum(row[index] for index, row in enumerate(found["confusion"]))
    assert found["accuracy"] == pytest.approx(right / 18)
    assert found["interval"][0] < found["accuracy"] <= found["interval"][1]
    assert [fold["test"] for fold in found["folds"]] == [[subject] for subject in SUBJECTS]
    assert all(not set(fold["train"]) & set(fold["test"]) for fold in found["folds"])
    assert 0 < found["weight_agreement"] < 1
    assert len(found["skipped"]) == 1


def test_only_the_chosen_subjects_train(original):
    found = summary(evaluate(original, subjects="Bo", test_subjects=["Zoë"]))
    assert found["folds"] == [{"train": ["Bo"], "test": ["Zoë"]}]


def test_without_subjects_every_output_says_that_people_were_not_kept_apart(folder, tmp_path):
    files = [(f"{name}-{n}-0.csv", name) for name in ("clap", "kick") for n in (1, 2)]
    with (folder / "labels.csv").open("w", newline="") as out:
        csv.writer(out).writerows([("file", "action"), *files[:3]])
    found = evaluate(folder)
    write_report(found, tmp_path / "report.html")
    assert not summary(found)["subjects_apart"]
    for text in (summary_text(found), (tmp_path / "report.html").read_text(encoding="utf-8")):
        assert "the same people train and test" in text
    with pytest.raises(BioviewError, match="No file has a subject"):
        evaluate(folder, test_subjects="1")


def test_video_is_scored_by_frame_as_a_live_run_would_answer(user):
    takes = synthetic.clips(("wave", "squat"), range(2), repeats=1, rate_hz=10, pictures=True)
    takes = [replace(take, recording=replace(take.recording, joints_m=None)) for take in takes]
    seen = perceived(DataSet(tuple(takes)), pathways=("motion",), box="motion").takes
    found = cross_validate(hold_out(seen, ["1"]), Recipe(pathways=("motion",)))
    model, right = found.models[0], []
    for clip in found.clips:
        # At 10 frames a second, each frame gets a decision of its own.
        windows = (clip.recording.between(s - model.history_s, s) for s in clip.recording.time_s)
        answers = [analyse_window(model, window) for window in windows]
        first = next(index for index, each in enumerate(answers) if each.evidence)
        right += [bool(x.evidence) and x.action == clip.label.action for x in answers[first:]]
    by_frame = found.frame_accuracy("motion")
    assert (by_frame.count, by_frame.total) == (sum(right), len(right))
    assert "By video" in summary_text(found)

    user.bench.show_evaluation(found)
    user.press("Ctrl+5")
    assert "There is no map" in user.bench.why.heatmap.message
