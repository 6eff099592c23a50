"""Line icons, drawn on a grid of 24 in the theme's colours."""

from functools import cache

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QColor, QIcon, QPainter, QPixmap
from PyQt6.QtSvg import QSvgRenderer

from bioview.ui import theme

_OUTLINES = {
    "loop": "M4 12V11a4 4 0 0 1 4-4H20M17 4l3 3-3 3M20 12v1a4 4 0 0 1-4 4H4M7 14l-3 3 3 3",
    "open": "M3 19V5h6l2 3h8v3M3 19l3-8h16l-3 8z",
    "camera": "M3 7h12v10H3zM15 11l6-3v8l-6-3",
    "model": "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
    "live": "M12 11v2M8 8a6 6 0 0 0 0 8m8-8a6 6 0 0 1 0 8M5 5q-6 7 0 14M19 5q6 7 0 14",
    "save": "M12 4v11M7 11l5 5 5-5M4 17v3h16v-3",
    "mirror": "M12 3v18M9 7L3 17h6zM15 7l6 10h-6z",
    "present": "M3 4h18v12H3zM12 16v4M8 20h8M10.5 8l3.5 2-3.5 2z",
    "teach": "M2 9l10-5 10 5-10 5zM6 11.5V17c4 3 8 3 12 0v-5.5",
    "bench": "M4 4h16v16H4zM4 12h16M12 4v16M7 8h2M15 16h2",
    "close": "M7 7l10 10M17 7L7 17",
    "rewind": "M4 5v5h5M4.5 10a8 8 0 1 1 1 6.5M12 8v4.5l3 2",
}
_SOLIDS = {
    "play": "M8 5l11 7-11 7z",
    "pause": "M7 5h2.5v14H7zM14.5 5H17v14h-2.5z",
    "back": "M18 7l-8 5 8 5zM6 7v10",
    "forward": "M6 7l8 5-8 5zM18 7v10",
    "record": "M6 12a6 6 0 1 0 12 0a6 6 0 1 0-12 0",
}
_SIZE_PX = 72


@cache
def icon(name: str) -> QIcon:
    result = QIcon(_pixmap(name, theme.DANGER if name == "record" else theme.TEXT))
    result.addPixmap(_pixmap(name, theme.LINE), QIcon.Mode.Disabled)
    return result


def _pixmap(name: str, colour: QColor) -> QPixmap:
    svg = (
        f'<svg viewBox="0 0 24 24"><path d="{(_OUTLINES | _SOLIDS)[name]}" '
        f'fill="{colour.name() if name in _SOLIDS else "none"}" stroke="{colour.name()}" '
        'stroke-width="1.7" stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    pixmap = QPixmap(_SIZE_PX, _SIZE_PX)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(svg.encode()).render(painter)
    return pixmap
