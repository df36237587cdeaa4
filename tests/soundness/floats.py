"""Terms and normal forms in plain NumPy: a third opinion, which shares no code with the others."""

from functools import reduce
from itertools import product

import numpy as np

from symderive import terms as t
from symderive.kernel.labels import is_axis, is_fixed, slots, sort_of

_FUNCTIONS = {
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "softplus": lambda x: np.logaddexp(0, x),
    "relu": lambda x: np.maximum(x, 0),
    "reciprocal": lambda x: 1 / x,
    # Rounding must not turn a 0 into a sign.
    "sign": lambda x: np.sign(np.round(x, 9)),
}
_ORDERS = {"2": 2, "F": "fro", "1": 1, "inf": np.inf}
_STEP = 1e-5


class NoValue(Exception):
    """NumPy has no plain way to compute this."""


def _function(name):
    return _FUNCTIONS.get(name) or getattr(np, name)


def _norm(value, kind, shape):
    if shape.is_vector:
        return np.linalg.norm(value.ravel(), None if kind == "F" else _ORDERS[kind])
    return np.linalg.norm(value, _ORDERS[kind])


def _power(matrix, exponent):
    if matrix.size == 1:
        return matrix**exponent
    if exponent == round(exponent):
        return np.linalg.matrix_power(matrix, round(exponent))
    if not np.allclose(matrix, matrix.T):
        raise NoValue
    values, vectors = np.linalg.eigh(matrix)
    return vectors * np.where(abs(values) < 1e-12, 0, values) ** exponent @ vectors.T


def _pinv(matrix):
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
                return _power(of(x), of(y).item())
            case t.HadamardPower(x, y):
                return of(x) ** of(y)
            case t.Transpose(x):
                return of(x).T
            case t.Inverse(x):
                return np.linalg.inv(of(x))
            case t.PseudoInverse(x):
                return _pinv(of(x))
            case t.Trace(x):
                return np.trace(of(x))
            case t.Determinant(x):
                return np.linalg.det(of(x))
            case t.Norm(x, kind):
                return _norm(of(x), kind, x.shape)
            case t.Inner(x, y):
                return np.sum(of(x) * of(y))
            case t.Apply(name, x):
                return _function(name)(of(x))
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


