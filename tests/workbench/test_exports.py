"""Figures, tables and the report, each read back by something other than what wrote it."""

import csv
import os
import re
import shutil
import subprocess
from collections import defaultdict
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from PyQt6.QtGui import QImage, QPainter
from PyQt6.QtSvg import QSvgRenderer

from bioview import __version__
from bioview.api.report import write_report
from bioview.api.tables import write_events
from bioview.core.errors import BioviewError
from bioview.core.events import Event
from bioview.ui.export import save_panel
from bioview.ui.workbench.cards import Card, TextTable
from tests.workbench.names import CLAP, KICK, MISLABELLED, SQUAT, SUBJECTS

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as text:
        return list(csv.DictReader(text))


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    rows = np.frombuffer(image.bits().asstring(image.sizeInBytes()), np.uint8)
    return rows.reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def test_the_matrix_is_the_same_picture_as_png_and_as_svg(evaluated, save_as, tmp_path):
    evaluated.press("Ctrl+4")
    matrix = evaluated.bench.confusions.matrix
    for name in ("matrix.png", "matrix.svg"):
        save_as(tmp_path / name)
        evaluated.click(matrix.parent().export_button)
    png = QImage(str(tmp_path / "matrix.png"))
    assert png.size() == matrix.size() * 3
    drawn = QImage(png.size(), QImage.Format.Format_RGB32)
    with QPainter(drawn) as painter:
        QSvgRenderer(str(tmp_path / "matrix.svg")).render(painter)
    assert pixels(png).std() > 20
    assert np.abs(pixels(drawn) - pixels(png)).mean() < 3
    texts = ElementTree.parse(tmp_path / "matrix.svg").getroot().itertext()
    assert {KICK, CLAP} <= {text.strip() for text in texts}


def test_every_panel_of_every_page_exports(evaluated, tmp_path):
    for step in "12345":
        evaluated.press(f"Ctrl+{step}")
        cards = evaluated.bench.tabs.currentWidget().findChildren(Card)
        assert cards
        for card in filter(Card.isVisible, cards):
            save_panel(card.content, tmp_path / "panel.svg")
            elements = list(ElementTree.parse(tmp_path / "panel.svg").iter())
            assert len(elements) > 5
            assert not any(each.get("clip-path") for each in elements)


def test_a_table_is_exported_with_the_rows_that_are_out_of_sight(user, tmp_path):
    rows = TextTable()
    user.qtbot.addWidget(rows)
    rows.show_rows(("Name",), [(f"row {number}",) for number in range(60)])
    rows.resize(200, 100)
    rows.show()
    save_panel(rows, tmp_path / "rows.svg")
    assert "row 59" in (tmp_path / "rows.svg").read_text(encoding="utf-8")
    assert rows.height() == 100
    with pytest.raises(BioviewError, match=r"\.png or \.svg"):
        save_panel(rows, tmp_path / "rows.pdf")


def test_contributions_add_up_to_the_scores(evaluated, evaluation, save_as, tmp_path):
    path = save_as(tmp_path / "contributions.csv")
    evaluated.bench.toolbar.all.trigger()
    evaluated.wait()
    sums = defaultdict(float)
    for row in table(path):
        sums[row["clip"], row["action"]] += float(row["value"])
    assert len(sums) == 3 * 18
    clip = evaluation.clips[0]
    score = clip.analysis.evidence["skeleton"].scores[clip.model.actions.index(KICK)]
    assert sums[clip.take.recording.name, f"'{KICK}"] == pytest.approx(score, abs=1e-4)


def test_answers_give_the_accuracy_again(evaluated, evaluation, save_as, tmp_path):
    path = save_as(tmp_path / "answers.csv")
    evaluated.bench.toolbar.answers.trigger()
    evaluated.wait()
    right = [row["action"] == row["answer"] for row in table(path)]
    assert np.mean(right) == pytest.approx(evaluation.accuracy().value)


def test_events_keep_a_formula_as_text(tmp_path):
    write_events([("=a.csv", Event(KICK, 1.0, 2.0, 1.5, 0.9))], tmp_path / "events.csv")
    (row,) = table(tmp_path / "events.csv")
    assert (row["file"], row["action"], float(row["decided"])) == ("'=a.csv", f"'{KICK}", 1.5)


def test_a_failed_export_says_why(evaluated, save_as, tmp_path):
    save_as(tmp_path / "missing" / "report.html")
    evaluated.press("Ctrl+E")
    assert "could not be written" in evaluated.bench.notice.text


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture
def report(evaluation, tmp_path):
    write_report(evaluation, tmp_path / "report.html")
    return tmp_path / "report.html"


def test_the_report_needs_nothing_else_and_says_how_it_was_made(report, evaluation):
    text = report.read_text(encoding="utf-8")
    page = Page(text)
    assert not page.tags & {"script", "link", "img"}
    assert not page.attributes & {"src", "href"}
    assert not re.search(r"url\(|@import", text)
    facts = dict(zip(page.texts, page.texts[1:], strict=False))
    assert facts["Split"] == "Each of 3 subjects left out in turn"
    assert (facts["Seed"], facts["Version"]) == ("7", f"bioview {__version__}")
    assert {MISLABELLED, f"Why {CLAP} and not {KICK}"} <= set(page.texts)
    assert any("empty.csv is empty" in text for text in page.texts)


# Appended to a copy of the report, this writes what the browser laid out into the page.
PROBE = """<script>
const cells = [...document.querySelector('.grid').querySelectorAll('td')];
const painted = cells.filter(td => getComputedStyle(td).backgroundColor != 'rgba(0, 0, 0, 0)');
const overflow = document.documentElement.scrollWidth - innerWidth;
document.body.append(`probe ${cells.length} ${painted.length} ${overflow <= 0} ${document.title}`);
</script>"""


@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
def test_chromium_lays_out_the_report_and_runs_no_name(report, evaluation, tmp_path):
    report.write_text(report.read_text(encoding="utf-8") + PROBE, encoding="utf-8")
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    places = [f"--user-data-dir={tmp_path / 'profile'}", "--window-size=1024,768"]
    command = [CHROMIUM, *QUIET.split(), *as_root, *places, "--dump-dom", report.as_uri()]
    dumped = subprocess.run(command, capture_output=True, check=True, timeout=200).stdout
    texts = [text.strip() for text in Page(dumped.decode()).texts]
    assert {CLAP, KICK, SQUAT, *SUBJECTS} <= set(texts)
    filled = np.count_nonzero(evaluation.confusion)
    assert any(text.startswith(f"probe 9 {filled} true Evaluation of moves") for text in texts)
