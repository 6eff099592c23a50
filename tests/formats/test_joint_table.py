"""Joint tables give one result however they were saved, or a message that names the cause."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioview.core.body import JOINT_NAMES
from bioview.core.errors import BioviewError
from bioview.core.recording import Recording
from bioview.formats.joint_table import write_joint_table
from bioview.formats.reading import read_recording
from tests.formats.bodies import V2_NAMES, as_v2, assert_same, table, text, waving, write

JOINTS = waving()


@given(
    separator=st.sampled_from([",", ";", "\t", "|", ", "]),
    comma=st.booleans(),
    quoted=st.booleans(),
    case=st.sampled_from([str, str.upper, str.lower]),
    above=st.sampled_from(["", "Séance 3, Zoë\n\n", "sep=;\n", "# x, y and z in metres\n"]),
    below=st.sampled_from(["", "\n\n", ",,,\n", "Saved by Zoë\n"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    order=st.permutations(range(61)),
)
def test_every_way_of_saving(
    tmp_path_factory, separator, comma, quoted, case, above, below, ending, encoding, order
):
    header, *body = table(JOINTS)
    rows = [[case(cell) for cell in header]]
    rows += [[cell.replace(".", ",") if comma else cell for cell in row] for row in body]
    quoted = quoted or (comma and "," in separator)
    rows = [[f'"{row[column]}"' if quoted else row[column] for column in order] for row in rows]
    content = (above + text(rows, separator) + below).replace("\n", ending)
    path = write(tmp_path_factory.mktemp("saved") / "take.csv", content, encoding)
    assert_same(read_recording(path), JOINTS)


@pytest.mark.parametrize(
    "heading",
    [
        *("{name}{AXIS}", "{name}.{axis}", "{axis}_{name}", "{name} {AXIS} (m)", "{name}[{axis}]"),
        *("JointType.{name}.Position.{AXIS}", "{name}_pos{AXIS}", "{name}_{axis}_pos"),
    ],
)
def test_column_spellings(read, heading):
    assert_same(read(table(as_v2(JOINTS), V2_NAMES, heading)), JOINTS)


@pytest.mark.parametrize(
    ("heading", "stamp"),
    [
        ("Timestamp", lambda ms: 1518026639637 + ms),
        ("time", lambda ms: 1518026639.637 + ms / 1000),
        ("timestamp_usec", lambda ms: 1000 * ms),
        ("RelativeTime", lambda ms: 636371559610000000 + 10_000 * ms),
        ("Time (min)", lambda ms: ms / 60_000),
        ("Time", lambda ms: 42947.5 + ms / 86_400_000),
        ("time", lambda ms: f"0 days 00:00:40.{ms:03}000000"),
        ("time", lambda ms: f"2017-07-31T10:46:01.{ms:03}+02:00"),
        ("time", lambda ms: f"31/07/2017 10:46:01:{ms} PM"),
        ("time", lambda ms: f"2017-07-31_10-46-01-{ms:03}"),
        (
            "time",
            lambda ms: f"201707311046{59_800 + ms}" if ms < 200 else f"20170731104700{ms - 200:03}",
        ),
        ("time", lambda ms: f"23:59:59.{800 + ms}" if ms < 200 else f"00:00:00.{ms - 200:03}"),
    ],
)
def test_timestamp_styles(read, heading, stamp):
    stamps = [stamp(40 * frame) for frame in range(len(JOINTS))]
    assert_same(read(table(JOINTS, time=heading, stamps=stamps)), JOINTS)


def test_frame_numbers_show_dropped_frames(read):
    recording = read(table(JOINTS[:4], time="Frame", stamps=[7, 8, 11, 12]))
    np.testing.assert_allclose(recording.time_s * 30, [0, 1, 4, 5], atol=1e-6)
    assert "--rate" in recording.notes[0]


def test_rate_from_a_line_above_the_header_or_from_the_user(read):
    assert_same(read("Frame rate: 25\n" + text(table(JOINTS, time=None))), JOINTS)
    assert_same(read(table(JOINTS, stamps=["?!"] * 12), rate_hz=50), JOINTS, step_s=0.02)


def test_empty_cells_and_zeros_are_lost_joints(read):
    rows, expected = table(JOINTS), JOINTS.copy()
    rows[2][10:13] = "", "", ""
    rows[3][1:] = ["0"] * 60
    rows[4][22:25] = "0", "0", "0"
    rows[5][1], rows[6][0] = "#N/A", "#DIV/0!"
    expected[1, 3] = expected[2] = expected[3, 7] = expected[4, 0] = np.nan
    assert_same(read(rows), expected)


@pytest.mark.parametrize("mark", ["-1", "-99", "-999.0", "9999", "NA", "None"])
def test_one_mark_on_every_axis_is_a_lost_joint(read, mark):
    rows, expected = table(JOINTS), JOINTS.copy()
    rows[4][22:25], expected[3, 7] = [mark] * 3, np.nan
    rows[5][22], expected[4, 7, 0] = "-1", -1
    assert_same(read(rows), expected)


@pytest.mark.parametrize("cell", ["", "nan"])
def test_without_a_clock_rows_without_a_body_still_take_time(read, cell):
    expected = JOINTS.copy()
    expected[:2] = expected[5:8] = np.nan
    rows = table(expected, time=None)
    spaced = [*rows[:10], [""] * 60, *rows[10:], *[[""] * 60] * 5]
    assert_same(read(text(spaced).replace("nan", cell)), expected, 1 / 30)


def test_rows_without_a_body_take_time_in_a_table_without_a_header(read):
    expected = JOINTS.copy()
    expected[5:8] = np.nan
    bare = text(table(expected, time=None)[1:]).replace("nan", "")
    assert_same(read(bare, rate_hz=25), expected)


@pytest.mark.parametrize("spelling", [r"(\1)", r"\1-"])
def test_an_accountants_negatives_are_refused_without_a_header_too(read, spelling):
    with pytest.raises(BioviewError, match="where a number"):
        read(re.sub(r"-([\d.]+)", spelling, text(table(JOINTS)[1:])))


def test_times_do_not_stand_in_for_a_blank_last_column(read):
    with pytest.raises(BioviewError, match="lack a column"):
        read([[*row[:-1], ""] for row in table(JOINTS)[1:]])


def test_files_joined_with_their_byte_order_marks(read):
    assert_same(read(2 * ("\ufeff" + text(table(JOINTS)))), np.tile(JOINTS, (2, 1, 1)))


@pytest.mark.parametrize(
    "order",
    [
        np.random.default_rng(0).permutation(300),
        sorted(range(300), key=str),
        sorted(range(300), key=lambda row: f"{0.04 * row:.2f}"),
    ],
    ids=["shuffled", "by file name", "by time as text"],
)
def test_rows_out_of_order_are_not_taken_for_a_bad_clock(read, order):
    header, *rows = table(waving(300))
    with pytest.raises(BioviewError, match="Sort its rows"):
        read([header, *(rows[row] for row in order)])


def test_a_clock_that_jitters_and_drops_out_is_still_mended(read):
    stamps = 50 + 0.04 * np.arange(300) + np.random.default_rng(0).normal(0, 0.05, 300)
    stamps[5::7] = 0
    recording = read(table(waving(300), stamps=list(stamps)))
    np.testing.assert_allclose(recording.time_s, 0.04 * np.arange(300), atol=0.25)


def test_a_hip_at_the_origin_is_not_lost(read):
    centred = JOINTS - JOINTS[:, :1]
    assert_same(read(table(centred)), centred)


def test_thousands_marks_in_millimetres(read):
    rows = table(JOINTS * 1000)
    rows[1:] = [[row[0], *(f'"{float(cell):,.1f}"' for cell in row[1:])] for row in rows[1:]]
    assert_same(read(rows), JOINTS)


def test_a_header_of_two_lines(read):
    names = ["Time", *(cell for name in JOINT_NAMES for cell in (name, "", ""))]
    axes = ["", *(f"{axis}{number}" for number in range(1, 21) for axis in "XYZ")]
    assert_same(read(text([names, axes, *table(JOINTS)[1:]], "\t")), JOINTS)


def test_a_cell_for_each_point(read):
    rows = [["time", *JOINT_NAMES]] + [
        [f"{0.04 * frame}", *(f'"({x}, {y}, {z})"' for x, y, z in points)]
        for frame, points in enumerate(JOINTS)
    ]
    assert_same(read(rows), JOINTS)


@pytest.mark.parametrize("joints", [JOINTS, as_v2(JOINTS)], ids=["v1", "v2"])
@pytest.mark.parametrize("separator", [",", " "])
def test_no_header(read, joints, separator):
    rows = table(joints, range(joints.shape[1]))[1:]
    assert_same(read(text(rows, separator)), JOINTS)


def test_a_header_in_another_order_than_its_numbers(read):
    misplaced = [*V2_NAMES[:13], "HipRight", *V2_NAMES[20:], *V2_NAMES[13:16], *V2_NAMES[17:20]]
    recording = read(table(as_v2(JOINTS), misplaced))
    assert_same(recording, JOINTS)
    assert "kinect-v2" in recording.notes[0]


def test_two_people_in_alternate_rows(read):
    still = np.repeat(JOINTS[:1], len(JOINTS), axis=0) + np.array([1, 0, 0])
    (header, *first), (_, *second) = table(still), table(JOINTS)
    rows = [[*header, "BodyID"]]
    for one, other in zip(first, second, strict=True):
        rows += [[*one, "71"], [*other, "72"]]
    assert_same(read(rows), JOINTS)
    np.testing.assert_allclose(read(rows).others_m[:, 0], still, atol=1e-4)
    assert_same(read(rows, person=1), still)


def test_a_new_tracking_id_continues_the_same_person(read):
    joints = waving(40)
    ids = ["TrackingId", *"7" * 20, *"8" * 20]
    recording = read([[*row, track] for row, track in zip(table(joints), ids, strict=True)])
    assert_same(recording, joints)
    assert recording.others_m is None


def test_a_cut_off_table_keeps_its_whole_rows(read):
    recording = read(text(table(JOINTS))[:-100])
    assert_same(recording, JOINTS[:-1])
    assert "cut off in line 13" in recording.notes[0]


def spoiled(row, column, *cells):
    rows = table(JOINTS)
    rows[row][column : column + 1] = cells
    return rows


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "is empty"),
        ("Dear diary,\nnothing moved.\n", "holds no joints"),
        ("file,action\na.csv,wave\n", "is a labels file"),
        (table(JOINTS)[:1], "no rows"),
        (table(0 * JOINTS), "holds no body"),
        (spoiled(3, 5, "tall"), "'tall' on line 4"),
        (spoiled(3, 5, '"2,500"'), "'2,500' on line 4"),
        (spoiled(3, 0, "noon"), "'noon' on line 4"),
        (spoiled(3, 5, "0", "25"), "62 values on line 4"),
        (spoiled(3, 5), "only 60 of 61 values on line 4"),
        (spoiled(3, 5, '"0.2'), "quote on line 4"),
        (spoiled(0, 12, "note"), "no z column for 'Head'"),
        (spoiled(0, 12, "Head_z", "Head_z"), "two columns"),
        (table(JOINTS, stamps=list(range(480, 0, -40))), "runs backwards"),
        ([[c for i, c in enumerate(row) if i % 3] for row in table(JOINTS)], "no z"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_tables_are_refused_with_their_cause(read, content, cause):
    with pytest.raises(BioviewError, match=f"take.csv .*{cause}"):
        read(content)


def test_written_tables_keep_timing_and_lost_joints(tmp_path):
    joints = JOINTS.astype(np.float32)
    joints[2, 7] = joints[-1] = np.nan
    time_s = np.cumsum([0, 0.03, 0.04, 1e-6, 0.5, *[1 / 30] * 7])
    write_joint_table(Recording(time_s + 5, joints), path := tmp_path / "out.csv")
    assert path.read_text().startswith("time,HipCenter_x,HipCenter_y,HipCenter_z,Spine_x,")
    assert "nan" not in path.read_text()
    recording = read_recording(path)
    np.testing.assert_allclose(recording.joints_m[:], joints, atol=1e-5)
    np.testing.assert_allclose(recording.time_s, time_s, atol=1e-7)


def test_a_recording_without_a_skeleton_is_not_written(tmp_path):
    with pytest.raises(BioviewError, match="no skeleton"):
        write_joint_table(Recording(np.arange(3.0)), tmp_path / "out.csv")
    assert not list(tmp_path.iterdir())
