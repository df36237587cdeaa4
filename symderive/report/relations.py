"""How each relation is written between its two sides."""

from __future__ import annotations

IN_WORDS = "is"

_SIGNS = {
    "<=": r"\le", ">=": r"\ge", "preceq": r"\preceq", "prec": r"\prec", "succeq": r"\succeq",
    "succ": r"\succ", "propto": r"\propto", "sim": r"\sim", "approx": r"\approx",
}  # fmt: skip


def sign_of(relation: str, right: str) -> str:
    """As LaTeX. The words of a claim in words may hold their own verb, and then need no other."""
    if relation == IN_WORDS and not {"is", "are", "be", "has", "have"}.isdisjoint(right.split()):
        return ""
    return _SIGNS.get(relation, relation)
