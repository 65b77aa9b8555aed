"""The arrays that the jury's algorithms pass around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# Error rates this close, relatively, are equal.
TIE = 1e-12
