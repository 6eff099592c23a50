"""From the joint names of any common sensor or rig to the one body."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from bioview.core.body import JOINT_NAMES, Joint
from bioview.formats.options import BadFile
from bioview.formats.text import shown

Found = Mapping[str, int]
"""The index in a file of each name that it has, in a plain spelling such as "left forearm"."""

# In each list the first name that a file has, and that no earlier joint took, wins. So "LeftFoot"
# is the ankle of a rig and the foot of a Kinect, and "LeftShoulder" is a collar bone beside a
# "LeftArm". Rigs name a bone for the joint at which it starts.
_LIMBS = {
    "Elbow": "elbow forearm lowerarm lowarm armlower radius forearmbend",
    "Shoulder": "upperarm uparm armupper humerus shldr shldrbend arm shoulder",
    "Wrist": "wrist hand",
    "Hand": "hand handmiddle1 middle1 middle01 mid1 fmiddle01 middleproximal middlefinger1 finger2 "
    "handindex1 index1 index01 fingers finger1 index handtip handend wristend fingerbase",
    "Knee": "knee shin calf shank lowerleg lowleg leglower tibia leg",
    "Hip": "upleg upperleg legupper thigh thighbend femur hip leg",
    "Ankle": "ankle foot",
    "Foot": "foot toebase toe toes toe0 ball forefoot footindex bigtoe footend ankleend",
}
_TRUNK = {
    "HipCenter": "hipcenter hipcentre centerhip spinebase basespine pelvis hips hip midhip",
    "ShoulderCenter": "shouldercenter shouldercentre centershoulder spineshoulder shoulderspine "
    "neck1 upperneck neck neck01 necklower lowerneck spine004",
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
_FILLERS = {"pos", "position", "joint", "jnt", "bone", "camera", "world", "c", "type", "coord"}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_FEWEST_OF_A_PERSON = 6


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
def recognise(name: str) -> tuple[str, str] | None:
    """A name's prefix, such as a rig's or a person's, and the plain spelling of the rest."""
    parts = [word for word in words(name[-200:]) if word not in _FILLERS]
    for start in range(len(parts)):
        if plain := _SPELLINGS.get("".join(parts[start:])):
            return "".join(parts[:start]), plain
    return None


@lru_cache(maxsize=64)
def find_bodies(names: tuple[str, ...]) -> tuple[Found, ...]:
    """The known names of each body. A file can hold several, told apart by their prefixes."""
    by_prefix: dict[str, dict[str, int]] = defaultdict(dict)
    for index, name in enumerate(names):
        if known := recognise(name):
            by_prefix[known[0]].setdefault(known[1], index)
    most = max(map(len, by_prefix.values()), default=0)
    bodies = [f for f in by_prefix.values() if len(f) >= max(_FEWEST_OF_A_PERSON, 0.8 * most)]
    if len(bodies) > 1:
        return tuple(bodies)
    merged: dict[str, int] = {}
    for found in sorted(by_prefix.values(), key=len):
        merged |= found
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
