"""Short names for contents."""

import hashlib
import json
from typing import Any

import numpy as np


def digest(*parts: object) -> str:
    """For bytes, arrays and anything with a faithful repr."""
    total = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            total.update(f"{part.shape}{part.dtype}".encode())
            total.update(np.ascontiguousarray(part).data)
        else:
            total.update(part if isinstance(part, bytes) else repr(part).encode())
    return total.hexdigest()[:32]


def key_of(*values: Any) -> str:
    """For some JSON values. Students' stored work is found by these keys, so this must always give the same."""
    return digest(json.dumps(values).encode())[:16]
