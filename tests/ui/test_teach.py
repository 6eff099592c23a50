"""Teaching through the real window, with a synthetic visitor before a fake device."""

from dataclasses import replace

import pytest
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtGui import QPixmap
from PyQt6.QtWidgets import QInputDialog, QMenu, QMessageBox

from bioview.api import teach
from bioview.core.files import home_folder
from bioview.live.outputs import OutputSettings
from bioview.recognition.events import find_events
from bioview.recognition.teaching_rounds import Phase
from bioview.recognition.training import train_model
from bioview.sources.synthetic import ACTIONS, clips, performer, stream
from bioview.ui.cue_cards import CueCards
from bioview.ui.jobs import JobBar
from bioview.ui.teach.trim import TrimDialog
from tests.live.fakes import Device, feed
from tests.live.osc_receiver import OscReceiver


class Visitor:
    def __init__(self, driver):
        self.driver, self.session = driver, driver.session
        self.who = performer(6, left_handed=False)
        self.clock_s, self.performances = 0.0, 0
        self.device = Device()
        driver.window.opener.use_source(self.device)
        driver.press("Ctrl+T")
        self.panel = driver.window.extras.teacher
        driver.until(self.panel.isVisible)

    @property
    def model(self):
        return self.session.snapshot().model

    def perform(self, *script):
        """The events that the performance raises."""
        self.performances += 1
        recording = stream(script, self.who, self.performances, gap_s=(1.2, 1.5)).recording
        began_s = self.clock_s
        feed(
            self.session,
            self.device,
            replace(recording, time_s=recording.time_s + began_s).frames(),
            began_s - 1 / 30,
        )
        self.clock_s += recording.duration_s + 1 / 30
        return [event for event in self.session.snapshot().events if event.decided_s > began_s]

    def teach(self, name, move, takes=3):
        self.panel.count.setValue(takes)
        self.driver.press("Ctrl+T")
        self.driver.qtbot.keyClicks(self.driver.window.focusWidget(), name)
        self.driver.qtbot.keyClick(self.panel.name, Qt.Key.Key_Return)
        self.perform(4.5, *[move] * takes)
        self.wait_for_model()
        self.driver.click(self.panel.stage.stop_button)

    def wait_for_model(self):
        teacher = self.panel.teacher
        self.driver.until(lambda: teacher.round is None and not teacher.working)

    def start_afresh(self):
        self.panel.visitors.bases.activated.emit(1)

    def forget(self):
        self.driver.click(self.panel.visitors.forget_button)
        box = self.panel.findChild(QMessageBox)
        self.driver.click(next(button for button in box.buttons() if button.text() == "Forget"))
        self.wait_for_model()


@pytest.fixture
def visitor(user):
    return Visitor(user)


def test_a_visitor_waves_asks_why_teaches_a_move_and_drives_another_program(visitor, tmp_path):
    (wave,) = visitor.perform("wave")
    assert wave.action == "wave"
    assert wave.reason.startswith("mostly the ") and "leg" not in wave.reason

    visitor.teach("next slide", "swipe")
    assert set(visitor.model.actions) == {*ACTIONS, "next slide"}
    assert visitor.device.opened == 1
    assert len(visitor.panel.review.view.takes) == 3

    with OscReceiver() as receiver:
        visitor.session.outputs.configure(OutputSettings(osc=receiver.target))
        visitor.perform("swipe", "rest", "squat")
        messages = []
        while not receiver.is_drained():
            messages.append(receiver.next())
    assert [m[1] for m in messages if m[0] == "/bioview/event"] == ["next slide", "squat"]

    visitor.panel.visitors.save_model(path := tmp_path / "visitor.bvmodel")
    visitor.driver.until(lambda: "Saved" in visitor.panel.status.text())
    visitor.forget()
    assert set(visitor.model.actions) == set(ACTIONS)
    assert not path.exists()
    assert visitor.session.snapshot().events == ()
    assert list(home_folder().glob("lessons/*")) == []


def test_takes_drive_no_other_program(visitor):
    with OscReceiver() as receiver:
        visitor.session.outputs.configure(OutputSettings(osc=receiver.target))
        visitor.teach("hello", "wave", takes=2)
        assert "wave" in [event.action for event in visitor.session.snapshot().events]
        visitor.perform("squat")
        assert receiver.next()[:2] == ("/bioview/event", "squat")
        assert receiver.next()[:2] == ("/bioview/end", "squat")
        assert receiver.is_drained()


def test_a_click_on_the_timeline_takes_the_keys_back_from_the_name(visitor):
    driver = visitor.driver
    visitor.perform(1)
    driver.click(driver.window.transport.timeline)
    driver.until(lambda: driver.shown.playback)
    driver.qtbot.keyClick(driver.window.focusWidget(), "r")
    assert visitor.panel.name.text() == ""
    driver.until(lambda: driver.shown.playback is None)


def test_cancelled_learning_says_so_and_can_be_taken_up_again(visitor):
    visitor.teach("stop", "t_pose", takes=1)
    panel = visitor.panel
    panel.teacher.training_began.connect(
        panel.findChild(JobBar).cancel, Qt.ConnectionType.SingleShotConnection
    )
    visitor.start_afresh()
    visitor.wait_for_model()
    assert "not been learned" in panel.status.text() and "wave" in visitor.model.actions
    panel.visitors.names.activated.emit(0)
    visitor.wait_for_model()
    assert (panel.status.text(), visitor.model.actions) == ("", ("stop",))


