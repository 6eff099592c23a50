"""What is typed goes where the user is looking."""

import pytest
from PyQt6.QtCore import QEvent, Qt
from PyQt6.QtGui import QKeyEvent, QKeySequence
from PyQt6.QtWidgets import QApplication, QInputDialog

from bioview.ui import theme, widgets
from bioview.ui.hierarchy_view import HierarchyView
from tests.live.osc_receiver import OscReceiver
from tests.ui.driver import unmarked_tab_stops


@pytest.fixture
def teacher(user):
    user.press("Ctrl+T")
    user.until(user.window.extras.teacher.name.hasFocus)
    return user.window.extras.teacher


def type_(user, text):
    user.qtbot.keyClicks(user.window.focusWidget(), text)


def test_an_address_is_typed_straight_after_teaching(user, teacher):
    with OscReceiver() as receiver:
        user.press("Ctrl+U")
        type_(user, receiver.target + "\r")
        assert not teacher.busy
        user.until(lambda: user.session.outputs.settings.osc == receiver.target)


def test_a_field_leaves_the_keys_that_would_erase_it_to_the_window(monkeypatch):
    """Only Linux desktops have keys for that, so another editing command stands in."""
    monkeypatch.setattr(widgets, "_ERASE_LINE", QKeySequence.StandardKey.Undo)
    claim = QKeyEvent(
        QEvent.Type.ShortcutOverride, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier
    )
    claim.ignore()
    QApplication.sendEvent(widgets.entry("Name"), claim)
    assert not claim.isAccepted()


def test_a_field_behind_another_tab_takes_no_keys(user, teacher):
    user.window.docks["Heatmap"].raise_()
    user.redraw()
    assert not teacher.isAncestorOf(user.window.focusWidget())


def test_a_click_on_a_view_takes_the_keys_back(user, teacher):
    where = user.panels.explaining.skeleton.mapTo(user.window, user.window.rect().topLeft())
    user.qtbot.mouseClick(user.window.windowHandle(), Qt.MouseButton.LeftButton, pos=where)
    assert not teacher.name.hasFocus()


def test_a_name_is_typed_straight_after_choosing_a_base_or_a_new_visitor(user, teacher):
    visitors = teacher.visitors
    visitors.bases.setFocus()
    user.qtbot.keyClick(visitors.bases, Qt.Key.Key_Down)
    type_(user, "next")
    assert (visitors.bases.currentText(), teacher.name.text()) == ("Nothing", "next")
    user.click(visitors.new_button)
    visitors.findChild(QInputDialog).accept()
    assert user.window.focusWidget() is teacher.name


def test_escape_takes_the_keys_back(user, teacher):
    user.qtbot.keyClick(teacher.name, Qt.Key.Key_Escape)
    assert not teacher.name.hasFocus()


def test_the_stage_names_a_replay_and_keeps_letters_from_the_window(user, teacher, performance):
    user.play(performance[0])
    type_(user, "next\r")
    assert teacher.stage.title == f"next, from {user.shown.source}"
    mirrored = user.window.mirror.isChecked()
    type_(user, "m")
    assert user.window.mirror.isChecked() == mirrored
    user.qtbot.keyClick(user.window.focusWidget(), Qt.Key.Key_Escape)
    assert not teacher.busy


def test_tab_keeps_to_what_is_in_sight_and_space_presses_it(user, teacher, performance):
    user.play(performance[0])
    user.window.docks["Heatmap"].raise_()
    user.redraw()
    for _ in range(80):
        user.qtbot.keyClick(user.window.focusWidget(), Qt.Key.Key_Tab)
        assert widgets.in_sight(user.window.focusWidget())
    user.press("Ctrl+T")
    while user.window.focusWidget() is not teacher.video:
        user.qtbot.keyClick(user.window.focusWidget(), Qt.Key.Key_Tab)
    type_(user, " ")
    assert teacher.video.isChecked()


@pytest.mark.parametrize("panel", ["Heatmap", "Teach", "Outputs", "Sensitivity"])
def test_every_tab_stop_shows_that_it_has_the_keys(user, performance, panel):
    user.play(performance[0])
    user.window.docks[panel].show()
    user.window.docks[panel].raise_()
    user.pause_at(performance[1][0].decided_s)
    assert unmarked_tab_stops(user.window) == []


def test_a_click_outlines_no_view(user, performance):
    user.play(performance[0])
    user.pause_at(1)
    tree = user.window.findChild(HierarchyView)
    user.qtbot.keyClick(user.window, Qt.Key.Key_Tab)
    where = tree.mapTo(user.window, tree.rect().center())
    user.qtbot.mouseClick(user.window.windowHandle(), Qt.MouseButton.LeftButton, pos=where)
    assert tree.hasFocus()
    assert tree.grab().toImage().pixelColor(20, 0) != theme.ACCENT
