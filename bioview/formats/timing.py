"""Timestamps in any style, turned into seconds that start at 0 and only rise."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from bioview.core.arrays import Floats
from bioview.formats.options import Ambiguous, Choice

KINECT_RATE_HZ = 30.0

_RESTART_S = 1.0
"""A longer step back is a clock that started again, and a shorter one is jitter."""
_JUMP_S = 86_400.0
"""A longer step forward is a clock that was set, and a shorter one is a pause."""
_COMMON_RATES_HZ = (30, 25, 15, 24, 60, 120)
_TICKS_S = (1.0, 1e-3, 1e-6, 1e-7, 1e-9, 86_400.0)
"""What a count of time may count. Windows ticks in 100 ns, and spreadsheets in days."""
_NAMED_TICKS_S = {
    r"ms|msecs?|millis\w*": 1e-3,
    r"us|µs|μs|usecs?|micros\w*": 1e-6,
    r"ns|nsecs?|nanos\w*": 1e-9,
    r"s|secs?|seconds?": 1.0,
    r"mins?|minutes?": 60.0,
}
_CLOCK = re.compile(
    r"(?<![\d:])(?:(?P<h>\d+):)?(?P<m>\d\d?):(?P<s>\d\d?)"
    r"(?P<fraction>[.,:;]\d+)?(?![\d:])\s*(?P<half>[ap]\.?m)?",
    re.IGNORECASE,
)
_DASHED_CLOCK = re.compile(
    r"(?:^|\d{4}\D?\d\d?\D?\d\d?\D|\d\d?\D\d\d?\D\d{4}\D)"
    r"(?P<h>\d\d)(?P<dash>[-_.]?)(?P<m>\d\d)(?P=dash)(?P<s>\d\d)(?P<fraction>[-_.,]\d+)?$"
)
_STATED_RATE = re.compile(
    r"(?:rate|fps|frequency)[^\w\n]{1,4}([1-9]\d{0,2}(?:[.,]\d\d?\b|\.\d+)?)\b|"
    r"\b([1-9]\d{0,2}(?:[.,]\d+)?) ?(?:fps|hz)\b",
    re.IGNORECASE,
)


def stated_rate_hz(preamble: Sequence[str]) -> float | None:
    """The rate that a line such as "Frame rate: 25" gives."""
    found = _STATED_RATE.search("\n".join(preamble))
    return float((found[1] or found[2]).replace(",", ".")) if found else None


def clock_parts(text: str) -> tuple[float, str] | None:
    """Whole seconds into the day, and the digits after them, of a time such as 1:02.5 or
    2017-07-31T10:46:01Z."""
    if not (found := _CLOCK.search(text) or _DASHED_CLOCK.search(text)):
        return None
    hours = float(found["h"] or 0)
    if half := found.groupdict().get("half"):
        hours = hours % 12 + 12 * (half[0] in "pP")
    return 3600 * hours + 60 * int(found["m"]) + int(found["s"]), (found["fraction"] or "")[1:10]


def clock_seconds(text: str) -> float | None:
    parts = clock_parts(text)
    return None if parts is None else parts[0] + float(f"0.{parts[1]}")


def with_fractions(whole_s: Floats, digits: Sequence[str]) -> Floats:
    """Seconds from a column of `clock_parts`.

    The digits are decimals, unless the clock runs far more evenly when they count milliseconds
    without leading zeros, or frames as in a time code.
    """
    whole_s = _past_midnight(whole_s)
    counts = np.array([int(text or 0) for text in digits])
    readings = [np.array([float(f"0.{text}") for text in digits])]
    if counts.max() < 1000:
        readings += [counts / 1000] if counts.max() > 120 or np.ptp(whole_s) else []
        readings += [counts / (counts.max() + 1)] if np.ptp(whole_s) else []
    roughness = [np.minimum(np.diff(whole_s + parts) ** 2, 1).sum() for parts in readings]
    roughness[0] *= 0.7
    return whole_s + readings[int(np.argmin(roughness))]


def _past_midnight(clock_s: Floats) -> Floats:
    """Carry on counting where a clock of 24 hours, 12 hours or 60 minutes goes round."""
    steps_s = np.diff(clock_s, prepend=clock_s[:1])
    turns_s = sum(turn * (np.abs(steps_s + turn) < 60) for turn in (86_400, 43_200, 3_600))
    return clock_s + np.cumsum(turns_s)


def named_tick_s(words: Sequence[str]) -> float | None:
    """The unit that the words of a heading such as "time (ms)" name."""
    for pattern, tick_s in _NAMED_TICKS_S.items():
        if any(re.fullmatch(pattern, word) for word in words):
            return tick_s
    return None


def typical_step(stamps: Floats) -> float | None:
    """The usual step from frame to frame, even where many frames share one stamp."""
    known = np.flatnonzero(np.isfinite(stamps))
    changes = known[np.diff(stamps[known], prepend=np.nan) != 0]
    steps = np.diff(stamps[changes]) / np.diff(changes)
    # The first tick of a coarse clock is seen only in part.
    steps = steps[1:] if len(steps) > 1 or len(known) > 2 * len(changes) else steps
    return float(np.median(steps[steps > 0])) if (steps > 0).any() else None


def guessed_tick_s(step: float) -> float:
    """The unit of time that brings a usual step nearest to that of a camera."""
    if 1e-4 <= step < 2:
        return 1.0
    return min(_TICKS_S, key=lambda tick_s: abs(np.log(step * tick_s * KINECT_RATE_HZ)))


def ask_rate(cause: str) -> Ambiguous:
    return Ambiguous(
        f"{cause}, so its speed is unknown. Give its frames a second, as in --rate 30.",
        "How many frames a second were recorded?",
        "rate_hz",
        [Choice(f"{rate} frames a second", float(rate)) for rate in _COMMON_RATES_HZ],
    )


def mended(stamps_s: Floats) -> tuple[Floats, int]:
    """Strictly rising times from 0, one for every frame, and how many stamps could not be used.

    Frames whose stamps are missing, repeat or step back are spread between their neighbours.
    """
    step_s = min(typical_step(stamps_s) or 1 / KINECT_RATE_HZ, _RESTART_S)
    frames = np.flatnonzero(np.isfinite(stamps_s))
    frames = frames[~_are_strays(stamps_s[frames], step_s)]
    if not len(frames):
        return np.arange(len(stamps_s)) * step_s, len(stamps_s)
    times_s, jumps = _without_jumps(stamps_s[frames], step_s)
    rising = np.append(True, times_s[1:] > np.maximum.accumulate(times_s)[:-1] + 5e-7)
    frames, times_s = frames[rising], times_s[rising]
    if 1 < len(frames) < len(stamps_s) / 2:
        # A coarse clock's first tick began before the first frame did.
        times_s[0] = max(times_s[0], times_s[1] - step_s * (frames[1] - frames[0]))
    every = np.arange(len(stamps_s))
    beyond = every - np.clip(every, frames[0], frames[-1])
    time_s = np.interp(every, frames, times_s) + step_s * beyond
    # A frame that repeats just before a pause belongs with the frames before it.
    previous = np.maximum(np.searchsorted(frames, every, "right") - 1, 0)
    latest_s = times_s[previous] + 2 * step_s * np.abs(every - frames[previous])
    time_s = np.minimum(time_s, latest_s)
    time_s = np.round(time_s - time_s[0], 9)
    return _apart(time_s), len(every) - len(frames) + jumps


def _apart(time_s: Floats) -> Floats:
    """Keep frames a microsecond apart, so that they stay distinct when written as text."""
    if (np.diff(time_s) >= 1e-6).all():
        return time_s
    ramp_s = 1e-6 * np.arange(len(time_s))
    return np.maximum.accumulate(time_s - ramp_s) + ramp_s


def _are_strays(stamps_s: Floats, step_s: float) -> np.ndarray:
    """Stamps, single or in a run, far outside two neighbours that agree with each other."""
    before, here, after = stamps_s[:-2], stamps_s[1:-1], stamps_s[2:]
    strays = np.zeros(len(stamps_s), bool)
    is_far = (here > after + _RESTART_S) | (here < before - _RESTART_S)
    strays[1:-1] = is_far & (after > before - _RESTART_S / 2)
    steps_s = np.diff(stamps_s)
    for out, back in pairwise(np.flatnonzero(np.abs(steps_s) > _RESTART_S)):
        due_s, passed_s = step_s * (back + 1 - out), stamps_s[back + 1] - stamps_s[out]
        if steps_s[out] * steps_s[back] < 0 and due_s / 2 < passed_s < 2 * due_s + _RESTART_S:
            strays[out + 1 : back + 1] = True
    return strays


def _without_jumps(stamps_s: Floats, step_s: float) -> tuple[Floats, int]:
    steps_s = np.diff(stamps_s)
    jumps = (steps_s < -_RESTART_S) | (steps_s > _JUMP_S)
    if not jumps.any():
        return stamps_s - stamps_s[0], 0
    steps_s[jumps] = step_s
    return np.append(0, np.cumsum(steps_s)), int(jumps.sum())
