"""Seeing one picture after another, as a live source gives them."""

from collections import deque
from dataclasses import replace

from bioview.core.body import nobody
from bioview.core.errors import BioviewError
from bioview.core.frame import Frame
from bioview.core.sight import Seeing, Sight
from bioview.video.blazepose import BlazePose
from bioview.video.lifting import Lifter, Person, sensed_person
from bioview.video.pose_files import pose_folder, pose_problem
from bioview.video.retina import Retina
from bioview.video.tracking import Found, Tracker

SKELETON_ONLY = Seeing()


def settled(settings: Seeing) -> Seeing:
    """The settings with the kind of box decided. Raises if they need a pose model in vain."""
    problem = pose_problem()
    if problem and settings.box == "pose":
        raise BioviewError(f"This model finds the person by their pose. {problem}")
    box = "motion" if problem or settings.box == "motion" else "pose"
    return replace(settings, box=box)


def new_tracker(settings: Seeing) -> Tracker | None:
    """None where settled settings need no pose, or can have none."""
    folder = pose_folder() if needs_pose(settings) else None
    return Tracker(BlazePose(folder)) if folder else None


def needs_pose(settings: Seeing) -> bool:
    return settings.box == "pose" or (settings.skeleton and not pose_problem())


def with_person(sight: Sight, person: Person | None, found: Found) -> Sight:
    """Add what the pose model saw. It knows a still person, whom a motion box cannot see."""
    if not person:
        return replace(sight, others_px=found.others_px)
    return replace(
        sight, box_px=person.box_px, joints_px=person.joints_px, others_px=found.others_px
    )


def with_sensed(sight: Sight, given: Sight) -> Sight:
    """A depth sensor has already chosen the performer and placed them in its picture."""
    return replace(
        sight,
        box_px=given.box_px,
        joints_px=given.joints_px,
        others_px=given.others_px,
        sensed=True,
    )


class Eyes:
    """Keeps the state that runs from frame to frame, so it belongs to one thread."""

    def __init__(self, settings: Seeing = SKELETON_ONLY) -> None:
        settings = settled(settings)
        self._tracker = new_tracker(settings)
        self._lifter = Lifter()
        self._retina = Retina(settings)
        self._pointed: deque[tuple[float, float]] = deque(maxlen=1)

    def follow(self, x_px: float, y_px: float) -> None:
        """From the next picture on, watch the person at this point. Any thread may call this."""
        self._pointed.append((x_px, y_px))

    def see(self, frame: Frame) -> Frame:
        """The frame with its sight, and with the pose model's skeleton if it had none."""
        picture, time_s = frame.picture, frame.time_s
        if picture is None:
            return frame
        if frame.sight and frame.sight.sensed:
            person = sensed_person(frame.joints_m, frame.sight.joints_px)
            sight = self._retina.look(picture, time_s, person)
            return replace(frame, sight=with_sensed(sight, frame.sight))
        if not self._tracker:
            return replace(frame, sight=self._retina.look(picture, time_s, None))
        if self._pointed:
            self._tracker.follow(picture, time_s, *self._pointed.pop())
        found = self._tracker.track(picture, time_s)
        person = self._lifter.lift(found, time_s, *picture.shape[:2])
        sight = with_person(self._retina.look(picture, time_s, person), person, found)
        if frame.joints_m is not None:
            return replace(frame, sight=sight)
        return replace(frame, sight=sight, joints_m=person.joints_m if person else nobody())
