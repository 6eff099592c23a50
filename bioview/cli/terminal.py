"""Results go to standard output; messages and progress bars to standard error."""

import json
import logging
import sys
from collections.abc import Callable
from time import monotonic
from typing import Any, Self

_BAR_DELAY_S = 0.3
_LINE_INTERVAL_S = 3.0


class Terminal(logging.Handler):
    """While it is open, it also prints what the jobs log."""

    def __init__(self) -> None:
        super().__init__()
        self.failed = False
        self.is_watched = bool(sys.stderr and sys.stderr.isatty())
        self._bar: Any = None
        self._stage = self._line = ""
        self._quiet_since_s: float | None = None

    def __enter__(self) -> Self:
        self._logger = logging.getLogger("bioview")
        self._logger.addHandler(self)
        self._level = self._logger.level
        self._logger.setLevel(logging.INFO)
        return self

    def __exit__(self, *_: object) -> None:
        self._clear()
        self._logger.removeHandler(self)
        self._logger.setLevel(self._level)

    def emit(self, record: logging.LogRecord) -> None:
        self.say(record.getMessage())

    def result(self, text: str) -> None:
        self._clear()
        print(text, flush=True)

    def report(
        self, as_json: bool, row: dict[str, Any], in_words: Callable[[dict[str, Any]], str]
    ) -> None:
        self.result(json.dumps(row, allow_nan=False) if as_json else in_words(row))

    def say(self, message: str) -> None:
        self._clear()
        if sys.stderr:
            print(message, file=sys.stderr, flush=True)

    def fail(self, message: str) -> None:
        self.failed = True
        self.say(f"bioview: {message}")

    def progress(self, stage: str, done: int, total: int) -> None:
        """A bar in a terminal, and a line every few seconds in a log. Quick work shows neither."""
        if self._quiet_since_s is None:
            self._quiet_since_s = monotonic()
        waited_s = monotonic() - self._quiet_since_s
        line = f"{stage}: {100 * done // max(total, 1)} %"
        if self.is_watched:
            if self._bar is not None or waited_s > _BAR_DELAY_S:
                self._draw(stage, done, total)
        elif waited_s > _LINE_INTERVAL_S and line != self._line:
            self.say(line)
            self._line, self._quiet_since_s = line, monotonic()

    def _draw(self, stage: str, done: int, total: int) -> None:
        from tqdm import tqdm

        if self._bar is None or stage != self._stage or done < self._bar.n:
            self._clear()
            layout = "{desc} {percentage:3.0f} % |{bar}| {elapsed}, {remaining} left"
            self._stage = stage
            self._bar = tqdm(
                desc=stage, total=total, initial=done, leave=False, miniters=1, bar_format=layout
            )
        self._bar.total = total
        self._bar.update(done - self._bar.n)

    def _clear(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
