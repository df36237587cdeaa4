"""The matrix that a linear term applies to its unknown, which may be a differential."""

from __future__ import annotations

from symderive import terms as t
from symderive.derive.algebra import Algebra
from symderive.derive.expanding import with_operand
from symderive.derive.factoring import positive_first
from symderive.derive.monomials import Monomial, split, written, written_sum
from symderive.terms import ONE, SCALAR, Shape, Size, Term, Unsupported


def holds(term: Term, unknown: Term) -> bool:
    return unknown in t.subterms(term)


def gradient_of(term: Term, unknown: Term, seed: Term | None = None) -> Term:
    """G, such that the inner product of `seed` with `term` is that of G with the unknown."""
    seed = seed or t.number(1)
    if term == unknown:
        return seed
    if not holds(term, unknown):
        return t.Zero(unknown.shape)
    if isinstance(term, t.Add):
        return t.add(*(gradient_of(part, unknown, seed) for part in term.terms))
    if isinstance(term, t.SumOver):
        if term.index in t.free_indices(seed):
            fresh = t.fresh_index(term.index, seed, term.body)
            term = term.changed(index=fresh, body=t.move_indices(term.body, {term.index: fresh}))
        return with_operand(term, gradient_of(term.body, unknown, seed))
    if isinstance(term, t.Expectation):
        return t.Expectation(gradient_of(term.operand, unknown, seed))
    inner, passed = _passed_back(term, unknown, seed)
    return gradient_of(inner, unknown, passed)


def _passed_back(term: Term, unknown: Term, seed: Term) -> tuple[Term, Term]:
    """The operand that holds the unknown, and the operator's adjoint applied to the seed."""
    match term:
        case t.Negate(operand):
            return operand, t.Negate(seed)
        case t.Transpose(operand):
            return operand, t.Transpose(seed)
        case t.Trace(operand):
            return operand, t.Product(seed, t.Identity(operand.shape.rows))
        case t.Diag(operand):
            column = t.DiagonalOf(seed)
            return operand, column if operand.shape.columns == ONE else t.Transpose(column)
        case t.DiagonalOf(operand):
            return operand, t.Diag(seed)
        case t.Entry(operand, row, column):
            if row is not None:
                seed = t.Product(_basis(operand.shape.rows, row), seed)
            if column is not None:
                seed = t.Product(seed, t.Transpose(_basis(operand.shape.columns, column)))
            return operand, seed
        case t.Quotient(top, bottom) if top.shape == term.shape and not holds(bottom, unknown):
            return top, t.Quotient(seed, bottom)
        case t.Hadamard(left, right):
            inner, other = (left, right) if holds(left, unknown) else (right, left)
            return inner, t.Hadamard(seed, other)
        case t.Product(left, right):
            is_left = holds(left, unknown)
            inner, other = (left, right) if is_left else (right, left)
            if other.shape.is_scalar:
                return inner, t.Product(other, seed)
            if inner.shape.is_scalar:
                return inner, t.Inner(other, seed)
            flipped = t.Transpose(other)
            return inner, t.Product(seed, flipped) if is_left else t.Product(flipped, seed)
    raise Unsupported(f"the unknown cannot be moved out of this {type(term).__name__.lower()}")


def _basis(size: Size, position: t.Position) -> Term:
    return t.number(1) if size == ONE else t.Basis(size, position)


def matrix_of(term: Term, unknown: Term) -> Term:
    """J, such that `term` is J times the unknown. Both are columns."""
    if term == unknown:
        return t.Identity(term.shape.rows)
    if not holds(term, unknown):
        return t.Zero(Shape(term.shape.rows, unknown.shape.rows))
    if term.shape.is_scalar:
        return t.Transpose(gradient_of(term, unknown))
    match term:
        case t.Add() | t.Negate() | t.SumOver() | t.Expectation():
            return t.map_children(term, lambda child: matrix_of(child, unknown))
        case t.Blocks() if all(block.shape.columns == ONE for block in t.children(term)):
            return t.map_children(term, lambda child: matrix_of(child, unknown))
        case t.Quotient(top, bottom) if top.shape == term.shape and not holds(bottom, unknown):
            scale = t.Inverse(bottom if bottom.shape.is_scalar else t.Diag(bottom))
            return t.Product(scale, matrix_of(top, unknown))
        case t.Hadamard(left, right):
            inner, other = (left, right) if holds(left, unknown) else (right, left)
            return t.Product(t.Diag(other), matrix_of(inner, unknown))
        case t.Product(left, right) if holds(right, unknown):
            return t.Product(left, matrix_of(right, unknown))
        case t.Product(left, right) if left.shape.is_scalar or right.shape.is_scalar:
            return t.Product(right, matrix_of(left, unknown))
        case t.Product(left, right):
            return matrix_of(_applied(left, right), unknown)
    raise Unsupported(f"the unknown cannot be moved out of this {type(term).__name__.lower()}")


