"""Integrals: linearity, the gamma, beta and Gaussian integrals, and the fundamental theorem."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from symderive import terms as t
from symderive.kernel import algebra
from symderive.kernel.analysis.antiderivatives import antiderivative, underived
from symderive.kernel.analysis.folding import (
    HALF,
    UNIT,
    ZERO,
    applied,
    minus,
    natural,
    over,
    plus,
    power,
    times,
)
from symderive.kernel.analysis.limits import change, sensitive_parts
from symderive.kernel.analysis.linearity import by_linearity, depth_of, termwise
from symderive.kernel.analysis.pieces import Piece, Pieces
from symderive.kernel.analysis.variables import Lowering, Variable
from symderive.kernel.networks import Poly
from symderive.terms import OverBudget, Property, Term, Unsupported, infinite_sign

_HIGHEST_MOMENT = 16


def integral(low: Lowering, term: t.Integral) -> Poly:
    """An integral with no limits is over the whole line, unless it is of an unknown function."""
    variable = term.variable
    if split := by_linearity(term, lambda part: variable.name in t.free_names(part)):
        return low.of(split)
    limits = term.limits or (None if t.holds(term.body, t.Call) else t.WHOLE_LINE)
    if limits == t.WHOLE_LINE and term.shape.is_scalar and not variable.shape.is_scalar:
        return _over_space(low, term) or _unsolved(low, term.changed(limits=limits))
    if not (limits and variable.shape.is_scalar and term.shape.is_scalar):
        return _unsolved(low, term.changed(limits=limits))
    body = _Integration(low, *limits).with_inner_solved(variable, term.body)
    solved, rest = _Integration(low, *limits).run(variable, body)
    return algebra.plus(low.of(solved), _unsolved(low, t.Integral(variable, rest, limits)))


def _over_space(low: Lowering, term: t.Integral) -> Poly | None:
    """∫ exp(c + bᵀx - ½ xᵀAx) dx = (2π)^(n/2) det(A)^(-1/2) exp(c + ½ bᵀA⁻¹b), if it converges."""
    shape = term.variable.shape
    x = Variable(low, shape=shape)
    pieces = Pieces(x).of(x.plain(x.replacing(term.variable, term.body)))
    if len(pieces) != 1 or pieces[0].powers or shape.columns != t.ONE:
        return None
    slope = t.Derivative(pieces[0].growth, x.symbol)
    parts = [
        low.worked_out(one) for one in (pieces[0].growth, slope, t.Derivative(slope, x.symbol))
    ]
    with x.inside():
        curvature = low.of(parts[2])
    if not curvature or x.symbol.name in low.atoms.names_in(curvature):
        return None
    if any(isinstance(p, t.Apply | t.Cases) and x.is_in(p) for p in t.subterms(parts[0])):
        return None
    c, b, a = (t.bind(one, [x.symbol], [t.Zero(shape)]) for one in parts)
    # That A is definite is just what it means for the integral to have a value.
    known, spread = len(low.presupposed), t.Inverse(t.Negate(a))
    low.require(t.Determinant(t.Negate(a)), Property.POSITIVE)
    low.of(spread)
    del low.presupposed[known:]
    volume = over(
        power(times(2, t.Pi()), over(t.SizeValue(shape.rows), 2)),
        power(t.Determinant(t.Negate(a)), HALF),
    )
    height = applied("exp", plus(c, times(HALF, t.Inner(b, t.Product(spread, b)))))
    return low.of(times(pieces[0].coefficient, volume, height))


class _Integration:
    def __init__(self, low: Lowering, lower: Term, upper: Term) -> None:
        x = self.x = Variable(low)
        self.low = low
        self.ends = [end if infinite_sign(end) else x.plain(end) for end in (lower, upper)]
        is_positive = all((infinite_sign(e) or x.sign(e, strict=False)) > 0 for e in self.ends)
        if is_positive:
            with x.inside():
                low.require(x.symbol, Property.POSITIVE)
        self.pieces = Pieces(x, is_positive)

    def with_inner_solved(self, written: t.Symbol, body: Term) -> Term:
        """Returns the body with the value of each integral in it, if that needs nothing of x."""

        def solved(part: Term) -> Term:
            if not isinstance(part, t.Integral):
                is_closed = isinstance(part, t.VariableBinder)
                return part if is_closed else t.map_children(part, solved)
            if not (part.limits and part.shape.is_scalar and part.variable.shape.is_scalar):
                return part
            inner = _Integration(self.low, *part.limits).with_inner_solved(part.variable, part.body)
            value, rest = _Integration(self.low, *part.limits).run(part.variable, inner)
            return value if rest == ZERO else part

        if not t.holds(body, t.Integral):
            return body
        x, presupposed = self.x, self.low.presupposed
        with x.inside():
            start, plainer = len(presupposed), solved(x.replacing(written, body))
            is_free = not any(x.is_in(fact.term) for fact in presupposed[start:])
        return t.bind(plainer, [x.symbol], [written]) if is_free else body

    def run(self, written: t.Symbol, body: Term) -> tuple[Term, Term]:
        """Returns the value of a part of the integral, and the integrand of the rest."""
        x = self.x
        body = x.plain(x.replacing(written, body))
        for rule in (self._rearranged, self._of_derivative):
            if value := _tried(partial(rule, body)):
                return value, ZERO
        values, rest = [], []
        for piece in map(self.pieces.exponential, self.pieces.of(body)):
            bare = piece._replace(coefficient=UNIT)
            laws = self._gamma, self._beta, self._gaussian, self._fundamental
            if value := next(filter(None, (_tried(partial(law, bare)) for law in laws)), None):
                values.append(times(piece.coefficient, value))
            else:
                rest.append(piece.term)
        return plus(*values), t.bind(plus(*rest), [x.symbol], [written])

    def _over(self, body: Term, lower: Term, upper: Term) -> Term:
        return t.Integral(self.x.symbol, body, (lower, upper))

    def _rearranged(self, body: Term) -> Term | None:
        """A half line is moved to start at 0, and any other range is cut at a corner."""
        x, (lower, upper) = self.x, self.ends
        corner = next((p for p in t.subterms(body) if _is_corner(p) and x.is_in(p)), None)
        line = corner and self.pieces.polynomial(corner.values[1], 1)
        root = over(times(-1, line[0]), line[1]) if line and line[1] != ZERO else None
        match infinite_sign(lower), infinite_sign(upper):
            case (1, 0 | -1) | (0, -1):
                return times(-1, self._over(body, upper, lower))
            case -1, 0:
                return self._over(x.at(body, minus(upper, x.symbol)), ZERO, t.Infinity())
            case -1, 1 if root:
                halves = (x.at(body, plus(root, times(k, x.symbol))) for k in (1, -1))
                return self._over(plus(*halves), ZERO, upper)
            case 0, 0 if corner and root:
                inside = corner.values[1]
                values = [x.at(inside, end) for end in self.ends]
                sides = {x.sign(one, strict=False) for one in values if not x.vanishes(one)}
                if sides == {1, -1}:
                    return plus(self._over(body, lower, root), self._over(body, root, upper))
                if sides in ({1}, {-1}):
                    return self._over(t.rename(body, corner, times(*sides, inside)), lower, upper)
        return None

    def _of_derivative(self, body: Term) -> Term | None:
        return next(filter(None, (self._by(one, body) for one in underived(body))), None)

    def _gamma(self, piece: Piece) -> Term | None:
        """∫₀^∞ xˢ⁻¹ exp(-b xᵖ) dx = Γ(s/p) / (|p| b^(s/p)), for positive b and s/p."""
        x, growth = self.x.symbol, self.pieces.monomials(piece.growth)
        if self.ends != [ZERO, t.Infinity()] or growth is None or piece.powers.keys() - {x}:
            return None
        height, s = applied("exp", growth.pop(ZERO, ZERO)), plus(piece.powers.get(x, ZERO), 1)
        if len(growth) != 1 or self.x.is_in(s):
            return None
        ((p, rate),) = growth.items()
        shape = self._positive(over(s, p))
        scale = power(self._positive(times(-1, rate)), times(-1, shape))
        return over(times(height, t.Gamma(shape), scale), applied("abs", p))

    def _beta(self, piece: Piece) -> Term | None:
        """∫₀¹ xᵃ⁻¹ (1 - x)ᵇ⁻¹ dx = Γ(a) Γ(b) / Γ(a + b), for positive a and b."""
        x = self.x
        if (
            self.ends != [ZERO, UNIT]
            or piece.growth != ZERO
            or not piece.powers.keys() - {x.symbol}
        ):
            return None
        a = b = plus(1)
        for base, exponent in piece.powers.items():
            if base == x.symbol:
                a = plus(a, exponent)
            elif self.pieces.polynomial(plus(base, x.symbol, -1), 0) == [ZERO]:
                b = plus(b, exponent)
            else:
                return None
        if x.is_in(a) or x.is_in(b):
            return None
        first, second = (t.Gamma(self._positive(one)) for one in (a, b))
        return over(times(first, second), t.Gamma(plus(a, b)))

    def _gaussian(self, piece: Piece) -> Term | None:
        """∫ exp(c + bx - ax²) dx = √(π/a) exp(c + b²/4a), for a positive a; and its moments."""
        x, growth = self.x.symbol, self.pieces.polynomial(piece.growth, 2)
        count = natural(piece.powers.get(x, ZERO))
        if tuple(self.ends) != t.WHOLE_LINE or growth is None or piece.powers.keys() - {x}:
            return None
        if count is None or count > _HIGHEST_MOMENT or growth[2] == ZERO:
            return None
        c, b, a = *growth[:2], self._positive(times(-1, growth[2]))
        variance = over(HALF, a)
        before, moment = plus(), plus(1)
        for k in range(count):
            before, moment = moment, times(variance, plus(times(b, moment), times(k, before)))
        height = applied("exp", plus(c, times(HALF, b, b, variance)))
        return times(power(over(t.Pi(), a), HALF), height, moment)

    def _positive(self, term: Term) -> Term:
        self.low.require(term, Property.POSITIVE)
        return term

    def _fundamental(self, piece: Piece) -> Term | None:
        proposal = antiderivative(self.pieces, piece)
        return proposal and self._by(proposal, piece.varying)

    def _by(self, proposal: Term, body: Term) -> Term | None:
        """The change of a function that is smooth between the limits, if it has that slope."""
        x = self.x
        if not x.vanishes(minus(x.slope(proposal), body)):
            return None
        # Lowering has just presupposed what is now to be shown, so that needs another name.
        fresh = _Integration(self.low, *self.ends)
        proposal = x.at(proposal, fresh.x.symbol)
        if not all(fresh.keeps_sign(*part) for part in sensitive_parts(fresh.x, proposal)):
            return None
        return change(fresh.x, proposal, *self.ends)

    def keeps_sign(self, part: Term, needed: Property) -> bool:
        """Whether it is as needed between the limits, given the signs presupposed at them."""
        x = self.x
        # Lowering the part presupposes its own inner parts, so those are settled first.
        if not all(self.keeps_sign(*inner) for inner in sensitive_parts(x, part)):
            return False
        sign = x.sign(part)
        if sign > 0 or sign < 0 and needed is Property.NONZERO:
            return True
        c, b, a = self.pieces.polynomial(part, 2) or (None, ZERO, ZERO)
        if c is None:
            return False
        if a != ZERO and x.sign(minus(times(4, a, c), times(b, b)), strict=False) > 0:
            # With no real root, it has the sign of its leading coefficient.
            self.low.require(minus(times(4, a, c), times(b, b)), Property.POSITIVE)
            self.low.require(a, needed)
            return True
        if a != ZERO and (x.sign(a) >= 0 or any(map(infinite_sign, self.ends))):
            return False
        values = [times(far, b) if (far := infinite_sign(e)) else x.at(part, e) for e in self.ends]
        is_either = needed is Property.NONZERO and a == ZERO
        for value in [times(*values)] if is_either else values:
            if not x.vanishes(value):
                self.low.require(value, Property.NONNEGATIVE)
        return True


def _is_corner(term: Term) -> bool:
    return isinstance(term, t.Apply) and term.function == "abs"


def _tried(law: Callable[[], Term | None]) -> Term | None:
    try:
        return law()
    except OverBudget:
        raise
    except Unsupported:
        return None


def _unsolved(low: Lowering, term: t.Integral) -> Poly:
    """An atom for each term of the integrand, which is G(b) - G(a) if it is defined everywhere."""
    if term.body == ZERO:
        return {}
    atoms, shape, limits = low.atoms, term.variable.shape, term.limits or ()
    is_total, probe = False, Variable(low, shape=shape)
    with suppress(Unsupported):
        body = probe.plain(probe.replacing(term.variable, term.body))
        is_total = shape.is_scalar and bool(limits) and not any(sensitive_parts(probe, body))
    far = tuple(map(infinite_sign, limits))
    ends = [{} if sign else low.of(end) for sign, end in zip(far, limits, strict=True)]
    # What an integrand presupposes of its variable holds only on its own range.
    domain = None if is_total else (far, tuple(frozenset(end.items()) for end in ends))
    x = Variable(low, ("integral", depth_of(term), shape, domain), shape)

    def atom(varying: Poly, kinds: tuple[int, ...], *points: Poly) -> Poly:
        factor = atoms.entrywise(f"integral {x.symbol.name} {kinds}", varying, *points)
        return atoms.use(factor)[0]

    def integrated(varying: Poly) -> Poly:
        if not is_total:
            return atom(varying, far, *ends)
        return algebra.minus(atom(varying, far[1:], ends[1]), atom(varying, far[:1], ends[0]))

    return termwise(x, x.replacing(term.variable, term.body), integrated)
