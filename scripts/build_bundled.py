"""Build the bundled demo and models, from the synthetic performer alone.

    python -m scripts.build_bundled [starter] [demo-recording] [demo-model]

With no argument it builds all three. Run it when the recogniser or a file format changes.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

from bioview.core.files import bundled
from bioview.core.takes import Take
from bioview.formats.model_file import save_model
from bioview.formats.recording_file import read_bvrec
from bioview.formats.recording_file_writer import write_bvrec
from bioview.recognition.training import train_model
from bioview.sources.synthetic.curriculum import demo_take, filmed_takes, starter_takes
from bioview.video.perception import perceive, seeing_for

STARTER_PERFORMERS = 80
DEMO_PERFORMERS = 4
JPEG_QUALITY = 65


def build_starter() -> Path:
    path = bundled("resources/starter.bvmodel")
    save_model(train_model(starter_takes(STARTER_PERFORMERS), pathways=("skeleton",)), path)
    return path


def build_demo_recording() -> Path:
    path = bundled("recordings/demo/demo.bvrec")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_bvrec(demo_take().recording, path, video=True, quality=JPEG_QUALITY)
    return path


def build_demo_model() -> Path:
    """Form and motion learn from rendered pictures, so this model is for the demo alone."""
    path = bundled("resources/demo.bvmodel")
    with tempfile.TemporaryDirectory() as folder:
        filmed = [_seen(take, Path(folder)) for take in filmed_takes(DEMO_PERFORMERS)]
    save_model(train_model([*filmed, *starter_takes(30)]), path)
    return path


def _seen(take: Take, folder: Path) -> Take:
    """Stored as the demo is, and seen without the pose model, as on a first launch."""
    path = folder / "take.bvrec"
    write_bvrec(take.recording, path, video=True, quality=JPEG_QUALITY)
    seen = perceive(read_bvrec(path), seeing_for("default", box="motion"))
    return replace(take, recording=replace(seen, pictures=None))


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
        path = BUILDS[part]()
        print(f"{path}: {path.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
