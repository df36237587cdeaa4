"""Shortening a term by what is known: a defined name for its value, and an assumed equation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations
from typing import NamedTuple

from symderive import terms as t
from symderive.derive.algebra import Algebra
from symderive.derive.chains import Row, cited, listed, needed
from symderive.derive.entrywise import without_indices
from symderive.derive.expanding import expanded
from symderive.derive.factoring import shortest
from symderive.derive.lines import Prose, Worked
from symderive.derive.monomials import Monomial, length, links, word_of, written, written_sum
from symderive.derive.opening import reached
from symderive.terms import Context, Definition, Equation, Fact, Property, Symbol, Term, Unsupported

_MOST_USES = 6
_CLOSED = t.Symbol | t.At | t.Optimum


class _Known(NamedTuple):
    """Two equal terms, of which the first is the shorter, and the reason to give."""

    short: Term
    long: Term
    reason: Prose


def facts_with_names(context: Context) -> tuple[Fact, ...]:
    """The stated facts, and that a name is symmetric if its value plainly is."""
    facts = list(context.facts)
    for definition in reversed(context.definitions):
        symbol = definition.symbol
        if symbol.shape.is_square and not symbol.shape.is_scalar:
            value = t.unfold(symbol, context.definitions)
            if Algebra(facts).same(value, t.Transpose(value)):
                facts.append(Fact(symbol, Property.SYMMETRIC))
    return tuple(dict.fromkeys(facts))


def lasting_premises(context: Context, *unknowns: Symbol) -> list[t.Equation]:
    """Those that hold however the unknowns vary."""
    names = {unknown.name for unknown in unknowns}
    # A vector of zeros and ones that has unit norm has a single 1.
    one_hot = [
        Equation(t.Product(t.Transpose(t.Ones(fact.term.shape)), fact.term), t.number(1))
        for fact in context.facts
        if fact.property == Property.UNIT_NORM and fact.term.shape.columns == t.ONE
        if Fact(fact.term, Property.BINARY) in context.facts
    ]
    return [
        premise
        for premise in (*context.premises, *one_hot)
        if all(names.isdisjoint(reached(side, context.definitions)) for side in premise.sides)
    ]


def folded(algebra: Algebra, term: Term, definitions: Sequence[Definition]) -> Term:
    """The term with each name in the place of its value, where that stands as it was defined."""
    for _ in range(len(definitions)):
        before = term
        for definition in definitions:
            if _is_worth_a_name(definition.value):
                for name, value in _instances(definition.symbol, definition.value, term):
                    term = _replaced(algebra, term, algebra.tidy(value), name)
        if term == before:
            break
    return term


def shortenings(
    term: Term,
    facts: Sequence[Fact],
    definitions: Sequence[Definition],
    premises: Sequence[Equation],
) -> list[Row]:
    """Ever shorter forms of the term. No premise may hold at one point only."""
    rows: list[Row] = []
    for _ in range(_MOST_USES):
        known = [*_definitions(definitions), *_premises(premises), *_covariances(term)]
        options = [(_shortened(Algebra(facts), term, one), one) for one in known]
        best, used = min(options, key=lambda option: length(option[0]), default=(term, None))
        if used is None or length(best) >= length(term):
            break
        helping = needed(facts, lambda algebra: _shortened(algebra, term, used))  # noqa: B023
        reason = (*used.reason, *(("; ", *cited(helping)) if helping else ()))
        rows = [*rows[: -1 if rows and rows[-1].reason == reason else None], Row(reason, best)]
        term = best
    return rows


def plainly_assumed(worked: Worked) -> Worked:
    """Each condition is said once, by the names that the steps use."""
    context = worked.context
    facts = facts_with_names(context)

    def named(fact: Fact) -> Fact:
        rows = shortenings(fact.term, facts, context.definitions, ())
        return fact.changed(term=rows[-1].term) if rows else fact

    def is_stated(fact: Fact) -> bool:
        definite = Fact(fact.term, Property.POSITIVE_DEFINITE)
        return fact.property == Property.INVERTIBLE and definite in facts

    assumes = (named(one) if isinstance(one, Fact) else one for one in worked.assumes)
    kept = (one for one in assumes if not (isinstance(one, Fact) and is_stated(one)))
    return worked.changed(assumes=tuple(dict.fromkeys(kept)))


def by_definition(*names: Term) -> Prose:
    return ("definition of " if len(names) == 1 else "definitions of ", *listed(names))


def _is_worth_a_name(value: Term) -> bool:
    """A number, another name, or a part such as a row, is no shorter under a name of its own."""
    inner = value.operand if isinstance(value, t.Transpose | t.Negate) else value
    is_part = isinstance(inner, t.Entry) and isinstance(inner.operand, t.Symbol)
    return bool(t.free_names(value)) and not (is_part or isinstance(inner, t.Symbol))


def _definitions(definitions: Sequence[Definition]) -> Iterator[_Known]:
    for one in definitions:
        if _is_worth_a_name(one.value):
            yield _Known(one.symbol, one.value, by_definition(one.symbol))


def _premises(premises: Sequence[Equation]) -> Iterator[_Known]:
    """A sum of entries is also tried in matrix form, which is how results are written."""
    algebra = Algebra()
    for premise in premises:
        for form in dict.fromkeys([premise, premise.mapped(lambda x: without_indices(algebra, x))]):
            short, long = sorted((form.right, form.left), key=length)
            yield _Known(short, long, (premise,))


def _covariances(term: Term) -> Iterator[_Known]:
    for part in t.subterms(term):
        match part:
            case t.Expectation(t.Product(t.Symbol() as one, t.Transpose(t.Symbol() as other))):
                means = t.Product(t.Expectation(one), t.Transpose(t.Expectation(other)))
                spread = t.Covariance(one, other)
                yield _Known(spread, t.subtract(part, means), ("definition of the covariance",))


def _shortened(algebra: Algebra, term: Term, known: _Known) -> Term:
    """Any one term of the long side may be eliminated, as Ax is by g = Ax - b."""
    options = [term]
    for short, long in _instances(known.short, known.long, term):
        parts = algebra.summands(long)
        for part in parts:
            rest = written_sum((other for other in parts if other is not part), long.shape)
            # A scalar factor stays with the pattern if there is nothing else to it.
            scale = part.weight if part.factors else Monomial(coefficient=part.coefficient)
            pattern = written(algebra.times(algebra.inverse(scale), part))
            value = t.Quotient(t.subtract(short, rest) if parts[1:] else short, written(scale))
            if not t.free_names(pattern) or not _is_nonzero(scale):
                continue
            changed = _replaced(algebra, term, pattern, algebra.tidy(value))
            if changed != term:
                options.append(shortest(algebra, _cancelled(algebra, changed, short)))
    return min(options, key=length)


def _is_nonzero(scale: Monomial) -> bool:
    """Dividing by a letter that may be 0 would add a condition."""
    return all(power < 0 or isinstance(base, t.SizeValue) for base, power in scale.scalars)


def _cancelled(algebra: Algebra, term: Term, new: Term) -> Term:
    """What was put inside an inverse or a function may cancel there."""
    term = algebra.tidy(term)

    def inside(part: Term) -> Term:
        part = part if isinstance(part, _CLOSED | t.Derivative) else t.map_children(part, inside)
        if isinstance(part, t.Add) and new in t.subterms(part):
            with suppress(Unsupported):
                return min(part, expanded(algebra, part), key=length)
        return part

    return inside(term)


def _instances(short: Term, long: Term, term: Term) -> Iterator[tuple[Term, Term]]:
    """What holds for every i holds for each index of the term that has the same range."""
    own = sorted(t.free_indices(short) | t.free_indices(long))
    present = sorted({index for part in t.subterms(term) for index in t.free_indices(part)})
    for indices in permutations(present, len(own)):
        moves = dict(zip(own, indices, strict=True))
        if all(old.size == new.size for old, new in moves.items()):
            yield t.move_indices(short, moves), t.move_indices(long, moves)


def _replaced(algebra: Algebra, term: Term, old: Term, new: Term) -> Term:
    """Every occurrence, also as a run of factors, transposed, or as some terms of a sum."""
    if not t.free_names(old) <= t.free_names(term):
        return term
    if term.shape == old.shape and algebra.same(term, old):
        return new
    if isinstance(term, t.Differential | t.Derivative):
        field = "operand" if isinstance(term, t.Differential) else "body"
        inner = term.values[0]
        return (
            term
            if isinstance(old, t.Symbol)
            else term.changed(**{field: _replaced(algebra, inner, old, new)})
        )
    if isinstance(term, t.Call):
        arguments = tuple(_replaced(algebra, one, old, new) for one in term.arguments)
        return term.changed(arguments=arguments)
    if isinstance(term, _CLOSED):
        return term
    term = t.map_children(term, lambda child: _replaced(algebra, child, old, new))
    if isinstance(term, t.Add) and isinstance(old, t.Add) and term.shape == old.shape:
        return _among_terms(algebra, term, old, new)
    if isinstance(term, t.Product | t.Quotient) and old.shape.is_scalar:
        term = _among_scalars(algebra, term, old, new)
    if isinstance(term, t.Product | t.Power) and not isinstance(old, t.Add):
        return _among_factors(algebra, term, old, new)
    return term


def _among_terms(algebra: Algebra, total: t.Add, old: t.Add, new: Term) -> Term:
    parts = [algebra.monomial(part) for part in total.terms]
    places = {algebra.kind(part): at for at, part in enumerate(parts)}
    sought = algebra.summands(old)
    found = [places[algebra.kind(part)] for part in sought if algebra.kind(part) in places]
    if not found or len(found) < len(sought):
        return total
    ratios = {
        parts[at].coefficient / one.coefficient for at, one in zip(found, sought, strict=True)
    }
    if len(ratios) > 1:
        return total
    name = written(algebra.monomial(new).scaled(ratios.pop()))
    kept = [
        (at, part) for at, part in enumerate(total.terms) if at not in found or at == min(found)
    ]
    return t.add(*(name if at in found else part for at, part in kept))


def _among_scalars(algebra: Algebra, product: Term, old: Term, new: Term) -> Term:
    whole, sought = algebra.monomial(product), algebra.monomial(old)
    powers = {(algebra.atom_key(base), power) for base, power in whole.scalars}
    if len(sought.scalars) < 2 or any(
        (algebra.atom_key(base), power) not in powers for base, power in sought.scalars
    ):
        return product
    return written(algebra.times(algebra.monomial(new), algebra.inverse(sought), whole))


def _among_factors(algebra: Algebra, product: Term, old: Term, new: Term) -> Term:
    word, sought = links(product), links(old)
    if len(sought) < 2 or any(factor.shape.is_scalar for factor in (*word, *sought)):
        return product
    flipped = list(algebra.transposed(word_of(sought)).factors)
    keys = list(map(algebra.atom_key, word))
    for run, value in ((sought, new), (flipped, t.Transpose(new))):
        wanted = list(map(algebra.atom_key, run))
        for at in range(len(word) - len(run) + 1):
            if keys[at : at + len(run)] == wanted:
                factors = [*word[:at], value, *word[at + len(run) :]]
                joined = Algebra(collects=False).tidy(t.product(*factors))
                return _replaced(algebra, joined, old, new) if length(new) < length(old) else joined
    return product
