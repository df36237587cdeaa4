"""The laws of determinants."""

from __future__ import annotations

from symderive.kernel import matrices, scalars, signs
from symderive.kernel.algebra import constant, minus, plus, scaled
from symderive.kernel.atoms import Atoms
from symderive.kernel.labels import FIRST_SPARE, label
from symderive.kernel.networks import Poly
from symderive.terms import ONE, Size


def determinant(atoms: Atoms, matrix: Poly, size: Size) -> Poly:
    if size == ONE or not matrix:
        return matrix
    if table := matrices.entries(atoms, matrix, size):
        return matrices.laplace(atoms, table)
    if matrices.is_diagonal(atoms, matrix, size):
        return scalars.product_over(atoms, atoms.diagonal(matrix, size), atoms.row(size))
    scalar, rest = matrices.scalar_and_rest(atoms, matrix)
    scale = scalars.count_power(atoms, scalar, atoms.size_value(size))
    return atoms.times(scale, _unscaled(atoms, rest, size))


def _unscaled(atoms: Atoms, matrix: Poly, size: Size) -> Poly:
    if halves := matrices.square_factors(atoms, matrix, size):
        return atoms.times(*(determinant(atoms, half, size) for half in halves))
    if inside := matrices.inverted(atoms, matrix, size):
        return scalars.reciprocal(atoms, determinant(atoms, inside, size))
    for part in _invertible_summands(atoms, matrix, size):
        update = atoms.product(matrices.inverse(atoms, part, size), minus(matrix, part), size)
        return atoms.times(determinant(atoms, part, size), _near_identity(atoms, update, size))
    diagonal = {m: c for m, c in matrix.items() if matrices.is_diagonal(atoms, {m: c}, size)}
    shift = atoms.diagonal(diagonal, size)
    if shift and atoms.row(size) not in atoms.free_labels(shift):
        return _shifted(atoms, shift, minus(matrix, diagonal), size)
    return _atom(atoms, matrix, size)


def _invertible_summands(atoms: Atoms, matrix: Poly, size: Size) -> list[Poly]:
    """Lightest first, so that a multiple of the identity is preferred."""
    parts = [{monomial: c} for monomial, c in matrix.items()]
    parts += [known for known in atoms.invertible if known.items() <= matrix.items()]
    usable = [p for p in parts if p != matrix and matrices.is_invertible(atoms, p, size)]
    return sorted(usable, key=lambda p: (
        -len(p),
        not matrices.is_diagonal(atoms, p, size),
        [(len(atoms.flat(m)), m) for m in sorted(p)],
    ))  # fmt: skip


def _near_identity(atoms: Atoms, update: Poly, size: Size) -> Poly:
    """det(I + M) is 1 + tr M if M has rank 1, and det M det(I + M⁻¹) if M is invertible."""
    if _has_rank_one(atoms, update, size):
        return plus(constant(1), atoms.trace(update, size))
    invertible = len(update) == 1 and matrices.is_invertible(atoms, update, size)
    value = _shifted(atoms, constant(1), update, size)
    if invertible and not matrices.is_diagonal(atoms, update, size):
        other = _shifted(atoms, constant(1), matrices.inverse(atoms, update, size), size)
        atoms.state(value, atoms.times(determinant(atoms, update, size), other))
    return value


def _shifted(atoms: Atoms, shift: Poly, update: Poly, size: Size) -> Poly:
    """det(cI + UV) = det(cI + VU), if c is 1 or the factors are square."""
    options = [(update, size)]
    if len(update) == 1:
        ((monomial, coefficient),) = update.items()
        options += [
            (scaled(atoms.product(right, left, size), coefficient), inner)
            for left, right, inner in matrices.cuts(atoms, monomial, size)
            if inner == size or shift == constant(1)
        ]
    options.sort(key=lambda option: (
        option[1], atoms.abstract([matrices.oriented(atoms, option[0])[0]], True).key
    ))  # fmt: skip
    values = []
    for rotated, inner in options:
        whole = plus(atoms.times(shift, atoms.identity(inner)), rotated)
        plain = not whole or matrices.is_diagonal(atoms, whole, inner) or atoms.written_out(inner)
        values.append((determinant if plain else _atom)(atoms, whole, inner))
        # A hypothesis may simplify one rotation and not another.
        atoms.state(values[-1], values[0])
    return values[0]


def _has_rank_one(atoms: Atoms, matrix: Poly, size: Size) -> bool:
    """At most 1: every 2×2 minor is 0."""
    row, column = atoms.row(size), atoms.column(size)
    down, across = (label(FIRST_SPARE - k, atoms.sort(size)) for k in range(2))
    return len(matrix) <= 16 and atoms.joined(
        matrix, {}, matrix, {row: down, column: across}
    ) == atoms.joined(matrix, {column: across}, matrix, {row: down})


def _atom(atoms: Atoms, matrix: Poly, size: Size) -> Poly:
    atom, _ = atoms.use(atoms.whole("det", size, [matrices.oriented(atoms, matrix)[0]]))
    if matrices.is_invertible(atoms, matrix, size):
        signs.assume_nonzero(atoms, atom)
    return atom
