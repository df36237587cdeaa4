"""A scalar as a product of powers of irreducible polys."""

from __future__ import annotations

from fractions import Fraction
from math import lcm

from flint import fmpz, fmpz_mpoly_ctx

from symderive.kernel.algebra import constant, least_coefficient, merged, plus, scaled
from symderive.kernel.atoms import Atoms
from symderive.kernel.networks import Monomial, Poly, Rational, exact
from symderive.terms import OverBudget, Unsupported

Powers = list[tuple[Poly, Rational]]
_LARGEST_FACTORED = 10**15
_HIGHEST_DEGREE = 24


def factorise(atoms: Atoms, poly: Poly) -> tuple[Rational, Powers]:
    """A base is one piece or an irreducible sum. Only a nonzero one has a negative power."""
    key = "factors", frozenset(poly.items())
    if key not in atoms.remembered:
        atoms.remembered[key] = _factorise(atoms, poly)
    known: tuple[Rational, Powers] = atoms.remembered[key]
    return known


def prime_powers(value: Rational) -> Powers:
    powers: Powers = []
    for part, sign in ((abs(value.numerator), 1), (value.denominator, -1)):
        primes = fmpz(part).factor() if part < _LARGEST_FACTORED else [(part, 1)]
        powers += [(constant(int(prime)), sign * int(power)) for prime, power in primes]
    return powers


def common_part(poly: Poly) -> Monomial:
    """Each piece to its least power among the monomials."""
    tables = [dict(monomial) for monomial in poly]
    pieces = sorted({piece for table in tables for piece in table})
    least = [(piece, min(table.get(piece, 0) for table in tables)) for piece in pieces]
    return tuple(item for item in least if item[1])


def _factorise(atoms: Atoms, poly: Poly) -> tuple[Rational, Powers]:
    scale: Rational = 1
    found: dict[frozenset[tuple[Monomial, Rational]], Rational] = {}

    def include(base: Poly, power: Rational) -> None:
        found[frozenset(base.items())] = found.get(frozenset(base.items()), 0) + power

    while (piece := _reciprocal_in(atoms, poly)) is not None:
        (below,) = atoms.arguments_of(*atoms.pieces[piece][0][:2])
        poly, highest = _cleared(atoms, poly, piece, below)
        inner_scale, inner = factorise(atoms, below)
        scale /= Fraction(inner_scale) ** highest
        for base, power in inner:
            include(base, -power * highest)
    if not poly:
        raise Unsupported("the step divides by 0, or takes its logarithm")
    common = common_part(poly)
    for piece, power in common:
        include({((piece, 1),): 1}, power)
    rest = {merged(monomial, common, -1): c for monomial, c in poly.items()}
    for base, count in _irreducibles(atoms, rest):
        unit = _unit(atoms, base)
        scale *= unit**count
        if len(base) > 1:
            include(scaled(base, 1 / unit), count)
    return exact(scale), [(dict(sorted(base)), exact(p)) for base, p in found.items() if p]


def numerator(atoms: Atoms, poly: Poly) -> Poly:
    """The poly times its denominators."""
    while (piece := _reciprocal_in(atoms, poly)) is not None:
        (below,) = atoms.arguments_of(*atoms.pieces[piece][0][:2])
        poly = _cleared(atoms, poly, piece, below)[0]
    return poly


def _reciprocal_in(atoms: Atoms, poly: Poly) -> int | None:
    plain = {piece for monomial in poly for piece, _ in monomial if not atoms.summed_counts[piece]}
    return max((p for p in plain if atoms.kind(atoms.pieces[p][0]) == "reciprocal"), default=None)


def _cleared(atoms: Atoms, poly: Poly, piece: int, below: Poly) -> tuple[Poly, int]:
    """The numerator over a power of `below`, whose reciprocal is `piece`; and that power."""
    powers = {monomial: int(dict(monomial).get(piece, 0)) for monomial in poly}
    highest = max(powers.values())
    return plus(*(
        atoms.times({merged(m, ((piece, k),), -1): poly[m]}, atoms.raised(below, highest - k))
        for m, k in powers.items()
    )), highest  # fmt: skip


def _unit(atoms: Atoms, poly: Poly) -> Fraction:
    """A scale that does not depend on how the labels are named."""
    if len(poly) == 1:
        return Fraction(poly[()])
    size = least_coefficient(poly)
    as_is, negated = (atoms.abstract([scaled(poly, sign)])[:2] for sign in (1, -1))
    return size if as_is > negated else -size


def _irreducibles(atoms: Atoms, poly: Poly) -> list[tuple[Poly, int]]:
    """FLINT proposes the factors, and multiplying them back checks them."""
    powers: dict[int, list[Rational]] = {}
    for monomial in poly:
        for piece, power in monomial:
            powers.setdefault(piece, []).append(power)
    if len(poly) == 1 or [1] in powers.values():
        return [(poly, 1)]
    steps = {piece: lcm(*(p.denominator for p in powers[piece])) for piece in sorted(powers)}
    if any(max(powers[piece]) * step > _HIGHEST_DEGREE for piece, step in steps.items()):
        return [(poly, 1)]
    atoms.spend(len(poly) * len(steps))
    denominator = lcm(*(c.denominator for c in poly.values()))
    integral = {
        tuple(int(dict(m).get(piece, 0) * step) for piece, step in steps.items()): int(
            c * denominator
        )
        for m, c in poly.items()
    }
    try:
        content, factors = fmpz_mpoly_ctx.get(("x", len(steps))).from_dict(integral).factor()
    except OverflowError:  # python-flint sorts the factors by comparing machine integers
        raise OverBudget from None
    result = [(constant(Fraction(int(content), denominator)), 1)]
    for factor, count in factors:
        base: Poly = {}
        for degrees, coefficient in factor.terms():
            pairs = zip(steps.items(), degrees, strict=True)
            monomial = tuple((p, exact(Fraction(int(d), step))) for (p, step), d in pairs if d)
            base[monomial] = int(coefficient)
        result.append((base, int(count)))
    agrees = atoms.times(*(atoms.raised(base, count) for base, count in result)) == poly
    return result if agrees else [(poly, 1)]
