from dataclasses import replace

import numpy as np
import pytest

from bioview.core.errors import BioviewError
from bioview.core.recording import Recording
from bioview.formats.recording_file_writer import write_bvrec
from bioview.sources import replay as replay_module
from bioview.sources.kinect import Kinect
from bioview.sources.opening import is_device, open_source
from bioview.sources.replay import Replay

RECORDING = Recording(np.arange(20) / 8, np.zeros((20, 20, 3), np.float32))


class Clock:
    """Stands for both the time module and the replay's wake-up call, and oversleeps a little."""

    now_s = 0.0

    def perf_counter(self):
        return self.now_s

    def wait(self, seconds):
        self.now_s += seconds + 0.01

    def set(self):
        pass

    clear = set


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(replay_module, "time", clock := Clock())
    return clock


@pytest.fixture
def replay(clock):
    replay = Replay(RECORDING)
    replay._wake = clock
    return replay


def indices(replay, reads):
    return [frame and round(frame.time_s * 8) for frame in (replay.read() for _ in range(reads))]


@pytest.mark.parametrize("speed", [1, 4])
def test_lateness_does_not_add_up(replay, clock, speed):
    replay.set_speed(speed)
    assert indices(replay, 20) == list(range(20))
    assert clock.now_s == pytest.approx(19 / 8 / speed + 0.01)


def test_a_long_stall_is_not_made_up_for_in_a_burst(replay, clock):
    replay.read()
    clock.now_s = 60.0
    assert indices(replay, 3) == [1, 2, 3] and clock.now_s > 60.2


def test_it_stops_at_the_end_and_plays_again_from_the_start(replay):
    replay.seek(99)
    assert indices(replay, 3) == [19, None, None] and replay.ended
    replay.play()
    assert indices(replay, 2) == [0, 1]


def test_each_turn_of_a_loop_is_a_new_leg(replay):
    replay.loop = True
    replay.seek(18 / 8)
    assert indices(replay, 4) == [18, 19, 0, 1] and replay.leg_read == 2


def test_a_paused_replay_gives_only_the_frames_asked_for(replay, clock):
    replay.pause()
    replay.seek(1.01)
    assert replay.position_s == 1.0 and indices(replay, 2) == [8, None]
    replay.step(1)
    replay.step(1)
    assert indices(replay, 3) == [9, 10, None] and replay.leg == 1
    replay.step(-99)
    assert indices(replay, 2) == [0, None]
    replay.play()
    resumed_s = clock.now_s
    assert indices(replay, 1) == [1] and clock.now_s - resumed_s == pytest.approx(0.135)


def test_a_video_that_ends_early_gets_a_message():
    replay = Replay(replace(RECORDING, pictures=lambda first: iter(())))
    with pytest.raises(BioviewError, match=r"cannot be read at 0.0 s"):
        replay.read()


@pytest.mark.parametrize(
    ("text", "which"),
    [
        ("webcam", None),
        ("webcam:0", 0),
        ("Webcam: 12", 12),
        ("webcam:HD Pro: C920", "HD Pro: C920"),
        ("rtsp://127.0.0.1:8554/a", "rtsp://127.0.0.1:8554/a"),
    ],
)
def test_every_spelling_of_a_camera(monkeypatch, text, which):
    monkeypatch.setattr("bioview.sources.webcam.Webcam", lambda which: [which])
    assert is_device(text) and open_source(text) == [which]


def test_the_other_sources(tmp_path):
    write_bvrec(RECORDING, path := tmp_path / "webcam.bvrec")
    file, demo = open_source(str(path)), open_source("demo")
    assert (file.name, len(file.recording), file.loop) == ("webcam.bvrec", 20, False)
    assert demo.loop and demo.recording.synthetic
    assert isinstance(open_source("kinect"), Kinect)
    with pytest.raises(BioviewError, match="webcam:1"):
        open_source("webcam:")
