"""Hypotheses that have been read, assembled into the Context of one claim."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from symderive.documents.binding.bounds import bounds_of, curvatures_of
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import EQUATIONS, OF_COVARIANCE, Hypothesis, Read
from symderive.documents.binding.moments import is_moment, randoms_of
from symderive.latex.elaborate.readings import Reading
from symderive.latex.syntax.names import spelt
from symderive.latex.syntax.spaces import read_size
from symderive.terms import (
    Add,
    Between,
    Binder,
    Blocks,
    Call,
    Claim,
    Context,
    Definition,
    Density,
    Derivative,
    Differential,
    Entry,
    Equation,
    Fact,
    GaussianDensity,
    Index,
    Integral,
    Inverse,
    Limit,
    Negate,
    Optimum,
    Property,
    Rank,
    Stack,
    Symbol,
    Term,
    Transpose,
    Zero,
    factors_of,
    free_indices,
    free_names,
    free_symbols,
    holds,
    size_letters,
    subterms,
)

_LISTED = ("supposed", "unproved")


class Setting(NamedTuple):
    """A claim under one reading. `lean` lacks the premises that only `full` holds.

    `sources` are the hypotheses behind the context, and `assumes` what a proof must list.
    `unmet` says why the premises had to be left out. `carried` are the properties that a proof
    lists if it needs them, and `unproved` all that only an unproved step states. The
    `recursive` formulas call on their own names, and so define nothing.
    """

    claim: Claim
    lean: Context
    full: Context
    reading: Reading
    sources: tuple[Hypothesis, ...] = ()
    assumes: tuple[Equation | str, ...] = ()
    guessed: str = ""
    unmet: str = ""
    carried: frozenset[Fact] = frozenset()
    unproved: frozenset[Fact | Claim] = frozenset()
    recursive: tuple[Definition, ...] = ()


def binds(terms: Iterable[Term]) -> bool:
    """Whether a symbol varies in these terms, so that what holds at one point is of no use."""
    varying = Derivative | Differential | Optimum | Integral | Between | Limit
    return any(isinstance(part, varying) for term in terms for part in subterms(term))


def setting_of(
    env: Environment,
    reading: Reading,
    claim: Claim,
    previous: Sequence[Equation],
    aliases: Sequence[Definition],
    said: Sequence[Read],
    given: frozenset[str],
) -> Setting:
    """`given` are the names that the claim's moments are conditioned on."""
    own = [claim.left, claim.right, *(side for e in previous for side in (e.left, e.right))]
    definitions = [*aliases, *reading.ties, *reading.conventions]
    equations: list[tuple[Hypothesis, Equation]] = []
    origin: dict[Definition, Hypothesis] = {}
    recursive: list[Definition] = []
    unmet = ""

    def is_held(hypothesis: Hypothesis, definition: Definition) -> bool:
        """A model with noise holds its left side fixed, but not in a mean over that noise."""
        if hypothesis.kind != "model":
            return False
        parts = [part for term in own for part in subterms(term)]
        varied = {name for part in parts for one in _varied_by(part) for name in free_names(one)}
        is_averaged = any(is_moment(x) and definition.symbol in subterms(x) for x in parts)
        return not (is_averaged and varied.isdisjoint(reach(definition.values, definitions)))

    for hypothesis, terms in said:
        if hypothesis.kind == "model" and _is_solved_variable(terms[0], claim):
            continue
        if hypothesis.kind in ("definition", "model"):
            if not free_indices(terms[1]) - free_indices(terms[0]) <= _fixed_indices(own, said):
                unmet = f"the formula for {spelt(hypothesis.nodes[0])} has an index that it lacks"
                continue
            definition = as_definition(*terms)
            if definition and _is_circular(definition, definitions):
                recursive.append(definition)
            if (
                definition is None
                or definition in recursive
                or binds(own)
                and (is_held(hypothesis, definition) or _is_compared(definition, own))
            ):
                equations.append((hypothesis, Equation(*terms)))
            elif all(definition.symbol != other.symbol for other in definitions):
                definitions.append(definition)
                origin[definition] = hypothesis
        elif hypothesis.kind in EQUATIONS:
            equations.append((hypothesis, Equation(*terms)))
    stated_bounds = bounds_of(said)
    bounds = [(h, bound) for h, bound in stated_bounds if bound]
    if len(bounds) < len(stated_bounds):
        unmet = "an inequality between matrices may compare entries, or be the semidefinite order"
    limited = [*own, *(side for _, bound in bounds for side in bound.sides)]
    curvatures = curvatures_of(said, [*limited, *(one.value for one in definitions)])
    own += [one.constant for _, one in curvatures if one.constant]
    equations = _constraining(equations, claim, previous, definitions, limited)
    premises = [equation for _, equation in equations]
    near = reach(own, definitions)
    wide = reach(
        [*own, *limited, *(side for e in premises for side in (e.left, e.right))], definitions
    )
    chance = randoms_of(env, claim.sides, definitions, said, given)
    near, wide = (names | reach(chance.moments, definitions) for names in (near, wide))
    # What is said of a variable restricts an optimum over it.
    optima = (part for term in own for part in subterms(term) if isinstance(part, Optimum))
    varied = frozenset().union(*(free_names(one.variable) for one in optima))
    near, wide = near | varied, wide | varied
    defined = {definition.symbol.name for definition in definitions}
    facts = [(h, fact) for h, terms in said if (fact := fact_of(env, h, terms, said, own))]
    if not any(holds(side, GaussianDensity, Density) for side in claim.sides):
        facts = [(h, _perhaps_singular(h, fact, defined)) for h, fact in facts]
    unoffered = _unoffered(env, reading, claim, own, definitions)
    orders = tuple(env.size_orders.values())[-8:]

    def context(names: frozenset[str], extra: Sequence[Equation], lean: bool) -> Context:
        kept = [
            (h, fact)
            for h, fact in facts
            if free_names(fact.term) <= names and not (lean and _is_result(fact, defined))
        ]
        built = Context(
            facts=(*reading.facts, *(fact for h, fact in kept if h.kind != "denied")),
            definitions=tuple(d for d in definitions if d.symbol.name in names),
            premises=(*reading.premises, *chance.premises, *extra, *previous),
            denied=tuple(fact for h, fact in kept if h.kind == "denied"),
            randoms=chance.randoms,
            independent=chance.independent,
            unoffered=unoffered,
            bounds=() if lean and not varied else tuple(dict.fromkeys(b for _, b in bounds)),
            curvatures=tuple(dict.fromkeys(one for _, one in curvatures)),
        )
        letters = size_letters(claim, built) if orders else frozenset()
        ordered = tuple(o for o in orders if size_letters(o) <= letters)
        return built.changed(size_orders=ordered) if ordered else built

    used = [(d, h) for d, h in origin.items() if d.symbol.name in near]
    sources = [h for _, h in used] + [h for h, _ in (*equations, *bounds, *curvatures)]
    sources += [h for h, fact in facts if free_names(fact.term) <= near]
    sources += [h for h, _ in said if h.kind in ("mean", "covariance")]
    listed = [d for d, h in used if h.kind == "model" or h.support in _LISTED]
    assumes: list[Equation | str] = [Equation(*d.values) for d in listed]
    assumes += [
        f"${' = '.join(map(spelt, h.nodes))}$"
        for d, h in used
        if h.special and d not in listed and not holds(d.value, Blocks)
    ]
    assumes += [*reading.assumes, *chance.assumes]
    stated = frozenset(fact for _, fact in facts)
    sure = [(h, fact) for h, fact in facts if h.support != "unproved"]
    lines: list[tuple[Hypothesis, Claim]] = [
        *equations,
        *bounds,
        *((h, Equation(*d.values)) for d, h in used),
    ]
    return Setting(
        claim,
        context(near, (), True),
        context(wide, premises, False),
        reading,
        tuple(sources),
        tuple(assumes),
        chance.guessed,
        unmet,
        carried=stated - {fact for h, fact in sure if env.is_near(h.place)},
        unproved=frozenset([*stated - {fact for _, fact in sure}]).union(
            line for h, line in lines if h.support == "unproved"
        ),
        recursive=tuple(recursive),
    )


