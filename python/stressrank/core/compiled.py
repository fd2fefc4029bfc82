"""The decorator for loops that Numba compiles. They run side by side in threads."""

import os
from pathlib import Path

from numba import njit

# A task's code is in a zip, where nothing can be cached.
compiled = njit(nogil=True, cache=os.access(Path(__file__).parent, os.W_OK))
