"""Some terms and their hypotheses, sorted by how a point comes to satisfy each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

from symderive import terms
from symderive.evaluate import properties, restating
from symderive.evaluate.degrees import Degrees
from symderive.evaluate.survey import Survey
from symderive.terms import (
    Context,
    Curvature,
    Definition,
    Equation,
    Fact,
    Inequality,
    Property,
    Random,
    SizeOrder,
    Symbol,
    Term,
    Transpose,
    free_indices,
    free_names,
)
from symderive.terms.context import as_fact
from symderive.terms.labels import label_of


class Constraint(NamedTuple):
    """The demand's residual of the term is 0, for every value of its free indices."""

    term: Term
    demand: properties.Demand = properties.Demand(lambda value: value)


def _as_fact(bound: Inequality) -> Fact:
    """Beside 0, a side has the property itself, and so a symbol can be drawn with it."""
    larger, smaller = bound.sides[:: 1 if bound.relation.descends else -1]
    is_zero = isinstance(smaller, terms.Zero) or terms.rational(smaller) == 0
    return as_fact(bound).changed(term=larger) if is_zero else as_fact(bound)


def _of_constants(stated: list[Curvature]) -> Iterator[Fact]:
    """0 < μ ≤ L, or no function would have them."""
    for _, kind, constant in (one.values for one in stated if one.constant):
        is_floor = kind == "strongly convex"
        yield Fact(constant, Property.POSITIVE if is_floor else Property.NONNEGATIVE)
        for roof in (one.constant for one in stated if is_floor and one.kind == "smooth"):
            yield Fact(terms.subtract(roof or constant, constant), Property.NONNEGATIVE)


