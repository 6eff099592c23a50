"""Small films whose content is known: numbered frames, and a drawn figure before a wall."""

import cv2
import numpy as np

from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.video.perception import perceive, seeing_for

ACTIONS = ("jump", "kick", "wave")
PATHWAYS = ("form", "motion")
SIZE = (160, 120)
WALL = cv2.GaussianBlur(np.random.default_rng(0).uniform(60, 250, (140, 180)), (0, 0), 1.2)


def write(path, pictures, rate_hz=25, codec="MJPG"):
    size = pictures[0].shape[1::-1]
    writer = cv2.VideoWriter(
        str(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*codec), rate_hz, size
    )
    for picture in pictures:
        writer.write(picture)
    writer.release()
    return path


def numbered(number, size=SIZE):
    """Eight stripes that spell a number in binary."""
    stripes = np.uint8([[30 + 190 * (number >> bit & 1) for bit in range(8)]])
    return cv2.cvtColor(
        cv2.resize(stripes, size, interpolation=cv2.INTER_NEAREST), cv2.COLOR_GRAY2BGR
    )


def number_in(picture):
    columns = ((np.arange(8) + 0.5) / 8 * picture.shape[1]).astype(int)
    return int((picture[len(picture) // 2, columns, 0] > 128) @ 2 ** np.arange(8))


def figure(action, time_s, person=0, scale=1.0, shift_px=(0, 0), side=1):
    """A stick figure. "still" stands, and None leaves the wall bare."""
    picture = WALL.astype(np.uint8)
    swing = 0.5 - 0.5 * np.cos(2 * np.pi * time_s * (1.1 + 0.1 * person))
    arm = 0.3 + 2.3 * swing * (action == "wave")
    leg = 0.2 + 1.1 * swing * (action == "kick")
    hips = np.array([84 + 4 * person, 76 - 16 * scale * swing * (action == "jump")])
    neck = np.array([0, -28])
    limbs = [(neck, 26, arm), (neck, 26, -0.3), (0, 36, leg), (0, 36, -0.2), (0, 40, np.pi)]
    for root, length, angle in limbs if action else ():
        ends = np.array([(0, 0), (side * np.sin(angle), np.cos(angle))]) * length + root
        points = np.rint(16 * (hips + scale * ends)).astype(int).tolist()
        cv2.line(picture, *points, 20 + 10 * person, round(6 * scale), cv2.LINE_AA, 4)
    warp = np.column_stack([np.eye(2), np.subtract(shift_px, 10)])
    return cv2.cvtColor(cv2.warpAffine(picture, warp, SIZE), cv2.COLOR_GRAY2BGR)


def film(script, person=0, rate_hz=20, shake_px=0.0, noise=0.0, **looks):
    """`script` has pairs of an action and its seconds."""
    rng = np.random.default_rng(person)
    pictures = [
        figure(action, time_s, person, shift_px=rng.normal(0, shake_px, 2), **looks)
        for action, length_s in script
        for time_s in np.arange(0, length_s, 1 / rate_hz)
    ]
    if noise:
        pictures = [np.clip(rng.normal(p, noise), 0, 255).astype(np.uint8) for p in pictures]
    time_s = np.arange(len(pictures)) / rate_hz
    return Recording(time_s, pictures=lambda first: iter(pictures[first:]))


def seen(recording, preset="default"):
    return perceive(recording, seeing_for(preset, PATHWAYS, "motion"))


def lessons(preset):
    return [
        Take.clip(seen(film([(action, 1.8)], person), preset), action, str(person))
        for person in (0, 1, 3)
        for action in ACTIONS
    ]
