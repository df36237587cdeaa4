"""Broadcasting, in array code and where the text says so: a vector on each row of a matrix.

It is done only where the shapes leave one way to do it.
"""

from __future__ import annotations

from symderive import terms as t
from symderive.latex.elaborate.attempt import MATRIX, ROW, Attempt, Misfit, Value, kind_of
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.print.printer import latex
from symderive.latex.syntax.names import stem
from symderive.terms import ONE, Shape, Term
from symderive.terms.unify import has_unknown

EPSILONS = ("\\epsilon", "\\varepsilon", "eps")


def is_entrywise(term: Term) -> bool:
    """Whether the term is made entry by entry, or row by row, and so is no linear operator."""
    match term:
        case t.Call(body=Term() as body):
            return is_entrywise(body)
        case t.Quotient(_, bottom) if isinstance(bottom, t.Product) and _is_spread(bottom):
            return True
        case t.Stack(body=body):
            return t.holds(body, t.Softmax, t.Call)
    return isinstance(term, t.Apply | t.Hadamard | t.HadamardPower | t.Cases)


def _is_spread(product: t.Product) -> bool:
    return isinstance(product.left, t.Ones) or isinstance(product.right, t.Ones)


def everywhere(number: Value, shape: Shape) -> Value:
    if shape.is_scalar or not number.shape.is_scalar:
        return number
    return Value(t.Product(number.term, t.Ones(shape)), shape)


def broadcast(at: Attempt, left: Value, right: Value) -> tuple[Value, Value]:
    """A vector and a matrix, both in the shape of the matrix. Any other pair stays as it is."""
    if at.scope.code is None and not at.scope.broadcast:
        return left, right
    return _along(at, left, right), _along(at, right, left)


def as_bias(at: Attempt, vector: Value, matrix: Value) -> Value:
    """Returns a bias on each row or column of the matrix, if their named sizes leave one way."""
    length, axes = at.sizes.resolve(vector.shape.length), at.sizes.shape(matrix.shape)
    is_vector = vector.shape.is_vector and not vector.shape.is_scalar
    if not is_vector or axes.is_vector or axes.count(length) != 1 or any(map(has_unknown, axes)):
        return vector
    line = "row" if length == axes.columns else "column"
    at.presume(f"{latex(vector.term)} is added to each {line}", GuessKind.SHAPE, "")
    return _along(at, vector, matrix)


def _along(at: Attempt, vector: Value, matrix: Value) -> Value:
    if kind_of(matrix.shape) != MATRIX or vector.shape.is_scalar or not vector.shape.is_vector:
        return vector
    rows, columns = matrix.shape
    is_row = kind_of(vector.shape) == ROW
    complaint = "{} fits neither the rows nor the columns of {}"
    if is_row or _lies_along_rows(at, vector, matrix):
        at.same(vector.shape.length, columns, complaint, vector, matrix)
        row = vector.term if is_row else t.Transpose(vector.term)
        return Value(t.Product(t.Ones(Shape(rows, ONE)), row), matrix.shape)
    at.same(vector.shape.length, rows, complaint, vector, matrix)
    return Value(t.Product(vector.term, t.Ones(Shape(ONE, columns))), matrix.shape)


def _lies_along_rows(at: Attempt, column: Value, matrix: Value) -> bool:
    """Whether the column has an entry for each column of the matrix, and not for each row."""
    length, axes = at.sizes.resolve(column.shape.rows), at.sizes.shape(matrix.shape)
    fits = [length == axis for axis in axes]
    calls = (part for part in t.subterms(column.term) if isinstance(part, t.Call))
    if all(fits) and any("{axis}" in call.name for call in calls):
        # What was reduced along an axis goes back to the rows or columns that it came from.
        return any(isinstance(part, t.Transpose) for part in t.subterms(column.term)[:2])
    if not any(fits) and not has_unknown(length):
        fits = list(map(has_unknown, axes))
    if fits[0] != fits[1]:
        return fits[1]
    if at.scope.broadcast in ("rows", "columns"):
        return at.scope.broadcast == "rows"
    if not fits[0] and not has_unknown(length):
        raise Misfit("{} fits neither the rows nor the columns of {}", column, matrix)
    raise Misfit(
        "the shapes do not say whether {} goes with each row or each column of {}; declare them, "
        "or write \\mathbf{1} b^T for each row and b \\mathbf{1}^T for each column",
        column,
        matrix,
    )


def may_spread(at: Attempt, number: Value, array: Value) -> bool:
    """Whether a number that is added to an array is meant for each of its entries.

    Beside a square matrix it may as well lack its I. An undeclared small letter may be a vector,
    and an undeclared capital a number.
    """
    if at.scope.code is None:
        # The shift in softmax(x + c) can mean nothing else.
        is_declared = t.free_names(number.term) <= at.scope.shapes.keys()
        return is_declared and array.shape.is_vector and at.clues.has("softmax")
    term, other = (
        v.term.operand if isinstance(v.term, t.Negate) else v.term for v in (number, array)
    )
    name = term.name if isinstance(term, t.Symbol) and stem(term.name) not in EPSILONS else ""
    if name and name not in at.scope.shapes and name not in at.scope.defined:
        return False
    if is_entrywise(other) or isinstance(term, t.Call):
        return True
    shape = at.sizes.shape(array.shape)
    is_declared = any(size != ONE and not has_unknown(size) for size in shape)
    is_plain = shape.is_vector and len(t.free_symbols(term)) == isinstance(term, t.Symbol)
    return not shape.is_square and (is_declared or is_plain)
