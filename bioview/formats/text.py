"""Text files as lines, and the limits on their size."""

import locale
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from charset_normalizer import from_bytes

from bioview.formats.options import BadFile

MAX_TEXT_BYTES = 600_000_000
MAX_LINES = 8_000_000
MAX_FRAMES = 2_000_000
MAX_JOINTS = 1_000
MAX_COLUMNS = 10_000
MAX_PEOPLE = 12

_HEADER_LINES = 200
_HEADER_CHARACTERS = 300_000
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", locale.getencoding()]


def read_text(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """The text of a file, with every kind of line end as a line feed."""
    if (size := path.stat().st_size) > max_bytes:
        raise BadFile(
            f"is {size / 1e6:,.0f} MB, and the limit for this kind of file is "
            f"{max_bytes / 1e6:,.0f} MB. Split it into smaller files."
        )
    match = from_bytes(path.read_bytes(), cp_isolation=_ENCODINGS, threshold=2).best()
    if match is None or "\0\0" in (text := str(match).rstrip("\0\x1a")):
        raise BadFile("is not text in a known encoding, nor a video. Save it as UTF-8 CSV, or BVH.")
    text = text.replace("\0", "").replace("\ufeff", "")  # Joined files each bring their mark.
    if not text or text.isspace():
        raise BadFile("is empty. Copy or export it again.")
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    check_count(text.count("\n"), MAX_LINES, "lines")
    return text


def top_lines(lines: Sequence[str]) -> Sequence[str]:
    """Those among which a table's first line is looked for."""
    starts = accumulate(map(len, lines[: _HEADER_LINES - 1]), initial=0)
    return lines[: sum(start < _HEADER_CHARACTERS for start in starts)]


def check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise BadFile(f"has {count:,} {what}, and the limit is {limit:,}. Split it, or trim it.")


def shown(text: str) -> str:
    """A piece of a file, short enough to quote in a message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")
