"""The main window on files."""

import csv
import sys
from dataclasses import replace

import numpy as np
import pytest
from PyQt6.QtCore import QPoint, QSettings, Qt
from PyQt6.QtGui import QImage
from PyQt6.QtWidgets import QApplication, QFileDialog, QMenu

from bioview.api.inputs import open_model
from bioview.core.errors import BioviewError
from bioview.core.parts import PART_INDEX
from bioview.formats.joint_table import write_joint_table
from bioview.formats.model_file import save_model
from bioview.recognition.deciding import analyse_window
from bioview.sources import synthetic
from bioview.ui import explaining, opener, pose_offer
from bioview.video import eyes


@pytest.fixture
def paused(user, performance):
    """At the moment when the first event is decided."""
    recording, events = performance
    user.play(recording)
    user.pause_at(events[0].decided_s)
    return user


@pytest.fixture
def analysis(starter, performance):
    recording, (event, *_) = performance
    window = recording.between(event.decided_s - starter.history_s, event.decided_s)
    return analyse_window(starter, window)


def test_a_paused_moment_shows_that_moments_analysis(paused, analysis, performance):
    recording, events = performance
    views, cells = paused.panels.explaining, analysis.explanation.contributions[analysis.best]
    assert paused.window.verdict.verdict.headline == events[0].action.replace("_", " ")
    assert views.heat.heatmap.cells == pytest.approx(cells, abs=1e-5)
    assert views.hierarchy.by_part == pytest.approx(cells.sum(axis=1), abs=1e-5)
    assert paused.panels.memberships.bars.analysis.memberships == pytest.approx(
        analysis.memberships
    )
    body = recording.joints_m[:][recording.index_at(analysis.time_s)]
    np.testing.assert_array_equal(views.skeleton.joints_m, body)
    timeline = paused.window.transport.timeline
    assert (timeline.labels, list(timeline.events)) == (recording.labels, events)
    assert paused.window.verdict.verdict.badges == ("REPLAY", "SYNTHETIC")


def test_the_heatmap_switches_to_weights_and_to_a_against_b(paused, analysis, starter):
    heat, contributions = paused.panels.explaining.heat, analysis.explanation.contributions
    paused.press("W")
    paused.press("B")
    paused.redraw()
    assert heat.heatmap.bars and not heat.heatmap.signed
    assert heat.heatmap.cells == pytest.approx(starter.skeleton.stream_weights)
    paused.click(heat.live)
    bars = paused.panels.memberships.bars
    paused.click(bars, bars.row_rect(2).center().toPoint())
    heat.versus.setCurrentText(starter.actions[4])
    paused.redraw()
    assert heat.heatmap.cells == pytest.approx(contributions[2] - contributions[4], abs=1e-5)
    assert heat.heatmap.quantity.endswith(f"{starter.actions[2]} against {starter.actions[4]}")


def test_a_selected_cell_marks_its_time_on_the_timeline(paused, analysis):
    heatmap, explanation = paused.panels.explaining.heat.heatmap, analysis.explanation
    paused.click(heatmap, heatmap.grid().cell(PART_INDEX["Neck"], 2).center().toPoint())
    paused.redraw()
    second_half_s = (explanation.start_s + explanation.end_s) / 2, explanation.end_s
    assert paused.window.transport.timeline.highlight_s == pytest.approx(second_half_s)
    paused.qtbot.keyClick(paused.window, Qt.Key.Key_Escape)
    assert paused.panels.explaining.skeleton.selected_bones() == []


def test_the_keys_work_the_player(paused, performance):
    recording, events = performance
    index = recording.index_at(events[0].decided_s)
    for keys, time_s in (
        ("Right", recording.time_s[index + 1]),
        ("Left", recording.time_s[index]),
        ("N", events[1].decided_s),
        ("P", events[0].decided_s),
        ("Home", 0),
    ):
        paused.press(keys)
        paused.until(
            lambda time_s=time_s: paused.shown.frame and paused.shown.frame.time_s == time_s
        )
    for keys in ("L", "+", "Space"):
        paused.press(keys)
    paused.until(lambda: paused.shown.frame and paused.shown.frame.time_s > 0)
    playback = paused.shown.playback
    assert (playback.playing, playback.loop, playback.speed) == (True, True, 1.5)


