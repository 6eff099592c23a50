"""Install bioview into .venv beside this file, then run it. Only Python is needed.

python run.py                 open the window
python run.py open webcam     or any other bioview command
python run.py test            run the tests; further arguments go to pytest
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
PIP_OPTIONS = ("--quiet", "--disable-pip-version-check")
OLDEST = (3, 11)
COMPILE = "import bioview; bioview.classify('starter', 'demo')"


def step(arguments, advice):
    # Standard output is kept for the results of the command that follows.
    try:
        subprocess.check_call(arguments, cwd=ROOT, stdout=sys.stderr)
    except (OSError, subprocess.CalledProcessError):
        sys.exit(f"run.py: {advice}")


def install(target):
    """Do nothing if this target was installed from this folder with these dependencies."""
    wanted = os.fsencode(ROOT / target) + (ROOT / "pyproject.toml").read_bytes()
    stamp = VENV / f"installed-{hashlib.sha256(wanted).hexdigest()[:16]}"
    if stamp.exists() and Path(PYTHON).exists():
        return
    print("Installing into .venv. This takes a minute or two, once.", file=sys.stderr, flush=True)
    # Another Python's venv command would mix its own library into an existing environment.
    if not Path(PYTHON).exists():
        step(
            [sys.executable, "-m", "venv", "--without-pip", str(VENV)],
            ".venv could not be made. Delete it, or move this folder to where you can write.",
        )
    step(
        [PYTHON, "-m", "ensurepip"],
        ".venv has no working pip. Delete .venv and run this again. "
        "On Debian or Ubuntu, first run 'sudo apt-get install python3-venv'.",
    )
    step(
        # An older wheel is better than the newest source, which would need a compiler.
        [PYTHON, "-m", "pip", "install", *PIP_OPTIONS, "--prefer-binary", "-e", target],
        "The installation failed. Check the connection, or delete .venv, and run this again.",
    )
    # Compiling takes twice as long behind a window that is playing.
    step([PYTHON, "-c", COMPILE], "bioview does not start. Delete .venv, and run this again.")
    stamp.touch()


def hand_over(arguments):
    """Leave Ctrl-C to the command, which may have a recording to close."""
    if os.name != "nt":
        os.execv(PYTHON, [PYTHON, *arguments])
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call([PYTHON, *arguments]))


def main(arguments):
    if sys.version_info < OLDEST:
        sys.exit("run.py: bioview needs Python 3.11 or newer. Get it from https://www.python.org.")
    if arguments[:1] == ["test"]:
        install(".[test]")
        os.chdir(ROOT)
        hand_over(
            ["-m", "pytest", "-n=auto", "--maxprocesses=4", "--dist=loadfile", *arguments[1:]]
        )
    else:
        install(".")
        hand_over(["-m", "bioview", *arguments])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
