"""Another relation in place of a written one, spelt as its author spells such signs."""

from __future__ import annotations

import re

from symderive.documents.sources.rewriting import Change
from symderive.terms import Relation

# Each row is one way to write ≤, <, ≥ and >, or their kin in the semidefinite order.
_SPELLINGS = (
    (r"\le", "<", r"\ge", ">"),
    (r"\leq", r"\lt", r"\geq", r"\gt"),
    (r"\leqslant", "<", r"\geqslant", ">"),
    (r"\leqq", "<", r"\geqq", ">"),
    ("<=", "<", ">=", ">"),
    ("≤", "<", "≥", ">"),
    (r"\preceq", r"\prec", r"\succeq", r"\succ"),
    (r"\preccurlyeq", r"\prec", r"\succcurlyeq", r"\succ"),
    ("⪯", "≺", "⪰", "≻"),
)
_SIGN = re.compile(r"\\[A-Za-z]+|[<>]=?|.", re.DOTALL)


def sign_change(text: str, offset: int, relation: Relation) -> Change | None:
    """None if the sign at the offset is a macro of the author's own."""
    written = _SIGN.match(text, offset)
    rows = [row for row in _SPELLINGS if written and written[0] in row]
    if not (written and rows):
        return None

    def is_used(row: tuple[str, ...]) -> bool:
        return any(re.search(re.escape(sign) + r"(?![A-Za-z])", text) for sign in row[::2])

    if written[0] in "<>" and is_used(_SPELLINGS[1]) and not relation.is_strict:
        rows = [_SPELLINGS[1]]
    new = next(filter(is_used, rows), rows[0])[2 * relation.descends + relation.is_strict]
    runs_on = new[-1].isalpha() and text[written.end() : written.end() + 1].isalpha()
    return Change(offset, written.end(), new + " " * runs_on)
