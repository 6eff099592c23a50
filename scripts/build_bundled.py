"""Build the bundled demo and models, from the synthetic performer alone.

    python -m scripts.build_bundled [starter] [demo-recording] [demo-model]

With no argument it builds all three. Run it when the recogniser or a file format changes.
"""

import argparse
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from bioview.core.arrays import Floats
from bioview.core.evidence import membership
from bioview.core.files import bundled
from bioview.formats.model_file import save_model
from bioview.formats.recording_file_writer import write_with_jpegs
from bioview.recognition.skeleton_pathway import Head
from bioview.recognition.skeleton_training import SkeletonOptions
from bioview.recognition.training import train_model
from bioview.sources.synthetic.curriculum import (
    REPEATED,
    demo_take,
    filmed_takes,
    starter_streams,
    starter_takes,
)
from bioview.video.perception import perceive, seeing_for

CLIP_PERFORMERS, LIVE_PERFORMERS = 240, 200
CLIP_OPTIONS = SkeletonOptions(clip_landmarks=600, typical_distance=0.35)
LIVE_OPTIONS = SkeletonOptions(stream_landmarks=1100, typical_distance=0.5)
# Real people score lower than the synthetic ones from whom training sets its thresholds, so these
# least scores were chosen on real recordings. Stray movement most resembles moves of one limb.
LEAST_CLIP_SCORE, LEAST_LIVE_SCORE = 0.33, 0.37
STRICTER_LIVE_SCORES = {"wave": 0.46, "punch": 0.41, "kick": 0.41}
LEAST_MEMBERSHIP = 0.25
DEMO_DAYS = 3
DEMO_PATHWAYS = ("form", "motion")
SMALL_JPEG = (cv2.IMWRITE_JPEG_QUALITY, 60, cv2.IMWRITE_JPEG_PROGRESSIVE, 1)


def build_starter() -> Path:
    path = bundled("resources/starter.bvmodel")
    model = train_model(
        starter_takes(CLIP_PERFORMERS), streams=False, skeleton_options=CLIP_OPTIONS
    )
    live = train_model(starter_streams(LIVE_PERFORMERS), skeleton_options=LIVE_OPTIONS).skeleton
    assert model.skeleton and live and live.stream
    least = [STRICTER_LIVE_SCORES.get(action, LEAST_LIVE_SCORE) for action in model.actions]
    skeleton = replace(
        model.skeleton,
        clip=_accepting(model.skeleton.clip, np.full(len(least), LEAST_CLIP_SCORE)),
        stream=_accepting(live.stream, np.array(least)),
        window_s=live.window_s,
    )
    save_model(replace(model, skeleton=skeleton, open_ended=REPEATED), path)
    return path


def _accepting(head: Head, least_scores: Floats) -> Head:
    """The memberships widen to match, so that an accepted action never reads as about 0."""
    width = float((1 - least_scores.max()) / np.sqrt(-2 * np.log(LEAST_MEMBERSHIP)))
    return replace(head, width=width, thresholds=membership(least_scores, width))


def build_demo_recording() -> Path:
    path = bundled("recordings/demo/demo.bvrec")
    path.parent.mkdir(parents=True, exist_ok=True)
    recording = demo_take().recording
    assert recording.pictures
    jpegs = (cv2.imencode(".jpg", each, SMALL_JPEG)[1].tobytes() for each in recording.pictures(0))
    write_with_jpegs(recording, path, jpegs)
    with closing(sqlite3.connect(path)) as database:
        # Small pictures waste less of small pages.
        database.executescript("PRAGMA page_size = 512; VACUUM")
    return path


def build_demo_model() -> Path:
    """What the demo adds to the starter: form and motion that know only rendered pictures."""
    path = bundled("resources/demo.bvmodel")
    seeing = seeing_for("default", DEMO_PATHWAYS, box="motion")
    seen = [replace(t, recording=perceive(t.recording, seeing)) for t in filmed_takes(DEMO_DAYS)]
    save_model(train_model(seen, pathways=DEMO_PATHWAYS), path)
    return path


BUILDS = {
    "starter": build_starter,
    "demo-recording": build_demo_recording,
    "demo-model": build_demo_model,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="|".join(BUILDS))
    parts = parser.parse_args().parts or list(BUILDS)
    if unknown := set(parts) - set(BUILDS):
        parser.error(f"cannot build {', '.join(sorted(unknown))}")
    for part in parts:
        began_s = time.process_time()
        path = BUILDS[part]()
        print(f"{path}: {path.stat().st_size / 1e6:.1f} MB, {time.process_time() - began_s:.0f} s")


if __name__ == "__main__":
    main()
