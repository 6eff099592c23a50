"""Subjects' names, spelled so that one person is never taken for two."""

import re
import unicodedata

_WORDS = "s|p|sub|subj|subject|person|actor|participant"
_NUMBERED = re.compile(rf"(?:(?:{_WORDS})[ _\-]?)?0*(\d+)(?:[.,]0+)?", re.IGNORECASE)
_IN_A_NAME = re.compile(rf"(?<![a-z])(?:{_WORDS})[ _\-]?(\d+)", re.IGNORECASE)


def plain_name(text: str) -> str:
    """With single spaces, and with accents composed, which macOS does not do."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def plain_subject(text: str) -> str:
    """Subject 1, whether written as 01, s01 or a spreadsheet's 1.0. Names stay as they are."""
    text = plain_name(text)
    return numbered[1] if (numbered := _NUMBERED.fullmatch(text)) else text


def is_numbered_subject(name: str) -> bool:
    return _IN_A_NAME.fullmatch(name) is not None


def subject_in_name(name: str) -> str | None:
    """The subject of a file or folder called, say, wave_s03_take2."""
    return plain_subject(found[1]) if (found := _IN_A_NAME.search(name)) else None
