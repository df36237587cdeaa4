"""Trades by factors, signs, powers, exponentials and logarithms."""

from __future__ import annotations

from math import lcm

from symderive.kernel import scalars
from symderive.kernel.algebra import constant, merged, minus, plus, scaled
from symderive.kernel.bounds import lines as by
from symderive.kernel.factoring import factorise
from symderive.kernel.networks import Poly
from symderive.search.bounds.combining import Signed, sign_of
from symderive.search.bounds.lemmas import Lemma
from symderive.search.bounds.library.exponentials import logarithmic_unit
from symderive.search.bounds.shapes import (
    is_radical,
    radical_part,
)
from symderive.search.bounds.tactics.goals import LONGEST, Attempts, Goals


def by_factors(goals: Goals, goal: Poly, strict: bool, depth: int) -> Attempts:
    lemmas = goals.lemmas
    scale, powers = factorise(goals.atoms, goal)
    if len(powers) < 2 and all(power == 1 for _, power in powers):
        return
    sign = sign_of(scale)
    above: list[Lemma] = []
    below: list[Lemma] = []
    waiting: list[tuple[Poly, int]] = []
    for base, power in sorted(powers, key=lambda pair: (pair[1] > 0, len(pair[0]))):
        if len(base) == 1 and (power > 0 or goals.atoms.lone(base)):
            known = goals.combining.of_monomial(((next(iter(base))[0][0], power),))
            if known and known.lemma.strict >= strict:
                sign *= known.sign
                above.append(known.lemma)
                continue
        if power.denominator > 1:
            return
        if power % 2 == 0 and not (strict and (known := goals.combining.signed(base))):
            square = lemmas.sharpened(lemmas.square(base))
            (above if power > 0 else below).extend([square] * abs(int(power) // 2))
        else:
            waiting.append((base, int(power)))
    for count, (base, power) in enumerate(waiting, start=1):
        is_last = count == len(waiting) and power % 2
        known = None
        for own in (sign,) if is_last else (1, -1):
            reach = depth if is_last else min(depth, 1)
            if lemma := goals.prove(scaled(base, own), strict and power > 0, reach):
                known = Signed(own, lemmas.sharpened(lemma))
                break
        if known is None:
            return
        sign *= known.sign if power % 2 else 1
        (above if power > 0 else below).extend([known.lemma] * abs(power))
    if sign == 1:
        top = lemmas.total((lemmas.product(*above), scale * sign_of(scale)))
        yield lemmas.divided(goal, lemmas.product(*below), top) if below else top


def by_exponentials(goals: Goals, goal: Poly, strict: bool, depth: int) -> Attempts:
    """u ≥ 1 - exp(-u), which is exp(u) - 1 over exp(u)."""
    atoms, lemmas = goals.atoms, goals.lemmas
    if unit := logarithmic_unit(goals.library, goal):
        exponent = scaled(goal, 1 / unit)
        tangent = lemmas.add(by.Tangent(scaled(exponent, -1)))
        fall = minus(constant(1), scalars.exponential(atoms, scaled(exponent, -1)))
        lemma = goals.prove(fall, strict, depth)
        yield lemma and lemmas.total((lemma, unit), (tangent, unit))
    exponents = [
        scaled(atoms.arguments_of(*factor[:2])[0], factor[2])
        for monomial in goal
        if len(monomial) == 1 and atoms.kind(factor := atoms.flat(monomial)[0]) == "exp"
        if all(x < 0 for x in factor[1])
    ]
    if len(exponents) == 1 and len(goal) > 2:
        closer = [lemmas.known(goals.library.tangent(exponents[0], order)) for order in (3, 5)]
        yield goals.combining.combination(goal, strict, closer)


def by_logarithms(goals: Goals, goal: Poly, strict: bool, depth: int) -> Attempts:
    """c exp(u) - c is at least cu."""
    atoms, lemmas = goals.atoms, goals.lemmas
    if len(goal) != 2 or min(goal.values()) != -max(goal.values()):
        return
    smaller, larger = sorted(goal, key=goal.__getitem__)
    ratio = atoms.flat(merged(larger, smaller, -1))
    if all(atoms.kind(f) == "exp" and all(x < 0 for x in f[1]) for f in ratio):
        exponent = plus(*(scaled(atoms.arguments_of(*f[:2])[0], f[2]) for f in ratio))
        weight = goals.prove({smaller: goal[larger]}, strict, 0)
        if weight and (lemma := goals.prove(exponent, strict, depth)):
            rise = lemmas.total((lemma, 1), (lemmas.add(by.Tangent(exponent)), 1))
            yield lemmas.product(weight, rise)


def by_either_sign(goals: Goals, goal: Poly, strict: bool, depth: int) -> Attempts:
    """a - b|w| is one of a - bw and a + bw."""
    atoms, lemmas = goals.atoms, goals.lemmas
    for piece in dict.fromkeys(p for m, c in goal.items() for p, k in m if c < 0 and k == 1):
        atom = atoms.pieces[piece][0]
        if atoms.kind(atom) != "abs" or atoms.summed_counts[piece]:
            continue
        part = {m: c for m, c in goal.items() if (piece, 1) in m}
        weight = {merged(m, ((piece, 1),), -1): c for m, c in part.items()}
        rest, swing = minus(goal, part), atoms.times(weight, atoms.arguments_of(*atom[:2])[0])
        # A choice that is forced costs nothing.
        first = goals.prove(plus(rest, swing), strict, depth + 1)
        if first and (second := goals.prove(minus(rest, swing), strict, depth + 1)):
            mean = lemmas.total((first, scalars.HALF), (second, scalars.HALF))
            yield lemmas.root(mean, scaled(part, -1), lemmas.product(first, second))
        return


def by_powers(goals: Goals, goal: Poly, strict: bool, depth: int) -> Attempts:
    """With the radicals of one sign on a side of their own."""
    radical = radical_part(goals.atoms, goal)
    taken = {m: c for m, c in radical.items() if c < 0}
    larger = minus(goal, taken) if taken else radical
    if radical and larger and larger != goal:
        roots = (f[2] for m in radical for f in goals.atoms.flat(m) if is_radical(goals.atoms, f))
        power = max(2, lcm(*(root.denominator for root in roots)))
        yield _raised(goals, goal, larger, strict, depth, power)


def by_squaring(goals: Goals, goal: Poly, strict: bool, depth: int) -> Attempts:
    """With what is known to be nonnegative on a side of its own."""
    known = ((m, c, goals.combining.of_monomial(m)) for m, c in goal.items())
    larger = {m: c for m, c, signed in known if signed and signed.sign * c > 0}
    if larger and larger != goal and len(goal) <= 4:
        yield _raised(goals, goal, larger, strict, depth, 2)


def _raised(
    goals: Goals, goal: Poly, larger: Poly, strict: bool, depth: int, power: int
) -> Lemma | None:
    smaller = minus(larger, goal)
    if len(goal) ** power > 4 * LONGEST or not (top := goals.prove(larger, False, min(depth, 1))):
        return None
    gap = minus(*(goals.atoms.raised(side, power) for side in (larger, smaller)))
    lemma = goals.prove(gap, strict, depth)
    return lemma and goals.lemmas.root(top, smaller, lemma, power)
