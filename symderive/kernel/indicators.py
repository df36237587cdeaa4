"""The laws of cases and indicators, and of the order of two indices.

An indicator is a polynomial in two atoms, the sign of its test and whether that test is 0.
"""

from __future__ import annotations

from fractions import Fraction

from symderive import terms as t
from symderive.kernel import scalars, signs
from symderive.kernel.algebra import constant, minus, plus, scaled
from symderive.kernel.atoms import Atoms
from symderive.kernel.differentiate import Differentiation
from symderive.kernel.factoring import factorise
from symderive.kernel.labels import FIRST_SPARE, Label, label, sort_of
from symderive.kernel.lowering import Lowering
from symderive.kernel.networks import Head, Poly, certainly_positive
from symderive.terms import ONE, Property, Term, Unsupported, free_names, subterms

_HALF = Fraction(1, 2)
_TWO_VALUES = {Property.BINARY: (0, 1), Property.SIGN: (-1, 1)}


def cases(low: Lowering, term: t.Cases) -> Poly:
    """Each case times its indicator. Where no case holds, nothing is known of the value."""
    atoms, weight = low.atoms, _weight(low, term.test, term.relation)
    then = _branch(low, term, term.then)
    if term.otherwise is None:
        labels = sorted({*atoms.free_labels(weight), *atoms.free_labels(then)})
        head = Head("no case", term, names=free_names(term))
        otherwise = atoms.network((atoms.head(("no case", term), head), tuple(labels), 1))
    else:
        otherwise = _branch(low, term, term.otherwise)
    return plus(atoms.times(weight, minus(then, otherwise)), otherwise)


def differential(change: Differentiation, term: t.Cases) -> Term:
    """Presupposes that the variable is not where two cases meet."""
    then, otherwise = change.or_zero(term.then), term.otherwise and change.or_zero(term.otherwise)
    slope: Term = term.changed(then=then, otherwise=otherwise)
    for test in _comparisons(term.test):
        if change.variable.name in free_names(test):
            away = t.Inner(t.Ones(test.shape), t.Quotient(t.Zero(test.shape), test))
            slope = t.add(slope, t.Product(away, t.Ones(term.shape)))
    return slope


def _comparisons(test: Term) -> list[Term]:
    if not _is_indicator(test):
        return [test]
    parts = [test.test] if isinstance(test, t.Cases) else t.children(test)
    return [one for part in parts for one in _comparisons(part)]


def _is_indicator(term: Term) -> bool:
    match term:
        case t.Cases(_, _, t.Ones() | t.Zero(), t.Ones() | t.Zero()) | t.Delta():
            return True
        case t.Product(left, right) if left.shape.is_scalar or right.shape.is_scalar:
            return _is_indicator(left) and _is_indicator(right)
        case t.Hadamard(left, right):
            return _is_indicator(left) and _is_indicator(right)
    return False


def _branch(low: Lowering, term: t.Cases, value: Term) -> Poly:
    """What a case needs only where it is chosen must not be taken to hold everywhere.

    Leaving out a set with no interior is harmless beside an inequality between numbers, and the
    proof lists it. One entry of a family is chosen only where the rest is needed for some index.
    """
    known = len(low.presupposed)
    poly, parts = low.of(value), subterms(value)
    needs = [*low.presupposed[known:], *(one for one in low.presupposed if one.term in parts)]
    is_open = term.relation != "=" and bool(free_names(term.test))
    needs = [one for one in needs if not (is_open and one.property is Property.NONZERO)]
    tested, indices = free_names(term.test), t.free_indices(term.test)
    for need in needs:
        is_between_indices = not tested and not indices <= t.free_indices(need.term)
        if not is_between_indices:
            raise Unsupported("a case is defined only where its condition holds")
    return poly


def _weight(low: Lowering, test: Term, relation: str) -> Poly:
    if relation == ">" and _is_indicator(test):
        return low.of(test)
    if (interpolated := _of_two_values(low, test, relation)) is not None:
        return interpolated
    return low.entry_by_entry(low.of(test), test.shape, lambda x: indicator(low.atoms, x, relation))


def _of_two_values(low: Lowering, test: Term, relation: str) -> Poly | None:
    """A condition on a number that takes only two values is a line through them."""
    symbols = {part for part in subterms(test) if isinstance(part, t.Symbol)}
    if (
        len(symbols) != 1
        or not test.shape.is_scalar
        or not (symbol := symbols.pop()).shape.is_scalar
    ):
        return None
    for fact in low.facts:
        if fact.property in _TWO_VALUES and is_member(symbol, fact.term):
            low_value, high_value = _TWO_VALUES[fact.property]
            below, above = (
                indicator(low.atoms, low.of(t.rename(test, symbol, t.number(value))), relation)
                for value in (low_value, high_value)
            )
            rise = scaled(
                minus(low.of(symbol), constant(low_value)), Fraction(1, high_value - low_value)
            )
            return plus(below, low.atoms.times(rise, minus(above, below)))
    return None


