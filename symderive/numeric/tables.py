"""Terms with indices as arrays that have an axis for each, so that no loop runs over the data."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from string import ascii_letters
from typing import NamedTuple

from symderive import terms as t
from symderive.numeric import entrywise
from symderive.numeric.chains import Chain, chain_of, extreme_of, flipped, multiplied
from symderive.numeric.code import Code, binary, call, composed, literal, negated, suffixed
from symderive.numeric.emitting import Emitting
from symderive.terms import ONE, Index, Position, Shifted, Term

# An index, or the rows or columns of the term's own shape.
Axis = Index | str

_ROWS, _COLUMNS, _BETWEEN = "rows", "columns", "between"
_METRICS = {"1": "cityblock", "2": "euclidean", "F": "euclidean", "inf": "chebyshev"}
_ORDERS = {"1": "1", "inf": "np.inf"}


class Table(NamedTuple):
    code: Code
    axes: tuple[Axis, ...]

    def renamed(self, names: dict[Axis, Axis]) -> Table:
        return Table(self.code, tuple(names.get(axis, axis) for axis in self.axes))


class _NoForm(Exception):
    pass


def over_all_values(binder: Term, emitter: Emitting) -> Code | None:
    """The code for a sum, a product or a stack, or None if it needs a loop."""
    try:
        table = _Tables(emitter, ()).bound(binder)
    except _NoForm:
        return None
    return _aligned(table, (_ROWS, _COLUMNS))


def _own_axes(term: Term) -> tuple[Axis, ...]:
    pairs = zip((_ROWS, _COLUMNS), term.shape, strict=True)
    return tuple(axis for axis, size in pairs if size != ONE)


def _contracted(tables: Sequence[Table], axes: Sequence[Axis]) -> Table:
    """The product of the tables, summed over every axis that is not among `axes`."""
    first, axes = tables[0], tuple(axes)
    if len(tables) == 1 and first.axes == axes:
        return first
    if len(tables) == 1 and first.axes[::-1] == axes:
        return Table(suffixed(first.code, ".T"), axes)
    used = dict.fromkeys(axis for table in tables for axis in table.axes)
    letters = dict(zip(used, ascii_letters[8:], strict=False))
    if not letters.keys() >= {*axes, *used}:
        raise _NoForm
    words = ["".join(letters[axis] for axis in table.axes) for table in tables]
    rule = literal(f"{','.join(words)}->{''.join(letters[axis] for axis in axes)}")
    options = {"optimize": literal(True)} if len(tables) > 1 else {}
    return Table(call("np.einsum", rule, *(table.code for table in tables), **options), axes)


def _aligned(table: Table, axes: Sequence[Axis]) -> Code:
    """So that it broadcasts with an array that has `axes`."""
    code = _contracted([table], [axis for axis in axes if axis in table.axes]).code
    if not table.axes or len(table.axes) == len(axes):
        return code
    return suffixed(code, f"[{', '.join(':' if axis in table.axes else 'None' for axis in axes)}]")


def _reduced(function: str, table: Table, gone: Iterable[Axis], **options: Code) -> Table:
    places = tuple(map(table.axes.index, gone))
    axis = literal(places[0] if len(places) == 1 else places)
    kept = tuple(axis for k, axis in enumerate(table.axes) if k not in places)
    return Table(call(function, table.code, axis=axis, **options), kept)


class _Tables:
    """The indices in `running` take all their values at once. Any other is a loop's counter."""

    def __init__(self, emitter: Emitting, running: tuple[Index, ...]) -> None:
        self.emitter, self.running = emitter, running

    def _varies(self, term: Term) -> bool:
        return not t.free_indices(term).isdisjoint(self.running)

    def _axes(self, term: Term) -> tuple[Axis, ...]:
        return (*(i for i in self.running if i in t.free_indices(term)), *_own_axes(term))

    def of(self, term: Term) -> Table:
        if not self._varies(term):
            return self._squeezed(self.emitter.dense(term), (), term)
        table = self._picked(term) or self._of_whole(term) or self._of_entries(term)
        return _contracted([table], self._axes(term))

    def _squeezed(self, code: Code, leading: tuple[Axis, ...], term: Term) -> Table:
        """`code` has the `leading` axes, then two for the term's shape."""
        if term.shape.is_vector and (leading or not term.shape.is_scalar):
            places = [":"] * len(leading) + ["0" if size == ONE else ":" for size in term.shape]
            code = suffixed(code, f"[{', '.join(places)}]")
        return Table(code, (*leading, *_own_axes(term)))

    def _index(self, position: Position, size: t.Size | None = None) -> Index:
        if position not in self.running or not isinstance(position, Index):
            raise _NoForm
        if size not in (None, position.size):
            raise _NoForm
        return position

    def _picked(self, term: Term) -> Table | None:
        """What an index picks out."""
        emitter = self.emitter
        match term:
            case t.Symbol(name, _, positions):
                indices = tuple(map(self._index, positions))
                return self._squeezed(composed(emitter.variables[name]), indices, term)
            case t.IndexValue(index):
                stop = emitter.size(index.size.plus(1))
                return Table(call("np.arange", literal(1.0), stop), (index,))
            case t.Delta(left, right):
                pair = self._index(left), self._index(right)
                return Table(call("np.eye", *(emitter.size(index.size) for index in pair)), pair)
            case t.Basis(size, position):
                return Table(
                    call("np.eye", emitter.size(size)), (self._index(position, size), _ROWS)
                )
            case t.Entry(whole, row, column) if row == column and whole.shape.is_square and row:
                index = self._index(row, whole.shape.rows)
                return self.of(t.DiagonalOf(whole)).renamed({_ROWS: index})
            case t.Entry(whole, row, column):
                places = zip((_ROWS, _COLUMNS), (row, column), whole.shape, strict=True)
                return self.of(whole).renamed({
                    axis: self._index(at, size)
                    for axis, at, size in places
                    if at is not None and not at == size == ONE
                })  # fmt: skip
        return None

    def _of_whole(self, term: Term) -> Table | None:
        match term:
            case t.Binder():
                return self.bound(term)
            case t.Transpose(operand):
                return self.of(operand).renamed({_ROWS: _COLUMNS, _COLUMNS: _ROWS})
            case t.Softmax(operand) if not operand.shape.is_scalar:
                return self._along_last("scipy.special.softmax", operand)
            case t.Apply("log", t.Softmax(operand)) if not operand.shape.is_scalar:
                return self._along_last("scipy.special.log_softmax", operand)
            case t.LogSumExp(inside) | t.Apply("log", t.Inner(t.Ones(), t.Apply("exp", inside))):
                return _reduced("scipy.special.logsumexp", self.of(inside), _own_axes(inside))
            case t.Apply("log", t.SumOver(index, t.Apply("exp", inside), None, None)) if (
                inside.shape.is_scalar
            ):
                return self.of(t.LogSumExp(t.Stack(index, inside, "down")))
            case t.Largest(inside):
                return _reduced("np.max", self.of(inside), _own_axes(inside))
            case t.Inner(left, right):
                return _contracted([self.of(left), self.of(right)], self._axes(term))
            case t.Power(t.Norm(vector, "2" | "F"), power) if t.rational(power) == 2 and (
                distances := self._distances(vector, "sqeuclidean")
            ):
                return distances
            case t.Norm(operand, kind) if operand.shape.is_vector or kind == "F":
                if operand.shape.is_scalar:
                    return self.of(t.Apply("abs", operand))
                options = {"ord": composed(_ORDERS[kind])} if kind in _ORDERS else {}
                return self._distances(operand, _METRICS[kind]) or _reduced(
                    "np.linalg.norm", self.of(operand), _own_axes(operand), **options
                )
        return None

    def _along_last(self, function: str, vector: Term) -> Table:
        table = self.of(vector)
        return Table(call(function, table.code, axis=literal(-1)), table.axes)

    def _distances(self, gap: Term, metric: str) -> Table | None:
        """Between every pair of points, with no array of all their differences."""
        match gap:
            case t.Add((one, t.Negate(other))) if gap.shape.is_vector and not gap.shape.is_scalar:
                points = self.of(one), self.of(other)
                pair = tuple(table.axes[0] for table in points)
                if all(len(table.axes) == 2 for table in points) and pair[0] != pair[1]:
                    codes = (table.code for table in points)
                    return Table(
                        call("scipy.spatial.distance.cdist", *codes, literal(metric)), pair
                    )
        return None

    def _of_entries(self, term: Term) -> Table:
        axes = self._axes(term)

        def operand(part: Term) -> Code:
            return _aligned(self.of(part), axes)

        code: Code | None
        match term:
            case t.Add(parts) if not extreme_of(term):
                code = reduce(lambda left, right: binary(left, "+", right), map(operand, parts))
            case t.Inverse(number) if number.shape.is_scalar:
                code = entrywise.divided(literal(1), number, operand)
            case t.Product() | t.Negate():
                chain = chain_of(term)
                factors = [operand(factor) for factor in chain.above]
                factors += [_aligned(self._chain(chain.matrices), axes)] if chain.matrices else []
                code = reduce(lambda left, right: binary(left, "*", right), factors or [literal(1)])
                for bottom in chain.below:
                    code = entrywise.divided(code, bottom, operand)
                code = negated(code) if chain.negative else code
            case _:
                code = entrywise.emit(term, operand)
        if code is None:
            raise _NoForm
        return Table(code, axes)

    def _chain(self, factors: tuple[Term, ...]) -> Table:
        """A matrix that does not vary multiplies all the rows at once, and need not be formed."""
        whole, last = multiplied(factors), factors[-1]
        if len(factors) == 1 or not self._varies(whole):
            return self.of(whole)
        if self._varies(last) and not self._varies(factors[0]):
            return self._chain(flipped(factors)).renamed({_ROWS: _COLUMNS, _COLUMNS: _ROWS})
        left = self._chain(factors[:-1])
        if not self._varies(last) and left.axes[1:] == (_COLUMNS,) and not last.shape.is_vector:
            return Table(binary(left.code, "@", self.emitter.factor(last)), left.axes)
        pair = left.renamed({_COLUMNS: _BETWEEN}), self.of(last).renamed({_ROWS: _BETWEEN})
        return _contracted(pair, self._axes(whole))

    def bound(self, term: Term) -> Table:
        index, body = term.values[:2]
        if index.size == ONE or index not in t.free_indices(body):
            raise _NoForm
        inner = _Tables(self.emitter, (*(i for i in self.running if i != index), index))
        match term:
            case t.Stack(_, _, direction):
                axis = _ROWS if direction == "down" else _COLUMNS
                if axis in _own_axes(body):
                    raise _NoForm
                return inner.of(body).renamed({index: axis})
            case t.ProductOver(_, _, None, None):
                return _reduced("np.prod", inner.of(body), [index])
            case t.SumOver(_, _, None, None):
                return inner._at_label(index, body) or inner._total(body, self._axes(term))
            case t.SumOver(_, _, first, last):
                return inner._total(inner._within(index, body, first, last), self._axes(term))
        raise _NoForm

    def _total(self, body: Term, axes: Sequence[Axis]) -> Table:
        """The factors are contracted one with another, so that their product is never formed."""
        chain = chain_of(body)
        factors = [self.of(factor) for factor in chain.above]
        if (rest := Chain(below=chain.below, negative=chain.negative)).has_coefficient:
            factors.append(self.of(rest.term))
        factors += [self._chain(chain.matrices)] if chain.matrices else []
        return _contracted(factors, axes)

    def _at_label(self, index: Index, body: Term) -> Table | None:
        match body:
            case t.Cases(t.Add((t.IndexValue(at), t.Negate(label))), "=", value, t.Zero()) if (
                at == index and index in t.free_indices(value) - t.free_indices(label)
            ):
                axes = self._axes(body)
                array, positions = (_aligned(self.of(part), axes) for part in (value, label))
                code = call("pick", array, positions, literal(axes.index(index)))
                return Table(code, tuple(axis for axis in axes if axis != index))
        return None

    def _within(
        self, index: Index, body: Term, first: Position | None, last: Position | None
    ) -> Term:
        """The body, or 0 outside a range that another index ends, as in a sum over j > i."""
        for end, side in ((first, 1), (last, -1)):
            if end is not None:
                other, by = end if isinstance(end, Shifted) else (end, 0)
                if by not in (0, side):
                    raise _NoForm
                pair = t.IndexValue(index), t.IndexValue(self._index(other, index.size))
                relation = t.subtract(*pair[::side])
                body = t.Cases(relation, ">" if by else ">=", body, t.Zero(body.shape))
        return body