def test_a_click_on_the_timeline_seeks(paused):
    timeline = paused.window.transport.timeline
    paused.click(timeline, QPoint(round(timeline.x_of(1.0)), 8))
    paused.until(lambda: paused.shown.settled and paused.shown.frame.time_s < 1.1)
    assert paused.shown.frame.time_s == pytest.approx(1.0, abs=0.06)


def test_a_click_in_the_log_goes_to_the_event_and_says_why(paused, performance):
    log, last = paused.panels.events, performance[1][-1]
    paused.click(log.table.viewport(), log.table.visualRect(log.rows.index(0, 2)).center())
    paused.until(lambda: paused.shown.settled and paused.shown.frame.time_s == last.decided_s)
    assert last.reason.startswith("mostly the") and last.reason in log.reason.text()


def test_a_slider_moves_one_actions_threshold(paused, starter):
    bars = paused.panels.memberships.bars
    before = bars.analysis.thresholds
    paused.panels.sensitivity.sliders[starter.actions[1]].setValue(20)
    paused.until(
        lambda: paused.shown.settled and paused.shown.sensitivity.get(starter.actions[1]) == 1
    )
    assert np.flatnonzero(bars.analysis.thresholds < before).tolist() == [1]


def test_the_three_other_states_are_named(user):
    recording = synthetic.stream([4.0, "nobody", "nobody"], gap_s=(0, 0)).recording
    user.play(recording)
    for time_s, headline in ((3.5, "At rest"), (recording.duration_s - 2.5, "Nobody there")):
        user.pause_at(time_s)
        assert user.window.verdict.verdict.headline == headline
    user.play(recording := synthetic.stream(["t_pose"]).recording)
    headlines = set()
    for time_s in np.linspace(recording.labels[0].start_s, recording.labels[0].end_s, 6):
        user.pause_at(time_s)
        headlines.add(user.window.verdict.verdict.headline)
    assert "Unknown movement" in headlines


def test_dropped_files_and_models_open_and_a_bad_one_leaves_the_last_playing(
    user, performance, starter, tmp_path
):
    write_joint_table(performance[0], tmp_path / "a & <b>.csv")
    user.drop(tmp_path / "a & <b>.csv")
    user.until(lambda: user.shown.frame)
    assert user.window.windowTitle().startswith("a & <b>.csv")
    for name in ("empty.csv", "empty.bvmodel"):
        (tmp_path / name).touch()
        user.drop(tmp_path / name)
        user.until(lambda name=name: name in user.window.notice.text)
    assert (user.shown.source, user.shown.model) == ("a & <b>.csv", starter)
    renamed = replace(starter, actions=tuple(name.upper() for name in starter.actions))
    save_model(renamed, tmp_path / "loud.bvmodel")
    user.drop(tmp_path / "loud.bvmodel")
    user.until(lambda: user.panels.memberships.bars.names == renamed.actions)
    assert "loud.bvmodel" in user.window.status.model.text()
    assert not user.window.notice.text


def test_a_message_stays_above_a_panel_that_is_brought_up(paused):
    window = paused.window
    window.docks["History"].close()
    window.notice.warn("Something is wrong, and this is a long enough sentence about it.")
    window.docks["History"].bring_up()
    paused.redraw()
    assert window.docks["History"].geometry().contains(middle := window.notice.geometry().center())
    assert window.notice.isAncestorOf(window.childAt(middle))


