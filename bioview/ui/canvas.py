"""What the painted views have in common: a background, tooltips, text and a message."""

import math
from functools import lru_cache

from PyQt6.QtCore import QEvent, QPointF, QRect, QRectF, Qt
from PyQt6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QHelpEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QStaticText,
)
from PyQt6.QtWidgets import QToolTip, QWidget

from bioview.ui import theme
from bioview.ui.widgets import tip

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_SHARE_BEFORE = {LEFT: 0, CENTRE: 0.5, RIGHT: 1}
_ROUND = (1, 1.5, 2, 3, 5, 7, 10)


class Canvas(QWidget):
    """A view that paints itself in `draw`."""

    def __init__(self) -> None:
        super().__init__()
        self.message = ""
        self.exposed = QRect()
        """The area that is being painted, for a view that can skip the rest."""
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def small_px(self) -> int:
        """The size of captions and axis labels."""
        return round(11 * magnification(self))

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def tooltip_at(self, point: QPointF) -> str:
        return ""

    def show_message(self, text: str) -> None:
        """Show a sentence in place of the view, or the view again for ""."""
        if text != self.message:
            self.message = text
            self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        self.exposed = event.rect() if event else self.rect()
        with QPainter(self) as painter:
            painter.fillRect(self.exposed, theme.PANEL)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.message:
                painter.setPen(theme.MUTED)
                painter.setFont(theme.font(self.small_px + 2))
                area = self.rect().adjusted(16, 8, -16, -8)
                painter.drawText(area, CENTRE | Qt.TextFlag.TextWordWrap, self.message)
            else:
                self.draw(painter)

    def event(self, event: QEvent | None) -> bool:
        if isinstance(event, QHelpEvent) and not self.message:
            text = tip(self.tooltip_at(QPointF(event.pos()))) or self.toolTip()
            QToolTip.showText(event.globalPos(), text, self)
            return True
        return super().event(event)


def magnification(widget: QWidget) -> float:
    """A window that fills a projector is read from further away, so its small print grows."""
    window = widget.window() or widget
    return min(max(min(window.width() / 1366, window.height() / 768), 1), 1.35)


def draw_text(
    painter: QPainter, area: QRectF, text: str, colour: QColor, align: Qt.AlignmentFlag = LEFT
) -> None:
    """One line, cut short with an ellipsis where it does not fit."""
    line, width, height = _laid_out(text, int(area.width()), painter.font())
    left = area.left() + (area.width() - width) * _SHARE_BEFORE[align]
    painter.setPen(colour)
    painter.drawStaticText(round(left), round(area.center().y() - height / 2), line)


@lru_cache(maxsize=2048)
def _laid_out(text: str, room_px: int, font: QFont) -> tuple[QStaticText, float, float]:
    """Shaping text costs several times as much as drawing it, and most labels never change."""
    metrics = QFontMetricsF(font)
    text = metrics.elidedText(text.replace("\n", " "), Qt.TextElideMode.ElideRight, room_px + 1)
    line = QStaticText(text)
    line.setTextFormat(Qt.TextFormat.PlainText)
    return line, metrics.horizontalAdvance(text), metrics.height()


def fitting_px(text: str, room_px: float, most_px: int, least_px: int, bold: bool = False) -> int:
    """The size of type at which a line fits, so that a long name shrinks before it is cut short."""
    width_px = QFontMetricsF(theme.font(most_px, bold)).horizontalAdvance(text)
    return min(max(int(0.98 * most_px * room_px / max(width_px, 1)), least_px), most_px)


def fill_rounded(painter: QPainter, area: QRectF, colour: QColor, radius: float = 3) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(area, radius, radius)


def round_pen(colour: QColor, width: float) -> QPen:
    return QPen(colour, width, cap=Qt.PenCapStyle.RoundCap, join=Qt.PenJoinStyle.RoundJoin)


def round_up(value: float) -> float:
    """The next round number, so that a scale holds still and is easy to read."""
    if value <= 0:
        return 1.0
    decade = 10.0 ** math.floor(math.log10(value))
    return next(step * decade for step in _ROUND if step * decade >= value * (1 - 1e-9))


def clock(time_s: float, decimals: int = 1) -> str:
    """Such as 1:05.3, or 1:02:05.3 from an hour on."""
    minutes, seconds = divmod(round(max(time_s, 0), decimals), 60)
    hours, minutes = divmod(int(minutes), 60)
    tail = f"{seconds:0{2 + bool(decimals) + decimals}.{decimals}f}"
    return f"{hours}:{minutes:02}:{tail}" if hours else f"{minutes}:{tail}"
