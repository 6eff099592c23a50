"""From the joint names of any common sensor or rig to the one body."""

import re
import string
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from bioview.core.body import JOINT_NAMES, Joint
from bioview.formats.options import BadFile
from bioview.formats.text import shown

Found = Mapping[str, int]
"""The index in a file of each name that it has, in a plain spelling such as "left forearm"."""

# In each list the first name that a file has, and that no earlier joint took, wins. So "LeftFoot"
# is the ankle of a rig and the foot of a Kinect, and "LeftShoulder" is a collar bone beside a
# "LeftArm". Rigs name a bone for the joint at which it starts.
_LIMBS = {
    "Elbow": "elbow forearm lowerarm lowerarm01 lowarm armlower farm radius forearmbend elb",
    "Shoulder": "upperarm upperarm01 uparm armupper uarm humerus shldr shldrbend arm shoulder sho",
    "Wrist": "wrist hand wra palm",
    "Hand": "hand handmiddle1 middle1 middle01 mid1 handmid1 fmiddle01 middleproximal "
    "middlefinger1 finger2 finger31 finger3proximal handindex1 index1 index01 fingers finger1 "
    "index fin handtip handend wristend fingerbase",
    "Knee": "knee shin calf shank lowerleg lowerleg01 lowleg leglower tibia leg kne",
    "Hip": "upleg upperleg upperleg01 legupper thigh thighbend femur hip leg asi",
    "Ankle": "ankle talus foot ank",
    "Foot": "foot toebase toe toes toe0 toe11 toes01 ball forefoot footindex bigtoe footend "
    "ankleend",
}
_TRUNK = {
    "HipCenter": "hipcenter hipcentre centerhip spinebase basespine pelvis hips hip midhip",
    "ShoulderCenter": "shouldercenter shouldercentre centershoulder spineshoulder shoulderspine "
    "neck1 upperneck neck neck01 necklower lowerneck necktwist01 spine004",
    "Head": "head spine006",
}
_SPINE = (
    "spinemid midspine spinenavel spinenaval spine spine1 spine2 spine3 spine01 spine02 spine03 "
    "spine001 spine002 spinechest torso abdomen abdomenupper waist lowerback upperback thorax "
    "chest chest1 chest2 chest3 ab"
)
SPINE_NAMES = _SPINE.split()
_LANDMARKS = ("ear", "eyeinner")
_SIDES = {"left": ("left", "l", "lt", "lft"), "right": ("right", "r", "rt", "rgt")}
_FILLERS = {
    *("pos", "position", "joint", "jnt", "bone", "camera", "world", "c", "type", "coord"),
    *("stretch", "m"),
}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_FEWEST_OF_A_PERSON = 6
_MOST_WORDS = 12


def _spellings() -> dict[str, str]:
    central = [*" ".join(_TRUNK.values()).split(), *SPINE_NAMES, "nose"]
    sided = {
        spelling: f"{side} {name}"
        for name in [*" ".join(_LIMBS.values()).split(), *_LANDMARKS]
        for side, marks in _SIDES.items()
        for mark in marks
        for spelling in (mark + name, name + mark, name.replace("end", mark + "end"))
        if spelling != name
    }
    return sided | {name: name for name in central}


_SPELLINGS = _spellings()


def words(name: str) -> list[str]:
    """The lower-case words and numbers of a name such as ``mixamorig:LeftHandIndex1``."""
    return [word.casefold() for word in _WORD.findall(name)]


@lru_cache(maxsize=4096)
def squashed(name: str) -> str:
    """As bare lower-case letters and digits."""
    return "".join(words(name))


class Known(NamedTuple):
    """A name in three parts, such as a person's or a rig's name, "left forearm" and "bind"."""

    prefix: str
    plain: str
    suffix: str


@lru_cache(maxsize=4096)
def recognise(name: str) -> Known | None:
    """The longest run of a name's words that is a joint, with as little after it as can be."""
    parts = [word for word in words(name[-200:]) if word not in _FILLERS][-_MOST_WORDS:]
    for end in range(len(parts), 0, -1):
        for start in range(end):
            if plain := _SPELLINGS.get("".join(parts[start:end])):
                return Known("".join(parts[:start]), plain, "".join(parts[end:]))
    return None


def is_joint(name: str) -> bool:
    """Whether a name is a joint's and no more, unlike "Head state" or "LeftArmRoll"."""
    known = recognise(name)
    return known is not None and not known.suffix.strip(string.digits)


@lru_cache(maxsize=64)
def find_bodies(names: tuple[str, ...]) -> tuple[Found, ...]:
    """The known names of each body. A file can hold several, told apart by what they add to them.

    A word after a joint's name, as in "LeftArmRoll", makes it another thing, unless all have it.
    """
    groups: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for index, name in enumerate(names):
        if known := recognise(name):
            groups[known.prefix, known.suffix].setdefault(known.plain, index)
    ranked = sorted(groups.values(), key=len, reverse=True)
    most = len(ranked[0]) if ranked else 0
    bodies = [f for f in groups.values() if len(f) >= max(_FEWEST_OF_A_PERSON, 0.8 * most)]
    if len(bodies) > 1:
        return tuple(bodies)
    merged: dict[str, int] = {}
    for found in ranked:
        merged = {p: i for p, i in found.items() if found in bodies or is_joint(names[i])} | merged
    return (merged,)


def assign(found: Found) -> dict[int, int]:
    """For each joint of the body that a file has, its index there. The spine is left open."""
    free = dict(found)
    wanted = [(joint, names.split()) for joint, names in _TRUNK.items()] + [
        (joint + side.title(), [f"{side} {name}" for name in names.split()])
        for side in _SIDES
        for joint, names in _LIMBS.items()
    ]
    assigned: dict[int, int] = {}
    for joint, candidates in wanted:
        if name := next((name for name in candidates if name in free), None):
            assigned[Joint[joint]] = free.pop(name)
    return assigned


def assign_by_hand(pairs: str, names: Sequence[str]) -> dict[int, int]:
    """The same from a user's ``Bone7=HandLeft,Bone9=Head``."""
    ours = {name.casefold(): joint for joint, name in enumerate(JOINT_NAMES)}
    theirs = {name.casefold(): index for index, name in enumerate(names)}
    assigned = {}
    for pair in filter(str.strip, pairs.split(",")):
        name, _, joint = (part.strip() for part in pair.rpartition("="))
        if joint.casefold() not in ours:
            raise BadFile(
                f"cannot be read with {shown(pair)} in --joints. Write NAME=JOINT, where JOINT is "
                f"one of {', '.join(JOINT_NAMES)}."
            )
        if name.casefold() not in theirs:
            raise BadFile(
                f"has no joint {shown(name)}. In --joints, use its own names: {listed(names)}."
            )
        assigned[ours[joint.casefold()]] = theirs[name.casefold()]
    return assigned


def listed(names: Sequence[str]) -> str:
    return ", ".join(name[:40] for name in names[:8]) + (", ..." if len(names) > 8 else "")
