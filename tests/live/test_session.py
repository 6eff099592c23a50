"""A session on a device: recognition, swapping, rewinding and recording."""

import gc
import weakref
from dataclasses import asdict, replace

import numpy as np
import psutil
import pytest

from bioview.core.errors import BioviewError
from bioview.core.files import home_folder
from bioview.formats.recording_file import read_bvrec
from bioview.live import clocks, pipeline
from bioview.recognition.deciding import analyse_window
from bioview.recognition.events import find_events
from tests.live.fakes import Device, feed, is_at, shown, until


def assert_same(events, others):
    """But for the rounding that comes of shifting the clock."""
    assert len(events) == len(others) > 0
    for event, other in zip(events, others, strict=True):
        assert asdict(event) == pytest.approx(asdict(other), abs=1e-3)


def test_live_events_are_those_found_in_the_recording(session, device, stream, expected):
    heard = []
    session.listen(on_event=heard.append)
    feed(session, device, stream.frames())
    assert session.snapshot().rates.skipped_windows == 0
    session.close()
    assert [event for event in heard if not event.ongoing] == expected
    assert [e.decided_s for e in heard if e.ongoing] == [e.decided_s for e in expected]


def test_a_snapshot_holds_the_frame_its_trail_and_the_history(session, device, stream, model):
    feed(session, device, stream.between(0, 3).frames())
    snapshot, again = session.snapshot(), session.snapshot()
    assert np.array_equal(snapshot.frame.joints_m, stream.between(0, 3).joints_m[-1], True)
    assert snapshot.recent[0].time_s == pytest.approx(2, abs=0.1)
    assert snapshot.history.memberships.shape == (len(snapshot.history.time_s), len(model.actions))
    assert np.array_equal(snapshot.history.memberships[-1], snapshot.analysis.memberships)
    assert (snapshot.status, snapshot.playback) == ("Live from Test device.", None)
    assert again.frame is snapshot.frame and again.history is snapshot.history


def test_sensitivity_reaches_the_detector(session, device, stream, model, expected):
    wary = dict.fromkeys(model.actions, 0.0)
    for action, value in wary.items():
        session.set_sensitivity(action, value)
    heard = []
    session.listen(on_event=heard.append)
    feed(session, device, stream.frames())
    session.close()
    ended = [event for event in heard if not event.ongoing]
    assert ended == find_events(model, stream, sensitivity=wary) != expected


def test_a_muted_pathway_has_no_say(session, device, stream):
    session.set_muted(["skeleton"])
    feed(session, device, stream.between(0, 4).frames())
    snapshot = session.snapshot()
    assert "skeleton" in snapshot.analysis.absent and not snapshot.events


def test_a_new_model_ends_the_open_event_and_keeps_the_log(session, device, stream, expected):
    middle_s = expected[0].decided_s
    feed(session, device, stream.between(0, middle_s).frames())
    assert session.snapshot().current.action == expected[0].action
    session.set_model(renamed := replace(session.snapshot().model, actions=("a", "b")))
    feed(session, device, stream.between(middle_s + 1e-6, middle_s + 0.5).frames(), middle_s)
    snapshot = session.snapshot()
    assert snapshot.model is renamed and snapshot.analysis.actions == ("a", "b")
    assert snapshot.events[0].action == expected[0].action and not snapshot.events[0].ongoing
    assert device.opened == 1


def test_a_new_source_starts_afresh_once_the_old_is_released(session, device, stream):
    feed(session, device, stream.between(0, 5).frames())
    session.open(other := Device())
    assert session.snapshot().frame is None and not session.snapshot().events
    feed(session, other, stream.between(0, 0.2).frames())
    assert device.closed == 1 and session.snapshot().frame.time_s <= 0.2


def test_a_click_reaches_the_device(session, device):
    session.lock_onto(1)
    session.pick(3.0, 4.0)
    assert (device.locked, device.picked) == (1, (3.0, 4.0))


def test_rewind_shows_the_past_while_the_run_goes_on(session, device, stream, model, expected):
    first, heard = expected[0], []
    session.listen(on_event=heard.append)
    frozen_s = stream.between(0, first.end_s + 0.5).time_s[-1]
    feed(session, device, stream.between(0, frozen_s).frames())
    assert session.seek(first.decided_s) and not session.seek(-5)
    then = session.settle(first.decided_s)
    window = stream.between(first.decided_s - model.history_s, first.decided_s)
    assert then.playback.rewound and then.playback.end_s == frozen_s
    assert then.current.action == first.action and then.history.time_s[-1] == first.decided_s
    assert np.array_equal(then.analysis.memberships, analyse_window(model, window).memberships)

    told = len(heard)
    session.play()
    session.set_speed(16)
    shown(session, lambda now: now.ended)
    assert len(heard) == told

    for frame in stream.between(frozen_s + 1e-6, 99).frames():
        device.script.put(frame)
    until(device.script.empty)
    assert session.snapshot().frame.time_s == frozen_s
    session.go_live()
    assert shown(session, lambda now: is_at(now.frame, stream.time_s[-1])).playback is None


