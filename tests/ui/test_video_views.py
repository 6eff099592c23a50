"""The video views, judged by the pixels that they paint from known values."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PyQt6.QtCore import QPoint, Qt

from bioview.core.body import Joint
from bioview.core.frame import Frame
from bioview.core.sight import Seeing, Sight
from bioview.recognition.analysis import Analysis, State
from bioview.ui import theme
from bioview.ui.video.order_parameters import OrderParametersView
from bioview.ui.video.picture import PictureView
from bioview.ui.video.prototypes import PrototypesView
from bioview.video.maps import DIRECTIONS
from bioview.video.overlays import NO_ARROWS, NO_STROKES, Prototype
from tests.ui.driver import scroll

ACTIONS = ("wave", "<b>kick", "squat")


def model(actions=ACTIONS):
    """Action n's one stroke is a horizontal bar from (180, 40 + 40n) to (220, 40 + 40n)."""
    bar = np.array([[0.5, 0.5, np.pi / 2, 0.8, 1]])
    video = SimpleNamespace(
        names=("form", "motion"),
        matched_strokes=lambda sight, action: np.array([[200, 40 + 40 * action, 0, 40, 1.0]]),
        prototypes=[
            Prototype(bar if n == 1 else NO_STROKES, NO_ARROWS) for n in range(len(actions))
        ],
    )
    return SimpleNamespace(actions=actions, video=video)


def analysis(memberships=(0.5, 0.8, 0.1), state=State.ACTION, actions=ACTIONS):
    values = np.array(memberships)
    return Analysis(0, state, actions, int(values.argmax()), values, values, {}, {}, None)


def frame():
    """Black, but for a red top left corner. Only the neck is seen, and all flows to the right."""
    picture = np.zeros((240, 320, 3), np.uint8)
    picture[:20, :20, 2] = 255
    joints_px = np.full((20, 2), np.nan)
    joints_px[[Joint.Head, Joint.ShoulderCenter]] = (100, 60), (100, 100)
    motion = np.zeros((4, 8, 8))
    motion[DIRECTIONS[:, 0].argmax(), 4, 4] = 8
    sight = Sight(
        (60, 30, 200, 190),
        joints_px,
        seeing=Seeing("pose", "default"),
        crop_px=(100, 150, 64, 64),
        motion=motion,
    )
    return Frame(0, picture=picture, sight=sight)


def rgb(widget, x, y):
    return np.array(widget.grab().toImage().pixelColor(round(x), round(y)).getRgb()[:3])


def lit(widget, x, y):
    return max(rgb(widget, x + dx, y + dy).max() for dx, dy in ((0, 0), (-1, -1))) > 100


def shown(qtbot, view):
    qtbot.addWidget(view)
    view.set_model(model())
    view.show_analysis(analysis())
    view.show()
    return view


