"""Names, spelled so that one person or action is never taken for two."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

_WORDS = "s|p|sub|subj|subject|person|actor|participant"
_NUMBERED = re.compile(rf"(?:(?:{_WORDS})[ _\-]?)?0*(\d+)(?:[.,]0+)?", re.IGNORECASE)
_UNIT = r"(?<=\d)[sp][ _\-]|(?<=360|480|720|080|440|160)p"
"""The letter in clip_10s_2 or 1080p30, which belongs to the number before it."""
_IN_A_NAME = re.compile(rf"(?<![^\W\d_]|')(?!{_UNIT})(?:{_WORDS})[ _\-]?(\d+)", re.IGNORECASE)


def plain_name(text: str) -> str:
    """With single spaces, and with accents composed, which macOS does not do.

    Bytes that are no text, as in the folders of an old zip file, are spelled out.
    """
    text = text.encode(errors="backslashreplace").decode()
    return unicodedata.normalize("NFC", " ".join(text.split()))


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def usual_spellings(names: Iterable[str]) -> dict[str, str]:
    """Names that differ only in letter case, letter width or a full stop after them are one,
    spelled as it is most often."""
    usual: dict[str, str] = {}
    counts = Counter(names)
    ranked = sorted(counts, key=lambda name: (-counts[name], len(name.encode()), name.isupper()))
    return {name: usual.setdefault(folded(name).removesuffix("."), name) for name in ranked}


def plain_subject(text: str) -> str:
    """Subject 1, whether written as 01, s01 or a spreadsheet's 1.0. Names stay as they are."""
    text = plain_name(text)
    return numbered[1] if (numbered := _NUMBERED.fullmatch(text)) else text


def subject_key(name: object) -> str:
    """Equal for every way of writing one subject."""
    return folded(plain_subject(str(name))).removesuffix(".")


def is_numbered_subject(name: str) -> bool:
    return _IN_A_NAME.fullmatch(name) is not None


def subject_in_name(name: str) -> str | None:
    """The subject of a file or folder called, say, wave_s03_take2."""
    return plain_subject(found[1]) if (found := _IN_A_NAME.search(name)) else None
