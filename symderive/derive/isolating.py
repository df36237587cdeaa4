"""The steps that take one equation to the value of one unknown."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symderive import terms as t
from symderive.derive.algebra import Algebra
from symderive.derive.conditions import conditions, for_inverse, is_positive
from symderive.derive.dependence import degree, mentions
from symderive.derive.expanding import expanded, expansion
from symderive.derive.factoring import (
    common_start,
    common_weight,
    denominator,
    positive_first,
    shortest,
)
from symderive.derive.linear_maps import sides_of, stacked_matrix
from symderive.derive.lines import Phrase, Prose
from symderive.derive.monomials import Monomial, length, written, written_sum
from symderive.terms import ONE, SCALAR, Equation, Fact, Property, Symbol, Term, Unsupported

_INVERTIBLE = (Property.INVERTIBLE, Property.POSITIVE_DEFINITE, Property.ORTHOGONAL)
_SIDES = {
    (False, False): "",
    (True, False): " on the left",
    (False, True): " on the right",
    (True, True): " on both sides",
}


class Move(NamedTuple):
    reason: Prose
    equation: Equation


class Isolation:
    """`moves` lead from the equation to `value`, or as far as they can, and `obstacle` says why.

    `unseen` are conditions of a division that left no trace in the value, as when that is 0.
    """

    def __init__(
        self, equation: Equation, unknown: Symbol, others: Sequence[Symbol], facts: Sequence[Fact]
    ) -> None:
        self.algebra = Algebra(facts)
        self.unknown = unknown
        self.others = [other for other in others if other != unknown]
        self.start = self.equation = equation
        self.moves: list[Move] = []
        self.unseen: list[Fact] = []
        self.obstacle = ""
        try:
            while self.value is None:
                self._undo(self._isolate_carrier())
        except Unsupported as obstacle:
            self.obstacle = str(obstacle)

    @property
    def value(self) -> Term | None:
        left, right = self.equation.left, self.equation.right
        is_alone = left in (self.unknown, t.Vec(self.unknown))
        return right if is_alone and not self._varies(right) else None

    def _varies(self, term: Term) -> bool:
        return mentions(term, self.unknown)

    def _move(self, left: Term, right: Term, *reason: Phrase) -> None:
        tidy = Algebra(collects=False).tidy
        old, self.equation = self.equation, Equation(tidy(left), tidy(right))
        if (tidy(old.left), tidy(old.right)) != self.equation.values:
            self.moves.append(Move(reason, self.equation))

    def _gap(self, *around: Monomial) -> list[Monomial]:
        """Left minus right, between two multipliers, with the unknown out of every bracket."""
        before, after = around or (Monomial(), Monomial())
        algebra = self.algebra
        parts = expansion(algebra, t.subtract(*self.equation.values), self._varies)
        total = written_sum([algebra.times(before, p, after) for p in parts], SCALAR)
        return expansion(algebra, total, self._varies) if around else parts

    def _isolate_carrier(self) -> Term:
        """Leave alone on the left the one term through which the unknown enters."""
        if not self.equation.left.shape.is_scalar and self._is_row_for_column():
            self._move(*map(t.Transpose, self.equation.values), "transpose both sides")
        self._cancel()
        carrier = self._carrier(self._gap()) or self._clear_denominators()
        gap = self._gap()
        is_homogeneous = all(self._varies(written(part)) for part in gap)
        if carrier is None:
            self._gather(by_sign=is_homogeneous)
            raise Unsupported("the equation is not linear in it")
        if is_homogeneous and self._may_be_singular(gap):
            self._gather(by_sign=True)
            raise Unsupported("every term holds it, as in an eigenvalue problem")
        sides = [expanded(self.algebra, side, self._varies) for side in self.equation.values]
        shown = [written_sum(self._terms(side), side.shape) for side in self.equation.values]
        if not all(map(self.algebra.same, sides, shown)):
            self._move(*sides, "multiply out")
        self._gather()
        if carrier == self.unknown and not self.others and self._stack():
            carrier = t.Vec(carrier)
        self._divide(carrier)
        return carrier

    def _may_be_singular(self, gap: list[Monomial]) -> bool:
        """Whether assuming an inverse would throw away the solutions that are wanted."""
        signs = {part.coefficient > 0 for part in gap}
        is_coupled = any(mentions(written(part), *self.others) for part in gap)
        return not self.unknown.shape.is_scalar and (is_coupled or len(signs) > 1)

    def _is_row_for_column(self) -> bool:
        return self.equation.left.shape.rows == ONE == self.unknown.shape.columns

    def _cancel(self) -> None:
        """Drop a constant, invertible matrix with which every term starts."""
        algebra, sides = self.algebra, self.equation.values
        if not any(self._varies(written(part)) for part in self._gap()):
            raise Unsupported("it drops out of the equation")
        parts = [part for side in sides for part in self._terms(side)]
        for start in common_start(algebra, [part.factors for part in parts])[:1]:
            is_regular = isinstance(start, t.Inverse) or algebra.knows(start, *_INVERTIBLE)
            if is_regular and not self._varies(start):
                undo = algebra.inverse(Monomial.of(start))
                left, right = (
                    written_sum([algebra.times(undo, p) for p in self._terms(side)], side.shape)
                    for side in sides
                )
                self._move(left, right, "multiply on the left by ", written(undo))

    def _carrier(self, gap: list[Monomial]) -> Term | None:
        total = written_sum(gap, SCALAR)
        if degree(total, self.unknown) == 1 and not self._is_only_transposed(total):
            return self.unknown
        for candidate in t.subterms(total):
            if self._varies(candidate) and not isinstance(candidate, t.Add | t.Negate | t.Product):
                stand_in = Symbol("#carrier", candidate.shape)
                rest = t.rename(total, candidate, stand_in)
                if (
                    not self._varies(rest)
                    and degree(rest, stand_in) == 1
                    and self._is_undoable(candidate)
                ):
                    return candidate
        return None

    def _is_only_transposed(self, total: Term) -> bool:
        flipped = t.Transpose(self.unknown)
        is_matrix = not self.unknown.shape.is_vector
        return is_matrix and not self._varies(t.rename(total, flipped, t.Zero(flipped.shape)))

    def _is_undoable(self, term: Term) -> bool:
        match term:
            case t.Power(_, exponent):
                return term.shape.is_scalar and t.rational(exponent) is not None
            case t.Quotient(top, bottom):
                return not (self._varies(top) or bottom.shape.is_scalar)
            case t.Apply(function):
                return function in ("exp", "log", "sqrt", "sigmoid") and not t.free_indices(term)
        return isinstance(term, t.Transpose | t.Inverse)

    def _clear_denominators(self) -> Term | None:
        options = [
            (carrier, written_sum(gap, SCALAR), before, after)
            for before, after in self._multipliers(self._gap())
            if (gap := self._gap(before, after)) and (carrier := self._carrier(gap))
        ]
        if not options:
            return None
        carrier, total, before, after = min(options, key=lambda o: isinstance(o[0], t.Inverse))
        side = _SIDES[bool(before.factors), bool(after.factors)]
        multiplier = written(after if after.factors else before)
        self._move(total, t.Zero(total.shape), f"multiply{side} by ", multiplier)
        return carrier

    def _multipliers(self, gap: list[Monomial]) -> Iterator[tuple[Monomial, Monomial]]:
        one = Monomial()
        if (below := denominator(self.algebra, gap)).scalars:
            yield below, one
        for factor in dict.fromkeys(factor for part in gap for factor in part.factors):
            inverse = factor.operand if isinstance(factor, t.Transpose) else factor
            if isinstance(inverse, t.Inverse) and self._varies(factor):
                flip = t.Transpose if isinstance(factor, t.Transpose) else self.algebra.tidy
                undone = self.algebra.monomial(flip(inverse.operand))
                if factor.shape == gap[0].shape:
                    yield from [(undone, one), (one, undone), (undone, undone)]

    def _gather(self, by_sign: bool = False) -> None:
        """The unknown on the left and the rest on the right; or each term where it is positive."""
        algebra, shape = self.algebra, self.equation.left.shape
        taken = [part.scaled(-1) for part in self._terms(self.equation.right)]
        parts = algebra.collected([*self._terms(self.equation.left), *taken])
        scale = self._needless_scale(parts)
        is_apart = not self._varies(self.equation.right) and all(
            self._varies(written(part)) for part in self._terms(self.equation.left)
        )
        if is_apart and not by_sign and abs(scale.coefficient) == 1 and not scale.scalars:
            return
        # A gradient keeps its sign, with which the unknown's coefficient is positive.
        if all(part.coefficient < 0 for part in parts if self._varies(written(part))):
            scale = scale.scaled(-1)
        parts = [algebra.times(algebra.inverse(scale), part) for part in parts]
        left = [p for p in parts if (p.coefficient > 0 if by_sign else self._varies(written(p)))]
        right = [part.scaled(-1) for part in parts if part not in left]
        sides = [written_sum(positive_first(side), shape) for side in (left, right)]
        self._move(*sides, "rearrange", *_scaling(algebra, scale))

    def _terms(self, side: Term) -> list[Monomial]:
        """The terms of a side, looking through a scalar that multiplies them all."""
        parts = self.algebra.summands(side)
        if len(parts) == 1 and isinstance(inner := parts[0].word.atom, t.Add):
            return [self.algebra.times(parts[0].weight, p) for p in self.algebra.summands(inner)]
        return parts

    def _needless_scale(self, parts: list[Monomial]) -> Monomial:
        """A scalar that certainly is not 0, and without which the equation is simpler."""
        common = common_weight(self.algebra, parts)
        nonzero = {
            b: power
            for b, power in common.scalars
            if power < 0 or is_positive(b, self.algebra.facts)
        }
        varying = [part for part in parts if self._varies(written(part))]
        for base, power in denominator(self.algebra, varying).scalars:
            if isinstance(base, t.SizeValue) and len(varying) > 1:
                nonzero[base] = -power
        is_whole = varying[1:] or (varying[0].coefficient / common.coefficient).denominator == 1
        number = common.coefficient if is_whole else varying[0].coefficient
        return Monomial(SCALAR, abs(number), tuple(nonzero.items()))

    def _stack(self) -> bool:
        """An unknown that is multiplied from both sides is solved for as one long column."""
        left, right = self.equation.values
        if (matrix := stacked_matrix(self.algebra, left, self.unknown)) is None:
            return False
        rule = r"$\operatorname{vec}$ turns products on both sides into a Kronecker product"
        self._move(t.Product(matrix, t.Vec(self.unknown)), t.Vec(right), rule)
        return True

    def _divide(self, carrier: Term) -> None:
        algebra = self.algebra
        before, after = sides_of(algebra, self.equation.left, carrier)
        known = shortest(algebra, self.equation.right)
        gathered = algebra.tidy(t.Product(t.Product(before, carrier), after))
        if not algebra.same(gathered, self.equation.left):
            self._move(gathered, known, "factor out ", carrier)
        if not (before.shape.is_square and after.shape.is_square):
            raise Unsupported("its coefficient is not declared square, so it cannot be inverted")
        value = shortest(algebra, t.Product(t.Product(t.Inverse(before), known), t.Inverse(after)))
        shown = conditions(value, algebra.facts)
        needs = [fact for side in (before, after) for fact in for_inverse(side, algebra.facts)]
        self.unseen += [fact for fact in needs if fact not in shown]
        left, right = (algebra.monomial(side) for side in (before, after))
        weight = written(algebra.times(left.weight, right.weight))
        if side := _SIDES[bool(left.factors), bool(right.factors)]:
            self._move(carrier, value, f"multiply{side} by the inverse")
        elif length(weight) <= 3:
            self._move(carrier, value, "divide by ", weight)
        else:
            self._move(carrier, value, "divide by the coefficient of ", carrier)

    def _undo(self, carrier: Term) -> None:
        value = self.equation.right
        match carrier:
            case t.Transpose(inner):
                self._move(inner, self.algebra.tidy(t.Transpose(value)), "transpose both sides")
            case t.Inverse(inner):
                self._move(inner, self.algebra.tidy(t.Inverse(value)), "invert both sides")
            case t.Quotient(top, bottom):
                self._move(bottom, t.Quotient(top, value), "solve entry by entry")
            case t.Apply("log", inner):
                self._move(inner, t.Apply("exp", value), "exponentiate both sides")
            case t.Apply("exp", inner):
                self._move(inner, t.Apply("log", value), "take logarithms")
            case t.Apply("sqrt", inner):
                self._move(inner, t.HadamardPower(value, t.number(2)), "square both sides")
            case t.Apply("sigmoid", inner):
                odds = t.Quotient(value, t.subtract(t.Ones(value.shape), value))
                self._move(inner, t.Apply("log", odds), "the logit inverts the sigmoid")
            case t.Power(inner, exponent) if power := t.rational(exponent):
                if not is_positive(inner, self.algebra.facts):
                    raise Unsupported("taking a root needs its sign, which is not declared")
                self._move(inner, t.Power(value, t.number(1 / power)), "take the positive root")


def _scaling(algebra: Algebra, scale: Monomial) -> Prose:
    size = scale._replace(coefficient=abs(scale.coefficient))
    if size == Monomial():
        return ()
    if size.coefficient < 1 or any(power < 0 for _, power in size.scalars):
        return ", and multiply by ", written(algebra.inverse(size))
    return ", and divide by ", written(size)
