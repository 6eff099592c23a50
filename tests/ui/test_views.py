"""The painted views on their own, checked by what they put on the screen."""

import numpy as np
import pytest
from PyQt6.QtCore import QPoint, QPointF, Qt

from bioview.core.body import BONES, Joint, nobody
from bioview.core.events import Event, Label
from bioview.core.parts import PART_INDEX, PARTS, spans
from bioview.sources.synthetic import clip, performer
from bioview.ui import part_tree, theme
from bioview.ui.canvas import clock, round_up
from bioview.ui.event_log import EventLog
from bioview.ui.heatmap import Heatmap
from bioview.ui.hierarchy_view import HierarchyView
from bioview.ui.selection import Selection
from bioview.ui.skeleton_view import SkeletonView
from bioview.ui.timeline import Timeline
from tests.ui.driver import scroll

LEFT = Qt.MouseButton.LeftButton
RIGHT_FOREARM, LEFT_SHIN = PART_INDEX["RightForeArm"], PART_INDEX["LeftLeg"]


@pytest.fixture(scope="module")
def body():
    """Facing the sensor, with the arms held out."""
    joints_m = clip("t_pose", performer(0, turn_deg=0, noise=0)).recording.joints_m[:]
    return joints_m[np.nanargmax(joints_m[:, Joint.HandRight, 0])]


@pytest.fixture
def show(qtbot):
    def shown(view, width=420, height=420):
        qtbot.addWidget(view)
        view.resize(width, height)
        view.show()
        return view

    return shown


def colour_at(view, point):
    return view.grab().toImage().pixelColor(point)


def is_orange(colour):
    return colour.red() > colour.blue() + 80


def is_blue(colour):
    return colour.blue() > colour.red() + 70


def middle_of(view, body, first, second):
    return QPointF(*view.project(body[[first, second]]).mean(axis=0)[:2]).toPoint()


def test_the_tree_has_every_part_once_beneath_a_true_parent():
    assert sorted(part_tree.ROWS) == list(range(23))
    for part, parent in list(part_tree.PARENT_OF.items())[1:]:
        assert PARTS[part].name in PARTS[parent].children


def test_sharing_among_bones_keeps_the_sum_and_stays_inside_the_part():
    by_part = np.random.default_rng(0).normal(size=23)
    assert part_tree.by_bone(by_part).sum() == pytest.approx(by_part.sum())
    touched = np.flatnonzero(part_tree.by_bone(np.eye(23)[LEFT_SHIN]))
    assert [BONES[bone] for bone in touched] == [(Joint.KneeLeft, Joint.AnkleLeft)]


def test_limbs_take_the_colour_of_their_contribution(show, body):
    view = show(SkeletonView())
    view.show_body(body)
    view.show_contributions(2 * np.eye(23)[RIGHT_FOREARM] - np.eye(23)[LEFT_SHIN])
    assert is_orange(colour_at(view, middle_of(view, body, Joint.ElbowRight, Joint.WristRight)))
    assert is_blue(colour_at(view, middle_of(view, body, Joint.KneeLeft, Joint.AnkleLeft)))
    assert not is_orange(colour_at(view, middle_of(view, body, Joint.ElbowLeft, Joint.WristLeft)))


def test_the_right_hand_is_on_the_viewers_left_until_mirrored(show, body):
    view = show(SkeletonView())
    view.show_body(body)
    points = view.project(body)
    assert points[Joint.HandRight, 0] < points[Joint.HandLeft, 0]
    assert points[Joint.Head, 1] < points[Joint.FootLeft, 1]
    view.set_mirrored(True)
    assert view.project(body)[:, 0] == pytest.approx(view.width() - points[:, 0])


def test_nearer_joints_are_drawn_larger(show, body):
    view = show(SkeletonView())
    view.show_body(body)
    near, far = view.project(body[0] + np.array([[0, 0, -0.5], [0, 0, 0.5]]))
    assert near[2] > far[2]


