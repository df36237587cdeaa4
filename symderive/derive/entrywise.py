"""The passage between a formula for each entry and one for the whole vector or matrix."""

from __future__ import annotations

from functools import reduce

from symderive import terms as t
from symderive.derive.algebra import Algebra
from symderive.derive.expanding import expansion
from symderive.derive.monomials import Monomial, chain, is_pending, links, split, word_of, written
from symderive.terms import ONE, Index, Shape, Term

_EACH = t.Add | t.Negate | t.Product | t.Quotient | t.Hadamard | t.HadamardPower | t.Apply


def placeholders(shape: Shape) -> tuple[Index | None, Index | None]:
    """Indices for a typical entry, which no author's index can clash with."""
    row, column = (
        None if size == ONE else Index(name, size)
        for name, size in zip(("#row", "#column"), shape, strict=True)
    )
    return row, column


def is_entrywise(term: Term) -> bool:
    """Whether the term multiplies or divides entry by entry, before any matrix product."""
    if term.shape.is_scalar:
        return False
    match term:
        case t.Add() | t.Negate():
            return any(map(is_entrywise, t.children(term)))
        case t.Product(left, right):
            return left.shape.is_scalar and is_entrywise(right)
        case t.Quotient(top, bottom) if bottom.shape.is_scalar:
            return is_entrywise(top)
    return isinstance(term, t.Hadamard | t.Quotient | t.HadamardPower)


def entry_form(term: Term, row: Index | None, column: Index | None) -> Term:
    def inside(child: Term) -> Term:
        return child if child.shape.is_scalar else entry_form(child, row, column)

    match term:
        case t.Ones():
            return t.number(1)
        case t.Hadamard(left, right):
            return t.Product(inside(left), inside(right))
        case t.Product(left) if left.shape.is_scalar:
            return t.map_children(term, inside)
        case t.Add() | t.Negate() | t.Quotient() | t.HadamardPower() | t.Apply():
            return t.map_children(term, inside)
    return t.Entry(term, row, column)


def part_of(term: Term, row: t.Position | None, column: t.Position | None) -> Term:
    """An entry, a row or a column of the term, taken as far inside it as that goes."""

    def inside(child: Term) -> Term:
        return child if child.shape.is_scalar else part_of(child, row, column)

    if row is None and column is None:
        return term
    shape = t.Entry(term, row, column).shape
    match term:
        case t.Ones() | t.Zero():
            return type(term)(shape)
        case t.Transpose(operand):
            return t.Transpose(part_of(operand, column, row))
        case t.Product(left, right) if not (left.shape.is_scalar or right.shape.is_scalar):
            return t.Product(part_of(left, row, None), part_of(right, None, column))
        case t.SumOver(index) if index not in t.free_indices(t.Entry(term, row, column)):
            return t.map_children(term, inside)
    return t.map_children(term, inside) if isinstance(term, _EACH) else t.Entry(term, row, column)


def lifted(algebra: Algebra, entry: Term, row: Index | None, column: Index | None) -> Term | None:
    """The whole of which `entry` is the typical entry, if it can be written without the indices."""
    try:
        return _Lifting(algebra, row, column).of(entry)
    except LookupError:
        return None


class _Lifting:
    def __init__(self, algebra: Algebra, row: Index | None, column: Index | None) -> None:
        self.algebra = algebra
        self.place = row, column
        self.ones = t.Ones(Shape(*(index.size if index else ONE for index in self.place)))

    def varies(self, term: Term) -> bool:
        return not t.free_indices(term).isdisjoint(self.place)

    def of(self, entry: Term) -> Term:
        parts = [self._product(monomial) for monomial in self.algebra.summands(entry)]
        return t.add(*parts) if parts else t.Zero(self.ones.shape)

    def _product(self, monomial: Monomial) -> Term:
        constant, core, _ = split(monomial, self.varies)
        above: list[Term] = []
        below: list[Term] = []
        for base, power in sorted(core.scalars, key=lambda raised: is_pending(raised[0])):
            whole = self._atom(base)
            whole = whole if abs(power) == 1 else t.HadamardPower(whole, t.number(abs(power)))
            (above if power > 0 else below).append(whole)
        # A pending derivative stays last, outside any fraction.
        last = [above.pop()] if above and below and is_pending(above[-1]) else []
        top = reduce(t.Hadamard, above or [self.ones])
        top = t.Quotient(top, reduce(t.Hadamard, below)) if below else top
        return t.Product(written(constant), reduce(t.Hadamard, last, top))

    def _atom(self, atom: Term) -> Term:
        row, column = self.place
        match atom:
            case t.Entry(whole) if not self.varies(whole):
                if atom.values[1:] == self.place and whole.shape == self.ones.shape:
                    return whole
                if atom.values[1:] == (column, row) and whole.shape == self.ones.shape.transposed:
                    return t.Transpose(whole)
            case t.Add():
                return self.of(atom)
            case t.Apply(function, operand):
                return t.Apply(function, self.of(operand))
            case t.Power(base, exponent) if not self.varies(exponent):
                return t.HadamardPower(self.of(base), exponent)
            case t.Product(left) if row and not column and not left.shape.is_scalar:
                word = links(atom)
                for first, *rest in (word, self.algebra.transposed(word_of(word)).factors):
                    stack = stacked(first, row)
                    if stack and not any(map(self.varies, rest)):
                        return chain([stack, *rest])
        raise LookupError(atom)


