"""What a .bvrec file looks like inside. docs/recordings.md describes it for other programs."""

import math
import sqlite3
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from bioview.core.arrays import Picture
from bioview.core.body import JOINT_COUNT
from bioview.core.sight import Sight

APPLICATION_ID = int.from_bytes(b"bvrc")
VERSION = 1
MAX_FRAMES = 10_000_000
MAX_BYSTANDERS = 32
JPEG_QUALITY = 90

COORDINATE = np.dtype("<f4")
BODY_BYTES = JOINT_COUNT * 3 * COORDINATE.itemsize

# The index on time_s lets a reader list the times without touching the joints.
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
BEGIN;
CREATE TABLE about (
    synthetic INTEGER NOT NULL, has_joints INTEGER NOT NULL, bystanders INTEGER NOT NULL
);
CREATE TABLE frames (
    frame INTEGER PRIMARY KEY, time_s REAL NOT NULL UNIQUE, joints BLOB, others BLOB
);
CREATE TABLE pictures (frame INTEGER PRIMARY KEY, jpeg BLOB NOT NULL);
CREATE TABLE labels (action TEXT NOT NULL, start_s REAL NOT NULL, end_s REAL NOT NULL);
CREATE TABLE events (
    action TEXT NOT NULL, start_s REAL NOT NULL, end_s REAL NOT NULL, decided_s REAL NOT NULL,
    confidence REAL NOT NULL, reason TEXT NOT NULL, PRIMARY KEY (decided_s, action)
);
"""
PLACES = """
CREATE TABLE IF NOT EXISTS places (frame INTEGER PRIMARY KEY, joints BLOB, boxes BLOB NOT NULL)
"""
"""Only video from a depth sensor has this table."""


def connect(path: Path, patience_s: float = 5.0) -> sqlite3.Connection:
    """Open an existing file. Even a reader may write, to undo a killed writer's last commit.

    It goes by its name, because SQLite refuses the URI of a file on a Windows network share.
    """
    if not path.is_file():
        raise sqlite3.OperationalError("no such file")
    return sqlite3.connect(path.absolute(), timeout=patience_s)


def packed(values: ArrayLike | None) -> bytes | None:
    return None if values is None else np.asarray(values, COORDINATE).tobytes()


def to_place(sight: Sight) -> tuple[bytes | None, bytes | None]:
    """The `joints` and `boxes` of a row of `places`."""
    return packed(sight.joints_px), packed([sight.box_px or (np.nan,) * 4, *sight.others_px])


def from_place(joints: bytes | None, boxes: bytes) -> Sight:
    rows = np.frombuffer(boxes, COORDINATE).reshape(-1, 4).tolist()
    first, *others = ((left, top, width, height) for left, top, width, height in rows)
    others_px = tuple(box for box in others if math.isfinite(sum(box)))
    if joints is None or not math.isfinite(sum(first)):
        return Sight(None, others_px=others_px, sensed=True)
    joints_px = np.frombuffer(joints, COORDINATE).reshape(JOINT_COUNT, 2)
    return Sight(first, np.where(np.isinf(joints_px), np.nan, joints_px), others_px, sensed=True)


def to_jpeg(picture: Picture, quality: int = JPEG_QUALITY) -> bytes:
    import cv2

    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def from_jpeg(jpeg: bytes) -> Picture:
    import cv2

    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
    if picture is None:
        raise ValueError("a picture cannot be decoded")
    return np.asarray(picture, np.uint8)