@pytest.mark.parametrize(("scale", "shift_m"), [(1, 0), (0.55, 0), (1, 40), (1.3, -7)])
def test_any_body_anywhere_is_framed(show, body, scale, shift_m):
    view = show(SkeletonView(), 300, 260)
    view.show_body(moved := body * scale + shift_m)
    points = view.project(moved)[:, :2]
    assert (points > 0).all() and (points < [300, 260]).all()
    assert np.ptp(points[:, 1]) > 130


def test_orbit_zoom_and_reset(show, body, qtbot):
    view = show(SkeletonView())
    view.show_body(body)
    before = view.project(body)
    qtbot.mousePress(view, LEFT, pos=QPoint(20, 20))
    qtbot.mouseMove(view, QPoint(130, 20))
    qtbot.mouseRelease(view, LEFT, pos=QPoint(130, 20))
    assert np.abs(view.project(body) - before)[Joint.HandRight, 0] > 15
    scroll(view, QPoint(20, 20), 3)
    assert np.ptp(view.project(body)[:, 1]) > 1.2 * np.ptp(before[:, 1])
    qtbot.mouseDClick(view, LEFT, pos=QPoint(20, 20))
    assert view.project(body) == pytest.approx(before)


def test_lost_joints_leave_the_rest_drawn(show, body):
    view = show(SkeletonView())
    view.show_body(nobody(), trail_m=nobody(5))
    empty = view.grab().toImage()
    upper = body.copy()
    upper[Joint.HipLeft :] = np.nan
    view.show_body(upper, nobody(1), np.array([nobody(), upper, upper]))
    forearm = middle_of(view, upper, Joint.ElbowRight, Joint.WristRight)
    assert colour_at(view, forearm).lightness() > empty.pixelColor(forearm).lightness() + 50


def test_a_bystander_is_dimmed_in_view_and_can_be_clicked(show, body, qtbot):
    view = show(SkeletonView())
    others_m = np.array([nobody(), body + np.array([1.8, 0, 0.3])])
    view.show_body(body, others_m)
    theirs, ours = (middle_of(view, each, 0, Joint.Spine) for each in (others_m[1], body))
    assert view.rect().contains(theirs)
    shades = [colour_at(view, point).lightness() for point in (QPoint(1, 1), theirs, ours)]
    assert shades[0] < shades[1] < shades[2]
    with qtbot.waitSignal(view.bystander_clicked) as clicked:
        qtbot.mouseClick(view, LEFT, pos=theirs)
    assert clicked.args == [1]


def test_a_selection_in_one_view_shows_in_the_others(show, body, qtbot):
    selection = Selection()
    skeleton, tree, heatmap = (show(v(selection)) for v in (SkeletonView, HierarchyView, Heatmap))
    skeleton.show_body(body)
    unselected = [view.grab().toImage() for view in (skeleton, tree, heatmap)]
    qtbot.mouseClick(heatmap, LEFT, pos=heatmap.grid().cell(LEFT_SHIN, 2).center().toPoint())
    assert (selection.part, selection.span) == (LEFT_SHIN, 2)
    for view, before in zip((skeleton, tree, heatmap), unselected, strict=True):
        assert view.grab().toImage() != before
    qtbot.mouseClick(
        skeleton, LEFT, pos=middle_of(skeleton, body, Joint.ElbowRight, Joint.WristRight)
    )
    assert (selection.part, selection.span) == (RIGHT_FOREARM, None)
    qtbot.mouseClick(tree, LEFT, pos=tree.row_rect(RIGHT_FOREARM).center().toPoint())
    assert selection.part is None


@pytest.mark.parametrize("scales", [3, 4, 5])
def test_each_cell_of_the_heatmap_is_where_it_is_drawn(show, scales):
    view, windows = show(Heatmap(), 380, 340), spans(scales)
    cells = np.zeros((23, len(windows)))
    cells[RIGHT_FOREARM, -1], cells[LEFT_SHIN, 1] = 0.2, -0.15
    view.show_cells(cells, windows, "Contribution", signed=True)
    centres = {cell: view.grid().cell(*cell).center() for cell in np.ndindex(cells.shape)}
    assert all(view.cell_at(point) == cell for cell, point in centres.items())
    assert is_orange(colour_at(view, centres[RIGHT_FOREARM, len(windows) - 1].toPoint()))
    assert is_blue(colour_at(view, centres[LEFT_SHIN, 1].toPoint()))
    assert "Left shin (LeftLeg), in the first half" in view.tooltip_at(centres[LEFT_SHIN, 1])


