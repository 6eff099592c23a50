"""The main window on a device."""

from dataclasses import replace

import numpy as np
import pytest
from PyQt6.QtCore import QPoint, QPointF, Qt
from PyQt6.QtWidgets import QMenu

from bioview.core.body import Joint, nobody
from bioview.core.frame import Frame
from bioview.formats.reading import read_recording
from bioview.live.snapshot import Snapshot
from bioview.sources.source import SourceLost
from bioview.ui import explaining, presenter
from tests.live.fakes import HANG, Device, feed, our_threads


@pytest.fixture
def device(user):
    user.window.opener.use_source(device := Device())
    return device


@pytest.fixture
def frames(performance):
    return list(performance[0].frames())


def send(user, device, frames, previous_s=-np.inf):
    feed(user.session, device, frames, previous_s)
    user.redraw()


def test_a_camera_is_mirrored_and_marked_live(user, device, frames):
    send(user, device, frames[:5])
    assert user.window.verdict.verdict.badges == ("LIVE",)
    assert user.panels.explaining.skeleton.orbit.mirrored
    user.press("M")
    assert not user.panels.explaining.skeleton.orbit.mirrored
    user.until(lambda: "skipped 0" in user.window.status.rates.text())


def test_hints_and_a_click_on_a_bystander(user, device, frames):
    body = frames[0].joints_m
    upper, other = body.copy(), body + np.array([1, 0, 0], np.float32)
    upper[Joint.HipLeft :] = np.nan
    send(user, device, [Frame(0.0, upper, others_m=other[None])])
    assert user.window.verdict.verdict.hint.startswith("Step back")
    skeleton = user.panels.explaining.skeleton
    user.click(skeleton, QPointF(*skeleton.project(other)[Joint.Spine, :2]).toPoint())
    assert device.locked == 0


def test_rewind_save_the_stretch_and_return(user, device, frames, performance, save_as, tmp_path):
    send(user, device, frames)
    user.press("R")
    user.until(lambda: "REWOUND" in user.window.verdict.verdict.badges)
    event = user.shown.events[0]
    user.panels.events.chosen.emit(event)
    user.until(lambda: user.shown.settled and user.shown.frame.time_s == event.decided_s)
    assert user.window.verdict.verdict.headline == performance[1][0].action
    path = save_as(tmp_path / "stretch.bvrec")
    user.press("Ctrl+S")
    user.until(lambda: path.name in user.window.notice.text)
    assert len(read_recording(path)) == len(frames)
    user.press("R")
    user.until(lambda: user.window.verdict.verdict.badges == ("LIVE",))


@pytest.mark.parametrize("video", [False, True])
def test_video_is_recorded_only_when_asked(user, device, frames, save_as, tmp_path, video):
    filmed = [replace(frame, picture=np.zeros((48, 64, 3), np.uint8)) for frame in frames[:8]]
    send(user, device, filmed[:3])
    path, saving = save_as(tmp_path / "run.bvrec"), user.window.saving
    (saving.record_video if video else saving.record).trigger()
    send(user, device, filmed[3:], filmed[2].time_s)
    assert "RECORDING" in user.window.verdict.verdict.badges
    saving.record.trigger()
    user.until(lambda: path.name in user.window.notice.text)
    recording = read_recording(path)
    assert (len(recording), recording.pictures is not None) == (5, video)


def test_a_lost_device_is_reported_until_it_is_back(user, device, frames):
    device.script.put(SourceLost("The camera was unplugged."))
    user.until(lambda: "unplugged" in user.window.notice.text)
    send(user, device, frames[:3])
    user.until(lambda: not user.window.notice.text)


def test_closing_during_a_hang_leaves_no_thread(user, device):
    device.script.put(HANG)
    user.until(device.hanging.is_set)
    user.window.close()
    assert device.closed and not our_threads()


