"""All-pairs Martin distances at 798 features, beside the textbook route in NumPy."""

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.measuring import least_cpu_s
from bioview.core.body import PARENTS
from bioview.core.parts import PART_INDEX, PARTS
from bioview.skeleton.lds import identify
from bioview.skeleton.martin import observe, squared_martin_distances
from bioview.skeleton.medial_axis import part_features

SYSTEMS = 291
SAMPLED_PAIRS = 3000


def textbook(first, second):
    """Section 2.2 as printed: the Stein equations, then the eigenvalues of a 10 x 10 matrix."""

    def stein(one, other):
        (A1, C1), (A2, C2) = one, other
        system = np.eye(A1.size) - np.kron(A1.T, A2.T)
        return np.linalg.solve(system, (C1.T @ C2).ravel()).reshape(A1.shape)

    P11, P12 = stein(first, first), stein(first, second)
    P21, P22 = stein(second, first), stein(second, second)
    zero = np.zeros_like(P11)
    block = np.block([[zero, np.linalg.solve(P11, P12)], [np.linalg.solve(P22, P21), zero]])
    cosines = np.sort(np.linalg.eigvals(block).real)[len(zero) :]
    return -2 * np.log(cosines).sum()


def wandering_arm(rng):
    """The right arm's 798 features, as every bone of a synthetic body drifts at random."""
    bones = rng.normal(0, 0.15, (20, 3)) + rng.normal(0, 0.01, (64, 20, 3)).cumsum(axis=0)
    for joint, parent in list(enumerate(PARENTS))[1:]:
        bones[:, joint] += bones[:, parent]
    return part_features(bones, PARTS[PART_INDEX["RightFullArm"]])


def measure(series, pairs, sample):
    systems = identify(series, 5)
    plain = list(zip(systems.A, systems.C.astype(float), strict=True))
    routes = (
        lambda: squared_martin_distances(observe(systems)),
        lambda: np.array([textbook(plain[i], plain[j]) for i, j in sample]),
    )
    (fast, fast_s), (slow, slow_s) = ((route(), least_cpu_s(route)) for route in routes)
    fast_us, slow_us = 1e6 * fast_s / len(pairs), 1e6 * slow_s / len(sample)
    errors = np.abs(np.sqrt(fast[tuple(sample.T)]) - np.sqrt(slow))
    return (
        f"| {series.dtype} | {slow_us:.0f} | {fast_us:.2f} | {slow_us / fast_us:.0f} x "
        f"| {np.median(errors):.0e} | {errors.max():.0e} | {(errors / np.sqrt(slow)).max():.0e} |"
    )


def main():
    rng = np.random.default_rng(0)
    series = np.array([wandering_arm(rng) for _ in range(SYSTEMS)])
    pairs = np.transpose(np.triu_indices(SYSTEMS, 1))
    sample = rng.choice(pairs, SAMPLED_PAIRS, replace=False)
    print(f"{SYSTEMS} systems of order 5 on synthetic motion, one core. The textbook route is")
    print(f"timed on {len(sample)} of the {len(pairs)} pairs, in double precision.\n")
    print(
        "| features | textbook, µs a pair | bioview, µs a pair | speed "
        "| median difference | largest | largest, relative |"
    )
    print("| --- " * 7 + "|")
    with threadpool_limits(1):
        for dtype in (np.float32, np.float64):
            print(measure(series.astype(dtype), pairs, sample))


if __name__ == "__main__":
    main()
