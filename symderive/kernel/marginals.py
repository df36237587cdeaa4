"""The laws of densities that have no formula: conditioning, marginalising and independence.

A variable is an axis of the joint density, so a sum over its values is a sum over an index. No law
here counts an axis or picks one value of it, so each holds of integrals too.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from typing import Protocol

from symderive import terms as t
from symderive.kernel.algebra import accumulate, constant
from symderive.kernel.atoms import Atoms
from symderive.kernel.labels import Label, is_fixed, slots, sort_of
from symderive.kernel.networks import Factor, Head, Monomial, Poly
from symderive.kernel.positions import Positions
from symderive.terms import Index, Size, Term, Unsupported
from symderive.terms.probability import PLAIN_LAW, Assignment, Joint

# For each variable, the labels of its place in its family and then that of its value.
Cell = dict[str, tuple[Label, ...]]


class Lowering(Protocol):
    """What the laws need of the lowering that owns them."""

    atoms: Atoms
    positions: Positions

    def of(self, term: Term) -> Poly: ...


class Marginals:
    def __init__(self, lowering: Lowering, joint: Joint) -> None:
        self.lowering, self.atoms, self.joint = lowering, lowering.atoms, joint
        # The law of each joint density's head, and its variables with their numbers of labels.
        self.layouts: dict[int, tuple[str, tuple[tuple[str, int], ...]]] = {}
        self.running: dict[str, str] = {}
        self.places: dict[Hashable, Label] = {}
        self.points: dict[Label, Term] = {}

    def density(self, term: t.Density) -> Poly:
        if len({*term.variables}) < len(term.variables):
            raise Unsupported("a density has one variable twice")
        cell = {one.variable: self._labels(one) for one in term.assignments}
        given = {one.variable: cell[one.variable] for one in term.given}
        below = [(head, labels, -power) for head, labels, power in self._joint(term.law, given)]
        return self.atoms.network(*self._joint(term.law, cell), *below)

    def total(self, term: t.Total) -> Poly:
        index = t.fresh_index(Index(f"value of {term.over}", self._count(term.over)), term.body)
        running = self._running(term.over, term.variable, index)
        if term.variable.positions:
            body = t.rename(term.body, term.variable, running)
        else:
            body = t.bind(term.body, [term.variable], [running])
        return self.lowering.of(t.SumOver(index, body))

    def summed(self, poly: Poly) -> Poly:
        """Sums out each variable that stands only in its density, or in a stated moment."""
        total: Poly = {}
        pending = list(poly.items()) if self.layouts else None
        while pending:
            monomial, coefficient = pending.pop()
            if (simpler := self._without_a_variable(monomial)) is None:
                accumulate(total, monomial, coefficient)
            else:
                pending += [(other, coefficient * value) for other, value in simpler.items()]
        return poly if pending is None else total

    def _count(self, variable: str) -> Size:
        return dict(self.joint.counts).get(variable) or Size.of(f"|{variable}|")

    def _running(self, variable: str, written: t.Symbol, index: Index) -> t.Symbol:
        """Returns the variable's value at an index, which no premise about the symbol reaches."""
        self.running[name := variable + "{}"] = variable
        return t.Symbol(name, written.shape, (*written.positions, index))

    def _labels(self, assignment: Assignment) -> tuple[Label, ...]:
        variable, value, member = assignment
        lowering, count = self.lowering, self._count(variable)
        own = [lowering.positions.of(place) for place in member if isinstance(place, Index)]
        if len(own) < len(member):
            raise Unsupported("a density is of a shifted or numbered member of a family")
        match value:
            case t.IndexValue(index) if index.size == count:
                return *own, lowering.positions.of(index)
            case t.Symbol(name, _, (*_, Index() as index)) if self.running.get(name) == variable:
                return *own, lowering.positions.of(index)
        # Every binder marks the name of its variable so. A fixed label could not follow that.
        is_bound = any("{}" in name or "{ }" in name for name in t.free_names(value))
        if is_bound or not t.free_indices(value) <= {*member}:
            raise Unsupported(f"the value of {variable} varies in a way that has no law")
        key = variable, frozenset(lowering.of(value).items())
        if key not in self.places:
            place = Size.of(f"value {len(self.places)}")
            self.places[key] = self.atoms.fixed(place, self.atoms.sort(count))
            self.points[self.places[key]] = value
        return *own, self.places[key]

    def _factorised(self, law: str, names: frozenset[str]) -> Counter[frozenset[str]]:
        """Returns the sets of variables whose joint densities, to these powers, make this one."""
        for one in self.joint.separations:
            left, right = names & one.left, names & one.right
            if one.law == law and left and right and names - left - right == one.given:
                powers = self._factorised(law, left | one.given)
                powers.update(self._factorised(law, right | one.given))
                powers.subtract(self._factorised(law, one.given))
                return powers
        return Counter([names] if names else [])

    def _joint(self, law: str, cell: Cell) -> list[Factor]:
        factors: list[Factor] = []
        for names, power in self._factorised(law, frozenset(cell)).items():
            layout = law, tuple((name, len(cell[name])) for name in sorted(names))
            head = self.atoms.head(("density", layout), Head("density", layout))
            if power:
                factors.append(
                    (head, tuple(x for name in sorted(names) for x in cell[name]), power)
                )
            if head not in self.layouts:
                self.layouts[head] = layout
                if len(names) == 1:
                    self._state_normalised(head, min(names), cell[min(names)])
        return factors

    def _state_normalised(self, head: int, variable: str, labels: tuple[Label, ...]) -> None:
        """For where the variable's other factors cancel only later, by some other law."""
        general = slots(labels)
        each = self.atoms.network((head, general, 1))
        self.atoms.state(self.atoms.summed(each, general[-1:]), constant(1))

    def _without_a_variable(self, monomial: Monomial) -> Poly | None:
        factors = self.atoms.flat(monomial)
        self.atoms.spend(len(factors))
        candidates = (x for head, labels, _ in factors if head in self.layouts for x in labels)
        for summed in dict.fromkeys(x for x in candidates if x >= 0):
            near = [factor for factor in factors if summed in factor[1]]
            # Summed labels become free for as long as the factors that share them are apart.
            used = sorted({x for _, labels, _ in near for x in labels if not is_fixed(x)})
            opened = dict(zip(used, slots(used), strict=True))
            near = [(head, tuple(opened.get(x, x) for x in labels), k) for head, labels, k in near]
            if (result := self._summed_out(near, opened[summed])) is not None:
                back = {slot: x for x, slot in opened.items() if x != summed}
                return self.atoms.within(result, back, [f for f in factors if summed not in f[1]])
        return None

    def _summed_out(self, near: list[Factor], summed: Label) -> Poly | None:
        """Returns the sum of the factors' product, if their densities make up one joint density."""
        densities = [factor for factor in near if factor[0] in self.layouts]
        law, cell = self.layouts[densities[0][0]][0], Cell()
        for head, labels, _ in densities:
            for name, width in self.layouts[head][1]:
                cell[name], labels = labels[:width], labels[width:]
        holders = [name for name, labels in cell.items() for x in labels if x == summed]
        variable, whole = holders[0], self._joint(law, cell)
        is_axis = cell[variable][-1] == summed and len(holders) == 1
        if not is_axis or sort_of(summed) != self.atoms.sort(self._count(variable)):
            return None
        if sorted(densities) != sorted(factor for factor in whole if summed in factor[1]):
            return None
        del cell[variable]
        spare = [(head, labels, -power) for head, labels, power in whole if summed not in labels]
        others = [factor for factor in near if factor[0] not in self.layouts]
        if not others:
            return self.atoms.network(*self._joint(law, cell), *spare)
        moment = self._moment(variable, cell, others) if law == PLAIN_LAW else None
        return moment and self.atoms.times(moment, self.atoms.network(*spare))

    def _moment(self, variable: str, cell: Cell, powers: list[Factor]) -> Poly | None:
        """Returns the sum over the variable of these entries of it, times the joint density."""
        entries: list[tuple[Label, ...]] = []
        for head, labels, power in powers:
            own = self.atoms.heads[head]
            is_value = own.kind == "symbol" and own.names == {variable + "{}"}
            if not is_value or power < 0 or power.denominator > 1 or power > 8:
                return None
            entries += [labels[1:]] * int(power)
        for stated in self.joint.moments:
            is_covered = cell.keys() <= {symbol.name for symbol in stated.given}
            if stated.symbol.name == variable and is_covered and len(entries) <= len(stated.raw):
                raw = stated.raw[len(entries) - 1]
                return self._averaged(raw, stated.given, cell, [x for one in entries for x in one])
        return None

    def _averaged(
        self, raw: Term, given: tuple[t.Symbol, ...], cell: Cell, axes: list[Label]
    ) -> Poly | None:
        """A moment that is stated given more than the cell holds is averaged over the rest."""
        atoms, positions = self.atoms, self.lowering.positions
        if len(atoms.axes(raw.shape)) != len(axes) or any(len(x) > 1 for x in cell.values()):
            return None
        renaming = dict(zip(atoms.axes(raw.shape), axes, strict=True))
        points, whole, extra = [], dict(cell), []
        for symbol in given:
            name = symbol.name
            if name in cell and is_fixed(cell[name][0]):
                points.append(self.points[cell[name][0]])
                continue
            index = Index(f"given {name}", self._count(name))
            points.append(self._running(name, symbol, index))
            whole[name] = (positions.of(index),)
            if name in cell:
                renaming[positions.of(index)] = cell[name][0]
            else:
                extra.append(positions.of(index))
        moment = self.lowering.of(t.bind(raw, given, points))
        weighted = atoms.times(moment, atoms.network(*self._joint(PLAIN_LAW, whole)))
        return atoms.renamed(atoms.summed(weighted, extra), renaming)