def test_presenter_mode_loops_the_demo_until_someone_steps_up(user, device, frames, presenting):
    window = user.window
    user.until(lambda: window.verdict.verdict.badges == ("REPLAY", "SYNTHETIC"))
    assert window.menuBar().isHidden() and window.docks["Cue cards"].isVisible()
    assert user.shown.playback.loop
    device.script.put(frames[1])
    user.until(lambda: window.verdict.verdict.badges == ("LIVE",))
    device.script.put(Frame(0.1, nobody()))
    user.until(lambda: "REPLAY" in window.verdict.verdict.badges)
    user.qtbot.keyClick(window, Qt.Key.Key_Escape)
    user.until(lambda: window.verdict.verdict.badges == ("LIVE",))
    assert window.menuBar().isVisible() and window.docks["Events"].isVisible()


@pytest.fixture
def presenting(user, device, monkeypatch):
    """With the demo on show, since nobody is in view."""
    for name, value in (("ARRIVAL_S", 0), ("ABSENCE_S", 0), ("STALE_S", np.inf)):
        monkeypatch.setattr(presenter, name, value)
    send(user, device, [Frame(0.0, nobody())])
    user.press("F11")
    user.until(lambda: "REPLAY" in user.window.verdict.verdict.badges)


def test_the_demo_hides_no_fault_or_recording_and_takes_no_correction(
    user, device, presenting, tmp_path
):
    window = user.window
    window.transport.timeline.menu_requested.emit(None, 0.0, QPoint())
    assert not any(menu.isVisible() for menu in window.findChildren(QMenu))
    user.session.start_recording(tmp_path / "run.bvrec")
    user.until(lambda: window.verdict.verdict.badges == ("REPLAY", "SYNTHETIC", "RECORDING"))
    device.script.put(SourceLost("The camera was unplugged."))
    user.until(lambda: "unplugged" in window.notice.text)
    assert window.verdict.verdict.hint == ""


def test_a_presenter_clicks_an_event_and_the_show_goes_on_later(
    user, device, frames, presenting, monkeypatch
):
    send(user, device, frames[1:], 0.0)
    user.until(lambda: user.window.verdict.verdict.badges == ("LIVE",))
    user.redraw()
    timeline, event = user.window.transport.timeline, user.shown.events[0]
    assert timeline.isVisible()
    user.click(timeline, timeline.label_rect(event).topLeft().toPoint() + QPoint(3, 3))
    user.until(lambda: user.shown.settled and user.shown.frame.time_s == event.decided_s)
    assert user.window.verdict.verdict.headline == event.action
    monkeypatch.setattr(presenter, "LEFT_PAUSED_S", 0)
    user.until(lambda: user.window.verdict.verdict.badges == ("LIVE",))


def test_a_person_stays_in_view_while_the_search_lags_the_picture(user, frames, monkeypatch):
    seen, unseen = frames[0], Frame(0.5, None, np.zeros((48, 64, 3), np.uint8))
    lagging = Snapshot(frame=unseen, recent=(seen,), arrived_s=np.inf)
    monkeypatch.setattr(user.session, "snapshot", lambda: lagging)
    monkeypatch.setattr(explaining, "pose_problem", str)
    bodies = []
    skeleton = user.panels.explaining.skeleton
    monkeypatch.setattr(skeleton, "show_body", lambda body, *_: bodies.append(body))
    user.redraw()
    assert bodies[-1] is seen.joints_m
    assert presenter._someone_in(lagging)


def test_saving_the_last_minute_stays_live_and_a_dot_is_no_suffix(
    user, device, frames, save_as, tmp_path
):
    send(user, device, frames[:20])
    save_as(tmp_path / "take 1.5")
    user.press("Ctrl+S")
    user.until(lambda: "Saved" in user.window.notice.text)
    assert len(read_recording(tmp_path / "take 1.5.bvrec")) == 20
    assert user.shown.playback is None


def test_the_cue_cards_follow_the_visitors_model_behind_the_demo(user, presenting):
    user.session.set_model(None)
    user.redraw()
    assert user.window.extras.cue_cards.actions_shown == ()


def test_resetting_the_layout_keeps_a_presenters_cue_cards(user, presenting):
    cards = user.window.docks["Cue cards"]
    cards.close()
    user.until(user.window.isActiveWindow)
    user.press("Ctrl+0")
    user.until(lambda: user.sees(cards))
