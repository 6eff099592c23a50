"""Where bioview's own files are, and how an output file is written."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from bioview.core.errors import BioviewError


def bundled(relative: str) -> Path:
    """A shipped file, by its path in the checkout, such as ``resources/starter.bvmodel``."""
    package = Path(__file__).parents[1]
    in_wheel = package / "bundled"
    return (in_wheel if in_wheel.is_dir() else package.parent) / relative


def cache_folder() -> Path:
    """For what can be fetched or computed again."""
    return Path(os.environ.get("BIOVIEW_CACHE") or platformdirs.user_cache_dir("bioview"))


def home_folder() -> Path:
    """For what the user made: taught takes, labels and settings."""
    return Path(os.environ.get("BIOVIEW_HOME") or platformdirs.user_data_dir("bioview"))


def check_output(path: Path, force: bool) -> None:
    """Refuse an output path, so that it fails before the work and not after it."""
    try:
        is_folder = path.is_dir()
    except OSError as error:
        raise BioviewError(f"{path} cannot be written: {error.strerror}. Rename it.") from error
    if is_folder:
        raise BioviewError(f"{path} is a folder. Give the name of a file to write.")
    if path.exists() and not force:
        raise BioviewError(f"{path} already exists. Choose another name, or add --force.")
    if not path.parent.is_dir():
        raise BioviewError(f"{path} cannot be written: its folder does not exist. Create it first.")
    if not os.access(path.parent, os.W_OK):
        raise BioviewError(f"{path} cannot be written: its folder is read-only. Choose another.")


def is_same_file(path: Path, other: Path | None) -> bool:
    """Under any name or link, and whether or not it has been written yet."""
    if other and other.exists() and path.exists():
        return path.samefile(other)
    return other is not None and path.resolve() == other.resolve()


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` only once it has been written in full."""
    partial = path.with_name(f".{uuid.uuid4().hex[:12]}.partial{path.suffix}")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        raise BioviewError(
            f"{path} could not be written: {error.strerror or error}. "
            "Free some space, or choose another folder."
        ) from error
    finally:
        if partial.exists():
            partial.unlink()