def test_takes_are_dropped_trimmed_renamed_and_restored(visitor):
    visitor.start_afresh()
    visitor.teach("stop", "t_pose", takes=2)
    review, lesson, click = visitor.panel.review, visitor.panel.teacher.lesson, visitor.driver.click
    original = lesson.contents
    review.view.setCurrentRow(0)
    click(review.drop_button)
    assert lesson.counts == {"stop": 1} and review.drop_button.text() == "Keep"
    click(review.drop_button)
    click(review.trim_button)
    dialog = review.findChild(TrimDialog)
    dialog.start.setValue(30)
    dialog.end.setValue(50)
    dialog.accept()
    assert (lesson.contents.takes[0].start_s, lesson.contents.takes[0].end_s) == (1.5, 2.5)
    click(review.rename_button)
    naming = review.findChild(QInputDialog)
    naming.setTextValue("halt")
    naming.accept()
    visitor.wait_for_model()
    assert visitor.model.actions == ("halt",)
    for _ in range(4):
        click(review.undo_button)
    assert teach.lessons()[0].contents == original


def test_a_second_name_for_the_same_move_is_warned_of(visitor):
    visitor.start_afresh()
    visitor.teach("one", "circle", takes=2)
    assert not visitor.panel.warnings.isVisible()
    visitor.teach("two", "circle", takes=2)
    assert visitor.panel.warnings.isVisible()
    assert "too alike" in visitor.panel.warnings.text()
    assert "right" in visitor.panel.warnings.text()


def test_one_click_on_the_timeline_corrects_a_false_alarm_or_a_miss(visitor):
    def choose(item, time_s, text):
        visitor.driver.window.transport.timeline.menu_requested.emit(item, time_s, QPoint())
        menu = next(m for m in visitor.driver.window.findChildren(QMenu) if m.isVisible())
        next(action for action in menu.actions() if text in action.text()).trigger()
        menu.close()
        visitor.wait_for_model()

    visitor.start_afresh()
    visitor.teach("go", "push", takes=2)
    (event,) = visitor.perform("push")
    choose(event, event.decided_s, "False alarm")
    assert visitor.panel.teacher.lesson.contents.takes[-1].action is None
    visitor.driver.click(visitor.panel.review.undo_button)
    visitor.wait_for_model()
    assert visitor.perform("squat") == []
    choose(None, visitor.clock_s - 2.5, "this was go")
    again = stream(["squat"], visitor.who, 50).recording
    assert [event.action for event in find_events(visitor.model, again)] == ["go"]


def test_teaching_adds_to_a_model_that_the_user_opened_and_forgetting_brings_it_back(visitor):
    own = train_model(clips(("squat", "kick"), range(2)), pathways=("skeleton",))
    visitor.driver.window.opener.use_model(own, "own.bvmodel")
    visitor.teach("stop", "t_pose", takes=2)
    assert visitor.model.actions == ("kick", "squat", "stop")
    visitor.forget()
    assert visitor.model is own


def test_the_prompt_covers_the_window_and_stopping_early_changes_nothing(visitor, starter):
    panel, driver = visitor.panel, visitor.driver
    driver.click(panel.teach_button)
    assert "Type a name" in panel.status.text() and not panel.busy
    driver.click(panel.ordinary_button)
    assert panel.stage.geometry() == driver.window.rect()
    assert panel.stage.prompt.headline == "Step into view"
    visitor.perform(1)
    driver.until(lambda: panel.teacher.round.phase is Phase.COUNTDOWN)
    assert panel.stage.prompt.headline == "3"
    driver.press("Ctrl+U")
    driver.redraw()
    assert driver.window.childAt(driver.window.docks["Outputs"].geometry().center()) is panel.stage
    assert panel.stage.body.joints_m is not None
    (notice := driver.window.notice).tell("News stays above it.")
    driver.redraw()
    assert notice.isAncestorOf(driver.window.childAt(notice.geometry().center()))
    driver.qtbot.keyClick(panel.stage.stop_button, Qt.Key.Key_Escape)
    assert not panel.busy and "No take" in panel.status.text()
    assert visitor.model is starter and teach.lessons() == []


def test_the_name_can_be_typed_at_once_and_another_source_ends_the_round(visitor):
    panel, window = visitor.panel, visitor.driver.window
    assert window.focusWidget() is panel.name
    visitor.driver.click(panel.ordinary_button)
    window.opener.use_source(Device())
    assert not panel.busy and panel.teacher.round is None


def test_cue_cards_move_and_light_the_recognised_action(qtbot):
    qtbot.addWidget(cards := CueCards())
    cards.set_actions(["wave", "<b>mine</b>"])
    cards.show()
    qtbot.waitUntil(lambda: bool(cards.loops), timeout=60_000)
    first = cards.grab().toImage()
    qtbot.waitUntil(lambda: cards.grab().toImage() != first)
    corner = cards.rect().bottomRight() - QPoint(20, 20)
    unlit = cards.grab().toImage().pixel(corner)
    cards.set_current("<b>mine</b>")
    assert cards.grab().toImage().pixel(corner) != unlit


def test_small_cue_cards_spell_out_every_name(qtbot, monkeypatch):
    whole = []

    def measure(painter, area, text, *_):
        if painter.fontMetrics().horizontalAdvance(text) <= area.width():
            whole.append(text)

    monkeypatch.setattr("bioview.ui.cue_cards.draw_text", measure)
    qtbot.addWidget(cards := CueCards())
    cards.set_actions(ACTIONS)
    cards.resize(390, 230)
    cards.render(QPixmap(cards.size()))
    assert " ".join(whole) == " ".join(ACTIONS).replace("_", " ")


def test_a_presenter_gets_the_heatmap_back_once_a_move_is_taught(visitor):
    driver = visitor.driver
    driver.press("F11")
    visitor.teach("stop", "t_pose", takes=1)
    driver.until(lambda: driver.sees(driver.window.docks["Heatmap"]))