def _fixed_indices(own: Sequence[Term], said: Sequence[Read]) -> frozenset[Index]:
    """Returns the indices that stand free in the step, and that no sum anywhere runs over."""
    terms = (*own, *(term for _, read in said for term in read))
    parts = (part for term in terms for part in subterms(term))
    summed = {part.values[0].name for part in parts if isinstance(part, Binder)}
    return frozenset(one for term in own for one in free_indices(term) if one.name not in summed)


def _varied_by(term: Term) -> tuple[Term, ...]:
    if isinstance(term, Derivative | Optimum):
        return (term.variable,)
    return term.variables if isinstance(term, Differential) else ()


def _is_compared(definition: Definition, terms: Sequence[Term]) -> bool:
    """A loss that subtracts Xw from y holds y fixed, although the text has said y = Xw."""
    sums = (part for term in terms for part in subterms(term) if isinstance(part, Add))
    unsigned = ({one.operand if isinstance(one, Negate) else one for one in s.terms} for s in sums)
    return any({definition.symbol, definition.value} <= parts for parts in unsigned)


def _unoffered(
    env: Environment,
    reading: Reading,
    claim: Claim,
    own: Sequence[Term],
    definitions: Sequence[Definition],
) -> tuple[Fact, ...]:
    """A matrix that only this step makes square is not excused by a property of square ones.

    Unread words may make an undeclared one symmetric, but not if both sides transpose it.
    """
    opened = [
        [side, *(one.value for one in definitions if one.symbol.name in reach([side], definitions))]
        for side in claim.sides
    ]
    return tuple(
        Fact(symbol, value)
        for symbol in free_symbols(*own)
        if f"{symbol.name} is square" in reading.assumes
        if env.binding(symbol.name).declared
        or all(any(Transpose(symbol) in subterms(term) for term in side) for side in opened)
        for value in _OF_SQUARES
    )


