"""What the user has chosen about recognition."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bioview.core.sight import Seeing
from bioview.recognition.model import Model


@dataclass(frozen=True, eq=False)
class Choices:
    model: Model | None = None
    muted: frozenset[str] = frozenset()
    sensitivity: Mapping[str, float] = field(default_factory=dict)

    @property
    def history_s(self) -> float:
        return self.model.history_s if self.model else 0.0

    def seeing(self, has_skeleton: bool) -> Seeing | None:
        """How pictures must be seen, or None where nothing would be read from them."""
        if self.model and self.model.video:
            return self.model.video.settings
        return None if has_skeleton else Seeing()
