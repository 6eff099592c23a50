"""The joint orders of sensors and pose models, for files that only number their joints."""

from bioview.core.body import JOINT_NAMES


def _sided(*names: str, sides: str = "Left Right") -> list[str]:
    """All the names for one side, then for the other."""
    return [name + side for side in sides.split() for name in names]


def _paired(*names: str) -> list[str]:
    """Left then right, for each name in turn."""
    return [paired for name in names for paired in _sided(name)]


_LEG = ("Hip", "Knee", "Ankle", "Foot")
_MSR_ROWS = (6, 3, 2, 19, 0, 7, 9, 11, 1, 8, 10, 12, 4, 13, 15, 17, 5, 14, 16, 18)

KINECT_V2 = (
    *("SpineBase", "SpineMid", "Neck", "Head", *JOINT_NAMES[4:], "SpineShoulder"),
    *_sided("HandTip", "Thumb"),
)

ORDERS: dict[str, tuple[str, ...]] = {
    "kinect-v1": JOINT_NAMES,
    "kinect-v2": KINECT_V2,
    "azure": (
        *("Pelvis", "SpineNavel", "SpineChest", "Neck"),
        *_sided("Clavicle", "Shoulder", "Elbow", "Wrist", "Hand", "HandTip", "Thumb"),
        *(*_sided(*_LEG), "Head", "Nose", *_sided("Eye", "Ear")),
    ),
    "mediapipe": (
        *("Nose", *_sided("EyeInner", "Eye", "EyeOuter")),
        *_paired("Ear", "Mouth", "Shoulder", "Elbow", "Wrist", "Pinky", "Index", "Thumb"),
        *_paired("Hip", "Knee", "Ankle", "Heel", "FootIndex"),
    ),
    "msr": tuple(JOINT_NAMES[_MSR_ROWS.index(row)] for row in range(len(_MSR_ROWS))),
    "openni": (
        *("Head", "Neck", "Torso"),
        *_sided("Shoulder", "Elbow", "Hand"),
        *_sided("Hip", "Knee", "Foot"),
    ),
    "h36m": (
        *("Pelvis", *_sided("Hip", "Knee", "Ankle", sides="Right Left")),
        *("Spine", "Neck", "Nose", "Head", *_sided("Shoulder", "Elbow", "Wrist")),
    ),
    "coco": ("Nose", *_paired("Eye", "Ear", "Shoulder", "Elbow", "Wrist", "Hip", "Knee", "Ankle")),
}

KINECT_LAYOUTS = ("kinect-v1", "kinect-v2", "azure", "openni")
"""Those of sensors that run at 30 frames a second."""


def numbered(count: int) -> tuple[str, ...]:
    """Names for joints that have none."""
    return tuple(map(str, range(count)))