def _is_solved_variable(unknown: Term, claim: Claim) -> bool:
    """A formula for a derivative is meant at every point, and not at the solution alone."""
    parts = (part for side in claim.sides for part in subterms(side))
    is_varied = any(isinstance(part, Derivative) and part.variable == unknown for part in parts)
    return is_varied and not any(isinstance(side, Zero) for side in claim.sides)


def _perhaps_singular(hypothesis: Hypothesis, fact: Fact, defined: set[str]) -> Fact:
    """The formula of a covariance may be a projection, which only I would make definite."""
    is_usual = hypothesis.detail == OF_COVARIANCE and fact.property is Property.POSITIVE_DEFINITE
    is_defined = not defined.isdisjoint(free_names(fact.term))
    return Fact(fact.term, Property.POSITIVE_SEMIDEFINITE) if is_usual and is_defined else fact


def _is_result(fact: Fact, defined: set[str]) -> bool:
    """Whether the text may have derived the property, from more than is known here."""
    if isinstance(fact.term, Symbol):
        return fact.term.name in defined
    return binds([fact.term]) or any(map(is_moment, subterms(fact.term)))


def reach(terms: Iterable[Term], definitions: Sequence[Definition]) -> frozenset[str]:
    """The names in the terms, and in the definitions that those call on."""
    names = frozenset().union(*map(free_names, terms))
    while True:
        more = names.union(*(free_names(d.value) for d in definitions if d.symbol.name in names))
        if more == names:
            return names
        names = more


def free_of_definitions(terms: Iterable[Term], definitions: Sequence[Definition]) -> frozenset[str]:
    return reach(terms, definitions) - {definition.symbol.name for definition in definitions}


class Sides(NamedTuple):
    """The undefined names that each side of a claim rests on."""

    left: frozenset[str]
    right: frozenset[str]

    @property
    def both(self) -> frozenset[str]:
        return self.left | self.right

    @property
    def lonely(self) -> frozenset[str]:
        return self.left ^ self.right

    @property
    def are_apart(self) -> bool:
        return bool(self.left - self.right and self.right - self.left)


def sides_of(setting: Setting, equation: Claim | None = None) -> Sides:
    context = setting.full
    found = []
    for side in (equation or setting.claim).sides:
        names = free_of_definitions([side], context.definitions)
        moments = [
            term
            for random in context.randoms
            if random.symbol.name in names
            for term in (random.mean, random.covariance)
            if term is not None
        ]
        names |= free_of_definitions(moments, context.definitions)
        # The weights of a set, and its label in a partition, are no symbols of the author's.
        names = frozenset(name for name in names if not name.startswith("["))
        found.append(names - {random.symbol.name for random in context.randoms})
    return Sides(*found)


def as_definition(left: Term, value: Term) -> Definition | None:
    """A formula for every entry defines the whole."""
    if isinstance(left, Symbol):
        return Definition(left, value)
    if not isinstance(left, Entry) or not isinstance(left.operand, Symbol):
        return None
    if left.row == left.column or not all(isinstance(p, Index | None) for p in left.values[1:]):
        return None
    if isinstance(left.column, Index):
        value = Stack(left.column, value, "across")
    if isinstance(left.row, Index):
        value = Stack(left.row, value, "down")
    return Definition(left.operand, value)


def _is_circular(definition: Definition, others: Sequence[Definition]) -> bool:
    return definition.symbol.name in reach([definition.value], others)


