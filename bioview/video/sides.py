"""Left and right: people do an action on either side, unless the side is what names it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.sight import Sight
from bioview.video.glimpses import Example, Glimpses, evenly
from bioview.video.maps import mirrored_form, mirrored_motion

_MOST_EXAMPLES, _MOST_FRAMES = 40, 40
_TWINS = 0.7


def has_mirrored_pair(examples: Sequence[Example], action_count: int) -> bool:
    """Whether two actions differ mainly in their side, as a left and a right punch do."""
    means = [
        np.mean([_signature(each) for each in _some(examples, action)], axis=0)
        for action in range(action_count)
    ]

    def are_twins(first: Floats, second: Floats) -> bool:
        image = mirrored_motion(first)
        apart = min(np.linalg.norm(first - second), np.linalg.norm(first - image))
        return bool(np.linalg.norm(image - second) < _TWINS * apart)

    return any(are_twins(*pair) for pair in combinations(means, 2))


def facing_alike(examples: Sequence[Example], action: int) -> list[Example]:
    """A sample of an action's examples, mirrored where needed so that all use the same side."""
    aligned, total = [], np.zeros(())
    for example in _some(examples, action):
        signature = _signature(example)
        image = mirrored_motion(signature)
        turn = np.sum(total * image) > np.sum(total * signature)
        total = total + (image if turn else signature)
        aligned.append(_mirrored(example) if turn else example)
    return aligned


def _some(examples: Sequence[Example], action: int) -> list[Example]:
    own = [example for example in examples if example.action == action]
    chosen = (own[index] for index in evenly(np.arange(len(own)), _MOST_EXAMPLES))
    return [replace(example, rows=evenly(example.rows, _MOST_FRAMES)) for example in chosen]


def _signature(example: Example) -> Floats:
    """Where and which way the example moves, with unit length."""
    mean = np.sqrt(np.array([sight.motion for sight in example.sights], np.float32)).mean(axis=0)
    return mean / (np.linalg.norm(mean) + 1e-6)


def _mirrored(example: Example) -> Example:
    def image(sight: Sight) -> Sight:
        assert sight.form is not None and sight.motion is not None and sight.crop_px
        left, top, side, _ = sight.crop_px
        form, motion = mirrored_form(sight.form), mirrored_motion(sight.motion)
        return replace(sight, form=form, motion=motion, crop_px=(-left - side, top, side, side))

    glimpses = Glimpses(example.glimpses.time_s[example.rows], tuple(map(image, example.sights)))
    return replace(example, glimpses=glimpses, rows=np.arange(len(glimpses)))
