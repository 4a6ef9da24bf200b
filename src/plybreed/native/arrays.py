"""The array types that kernels take. All are contiguous."""

import numpy as np

Words = np.ndarray[tuple[int], np.dtype[np.int64]]
WordGrid = np.ndarray[tuple[int, int], np.dtype[np.int64]]
Ints = np.ndarray[tuple[int], np.dtype[np.int32]]
Grid = np.ndarray[tuple[int, int], np.dtype[np.int32]]
Floats = np.ndarray[tuple[int], np.dtype[np.float64]]
