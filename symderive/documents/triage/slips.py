"""Which symbols the failure of a false step depends on, as its repair shows."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from symderive.documents.binding.contexts import reach
from symderive.documents.deciding.outcomes import Outcome
from symderive.judge.verdicts import Verdict
from symderive.latex.syntax.tree import Node
from symderive.terms import (
    Add,
    Inequality,
    Negate,
    Power,
    Product,
    Quotient,
    Symbol,
    Term,
    children,
    free_names,
    rational,
    subterms,
)

_ROUNDING = Fraction(1, 20)


def edited_names(outcome: Outcome) -> frozenset[str] | None:
    """The names in the smallest part that the repair changes, or None if there is no repair.

    A sign or a number has none: only if its whole term were zero could the step be right.
    """
    repair, setting = outcome.judgement.repair, outcome.setting
    if repair is None or setting is None or outcome.judgement.verdict != Verdict.REFUTED:
        return None
    if isinstance(setting.claim, Inequality):
        # Many an edit loosens a bound. Only if the opposite holds can no restriction save it.
        return frozenset() if is_reversed(outcome) else None
    written, mended = getattr(setting.claim, repair.side), repair.term
    if list(_skeleton(written)) == list(_skeleton(mended)):
        return frozenset()
    if free_names(mended) != free_names(written):
        # Leaving a symbol out mends too many steps that were only misread.
        return None
    while type(written) is type(mended) and len(children(written)) == len(children(mended)):
        pairs = [(a, b) for a, b in zip(children(written), children(mended), strict=True) if a != b]
        if len(pairs) != 1:
            break
        written, mended = pairs[0]
    if written.shape.is_scalar and {type(written), type(mended)} == {Add, Power}:
        # No property of its symbols makes a sum of numbers its own square.
        return frozenset()
    return reach([written, mended], setting.full.definitions)


def is_reversed(outcome: Outcome) -> bool:
    repair, setting = outcome.judgement.repair, outcome.setting
    if not (repair and repair.relation and setting):
        return False
    return repair.relation.descends != setting.claim.relation.descends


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


def is_mended_to_nothing(outcome: Outcome) -> bool:
    """Whether the repair only copies the other side, as for AB = BA, or an earlier line."""
    repair, setting = outcome.judgement.repair, outcome.setting
    if repair is None or setting is None:
        return False
    mended = setting.claim.changed(**{repair.side: repair.term})
    defined = [one.values for one in setting.full.definitions]
    is_known = mended in setting.full.premises or tuple(mended.sides) in defined
    return repair.term in setting.claim.sides or is_known


def is_arithmetic_slip(outcome: Outcome) -> bool:
    return edited_names(outcome) == frozenset()


def changed_numbers(outcome: Outcome) -> set[Fraction] | None:
    """The magnitudes that an arithmetic repair adds or removes: none, if it turns a sign."""
    repair, setting = outcome.judgement.repair, outcome.setting
    if repair is None or setting is None or not is_arithmetic_slip(outcome):
        return None
    written, mended = (
        {abs(value) for part in subterms(side) if (value := rational(part))} - {Fraction(1)}
        for side in (getattr(setting.claim, repair.side), repair.term)
    )
    return written ^ mended


def is_rounded(outcome: Outcome, *written: Node) -> bool:
    """Whether decimals are written, and the sides agree about as far as those go."""
    parts = (part for node in written for part in node.walk() if part.kind == "number")
    decimals = [part.text for part in parts if "." in part.text]
    places = [len(text.partition(".")[2]) for text in decimals]
    point = outcome.judgement.counterexample
    if not places or point is None:
        return False
    changed = changed_numbers(outcome)
    if changed is not None and all(value.denominator == 1 for value in changed):
        return False  # the repaired step is exact, with every decimal as written
    if point.point:
        values = map(Fraction, decimals)
        return max(places) > 1 or any(x.denominator > 4 and x.numerator != 1 for x in values)
    slack = Fraction(1, 10 ** min(places))
    try:
        sides = [[Fraction(x) for row in side for x in row] for side in (point.left, point.right)]
    except ValueError:
        return True
    return all(abs(a - b) <= slack + _ROUNDING * abs(a) for a, b in zip(*sides, strict=True))
