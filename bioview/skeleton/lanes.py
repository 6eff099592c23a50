"""Linear algebra on many small matrices at once, some twenty times quicker than LAPACK on each.

The matrices lie side by side along a last axis of `LANES`, so that every inner loop runs over
lanes and compiles to vector instructions.
"""

import numpy as np

from bioview.core.arrays import Floats
from bioview.skeleton.kernels import fast_kernel

LANES = 64
_SWEEPS = 4


@fast_kernel
def products(rows: Floats) -> Floats:
    """R Rᵀ in each lane."""
    size, length, _ = rows.shape
    result = np.empty((size, size, LANES), np.float32)
    total = np.empty(LANES, np.float32)
    for i in range(size):
        for j in range(i + 1):
            total[:] = 0
            for k in range(length):
                for lane in range(LANES):
                    total[lane] += rows[i, k, lane] * rows[j, k, lane]
            for lane in range(LANES):
                result[i, j, lane] = total[lane]
            for lane in range(LANES):
                result[j, i, lane] = total[lane]
    return result


@fast_kernel
def fourth_roots(covariances: Floats) -> Floats:
    """S^(1/4) in each lane.

    One-sided Jacobi rotations turn the columns of S's Cholesky factor into u √λ, for each
    eigenvector u and eigenvalue λ.
    """
    factor = _cholesky(covariances)
    _orthogonalise(factor)
    size = len(factor)
    lengths, scaled = np.empty(LANES, np.float32), np.empty_like(factor)
    for column in range(size):
        lengths[:] = 1e-20
        for row in range(size):
            for lane in range(LANES):
                lengths[lane] += factor[column, row, lane] * factor[column, row, lane]
        for lane in range(LANES):  # u √λ times λ^(-3/8) is u λ^(1/8).
            lengths[lane] = np.sqrt(np.sqrt(np.sqrt(lengths[lane]))) / np.sqrt(lengths[lane])
        for row in range(size):
            for lane in range(LANES):
                scaled[row, column, lane] = factor[column, row, lane] * lengths[lane]
    return products(scaled)


@fast_kernel
def _cholesky(covariances: Floats) -> Floats:
    """Columns x rows x lanes: columns that lie apart in memory can be rotated as vectors.

    A small ridge keeps the factor real where a matrix is singular.
    """
    size = len(covariances)
    factor = np.zeros_like(covariances)
    ridge = np.full(LANES, 1e-8, np.float32)
    rest = np.empty(LANES, np.float32)
    for row in range(size):
        for lane in range(LANES):
            ridge[lane] += np.float32(3e-6) * covariances[row, row, lane]
    for column in range(size):
        for row in range(column, size):
            for lane in range(LANES):
                rest[lane] = covariances[row, column, lane]
            for k in range(column):
                for lane in range(LANES):
                    rest[lane] -= factor[k, row, lane] * factor[k, column, lane]
            for lane in range(LANES):
                if row == column:
                    rest[lane] = np.sqrt(max(rest[lane], np.float32(0)) + ridge[lane])
                else:
                    rest[lane] /= factor[column, column, lane]
            for lane in range(LANES):
                factor[column, row, lane] = rest[lane]
    return factor


@fast_kernel
def _orthogonalise(factor: Floats) -> None:
    """Rotate each pair of columns until they are orthogonal, in a fixed number of sweeps."""
    size = len(factor)
    gap, cos = np.empty(LANES, np.float32), np.empty(LANES, np.float32)
    sin = np.empty(LANES, np.float32)
    for _ in range(_SWEEPS):
        for p in range(size):
            for q in range(p + 1, size):
                gap[:] = 0
                sin[:] = 0
                for row in range(size):
                    for lane in range(LANES):
                        a, b = factor[p, row, lane], factor[q, row, lane]
                        gap[lane] += a * a - b * b
                        sin[lane] += np.float32(2) * a * b
                for lane in range(LANES):
                    radius = np.sqrt(gap[lane] * gap[lane] + sin[lane] * sin[lane])
                    radius += np.float32(1e-18)
                    tan = sin[lane] / (gap[lane] + np.copysign(radius, gap[lane]))
                    cos[lane] = np.float32(1) / np.sqrt(np.float32(1) + tan * tan)
                    sin[lane] = cos[lane] * tan
                for row in range(size):
                    for lane in range(LANES):
                        a, b = factor[p, row, lane], factor[q, row, lane]
                        factor[p, row, lane] = cos[lane] * a + sin[lane] * b
                        factor[q, row, lane] = cos[lane] * b - sin[lane] * a
