import shutil
from pathlib import Path

import numpy as np
import pytest

import bioview
from bioview.formats.joint_table import write_joint_table

pytestmark = pytest.mark.usefixtures("model")

READERS = (
    "classify m.bvmodel {}",
    "detect m.bvmodel {}",
    "explain m.bvmodel {}",
    "info {}",
    "convert {} out.csv",
    "record {} -o out.bvrec",
)


def write_changed(change):
    """changed.csv: the wave, with its joints changed."""
    clip = bioview.open_recording("wave.csv")
    joints_m = change(clip.joints_m[:].copy())
    write_joint_table(
        bioview.Recording(clip.time_s[: len(joints_m)], joints_m), Path("changed.csv")
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("missing.csv", None),
        ("empty.csv", b""),
        ("prose.csv", b"Dear reader,\nthis is no table.\n"),
        ("noise.bvrec", bytes(range(256)) * 9),
        ("noise.mp4", bytes(range(256)) * 9),
        ("unknown.pdf", b"%PDF-1.7"),
    ],
)
def test_an_unreadable_file_gets_one_message_from_every_command(cli, here, name, content):
    if content is not None:
        (here / name).write_bytes(content)
    assert all(cli(line.format(name)).refused(name) for line in READERS)
    assert not list(here.glob("*out*"))


@pytest.mark.parametrize("value", [0, np.nan])
def test_a_file_without_a_body_is_refused(cli, value):
    write_changed(lambda joints_m: np.full_like(joints_m, value))
    assert cli("classify m.bvmodel changed.csv").refused("changed.csv")
    assert cli("explain m.bvmodel changed.csv").refused("changed.csv")


@pytest.mark.parametrize("value", [0, np.nan])
def test_some_lost_frames_do_not_change_the_answer(cli, value):
    write_changed(lambda m: np.where((np.arange(len(m)) % 9 < 2)[:, None, None], value, m))
    assert cli("classify m.bvmodel changed.csv --json").rows[0]["action"] == "wave"


