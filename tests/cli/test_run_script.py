import runpy
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "run.py"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a copy of the script, and returns the programs that it would start."""
    (tmp_path / "run.py").write_bytes(SCRIPT.read_bytes())
    (tmp_path / "pyproject.toml").write_text("first")
    monkeypatch.chdir(tmp_path)
    script = runpy.run_path("run.py")
    monkeypatch.setitem(script["main"].__globals__, "hand_over", lambda a: started.append(a[1]))
    started = []

    def call(*arguments, failing=None):
        def start(command, **_):
            names = {"pip": command[-1], script["COMPILE"]: "compile"}
            started.append(names.get(command[2], command[2]))
            Path(script["PYTHON"]).parent.mkdir(parents=True, exist_ok=True)
            Path(script["PYTHON"]).touch()
            return int(command[2] == failing)

        started.clear()
        monkeypatch.setattr("subprocess.call", start)
        script["main"](list(arguments))
        return started

    return call


def test_installs_once_and_again_when_the_dependencies_change(run, tmp_path):
    assert run() == ["venv", "ensurepip", ".", "compile", "bioview"]
    assert run("info", "demo") == ["bioview"]
    assert run("test") == ["ensurepip", ".[test]", "compile", "pytest"]
    (tmp_path / "pyproject.toml").write_text("second")
    assert run() == ["ensurepip", ".", "compile", "bioview"]


def test_a_failed_installation_says_so_and_is_tried_again(run):
    with pytest.raises(SystemExit, match="installation failed"):
        run(failing="pip")
    assert run() == ["ensurepip", ".", "compile", "bioview"]


def test_the_step_that_compiles_runs():
    subprocess.run([sys.executable, "-c", runpy.run_path(SCRIPT)["COMPILE"]], check=True)


def test_an_old_python_is_told_what_is_needed(run, monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 9))
    with pytest.raises(SystemExit, match=r"3\.11"):
        run()
