"""Public data sets as they are distributed, told by the names of their files."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bioview.core.events import Label
from bioview.formats import action_names
from bioview.formats.entries import Entry
from bioview.formats.options import naming
from bioview.formats.subjects import plain_subject
from bioview.formats.text import read_text

_MANY = 10
_NTU_TRAINING = {
    *(1, 2, 4, 5, 8, 9, 13, 14, 15, 16, 17, 18, 19, 25, 27, 28, 31, 34, 35, 38, 45, 46, 47, 49, 50),
    *(52, 53, 54, 55, 56, 57, 58, 59, 70, 74, 78, 80, 81, 82, 83, 84, 85, 86, 89, 91, 92, 93, 94),
    *(95, 97, 98, 100, 103),
}


@dataclass(frozen=True)
class PublicSet:
    name: str
    pattern: str
    """Of a file's name, with the groups `subject` and, for a clip, `action`."""
    test_subjects: Iterable[int | str] = ()
    actions: str = ""
    """Their names, where the files only number them."""

    def entry(self, path: Path) -> Entry | None:
        if not (found := re.fullmatch(self.pattern, path.name, re.IGNORECASE)):
            return None
        action = found.groupdict().get("action")
        if action and self.actions:
            names = self.actions.split()
            action = names[int(action) - 1] if 0 < int(action) <= len(names) else f"action_{action}"
        return Entry(path, plain_subject(found["subject"].lower()), action)


KTH = PublicSet(
    "KTH",
    r"person(?P<subject>\d\d)_(?P<action>[a-z]+)_d[1-4](_uncomp)?\.\w+",
    (2, 3, 5, 6, 7, 8, 9, 10, 22),
)
PUBLIC_SETS = (
    PublicSet(
        "MSR Action3D",
        r"a(?P<action>\d\d)_s(?P<subject>\d\d)_e\d\d_skeleton(3D)?\.\w+",
        range(2, 11, 2),
        action_names.MSR,
    ),
    PublicSet("HDM05", r"HDM_(?P<subject>[a-z]+)_(?P<action>[a-z]\w*?)_\d+_\d+\.\w+", ("mm", "tr")),
    PublicSet(
        "Berkeley MHAD",
        r"skl_s(?P<subject>\d\d)_a(?P<action>\d\d)_r\d\d\w*\.\w+",
        range(8, 13),
        action_names.MHAD,
    ),
    PublicSet("UTKinect", r"joints_s(?P<subject>\d\d)_e\d\d\.txt", range(2, 11, 2)),
    PublicSet("PRECOG", r"Seq\d+_(?P<subject>\d+)\.csv", range(2, 13, 2)),
    PublicSet(
        "NTU RGB+D",
        r"S\d{3}C\d{3}P(?P<subject>\d{3})R\d{3}A(?P<action>\d{3})(_rgb)?\.\w+",
        sorted(set(range(1, 107)) - _NTU_TRAINING),
        action_names.NTU,
    ),
    KTH,
    PublicSet(
        "Weizmann",
        r"(?P<subject>daria|denis|eli|ido|ira|lena|lyova|moshe|shahar)_"
        r"(?P<action>bend|p?jump|jack|run|side|skip|walk|wave[12])[12]?\.\w+",
    ),
    PublicSet(
        "Florence3D",
        r"GestureRecording_Id\d+actor(?P<subject>\d+)idAction\d+category(?P<action>\d)\.\w+",
        actions=action_names.FLORENCE,
    ),
)


def find_public_set(files: Sequence[Path]) -> tuple[PublicSet, list[Entry]] | None:
    """The set that the files belong to, and an entry for each of its own.

    They are most of the files, or else many, as in MHAD among those of its other sensors.
    """
    for public in PUBLIC_SETS:
        entries = [entry for file in files if (entry := public.entry(file))]
        if 2 * len(entries) > len(files) or len(entries) >= max(_MANY, len(files) / 50):
            return public, _each_once(entries)
    return None


def _each_once(entries: list[Entry]) -> list[Entry]:
    """MSR and NTU come in several forms, of which the skeleton in metres is kept."""
    kept: dict[str, Entry] = {}
    for entry in sorted(entries, key=lambda e: not e.path.name.endswith(("3D.txt", ".skeleton"))):
        name = re.sub(r"(3D|_rgb|_pos)$", "", entry.path.stem)
        kept.setdefault(name if entry.action else str(entry.path), entry)
    return sorted(kept.values(), key=lambda entry: entry.path)


def kth_entries(entries: list[Entry], folder: Path, scenario: str | None) -> list[Entry]:
    """Cut each video into the stretches that 00sequences.txt, here or above, lists for it."""
    listed = {}
    places = (place / "00sequences.txt" for place in (folder, *folder.absolute().parents[:2]))
    if sequences := next(filter(Path.is_file, places), None):
        with naming(sequences):
            listed = dict(re.findall(r"(?m)^(person\w+)\s+frames(.*)", read_text(sequences)))
    cut = []
    for entry in entries:
        name = entry.path.stem.lower().removesuffix("_uncomp")
        spans = re.findall(r"(\d{1,9})\s*-\s*(\d{1,9})", listed.get(name, ""))
        labels = tuple(Label(str(entry.action), int(a) - 1, int(b) - 1) for a, b in spans)
        if labels:
            entry = replace(entry, action=None, labels=labels, are_clips=True, in_frames=True)
        if name.endswith(scenario or ""):
            cut.append(entry)
    return cut
