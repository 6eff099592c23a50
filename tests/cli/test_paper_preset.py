"""The paper preset through the commands, on two of its parts to keep it quick."""

import pytest

import bioview
from bioview.core.parts import PART_INDEX, PARTS
from bioview.formats.model_file import save_model
from bioview.recognition.training import train_model

KEPT = ("RightForeArm", "RightLeg")


@pytest.fixture(scope="module")
def paper(examples, tmp_path_factory):
    others = [PART_INDEX[part.name] for part in PARTS if part.name not in KEPT]
    takes = bioview.open_data_set(examples / "moves").takes
    path = tmp_path_factory.mktemp("paper") / "paper.bvmodel"
    save_model(train_model(takes, "paper", without_parts=others), path)
    return path


def test_it_names_a_new_persons_clips(cli, paper):
    rows = cli(f"classify '{paper}' wave.csv kick.csv squat.csv --json").rows
    assert [row["action"] for row in rows] == ["wave", "kick", "squat"]


def test_its_713_cells_sum_to_the_score(cli, paper):
    (row,) = cli(f"explain '{paper}' kick.csv --json").rows
    cells = row["contributions"]
    assert len(cells) == 713
    assert {cell["part"] for cell in cells if cell["value"]} <= set(KEPT)
    assert row["baseline"] + sum(cell["value"] for cell in cells) == pytest.approx(row["score"])


def test_it_spots_actions_in_a_stream(cli, paper):
    found = {row["action"] for row in cli(f"detect '{paper}' stream.bvrec --json").rows}
    assert found == {"wave", "kick", "squat"}
