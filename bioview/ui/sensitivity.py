"""One slider for each action, from strict to eager."""

from collections.abc import Mapping, Sequence

from PyQt6.QtCore import QSignalBlocker, Qt, pyqtSignal
from PyQt6.QtWidgets import QGridLayout, QSlider, QWidget

from bioview.ui import widgets

_STEPS = 20
_USUAL = 0.5


class SensitivityPanel(QWidget):
    changed = pyqtSignal(str, float)

    def __init__(self) -> None:
        super().__init__()
        self.sliders: dict[str, QSlider] = {}
        self._scroll = widgets.scrolling(QWidget())
        reset = widgets.button("Reset", self.reset, "Return to the thresholds that training set")
        advice = widgets.label("Right finds more. Left gives fewer false alarms.", "caption", True)
        footer = widgets.row(advice, reset)
        footer.setStretch(0, 1)
        self.setLayout(widgets.column(self._scroll, footer, margin=8))

    def set_actions(self, actions: Sequence[str]) -> None:
        self.sliders = {action: self._slider(action) for action in actions}
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 6, 0)
        grid.setVerticalSpacing(4)
        for row, (action, slider) in enumerate(self.sliders.items()):
            name = widgets.ElidedLabel(action)
            name.setMaximumWidth(150)
            grid.addWidget(name, row, 0)
            grid.addWidget(slider, row, 1)
        grid.setRowStretch(len(actions), 1)
        self._scroll.setWidget(widgets.holding(grid))

    def _slider(self, action: str) -> QSlider:
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(0, _STEPS)
        slider.setPageStep(2)
        slider.setValue(round(_USUAL * _STEPS))
        slider.setAccessibleName(action)
        slider.setToolTip(widgets.tip(f"How readily {action} is recognised"))
        slider.valueChanged.connect(lambda step: self.changed.emit(action, step / _STEPS))
        return slider

    def show_sensitivity(self, sensitivity: Mapping[str, float]) -> None:
        for action, slider in self.sliders.items():
            with QSignalBlocker(slider):
                slider.setValue(round(sensitivity.get(action, _USUAL) * _STEPS))

    def reset(self) -> None:
        for slider in self.sliders.values():
            slider.setValue(round(_USUAL * _STEPS))
