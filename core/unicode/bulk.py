"""Whether the fast paths in `vector` cost nothing to start. Asking must not import NumPy."""

import sys

# Once it is loaded, it pays for so many bytes at a time.
_ENOUGH = 16 << 10


def vectors_are_ready_for(data: bytes) -> bool:
    return len(data) >= _ENOUGH and "numpy" in sys.modules
