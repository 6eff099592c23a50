"""The known body as BVH and ASF/AMC, and its true joints by SciPy's rotations."""

import numpy as np
from scipy.spatial.transform import Rotation

from bioview.core.body import JOINT_NAMES, PARENTS
from tests.formats.bodies import POSE

HALF_TURN = np.array([-1, 1, -1])
REST = np.array([POSE[name] for name in JOINT_NAMES]) * HALF_TURN
OFFSETS = REST - REST[list(PARENTS)]
CHILDREN = [[c for c in range(1, 20) if PARENTS[c] == joint] for joint in range(20)]
ANGLES = np.random.default_rng(0).uniform(-25, 25, (5, 20, 3)).round(2)
TRAVEL = REST[0] + np.linspace(0, 1, 5)[:, None] * [0.4, 0, 0.2]

_BVH_NAMES = [
    *("Hips", "Spine", "Neck", "Head"),
    *(side + name for side in ("Left", "Right") for name in ("Arm", "ForeArm", "Hand", "End")),
    *(side + name for side in ("Left", "Right") for name in ("UpLeg", "Leg", "Foot", "End")),
]
_ASF_NAMES = [
    *("root", "upperback", "upperneck", "head"),
    *(side + name for side in "lr" for name in ("humerus", "radius", "wrist", "hand")),
    *(side + name for side in "lr" for name in ("femur", "tibia", "foot", "toes")),
]
_ASF_AXES = (
    np.random.default_rng(1).uniform(-90, 90, (20, 3)).round() * (np.arange(20) > 0)[:, None]
)


def _numbers(values):
    return " ".join(f"{value:.6f}" for value in values)


def posed(local):
    """The joints as bioview gives them, facing -z, from each joint's rotation in each frame."""
    places, turns = [TRAVEL], [local(0)]
    for joint in range(1, 20):
        parent = PARENTS[joint]
        places.append(places[parent] + turns[parent].apply(OFFSETS[joint]))
        turns.append(turns[parent] * local(joint))
    return np.stack(places, axis=1) * HALF_TURN


def bvh_joints(order="ZXY"):
    return posed(lambda joint: Rotation.from_euler(order, ANGLES[:, joint], degrees=True))


def bvh_text(order="ZXY", unit_m=0.01, positions=False):
    lines, columns = ["HIERARCHY"], []

    def add(joint):
        is_end = _BVH_NAMES[joint].endswith("End")
        title = "End Site" if is_end else f"{'JOINT' if joint else 'ROOT'} {_BVH_NAMES[joint]}"
        lines.extend([title, "{", f"OFFSET {_numbers(OFFSETS[joint] / unit_m)}"])
        if not is_end:
            channels = [f"{axis}rotation" for axis in order]
            if positions or not joint:
                channels[:0] = "Xposition", "Yposition", "Zposition"
                columns.append((np.tile(OFFSETS[joint], (5, 1)) if joint else TRAVEL) / unit_m)
            lines.append(f"CHANNELS {len(channels)} {' '.join(channels)}")
            columns.append(ANGLES[:, joint])
        for child in CHILDREN[joint]:
            add(child)
        lines.append("}")

    add(0)
    motion = ["MOTION", "Frames: 5", "Frame Time: .04", *map(_numbers, np.hstack(columns))]
    return "\n".join(lines + motion) + "\n"


def amc_joints():
    def local(joint):
        axis = Rotation.from_euler("xyz", _ASF_AXES[joint], degrees=True)
        return axis * Rotation.from_euler("xyz", ANGLES[:, joint], degrees=True) * axis.inv()

    return posed(local)


def asf_text():
    """Each joint is a bone without length, and a fixed bone leads to it from its parent."""
    bones, tree = [], []
    for joint in range(1, 20):
        name, reach = _ASF_NAMES[joint], OFFSETS[joint] / 0.0254 * 0.45
        length = np.linalg.norm(reach)
        bones += [
            f"begin\nname link{joint}\ndirection {_numbers(reach / length)}\nlength {length}\n"
            "axis 0 0 0 XYZ\nend",
            f"begin\nname {name}\ndirection 0 1 0\nlength 0\naxis {_numbers(_ASF_AXES[joint])} "
            "XYZ\ndof rx ry rz\nlimits (-180 180)\n(-180 180)\n(-180 180)\nend",
        ]
        tree.append(f"link{joint} {name}")
    tree += [
        " ".join([_ASF_NAMES[joint], *(f"link{child}" for child in children)])
        for joint, children in enumerate(CHILDREN)
    ]
    head = "# für\n:units\nlength 0.45\nangle deg\n:root\norder TX TY TZ RX RY RZ\naxis XYZ"
    return "\n".join([head, ":bonedata", *bones, ":hierarchy", "begin", *tree, "end", ""])


def amc_text():
    lines = [":FULLY-SPECIFIED", ":DEGREES"]
    for frame, (travel, angles) in enumerate(zip(TRAVEL, ANGLES, strict=True), 1):
        lines += [str(frame), f"root {_numbers([*travel / 0.0254 * 0.45, *angles[0]])}"]
        lines += [f"{_ASF_NAMES[joint]} {_numbers(angles[joint])}" for joint in range(1, 20)]
    return "\n".join(lines) + "\n"
