"""Inverses, determinants, ranks and spectra, of plain and of dual matrices."""

from __future__ import annotations

from functools import reduce

from flint import arb, arb_mat, fmpq

from symderive.evaluate.functions import apply, entry_power, rational_of, repeated
from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.values import (
    Dual,
    Matrix,
    Real,
    Value,
    agree,
    dimensions,
    flattened,
    identity,
    is_exact,
    kronecker,
    minus,
    negated,
    order,
    plus,
    reshaped,
    scalar,
    scaled,
    sign_of,
    stacked_across,
    stacked_down,
    standard,
    submatrix,
    times,
    trace,
    transposed,
    zeros,
)


def inverse(value: Value) -> Value:
    if type(value) is Dual:
        real = inverse(value.real)
        return Dual(value.level, real, negated(times(times(real, value.tangent), real)))
    try:
        return value.inv()
    except ZeroDivisionError:
        raise Undefined("a matrix that is inverted is singular", "invertible") from None


def determinant(value: Value) -> Value:
    if type(value) is not Dual:
        return scalar(value.det())
    real = determinant(value.real)
    if abs(standard(real)[0, 0]) > 0:
        return Dual(
            value.level, real, times(real, trace(times(inverse(value.real), value.tangent)))
        )
    # A determinant is linear in each row, singular or not.
    size, _ = dimensions(value)
    both = stacked_down([value.real, value.tangent])
    choices = ([i + size * (i == row) for i in range(size)] for row in range(size))
    slopes = [determinant(submatrix(both, rows, range(size))) for rows in choices]
    return Dual(value.level, real, reduce(plus, slopes))


def pivot_columns(exact: Matrix) -> list[int]:
    reduced, rank = exact.rref()
    return [next(j for j, x in enumerate(row) if x) for row in reduced.tolist()[:rank]]


def has_independent_columns(plain: Matrix) -> bool:
    if is_exact(plain):
        return bool(plain.rank() == plain.ncols())
    return bool((plain.transpose() * plain).det() > 0)


def pseudo_inverse(value: Value) -> Value:
    rows, columns = dimensions(value)
    if rows < columns:
        return transposed(pseudo_inverse(transposed(value)))
    if has_independent_columns(standard(value)):
        return times(inverse(times(transposed(value), value)), transposed(value))
    if not is_exact(value):
        raise Undefined("the rank of a matrix is not certain")
    if not (independent := pivot_columns(value)):
        return zeros(columns, rows)
    left = submatrix(value, range(rows), independent).transpose()
    right = submatrix(value, pivot_columns(value.transpose()), range(columns)).transpose()
    return right * (left * value * right).inv() * left


def squares_of(plain: Matrix) -> list[tuple[Real, Matrix]] | None:
    """Weights d > 0 and columns v with Σ d v vᵀ the matrix; None if it is not semidefinite."""
    size = plain.nrows()
    if not agree(plain, plain.transpose()):
        return None
    squares = []
    for i in range(size):
        weight = plain[i, i]
        column = submatrix(plain, range(size), [i])
        if sign_of(weight) > 0:
            column = scaled(column, 1 / weight)
            squares.append((weight, column))
            plain = plain - scaled(column * column.transpose(), weight)
        elif not agree(column, zeros(size, 1)):
            return None
    return squares


def is_definite(plain: Matrix) -> bool:
    corners = (range(size) for size in range(1, plain.nrows() + 1))
    return agree(plain, plain.transpose()) and all(
        submatrix(plain, corner, corner).det() > 0 for corner in corners
    )


def _eigenvalues(symmetric: Matrix) -> list[Real]:
    """The distinct ones, from the smallest; rational ones are exact."""
    if not is_exact(symmetric):
        try:
            return sorted(value.real for value in symmetric.eig())
        except ValueError:
            raise Undefined("two eigenvalues are too close to tell apart") from None
    found: list[Real] = []
    # FLINT's minimal polynomial can be wrong for a singular matrix with long entries.
    for factor, _ in symmetric.charpoly().factor()[1]:
        if factor.degree() == 1:
            found.append(-factor[0] / factor[1])
        else:
            found.extend(root.real for root, _ in factor.complex_roots())
    return sorted(found)