def test_twenty_actions_are_all_in_sight(user, starter):
    user.window.resize(1366, 700)
    user.window.opener.use_model(replace(starter, actions=tuple("abcdefghijklmnopqrst")), "many")
    user.redraw()
    bars = user.panels.memberships.bars
    assert bars.visibleRegion().contains(bars.row_rect(19).bottomLeft().toPoint())
    assert bars.row_rect(19).height() > 13


def test_the_log_marks_the_event_that_is_under_way(paused, performance):
    log = paused.panels.events
    for event in performance[1][:2]:
        paused.pause_at(event.decided_s)
        assert log.rows.at(log.table.currentIndex()) == event


def test_the_demo_fills_the_video_panels_and_a_pathway_can_be_muted(user):
    docks = user.window.docks
    user.press("Ctrl+D")
    user.until(lambda: user.shown.playback and user.shown.model.video)
    label = user.shown.playback.recording.labels[0]
    user.session.pause()
    user.session.seek((label.start_s + label.end_s) / 2)
    user.until(lambda: user.shown.settled and user.shown.frame.time_s > label.start_s)
    for title in ("Picture", "Prototypes", "Order parameters"):
        assert user.sees(docks[title]), title
    assert user.panels.competition.curves.size and len(user.panels.picture.canvas.strokes)
    assert "SYNTHETIC" in user.window.verdict.verdict.badges
    panel = user.panels.memberships
    for pathway in ("form", "motion"):
        panel.switches[pathway].click()
    user.until(lambda: user.shown.settled and user.shown.muted == {"form", "motion"})
    shown = panel.bars.analysis
    assert shown.memberships == pytest.approx(shown.evidence["skeleton"].memberships)
    assert not panel.switches["skeleton"].isEnabled()


def test_a_model_of_pictures_alone_gives_the_parts_room_to_a_close_up(paused, starter):
    docks, window = paused.window.docks, paused.window
    width_px = docks["Parts"].width() + docks["Heatmap"].width()
    window.opener.use_model(replace(open_model("demo"), skeleton=None), "pictures")
    paused.until(lambda: window.verdict.verdict.headline == "Wrong model")
    paused.redraw()
    assert docks["Parts"].isHidden() and docks["Close-up"].width() >= width_px
    window.opener.use_model(starter, "starter")
    paused.redraw()
    assert docks["Close-up"].isHidden() and paused.sees(docks["Heatmap"])
    assert docks["Parts"].width() + docks["Heatmap"].width() == pytest.approx(width_px, abs=20)


def test_a_picture_without_the_pose_model_offers_to_fetch_it(launch, monkeypatch, tmp_path):
    monkeypatch.setattr(pose_offer, "find_spec", lambda _: True)
    user, fetched = launch(), []

    def fetch(folder):
        if folder is None:
            raise BioviewError("The pose model could not be fetched.")
        fetched.append(folder)

    monkeypatch.setattr(eyes, "pose_problem", lambda: "No pose model.")
    monkeypatch.setattr(explaining, "pose_problem", lambda: "No pose model.")
    monkeypatch.setattr(pose_offer, "fetch_pose", fetch)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    filmed = synthetic.clip("wave", pictures=True).recording
    user.play(replace(filmed.between(0, 0.3), joints_m=None))
    views = user.panels.explaining
    user.until(lambda: views.offer.isVisible() and "pose model" in views.hierarchy.message)
    user.click(views.offer.fetch)
    user.until(lambda: "could not be fetched" in views.offer.text.text())
    with user.qtbot.waitSignal(views.offer.ready):
        user.click(views.offer.choose)
    assert fetched == [tmp_path]


def test_no_download_is_offered_where_nothing_could_run_it(qtbot, monkeypatch):
    monkeypatch.setitem(sys.modules, "ai_edge_litert", None)
    qtbot.addWidget(offer := pose_offer.PoseOffer())
    assert "needs LiteRT" in offer.text.text()
    assert not offer.fetch.isVisibleTo(offer)


