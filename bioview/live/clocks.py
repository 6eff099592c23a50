"""A steady clock from a device's unsteady one, and the rate at which things happen."""

import math
import time
from collections import deque

_SHORTEST_STEP_S = 1e-3
_LONGEST_LEAD_S = 0.5
_LONGEST_LAG_S = 1.0
_RATE_SPAN_S = 2.0


class SteadyClock:
    """Keeps a device's own intervals where they are credible, and uses arrival times elsewhere."""

    def __init__(self) -> None:
        self._origin_s = math.nan
        self._last_s = 0.0
        self._last_arrived_s: float | None = None

    def mend(self, device_s: float, arrived_s: float) -> float:
        """Seconds from the first frame, always later than the last answer."""
        if self._last_arrived_s is None:
            self._origin_s = device_s
        else:
            waited_s = max(arrived_s - self._last_arrived_s, _SHORTEST_STEP_S)
            self._last_s = self._next_s(device_s, self._last_s + waited_s)
        self._last_arrived_s = arrived_s
        return self._last_s

    def _next_s(self, device_s: float, by_arrival_s: float) -> float:
        claimed_s = device_s - self._origin_s
        earliest_s = self._last_s + _SHORTEST_STEP_S / 2
        if earliest_s < claimed_s <= by_arrival_s + _LONGEST_LEAD_S:
            return claimed_s
        # A repeat or a small step back leaves the origin alone, or the clock would run fast.
        if not self._last_s - _LONGEST_LAG_S <= claimed_s <= earliest_s:
            self._origin_s = device_s - by_arrival_s
        return by_arrival_s


class RateMeter:
    """One thread ticks, and any other reads."""

    def __init__(self) -> None:
        self._ticks_s: deque[float] = deque(maxlen=64)

    def tick(self) -> None:
        self._ticks_s.append(time.perf_counter())

    @property
    def hz(self) -> float:
        since_s = time.perf_counter() - _RATE_SPAN_S
        recent_s = [tick_s for tick_s in self._ticks_s.copy() if tick_s > since_s]
        span_s = recent_s[-1] - recent_s[0] if recent_s else 0.0
        return (len(recent_s) - 1) / span_s if span_s > 0 else 0.0
