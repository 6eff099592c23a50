"""The dictionary of Gabor wavelets (Yousefi and Loo, section 3.1), and a crop's answer to it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bioview.core.arrays import Floats
from bioview.video.maps import ANGLES, CROP_PX

STRIDE_PX = 2
CELLS = CROP_PX // STRIDE_PX
WAVELENGTHS_PX = (4.0, 7.0)

_RADIUS_PX = 6
_SATURATION = 6.0
_NOISE_ENERGY = 4.0


def wavelet(wavelength_px: float, angle: float) -> np.ndarray:
    """A cosine and a sine as one complex kernel; each has zero mean and unit length."""
    y, x = np.mgrid[-_RADIUS_PX : _RADIUS_PX + 1, -_RADIUS_PX : _RADIUS_PX + 1] / wavelength_px
    along, across = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
    envelope = np.exp(-0.5 * ((across / 0.35) ** 2 + (along / 0.5) ** 2))
    wave = np.exp(2j * np.pi * across)
    kernel = envelope * (wave - np.average(wave, weights=envelope))
    return kernel.real / np.linalg.norm(kernel.real) + 1j * kernel.imag / np.linalg.norm(
        kernel.imag
    )


DICTIONARY = np.array([[wavelet(length, angle) for angle in ANGLES] for length in WAVELENGTHS_PX])
"""Scales x angles x rows x columns."""
_BANK = np.array([DICTIONARY.real, DICTIONARY.imag], np.float32).reshape(-1, DICTIONARY[0, 0].size)


def energies(crop: Floats) -> Floats:
    """Equation 2, squared and summed over both phases: scales x angles x CELLS x CELLS."""
    # Averaging neighbours centres the samples in their cells, so a mirror image maps cell to cell.
    centred = (crop[:-1, :-1] + crop[1:, :-1] + crop[:-1, 1:] + crop[1:, 1:]) * np.float32(0.25)
    windows = sliding_window_view(np.pad(centred, _RADIUS_PX, "edge"), DICTIONARY.shape[2:])
    patches = windows[::STRIDE_PX, ::STRIDE_PX].reshape(CELLS * CELLS, -1)
    responses = (_BANK @ patches.T).reshape(2, *DICTIONARY.shape[:2], CELLS, CELLS)
    return responses[0] ** 2 + responses[1] ** 2


def whitened(energy: Floats) -> Floats:
    """The paper's psi, from 0 to 1: each scale is divided by its mean, and then saturates."""
    mean = energy.mean(axis=(1, 2, 3), keepdims=True) + _NOISE_ENERGY
    return np.tanh(energy / (_SATURATION * mean))
