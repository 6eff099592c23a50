"""Every layout of a data set, and the flags on its takes."""

import os
import sys
from itertools import product

import numpy as np
import pytest

from bioview.core.errors import BioviewError
from bioview.core.events import Label
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.formats.app_labels import AppLabels, save_labels
from bioview.formats.datasets import read_data_set, recordings_in
from bioview.formats.options import Ambiguous, ReadOptions
from bioview.formats.quality import flag_takes
from bioview.formats.recording_file_writer import write_bvrec
from tests.formats import rigged
from tests.formats.bodies import as_v2, msr_text, ntu_text, precog_text, table, waving, write
from tests.video import films

JOINTS = waving()
TABLE = table(JOINTS)


def fill(folder, names, content=TABLE):
    return [write(folder / name, content) for name in names.split()]


def summary(data_set):
    return [(take.subject, *(label.action for label in take.labels)) for take in data_set.takes]


def film(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    films.write(path, list(map(films.numbered, range(20))))


def test_a_labels_file_gives_clips_and_streams_and_names_what_it_skips(tmp_path):
    fill(tmp_path, "a.csv sub/b.csv")
    write(tmp_path / "empty.csv", "")
    write(
        tmp_path / "Labels.csv",
        "file,action,subject,start,end\na.csv,wave,1,,\nSUB\\B.csv,wave,2,0.2,9\n"
        f"{tmp_path}/sub/b.csv,Wave,,0,0.3\nsub/b.csv,bow,2,5,6\ngone.csv,bow,3\nempty.csv,bow,3\n",
    )
    data_set = read_data_set(tmp_path)
    clip, stream = data_set.takes
    assert (clip.labels, clip.is_stream) == ((Label("wave", 0, 0.44),), False)
    assert stream.labels == (Label("wave", 0, 0.3), Label("wave", 0.2, 0.44))
    assert (stream.subject, stream.is_stream) == ("2", True)
    causes = ("b.csv has no frames for 'bow'", "gone.csv does not exist", "empty.csv is empty")
    assert all(cause in message for cause, message in zip(causes, data_set.skipped, strict=True))


def test_people_who_share_a_file_share_no_frames(tmp_path):
    fill(tmp_path, "a.csv")
    rows = "file,action,subject,start,end\na.csv,wave,1,0,0.2\na.csv,bow,2,0.24,0.44\n"
    first, second = read_data_set(write(tmp_path / "list.csv", rows)).takes
    assert first.recording.time_s[-1] < second.recording.time_s[0]


def test_a_clip_with_two_actions_is_skipped(tmp_path):
    fill(tmp_path, "a.csv b.csv")
    write(tmp_path / "labels.csv", "file,action\na.csv,wave\na.csv,bow\nb.csv,bow\nb.csv,bow\n")
    data_set = read_data_set(tmp_path)
    assert summary(data_set) == [(None, "bow")]
    assert "lines 2 and 3" in data_set.skipped[0]


def test_a_folder_for_each_action(tmp_path):
    fill(tmp_path / "unpacked", "wave/s01_take1.csv wave/._s01_take1.csv bow/person2/a.csv")
    fill(tmp_path / "unpacked", "README.txt bow/Thumbs.db", "Not a recording.")
    film(tmp_path / "unpacked/bow/z.avi")
    data_set = read_data_set(tmp_path)
    assert summary(data_set) == [("2", "bow"), (None, "bow"), ("1", "wave")]
    assert not data_set.skipped


def test_folders_for_splits_and_people_are_not_actions(tmp_path):
    fill(tmp_path, "test/bow/a.csv train/subject2/wave/a.csv train/subject3/p1/a.csv")
    assert summary(read_data_set(tmp_path)) == [(None, "bow"), ("2", "wave"), ("3", "p1")]


def test_named_peoples_folders_are_not_taken_for_actions(tmp_path):
    fill(tmp_path / "people", "anna/Waving/a.csv anna/zorp/a.csv ben/waving/a.csv")
    with pytest.raises(BioviewError, match=r"waving.* inside .*anna.*either could be the action"):
        read_data_set(tmp_path / "people")
    fill(tmp_path / "actions", "wave/sitting/a.csv zorp/sitting/a.csv")
    fill(tmp_path / "groups", "arms/wave/a.csv arms/clap/a.csv legs/kick/a.csv")
    assert summary(read_data_set(tmp_path / "actions")) == [(None, "wave"), (None, "zorp")]
    assert summary(read_data_set(tmp_path / "groups")) == [(None, "arms")] * 2 + [(None, "legs")]


def test_a_lone_action_with_a_folder_for_each_subject(tmp_path):
    fill(tmp_path, "lone/wave/s01/a.csv lone/wave/s02/a.csv packed/set/s01/wave/a.csv")
    assert summary(read_data_set(tmp_path / "lone")) == [("1", "wave"), ("2", "wave")]
    assert summary(read_data_set(tmp_path / "packed")) == [("1", "wave")]


@pytest.mark.parametrize(("end_s", "notes"), [(1.4, 0), (160, 1)])
def test_a_label_that_far_outlasts_its_file_is_pointed_out(tmp_path, end_s, notes):
    fill(tmp_path, "a.csv")
    write(tmp_path / "labels.csv", f"file,action,start,end\na.csv,wave,0.2,{end_s}\n")
    (take,) = read_data_set(tmp_path).takes
    assert take.labels == (Label("wave", 0.2, 0.44),)
    assert sum("seconds from the first frame" in note for note in take.recording.notes) == notes


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names")
def test_folders_named_in_another_encoding_are_distinct_actions_that_can_be_printed(tmp_path):
    fill(tmp_path, os.fsdecode("dü/a.csv dö/a.csv".encode("cp1252")))
    actions = {action for _, action in summary(read_data_set(tmp_path))}
    assert len(actions) == 2 and all(map(str.isprintable, actions))


def test_one_action_spelled_in_several_ways_and_files_without_endings(tmp_path):
    fill(tmp_path, "a.csv b.csv c.csv")
    write(tmp_path / "labels.csv", "file,action\na,BOW\nb.csv,bow.\nc.csv,bow\n")
    assert summary(read_data_set(tmp_path)) == [(None, "bow")] * 3


def test_mhad_among_the_files_of_its_other_sensors(tmp_path):
    takes = [f"s{subject:02}_a01_r01" for subject in range(1, 13)]
    for take in takes:
        write(tmp_path / f"Mocap/SkeletalData/skl_{take}.bvh", rigged.bvh_text())
        fill(tmp_path, f"Mocap/OpticalData/moc_{take}.txt Accelerometer/acc_h01_{take}.txt", "1 2")
    data_set = read_data_set(tmp_path)
    assert summary(data_set) == [(str(subject), "jumping_in_place") for subject in range(1, 13)]
    assert (data_set.skipped, data_set.test_subjects) == ((), ("8", "9", "10", "11", "12"))


def test_choosing_subjects(tmp_path):
    fill(tmp_path, "wave/s01.csv wave/s02.csv bow/s03.csv")
    assert summary(read_data_set(tmp_path, subjects=["01", "3"])) == [("3", "bow"), ("1", "wave")]
    assert "no subject 9" in read_data_set(tmp_path, subjects=["1", "9"]).skipped[0]
    with pytest.raises(BioviewError, match=r"no subject 9\. Choose from 1, 2, 3"):
        read_data_set(tmp_path, subjects=["9"])


def test_a_folder_labelled_in_the_app(tmp_path):
    paths = fill(tmp_path, "a.csv b.csv c.csv")
    save_labels(paths[0], AppLabels((Label("wave", 0.1, 0.3),), "anna"))
    save_labels(paths[1], AppLabels((), "bert"))
    data_set = read_data_set(tmp_path)
    assert summary(data_set) == [("anna", "wave"), ("bert",)]
    assert "c.csv has no labels" in data_set.skipped[0]
    assert recordings_in(tmp_path) == paths


def test_app_labels_override_a_labels_file(tmp_path):
    changed, left_out, added, _ = fill(tmp_path, "a.csv b.csv c.csv unlisted.csv")
    write(tmp_path / "labels.csv", "file,action,subject\na.csv,wave,1\nb.csv,wave,1\n")
    save_labels(changed, AppLabels((Label("bow", 0, 0.44),), "2", is_stream=False))
    save_labels(left_out, AppLabels((), "1", is_stream=False))
    save_labels(added, AppLabels((Label("kick", 0, 0.2),), "3"))
    data_set = read_data_set(tmp_path)
    assert summary(data_set) == [("2", "bow"), ("3", "kick")]
    assert data_set.skipped == (f"{left_out} is not labelled, or was left out in the app.",)


@pytest.mark.parametrize(
    ("names", "content", "expected", "tested"),
    [
        (
            "a01_s01_e01_skeleton3D.txt a01_s01_e01_skeleton.txt a20_s10_e01_skeleton3D.txt",
            msr_text(JOINTS),
            [("1", "high_arm_wave"), ("10", "pick_up_and_throw")],
            ("10",),
        ),
        (
            "mine/a01_s01_e01_skeleton3D.txt yours/a20_s10_e01_skeleton3D.txt",
            msr_text(JOINTS),
            [("1", "mine"), ("10", "yours")],
            ("10",),
        ),
        (
            "Mocap/Skeletal/skl_s07_a02_r01.bvh Mocap/Skeletal/skl_s08_a11_r05.bvh",
            rigged.bvh_text(),
            [("7", "jumping_jacks"), ("8", "stand_up")],
            ("8",),
        ),
        (
            "S001C001P001R001A060.skeleton S018C001P003R001A120.skeleton",
            ntu_text([{7: body} for body in as_v2(JOINTS)]),
            [("1", "walking_apart"), ("3", "rock_paper_scissors")],
            ("3",),
        ),
        (
            "Seq1_1.csv Seq1_2.csv",
            precog_text(JOINTS, [0] * 6 + [2] * 6),
            [("1", "left_punch"), ("2", "left_punch")],
            ("2",),
        ),
    ],
    ids=["msr", "msr sorted by hand", "mhad", "ntu", "precog"],
)
def test_public_skeleton_sets(tmp_path, names, content, expected, tested):
    fill(tmp_path, names, content)
    data_set = read_data_set(tmp_path)
    assert (summary(data_set), data_set.test_subjects) == (expected, tested)


def test_weizmann_without_a_labels_file(tmp_path):
    for name in "ira_wave2", "lena_run1", "lena_run2":
        film(tmp_path / f"{name}.avi")
    assert summary(read_data_set(tmp_path)) == [("ira", "wave2"), ("lena", "run"), ("lena", "run")]


def test_kth_is_cut_by_its_list_whole_or_by_scenario(tmp_path):
    film(tmp_path / "boxing/person11_boxing_d1_uncomp.avi")
    film(tmp_path / "running/person02_running_d3_uncomp.avi")
    write(
        tmp_path / "00sequences.txt",
        "person11_boxing_d1\t\tframes\t1-5, 9-21\r\nperson02_running_d3\tframes\t3-12\r\n"
        "person13_handclapping_d3\t*missing*\r\n",
    )
    data_set = read_data_set(tmp_path)
    assert summary(data_set) == [("11", "boxing"), ("11", "boxing"), ("2", "running")]
    assert [len(take.recording) for take in data_set.takes] == [5, 12, 10]
    assert data_set.test_subjects == ("2",)
    assert summary(read_data_set(tmp_path, ReadOptions(scenario="d3"))) == [("2", "running")]


def test_a_set_with_nothing_usable_gives_one_message_or_one_question(tmp_path):
    with pytest.raises(BioviewError, match="holds no recordings"):
        read_data_set(tmp_path)
    fill(tmp_path, "wave/a.csv bow/b.csv", "")
    with pytest.raises(BioviewError, match=r"b\.csv is empty"):
        read_data_set(tmp_path)
    fill(tmp_path, "wave/a.bvh", rigged.bvh_text().replace("Time: .04", "Time: 0"))
    with pytest.raises(Ambiguous, match="--rate"):
        read_data_set(tmp_path)


def test_flags():
    sound, time_s = waving(100), np.arange(100) / 25
    spoiled = sound.copy()
    spoiled[10:15] = np.nan
    spoiled[50, 6, 0] += 0.5
    paused_s = time_s + (time_s > 3.01)
    recordings = Recording(time_s, sound), Recording(paused_s, spoiled), Recording(time_s, sound)
    takes = [Take.clip(recording, "wave", str(n)) for n, recording in enumerate(recordings)]
    clean, bad, (copy,) = flag_takes(takes)
    assert clean == ()
    assert [(flag.kind, flag.start_s, round(flag.end_s, 2)) for flag in bad] == [
        ("dropout", 0.4, 0.56),
        ("bone_jump", 2.0, 2.0),
        ("dropout", 3.0, 4.04),
    ]
    assert "ElbowLeft to WristLeft" in bad[1].message
    assert copy.kind == "duplicate" and "another subject" in copy.message


@pytest.mark.parametrize("listed", [True, False])
def test_a_file_can_be_all_background(tmp_path, listed):
    fill(tmp_path, "wave/a.csv (background)/b.csv")
    if listed:
        rows = "file,action\nwave/a.csv,wave\n(background)/b.csv,(background)\n"
        write(tmp_path / "labels.csv", rows)
    data_set = read_data_set(tmp_path)
    found = {(take.is_stream, len(take.labels)) for take in data_set.takes}
    assert (found, data_set.skipped) == ({(False, 1), (True, 0)}, ())


def test_a_subject_typed_twice_in_the_app_is_one_person(tmp_path):
    for file, subject in zip(fill(tmp_path, "a.csv b.csv"), ["Anna", "anna"], strict=True):
        save_labels(file, AppLabels((Label("wave", 0, 0.4),), subject))
    assert summary(read_data_set(tmp_path)) == [("Anna", "wave")] * 2


def test_clips_named_like_a_public_sets_streams_keep_their_folders_actions(tmp_path):
    fill(tmp_path, "kick/Seq1_1.csv wave/Seq1_1.csv wave/Seq1_2.csv")
    assert summary(read_data_set(tmp_path)) == [("1", "kick"), ("1", "wave"), ("2", "wave")]


def test_a_public_sets_clips_can_be_grouped_into_wide_actions(tmp_path):
    for action in range(1, 7):
        folder = "arms" if action < 6 else "legs"
        write(tmp_path / folder / f"a0{action}_s01_e01_skeleton3D.txt", msr_text(JOINTS))
    assert summary(read_data_set(tmp_path)) == [("1", "arms")] * 5 + [("1", "legs")]


def sort_msr(root, folder_of):
    """Three actions by four subjects. Gives the folder and subject of each clip."""
    placed = []
    for action, subject in product((1, 2, 3), (1, 2, 3, 4)):
        folder = folder_of(action, subject)
        write(root / folder / f"a0{action}_s0{subject}_e01_skeleton3D.txt", msr_text(JOINTS))
        placed.append((str(subject), folder))
    return sorted(placed)


@pytest.mark.parametrize(
    "moved", [{(1, 2): "hit"}, {(1, 2): "hit", (3, 4): "wave"}, {(2, 1): "unsure"}]
)
def test_a_public_sets_clip_takes_the_action_of_the_folder_it_was_moved_to(tmp_path, moved):
    names = {1: "wave", 2: "sweep", 3: "hit"}
    placed = sort_msr(tmp_path, lambda action, who: moved.get((action, who), names[action]))
    assert sorted(summary(read_data_set(tmp_path))) == placed


@pytest.mark.parametrize(
    "folder_of",
    [
        lambda _, who: f"subject{who}",
        lambda _, who: ["anna", "ben", "cai", "dee"][who - 1],
        lambda _, who: "held out" if who == 4 else "learn",
        lambda action, who: "test" if action == 3 and who > 1 else "train",
        lambda action, who: "doubtful" if action == who == 1 else "all",
    ],
    ids=["numbered", "named", "split by subject", "lopsided split", "one set aside"],
)
def test_other_folders_leave_a_public_sets_clips_their_actions(tmp_path, folder_of):
    sort_msr(tmp_path, folder_of)
    actions = ("hammer", "high_arm_wave", "horizontal_arm_wave")
    assert sorted(summary(read_data_set(tmp_path))) == list(product("1234", actions))


def test_one_labelled_recording_is_a_data_set(tmp_path):
    labels = (Label("wave", 0.1, 0.3),)
    write_bvrec(Recording(np.arange(12) / 25, JOINTS, labels=labels), tmp_path / "a.bvrec")
    assert summary(read_data_set(tmp_path / "a.bvrec")) == [(None, "wave")]


def test_folders_and_recordings_that_differ_in_letter_case_are_one_action(tmp_path):
    fill(tmp_path, "test/Bow/s1.csv train/bow/s2.csv train/bow/s3.csv train/(Background)/s4.csv")
    stream = Recording(np.arange(12) / 25, JOINTS, labels=(Label("BOW", 0.1, 0.3),))
    write_bvrec(stream, tmp_path / "s5.bvrec")
    data_set = read_data_set(tmp_path)
    assert sorted(summary(data_set)) == [
        ("1", "bow"),
        ("2", "bow"),
        ("3", "bow"),
        ("4",),
        ("5", "bow"),
    ]
    assert all(take.recording.labels == take.labels for take in data_set.takes)
    assert summary(read_data_set(tmp_path, subjects=["1"])) == [("1", "bow")]
