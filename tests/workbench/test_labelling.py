"""The data set view and the labels. What is saved is checked by reading the folder afresh."""

import shutil

import numpy as np
import pytest
from PyQt6.QtWidgets import QInputDialog, QPushButton

from bioview.core.errors import BioviewError
from bioview.formats.datasets import read_data_set
from bioview.formats.joint_table import write_joint_table
from bioview.formats.options import ReadOptions
from bioview.formats.recording_file_writer import write_bvrec
from bioview.sources import synthetic
from bioview.ui.read_options import ReadOptionsDialog
from bioview.ui.workbench import label_book
from tests.workbench.names import CLAP, KICK, MISLABELLED, SQUAT, SUBJECTS


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def take_of(folder, name):
    takes = read_data_set(folder).takes
    return next((take for take in takes if take.recording.path.name == name), None)


def spans(folder, name="s0.csv"):
    labels = take_of(folder, name).labels
    return [(x.action, round(x.start_s, 1), round(x.end_s, 1)) for x in labels]


@pytest.fixture
def timeline(user, streams):
    user.open(streams)
    user.press("Ctrl+2")
    return user.bench.labels.editor.timeline


def test_the_data_page_counts_skips_and_flags(user, folder):
    shutil.copy(folder / "kick-1-0.csv", folder / "kick-2-0.csv")
    recording = synthetic.clip("squat", 1).recording
    recording.joints_m[10:16] = np.nan
    write_joint_table(recording, folder / "squat-1-0.csv")
    user.open(folder)
    page = user.bench.data
    counts = {name: rest for name, *rest in user.rows(page.counts)}
    assert (counts[CLAP], counts[KICK]) == (["5", "1", "2", "2"], ["7", "3", "2", "2"])
    assert page.skipped.count() == 1
    assert page.skipped.item(0).text().startswith("empty.csv is empty")
    flags = [tuple(row[:2]) for row in user.rows(page.flags)]
    assert flags[0] == ("kick-2-0.csv", "duplicate")

    user.click_row(page.flags, flags.index(("squat-1-0.csv", "dropout")))
    labels = user.bench.labels
    assert labels.isVisible()
    assert labels.path.name == "squat-1-0.csv"
    assert labels.editor.clock.time_s == pytest.approx(10 / 30, abs=1e-3)


def test_drags_trim_move_and_draw_and_undo_leaves_no_trace(user, streams, timeline):
    before = contents(streams)
    user.drag(timeline, 3, 4)
    user.drag(timeline, 5.5, 6.5)
    user.drag(timeline, 9, 8)
    user.press("2")
    edited = [("clap", 1, 4), ("kick", 6, 7), ("kick", 8, 9)]
    assert spans(streams) == edited
    assert before.items() < contents(streams).items()
    user.press(*["Ctrl+Z"] * 4)
    assert contents(streams) == before
    user.press(*["Ctrl+Shift+Z"] * 4)
    assert spans(streams) == edited


def test_a_click_changes_nothing(user, streams, timeline):
    before = contents(streams)
    for time_s in (1, 2, 8):
        user.click(timeline, user.at(timeline, time_s))
    assert contents(streams) == before


def test_hotkeys_label_without_the_mouse(user, streams, timeline):
    user.press("N", "Del", "N", *["Shift+Right"] * 6, "I", *["Shift+Right"] * 6, "O", "2")
    assert spans(streams) == [("kick", 5, 6), ("kick", 7, 9)]


def test_undo_survives_reading_again_and_shows_its_file(user, streams, timeline):
    user.drag(timeline, 3, 4)
    user.press("PgDown", "Ctrl+1", "Ctrl+R", "Ctrl+2")
    assert user.bench.labels.path.name == "s1.csv"
    user.press("Ctrl+Z")
    assert user.bench.labels.path.name == "s0.csv"
    assert spans(streams)[0] == ("clap", 1, 3)


