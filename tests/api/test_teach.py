import shutil
from dataclasses import replace

import numpy as np
import pytest

from bioview.api import teach
from bioview.api.inputs import open_model
from bioview.api.teach_lesson import Lesson
from bioview.core.errors import BioviewError
from bioview.core.files import home_folder
from bioview.formats.joint_table import write_joint_table
from bioview.recognition.deciding import analyse_clip
from bioview.recognition.events import find_events
from bioview.recognition.teaching_rounds import Example
from bioview.sources.synthetic import ACTIONS, stream

VISITOR = 6


def example(action, move, seed=0):
    take = stream([move], VISITOR, seed, gap_s=(0.9, 1))
    return Example(action, take.recording, take.labels[0].start_s, take.labels[0].end_s)


def lesson_of(name, repeats=3, base=None, **moves):
    lesson = Lesson(name, base)
    for number, (action, move) in enumerate(moves.items()):
        for seed in range(repeats):
            lesson.add(example(action, move, 10 * number + seed))
    return lesson


def files_at_home():
    return [path for path in home_folder().rglob("*") if path.is_file()]


def test_a_take_is_on_disk_at_once_and_is_the_skeleton_alone():
    lesson = Lesson("Zoë / <b>")
    assert files_at_home() == []
    made = example("=1+1", "swipe")
    crowded = replace(made.recording, others_m=made.recording.joints_m[:][:, None])
    lesson.add(replace(made, recording=crowded))
    (reopened,) = teach.lessons()
    assert (reopened.name, reopened.counts) == ("Zoë / <b>", {"=1+1": 1})
    saved = reopened.recording(reopened.contents.takes[0])
    assert np.allclose(saved.joints_m[:], made.recording.joints_m[:], atol=1e-3)
    assert saved.pictures is None and saved.others_m is None


def test_a_file_that_the_lessons_data_set_skips_is_named(tmp_path, caplog):
    (tmp_path / "bow").mkdir()
    write_joint_table(example("bow", "squat").recording, tmp_path / "bow/good.csv")
    (tmp_path / "bow/blank.csv").touch()
    taught = teach.teach(lesson_of("Ada", 2, str(tmp_path), left="swipe"))
    assert set(taught.model.actions) == {"bow", "left"}
    assert "blank.csv is empty" in caplog.text


def test_each_edit_is_saved_and_undone_in_turn():
    lesson = lesson_of("Ada", repeats=2, left="swipe")
    first, second = lesson.contents.takes
    history = [lesson.contents]
    for edit in (
        lambda: lesson.keep([first], False),
        lambda: lesson.trim(second, 1.0, 2.0),
        lambda: lesson.rename_action("left", "  next  slide "),
    ):
        edit()
        history.append(teach.lessons()[0].contents)
    assert history[-1].takes[1] == replace(second, action="next slide", start_s=1.0, end_s=2.0)
    assert lesson.counts == {"next slide": 1}
    for earlier in history[-2::-1]:
        lesson.undo()
        assert teach.lessons()[0].contents == earlier
    lesson.undo()
    assert [path.name for path in lesson.folder.glob("*.bvrec")] == [first.file]


def test_a_taught_model_spots_new_performances_and_nothing_else():
    lesson_of("Ada", left="swipe", stop="t_pose", shove="push", again="circle")
    taught = teach.teach("ada")
    script = ["push", "t_pose", "rest", "squat", "circle", "kick", "swipe"]
    events = find_events(taught.model, stream(script, VISITOR, 99).recording)
    assert [event.action for event in events] == ["shove", "stop", "again", "left"]
    assert taught.warnings == ()


def actions_in(model, *script):
    return [event.action for event in find_events(model, stream(script, VISITOR, 99).recording)]


def test_new_actions_join_the_starters_and_the_saved_model_explains_them(tmp_path):
    lesson = lesson_of("Ada", base="starter", stop="t_pose", again="circle")
    teach.teach(lesson, path := tmp_path / "ada.bvmodel")
    model = open_model(path)
    assert set(model.actions[:9]) == set(ACTIONS) and model.actions[9:] == ("stop", "again")
    assert actions_in(model, "wave", "t_pose", "squat", "circle") == [
        "wave",
        "stop",
        "squat",
        "again",
    ]
    analysis = analyse_clip(model, example("again", "circle", 77).recording)
    assert analysis.action == "again" and "arm" in analysis.explanation.reason(analysis.best)


