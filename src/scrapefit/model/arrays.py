"""The one name for a NumPy array in annotations, and the one way to sample rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def sampled(rows: Array | int, most: int | None = None, *, seed: int = 0) -> Array:
    """At most so many of these rows, or of the numbers below `rows`, in a random order that the seed fixes."""
    return np.random.default_rng(seed).permutation(rows)[:most]
