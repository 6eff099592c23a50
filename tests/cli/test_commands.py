import csv
import shutil
import socket

import numpy as np
import pytest
from pythonosc.osc_message import OscMessage

import bioview
from bioview.cli import commands, parser
from bioview.core.body import JOINT_NAMES
from bioview.core.parts import PART_INDEX
from bioview.recognition.training import PRESETS

pytestmark = pytest.mark.usefixtures("model")


def test_classify_names_each_file_as_it_was_given(cli, here):
    shutil.copy("kick.csv", "=coup é.csv")
    rows = cli("classify m.bvmodel ./wave.csv --json moves/../squat.csv '=coup é.csv'").rows
    found = [(row["file"], row["action"], row["known"]) for row in rows]
    assert found == [
        ("./wave.csv", "wave", True),
        ("moves/../squat.csv", "squat", True),
        ("=coup é.csv", "kick", True),
    ]
    memberships = rows[0]["memberships"]
    assert 0 <= max(memberships["kick"], memberships["squat"]) < memberships["wave"] <= 1
    assert cli("classify m.bvmodel kick.csv").out.startswith("kick.csv: kick (")


def test_detect_gives_one_event_for_each_label(cli):
    (labels,) = (row["labels"] for row in cli("info stream.bvrec --json").rows)
    events = cli("detect m.bvmodel stream.bvrec --json").rows
    assert [event["action"] for event in events] == ["kick", "wave", "squat"]
    for event, label in zip(events, labels, strict=True):
        assert label["start"] <= event["decided"] <= label["end"] + 0.5
        assert event["start"] <= event["decided"] <= event["end"]
        assert 0 < event["confidence"] <= 1
        assert event["file"] == "stream.bvrec"


def test_detect_reads_only_the_past_and_prints_an_event_that_is_still_open(cli):
    first = cli("detect m.bvmodel stream.bvrec --json").rows[0]
    (cut,) = cli(f"detect m.bvmodel stream.bvrec --json --duration {first['decided'] + 0.01}").rows
    assert (cut["action"], cut["decided"]) == (first["action"], first["decided"])
    assert cut["end"] == cut["decided"]


