import json
import math
import shlex
import shutil
from dataclasses import dataclass

import pytest

import bioview
from bioview.cli.main import run
from bioview.formats.joint_table import write_joint_table
from bioview.sources import synthetic

ACTIONS = ("wave", "kick", "squat")


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    def refused(self, *words):
        """Whether it failed with one message that holds these words, and no result."""
        assert (self.status, self.out, len(self.err.splitlines())) in [(1, "", 1), (2, "", 1)], self
        assert [word for word in words if word not in self.err] == [], self.err
        return True


def _performer(seed):
    return synthetic.performer(seed, sensor="kinect2", left_handed=False)


@pytest.fixture(scope="session")
def examples(tmp_path_factory):
    """The files that the docs speak of, and a stream. Subject 9 is not in `moves`."""
    folder = tmp_path_factory.mktemp("examples")
    (folder / "moves").mkdir()
    lines = ["file,action,subject"]
    for subject in range(1, 5):
        for seed, action in enumerate(ACTIONS * 2):
            name = f"{action}-{subject}-{seed}.csv"
            take = synthetic.clip(action, _performer(subject), seed)
            write_joint_table(take.recording, folder / "moves" / name)
            lines.append(f"{name},{action},{subject}")
    (folder / "moves/labels.csv").write_text("\n".join(lines))
    for action in ACTIONS:
        write_joint_table(synthetic.clip(action, _performer(9)).recording, folder / f"{action}.csv")
    stream = synthetic.stream(["rest", "kick", "wave", "squat", "rest"], _performer(9))
    bioview.convert(stream.recording, folder / "stream.bvrec")
    return folder


@pytest.fixture(scope="session")
def trained(examples, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "m.bvmodel"
    bioview.train(examples / "moves", path)
    return path


@pytest.fixture
def here(examples, tmp_path, monkeypatch):
    """A working folder with its own copy of the examples."""
    shutil.copytree(examples, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def model(trained, here):
    """Puts m.bvmodel in the working folder."""
    return shutil.copy(trained, here)


@pytest.fixture
def cli(here, capsys, monkeypatch):
    monkeypatch.setattr("bioview.cli.terminal._LINE_INTERVAL_S", math.inf)

    def call(line):
        try:
            status = run(shlex.split(line))
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return call
