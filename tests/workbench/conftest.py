"""A small synthetic data set with awkward names, and the workbench worked as a user works it."""

import csv
import shutil

import pytest
from PyQt6.QtCore import QPoint, Qt

from bioview.api.evaluate import evaluate
from bioview.formats.joint_table import write_joint_table
from bioview.sources import synthetic
from bioview.ui import jobs, theme
from bioview.ui.workbench.window import Workbench
from tests.ui.driver import save_as  # noqa: F401
from tests.workbench.names import CLAP, KICK, MISLABELLED, NAMES, SUBJECTS

LEFT = Qt.MouseButton.LeftButton


def write_labels(folder, rows):
    with (folder / "labels.csv").open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([("file", "action", "subject", "start", "end"), *rows])


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    """Two clips of each action by each subject, one wrongly labelled, and an empty file."""
    folder, rows = tmp_path_factory.mktemp("moves"), []
    for number, subject in enumerate(SUBJECTS):
        for action, name in NAMES.items():
            for seed in range(2):
                file = f"{action}-{number}-{seed}.csv"
                write_joint_table(synthetic.clip(action, number, seed).recording, folder / file)
                rows.append((file, KICK if file == MISLABELLED else name, subject, "", ""))
    (folder / "empty.csv").touch()
    write_labels(folder, [*rows, ("empty.csv", CLAP, SUBJECTS[0], "", "")])
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "moves")


@pytest.fixture(scope="session")
def evaluation(original):
    return evaluate(original, seed=7)


@pytest.fixture
def streams(tmp_path):
    """Two subjects' streams, labelled at round times."""
    folder, rows = tmp_path / "streams", []
    folder.mkdir()
    for number in range(2):
        file = f"s{number}.csv"
        write_joint_table(synthetic.stream([10.0], number).recording, folder / file)
        rows += [(file, "clap", number, 1, 3), (file, "kick", number, 5, 6)]
    write_labels(folder, rows)
    return folder


class Researcher:
    def __init__(self, qtbot, bench):
        self.qtbot, self.bench = qtbot, bench

    def wait(self):
        self.qtbot.waitUntil(lambda: not jobs._running, timeout=200_000)

    def open(self, path):
        self.bench.open_folder(path)
        self.wait()

    def press(self, *keys):
        for each in keys:
            self.qtbot.keySequence(self.bench, each)
            self.wait()

    def type(self, entry, text, enter=True):
        entry.setFocus()
        entry.selectAll()
        entry.insert(text)
        if enter:
            self.qtbot.keyClick(entry, Qt.Key.Key_Return)

    def click(self, widget, point=None):
        self.qtbot.mouseClick(widget, LEFT, pos=point or widget.rect().center())
        self.wait()

    def click_row(self, table, row):
        self.click(table.viewport(), table.visualRect(table.model().index(row, 0)).center())

    def at(self, timeline, time_s):
        return QPoint(round(timeline.x_of(time_s)), round(timeline.lane_rect(0).top() + 8))

    def drag(self, timeline, from_s, to_s):
        self.qtbot.mousePress(timeline, LEFT, pos=self.at(timeline, from_s))
        self.qtbot.mouseMove(timeline, self.at(timeline, to_s))
        self.qtbot.mouseRelease(timeline, LEFT, pos=self.at(timeline, to_s))

    def rows(self, table):
        model = table.model()
        return [
            [model.index(row, column).data() for column in range(model.columnCount())]
            for row in range(model.rowCount())
        ]


@pytest.fixture
def user(qtbot, qapp):
    theme.apply(qapp)
    bench = Workbench()
    qtbot.addWidget(bench)
    bench.resize(1366, 738)
    bench.show()
    bench.activateWindow()
    qtbot.waitUntil(bench.isActiveWindow)
    yield (researcher := Researcher(qtbot, bench))
    bench.close()
    researcher.wait()


@pytest.fixture
def evaluated(user, original, evaluation):
    user.open(original)
    user.bench.show_evaluation(evaluation)
    user.wait()
    return user
