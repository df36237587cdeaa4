"""Atoms that are the greatest of something: an entry, a row's sum, or a Rayleigh quotient."""

from __future__ import annotations

from symderive import terms as t
from symderive.kernel import matrices, scalars, signs
from symderive.kernel.algebra import minus, plus, scaled
from symderive.kernel.atoms import Atoms
from symderive.kernel.labels import is_axis
from symderive.kernel.lowering import Lowering
from symderive.kernel.networks import DELTA, Poly, certainly_positive
from symderive.terms import Fact, Property, Size, Term, Unsupported

LARGEST, EIGENVALUE = "largest", "largest eigenvalue"


def largest_entry(low: Lowering, term: t.Largest) -> Poly:
    atoms, entries = low.atoms, low.of(term.operand)
    level = _without_axes(atoms, entries)
    return plus(level, _greatest(atoms, LARGEST, term.operand.shape, minus(entries, level)))


def largest_eigenvalue(low: Lowering, term: t.LargestEigenvalue) -> Poly:
    return _top(low.atoms, _symmetric(low, term.operand), term.operand.shape.rows)


def smallest_eigenvalue(low: Lowering, term: t.SmallestEigenvalue) -> Poly:
    opposite = scaled(_symmetric(low, term.operand), -1)
    return scaled(_top(low.atoms, opposite, term.operand.shape.rows), -1)


def smallest_singular_value(low: Lowering, term: t.SmallestSingularValue) -> Poly:
    for tall in (term.operand, t.Transpose(term.operand)):
        rows, columns = tall.shape
        stated = any((one.smaller, one.larger) == (columns, rows) for one in low.size_orders)
        if stated or columns == t.ONE or certainly_positive(rows.minus(columns).plus(1)):
            least = low.of(t.SmallestEigenvalue(t.Product(t.Transpose(tall), tall)))
            if least:
                scalars.assume_nonnegative(low.atoms, least)
            return scalars.magnitude(low.atoms, least, scalars.HALF)
    raise Unsupported("the least singular value depends on which size is the larger")


def _symmetric(low: Lowering, matrix: Term) -> Poly:
    poly = low.of(matrix)
    if poly != low.atoms.transposed(poly):
        low.presupposed.append(Fact(matrix, Property.SYMMETRIC))
    return poly


def _top(atoms: Atoms, matrix: Poly, size: Size) -> Poly:
    """A multiple of the identity only shifts the spectrum."""
    if size == t.ONE:
        return matrix
    delta = DELTA, (atoms.column(size), atoms.row(size)), 1
    diagonal = {m: c for m, c in matrix.items() if delta in atoms.flat(m)}
    shift = _without_axes(atoms, atoms.diagonal(diagonal, size))
    rest = minus(matrix, atoms.times(shift, atoms.identity(size)))
    return plus(shift, _greatest(atoms, EIGENVALUE, t.Shape(size, size), rest))


def _without_axes(atoms: Atoms, poly: Poly) -> Poly:
    return {m: c for m, c in poly.items() if not any(map(is_axis, atoms.free_labels([m])))}


def _greatest(atoms: Atoms, kind: str, shape: t.Shape, poly: Poly) -> Poly:
    """A factor that is never negative comes out."""
    if not poly:
        return {}
    scalar, rest = matrices.scalar_and_rest(atoms, poly)
    if sign := signs.sign_of(atoms, scalar):
        atom = atoms.use(atoms.whole(kind, shape, [scaled(rest, sign)]))[0]
        return atoms.times(scaled(scalar, sign), atom)
    return atoms.use(atoms.whole(kind, shape, [poly]))[0]
