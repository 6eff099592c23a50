"""The heatmap, with the switches for what it shows and which action is explained."""

from collections.abc import Sequence

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QButtonGroup, QComboBox, QWidget

from bioview.ui import widgets
from bioview.ui.heatmap import Heatmap
from bioview.ui.question import Question
from bioview.ui.selection import Selection

_FIRST_ACTIONS = ("best action",)
_FIRST_RIVALS = ("all others", "the runner-up")


class HeatmapPanel(QWidget):
    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self.heatmap = Heatmap(selection)
        self.question = Question()
        self.live = widgets.chip("Live", "What each part adds to the score now (W)", checked=True)
        self.weights = widgets.chip("Weights", "What MKL learned to rely on (W)")
        self.bars = widgets.chip("3D", "Draw bars in place of an image (B)")
        self.controls = widgets.holding(widgets.row(self.live, self.weights, self.bars, spacing=2))
        modes = QButtonGroup(self)
        modes.addButton(self.live)
        modes.addButton(self.weights)
        self.bars.toggled.connect(self.heatmap.set_bars)
        self.action = self._chooser("The action that the limbs, the parts and this map explain")
        self.versus = self._chooser("Show what speaks for that action and not for this one")
        against = widgets.label("against", "caption")
        choosers = widgets.row(self.action, against, self.versus)
        choosers.setStretchFactor(self.action, 5)
        choosers.setStretchFactor(self.versus, 4)
        choosers.setContentsMargins(8, 0, 8, 0)
        self.setLayout(widgets.column(choosers, self.heatmap, spacing=3))
        self.set_actions(())

    def _chooser(self, tooltip: str) -> QComboBox:
        chooser = QComboBox()
        chooser.setToolTip(tooltip)
        chooser.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        chooser.setMinimumContentsLength(6)
        chooser.setMaxVisibleItems(24)
        chooser.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        chooser.currentIndexChanged.connect(self._on_chosen)
        return chooser

    def set_actions(self, actions: Sequence[str]) -> None:
        for chooser, firsts in ((self.action, _FIRST_ACTIONS), (self.versus, _FIRST_RIVALS)):
            chooser.clear()
            chooser.addItems(firsts)
            for action in actions:
                chooser.addItem(action, action)

    def explain(self, action: str) -> None:
        """Stay on one action, or follow the recognised one again if it was that already."""
        same = action == self.question.action
        self.action.setCurrentIndex(0 if same else self.action.findData(action))

    def switch_quantity(self) -> None:
        (self.live if self.weights.isChecked() else self.weights).setChecked(True)

    def _on_chosen(self) -> None:
        runner_up = self.versus.currentIndex() == 1
        self.question = Question(self.action.currentData(), self.versus.currentData(), runner_up)
