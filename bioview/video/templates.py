"""Active basis templates as data. `active_basis` learns and matches them."""

from dataclasses import dataclass

import numpy as np

from bioview.core.arrays import Floats, Ints
from bioview.video.gabor import CELLS, WAVELENGTHS_PX
from bioview.video.maps import ANGLES, CROP_PX


@dataclass(frozen=True, eq=False)
class Templates:
    elements: Ints
    """Templates x elements x 4: the scale, angle, row and column of each wavelet."""
    weights: Floats
    """Templates x elements: the deltas of equation 3."""
    normalisers: Floats
    """For each template, the sum of equation 3's log Phi."""

    def strokes(self, template: int) -> Floats:
        return as_strokes(self.elements[template], self.weights[template])


def as_strokes(elements: Ints, strengths: Floats) -> Floats:
    """Rows as in `overlays.Prototype`."""
    scales, angles, rows, columns = elements.T
    lengths = 1.3 * np.array(WAVELENGTHS_PX)[scales] / CROP_PX
    strengths = strengths / max(strengths.max(), 1e-9)
    places = (np.column_stack([columns, rows]) + 0.5) / CELLS
    return np.column_stack([places, ANGLES[angles], lengths, strengths])
