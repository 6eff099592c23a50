"""Options that several commands share, and the values that they take."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bioview.formats import options as reading
from bioview.video import options as video


def add_json(command: ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print one JSON object a line")


def add_force(command: ArgumentParser) -> None:
    command.add_argument("--force", action="store_true", help="replace an existing output file")


def add_output(command: ArgumentParser, name: str, summary: str) -> None:
    command.add_argument("-o", "--output", metavar=name, type=path, required=True, help=summary)
    add_force(command)


def add_video(command: ArgumentParser) -> None:
    command.add_argument("--video", action="store_true", help="store the pictures too")


def add_duration(command: ArgumentParser) -> None:
    command.add_argument("--duration", metavar="SECONDS", type=seconds, help="stop after this long")


def add_mute(command: ArgumentParser) -> None:
    command.add_argument("--mute", metavar="PATHWAYS", default="", help="decide without these")


def add_event_outputs(command: ArgumentParser) -> None:
    add = command.add_argument_group("outputs").add_argument
    add("--osc", metavar="HOST:PORT", help="send /bioview/event as each event is decided")
    add("--lsl", action="store_true", help="send events as LSL markers")
    add("--memberships", action="store_true", help="send every decision's memberships too")
    add("--send-joints", action="store_true", help="send every frame's joints too")
    add("--csv", metavar="FILE", type=path, help="write the events as a table")
    add_force(command)


def add_training(command: ArgumentParser) -> None:
    add = command.add_argument_group("training").add_argument
    defaults = video.VideoOptions()
    add("--subjects", metavar="1,3,5", help="use only these people (default: all)")
    add("--preset", choices=("default", "paper"), default="default", help="paper: as published")
    add("--pathways", metavar="skeleton,form,motion", help="default: all that the data can feed")
    add("--box", choices=video.BOXES, default="auto", help="how to find the person in a video")
    for name, choices in ("scenario", video.SCENARIOS), ("attention", video.ATTENTIONS):
        summary = "for the paper preset's form pathway (default: %(default)s)"
        add(f"--{name}", choices=choices, default=getattr(defaults, name), help=summary)


def training(request: Namespace) -> dict[str, Any]:
    """The keywords that `train` and `evaluate` share."""
    from bioview.api.inputs import listed

    return {
        "subjects": listed(request.subjects),
        "preset": request.preset,
        "pathways": listed(request.pathways) or None,
        "box": request.box,
        "video_options": video.VideoOptions(request.scenario, request.attention),
        "options": read_options(request),
    }


def add_reading(command: ArgumentParser, data_sets: bool = False) -> None:
    group = command.add_argument_group("reading", "Only for files that do not say it themselves.")
    add = group.add_argument
    add("--rate", metavar="HZ", type=float, help="frames a second, in place of the file's timing")
    add("--units", choices=reading.UNITS, help="the units of the coordinates")
    add("--up", choices=reading.UP_AXES, help="the axis that points up")
    add("--handed", choices=reading.HANDS, help="whether the axes are right- or left-handed")
    add("--mirror", action="store_true", default=None, help="swap the body's left and right")
    layouts = ", ".join(reading.LAYOUTS)
    add("--joints", metavar="LAYOUT", help=f"one of {layouts}; or pairs such as Bone7=HandLeft")
    add("--person", metavar="N", type=int, help="which of several bodies to follow, from 1")
    add("--skeleton", metavar="ASF", type=path, help="the .asf file of an .amc file")
    if data_sets:
        add("--kth-scenario", choices=reading.SCENARIOS, help="read one scenario of KTH")


def read_options(request: Namespace) -> reading.ReadOptions:
    same = ("units", "up", "handed", "mirror", "joints", "person", "skeleton")
    return reading.ReadOptions(
        rate_hz=request.rate,
        scenario=getattr(request, "kth_scenario", None),
        **{name: getattr(request, name) for name in same},
    )


def with_axes_joined(arguments: Sequence[str]) -> list[str]:
    """argparse would take the -y of ``--up -y`` for an option."""
    joined: list[str] = []
    for argument in arguments:
        if joined[-1:] == ["--up"] and argument in reading.UP_AXES:
            argument = f"{joined.pop()}={argument}"
        joined.append(argument)
    return joined


def path(text: str) -> Path:
    if "://" in text:  # As a path, it would be printed with its password.
        raise ArgumentTypeError("give a path on this computer, not a URL")
    return Path(text)


def seconds(text: str) -> float:
    if not 0 <= (value := float(text)) < math.inf:
        raise ArgumentTypeError(f"give 0 or more seconds, not {text}")
    return value


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"give a whole number from 0, not {text}")
    return int(text)


def sensitivity(text: str) -> tuple[str, float]:
    """The action, or "" for all of them, and the level."""
    action, _, level = text.rpartition("=")
    try:
        return action, float(level)
    except ValueError:
        raise ArgumentTypeError(f"give a level from 0 to 1, not '{level}'") from None
