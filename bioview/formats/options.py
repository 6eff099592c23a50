"""What a user can say about a file that the file does not say itself, and how to ask for it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bioview.core.errors import BioviewError

UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}
"""Metres in each unit."""
UP_AXES = ("y", "z", "x", "-y", "-z", "-x")
HANDS = ("right", "left")
LAYOUTS = ("kinect-v1", "kinect-v2", "azure", "mediapipe", "msr", "openni", "h36m", "coco", "smpl")
SCENARIOS = ("d1", "d2", "d3", "d4")


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is None is worked out from the file."""

    rate_hz: float | None = None
    """Replaces the file's own timing."""
    units: str | None = None
    up: str | None = None
    handed: str | None = None
    """Whether the axes are right-handed, as Kinect's are, or left-handed, as Unity's are."""
    mirror: bool | None = None
    """Swaps the body's left and right."""
    joints: str | None = None
    """One of `LAYOUTS`, or pairs such as ``Bone7=HandLeft,Bone9=Head``."""
    person: int | None = None
    """The performer among several bodies, counted from 1 in order of appearance."""
    skeleton: Path | str | None = None
    """The .asf file of an .amc file."""
    scenario: str | None = None
    """Keeps one scenario of KTH."""

    def __post_init__(self) -> None:
        if self.rate_hz is not None and not 0.1 <= self.rate_hz <= 10_000:
            raise BioviewError(f"--rate is {self.rate_hz}. Give 0.1 to 10000 frames a second.")
        if self.person is not None and self.person < 1:
            raise BioviewError(f"--person is {self.person}. Count people from 1.")
        for option, value, known in (
            ("--units", self.units, UNITS),
            ("--up", self.up, UP_AXES),
            ("--handed", self.handed, HANDS),
            ("--kth-scenario", self.scenario, SCENARIOS),
        ):
            if value is not None and value not in known:
                raise BioviewError(f"{option} is {value!r}. Choose from {', '.join(known)}.")


AS_FOUND = ReadOptions()


class BadFile(BioviewError):
    """A cause and a next step. `naming` puts the file's name in front of them."""

    path: Path | None = None

    def __str__(self) -> str:
        return f"{self.path or 'The file'} {self.args[0]}"


class Choice(NamedTuple):
    label: str
    value: object


class Ambiguous(BadFile):
    """The file can be read once the field `option` of `ReadOptions` answers `question`."""

    def __init__(
        self,
        message: str,
        question: str,
        option: str,
        choices: Sequence[Choice] = (),
        names: Sequence[str] = (),
    ) -> None:
        super().__init__(message)
        self.question = question
        self.option = option
        self.choices = tuple(choices)
        self.names = tuple(names)
        """The file's own joint names, where those are in question."""


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Blame `path` for each `BadFile` that has no name yet, and for each failure of the disk."""
    try:
        try:
            yield
        except FileNotFoundError as error:
            raise BadFile("does not exist. Check its name and folder.") from error
        except OSError as error:
            cause = error.strerror or error
            raise BadFile(f"cannot be opened: {cause}. Check that you may read it.") from error
    except BadFile as error:
        error.path = error.path or path
        raise
