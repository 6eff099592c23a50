"""A session on a file: its timeline, and what a paused or sought moment shows."""

import threading
from dataclasses import replace

import numpy as np
import pytest

from bioview.core.errors import BioviewError
from bioview.formats.recording_file import read_bvrec
from bioview.formats.recording_file_writer import write_bvrec
from bioview.live import headless, worker
from bioview.recognition.deciding import analyse_window
from bioview.sources.replay import Replay
from tests.live.fakes import is_at, shown


def paused(recording):
    replay = Replay(recording)
    replay.pause()
    return replay


def assert_shows(snapshot, model, recording, index):
    time_s = recording.time_s[index]
    wanted = analyse_window(model, recording.between(time_s - model.history_s, time_s))
    assert snapshot.frame.time_s == snapshot.analysis.time_s == time_s
    assert np.array_equal(snapshot.analysis.memberships, wanted.memberships)


def test_the_whole_timeline_is_found_without_playing(session, stream, expected):
    session.open(paused(stream))
    snapshot = shown(session, lambda now: now.playback.surveyed == 1 and now.settled)
    assert list(snapshot.events) == expected and snapshot.playback.position_s == 0


def test_the_state_at_a_time_is_exact(session, stream, model, expected):
    session.open(Replay(stream))
    event = expected[1]
    snapshot = session.settle(event.decided_s + 0.04)
    assert_shows(snapshot, model, stream, stream.index_at(event.decided_s + 0.04))
    assert snapshot.current.decided_s == snapshot.history.time_s[-1] == event.decided_s
    assert not snapshot.playback.playing and snapshot.synthetic


@pytest.mark.parametrize("frames", [1, -1, 30, -1000])
def test_a_step_shows_that_frames_analysis(session, stream, model, frames):
    session.open(paused(stream))
    session.settle(stream.time_s[100])
    session.step(frames)
    assert_shows(shown(session, lambda now: now.settled), model, stream, max(100 + frames, 0))


def test_pausing_shows_that_moments_analysis(session, stream, model):
    session.open(Replay(stream, loop=True))
    shown(session, lambda now: now.frame and now.frame.time_s > 0.12)
    session.pause()
    snapshot = shown(session, lambda now: now.settled)
    assert_shows(snapshot, model, stream, stream.index_at(snapshot.playback.position_s))


def test_a_paused_moment_follows_the_model_and_the_mute_switches(session, stream, model):
    session.open(paused(stream))
    session.settle(3.0)
    session.set_model(replace(model, actions=("a", "b")))
    assert shown(session, lambda now: now.settled).analysis.actions == ("a", "b")
    session.set_muted(["skeleton"])
    muted = shown(session, lambda now: now.settled and now.playback.surveyed == 1)
    assert "skeleton" in muted.analysis.absent and muted.events == ()


def test_a_seek_discards_the_result_that_was_on_its_way(session, stream, model, monkeypatch):
    begun, may_end = threading.Semaphore(0), threading.Semaphore(0)

    def held_up(*arguments):
        begun.release()
        may_end.acquire()
        return analyse_window(*arguments)

    monkeypatch.setattr(worker, "analyse_window", held_up)
    session.open(paused(stream))
    begun.acquire()
    session.seek(stream.time_s[150])
    shown(session, lambda now: is_at(now.frame, stream.time_s[150]))
    may_end.release()
    begun.acquire()
    assert session.snapshot().analysis is None
    may_end.release(100)
    assert_shows(shown(session, lambda now: now.settled), model, stream, 150)


def test_scrubbing_drives_no_other_program(session, stream, expected):
    heard = []
    session.listen(on_event=heard.append)
    session.open(paused(stream))
    session.settle(expected[0].decided_s - 0.3)
    for _ in range(20):
        session.step(1)
        shown(session, lambda now: now.settled)
    assert heard == []


def test_a_listener_gets_every_frame_at_any_speed(session, stream):
    times_s, replay = [], Replay(stream)
    replay.set_speed(16)
    session.listen(on_frame=lambda frame: times_s.append(frame.time_s))
    session.open(replay)
    assert shown(session, lambda now: now.ended).status == "At the end of the recording."
    assert times_s == stream.time_s.tolist()


def test_recording_a_file_keeps_its_frames_labels_and_mark(stream, tmp_path):
    replay, news = Replay(stream, loop=True), []
    replay.set_speed(16)
    headless.run(replay, record_to=tmp_path / "copy.bvrec", on_status=news.append)
    copy = read_bvrec(tmp_path / "copy.bvrec")
    assert np.array_equal(copy.joints_m, stream.joints_m, equal_nan=True)
    assert (copy.labels, copy.synthetic) == (stream.labels, True)
    assert news[-1].startswith(f"Recorded {stream.duration_s:.1f} s")


def test_a_seek_ends_a_recording_and_says_so(session, stream, tmp_path):
    session.open_recording(paused(stream), tmp_path / "a.bvrec", video=False, force=False)
    shown(session, lambda now: now.settled)
    session.seek(5.0)
    snapshot = shown(session, lambda now: now.notice)
    assert "Playback jumped" in snapshot.notice and snapshot.recording_to is None
    assert len(read_bvrec(tmp_path / "a.bvrec")) == 1


def test_a_file_is_never_recorded_over_itself(stream, tmp_path):
    write_bvrec(stream, path := tmp_path / "only.bvrec")
    with pytest.raises(BioviewError, match="is the file that is playing"):
        headless.run(Replay(read_bvrec(path)), record_to=path, force=True)
    assert len(read_bvrec(path)) == len(stream)
