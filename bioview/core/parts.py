"""The 23 body parts of Chaudhry et al. (2013), Table 1, and the time spans that split them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from bioview.core.body import Joint as J

Chain = tuple[int, ...]


@dataclass(frozen=True)
class Part:
    name: str
    """As in the paper, and in JSON and CSV."""
    label: str
    """As people say it."""
    chains: tuple[Chain, ...]
    """Paths of joints: one for a chain, several for a junction."""
    children: tuple[str, ...] = ()

    @cached_property
    def joints(self) -> tuple[int, ...]:
        return tuple(sorted({joint for chain in self.chains for joint in chain}))

    @cached_property
    def bones(self) -> frozenset[tuple[int, int]]:
        """Pairs of parent and child, as in `body.BONES`."""
        return frozenset((min(p), max(p)) for chain in self.chains for p in pairwise(chain))


_HIPS = (J.HipRight, J.HipCenter, J.HipLeft)
_BACK = (J.HipCenter, J.Spine, J.ShoulderCenter, J.Head)
_R_LEG = (J.HipRight, J.KneeRight, J.AnkleRight, J.FootRight)
_L_LEG = (J.HipLeft, J.KneeLeft, J.AnkleLeft, J.FootLeft)
_R_ARM = (J.ShoulderRight, J.ElbowRight, J.WristRight, J.HandRight)
_L_ARM = (J.ShoulderLeft, J.ElbowLeft, J.WristLeft, J.HandLeft)
_LEGS = ((J.HipCenter, *_R_LEG), (J.HipCenter, *_L_LEG))
_ARMS = ((J.ShoulderCenter, *_R_ARM), (J.ShoulderCenter, *_L_ARM))

PARTS = (
    Part("HipJoint", "hips", (_HIPS,)),
    Part("RightUpLeg", "right thigh", (_R_LEG[:2],)),
    Part("LeftUpLeg", "left thigh", (_L_LEG[:2],)),
    Part("RightLeg", "right shin", (_R_LEG[1:3],)),
    Part("LeftLeg", "left shin", (_L_LEG[1:3],)),
    Part("RightFoot", "right foot", (_R_LEG[2:],)),
    Part("LeftFoot", "left foot", (_L_LEG[2:],)),
    Part("Spine1", "lower back", (_BACK[:2],)),
    Part("Spine2", "upper back", (_BACK[1:3],)),
    Part("Neck", "neck", (_BACK[2:],)),
    Part("RightArm", "right upper arm", (_R_ARM[:2],)),
    Part("LeftArm", "left upper arm", (_L_ARM[:2],)),
    Part("RightForeArm", "right forearm", (_R_ARM[1:],)),
    Part("LeftForeArm", "left forearm", (_L_ARM[1:],)),
    Part("RightFullLeg", "right leg", (_R_LEG,), ("RightUpLeg", "RightLeg", "RightFoot")),
    Part("LeftFullLeg", "left leg", (_L_LEG,), ("LeftUpLeg", "LeftLeg", "LeftFoot")),
    Part("LowerBody", "lower body", _LEGS, ("RightFullLeg", "LeftFullLeg", "HipJoint")),
    Part("RightFullArm", "right arm", (_R_ARM,), ("RightArm", "RightForeArm")),
    Part("LeftFullArm", "left arm", (_L_ARM,), ("LeftArm", "LeftForeArm")),
    Part(
        "UpperBodyAndArms",
        "chest and arms",
        (_BACK[1:3], *_ARMS),
        ("RightFullArm", "LeftFullArm", "Spine2"),
    ),
    Part("BackAndNeck", "back and neck", (_HIPS, _BACK), ("Neck", "Spine2", "Spine1", "HipJoint")),
    Part(
        "FullUpperBody", "upper body", (_HIPS, _BACK, *_ARMS), ("UpperBodyAndArms", "BackAndNeck")
    ),
    Part("FullBody", "whole body", (_BACK, *_ARMS, *_LEGS), ("FullUpperBody", "LowerBody")),
)

PART_INDEX = {part.name: index for index, part in enumerate(PARTS)}

_FRACTIONS = {2: "half", 4: "quarter", 8: "eighth", 16: "sixteenth"}
_ORDINALS = ("first", "second", "third")


@dataclass(frozen=True)
class Span:
    """One temporal window: number `window`, from 1, of a movement cut into `scale` equal pieces."""

    scale: int
    window: int

    @property
    def start(self) -> float:
        return (self.window - 1) / self.scale

    @property
    def end(self) -> float:
        return self.window / self.scale

    @property
    def label(self) -> str:
        if self.scale == 1:
            return "throughout"
        fraction = _FRACTIONS[self.scale]
        if self.window == self.scale > 2:
            return f"in the last {fraction}"
        if self.window <= len(_ORDINALS):
            return f"in the {_ORDINALS[self.window - 1]} {fraction}"
        return f"in the {self.window}th {fraction}"


def spans(scales: int) -> tuple[Span, ...]:
    """The 1 + 2 + 4 + ... windows of `scales` temporal scales. A *cell* is a part in one span."""
    return tuple(Span(2**t, h + 1) for t in range(scales) for h in range(2**t))