def test_an_edit_reaches_the_counts_and_can_be_taken_back(user, folder):
    user.open(folder)
    page = user.bench.labels
    user.press("Ctrl+2")
    user.type(page.search, "kick clap-0")
    user.wait()
    assert [row[0] for row in user.rows(page.files)] == [MISLABELLED]
    user.press(str(page.action_list.names.index(CLAP) + 1), "Ctrl+1")
    assert [row[1] for row in user.rows(user.bench.data.counts)] == ["6", "6", "6", "18"]
    assert not take_of(folder, MISLABELLED).is_stream

    user.press("Ctrl+2")
    user.click(next(b for b in page.findChildren(QPushButton) if "original" in b.text()))
    assert take_of(folder, MISLABELLED).labels[0].action == KICK
    assert page.editor.timeline.labels[0].action == KICK


def test_a_typed_subject_is_kept_without_enter_and_only_for_its_file(user, streams, timeline):
    page = user.bench.labels
    user.type(page.subject, "=Émile", enter=False)
    user.click_row(page.files, 1)
    assert [take.subject for take in read_data_set(streams).takes] == ["=Émile", "1"]


def test_renaming_to_another_action_merges_them(user, folder, monkeypatch):
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: (SQUAT, True))
    user.open(folder)
    user.press("Ctrl+2")
    user.click_row(
        user.bench.labels.action_list.table, user.bench.labels.action_list.names.index(KICK)
    )
    user.press("F2")
    takes = read_data_set(folder).takes
    assert {take.labels[0].action for take in takes} == {CLAP, SQUAT}
    assert {take.subject for take in takes} == set(SUBJECTS)


def test_a_folder_without_any_labels_can_be_labelled(user, streams):
    (streams / "labels.csv").unlink()
    user.open(streams)
    page = user.bench.labels
    assert page.isVisible()
    user.drag(page.editor.timeline, 2, 4)
    assert "Name an action" in user.bench.notice.text
    user.type(page.action_list.new_name, "=wave <b>")
    user.drag(page.editor.timeline, 2, 4)
    assert spans(streams) == [("=wave <b>", 2, 4)]


def test_a_file_from_outside_the_folder_can_be_left_out_and_brought_back(user, streams):
    listing = streams.parent / "listing"
    listing.mkdir()
    text = (streams / "labels.csv").read_text().replace("\ns", "\n../streams/s")
    (listing / "labels.csv").write_text(text)
    user.open(listing)
    user.press("Ctrl+2", "X", "Ctrl+R")
    assert take_of(listing, "s0.csv") is None
    assert [row[2] for row in user.rows(user.bench.labels.files)] == ["(not used)", "clap, kick"]
    user.press("Ctrl+Z")
    assert len(spans(listing)) == 2


def test_a_change_that_cannot_be_saved_says_so_and_is_not_shown(user, timeline, monkeypatch):
    def full(*_):
        raise BioviewError("The disk is full.")

    monkeypatch.setattr(label_book, "save_labels", full)
    user.drag(timeline, 3, 4)
    assert user.bench.notice.text == "That change was not saved. The disk is full."
    assert timeline.labels[0].end_s == 3


def test_a_bad_folder_leaves_the_open_one_open(user, streams, tmp_path):
    user.open(streams)
    user.open(tmp_path / "missing")
    assert "missing" in user.bench.notice.text
    assert user.bench.folder.survey.path == streams


def test_an_answer_about_the_rate_holds_for_the_folder(user, streams, monkeypatch):
    user.open(streams)
    before_s = user.bench.labels.editor.timeline.range_s[1]
    monkeypatch.setattr(ReadOptionsDialog, "ask", lambda _: ReadOptions(rate_hz=15))
    user.bench.toolbar.read_options.trigger()
    user.wait()
    assert user.bench.labels.editor.timeline.range_s[1] == pytest.approx(2 * before_s)
    rates_hz = [take.recording.rate_hz for take in user.bench.folder.survey.data_set.takes]
    assert rates_hz == pytest.approx([15, 15])


def test_a_single_unlabelled_recording_can_be_labelled(user, tmp_path):
    recording = synthetic.stream([6.0], 1).recording
    write_bvrec(recording, path := tmp_path / "visit.bvrec")
    user.open(path)
    labels = user.bench.labels
    assert user.rows(labels.files)[0][0] == "visit.bvrec"
    user.type(labels.action_list.new_name, "nod")
    user.drag(labels.editor.timeline, 1, 3)
    assert spans(path, path.name) == [("nod", 1, 3)]
