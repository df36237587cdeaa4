"""exp, log and sqrt of a matrix, which may act on each entry or on the matrix as a whole."""

from __future__ import annotations

from symderive import terms as t
from symderive.latex.elaborate.attempt import Attempt, Value
from symderive.latex.elaborate.named import named
from symderive.latex.elaborate.spreading import is_entrywise
from symderive.terms import Term
from symderive.terms.unify import has_unknown

# A call with one of these names holds a guess, which a caller that knows more may overrule.
UNSETTLED: dict[str, t.Elementwise] = {"\\exp(#1)": "exp", "\\log(#1)": "log", "\\sqrt{#1}": "sqrt"}


def of_whole(function: str, matrix: Term) -> Term:
    if function == "sqrt":
        return t.Power(matrix, t.Quotient(t.number(1), t.number(2)))
    return t.MatrixFunction("exp" if function == "exp" else "log", matrix)


def holds_entries(matrix: Term) -> bool:
    """Whether the matrix, or a term of it, is made entry by entry."""
    match matrix:
        case t.Add() | t.Negate() | t.Transpose():
            return any(map(holds_entries, t.children(matrix)))
        case t.Product(left, right) if _is_number(left) or _is_number(right):
            return holds_entries(right if _is_number(left) else left)
        case t.Quotient(top, bottom) if _is_number(bottom):
            return holds_entries(top)
    return isinstance(matrix, t.Ones) or is_entrywise(matrix)


def _is_number(term: Term) -> bool:
    """By its symbols, since the sizes of a term that is being read may not yet agree."""
    parts = t.subterms(term)
    arrays = (part for part in parts if isinstance(part, t.Symbol | t.Ones | t.Identity))
    return all(array.shape.is_scalar for array in arrays)


def of_matrix(at: Attempt, function: t.Elementwise, matrix: Value) -> Value:
    """A square matrix is taken whole, and any other entry by entry."""
    rows, columns = at.sizes.shape(matrix.shape)
    entrywise = Value(t.Apply(function, matrix.term), matrix.shape)
    if rows != columns and not (has_unknown(rows) or has_unknown(columns)):
        return entrywise
    template = next((name for name, its in UNSETTLED.items() if its == function), "")
    is_open = bool(template) and not holds_entries(matrix.term)
    if is_open and rows == columns:
        at.presume(
            "the root of a matrix is its semidefinite square root"
            if function == "sqrt"
            else f"{function} of a square matrix is the matrix function"
        )
        square = Value(matrix.term, t.Shape(rows, rows))
        return named(template, square, lambda u: of_whole(function, u))
    at.presume(f"{function} of a matrix is taken entry by entry")
    return named(template, matrix, lambda u: t.Apply(function, u)) if is_open else entrywise
