"""Acclaim motion capture, as in HDM05 and CMU: a skeleton (.asf) and its motions (.amc)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from bioview.core.arrays import Floats
from bioview.formats.capture import Capture
from bioview.formats.kinematics import Pose, along, at_origin, turned, unturned
from bioview.formats.options import Ambiguous, BadFile, Choice, naming
from bioview.formats.placing import Space
from bioview.formats.text import MAX_JOINTS, check_count, read_text, shown

_USUAL_RATE_HZ = 120.0
_BLANKS = re.compile(r"#.*|,(?!\d)")
"""Comments and commas, which the format passes over. A decimal comma stays, to be refused."""


@dataclass(frozen=True, eq=False)
class _Bone:
    name: str
    parent: str | None
    reach: Floats
    """From its start to its end, at rest."""
    frame: Floats
    """3 x 3: in rows, the axes about which its angles turn it."""
    channels: tuple[str, ...]


def is_amc(text: str) -> bool:
    return bool(re.search(r"(?im)^:(FULLY-SPECIFIED|DEGREES|RADIANS)\b", text[:4000]))


def read_amc(text: str, path: Path, skeleton: Path | None) -> Capture:
    skeleton, notes = (skeleton, []) if skeleton else _find_skeleton(path)
    with naming(skeleton):
        bones = _read_asf(skeleton, skeleton.stat().st_mtime_ns)
    if not (start := re.search(r"(?m)^[ \t]*\d+[ \t]*$", text)):
        raise BadFile("holds no frames of an AMC motion. Export it again.")
    head = text[: start.start()].upper()
    counter, motion = _read_frames(re.sub("#.*", "", text[start.start() :]), notes)
    for name, channels in ((bone.name, len(bone.channels)) for bone in bones):
        if len(motion.get(name, ())) != channels:
            raise BadFile(
                f"does not fit {skeleton.name}, whose {shown(name)} has {channels} channels. "
                "Name its own skeleton with --skeleton."
            )
    points = _places(bones, motion, len(counter), 1.0 if ":RADIANS" in head else np.pi / 180)
    names = tuple("pelvis" if bone.parent is None else bone.name for bone in bones)
    rate_hz = _rate_hz(head, path, notes)
    return Capture(points, names, Space(is_rig=True), None, counter, rate_hz, notes=tuple(notes))


def _rate_hz(head: str, path: Path, notes: list[str]) -> float:
    stated = re.search(r":SAMPLES-PER-SECOND\s+([1-9]\d{0,3})", head)
    if stated := stated or re.fullmatch(r"HDM_.*_(120|240|60|30)", path.stem):
        return float(stated[1])
    notes.append("AMC files give no rate, so the usual 120 a second is assumed (see --rate).")
    return _USUAL_RATE_HZ


def _find_skeleton(path: Path) -> tuple[Path, list[str]]:
    """The .asf whose name begins that of the motion, as HDM_bd.asf or 86.asf do."""
    folders = path.absolute().parents[:2]
    stems = [path.stem[: end.start()] for end in re.finditer(r"[_\- ]|$", path.stem)][::-1]
    for candidate in (f / f"{s}.{e}" for f in folders for s in stems for e in ("asf", "ASF")):
        if candidate.is_file():
            return candidate, []
    beside = sorted(folders[0].glob("*.[aA][sS][fF]"))
    if len(beside) == 1:
        return beside[0], [f"Its skeleton is taken from {beside[0].name} (see --skeleton)."]
    raise Ambiguous(
        "needs its skeleton, an .asf file. Put that beside it, or name it with --skeleton.",
        "Which skeleton (.asf) goes with this motion?",
        "skeleton",
        [Choice(candidate.name, candidate) for candidate in beside],
    )


@lru_cache(maxsize=16)
def _read_asf(path: Path, changed_ns: int) -> tuple[_Bone, ...]:
    """The bones, each after its parent. `changed_ns` keeps an edited file out of the cache."""
    text = _BLANKS.sub(" ", read_text(path, 5_000_000).lower())
    sections = dict(re.findall(r"(?ms)^[ \t]*:(\w+)(.*?)(?=^[ \t]*:|\Z)", text))
    try:
        with np.errstate(all="ignore"):  # Absurd numbers end as lost joints.
            return tuple(_bones(sections))
    except (KeyError, ValueError, IndexError) as error:
        raise BadFile(f"is not a whole ASF skeleton ({error}). Copy or export it again.") from error


def _fields(block: str) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for keyword, *words in filter(None, map(str.split, block.split("\n"))):
        fields.setdefault(keyword, []).extend(words)
    return fields


def _bones(sections: dict[str, str]) -> Iterator[_Bone]:
    radians = 1.0 if "rad" in sections.get("units", "") else np.pi / 180
    blocks = map(_fields, re.findall(r"(?s)\bbegin\b(.*?)\bend\b", sections["bonedata"]))
    unplaced = {fields["name"][0]: fields for fields in blocks}
    check_count(len(unplaced), MAX_JOINTS, "bones")
    root, children = _fields(sections["root"]), _fields(sections["hierarchy"])
    axis = [*root.get("orientation", "000"), *root.get("axis", ["xyz"])]
    yield _Bone("root", None, np.zeros(3), _frame(axis, radians), tuple(root["order"]))
    parents = ["root"]
    for parent in parents:
        for name in children.get(parent, ()):
            fields = unplaced.pop(name)
            reach = np.array(fields["direction"], float).reshape(3) * float(fields["length"][0])
            frame = _frame(fields["axis"], radians)
            yield _Bone(name, parent, reach, frame, tuple(fields.get("dof", ())))
            parents.append(name)


def _frame(axis: list[str], radians: float) -> Floats:
    angles = dict(zip("xyz", np.array(axis[:3], float) * radians, strict=True))
    return turned(unturned(1), [(name, angles[name]) for name in reversed(axis[3])])[..., 0]


def _read_frames(text: str, notes: list[str]) -> tuple[Floats, dict[str, Floats]]:
    """The frames' numbers, and channels x frames for each bone."""
    second = re.search(r"\n[ \t]*\d+[ \t]*\n", text)
    first_frame = [line.split() for line in text[: second.start() if second else None].split("\n")]
    first_frame = [words for words in first_frame if words]
    width = sum(map(len, first_frame))
    tokens = text.split()
    if spare := len(tokens) % width:
        notes.append("The file is cut off in its last frame, which was left out.")
        del tokens[-spare:]
    motion, column = {}, 1
    try:
        for name, *channels in first_frame[1:]:
            if set(tokens[column::width]) != {name}:
                raise ValueError(f"{shown(name)} is not in the same place in each")
            columns = range(column + 1, column := column + 1 + len(channels))
            motion[name.lower()] = np.array([tokens[c::width] for c in columns], float)
        return np.array(tokens[::width], float), motion
    except ValueError as error:
        raise BadFile(f"has damaged frames: {str(error)[:80]}. Export it again.") from error


@np.errstate(all="ignore")
def _places(
    bones: tuple[_Bone, ...], motion: dict[str, Floats], frames: int, radians: float
) -> Floats:
    """Frames x bones x 3: where each bone starts."""
    ends: dict[str | None, Pose] = {None: at_origin(frames)}
    starts = np.empty((frames, len(bones), 3))
    for index, bone in enumerate(bones):
        start, axes = ends[bone.parent]
        values = dict(zip(bone.channels, motion.get(bone.name, ()), strict=True))
        if bone.parent is None:
            start = np.array([values.get(f"t{axis}", np.zeros(frames)) for axis in "xyz"])
        turns = [(c[1], v * radians) for c, v in values.items() if c in ("rx", "ry", "rz")]
        own_axes = turned((bone.frame @ axes.reshape(3, -1)).reshape(axes.shape), reversed(turns))
        axes = (bone.frame.T @ own_axes.reshape(3, -1)).reshape(axes.shape)
        starts[:, index] = start.T
        ends[bone.name] = start + along(axes, bone.reach), axes
    return starts
