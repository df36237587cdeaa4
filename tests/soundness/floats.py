"""Terms in plain NumPy: a third opinion, which shares no code with the others."""

import numpy as np
import scipy.special

from symderive import terms as t

_FUNCTIONS = {
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "softplus": lambda x: np.logaddexp(0, x),
    "erf": scipy.special.erf,
    "relu": lambda x: np.maximum(x, 0),
    "reciprocal": lambda x: 1 / x,
    # Rounding must not turn a 0 into a sign.
    "sign": lambda x: np.sign(np.round(x, 9)),
}
_ORDERS = {"2": 2, "F": "fro", "1": 1, "inf": np.inf}
_STEP = 1e-5


class NoValue(Exception):
    """NumPy has no plain way to compute this."""


def function_named(name):
    return _FUNCTIONS.get(name) or getattr(np, name)


def norm_of(value, kind, shape):
    if shape.is_vector:
        return np.linalg.norm(value.ravel(), None if kind == "F" else _ORDERS[kind])
    return np.linalg.norm(value, _ORDERS[kind])


def power_of(matrix, exponent):
    if matrix.size == 1:
        return matrix**exponent
    if exponent == round(exponent):
        return np.linalg.matrix_power(matrix, round(exponent))
    if not np.allclose(matrix, matrix.T):
        raise NoValue
    values, vectors = np.linalg.eigh(matrix)
    return vectors * np.where(abs(values) < 1e-12, 0, values) ** exponent @ vectors.T


def pinv_of(matrix):
    return np.linalg.pinv(np.where(abs(matrix) < 1e-12, 0, matrix), 1e-11)


class Floats:
    """At a point of the evaluator, which supplies the symbols, and the moments and optima."""

    def __init__(self, point, definitions=(), bound=None, indices=None):
        self.point, self.definitions = point, definitions
        self.bound, self.indices = bound or {}, indices or {}

    def _with(self, bound=(), indices=()):
        merged = {**self.bound, **dict(bound)}, {**self.indices, **dict(indices)}
        return Floats(self.point, self.definitions, *merged)

    def at(self, position):
        if isinstance(position, t.Shifted):
            return self.indices[position.variable] + position.by
        is_index = isinstance(position, t.Index)
        return self.indices[position] if is_index else position.at(self.point.sizes)

    def _placed(self, term):
        return t.move_indices(term, {i: t.Size.of(k) for i, k in self.indices.items()})

    def _member(self, symbol):
        return symbol.changed(positions=tuple(t.Size.of(self.at(p)) for p in symbol.positions))

    def _slice(self, position, length):
        if position is not None and not 1 <= self.at(position) <= length:
            raise NoValue
        return slice(None) if position is None else slice(self.at(position) - 1, self.at(position))

    def _each(self, index, body, first=None, last=None):
        places = range(self.at(first or t.ONE), self.at(last or index.size) + 1)
        return [self._with(indices={index: k}).of(body) for k in places]

    def _slope(self, body, directions):
        ahead, behind = (
            self._with({self._member(x): self.of(x) + step * d for x, d in directions}).of(body)
            for step in (_STEP, -_STEP)
        )
        return (ahead - behind) / (2 * _STEP)

    def _derivative(self, term):
        symbol = t.varied_symbol(term.variable)
        start = self.of(symbol)
        numbers = np.arange(start.size).reshape(start.shape)
        picked = self._with({self._member(symbol): numbers}).of(term.variable)
        slopes = [self._slope(term.body, [(symbol, numbers == k)]) for k in picked.ravel()]
        if term.body.shape.is_scalar:
            return np.reshape(slopes, picked.shape)
        if term.variable.shape.is_scalar:
            return slopes[0]
        return np.column_stack([slope.ravel() for slope in slopes])

    def of(self, term):
        return np.reshape(self._value(term), [self.at(size) for size in term.shape]).astype(float)

    def _value(self, term):
        of, dimensions = self.of, [self.at(size) for size in term.shape]
        match term:
            case t.Symbol() if self._member(term) in self.bound:
                return self.bound[self._member(term)]
            case t.Symbol() if values := [d.value for d in self.definitions if d.symbol == term]:
                return of(values[0])
            case t.Symbol():
                return self.point.floats(self._member(term))
            case t.Number(value):
                return float(value)
            case t.Pi():
                return np.pi
            case t.SizeValue(position) | t.IndexValue(position):
                return self.at(position)
            case t.Identity():
                return np.eye(*dimensions)
            case t.Zero() | t.Ones():
                return np.full(dimensions, isinstance(term, t.Ones))
            case t.Add(parts):
                return sum(map(of, parts))
            case t.Negate(x):
                return -of(x)
            case t.Product(x, y):
                return of(x) * of(y) if x.shape.is_scalar or y.shape.is_scalar else of(x) @ of(y)
            case t.Quotient(x, y):
                return of(x) / of(y)
            case t.Power(x, y):
                return power_of(of(x), of(y).item())
            case t.HadamardPower(x, y):
                return of(x) ** of(y)
            case t.Transpose(x):
                return of(x).T
            case t.Inverse(x):
                return np.linalg.inv(of(x))
            case t.PseudoInverse(x):
                return pinv_of(of(x))
            case t.Trace(x):
                return np.trace(of(x))
            case t.Determinant(x):
                return np.linalg.det(of(x))
            case t.Norm(x, kind):
                return norm_of(of(x), kind, x.shape)
            case t.Inner(x, y):
                return np.sum(of(x) * of(y))
            case t.Apply(name, x):
                return function_named(name)(of(x))
            case t.Softmax(x):
                return np.exp(of(x)) / np.exp(of(x)).sum()
            case t.LogSumExp(x):
                return np.log(np.exp(of(x)).sum())
            case t.Hadamard(x, y):
                return of(x) * of(y)
            case t.Kronecker(x, y):
                return np.kron(of(x), of(y))
            case t.Vec(x):
                return of(x).ravel("F")
            case t.Diag(x):
                return np.diag(of(x).ravel())
            case t.DiagonalOf(x):
                return np.diag(of(x))
            case t.Blocks(rows):
                return np.block([list(map(of, row)) for row in rows])
            case t.Entry(x, row, column):
                return of(x)[tuple(map(self._slice, (row, column), of(x).shape))]
            case t.Basis(_, position):
                return np.eye(dimensions[0])[self._slice(position, dimensions[0])]
            case t.Delta(i, j):
                return self.at(i) == self.at(j)
            case t.SumOver():
                return sum(self._each(*term.values), np.zeros(dimensions))
            case t.ProductOver():
                return np.prod(self._each(*term.values))
            case t.Stack(index, body, direction):
                return np.concatenate(self._each(index, body), int(direction == "across"))
            case t.GaussianDensity(x, mean, spread):
                gap, volume = of(x) - of(mean), np.linalg.det(2 * np.pi * of(spread))
                return np.exp(-gap.T @ np.linalg.solve(of(spread), gap) / 2) / np.sqrt(volume)
            case t.Derivative():
                return self._derivative(term).T if term.transposed else self._derivative(term)
            case t.Differential(x, variables):
                named = [(v, v.changed(name=rf"\mathrm{{d}}{v.name}")) for v in variables]
                return self._slope(x, [(v, of(direction)) for v, direction in named])
            case t.At(body, variable, value):
                return self._with({variable: of(value)}).of(body)
            case t.Call(_, arguments, parameters, t.Term() as body):
                return self._with(zip(parameters, map(of, arguments), strict=True)).of(body)
        if self.bound:
            raise NoValue
        return self.point.floats(self._placed(term))
