import math
import subprocess
import sys
import threading
import time

import pytest
from PyQt6.QtCore import QTimer
from PyQt6.QtGui import QImage

from bioview.core.errors import BioviewError
from bioview.formats.joint_table import write_joint_table
from bioview.live import worker
from bioview.ui import app
from tests.live.fakes import our_threads


@pytest.fixture(autouse=True)
def fresh_application(monkeypatch):
    """The hook and the switch interval are the whole process's, and are put back."""
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    interval_s = sys.getswitchinterval()
    app.application.cache_clear()
    yield
    sys.setswitchinterval(interval_s)


@pytest.fixture
def table(performance, tmp_path):
    write_joint_table(performance[0], path := tmp_path / "stream.csv")
    return str(path)


def test_a_screenshot_is_of_the_moment_asked_for(table, performance, tmp_path):
    shots = []
    for event in performance[1][:2]:
        assert app.run(table, screenshot=tmp_path / "shot.png", at_s=event.decided_s + 0.01) == 0
        shots.append(QImage(str(tmp_path / "shot.png")))
    assert (shots[0].width(), shots[0].height()) == (1366, 768)
    assert shots[0].copy(0, 30, 600, 60) != shots[1].copy(0, 30, 600, 60)
    assert not our_threads()


def test_bad_input_is_refused_with_a_message(table, tmp_path):
    with pytest.raises(BioviewError, match=r"missing\.csv"):
        app.run(str(tmp_path / "missing.csv"))
    with pytest.raises(BioviewError, match=r"missing\.bvmodel"):
        app.run(table, str(tmp_path / "missing.bvmodel"))
    with pytest.raises(BioviewError, match="ends at"):
        app.run(table, screenshot=tmp_path / "late.png", at_s=500)
    assert not (tmp_path / "late.png").exists()


def test_an_error_in_a_slot_is_shown_and_the_window_lives(user, performance):
    app.application()
    QTimer.singleShot(0, lambda: 1 / 0)
    user.until(lambda: "ZeroDivisionError" in user.window.notice.text)
    user.play(performance[0])
    user.until(lambda: user.shown.frame)


def test_quitting_tears_nothing_down_under_a_thread_that_is_still_compiling():
    program = """
import os, sys, threading
from bioview.cli import main
from bioview.live.threads import started

class Library:
    def __del__(self, write=os.write):
        write(1, b"torn down")

sys.library = Library()
main.run = lambda _: started("worker", threading.Event().wait) and 3
main.gc.freeze = lambda: None
raise SystemExit(main.main())
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, check=False)
    assert (ended.returncode, ended.stdout, ended.stderr) == (3, b"", b"")


def test_the_window_opens_with_its_first_decision_and_a_file_then_starts(table, monkeypatch):
    def first_sight(window):
        assert window.isVisible()
        assert window.feed.snapshot.analysis
        assert window.feed.snapshot.playback.playing
        return 0

    monkeypatch.setattr(app, "_until_closed", first_sight)
    assert app.run(table, show_by_s=math.inf) == 0


def test_a_slow_recogniser_does_not_keep_the_window_back(table, monkeypatch):
    compiled = threading.Event()

    def first_sight(window):
        assert window.isVisible()
        assert window.feed.snapshot.analysis is None
        compiled.set()
        return 0

    monkeypatch.setattr(worker, "analyse_window", lambda *_: compiled.wait(30) and None)
    monkeypatch.setattr(app, "_until_closed", first_sight)
    assert app.run(table, show_by_s=time.monotonic() + 0.1) == 0
