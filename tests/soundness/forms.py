"""The kernel's normal forms in plain NumPy, with each atom taken at its word."""

from functools import reduce
from itertools import product

import numpy as np

from symderive import terms as t
from symderive.kernel.labels import is_axis, is_fixed, slots, sort_of
from tests.soundness.floats import NoValue, function_named, norm_of, pinv_of, power_of


class NormalForms:
    """The value of a poly where its free labels have given values, counted from 1."""

    def __init__(self, atoms, point):
        self.atoms, self.point, self.known = atoms, point, {}

    def length(self, size):
        """A range such as 2..n has a letter of its own, which is one more than its length."""
        sizes = dict(self.point.sizes)
        # The point may give that letter a value too, but does not tie it to n.
        for letter in (x for x in size.letters if ".." in x or x not in sizes):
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
            [self.value(poly, at | {row: i, column: j}) for j in self._range(column)]
            for i in self._range(row)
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
                return function_named(kind)(self.value(arguments[0], at))
            case "power":
                return self.value(arguments[0], at) ** self.value(arguments[1], at)
            case "product":
                return np.prod(self.matrix(arguments[0], (detail, t.ONE), at))
            case "det":
                return np.linalg.det(self.matrix(arguments[0], (detail, detail), at))
            case "norm":
                return norm_of(self.matrix(arguments[0], detail[1], at), *detail)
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
    "pseudo-inverse": pinv_of,
    "range": lambda matrix: matrix @ pinv_of(matrix),
    "row space": lambda matrix: pinv_of(matrix) @ matrix,
    "root": lambda matrix: power_of(matrix, 0.5),
    "matrix power": power_of,
}
