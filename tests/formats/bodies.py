"""A body whose joints are known, and ways to write it down."""

import numpy as np

from bioview.core.body import JOINT_NAMES

TRUNK = {
    "HipCenter": (0, 0.98, 0),
    "Spine": (0, 1.2, 0.01),
    "ShoulderCenter": (0, 1.46, 0),
    "Head": (0, 1.64, -0.02),
}
RIGHT = {
    "Shoulder": (0.18, 1.41, 0),
    "Elbow": (0.22, 1.14, 0.03),
    "Wrist": (0.23, 0.93, -0.09),
    "Hand": (0.23, 0.87, -0.14),
    "Hip": (0.09, 0.92, 0),
    "Knee": (0.1, 0.5, -0.05),
    "Ankle": (0.1, 0.09, 0.01),
    "Foot": (0.11, 0.03, -0.1),
}
POSE = (
    TRUNK
    | {f"{name}Right": place for name, place in RIGHT.items()}
    | {f"{name}Left": (-x, y, z) for name, (x, y, z) in RIGHT.items()}
)
GENERIC_NAMES = ("Hips", "Spine", "Neck", *JOINT_NAMES[3:])
Z_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
V2_NAMES = [
    *("SpineBase", "SpineMid", "Neck", "Head", *JOINT_NAMES[4:], "SpineShoulder"),
    *("HandTipLeft", "ThumbLeft", "HandTipRight", "ThumbRight"),
]


def waving(frames=12):
    """Someone 2.5 m from a Kinect, facing it, who drifts sideways and lifts the right hand."""
    joints = np.tile([POSE[name] for name in JOINT_NAMES], (frames, 1, 1)).astype(float)
    phase = np.linspace(0, 1, frames)[:, None]
    joints[:, 10:12, 1] += 0.1 * phase
    joints[..., 0] += 0.05 * phase
    return np.round(joints + np.array([0.3, -0.8, 2.5]), 3)


def as_v2(joints):
    neck = (joints[:, 2:3] + joints[:, 3:4]) / 2
    tips = joints[:, [7, 7, 11, 11]] + [0, -0.04, 0]
    return np.concatenate([joints[:, :2], neck, joints[:, 3:], joints[:, 2:3], tips], axis=1)


def table(joints, names=JOINT_NAMES, heading="{name}_{axis}", time="time", stamps=None):
    """Rows of cells, header first."""
    header = [heading.format(name=n, axis=a, AXIS=a.upper()) for n in names for a in "xyz"]
    rows = [header, *([f"{value:.4f}" for value in frame.ravel()] for frame in joints)]
    if time is None:
        return rows
    stamps = stamps or [f"{0.04 * frame:.2f}" for frame in range(len(joints))]
    return [[str(stamp), *row] for stamp, row in zip([time, *stamps], rows, strict=True)]


def text(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


def write(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((content if isinstance(content, str) else text(content)).encode(encoding))
    return path


def msr_text(joints):
    rows = np.empty_like(joints)
    rows[:, [6, 3, 2, 19, 0, 7, 9, 11, 1, 8, 10, 12, 4, 13, 15, 17, 5, 14, 16, 18]] = joints
    return "".join(f"{x} {y} {z} 1.0\n" for x, y, z in rows.reshape(-1, 3))


def ntu_text(frames):
    """Each frame maps tracking ids to 25 joints."""
    lines = [str(len(frames))]
    for bodies in frames:
        lines.append(str(len(bodies)))
        for track, joints in bodies.items():
            lines += [f"{track} 0 1 1 1 1 0 0.1 0.2 2", "25"]
            lines += [f"{x} {y} {z} 1 2 3 4 0 0 0 1 2" for x, y, z in joints]
    return "\n".join(lines) + "\n"


def precog_text(joints, codes):
    cells = [[" ".join(map(str, point)) for point in frame] for frame in joints]
    rows = [[*row, str(code)] for row, code in zip(cells, codes, strict=True)]
    return "; ".join(JOINT_NAMES) + "\n" + text(rows, ";")


def assert_same(recording, joints, step_s=0.04, atol=1e-4):
    np.testing.assert_allclose(recording.joints_m[:], joints, atol=atol)
    np.testing.assert_allclose(recording.time_s, step_s * np.arange(len(joints)), atol=1e-3)
