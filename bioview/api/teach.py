"""Teaching: list the visitors' lessons, make a model from one, and forget them."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bioview.api.inputs import open_model, training_data, warn_skipped
from bioview.api.teach_lesson import OWN_MODEL, STARTER, Lesson, lessons_folder
from bioview.core.errors import BioviewError
from bioview.core.files import check_output
from bioview.core.progress import Progress, silent
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.formats.model_file import save_model
from bioview.recognition.model import Model
from bioview.recognition.teaching_extension import extend_model
from bioview.recognition.teaching_likeness import alike_pairs, alike_to_known
from bioview.recognition.training import train_model, usable


@dataclass(frozen=True)
class Taught:
    model: Model
    warnings: tuple[str, ...]
    """Actions that are too alike, and takes that could not be used."""


def lessons() -> list[Lesson]:
    """Every saved lesson, the most recently changed first."""
    folders = [folder for folder in lessons_folder().glob("*") if folder.is_dir()]
    return [Lesson.open(f) for f in sorted(folders, key=lambda f: f.stat().st_mtime, reverse=True)]


def teach(
    lesson: Lesson | str,
    output: Path | str | None = None,
    *,
    force: bool = False,
    progress: Progress = silent,
) -> Taught:
    """Train on a lesson's kept takes and on what it adds to. Save the model if asked."""
    lesson = _named(lesson)[0] if isinstance(lesson, str) else lesson
    if output is not None:
        check_output(Path(output), force)
    own, unread = _kept_takes(lesson)
    own, unusable = usable(own)
    if (base := base_model(lesson)) is None:
        model = _trained(lesson, own, [*unread, *unusable], progress)
    else:
        model = extend_model(base, own, progress) if own else base
    if output is not None:
        save(lesson, model, Path(output))
    return Taught(model, (*_too_alike(own, base), *unread, *unusable))


def base_model(lesson: Lesson) -> Model | None:
    """The model that a lesson adds to, if it adds to one."""
    if lesson.contents.base == STARTER:
        return open_model(STARTER)
    return lesson.own_model if lesson.contents.base == OWN_MODEL else None


def save(lesson: Lesson, model: Model, path: Path) -> None:
    """Save a lesson's model so that forgetting the visitor deletes it too."""
    lesson.export(path, partial(save_model, model))


def forget(name: str) -> list[Path]:
    """Delete a visitor's takes and the models saved from them. Returns what was deleted."""
    return [path for lesson in _named(name) for path in lesson.forget()]


def forget_all() -> list[Path]:
    return [path for lesson in lessons() for path in lesson.forget()]


def _named(name: str) -> list[Lesson]:
    saved, wanted = lessons(), " ".join(name.split()).casefold()
    if found := [lesson for lesson in saved if lesson.name.casefold() == wanted]:
        return found
    known = ", ".join(lesson.name for lesson in saved)
    advice = f"Choose from: {known}." if saved else "Make one in the window's Teach panel."
    raise BioviewError(f"There is no lesson named {name}. {advice}")


def _kept_takes(lesson: Lesson) -> tuple[list[Take], list[str]]:
    if lesson.problem:
        raise BioviewError(lesson.problem)
    takes, messages = [], []
    for saved in lesson.contents.takes:
        try:
            takes += [lesson.take(saved)] if saved.kept else []
        except BioviewError as error:
            messages.append(f"A take was left out: {error}")
    return takes, messages


def _trained(lesson: Lesson, own: list[Take], problems: list[str], progress: Progress) -> Model:
    """From nothing but takes: the lesson's own, and those of the data set that it adds to."""
    takes, only = [*own], ("skeleton",)
    if base := lesson.contents.base:
        data_set = training_data(Path(base), pathways=only, progress=progress)
        warn_skipped(data_set.skipped)
        takes += data_set.takes
    if not any(take.labels for take in takes):
        raise BioviewError(
            " ".join([f"{lesson.name} has no take of any action.", *problems, "Teach one first."])
        )
    return train_model(takes, pathways=only, progress=progress)


def _too_alike(takes: list[Take], base: Model | None) -> list[str]:
    clips: dict[str, list[Recording]] = {}
    for take in takes:
        for label in take.labels:
            clips.setdefault(label.action, []).append(take.cut(label))
    with_known = alike_to_known(clips, base) if base else []
    return [str(likeness) for likeness in (*alike_pairs(clips), *with_known)]
