"""The dialog that asks what a file leaves open."""

import numpy as np
import pytest
from PyQt6.QtWidgets import QFileDialog

from bioview.core.body import JOINT_NAMES
from bioview.formats.options import ReadOptions
from bioview.formats.reading import read_recording
from bioview.ui.read_options import ReadOptionsDialog
from tests.formats import rigged
from tests.formats.bodies import as_v2, assert_same, ntu_text, table, waving, write

JOINTS = waving()


@pytest.fixture
def ask(qtbot):
    def settle(dialog):
        qtbot.waitUntil(lambda: dialog.verdict.text() != "Reading…", timeout=60_000)
        return dialog

    def start(path):
        qtbot.addWidget(dialog := ReadOptionsDialog(path, ReadOptions()))
        dialog.show()
        return settle(dialog)

    def choose(dialog, box, text):
        box.setCurrentIndex(box.findText(text))
        box.activated.emit(box.currentIndex())
        settle(dialog)

    start.choose, start.settle = choose, settle
    return start


def test_the_likeliest_axis_is_previewed_and_can_be_changed(ask, tmp_path):
    centred = JOINTS - JOINTS[:, :1]  # With no floor, it could be someone who lies down.
    z_up = centred[..., [0, 2, 1]] * [1, -1, 1]
    dialog = ask(path := write(tmp_path / "take.csv", table(z_up, heading="{name}{AXIS}")))
    assert dialog.question.text() == "Which axis points up?"
    assert dialog.open_button.isEnabled()
    assert_same(dialog.preview.recording, centred)
    ask.choose(dialog, dialog.boxes["up"], "y is up")
    assert_same(dialog.preview.recording, z_up)
    assert_same(read_recording(path, dialog.options()), z_up)


def test_a_missing_rate_is_asked_for(ask, tmp_path):
    dialog = ask(write(tmp_path / "a.bvh", rigged.bvh_text().replace("Time: .04", "Time: 0")))
    assert "frames a second" in dialog.question.text()
    dialog.rate.setValue(2)
    assert ask.settle(dialog).verdict.text().startswith("2.0 s at 2 frames a second.")
    assert dialog.options() == ReadOptions(rate_hz=2)


def test_unknown_joints_are_matched_by_name(ask, tmp_path):
    order = [8, 2, 10, 4, 3, 6, 9, 5]
    names = [f"<b>Os{letter}" for letter in "abcdefgh"]
    dialog = ask(write(tmp_path / "take.csv", table(JOINTS[:, order], names)))
    assert not dialog.open_button.isEnabled()
    assert "--" not in dialog.verdict.text()
    for name, joint in zip(names, order, strict=True):
        ask.choose(dialog, dialog.joint_boxes[JOINT_NAMES[joint]], name)
    assert dialog.open_button.isEnabled()
    np.testing.assert_allclose(dialog.preview.recording.joints_m[:, order], JOINTS[:, order], 1e-4)


def test_a_skeleton_is_fetched_from_another_folder(ask, tmp_path, monkeypatch):
    skeleton = write(tmp_path / "rigs/anna.asf", rigged.asf_text())
    dialog = ask(write(tmp_path / "takes/kick.amc", rigged.amc_text()))
    assert not dialog.open_button.isEnabled()
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(skeleton), ""))
    dialog.browse_button.click()
    assert_same(ask.settle(dialog).preview.recording, rigged.amc_joints(), 1 / 120)


def test_the_other_person_can_be_followed(ask, tmp_path):
    still = np.repeat(JOINTS[:1], len(JOINTS), axis=0) + np.array([1, 0, 0])
    frames = [{7: one, 8: other} for one, other in zip(as_v2(JOINTS), as_v2(still), strict=True)]
    dialog = ask(write(tmp_path / "two.skeleton", ntu_text(frames)))
    ask.choose(dialog, dialog.boxes["person"], "Person 2")
    assert_same(dialog.preview.recording, still, 1 / 30)