def _constraining(
    equations: list[tuple[Hypothesis, Equation]],
    claim: Claim,
    previous: Sequence[Equation],
    definitions: Sequence[Definition],
    own: Sequence[Term],
) -> list[tuple[Hypothesis, Equation]]:
    """Drop each equation that something found nowhere else could satisfy.

    A claim gains nothing by having been claimed before.
    """
    same = (claim, claim.changed(left=claim.right, right=claim.left))
    kept = {
        (hypothesis, equation): _unknowns(equation.values, definitions)
        for hypothesis, equation in equations
        if equation not in previous and not (equation in same and hypothesis.support == "unproved")
    }
    needed = _unknowns(own, definitions)
    while True:
        loose = [
            pair
            for pair, names in kept.items()
            if not names <= needed.union(*(rest for other, rest in kept.items() if other != pair))
        ]
        if not loose:
            return list(kept)
        del kept[loose[0]]


def _unknowns(terms: Sequence[Term], definitions: Sequence[Definition]) -> frozenset[str]:
    """The undefined symbols, and the functions that have no formula."""
    names = reach(terms, definitions)
    values = (*terms, *(one.value for one in definitions if one.symbol.name in names))
    calls = (part for term in values for part in subterms(term) if isinstance(part, Call))
    functions = {call.name for call in calls if call.body is None}
    return free_of_definitions(terms, definitions) | functions


def fact_of(
    env: Environment,
    hypothesis: Hypothesis,
    terms: Sequence[Term],
    said: Sequence[Read],
    own: Sequence[Term],
) -> Fact | None:
    """The property in the sense that the term's shape allows."""
    if hypothesis.kind == "rank":
        return _rank(env, hypothesis, terms[0], own)
    value = hypothesis.property
    if value is None or not free_names(terms[0]):
        return None
    term, shape = terms[0], terms[0].shape
    if shape.is_scalar:
        value = _OF_SCALARS.get(value, value)
        return Fact(term, value) if value in _ENTRYWISE else None
    if value == Property.ORTHOGONAL and not shape.is_square:
        axis = (
            Property.ORTHONORMAL_ROWS if _is_wide(env, term, own) else Property.ORTHONORMAL_COLUMNS
        )
        return None if shape.is_vector else Fact(term, axis)
    if value in (Property.POSITIVE, Property.NONNEGATIVE) and shape.is_square:
        # Of any other matrix, "positive" may speak of its entries or of its eigenvalues.
        if not any(
            h.property is Property.DIAGONAL for h, _ in said if h.nodes[:1] == hypothesis.nodes
        ):
            return None
        is_strict = value == Property.POSITIVE
        value = Property.POSITIVE_DEFINITE if is_strict else Property.POSITIVE_SEMIDEFINITE
    if value in (Property.UPPER_TRIANGULAR, Property.LOWER_TRIANGULAR, Property.DIAGONAL):
        return None if shape.is_vector else Fact(term, value)
    return Fact(term, value)


_OF_SQUARES = (Property.SYMMETRIC, Property.ORTHOGONAL, Property.IDEMPOTENT)
_OF_SCALARS = {
    Property.POSITIVE_DEFINITE: Property.POSITIVE,
    Property.POSITIVE_SEMIDEFINITE: Property.NONNEGATIVE,
    Property.INVERTIBLE: Property.NONZERO,
}
_ENTRYWISE = (*_OF_SCALARS.values(), Property.BINARY, Property.SIGN)


def _rank(env: Environment, hypothesis: Hypothesis, term: Term, own: Sequence[Term]) -> Fact | None:
    rows, columns = term.shape
    if any(holds(one, Rank) for one in own):
        return None  # it is the very thing in question
    if len(hypothesis.nodes) > 1:
        rank = read_size(hypothesis.nodes[1])
        if rank not in (rows, columns):
            return None
        is_wide = rank != columns
    else:
        is_wide = _is_wide(env, term, own)
    return Fact(term, Property.FULL_ROW_RANK if is_wide else Property.FULL_COLUMN_RANK)


def _is_wide(env: Environment, term: Term, own: Sequence[Term]) -> bool:
    """By its sizes, by the text's word, or else by the Gram matrix that the step inverts."""
    rows, columns = term.shape
    if rows.constant and columns.constant:
        return rows.constant < columns.constant
    if order := env.size_orders.get(rows.letters | columns.letters):
        return order.smaller == rows
    if isinstance(term, Symbol) and (aspect := env.binding(term.name).aspect):
        return aspect == "wide"
    inverted = [p.operand for t in own for p in subterms(t) if isinstance(p, Inverse)]
    return any(factors_of(operand)[0] == term for operand in inverted)
