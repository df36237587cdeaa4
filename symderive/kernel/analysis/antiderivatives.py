"""Proposals of antiderivatives. Nothing here is trusted: `integrals` differentiates each one."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from symderive import terms as t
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
from symderive.kernel.analysis.pieces import Piece, Pieces
from symderive.terms import Term, rational

_MOST_TRIED = 300
_DEEPEST = 12
_SIMPLER_SLOPE = ("log", "arctan", "erf")


class _NotFound(Exception):
    pass


def antiderivative(pieces: Pieces, piece: Piece) -> Term | None:
    return _Proposer(pieces).attempt(piece)


def underived(term: Term) -> Iterator[Term]:
    """Yields each unknown function whose derivative is in the term."""
    for part in t.subterms(term):
        if isinstance(part, t.Call) and " ∂" in part.name:
            yield part.changed(name=part.name.rpartition(" ∂")[0], returns=t.SCALAR)


def _function(base: Term) -> str:
    return base.function if isinstance(base, t.Apply) else ""


class _Proposer:
    """Each rule returns None if it does not apply."""

    def __init__(self, pieces: Pieces) -> None:
        self.pieces, self.variable, self.x = pieces, pieces.variable, pieces.x
        self.tried = self.depth = 0

    def attempt(self, piece: Piece) -> Term | None:
        try:
            return self.of(piece)
        except _NotFound:
            return None

    def total(self, term: Term) -> Term:
        return plus(*map(self.of, self.pieces.of(term)))

    def of(self, piece: Piece) -> Term:
        self.tried += 1
        if self.tried > _MOST_TRIED or self.depth > _DEEPEST:
            raise _NotFound
        bare = self.pieces.exponential(piece)._replace(coefficient=UNIT)
        rules = self._chain, self._linear, self._quadratic, self._waves, self._bell, self._by_parts
        self.depth += 1
        try:
            found = next(filter(None, (rule(bare) for rule in rules)), None)
        finally:
            self.depth -= 1
        if found is None:
            raise _NotFound
        return times(piece.coefficient, found)

    def _chain(self, piece: Piece) -> Term | None:
        """The piece is g(u) u', up to a constant."""
        if piece.varying == UNIT:
            return self.x
        options = [(piece.growth, Piece(UNIT, {}, piece.growth), applied("exp", piece.growth))]
        for base, exponent in piece.powers.items():
            higher = plus(exponent, 1)
            is_log = higher == ZERO
            own = applied("log", applied("abs", base)) if is_log else power(base, higher)
            options.append((base, Piece(UNIT if is_log else higher, {base: exponent}), own))
            if isinstance(base, t.Apply) and base.function in ("sin", "cos"):
                is_sine, angle = base.function == "sin", base.operand
                outer = Piece(times(-1 if is_sine else 1), {base: UNIT})
                options.append((angle, outer, applied("cos" if is_sine else "sin", angle)))
                ratio = over(applied("cos" if is_sine else "sin", angle), base)
                options.append((angle, outer.raising(base, -3), ratio))
        for inner, outer, found in options:
            slope = self.pieces.of(self.variable.slope(inner))
            if len(slope) == 1 and (whole := outer.times(slope[0])).is_like(piece):
                return over(found, whole.coefficient)
        return None

    def _linear(self, piece: Piece) -> Term | None:
        """Of two linear bases, one is written in terms of the other, or 1 in terms of both."""
        lines = {base: line for base in piece.powers if (line := self.pieces.polynomial(base, 1))}
        if len(lines) < 2:
            return None
        u, v, *_ = sorted(lines, key=lambda base: natural(piece.powers[base]) is None)
        (u0, u1), (v0, v1) = lines[u], lines[v]
        gap = minus(times(u0, v1), times(u1, v0))  # v1 u - u1 v
        if natural(piece.powers[u]):
            lower = piece.raising(u, -1, power(v1, -1))
            return plus(self.of(lower.raising(v, 1, u1)), self.of(lower.raising(v, 0, gap)))
        is_fraction = all(natural(times(-1, piece.powers[base])) for base in (u, v))
        if not is_fraction or self.variable.vanishes(gap):
            return None
        first, second = piece.raising(u, 1, over(v1, gap)), piece.raising(v, 1, over(u1, gap))
        return minus(self.of(first), self.of(second))

    def _quadratic(self, piece: Piece) -> Term | None:
        """A whole power of x times a power of c + bx + ax²."""
        x, others = self.x, [base for base in piece.powers if base != self.x]
        count = natural(piece.powers.get(x, ZERO))
        if count is None or len(others) != 1 or piece.growth != ZERO:
            return None
        q, exponent = others[0], piece.powers[others[0]]
        c, b, a = self.pieces.polynomial(q, 2) or (ZERO, ZERO, ZERO)
        if a == ZERO or natural(exponent):
            return None
        if count > 1:
            lower = piece.raising(x, -2, power(a, -1))
            rest = times(lower.term, plus(c, times(b, x)))
            return minus(self.total(lower.raising(q, 1).term), self.total(rest))
        slope, higher = plus(b, times(2, a, x)), plus(exponent, 1)
        if count:
            is_log = higher == ZERO
            own = applied("log", applied("abs", q)) if is_log else over(power(q, higher), higher)
            return over(minus(own, self.total(times(b, power(q, exponent)))), times(2, a))
        spread, value = minus(times(4, a, c), times(b, b)), rational(exponent)
        if value is None or value.denominator > 2 or self.variable.vanishes(spread):
            return None
        if value == -1 and self.variable.sign(spread, strict=False) < 0:
            root = power(times(-1, spread), HALF)
            logs = (applied("log", applied("abs", plus(slope, times(k, root)))) for k in (-1, 1))
            return over(minus(*logs), root)
        if value == -1:
            root = power(spread, HALF)
            return over(times(2, applied("arctan", over(slope, root))), root)
        if value == Fraction(-1, 2):
            if self.variable.sign(a, strict=False) >= 0:
                return None
            root = power(times(-1, a), HALF)
            angle = applied("arctan", over(slope, times(-2, root, power(q, HALF))))
            return over(angle, root)
        # (q' qⁿ)' = 2a(2n + 1) qⁿ - n(4ac - b²) qⁿ⁻¹
        n = value if value > 0 else value + 1
        own, weights = times(slope, power(q, n)), (times(4 * n + 2, a), times(-n, spread))
        known, sought = weights[::-1] if value > 0 else weights
        other = self.total(times(known, power(q, n - 1 if value > 0 else n)))
        return over(minus(own, other), sought)

    def _waves(self, piece: Piece) -> Term | None:
        """A product of sines and cosines becomes a sum, and one of them may be damped."""
        waves = [
            base
            for base, exponent in piece.powers.items()
            if isinstance(base, t.Apply) and base.function in ("sin", "cos")
            for _ in range(min(natural(exponent) or 0, 2))
        ]
        if len(waves) > 1:
            one, other = sorted(waves[:2], key=_function, reverse=True)
            function: t.Elementwise = "cos" if one.function == other.function else "sin"
            angles = minus(one.operand, other.operand), plus(one.operand, other.operand)
            slow, fast = (applied(function, angle) for angle in angles)
            both = plus(slow, times(-1 if other.function == "sin" else 1, fast))
            return self.total(times(HALF, piece.raising(one, -1).raising(other, -1).term, both))
        if len(piece.powers) != 1 or not waves:
            return None
        (wave,) = waves
        rate, angle = (self.pieces.polynomial(one, 1) for one in (piece.growth, wave.operand))
        if rate is None or angle is None:
            return None
        top = minus(times(rate[1], wave), self.variable.slope(wave))
        bottom = plus(power(rate[1], 2), power(angle[1], 2))
        return over(times(applied("exp", piece.growth), top), bottom)

    def _bell(self, piece: Piece) -> Term | None:
        """A whole power of x times exp(c + bx + ax²), for a negative a."""
        x, count = self.x, natural(piece.powers.get(self.x, ZERO))
        c, b, a = self.pieces.polynomial(piece.growth, 2) or (ZERO, ZERO, ZERO)
        if count is None or a == ZERO or piece.powers.keys() - {x}:
            return None
        if count:
            lower = piece.raising(x, -1).term
            rest = self.total(times(lower, plus(b, over(count - 1, x))))
            return over(minus(lower, rest), times(2, a))
        if self.variable.sign(a, strict=False) > 0:
            return None
        root, height = power(times(-1, a), HALF), minus(c, over(times(b, b), times(4, a)))
        area = applied("erf", times(root, plus(x, over(b, times(2, a)))))
        return over(times(HALF, power(t.Pi(), HALF), applied("exp", height), area), root)

    def _by_parts(self, piece: Piece) -> Term | None:
        """A logarithm, an arctangent or a whole power of x gets simpler when differentiated."""
        counts = {base: natural(exponent) or 0 for base, exponent in piece.powers.items()}
        options = [(base, n) for base, n in counts.items() if _function(base) in _SIMPLER_SLOPE]
        options += [(self.x, n) for n in range(1, counts.get(self.x, 0) + 1)][-2:]
        for base, count in options:
            factor = power(base, count)
            if count and (rest := self.attempt(piece.raising(base, -count))):
                return minus(
                    times(factor, rest), self.total(times(self.variable.slope(factor), rest))
                )
        return None
