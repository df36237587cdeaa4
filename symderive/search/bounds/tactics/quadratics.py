"""Trades that complete a square or a quadratic form."""

from __future__ import annotations

from collections.abc import Iterator

from symderive import terms as t
from symderive.kernel import matrices, scalars, signs
from symderive.kernel.algebra import merged, minus, plus, scaled
from symderive.kernel.bounds import lines as by
from symderive.kernel.bounds.suppositions import PROBE
from symderive.kernel.labels import Label, is_axis, sort_of
from symderive.kernel.networks import Monomial, Poly
from symderive.search.bounds.shapes import (
    by_degree,
    mirror_halves,
    quotient,
)
from symderive.search.bounds.tactics.goals import Attempts, Goals

_MOST_PIVOTS = 2


def _pivots(goals: Goals, goal: Poly) -> Iterator[tuple[Monomial, tuple[Label, ...], Monomial]]:
    """A root, the labels that its square is summed over, and that square."""
    atoms = goals.atoms
    for monomial in (m for m, c in goal.items() if c > 0):
        evens = tuple((p, k) for p, k in monomial if k > 0 and k % 2 == 0)
        for piece, power in monomial:
            for half in mirror_halves(atoms, piece) if power == 1 else ():
                if half.left == half.right:
                    yield next(iter(half.left)), half.labels, ((piece, 1),)
        for square in (*((even,) for even in evens), evens) if evens else ():
            yield tuple((piece, power // 2) for piece, power in square), (), square


def by_completing_a_square(goals: Goals, goal: Poly, strict: bool, depth: int) -> Attempts:
    """One step of LDLᵀ, in which a pivot may hold symbols."""
    atoms, lemmas, options = goals.atoms, goals.lemmas, []
    for root, labels, diagonal in dict.fromkeys(_pivots(goals, goal)):
        pivot = quotient(atoms, goal, diagonal, ())
        others = minus(goal, atoms.times(pivot, {diagonal: 1}))
        if cross := quotient(atoms, others, root, labels):
            is_tangled = not atoms.names_in([root]).isdisjoint(
                atoms.names_in(cross) | atoms.names_in(pivot)
            )
            is_unit = signs.is_nonzero(atoms, {root: 1})
            rank = is_tangled, is_unit, len(pivot), -len(atoms.flat(root)), len(cross)
            options.append((rank, root, labels, pivot, cross))
    options.sort(key=lambda option: option[0])
    for _, root, labels, pivot, cross in options[:_MOST_PIVOTS]:
        if not (weight := goals.prove(pivot, False, min(depth, 1))):
            continue
        shares = {merged(m, next(iter(pivot)), -1): c for m, c in cross.items()}
        if len(pivot) == 1 and all(
            k > 0 or (p, k) in m for m, own in zip(cross, shares, strict=True) for p, k in own
        ):
            offset = scaled(shares, scalars.HALF / next(iter(pivot.values())))
            square = lemmas.summed(lemmas.square(plus({root: 1}, offset)), labels)
            square = lemmas.product(weight, square)
            lemma = goals.prove(minus(goal, square.poly), strict, depth)
            yield lemma and lemmas.total((lemma, 1), (square, 1))
        elif (weight := lemmas.sharpened(weight)).strict or (weight := goals.prove(pivot, True, 0)):
            whole = plus(atoms.times(pivot, {root: 1}), scaled(cross, scalars.HALF))
            square = lemmas.summed(lemmas.square(whole), labels)
            lemma = goals.prove(minus(atoms.times(pivot, goal), square.poly), strict, depth)
            yield lemma and lemmas.divided(goal, weight, lemmas.total((lemma, 1), (square, 1)))


def _quadratics(goals: Goals, goal: Poly) -> Iterator[tuple[Poly, t.Size, Poly, Poly, Poly]]:
    """Each vector x in which the goal is c + bᵀx + xᵀMx, with its size, c, b and M."""
    atoms = goals.atoms
    vectors = {f[0]: f[1][0] for f in atoms.factors_in(goal) if len(f[1]) == 1 and f[1][0] >= 0}
    if any(map(is_axis, atoms.free_labels(goal))):
        return
    for head, end in vectors.items():
        size = atoms.sizes[sort_of(end)]
        is_symbol = atoms.heads[head].kind == "symbol" and size in goals.theory.supposed.probes
        if is_symbol and (parts := by_degree(atoms, goal, head, size)) and parts[2]:
            matrix = scaled(plus(parts[2], atoms.transposed(parts[2])), scalars.HALF)
            yield atoms.network((head, (atoms.row(size),), 1)), size, parts[0], parts[1], matrix


def _inverses(goals: Goals, size: t.Size) -> list[tuple[Poly, Poly]]:
    known = goals.library.terms
    inverses = (x for x in known if isinstance(x, t.Inverse) and x.shape.rows == size)
    return [(known[x.operand], known[x]) for x in inverses if x.operand in known]


def by_completing_a_form(goals: Goals, goal: Poly, strict: bool, depth: int) -> Attempts:
    """xᵀMx + bᵀx, where M is a multiple of a matrix that is inverted, or of its inverse."""
    atoms, lemmas = goals.atoms, goals.lemmas
    for vector, size, _, linear, matrix in _quadratics(goals, goal):
        pairs = _inverses(goals, size) if linear else []
        for own, inverse in (*pairs, *(pair[::-1] for pair in pairs)):
            (scale, rest), (unit, plain) = (
                matrices.scalar_and_rest(atoms, x) for x in (matrix, own)
            )
            if rest != plain or not signs.is_nonzero(atoms, scale):
                continue
            ratio = scaled(atoms.times(unit, scalars.reciprocal(atoms, scale)), scalars.HALF)
            root = plus(vector, atoms.times(ratio, atoms.product(inverse, linear, size)))
            if shown := goals.prove(goals.theory.supposed.form(matrix, size), False, depth):
                through = ((atoms.row(size), by.Metric(shown.line, matrix, size)),)
                square = lemmas.add(by.Square(root, through))
                lemma = goals.prove(minus(goal, square.poly), strict, depth)
                yield lemma and lemmas.total((lemma, 1), (square, 1))


def by_congruence(goals: Goals, goal: Poly, strict: bool, depth: int) -> Attempts:
    """G is semidefinite if MᵀGM is, which clears an inverse of M from both ends."""
    atoms, lemmas, supposed = goals.atoms, goals.lemmas, goals.theory.supposed
    inside = {factor[0] for factor in atoms.factors_in(goal)}
    for vector, size, steady, linear, matrix in _quadratics(goals, goal) if not strict else ():
        for own, inverse in _inverses(goals, size) if not (steady or linear) else ():
            heads = {f[0] for f in atoms.factors_in(inverse) if atoms.kind(f) == "inverse"}
            if heads.isdisjoint(inside) or PROBE in atoms.names_in(matrix):
                continue
            cleared = atoms.product(atoms.transposed(own), atoms.product(matrix, own, size), size)
            cleared = lemmas.plain(cleared)
            if not heads.isdisjoint(factor[0] for factor in atoms.factors_in(cleared)):
                continue
            if shown := goals.prove(supposed.form(cleared, size), False, depth):
                through = ((atoms.row(size), by.Metric(shown.line, cleared, size)),)
                yield lemmas.add(by.Square(atoms.product(inverse, vector, size), through))
