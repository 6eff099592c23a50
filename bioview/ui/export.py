"""Saving a panel as a figure, and its numbers as CSV."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PyQt6.QtCore import QBuffer, QSize
from PyQt6.QtGui import QImage, QPainter
from PyQt6.QtSvg import QSvgGenerator
from PyQt6.QtWidgets import QAbstractItemView, QFileDialog, QScrollArea, QWidget

from bioview.api.tables import write_contributions, write_events
from bioview.core.errors import BioviewError
from bioview.core.events import Event
from bioview.core.files import written_whole
from bioview.recognition.analysis import Analysis
from bioview.ui import theme
from bioview.ui.widgets import show_error

FIGURE = {"png": "PNG picture", "svg": "SVG drawing"}
CSV = {"csv": "CSV table"}
MODEL = {"bvmodel": "bioview model"}

_PNG_SCALE = 3
"""About 300 dots an inch when printed at the size that it has on screen."""
_LARGEST_TABLE = QSize(2400, 4800)


def save_panel(widget: QWidget, path: Path) -> None:
    """As PNG or SVG, by the path's suffix."""
    draw = {".png": _draw_png, ".svg": _draw_svg}.get(path.suffix.lower())
    if draw is None:
        raise BioviewError(f"{path} is neither a PNG nor an SVG. End its name with .png or .svg.")
    buffer = QBuffer()
    with _unscrolled(widget) as whole:
        draw(whole, buffer)
    with written_whole(path) as partial:
        partial.write_bytes(buffer.data().data())


@contextmanager
def _unscrolled(widget: QWidget) -> Iterator[QWidget]:
    """All that a scrolling panel holds, and not only the part in sight."""
    if isinstance(widget, QScrollArea):
        yield widget.widget() or widget
    elif isinstance(widget, QAbstractItemView):
        size, policy = widget.size(), widget.sizeAdjustPolicy()
        widget.setSizeAdjustPolicy(QAbstractItemView.SizeAdjustPolicy.AdjustToContents)
        widget.resize(widget.sizeHint().boundedTo(_LARGEST_TABLE).expandedTo(size))
        try:
            yield widget
        finally:
            widget.setSizeAdjustPolicy(policy)
            widget.resize(size)
    else:
        yield widget


def _draw_png(widget: QWidget, buffer: QBuffer) -> None:
    image = QImage(widget.size() * _PNG_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_PNG_SCALE)
    image.fill(theme.PANEL)
    QWidget.render(widget, image)  # A plot has another method of this name.
    image.save(buffer, "PNG")


def _draw_svg(widget: QWidget, buffer: QBuffer) -> None:
    drawing = QSvgGenerator()  # With SVG 1.1, Qt misplaces the clips of child widgets.
    drawing.setTitle("bioview")
    drawing.setOutputDevice(buffer)
    drawing.setSize(widget.size())
    drawing.setViewBox(widget.rect())
    drawing.setResolution(widget.logicalDpiX())
    with QPainter(drawing) as painter:
        painter.fillRect(widget.rect(), theme.PANEL)
        QWidget.render(widget, painter)


def ask_path(parent: QWidget, title: str, name: str, kinds: dict[str, str]) -> Path | None:
    """`kinds` describes each suffix. The dialog adds it, so that it can ask before overwriting."""
    filters = {f"{kind} (*.{suffix})": suffix for suffix, kind in kinds.items()}
    dialog = QFileDialog(parent, title)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(filters)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.selectFile(re.sub(r"\W+", "-", name.lower()).strip("-"))
    path = None
    while path is None and dialog.exec():
        path = Path(dialog.selectedFiles()[0])
        if path.suffix[1:].lower() not in kinds:  # Qt takes the 5 of "take 1.5" for a suffix.
            path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
            if path.exists():
                dialog.selectFile(path.name)
                path = None
    dialog.deleteLater()
    return path


def export(
    parent: QWidget, name: str, kinds: dict[str, str], write: Callable[[Path], object]
) -> None:
    """Ask where to, write, and show what went wrong."""
    if path := ask_path(parent, f"Export {name}", name, kinds):
        try:
            write(path)
        except BioviewError as error:
            show_error(parent, str(error))


def export_panel(widget: QWidget, name: str) -> None:
    export(widget, name, FIGURE, lambda path: save_panel(widget, path))


def export_contributions(parent: QWidget, analysis: Analysis | None, clip: str = "") -> None:
    if analysis is None or analysis.explanation is None:
        show_error(parent, "There are no contributions yet. Pause on a moment with a skeleton.")
        return
    explained = [(clip, analysis.actions, analysis.explanation)]
    export(parent, "contributions", CSV, lambda path: write_contributions(explained, path))


def export_events(parent: QWidget, events: Sequence[Event], file: str = "") -> None:
    named = [(file, event) for event in events]
    export(parent, "events", CSV, lambda path: write_events(named, path))
