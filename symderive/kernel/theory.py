"""A claim and its hypotheses in normal form: a goal that should be 0, and laws that are."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from symderive import terms as t
from symderive.kernel import matrices, scalars
from symderive.kernel.algebra import minus
from symderive.kernel.atoms import Atoms
from symderive.kernel.bounds.suppositions import Suppositions
from symderive.kernel.calculus import Calculus
from symderive.kernel.domains import outside_optima
from symderive.kernel.lowering import Lowering
from symderive.kernel.networks import Poly
from symderive.kernel.operators import NORMAL_FORMS
from symderive.kernel.ranges import on_common_ranges, ranges_differ
from symderive.kernel.selections import with_indicators
from symderive.kernel.telescoping import telescoping
from symderive.terms import Claim, Context, Equation, Fact, Inequality, Property, ShapeError, Term
from symderive.terms.context import as_fact
from symderive.terms.labels import label_of
from symderive.terms.walk import children, free_indices, free_names, subterms

BUDGET = 150_000
_DEFINITE = (Property.POSITIVE_DEFINITE, Property.POSITIVE_SEMIDEFINITE)
_TRIANGULAR = (Property.UPPER_TRIANGULAR, Property.LOWER_TRIANGULAR)
_MOMENTS = (t.Expectation, t.Covariance)
_SIGNS = (Property.POSITIVE, Property.NONNEGATIVE, Property.NONZERO)
_RANKS = (Property.INVERTIBLE, Property.FULL_COLUMN_RANK, Property.FULL_ROW_RANK)


def _gram(term: Term) -> Term:
    return t.Product(t.Transpose(term), term)


def _is_identity(term: Term) -> Equation:
    return Equation(term, t.Identity(term.shape.rows))


_EQUATIONS: dict[Property, Callable[[Term], list[Equation]]] = {
    **dict.fromkeys((Property.SYMMETRIC, *_DEFINITE), lambda x: [Equation(x, t.Transpose(x))]),
    Property.SKEW: lambda x: [Equation(x, t.Negate(t.Transpose(x)))],
    Property.DIAGONAL: lambda x: [
        Equation(y, t.Diag(t.DiagonalOf(y)))
        for y in ([x] if x.shape.is_square else [_gram(x), _gram(t.Transpose(x))])
    ],
    Property.ORTHOGONAL: lambda x: [_is_identity(_gram(y)) for y in (x, t.Transpose(x))],
    Property.ORTHONORMAL_COLUMNS: lambda x: [_is_identity(_gram(x))],
    Property.ORTHONORMAL_ROWS: lambda x: [_is_identity(_gram(t.Transpose(x)))],
    Property.IDEMPOTENT: lambda x: [Equation(t.Product(x, x), x)],
    Property.UNIT_NORM: lambda x: [Equation(t.Inner(x, x), t.number(1))],
    Property.BINARY: lambda x: [Equation(t.Hadamard(x, x), x)],
    Property.SIGN: lambda x: [Equation(t.Hadamard(x, x), t.Ones(x.shape))],
}


def equations_of(term: Term, held: Property) -> list[Equation]:
    return _EQUATIONS[held](term) if held in _EQUATIONS else []


class Statement(NamedTuple):
    """With `explicit`, short axes are written entry by entry.

    Only an `ordered` theory knows of bounds and curvatures. That of an inequality always is.
    """

    claim: Claim
    context: Context
    explicit: bool = False
    ordered: bool = False


class Theory:
    """Raises Unsupported or ShapeError."""

    def __init__(
        self, claim: Claim, context: Context, explicit: bool = False, ordered: bool = False
    ) -> None:
        ordered |= isinstance(claim, Inequality)
        self.statement, self.context = Statement(claim, context, explicit, ordered), context
        self.atoms = Atoms(BUDGET, explicit)
        self.calculus = Calculus(context)
        self.lowering = Lowering(
            NORMAL_FORMS, self.atoms, context, self.prepared, self.calculus.declared
        )
        self.supposed = Suppositions(self.lowering)
        self.substituted: list[Claim] = [one for one in context.premises if label_of(one)]
        self._values: list[t.Definition] = []
        unsolved = [premise for premise in context.premises if not self._substitute(premise)]
        claim = claim.mapped(self.prepared)
        lines: list[Claim] = [*unsolved, *context.bounds * ordered]
        premises = {stated: stated.mapped(self.prepared) for stated in lines}
        if ranges_differ([side for one in (claim, *premises.values()) for side in one.sides]):
            claim = claim.mapped(on_common_ranges)
            premises = {stated: one.mapped(on_common_ranges) for stated, one in premises.items()}
        self.claim = claim
        if context.randoms:
            self._require_constants(claim, premises.values())
        spreads = [r.covariance for r in context.randoms if r.covariance is not None]
        stated_facts = (*context.facts, *(Fact(x, Property.POSITIVE_SEMIDEFINITE) for x in spreads))
        facts = {fact: self.prepared(fact.term) for fact in stated_facts}
        sides = [side for equation in (claim, *premises.values()) for side in equation.sides]
        parts = [part for side in sides for part in reversed(subterms(side))]
        densities = [
            Fact(part.covariance, Property.POSITIVE_DEFINITE)
            for part in outside_optima(sides)
            if isinstance(part, t.GaussianDensity)
        ]
        unstated = [fact for fact in densities if fact not in facts]
        facts |= {fact: fact.term for fact in unstated}
        for stated, premise in premises.items():
            if isinstance(premise, Inequality) and (fact := _built_in(premise, parts)):
                facts[fact] = fact.term
                self.substituted.append(stated)
        self._survey([*parts, *(part for term in facts.values() for part in subterms(term))], facts)
        for fact, term in facts.items():
            self._assume(term, fact)
        self.lowering.presupposed[:] = unstated
        self.lowering.presuppose(sides)
        for stated, premise in premises.items():
            self._suppose(premise, stated)
            self._take_logarithms(premise, stated)
        self.goal = self._gap(claim)
        if ordered:
            self._order(facts, parts)
        self.work = BUDGET - self.atoms.budget

    def prepared(self, term: Term) -> Term:
        """Premises enter only after derivatives are taken and bound variables renamed."""
        term = t.unfold(self.calculus.worked_out(term), self._values)
        return with_indicators(term, self.context.premises)

    def _suppose(self, premise: Claim, stated: Claim) -> None:
        gap = self._gap(premise)
        if isinstance(stated, Equation) or isinstance(premise, Equation):
            self.atoms.state(gap, {}, stated)
            return
        fact = as_fact(premise)
        self.supposed.suppose(fact.term, fact.property, stated)
        if premise.relation.is_semidefinite:
            self.atoms.state(gap, self.atoms.transposed(gap), stated)

    def _take_logarithms(self, premise: Claim, stated: Claim) -> None:
        """From exp(u) = v follows u = log v, which is stated if the claim holds log v."""
        if not (isinstance(premise, Equation) and premise.left.shape.is_scalar):
            return
        for power, value in (premise.sides, premise.sides[::-1]):
            if isinstance(power, t.Apply) and power.function == "exp":
                logarithm = t.Apply("log", value)
                if any(logarithm in subterms(side) for side in self.claim.sides):
                    self.atoms.state(self._gap(Equation(power.operand, logarithm)), {}, stated)

    def _order(self, facts: dict[Fact, Term], parts: list[Term]) -> None:
        for fact, term in facts.items():
            is_stated = fact in self.context.facts
            self.supposed.suppose(term, fact.property, fact if is_stated else None)
        for one in self.context.curvatures:
            self.supposed.curve(one, one.constant and self.prepared(one.constant))
        for random in self.context.randoms:
            if random.mean:
                self.lowering.of(self.prepared(random.mean))
        sums = [part for part in dict.fromkeys(parts) if isinstance(part, t.SumOver)]
        for premise in self.context.bounds:
            gap = self.prepared(premise.gap)
            sums += [t.SumOver(index, gap) for index in sorted(free_indices(gap))]
        for equation in telescoping(sums):
            self.atoms.state(self._gap(equation), {})
        self.supposed.finish()

    def _substitute(self, premise: Equation) -> bool:
        """Use a premise of the form `symbol = value` by putting the value everywhere."""
        randoms = self.lowering.moments.randoms
        left, right = map(self.prepared, premise.values)
        for symbol, value in ((left, right), (right, left)):
            plain = isinstance(symbol, t.Symbol) and not symbol.positions
            if not plain or symbol.shape != value.shape or free_indices(value):
                continue
            if free_names(symbol).isdisjoint((*free_names(value), *randoms)):
                assert isinstance(symbol, t.Symbol)
                self._values.append(t.Definition(symbol, value))
                self.substituted.append(premise)
                return True
        return False

    def _require_constants(self, claim: Claim, premises: Iterable[Claim]) -> None:
        """A premise about outcomes may make its other symbols random, unseen by the kernel."""
        randoms = self.lowering.moments.randoms.keys()
        averaged = [p for side in claim.sides for p in subterms(side) if isinstance(p, _MOMENTS)]
        for premise in premises:
            names = names_outside_moments(t.subtract(*premise.sides))
            doubtful = (names - randoms) & set().union(*map(free_names, averaged))
            if doubtful and names & randoms:
                raise t.Unsupported(f"an equation leaves open whether {min(doubtful)} is random")

    def _gap(self, claim: Claim) -> Poly:
        """Left minus right, or of an inequality, the larger side minus the smaller."""
        ascends = isinstance(claim, Inequality) and not claim.relation.descends
        left, right = claim.sides[:: -1 if ascends else 1]
        if left.shape != right.shape:
            raise ShapeError(f"one side is {left.shape} and the other is {right.shape}")
        return minus(self.lowering.of(left), self.lowering.of(right))

    def _survey(self, parts: list[Term], facts: dict[Fact, Term]) -> None:
        """Settle how symbols are built, before any is lowered."""
        self.has_determinant = any(isinstance(p, t.Determinant | t.GaussianDensity) for p in parts)
        symbols = [part for part in parts if isinstance(part, t.Symbol)]
        for symbol in (*symbols, *(random.symbol for random in self.context.randoms)):
            for k, position in enumerate(symbol.positions):
                if isinstance(position, t.Index):
                    self.lowering.positions.family_sizes.setdefault((symbol.name, k), position.size)
        self.lowering.triangular = {x for fact, x in facts.items() if fact.property in _TRIANGULAR}
        for built in (Property.SKEW, Property.SYMMETRIC, Property.DIAGONAL):
            for fact, term in facts.items():
                stated = Property.SYMMETRIC if fact.property in _DEFINITE else fact.property
                steady = free_names(term).isdisjoint(self.lowering.moments.randoms)
                if (
                    stated is built
                    and steady
                    and isinstance(term, t.Symbol)
                    and _may_build(term, parts)
                ):
                    self.lowering.built[term.name] = built

    def _assume(self, term: Term, fact: Fact) -> None:
        lowering, stated, is_scalar = self.lowering, fact.property, term.shape.is_scalar
        for equation in equations_of(term, stated):
            self.atoms.state(self._gap(equation), {}, fact)
        if stated is Property.NONZERO and not is_scalar:
            lowering.require(t.Inner(term, term), Property.POSITIVE)
        elif stated in _SIGNS:
            lowering.require(term, stated)
        elif stated in _RANKS:
            tall = t.Transpose(term) if stated is Property.FULL_ROW_RANK else term
            lowering.of(t.Inverse(term if term.shape.is_square else _gram(tall)))
        elif stated is Property.ORTHOGONAL and self.has_determinant:
            square = t.Power(t.Determinant(term), t.number(2))
            self.atoms.state(self._gap(Equation(square, t.number(1))), {}, fact)
            volume = lowering.of(t.Determinant(term))
            if self.atoms.kind(self.atoms.lone(volume)) == "det":
                self.atoms.state(scalars.logarithm(self.atoms, volume), {}, fact)
        elif stated in _DEFINITE:
            strict = stated is Property.POSITIVE_DEFINITE
            sign = Property.POSITIVE if strict else Property.NONNEGATIVE
            if strict:
                lowering.of(t.Inverse(term))
            if matrices.is_diagonal(self.atoms, lowering.of(term), term.shape.rows) or is_scalar:
                lowering.require(t.DiagonalOf(term), sign)
            elif self.has_determinant:
                lowering.require(t.Determinant(term), sign)


def _built_in(bound: Inequality, parts: list[Term]) -> Fact | None:
    """What x > 0 says of x, and A ⪯ cI of A, is built into their normal forms.

    So is the sign of any number, if a base is raised to a size and may be known to be positive.
    """
    powers = (part for part in parts if isinstance(part, t.Power) and part.shape.is_scalar)
    if bound.left.shape.is_scalar and any(t.holds(x.exponent, t.SizeValue) for x in powers):
        return Fact(bound.gap, (Property.NONNEGATIVE, Property.POSITIVE)[bound.relation.is_strict])
    for symbol, other in (bound.sides, bound.sides[::-1]):
        if not isinstance(symbol, t.Symbol):
            continue
        if bound.relation.is_semidefinite and not symbol.shape.is_scalar:
            arrays = (factor for factor in t.factors_of(other) if not factor.shape.is_scalar)
            if all(isinstance(factor, t.Zero | t.Identity) for factor in arrays):
                return Fact(symbol, Property.SYMMETRIC)
        elif isinstance(other, t.Zero) or t.rational(other) == 0:
            return as_fact(bound)
    return None


def names_outside_moments(term: Term) -> frozenset[str]:
    if isinstance(term, t.Symbol | t.Expectation | t.Covariance):
        return free_names(term) if isinstance(term, t.Symbol) else frozenset()
    return frozenset().union(*map(names_outside_moments, children(term)))


def _may_build(symbol: t.Symbol, parts: list[Term]) -> bool:
    """A fact of one member, or of one range of members, is not a fact of a whole family."""
    if not symbol.shape.is_square or symbol.shape.is_scalar:
        return False
    if len({*symbol.positions}) < len(symbol.positions):
        return False
    partial = any(isinstance(p, t.SumOver | t.ProductOver) and any(p.values[2:]) for p in parts)
    return (
        not symbol.positions
        or not partial
        and all(
            isinstance(own, t.Index) and isinstance(other, t.Index) and own.size == other.size
            for part in parts
            if isinstance(part, t.Symbol) and part.name == symbol.name
            for own, other in zip(symbol.positions, part.positions, strict=True)
        )
    )
