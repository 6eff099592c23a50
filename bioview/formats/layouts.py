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
    "smpl": (
        *("Pelvis", *_sided("Hip"), "Spine1", *_sided("Knee"), "Spine2", *_sided("Ankle")),
        *("Spine3", *_sided("Foot"), "Neck", *_sided("Collar"), "Head"),
        *_paired("Shoulder", "Elbow", "Wrist", "Hand"),
    ),
}

JOINT_COUNTS = sorted({len(order) for order in ORDERS.values()})
HOLISTIC_COUNTS = (75, 501, 543)
"""MediaPipe's landmarks of the body, followed by those of the hands, the face or both."""

RATES_HZ = {"kinect-v1": 30.0, "kinect-v2": 30.0, "azure": 30.0, "openni": 30.0, "msr": 15.0}
"""The orders that come from a Kinect, with the rate at which each was recorded."""


def numbered(count: int) -> tuple[str, ...]:
    """Names for joints that have none."""
    return tuple(map(str, range(count)))
