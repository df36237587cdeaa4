"""Normal forms back to terms."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from symderive import terms as t
from symderive.kernel.labels import FIRST_NAMED, Label, is_axis, is_fixed, label, slots, sort_of
from symderive.kernel.networks import DELTA, Factor, Monomial, Poly, Rational
from symderive.kernel.signs import sign_of
from symderive.kernel.theory import Theory
from symderive.search.contraction import Node, as_matrix, contracted
from symderive.terms import ONE, Index, Position, Shape, Size, Term, Unsupported

_ENTRYWISE: dict[str, t.Elementwise] = {
    "exp": "exp", "log": "log", "abs": "abs", "sign": "sign", "sin": "sin", "cos": "cos",
    "arctan": "arctan", "erf": "erf",
}  # fmt: skip
_INDEX_NAMES = "ijklpqrs"


class Raising:
    """A label that picks a member of a family becomes a written index; the rest become axes."""

    def __init__(self, theory: Theory) -> None:
        self.atoms = theory.atoms
        self.indices = {x: index for index, x in theory.lowering.positions.named.items()}
        self.in_use = set(self.indices) & self.atoms.free_labels(theory.goal)

    def matrix(self, poly: Poly, shape: Shape) -> Term:
        ordered = sorted(poly.items(), key=lambda item: (-len(self.atoms.flat(item[0])), item[0]))
        parts = [self._monomial(monomial, c, shape) for monomial, c in ordered]
        if parts and isinstance(parts[0], t.Negate):
            parts.sort(key=lambda part: isinstance(part, t.Negate))
        return t.add(*parts) if parts else t.Zero(shape)

    def _size(self, which: Label) -> Size:
        return self.atoms.sizes[sort_of(which)]

    def _position(self, which: Label) -> Position | None:
        return self.atoms.position_of(which) if is_fixed(which) else self.indices.get(which)

    def _monomial(self, monomial: Monomial, coefficient: Rational, shape: Shape) -> Term:
        atoms, outer = self.atoms, set(self.in_use)
        row, column = atoms.row(shape.rows), atoms.column(shape.columns)
        factors = atoms.flat(monomial)
        members = sorted({x for f in factors for x in self._members(f) if not self._position(x)})
        named = {x: self._new_index(x) for x in members}
        factors = tuple((h, tuple(named.get(x, x) for x in xs), k) for h, xs, k in factors)
        below = [(h, xs, -k) for h, xs, k in factors if k < 0 and self._is_scalar(xs)]
        above = [(h, xs, k) for h, xs, k in factors if k > 0 or not self._is_scalar(xs)]
        summed = {x: self._size(x) for _, labels, _ in factors for x in labels if x >= 0}
        nodes = contracted(list(map(self._node, above)), summed)
        left = Shape(ONE if row in named else shape.rows, ONE if column in named else shape.columns)
        matrix = as_matrix(nodes, row, column, left)
        scalars = [node.term for node in nodes if not node.labels]
        indices = {self.indices[x] for x in named.values()}
        divisors = [self._node(factor).term for factor in below]
        inside = [x for x in (*scalars, *divisors) if indices & t.free_indices(x)]
        body = matrix
        if inside:
            tops, bottoms = ([x for x in xs if x in inside] for xs in (scalars, divisors))
            body = _scaled(1, tops, bottoms, matrix)
        for old, new in reversed(named.items()):
            assert body is not None
            if is_axis(old):
                body = t.Stack(self.indices[new], body, "down" if old == row else "across")
            else:
                body = t.SumOver(self.indices[new], body)
        self.in_use = outer
        tops, bottoms = ([x for x in xs if x not in inside] for xs in (scalars, divisors))
        result = _scaled(max(coefficient, -coefficient), tops, bottoms, body)
        return result if coefficient > 0 else t.Negate(result)

    def _is_scalar(self, labels: Sequence[Label]) -> bool:
        return all(map(self._position, labels))

    def _new_index(self, like: Label) -> Label:
        taken = {self.indices[x].name for x in self.in_use}
        name = next((name for name in _INDEX_NAMES if name not in taken), None)
        if name is None:
            raise Unsupported("the term needs too many indices")
        fresh = label(FIRST_NAMED - 1000 - len(self.indices), sort_of(like))
        self.indices[fresh] = Index(name, self._size(like))
        self.in_use.add(fresh)
        return fresh

    def _members(self, factor: Factor) -> list[Label]:
        """The labels that cannot be axes of a matrix."""
        head, labels = self.atoms.heads[factor[0]], factor[1]
        match head.kind, head.detail:
            case "symbol", (_, _, tuple(shifts), _):
                return list(labels[: len(shifts)])
        if head.kind in _ENTRYWISE or head.kind == "reciprocal":
            inner = {x for f in self.atoms.factors_in(head.arguments[0]) for x in self._members(f)}
            return [x for x, slot in zip(labels, slots(labels), strict=True) if slot in inner]
        inside = set().union(*map(self.atoms.free_labels, head.arguments))
        return [x for x, slot in zip(labels, slots(labels), strict=True) if slot in inside]

    def _node(self, factor: Factor) -> Node:
        head, labels, power = factor
        kind = self.atoms.kind(factor)
        if kind in _ENTRYWISE or kind == "reciprocal":
            return self._entrywise(factor)
        count = len(self._members(factor))
        term, axes = self._head(head, labels[:count], labels[count:]), labels[count:]
        if term.shape.rows == ONE != term.shape.columns:
            term = t.Transpose(term)
        places = [*map(self._position, axes), None, None][:2]
        axes = tuple(x for x in axes if not self._position(x))
        if any(places):
            term = t.Entry(term, *places)
            term = t.Transpose(term) if places[0] and axes else term
        if len(axes) == 2 and axes[0] == axes[1]:
            term, axes = t.DiagonalOf(term), axes[:1]
        return Node(_raised(term, power), axes)

    def _head(self, number: int, members: Sequence[Label], axes: Sequence[Label]) -> Term:
        head = self.atoms.heads[number]
        if number == DELTA:
            return t.Identity(self._size(axes[0]))
        match head.kind, head.detail:
            case "pi", _:
                return t.Pi()
            case "letter" | "size", Size() as size:
                return t.SizeValue(size)
            case "symbol", (str(name), Shape() as shape, tuple(shifts), built) if not any(shifts):
                symbol = t.Symbol(name, shape, tuple(filter(None, map(self._position, members))))
                if built is t.Property.SKEW:
                    raise Unsupported("a skew-symmetric matrix is multiplied out")
                return t.DiagonalOf(symbol) if built is t.Property.DIAGONAL else symbol
        arguments = self.atoms.arguments_of(number, members)
        match head.kind, head.detail:
            case "inverse" | "det", Size() as size:
                operator = t.Inverse if head.kind == "inverse" else t.Determinant
                return operator(self.matrix(arguments[0], Shape(size, size)))
            case "pseudo-inverse", (Size() as rows, Size() as columns):
                return t.PseudoInverse(self.matrix(arguments[0], Shape(rows, columns)))
            case "root", Size() as size:
                return t.Power(
                    self.matrix(arguments[0], Shape(size, size)), _number(Fraction(1, 2))
                )
            case "call", (str(name), Shape() as shape, *shapes) if "∂" not in name:
                given = [one for one in shapes if isinstance(one, Shape)]
                return t.Call(name, tuple(map(self.matrix, arguments, given)), (), None, shape)
        raise Unsupported(f"there is no notation for this {head.kind}")

    def _entrywise(self, factor: Factor) -> Node:
        atoms, (head, labels, power) = self.atoms, factor
        axes = tuple(dict.fromkeys(x for x in labels if not self._position(x)))
        if len(axes) > 2:
            raise Unsupported("a function of three indices is not a matrix")
        shape = Shape(*[*map(self._size, axes), ONE, ONE][:2])
        moves = dict(zip(axes, (atoms.row(shape.rows), atoms.column(shape.columns)), strict=False))
        (argument,) = atoms.arguments_of(head, [moves.get(x, x) for x in labels])
        kind = atoms.kind(factor)
        if kind == "exp":
            argument, power = {m: c * power for m, c in argument.items()}, 1
        inside = self.matrix(argument, shape)
        if kind == "reciprocal":
            return Node(t.Quotient(t.number(1), _raised(inside, power)), axes)
        if kind in ("abs", "log") and sign_of(atoms, argument) != 1:
            inside = t.Apply("abs", inside)
        if kind == "abs":
            return Node(_raised(inside, power), axes)
        return Node(_raised(t.Apply(_ENTRYWISE[kind], inside), power), axes)


def _number(value: Rational) -> Term:
    size = t.number(abs(value.numerator))
    term = size if value.denominator == 1 else t.Quotient(size, t.number(value.denominator))
    return term if value > 0 else t.Negate(term)


def _raised(term: Term, power: Rational) -> Term:
    if power == 1:
        return term
    if power == Fraction(1, 2):
        return t.Apply("sqrt", term)
    return (t.Power if term.shape.is_scalar else t.HadamardPower)(term, _number(power))


def _scaled(value: Rational, above: list[Term], below: list[Term], matrix: Term | None) -> Term:
    """A fraction of scalars, then the matrix."""
    tops = [t.number(value.numerator)] * (value.numerator != 1) + above
    bottoms = [t.number(value.denominator)] * (value.denominator != 1) + below
    if bottoms and not below:
        tops = [_number(value), *above]
    elif bottoms:
        tops = [t.Quotient(_multiplied(tops), _multiplied(bottoms))]
    if matrix is None or not tops:
        return matrix or _multiplied(tops)
    return t.Product(_multiplied(tops), matrix)


def _multiplied(scalars: list[Term]) -> Term:
    return t.product(*scalars or [t.number(1)])
