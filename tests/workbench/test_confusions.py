"""From Evaluate to the cause of a confusion, and to testing that idea."""

from dataclasses import replace

import numpy as np
import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QTextDocumentFragment
from PyQt6.QtWidgets import QLabel, QPushButton

from bioview.core.parts import PART_INDEX, PARTS
from bioview.formats.model_file import load_model
from tests.ui.driver import unmarked_tab_stops
from tests.workbench.names import CLAP, KICK, MISLABELLED, SQUAT, SUBJECTS

RIGHT_ARM = PART_INDEX["RightFullArm"]


def click_cell(user, true, said):
    actions, matrix = user.bench.evaluation.actions, user.bench.confusions.matrix
    user.press("Ctrl+4")
    user.click(matrix, matrix.cell_rect(*map(actions.index, (true, said))).center().toPoint())
    return user.bench.confusions


def ask_why(user):
    user.click(click_cell(user, KICK, CLAP).why_button)
    return user.bench.why


def gap(clip):
    scores = dict(zip(clip.model.actions, clip.analysis.evidence["skeleton"].scores, strict=True))
    return scores[CLAP] - scores[KICK]


def test_the_whole_job_finds_the_wrong_label_and_mends_it(user, folder):
    bench, bar = user.bench, user.bench.scores.bar
    user.open(folder)
    user.press("Ctrl+3")
    bar.split.setCurrentText("These subjects:")
    user.type(bar.subjects, SUBJECTS[0])
    user.wait()
    assert bench.scores.headlines[0].value.text() == "83.3 %"
    assert user.rows(bench.scores.confusions) == [[KICK, CLAP, "1 of 3"]]
    user.click_row(bench.scores.confusions, 0)
    user.click(bench.confusions.relabel_button)
    assert bench.labels.path.name == MISLABELLED
    user.press(str(bench.labels.action_list.names.index(CLAP) + 1), "Ctrl+3")
    assert bar.outdated.isVisible()
    user.press("F5")
    assert bench.scores.headlines[0].value.text() == "100.0 %"
    assert not bar.outdated.isVisible()


def test_scores_are_outdated_only_while_an_edit_stands(user, folder):
    user.open(folder)
    user.press("Ctrl+2", "X", "F5")

    def is_outdated_after(*keys):
        user.press("Ctrl+2", *keys, "Ctrl+3")
        return user.bench.scores.bar.outdated.isVisible()

    assert is_outdated_after("B")
    assert not is_outdated_after("Ctrl+Z")
    assert is_outdated_after("Ctrl+Z")
    assert not is_outdated_after("Ctrl+Shift+Z")
    assert is_outdated_after("Ctrl+Z", "B")


def test_cancelling_leaves_no_result_and_frees_the_button(user, original):
    bench = user.bench
    user.open(original)
    bench.evaluate()
    assert not bench.scores.bar.run_button.isEnabled()
    bench.work_bar.findChild(QPushButton).click()
    assert bench.scores.bar.run_button.isEnabled()
    user.wait()
    assert bench.evaluation is None
    assert not bench.notice.text


def test_an_unknown_test_subject_is_refused_by_name(user, original):
    user.open(original)
    user.press("Ctrl+3")
    user.bench.scores.bar.split.setCurrentText("These subjects:")
    user.type(user.bench.scores.bar.subjects, "Nobody")
    user.wait()
    assert "subject Nobody" in user.bench.notice.text


def test_a_cell_plays_beside_training_examples_of_both_actions(evaluated):
    page = click_cell(evaluated, KICK, CLAP)
    assert MISLABELLED in [row[0] for row in evaluated.rows(page.table)]
    assert [match.label.action for match in page.matches] == [KICK, CLAP]
    assert all(match.take.subject != page.clip.take.subject for match in page.matches)
    page.clock.scrub(page.clock.range_s[1])
    for view in page.views:
        assert view.skeleton.joints_m == pytest.approx(view.recording.joints_m[-1], abs=0.15)

    page = click_cell(evaluated, CLAP, SQUAT)
    assert not page.clips
    assert not page.why_button.isEnabled()


def test_the_map_adds_up_to_the_gap_and_the_views_follow_a_click(evaluated):
    why = ask_why(evaluated)
    (clip,) = why.chosen
    baseline = why.case.explanation.baseline
    assert why.heatmap.cells.sum() + baseline[0] - baseline[1] == pytest.approx(gap(clip), abs=1e-4)

    spans = clip.analysis.explanation.spans
    second_half = next(index for index, x in enumerate(spans) if (x.scale, x.window) == (2, 2))
    why.selection.clear()
    why.clock.scrub(clip.judged_s[0][0])
    evaluated.click(why.heatmap, why.heatmap.grid().cell(RIGHT_ARM, second_half).center().toPoint())
    start_s, end_s = clip.judged_s[0]
    assert why.timeline.highlight_s == pytest.approx(((start_s + end_s) / 2, end_s))
    assert why.clock.time_s > (start_s + end_s) / 2
    assert why.hierarchy.selection.part == RIGHT_ARM
    assert len(why.player.skeleton.selected_bones()) == 3


def test_the_part_that_is_named_and_offered_is_the_maps_heaviest_row(evaluated):
    why = ask_why(evaluated)
    by_part = why.heatmap.cells.sum(axis=1)
    first, last = (PARTS[part].label for part in (by_part.argmax(), by_part.argmin()))
    assert f"For it: above all the {first}," in why.finding.text()
    assert f"Against it: above all the {last}," in why.finding.text()
    assert why.what_if.part_button.text() == f"Switch off: {first}"


