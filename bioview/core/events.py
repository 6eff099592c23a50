"""Stretches of time that hold an action: true ones and recognised ones."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Label:
    action: str
    start_s: float
    end_s: float


@dataclass(frozen=True)
class Event:
    """One recognised action. It is reported twice: `ongoing` when decided, and again at its end."""

    action: str
    start_s: float
    end_s: float
    decided_s: float
    confidence: float
    reason: str = ""
    """One plain phrase, such as "mostly the right forearm, in the second half"."""
    ongoing: bool = False