def test_the_past_can_be_forgotten_while_the_run_goes_on(
    session, device, stream, expected, tmp_path
):
    session.start_recording(path := tmp_path / "run.bvrec")
    cut_s = expected[0].decided_s
    feed(session, device, stream.between(0, cut_s).frames())
    session.rewind()
    session.forget_past()
    snapshot = session.snapshot()
    assert not (snapshot.frame or snapshot.events or snapshot.playback or session.rewind())
    feed(session, device, stream.between(cut_s + 1e-6, cut_s + 0.5).frames())
    assert session.rewind().recording.time_s[0] > cut_s
    assert session.settle(cut_s + 0.5).history.time_s[0] > cut_s
    session.close()
    assert len(read_bvrec(path)) == len(stream.between(0, cut_s + 0.5)) and device.opened == 1


def test_a_rewound_stretch_is_saved_with_its_events(session, device, stream, model, tmp_path):
    feed(session, device, stream.frames())
    session.rewind()
    live = session.snapshot().events
    start_s, path = live[-1].decided_s - model.history_s - 1.03, tmp_path / "stretch.bvrec"
    session.save_stretch(path, start_s)
    assert shown(session, lambda now: now.notice).notice.startswith("Saved")
    saved = read_bvrec(path)
    assert np.array_equal(saved.joints_m, stream.joints_m[-len(saved) :], equal_nan=True)
    assert_same(saved.events[-1:], find_events(model, saved)[-1:])
    with pytest.raises(BioviewError, match="already exists"):
        session.save_stretch(path)


def test_a_recording_keeps_the_events_that_recomputing_gives(
    session, device, stream, model, expected, tmp_path
):
    session.start_recording(path := tmp_path / "run.bvrec")
    assert not path.exists() and session.snapshot().recording_to == path
    frames = list(stream.frames())
    feed(session, device, frames[:1])
    assert len(read_bvrec(until(lambda: path.exists() and path))) == 1
    feed(session, device, frames[1:], previous_s=0.0)
    session.close()
    recorded = read_bvrec(path)
    assert np.array_equal(recorded.time_s, stream.time_s)
    assert list(recorded.events) == expected == find_events(model, recorded)


def test_a_recording_begun_between_two_decisions_still_gives_them(
    session, device, stream, model, tmp_path
):
    frames = list(stream.frames())
    feed(session, device, frames[:5])
    session.start_recording(path := tmp_path / "late.bvrec")
    feed(session, device, frames[5:], frames[4].time_s)
    session.close()
    recorded = read_bvrec(path)
    assert_same(recorded.events[1:], find_events(model, recorded)[1:])


@pytest.mark.parametrize("offset_s", [-0.15, 0.0, 0.25])
def test_a_recording_stopped_in_an_action_keeps_what_recomputing_gives(
    session, device, stream, model, expected, tmp_path, offset_s
):
    recorder = session.start_recording(tmp_path / "run.bvrec")
    feed(session, device, stream.between(0, expected[1].decided_s + offset_s).frames())
    session.stop_recording()
    recorder.thread.join()
    recorded = read_bvrec(recorder.path)
    assert list(recorded.events) == find_events(model, recorded) != []


def test_a_recording_with_a_dropout_gives_the_same_events_again(
    session, device, stream, model, expected, tmp_path, monkeypatch
):
    monkeypatch.setattr(clocks, "_LONGEST_LEAD_S", 99.0)
    session.start_recording(path := tmp_path / "run.bvrec")
    cut_s = expected[0].decided_s
    feed(session, device, stream.between(0, cut_s).frames())
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "SILENCE_S", 0.0)
        shown(session, lambda now: not now.events[-1].ongoing)
    later = stream.between(cut_s + 1e-6, 99).frames()
    feed(session, device, (replace(frame, time_s=frame.time_s + 1.2) for frame in later))
    session.close()
    recorded = read_bvrec(path)
    assert_same(recorded.events, find_events(model, recorded))


def test_a_stretch_is_never_saved_over_the_recording_in_progress(session, device, stream, tmp_path):
    session.start_recording(path := tmp_path / "run.bvrec")
    feed(session, device, stream.between(0, 0.5).frames())
    for write in (session.save_stretch, session.start_recording):
        with pytest.raises(BioviewError, match="is being recorded"):
            write(path, force=True)
    assert session.snapshot().recording_to == path


def test_a_rewind_and_an_old_source_are_freed_without_the_collector(session, device, stream):
    gc.disable()
    try:
        feed(session, device, stream.between(0, 0.5).frames())
        rewound = weakref.ref(session.rewind().recording)
        frame = weakref.ref(session.settle(0.2) and session._live.shown.frame)
        session.open(Device())
        until(lambda: rewound() is None and frame() is None, within_s=20)
    finally:
        gc.enable()


def test_a_run_opens_no_socket_and_writes_no_file_unasked(
    session, device, stream, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    process, picture = psutil.Process(), np.zeros((48, 64, 3), np.uint8)
    before = set(process.net_connections())
    feed(session, device, (replace(f, picture=picture) for f in stream.between(0, 1).frames()))
    session.settle(session.rewind().recording.time_s[3])
    assert set(process.net_connections()) <= before
    assert not [*tmp_path.iterdir(), *home_folder().iterdir()]
