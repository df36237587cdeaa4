"""One name for each law and each variable, however many the author has for it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from symderive import terms as t
from symderive.judge.probability.averaging import MOMENTS
from symderive.judge.probability.families import point_of
from symderive.judge.probability.model import Law, Model, Moment, Query, parts_of, rewritten, shown
from symderive.terms import Density, Term
from symderive.terms.probability import (
    PLAIN_LAW,
    Assignment,
    Separation,
    at_itself,
    density,
    is_parameter,
)

# These mark one more value of a variable: x', θ^{old}, θ*.
_MARKS = re.compile(
    r"'|\^\{(?:\*|\\mathrm\{(?:old|new)\}|\((?:t|0)(?:[+-]1)?\))\}|_\{\\mathrm\{M\w+\}\}"
)
_ACCENT = re.compile(r"\\(?:hat|tilde)\{(.*)\}")
_LABELS = frozenset("ijk")
_MOST_WRITTEN_OUT = 6


def _unmarked(name: str) -> str:
    name = _MARKS.sub("", name)
    return found[1] if (found := _ACCENT.fullmatch(name)) else name


def _capital(name: str) -> str:
    return re.sub(r"^(\\mathbf\{)?([a-z])(?![a-z])", lambda m: (m[1] or "") + m[2].upper(), name)


def _root_of(one: Assignment) -> t.Symbol | None:
    """Returns the σ of a variable σ²."""
    match one.value:
        case t.Power(t.Symbol(name) as root, t.Number(2)) if is_parameter(name):
            return root if one.variable == f"{name}^{{2}}" else None
    return None


def _as_total(term: Term, facts: Sequence[t.Fact]) -> Term:
    """An integral of a density over all of its variable's values."""
    if not isinstance(term, t.Integral):
        return term
    variable, body = term.variable, term.body
    squares = (x for one in parts_of(Density, body) for x in one.targets if _root_of(x))
    roots = {_root_of(x) for x in squares}
    if isinstance(body, t.At) and body.value == t.Apply("sqrt", variable):
        is_whole = term.limits in (None, (t.number(0), t.Infinity())) and body.variable in roots
        return t.Total(body.variable, body.body, body.variable.name) if is_whole else term
    if variable in roots:
        return term  # a density of σ² is none of σ
    parts = t.subterms(term.body)
    points = [x for one in parts for x in (one.points if isinstance(one, Density) else ())]
    points += [x for one in parts if point_of(one) for x in t.children(one)[:2]]
    is_positive = any(
        fact.term == term.variable
        and fact.property in (t.Property.POSITIVE, t.Property.NONNEGATIVE)
        for fact in facts
    ) and t.holds(term.body, Density)
    is_half = term.limits == (t.number(0), t.Infinity())
    is_whole = term.limits in (None, t.WHOLE_LINE) or is_half and is_positive
    is_used = any(term.variable.name in t.free_names(point) for point in points)
    return t.Total(term.variable, term.body, term.variable.name) if is_whole and is_used else term


def _written_out(term: Term) -> Term:
    """A sum over a few numbered values of a variable, term by term."""
    if not isinstance(term, t.SumOver) or term.first or term.last:
        return term
    count = term.index.size.constant or 0
    points = (x for one in parts_of(Density, term.body) for x in one.points)
    is_value = any(t.IndexValue(term.index) in t.subterms(point) for point in points)
    if not is_value or not 0 < count <= _MOST_WRITTEN_OUT:
        return term
    each = (t.move_indices(term.body, {term.index: t.Size.of(k + 1)}) for k in range(count))
    return t.add(*(rewritten(body, _as_number) for body in each))


def _as_number(term: Term) -> Term:
    if isinstance(term, t.SizeValue) and term.size.constant is not None:
        return t.number(term.size.constant)
    values = [t.rational(part) for part in term.terms] if isinstance(term, t.Add) else [None]
    return term if None in values else t.number(sum(filter(None, values)))


