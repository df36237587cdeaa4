"""A bound number under a name of its own, and what the kernel can tell of terms that hold it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Protocol

from symderive import terms as t
from symderive.kernel import scalars, signs
from symderive.kernel.algebra import merged, minus, plus, scaled
from symderive.kernel.analysis import folding
from symderive.kernel.atoms import Atoms
from symderive.kernel.factoring import numerator
from symderive.kernel.networks import Poly
from symderive.terms import Fact, Property, Term, Unsupported, free_names


class Lowering(Protocol):
    """What these laws need of the lowering that calls them."""

    atoms: Atoms
    presupposed: list[Fact]
    stated_bounds: tuple[t.Inequality, ...]
    worked_out: Callable[[Term], Term]

    def of(self, term: Term) -> Poly: ...
    def require(self, term: Term, needed: Property) -> None: ...


class Variable:
    """No hypothesis reaches `symbol`. Variables share a name only if they are given one `key`."""

    def __init__(self, low: Lowering, key: Hashable = None, shape: t.Shape = t.SCALAR) -> None:
        self.low, self.atoms = low, low.atoms
        names = low.atoms.remembered.setdefault("bound names", {})
        name = names.setdefault(len(names) if key is None else key, f"\\xi^{{[{len(names)}]}}")
        self.symbol = t.Symbol(name, shape)
        self._plain: dict[Term, Term] = {}

    def is_in(self, term: Term) -> bool:
        return self.symbol.name in free_names(term)

    def replacing(self, written: t.Symbol, body: Term) -> Term:
        if written.positions:
            raise Unsupported("one member of a family is bound")
        body = t.bind(body, [written], [self.symbol])
        if any(t.Trait.MOMENT in p.operator.traits and self.is_in(p) for p in t.subterms(body)):
            raise Unsupported("the variable of an integral or a limit stands in a moment")
        return body

    def plain(self, term: Term) -> Term:
        return folding.plain(term, self._plain)

    def at(self, term: Term, value: folding.Operand) -> Term:
        return self.plain(t.bind(term, [self.symbol], [folding.times(value)]))

    def slope(self, term: Term) -> Term:
        self.atoms.spend(len(t.subterms(term)))
        return self.plain(self.low.worked_out(t.Derivative(term, self.symbol)))

    @contextmanager
    def inside(self) -> Iterator[None]:
        """What is presupposed of the variable is part of the term's meaning, and no assumption."""
        presupposed = self.low.presupposed
        start = len(presupposed)
        try:
            yield
        finally:
            presupposed[start:] = [one for one in presupposed[start:] if not self.is_in(one.term)]

    def vanishes(self, term: Term) -> bool:
        if isinstance(term, t.Number):
            return not term.value
        with self.inside():
            poly = self.low.of(term)
        return not (poly and _reduced(self.atoms, numerator(self.atoms, poly)))

    def is_nonzero(self, term: Term) -> bool:
        return signs.is_nonzero(self.atoms, self.low.of(term))

    def sign(self, term: Term, *, strict: bool = True) -> int:
        """Returns 1 or -1 if the term is known to have that sign, and otherwise 0."""
        scale, rest = folding.factors(term)
        if len(rest) == 1 and isinstance(rest[0], t.Apply) and rest[0].function == "log":
            return self.sign(folding.times(scale, folding.minus(rest[0].operand, 1)), strict=strict)
        with self.inside():
            poly = self.low.of(term)
        is_known = not strict or signs.is_nonzero(self.atoms, poly)
        return is_known and signs.sign_of(self.atoms, poly) or self._stated_sign(term)

    def _stated_sign(self, term: Term) -> int:
        """A bound such as q < 1 is presupposed where it is used, so that the proof lists it."""
        for bound in self.low.stated_bounds:
            gap = self.low.worked_out(bound.gap)
            if bound.relation.is_strict and gap.shape.is_scalar and not t.free_indices(gap):
                for sign in (1, -1):
                    if free_names(gap) == free_names(term) and self.vanishes(
                        folding.minus(gap, folding.times(sign, term))
                    ):
                        self.low.require(gap, Property.POSITIVE)
                        return sign
        return 0


def _reduced(atoms: Atoms, poly: Poly) -> Poly:
    """The poly times something that is not 0, without squared cosines or whole powers of roots."""
    for monomial, coefficient in poly.items():
        for piece, power in monomial:
            head, labels, _ = atoms.pieces[piece][0]
            kind = "" if atoms.summed_counts[piece] else atoms.heads[head].kind
            if kind == "cos" and power >= 2:
                sine = atoms.network(atoms.entrywise("sin", *atoms.arguments_of(head, labels)))
                taken, value = 2, minus({(): 1}, atoms.raised(sine, 2))
            elif kind == "abs" and power >= 1:
                (inside,) = atoms.arguments_of(head, labels)
                taken = 1 if signs.base_sign(atoms, inside) else 2
                if power < taken:
                    continue
                value = scalars.magnitude(atoms, inside, taken)
            else:
                continue
            rest: Poly = {merged(monomial, ((piece, taken),), -1): 1}
            change = minus(atoms.times(rest, value), {monomial: 1})
            return _reduced(atoms, plus(poly, scaled(change, coefficient)))
    return poly
