"""Learning from files as people record them. The performer's script says what is in each."""

from dataclasses import replace

import numpy as np
import pytest

from bioview.core.body import mirrored
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.recognition.deciding import analyse_clip
from bioview.recognition.events import find_events
from bioview.recognition.training import train_model
from bioview.recognition.untrimmed import as_performances, performances_s, pieces_s
from bioview.sources import synthetic

ACTIONS = ("bend", "circle", "kick", "swipe")


def person(seed, **traits):
    return synthetic.performer(seed, left_handed=False, sensor="kinect2", **traits)


def holds_each_label(spans_s, labels):
    middles_s = np.array([(label.start_s + label.end_s) / 2 for label in labels])
    return len(spans_s) == len(labels) and all(np.prod(spans_s.T - middles_s, axis=0) < 0)


def walking_off(recording, from_s):
    metres = np.interp(recording.time_s, [from_s, from_s + 1.5], [0, -1.4])
    return replace(recording, joints_m=recording.body_m + np.outer(metres, [0, 0, 1])[:, None])


@pytest.mark.parametrize("rate_hz", [10, 30, 120])
@pytest.mark.parametrize("action", ACTIONS)
def test_each_repeat_is_found(action, rate_hz):
    take = synthetic.stream([action] * 4, person(1), rate_hz=rate_hz)
    assert holds_each_label(performances_s(take.recording), take.labels)


def test_repeats_may_change_sides():
    take = synthetic.stream(["circle", "circle"], person(2))
    change_s = (take.labels[0].end_s + take.labels[1].start_s) / 2
    time_s, joints_m = take.recording.time_s, take.recording.body_m
    joints_m = joints_m - joints_m[0, 0] * [1, 0, 1]
    joints_m[time_s > change_s] = mirrored(joints_m[time_s > change_s])
    assert holds_each_label(performances_s(Recording(time_s, joints_m)), take.labels)


@pytest.mark.parametrize("script", [["bend", "circle", "kick"], [4.0, "kick", 4.0], [9.0]])
def test_a_routine_or_a_single_performance_stays_whole(script):
    take = Take.clip(synthetic.stream(script, person(3)).recording, "routine")
    assert as_performances(take) is take


def test_a_walk_to_the_keyboard_is_cut_off_but_a_walk_alone_is_not():
    take = synthetic.stream(["circle", 2.0], person(4), gap_s=(1, 1))
    leaves_s = take.labels[0].end_s + 1
    cut = as_performances(Take.clip(walking_off(take.recording, leaves_s), "circle"))
    assert not cut.is_stream
    assert holds_each_label(cut.recording.time_s[None, [0, -1]], take.labels)
    assert cut.recording.time_s[-1] < leaves_s
    walk = Take.clip(walking_off(synthetic.stream([5.0], person(4)).recording, 2), "walk")
    assert as_performances(walk) is walk


def test_only_an_even_movement_is_learned_in_pieces():
    jogging = synthetic.clip("jog", person(5, stamina=8)).recording
    routine = synthetic.stream(ACTIONS, person(5), gap_s=(0, 0.1)).recording
    assert len(pieces_s(jogging, 0, jogging.duration_s)) > 2
    assert len(pieces_s(routine, 0, routine.duration_s)) == 0


def test_files_of_repeats_teach_one_event_for_each_performance():
    files = [
        Take.clip(synthetic.stream([action] * 5, person(seed)).recording, action, str(seed))
        for action in ACTIONS
        for seed in range(3)
    ]
    script = ["kick", "kick", 5.0, "bend", "circle", "circle", "swipe", "bend"]
    events = find_events(train_model(files), synthetic.stream(script, person(1), 7).recording)
    assert [event.action for event in events] == [step for step in script if step != 5.0]


def test_long_spells_teach_short_clips():
    actions = ("clap", "jog", "jumping_jack", "two_hand_wave")
    spells = synthetic.clips(actions, [person(seed, stamina=12) for seed in range(4)], repeats=1)
    model = train_model(spells, streams=False)
    for take in synthetic.clips(actions, [person(1), person(2)], repeats=1):
        analysis = analyse_clip(model, take.recording)
        assert (analysis.action, analysis.known) == (take.labels[0].action, True)


def test_rest_around_clips_does_not_lengthen_their_action():
    streams = [synthetic.stream([4.0, "kick", 4.0], person(seed)) for seed in range(3)]
    model = train_model([Take.clip(take.recording, "kick") for take in streams], streams=False)
    scripted_s = np.median([take.labels[0].end_s - take.labels[0].start_s for take in streams])
    assert model.durations_s[0] == pytest.approx(scripted_s, abs=0.5)
    assert not model.open_ended