def test_switching_off_rescores_at_once_and_switching_on_restores(evaluated):
    why = ask_why(evaluated)
    margin, arm = why.case.margin, why.case.cells[RIGHT_ARM].sum()
    why.selection.select(RIGHT_ARM)
    why.what_if.part_button.click()
    assert why.case.margin == pytest.approx(margin - arm, abs=1e-4)
    assert not why.heatmap.cells[RIGHT_ARM].any()
    evaluated.wait()
    assert [row[0] for row in evaluated.rows(why.what_if.table)] == ["As trained", "Switched off"]
    evaluated.click(why.what_if.restore_button)
    assert why.case.margin == pytest.approx(margin)


def test_overlapping_parts_follow_their_tick_at_any_time(evaluated):
    why, forearm = ask_why(evaluated), PART_INDEX["RightForeArm"]
    why.selection.select(RIGHT_ARM)
    why.what_if.part_button.click()
    for ticked in (True, False, True):
        why.what_if.overlaps.setChecked(ticked)
        assert why.what_if.off[forearm].all() == ticked
    why.selection.select(forearm)
    why.what_if.part_button.click()
    assert not why.what_if.off.any()


def test_a_whole_cell_is_described_by_what_its_clips_share(evaluated, evaluation, monkeypatch):
    why = ask_why(evaluated)
    clips = [clip for clip in evaluation.cell(SQUAT, SQUAT) if clip.take.subject == "Bo"]
    why.show_cell(evaluation, clips, clips[0])
    assert why.finding.text().endswith("All 2 clips are of subject Bo.")
    lost = property(lambda clip: 0.5 * (clip is clips[1]))
    monkeypatch.setattr(type(clips[0]), "lost_share", lost)
    why.show_cell(evaluation, clips[::-1], clips[1])
    assert why.finding.text().endswith("The body is partly lost in 1 of these 2 clips.")


def test_the_usual_keys_quit(user):
    user.press("Ctrl+Q")
    assert not user.bench.isVisible()


def test_retraining_gives_the_part_no_weight_in_any_fold(evaluated):
    why = ask_why(evaluated)
    why.selection.select(RIGHT_ARM)
    why.what_if.overlaps.setChecked(True)
    for control in (why.what_if.part_button, why.what_if.retrain_button, why.what_if.keep_button):
        evaluated.qtbot.wait(1)
        evaluated.click(control)
    kept = evaluated.bench.evaluation
    weights = np.array([model.skeleton.clip_weights for model in kept.models]).sum(axis=2)
    gone = [RIGHT_ARM, PART_INDEX["RightForeArm"], PART_INDEX["FullBody"]]
    assert not weights[:, gone].any()
    assert weights.sum(axis=1) == pytest.approx([1, 1, 1])
    assert "right arm" in kept.recipe.left_out


def test_the_report_holds_the_comparison_on_show(evaluated, evaluation, save_as, tmp_path):
    def report():
        path = save_as(tmp_path / "report.html")
        evaluated.press("Ctrl+E")
        return QTextDocumentFragment.fromHtml(path.read_text(encoding="utf-8")).toPlainText()

    why = ask_why(evaluated)
    assert "As trained" not in report()
    why.selection.select(RIGHT_ARM)
    evaluated.click(why.what_if.part_button)
    evaluated.click(why.what_if.retrain_button)
    text, rows = report(), evaluated.rows(why.what_if.table)
    assert "Without: right arm." in text
    assert f"Clips of {KICK} that were taken for {CLAP}" in text
    assert len(rows) == 3
    assert all("\n".join(row) in text for row in rows)
    evaluated.press("Ctrl+3")
    evaluated.bench.show_evaluation(replace(evaluation))
    assert "As trained" not in report()


def test_a_trained_model_is_saved_and_handed_on(user, original, save_as, tmp_path):
    user.open(original)
    path, handed = save_as(tmp_path / "moves.bvmodel"), []
    user.bench.model_ready.connect(handed.append)
    user.press("Ctrl+T")
    assert set(load_model(path).actions) == set(handed[0].actions) == {CLAP, KICK, SQUAT}


def test_names_stay_text_in_labels_and_tooltips(evaluated):
    why = ask_why(evaluated)
    assert why.finding.text().startswith(f"{CLAP} leads")
    named = [x for x in evaluated.bench.findChildren(QLabel) if "<" in x.text()]
    assert len(named) > 2
    assert all(x.textFormat() == Qt.TextFormat.PlainText for x in named)
    model = evaluated.bench.data.counts.model()
    tips = (model.index(row, 0).data(Qt.ItemDataRole.ToolTipRole) for row in range(3))
    assert {QTextDocumentFragment.fromHtml(x).toPlainText() for x in tips} == {CLAP, KICK, SQUAT}


def test_every_page_fits_a_laptop_screen(evaluated):
    for step in "12345":
        evaluated.press(f"Ctrl+{step}")
        least = evaluated.bench.minimumSizeHint()
        assert least.width() <= 1366
        assert least.height() <= 700


def test_every_tab_stop_shows_that_it_has_the_keys(evaluated):
    unmarked = []
    for step in range(1, 6):
        evaluated.press(f"Ctrl+{step}")
        unmarked += unmarked_tab_stops(evaluated.bench)
    assert unmarked == []


def test_the_heatmap_has_room_for_every_name(evaluated, monkeypatch):
    spare_px = []

    def measure(painter, area, text, *_):
        if text in [part.label for part in PARTS]:
            spare_px.append(area.width() - painter.fontMetrics().horizontalAdvance(text))

    monkeypatch.setattr("bioview.ui.heatmap.draw_text", measure)
    evaluated.press("Ctrl+5")
    evaluated.bench.grab()
    assert min(spare_px) >= 4
