"""The laws of inverses, pseudo-inverses, norms, powers and roots of matrices."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from symderive.kernel import scalars, signs
from symderive.kernel.algebra import least_coefficient, merged, plus, scaled
from symderive.kernel.atoms import Atoms
from symderive.kernel.factoring import common_part
from symderive.kernel.labels import Label, is_axis, sort_of
from symderive.kernel.networks import DELTA, Factor, Monomial, OverBudget, Poly
from symderive.terms import ONE, Shape, Size

_HIGHEST_POWER = 24
_MOST_BELOW = 2


def scalar_and_rest(atoms: Atoms, matrix: Poly) -> tuple[Poly, Poly]:
    """A scalar that divides every term, and what is left."""
    shared = set.intersection(*({piece for piece, _ in monomial} for monomial in matrix))
    common = tuple(
        (piece, power)
        for piece, power in common_part(matrix)
        if piece in shared and not any(map(is_axis, atoms.free_labels([((piece, 1),)])))
    )
    unit = least_coefficient(matrix)
    if all(coefficient < 0 for coefficient in matrix.values()):
        unit = -unit
    rest = {merged(monomial, common, -1): c for monomial, c in matrix.items()}
    return scaled({common: 1}, unit), scaled(rest, 1 / unit)


def is_diagonal(atoms: Atoms, matrix: Poly, size: Size) -> bool:
    delta = DELTA, (atoms.column(size), atoms.row(size)), 1
    return all(delta in atoms.flat(monomial) for monomial in matrix)


def reached(factors: list[Factor], start: Label, barrier: Label) -> list[Factor]:
    """The factors that summed labels and axes connect to `start` without crossing `barrier`."""
    labels, found = {start}, []
    rest = list(factors)
    while near := [factor for factor in rest if not labels.isdisjoint(factor[1])]:
        found += near
        rest = [factor for factor in rest if factor not in near]
        labels |= {x for _, ends, _ in near for x in ends if x >= 0 or is_axis(x)} - {barrier}
    return found


def _part(atoms: Atoms, factors: list[Factor], renaming: dict[Label, Label]) -> Poly:
    return atoms.network(*((h, tuple(renaming.get(x, x) for x in ls), k) for h, ls, k in factors))


def cuts(atoms: Atoms, monomial: Monomial, size: Size) -> Iterator[tuple[Poly, Poly, Size]]:
    """Ways to write a square monomial as a product of two matrices, with the inner size."""
    row, column = atoms.row(size), atoms.column(size)
    factors = list(atoms.flat(monomial))
    if is_diagonal(atoms, {monomial: 1}, size):
        return
    for joint in (row, *sorted({x for _, labels, _ in factors for x in labels if x >= 0})):
        right = reached(factors, column, joint)
        left = [factor for factor in factors if factor not in right]
        inner = atoms.sizes[sort_of(joint)]
        if joint == row:
            if any(row in labels for _, labels, _ in left):
                weights = _part(atoms, [*left, (DELTA, (row, column), 1)], {})
                yield weights, _part(atoms, right, {}), size
        elif not any(row in labels for _, labels, _ in right):
            yield (
                _part(atoms, left, {joint: atoms.column(inner)}),
                _part(atoms, right, {joint: atoms.row(inner)}),
                inner,
            )
    weights_at_end = reached(factors, row, column)
    last = [factor for factor in factors if factor not in weights_at_end]
    if any(column in labels for _, labels, _ in last):
        yield (
            _part(atoms, weights_at_end, {}),
            _part(atoms, [*last, (DELTA, (row, column), 1)], {}),
            size,
        )


def square_factors(atoms: Atoms, matrix: Poly, size: Size) -> tuple[Poly, Poly] | None:
    """Two square factors of a monomial whose coefficient is 1, if both really are matrices."""
    if len(matrix) != 1 or 1 not in matrix.values():
        return None
    axes = {atoms.row(size), atoms.column(size)}
    for left, right, inner in cuts(atoms, next(iter(matrix)), size):
        if inner == size and all(axes <= atoms.free_labels(side) for side in (left, right)):
            return left, right
    return None


def oriented(atoms: Atoms, matrix: Poly) -> tuple[Poly, bool, bool]:
    """The lesser of a matrix and its transpose; whether that is the latter; whether both."""
    other = atoms.transposed(matrix)
    if other == matrix:
        return matrix, False, True
    flipped = atoms.abstract([other], True).key < atoms.abstract([matrix], True).key
    return other if flipped else matrix, flipped, False


def inverted(atoms: Atoms, matrix: Poly, size: Size) -> Poly | None:
    """M, if the matrix is the atom for the inverse of M."""
    factor = atoms.lone(matrix)
    axes = atoms.row(size), atoms.column(size)
    if not factor or atoms.kind(factor) != "inverse" or set(factor[1][-2:]) != set(axes):
        return None
    if any(map(is_axis, factor[1][:-2])):
        return None
    (inside,) = atoms.arguments_of(*factor[:2])
    return inside if factor[1][-2:] == axes else atoms.transposed(inside)


def entries(atoms: Atoms, matrix: Poly, size: Size) -> list[list[Poly]]:
    places = atoms.written_out(size)
    row, column = atoms.row(size), atoms.column(size)
    return [[atoms.renamed(matrix, {row: i, column: j}) for j in places] for i in places]


def minor(table: list[list[Poly]], i: int, j: int) -> list[list[Poly]]:
    return [[*row[:j], *row[j + 1 :]] for k, row in enumerate(table) if k != i]


def laplace(atoms: Atoms, table: list[list[Poly]]) -> Poly:
    if len(table) == 1:
        return table[0][0]
    return plus(*(
        scaled(atoms.times(entry, laplace(atoms, minor(table, 0, j))), (-1) ** j)
        for j, entry in enumerate(table[0])
        if entry
    ))  # fmt: skip


def _adjugate_inverse(atoms: Atoms, table: list[list[Poly]], size: Size) -> Poly:
    places = list(enumerate(atoms.written_out(size)))
    adjugate = plus(*(
        atoms.times(
            scaled(laplace(atoms, minor(table, j, i)), (-1) ** (i + j)),
            atoms.delta(atoms.row(size), down),
            atoms.delta(atoms.column(size), across),
        )
        for i, down in places
        for j, across in places
    ))  # fmt: skip
    return atoms.times(adjugate, scalars.reciprocal(atoms, laplace(atoms, table)))


def inverse(atoms: Atoms, matrix: Poly, size: Size) -> Poly:
    """Presupposes that the matrix is invertible, and so are its square factors."""
    if size == ONE or is_diagonal(atoms, matrix, size):
        diagonal = scalars.reciprocal(atoms, atoms.diagonal(matrix, size))
        return atoms.times(atoms.identity(size), diagonal)
    if table := entries(atoms, matrix, size):
        return _adjugate_inverse(atoms, table, size)
    scalar, rest = scalar_and_rest(atoms, matrix)
    if halves := square_factors(atoms, rest, size):
        left, right = (inverse(atoms, half, size) for half in halves)
        result = atoms.product(right, left, size)
    else:
        result = inverted(atoms, rest, size) or _inverse_atom(atoms, rest, size)
    return atoms.times(scalars.reciprocal(atoms, scalar), result)


def _inverse_atom(atoms: Atoms, matrix: Poly, size: Size) -> Poly:
    matrix, flipped, symmetric = oriented(atoms, matrix)
    axes = atoms.row(size), atoms.column(size)
    atom, new = atoms.use(atoms.whole("inverse", size, [matrix], axes, symmetric))
    if matrix not in atoms.invertible:
        atoms.invertible += [matrix] if symmetric else [matrix, atoms.transposed(matrix)]
    if new:
        atoms.state(atoms.product(atom, matrix, size), atoms.identity(size))
        if not symmetric:
            atoms.state(atoms.product(matrix, atom, size), atoms.identity(size))
    return atoms.transposed(atom) if flipped else atom


def is_invertible(atoms: Atoms, matrix: Poly, size: Size) -> bool:
    if size == ONE or is_diagonal(atoms, matrix, size):
        return signs.is_nonzero(atoms, atoms.diagonal(matrix, size))
    scalar, rest = scalar_and_rest(atoms, matrix)
    if not signs.is_nonzero(atoms, scalar):
        return False
    if halves := square_factors(atoms, rest, size):
        return all(is_invertible(atoms, half, size) for half in halves)
    spans = {atoms.row(size), atoms.column(size)} <= atoms.free_labels(rest)
    return spans and (rest in atoms.invertible or inverted(atoms, rest, size) is not None)


def pseudo_inverse(atoms: Atoms, matrix: Poly, rows: Size, columns: Size) -> Poly:
    """Penrose's four conditions, with an atom for each of the two projections."""
    if not matrix:
        return {}
    back = atoms.transposed(matrix)
    if rows == columns and is_invertible(atoms, matrix, rows):
        return inverse(atoms, matrix, rows)
    if is_invertible(atoms, gram := atoms.product(back, matrix, rows), columns):
        return atoms.product(inverse(atoms, gram, columns), back, columns)
    if is_invertible(atoms, gram := atoms.product(matrix, back, columns), rows):
        return atoms.product(back, inverse(atoms, gram, rows), rows)
    _, flipped, symmetric = oriented(atoms, matrix)
    if flipped:
        return atoms.transposed(pseudo_inverse(atoms, back, columns, rows))

    def atom(kind: str, down: Size, across: Size, symmetric: bool) -> tuple[Poly, bool]:
        axes = atoms.axes(Shape(down, across))
        symmetric = symmetric and down == across != ONE
        return atoms.use(atoms.whole(kind, (rows, columns), [matrix], axes, symmetric))

    result, new = atom("pseudo-inverse", columns, rows, symmetric)
    if new:
        onto_range, _ = atom("range", rows, rows, True)
        onto_rows, _ = atom("row space", columns, columns, True)
        atoms.state(atoms.product(matrix, result, columns), onto_range)
        atoms.state(atoms.product(result, matrix, rows), onto_rows)
        atoms.state(atoms.product(onto_range, matrix, rows), matrix)
        atoms.state(atoms.product(onto_rows, result, columns), result)
    return result


