"""One movement, written as different recorders and exporters write it."""

import json
import re

import numpy as np
import pytest

from bioview.core.body import JOINT_NAMES
from bioview.formats.options import Ambiguous
from tests.formats import rigged
from tests.formats.bodies import (
    GENERIC_NAMES,
    V2_NAMES,
    as_v2,
    assert_same,
    table,
    text,
    waving,
)

JOINTS = waving(60)
V2 = as_v2(JOINTS).round(4)


def lines(row, before=""):
    """A line for each joint of each frame, 25 frames a second."""
    written = []
    for frame, points in enumerate(V2):
        moment = {"frame": frame, "s": f"{0.04 * frame:.2f}", "ms": 40 * frame}
        written += [before.format(**moment)] if before else []
        written += [
            row.format(**moment, name=name, k=k, x=x, y=y, z=z)
            for k, (name, (x, y, z)) in enumerate(zip(V2_NAMES, points, strict=True))
        ]
    return written


@pytest.mark.parametrize(
    ("header", "row", "before"),
    [
        ("time,name,x,y,z", "{s},{name},{x},{y},{z}", ""),
        ("Timestamp;Type;X (m);Y (m);Z (m)", "{ms};{name};{x};{y};{z}", ""),
        ("frame,time,id,x_pos,y_pos,z_pos", "{frame},{s},{k},{x},{y},{z}", ""),
        ("z,y,x,joint,time", "{z},{y},{x},{name},{s}", ""),
        ("t,Joint,colorX,colorY,JointX,JointY,JointZ", "{s},{name},5,6,{x},{y},{z}", ""),
        ("", "{ms},{name},{x},{y},{z}", ""),
        ("", "{s} {name} 2 {x} {y} {z}", ""),
        ("", "{s},{k},{x},{y},{z}", ""),
        ("25 fps", "{x} {y} {z} 2", ""),
        ("", "{name}: X={x} Y={y} Z={z}", "Time: {s}"),
        ("", "  {name} ({x}, {y}, {z})", "\n{ms}"),
    ],
)
def test_a_line_for_each_joint(read, header, row, before):
    assert_same(read("\n".join([header, *lines(row, before)])), JOINTS)


def test_lines_sorted_by_joint_or_with_some_missing(read):
    rows = lines("{name},{s},{x},{y},{z}")
    assert_same(read("\n".join(["joint,time,x,y,z", *sorted(rows)])), JOINTS)
    rows[0] = rows[0].upper()
    del rows[25 * 3]
    expected = JOINTS.copy()
    expected[3, 0] = np.nan
    assert_same(read("\n".join(["joint,time,x,y,z", *rows])), expected)


@pytest.mark.parametrize("header", ["", "time" + ",Joint,X,Y,Z" * 25])
def test_names_among_the_numbers_of_a_row(read, header):
    cells = np.reshape(lines("{name},{x},{y},{z}"), (-1, 25))
    rows = [",".join([f"{0.04 * frame:.2f}", *sorted(row)]) for frame, row in enumerate(cells)]
    assert_same(read("\n".join([header, *rows])), JOINTS)


@pytest.mark.parametrize("over", ["{0},,", "{0},{0},{0}", "{0}_0,{0}_1,{0}_2", "{0}_1,{0}_2,{0}_3"])
def test_one_name_over_three_columns(read, over):
    header = ",".join(["time", *map(over.format, reversed(JOINT_NAMES))])
    assert_same(read(f"{header}\n{text(table(JOINTS[:, ::-1])[1:])}"), JOINTS)


@pytest.mark.parametrize(
    ("point", "between"),
    [("({}, {}, {})", ","), ("[{} {} {}]", " "), ("{},{},{}", ";")],
)
def test_points_in_groups_without_a_header(read, point, between):
    rows = [[f"{0.04 * n:.2f}", *(point.format(*p) for p in body)] for n, body in enumerate(V2)]
    expected = JOINTS.copy()
    if between != " ":
        rows[3][8], expected[3, 7] = "", np.nan
    assert_same(read(text(rows, between)), expected)


def test_a_typed_header_over_rows_with_another_separator(read):
    header, *rows = table(JOINTS)
    assert_same(read(text([header]) + text(rows, ";")), JOINTS)
    assert_same(read(text([header], ", ") + text(rows, ", ").replace(".", ",")), JOINTS)


def test_visual_cs_words_for_a_lost_joint(read):
    rows, expected = table(JOINTS), JOINTS.copy()
    rows[2][1:4], expected[1, 0] = ("-1.#IND00", "1.#QNAN", "-nan(ind)"), np.nan
    assert_same(read(rows), expected)


def test_angles_beside_places_are_no_second_body(read):
    angles = np.random.default_rng(0).uniform(-90, 90, V2.shape)
    turns, places = (
        table(angles, V2_NAMES, "{name}_r{axis}", None),
        table(V2, V2_NAMES, "{name}_t{axis}"),
    )
    recording = read([first + second for first, second in zip(turns, places, strict=True)])
    assert_same(recording, JOINTS)
    assert recording.others_m is None