class NormalForms:
    """The value of a poly where its free labels have given values, counted from 1."""

    def __init__(self, atoms, point):
        self.atoms, self.point, self.known = atoms, point, {}

    def length(self, size):
        """A range such as 2..n has a letter of its own, which is one more than its length."""
        sizes = dict(self.point.sizes)
        for letter in size.letters - sizes.keys():
            first, _, last = letter.partition("..")
            sizes[letter] = self._named(last) - self._named(first) + 2
        return size.at(sizes)

    def _named(self, text):
        known = {str(size): size for size in (*self.atoms.sizes, *self.atoms.positions)}
        if not text.isdigit() and text not in self.point.sizes and text not in known:
            raise NoValue
        return (
            int(text) if text.isdigit() else known.get(text, t.Size.of(text)).at(self.point.sizes)
        )

    def _range(self, label):
        size = self.atoms.sizes[sort_of(label)]
        start = [int(letter.partition("..")[0]) for letter in size.letters if ".." in letter] or [1]
        return range(start[0], start[0] + self.length(size))

    def everywhere(self, labels):
        labels = sorted(x for x in labels if not is_fixed(x))
        for places in product(*map(self._range, labels)):
            yield dict(zip(labels, places, strict=True))

    def parts(self, poly, at):
        return [
            float(c) * reduce(np.multiply, (self._piece(p, at) ** float(k) for p, k in monomial), 1)
            for monomial, c in poly.items()
        ]

    def value(self, poly, at):
        return np.float64(sum(self.parts(poly, at)))

    def matrix(self, poly, shape, at):
        rows, columns = shape
        row, column = self.atoms.row(rows), self.atoms.column(columns)
        return np.array([
            [self.value(poly, at | {row: i + 1, column: j + 1}) for j in range(self.length(columns))]
            for i in range(self.length(rows))
        ])  # fmt: skip

    def _piece(self, piece, at):
        factors = self.atoms.pieces[piece]
        free = sorted({x for f in factors for x in f[1] if x < 0 and not is_fixed(x)})
        key = "piece", piece, *(at[x] for x in free)
        if key not in self.known:
            summed = sorted({x for _, labels, _ in factors for x in labels if x >= 0})
            operands = []
            for head, labels, power in factors:
                own = sorted({x for x in labels if x >= 0})
                entries = [self.entry(head, labels, at | more) for more in self.everywhere(own)]
                table = np.reshape(entries, [len(self._range(x)) for x in own]) ** float(power)
                operands += [table, list(map(summed.index, own))]
            if len(summed) > 40 or len(operands) > 60:
                raise NoValue
            self.known[key] = np.einsum(*operands, [], optimize=len(summed) > 5)
        return self.known[key]

    def entry(self, head, labels, at):
        places = [self.length(self.atoms.position_of(x)) if is_fixed(x) else at[x] for x in labels]
        key = head, *places
        if key not in self.known:
            inside = dict(zip(slots(labels), places, strict=True))
            self.known[key] = np.float64(self._entry(self.atoms.heads[head], places, inside))
        return self.known[key]

    def _entry(self, head, places, at):
        kind, detail, arguments = head[:3]
        match kind:
            case "delta":
                return places[0] == places[1]
            case "pi":
                return np.pi
            case "letter" | "size":
                return self.length(detail)
            case "index":
                return places[0]
            case "select":
                return places[0] == places[1] + detail
            case "block":
                return places[0] == places[1] + self.length(detail[2])
            case "pair":
                return places[0] == (places[1] - 1) * self.length(detail[1]) + places[2]
            case "symbol":
                return self._symbol(*detail, places)
            case "log":
                return np.log(abs(self.value(arguments[0], at)))
            case "exp" | "abs" | "sign" | "sin" | "cos" | "reciprocal":
                return _function(kind)(self.value(arguments[0], at))
            case "power":
                return self.value(arguments[0], at) ** self.value(arguments[1], at)
            case "product":
                return np.prod(self.matrix(arguments[0], (detail, t.ONE), at))
            case "det":
                return np.linalg.det(self.matrix(arguments[0], (detail, detail), at))
            case "norm":
                return _norm(self.matrix(arguments[0], detail[1], at), *detail)
        if kind not in _OF_MATRICES:
            raise NoValue
        shape = (detail, detail) if isinstance(detail, t.Size) else detail
        exponent = [self.value(argument, at) for argument in arguments[1:]]
        value = _OF_MATRICES[kind](self.matrix(arguments[0], shape, at), *exponent)
        inner = {x for poly in arguments for x in self.atoms.free_labels(poly) if not is_axis(x)}
        return _picked(value, places[len(inner) :])

    def _symbol(self, name, shape, shifts, built, places):
        count = len(shifts)
        member = tuple(t.Size.of(k + by) for k, by in zip(places, shifts, strict=False))
        value = np.array(self.point.floats(t.Symbol(name, shape, member)))
        if built is t.Property.DIAGONAL:
            return _picked(value, places[count:] * 2)
        return _picked(value, places[count:]) / (2 if built is t.Property.SKEW else 1)


def _picked(matrix, places):
    table = matrix if len(places) == 2 else matrix.ravel()
    if not all(1 <= k <= length for k, length in zip(places, table.shape, strict=False)):
        raise NoValue
    return table[tuple(k - 1 for k in places)].item()


_OF_MATRICES = {
    "inverse": np.linalg.inv,
    "pseudo-inverse": _pinv,
    "range": lambda matrix: matrix @ _pinv(matrix),
    "row space": lambda matrix: _pinv(matrix) @ matrix,
    "root": lambda matrix: _power(matrix, 0.5),
    "matrix power": _power,
}
