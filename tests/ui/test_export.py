from xml.etree import ElementTree

from PyQt6.QtGui import QImage
from PyQt6.QtWidgets import QDialog, QFileDialog, QWidget

from bioview.ui.export import CSV, ask_path


def test_every_panel_of_the_main_window_exports(user, performance, save_as, tmp_path):
    recording, events = performance
    user.play(recording)
    user.pause_at(events[0].decided_s)
    for panel in user.window.docks.panels.values():
        panel.bring_up()
        user.redraw()
        for suffix in ("png", "svg"):
            save_as(tmp_path / f"{panel.windowTitle()}.{suffix}")
            panel.export()
        picture = QImage(str(tmp_path / f"{panel.windowTitle()}.png"))
        assert picture.width() >= panel.content().width()
        drawing = ElementTree.parse(tmp_path / f"{panel.windowTitle()}.svg")
        assert len(list(drawing.iter())) > 5
    history = ElementTree.parse(tmp_path / "History.svg")
    assert history.findall(".//{*}path") + history.findall(".//{*}polyline")


def test_a_file_is_not_replaced_unasked_once_its_suffix_is_added(qtbot, monkeypatch, tmp_path):
    (tmp_path / "take 1.5.csv").touch()
    answers = iter([QDialog.DialogCode.Accepted, QDialog.DialogCode.Rejected])
    monkeypatch.setattr(QFileDialog, "exec", lambda _: next(answers))
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(tmp_path / "take 1.5")])
    qtbot.addWidget(parent := QWidget())
    assert ask_path(parent, "Export", "events", CSV) is None
