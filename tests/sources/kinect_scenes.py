"""Known bodies as a Kinect v2 reports them, for the quick fake and for the stand-in DLL."""

import numpy as np

SENSOR_HEIGHT_M = 1.2
FOCAL_PX = 1060.0

# In the SDK's order, for someone who faces the sensor with their right hand raised.
_POSE_M = {
    "SpineBase": (0, 0.95), "SpineMid": (0, 1.2), "Neck": (0, 1.52), "Head": (0, 1.66),
    "ShoulderLeft": (-0.18, 1.42), "ElbowLeft": (-0.24, 1.15),
    "WristLeft": (-0.26, 0.92), "HandLeft": (-0.27, 0.84),
    "ShoulderRight": (0.18, 1.42), "ElbowRight": (0.42, 1.45),
    "WristRight": (0.48, 1.68), "HandRight": (0.5, 1.76),
    "HipLeft": (-0.08, 0.93), "KneeLeft": (-0.1, 0.5),
    "AnkleLeft": (-0.1, 0.08), "FootLeft": (-0.11, 0.0),
    "HipRight": (0.08, 0.93), "KneeRight": (0.1, 0.5),
    "AnkleRight": (0.1, 0.08), "FootRight": (0.11, 0.0),
    "SpineShoulder": (0, 1.45), "HandTipLeft": (-0.28, 0.77), "ThumbLeft": (-0.23, 0.82),
    "HandTipRight": (0.51, 1.83), "ThumbRight": (0.46, 1.78),
}  # fmt: skip
SDK_JOINTS = list(_POSE_M)

JOINT = np.dtype([("type", "<i4"), ("position", "<f4", 3), ("state", "<i4")])
BODY = np.dtype([("id", "<u8"), ("tracked", "<u4"), ("clipped", "<u4"), ("joints", JOINT, 25)])
MOMENT = np.dtype([("ticks", "<i8"), ("away_ms", "<i4"), ("floor", "<f4", 4), ("bodies", BODY, 6)])
"""One body frame, after the sensor has been away for `away_ms`. kinect20.c has the same layout."""


def standing(x_m, z_m, names=SDK_JOINTS):
    """Joints about a level sensor. bioview's ShoulderCenter is the SDK's SpineShoulder."""
    sdk = {"HipCenter": "SpineBase", "Spine": "SpineMid", "ShoulderCenter": "SpineShoulder"}
    flat = np.array([_POSE_M[sdk.get(name, name)] for name in names])
    return np.column_stack([flat + np.array([x_m, -SENSOR_HEIGHT_M]), np.full(len(flat), z_m)])


def moment(number, people, tilt_deg=0.0, roll_deg=0.0, away_ms=0):
    """`people` maps identities to (x, z). They change slots in every frame, as they may."""
    cos, sin = np.cos(np.radians(tilt_deg)), np.sin(np.radians(tilt_deg))
    to_sensor = np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])
    cos, sin = np.cos(np.radians(roll_deg)), np.sin(np.radians(roll_deg))
    to_sensor = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]) @ to_sensor
    result = np.zeros((), MOMENT)
    result["ticks"], result["away_ms"] = 86_400 * 10**7 + number * 333_333, away_ms
    result["floor"] = (*to_sensor[:, 1], SENSOR_HEIGHT_M)
    for index, (identity, place_m) in enumerate(people.items()):
        body = result["bodies"][(number + index) % 6]
        body["id"], body["tracked"] = identity, 1
        body["joints"]["type"], body["joints"]["state"] = range(25), 2
        body["joints"]["position"] = standing(*place_m) @ to_sensor.T
    return result


def body_of(result, identity):
    return result["bodies"][result["bodies"]["id"].tolist().index(identity)]


def in_colour_image(points_m):
    """The Kinect's image is a mirror's: larger x, the person's right, lies to the right."""
    return (960, 540) + FOCAL_PX * points_m[..., :2] * (1, -1) / points_m[..., 2:]
