"""Densities and moments replaced by the formulas that the model gives them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from symderive import terms as t
from symderive.judge.probability import families
from symderive.judge.probability.averaging import MOMENTS, Averaging
from symderive.judge.probability.gaussians import Gaussians, inside_mixture, integrated, variable_of
from symderive.judge.probability.model import Law, Model, product_of, shown
from symderive.terms import Density, Symbol, Term, Unsupported
from symderive.terms.probability import PLAIN_LAW, Assignment, density, family_of

Cell = list[Assignment]


class Formulas:
    """With `closed`, a Gaussian model's densities take their closed forms, and not Bayes' rule.

    A joint density that no law gives becomes an arbitrary positive function. `used` says whether
    any law served.
    """

    def __init__(self, model: Model, *, closed: bool) -> None:
        self.model, self.closed = model, closed
        self.used = False
        self.assumes: dict[str, None] = {}
        self.unstated = ""
        self.facts: list[t.Fact] = []
        self.definitions: list[t.Definition] = []
        self.randoms: list[t.Random] = []
        self.unknown: list[Density] = []
        self._open: set[Law] = set()

    def of(self, term: Term) -> Term:
        if isinstance(term, MOMENTS):
            if self._has_formula(term):
                return self.of(Averaging([term], self.model).of(term))
            return self._moment(term)
        if isinstance(term, Density):
            return self._density(term)
        term = t.map_children(term, self.of)
        return self._total(term) if isinstance(term, t.Total) else term

    def _total(self, term: t.Total) -> Term:
        if self._is_binary(term.over):
            return t.add(*(_at_value(term.body, term.variable, k) for k in (0, 1)))
        if (opened := inside_mixture(term)) is not None:
            return t.map_children(opened, lambda part: self._total(term.changed(body=part)))
        name = term.variable.name + "'" * (3 + len(self.randoms))
        value, random = integrated(term, Symbol(name, term.variable.shape))
        if random is not None:
            earlier = {one.symbol.name for one in self.randoms}
            moments = (x for x in (random.mean, random.covariance) if x)
            if not earlier.isdisjoint(t.free_names(value)) or any(map(t.free_indices, moments)):
                raise Unsupported(
                    "an average over a Gaussian holds another, or varies with an index"
                )
            self.randoms.append(random)
        self.used = True
        return value

    def _is_binary(self, variable: str) -> bool:
        stated = [x.term for x in self.model.context.facts if x.property is t.Property.BINARY]
        stated += [
            x.density.points[0] for x in self.model.laws if family_of(x.formula) == "Bernoulli"
        ]
        return any(isinstance(x, Symbol) and x.name.lower() == variable.lower() for x in stated)

    def _has_formula(self, moment: Term) -> bool:
        """Whether the one variable that it averages has a written-out law, or two values."""
        operand = moment.moment if isinstance(moment, t.Conditional) else moment
        random = {x for x in t.free_names(operand) if self._is_random(x)}
        own = [x for x in self.model.laws if {x.density.variables[0]} == random]
        is_named = any(families.point_of(x.formula) for x in own)
        return bool(own) and (not is_named or self._is_binary(min(random)))

    def _moment(self, term: Term) -> Term:
        moment, given = term, tuple[Assignment, ...]()
        if isinstance(term, t.Conditional):
            if term.condition.count:
                raise Unsupported("a moment with a subscript has no closed form")
            moment, given = term.moment, term.condition.given
        system = Gaussians(self.model, given)
        operands = system.conditioned([self.of(operand) for operand in t.children(moment)])
        value = system.covariance(*operands) if operands[1:] else system.mean(operands[0])
        if not system.covariances:
            raise Unsupported("nothing in the moment has a Gaussian law")
        self._note(system)
        return value

    def _note(self, system: Gaussians) -> None:
        self.used, self.unstated = True, system.unstated or self.unstated
        self.assumes |= system.assumes
        self.facts += system.facts
        self.definitions += system.mirrored

    def _density(self, term: Density) -> Term:
        targets, given = list(term.targets), list(term.given)
        if (stated := self._stated(term.law, targets, given)) is not None:
            return stated
        if self.closed and term.law == PLAIN_LAW:
            return product_of(
                [self._gaussian(x, given + targets[:k]) for k, x in enumerate(targets)]
            )
        if (other := self._by_complement(term)) is not None:
            return other
        above, below = (self._joint(term.law, cell) for cell in (targets + given, given))
        for factor in list(below):
            if factor in above:
                above.remove(factor)
                below.remove(factor)
        return t.Quotient(product_of(above), product_of(below)) if below else product_of(above)

    def _by_complement(self, term: Density) -> Term | None:
        one = term.targets[0]
        if (
            term.count > 1
            or not self._is_binary(one.variable)
            or t.rational(one.value) not in (0, 1)
        ):
            return None
        other = one._replace(value=t.number(int(t.rational(one.value) == 0)))
        stated = self._stated(term.law, [other], list(term.given))
        return stated and t.subtract(t.number(1), stated)

    def _gaussian(self, target: Assignment, given: Cell) -> Term:
        system = Gaussians(self.model, given)
        (own,) = system.conditioned([variable_of(target)])
        if not system.covariances:
            raise Unsupported(f"no Gaussian law is stated for {target.variable}")
        value = t.GaussianDensity(target.value, system.mean(own), system.covariance(own, own))
        self._note(system)
        for spread in system.covariances.values():
            match spread:
                case t.Power(Symbol() as root, t.Number(2)) if root.shape.is_scalar:
                    # Whoever writes a variance as σ² means by σ the standard deviation.
                    self.facts.append(t.Fact(root, t.Property.POSITIVE))
        return value

    def _stated(self, name: str, targets: Cell, given: Cell) -> Term | None:
        """Returns the formula of just this density. Its fixed parameters may go unmentioned."""
        for law in reversed(self.model.laws):
            own = {x.variable for x in law.density.given}
            if law.density.law != name or law.density.count != len(targets):
                continue
            if not all(x.variable in own or self._is_fixed(x) for x in given):
                continue
            if (formula := self._applied(law, targets, given)) is not None:
                return formula
        return None

    def _is_fixed(self, one: Assignment) -> bool:
        return self.model.is_background(one) and not self._is_random(one.variable)

    def _is_random(self, variable: str) -> bool:
        return variable in self.model.distributed | self.model.randoms

    def _applied(self, law: Law, targets: Cell, others: Cell) -> Term | None:
        """Returns the law's formula at these values, if they are all that it needs."""
        own = law.density
        if [x.variable for x in own.targets] != [x.variable for x in targets]:
            return None
        moves: dict[t.Index, t.Position] = {}
        for stated, actual in zip(own.targets, targets, strict=True):
            for old, new in zip(stated.member, actual.member, strict=False):
                if old != new and not (
                    isinstance(old, t.Index) and moves.setdefault(old, new) == new
                ):
                    return None
        placed = {x.variable: x for x in targets}
        moved = t.move_indices(own, moves)
        assert isinstance(moved, Density)
        pairs: list[tuple[Term, Term]] = []
        spare = [x for x in others if x.variable not in own.variables]
        for stated in moved.assignments:
            fitting = (x for x in others if (x.variable, x.member) == (stated[0], stated[2]))
            found = placed[stated.variable] if stated in moved.targets else next(fitting, None)
            if found is not None:
                pairs.append((stated.value, found.value))
            elif self._is_random(stated.variable) or not isinstance(stated.value, Symbol):
                return None
            elif any(not self._is_random(x.variable) for x in spare):
                return None  # another letter may stand in the place of this parameter
        formula = _at_values(t.move_indices(law.formula, moves), pairs)
        if formula is None or law in self._open:
            return None
        self.used = True
        self._open.add(law)
        formula = self.of(formula)
        self._open.remove(law)
        if law.normalised:
            return formula
        values = (x.value for x in others if x.variable in own.variables)
        return t.Product(formula, families.opaque(f"Z_{{{own.variables[0]}}}", *values))

    def _joint(self, name: str, cell: Cell) -> list[Term]:
        """Returns factors: each variable's law given its parents, the youngest first."""
        if not cell:
            return []
        for one in cell:
            rest = [x for x in cell if x is not one]
            if isinstance(one.value, t.Stack) and (each := self._sample(name, one, rest)):
                return [each, *self._joint(name, rest)]
        for law in (law for law in reversed(self.model.laws) if law.density.law == name):
            variables = [x.variable for x in law.density.targets]
            for first in (x for x in cell if x.variable == variables[0]):
                targets = [first, *(x for v in variables[1:] for x in cell if x.variable == v)]
                rest = [x for x in cell if x not in targets]
                if self._is_last(law, rest) and (formula := self._applied(law, targets, rest)):
                    return [formula, *self._joint(name, rest)]
        mixture = self._mixture(name, cell) or self._marginal(name, cell)
        return [mixture] if mixture else self._factorised(name, cell)

    def _mixture(self, name: str, cell: Cell) -> Term | None:
        """Returns the joint density as a sum over the values of a label that the cell lacks."""
        present = {one.variable for one in cell}
        own = [x.density for x in self.model.laws if x.density.law == name]
        parents = {x.variable for one in own if one.variables[0] in present for x in one.given}
        for label in (x.targets[0] for x in own if x.variables[0] in parents - present):
            if isinstance(label.value, t.IndexValue) and not label.member:
                index = t.fresh_index(label.value.index, *(one.value for one in cell))
                each = self._joint(name, [*cell, label._replace(value=t.IndexValue(index))])
                return t.SumOver(index, product_of(each))
            if self._is_binary(label.variable) and not label.member:
                cells = ([*cell, label._replace(value=t.number(k))] for k in (0, 1))
                return t.add(*(product_of(self._joint(name, one)) for one in cells))
        return None

    def _marginal(self, name: str, cell: Cell) -> Term | None:
        """Returns a joint law that has one more variable, summed over its values."""
        for own in (x.density for x in self.model.laws if x.normalised and x not in self._open):
            rest = [x for x in own.targets if x.variable not in {one.variable for one in cell}]
            if own.law != name or own.given or not len(rest) == own.count - len(cell) == 1:
                continue
            if isinstance(value := rest[0].value, Symbol) and not rest[0].member:
                fresh = value.changed(name=f"{{{value.name}}}'")
                body = product_of(self._joint(name, [*cell, rest[0]._replace(value=fresh)]))
                with suppress(Unsupported):
                    return self._total(t.Total(fresh, body, rest[0].variable))
        return None

    def _is_last(self, law: Law, rest: Cell) -> bool:
        """Whether the rest, beyond the law's conditions, can tell nothing of its targets."""
        name, parents = law.density.variables[0], {x.variable for x in law.density.given}
        descendants = {x.variable for x in law.density.targets}
        for _ in self.model.laws:
            for child in (one.density for one in self.model.laws):
                if not descendants.isdisjoint(x.variable for x in child.given):
                    descendants |= {x.variable for x in child.targets}
            values = self.model.context.definitions
            descendants |= {x.symbol.name for x in values if descendants & t.free_names(x.value)}
        is_child = not parents.isdisjoint(self.model.distributed)
        for one in (x for x in rest if x.variable not in parents and not self._is_fixed(x)):
            other = one.variable
            if other == name and name in self.model.iid:
                continue
            if other in descendants or not descendants.isdisjoint(t.free_names(one.value)):
                return False
            if not self.model.separates(name, other, parents):
                if not (is_child and other in self.model.distributed):
                    return False
                self.assumes[f"{shown(name)} depends on {shown(other)} only as its law shows"] = (
                    None
                )
        return True

    def _sample(self, name: str, run: Assignment, rest: Cell) -> Term | None:
        """Returns the density of independent members x_1, …, x_n given the rest."""
        assert isinstance(run.value, t.Stack)
        index, members = run.value.index, []
        for one in (run, *rest):
            if not isinstance(one.value, t.Stack):
                members.append(one)
                continue
            member = t.move_indices(one.value.body, {one.value.index: index})
            if one.value.index.size != index.size or not isinstance(member, Symbol):
                return None
            members.append(Assignment(member.name, member, member.positions))
        own = members[0].variable
        if own not in self.model.iid or any(x.variable == own for x in members[1:]):
            return None
        stated = [x for x in self.model.separations if own in x.left and x.left == x.right]
        conditions = {name for x in stated for name in x.given}
        conditions |= {
            x.variable
            for law in self.model.laws
            if law.density.variables[0] == own
            for x in law.density.given
        }
        present = {x.variable for x in members[1:]}
        if any(self._is_random(x) for x in conditions - present):
            return None
        if any(x.variable not in conditions and self._is_random(x.variable) for x in members[1:]):
            return None
        self.used = True
        return t.ProductOver(index, self._density(density(name, (members[0],), tuple(members[1:]))))

    def _factorised(self, name: str, cell: Cell) -> list[Term]:
        names = frozenset(x.variable for x in cell)
        for one in (one for one in self.model.separations if one.law == name):
            left, right = names & one.left, names & one.right
            if left and right and left.isdisjoint(right) and names - left - right == one.given:
                first, second, shared = (
                    self._joint(name, [x for x in cell if x.variable in own | one.given])
                    for own in (left, right, frozenset[str]())
                )
                return [t.Quotient(product_of(first + second), product_of(shared))]
        cell = sorted(cell, key=lambda one: one.variable)
        self.unknown.append(density(name, tuple(cell)))
        if all(t.rational(x.value) is not None and not x.member for x in cell):
            texts = (
                x[0] if x.value == t.number(1) else f"{x[0]} = {t.rational(x[1])}" for x in cell
            )
            chance = Symbol(f"{name.upper()}({', '.join(texts)})")
            self.facts.append(t.Fact(chance, t.Property.NONNEGATIVE))
            return [chance]
        spare = t.Index("", t.ONE)
        places = [
            t.move_indices(t.IndexValue(spare), {spare: place})
            for x in cell
            for place in x.member * (x.variable not in self.model.iid)
        ]
        slots = ", ".join(f"{x.variable.replace('#', '')} = #{k}" for k, x in enumerate(cell, 1))
        return [families.opaque(f"{name}({slots})", *(x.value for x in cell), *places)]


def _at_value(term: Term, variable: Symbol, value: int) -> Term:
    return t.rename(term, variable, t.number(value))


def _at_values(formula: Term, pairs: Sequence[tuple[Term, Term]]) -> Term | None:
    """Returns the formula with actual values for the stated ones, if those are variable."""
    symbols: dict[Symbol, Term] = {}
    moves: dict[t.Index, t.Position] = {}
    scripts = " ".join(name.partition("_")[2] for name in t.free_names(formula))
    for stated, actual in (pair for pair in pairs if pair[0] != pair[1]):
        number = t.rational(actual)
        if isinstance(stated, Symbol) and stated.shape == actual.shape:
            if stated.name in re.findall(r"\\?[A-Za-z]+", scripts):
                return None
            symbols[stated] = actual
        elif isinstance(stated, t.IndexValue) and isinstance(actual, t.IndexValue):
            moves[stated.index] = actual.index
        elif isinstance(stated, t.IndexValue) and number and number > 0 and number.denominator == 1:
            moves[stated.index] = t.Size.of(int(number))
        elif number is None or number != t.rational(stated):
            return None
    return t.bind(t.move_indices(formula, moves), symbols, symbols.values())
