"""Training Yousefi and Loo's pathways, in both scenarios (sections 3.6 and 4.3 to 4.5)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bioview.core.arrays import Bools, Floats, Ints
from bioview.core.evidence import membership
from bioview.core.progress import Progress, tracked
from bioview.video.active_basis import Templates, shared_sketch, weighed
from bioview.video.glimpses import Example, can_be_held_out, evenly, held_out_groups
from bioview.video.maps import pooled
from bioview.video.options import VideoOptions
from bioview.video.paper_pathways import (
    FlowPathway,
    TemplatePathway,
    attended,
    four_flows,
    template_responses,
)
from bioview.video.qpso import minimise
from bioview.video.synergetic import melt, normalised

SNIPPETS, KEY_FRAMES = 5, 4
ATTENTION_LIMITS = (0.8, 1.2)

_MOST_SKETCHED = 16
_MOST_MELTED, _MOST_ATTENDED = 2400, 600
_FOLDS = 5
_REJECTED_SHARE = 0.2
"""Of an action's own frames, those below its threshold."""


def fit_flows(aligned: Sequence[Sequence[Example]], either_side: bool) -> FlowPathway:
    """`aligned` has each action's examples, all facing the same way."""
    flows = [np.array([four_flows(s) for e in each for s in e.sights]) for each in aligned]
    deviations = np.array([each.std(axis=0) for each in flows])
    deviations = np.maximum(deviations, 0.25 * deviations.mean() + 1e-3)
    means = np.array([each.mean(axis=0) for each in flows])
    pathway = FlowPathway(means, deviations, np.ones(len(flows)), either_side)
    own = [pathway.fuzzified(each)[1][:, action] for action, each in enumerate(flows)]
    return replace(pathway, thresholds=np.array([np.quantile(m, _REJECTED_SHARE) for m in own]))


def fit_templates(
    aligned: Sequence[Sequence[Example]],
    either_side: bool,
    options: VideoOptions,
    progress: Progress,
) -> TemplatePathway:
    examples = [example for each in aligned for example in each]
    lengths = [len(example.rows) for example in examples]
    labels, groups = np.array([example.action for example in examples]), held_out_groups(examples)
    actions, folds = np.repeat(labels, lengths), np.repeat(groups % _FOLDS, lengths)
    fair = np.repeat(can_be_held_out(labels, groups % _FOLDS), lengths)

    snippets = options.scenario == "snippets"
    phase_count = SNIPPETS if snippets else KEY_FRAMES
    phases = np.concatenate([(_snippets if snippets else _key_frames)(each) for each in aligned])
    words = actions * phase_count + phases
    templates = _templates(examples, actions, words, phase_count, progress)
    responses = [
        template_responses(templates, example.glimpses, example.rows, either_side)
        for example in tracked(examples, "Matching templates", progress)
    ]
    patterns = normalised(np.hstack(responses))

    def adjoints_from(kept: Bools) -> Floats:
        if snippets:
            return _melted_twice(patterns[0, kept], words[kept], len(aligned))
        rows = evenly(np.flatnonzero(kept), _MOST_MELTED)
        return melt(patterns[0, rows], np.eye(len(aligned), dtype=np.float32)[actions[rows]])

    adjoints = adjoints_from(np.ones(len(actions), bool)).astype(np.float32)
    order = (patterns @ adjoints.T).max(axis=0)
    for fold in np.unique(folds[fair]):
        left_out = fair & (folds == fold)
        order[left_out] = (patterns[:, left_out] @ adjoints_from(~left_out).T).max(axis=0)
    unbalanced = options.attention == "unbalanced"
    attention = tuned_attention(order, actions) if unbalanced else np.ones(len(aligned))
    own = attended(order, attention)[np.arange(len(actions)), actions]
    means, deviations, thresholds = np.array(
        [_gaussian(own[actions == action]) for action in range(len(aligned))]
    ).T
    return TemplatePathway(
        templates, adjoints, attention, means, deviations, thresholds, either_side
    )


def tuned_attention(order: Floats, actions: Ints) -> Floats:
    """The attention with which most frames are won by their own action. Ties go to balance."""
    rows = evenly(np.arange(len(order)), _MOST_ATTENDED)

    def errors(attention: Floats) -> Floats:
        winners = attended(order[rows], attention[:, None].astype(order.dtype)).argmax(axis=-1)
        return (winners != actions[rows]).sum(axis=1) + ((attention - 1) ** 2).mean(axis=1)

    low, high = np.outer(ATTENTION_LIMITS, np.ones(order.shape[1]))
    return minimise(errors, low, high, np.random.default_rng(0))


def _snippets(examples: Sequence[Example]) -> Ints:
    """For each frame, the fifth of its performance that it lies in."""
    return np.concatenate([np.arange(len(e.rows)) * SNIPPETS // len(e.rows) for e in examples])


def _key_frames(examples: Sequence[Example]) -> Ints:
    """For each frame, its word in the action's codebook of postures, by k-means.

    Each performance's mean is taken off first, or the words would be people and not postures.
    """
    shapes = [pooled(_forms([example]).astype(np.float32)) for example in examples]
    frames = np.vstack([(each - each.mean(axis=0)).reshape(len(each), -1) for each in shapes])
    longest = max(shapes, key=len)
    firsts = np.linspace(0, len(longest) - 1, KEY_FRAMES).astype(int)
    keys = (longest - longest.mean(axis=0))[firsts].reshape(KEY_FRAMES, -1)
    for _ in range(10):
        words = ((keys**2).sum(axis=1) - 2 * frames @ keys.T).argmin(axis=1)
        for word in np.unique(words):
            keys[word] = frames[words == word].mean(axis=0)
    return words


def _forms(examples: Sequence[Example]) -> np.ndarray:
    return np.array([sight.form for example in examples for sight in example.sights])


def _templates(
    examples: Sequence[Example], actions: Ints, words: Ints, each: int, progress: Progress
) -> Templates:
    """One for each word. A word without frames, as in a very short clip, takes its action's."""
    forms = [sight.form for example in examples for sight in example.sights]
    samples, sketches = [], []
    for word in tracked(range((actions.max() + 1) * each), "Sketching templates", progress):
        rows = np.flatnonzero(words == word if word in words else actions == word // each)
        samples.append(np.array([forms[row] for row in evenly(rows, _MOST_SKETCHED)]))
        sketches.append(shared_sketch(samples[-1]))
    return weighed(sketches, np.array([sample[0] for sample in samples]))


def _melted_twice(patterns: Floats, words: Ints, action_count: int) -> Floats:
    """People melt into a prototype for each snippet, and the snippets into one for each action."""
    present = np.unique(words)
    snippets = (patterns[words == word] for word in present)
    prototypes = np.vstack([melt(each, np.ones((len(each), 1))) for each in snippets])
    return melt(normalised(prototypes), np.eye(action_count)[present // SNIPPETS])


def _gaussian(own: Floats) -> tuple[float, float, float]:
    """The mean and deviation of an action's order parameter, and the membership to accept."""
    mean = max(float(own.mean()), 0.05)
    deviation = max(float(own.std()), 0.2 * mean)
    least = np.clip(np.quantile(own, _REJECTED_SHARE) / mean, 0.4, 0.8)
    return mean, deviation, float(membership(np.asarray(least), deviation / mean))
