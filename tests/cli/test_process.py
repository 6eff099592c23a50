"""What only a real process shows: imports, signals, pipes and terminals."""

import io
import logging
import os
import signal
import subprocess
import sys

import pytest

import bioview
from bioview.cli import terminal

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


def start(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.Popen([sys.executable, *arguments], **options)


def heed_ctrl_c():
    """Tests that run in a shell's background inherit the order to ignore it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def imported_by(*arguments):
    process = start("-X", "importtime", "-m", "bioview", *arguments)
    log = process.communicate()[1]
    assert process.returncode == 0, log
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_help_imports_no_numpy():
    assert {"bioview.cli.parser", "numpy"} & imported_by("--help") == {"bioview.cli.parser"}


def test_classifying_a_skeleton_imports_neither_qt_nor_other_heavy_libraries(model):
    heavy = {"PyQt6", "cv2", "sklearn", "pandas", "scipy.stats", "scipy.signal"}
    assert not heavy & imported_by("classify", model, "wave.csv")


@posix_only
def test_a_closed_pipe_is_quiet(here):
    reader, writer = os.pipe()
    os.close(reader)
    process = start("-m", "bioview", "info", "wave.csv", stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == ("", 141)


@posix_only
def test_ctrl_c_is_quiet(here):
    # Far more output than a pipe holds, so the command cannot end before the signal comes.
    process = start("-m", "bioview", "info", *["wave.csv"] * 5000, preexec_fn=heed_ctrl_c)
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == ("", 130)


def test_ctrl_c_is_not_lost_while_numba_compiles():
    program = """
import signal, sys, time, numba
from llvmlite.binding import ExecutionEngine
from bioview.cli import commands, main

def find_module(*arguments, real=ExecutionEngine._find_module_ptr):
    ExecutionEngine._find_module_ptr = real
    signal.raise_signal(signal.SIGINT)  # LLVM has called back into Python here.
    return real(*arguments)

def job(*_):
    ExecutionEngine._find_module_ptr = find_module
    numba.njit(lambda: 1)()
    for _ in range(6000):
        time.sleep(0.01)

signal.signal(signal.SIGINT, signal.default_int_handler)
commands.BY_NAME["lessons"] = job
sys.exit(main.main())
"""
    process = start("-c", program, "lessons")
    assert (process.communicate()[1], process.returncode) == ("", 130)


@posix_only
def test_stopping_a_recording_keeps_it(here, qtbot):
    process = start("-m", "bioview", "record", "stream.bvrec", "-o", "live.bvrec")
    qtbot.waitUntil((here / "live.bvrec").exists, timeout=120_000)
    process.terminate()
    assert " s to live.bvrec" in process.communicate()[1]
    assert process.returncode == 0
    assert 0 < bioview.info("live.bvrec")["frames"] < bioview.info("stream.bvrec")["frames"]


@pytest.mark.parametrize(
    ("is_terminal", "shown"), [(True, "Reading  50 % |"), (False, "Reading: 50 %")]
)
def test_only_long_work_shows_progress(monkeypatch, capsys, is_terminal, shown):
    screen, clock = io.StringIO(), [0.0]
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(terminal, "monotonic", lambda: clock[0])
    with terminal.Terminal() as opened:
        opened.progress("Reading", 1, 4)
        assert screen.getvalue() == ""
        clock[0] = 10
        opened.progress("Reading", 2, 4)
        logging.getLogger("bioview").warning("A note.")
    assert shown in screen.getvalue()
    assert screen.getvalue().endswith(("\rA note.\n", "\nA note.\n"))
    assert capsys.readouterr().out == ""
