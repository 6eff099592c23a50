"""Signs that a take was badly recorded, or is in its data set twice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bioview.core.arrays import Bools, Floats
from bioview.core.body import JOINT_NAMES
from bioview.core.body import Joint as J
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.formats.anatomy import median
from bioview.recognition.splits import fingerprint

_LONG_BONES = np.array(
    [
        (start + bone, start + bone + 1)
        for start in (J.ShoulderLeft, J.ShoulderRight, J.HipLeft, J.HipRight)
        for bone in (0, 1)
    ]
)
_WORST_STRETCH = 0.5
"""A Kinect's bones always wobble by a fifth or so. Beyond this share, a joint is misplaced."""
_LONGEST_GAP_S = 0.25
_SAME_FLAG_S = 0.5
"""Trouble that comes back within this time is flagged once."""


@dataclass(frozen=True)
class Flag:
    kind: Literal["dropout", "bone_jump", "duplicate"]
    message: str
    start_s: float
    end_s: float


def flag_takes(takes: Sequence[Take]) -> list[tuple[Flag, ...]]:
    """The flags of each take, in order of time. Of two equal takes, the later one is flagged."""
    firsts: dict[bytes, Take] = {}
    flagged = []
    for take in takes:
        flags = [*_gaps(take.recording), *_skeleton_flags(take.recording)]
        if (first := firsts.setdefault(fingerprint(take.recording), take)) is not take:
            flags.append(_duplicate(take, first))
        flagged.append(tuple(sorted(flags, key=lambda flag: flag.start_s)))
    return flagged


def _gaps(recording: Recording) -> Iterator[Flag]:
    steps_s = np.diff(recording.time_s)
    for frame in np.flatnonzero(steps_s > max(_LONGEST_GAP_S, 4 * median(steps_s))):
        start_s, end_s = recording.time_s[frame : frame + 2].tolist()
        yield Flag("dropout", f"No frames for {end_s - start_s:.1f} s", start_s, end_s)


def _skeleton_flags(recording: Recording) -> Iterator[Flag]:
    if recording.joints_m is None:
        return
    joints_m, time_s = recording.joints_m[:], recording.time_s
    lost = np.isnan(joints_m[..., 0])
    lost = lost[:, ~lost.all(axis=0)]
    for run, start_s, end_s in _runs(lost, time_s):
        what = "The body is" if lost[run].all(axis=1).any() else "Joints are"
        count = int(lost[run].any(axis=1).sum())
        yield Flag("dropout", f"{what} lost in {count} frame{'s' * (count > 1)}", start_s, end_s)
    stretch = _stretch(joints_m)
    for run, start_s, end_s in _runs(stretch > _WORST_STRETCH, time_s):
        worst = stretch[run].max(axis=0)
        bone = " to ".join(JOINT_NAMES[joint] for joint in _LONG_BONES[worst.argmax()])
        yield Flag("bone_jump", f"{bone} changes length by {worst.max():.0%}", start_s, end_s)


def _stretch(joints_m: Floats) -> Floats:
    """Frames x long bones: how far each is from its usual length, as a share of that."""
    lengths_m = np.linalg.norm(np.diff(joints_m[:, _LONG_BONES], axis=2)[:, :, 0], axis=-1)
    usual_m = np.maximum([median(bone) for bone in lengths_m.T], 0.01)
    return np.nan_to_num(np.abs(lengths_m - usual_m) / usual_m)


def _runs(bad: Bools, time_s: Floats) -> Iterator[tuple[slice, float, float]]:
    """The stretches of frames in which any column of `bad` is true."""
    frames = np.flatnonzero(bad.any(axis=1))
    breaks = np.flatnonzero((np.diff(time_s[frames]) > _SAME_FLAG_S) & (np.diff(frames) > 1)) + 1
    for run in np.split(frames, breaks) if len(frames) else ():
        yield slice(run[0], run[-1] + 1), float(time_s[run[0]]), float(time_s[run[-1]])


def _duplicate(take: Take, first: Take) -> Flag:
    name = first.recording.path.name if first.recording.path else "an earlier take"
    leak = "" if first.subject == take.subject else ", under another subject"
    start_s, end_s = take.recording.time_s[[0, -1]].tolist()
    return Flag("duplicate", f"The same as {name}{leak}", start_s, end_s)
