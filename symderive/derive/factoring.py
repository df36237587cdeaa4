"""The shortest way found to write a term: common factors out, and sums merged."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import gcd, lcm

from symderive import terms as t
from symderive.derive.algebra import Algebra
from symderive.derive.entrywise import entry_form, is_entrywise, lifted, placeholders
from symderive.derive.expanding import every_bracket, expansion
from symderive.derive.monomials import (
    Monomial,
    Raised,
    chain,
    length,
    links,
    occurrences,
    word_of,
    written,
    written_sum,
)
from symderive.terms import SCALAR, Shape, Term, Unsupported

MOST_GROUPED = 12
_LOOKED_INTO = (
    t.Add | t.Negate | t.Product | t.Quotient | t.Transpose | t.SumOver | t.Diag | t.Hadamard
    | t.Trace
)  # fmt: skip


def shortest(algebra: Algebra, term: Term) -> Term:
    """What stands inside a function, a norm or an inverse is the author's, and is left alone."""
    term = algebra.tidy(term)
    while _reading_cost(shorter := _shortened(algebra, term)) < _reading_cost(term):
        term = shorter
    return term


def _shortened(algebra: Algebra, term: Term) -> Term:
    if not isinstance(term, _LOOKED_INTO):
        return term
    options = [algebra.tidy(t.map_children(term, lambda child: _shortened(algebra, child)))]
    options.append(factored(algebra, algebra.summands(term), term.shape))
    for opens in (_is_not_a_vector, every_bracket):
        with suppress(Unsupported):
            parts = expansion(algebra, term, opens)
            options.append(factored(algebra, parts, term.shape))
            options += [_as_one_fraction(algebra, parts)] if term.shape.is_scalar and parts else []
    if is_entrywise(term):
        indices = placeholders(term.shape)
        whole = lifted(algebra, shortest(algebra, entry_form(term, *indices)), *indices)
        options += [algebra.tidy(whole)] if whole else []
    if isinstance(term, t.Product) and term.shape.is_scalar and not term.left.shape.is_scalar:
        options.append(chain(algebra.transposed(word_of(links(term))).factors))
    return min(options, key=_reading_cost)


def _is_not_a_vector(atom: Term) -> bool:
    """A residual such as x - μ is usually best kept whole."""
    return isinstance(atom, t.SumOver) or atom.shape.is_scalar or not atom.shape.is_vector


def _reading_cost(term: Term) -> tuple[int, int]:
    return length(term), _clutter(term)


def _clutter(term: Term) -> int:
    """Decides between forms of one length: fewer letters, signs, fractions and scripts."""
    own = isinstance(term, t.Negate | t.Quotient | t.Power | t.Symbol | t.Transpose)
    match term:
        case t.Add((t.Negate(), *_)):
            own = True
        case t.Product(t.Transpose(t.Add())):
            own = term.shape.is_scalar
    return own + sum(map(_clutter, t.children(term)))


def _as_one_fraction(algebra: Algebra, parts: Sequence[Monomial]) -> Term:
    below = denominator(algebra, parts)
    cleared = written_sum([algebra.times(part, below) for part in parts], SCALAR)
    above = factored(algebra, expansion(algebra, cleared), SCALAR)
    return algebra.tidy(t.Quotient(above, written(below)))


def denominator(algebra: Algebra, parts: Sequence[Monomial]) -> Monomial:
    """The least scalar that clears every term's denominator."""
    powers: dict[Hashable, Raised] = {}
    for base, power in (raised for part in parts for raised in part.scalars):
        if -power > powers.get(algebra.atom_key(base), (base, 0))[1]:
            powers[algebra.atom_key(base)] = base, -power
    return Monomial(scalars=tuple(powers.values()))


def factored(algebra: Algebra, monomials: Sequence[Monomial], shape: Shape) -> Term:
    plain = written_sum(positive_first(monomials) if len(monomials) == 2 else monomials, shape)
    if not 1 < len(monomials) <= MOST_GROUPED:
        return plain
    best = min(_regroupings(algebra, monomials), key=_total_length, default=monomials)
    # An identity matrix that was not there must pay for itself.
    price = _identities(best) > _identities(monomials)
    if _total_length(best) + price > _total_length(monomials) or len(best) == len(monomials):
        return plain
    return algebra.tidy(factored(algebra, best, shape))


def _identities(monomials: Sequence[Monomial]) -> bool:
    parts = (part for monomial in monomials for part in t.subterms(written(monomial)))
    return any(isinstance(part, t.Identity) for part in parts)


