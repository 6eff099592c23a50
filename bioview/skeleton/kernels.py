"""How loops are compiled.

numba compiles a function again inside each one that calls it, and compiles every NumPy function
that it uses. Plain loops that Python calls in turn keep the first launch short.
"""

from typing import Any

from numba import njit

_OPTIONS: Any = {"cache": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}

kernel = njit(**_OPTIONS)
fast_kernel = njit(fastmath=True, **_OPTIONS)
"""May reorder sums, and must not be given NaN."""
