"""Finite joint distributions that have the stated independences and moments.

Each variable gets a table of its probabilities given its parents in a graph. A table that has to
give stated moments may hold negative weights: what is true of every distribution is true of those.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, islice, permutations, product

from flint import fmpq

from symderive import terms as t
from symderive.evaluate import values
from symderive.evaluate.draws import Member
from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.scope import Scope
from symderive.evaluate.values import Matrix, Real
from symderive.terms import Term, Unsupported
from symderive.terms.probability import PLAIN_LAW, Joint, Separation, StatedMoments

# Each variable with its parents, which come before it.
Graph = dict[str, tuple[str, ...]]

_MOST_VARIABLES, _MOST_ORDERS, _EXTRA_DRAWS = 8, 720, 12
# With more variables than this, each has two values and not three.
_FEW = 4


@lru_cache(256)
def _graph(law: str, names: tuple[str, ...], joint: Joint) -> Graph:
    """Every arrow is kept that no hypothesis rules out, in the first order that meets them all."""
    separations = [one for one in joint.separations if one.law == law]
    stated = {
        one.symbol.name: tuple(symbol.name for symbol in one.given)
        for one in joint.moments * (law == PLAIN_LAW)
    }
    if len(names) > _MOST_VARIABLES or 0 < len(stated) < len(joint.moments):
        raise Unsupported("no table is drawn for so many variables or conditions")
    apart = {frozenset(pair) for one in separations for pair in product(one.left, one.right)}
    early = sorted(names, key=lambda name: name not in stated)
    for order in islice(permutations(early), _MOST_ORDERS):
        graph = {
            name: stated.get(name, tuple(x for x in order[:k] if {x, name} not in apart))
            for k, name in enumerate(order)
        }
        is_sorted = all({*graph[name]} <= {*order[:k]} for k, name in enumerate(order))
        if is_sorted and all(_is_separated(graph, one) for one in separations):
            return graph
    raise Unsupported("no table was found with the stated independences")


def _ancestors(graph: Graph, names: set[str]) -> set[str]:
    for name in reversed(graph):
        names = names.union(graph[name]) if name in names else names
    return names


def _is_separated(graph: Graph, claim: Separation) -> bool:
    """By the moral graph of the ancestors."""
    kept = _ancestors(graph, {*claim.left, *claim.right, *claim.given})
    families = [{name, *graph[name]} - claim.given for name in kept]
    reached = set(claim.left)
    for _ in families:
        reached = reached.union(*(family for family in families if family & reached))
    return reached.isdisjoint(claim.right)


class Tables:
    """The distributions of one point. A variable's values start with those that the claim names."""

    def __init__(self, scope: Scope) -> None:
        problem = scope.draws.problem
        self.scope = scope.afresh(scope.settled)
        self.scope.seen = scope.seen
        self.joint = problem.context.joint
        self.stated = {one.symbol.name: one for one in self.joint.moments}
        self.shapes = {x.name: x.shape for one in self.joint.moments for x in one.given}
        self.shapes |= {name: one.symbol.shape for name, one in self.stated.items()}
        self.numeric = frozenset(self.shapes)
        self.names: dict[str, dict[str, None]] = {PLAIN_LAW: dict.fromkeys(self.shapes)}
        self.points: dict[str, list[Term]] = {}
        for goal in problem.goals:
            self._survey(goal, frozenset())
        for one in self.joint.separations:
            named = sorted(one.left | one.right | one.given)
            self.names.setdefault(one.law, {}).update(dict.fromkeys(named))
        self._supports: dict[str, list[Matrix]] = {}
        self._rows: dict[tuple[str, str, tuple[int, ...]], Sequence[Real]] = {}
        self._masses: dict[tuple[str, tuple[tuple[str, int], ...]], Real] = {}

    def _survey(self, term: Term, bound: frozenset[str]) -> None:
        if isinstance(term, t.Total):
            self.shapes[term.over] = term.variable.shape
            bound |= {term.variable.name}
        elif isinstance(term, t.Density):
            self.names.setdefault(term.law, {}).update(dict.fromkeys(term.variables))
            for variable, value, _ in term.assignments:
                self.shapes.setdefault(variable, value.shape)
                if bound.isdisjoint(t.free_names(value)) and not t.free_indices(value):
                    self.points.setdefault(variable, []).append(value)
        for child in t.children(term) if t.holds(term, t.Density, t.Total) else ():
            self._survey(child, bound)

    def support(self, variable: str) -> list[Matrix]:
        if variable not in self._supports:
            self._supports[variable] = self._support(variable)
        return self._supports[variable]

    def _support(self, variable: str) -> list[Matrix]:
        scope = self.scope
        if size := dict(self.joint.counts).get(variable):
            return [values.scalar(fmpq(k + 1)) for k in range(size.at(scope.sizes))]
        shape = self.shapes.get(variable, t.SCALAR)
        named = _distinct(values.standard(scope.value(x)) for x in self.points.get(variable, ()))
        if variable in self.stated:
            origin = named[0] if named else values.zeros(*scope.dimensions(shape))
            return [values.plus(origin, step) for step in self._steps(self.stated[variable])]
        wanted = 3 if max(map(len, self.names.values())) <= _FEW else 2
        extra = (
            scope.draws.value((variable, (-k - 1,)), *scope.dimensions(shape))
            for k in range(_EXTRA_DRAWS)
        )
        # One value more than is named, so that the named ones are never all that there are.
        return _distinct(iter((*named, *extra)))[: max(wanted, len(named) + 1)]

    def _steps(self, stated: StatedMoments) -> list[Matrix]:
        length, columns = self.scope.dimensions(stated.symbol.shape)
        if stated.symbol.shape.is_scalar:
            return [values.scalar(fmpq(k)) for k in range(max(len(stated.raw), 2) + 1)]
        if columns > 1:
            raise Unsupported("no table is drawn for a matrix with stated moments")
        units = [values.unit(length, 1, k, 0) for k in range(length)]
        pairs = [one + other for one, other in combinations(units, 2)]
        return [values.zeros(length, 1), *units, *(-one for one in units), *pairs]

    def place(self, variable: str, value: Matrix) -> int:
        """A value that varies with an index shares the place of one of the support's."""
        support = self.support(variable)
        found = next((k for k, one in enumerate(support) if values.agree(one, value)), None)
        if found is None and variable in self.numeric:
            raise Undefined(f"{variable} has a value that its table lacks")
        seed = f"{self.scope.draws.seed} {value.entries()}"
        return random.Random(seed).randrange(len(support)) if found is None else found

    def mass(self, law: str, cell: Mapping[str, int]) -> Real:
        """Returns the probability that the variables have the values at these places."""
        key = law, tuple(sorted(cell.items()))
        if key not in self._masses:
            graph = _graph(law, tuple(self.names[law]), self.joint)
            kept = _ancestors(graph, set(cell))
            ways: list[tuple[Real, dict[str, int]]] = [(fmpq(1), {})]
            for name in (name for name in graph if name in kept):
                places = [cell[name]] if name in cell else range(len(self.support(name)))
                self.scope.draws.budget.spend(1 + len(ways) * len(places) // 8)
                ways = [
                    (weight * self._row(law, name, graph[name], way)[k], {**way, name: k})
                    for weight, way in ways
                    for k in places
                ]
            self._masses[key] = sum((weight for weight, _ in ways), fmpq(0))
        return self._masses[key]

    def _row(
        self, law: str, name: str, parents: tuple[str, ...], way: Mapping[str, int]
    ) -> Sequence[Real]:
        key = law, name, tuple(way[parent] for parent in parents)
        if key not in self._rows:
            choose = random.Random(f"{self.scope.draws.seed} {key}")
            if law == PLAIN_LAW and name in self.stated:
                given: dict[Member, Matrix] = {(x, ()): self.support(x)[way[x]] for x in parents}
                self._rows[key] = self._fitted(self.stated[name], self.scope.binding(given), choose)
            else:
                weights = [choose.randint(1, 5) for _ in self.support(name)]
                self._rows[key] = [fmpq(weight, sum(weights)) for weight in weights]
        return self._rows[key]

    def _fitted(self, stated: StatedMoments, scope: Scope, choose: random.Random) -> list[Real]:
        """Returns the weights that give the support the stated moments."""
        support = self.support(stated.symbol.name)
        raw = [values.standard(scope.value(term)) for term in stated.raw]
        if not all(map(values.is_exact, (*raw, *support))):
            raise Unsupported("a table is drawn only for moments that are rational")
        length = support[0].nrows()
        if len(raw) == 1:
            spread = values.matrix(length, length, choose.choices((-1, 1, 2), k=length**2))
            raw.append(raw[0] * raw[0].transpose() + spread * spread.transpose())
        scope.draws.budget.spend(len(support) ** 2 // 4)
        if stated.symbol.shape.is_scalar:
            rows = [[node[0, 0] ** k for node in support] for k in range(len(support))]
            wanted = [moment[0, 0] for moment in raw]
        else:
            pairs = [(i, j) for i in range(length) for j in range(i + 1)]
            rows = [[fmpq(1)] * len(support), *([x[i, 0] for x in support] for i in range(length))]
            rows += [[x[i, 0] * x[j, 0] for x in support] for i, j in pairs]
            wanted = [*raw[0].entries(), *(raw[1][i, j] for i, j in pairs)]
        system = values.matrix(len(rows), len(rows), [entry for row in rows for entry in row])
        return list(system.solve(values.matrix(len(rows), 1, [fmpq(1), *wanted])).entries())


def _distinct(matrices: Iterator[Matrix]) -> list[Matrix]:
    found: list[Matrix] = []
    for one in matrices:
        if not any(values.agree(one, other) for other in found):
            found.append(one)
    return found
