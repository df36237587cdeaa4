"""Reading structure off a normal form: halves of a network, quadratic forms, and quotients."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symderive.kernel.algebra import accumulate, constant, plus, scaled
from symderive.kernel.atoms import Atoms
from symderive.kernel.factoring import Powers
from symderive.kernel.labels import Label, is_fixed
from symderive.kernel.networks import DELTA, Factor, Monomial, Poly, Rational
from symderive.search.bounds.lemmas import CUT, spares
from symderive.search.matching import occurrences
from symderive.terms import Size

_MOST_PARTS = 120
_MOST_COPIES = 4


class Cut(NamedTuple):
    """A piece is the product of `left` and `right`, summed over `labels`."""

    left: Poly
    right: Poly
    labels: tuple[Label, ...]


def relabelled(factors: Sequence[Factor], renaming: dict[Label, Label]) -> list[Factor]:
    return [(head, tuple(renaming.get(x, x) for x in xs), k) for head, xs, k in factors]


def variables(atoms: Atoms, poly: Poly) -> list[Label]:
    return sorted(x for x in atoms.free_labels(poly) if not is_fixed(x))


def _summed(factors: Sequence[Factor]) -> set[Label]:
    return {x for _, labels, _ in factors for x in labels if x >= 0}


def _is_connected(factors: list[Factor]) -> bool:
    reached, rest = _summed(factors[:1]), factors[1:]
    while near := [factor for factor in rest if not reached.isdisjoint(factor[1])]:
        reached |= _summed(near)
        rest = [factor for factor in rest if factor not in near]
    return not rest


def cuts_of(atoms: Atoms, piece: int) -> list[Cut]:
    """Each way to part a piece into two connected halves along one label or two."""
    key = "cuts", piece
    if key not in atoms.remembered:
        atoms.remembered[key] = list(_cuts(atoms, piece)) if atoms.summed_counts[piece] else []
    found: list[Cut] = atoms.remembered[key]
    return found


def _cuts(atoms: Atoms, piece: int) -> Iterator[Cut]:
    factors: list[Factor] = []
    for head, labels, power in atoms.pieces[piece]:
        if power.denominator == 1 and 1 < abs(int(power)) <= _MOST_COPIES:
            factors += [(head, labels, 1 if power > 0 else -1)] * abs(int(power))
        else:
            factors.append((head, labels, power))
    parts, seen = [frozenset([k]) for k in range(len(factors))], []
    for part in parts:
        atoms.spend(1)
        inside = [factors[k] for k in sorted(part)]
        outside = [factor for k, factor in enumerate(factors) if k not in part]
        own = _summed(inside)
        near = (part | {k} for k, factor in enumerate(factors) if not own.isdisjoint(factor[1]))
        parts += [more for more in near if more not in parts][: _MOST_PARTS - len(parts)]
        shared = sorted(own & _summed(outside) if outside else own)
        if len(shared) <= 2 and _is_connected(outside):
            opened = spares(shared, CUT)
            left, right = (atoms.network(*relabelled(x, opened)) for x in (inside, outside))
            if (cut := Cut(left, right, tuple(opened.values()))) not in seen:
                seen.append(cut)
                yield cut


def mirror_halves(atoms: Atoms, piece: int) -> Iterator[Cut]:
    """The cuts whose left half occurs twice in the piece."""
    for cut in cuts_of(atoms, piece):
        (square,) = atoms.times(cut.left, cut.left)
        if any(occurrences(atoms, atoms.flat(square), atoms.pieces[piece])):
            yield cut


def quotient(atoms: Atoms, poly: Poly, divisor: Monomial, opened: Sequence[Label]) -> Poly:
    """What multiplies the divisor where it occurs, if that is summed over just these labels."""
    total: Poly = {}
    for monomial, coefficient in poly.items():
        for binding, others in occurrences(atoms, atoms.flat(divisor), atoms.flat(monomial)):
            back = {new: old for old, new in binding.items() if old in opened and new >= 0}
            steady = all(old == new for old, new in binding.items() if old not in opened)
            if steady and len(back) == len(opened):
                for other, count in atoms.network(*relabelled(others, back)).items():
                    accumulate(total, other, count * coefficient)
                break
    return total


def by_degree(atoms: Atoms, poly: Poly, head: int, size: Size) -> list[Poly] | None:
    """c, the column b and the matrix M with which the poly is c + bᵀx + xᵀMx, for a vector x."""
    parts: list[Poly] = [{}, {}, {}]
    axes, name = (atoms.row(size), atoms.column(size)), atoms.heads[head].names
    for monomial, coefficient in poly.items():
        own = [factor for factor in atoms.flat(monomial) if factor[0] == head]
        others = [factor for factor in atoms.flat(monomial) if factor[0] != head]
        if any(k not in (1, 2) or len(labels) != 1 for _, labels, k in own):
            return None
        ends = [labels[0] for _, labels, k in own for _ in range(int(k))]
        if len(ends) > 2 or any(name & atoms.heads[factor[0]].names for factor in others):
            return None
        ties: list[Factor] = [(DELTA, pair, 1) for pair in zip(axes, ends, strict=False)]
        parts[len(ends)] = plus(
            parts[len(ends)], scaled(atoms.network(*others, *ties), coefficient)
        )
    return parts


def expanded(atoms: Atoms, scale: Rational, powers: Powers) -> Poly:
    """The product that was factorised, if no sum in it is divided by."""
    product = constant(scale)
    for base, power in powers:
        is_piece = len(base) == 1
        part: Poly = (
            {((min(base)[0][0], power),): 1} if is_piece else atoms.raised(base, int(power))
        )
        product = atoms.times(product, part)
    return product


def is_radical(atoms: Atoms, factor: Factor) -> bool:
    """Whether squaring or a higher power makes the factor plainer."""
    return atoms.kind(factor) in ("abs", "norm") and factor[2] % 2 != 0


def radical_part(atoms: Atoms, poly: Poly) -> Poly:
    """The terms with a radical that is under no sum."""
    return {
        monomial: coefficient
        for monomial, coefficient in poly.items()
        if any(is_radical(atoms, f) and all(x < 0 for x in f[1]) for f in atoms.flat(monomial))
    }
