"""Scaling pictures."""

import math

import cv2

from bioview.core.arrays import Picture

LARGEST_PIXELS = 640 * 480


def shrunk(picture: Picture, pixels: int = LARGEST_PIXELS) -> Picture:
    """The picture with its shape kept and at most so many pixels."""
    height, width = picture.shape[:2]
    scale = math.sqrt(pixels / (height * width))
    if scale >= 1:
        return picture
    return resized(picture, max(int(width * scale), 1), max(int(height * scale), 1))


def resized(picture: Picture, width: int, height: int) -> Picture:
    """Halve, then interpolate: nearly as clean as averaging areas, and several times quicker."""
    while picture.shape[1] >= 2 * width and picture.shape[0] >= 2 * height:
        half = (picture.shape[1] // 2, picture.shape[0] // 2)
        picture = cv2.resize(picture, half).astype(picture.dtype, copy=False)
    return cv2.resize(picture, (width, height)).astype(picture.dtype, copy=False)
