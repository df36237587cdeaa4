"""Moments as sums over a joint density, and what is stated of them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from math import inf

from symderive import terms as t
from symderive.evaluate.degrees import Degrees
from symderive.judge.probability import families
from symderive.judge.probability.model import Model, Moment, parts_of, rewritten, shown
from symderive.terms import Symbol, Term, Unsupported
from symderive.terms.probability import PLAIN_LAW, Assignment, StatedMoments, at_itself, density

MOMENTS = (t.Expectation, t.Covariance, t.Conditional)
# Unless the text says otherwise, these letters are coefficients.
_COEFFICIENT = re.compile(r"(?:\\\w+\{)?(?:[abcn]\b|\\(?:alpha|beta|gamma|lambda|mu|sigma|theta))")


def outside_moments(term: Term) -> Iterator[str]:
    if isinstance(term, Symbol):
        yield term.name
    elif not isinstance(term, MOMENTS):
        for child in t.children(term):
            yield from outside_moments(child)


def stated_moments(model: Model) -> list[StatedMoments]:
    """Those of the named distributions, and those that the text gives one by one."""
    found, random = [], model.distributed | model.randoms
    for law in model.laws:
        point = families.point_of(law.formula)
        if law.density.law == PLAIN_LAW and isinstance(point, Symbol) and law.density.count == 1:
            parents = [x.value for x in law.density.given if isinstance(x.value, Symbol)]
            parents += [x for x in t.free_symbols(law.formula) if x.name in random and x != point]
            is_general = all(isinstance(value, Symbol) for value in law.density.points)
            if is_general and law.normalised and law.density.variables[0] == point.name:
                raw = families.raw_moments(law.formula)
                found.append(StatedMoments(point, tuple(dict.fromkeys(parents)), raw))
    merged: dict[tuple[Symbol, frozenset[Symbol]], Moment] = {}
    for one in model.moments:
        old = merged.setdefault(key := (one.symbol, frozenset(one.given)), one)
        merged[key] = old._replace(
            mean=one.mean or old.mean, covariance=one.covariance or old.covariance
        )
    for symbol, given, mean, covariance in merged.values():
        if symbol.name not in model.distributed:
            name, shape = rf"\mathbb{{E}}[{symbol.name}]", symbol.shape
            mean = mean or (t.Call(name, given, returns=shape) if given else Symbol(name, shape))
            raw = (mean, families.second_moment(mean, covariance)) if covariance else (mean,)
            found.append(StatedMoments(symbol, given, raw))
    return found


class Averaging:
    """Writes each moment of some terms as a sum. `guessed` is a name taken to be random."""

    def __init__(self, sides: Sequence[Term], model: Model) -> None:
        self.model = model
        moments = [part for side in sides for part in t.subterms(side) if isinstance(part, MOMENTS)]
        conditions = parts_of(t.Density, *sides)
        variables = {name for one in conditions for name in one.variables}
        values = {x.name for one in conditions for x in t.free_symbols(*one.points)} - variables
        averaged = {name for one in moments for name in t.free_names(one)}
        fixed = {name for side in sides for name in outside_moments(side)} | values
        known = model.randoms | model.distributed | variables - (model.constants & averaged)
        fixed = fixed.union(*(t.free_names(law.formula) for law in model.laws))
        points = (
            families.point_of(t.unfold(x.formula, model.context.definitions)) for x in model.laws
        )
        known = known.union(*(t.free_names(point) for point in points if point))
        unsaid = averaged - known - model.constants - model.parameters - fixed
        guessed = {name for name in unsaid if not _COEFFICIENT.match(name)}
        for one in moments:
            operands = t.children(one.moment if isinstance(one, t.Conditional) else one)
            for names in map(t.free_names, operands):
                guessed |= names & unsaid if names.isdisjoint(known | guessed) else set()
        self.random = (known | guessed) - model.constants
        self.guessed = min(guessed, default="")
        self.assumes = [
            f"{shown(x)} is not random" for x in sorted(averaged - self.random - values)
        ]
        self.hidden = self._hidden(sides)

    def _hidden(self, sides: Sequence[Term]) -> dict[str, tuple[Symbol, ...]]:
        """What E_D averages depends on D, though it may not show it. So may each other symbol."""
        hidden: dict[str, dict[Symbol, None]] = {}
        for one in parts_of(t.Conditional, *sides):
            over = [x.value for x in one.condition.targets if isinstance(x.value, Symbol)]
            for operand in t.children(one.moment) if over else ():
                names = t.free_names(operand)
                calls = {call.name for call in parts_of(t.Call, operand)}
                for symbol in over:
                    marked = {x for x in names | calls if symbol.name in x.partition("_")[2]}
                    steady = self.model.constants | {x.name for x in over}
                    is_absent = symbol.name not in names and not marked
                    for name in (names | calls) - steady if is_absent else marked:
                        hidden.setdefault(name, {})[symbol] = None
        bound = {symbol.name for found in hidden.values() for symbol in found}
        if not bound.isdisjoint(hidden):
            raise Unsupported("it is not plain how the variables in the subscripts are related")
        return {name: tuple(found) for name, found in hidden.items()}

    def of(self, term: Term) -> Term:
        return self._summed(rewritten(term, self._dependent) if self.hidden else term)

    def _dependent(self, term: Term) -> Term:
        if isinstance(term, t.Call) and term.name in self.hidden:
            return term.changed(arguments=(*term.arguments, *self.hidden[term.name]))
        if isinstance(term, Symbol) and term.name in self.hidden:
            return t.Call(term.name, (term, *self.hidden[term.name]), returns=term.shape)
        return term

    def _summed(self, term: Term) -> Term:
        if not t.holds(term, *MOMENTS):
            return term
        moment, condition = (
            term.values if isinstance(term, t.Conditional) else (term, density("", ()))
        )
        moment = t.map_children(moment, self._summed)
        if isinstance(moment, t.Expectation):
            return self._mean(moment.operand, condition)
        if not isinstance(moment, t.Covariance):
            return moment
        left, right = moment.left, t.Transpose(moment.right)
        means = t.Product(self._mean(left, condition), self._mean(right, condition))
        return t.subtract(self._mean(t.Product(left, right), condition), means)

    def _mean(self, operand: Term, condition: t.Density) -> Term:
        given = condition.given
        for variable, value, _ in given:
            own = [x for x in t.free_symbols(operand) if x.name == variable and x != value]
            if own and (own[0].positions or own[0].shape != value.shape):
                raise Unsupported(f"the condition on {variable} does not fit its use")
            operand = t.bind(operand, own, [value] * len(own))
        fixed = {x.variable for x in given} | {x.name for x in t.free_symbols(*condition.points)}
        random = [x for x in t.free_symbols(operand) if x.name in self.random - fixed]
        targets = condition.targets or tuple(map(at_itself, random))
        if any(x.member for x in targets):
            raise Unsupported("a moment of a whole family is not written as a sum")
        return _totalled(operand, targets, given)


def _totalled(operand: Term, targets: Sequence[Assignment], given: Sequence[Assignment]) -> Term:
    if targets:
        operand = t.Product(density(PLAIN_LAW, tuple(targets), tuple(given)), operand)
    for variable, value, _ in targets:
        if not isinstance(value, Symbol):
            raise Unsupported("a moment is taken over something that is no variable")
        operand = t.Total(value, operand, variable)
    return operand


def exceeds_order(sides: Sequence[Term], moments: Sequence[StatedMoments], name: str) -> bool:
    """Whether the sides may rest on higher moments of a variable than its table is fitted to."""
    own = next(one for one in moments if one.symbol.name == name)
    weights: dict[str, float] = {name: 1}
    for _ in moments:
        for one in moments:
            if one is not own:
                degrees = (Degrees(weights).of(raw) / k for k, raw in enumerate(one.raw, 1))
                weights[one.symbol.name] = max(degrees)
    found = 0.0
    for side in sides:
        parts = [*parts_of(t.Expectation, side), *parts_of(t.Covariance, side)]
        plain = [rewritten(x, _without_averages) for x in (*parts, *parts_of(t.Total, side))]
        found = max([found, *map(Degrees(weights).of, plain)])
    return found == inf or found > len(own.raw)


def _without_averages(term: Term) -> Term:
    """An upper bound on the degree needs only the operands."""
    if isinstance(term, t.Density):
        return t.number(1)
    return (
        term.moment
        if isinstance(term, t.Conditional)
        else term.body
        if isinstance(term, t.Total)
        else term
    )
