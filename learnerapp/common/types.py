"""The arrays that every layer speaks in."""

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.float64]
Singles = NDArray[np.float32]
IntArray = NDArray[np.int64]
BoolArray = NDArray[np.bool_]
Columns = slice | IntArray
