import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]
Vectors = NDArray[np.float32]


def unit(vectors: Vectors) -> Vectors:
    """Scale a vector, or each row of a matrix, to length one. Zero stays zero."""
    return vectors / np.maximum(np.sqrt(np.vecdot(vectors, vectors))[..., None], 1e-9)
