"""The bar that shows how long work is getting on."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(items: Iterable[Any], name: str, count: int, unit: str, delay: float = 0) -> Any:
    """Use it in a `with`, and iterate over it. It shows after `delay` seconds, and goes at the end."""
    # A notebook paints whatever goes to stderr red.
    output = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    return tqdm(items, name, count, False, output, unit=unit, delay=delay)
