"""Training on clips, naming them, and explaining the names."""

from dataclasses import replace

import numpy as np
import pytest

from bioview.core.body import mirrored, nobody
from bioview.core.errors import BioviewError
from bioview.core.parts import PART_INDEX, PARTS, Span
from bioview.core.progress import silent
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.recognition.analysis import State
from bioview.recognition.deciding import analyse_clip, switch_off
from bioview.recognition.mirroring import partners
from bioview.recognition.training import train_model, usable
from bioview.recognition.windows import clip_windows
from bioview.sources import synthetic

ACTIONS = ("circle", "kick", "push", "swipe")


def right_handed(seed):
    return synthetic.performer(seed, left_handed=False, sensor="kinect2")


def in_a_mirror(recording):
    return replace(recording, joints_m=mirrored(recording.body_m))


@pytest.fixture(scope="module")
def takes():
    return synthetic.clips(ACTIONS, map(right_handed, range(6)))


@pytest.fixture(scope="module")
def model(takes):
    return train_model(takes, streams=False)


@pytest.mark.parametrize("action", ACTIONS)
def test_a_clip_is_named_alone_repeated_or_with_rest_around_it(model, action):
    for script in ([action], [action] * 3, [6.0, action, 6.0]):
        recording = synthetic.stream(script, right_handed(40), gap_s=(0, 0.3)).recording
        analysis = analyse_clip(model, recording)
        assert (analysis.action, analysis.known) == (action, True)


def test_the_other_hand_is_named_with_less_confidence(model):
    recording = synthetic.clip("swipe", right_handed(41)).recording
    taught, other = analyse_clip(model, recording), analyse_clip(model, in_a_mirror(recording))
    assert taught.action == other.action == "swipe"
    assert other.memberships.max() < taught.memberships.max()


def test_mirror_partners_are_found_from_the_movements(takes):
    left = [
        Take.clip(in_a_mirror(take.recording), "left_kick", take.subject)
        for take in synthetic.clips(["kick"], map(right_handed, range(6, 12)))
    ]
    actions = [*ACTIONS, "left_kick"]
    pairs = partners(clip_windows(takes + left, actions, 32), np.ones((23, 7), bool), silent)
    found = {(actions[a], actions[b]) for a, b in np.argwhere(pairs == 1)}
    assert found == {("kick", "left_kick"), ("left_kick", "kick"), ("push", "push")}
    assert pairs[actions.index("swipe")].tolist() == [0, 0, 0, 0.5, 0]


def test_a_mirror_image_that_passes_for_a_third_action_is_not_learned(takes):
    """Two names for a right-handed swipe, and only one can be the left swipe's partner."""
    twins = [
        Take.clip(change(take.recording), name, take.subject)
        for name, change in (("left_swipe", in_a_mirror), ("wipe", lambda recording: recording))
        for take in synthetic.clips(["swipe"], map(right_handed, range(6, 12)))
    ]
    actions = [*ACTIONS, "left_swipe", "wipe"]
    pairs = partners(clip_windows(takes + twins, actions, 32), np.ones((23, 7), bool), silent)
    *_, swipe, left_swipe, wipe = pairs
    assert left_swipe.sum() == swipe[4] + wipe[4] == (swipe + wipe).sum() == 1


def test_a_kick_is_explained_by_the_legs_and_falls_without_them(model):
    analysis = analyse_clip(model, synthetic.clip("kick", right_handed(42)).recording)
    kick, explanation = analysis.best, analysis.explanation
    part, _ = explanation.strongest(kick)
    legs = PARTS[PART_INDEX["LowerBody"]].bones
    assert PARTS[part].bones <= legs
    off = np.tile([[bool(each.bones & legs)] for each in PARTS], len(explanation.spans))
    rescored = switch_off(model, analysis, off).evidence["skeleton"].scores[kick]
    lost = explanation.contributions[kick][off].sum()
    assert rescored == pytest.approx(explanation.scores[kick] - lost)
    assert rescored < explanation.scores[kick] / 2


def test_parts_and_spans_that_are_left_out_get_no_weight(takes):
    model = train_model(takes[:16], without_parts=[22], without_spans=[Span(1, 1)], streams=False)
    weights = model.skeleton.clip_weights
    assert not weights[22].any()
    assert not weights[:, 0].any()
    assert weights.sum() == pytest.approx(1)


def test_the_same_takes_give_the_same_model(takes, model):
    again = train_model(takes, streams=False).skeleton.clip.machine
    assert np.array_equal(again.coefficients, model.skeleton.clip.machine.coefficients)


@pytest.mark.parametrize("frames", [1, 2, 90])
def test_a_motionless_or_absent_body_is_no_action(model, takes, frames):
    still = np.repeat(takes[0].recording.body_m[:1], frames, axis=0)
    for joints_m, state in ((still, State.REST), (nobody(frames), State.NOBODY)):
        analysis = analyse_clip(model, Recording(np.arange(frames) / 30, joints_m))
        assert analysis.state is state
        assert np.isfinite(analysis.memberships).all()


def test_one_example_of_each_action_is_enough(takes):
    model = train_model(takes[:8:2])
    assert [analyse_clip(model, take.recording).action for take in takes[1:8:2]] == list(ACTIONS)


def test_a_take_with_nobody_in_it_is_named_and_skipped(takes, tmp_path):
    empty = Take.clip(Recording(np.arange(9.0), nobody(9), path=tmp_path / "empty.csv"), "kick")
    kept, (message,) = usable([empty, takes[0]])
    assert kept == takes[:1]
    assert "empty.csv" in message
    with pytest.raises(BioviewError, match="no labelled example"):
        train_model([empty])


def test_a_pathway_that_the_data_cannot_feed_is_refused(takes):
    with pytest.raises(BioviewError, match="form pathway needs video"):
        train_model(takes, pathways=["skeleton", "form"])


def test_the_paper_preset_refuses_a_single_action(takes):
    with pytest.raises(BioviewError, match="every example is of 'circle'"):
        train_model(takes[:2], "paper")