class TestPicture:
    @pytest.fixture
    def view(self, qtbot):
        view = PictureView()
        view.canvas.setFixedSize(320, 240)
        view.show_frame(frame())
        return shown(qtbot, view)

    def test_the_picture_keeps_its_colours_and_is_mirrored_with_its_overlays(self, view):
        red, green, blue = rgb(view.canvas, 10, 10)
        assert red > 150 > green == blue
        assert lit(view.canvas, 60, 120)
        view.set_mirrored(True)
        assert [lit(view.canvas, x, 10) for x in (10, 310)] == [False, True]
        assert [lit(view.canvas, x, 80) for x in (200, 120, 220)] == [False, True, True]

    @pytest.mark.parametrize(
        ("switch", "point"), [("pose", (100, 80)), ("strokes", (200, 80)), ("flow", (146, 186))]
    )
    def test_each_overlay_has_its_switch(self, qtbot, view, switch, point):
        assert lit(view.canvas, *point)
        qtbot.mouseClick(getattr(view, switch), Qt.MouseButton.LeftButton)
        assert not lit(view.canvas, *point)

    def test_strokes_follow_the_best_action_and_go_at_rest(self, view):
        assert "Gabor strokes of <b>kick" in view.caption.text()
        view.show_analysis(analysis((0.9, 0.1, 0.1)))
        assert [lit(view.canvas, 200, y) for y in (40, 80)] == [True, False]
        view.show_analysis(analysis(state=State.REST))
        assert not len(view.canvas.strokes)
        assert "No movement" in view.caption.text()

    def test_an_analysis_of_the_last_model_is_not_drawn_with_the_next(self, view):
        view.set_model(model(("clap",)))
        assert not len(view.canvas.strokes)

    @pytest.mark.parametrize(("mirrored", "x_px"), [(False, 50), (True, 270)])
    def test_a_click_is_reported_in_the_pictures_own_pixels(self, qtbot, view, mirrored, x_px):
        view.canvas.setFixedSize(640, 600)
        view.set_mirrored(mirrored)
        with qtbot.assertNotEmitted(view.picked):
            qtbot.mouseClick(view.canvas, Qt.MouseButton.LeftButton, pos=QPoint(100, 30))
        with qtbot.waitSignal(view.picked) as signal:
            qtbot.mouseClick(view.canvas, Qt.MouseButton.LeftButton, pos=QPoint(100, 260))
        assert signal.args == pytest.approx([x_px, 100])

    def test_a_close_up_looks_at_the_performer_and_clicks_still_land(self, qtbot, view):
        view.show_frame(replace(frame(), sight=Sight((180, 80, 40, 80))))
        scroll(view.canvas, QPoint(5, 5), 8)
        assert view.canvas.to_view().m11() > 3
        with qtbot.waitSignal(view.picked) as signal:
            qtbot.mouseClick(view.canvas, Qt.MouseButton.LeftButton, pos=QPoint(160, 120))
        assert signal.args == pytest.approx([200, 120])

    def test_bystanders_are_drawn(self, view):
        plain, seen = view.canvas.grab().toImage(), frame()
        view.show_frame(replace(seen, sight=replace(seen.sight, others_px=((5, 50, 40, 150),))))
        assert plain != view.canvas.grab().toImage()

    def test_it_says_why_there_is_nothing_to_draw(self, view):
        view.set_model(SimpleNamespace(actions=ACTIONS, video=None))
        view.show_frame(replace(frame(), sight=Sight((1, 1, 9, 9))))
        assert view.strokes.isHidden() and view.flow.isHidden()
        assert view.caption.text() == "No pose model: box from motion"
        view.show_frame(replace(frame(), sight=Sight(None)))
        assert view.caption.text() == "No person found."
        view.show_frame(Frame(0))
        assert "no picture" in view.canvas.message


class TestPrototypes:
    @pytest.fixture
    def view(self, qtbot):
        view = PrototypesView()
        view.resize(400, 250)
        return shown(qtbot, view)

    def test_each_action_has_its_own_tile_and_the_recognised_one_a_frame(self, view):
        tiles = [view.tile(n) for n in range(3)]
        assert [lit(view, t.center().x(), t.center().y()) for t in tiles] == [False, True, False]
        assert [lit(view, t.left(), t.center().y()) for t in tiles] == [False, True, False]
        view.show_analysis(analysis(state=State.UNKNOWN))
        assert not lit(view, tiles[1].left(), tiles[1].center().y())
        assert view.tooltip_at(tiles[2].center()).startswith("squat")

    @pytest.mark.parametrize("count", [1, 10, 60])
    def test_every_tile_fits(self, view, count):
        view.set_model(model(tuple(map(str, range(count)))))
        tiles = [view.tile(n).toRect() for n in range(count)]
        assert all(view.rect().contains(tile.adjusted(0, 0, 0, 14)) for tile in tiles)
        assert not any(a.intersects(b) for n, a in enumerate(tiles) for b in tiles[:n])

    def test_a_skeleton_model_has_none(self, view):
        view.set_model(SimpleNamespace(actions=ACTIONS, video=None))
        assert "skeletons alone" in view.message


class TestOrderParameters:
    @pytest.fixture
    def view(self, qtbot):
        view = OrderParametersView()
        view.resize(300, 250)
        return shown(qtbot, view)

    def test_the_best_action_rises_and_the_others_die_out(self, view):
        assert view.curves[0] == pytest.approx(np.array([0.5, 0.8, 0.1]) / np.sqrt(0.9))
        assert view.curves[-1] == pytest.approx([0, 1, 0], abs=0.01)
        assert rgb(view, 165, 10) == pytest.approx(theme.action_colour(1).getRgb()[:3], abs=25)

    @pytest.mark.parametrize(
        ("given", "words"),
        [
            (analysis(state=State.REST), "At rest"),
            (analysis(state=State.NOBODY), "Nobody"),
            (analysis((0.0, 0.0, 0.0), State.UNKNOWN), "zero"),
            (None, "Waiting"),
        ],
    )
    def test_it_says_why_nothing_competes(self, view, given, words):
        view.show_analysis(given)
        assert words in view.message