def test_an_ambiguous_file_is_asked_about(user, monkeypatch, performance, tmp_path):
    from bioview.ui import read_options

    write_joint_table(performance[0], path := tmp_path / "walk.csv")
    read = opener.open_source

    def unsure(text, options):
        if options.units is None:
            raise opener.Ambiguous("Which units?", "Which units?", "units")
        return read(text, options)

    monkeypatch.setattr(opener, "open_source", unsure)
    monkeypatch.setattr(read_options, "ask_read_options", lambda _, __, o: replace(o, units="m"))
    user.drop(path)
    user.until(lambda: user.shown.source == "walk.csv")
    assert not user.window.notice.text


def test_panels_remember_their_places_until_reset(launch, tmp_path):
    def settings():
        return QSettings(str(tmp_path / "window.ini"), QSettings.Format.IniFormat)

    first = launch(settings()).window
    first.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, first.docks["Skeleton"])
    first.docks["History"].close()
    first.docks.set_idle("Picture", True)
    first.close()
    second = launch(settings())
    docks = second.window.docks
    assert docks["Skeleton"].x() > docks["Memberships"].x() and docks["History"].isHidden()
    assert docks["Picture"].isVisible()
    second.press("Ctrl+0")
    second.redraw()
    assert docks["Skeleton"].x() < docks["Memberships"].x() and docks["History"].isVisible()


def test_long_names_and_every_panel_fit_a_small_screen(paused, starter):
    names = tuple(f"<b>{index}</b> a very long name & then some more " * 3 for index in range(9))
    paused.window.opener.use_model(replace(starter, actions=names), "m" * 200)
    paused.until(lambda: paused.shown.settled and paused.shown.model.actions == names)
    for panel in paused.window.docks.panels.values():
        panel.bring_up()
        paused.redraw()
    least = paused.window.minimumSizeHint()
    assert least.width() <= 1024 and least.height() <= 768 - 72, "beside a title and a task bar"


def test_a_hidden_panel_is_not_fed_until_it_is_seen(paused, performance):
    hierarchy, panel = paused.panels.explaining.hierarchy, paused.window.docks["Parts"]
    before = hierarchy.by_part
    panel.close()
    paused.pause_at(performance[1][1].decided_s)
    assert hierarchy.by_part is before
    panel.bring_up()
    paused.until(lambda: hierarchy.by_part is not before)


def test_panels_and_numbers_are_exported(paused, performance, save_as, tmp_path):
    for name in ("parts.png", "parts.svg"):
        save_as(tmp_path / name)
        paused.window.docks["Parts"].export()
    assert not QImage(str(tmp_path / "parts.png")).isNull()
    assert "right forearm" in (tmp_path / "parts.svg").read_text(encoding="utf-8")
    save_as(tmp_path / "events.csv")
    paused.window.saving.events.trigger()
    with (tmp_path / "events.csv").open(encoding="utf-8-sig") as file:
        assert [row["action"] for row in csv.DictReader(file)] == [e.action for e in performance[1]]
    save_as(tmp_path / "cells.csv")
    paused.window.saving.contributions.trigger()
    with (tmp_path / "cells.csv").open(encoding="utf-8-sig") as file:
        cells = {(row["clip"], row["part"]) for row in csv.DictReader(file)}
    assert (paused.shown.source, "RightForeArm") in cells


def test_an_event_on_the_timeline_offers_to_be_a_training_example(paused, performance):
    timeline = paused.window.transport.timeline
    timeline.menu_requested.emit(performance[1][0], 3.0, QPoint(300, 300))
    menu = QApplication.activePopupWidget()
    assert isinstance(menu, QMenu) and menu.actions()[0].text().startswith("False alarm")
    menu.close()


def test_the_workbenchs_model_is_swapped_in(user, starter):
    user.press("Ctrl+B")
    bench, trained = user.window.extras.workbench, replace(starter, synthetic=False)
    assert bench.isVisible()
    bench.model_ready.emit(trained)
    user.until(lambda: user.shown.model is trained)
