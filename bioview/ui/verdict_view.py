"""The recognised action, in letters that can be read from across a room."""

from PyQt6.QtCore import QRectF, QSize
from PyQt6.QtGui import QPainter
from PyQt6.QtWidgets import QSizePolicy

from bioview.ui import theme
from bioview.ui.canvas import CENTRE, Canvas, draw_text, fill_rounded, fitting_px
from bioview.ui.verdict import Verdict

HEIGHT_PX = 88
_BADGE_COLOURS = {
    "LIVE": theme.PATHWAY_COLOURS["motion"],
    "SYNTHETIC": theme.WARNING,
    "RECORDING": theme.DANGER,
}


class VerdictView(Canvas):
    """Everything in it grows with its height."""

    def __init__(self) -> None:
        super().__init__()
        self.verdict = Verdict("", "", theme.MUTED)
        self.setFixedHeight(HEIGHT_PX)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(420, self.height())

    def show_verdict(self, verdict: Verdict) -> None:
        self.verdict = verdict
        self.setAccessibleName(verdict.headline)
        self.update()

    def draw(self, painter: QPainter) -> None:
        verdict, unit = self.verdict, self.height() / HEIGHT_PX
        painter.fillRect(QRectF(0, 0, 6 * unit, self.height()), verdict.colour)
        left, right = 20 * unit, self._draw_badges(painter, unit)
        right = self._draw_hint(painter, right, unit)
        headline = QRectF(left, 0, right - left, 66 * unit)
        sizes_px = round(60 * unit), round(30 * unit)
        size_px = fitting_px(verdict.headline, headline.width(), *sizes_px, bold=True)
        painter.setFont(theme.font(size_px, bold=True))
        draw_text(painter, headline, verdict.headline, verdict.colour)
        painter.setFont(theme.font(round(15 * unit)))
        detail = QRectF(left + 2, 66 * unit, self.width() - left - 12, 20 * unit)
        draw_text(painter, detail, verdict.detail, theme.MUTED)

    def _draw_badges(self, painter: QPainter, unit: float) -> float:
        """Stack them at the right, and give the edge of the room that is left."""
        painter.setFont(theme.font(round(11 * unit), bold=True))
        left = self.width() - 102 * unit
        for row, badge in enumerate(self.verdict.badges):
            area = QRectF(left, (7 + 20 * row) * unit, 92 * unit, 18 * unit)
            colour = _BADGE_COLOURS.get(badge, theme.ACCENT)
            fill_rounded(painter, area, theme.faded(colour, 0.18), 9 * unit)
            draw_text(painter, area, badge, colour, CENTRE)
        return left - 12 * unit

    def _draw_hint(self, painter: QPainter, right: float, unit: float) -> float:
        if not self.verdict.hint:
            return right
        painter.setFont(theme.font(round(20 * unit), bold=True))
        width = min(painter.fontMetrics().horizontalAdvance(self.verdict.hint) + 2, 0.45 * right)
        draw_text(
            painter, QRectF(right - width, 0, width, 66 * unit), self.verdict.hint, theme.WARNING
        )
        return right - width - 12 * unit

    def tooltip_at(self, point: object) -> str:
        return f"{self.verdict.headline}\n{self.verdict.detail}\n{self.verdict.hint}".strip()