def _law_name(written: Density) -> str:
    """The θ of p_θ is among the conditions, and so is no part of the law's name."""
    letter, script = re.split(r"(?=[_^'])|$", written.law, maxsplit=1)
    is_condition = any(one.variable in script for one in written.given)
    own = "q" if letter in ("q", "Q", r"\mathbb{Q}") else PLAIN_LAW
    return own if is_condition else own + script


def _merges(densities: Sequence[Density], averaged: Iterable[str], own: set[str]) -> dict[str, str]:
    """Two spellings are one variable, unless some density has both. `own` names stay apart."""
    names = {name: name for one in densities for name in one.variables}
    known = {*names, *averaged}
    changes: tuple[Callable[[str], str], ...] = (
        lambda name: name if name in own else _unmarked(name),
        lambda name: _capital(name) if _capital(name) in known else name,
        lambda name: min(_LABELS & known) if name in _LABELS else name,
    )
    for change in changes:
        merged = {old: change(new) for old, new in names.items()}
        targets = list(merged.values())
        clashes = {name for name in targets if name not in known and targets.count(name) < 2}
        for one in densities:
            keys = [(merged[x.variable], x.member) for x in one.assignments]
            clashes |= {name for name, member in keys if keys.count((name, member)) > 1}
        names |= {old: new for old, new in merged.items() if new not in clashes}
    return names


def _subscripts(densities: Sequence[Density]) -> set[str]:
    """Returns the parameters that are only subscripts, at one value: p_θ(x | z) p(z) omits one."""
    values: dict[str, set[Term]] = {}
    for one in densities:
        for variable, value, _ in one.assignments:
            is_script = variable in one.law.partition("_")[2] and isinstance(value, t.Symbol)
            values.setdefault(_unmarked(variable), set()).update(
                [value] if is_script else [one, value]
            )
    spellings = {(_law_name(x), x.count, x.variables[: x.count]): x.law for x in densities}
    is_compared = any(
        spellings[_law_name(x), x.count, x.variables[: x.count]] != x.law for x in densities
    )
    return set() if is_compared else {name for name, found in values.items() if len(found) == 1}


def _parameters(sides: Sequence[Term], model: Model) -> set[str]:
    """Returns those that every written density is given, and that E[x] or H(x) leaves unsaid."""
    written = [x for side in sides for x in _outside_averages(side)]
    given = [{x for x in one.given if x.value == t.Symbol(x[0], x[1].shape)} for one in written]
    if not given or not any(t.holds(side, *MOMENTS, t.Total) for side in sides):
        return set()
    varied = {x.bound.name for x in parts_of(t.VariableBinder, *sides)}
    varied.update(x for one in parts_of(t.Conditional, *sides) for x in one.condition.variables)
    varied |= model.distributed | model.randoms
    shared = {x.variable for x in set.intersection(*given)}
    return {name for name in shared - varied if is_parameter(name)}


def _outside_averages(term: Term) -> list[Density]:
    if isinstance(term, Density):
        return [term]
    is_measure = isinstance(term, t.Call) and term.name.startswith(("H(", "I("))
    return [] if is_measure else [x for part in t.children(term) for x in _outside_averages(part)]