def _applied(matrix: Term, vector: Term) -> Term:
    """The product of a matrix that holds the unknown with a vector, one level further in."""
    match matrix:
        case t.Diag(operand):
            return t.Hadamard(vector, operand)
        case t.Add() | t.Negate() | t.SumOver():
            return t.map_children(matrix, lambda child: t.Product(child, vector))
        case t.Product(left, right) if right.shape.is_scalar:
            return t.Product(right, t.Product(left, vector))
        case t.Product(left, right):
            return t.Product(left, t.Product(right, vector))
    raise Unsupported("the unknown cannot be moved out of a matrix")


def sides_of(algebra: Algebra, term: Term, carrier: Term) -> tuple[Term, Term]:
    """L and R, such that the term is L · carrier · R."""
    stand_in = t.Symbol("#carrier", carrier.shape)
    term = t.rename(term, carrier, stand_in)
    if carrier.shape.columns == ONE == term.shape.columns:
        return _neat(algebra, matrix_of(term, stand_in)), t.number(1)
    pieces = _sandwiches(algebra, term, stand_in)
    if not pieces:
        raise Unsupported("it cannot be factored out of the equation")
    rows, columns = (Monomial(Shape(size, size)) for size in carrier.shape)
    if len({algebra.kind(after) for _, after in pieces}) == 1:
        parts = [written(algebra.times(before, rows)) for before, _ in pieces]
        return _neat(algebra, t.add(*parts)), written(pieces[0][1])
    if len({algebra.kind(before.word) for before, _ in pieces}) == 1:
        parts = [written(algebra.times(before.weight, columns, after)) for before, after in pieces]
        return written(pieces[0][0].word), _neat(algebra, t.add(*parts))
    raise Unsupported("it is multiplied from both sides, as in a Sylvester equation")


def stacked_matrix(algebra: Algebra, term: Term, unknown: Term) -> Term | None:
    """K, such that vec(term) is K vec(unknown); None if one matrix on each side would do."""
    pieces = _sandwiches(algebra, term, unknown)
    befores = {algebra.kind(before.word) for before, _ in pieces}
    if len(befores) < 2 or len({algebra.kind(after) for _, after in pieces}) < 2:
        return None
    rows, columns = (Monomial(Shape(size, size)) for size in unknown.shape)
    parts = []
    for before, after in pieces:
        left = written(algebra.transposed(algebra.times(columns, after)))
        block: Term = t.Kronecker(left, written(algebra.times(before.word, rows)))
        block = block if before.factors or after.factors else t.Identity(unknown.shape.length)
        parts.append(t.Product(written(before.weight), block))
    return algebra.tidy(t.add(*parts))


def _sandwiches(algebra: Algebra, term: Term, unknown: Term) -> list[tuple[Monomial, Monomial]]:
    """What stands before and after the unknown in each term, if every term is of that form."""
    pieces = [split(part, lambda piece: holds(piece, unknown)) for part in algebra.summands(term)]
    is_plain = all(core.atom == unknown for _, core, _ in pieces)
    return [(before, after) for before, _, after in pieces] if is_plain else []


def _neat(algebra: Algebra, coefficient: Term) -> Term:
    coefficient = algebra.tidy(coefficient)
    parts = algebra.summands(coefficient)
    if not parts:
        raise Unsupported("it drops out of the equation")
    if not any(part.factors for part in parts):
        return written_sum(positive_first([part.weight for part in parts]), SCALAR)
    is_thin = any(factor.shape.is_vector for factor in parts[0].factors)
    if len(parts) == 1 and is_thin and coefficient.shape.is_square:
        raise Unsupported("its coefficient has rank one, so it cannot be inverted")
    return written_sum(positive_first(parts), coefficient.shape)
