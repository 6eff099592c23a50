"""The choices that training from video offers."""

from dataclasses import dataclass

from bioview.core.errors import BioviewError

BOXES = ("auto", "pose", "motion")
SCENARIOS = ("key-frames", "snippets")
ATTENTIONS = ("unbalanced", "balanced")


def check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise BioviewError(f"There is no {name} '{value}'. Choose from {', '.join(choices)}.")


@dataclass(frozen=True)
class VideoOptions:
    """The variants of Yousefi and Loo's form pathway. Only the paper preset reads them."""

    scenario: str = "key-frames"
    """Four key frames melted once (section 4.4), or five snippets melted twice (section 4.3)."""
    attention: str = "unbalanced"
    """Tuned by QPSO, or 1 for every action."""

    def __post_init__(self) -> None:
        check_choice("scenario", self.scenario, SCENARIOS)
        check_choice("attention", self.attention, ATTENTIONS)
