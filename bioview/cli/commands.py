"""Each command: hand its arguments to the API, and print what comes back.

The API is imported inside each function, so that a command loads only what it uses.
"""

import glob
import os
from argparse import Namespace
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict
from typing import TYPE_CHECKING

from bioview.cli import text
from bioview.cli.options import read_options, training
from bioview.cli.terminal import Terminal
from bioview.core.errors import BioviewError
from bioview.core.files import check_output

if TYPE_CHECKING:
    from bioview.core.events import Event


def _open(request: Namespace, terminal: Terminal) -> None:
    from bioview.ui.launch import show

    status = show(
        request.source,
        request.model,
        screenshot=request.screenshot,
        at_s=request.at,
        presenter=request.presenter,
        options=read_options(request),
        force=request.force,
    )
    terminal.failed = status != 0


def _workbench(request: Namespace, terminal: Terminal) -> None:
    from bioview.api.setup import check_window

    check_window()
    from bioview.ui.app import run_workbench

    terminal.failed = run_workbench(request.data, read_options(request)) != 0


def _train(request: Namespace, terminal: Terminal) -> None:
    from bioview.api.training import train

    output, force = request.output, request.force
    model = train(
        request.data, output, force=force, progress=terminal.progress, **training(request)
    )
    terminal.say(text.saved(output, model))


def _classify(request: Namespace, terminal: Terminal) -> None:
    from bioview.api.clips import classify
    from bioview.api.inputs import muted_in, open_model

    model, options = open_model(request.model), read_options(request)
    muted = muted_in(model, request.mute)

    def one(file: str) -> None:
        found = classify(model, file, muted=muted, options=options, progress=terminal.progress)
        terminal.report(request.json, {"file": file, **asdict(found)}, text.classification)

    _for_each(request.files, one, terminal)


def _detect(request: Namespace, terminal: Terminal) -> None:
    from bioview.api.inputs import muted_in, open_model
    from bioview.api.streams import ONE_AT_A_TIME, check_outputs, detect, sensitivities
    from bioview.live.event_rows import event_row
    from bioview.live.outputs import Outputs, OutputSettings
    from bioview.sources.cameras import shown
    from bioview.sources.opening import is_device

    if len(request.files) > 1 and (request.real_time or any(map(is_device, request.files))):
        raise BioviewError(ONE_AT_A_TIME)
    model, options = open_model(request.model), read_options(request)
    muted, asked = muted_in(model, request.mute), dict(request.sensitivity)
    levels = sensitivities(model, asked.pop("", None)) | sensitivities(model, asked)
    settings = OutputSettings(
        osc=request.osc,
        lsl=request.lsl,
        csv=request.csv,
        memberships=request.memberships,
        joints=request.send_joints,
        force=request.force,
    )
    check_outputs(settings, request.files)

    def one(source: str) -> None:
        def show(event: "Event") -> None:
            if not event.ongoing:
                terminal.report(request.json, event_row(event, shown(source)), text.event)

        events = detect(
            model,
            source,
            sensitivity=levels,
            muted=muted,
            outputs=outputs,
            on_event=show,
            real_time=request.real_time,
            duration_s=request.duration,
            options=options,
            progress=terminal.progress,
        )
        if not events:
            terminal.say(f"No action was found in {shown(source)}.")

    with Outputs(settings) if len(request.files) > 1 else nullcontext(settings) as outputs:
        _for_each(request.files, one, terminal)


def _explain(request: Namespace, terminal: Terminal) -> None:
    from bioview.api.clips import explain

    asked = request.model, request.file, request.action, request.versus
    reasons = explain(*asked, options=read_options(request), progress=terminal.progress)
    terminal.report(request.json, {"file": request.file, **asdict(reasons)}, text.reasons)


def _evaluate(request: Namespace, terminal: Terminal) -> None:
    if request.report:
        check_output(request.report, request.force)
    from bioview.api.evaluate import evaluate
    from bioview.api.inputs import listed, warn_skipped
    from bioview.api.report import write_report
    from bioview.api.summary import summary, summary_text

    evaluation = evaluate(
        request.data,
        test_subjects=listed(request.test_subjects),
        leave_one_out=request.leave_one_out,
        seed=request.seed,
        progress=terminal.progress,
        **training(request),
    )
    warn_skipped(evaluation.skipped)
    try:
        terminal.report(request.json, summary(evaluation), lambda _: summary_text(evaluation))
    finally:  # A closed pipe must not cost the report.
        if request.report:
            write_report(evaluation, request.report)
            terminal.say(f"Saved {request.report}.")


def _record(request: Namespace, terminal: Terminal) -> None:
    from bioview.api.streams import record

    record(
        request.source,
        request.output,
        model=request.model,
        video=request.video,
        duration_s=request.duration,
        options=read_options(request),
        force=request.force,
    )


def _info(request: Namespace, terminal: Terminal) -> None:
    from bioview.api.files import info

    options = read_options(request)

    def one(file: str) -> None:
        facts = info(file, options=options, progress=terminal.progress)
        terminal.report(request.json, {"file": file, **facts}, text.info)

    _for_each(request.files, one, terminal)


def _convert(request: Namespace, terminal: Terminal) -> None:
    from bioview.api.files import convert

    convert(
        request.source,
        request.output,
        video=request.video,
        options=read_options(request),
        force=request.force,
        progress=terminal.progress,
    )
    terminal.say(f"Saved {request.output}.")


def _lessons(request: Namespace, terminal: Terminal) -> None:
    from bioview.api.teach import lessons

    for lesson in (saved := lessons()):
        row = {"name": lesson.name, "takes": dict(lesson.counts), "folder": str(lesson.folder)}
        terminal.report(request.json, row, text.lesson)
    if not saved:
        terminal.say("Nothing has been taught. Use the Teach panel of 'bioview open webcam'.")


def _teach(request: Namespace, terminal: Terminal) -> None:
    from bioview.api.teach import teach

    taught = teach(request.name, request.output, force=request.force, progress=terminal.progress)
    for message in (*taught.warnings, text.saved(request.output, taught.model)):
        terminal.say(message)


def _forget(request: Namespace, terminal: Terminal) -> None:
    from bioview.api.teach import forget, forget_all

    if request.all == (request.name is not None):
        raise BioviewError("Give either a name from 'bioview lessons', or --all.")
    for path in forget_all() if request.all else forget(request.name):
        terminal.result(f"Deleted {path}")


def _setup(request: Namespace, terminal: Terminal) -> None:
    from bioview.api.setup import set_up

    for finding in set_up(request.pose_folder, terminal.progress):
        terminal.result(str(finding))


def _for_each(files: list[str], work: Callable[[str], None], terminal: Terminal) -> None:
    """A bad file is reported and fails the command, but only after the others are done."""
    if os.name == "nt":  # Its shells leave wildcards to the program.
        files = [match for file in files for match in sorted(glob.glob(file)) or [file]]  # noqa: PTH207
    for file in files:
        try:
            work(file)
        except BioviewError as error:
            terminal.fail(str(error))


BY_NAME = {
    command.__name__[1:]: command
    for command in (
        *(_open, _train, _classify, _detect, _explain, _evaluate, _record),
        *(_info, _convert, _workbench, _lessons, _teach, _forget, _setup),
    )
}
