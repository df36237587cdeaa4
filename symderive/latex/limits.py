"""How large a formula may be, and the stack that one within the limits needs."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

MAX_NESTING = 200
TOO_DEEP = f"the formula is nested more than {MAX_NESTING} deep"
# One pair of brackets makes up to this many levels of tree: sum, negation, product, script, group.
MAX_TREE_DEPTH = 5 * MAX_NESTING
MAX_FACTORS = 500
MAX_ENTRIES = 10_000

_FRAMES = 30 * MAX_NESTING


@contextmanager
def deep_stack() -> Iterator[None]:
    """Python's own limit would end the recursion at a third of MAX_NESTING."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, _FRAMES))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)
