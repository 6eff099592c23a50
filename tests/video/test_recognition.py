"""Form and motion from end to end, on drawn figures and with a person left out."""

from dataclasses import replace

import numpy as np
import pytest

from bioview.core.errors import BioviewError
from bioview.core.takes import Take
from bioview.formats.model_file import load_model, save_model
from bioview.recognition.analysis import State
from bioview.recognition.deciding import analyse_clip
from bioview.recognition.events import find_events, spot
from bioview.recognition.training import train_model
from bioview.video.options import VideoOptions
from tests.video.films import ACTIONS, PATHWAYS, film, lessons, seen

STRANGER = 2
RECIPES = {
    "default": ("default", VideoOptions()),
    "key frames": ("paper", VideoOptions("key-frames", "unbalanced")),
    "snippets": ("paper", VideoOptions("snippets", "balanced")),
}


@pytest.fixture(scope="module")
def takes():
    return {preset: lessons(preset) for preset in ("default", "paper")}


@pytest.fixture(scope="module")
def models(takes):
    return {
        name: train_model(takes[preset], preset, PATHWAYS, video_options=options)
        for name, (preset, options) in RECIPES.items()
    }


@pytest.fixture(params=RECIPES)
def model(models, request):
    return models[request.param]


def clip_for(model, action, **looks):
    return seen(film([(action, 1.6)], STRANGER, **looks), model.preset)


@pytest.mark.parametrize("side", [1, -1], ids=["as taught", "mirrored"])
def test_each_pathway_names_a_strangers_action(model, side):
    for index, action in enumerate(ACTIONS):
        analysis = analyse_clip(model, clip_for(model, action, side=side))
        assert analysis.action == action
        form, motion = (analysis.evidence[name].memberships for name in PATHWAYS)
        assert form.argmax() == motion.argmax() == index
        np.testing.assert_allclose(analysis.memberships**2, form * motion)


@pytest.mark.parametrize(
    "looks",
    [{"shake_px": 1}, {"scale": 0.7}, {"rate_hz": 10}, {"rate_hz": 50}, {"noise": 4}],
    ids=str,
)
def test_the_default_holds_up(models, looks):
    for action in ACTIONS:
        analysis = analyse_clip(models["default"], clip_for(models["default"], action, **looks))
        assert (analysis.action, analysis.known) == (action, True)


@pytest.mark.parametrize("scene", ["still", None])
def test_stillness_and_nobody_are_never_an_action(model, scene):
    recording = clip_for(model, scene, noise=3, shake_px=0.5)
    assert analyse_clip(model, recording).state in (State.REST, State.NOBODY)
    assert {analysis.state for analysis, _ in spot(model, recording)} <= {State.REST, State.NOBODY}


def test_a_still_person_whom_only_the_pose_model_sees_is_at_rest(models):
    recording = clip_for(models["default"], "still")
    posed = [replace(sight, joints_px=np.zeros((20, 2))) for sight in recording.sights]
    assert analyse_clip(models["default"], recording).state is State.NOBODY
    assert analyse_clip(models["default"], replace(recording, sights=posed)).state is State.REST


def test_someone_who_stops_is_at_rest(model):
    recording = seen(film([("wave", 0.77), ("still", 1.2)], STRANGER), model.preset)
    assert [analysis.state for analysis, _ in spot(model, recording)][-5:] == [State.REST] * 5


def test_a_stream_gives_its_actions_in_time(model):
    script = [("still", 1), ("jump", 2.3), ("still", 1.2), ("wave", 2.3), ("still", 1)]
    events = find_events(model, seen(film(script, STRANGER), model.preset))
    named = [event.action for event in events]
    # The paper's scores swing with a movement's phase, so it can announce a long action twice.
    assert (named if model.preset == "default" else list(dict.fromkeys(named))) == ["jump", "wave"]
    assert 1 < events[0].decided_s < 3.3 and 4.5 < events[-1].decided_s < 6.8


def test_decisions_read_past_frames_only(model):
    whole = film([("kick", 0.8), ("jump", 0.8)], STRANGER)
    early, late = (spot(model, seen(part, model.preset)) for part in (whole.between(0, 0.8), whole))
    for (before, _), (after, _) in zip(early, late, strict=False):
        np.testing.assert_array_equal(before.memberships, after.memberships)


def test_a_saved_model_is_small_and_decides_alike(model, tmp_path):
    save_model(model, path := tmp_path / "video.bvmodel")
    clip = clip_for(model, "kick")
    np.testing.assert_array_equal(
        analyse_clip(load_model(path), clip).memberships, analyse_clip(model, clip).memberships
    )
    assert path.stat().st_size < 700_000


def test_strokes_are_drawn_where_the_figure_is(model):
    sight = clip_for(model, "jump").sights[-4]
    strokes = model.video.matched_strokes(sight, ACTIONS.index("jump"))
    assert np.median(strokes[:, 0]) == pytest.approx(82, abs=12)
    assert all(len(each.strokes) and len(each.arrows) for each in model.video.prototypes)


def test_the_scenarios_differ_as_in_the_paper(models):
    key_frames, snippets = (models[name].video.templates for name in ("key frames", "snippets"))
    assert len(key_frames.templates.weights) == 4 * len(ACTIONS)
    assert len(snippets.templates.weights) == 5 * len(ACTIONS)
    assert (snippets.attention == 1).all()
    with pytest.raises(BioviewError, match="key-frames, snippets"):
        VideoOptions("other")


def test_actions_that_differ_only_in_side_stay_apart():
    def take(side, person):
        recording = seen(film([("wave", 1.6)], person, side=side))
        return Take.clip(recording, f"wave {side}", str(person))

    model = train_model([take(side, person) for side in (1, -1) for person in (0, 1)])
    for side in (1, -1):
        assert analyse_clip(model, take(side, STRANGER).recording).action == f"wave {side}"


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_one_short_clip_of_each_action_is_enough_to_train(takes, preset):
    short = [
        Take.clip(take.recording.between(0.3, 0.45), take.labels[0].action)
        for take in takes[preset][:2]
    ]
    options = replace(VideoOptions(), scenario="snippets")
    model = train_model(short, preset, PATHWAYS, video_options=options)
    assert [analyse_clip(model, take.recording).action for take in short] == ["jump", "kick"]
