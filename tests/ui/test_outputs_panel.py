import json

import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFileDialog

from bioview.core.events import Event
from bioview.live.outputs import Outputs
from bioview.ui.outputs import OutputsPanel
from tests.live.osc_receiver import OscReceiver


@pytest.fixture
def outputs():
    with Outputs() as outputs:
        yield outputs


@pytest.fixture
def panel(qtbot, outputs):
    qtbot.addWidget(panel := OutputsPanel(outputs))
    panel.show()
    return panel


def test_the_test_button_reaches_a_receiver_and_the_monitor(qtbot, panel):
    assert not panel.test.isEnabled()
    with OscReceiver() as receiver:
        panel.target.setText(receiver.target)
        panel.osc.click()
        qtbot.waitUntil(panel.test.isEnabled)
        qtbot.mouseClick(panel.test, Qt.MouseButton.LeftButton)
        assert receiver.next() == ("/bioview/event", "test", 1.0)
    panel.refresh()
    assert panel.monitor.toPlainText().count("/bioview/event test 1.00") == 1

    qtbot.addWidget(next_time := OutputsPanel(Outputs()))
    assert next_time.target.text() == receiver.target and not next_time.osc.isChecked()


def test_quick_changes_all_apply_and_the_test_goes_to_the_address_just_typed(qtbot, panel, outputs):
    with OscReceiver() as first, OscReceiver() as second:
        panel.target.setText(first.target)
        panel.osc.click()
        qtbot.waitUntil(panel.test.isEnabled)
        panel.memberships.click()
        panel.joints.click()
        panel.target.setText(second.target)
        panel.test.click()
        qtbot.waitUntil(lambda: bool(outputs.messages))
        assert second.next()[:2] == ("/bioview/event", "test") and first.is_drained()
    assert outputs.settings.memberships and outputs.settings.joints


def test_enter_in_the_address_switches_osc_on(qtbot, panel, outputs):
    with OscReceiver() as receiver:
        panel.target.setText(receiver.target)
        qtbot.keyClick(panel.target, Qt.Key.Key_Return)
        qtbot.waitUntil(panel.test.isEnabled)
        assert outputs.settings.osc == receiver.target


def test_a_bad_address_is_explained_and_switches_nothing_on(qtbot, panel, outputs):
    panel.target.setText("<b>9000")
    panel.osc.click()
    qtbot.waitUntil(panel.problem.isVisible)
    assert "HOST:PORT" in panel.problem.text() and panel.target.text() == "<b>9000"
    qtbot.waitUntil(lambda: not panel.osc.isChecked())
    assert outputs.settings.osc is None


def test_events_go_to_the_chosen_file(qtbot, panel, outputs, tmp_path):
    panel.files["jsonl"].click()
    dialog = panel.findChild(QFileDialog)
    dialog.fileSelected.emit(str(path := tmp_path / "mine.jsonl"))
    qtbot.waitUntil(lambda: "mine.jsonl" in panel.files["jsonl"].toolTip())
    outputs.send_event(Event("<i>wave", 0.0, 1.0, 0.5, 0.9), "webcam")
    assert json.loads(path.read_text())["action"] == "<i>wave"
    qtbot.waitUntil(lambda: "<i>wave" in panel.monitor.toPlainText())
