"""The `.bvmodel` file: a zip of `model.json` and the NumPy arrays that it names. No pickle."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any, get_origin

import cattrs
import numpy as np

from bioview.core.errors import BioviewError
from bioview.core.files import written_whole
from bioview.recognition.model import Model

FORMAT_VERSION = 2
MAX_BYTES = 2 * 1024**3

_INDEX = "model.json"


def _converter() -> cattrs.Converter:
    """Arrays pass through untouched, for JSON's hooks to store and fetch."""
    converter = cattrs.Converter()

    def is_array(hint: Any) -> bool:
        return np.ndarray in (hint, get_origin(hint))

    converter.register_unstructure_hook_func(is_array, lambda array: array)
    converter.register_structure_hook_func(is_array, lambda array, _: np.asarray(array))
    return converter


def save_model(model: Model, path: Path) -> None:
    with written_whole(path) as partial, zipfile.ZipFile(partial, "w") as archive:

        def store(value: np.ndarray | np.generic) -> Any:
            if isinstance(value, np.generic):
                return value.item()
            name = f"{len(archive.filelist)}.npy"
            with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
                np.save(member, value, allow_pickle=False)
            return {"$array": name}

        index = {"version": FORMAT_VERSION, "model": _converter().unstructure(model)}
        archive.writestr(zipfile.ZipInfo(_INDEX), json.dumps(index, default=store, indent=1))


def load_model(path: Path) -> Model:
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(archive, path)
    except OSError as error:
        raise BioviewError(
            f"{path} cannot be opened: {error.strerror or error}. "
            "Give a .bvmodel file made by 'bioview train', or 'starter'."
        ) from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        cattrs.BaseValidationError,
        EOFError,
        KeyError,
        NotImplementedError,
        TypeError,
        ValueError,
    ) as error:
        raise BioviewError(
            f"{path} is not a bioview model, or it is damaged. "
            "Copy it again, or make one with 'bioview train'."
        ) from error


def _read(archive: zipfile.ZipFile, path: Path) -> Model:
    if sum(member.file_size for member in archive.filelist) > MAX_BYTES:
        raise BioviewError(
            f"{path} holds more than {MAX_BYTES >> 30} GB, which no model does. "
            "Give a .bvmodel file made by 'bioview train'."
        )

    def fetch(entry: dict[str, Any]) -> Any:
        if entry.keys() != {"$array"}:
            return entry
        with archive.open(entry["$array"]) as member:
            return np.asarray_chkfinite(np.lib.format.read_array(member, allow_pickle=False))

    # int refuses NaN and Infinity, which no model holds.
    index = json.loads(archive.read(_INDEX), object_hook=fetch, parse_constant=int)
    if index["version"] > FORMAT_VERSION:
        raise BioviewError(f"{path} was made by a newer bioview. Upgrade bioview to open it.")
    if index["version"] == 1:
        _add_tracing(index["model"])
    return _converter().structure(index["model"], Model)


def _add_tracing(model: dict[str, Any]) -> None:
    """Format 1 did not store how paths are traced: with no blur, and with plain velocities."""
    for name in ("clip", "stream"):
        head = model["skeleton"] and model["skeleton"][name]
        if head and "spaces" in head["machine"]:
            tracing = {"smoothing_frames": 0, "velocity_frames": 4, "damping": 0}
            head["machine"]["spaces"]["tracing"] = tracing
