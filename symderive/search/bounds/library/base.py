"""A problem's terms, and the ways to make ideas that several families of laws share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import TypeVar

from symderive import terms as t
from symderive.kernel.algebra import minus, scaled
from symderive.kernel.bounds import lines as by
from symderive.kernel.factoring import factorise
from symderive.kernel.labels import Label, is_axis, label, sort_of
from symderive.kernel.networks import Poly
from symderive.search.bounds.combining import Combining
from symderive.search.bounds.lemmas import CUT, Idea, Lemma
from symderive.search.bounds.shapes import expanded, variables
from symderive.search.bounds.squares import Squares
from symderive.terms import Shape

Item = TypeVar("Item")
MOST = 8
_ALIGNED = CUT - 8


def distinct(items: Iterable[Item]) -> list[Item]:
    found: list[Item] = []
    for item in items:
        if item not in found:
            found.append(item)
    return found[:MOST]


class Library:
    """`prove` finds the lines for an idea that is only conjectured here."""

    def __init__(self, combining: Combining, prove: Callable[[Poly], Lemma]) -> None:
        self.combining, self.lemmas, self.atoms = combining, combining.lemmas, combining.atoms
        self.theory, self.prove = self.lemmas.theory, prove
        self.squares = Squares(combining, self.theory.claim.relation.is_strict)
        self.terms = dict(self.theory.lowering.done)
        combining.about = self.squares.about

    def conjecture(self, poly: Poly) -> Idea:
        return self.lemmas.idea(poly, partial(self.prove, poly))

    def between(self, size: Poly, value: Poly, difference: Callable[[], Lemma]) -> Iterator[Idea]:
        """size ± value, given the difference of their squares."""
        lemmas = self.lemmas

        def prove(smaller: Poly) -> Lemma:
            return lemmas.root(lemmas.evident(size), smaller, difference())

        for smaller in (value, scaled(value, -1)):
            yield lemmas.idea(minus(size, smaller), partial(prove, smaller))

    def roots(self) -> list[tuple[Poly, Shape]]:
        """What the author squares, or takes the length of."""
        found = []
        for term in self.terms:
            match term:
                case t.Inner(left, right) | t.Hadamard(left, right) if left == right:
                    found.append(left)
                case t.Product(t.Transpose(left), right) if left == right:
                    found.append(left)
                case t.Power(base, power) | t.HadamardPower(base, power) if t.rational(power) == 2:
                    found += [base] if base.shape.is_scalar or type(term) is not t.Power else []
        return [(self.terms[x], x.shape) for x in found if x in self.terms]

    def keep(self, lemma: Lemma, size: t.Size) -> None:
        self.squares.keep(self.squares.metric(lemma, size))

    def aligned(self, poly: Poly, block: int = _ALIGNED, axes: bool = False) -> Poly:
        """With the same names for its indices as any other poly has."""
        return self.atoms.renamed(poly, self._alignment(poly, block, axes))

    def _alignment(self, poly: Poly, block: int, axes: bool = False) -> dict[Label, Label]:
        labels = [x for x in variables(self.atoms, poly) if axes or not is_axis(x)]
        sorts = [sort_of(x) for x in labels]
        places = (sorts[:k].count(sort) for k, sort in enumerate(sorts))
        return {x: label(block - k, sort_of(x)) for x, k in zip(labels, places, strict=True)}

    def pairs(self, items: Sequence[tuple[Poly, ...]]) -> Iterator[tuple[list[Poly], list[Poly]]]:
        """Each two, at the same indices and at different ones. An item's first poly has them."""

        def placed(item: tuple[Poly, ...], block: int) -> list[Poly]:
            renaming = self._alignment(item[0], block)
            return [self.atoms.renamed(poly, renaming) for poly in item]

        here = distinct(placed(item, _ALIGNED) for item in items)
        yield from combinations(here, 2)
        for k, one in enumerate(here):
            for other in here[k:]:
                if self._alignment(one[0], _ALIGNED) and self._alignment(other[0], _ALIGNED):
                    yield one, placed(tuple(other), _ALIGNED - 4)

    def nonzero(self, value: Poly, square: Poly) -> int | None:
        """A line that shows the square to be positive, if that may matter."""
        if not (self.squares.strict and value):
            return None
        known = self.combining.signed(square)
        if not (known and known.lemma.strict) and (known := self.combining.signed(value)):
            known = known._replace(lemma=self.lemmas.product(known.lemma, known.lemma))
        is_shown = known and known.lemma.strict and known.lemma.poly == square
        return known.lemma.line if known and is_shown else None

    def tangent(self, exponent: Poly, order: int = 1) -> Lemma:
        nonzero = self.nonzero(exponent, self.atoms.times(exponent, exponent))
        return self.lemmas.add(by.Tangent(exponent, order, nonzero))

    def cleared(self, lemma: Lemma) -> Lemma:
        """Without the denominators and the factors whose signs are known."""
        lemmas, atoms = self.lemmas, self.atoms
        for base, power in factorise(atoms, lemma.poly)[1]:
            if power < 0 and not atoms.lone(base):
                known = self.combining.signed(base)
                factor = lemmas.sharpened(known.lemma if known else lemmas.square(base))
                lemma = lemmas.product(lemma, *[factor] * -int(power))
        scale, powers = factorise(atoms, lemma.poly)
        lemma = lemmas.restated(lemma, expanded(atoms, scale, powers))
        for place, (base, power) in enumerate(powers):
            is_small = len(powers) > 1 and power == 1 and len(base) < len(lemma.poly)
            if is_small and (known := self.combining.signed(base)) and known.lemma.strict:
                rest = expanded(atoms, scale * known.sign, powers[:place] + powers[place + 1 :])
                return self.cleared(lemmas.divided(rest, known.lemma, lemma))
        return lemma
