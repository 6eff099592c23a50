"""Recordings and takes that callers make from their own arrays, which no reader has checked."""

from dataclasses import replace

import numpy as np

from bioview.core.body import JOINT_COUNT
from bioview.core.errors import BioviewError
from bioview.core.recording import Recording
from bioview.core.takes import Take

_WHOLE = 0.9
"""A take whose one label covers less of it is a stream, whatever its maker said."""


def checked(recording: Recording) -> Recording:
    """The recording in the types that the readers give. Rows that stay in a file are not read."""
    if not isinstance(recording.joints_m, np.ndarray | list | tuple):
        return recording
    try:
        time_s = np.asarray(recording.time_s, np.float64)
        joints_m = np.array(recording.joints_m, np.float32)
    except (TypeError, ValueError) as error:
        raise BioviewError(
            f"The times or joints of {recording.name} are not arrays of numbers. "
            "Give frames of one size, with NaN for a lost joint."
        ) from error
    if time_s.ndim != 1 or not time_s.size or joints_m.shape != (time_s.size, JOINT_COUNT, 3):
        raise BioviewError(
            f"The times of {recording.name} have the shape {time_s.shape}, and its joints "
            f"{joints_m.shape}. Give one time for each frame, and frames x {JOINT_COUNT} x 3."
        )
    if not (np.isfinite(time_s).all() and (np.diff(time_s) > 0).all()):
        raise BioviewError(
            f"The times of {recording.name} do not rise from frame to frame. "
            "Mend them, or save a joint table, whose reader does that."
        )
    joints_m[~np.isfinite(joints_m).all(axis=2)] = np.nan
    joints_m[(np.nan_to_num(joints_m) == 0).all(axis=(1, 2))] = np.nan  # A tracker's "nobody".
    return replace(recording, time_s=time_s, joints_m=joints_m)


def checked_take(take: Take) -> Take:
    """Actions and subjects are often numbers, and are text everywhere in bioview."""
    labels = tuple(replace(label, action=str(label.action)) for label in take.labels)
    if not all(label.action.strip() for label in labels):
        raise BioviewError(f"A label of {take.recording.name} names no action. Give it a name.")
    subject = None if take.subject is None else str(take.subject)
    recording = checked(take.recording)
    labelled_s = [label.end_s - label.start_s for label in labels]
    is_clip = len(labels) == 1 and labelled_s[0] >= _WHOLE * recording.duration_s
    return Take(recording, labels, subject, take.is_stream or not is_clip)
