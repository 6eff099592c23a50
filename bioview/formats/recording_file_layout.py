"""What a .bvrec file looks like inside. docs/recordings.md describes it for other programs."""

import sqlite3
from pathlib import Path

import numpy as np

from bioview.core.arrays import Picture
from bioview.core.body import JOINT_COUNT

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


def connect(path: Path) -> sqlite3.Connection:
    """Open an existing file. Even a reader needs "rw", to undo a killed writer's last commit."""
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)


def to_jpeg(picture: Picture, quality: int = JPEG_QUALITY) -> bytes:
    import cv2

    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def from_jpeg(jpeg: bytes) -> Picture:
    import cv2

    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
    if picture is None:
        raise ValueError("a picture cannot be decoded")
    return np.asarray(picture, np.uint8)
