"""Limits: by continuity where nothing vanishes, and otherwise by expansion."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from symderive import terms as t
from symderive.kernel.analysis.expansions import Expanding
from symderive.kernel.analysis.folding import ZERO, factors, minus, natural, plus, power, times
from symderive.kernel.analysis.variables import Lowering, Variable
from symderive.kernel.networks import Poly
from symderive.terms import OverBudget, Property, Term, Unsupported, infinite_sign

_LENGTHS = (3, 6, 10)
_SMOOTH = ("exp", "sin", "cos", "arctan", "erf")


def limit(low: Lowering, term: t.Limit) -> Poly:
    x = Variable(low)
    body, point = x.plain(x.replacing(term.variable, term.body)), term.point
    sides = [term.side] if term.side or infinite_sign(point) else [1, -1]
    first, *other = (_value(x, body, point, side.__int__, _is_natural) for side in sides)
    if other and not x.vanishes(t.subtract(first, other[0])):
        raise Unsupported("the limits from the two sides differ")
    return low.of(first)


def between(low: Lowering, term: t.Between) -> Poly:
    x = Variable(low)
    return low.of(change(x, x.plain(x.replacing(term.variable, term.body)), *term.limits))


def change(x: Variable, body: Term, lower: Term, upper: Term) -> Term:
    """The body at the upper limit less that at the lower. Both are presupposed to be finite."""

    def direction() -> int:
        if ends := infinite_sign(upper) or -infinite_sign(lower):
            return ends
        width = minus(x.plain(upper), x.plain(lower))
        if not (known := x.sign(width, strict=False)):
            x.low.require(width, Property.POSITIVE)
        return known or 1

    top = _value(x, body, upper, lambda: -direction(), bool)
    return t.subtract(top, _value(x, body, lower, direction, bool))


def sensitive_parts(x: Variable, term: Term) -> Iterator[tuple[Term, Property]]:
    """Yields what must be nonzero or positive for the term to be smooth in the variable."""
    for part in filter(x.is_in, t.subterms(term)):
        match part:
            case t.Power(base, exponent) if part.shape.is_scalar:
                is_whole = natural(times(-1, exponent)) is not None
                if x.is_in(base) and natural(exponent) is None:
                    yield base, Property.NONZERO if is_whole else Property.POSITIVE
            case t.Apply("log", t.Apply("abs")) | t.Symbol() | t.Call():
                pass
            case t.Apply("log" | "abs" as function, inside) if part.shape.is_scalar:
                yield inside, Property.NONZERO if function == "abs" else Property.POSITIVE
            case t.Apply(function) if function in _SMOOTH:
                pass
            case _ if part.operator.linearity is t.Linearity.NONE or isinstance(part, t.Series):
                raise Unsupported("the kernel cannot tell that this is continuous")


def _is_natural(term: Term) -> bool:
    """Whether it is positive as soon as its symbols are, which a text often leaves unsaid."""
    scale, rest = factors(term)
    bases = (one.base if isinstance(one, t.Power) else one for one in rest)
    return scale > 0 and all(isinstance(base, t.Symbol) for base in bases)


def _value(
    x: Variable, body: Term, point: Term, side: Callable[[], int], may_need: Callable[[Term], bool]
) -> Term:
    """What makes the body die away is presupposed to be positive if `may_need` allows it."""
    if not (far := infinite_sign(point)):
        point = x.plain(point)
        parts = sorted(dict(sensitive_parts(x, body)), key=lambda one: len(t.subterms(one)))
        if not any(x.vanishes(x.at(part, point)) for part in parts):
            for part, needed in sensitive_parts(x, body):
                is_root = needed is Property.POSITIVE
                x.low.require(x.at(part, point), Property.NONNEGATIVE if is_root else needed)
            return x.at(body, point)
    if not body.shape.is_scalar:
        raise Unsupported("the kernel has no law for this limit of a matrix")
    h = x.symbol
    body = x.at(body, times(far, power(h, -1)) if far else plus(point, times(side(), h)))
    if isinstance(body, t.Add):
        with suppress(Unsupported):
            return plus(*(_at_zero(x, part, may_need) for part in body.terms))
    return _at_zero(x, body, may_need)


def _at_zero(h: Variable, body: Term, may_need: Callable[[Term], bool]) -> Term:
    for length in _LENGTHS:
        expanding = Expanding(h, length)
        try:
            coefficients, scale = expanding.of(body)
        except OverBudget:
            raise
        except Unsupported:
            continue
        decay = times(-1, expanding.growth(scale))
        if decay == ZERO and coefficients:
            return coefficients[0]
        if (sign := h.sign(decay)) > 0:
            return ZERO
        if decay != ZERO and not sign and may_need(decay):
            h.low.require(decay, Property.POSITIVE)
            return ZERO
        if coefficients and not h.vanishes(coefficients[0]):
            break
    raise Unsupported("the kernel finds no finite limit")