def test_detect_sends_osc_and_writes_one_table_for_several_files(cli, here):
    shutil.copy("stream.bvrec", "again.bvrec")
    with socket.socket(type=socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(30)
        outputs = f"--osc 127.0.0.1:{receiver.getsockname()[1]} --csv events.csv"
        events = cli(f"detect m.bvmodel stream.bvrec again.bvrec --json {outputs}").rows
        messages = [OscMessage(receiver.recv(4096)) for _ in range(2 * len(events))]
    announced = [message.params[0] for message in messages if message.address == "/bioview/event"]
    assert announced == ["kick", "wave", "squat"] * 2
    table = csv.DictReader((here / "events.csv").read_text("utf-8-sig").splitlines())
    assert [row["file"] for row in table] == ["stream.bvrec"] * 3 + ["again.bvrec"] * 3


def test_sensitivity_moves_one_actions_threshold(cli):
    def lengths_s(options):
        events = cli(f"detect m.bvmodel stream.bvrec --json {options}").rows
        return {event["action"]: event["end"] - event["decided"] for event in events}

    strict, mixed = lengths_s("--sensitivity 0"), lengths_s("--sensitivity wave=1 --sensitivity 0")
    assert mixed["wave"] > strict.get("wave", 0)
    assert mixed.get("kick") == strict.get("kick")


def test_explain_sums_to_the_score_and_subtracts_for_versus(cli):
    asked = ("", "--action kick", "--versus kick")
    wave, kick, versus = (cli(f"explain m.bvmodel wave.csv --json {a}").rows[0] for a in asked)
    for row in (wave, kick, versus):
        values = [cell["value"] for cell in row["contributions"]]
        assert row["baseline"] + sum(values) == pytest.approx(row["score"], abs=1e-6)
    assert (wave["action"], kick["action"], versus["action"]) == ("wave", "kick", "wave")
    assert versus["score"] == pytest.approx(wave["score"] - kick["score"])
    assert {cell["part"] for cell in wave["contributions"]} == set(PART_INDEX)
    assert all(1 <= cell["window"] <= cell["scale"] for cell in wave["contributions"])
    assert cli("explain m.bvmodel wave.csv --versus kick").out.startswith("Why wave and not kick")


def test_explain_versus_the_best_action_takes_the_runner_up(cli):
    (row,) = cli("explain m.bvmodel wave.csv --versus wave --json").rows
    assert row["action"] != "wave"
    assert row["score"] < 0
    assert cli("explain m.bvmodel wave.csv --versus wave").out.startswith("wave scores higher.")


def test_info_agrees_with_the_table(cli):
    time_s = np.loadtxt("wave.csv", delimiter=",", skiprows=1, usecols=0)
    (row,) = cli("info wave.csv --json").rows
    assert (row["frames"], row["joints"], row["people"]) == (len(time_s), 20, 1)
    assert (row["has_video"], row["labels"]) == (False, [])
    assert (row["duration"], row["rate"]) == pytest.approx((time_s[-1], 30), rel=0.02)
    assert cli("info wave.csv --json --rate 10").rows[0]["rate"] == pytest.approx(10)


def test_info_on_a_model_and_a_data_set(cli):
    model, data = cli("info m.bvmodel moves --json").rows
    assert (model["actions"], model["pathways"]) == (["kick", "squat", "wave"], ["skeleton"])
    assert sum(model["weights"].values()) == pytest.approx(1)
    assert data["actions"] == {"wave": 8, "kick": 8, "squat": 8}
    assert "kick, squat, wave" in cli("info m.bvmodel").out


def test_convert_there_and_back_keeps_joints_and_times(cli, here):
    assert (
        cli("convert wave.csv wave.bvrec").status == cli("convert wave.bvrec back.csv").status == 0
    )
    before, after = (
        np.genfromtxt(f, delimiter=",", skip_header=1) for f in ("wave.csv", "back.csv")
    )
    assert after == pytest.approx(before, abs=1e-4, nan_ok=True)
    header = (here / "back.csv").read_text("utf-8-sig").splitlines()[0].split(",")
    assert header == ["time", *(f"{name}_{axis}" for name in JOINT_NAMES for axis in "xyz")]


def test_record_keeps_the_frames_of_a_file(cli):
    outcome = cli("record wave.csv -o live.bvrec --duration 0.5")
    assert (outcome.status, outcome.out) == (0, "")
    recorded, source = (bioview.open_recording(name) for name in ("live.bvrec", "wave.csv"))
    assert recorded.time_s == pytest.approx(source.between(0, 0.5).time_s)
    assert recorded.joints_m[:] == pytest.approx(source.joints_m[: len(recorded)], nan_ok=True)


@pytest.mark.parametrize("command", ["convert wave.csv", "record wave.csv --duration 0.2 -o"])
def test_a_new_take_says_that_it_inherits_the_labels_of_the_old_one(cli, here, command):
    assert "labels" not in cli(f"{command} take.bvrec").err
    (here / "take.bvrec.labels.csv").write_text("file,action\ntake.bvrec,kick\n")
    assert "take.bvrec.labels.csv" in cli(f"{command} take.bvrec --force").err


def test_evaluate_keeps_subjects_apart_and_writes_a_report(cli, here):
    (row,) = cli("evaluate moves --test-subjects 2,4 --json --report r.html").rows
    assert row["folds"] == [{"train": ["1", "3"], "test": ["2", "4"]}]
    model = bioview.train("moves", subjects=[1, 3])
    tested = (here / "moves").glob("*-[24]-*.csv")
    right = sum(file.name.startswith(bioview.classify(model, file).action) for file in tested)
    assert (row["clips"], row["accuracy"]) == (12, pytest.approx(right / 12))
    assert right >= 9
    assert "Confusion matrix" in (here / "r.html").read_text("utf-8")


def test_nothing_has_been_taught_at_first(cli):
    assert cli("lessons --json").rows == []
    assert cli("forget Ada").refused("Ada")
    assert cli("forget").refused("--all")
    assert cli("forget --all").status == 0


def test_every_command_has_help_and_a_handler(cli):
    assert parser.build()[1].keys() == commands.BY_NAME.keys()
    assert all(cli(f"{name} --help").out.startswith("usage") for name in commands.BY_NAME)
    assert ",".join(PRESETS) in cli("train --help").out
    assert parser.parse([]).source == "demo"
    assert parser.parse(["info", "x", "--up", "-z"]).up == "-z"


def test_every_public_name_can_be_imported():
    assert all(callable(getattr(bioview, name)) for name in bioview.__all__)
    assert not hasattr(bioview, "nothing")


def test_a_pause_does_not_lower_the_rate(cli):
    joints_m = bioview.open_recording("wave.csv").joints_m[:20]
    time_s = np.arange(20) / 25 + 600 * (np.arange(20) > 9)
    bioview.convert(bioview.Recording(time_s, joints_m), "paused.csv")
    (row,) = cli("info paused.csv --json").rows
    assert (row["rate"], row["duration"]) == pytest.approx((25, 600.76))


def test_convert_says_what_a_table_leaves_out(cli):
    assert "no labels" in cli("convert stream.bvrec stream.csv").err


def test_evaluate_finds_a_test_subject_in_any_letter_case(cli, here):
    labels = here / "moves/labels.csv"
    labels.write_text(labels.read_text().replace(",4", ",Zoe"))
    (row,) = cli("evaluate moves --subjects 1 --test-subjects zoe --json").rows
    assert row["folds"] == [{"train": ["1"], "test": ["Zoe"]}]