def cancelled(algebra: Algebra, term: Term) -> Term:
    """With each entrywise product reduced to its lowest terms."""
    if isinstance(term, t.Derivative | t.Differential):
        return term
    term = t.map_children(term, lambda child: cancelled(algebra, child))
    if not isinstance(term, t.Hadamard) or term.shape.is_scalar:
        return term
    indices = placeholders(term.shape)
    return lifted(algebra, entry_form(term, *indices), *indices) or term


def stacked(row: Term, index: Index) -> Term | None:
    """The matrix that has this row for each value of the index."""
    match row:
        case t.Entry(whole, place, None) if place == index:
            return None if index in t.free_indices(whole) else whole
        case t.Transpose(t.Entry(whole, None, place)) if place == index:
            return None if index in t.free_indices(whole) else t.Transpose(whole)
        case t.Transpose(t.Basis(size, place)) if place == index:
            return t.Identity(size)
    return None


def without_indices(algebra: Algebra, term: Term) -> Term:
    """Write sums of entries, rows and columns as matrix products wherever that can be done."""
    if isinstance(term, t.Derivative | t.Differential | t.Call):
        return term
    if isinstance(term, t.SumOver) and (whole := _gathered(algebra, term)):
        return whole
    inner = t.map_children(term, lambda child: without_indices(algebra, child))
    return (_gathered(algebra, inner) or inner) if isinstance(inner, t.SumOver) else inner


def _gathered(algebra: Algebra, total: t.SumOver) -> Term | None:
    nested = [total]
    if isinstance(total.body, t.SumOver):
        nested.append(total.body)
    if any(part.values[2:] != (None, None) for part in nested):
        return None
    indices = [part.index for part in nested]

    def holds_a_line(atom: Term) -> bool:
        return not atom.shape.is_scalar and isinstance(atom, t.Add | t.Transpose)

    parts = [
        _gathered_product(algebra, monomial, indices)
        for monomial in expansion(algebra, nested[-1].body, holds_a_line)
    ]
    wholes = [part for part in parts if part]
    return t.add(*wholes) if wholes and len(wholes) == len(parts) else None


def _gathered_product(algebra: Algebra, body: Monomial, indices: list[Index]) -> Term | None:
    """Σ s_i u_i is U s, Σ s_i u_i v_iᵀ is U diag(s) Vᵀ, and Σ Σ s_ij u_i v_jᵀ is U S Vᵀ."""
    before, core, after = split(body, lambda part: not t.free_indices(part).isdisjoint(indices))
    weight = written(core.weight)
    lines = [f if f.shape.rows == ONE else algebra.tidy(t.Transpose(f)) for f in core.factors]
    whole: Term | None = None
    for order in (indices, indices[::-1]):
        row, column = order[0], order[1] if order[1:] else None
        weights = lifted(algebra, weight, row, column)
        stacks = [stacked(line, index) for line, index in zip(lines, order * 2, strict=False)]
        known = [stack for stack in stacks if stack]
        if weights is None or len(known) < len(lines):
            continue
        if len(known) == 2 and core.factors[0].shape.columns == ONE:
            middle = weights if column else t.Diag(weights)
            is_plain = not column and not core.scalars
            whole = chain([t.Transpose(known[0]), *([] if is_plain else [middle]), known[1]])
        elif len(known) == 1 and not column:
            whole = t.Product(t.Transpose(known[0]), weights)
            whole = whole if core.shape.columns == ONE else t.Transpose(whole)
        elif not known and not column:
            whole = t.Product(t.Transpose(t.Ones(weights.shape)), weights)
    return whole and t.Product(t.Product(written(before), whole), written(after))
