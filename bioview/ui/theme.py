"""The colours, type and style that every view shares.

The first eight action colours are Okabe and Ito's and Tol's, which stay apart under each kind of
colour blindness. A colour is never the only cue: a name or a direction always goes with it.
"""

from collections.abc import Sequence
from functools import lru_cache
from string import Template

import numpy as np
from PyQt6.QtCore import QDir
from PyQt6.QtGui import QColor, QFont, QPalette
from PyQt6.QtWidgets import QApplication

from bioview.core.arrays import Floats, Ints
from bioview.core.files import bundled
from bioview.ui.focus import outline_tabbed_to

BACKGROUND = QColor("#0d1117")
PANEL = QColor("#161c25")
RAISED = QColor("#222b38")
LINE = QColor("#334052")
TEXT = QColor("#eef2f7")
MUTED = QColor("#a0adbf")
FAINT = QColor("#7c8ba1")
ACCENT = QColor("#56b4e9")
WARNING = QColor("#f0c542")
DANGER = QColor("#ff7a59")
FOR = QColor("#ffa724")
AGAINST = QColor("#3d9bff")
BONE = QColor("#93a1b5")
SELECTED = QColor("#ffffff")

PATHWAY_COLOURS = {
    "skeleton": QColor("#c9d3e0"),
    "form": QColor("#e08fbc"),
    "motion": QColor("#2fc79b"),
}

_ACTION_HUES = (
    "#56b4e9", "#e69f00", "#2fc79b", "#e08fbc", "#f0e442",
    "#8f8cff", "#f2703a", "#99ddff", "#bbcc33", "#ffaabb",
)  # fmt: skip
_SIGNED_STOPS = ("#a9d6ff", AGAINST.name(), RAISED.name(), FOR.name(), "#ffe9a8")
_SIGNED_AT = (-1, -0.65, 0, 0.65, 1)
_WEIGHT_STOPS = (RAISED.name(), "#3b528b", "#21918c", "#5ec962", "#fde725")


def action_colour(index: int) -> QColor:
    """The colour of a model's action. The hues come round again in another shade."""
    lap, hue = divmod(index, len(_ACTION_HUES))
    colour = QColor(_ACTION_HUES[hue])
    return mixed(colour, *((PANEL, 0), (PANEL, 0.3), (TEXT, 0.5))[lap % 3])


def action_colours(actions: Sequence[str]) -> dict[str, QColor]:
    return {action: action_colour(index) for index, action in enumerate(actions)}


def signed_rgb(values: Floats) -> Ints:
    """Red, green and blue for values from -1 (blue, against) to 1 (orange, for)."""
    return _ramp(values, _SIGNED_AT, _SIGNED_STOPS)


def weight_rgb(values: Floats) -> Ints:
    """Red, green and blue for values from 0 to 1, after viridis."""
    return _ramp(values, np.linspace(0, 1, len(_WEIGHT_STOPS)).tolist(), _WEIGHT_STOPS)


def _ramp(values: Floats, at: Sequence[float], stops: Sequence[str]) -> Ints:
    channels = zip(*(bytes.fromhex(stop[1:]) for stop in stops), strict=True)
    return np.stack([np.interp(values, at, channel) for channel in channels], -1).astype(np.uint8)


def mixed(first: QColor, second: QColor, share: float) -> QColor:
    """The colour that lies `share` of the way from the first to the second."""
    return QColor(_mixed(first.rgb(), second.rgb(), round(100 * min(max(share, 0), 1))))


@lru_cache(maxsize=4096)
def _mixed(first: int, second: int, percent: int) -> int:
    pairs = zip(first.to_bytes(4), second.to_bytes(4), strict=True)
    return int.from_bytes(round(start + (end - start) * percent / 100) for start, end in pairs)


def faded(colour: QColor, opacity: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * opacity))


def font(size_px: int = 13, bold: bool = False) -> QFont:
    result = QFont()
    result.setFamilies(["Segoe UI", "Helvetica Neue", "Inter", "Noto Sans", "Liberation Sans"])
    result.setPixelSize(size_px)
    result.setBold(bold)
    return result


def apply(app: QApplication) -> None:
    """Dress the application, once."""
    if app.styleSheet():
        return
    app.setStyle("Fusion")
    app.setFont(font())
    app.setPalette(_palette())
    names = {name: value.name() for name, value in globals().items() if isinstance(value, QColor)}
    sheet = Template(bundled("resources/theme.qss").read_text(encoding="utf-8"))
    QDir.addSearchPath("resources", str(bundled("resources")))
    app.setStyleSheet(sheet.substitute(names))
    app.focusChanged.connect(outline_tabbed_to)


def _palette() -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(RAISED, PANEL)
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), TEXT),
        ((role.Base, role.HighlightedText), BACKGROUND),
        ((role.AlternateBase, role.ToolTipBase), RAISED),
        ((role.Highlight, role.Link, role.Accent), ACCENT),
        ((role.PlaceholderText,), FAINT),
    ):
        for each in roles:
            palette.setColor(each, colour)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, FAINT)
    return palette
