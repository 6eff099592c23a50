"""From a data set to a model."""

from pathlib import Path

from bioview.api.inputs import (
    AS_FOUND,
    DataLike,
    Names,
    listed,
    training_data,
    warn_notes_of,
    warn_skipped,
)
from bioview.core.files import check_output
from bioview.core.progress import Progress, silent
from bioview.formats.model_file import save_model
from bioview.formats.options import ReadOptions
from bioview.recognition.model import Model
from bioview.recognition.training import train_model
from bioview.video.options import VideoOptions


def train(
    data: DataLike,
    output: str | Path | None = None,
    *,
    subjects: Names | None = None,
    preset: str = "default",
    pathways: Names | None = None,
    box: str = "auto",
    video_options: VideoOptions | None = None,
    options: ReadOptions = AS_FOUND,
    force: bool = False,
    progress: Progress = silent,
) -> Model:
    """Learn the actions in a labels file, a folder or a `DataSet`. With `output`, save the model.

    Each file that cannot be used is named in a warning, and skipped.
    """
    if output is not None:
        check_output(Path(output), force)
    chosen = listed(pathways) or None
    data_set = training_data(data, options, subjects, preset, chosen, progress, box=box)
    warn_skipped(data_set.skipped)
    warn_notes_of(data_set)
    model = train_model(
        data_set.takes,
        preset,
        chosen,
        video_options=video_options or VideoOptions(),
        progress=progress,
    )
    if output is not None:
        check_output(Path(output), force)  # The name may have been taken during a long training.
        save_model(model, Path(output))
    return model
