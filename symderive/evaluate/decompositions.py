"""The factors of a stated eigendecomposition, SVD or QR factorisation, built directly."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from symderive import terms
from symderive.evaluate import values
from symderive.evaluate.draws import Member
from symderive.evaluate.functions import apply
from symderive.evaluate.linear_algebra import eigenspaces
from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.problem import Problem
from symderive.evaluate.properties import BANDS, band
from symderive.evaluate.scope import Scope
from symderive.evaluate.values import Matrix, dimensions, submatrix, times
from symderive.terms import Property, Symbol, Term, Transpose

_ORTHONORMAL = {Property.ORTHOGONAL, Property.ORTHONORMAL_COLUMNS, Property.ORTHONORMAL_ROWS}


class Decomposition(NamedTuple):
    """`whole` is left × middle × right. The outer factors are symbols or their transposes."""

    whole: Term
    left: Term
    middle: Symbol
    right: Term | None = None

    @property
    def names(self) -> list[str]:
        factors = [factor for factor in self[1:] if factor is not None]
        return [symbol.name for symbol in terms.free_symbols(*factors)]

    def factors(self, scope: Scope) -> dict[Member, Matrix]:
        """Returns values for the symbols. Raises Undefined where there is no such factorisation."""
        whole, (width, depth) = scope.value(self.whole), scope.dimensions(self.middle.shape)
        scope.draws.budget.spend(max(dimensions(whole)) ** 3 * 4)
        rows, columns = dimensions(whole)
        if self.right is None:
            left = _basis(scope, _columns(whole), rows, width)
            return _named(self.left, left) | self._middle(left.transpose() * whole, upper=True)
        if terms.free_names(self.left) == terms.free_names(self.right):
            left = right = _basis(scope, _eigenvectors(scope, whole, width < rows), rows, width)
        else:
            vectors = _eigenvectors(scope, whole.transpose() * whole, nonzero=True)
            right = _basis(scope, vectors, columns, depth, flip=False)
            images = [whole * vector for vector in vectors]
            is_signed = any(self.middle == f.term for f in scope.draws.problem.inequalities)
            left = _basis(scope, images, rows, width, flip=not is_signed)
        outer = _named(self.left, left) | _named(self.right, right.transpose())
        return outer | self._middle(left.transpose() * whole * right, upper=False)

    def _middle(self, value: Matrix, *, upper: bool) -> dict[Member, Matrix]:
        inside = BANDS[Property.UPPER_TRIANGULAR if upper else Property.DIAGONAL]
        return _named(self.middle, values.hadamard(value, band(*dimensions(value), inside)))


def decompositions(problem: Problem, residual: Term) -> Iterator[Decomposition]:
    """Yields the ways to read the residual of a premise as a matrix less its factors."""

    def has(factor: Term, wanted: set[Property]) -> bool:
        symbol = factor.operand if isinstance(factor, Transpose) else factor
        if not isinstance(symbol, Symbol) or symbol.positions or symbol.name in problem.derived:
            return False
        return any(fact.property in wanted for fact in problem.own.get(symbol.name, ()))

    match residual:
        case terms.Add((one, terms.Negate(other))):
            sides = (one, other), (other, one)
        case _:
            return
    for whole, product in sides:
        match terms.factors_of(product):
            case [left, Symbol() as middle] if has(middle, {Property.UPPER_TRIANGULAR}):
                found = Decomposition(whole, left, middle)
            case [left, Symbol() as middle, right] if has(middle, {Property.DIAGONAL}):
                found = Decomposition(whole, left, middle, right)
            case _:
                continue
        outer = all(has(factor, _ORTHONORMAL) for factor in (found.left, found.right) if factor)
        if outer and not {*found.names} & {*problem.names_behind([whole])}:
            yield found


def _named(factor: Term, value: Matrix) -> dict[Member, Matrix]:
    (symbol,) = terms.free_symbols(factor)
    return {(symbol.name, ()): value.transpose() if isinstance(factor, Transpose) else value}


def _columns(matrix: Matrix) -> list[Matrix]:
    rows, columns = dimensions(matrix)
    return [submatrix(matrix, range(rows), [j]) for j in range(columns)]


def _eigenvectors(scope: Scope, symmetric: Matrix, nonzero: bool) -> list[Matrix]:
    """They come in a random order, since nothing says that the eigenvalues are sorted."""
    if not values.agree(symmetric, symmetric.transpose()):
        raise Undefined("a matrix that is not symmetric has no orthonormal eigenvectors")
    size, vectors = symmetric.nrows(), []
    for eigenvalue, projection in eigenspaces(symmetric):
        if eigenvalue == 0 and nonzero:
            continue
        count = round(values.nearest_float(values.trace(projection)[0, 0]))
        vectors += _columns(projection * scope.draws.fixed("eigenvectors", size, size))[:count]
    return scope.draws.choose.sample(vectors, len(vectors))


def _basis(
    scope: Scope, spanning: list[Matrix], rows: int, count: int, flip: bool = True
) -> Matrix:
    """Orthonormalise so many columns, with generic ones after those given, and random signs."""
    found: list[Matrix] = []
    for column in [*spanning, *_columns(scope.draws.fixed("basis", rows, count))][:count]:
        for earlier in found:
            column = column - times(earlier, values.inner(earlier, column))
        length = apply("sqrt", values.inner(column, column))
        sign = scope.draws.choose.choice((1, -1)) if flip else 1
        found.append(times(column, apply("reciprocal", length)) * sign)
    return values.stacked_across(found)
