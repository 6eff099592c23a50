import doctest
import re
import subprocess
import sys
from pathlib import Path

from bioview.cli import parser

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "command-line.md").read_text("utf-8")


def test_the_commands_in_the_manual_run(cli, here):
    lines = "".join(re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)).splitlines()
    for line in lines:
        if line.startswith("bioview open"):  # A window would share its QApplication with others.
            subprocess.run([sys.executable, "-m", *line.split()], check=True)
        else:
            outcome = cli(line.removeprefix("bioview"))
            assert outcome.status == 0, (line, outcome.err)
    written = ("wave.png", "moves.bvmodel", "events.csv", "report.html", "first-second.csv")
    assert all((here / name).stat().st_size for name in written)


def test_the_manual_names_every_command_and_option():
    for name, command in parser.build()[1].items():
        options = set(re.findall(r"--[a-z-]{2,}\b", command.format_usage()))
        assert f"bioview {name}" in MANUAL
        assert [option for option in options if option not in MANUAL] == []


def test_the_api_examples_run(here):
    results = doctest.testfile(str(DOCS / "api.md"), module_relative=False, encoding="utf-8")
    assert results.attempted > 0
    assert results.failed == 0
