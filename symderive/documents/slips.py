"""How near a false step is to a true one. The nearer, the surer that it was read as meant."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Literal

from symderive.documents.trial import Answer
from symderive.judge.verdicts import Verdict
from symderive.latex.syntax.names import spelt
from symderive.latex.syntax.tree import Node
from symderive.terms import (
    Add,
    Negate,
    Number,
    Power,
    Product,
    Quotient,
    Symbol,
    Term,
    children,
    rational,
    subterms,
)

# A "form" is an order, a transpose, an inverse or a symbol, which an unstated property may excuse.
Slip = Literal["", "sign", "number", "form"]
ARITHMETIC = ("sign", "number")

_ROUNDING = Fraction(1, 20)


def slip_of(answer: Answer) -> Slip:
    """What the repair of a taught answer changes."""
    repair = answer.judgement.repair
    if repair is None or answer.setting is None:
        return ""
    written = getattr(answer.setting.claim, repair.side)
    is_same = list(_skeleton(written)) == list(_skeleton(repair.term))
    if not is_same or answer.judgement.verdict != Verdict.REFUTED:
        return "form"
    return "sign" if list(_numbers(written)) == list(_numbers(repair.term)) else "number"


def _skeleton(term: Term) -> Iterator[object]:
    if isinstance(term, Symbol):
        yield term
    elif rational(term) is None:
        if not isinstance(term, Add | Negate | Product | Quotient):
            yield type(term)
        if isinstance(term, Power) and not term.base.shape.is_scalar:
            yield term.exponent
        for child in children(term):
            yield from _skeleton(child)


def _numbers(term: Term) -> Iterator[Fraction]:
    if isinstance(term, Number):
        yield abs(term.value)
    for child in children(term):
        yield from _numbers(child)


def is_variant(one: Node, other: Node) -> bool:
    """Alike but for signs and numbers, as two roots or two lines are, and no two steps."""
    return _outline(one) == _outline(other)


def _outline(node: Node) -> str:
    return re.sub(r"[-+\d.]", "", spelt(node))


def is_property(answer: Answer) -> bool:
    """Whether it is as short as the definition of a property: Aᵀ = A, AB = BA, QᵀQ = I."""
    assert answer.setting is not None
    sides = answer.setting.claim.values
    is_plain = not any(isinstance(part, Add) for side in sides for part in subterms(side))
    return is_plain and sum(len(list(_skeleton(side))) for side in sides) <= 4


def is_mended_to_nothing(answer: Answer) -> bool:
    """Whether the repair only copies the other side, as it does for the condition Av = v."""
    repair = answer.judgement.repair
    return bool(repair and answer.setting and repair.term in answer.setting.claim.values)


def is_rounded(answer: Answer, *written: Node) -> bool:
    """Whether decimals are written, and the sides agree about as far as those go."""
    parts = (part for node in written for part in node.walk() if part.kind == "number")
    decimals = [part.text for part in parts if "." in part.text]
    places = [len(text.partition(".")[2]) for text in decimals]
    point = answer.judgement.counterexample
    if not places or point is None:
        return False
    if point.point:
        values = map(Fraction, decimals)
        return max(places) > 1 or any(x.denominator > 4 and x.numerator != 1 for x in values)
    slack = Fraction(1, 10 ** min(places))
    try:
        sides = [[Fraction(x) for row in side for x in row] for side in (point.left, point.right)]
    except ValueError:
        return True
    return all(abs(a - b) <= slack + _ROUNDING * abs(a) for a, b in zip(*sides, strict=True))