def _total_length(monomials: Sequence[Monomial]) -> int:
    return sum(length(written(monomial)) for monomial in monomials)


def _regroupings(algebra: Algebra, monomials: Sequence[Monomial]) -> Iterator[list[Monomial]]:
    """Each way to join the terms that share something into one."""
    groups: dict[Hashable, list[int]] = {"all": list(range(len(monomials)))}
    for place, monomial in enumerate(monomials):
        shared: list[Hashable] = [algebra.atom_key(base) for base, _ in monomial.scalars]
        shared += [("first", algebra.atom_key(factor)) for factor in monomial.factors[:1]]
        shared += [("last", algebra.atom_key(factor)) for factor in monomial.factors[-1:]]
        shared += [total.values[:1] + total.values[2:] for total in _sums(monomial)]
        for mark in shared:
            groups.setdefault(mark, []).append(place)
    for places in dict.fromkeys(tuple(group) for group in groups.values() if len(group) > 1):
        group = [monomials[place] for place in places]
        if joined := _with_common_out(algebra, group) or _as_one_sum(algebra, group):
            yield [
                joined if place == places[0] else monomial
                for place, monomial in enumerate(monomials)
                if place not in places[1:]
            ]


def _sums(monomial: Monomial) -> list[t.SumOver]:
    atoms = [*(base for base, power in monomial.scalars if power == 1), *monomial.factors]
    return [atom for atom in atoms if isinstance(atom, t.SumOver)][-1:]


def _as_one_sum(algebra: Algebra, group: list[Monomial]) -> Monomial | None:
    totals = [total for monomial in group for total in _sums(monomial)]
    frames = {total.changed(body=t.number(0)) for total in totals}
    if len(totals) < len(group) or len(frames) > 1:
        return None
    bodies = [
        algebra.monomial(t.rename(written(monomial), total, total.body))
        for monomial, total in zip(group, totals, strict=True)
        if sum(isinstance(part, t.SumOver) for part in t.subterms(written(monomial))) == 1
        and occurrences(written(monomial), total) == 1
    ]
    if len(bodies) < len(group):
        return None
    return algebra.monomial(totals[0].changed(body=factored(algebra, bodies, group[0].shape)))


def _with_common_out(algebra: Algebra, group: list[Monomial]) -> Monomial | None:
    weight = common_weight(algebra, group)
    before = common_start(algebra, [monomial.factors for monomial in group])
    ends = [monomial.factors[len(before) :][::-1] for monomial in group]
    after = common_start(algebra, ends)[::-1]
    if weight in (Monomial(), Monomial().scaled(-1)) and not before and not after:
        return None
    shape = Shape(
        before[-1].shape.columns if before else group[0].shape.rows,
        after[0].shape.rows if after else group[0].shape.columns,
    )
    rest = [
        algebra.times(
            algebra.inverse(weight),
            monomial._replace(shape=shape, factors=end[len(after) :][::-1]),
        )
        for monomial, end in zip(group, ends, strict=True)
    ]
    inside = algebra.monomial(factored(algebra, positive_first(rest), shape))
    return algebra.times(weight, algebra.times(word_of(before), inside, word_of(after)))


def positive_first(monomials: Sequence[Monomial]) -> list[Monomial]:
    """b - a, not -a + b."""
    first = next((place for place, part in enumerate(monomials) if part.coefficient > 0), 0)
    return [*monomials[first : first + 1], *monomials[:first], *monomials[first + 1 :]]


def common_start(algebra: Algebra, words: Sequence[tuple[Term, ...]]) -> tuple[Term, ...]:
    count = 0
    for column in zip(*words, strict=False):
        if len(set(map(algebra.atom_key, column))) > 1:
            break
        count += 1
    return words[0][:count]


def common_weight(algebra: Algebra, monomials: Sequence[Monomial]) -> Monomial:
    """The scalar that divides every term, negative if they all are."""
    numbers = [monomial.coefficient for monomial in monomials]
    denominators = [number.denominator for number in numbers]
    below = lcm(*denominators) if min(denominators) > 1 else 1
    coefficient = Fraction(gcd(*(number.numerator for number in numbers)), below)
    tables = [{algebra.atom_key(b): power for b, power in part.scalars} for part in monomials]
    scalars = []
    for base, _ in monomials[0].scalars:
        powers = [table.get(algebra.atom_key(base), Fraction(0)) for table in tables]
        if min(powers) > 0 or max(powers) < 0:
            scalars.append((base, min(powers, key=abs)))
    return Monomial(SCALAR, -coefficient if max(numbers) < 0 else coefficient, tuple(scalars))
