"""The commands and their arguments. Nothing here imports NumPy, so that --help is instant."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from bioview import __version__
from bioview.cli import options

_SOURCE = "a file, demo, webcam, webcam:INDEX, webcam:NAME, kinect or a camera's URL"
_MODEL = "a .bvmodel file, or starter"
_DATA = "a labels file, a folder of labelled recordings or of one folder an action, or a public set"
_EPILOGUE = """With no command, bioview opens its window and plays the demo.

examples:
  bioview open webcam
  bioview train my-data -o moves.bvmodel
  bioview classify moves.bvmodel take1.csv take2.bvh --json
  bioview detect starter webcam --osc 127.0.0.1:9000

'bioview COMMAND --help' lists a command's options."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        from bioview.sources.cameras import shown

        self.exit(2, f"bioview: {shown(message)}. See '{self.prog} --help'.\n")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser, commands = build()
    arguments = options.with_axes_joined(arguments or ["open"])
    if command := commands.get(arguments[0]):
        # Only a command's own parser lets options stand between its files.
        return command.parse_intermixed_args(arguments[1:])
    if not arguments[0].startswith("-") and Path(arguments[0]).suffix:
        parser.error(f"Start with a command, as in: bioview open {arguments[0]}")
    return parser.parse_args(["--help"] if arguments[0] == "help" else arguments)


def build() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    """The main parser, and each command's own."""
    parser = _Parser(
        prog="bioview",
        description="Recognise human actions live from skeletons or video, and show why.",
        epilog=_EPILOGUE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"bioview {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (summary, add_arguments) in _COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=description)
        command.set_defaults(command=name)
        add_arguments(command)
    return parser, dict(commands.choices)


def _open(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("source", metavar="SOURCE", nargs="?", default="demo", help=_SOURCE)
    add("--model", help=f"{_MODEL} (the default)")
    add("--presenter", action="store_true", help="fill the screen, and loop the demo when idle")
    add(
        "--screenshot",
        metavar="PNG",
        type=options.path,
        help="save a picture of the window and exit",
    )
    add("--at", metavar="SECONDS", type=options.seconds, help="the moment to show")
    options.add_force(command)
    options.add_reading(command)


def _train(command: argparse.ArgumentParser) -> None:
    command.add_argument("data", metavar="DATA", help=_DATA)
    options.add_output(command, "MODEL", "the .bvmodel file to write")
    options.add_training(command)
    options.add_reading(command, data_sets=True)


def _classify(command: argparse.ArgumentParser) -> None:
    command.add_argument("model", metavar="MODEL", help=_MODEL)
    command.add_argument("files", metavar="FILE", nargs="+", help="a skeleton file or a video")
    options.add_json(command)
    options.add_mute(command)
    options.add_reading(command)


def _detect(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("model", metavar="MODEL", help=_MODEL)
    add("files", metavar="SOURCE", nargs="+", help=_SOURCE)
    options.add_json(command)
    add(
        "--sensitivity",
        metavar="[ACTION=]LEVEL",
        type=options.sensitivity,
        action="append",
        default=[],
        help="from 0 (only clear cases) to 1 (eager); 0.5 by default; may be repeated",
    )
    options.add_mute(command)
    add("--real-time", action="store_true", help="play files at their real pace")
    options.add_duration(command)
    options.add_event_outputs(command)
    options.add_reading(command)


def _explain(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("model", metavar="MODEL", help=_MODEL)
    add("file", metavar="FILE", help="a skeleton file or a video")
    add("--action", metavar="A", help="the action to explain (default: the best one)")
    add("--versus", metavar="B", help="explain why A and not B")
    options.add_json(command)
    options.add_reading(command)


def _evaluate(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("data", metavar="DATA", help=_DATA)
    add("--test-subjects", metavar="2,4", help="default: a public set's own, or each in turn")
    add("--leave-one-out", action="store_true", help="test each subject in turn, in any data set")
    add("--report", metavar="HTML", type=options.path, help="also write a self-contained report")
    add("--seed", type=options.whole_number, default=0, help="for drawing folds (default: 0)")
    options.add_json(command)
    options.add_force(command)
    options.add_training(command)
    options.add_reading(command, data_sets=True)


def _record(command: argparse.ArgumentParser) -> None:
    command.add_argument("source", metavar="SOURCE", help=_SOURCE)
    options.add_output(command, "FILE", "the .bvrec file to write")
    command.add_argument("--model", help=f"also store this model's events: {_MODEL}")
    options.add_video(command)
    options.add_duration(command)
    options.add_reading(command)


def _info(command: argparse.ArgumentParser) -> None:
    command.add_argument("files", metavar="FILE", nargs="+", help="or a data set's folder")
    options.add_json(command)
    options.add_reading(command, data_sets=True)


def _convert(command: argparse.ArgumentParser) -> None:
    command.add_argument("source", metavar="IN", help="a skeleton file or a video")
    command.add_argument("output", metavar="OUT", type=options.path, help="a .bvrec or .csv file")
    options.add_video(command)
    options.add_force(command)
    options.add_reading(command)


def _workbench(command: argparse.ArgumentParser) -> None:
    command.add_argument("data", metavar="DATA", nargs="?", type=options.path, help=_DATA)
    options.add_reading(command, data_sets=True)


def _teach(command: argparse.ArgumentParser) -> None:
    command.add_argument("name", metavar="NAME", help="a lesson, as 'bioview lessons' lists it")
    options.add_output(command, "MODEL", "the .bvmodel file to write")


def _forget(command: argparse.ArgumentParser) -> None:
    command.add_argument("name", metavar="NAME", nargs="?", help="as 'bioview lessons' lists it")
    command.add_argument("--all", action="store_true", help="forget every visitor")


def _setup(command: argparse.ArgumentParser) -> None:
    where = "take the pose model from this folder, or keep it there"
    command.add_argument("--pose-folder", metavar="FOLDER", type=options.path, help=where)


_COMMANDS = {
    "open": ("open the window on a file, a camera or a Kinect", _open),
    "train": ("learn the actions in labelled recordings", _train),
    "classify": ("name the one action in each clip", _classify),
    "detect": ("spot actions in streams, from past frames only", _detect),
    "explain": ("split a clip's score by body part and time span", _explain),
    "evaluate": ("train and test, with subjects kept apart", _evaluate),
    "record": ("write a recording of any source", _record),
    "info": ("say what a recording, a model or a data set holds", _info),
    "convert": ("write any readable file as a recording or a joint table", _convert),
    "workbench": ("open the window for labelling and for studying confusions", _workbench),
    "lessons": ("list what visitors have taught", options.add_json),
    "teach": ("make a model from a visitor's lesson", _teach),
    "forget": ("delete a visitor's takes, and the models saved from them", _forget),
    "setup": ("fetch the pose model, and check cameras, Kinect and Qt", _setup),
}
