"""Data sets in which a clip's folder names its action."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from bioview.formats.app_labels import has_labels
from bioview.formats.entries import Entry
from bioview.formats.labels_file import BACKGROUND
from bioview.formats.options import BadFile
from bioview.formats.subjects import folded, is_numbered_subject, plain_name, subject_in_name
from bioview.formats.text import shown

_VOLUME_ACTIONS = 30
"""NTU 120 comes as two folders of 60 actions, which are nobody's own grouping."""
_SPLIT = re.compile(r"(train|test|val|valid|validation)(ing)?([ _-]?(set|data))?", re.IGNORECASE)
_USUAL_ACTION = re.compile(
    r"(?<![a-z])(wav|clap|kick|punch|jump|walk|run|jog|sit|stand|squat|bend|bow|throw|push|pull|"
    r"swip|lung|drink)(.?ing|e?s?)(?![a-z])"
)


def check_nesting(entries: Sequence[Entry]) -> None:
    """Refuse anna/wave beside ben/wave, where the folders taken for actions are likely people."""
    outers: dict[str, set[str]] = defaultdict(set)
    for file, action in ((entry.path, entry.action) for entry in entries if entry.action):
        if _USUAL_ACTION.search(folded(action)):
            return
        if _USUAL_ACTION.search(inner := folded(file.parent.name)) and not has_labels(file):
            outers[inner].add(action)
    if inner := next((name for name, found in outers.items() if len(found) > 1), ""):
        raise BadFile(
            f"has {shown(inner)} inside {shown(min(outers[inner]))} and other folders, so either "
            "could be the action. Put the actions' folders outermost, name people's folders s01, "
            "s02 and so on, or list the files in a labels.csv."
        )


def is_sorted_by_action(folder: Path, entries: Sequence[Entry]) -> bool:
    """Whether someone has sorted a public set's clips into folders named in their own words.

    Some may have been moved to mend their labels. So it is enough that a clip's action tells its
    folder with half the misses of a blind guess, and no worse than its subject does.
    """
    homes = {entry.path: folded(_action_folder(folder, entry.path) or "") for entry in entries}
    names = set(homes.values())
    if len(names) < 2 or "" in names or all(map(_is_split_or_subject, names)):
        return False
    clips = [entry for entry in entries if entry.action]
    sizes = Counter(home for home, _ in {(homes[clip.path], clip.action) for clip in clips})
    if max(sizes.values(), default=0) >= _VOLUME_ACTIONS:
        return False

    def misses(clue: Callable[[Entry], str | None]) -> int:
        found: dict[str | None, Counter[str]] = defaultdict(Counter)
        for clip in clips:
            found[clue(clip)][homes[clip.path]] += 1
        return len(clips) - sum(max(counts.values()) for counts in found.values())

    return misses(lambda c: c.action) <= min(
        misses(lambda _: None) / 2, misses(lambda c: c.subject)
    )


def _is_split_or_subject(name: str) -> bool:
    return bool(_SPLIT.fullmatch(name)) or is_numbered_subject(name)


def by_folder(folder: Path, entry: Entry) -> Entry:
    """A file's action is the name of its subfolder, and its name may give its subject."""
    action = _action_folder(folder, entry.path)
    parts = [part for part in reversed(entry.path.relative_to(folder).parts) if part != action]
    subject = entry.subject or next(filter(None, map(subject_in_name, parts)), None)
    if folded(action or "") == BACKGROUND:
        return Entry(entry.path, subject, labels=())
    return Entry(entry.path, subject, action, prefers_own_labels=True)


def _action_folder(folder: Path, file: Path) -> str | None:
    """The first subfolder, passing over one such as train or subject03 with folders inside it."""
    names = file.relative_to(folder).parts[:-1]
    actions = (n for n in names[:-1] if not _is_split_or_subject(n))
    return plain_name(next(actions, names[-1])) if names else None