class Problem:
    """A symbol is drawn with its `own` facts, or `derived` from a premise that gives its value.

    What is left are `constraints`, to be solved, and `inequalities`, to be met by drawing again.
    With `negative_bases`, a negative number has whole powers of a symbol, and odd roots.
    """

    def __init__(
        self, goals: Sequence[Term], context: Context, *, negative_bases: bool = False
    ) -> None:
        def unfolded(term: Term) -> Term:
            return terms.unfold(term, context.definitions) if context.definitions else term

        self.context, self.negative_bases = context, negative_bases
        self.goals = [unfolded(goal) for goal in goals]
        self.denied = [Fact(unfolded(fact.term), fact.property) for fact in context.denied]
        facts = [Fact(unfolded(fact.term), fact.property) for fact in context.facts]
        self.facts = tuple(facts)
        self.curvatures: dict[str, list[Curvature]] = {}
        for one in context.curvatures:
            constant = one.constant and unfolded(one.constant)
            self.curvatures.setdefault(one.function, []).append(one.changed(constant=constant))
        facts += [_as_fact(bound.mapped(unfolded)) for bound in context.bounds]
        facts += [fact for stated in self.curvatures.values() for fact in _of_constants(stated)]
        premises = [Equation(unfolded(p.left), unfolded(p.right)) for p in context.premises]
        self.survey = Survey(self.goals)
        self.survey.add(side for premise in premises for side in (premise.left, premise.right))
        self.survey.add(fact.term for fact in (*facts, *self.denied))
        self.survey.add(context.joint.terms)
        self.survey.orders.extend(context.size_orders)
        for order in context.size_orders:
            self.survey.sizes |= {order.smaller: None, order.larger: None}

        self.own: dict[str, list[Fact]] = {}
        self.derived: dict[str, Definition] = {}
        self.orthonormal: dict[str, Symbol] = {}
        self.classes: dict[str, terms.Size] = {}
        self.constraints: list[Constraint] = []
        self.inequalities: list[Fact] = []
        self.independent = {frozenset(pair) for pair in context.independent}
        self.uncorrelated = set(filter(None, map(restating.uncorrelated_pair, premises)))
        self.randoms: list[Random] = []
        self._stated_randoms = [
            stated.changed(
                mean=stated.mean and unfolded(stated.mean),
                covariance=stated.covariance and unfolded(stated.covariance),
            )
            for stated in context.randoms
            if isinstance(unfolded(stated.symbol), Symbol)
        ]
        facts += self._read_randoms(premises)
        for premise in premises:
            facts += filter(None, [restating.as_fact(premise)])
        for fact in dict.fromkeys(map(restating.on_symbol, facts)):
            self._add_fact(fact)
        for premise in premises:
            self._add_premise(premise)
        self.randoms = [r for r in self.randoms if r.symbol.name not in self.derived]
        self.seed = crc32(" ".join(self.survey.names).encode())

    def _read_randoms(self, premises: list[Equation]) -> list[Fact]:
        randoms = self._stated_randoms
        if self.survey.has_moments:
            names = frozenset(stated.symbol.name for stated in randoms)
            randoms = self.randoms = [restating.with_moments(r, premises, names) for r in randoms]
            self.survey.add(v for r in randoms for v in r.values if isinstance(v, Term))
        spreads = [stated.covariance for stated in randoms if stated.covariance is not None]
        self.survey.add(spreads)
        return [Fact(spread, Property.POSITIVE_SEMIDEFINITE) for spread in spreads]

    def _add_fact(self, fact: Fact) -> None:
        term, held = fact.term, fact.property
        if held in properties.NEEDS_SQUARE and not term.shape.is_square:
            raise terms.Unsupported(f"a {term.shape} matrix cannot be {held}")
        if isinstance(term, Symbol):
            self.own.setdefault(term.name, []).append(fact)
        if held in properties.EQUATIONS:
            constraint = Constraint(term, properties.EQUATIONS[held])
            self.constraints.insert(
                0 if isinstance(term, Symbol) else len(self.constraints), constraint
            )
        if held in properties.INEQUALITIES:
            self.inequalities.append(fact)
        if held in properties.INDEPENDENT_COLUMNS:
            self.survey.full_rank.append(term)
        if held in properties.INDEPENDENT_ROWS:
            self.survey.full_rank.append(Transpose(term))

    def _add_premise(self, premise: Equation) -> None:
        if premise.left.shape != premise.right.shape:
            raise terms.ShapeError("the sides of a premise differ in shape")
        if restating.as_fact(premise):
            return
        for left, right in restating.both_ways(premise):
            if isinstance(left, Symbol) and self._can_derive(left, right):
                self.derived[left.name] = Definition(left, right)
                return
        if labelled := label_of(premise):
            self.classes[labelled[0].name] = labelled[1]
        if family := restating.orthonormal_family(premise):
            self.orthonormal[family.name] = family
            (index,) = free_indices(family)
            self.survey.orders.append(SizeOrder(index.size, family.shape.rows))
        self.constraints.append(Constraint(terms.subtract(premise.left, premise.right)))

    def _can_derive(self, symbol: Symbol, value: Term) -> bool:
        demands = [properties.EQUATIONS.get(f.property) for f in self.own.get(symbol.name, [])]
        distributed = [
            stated
            for stated in self._stated_randoms
            if stated.symbol.name == symbol.name
            and (stated.mean or stated.covariance or not self._mentions_random(value))
        ]
        return (
            symbol.name not in self.derived
            and restating.is_whole_family(symbol)
            and free_indices(value) <= free_indices(symbol)
            and symbol.name not in self.names_behind([value])
            and all(demand is None or demand.degree == 1 for demand in demands)
            and not (self.survey.has_moments and distributed)
        )

    def _mentions_random(self, term: Term) -> bool:
        return any(stated.symbol.name in free_names(term) for stated in self._stated_randoms)

    def names_behind(self, roots: Iterable[Term]) -> list[str]:
        """The symbols and functions on which the terms' values depend, derived ones included."""
        survey = Survey(roots)
        count = 0
        while count < len(survey.symbols):
            count = len(survey.symbols)
            survey.add([self.derived[n].value for n in survey.symbols if n in self.derived])
            if survey.has_moments:
                used = [stated for stated in self.randoms if stated.symbol.name in survey.symbols]
                survey.add(v for stated in used for v in stated.values if isinstance(v, Term))
        return survey.names

    def unknowns(self, roots: Iterable[Term]) -> list[str]:
        return [name for name in self.names_behind(roots) if name not in self.derived]

    def weights(self, names: Iterable[str], *, averaged: bool = False) -> dict[str, float]:
        """The degree in `names` of those names, and of the derived symbols that follow them."""
        weights: dict[str, float] = dict.fromkeys(names, 1)
        for _ in self.derived:
            degrees = Degrees(dict(weights), averaged=averaged)
            for name, definition in self.derived.items():
                if degree := degrees.of(definition.value):
                    weights[name] = degree
        return weights

    def followers(self, name: str) -> frozenset[str]:
        """The name, and the derived symbols whose values depend on it."""
        derived = self.derived.items()
        return frozenset(
            [name, *(n for n, one in derived if name in self.names_behind([one.value]))]
        )

    @cached_property
    def claimed(self) -> Definition | None:
        """The value that a claim such as x = A⁻¹b gives a symbol."""
        for left, right in zip(self.goals, reversed(self.goals), strict=True):
            plain = left.shape == right.shape and free_indices(right) <= free_indices(left)
            if (
                isinstance(left, Symbol)
                and plain
                and restating.is_whole_family(left)
                and left.name not in self.names_behind([right])
            ):
                return Definition(left, right)
        return None

    @cached_property
    def has_inexact_constraint(self) -> bool:
        values = [definition.value for definition in self.derived.values()]
        stated = [constraint.term for constraint in self.constraints]
        return bool(stated) and Survey([*stated, *values]).transcendental

    @cached_property
    def recurring(self) -> frozenset[str]:
        """The families that a premise ties member by member, as x_{t+1} = A x_t does."""
        return frozenset(
            part.name
            for term, _ in self.constraints
            if not isinstance(term, Symbol)
            for part in terms.subterms(term)
            if isinstance(part, Symbol) and free_indices(part) & free_indices(term)
        )

    @cached_property
    def random_degrees(self) -> dict[str, float]:
        return self.weights((stated.symbol.name for stated in self.randoms), averaged=True)

    @cached_property
    def _moments(self) -> list[Term]:
        return [term for r in self.randoms for term in (r.mean, r.covariance) if term is not None]

    def shapes_a_distribution(self, names: frozenset[str]) -> bool:
        return any(names & free_names(moment) for moment in self._moments)

    @cached_property
    def distributions_are_faithful(self) -> bool:
        """False if hypotheses restrict the outcomes of a random symbol, which `moments` ignores."""
        degrees = Degrees(self.random_degrees, averaged=True)
        restricted = [hypothesis.term for hypothesis in self.constraints]
        restricted += [fact.term for fact in self.inequalities]
        tied = {name for pair in self.independent for name in pair} & set(self.derived)
        tied |= {r.symbol.name for r in self._stated_randoms if r.gaussian or r.iid} & set(
            self.derived
        )
        return not self.randoms or not (tied or any(map(degrees.of, restricted + self._moments)))