def is_member(member: t.Symbol, family: Term) -> bool:
    """Whether what is said of every member of the family is said of this one."""
    if not isinstance(family, t.Symbol) or family.name != member.name:
        return False
    pairs = zip(family.positions, member.positions, strict=True)
    is_general = len(set(family.positions)) == len(family.positions)
    return (
        member == family
        or is_general
        and all(
            isinstance(own, t.Index) and isinstance(other, t.Index) and own.size == other.size
            for own, other in pairs
        )
    )


def indicator(atoms: Atoms, test: Poly, relation: str) -> Poly:
    """Returns 1 where the test stands in the relation to 0, and 0 elsewhere."""
    sign, zero = _between_indices(atoms, test) or (None, is_zero(atoms, test))
    if relation == "=":
        return zero
    sign = _sign(atoms, test) if sign is None else sign
    return scaled(plus(constant(1), sign, scaled(zero, 1 if relation == ">=" else -1)), _HALF)


def _sign(atoms: Atoms, test: Poly) -> Poly:
    if not test:
        return {}
    scale, powers = factorise(atoms, test)
    parts = [constant(1 if scale > 0 else -1)]
    for base, power in powers:
        zero = is_zero(atoms, base)
        known = 1 if power % 2 == 0 else signs.base_sign(atoms, base)
        if known:
            parts.append(scaled(minus(constant(1), zero), known))
            continue
        sign = scalars.sign(atoms, base)
        if zero:
            atoms.state(atoms.times(sign, sign), minus(constant(1), zero))
            atoms.state(atoms.times(sign, zero), {})
            atoms.state(atoms.times(scalars.magnitude(atoms, base), zero), {})
        parts.append(sign)
    return atoms.times(*parts)


def is_zero(atoms: Atoms, test: Poly) -> Poly:
    """Returns 1 where the test is 0, and 0 elsewhere."""
    if not test:
        return constant(1)
    nonzero = constant(1)
    for base, power in factorise(atoms, test)[1]:
        if power > 0 and not signs.is_nonzero(atoms, base):
            atom, new = atoms.use(atoms.entrywise("is zero", base))
            if new:
                atoms.state(atoms.times(atom, atom), atom)
                atoms.state(atoms.times(atom, base), {})
            nonzero = atoms.times(nonzero, minus(constant(1), atom))
    return minus(constant(1), nonzero)


def _between_indices(atoms: Atoms, test: Poly) -> tuple[Poly, Poly] | None:
    """Returns the sign of i - j, and whether it is 0. j may be the first or the last value of i."""
    found: dict[int, Label] = {}
    rest: Poly = {}
    for monomial, coefficient in test.items():
        factor = atoms.lone({monomial: 1})
        if factor and atoms.kind(factor) == "index" and coefficient in {1, -1} - found.keys():
            found[int(coefficient)] = factor[1][0]
        else:
            rest[monomial] = coefficient
    sizes = {atoms.sizes[sort_of(one)] for one in found.values()}
    # A range that does not start at 1 has a size that may be 0.
    if len(sizes) != 1 or not certainly_positive(size := sizes.pop()):
        return None
    if len(found) == 2:
        pair = found[1], found[-1]
        return None if rest else (_order(atoms, *pair), atoms.delta(*pair))
    ((side, own),) = found.items()
    for end, beyond in ((ONE, 1), (size, -1)):
        if not plus(rest, scaled(atoms.size_value(end), side)):
            same = atoms.delta(own, atoms.fixed(end, sort_of(own)))
            return scaled(minus(constant(1), same), side * beyond), same
    return None


def _order(atoms: Atoms, one: Label, other: Label) -> Poly:
    """The sign of one index less another, built skew so that swapping them needs no law."""
    sort = sort_of(one)
    head = atoms.head(("after", sort), Head("after", sort))

    def sign(i: Label, j: Label) -> Poly:
        return minus(atoms.network((head, (i, j), 1)), atoms.network((head, (j, i), 1)))

    if ("after", sort) not in atoms.remembered:
        atoms.remembered["after", sort] = None
        i, j = (label(FIRST_SPARE - k, sort) for k in range(2))
        after, before = (atoms.network((head, pair, 1)) for pair in ((i, j), (j, i)))
        own = atoms.network((atoms.head("index", Head("index")), (i,), 1))
        atoms.state(atoms.times(after, after), after)
        atoms.state(atoms.times(after, before), {})
        atoms.state(atoms.network((head, (i, i), 1)), {})
        atoms.state(plus(after, before, atoms.delta(i, j)), constant(1))
        atoms.state(atoms.summed(after, [j]), minus(own, constant(1)))
        atoms.state(atoms.summed(before, [j]), minus(atoms.size_value(atoms.sizes[sort]), own))
    return sign(one, other)
