"""Sums of a polynomial times a geometric sequence, finite or not; binomial and Poisson sums."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from math import factorial
from typing import NamedTuple

from symderive import terms as t
from symderive.kernel import algebra
from symderive.kernel.analysis.folding import (
    UNIT,
    ZERO,
    applied,
    minus,
    natural,
    over,
    plus,
    power,
    size_number,
    times,
)
from symderive.kernel.analysis.linearity import by_linearity, depth_of, termwise
from symderive.kernel.analysis.pieces import Piece, Pieces
from symderive.kernel.analysis.variables import Lowering, Variable
from symderive.kernel.factoring import numerator
from symderive.kernel.networks import Poly
from symderive.terms import Property, Size, Term, Unsupported, free_indices

_HIGHEST_DEGREE = 8
_MOST_SKIPPED = 8


class _Geometric(NamedTuple):
    """k to the `degree`, times `sequence`, which each step multiplies by `ratio`."""

    degree: int
    sequence: Term
    ratio: Term

    def differences(self, start: Term) -> Iterator[Term]:
        """Yields the polynomial and its repeated differences, at a point."""
        row = [power(plus(start, step), self.degree) for step in range(self.degree + 1)]
        while row:
            yield row[0]
            row = list(map(minus, row[1:], row))

    def tail(self, k: Variable, start: Term) -> Term:
        """The sum from `start` on, where it converges; a finite sum is a difference of two."""
        rest = minus(1, self.ratio)
        return times(k.at(self.sequence, start), plus(*(
            times(difference, power(self.ratio, j), power(rest, -j - 1))
            for j, difference in enumerate(self.differences(start))
        )))  # fmt: skip


def _geometric(pieces: Pieces, piece: Piece) -> _Geometric | None:
    k = pieces.x
    degree, growth = natural(piece.powers.get(k, ZERO)), pieces.polynomial(piece.growth, 1)
    if degree is None or degree > _HIGHEST_DEGREE or growth is None:
        return None
    ratios = [applied("exp", growth[1])]
    for base, exponent in piece.powers.items():
        if base != k:
            if pieces.variable.is_in(base) or not (line := pieces.polynomial(exponent, 1)):
                return None
            ratios.append(power(base, line[1]))
    return _Geometric(degree, piece.raising(k, -degree).term, times(*ratios))


def _in_numbers(k: Variable, index: t.Index, body: Term) -> Term:
    return t.rename(body, t.IndexValue(index), k.symbol)


def state_finite_sum(low: Lowering, term: t.SumOver, value: Poly) -> None:
    """It is a law, and no normal form, so that the sum still adds to those of other terms."""
    first, last = term.first or t.ONE, term.last or term.index.size
    if not (isinstance(first, Size) and isinstance(last, Size) and term.shape.is_scalar):
        return
    if not t.holds(term.body, t.IndexValue) or t.holds(term.body, t.SumOver, t.ProductOver):
        return
    k = Variable(low)
    body, pieces = k.plain(_in_numbers(k, term.index, term.body)), Pieces(k)
    if term.index in free_indices(body):
        return
    start, end = size_number(first), size_number(last.plus(1))
    with suppress(Unsupported):
        sums = [
            _binomial(pieces, piece, start, end)
            or _finite(k, _geometric(pieces, piece), start, end)
            for piece in pieces.of(body)
        ]
        gap = algebra.minus(value, low.of(plus(*sums)))
        for law in (gap, numerator(low.atoms, gap)):
            low.atoms.state(law, {})


def _finite(k: Variable, run: _Geometric | None, start: Term, end: Term) -> Term:
    if run is not None and run.ratio == UNIT:
        count, choices, total = minus(end, start), plus(1), plus()
        for j, difference in enumerate(run.differences(start)):
            choices = over(times(choices, minus(count, j)), j + 1)
            total = plus(total, times(difference, choices))
        return times(k.at(run.sequence, start), total)
    if run is None or not k.is_nonzero(minus(1, run.ratio)):
        raise Unsupported("the kernel has no law for this sum")
    return minus(run.tail(k, start), run.tail(k, end))


def _binomial(pieces: Pieces, piece: Piece, start: Term, end: Term) -> Term | None:
    """Σ P(j) rʲ / j!(n - j)! from 0 to n is Σ ΔᵐP(0) rᵐ (1 + r)ⁿ⁻ᵐ / m!(n - m)!."""
    k, n = pieces.variable, minus(minus(end, start), 1)
    j = minus(k.symbol, start)
    for below in (t.Gamma(plus(j, 1)), t.Gamma(plus(minus(n, j), 1))):
        gammas = (one for one in piece.powers if isinstance(one, t.Gamma))
        same = next((g for g in gammas if plus(minus(g.operand, below.operand)) == ZERO), None)
        if same is None:
            return None
        piece = piece.raising(same, 1)
    run = _geometric(pieces, piece)
    if run is None or run.degree and not k.is_nonzero(plus(1, run.ratio)):
        return None
    return times(k.at(run.sequence, start), plus(*(
        over(
            times(difference, power(run.ratio, m), power(plus(1, run.ratio), minus(n, m))),
            times(factorial(m), t.Gamma(plus(n, 1 - m))),
        )
        for m, difference in enumerate(run.differences(start))
    )))  # fmt: skip


def series(low: Lowering, term: t.Series) -> Poly:
    if split := by_linearity(term, lambda part: term.index in free_indices(part)):
        return low.of(split)
    k, start = Variable(low), size_number(term.first)
    body = k.plain(_in_numbers(k, term.index, term.body))
    pieces = Pieces(k)
    if not body.shape.is_scalar:
        return low.of(_of_matrices(pieces, body, start))
    values, rest = [], []
    for piece in pieces.of(body):
        if (run := _geometric(pieces, piece)) is not None:
            for margin in (minus(1, run.ratio), plus(1, run.ratio)):
                low.require(margin, Property.POSITIVE)
            values.append(run.tail(k, start))
        elif value := _exponential(pieces, piece, start):
            values.append(value)
        else:
            rest.append(piece.term)
    own = Variable(low, ("series", depth_of(term), term.first))

    def atom(varying: Poly) -> Poly:
        return low.atoms.use(low.atoms.entrywise(f"series {own.symbol.name}", varying))[0]

    unsolved = termwise(own, own.replacing(k.symbol, plus(*rest)), atom)
    return algebra.plus(low.of(plus(*values)), unsolved)


def _exponential(pieces: Pieces, piece: Piece, start: Term) -> Term | None:
    """Σ P(j) rʲ / j! over all j is eʳ Σ ΔᵐP(0) rᵐ / m!."""
    k = pieces.variable
    below = next((base for base in piece.powers if isinstance(base, t.Gamma)), None)
    line = below and pieces.polynomial(below.operand, 1)
    if below is None or not line or line[1] != UNIT:
        return None
    origin = minus(1, line[0])
    run, skipped = _geometric(pieces, piece.raising(below, 1)), natural(minus(start, origin))
    if run is None or skipped is None or skipped > _MOST_SKIPPED:
        return None
    weights = [over(power(run.ratio, j), factorial(j)) for j in range(run.degree + skipped + 1)]
    whole = plus(*map(times, run.differences(origin), weights))
    head = (times(power(plus(origin, j), run.degree), weights[j]) for j in range(skipped))
    total = minus(times(applied("exp", run.ratio), whole), plus(*head))
    return times(k.at(run.sequence, origin), total)


def _of_matrices(pieces: Pieces, body: Term, start: Term) -> Term:
    """Neumann's series: where Σ Mᵏ converges, it is (I - M)⁻¹."""
    k, parts = pieces.variable, t.factors_of(body)
    matrices = [part for part in parts if not part.shape.is_scalar]
    weights = pieces.of(times(*(k.plain(part) for part in parts if part.shape.is_scalar)))
    run = _geometric(pieces, weights[0]) if len(weights) == 1 else None
    moving = [part for part in matrices if k.is_in(part)]
    match moving:
        case [t.Power(base, exponent) as raised] if run and not (run.degree or k.is_in(base)):
            if (line := pieces.polynomial(k.plain(exponent), 1)) and line[1] == UNIT:
                rest = t.subtract(t.Identity(base.shape.rows), t.Product(run.ratio, base))
                total = t.Product(t.Power(base, plus(line[0], start)), t.Inverse(rest))
                whole = t.product(*(total if part is raised else part for part in matrices))
                return t.Product(k.at(run.sequence, start), whole)
    raise Unsupported("the kernel has no law for this series of matrices")