def test_a_3d_bar_rises_with_its_weight_and_is_picked_by_its_top(show):
    view, weights = show(Heatmap()), np.zeros((23, 31))
    weights[LEFT_SHIN, 4] = 1
    view.show_cells(weights, spans(5), "Weight", signed=False)
    view.set_bars(True)
    top = view.grid().bar(LEFT_SHIN, 4, 1)[2].boundingRect().center()
    assert top.y() < view.grid().cell(LEFT_SHIN, 4).top() - 20
    assert colour_at(view, top.toPoint()).lightness() > 120
    assert view.cell_at(top) == (LEFT_SHIN, 4)


def test_the_timeline_scrubs_zooms_and_names_what_is_under_the_pointer(show, qtbot):
    view = show(Timeline(), 800, 60)
    label, event = Label("wave", 10, 14), Event("wave", 11, 14, 12, 0.9, "mostly the neck")
    view.set_range(0, 40)
    view.show_labels([label])
    view.show_events([event])
    assert [view.item_at(view.label_rect(item).center()) for item in (label, event)] == [
        label,
        event,
    ]
    assert "mostly the neck" in view.tooltip_at(view.label_rect(event).center())
    pointer = QPoint(round(view.x_of(30)), 30)
    scroll(view, pointer, 6)
    assert view.view_s[0] > 15
    with qtbot.waitSignal(view.scrubbed) as scrubbed:
        qtbot.mouseClick(view, LEFT, pos=pointer)
    assert scrubbed.args[0] == pytest.approx(30, abs=0.06)


def test_a_crowded_timeline_is_painted_from_end_to_end(show):
    view = show(Timeline(), 800, 60)
    view.set_range(0, 6000)
    view.set_actions(["wave"])
    view.show_events([Event("wave", at, at + 1, at, 0.9) for at in range(0, 6000, 2)])
    picture, lane = view.grab().toImage(), view.lane_rect(1).toRect()
    row = [picture.pixelColor(x, lane.center().y()) for x in range(lane.left() + 5, lane.right())]
    assert np.mean([colour == theme.action_colour(0) for colour in row]) > 0.9


def test_the_log_keeps_its_selection_as_events_arrive(show):
    log = show(EventLog())
    events = [Event(name, at, at + 1, at, 0.5) for at, name in enumerate(("<b>a</b>", "b", "c"))]
    log.rows.set_events(events[:2])
    log.table.selectRow(1)
    log.rows.set_events(events)
    assert log.rows.at(log.table.currentIndex()) == events[0]
    assert "&lt;b&gt;" in log.rows.index(2, 1).data(Qt.ItemDataRole.ToolTipRole)


@pytest.mark.parametrize(
    ("time_s", "text"), [(0, "0:00.0"), (65.34, "1:05.3"), (59.97, "1:00.0"), (3725, "1:02:05.0")]
)
def test_clock(time_s, text):
    assert clock(time_s) == text


@pytest.mark.parametrize(("value", "limit"), [(0, 1), (0.3, 0.3), (0.31, 0.5), (82, 100)])
def test_round_up(value, limit):
    assert round_up(value) == pytest.approx(limit)


def test_for_and_against_stay_apart_without_red_or_green_cones():
    # Viénot, Brettel and Mollon (1999), on linear RGB.
    protan = [[0.112, 0.888, 0], [0.112, 0.888, 0], [0.004, -0.004, 1]]
    deutan = [[0.293, 0.707, 0], [0.293, 0.707, 0], [-0.022, 0.022, 1]]
    pair = np.array([theme.FOR.getRgbF()[:3], theme.AGAINST.getRgbF()[:3]]) ** 2.2
    for eye in (protan, deutan):
        assert np.linalg.norm(np.subtract(*(pair @ np.transpose(eye)))) > 0.8


def test_twenty_actions_have_twenty_colours():
    assert len({theme.action_colour(index).name() for index in range(20)}) == 20