def smaller_gram(value: Value) -> Value:
    rows, columns = dimensions(value)
    return times(transposed(value), value) if columns < rows else times(value, transposed(value))


def spectral_norm(value: Value) -> Value:
    return apply("sqrt", largest_eigenvalue(smaller_gram(value)))


def largest_eigenvalue(symmetric: Value) -> Value:
    plain = standard(symmetric)
    top = _eigenvalues(plain)[-1]
    largest = scalar(top)
    if type(symmetric) is Dual:
        slope: Real = arb_mat(plain).charpoly().derivative()(top)
        if not slope > 0:
            raise Undefined("a derivative is taken at a corner")
        # Each step towards the root of the characteristic polynomial settles one more order.
        for _ in range(order(symmetric)):
            miss = determinant(minus(times(largest, identity(plain.nrows())), symmetric))
            largest = minus(largest, scaled(miss, 1 / slope))
    return largest


def square_root(value: Value) -> Value:
    """The semidefinite root of a semidefinite matrix."""
    size, _ = dimensions(value)
    one = identity(size)
    if type(value) is Dual:
        real = square_root(value.real)
        sylvester = plus(kronecker(real, one), kronecker(one, transposed(real)))
        slope = times(inverse(sylvester), flattened(value.tangent))
        return Dual(value.level, real, reshaped(slope, size, size))
    if squares_of(value) is None:
        raise Undefined("a matrix whose root is taken is not semidefinite", "definite")
    return _of_eigenvalues("sqrt", value)


def eigenspaces(symmetric: Matrix) -> list[tuple[Real, Matrix]]:
    """Each distinct eigenvalue, with the projection onto its eigenvectors."""
    eigenvalues, one = _eigenvalues(symmetric), identity(symmetric.nrows())
    found = []
    for i, eigenvalue in enumerate(eigenvalues):
        projection = one
        for other in eigenvalues[:i] + eigenvalues[i + 1 :]:
            projection *= scaled(symmetric - scaled(one, other), 1 / (eigenvalue - other))
        found.append((eigenvalue, projection))
    return found


def _of_eigenvalues(function: str, symmetric: Matrix) -> Matrix:
    parts = (times(apply(function, scalar(x)), onto) for x, onto in eigenspaces(symmetric))
    return reduce(plus, parts)


def exponential(value: Value) -> Value:
    """The slope along E is the upper right block of the exponential of [[A, E], [0, A]]."""
    if type(value) is not Dual:
        result = arb_mat(value).exp()
        if not all(entry.is_finite() for entry in result.entries()):
            raise Undefined("a value is too large to compute")
        return result
    size, _ = dimensions(value)
    rows = ([value.real, value.tangent], [zeros(size, size), value.real])
    both = exponential(stacked_down([stacked_across(row) for row in rows]))
    real, slope = (submatrix(both, range(size), range(k, k + size)) for k in (0, size))
    return Dual(value.level, real, slope)


def logarithm(value: Value) -> Value:
    """Of a positive definite matrix. Its slope is made of divided differences of the logarithm."""
    if order(value) > 1:
        raise Undefined("a second derivative is taken of the logarithm of a matrix")
    plain = standard(value)
    if not is_definite(plain):
        raise Undefined("a matrix whose logarithm is taken is not positive definite", "definite")
    result = _of_eigenvalues("log", plain)
    if type(value) is not Dual:
        return result
    spectrum = eigenspaces(plain)
    slopes = (
        scaled(left * value.tangent * right, 1 / x if x is y else arb(x / y).log() / (x - y))
        for x, left in spectrum
        for y, right in spectrum
    )
    return Dual(value.level, result, reduce(plus, slopes))


def matrix_power(base: Value, exponent: Value) -> Value:
    size, _ = dimensions(base)
    if size == 1:
        return entry_power(base, exponent)
    power = rational_of(exponent)
    if power is None or power.q > 2:
        raise Undefined("a matrix is raised to a power that is not a multiple of 1/2")
    if power == fmpq(0):
        return identity(size)
    if power.q == 2:
        base = square_root(base)
    return repeated(times, inverse(base) if power < 0 else base, abs(int(power.p)))
