"""Seeing a whole recording. The result is that of `Eyes`, and it is cached."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bioview.core.arrays import Floats, Picture
from bioview.core.body import nobody
from bioview.core.errors import BioviewError
from bioview.core.progress import Progress, silent, tracked
from bioview.core.recording import Recording
from bioview.core.sight import Box, Seeing, Sight
from bioview.core.takes import Take
from bioview.video.blazepose import LANDMARK_COUNT
from bioview.video.cache import Arrays, cached, fingerprint
from bioview.video.eyes import (
    SKELETON_ONLY,
    needs_pose,
    new_tracker,
    settled,
    with_person,
    with_sensed,
)
from bioview.video.lifting import Lifter, Person, sensed_person
from bioview.video.options import BOXES, check_choice
from bioview.video.pose_files import SHA256
from bioview.video.retina import Retina
from bioview.video.tracking import Found

_NO_BOX = (np.nan,) * 4
_MOST_OTHERS = 4


def seeing_for(preset: str, pathways: Sequence[str] | None = None, box: str = "auto") -> Seeing:
    """How to see the takes from which these pathways will learn. None means all of them."""
    check_choice("box", box, BOXES)
    measured = pathways is None or "form" in pathways or "motion" in pathways
    skeleton = pathways is None or "skeleton" in pathways
    return Seeing(box, preset if measured else None, skeleton)


def perceive(
    recording: Recording, settings: Seeing = SKELETON_ONLY, progress: Progress = silent
) -> Recording:
    """The recording with its sights, and with the pose model's skeleton if it had none."""
    if not recording.pictures or not len(recording):
        return recording
    settings, video = settled(settings), fingerprint(recording)
    if recording.sights and (first := recording.sights[0]) and first.sensed:
        return _guided(recording, settings, video, progress)
    founds: list[Found] = [Found(None)] * len(recording)
    people: list[Person | None] = [None] * len(recording)
    if needs_pose(settings):
        founds, people = _people(recording, settings, video, progress)
        if recording.joints_m is None:
            joints_m = np.array([person.joints_m if person else nobody() for person in people])
            recording = replace(recording, joints_m=joints_m)
    plain = _sights(recording, settings, video, people, progress)
    sights = list(map(with_person, plain, people, founds))
    notes = () if any(sight.box_px for sight in sights) else (_nobody_note(settings),)
    return replace(recording, sights=sights, notes=tuple(dict.fromkeys(recording.notes + notes)))


def perceive_takes(
    takes: Sequence[Take], settings: Seeing, progress: Progress = silent
) -> tuple[list[Take], list[str]]:
    """The takes that could be seen, and a message for each one that could not."""
    settings = settled(settings)
    seen: list[Take] = []
    messages: list[str] = []

    def pulse(*_: object) -> None:
        """A long file must not keep the caller from cancelling."""
        progress("Watching videos", len(seen) + len(messages), len(takes))

    for take in tracked(takes, "Watching videos", progress):
        try:
            seen.append(replace(take, recording=perceive(take.recording, settings, pulse)))
        except BioviewError as error:
            messages.append(str(error))
    return seen, messages


def _guided(
    recording: Recording, settings: Seeing, video: str | None, progress: Progress
) -> Recording:
    given = [sight or Sight(None) for sight in recording.sights or ()]
    people = list(map(sensed_person, recording.body_m, (sight.joints_px for sight in given)))
    plain = _sights(recording, settings, video and f"{video} sensed", people, progress)
    return replace(recording, sights=list(map(with_sensed, plain, given)))


def _nobody_note(settings: Seeing) -> str:
    if settings.box == "pose":
        return "Nobody was found. Film one person, well lit, head included."
    return "Nobody was seen moving. Film one person with a steady camera."


def _pictures(
    recording: Recording, stage: str, progress: Progress
) -> Iterator[tuple[Picture, float]]:
    assert recording.pictures
    times_s = tracked(recording.time_s.tolist(), stage, progress)
    return ((p, time_s) for time_s, p in zip(times_s, recording.pictures(0), strict=False))


def _people(
    recording: Recording, settings: Seeing, video: str | None, progress: Progress
) -> tuple[list[Found], list[Person | None]]:
    poses = cached("poses", video, str(SHA256), lambda: _track(recording, settings, progress))
    founds = [
        Found(None if np.isnan(rows[0, 0]) else rows, tuple(filter(None, map(_box, others))), who)
        for rows, others, who in zip(
            poses["landmarks"], poses["others_px"], poses["person"].tolist(), strict=True
        )
    ]
    lifter = Lifter()
    moments = zip(founds, recording.time_s.tolist(), poses["size_px"].tolist(), strict=True)
    return founds, [lifter.lift(found, time_s, *size) for found, time_s, size in moments]


def _track(recording: Recording, settings: Seeing, progress: Progress) -> Arrays:
    tracker, count = new_tracker(settings), len(recording)
    assert tracker
    landmarks = np.full((count, LANDMARK_COUNT, 6), np.nan, np.float32)
    others_px = np.full((count, _MOST_OTHERS, 4), np.nan, np.float32)
    person, size_px = np.zeros(count, np.int32), np.zeros((count, 2), np.int32)
    for row, (picture, time_s) in enumerate(_pictures(recording, "Finding the pose", progress)):
        found = tracker.track(picture, time_s)
        person[row], size_px[row] = found.person, picture.shape[:2]
        if found.landmarks is not None:
            landmarks[row] = found.landmarks
        for slot, box in enumerate(found.others_px[:_MOST_OTHERS]):
            others_px[row, slot] = box
    return {"landmarks": landmarks, "others_px": others_px, "person": person, "size_px": size_px}


def _sights(
    recording: Recording,
    settings: Seeing,
    video: str | None,
    people: list[Person | None],
    progress: Progress,
) -> list[Sight]:
    if settings.box == "pose" and not settings.features:
        return [Sight(None, seeing=settings)] * len(recording)

    def measure() -> Arrays:
        retina = Retina(settings)
        moments = zip(_pictures(recording, "Watching", progress), people, strict=False)
        return _packed([retina.look(*moment, person) for moment, person in moments])

    arrays = cached("features", video, f"{settings.box} {settings.features}", measure)
    return list(_unpacked(arrays, settings))


def _packed(sights: list[Sight]) -> Arrays:
    measured: list[Any] = [sight for sight in sights if sight.form is not None]
    return {
        "box_px": np.array([sight.box_px or _NO_BOX for sight in sights]),
        "crop_px": np.array([sight.crop_px or _NO_BOX for sight in sights]),
        "change": np.array([sight.change for sight in sights]),
        "measured": np.array([sight.form is not None for sight in sights]),
        "form": np.array([sight.form for sight in measured]),
        "motion": np.array([sight.motion for sight in measured]),
    }


def _unpacked(arrays: Arrays, settings: Seeing) -> Iterator[Sight]:
    features = zip(arrays["form"], arrays["motion"], strict=True)
    columns = (arrays[name] for name in ("box_px", "crop_px", "change", "measured"))
    for box_px, crop_px, change, measured in zip(*columns, strict=True):
        form, motion = next(features) if measured else (None, None)
        yield Sight(_box(box_px), None, (), settings, _box(crop_px), form, motion, float(change))


def _box(values: Floats) -> Box | None:
    left, top, width, height = values.tolist()
    return None if left != left else (left, top, width, height)
