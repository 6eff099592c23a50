"""Each kind of skeleton file, against joints that are known by other means."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioview.core.body import JOINT_NAMES
from bioview.core.errors import BioviewError
from bioview.core.events import Label
from bioview.formats.options import Ambiguous, ReadOptions
from bioview.formats.reading import read_recording
from bioview.formats.text import MAX_LINES, MAX_TEXT_BYTES
from tests.formats import rigged
from tests.formats.bodies import (
    as_v2,
    assert_same,
    msr_text,
    ntu_text,
    precog_text,
    table,
    text,
    waving,
    write,
)

JOINTS = waving()
V2 = as_v2(JOINTS)


@pytest.mark.parametrize("order", ["ZXY", "ZYX", "XYZ", "YXZ"])
@pytest.mark.parametrize(("unit_m", "positions"), [(0.01, False), (1, True), (0.0254, False)])
def test_bvh(tmp_path, order, unit_m, positions):
    path = write(tmp_path / "take.bvh", rigged.bvh_text(order, unit_m, positions))
    assert_same(read_recording(path), rigged.bvh_joints(order))


def test_a_cut_off_bvh_keeps_its_whole_frames(tmp_path):
    recording = read_recording(write(tmp_path / "named.txt", rigged.bvh_text()[:-90]))
    assert_same(recording, rigged.bvh_joints()[:-1])
    assert "cut off" in recording.notes[0]


def test_amc_finds_its_own_skeleton(tmp_path):
    write(tmp_path / "HDM_bd.asf", rigged.asf_text(), "latin-1")
    write(tmp_path / "HDM_bk.asf", "not this one")
    path = write(tmp_path / "HDM_bd_kick_001_120.amc", rigged.amc_text())
    assert_same(read_recording(path), rigged.amc_joints(), step_s=1 / 120)


def test_amc_asks_for_a_skeleton_that_it_cannot_find(tmp_path):
    skeleton = write(tmp_path / "anna.asf", rigged.asf_text())
    broken = write(tmp_path / "bert.asf", rigged.asf_text()[:900])
    path = write(tmp_path / "kick.amc", rigged.amc_text())
    with pytest.raises(Ambiguous, match="--skeleton") as raised:
        read_recording(path)
    assert [choice.value for choice in raised.value.choices] == [skeleton, broken]
    options = ReadOptions(skeleton=str(skeleton), rate_hz=25)
    assert_same(read_recording(path, options), rigged.amc_joints())
    with pytest.raises(BioviewError, match=r"bert\.asf is not a whole ASF"):
        read_recording(path, ReadOptions(skeleton=broken))


@pytest.mark.parametrize("name", ["a01_s01_e01_skeleton3D.txt", "renamed.txt"])
def test_msr_with_a_frame_of_zeros(tmp_path, name):
    written, expected = JOINTS.copy(), JOINTS.copy()
    written[3], expected[3] = 0, np.nan
    assert_same(read_recording(write(tmp_path / name, msr_text(written))), expected, 1 / 15)


def test_msr_in_pixels(tmp_path):
    x, y, z = np.moveaxis(JOINTS, -1, 0)
    screen = np.stack([160 + 285.63 * x / z, 120 - 285.63 * y / z, 250 * z], axis=-1).round()
    path = write(tmp_path / "a01_s01_e01_skeleton.txt", msr_text(screen))
    assert_same(read_recording(path), JOINTS, 1 / 15, atol=0.007)


def test_precog_carries_its_labels(tmp_path):
    codes = [0, 1, 1, 1, 8, 8, 8, 0, 0, 0, 0, 0]
    recording = read_recording(write(tmp_path / "any.csv", precog_text(JOINTS, codes)))
    assert_same(recording, JOINTS, 1 / 30)
    assert recording.labels == (
        Label("right_punch", 1 / 30, 3 / 30),
        Label("elbow_strike", 4 / 30, 6 / 30),
    )


def test_utkinect_takes_time_and_labels_from_frame_ids(tmp_path):
    labels = "s01_e01\nwalk: 0 999\ns01_e02\nwalk: 103 109 \ncarry: NaN NaN\ns02_e01\npush: 0 999\n"
    write(tmp_path / "actionLabel.txt", labels)
    rows = table(JOINTS, stamps=list(range(100, 136, 3)))[1:]
    recording = read_recording(write(tmp_path / "joints/joints_s01_e02.txt", text(rows, "  ")))
    assert_same(recording, JOINTS, 0.1)
    assert recording.labels == (Label("walk", 0.1, 0.3),)


def test_ntu_follows_ids_and_takes_the_one_who_moves(tmp_path):
    still = V2[0] + [1, 0, 0]
    frames = [{7: still, 8: body} if i % 2 else {8: body, 7: still} for i, body in enumerate(V2)]
    frames[4] = {}
    expected = JOINTS.copy()
    expected[4] = np.nan
    recording = read_recording(write(tmp_path / "two.skeleton", ntu_text(frames)))
    assert_same(recording, expected, 1 / 30)
    np.testing.assert_allclose(recording.others_m[-1, 0], JOINTS[0] + [1, 0, 0], atol=1e-4)


def kinectron_bodies():
    return [
        {
            "tracked": True,
            "trackingId": "72",
            "joints": [
                {"depthX": 0.4, "cameraX": x, "cameraY": y, "cameraZ": z} for x, y, z in body
            ],
            "record_timestamp": 12 + 40 * frame,
        }
        for frame, body in enumerate(V2.tolist())
    ]


def test_kinectron_as_bodies_as_frames_and_as_lines(tmp_path):
    bodies = kinectron_bodies()
    frames = [
        {"bodies": [{"tracked": False}, body], "record_timestamp": body["record_timestamp"]}
        for body in bodies
    ]
    for content in json.dumps(bodies), json.dumps(frames), "\n".join(map(json.dumps, frames)):
        assert_same(read_recording(write(tmp_path / "take.json", content)), JOINTS)


def test_json_times_that_only_count_frames_are_not_seconds(tmp_path):
    frames = [{"t": number, "joints": body} for number, body in enumerate(JOINTS.tolist())]
    path = write(tmp_path / "take.json", json.dumps({"fps": 25, "frames": frames}))
    assert_same(read_recording(path), JOINTS)


def test_kinectron_with_two_people_in_turn(tmp_path):
    bodies = kinectron_bodies()
    still = [{**body, "trackingId": "73", "joints": bodies[0]["joints"]} for body in bodies]
    content = json.dumps([body for pair in zip(still, bodies, strict=True) for body in pair])
    assert_same(read_recording(write(tmp_path / "take.json", content)), JOINTS)


def test_azure_tracker_in_millimetres_with_y_down(tmp_path):
    rows = [0, 1, 1, 2, 2, 4, 5, 6, 7, 7, 7, 2, 8, 9, 10, 11, 11, 11, *range(12, 20), *[3] * 6]
    frames = [
        {"timestamp_usec": 40_000 * i, "bodies": [{"body_id": 1, "joint_positions": body}]}
        for i, body in enumerate((JOINTS[:, rows] * [-1000, -1000, 1000]).tolist())
    ]
    assert_same(read_recording(write(tmp_path / "a.json", json.dumps({"frames": frames}))), JOINTS)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.bvh", "HIERARCHY\nROOT Hips\n{", "no MOTION"),
        ("a.bvh", rigged.bvh_text().replace("Frames: 5", "Frames: 999999999"), "limit"),
        ("a.bvh", rigged.bvh_text().replace("Time: .04", "Time: 0"), "--rate"),
        ("a.skeleton", "3\n0\n0\n0\n", "no body"),
        ("a.json", '[{"joints": [', "cut-off JSON"),
        ("a.json", '{"name": "bioview"}', "no tracked body"),
        ("a.csv", "1\n" * (MAX_LINES + 1), "lines, and the limit"),
        ("a.asf", ":version 1.10", "only a skeleton"),
        ("a.xlsx", "PK", "Save it as CSV"),
        ("a.csv", "\x01\0\0\0\0\0\x02" * 99, "not text"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals_name_the_file_and_the_cause(tmp_path, name, content, cause):
    with pytest.raises(BioviewError, match=f"{name} .*{cause}"):
        read_recording(write(tmp_path / name, content))


def test_absent_and_oversized_files_and_folders_are_refused(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as sparse:
        sparse.truncate(MAX_TEXT_BYTES + 1)
    for name, cause in ("gone.csv", "does not exist"), ("huge.csv", "limit"), ("", "folder"):
        with pytest.raises(BioviewError, match=cause):
            read_recording(tmp_path / name)


LONG = [
    [f"0:0{frame}.5", name, *map(str, point)]
    for frame in range(3)
    for name, point in zip(JOINT_NAMES, JOINTS[frame], strict=True)
]
SAMPLES = {
    "take.csv": text(table(JOINTS[:4])),
    "bare.csv": text(table(JOINTS[:4])[1:]),
    "long.csv": "time,joint,x,y,z\n" + text(LONG),
    "log.txt": text(LONG, " "),
    "narrow.txt": msr_text(JOINTS[:3]),
    "take.bvh": rigged.bvh_text(),
    "take.amc": rigged.amc_text(),
    "take.asf": rigged.asf_text(),
    "take.json": json.dumps(kinectron_bodies()[:3]),
    "take.skeleton": ntu_text([{7: body} for body in V2[:3]]),
    "a01_s01_e01_skeleton3D.txt": msr_text(JOINTS[:3]),
    "Seq1_1.csv": precog_text(JOINTS[:3], [0, 1, 1]),
}
SCRAPS = ["", "\n", ",", ";", " ", '"', "nan", "-inf", "1e308", "9" * 30, "-1", "0", "}", "[", "é"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SAMPLES)
@given(
    damages=st.lists(
        st.tuples(
            st.integers(0, 10_000),
            st.sampled_from([0, 1, 7, 60, 900, 10**6]),
            st.sampled_from(SCRAPS) | st.text(max_size=4),
        ),
        min_size=1,
        max_size=3,
    )
)
def test_a_damaged_file_gives_a_sound_recording_or_one_message(tmp_path_factory, name, damages):
    folder, content = tmp_path_factory.mktemp("damaged"), SAMPLES[name]
    for place, length, scrap in damages:
        start = place * 7919 % (len(content) + 1)
        content = content[:start] + scrap + content[start + length :]
    for partner in "take.asf", "take.amc":
        write(folder / partner, SAMPLES[partner])
    write(folder / name, content)
    try:
        recording = read_recording(folder / name.replace(".asf", ".amc"))
    except BioviewError as error:
        assert str(folder) in str(error)
    else:
        joints_m = recording.joints_m[:]
        assert joints_m.shape == (len(recording), 20, 3)
        assert np.isfinite(joints_m).any() and not np.isinf(joints_m).any()
        assert recording.time_s[0] == 0 and (np.diff(recording.time_s) > 0).all()


def test_acclaim_with_comments_commas_and_a_parent_on_two_lines(tmp_path):
    skeleton = rigged.asf_text().replace("TX TY TZ", "TX, TY, TZ,")
    write(tmp_path / "take.asf", skeleton.replace("root link1 ", "root link1\nroot "))
    path = write(tmp_path / "take.amc", rigged.amc_text().replace("\n3\n", "\n# a pause\n3\n"))
    assert_same(read_recording(path), rigged.amc_joints(), step_s=1 / 120)


def test_another_recorder_that_borrows_msrs_file_names(tmp_path):
    rows = "".join(f"{x} {y} {z} 2\n" for x, y, z in JOINTS.reshape(-1, 3))
    assert_same(read_recording(write(tmp_path / "a01_s01_e01.txt", rows)), JOINTS, 1 / 30)


def test_ntu_with_places_alone(tmp_path):
    content = ntu_text([{7: body} for body in as_v2(JOINTS)]).replace(" 1 2 3 4 0 0 0 1 2", "")
    assert_same(read_recording(write(tmp_path / "take.skeleton", content)), JOINTS, 1 / 30)
