"""What is known to be nonzero, or not negative."""

from __future__ import annotations

from math import prod

from symderive.kernel.algebra import scaled
from symderive.kernel.atoms import Atoms, Instance
from symderive.kernel.factoring import factorise
from symderive.kernel.labels import pattern, slots, sort_of
from symderive.kernel.networks import Factor, Poly, certainly_positive

ALWAYS_POSITIVE = ("density", "exp", "letter", "pi")
NEVER_NEGATIVE = (*ALWAYS_POSITIVE, "is zero", "after", "abs", "delta", "norm")


def _subject(atoms: Atoms, base: Poly) -> Factor:
    """Knowledge of a sum is filed under the atom for its absolute value."""
    return atoms.lone(base) or atoms.entrywise("abs", base)


def _instances(atoms: Atoms, factor: Factor) -> list[Instance]:
    head, labels, _ = factor
    return [(head, slots(labels)), *((head, pattern(x)) for x in atoms.variants(head, labels))]


def is_made(atoms: Atoms, factor: Factor) -> bool:
    """Whether the atom came about at these labels, so that it has a value there."""
    return any(instance in atoms.made for instance in _instances(atoms, factor))


def _argument(atoms: Atoms, factor: Factor) -> Poly:
    """At free labels: a summed one would be summed again, and an axis confused with its own."""
    return atoms.arguments_of(factor[0], pattern(factor[1]))[0]


def factor_is_nonzero(atoms: Atoms, factor: Factor) -> bool:
    kind = atoms.kind(factor)
    if kind in ALWAYS_POSITIVE or not atoms.nonzero.isdisjoint(_instances(atoms, factor)):
        return True
    if kind == "reciprocal":
        return is_made(atoms, factor)
    return kind == "abs" and is_nonzero(atoms, _argument(atoms, factor))


def _recorded_sign(atoms: Atoms, factor: Factor) -> int:
    return next((atoms.signs[x] for x in _instances(atoms, factor) if x in atoms.signs), 0)


def _factor_sign(atoms: Atoms, factor: Factor) -> int:
    kind = atoms.kind(factor)
    if kind in NEVER_NEGATIVE or factor[2] % 2 == 0:
        return 1
    if kind in ("reciprocal", "product"):
        atoms.spend(1)
        sign = sign_of(atoms, _argument(atoms, factor))
        if sign == 1 or (sign and kind == "reciprocal"):
            return sign
    return _recorded_sign(atoms, factor)


def _termwise_sign(atoms: Atoms, poly: Poly) -> int:
    common = 0
    for monomial, coefficient in poly.items():
        sign = 1 if coefficient > 0 else -1
        for factor in atoms.flat(monomial):
            if not (sign := sign * _factor_sign(atoms, factor)):
                return 0
        if sign == -common:
            return 0
        common = sign
    return common


def base_sign(atoms: Atoms, base: Poly) -> int:
    """1 if an irreducible base is never negative, -1 if never positive, 0 if not known."""
    if (sign := _termwise_sign(atoms, base)) or atoms.lone(base):
        return sign
    return _recorded_sign(atoms, _subject(atoms, base))


def sign_of(atoms: Atoms, poly: Poly) -> int:
    if not poly or (sign := _termwise_sign(atoms, poly)):
        return sign if poly else 1
    scale, powers = factorise(atoms, poly)
    odd = [base for base, power in powers if power % 2]
    return (1 if scale > 0 else -1) * prod(base_sign(atoms, base) for base in odd)


def _has_terms(atoms: Atoms, factor: Factor) -> bool:
    """A sum from 2 to n may be empty."""
    return all(x < 0 or certainly_positive(atoms.sizes[sort_of(x)]) for x in factor[1])


def _base_is_nonzero(atoms: Atoms, base: Poly) -> bool:
    if factor := atoms.lone(base):
        return factor_is_nonzero(atoms, factor)
    if _termwise_sign(atoms, base) and any(
        all(factor_is_nonzero(atoms, f) and _has_terms(atoms, f) for f in atoms.flat(monomial))
        for monomial in base
    ):
        return True
    return not atoms.nonzero.isdisjoint(_instances(atoms, _subject(atoms, base)))


def is_nonzero(atoms: Atoms, poly: Poly) -> bool:
    return bool(poly) and all(
        power < 0 or _base_is_nonzero(atoms, base) for base, power in factorise(atoms, poly)[1]
    )


def is_positive(atoms: Atoms, poly: Poly) -> bool:
    return sign_of(atoms, poly) == 1 and is_nonzero(atoms, poly)


def assume_nonzero(atoms: Atoms, poly: Poly) -> None:
    for base, _ in factorise(atoms, poly)[1]:
        factor = _subject(atoms, base)
        atoms.nonzero.add((factor[0], pattern(factor[1])))
        if atoms.lone(base) and atoms.kind(factor) == "abs":
            assume_nonzero(atoms, atoms.arguments_of(*factor[:2])[0])


def assume_nonnegative(atoms: Atoms, poly: Poly) -> bool:
    """False if that settles the sign of no single base, as with ab ≥ 0."""
    if sign_of(atoms, poly):
        return True
    scale, powers = factorise(atoms, poly)
    signs = [(base, base_sign(atoms, base)) for base, power in powers if power % 2]
    unknown = [base for base, sign in signs if not sign]
    others = [base for base, power in powers if power > 0 and base not in unknown]
    if len(unknown) > 1 or not all(_base_is_nonzero(atoms, base) for base in others):
        return False
    sign = (1 if scale > 0 else -1) * prod(sign for _, sign in signs if sign)
    head, labels, _ = _subject(atoms, unknown[0])
    atoms.signs[head, pattern(labels)] = sign
    magnitude = atoms.entrywise("abs", unknown[0])
    if any(head == magnitude[0] for head, _ in atoms.made):
        atoms.state(atoms.network(magnitude), scaled(unknown[0], sign))
    return True