class Naming:
    """A query and its model, with definitions unfolded and every spelling made one."""

    def __init__(self, query: Query, model: Model) -> None:
        context = model.context
        stated = [x for law in model.laws for x in (law.density, law.formula)]
        stated += [side for premise in context.premises for side in premise.sides]
        whole = [t.unfold(x, ()) for x in (*query.claim.sides, *stated)]
        variables = {x for one in parts_of(Density, *whole) for x in one.variables}
        # A variable keeps its name, though a model may say how it comes about.
        self._unfolded = t.unfolding(
            d for d in context.definitions if d.symbol.name not in variables
        )
        self._facts = context.facts
        # σ stands for σ², unless it has a density of its own.
        self._apart = {x.variable for one in parts_of(Density, *whole) for x in one.targets}
        sides = [self._opened(side) for side in query.claim.sides]
        densities = parts_of(Density, *sides, *map(self._opened, stated))
        moments = [*parts_of(t.Expectation, *sides), *parts_of(t.Covariance, *sides)]
        targets = {x.variable for one in densities for x in one.targets}
        own = targets & {x.symbol.name for x in context.definitions} | model.distributed
        self.names = _merges(densities, (name for x in moments for name in t.free_names(x)), own)
        is_varied = any(t.holds(x, t.Derivative, t.Optimum) for x in sides) or query.slack
        fixed = _subscripts(parts_of(Density, *sides)) | _parameters(query.claim.sides, model)
        self._dropped = set() if is_varied else fixed
        self.assumes = tuple(f"{shown(x)} is a fixed parameter" for x in sorted(self._dropped))
        self.query = query._replace(claim=query.claim.mapped(self.of))
        kept = [d for d in context.definitions if d.symbol.name in variables]
        self.model = model._replace(
            context=context.changed(
                facts=tuple(fact.changed(term=self.of(fact.term)) for fact in context.facts),
                definitions=tuple(d.changed(value=self.of(d.value)) for d in kept),
                premises=tuple(premise.mapped(self.of) for premise in context.premises),
                randoms=tuple(x.changed(**self._moments(x)) for x in context.randoms),
                bounds=tuple(bound.mapped(self.of) for bound in context.bounds),
                denied=(),
                unoffered=(),
            ),
            laws=tuple(self._law(law) for law in model.laws),
            moments=tuple(x._replace(**self._moments(x)) for x in model.moments),
            separations=tuple(
                Separation(one.law, *map(self._renamed, (one.left, one.right, one.given)))
                for one in model.separations
            ),
            iid=self._renamed(model.iid) | model.iid,
        )

    def _moments(self, stated: Moment | t.Random) -> dict[str, Any]:
        mean, covariance = (x and self.of(x) for x in (stated.mean, stated.covariance))
        return {"mean": mean, "covariance": covariance}

    def _law(self, law: Law) -> Law:
        left = self.of(law.density)
        assert isinstance(left, Density)
        return law._replace(density=left, formula=self.of(law.formula))

    def _renamed(self, names: frozenset[str]) -> frozenset[str]:
        """Words about X speak of the variable of p(x) too."""
        lower = {_capital(old): new for old, new in self.names.items()}
        return frozenset(self.names.get(name) or lower.get(name, name) for name in names)

    def _opened(self, term: Term) -> Term:
        term = rewritten(self._unfolded(term), lambda x: _written_out(_as_total(x, self._facts)))
        return rewritten(term, self._unsquared)

    def _unsquared(self, term: Term) -> Term:
        if not isinstance(term, Density):
            return term

        def plain(one: Assignment) -> Assignment:
            root = _root_of(one)
            return at_itself(root) if root and root.name not in self._apart else one

        return density(term.law, *(tuple(map(plain, x)) for x in (term.targets, term.given)))

    def of(self, term: Term) -> Term:
        return rewritten(self._opened(term), self._named)

    def _named(self, term: Term) -> Term:
        if isinstance(term, t.Total):
            uses = (x for one in parts_of(Density, term.body) for x in one.assignments)
            over = {x.variable for x in uses if x.value == term.variable} or {term.over}
            if len(over) > 1:
                raise t.Unsupported("one sum runs over the values of two variables")
            return term.changed(over=min(over))
        if not isinstance(term, Density):
            return term

        def renamed(assignments: Sequence[Assignment]) -> tuple[Assignment, ...]:
            kept = (x for x in assignments if _unmarked(x.variable) not in self._dropped)
            return tuple(x._replace(variable=self.names.get(x.variable, x.variable)) for x in kept)

        return density(_law_name(term), renamed(term.targets), renamed(term.given))
