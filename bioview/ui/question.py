"""Which action the skeleton, the hierarchy and the heatmap explain, and against which other."""

from dataclasses import dataclass

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.events import Event
from bioview.recognition.analysis import Analysis


@dataclass(frozen=True, eq=False)
class Answer:
    cells: Floats
    """Parts x spans, signed."""
    about: str
    """Such as "wave against clap"."""


@dataclass(frozen=True)
class Question:
    action: str | None = None
    """None follows the recognised action, or the closest one while there is none."""
    versus: str | None = None
    versus_runner_up: bool = False

    def subject(self, analysis: Analysis, current: Event | None) -> int:
        names = (self.action, current and current.action, analysis.action)
        return next(analysis.actions.index(name) for name in names if name in analysis.actions)

    def answer(self, analysis: Analysis | None, current: Event | None) -> Answer | None:
        if analysis is None or analysis.explanation is None:
            return None
        action = self.subject(analysis, current)
        versus = self._rival(analysis, action)
        about = " against ".join(analysis.actions[i] for i in (action, versus) if i is not None)
        return Answer(analysis.explanation.cells(action, versus), about)

    def _rival(self, analysis: Analysis, action: int) -> int | None:
        if self.versus_runner_up:
            ranked = np.argsort(-analysis.memberships, kind="stable").tolist()
            return next((index for index in ranked if index != action), None)
        if self.versus in analysis.actions and self.versus != analysis.actions[action]:
            return analysis.actions.index(self.versus)
        return None