def test_a_truncated_table_is_read_up_to_the_cut(cli, here):
    whole = (here / "wave.csv").read_bytes()
    (here / "cut.csv").write_bytes(whole[: len(whole) * 9 // 10])
    outcome = cli("classify m.bvmodel kick.csv cut.csv --json")
    assert outcome.rows[1]["action"] == "wave"
    assert outcome.err.startswith("cut.csv: ")


@pytest.mark.parametrize("frames", [1, 2, 60])
def test_a_motionless_or_very_short_clip_is_no_action(cli, frames):
    write_changed(lambda joints_m: joints_m[[0] * min(frames, len(joints_m))])
    assert not cli("classify m.bvmodel changed.csv --json").rows[0]["known"]
    assert cli("detect m.bvmodel changed.csv --json").rows == []
    assert np.isfinite(cli("explain m.bvmodel changed.csv --json").rows[0]["score"])


def test_one_bad_file_does_not_lose_the_others_results(cli):
    outcome = cli("classify m.bvmodel wave.csv gone.csv kick.csv")
    assert outcome.status == 1
    assert [line.split()[1] for line in outcome.out.splitlines()] == ["wave", "kick"]
    assert outcome.err.count("\n") == outcome.err.count("gone.csv") == 1


def test_training_names_and_skips_a_bad_file_and_learns_from_one_example(cli, here):
    for action in ("wave", "kick"):
        (here / "few" / action).mkdir(parents=True)
        shutil.copy(f"{action}.csv", here / "few" / action)
    (here / "few/kick/broken.csv").touch()
    outcome = cli("train few -o few.bvmodel")
    assert (outcome.status, outcome.out) == (0, "")
    assert "broken.csv" in outcome.err
    rows = cli("classify few.bvmodel wave.csv kick.csv --json").rows
    assert [row["action"] for row in rows] == ["wave", "kick"]


def test_a_damaged_model_is_refused(cli, here):
    (here / "cut.bvmodel").write_bytes((here / "m.bvmodel").read_bytes()[:5000])
    for model in ("cut.bvmodel", "wave.csv", "absent.bvmodel"):
        assert cli(f"classify {model} kick.csv").refused(model, "bioview train")


@pytest.mark.parametrize(
    "line",
    [
        "train moves -o taken.csv",
        "convert wave.csv taken.csv",
        "record wave.csv -o taken.bvrec",
        "evaluate moves --report taken.csv",
        "detect m.bvmodel wave.csv --csv taken.csv",
        "open wave.csv --screenshot taken.csv",
    ],
)
def test_an_existing_output_is_refused_and_kept(cli, here, line):
    taken = here / line.split()[-1]
    taken.write_text("mine")
    assert cli(line).refused(taken.name, "--force")
    assert taken.read_text() == "mine"


def test_force_replaces_an_output(cli):
    assert cli("convert wave.csv kick.csv --force").status == 0
    assert cli("classify m.bvmodel kick.csv --json").rows[0]["action"] == "wave"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("dance", ["dance", "--help"]),
        ("train moves", ["-o"]),
        ("train moves -o no/such/folder.bvmodel", ["folder"]),
        ("train nowhere -o x.bvmodel", ["nowhere"]),
        ("train moves -o x.bvmodel --subjects 77", ["77"]),
        ("train moves -o x.bvmodel --pathways smell", ["smell", "skeleton"]),
        ("train moves -o x.bvmodel --pathways form", ["form", "video"]),
        ("classify m.bvmodel wave.csv --mute skeleton", ["muted"]),
        ("classify m.bvmodel wave.csv --rate nan", ["--rate"]),
        ("classify m.bvmodel webcam", ["webcam", "detect"]),
        ("explain m.bvmodel wave.csv --action fly", ["fly", "squat"]),
        ("explain m.bvmodel wave.csv --action kick --versus kick", ["kick"]),
        ("detect m.bvmodel wave.csv --sensitivity 2", ["0 to 1"]),
        ("detect m.bvmodel wave.csv --sensitivity fly=1", ["fly"]),
        ("detect m.bvmodel wave.csv --duration -1", ["seconds"]),
        ("detect m.bvmodel wave.csv --osc 127.0.0.1:port", ["127.0.0.1:port"]),
        ("detect m.bvmodel wave.csv kick.csv --real-time", ["one source"]),
        ("detect m.bvmodel wave.csv --sensitivity high", ["0 to 1"]),
        ("detect m.bvmodel wave.csv --memberships", ["--osc"]),
        ("detect m.bvmodel wave.csv kick.csv --csv kick.csv --force", ["source itself"]),
        ("wave.csv", ["bioview open wave.csv"]),
        ("train moves -o x.bvmodel --subjects ,", ["empty"]),
        ("convert wave.csv ./wave.csv --force", ["source itself"]),
        ("convert wave.csv wave.bvh", ["wave.bvh", ".bvrec"]),
        ("convert wave.csv out.csv --video", ["out.csv"]),
        ("record wave.csv -o out.csv", ["out.csv", ".bvrec"]),
        ("record stream.bvrec -o stream.bvrec --force", ["source itself"]),
    ],
)
def test_a_mistaken_request_gets_one_message(cli, line, words):
    assert cli(line).refused(*words)


@pytest.mark.parametrize(
    "line",
    [
        "info {}",
        "classify m.bvmodel {}",
        "convert a b {}",
        "{}",
        "{}.cgi",
        "detect {} wave.csv",
        "train {} -o x.bvmodel",
        "evaluate {}",
        "record demo -o {}",
    ],
)
def test_a_cameras_password_is_never_printed(cli, line):
    outcome = cli(line.format("rtsp://ada:secret@127.0.0.1/video"))
    assert outcome.refused()
    assert "secret" not in outcome.err
