"""From a data set to its scores, with subjects kept apart."""

from dataclasses import replace

from bioview.api.inputs import (
    AS_FOUND,
    DataLike,
    Names,
    data_name,
    listed,
    listed_subjects,
    training_data,
    warn_notes_of,
    warn_skipped,
)
from bioview.core.errors import BioviewError
from bioview.core.progress import Progress, silent
from bioview.core.takes import DataSet
from bioview.formats.options import ReadOptions
from bioview.formats.subjects import subject_key
from bioview.recognition.evaluation import cross_validate
from bioview.recognition.results import Evaluation, Recipe
from bioview.recognition.splits import hold_out, leave_out_in_turn, subjects_of
from bioview.video.options import VideoOptions


def evaluate(
    data: DataLike,
    *,
    subjects: Names | None = None,
    test_subjects: Names | None = None,
    leave_one_out: bool = False,
    preset: str = "default",
    pathways: Names | None = None,
    box: str = "auto",
    video_options: VideoOptions | None = None,
    options: ReadOptions = AS_FOUND,
    seed: int = 0,
    progress: Progress = silent,
) -> Evaluation:
    """Train and test on different people.

    `test_subjects` are tested, and the others, or those in `subjects`, train. Without them a public
    set follows its usual protocol. Any other set, a choice of `subjects` and `leave_one_out` leave
    out each subject in turn, though only the last does so singly past 20 subjects. `seed` deals
    the folds where there is a choice.
    """
    taking_part, tested = listed_subjects(subjects), listed(test_subjects) or ()
    if tested and leave_one_out:
        raise BioviewError("Test subjects cannot also be left out in turn. Ask for one of the two.")
    if seed < 0:
        raise BioviewError(f"The seed is {seed}. Give a whole number from 0 up.")
    chosen = listed(pathways) or None
    wanted = taking_part + tested if taking_part else None
    data_set = training_data(data, options, wanted, preset, chosen, progress, box=box)
    warn_notes_of(data_set)
    if not (tested or leave_one_out or taking_part):
        tested = tuple(usual_test_subjects(data_set))
    spelled = {subject_key(name): name for name in subjects_of(data_set.takes)}
    try:
        if tested:
            split = hold_out(data_set.takes, [spelled.get(subject_key(s), s) for s in tested])
        else:
            split = leave_out_in_turn(data_set.takes, seed, singly=leave_one_out)
    except BioviewError as error:
        warn_skipped(data_set.skipped)  # They may be why a subject or an action is missing.
        raise BioviewError(f"{data_name(data)} cannot be split. {error}") from error
    recipe = Recipe(preset, chosen, video_options=video_options or VideoOptions())
    evaluation = cross_validate(split, recipe, seed, progress)
    return replace(evaluation, source=data_name(data), skipped=data_set.skipped)


def usual_test_subjects(data_set: DataSet) -> list[str]:
    """Those of a public set's protocol, if the files at hand have people on both of its sides."""
    present = subjects_of(data_set.takes)
    tested = [subject for subject in present if subject in data_set.test_subjects]
    return tested if len(tested) < len(present) else []
