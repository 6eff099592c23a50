"""The header's words, from scripted snapshots."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from bioview.core.body import nobody
from bioview.core.events import Event
from bioview.core.frame import Frame
from bioview.core.sight import Sight
from bioview.live.snapshot import Snapshot
from bioview.recognition.analysis import Analysis, State
from bioview.ui.verdict import PATIENCE_S, Narrator

ACTIONS = ("two_hand_wave", "kick")
BODY = Frame(0.0, nobody())
PICTURE = Frame(0.0, picture=np.zeros((4, 4, 3), np.uint8), sight=Sight((0, 0, 2, 2)))
PAUSED = SimpleNamespace(playing=False, rewound=False)


def model(*pathways):
    return SimpleNamespace(pathways=pathways, skeleton="skeleton" in pathways)


def at(time_s, state, **more):
    values = np.array([0.9, 0.1])
    analysis = Analysis(time_s, state, ACTIONS, 0, values, values, {}, {}, None)
    return replace(Snapshot(model=model("skeleton"), frame=BODY, analysis=analysis), **more)


def headlines(*snapshots):
    narrator = Narrator()
    return [narrator.verdict_of(snapshot).headline for snapshot in snapshots]


def test_the_start_of_an_action_is_not_called_unknown():
    event = Event(ACTIONS[0], 0.1, 0.9, 0.9, 0.9, ongoing=True)
    assert headlines(
        at(0, State.REST),
        at(0.1, State.UNKNOWN),
        at(0.8, State.ACTION),
        at(0.9, State.ACTION, current=event),
    ) == ["At rest", "Watching", "Watching", "two hand wave"]


def test_an_unknown_movement_is_named_and_stays_so_until_it_fits_or_rests():
    states = (*[State.UNKNOWN] * 3, State.ACTION, State.REST, State.UNKNOWN)
    assert headlines(*(at(PATIENCE_S * step, state) for step, state in enumerate(states))) == [
        "Watching",
        "Unknown movement",
        "Unknown movement",
        "Watching",
        "At rest",
        "Watching",
    ]


def test_a_paused_moment_is_named_as_it_is():
    moments = (at(0, state, playback=PAUSED) for state in (State.UNKNOWN, State.ACTION))
    assert headlines(*moments) == ["Unknown movement", "two hand wave?"]


def test_a_paused_moment_before_an_events_decision_is_not_called_unknown():
    event = Event(ACTIONS[0], 0.1, 0.9, 0.8, 0.9)
    assert headlines(at(0.3, State.UNKNOWN, playback=PAUSED, events=(event,))) == ["Watching"]


def test_a_clips_last_frame_still_belongs_to_the_event_of_its_last_decision():
    paused = {"playback": PAUSED, "events": (Event(ACTIONS[0], 0, 0.7, 0.5, 0.9),)}
    moments = (at(time_s, State.ACTION, **paused) for time_s in (0.75, 0.9))
    assert headlines(*moments) == ["two hand wave", "two hand wave?"]


def test_a_paused_decision_gives_the_reason_that_the_log_has():
    announced = Event(ACTIONS[1], 0.1, 0.8, 0.8, 0.6, "mostly the left shin", ongoing=True)
    logged = Event(ACTIONS[1], 0.1, 1.3, 0.8, 0.9, "mostly the left thigh")
    moment = at(0.8, State.ACTION, playback=PAUSED, current=announced, events=(logged,))
    assert Narrator().verdict_of(moment).detail.endswith("0.90: mostly the left thigh.")


def test_without_a_pose_model_the_header_does_not_claim_that_nobody_is_there():
    snapshot = at(0, State.NOBODY, model=model("skeleton"), frame=PICTURE, hint="Nobody in view")
    verdict = Narrator().verdict_of(snapshot)
    assert (verdict.headline, verdict.hint) == ("No skeleton", "")


def test_only_the_wait_for_the_first_decision_is_put_down_to_compiling():
    waiting = at(0, State.REST, analysis=None)
    assert "compiles" in Narrator().verdict_of(waiting).detail
    assert headlines(waiting, at(0, State.REST), waiting) == ["Getting ready", "At rest", "Waiting"]
    slow = replace(waiting, rates=replace(waiting.rates, delay_s=3))
    assert headlines(at(0, State.REST), slow) == ["At rest", "Getting ready"]


@pytest.mark.parametrize(
    ("pathways", "frame", "muted", "headline"),
    [
        (("form", "motion"), BODY, (), "Wrong model"),
        (("skeleton", "form"), BODY, ("skeleton",), "Muted"),
        (("skeleton",), PICTURE, (), "No skeleton"),
        (("skeleton", "form"), PICTURE, (), "Nobody there"),
        (("skeleton", "form"), BODY, (), "Nobody there"),
    ],
)
def test_a_model_that_cannot_read_the_source_is_not_taken_for_an_empty_room(
    pathways, frame, muted, headline
):
    snapshot = at(0, State.NOBODY, model=model(*pathways), frame=frame, muted=frozenset(muted))
    assert headlines(snapshot) == [headline]
