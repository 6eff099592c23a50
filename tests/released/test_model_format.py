"""Small models in each format, and a clip for them. Never write them again.

Each learned squat and wave from two synthetic performers; those of format 1 with all pathways.
"""

from pathlib import Path

import pytest

from bioview.formats.model_file import load_model
from bioview.formats.reading import read_recording
from bioview.recognition.deciding import analyse_clip, analyse_window
from bioview.video.perception import perceive

HERE = Path(__file__).parent
PATHWAYS = ("skeleton", "form", "motion")
# What the release that wrote them scored for wave, by pathway: on the clip, and in a live window.
SCORES = {
    "default": ([1.068, 1.206, 1.333], [0.927, 1.110, 1.098]),
    "paper": ([0.945, 1.065, 0.950], [0.773, 1.175, 1.171]),
}


@pytest.mark.parametrize("preset", SCORES)
def test_a_released_model_opens_whole_and_scores_as_it_did(preset):
    model = load_model(HERE / f"format-1-{preset}.bvmodel")
    assert (model.actions, model.preset, model.pathways) == (("squat", "wave"), preset, PATHWAYS)
    clip = perceive(read_recording(HERE / "format-1-wave.bvrec"), model.seeing)
    window = clip.between(0, 0.85 * clip.duration_s)
    analyses = analyse_clip(model, clip), analyse_window(model, window)
    for analysis, expected in zip(analyses, SCORES[preset], strict=True):
        assert analysis.action == "wave"
        skeleton, *video = (analysis.evidence[name].scores[1] for name in PATHWAYS)
        assert skeleton == pytest.approx(expected[0], abs=0.02)
        # JPEG decoding and optical flow vary a little between builds of OpenCV.
        assert video == pytest.approx(expected[1:], abs=0.15)


def test_a_model_in_format_2_scores_as_it_did():
    model, clip = (
        load_model(HERE / "format-2.bvmodel"),
        read_recording(HERE / "format-1-wave.bvrec"),
    )
    window = clip.between(0, 0.85 * clip.duration_s)
    analyses = analyse_clip(model, clip), analyse_window(model, window)
    for analysis, expected in zip(analyses, ([-0.006, 0.968], [0.077, 0.935]), strict=True):
        assert analysis.evidence["skeleton"].scores == pytest.approx(expected, abs=0.01)
