"""Multiplying through by a denominator, or by the matrix under an inverse."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from symderive.kernel.algebra import accumulate, constant, minus
from symderive.kernel.certificates import Use
from symderive.kernel.labels import JOINT, Label, is_axis, is_fixed, label, sort_of
from symderive.kernel.networks import Factor, Poly
from symderive.search.rewriting import Rewriter

_OPEN = -90


class Clearing(NamedTuple):
    """`multiplier` times the original, less `cancelled`, is `poly`.

    The original is `poly` in the context `undo`, plus `repaid`.
    """

    poly: Poly
    undo: Use
    repaid: list[Use]
    multiplier: Poly
    cancelled: list[Use]


def _vanishing(rewriter: Rewriter, poly: Poly) -> int | None:
    rest, uses = rewriter.reduce(poly)
    return None if rest else rewriter.combined(uses)


def without_denominator(rewriter: Rewriter, poly: Poly) -> Clearing | None:
    """Clear the outermost reciprocal that is under no sum."""
    atoms = rewriter.atoms
    outside = [f for f in atoms.factors_in(poly) if all(x < 0 for x in f[1])]
    head, labels, _ = max((f for f in outside if atoms.kind(f) == "reciprocal"), default=(0, (), 0))
    if not head:
        return None
    atom, (below,) = (head, labels, 1), atoms.arguments_of(head, labels)
    law = minus(atoms.times(atoms.network(atom), below), constant(1))
    if (line := _vanishing(rewriter, law)) is None:
        return None
    cleared: Poly = {}
    cancelled, repaid = [], []
    for monomial, coefficient in poly.items():
        factors = atoms.flat(monomial)
        if any(factor[:2] == atom[:2] for factor in factors):
            factors = tuple((h, xs, k - ((h, xs) == atom[:2])) for h, xs, k in factors)
            cancelled.append(Use(line, coefficient, (), factors))
            part = atoms.within(constant(coefficient), {}, factors)
        else:
            repaid.append(Use(line, -coefficient, (), factors))
            part = atoms.times(below, {monomial: coefficient})
        for other, times in part.items():
            accumulate(cleared, other, times)
    return Clearing(cleared, Use(0, 1, (), (atom,)), repaid, below, cancelled)


def without_inverse(rewriter: Rewriter, poly: Poly) -> Iterator[Clearing]:
    """Multiply along a free label by each matrix whose inverse ends there."""
    atoms = rewriter.atoms
    ends: dict[tuple[int, tuple[Label, ...], Label, bool], None] = {}
    for head, labels, _ in sorted(atoms.factors_in(poly), reverse=True):
        if atoms.heads[head].kind == "inverse" and all(x < 0 for x in labels[:-2]):
            for end, first in ((labels[-2], True), (labels[-1], False)):
                if end < 0 and not is_fixed(end) and end not in labels[:-2]:
                    ends[head, labels[:-2], end, first] = None
    for head, member, end, first in ends:
        if not any(map(is_axis, member)) and (
            clearing := _multiplied(rewriter, poly, head, member, end, first)
        ):
            yield clearing


def _multiplied(
    rewriter: Rewriter, poly: Poly, head: int, member: tuple[Label, ...], end: Label, first: bool
) -> Clearing | None:
    atoms, sort = rewriter.atoms, sort_of(end)
    size = atoms.sizes[sort]
    joint, loose = label(JOINT, sort), label(_OPEN, sort)
    near, far = atoms.row(size), atoms.column(size)
    near, far = (near, far) if first else (far, near)
    atom: Factor = head, (*member, *((end, joint) if first else (joint, end))), 1
    (matrix,) = atoms.arguments_of(head, member)
    law = minus(atoms.within(matrix, {near: joint, far: loose}, [atom]), atoms.delta(end, loose))
    if (line := _vanishing(rewriter, law)) is None:
        return None
    cleared = atoms.joined(matrix, {near: end, far: joint}, poly, {end: joint})
    repaid = [
        Use(line, -coefficient, ((loose, joint),), tuple(atoms.placed(monomial, {end: joint}, 0)))
        for monomial, coefficient in poly.items()
    ]
    return Clearing(cleared, Use(0, 1, ((end, joint),), (atom,)), repaid, matrix, [])
