"""Convexity that follows from how an objective is built."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from symderive import terms as t
from symderive.derive.dependence import degree, mentions
from symderive.derive.monomials import Monomial, links, split, written
from symderive.derive.signs import Proviso, Signs, all_of, granted
from symderive.terms import Fact, Property, Symbol, Term

_CONVEX = ("exp", "softplus", "relu", "abs", "cosh")
_RISING = ("exp", "softplus", "relu")


class Convexity:
    """Jointly in the unknowns. With `sign` -1, each method asks about the negated term."""

    def __init__(self, facts: Sequence[Fact], unknowns: Sequence[Symbol]) -> None:
        self.signs = Signs(facts, unknowns)
        self.algebra = self.signs.algebra
        self.unknowns = unknowns

    def _varies(self, term: Term) -> bool:
        return mentions(term, *self.unknowns)

    def _is_affine(self, term: Term) -> bool:
        return degree(term, *self.unknowns) <= 1

    def of(self, term: Term, sign: int = 1) -> Proviso:
        """Entry by entry, for a vector."""
        return all_of(self._product(part.scaled(sign)) for part in self.algebra.summands(term))

    def _product(self, monomial: Monomial) -> Proviso:
        if self._is_affine(written(monomial)):
            return ()
        sign = 1 if monomial.coefficient > 0 else -1
        before, core, after = split(monomial.scaled(sign), self._varies)
        weights = [self.signs.nonnegative(written(side)) for side in (before, after)]
        if core.atom:
            return all_of([*weights, self._atom(core.atom, sign)])
        if sign > 0 and self._is_entropy(core):
            return all_of(weights)
        if len(core.scalars) == 1 and not core.factors:
            return all_of([*weights, self._power(*core.scalars[0], sign)])
        return None

    def _is_entropy(self, core: Monomial) -> bool:
        """u log(u), or u log(c u) for a positive c, with u affine."""
        atoms = [base for base, power in core.scalars if power == 1]
        if core.factors or len(atoms) != 2 or len(core.scalars) != 2:
            return False
        for u, other in (atoms, atoms[::-1]):
            if self._is_affine(u) and isinstance(other, t.Apply) and other.function == "log":
                scale, inside, _ = split(self.algebra.monomial(other.operand), self._varies)
                return inside.atom == u and self.signs.nonnegative(written(scale)) == ()
        return False

    def _power(self, base: Term, power: Fraction, sign: int) -> Proviso:
        if 0 < power < 1:
            return self.of(base, -1) if sign < 0 else None
        if sign < 0:
            return None
        if power > 0 and power % 2 == 0 and self._is_affine(base):
            return ()
        if power < 0:
            return granted(self._is_affine(base) and self.signs.is_positive(base))
        return all_of([self.signs.nonnegative(base), self.of(base)])

    def _atom(self, atom: Term, sign: int) -> Proviso:
        match atom:
            case t.Add():
                return self.of(atom, sign)
            case t.SumOver(_, inner) | t.Transpose(inner) | t.Entry(inner) | t.Expectation(inner):
                return self.of(inner, sign)
            case t.Norm(inner) | t.LogSumExp(inner):
                return granted(sign > 0 and self._is_affine(inner))
            case t.HadamardPower(base, exponent) if power := t.rational(exponent):
                return self._power(base, power, sign)
            case t.Apply("log", inner):
                return self._logarithm(inner, sign)
            case t.Apply("sqrt", inner) if sign < 0:
                return self.of(inner, -1)
            case t.Apply(function, inner) if sign > 0 and function in _CONVEX:
                return self.of(inner) if function in _RISING else granted(self._is_affine(inner))
            case t.Product():
                return self._form(links(atom), sign)
            case t.Trace(inner) if isinstance(inner, t.Add):
                return self.of(t.map_children(inner, t.Trace), sign)
            case t.Trace(inner):
                return self._form(links(inner), sign)
        return None

    def _logarithm(self, inner: Term, sign: int) -> Proviso:
        if isinstance(inner, t.Determinant) and isinstance(inner.operand, t.Inverse):
            return self._logarithm(t.Determinant(inner.operand.operand), -sign)
        _, core, _ = split(self.algebra.monomial(inner), self._varies)
        if len(core.scalars) == 1 and not core.factors and core.atom != inner:
            base, power = core.scalars[0]
            if self.signs.is_positive(base):
                return self._logarithm(base, sign if power > 0 else -sign)
        if sign > 0:
            return self._exponentials(inner)
        match inner:
            case t.Determinant(matrix):
                is_definite = self.signs.is_positive(matrix)
                proviso = () if is_definite else (Fact(matrix, Property.POSITIVE_DEFINITE),)
                return proviso if self._is_affine(matrix) else None
            case t.Apply("sigmoid", score) | t.Softmax(score) | t.Entry(t.Softmax(score)):
                return granted(self._is_affine(score))
            case t.Add((one, t.Negate(t.Apply("sigmoid", score)))):
                is_one = self.algebra.same(one, t.Ones(one.shape))
                return granted(is_one and self._is_affine(score))
        return self.of(inner, -1)

    def _exponentials(self, term: Term) -> Proviso:
        """A sum of exponentials of convex functions, whose logarithm is convex too."""
        provisos = []
        for part in self.algebra.summands(term):
            before, core, after = split(part, self._varies)
            provisos += [self.signs.nonnegative(written(side)) for side in (before, after)]
            match core.atom:
                case t.Apply("exp", inner):
                    provisos.append(self.of(inner))
                case t.SumOver(_, inner):
                    provisos.append(self._exponentials(inner))
                case _:
                    provisos.append(granted(not self._varies(written(core))))
        return all_of(provisos)

    def _form(self, word: list[Term], sign: int) -> Proviso:
        """tr(Uᵀ M U N) for an affine U, or one convex vector under constant weights."""
        places = [place for place, factor in enumerate(word) if self._varies(factor)]
        if len(places) == 1 and word[0].shape.is_vector:
            weights = [self.signs.nonnegative(f) for f in word if not self._varies(f)]
            return all_of([*weights, self.of(word[places[0]], sign)])
        if len(places) != 2 or sign < 0 or not all(map(self._is_affine, word)):
            return None
        first, second = places
        if not self.algebra.same(word[first], t.Transpose(word[second])):
            return None
        between, around = word[first + 1 : second], word[second + 1 :] + word[:first]
        return all_of([self.signs.word(between), self.signs.word(around)])
