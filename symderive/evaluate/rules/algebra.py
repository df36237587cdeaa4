"""The value of each algebraic and indexed term."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any

from flint import arb, fmpq

from symderive import terms
from symderive.evaluate import linear_algebra, values
from symderive.evaluate.functions import apply, entry_power, rational_of
from symderive.evaluate.obstacles import OutOfRange, Undefined
from symderive.evaluate.scope import Rules, Scope
from symderive.evaluate.values import Value, dimensions, scalar, standard, times, transposed
from symderive.terms import Unsupported, is_euclidean

_EXPONENTIAL = ("exp", "sinh", "cosh", "tanh", "sigmoid", "softplus", "erf")
_LARGEST_EXPONENT = 30


def _applied(scope: Scope, function: str, operand: terms.Term) -> Value:
    """Far out, tanh a and tanh b are the same ball, and tanh a = tanh b would seem to be met."""
    value = scope.value(operand)
    doubtful = function in _EXPONENTIAL and scope.draws.problem.has_inexact_constraint
    if doubtful and not all(abs(entry) < _LARGEST_EXPONENT for entry in standard(value).entries()):
        raise Undefined("an exponential is too large or small to trust the premises")
    return apply(function, value)


def _quotient(scope: Scope, term: terms.Quotient) -> Value:
    top, bottom = scope.value(term.numerator), apply("reciprocal", scope.value(term.denominator))
    return (values.hadamard if dimensions(top) == dimensions(bottom) else times)(top, bottom)


def charge_for_eigenvalues(scope: Scope, matrix: Value) -> None:
    size = min(dimensions(matrix))
    scope.draws.budget.spend(size**2 * (size + values.work_of(standard(matrix))) // 8)


def _power(scope: Scope, term: terms.Power | terms.HadamardPower) -> Value:
    exponent = scope.value(term.exponent)
    if isinstance(term.base, terms.Norm) and is_euclidean(term.base):
        # A squared norm is rational, and smooth at 0.
        operand = scope.value(term.base.operand)
        return entry_power(values.inner(operand, operand), values.scaled(exponent, fmpq(1, 2)))
    base = scope.value(term.base)
    if isinstance(term, terms.Power) and not term.base.shape.is_scalar:
        if (power := rational_of(exponent)) is not None and power.q > 1:
            charge_for_eigenvalues(scope, base)
        return linear_algebra.matrix_power(base, exponent)
    power = rational_of(exponent)
    if scope.draws.problem.negative_bases and power is not None and power.q % 2:
        size = entry_power(apply("abs", base), exponent)
        return values.hadamard(apply("sign", base), size) if power.p % 2 else size
    # A real exponent that happens to be whole does not make a negative base legitimate.
    real_power = terms.free_names(term.exponent) and terms.free_names(term.base)
    if real_power and not all(entry > 0 for entry in standard(base).entries()):
        raise Undefined("the base of a real power is not positive", "positive", term.base)
    if power == 0 and 0 in standard(base).entries():
        raise Undefined("0 is raised to the power 0")
    return entry_power(base, exponent)


def _norm(scope: Scope, term: terms.Norm) -> Value:
    operand = scope.value(term.operand)
    if is_euclidean(term):
        return apply("sqrt", values.inner(operand, operand))
    if term.kind == "2":
        charge_for_eigenvalues(scope, operand)
        return linear_algebra.spectral_norm(operand)
    sizes = apply("abs", values.flattened(operand) if term.operand.shape.is_vector else operand)
    if term.kind == "1":
        sizes = transposed(sizes)
    return _largest(times(sizes, values.filled(dimensions(sizes)[1], 1)))


def _largest(column: Value) -> Value:
    entries = standard(column).entries()
    top = max(range(len(entries)), key=entries.__getitem__)
    if (
        values.is_exact(column)
        or sum(entry < entries[top] for entry in entries) == len(entries) - 1
    ):
        return values.submatrix(column, [top], [0])
    raise Undefined("two entries tie for the largest")


def _softmax(scope: Scope, term: terms.Softmax) -> Value:
    powers = _applied(scope, "exp", term.operand)
    return times(apply("reciprocal", values.total(powers)), powers)


def chosen_cases(test: Value, relation: str) -> list[bool]:
    """For each entry of the test of a `Cases`, whether the condition holds."""
    signs = [values.sign_of(entry) for entry in standard(test).entries()]
    if type(test) is values.Dual and 0 in signs:
        raise Undefined("a derivative is taken where two cases meet")
    return [sign in {">": (1,), ">=": (0, 1), "=": (0,)}[relation] for sign in signs]


def _cases(scope: Scope, term: terms.Cases) -> Value:
    test = scope.value(term.test)
    chosen = chosen_cases(test, term.relation)
    if all(chosen):
        return scope.value(term.then)
    if term.otherwise is None:
        raise Undefined("none of the cases holds")
    if not any(chosen):
        return scope.value(term.otherwise)
    then, otherwise = (
        values.matrix(*dimensions(test), [int(holds == side) for holds in chosen])
        for side in (True, False)
    )
    return values.plus(
        values.hadamard(then, scope.value(term.then)),
        values.hadamard(otherwise, scope.value(term.otherwise)),
    )


def _matrix_function(scope: Scope, term: terms.MatrixFunction) -> Value:
    function = linear_algebra.exponential if term.function == "exp" else linear_algebra.logarithm
    return function(scope.value(term.operand))


def _rank(value: Value) -> Value:
    plain = standard(value)
    if values.is_exact(plain):
        return scalar(plain.rref()[1])
    rows, columns = dimensions(plain)
    gram = plain * plain.transpose() if rows < columns else plain.transpose() * plain
    if not gram.det() > 0:
        raise Undefined("rounding hides the rank of a matrix")
    return scalar(min(rows, columns))


def _diagonal(plain: values.Matrix) -> values.Matrix:
    return values.matrix(plain.nrows(), 1, plain.entries()[:: plain.nrows() + 1])


def _blocks(scope: Scope, term: terms.Blocks) -> Value:
    rows = [values.stacked_across([scope.value(block) for block in row]) for row in term.rows]
    return values.stacked_down(rows)


def _offsets(scope: Scope, position: terms.Position | None, length: int) -> range:
    if position is None:
        return range(length)
    place = scope.position(position)
    if not 1 <= place <= length:
        raise OutOfRange
    return range(place - 1, place)


def _entry(scope: Scope, term: terms.Entry) -> Value:
    operand = scope.value(term.operand)
    rows, columns = dimensions(operand)
    return values.submatrix(
        operand, _offsets(scope, term.row, rows), _offsets(scope, term.column, columns)
    )


def _basis(scope: Scope, term: terms.Basis) -> Value:
    length = term.size.at(scope.sizes)
    return values.unit(length, 1, _offsets(scope, term.position, length)[0], 0)


def _each(scope: Scope, term: terms.SumOver | terms.ProductOver) -> list[Value]:
    first = 1 if term.first is None else scope.position(term.first)
    last = scope.position(term.index.size if term.last is None else term.last)
    if last < first - 1:
        raise OutOfRange
    scope.draws.budget.spend(last - first + 1)
    return [scope.at({term.index: i}).value(term.body) for i in range(first, last + 1)]


def _sum(scope: Scope, term: terms.SumOver) -> Value:
    parts = _each(scope, term)
    return reduce(values.plus, parts) if parts else values.zeros(*scope.dimensions(term.shape))


def _unrolled(scope: Scope, term: terms.Unrolled) -> Value:
    count, state = scope.position(term.count), scope.value(term.start)
    if count < 0:
        raise OutOfRange
    for step in range(1, count + 1):
        inner = scope.at({term.index: step})
        state = inner.binding({inner.member(term.variable): state}).value(term.body)
    return state


def _stack(scope: Scope, term: terms.Stack) -> Value:
    parts = [inner.value(term.body) for inner in scope.everywhere([term.index])]
    return (values.stacked_down if term.direction == "down" else values.stacked_across)(parts)


def _gaussian_density(scope: Scope, term: terms.GaussianDensity) -> Value:
    spread = scope.value(term.covariance)
    if not linear_algebra.is_definite(standard(spread)):
        raise Undefined("a covariance is not positive definite", "definite", term.covariance)
    gap = values.minus(scope.value(term.point), scope.value(term.mean))
    distance = values.inner(gap, times(linear_algebra.inverse(spread), gap))
    volume = linear_algebra.determinant(values.scaled(spread, 2 * arb.pi()))
    return apply("exp", values.scaled(values.plus(distance, apply("log", volume)), fmpq(-1, 2)))


def _unary(operation: Callable[[Value], Value]) -> Callable[[Scope, Any], Value]:
    return lambda scope, term: operation(scope.value(term.operand))


def _binary(operation: Callable[[Value, Value], Value]) -> Callable[[Scope, Any], Value]:
    return lambda scope, term: operation(scope.value(term.left), scope.value(term.right))


def _size(scope: Scope, term: terms.SizeValue) -> Value:
    """A term that is tried at a point found for others may hold a size that those lack."""
    if not term.size.letters <= scope.sizes.keys():
        raise Unsupported(f"the size {term.size} has no value here")
    return scalar(term.size.at(scope.sizes))


RULES: Rules = {
    terms.Symbol: lambda scope, term: scope.look_up(scope.member(term), term.declared),
    terms.Number: lambda scope, term: scalar(fmpq(*term.value.as_integer_ratio())),
    terms.Pi: lambda scope, term: scalar(arb.pi()),
    terms.SizeValue: _size,
    terms.IndexValue: lambda scope, term: scalar(scope.position(term.index)),
    terms.Identity: lambda scope, term: values.identity(term.size.at(scope.sizes)),
    terms.Zero: lambda scope, term: values.zeros(*scope.dimensions(term.declared)),
    terms.Ones: lambda scope, term: values.filled(*scope.dimensions(term.declared)),
    terms.Add: lambda scope, term: reduce(values.plus, map(scope.value, term.terms)),
    terms.Negate: _unary(values.negated),
    terms.Product: _binary(times),
    terms.Quotient: _quotient,
    terms.Power: _power,
    terms.Transpose: _unary(transposed),
    terms.Inverse: _unary(linear_algebra.inverse),
    terms.PseudoInverse: _unary(linear_algebra.pseudo_inverse),
    terms.Trace: _unary(values.trace),
    terms.Determinant: _unary(linear_algebra.determinant),
    terms.Rank: _unary(_rank),
    terms.Gamma: _unary(lambda value: apply("gamma", value)),
    terms.Norm: _norm,
    terms.Inner: _binary(values.inner),
    terms.Apply: lambda scope, term: _applied(scope, term.function, term.operand),
    terms.MatrixFunction: _matrix_function,
    terms.Cases: _cases,
    terms.Largest: _unary(lambda value: _largest(values.flattened(value))),
    terms.Softmax: _softmax,
    terms.LogSumExp: lambda scope, term: apply(
        "log", values.total(_applied(scope, "exp", term.operand))
    ),
    terms.Hadamard: _binary(values.hadamard),
    terms.HadamardPower: _power,
    terms.Kronecker: _binary(values.kronecker),
    terms.Vec: _unary(lambda value: values.flattened(transposed(value))),
    terms.Diag: _unary(
        lambda value: values.linear(lambda plain: values.diagonal_matrix(plain.entries()), value)
    ),
    terms.DiagonalOf: _unary(lambda value: values.linear(_diagonal, value)),
    terms.Blocks: _blocks,
    terms.Entry: _entry,
    terms.Basis: _basis,
    terms.Delta: lambda scope, term: scalar(
        int(scope.position(term.left) == scope.position(term.right))
    ),
    terms.SumOver: _sum,
    terms.ProductOver: lambda scope, term: reduce(times, _each(scope, term), scalar(1)),
    terms.Stack: _stack,
    terms.Unrolled: _unrolled,
    terms.GaussianDensity: _gaussian_density,
}
