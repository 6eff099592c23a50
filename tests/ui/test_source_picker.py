import threading

import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFileDialog

from bioview.sources import cameras, kinect_bindings
from bioview.sources.cameras import Camera
from bioview.ui import jobs, source_picker
from bioview.ui.source_picker import SourcePicker


@pytest.fixture
def attached(monkeypatch, tmp_path):
    attached = [Camera(n, name, str(tmp_path), 200, n) for n, name in ((0, "<b>A"), (2, "BRIO"))]

    def list_cameras():
        assert threading.current_thread() is not threading.main_thread()
        return list(attached)

    monkeypatch.setattr(cameras, "list_cameras", list_cameras)
    monkeypatch.setattr(kinect_bindings, "why_unsupported", lambda: "Only on Windows.")
    monkeypatch.setattr(source_picker, "_LOOK_EVERY_MS", 10)
    return attached


@pytest.fixture
def picker(qtbot, attached):
    picker = SourcePicker()
    qtbot.addWidget(picker)
    picker.open()
    qtbot.waitUntil(lambda: "BRIO" in rows(picker))
    yield picker
    picker.close()
    jobs.stop_all()


def rows(picker):
    return [picker.choices.item(row).text() for row in range(picker.choices.count())]


def select(qtbot, picker, text):
    area = picker.choices.visualItemRect(picker.choices.item(rows(picker).index(text)))
    qtbot.mouseClick(picker.choices.viewport(), Qt.MouseButton.LeftButton, pos=area.center())


def opened(qtbot, picker):
    with qtbot.waitSignal(picker.chosen) as signal:
        qtbot.keyClick(picker.choices, Qt.Key.Key_Return)
    assert not picker.isVisible()
    return signal.args[0]


@pytest.mark.parametrize(("row", "source"), [("BRIO", "webcam:2"), ("Demo", "demo")])
def test_a_row_gives_its_source(qtbot, picker, row, source):
    assert rows(picker) == ["<b>A", "BRIO", "Network camera", "Kinect v2", "File…", "Demo"]
    select(qtbot, picker, row)
    assert opened(qtbot, picker) == source


def test_the_list_follows_unplugging_and_keeps_the_selection(qtbot, picker, attached):
    select(qtbot, picker, "Demo")
    attached.clear()
    qtbot.waitUntil(lambda: rows(picker)[0] == "No camera found")
    assert picker.choices.currentItem().text() == "Demo"


def test_the_kinect_says_why_it_cannot_be_opened(qtbot, picker):
    select(qtbot, picker, "Kinect v2")
    assert not picker.open_button.isEnabled()
    assert picker.note.text() == "Only on Windows."


def test_a_pasted_password_leaves_the_screen_and_is_not_kept(qtbot, picker):
    select(qtbot, picker, "Network camera")
    picker.address.stream.insert("rtsp://ada:p@ss/1@cam.example:554/live")
    assert picker.address.stream.text() == "rtsp://cam.example:554/live"
    assert "ss" not in picker.address.password.displayText()
    assert opened(qtbot, picker) == "rtsp://ada:p%40ss%2F1@cam.example:554/live"
    assert picker.address.password.text() == ""


def test_an_address_without_a_scheme_is_refused_in_place(qtbot, picker):
    select(qtbot, picker, "Network camera")
    qtbot.keyClicks(picker.address.stream, "cam.example")
    with qtbot.assertNotEmitted(picker.chosen):
        picker.open_button.click()
    assert picker.isVisible()
    assert "rtsp://" in picker.note.text()


def test_a_file_is_chosen_through_a_dialog(qtbot, picker):
    select(qtbot, picker, "File…")
    picker.open_button.click()
    with qtbot.waitSignal(picker.chosen) as signal:
        picker.findChild(QFileDialog).fileSelected.emit("take.bvrec")
    assert signal.args == ["take.bvrec"]


def test_an_address_can_be_typed_straight_after_the_click(qtbot, picker):
    select(qtbot, picker, "Network camera")
    picker.choices.itemClicked.emit(picker.choices.currentItem())
    assert picker.focusWidget() is picker.address.stream
