"""The paper preset beside the figures of Chaudhry et al. (2013). Needs BIOVIEW_DATA.

python -m benchmarks.paper [hdm05] [msr] [table2] [training]

Each takes two to four minutes. Only `training` is a timing.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.measuring import BIOVIEW, measured
from benchmarks.public_sets import data_path
from bioview.api.inputs import training_data
from bioview.formats import action_names
from bioview.recognition.deciding import analyse_clip
from bioview.recognition.training import train_model
from bioview.recognition.windows import clip_windows
from bioview.skeleton.lds_cells import Hierarchy
from bioview.skeleton.lds_machine import weigh_cells
from bioview.skeleton.martin import hybrid, typical
from bioview.skeleton.medial_axis import KINDS
from bioview.skeleton.svm import one_against_rest

HDM05_TRAINING = ("bd", "bk", "dg")
MSR_LEFT_OUT = [action_names.MSR.split()[number - 1] for number in (13, 19, 20)]
DRAWS = 10
TABLE_2 = {
    "position": (93.58, 91.74, 73.33, 80.00),
    "tangent": (91.74, 88.07, 76.67, 84.44),
    "shape": (88.99, 82.57, 75.56, 83.33),
    "all": (82.66, 90.83, 78.33, 83.89),
}


class Clips:
    """A set's movements as the preset cuts them. Distances are unfitted, so splits share them."""

    def __init__(self, name, without=()):
        takes = [
            t for t in training_data(data_path(name)).takes if t.labels[0].action not in without
        ]
        actions = sorted({take.labels[0].action for take in takes})
        windows = clip_windows(takes, actions, Hierarchy.frames)
        self.movements_m, self.labels = windows.movements, windows.targets.argmax(axis=1)
        self.subjects = np.array([take.subject for take in takes])

    def split(self, training, test):
        return tuple(np.flatnonzero(np.isin(self.subjects, side)) for side in (training, test))

    def draws(self):
        """Five training and three test subjects, as in the paper, which does not name its own."""
        people = np.unique(self.subjects)
        orders = (np.random.default_rng(seed).permutation(people) for seed in range(DRAWS))
        return [self.split(order[:5], order[5:8]) for order in orders]

    def svm_accuracy(self, distances, cells, training, test):
        targets = one_against_rest(self.labels[training], self.labels.max() + 1)
        weighing = weigh_cells((_cut(d, training, training) for d in distances), cells, targets)
        kept = np.flatnonzero(weighing.weights[cells])
        rows = (_cut(distances[cell], test, training[weighing.support]) for cell in kept)
        scores = weighing.baseline + weighing.contributions(rows).sum(axis=(2, 3))
        return 100 * np.mean(scores.argmax(axis=1) == self.labels[test])

    def neighbour_accuracy(self, distances, training, test):
        scales = typical(_cut(distances, training, training))
        nearest = hybrid(_cut(distances, test, training), scales).argmin(axis=1)
        return 100 * np.mean(self.labels[training][nearest] == self.labels[test])


def _cut(distances, rows, columns):
    return distances[:, rows[:, None], columns]


def table(*rows):
    lines = [f"| {' | '.join(map(str, row))} |" for row in rows]
    print(lines[0], "| --- " * len(rows[0]) + "|", *lines[1:], "", sep="\n", flush=True)


def hdm05():
    takes = training_data(data_path("hdm05")).takes
    training = [take for take in takes if take.subject in HDM05_TRAINING]
    test = [take for take in takes if take.subject not in HDM05_TRAINING]
    model = train_model(training, "paper", streams=False)
    right = sum(analyse_clip(model, t.recording).action == t.labels[0].action for t in test)
    found = f"{100 * right / len(test):.2f} ({right} of {len(test)})"
    table(("HDM05, 11 actions", "bioview, %", "paper"), ("train bd, bk, dg", found, 98.17))


def msr():
    clips, hierarchy = Clips("msr_action3d", MSR_LEFT_OUT), Hierarchy()
    cells = hierarchy.all_cells()
    distances = list(hierarchy.distances(clips.movements_m, cells))
    found = [clips.svm_accuracy(distances, cells, *draw) for draw in clips.draws()]
    table(
        ("MSR Action3D, 17 actions", "mean, %", "range", "paper"),
        (f"{DRAWS} draws", f"{np.mean(found):.1f}", f"{min(found):.1f} to {max(found):.1f}", 90.0),
    )


def table2():
    captured, sensed = Clips("hdm05"), Clips("msr_action3d", MSR_LEFT_OUT)
    split = captured.split(HDM05_TRAINING, np.setdiff1d(captured.subjects, HDM05_TRAINING))
    rows = []
    for kind, published in TABLE_2.items():
        hierarchy = Hierarchy(scales=1, kinds=KINDS if kind == "all" else (kind,))
        cells, found = hierarchy.whole_body(), []
        for clips, splits in (captured, [split]), (sensed, sensed.draws()):
            (distances,) = hierarchy.distances(clips.movements_m, cells)
            found.append(np.mean([clips.neighbour_accuracy(distances, *s) for s in splits]))
            found.append(np.mean([clips.svm_accuracy([distances], cells, *s) for s in splits]))
        rows.append((kind, *(f"{a:.1f} ({b:.1f})" for a, b in zip(found, published, strict=True))))
    header = ("one global LDS, % (paper)", "HDM05 1-NN", "HDM05 SVM", "MSR 1-NN", "MSR SVM")
    table(header, *rows)


def training():
    rows = []
    for preset in ("paper", "default"):
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder, "msr.bvmodel")
            arguments = (data_path("msr_action3d"), "--subjects", "1,3,5,7,9", "--preset", preset)
            taken_s, peak_gb = measured(*BIOVIEW, "train", *arguments, "-o", model)
            size_mb = model.stat().st_size / 1e6
            rows.append((preset, f"{taken_s:.0f}", f"{peak_gb:.2f}", f"{size_mb:.1f}"))
    table(("training on MSR's 291 clips", "seconds", "peak GB", "model, MB"), *rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (hdm05, msr, table2, training)}
    for name in sys.argv[1:] or parts:
        parts[name]()
