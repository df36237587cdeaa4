"""An optimum as a problem: what is minimised, over what, and what a solution must satisfy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from symderive import terms as t
from symderive.kernel.theory import names_outside_moments
from symderive.terms import (
    Claim,
    Context,
    Equation,
    Fact,
    Inequality,
    Property,
    Relation,
    Symbol,
    Term,
    Unsupported,
    free_names,
)
from symderive.terms.optima import as_hypothesis

Hypothesis = Claim | Fact
Point = Mapping[Symbol, Term]

_ORDERS = {
    Property.POSITIVE: Relation.ABOVE,
    Property.NONNEGATIVE: Relation.AT_LEAST,
    Property.POSITIVE_DEFINITE: Relation.SUCC,
    Property.POSITIVE_SEMIDEFINITE: Relation.SUCCEQ,
}
SYMMETRIC = (Property.SYMMETRIC, Property.POSITIVE_DEFINITE, Property.POSITIVE_SEMIDEFINITE)
_PROPERTIES = {relation: held for held, relation in _ORDERS.items()}


class Obligation(NamedTuple):
    statement: Hypothesis
    context: Context


def terms_of(hypothesis: Hypothesis) -> tuple[Term, ...]:
    return (hypothesis.term,) if isinstance(hypothesis, Fact) else hypothesis.sides


def names_of(hypothesis: Hypothesis) -> frozenset[str]:
    return frozenset().union(*map(free_names, terms_of(hypothesis)))


def at(term: Term, point: Point) -> Term:
    return t.bind(term, point.keys(), point.values())


def placed(hypothesis: Hypothesis, point: Point) -> Hypothesis:
    if isinstance(hypothesis, Fact):
        return hypothesis.changed(term=at(hypothesis.term, point))
    return hypothesis.mapped(lambda side: at(side, point))


def is_zero(term: Term) -> bool:
    return isinstance(term, t.Zero) or t.rational(term) == 0


def as_bound(hypothesis: Hypothesis) -> Hypothesis:
    """Returns a sign or a definiteness as an inequality, and anything else as it is."""
    if isinstance(hypothesis, Fact) and hypothesis.property in _ORDERS:
        zero = t.Zero(hypothesis.term.shape)
        return Inequality(hypothesis.term, zero, _ORDERS[hypothesis.property])
    return hypothesis


def _plainest(hypothesis: Hypothesis) -> Hypothesis:
    """The normal form knows of a fact what it does not know of a bound or a premise."""
    if isinstance(hypothesis, Inequality):
        relation, (larger, smaller) = hypothesis.relation, hypothesis.sides
        if not relation.descends:
            relation, larger, smaller = relation.reversed, smaller, larger
        return Fact(larger, _PROPERTIES[relation]) if is_zero(smaller) else hypothesis
    if isinstance(hypothesis, Equation):
        for one, other in (hypothesis.sides, hypothesis.sides[::-1]):
            if other == t.Transpose(one):
                return Fact(one, Property.SYMMETRIC)
            match one, other:
                case t.Product(t.Transpose(frame), same), t.Identity() if frame == same:
                    kinds = Property.ORTHONORMAL_COLUMNS, Property.ORTHOGONAL
                    return Fact(frame, kinds[frame.shape.is_square])
            if isinstance(one, t.Norm) and t.is_euclidean(one) and t.rational(other) == 1:
                return Fact(one.operand, Property.UNIT_NORM)
    return hypothesis


def assuming(context: Context, hypotheses: Iterable[Hypothesis]) -> Context:
    new = list(map(_plainest, hypotheses))
    return context.changed(
        facts=tuple(dict.fromkeys([*context.facts, *(x for x in new if isinstance(x, Fact))])),
        premises=(*context.premises, *(x for x in new if isinstance(x, Equation))),
        bounds=(*context.bounds, *(x for x in new if isinstance(x, Inequality))),
    )


def names_in(context: Context, *terms: Term) -> frozenset[str]:
    """Returns every name that is in use, free or bound."""
    records = (record for field in context.values for record in field)
    held = (x for one in records if isinstance(one, t.Frozen) for x in one.values)
    parts = (p for x in (*terms, *held) if isinstance(x, Term) for p in t.subterms(x))
    return frozenset(part.name for part in parts if isinstance(part, Symbol))


def fresh(name: str, shape: t.Shape, taken: Iterable[str]) -> Symbol:
    used = set(taken)
    while name in used:
        name += "'"
    return Symbol(name, shape)


def opened(term: Term, context: Context) -> Term:
    """Returns the term with its definitions, functions and substitutions written out."""

    def substituted(part: Term) -> Term:
        part = t.map_children(part, substituted) if t.holds(part, t.At) else part
        if isinstance(part, t.At) and not t.holds(part.body, t.Derivative, t.Differential):
            return at(part.body, {part.variable: part.value})
        return part

    return substituted(t.unfold(term, context.definitions))


def conditions_of(term: Term) -> Iterator[Fact]:
    """Yields what the term needs in order to have a value, innermost first."""
    if isinstance(term, t.VariableBinder | t.Cases):
        return
    for child in t.children(term):
        yield from conditions_of(child)
    match term:
        case t.Apply("log", inside):
            yield Fact(inside, Property.POSITIVE)
        case t.Apply("sqrt", inside):
            yield Fact(inside, Property.NONNEGATIVE)
        case t.Quotient(_, inside) | t.Inverse(inside) if t.rational(inside) is None:
            yield from _invertible(inside, isinstance(term, t.Quotient))
        case t.Power(base, exponent) | t.HadamardPower(base, exponent):
            by_entries = isinstance(term, t.HadamardPower) or base.shape.is_scalar
            power = t.rational(exponent)
            if power is None and by_entries and free_names(exponent):
                yield Fact(base, Property.POSITIVE)
            if power is not None and power.denominator > 1:
                kinds = Property.POSITIVE_SEMIDEFINITE, Property.NONNEGATIVE
                yield Fact(base, kinds[by_entries])
            if power is not None and power < 0:
                yield from _invertible(base, by_entries)
        case t.GaussianDensity(_, _, inside) | t.MatrixFunction("log", inside):
            yield Fact(
                inside, (Property.POSITIVE_DEFINITE, Property.POSITIVE)[inside.shape.is_scalar]
            )


def _invertible(term: Term, by_entries: bool) -> Iterator[Fact]:
    if term.shape.is_scalar:
        yield Fact(term, Property.NONZERO)
    elif by_entries:
        yield Fact(t.Apply("abs", term), Property.POSITIVE)
    else:
        yield Fact(term, Property.INVERTIBLE)


class Program(NamedTuple):
    """`objective` is to be least if `sense` is 1, and greatest if it is -1.

    The `context` holds no definition, and says nothing of the variables.
    """

    sense: int
    variables: tuple[Symbol, ...]
    objective: Term
    constraints: tuple[Hypothesis, ...]
    context: Context

    @property
    def names(self) -> frozenset[str]:
        return frozenset(variable.name for variable in self.variables)

    @property
    def inside(self) -> Context:
        """What is known where the variables stand for any feasible point."""
        return assuming(self.context, self.constraints)

    @property
    def taken(self) -> frozenset[str]:
        return names_in(self.inside, self.objective, *self.variables)

    def is_symmetric(self, variable: Symbol) -> bool:
        return any(Fact(variable, kind) in self.constraints for kind in SYMMETRIC)

    def given(self, hypotheses: Iterable[Hypothesis]) -> Program:
        return self._replace(context=assuming(self.context, hypotheses))

    def no_better(self, one: Term, other: Term) -> Inequality:
        return Inequality(one, other, Relation.AT_LEAST if self.sense > 0 else Relation.AT_MOST)

    def value_at(self, point: Point) -> Term:
        """Under an expectation, a random value would be no single point."""
        randoms = {random.symbol.name for random in self.context.randoms}
        if t.holds(self.objective, t.Expectation, t.Covariance):
            for premise in self.context.premises:
                tied = names_outside_moments(t.subtract(*premise.sides))
                randoms |= tied if tied & randoms else set()
            if any(randoms & names_outside_moments(value) for value in point.values()):
                raise Unsupported("the point is random, and the objective is an expectation")
        return at(self.objective, point)

    def domain_at(self, point: Point) -> list[Fact]:
        """Returns what the objective and the constraints need, to have values at the point."""
        written = [self.objective, *(x for one in self.constraints for x in terms_of(one))]
        needs = (need for term in written for need in conditions_of(term))
        varying = (need for need in needs if self.names & free_names(need.term))
        return list(dict.fromkeys(need.changed(term=at(need.term, point)) for need in varying))

    def feasibility(self, point: Point) -> list[Hypothesis]:
        held = (t.free_indices(term) for one in self.constraints for term in terms_of(one))
        if any(indices & t.free_indices(value) for indices in held for value in point.values()):
            raise Unsupported("the point holds the index that a constraint runs over")
        return [placed(constraint, point) for constraint in self.constraints]


def without_definitions(context: Context) -> Context:
    def written_out(term: Term) -> Term:
        return opened(term, context)

    if any(
        one.symbol.name == r.symbol.name for one in context.definitions for r in context.randoms
    ):
        raise Unsupported("a random symbol has a definition")
    return context.changed(
        definitions=(),
        facts=tuple(one.changed(term=written_out(one.term)) for one in context.facts),
        denied=tuple(one.changed(term=written_out(one.term)) for one in context.denied),
        premises=tuple(one.mapped(written_out) for one in context.premises),
        bounds=tuple(one.mapped(written_out) for one in context.bounds),
        curvatures=tuple(
            one.changed(constant=one.constant and written_out(one.constant))
            for one in context.curvatures
        ),
        randoms=tuple(
            one.changed(
                mean=one.mean and written_out(one.mean),
                covariance=one.covariance and written_out(one.covariance),
            )
            for one in context.randoms
        ),
    )


def program_of(optimum: t.Optimum, context: Context, beside: Sequence[Term] = ()) -> Program:
    """Neither argument holds a definition. `beside` are the other terms of the claim.

    The stated properties of a variable confine it. What else is said of that name is about one
    point, so the variable then gets another.
    """
    nest = [optimum]
    while isinstance(inner := nest[-1].body, t.Optimum) and inner.sense == optimum.sense:
        if inner.is_point or inner.variable.name in (one.variable.name for one in nest):
            break
        nest.append(inner)
    written, body = [one.variable for one in nest], nest[-1].body
    names = {variable.name for variable in written}
    stated = [constraint for one in nest for constraint in one.constraints]
    if any(variable.positions for variable in written) or any(map(t.free_indices, stated)):
        raise Unsupported("an optimum is taken for each member of a family")
    for place, one in enumerate(nest):
        later = {variable.name for variable in written[place + 1 :]}
        if any(later & free_names(constraint) for constraint in one.constraints):
            raise Unsupported("a constraint holds a variable before that is bound")
    if names & names_in(Context(randoms=context.randoms)):
        raise Unsupported("a variable of the step also shapes a distribution")
    declared = [fact for fact in context.facts if names & free_names(fact.term)]
    outside = context.changed(facts=tuple(x for x in context.facts if x not in declared))
    taken = names_in(outside).union(*map(free_names, (optimum, *beside)))
    apart = taken | names_in(context, optimum)
    renaming: dict[Symbol, Term] = {}
    for variable in (one for one in written if one.name in taken):
        renaming[variable] = new = fresh(variable.name, variable.shape, apart)
        apart |= {new.name}
    if declared and renaming and names - {variable.name for variable in renaming}:
        raise Unsupported("only some of the variables of an optimum occur outside it")
    variables = tuple(x for one in written if isinstance(x := renaming.get(one, one), Symbol))
    constraints = [placed(one, renaming) for one in (*map(as_hypothesis, stated), *declared)]
    return Program(
        optimum.sense,
        variables,
        at(body, renaming),
        tuple(dict.fromkeys(map(_plainest, constraints))),
        context if renaming else outside,
    )