def test_motive_with_a_quaternion_before_each_place(read):
    names = ["Hip", "Ab", "Neck", "Head"] + [
        side + name
        for limb in ("UArm FArm Hand Middle1", "Thigh Shin Foot Toe")
        for side in "LR"
        for name in limb.split()
    ]
    head = [
        ["Format Version", "1.23", "Capture Frame Rate", "25.000000", "Length Units", "Meters"],
        [],
        ["", "Type", *["Bone"] * 140],
        ["", "Name", *(f"Anna:{name}" for name in names for _ in range(7))],
        ["", "", *(["Rotation"] * 4 + ["Position"] * 3) * 20],
        ["Frame", "Time (Seconds)", *"XYZWXYZ" * 20],
    ]
    rows = [
        [str(frame), f"{0.04 * frame:.2f}", *(f"0,0,0,1,{x},{y},{z}" for x, y, z in points)]
        for frame, points in enumerate(JOINTS)
    ]
    assert_same(read(head + rows), JOINTS)


def test_without_a_header_the_first_frames_may_be_lost(read):
    expected = JOINTS.copy()
    expected[0] = expected[1, 7] = np.nan
    assert_same(read(text(table(expected)[1:]).replace("nan", "")), expected)


@pytest.mark.parametrize("frames", [slice(3), slice(None)], ids=["at first", "throughout"])
def test_without_a_header_the_last_joints_may_be_lost(read, frames):
    expected = JOINTS.copy()
    expected[frames, 18:] = np.nan
    assert_same(read(text(table(expected)[1:]).replace("nan", "")), expected)


@pytest.mark.parametrize(
    "stamp",
    [
        lambda s, frame: f"10:46:{s:02}:{frame:02}",
        lambda s, frame: f"10:46:{s}.{40 * frame}",
        lambda s, frame: f"10{46 + (59 + s) // 60}{(59 + s) % 60:02}{40 * frame:03}",
        lambda s, frame: f"{1000 * s + 40 * frame} ms",
        lambda s, frame: f"10_{46 + (59 + s) // 60}_{(59 + s) % 60:02}_{40 * frame:03}",
        lambda s, frame: f"10{46 + (59 + s) // 60}{(59 + s) % 60:02}.{4 * frame:02}",
        lambda s, frame: f"2020120110{46 + (59 + s) // 60}{(59 + s) % 60:02}{40_000 * frame:06}",
    ],
    ids=["time code", "no zeros", "packed", "with a unit", "underscores", "a point", "with a date"],
)
def test_clocks(read, stamp):
    stamps = [stamp(*divmod(frame, 25)) for frame in range(len(JOINTS))]
    assert_same(read(table(JOINTS, stamps=stamps)), JOINTS)


def test_a_coarse_clock_counts_only_once_a_whole_tick_is_seen(read):
    stamps = [f"10:46:0{(frame + 20) // 25}" for frame in range(len(JOINTS))]
    assert_same(read(table(JOINTS, stamps=stamps)), JOINTS)
    short = read(table(JOINTS[:20], stamps=stamps[:20]))
    assert_same(short, JOINTS[:20], 1 / 30)
    assert "--rate" in short.notes[0]


def xyz(point):
    return dict(zip("XYZ", point, strict=True))


@pytest.mark.parametrize(
    "frame",
    [
        lambda body: {"body": {"bodies": [{"tracked": False}, {"joints": list(map(xyz, body))}]}},
        lambda body: {
            "Joints": [{"name": n, "position": p} for n, p in zip(V2_NAMES, body, strict=True)]
        },
        lambda body: {
            name: {"Position": xyz(p), "Orientation": xyz([0, 0, 0]) | {"W": 1}}
            for name, p in zip(V2_NAMES, body, strict=True)
        },
        lambda body: {"landmarks": [[[0.5] * 3] * 25], "worldLandmarks": [body]},
    ],
)
def test_bodies_anywhere_in_json(read, frame):
    frames = list(map(frame, V2.tolist()))
    assert_same(read(json.dumps({"fps": 25, "take": frames})), JOINTS)
    timed = (json.dumps(f | {"timestampMs": 40 * n}) for n, f in enumerate(frames))
    assert_same(read("\n".join(timed)), JOINTS)
    indented = (json.dumps(f | {"elapsed": n / 25}, indent=1) for n, f in enumerate(frames))
    assert_same(read("".join(indented)), JOINTS)


def test_json_joints_that_are_respelled_between_frames(read):
    spellings = [str, str.upper, str, " {} ".format]
    frames = [
        {"joints": dict(zip(map(spellings[frame % 4], V2_NAMES), body, strict=True))}
        for frame, body in enumerate(V2.tolist())
    ]
    assert_same(read(json.dumps({"fps": 25, "take": frames})), JOINTS)


def test_a_bvh_with_z_up_is_stood_up(read):
    head, _, motion = rigged.bvh_text().partition("MOTION")
    world = "HIERARCHY\nROOT World\n{\nOFFSET 0 0 0\nCHANNELS 1 Xrotation\nJOINT"
    motion = re.sub(r"(?m)^(?=-?\d)", "90 ", motion)
    head = head.replace("HIERARCHY\nROOT", world)
    assert_same(read(f"{head}}}\nMOTION{motion}"), rigged.bvh_joints())


def test_a_body_without_a_clear_front_is_asked_about(read):
    flat = JOINTS.copy()
    flat[..., 2] = 2.5
    flat[:, [15, 19], 2] += 0.02
    rows = table(flat, GENERIC_NAMES)
    with pytest.raises(Ambiguous, match="--handed left"):
        read(rows)
    assert_same(read(rows, handed="right"), flat)
    assert_same(read(rows, handed="left"), flat * [1, 1, -1])