def test_a_false_alarm_of_the_starter_is_unlearned_and_the_rest_is_kept():
    lesson = Lesson("Ada")
    assert actions_in(teach.teach(lesson).model, "squat", "wave") == ["squat", "wave"]
    lesson.add(example(None, "squat"))
    assert actions_in(teach.teach(lesson).model, "squat", "wave") == ["wave"]


def test_a_lesson_keeps_its_own_copy_of_a_model_that_it_adds_to():
    earlier = teach.teach(lesson_of("Bo", up="hands_up", left="swipe")).model
    teach.forget("Bo")
    lesson_of("Ada", base=earlier, again="circle")
    model = teach.teach("Ada").model
    assert actions_in(model, "swipe", "circle", "hands_up") == ["left", "again", "up"]
    teach.forget("Ada")
    assert files_at_home() == []


def test_alike_actions_and_unreadable_takes_are_named_and_dropped_ones_left_out():
    lesson = lesson_of("Ada", one="circle", two="circle", three="push")
    takes = lesson.contents.takes
    lesson.keep(takes[6:], False)
    (lesson.folder / takes[0].file).write_bytes(b"")
    taught = teach.teach(lesson)
    assert taught.model.actions == ("one", "two")
    alike, unread = taught.warnings
    assert "“one” and “two” are too alike" in alike and "arm" in alike
    assert takes[0].file in unread


def test_a_copy_of_the_starters_wave_is_too_alike_and_a_new_move_is_not():
    (alike,) = teach.teach(lesson_of("Ada", base="starter", hello="wave", left="swipe")).warnings
    assert "“hello” and “wave” are too alike" in alike and "arm" in alike


def test_forgetting_removes_the_visitor_and_their_models_and_nothing_else(tmp_path):
    other = lesson_of("Bo", repeats=1, up="hands_up")
    before = files_at_home()
    lesson = lesson_of("Ada", repeats=1, left="swipe")
    made, replaced = tmp_path / "ada.bvmodel", tmp_path / "since-replaced.bvmodel"
    teach.save(lesson, teach.teach("Ada", made).model, replaced)
    assert open_model(made).actions == ("left",)
    replaced.write_bytes(b"something else")
    assert teach.forget("ADA") == [made, lesson.folder]
    assert list(tmp_path.iterdir()) == [replaced]
    assert sorted(files_at_home()) == sorted(before)
    with pytest.raises(BioviewError, match="forgotten"):
        lesson.add(example("left", "swipe"))
    assert teach.forget_all() == [other.folder]
    assert files_at_home() == []


def test_a_damaged_lesson_is_refused_but_can_be_forgotten():
    lesson = lesson_of("Ada", repeats=1, left="swipe")
    (lesson.folder / "models").mkdir()
    (lesson.folder / "models" / "note.json").write_text("{")
    (lesson.folder / "lesson.json").write_text('{"name": "Ada", "takes": [{"fi')
    (damaged,) = teach.lessons()
    with pytest.raises(BioviewError, match=r"lesson\.json is missing or damaged"):
        teach.teach(damaged.name)
    assert teach.forget(damaged.name) == [lesson.folder]


def test_refusals_say_what_to_do(tmp_path):
    lesson = lesson_of("Ada", repeats=1, left="swipe")
    (existing := tmp_path / "model.bvmodel").write_bytes(b"precious")
    with pytest.raises(BioviewError, match="--force"):
        teach.teach("Ada", existing)
    with pytest.raises(BioviewError, match="Choose from: Ada"):
        teach.forget("Bo")
    with pytest.raises(BioviewError, match="Trim less"):
        lesson.trim(lesson.contents.takes[0], 1, 1.1)
    with pytest.raises(BioviewError, match="A name needs"):
        lesson.rename_action("left", " ")
    lesson.keep(lesson.contents.takes, False)
    with pytest.raises(BioviewError, match="Teach one first"):
        teach.teach(lesson)
    assert existing.read_bytes() == b"precious"


def test_a_lesson_adds_to_a_folder_of_labelled_recordings(tmp_path):
    earlier = lesson_of("Bo", up="hands_up")
    shutil.copytree(
        earlier.folder, tmp_path / "data" / "up", ignore=shutil.ignore_patterns("*.json")
    )
    lesson = lesson_of("Ada", left="swipe")
    lesson.build_on(str(tmp_path / "data"))
    assert teach.teach(lesson).model.actions == ("left", "up")
