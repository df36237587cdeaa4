"""The laws of reciprocals, powers, exp, log, abs, sine and cosine.

Each function presupposes that its value is defined. The atom "log" stands for log|F| and "abs" for
|F|, of an irreducible F, so that splitting a product needs no knowledge of signs.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import floor

from symderive.kernel import signs
from symderive.kernel.algebra import constant, minus, plus, require_short, scaled
from symderive.kernel.atoms import Atoms
from symderive.kernel.factoring import Powers, factorise, prime_powers
from symderive.kernel.labels import Label, is_axis, pattern, sort_of
from symderive.kernel.networks import Head, Monomial, OverBudget, Poly, Rational, certainly_positive
from symderive.terms import Size, Unsupported

HALF = Fraction(1, 2)
_HIGHEST_POWER = 200
# Of π over each number.
_SQUARED_COSINES = {n: Fraction(k, 4) for n, k in ((1, 4), (2, 0), (3, 1), (4, 2), (6, 3))}


def _bases(atoms: Atoms, poly: Poly) -> Powers:
    """The factors of the absolute value."""
    scale, powers = factorise(atoms, poly)
    return prime_powers(scale) + powers


def _base_power(atoms: Atoms, base: Poly, power: Rational) -> Poly:
    """A fractional power comes here only for a base that is never negative."""
    if not -_HIGHEST_POWER <= power <= _HIGHEST_POWER:
        raise OverBudget
    if () in base and len(base) == 1:
        require_short(base, abs(int(power)))
        return constant(Fraction(base[()]) ** int(power))
    factor = atoms.lone(base)
    if power < 0:
        if atoms.kind(factor) == "delta":
            raise Unsupported("the step divides by entries that are 0")
        signs.assume_nonzero(atoms, base)
    if factor and atoms.kind(factor) == "abs":
        return magnitude(atoms, atoms.arguments_of(*factor[:2])[0], power)
    if factor:
        return atoms.network((*factor[:2], power))
    if power >= 0:
        return atoms.raised(base, int(power))
    atom, new = atoms.use(atoms.entrywise("reciprocal", base))
    if new:
        atoms.state(atoms.times(atom, base), constant(1))
    return atoms.raised(atom, -int(power))


def reciprocal(atoms: Atoms, poly: Poly) -> Poly:
    scale, powers = factorise(atoms, poly)
    parts = [_base_power(atoms, base, -power) for base, power in powers]
    return scaled(atoms.times(*parts), 1 / Fraction(scale))


def integer_power(atoms: Atoms, poly: Poly, power: int) -> Poly:
    if poly.keys() == {()}:
        require_short(poly, abs(power))
        return constant(Fraction(poly[()]) ** power)
    if abs(power) > _HIGHEST_POWER:
        raise OverBudget
    return atoms.raised(poly if power >= 0 else reciprocal(atoms, poly), abs(power))


def magnitude(atoms: Atoms, poly: Poly, power: Rational = 1) -> Poly:
    """|poly| to a rational power."""
    if not poly and power > 0:
        return {}
    return atoms.times(*(_magnitude(atoms, base, k * power) for base, k in _bases(atoms, poly)))


def _magnitude(atoms: Atoms, base: Poly, power: Rational) -> Poly:
    if atoms.kind(atoms.lone(base)) in (*signs.ALWAYS_POSITIVE, "abs", "delta"):
        return _base_power(atoms, base, power)
    sign = signs.base_sign(atoms, base)
    step = 1 if sign else 2
    whole = floor(power / step) * step
    result = scaled(_base_power(atoms, base, whole), sign if whole % 2 else 1)
    if power == whole:
        return result
    head, labels, _ = factor = atoms.entrywise("abs", base)
    atom, new = atoms.use(factor)
    if new:
        atoms.state(atoms.raised(atom, step), scaled(atoms.raised(base, step), sign or 1))
    return atoms.times(result, atoms.network((head, labels, power - whole)))


def assume_nonnegative(atoms: Atoms, poly: Poly) -> None:
    if not signs.assume_nonnegative(atoms, poly):
        atoms.state(magnitude(atoms, poly), poly)


def sign(atoms: Atoms, poly: Poly) -> Poly:
    if not poly:
        return {}
    if signs.is_nonzero(atoms, poly):
        return atoms.times(magnitude(atoms, poly), reciprocal(atoms, poly))
    scale, powers = factorise(atoms, poly)
    if scale != 1 and len(powers) == 1 and powers[0][1] == 1:
        return scaled(sign(atoms, powers[0][0]), 1 if scale > 0 else -1)
    atom, new = atoms.use(atoms.entrywise("sign", poly))
    if new:
        atoms.state(atoms.times(atom, poly), magnitude(atoms, poly))
        atoms.state(atoms.times(atom, magnitude(atoms, poly)), poly)
    return atom


def logarithm(atoms: Atoms, poly: Poly) -> Poly:
    """log|poly|."""
    return plus(*(scaled(_logarithm(atoms, base), k) for base, k in _bases(atoms, poly)))


def _logarithm(atoms: Atoms, base: Poly) -> Poly:
    factor = atoms.lone(base)
    kind = atoms.kind(factor)
    if kind == "delta":
        raise Unsupported("the step takes the logarithm of entries that are 0")
    if not factor or kind not in ("exp", "abs", "power", "product"):
        return atoms.use(atoms.entrywise("log", base))[0]
    if kind == "product":
        # The product's own axis must be summed before its labels, which may be axes, come back.
        size, apart = atoms.heads[factor[0]].detail, pattern(factor[1])
        assert isinstance(size, Size)
        each = logarithm(atoms, atoms.arguments_of(factor[0], apart)[0])
        total = atoms.summed(each, [atoms.row(size)])
        return atoms.renamed(total, dict(zip(apart, factor[1], strict=True)))
    inner, *more = atoms.arguments_of(*factor[:2])
    return inner if kind == "exp" else atoms.times(logarithm(atoms, inner), *more)


def exponential(atoms: Atoms, poly: Poly) -> Poly:
    return atoms.times(*(_exponential(atoms, monomial, c) for monomial, c in poly.items()))


def _exponential(atoms: Atoms, monomial: Monomial, times: Rational) -> Poly:
    factor = atoms.lone({monomial: 1})
    if factor and atoms.kind(factor) == "log":
        return magnitude(atoms, atoms.arguments_of(*factor[:2])[0], times)
    head, labels, _ = factor = atoms.entrywise("exp", {monomial: 1})
    atoms.use(factor)
    return atoms.network((head, labels, times))


def is_count(atoms: Atoms, poly: Poly) -> bool:
    """A polynomial in size letters with whole coefficients."""
    return all(c.denominator == 1 for c in poly.values()) and all(
        atoms.kind(factor) == "letter" and factor[2] > 0 and factor[2].denominator == 1
        for monomial in poly
        for factor in atoms.flat(monomial)
    )


def count_power(atoms: Atoms, poly: Poly, count: Poly) -> Poly:
    """To a power that `is_count`. One such as n - 1 is split, which divides by the poly."""
    if min(count.values(), default=0) < 0 and not signs.is_nonzero(atoms, poly):
        raise Unsupported("the kernel has no law for this power of what may be 0")
    parts = [integer_power(atoms, poly, int(count.get((), 0)))]
    letters = {monomial: c for monomial, c in count.items() if monomial}
    if letters:
        scale, powers = factorise(atoms, poly)
        negative = [(constant(-1), 1)] if scale < 0 else []
        for base, power in (*negative, *prime_powers(scale), *powers):
            parts += [_count_power(atoms, base, m, c * power) for m, c in letters.items()]
    return atoms.times(*parts)


def _count_power(atoms: Atoms, base: Poly, count: Monomial, times: Rational) -> Poly:
    if signs.is_positive(atoms, base) or (times < 0 and signs.sign_of(atoms, base) == 1):
        return exponential(atoms, atoms.times(logarithm(atoms, base), {count: times}))
    if times.denominator > 1:
        base, times = _base_power(atoms, base, Fraction(1, times.denominator)), times.numerator
    atom, new = atoms.use(atoms.entrywise("power", base, {count: 1}))
    if not signs.is_nonzero(atoms, base):
        return _base_power(atoms, atom, times)
    rate, odd = atoms.times(logarithm(atoms, base), {count: 1}), int(times % 2)
    if new:
        signs.assume_nonzero(atoms, atom)
        atoms.state(atoms.raised(atom, 2), exponential(atoms, scaled(rate, 2)))
    return atoms.times(atoms.raised(atom, odd), exponential(atoms, scaled(rate, times - odd)))


def product_over(atoms: Atoms, poly: Poly, index: Label) -> Poly:
    """The product over all values of `index`, of a poly with no axes."""
    size = atoms.sizes[sort_of(index)]
    if not poly and certainly_positive(size):
        return {}
    scale, powers = factorise(atoms, poly)
    parts, steady = [], [constant(scale)]
    for base, power in powers:
        if index not in atoms.free_labels(base):
            steady.append(_base_power(atoms, base, power))
        elif signs.is_positive(atoms, base):
            total = atoms.summed(logarithm(atoms, base), [index])
            parts.append(exponential(atoms, scaled(total, power)))
        else:
            inner = _base_power(atoms, base, Fraction(1, power.denominator))
            if any(map(is_axis, atoms.free_labels(inner) - {index})):
                raise Unsupported("a product over an index inside a matrix")
            column = atoms.renamed(inner, {index: atoms.row(size)})
            atom = atoms.use(atoms.whole("product", size, [column]))[0]
            parts.append(_base_power(atoms, atom, power.numerator))
    return atoms.times(*parts, count_power(atoms, atoms.times(*steady), atoms.size_value(size)))


def cosine_and_sine(atoms: Atoms, angle: Poly) -> tuple[Poly, Poly]:
    """By the addition formulas, one monomial of the angle at a time."""
    cosine, sine = constant(1), constant(0)
    for monomial, coefficient in angle.items():
        turns = abs(coefficient.numerator)
        c, s = _turn(atoms, {monomial: Fraction(1, coefficient.denominator)})
        s = scaled(s, 1 if coefficient > 0 else -1)
        atoms.spend(turns)
        for _ in range(turns):
            cosine, sine = (
                minus(atoms.times(cosine, c), atoms.times(sine, s)),
                plus(atoms.times(sine, c), atoms.times(cosine, s)),
            )
    return cosine, sine


def _turn(atoms: Atoms, angle: Poly) -> tuple[Poly, Poly]:
    ((monomial, part),) = angle.items()
    if atoms.kind(atoms.lone({monomial: 1})) == "pi" and part.denominator in _SQUARED_COSINES:
        if part == 1:
            return constant(-1), {}
        square = _SQUARED_COSINES[part.denominator]
        cosine, sine = (magnitude(atoms, constant(x), Fraction(1, 2)) for x in (square, 1 - square))
        return cosine, sine
    cosine, new = atoms.use(atoms.entrywise("cos", angle))
    sine, _ = atoms.use(atoms.entrywise("sin", angle))
    if new:
        atoms.state(plus(atoms.raised(cosine, 2), atoms.raised(sine, 2)), constant(1))
    return cosine, sine


def _odd(name: str) -> Callable[[Atoms, Poly], Poly]:
    """A function whose one law is f(-u) = -f(u)."""

    def function(atoms: Atoms, poly: Poly) -> Poly:
        if not poly:
            return {}
        side = 1 if poly[min(poly)] > 0 else -1
        return scaled(atoms.use(atoms.entrywise(name, scaled(poly, side)))[0], side)

    return function


def _arctangent(atoms: Atoms, poly: Poly) -> Poly:
    for turns, square in _SQUARED_COSINES.items():
        if turns > 2 and poly and not atoms.names_in(poly):
            tangent = magnitude(atoms, constant(1 / square - 1), Fraction(1, 2))
            if side := (poly == tangent) - (poly == scaled(tangent, -1)):
                return scaled(pi(atoms), Fraction(side, turns))
    return _odd("arctan")(atoms, poly)


def pi(atoms: Atoms) -> Poly:
    return atoms.network((atoms.head("pi", Head("pi")), (), 1))


FUNCTIONS: dict[str, Callable[[Atoms, Poly], Poly]] = {
    "reciprocal": reciprocal,
    "exp": exponential,
    "log": logarithm,
    "abs": magnitude,
    "sign": sign,
    "arctan": _arctangent,
    "erf": _odd("erf"),
    "cos": lambda atoms, angle: cosine_and_sine(atoms, angle)[0],
    "sin": lambda atoms, angle: cosine_and_sine(atoms, angle)[1],
}
