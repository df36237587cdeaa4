"""Terms as NumPy expressions. A 1×1 term is a float, and every other a 2-D array or Operator."""

from __future__ import annotations

import sys
from functools import reduce

from symderive import terms as t
from symderive.numeric import entrywise, functions, indexing, inverses
from symderive.numeric.chains import Chain, chain_of, extreme_of, summands_of
from symderive.numeric.code import (
    Code,
    binary,
    call,
    composed,
    listed,
    literal,
    negated,
    suffixed,
)
from symderive.numeric.emitting import Emitting
from symderive.numeric.fits import Fit, with_least_squares
from symderive.terms import ONE, Shape, Size, Term, Unsupported

_LONGEST_SUM = 40


class Emitter(Emitting):
    def of(self, term: Term) -> Code:
        if term not in self.done:
            chain = with_least_squares(chain_of(term))
            factors = chain.matrices + chain.above
            is_single = len(factors) == 1 and not chain.below and not chain.negative
            if scale := functions.with_determinants(chain.of(()), self):
                rest = self._chain(chain.matrices) if chain.matrices else None
                self.done[term] = binary(scale, "*", rest) if rest else scale
            else:
                self.done[term] = self.factor(factors[0]) if is_single else self._product(chain)
        return self.done[term]

    def _product(self, chain: Chain) -> Code:
        parts = [self.of(scalar) for scalar in chain.above]
        if chain.matrices:
            parts.append(self._chain(chain.matrices))
        parts = parts or [literal(1)]
        if chain.negative:
            parts[0] = negated(parts[0])
        code = reduce(lambda left, right: binary(left, "*", right), parts)
        return reduce(lambda top, low: entrywise.divided(top, low, self.of), chain.below, code)

    def _chain(self, matrices: tuple[Term, ...]) -> Code:
        """From a vector at either end the best order is plain; otherwise the sizes decide."""
        factors = [self.factor(matrix) for matrix in matrices]
        shape = Shape(matrices[0].shape.rows, matrices[-1].shape.columns)
        if len(factors) == 1:
            return suffixed(factors[0], ".dense()") if factors[0].lazy else factors[0]
        if shape.columns == ONE:
            code = reduce(lambda right, left: binary(left, "@", right), reversed(factors))
        elif shape.rows == ONE or len(factors) == 2:
            code = reduce(lambda left, right: binary(left, "@", right), factors)
        else:
            code = call("chain", *factors)
        return suffixed(code, "[0, 0]") if shape.is_scalar else code

    def factor(self, term: Term) -> Code:
        if isinstance(term, t.Product):  # a scalar such as xᵀy
            return self.of(term)
        code = self._leaf(term) or self._operator(term) or functions.emit(term, self)
        if code := code or entrywise.emit(term, self.dense) or indexing.emit(term, self):
            return code
        raise Unsupported(f"{self.describe(term)} cannot be computed from the arguments")

    def size(self, size: Size) -> Code:
        total = None
        for letters, count in size.monomials:
            factors = [literal(abs(count))] * (abs(count) != 1 or not letters)
            factors += [composed(self.variables[letter]) for letter in letters]
            part = reduce(lambda left, right: binary(left, "*", right), factors)
            if total is None:
                total = part if count > 0 else negated(part)
            else:
                total = binary(total, "+" if count > 0 else "-", part)
        return total or literal(0)

    def _leaf(self, term: Term) -> Code | None:
        match term:
            case t.Symbol(name, _, ()) if not self.structure.diagonal(term):
                return composed(self.variables[name])
            case t.Number(value) if value < 0:
                return negated(self.of(t.Number(-value)))
            case t.Number(value) if value > sys.float_info.max:
                raise Unsupported("a number in the formula is too large for float64")
            case t.Number(value) if max(value.as_integer_ratio()) >= 2**53:
                return literal(float(value))
            case t.Number(value):
                top, bottom = map(literal, value.as_integer_ratio())
                return top if value.denominator == 1 else binary(top, "/", bottom)
            case t.Pi():
                return composed("np.pi")
            case t.SizeValue(size):
                return self.size(size)
            case t.Identity() | t.Ones() | t.Zero() if term.shape.is_scalar:
                return literal(int(not isinstance(term, t.Zero)))
            case t.Ones(shape) | t.Zero(shape):
                sizes = listed("(", map(self.size, shape), ")")
                return call("np.ones" if isinstance(term, t.Ones) else "np.zeros", sizes)
        return None

    def _operator(self, term: Term) -> Code | None:
        match term:
            case t.Inverse(operand) if operand.shape.is_scalar:
                return entrywise.divided(literal(1), operand, self.of)
            case t.Inverse(operand):
                return inverses.factorised(operand, self)
            case Fit():
                return inverses.least_squares(term, self)
            case _ if not term.shape.is_scalar and (entries := self.structure.diagonal(term)):
                return call("Diagonal", self.dense(entries)).changed(lazy=True)
            case t.Transpose(operand):
                inner = self.factor(operand)
                return suffixed(inner, ".T").changed(lazy=inner.lazy)
            case t.PseudoInverse(operand):
                code = call("pseudo_inverse", self.array(operand)).changed(lazy=True, title="pinv")
                return suffixed(code, ".dense()[0, 0]") if term.shape.is_scalar else code
            case t.Kronecker(left, right) if left.shape.is_scalar or right.shape.is_scalar:
                return self.dense(t.Product(left, right))
            case t.Kronecker(left, right):
                return call("Kronecker", self.of(left), self.of(right)).changed(lazy=True)
            case t.Add() if not extreme_of(term):
                return self._sum(term)
        return None

    def _sum(self, total: Term) -> Code:
        """Diagonal parts are added in place, and a matrix of ones as a number."""
        parts = summands_of(total)
        diagonals = [] if total.shape.is_scalar else list(filter(self.structure.diagonal, parts))
        chains = [chain_of(part) for part in parts if part not in diagonals]
        if any(chain.matrices != (t.Ones(total.shape),) for chain in chains):
            chains = [c.of(()) if c.matrices == (t.Ones(total.shape),) else c for c in chains]
        # A long run of + would nest too deeply for Python's compiler.
        first, rest = chains[:-_LONGEST_SUM] or chains[:1], chains[1:][-_LONGEST_SUM:]
        codes = [self.dense(chain.term) for chain in first]
        code = call("sum", listed("[", codes, "]")) if codes[1:] else codes[0]
        for chain in rest:
            part = self.dense(chain._replace(negative=False).term)
            code = binary(code, "-" if chain.negative else "+", part)
        for diagonal in diagonals:
            chain = chain_of(diagonal)
            is_uniform = all(isinstance(factor, t.Identity) for factor in chain.matrices)
            entries = chain.coefficient if is_uniform else self.structure.diagonal(diagonal)
            assert entries is not None
            code = call("add_diagonal", code, self.dense(entries))
        return code
