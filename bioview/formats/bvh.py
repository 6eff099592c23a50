"""Biovision Hierarchy files, from any rig."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from bioview.core.arrays import Floats
from bioview.formats.capture import Capture
from bioview.formats.kinematics import Pose, along, at_origin, turned
from bioview.formats.numbers import number_block, to_number
from bioview.formats.options import BadFile
from bioview.formats.placing import Space
from bioview.formats.text import MAX_FRAMES, MAX_JOINTS, check_count

_BLOCK_FRAMES = 4096
_MOTION = re.compile(
    r"^[ \t]*MOTION\s+Frames\s*:?\s*(\d{1,12})\s+Frame\s*Time\s*:?[ \t]*([-+.,\deE]*).*",
    re.IGNORECASE | re.MULTILINE,
)
_CHANNEL = re.compile("[xyz](position|rotation|scale)")


@dataclass
class _Node:
    name: str
    parent: int | None
    offset: Floats = field(default_factory=lambda: np.zeros(3))
    channels: dict[str, int] = field(default_factory=dict)
    """The column of each, in the file's order."""


def is_bvh(text: str) -> bool:
    return bool(re.search(r"(?im)^\s*HIERARCHY\s+ROOT\b", text[:4000]))


def read_bvh(text: str) -> Capture:
    if not (motion := _MOTION.search(text)):
        raise BadFile("has no MOTION section with a frame count and time. Export it again.")
    check_count(int(motion[1]), MAX_FRAMES, "frames")
    try:
        nodes = _hierarchy(text[: motion.start()])
        step_s = to_number(motion[2], "," if "," in motion[2] else ".")
    except (ValueError, IndexError, StopIteration) as error:
        raise BadFile("has a damaged BVH header. Export it again.") from error
    width = sum(len(node.channels) for node in nodes)
    if not width:
        raise BadFile("has no channels, so nothing in it moves. Export it again, with its motion.")
    values, notes = number_block(text.split("\n"), width, text.count("\n", 0, motion.end()) + 1)
    if len(values) < int(motion[1]) - 1 and not notes:
        notes = (f"The file is cut off after {len(values)} of its {motion[1]} frames.",)
    names = tuple(node.name for node in nodes)
    rate_hz = _rate_hz(step_s)
    return Capture(_places(nodes, values), names, Space(is_rig=True), rate_hz=rate_hz, notes=notes)


def _rate_hz(step_s: float) -> float | None:
    """Exporters round the frame time, so 0.008333 is taken as exactly 120 frames a second."""
    if not 1e-4 <= step_s <= 10:
        return None
    whole_hz = max(round(1 / step_s), 1)
    return whole_hz if abs(1 / whole_hz - step_s) < 1e-6 else 1 / step_s


def _hierarchy(text: str) -> list[_Node]:
    nodes: list[_Node] = []
    inside: list[int] = []
    columns = 0
    tokens = iter(re.findall(r"[{}]|[^\s{}]+", text))
    for token in tokens:
        keyword = token.upper()
        if keyword in ("ROOT", "JOINT", "END"):
            name = " ".join(iter(tokens.__next__, "{"))
            name = f"{nodes[inside[-1]].name} end" if keyword == "END" else name
            nodes.append(_Node(name, inside[-1] if inside else None))
            inside.append(len(nodes) - 1)
            check_count(len(nodes), MAX_JOINTS, "or more joints")
        elif keyword == "OFFSET":
            numbers = [float(number.replace(",", ".")) for number in islice(tokens, 3)]
            nodes[inside[-1]].offset = np.reshape(numbers, 3)
        elif keyword == "CHANNELS":
            nodes[inside[-1]].channels = _channels(tokens, columns)
            columns += len(nodes[inside[-1]].channels)
        elif keyword == "}":
            inside.pop()
    return nodes


def _channels(tokens: Iterator[str], first_column: int) -> dict[str, int]:
    names = [name.lower() for name in islice(tokens, int(next(tokens)))]
    if len(set(names)) < len(names) or not all(map(_CHANNEL.fullmatch, names)):
        raise ValueError(names)
    return {name: column for column, name in enumerate(names, first_column)}


@np.errstate(all="ignore")
def _places(nodes: list[_Node], values: Floats) -> Floats:
    """Frames x nodes x 3."""
    slides = [_slides(node, values) for node in nodes]
    places = np.empty((len(values), len(nodes), 3))
    for start in range(0, len(values), _BLOCK_FRAMES):
        block = np.ascontiguousarray(values[start : start + _BLOCK_FRAMES].T)
        posed: dict[int | None, Pose] = {None: at_origin(block.shape[1])}
        for index, node in enumerate(nodes):
            posed[index] = _posed(node, posed[node.parent], slides[index], block)
            places[start : start + _BLOCK_FRAMES, index] = posed[index][0].T
    return places


def _posed(node: _Node, parent: Pose, slides: dict[int, int], block: Floats) -> Pose:
    place, axes = parent
    offset = np.repeat(node.offset[:, None], block.shape[1], axis=1)
    offset[list(slides)] = block[list(slides.values())]
    turns = [(name[0], np.radians(block[c])) for name, c in node.channels.items() if "rot" in name]
    return place + along(axes, offset), turned(axes, turns)


def _slides(node: _Node, values: Floats) -> dict[int, int]:
    """The column that replaces each axis of a node's offset.

    Exporters that give every joint a position fill in its offset, or else zeros to be ignored.
    """
    columns = {"xyz".index(name[0]): c for name, c in node.channels.items() if "position" in name}
    return columns if values[:, list(columns.values())].any() else {}
