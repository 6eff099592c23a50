from xml.etree import ElementTree

from PyQt6.QtGui import QImage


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
