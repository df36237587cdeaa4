"""A product taken apart into number, scalars and matrices, and written back as a book would."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import groupby, pairwise
from typing import NamedTuple

from symderive import terms as t
from symderive.terms import SCALAR, Shape, Term

Raised = tuple[Term, Fraction]
UNIT = Fraction(1)


class Monomial(NamedTuple):
    """Scalars commute and factors do not. With no factors, a square shape is the identity."""

    shape: Shape = SCALAR
    coefficient: Fraction = UNIT
    scalars: tuple[Raised, ...] = ()
    factors: tuple[Term, ...] = ()

    @staticmethod
    def of(atom: Term) -> Monomial:
        if atom.shape.is_scalar:
            return Monomial(scalars=((atom, UNIT),))
        return Monomial(atom.shape, factors=(atom,))

    def scaled(self, by: Fraction | int) -> Monomial:
        return self._replace(coefficient=self.coefficient * by)

    @property
    def weight(self) -> Monomial:
        """The part that commutes."""
        return Monomial(SCALAR, self.coefficient, self.scalars)

    @property
    def word(self) -> Monomial:
        """The part that does not."""
        return Monomial(self.shape, factors=self.factors)

    @property
    def atom(self) -> Term | None:
        """The one thing that this is, if it is no more than that."""
        parts = [*self.scalars, *((factor, UNIT) for factor in self.factors)]
        is_alone = self.coefficient == 1 and len(parts) == 1 and parts[0][1] == 1
        return parts[0][0] if is_alone and parts[0][0].shape == self.shape else None


def split(monomial: Monomial, varies: Callable[[Term], bool]) -> tuple[Monomial, ...]:
    """What is constant on the left, what varies, and what is constant on the right."""
    places = [place for place, factor in enumerate(monomial.factors) if varies(factor)]
    start, end = (places[0], places[-1] + 1) if places else (len(monomial.factors),) * 2
    before, core, after = (
        word_of(monomial.factors[low:high]) for low, high in pairwise((0, start, end, None))
    )
    constant = tuple(raised for raised in monomial.scalars if not varies(raised[0]))
    varying = tuple(raised for raised in monomial.scalars if varies(raised[0]))
    before = before if places else monomial.word
    return (
        before._replace(coefficient=monomial.coefficient, scalars=constant),
        core._replace(scalars=varying),
        after,
    )


def word_of(factors: Sequence[Term]) -> Monomial:
    """The product of factors that fit; the scalar 1 if there are none."""
    return Monomial(chain(factors).shape, factors=tuple(factors)) if factors else Monomial()


def written_sum(monomials: Iterable[Monomial], shape: Shape) -> Term:
    parts = [written(monomial) for monomial in monomials if monomial.coefficient]
    if not parts:
        return t.number(0) if shape.is_scalar else t.Zero(shape)
    return t.add(*parts)


def written(monomial: Monomial) -> Term:
    if monomial.coefficient == 0:
        return written_sum([], monomial.shape)
    if monomial.coefficient < 0:
        return t.Negate(written(monomial.scaled(-1)))
    ordered = sorted(monomial.scalars, key=lambda raised: _lateness(raised[0]))
    above = [_raised(base, power) for base, power in ordered if power > 0]
    below = [_raised(base, -power) for base, power in ordered if power < 0]
    matrices = [chain(monomial.factors)] if monomial.factors else []
    if not matrices and not monomial.shape.is_scalar:
        matrices = [t.Identity(monomial.shape.rows)]
    if not below and (monomial.coefficient.denominator == 1 or not any(map(_is_letter, above))):
        return _multiplied(monomial.coefficient, [*above, *matrices])
    # A simple denominator stays in front, as in (1/n) Σ; any other takes the scalars above it.
    reach = 0 if all(map(_is_letter, below)) else 2
    top = [part for part in above if _lateness(part) <= reach]
    is_fenced = len(monomial.factors) == 1 and is_bracket(monomial.factors[0])
    if reach and monomial.factors and not (above or is_fenced or is_pending(matrices[0])):
        top, matrices = matrices, []
    fraction = t.Quotient(
        _multiplied(Fraction(monomial.coefficient.numerator), top),
        _multiplied(Fraction(monomial.coefficient.denominator), below),
    )
    return _multiplied(UNIT, [fraction, *above[len(top) :], *matrices])


def chain(factors: Sequence[Term]) -> Term:
    """The product of matrices that fit, with a repeated one as a power."""
    runs = [(factor, len(list(run))) for factor, run in groupby(factors)]
    return reduce(t.Product, [_matrix_power(factor, count) for factor, count in runs])


def links(term: Term) -> list[Term]:
    """The factors that `chain` was given."""
    found: list[Term] = []
    for factor in t.factors_of(term):
        count = t.rational(factor.exponent) if isinstance(factor, t.Power) else None
        if isinstance(factor, t.Power) and count and count.denominator == 1 and abs(count) <= 8:
            found += [factor.base if count > 0 else t.Inverse(factor.base)] * abs(int(count))
        else:
            found.append(factor)
    return found


def diagonal(matrix: Monomial) -> Term | None:
    """The diagonal of the word, if it is I, diag(v) or an outer product."""
    match factors := matrix.factors:
        case []:
            return t.Ones(Shape.of(matrix.shape.rows))
        case [t.Diag(column)] if column.shape.columns == t.ONE:
            return column
        case [t.Transpose(operand)]:
            return t.DiagonalOf(operand)
    for place, factor in enumerate(factors[1:], 1):
        if factor.shape.rows == t.ONE:
            return t.Hadamard(chain(factors[:place]), t.Transpose(chain(factors[place:])))
    return None


def joined_roots(left: Term, right: Term) -> Term | None:
    """The product of two fractional powers of one matrix, if that is a whole power."""
    if not (isinstance(left, t.Power) and isinstance(right, t.Power) and left.base == right.base):
        return None
    first, second = t.rational(left.exponent), t.rational(right.exponent)
    wholes = {UNIT: left.base, -UNIT: t.Inverse(left.base)}
    return wholes.get(first + second) if first and second else None


def _matrix_power(factor: Term, count: int) -> Term:
    if count == 1:
        return factor
    if isinstance(factor, t.Inverse):
        return t.Power(factor.operand, t.number(-count))
    return t.Power(factor, t.number(count))


def _raised(base: Term, power: Fraction) -> Term:
    if power == Fraction(1, 2):
        return t.Apply("sqrt", base)
    return base if power == 1 else t.Power(base, t.number(power))


def _multiplied(coefficient: Fraction, parts: list[Term]) -> Term:
    if coefficient != 1 or not parts:
        parts = [t.number(coefficient), *parts]
    return reduce(t.Product, parts)


def is_pending(term: Term) -> bool:
    return any(isinstance(part, t.Derivative | t.Differential) for part in t.subterms(term))


def _is_letter(scalar: Term) -> bool:
    return _lateness(scalar) <= 0


def _lateness(scalar: Term) -> int:
    """Letters come first, and last whatever would swallow a factor after it."""
    if isinstance(scalar, t.Power) and t.rational(scalar.exponent) is not None:
        return _lateness(scalar.base)
    if isinstance(scalar, t.SizeValue | t.Pi):
        return -1
    if isinstance(scalar, t.Symbol | t.IndexValue):
        return 0
    if is_pending(scalar):
        return 3
    return 2 if isinstance(scalar, t.SumOver | t.ProductOver) else 1


def is_bracket(term: Term) -> bool:
    return isinstance(term.operand if isinstance(term, t.Transpose) else term, t.Add)


def occurrences(term: Term, part: Term) -> int:
    return 1 if term == part else sum(occurrences(child, part) for child in t.children(term))


def length(term: Term) -> int:
    """Roughly how much there is to read."""
    inside = sum(map(length, t.children(term)))
    match term:
        case t.Product(left, right) | t.Hadamard(left, right):
            return inside + is_bracket(left) + is_bracket(right)
        case t.Power(t.Apply()):
            return inside + 1
        case t.Add() | t.Negate() | t.Transpose() | t.Quotient() | t.Power() | t.Entry():
            return inside
    return inside + (2 if isinstance(term, t.SumOver) else 1)