def norm(atoms: Atoms, matrix: Poly, detail: tuple[str, Shape]) -> Poly:
    """All that is known of a norm other than the Euclidean: ‖cM‖ = |c| ‖M‖."""
    if not matrix:
        return {}
    scalar, rest = scalar_and_rest(atoms, matrix)
    rest = min(rest, scaled(rest, -1), key=lambda poly: atoms.abstract([poly], True).key)
    atom, _ = atoms.use(atoms.whole("norm", detail, [rest]))
    return atoms.times(scalars.magnitude(atoms, scalar), atom)


def integer_power(atoms: Atoms, matrix: Poly, size: Size, power: int) -> Poly:
    if abs(power) > _HIGHEST_POWER:
        raise OverBudget
    factor = matrix if power >= 0 else inverse(atoms, matrix, size)
    result = atoms.identity(size)
    for step in range(abs(power)):
        result = atoms.product(result, factor, size) if step else factor
    return result


def unknown_power(atoms: Atoms, matrix: Poly, size: Size, power: Poly) -> Poly:
    """A^(k + 1) is A^k A, and A^k commutes with A."""
    more = max(int(power.get((), 0)), 0)
    power = plus(power, scaled({(): 1}, -more))
    base, flipped, symmetric = oriented(atoms, matrix)
    axes = atoms.row(size), atoms.column(size)
    atom, new = atoms.use(atoms.whole("matrix power", size, [base, power], axes, symmetric))
    if new:
        atoms.state(atoms.product(atom, base, size), atoms.product(base, atom, size))
    if new and -_MOST_BELOW <= power.get((), 0) < 0:
        above = unknown_power(atoms, base, size, plus(power, {(): 1}))
        atoms.state(atoms.product(atom, base, size), above)
    atom = atoms.transposed(atom) if flipped else atom
    return atoms.product(atom, integer_power(atoms, matrix, size, more), size)


def root(atoms: Atoms, matrix: Poly, size: Size) -> Poly:
    """Presupposes that the matrix is positive semidefinite."""
    if is_diagonal(atoms, matrix, size):
        diagonal = atoms.diagonal(matrix, size)
        scalars.assume_nonnegative(atoms, diagonal)
        return atoms.times(atoms.identity(size), scalars.magnitude(atoms, diagonal, Fraction(1, 2)))
    if inside := inverted(atoms, matrix, size):
        return inverse(atoms, root(atoms, inside, size), size)
    axes = atoms.row(size), atoms.column(size)
    atom, new = atoms.use(atoms.whole("root", size, [matrix], axes, symmetric=True))
    if new:
        atoms.state(atoms.product(atom, atom, size), matrix)
        atoms.state(atoms.transposed(matrix), matrix)
    return atom
