"""Lines that are nonnegative, and the ways to make one from others."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from typing import NamedTuple

from symderive.kernel import signs
from symderive.kernel.algebra import constant, minus
from symderive.kernel.bounds import lines as by
from symderive.kernel.certificates import Rejected
from symderive.kernel.labels import FIRST_SPARE, JOINT, Label, label, sort_of
from symderive.kernel.networks import Poly, Rational
from symderive.search.prover import Prover
from symderive.search.rewriting import negated

# Spare labels are taken in blocks, so that those of different purposes never meet.
CUT, MIRROR, OPENED, STRIPPED = (FIRST_SPARE - 5 - 16 * k for k in range(4))


def spares(labels: Iterable[Label], block: int) -> dict[Label, Label]:
    return {x: label(block - k, sort_of(x)) for k, x in enumerate(labels)}


def joints(labels: Iterable[Label]) -> dict[Label, Label]:
    return {x: label(JOINT + k, sort_of(x)) for k, x in enumerate(labels)}


class Lemma(NamedTuple):
    line: int
    poly: Poly
    strict: bool


class Idea:
    """A poly that is believed to be nonnegative. Its lines are written only if it is used."""

    def __init__(self, poly: Poly, prove: Callable[[], Lemma], strict: bool = False) -> None:
        self.poly, self.prove, self.strict = poly, prove, strict
        self.is_usable = True
        # It is one of many, and worth a column only if it meets two monomials at once.
        self.is_a_guess = False
        self.lemma: Lemma | None = None


class Lemmas:
    """Each line is replayed on the scratch theory as it is added, and may raise Rejected."""

    def __init__(self, equations: Prover) -> None:
        self.equations, self.atoms = equations, equations.atoms
        self.theory, self.draft = equations.theory, equations.draft

    def add(self, line: by.BoundLine) -> Lemma:
        number = self.draft.add(line)
        return Lemma(number, *self.draft.bounds.of(number)[:2])

    @cached_property
    def one(self) -> Lemma:
        return self.evident(constant(1))

    def evident(self, poly: Poly) -> Lemma:
        return self.sharpened(self.add(by.Evident(poly)))

    def square(self, root: Poly) -> Lemma:
        return self.add(by.Square(root))

    def sharpened(self, lemma: Lemma) -> Lemma:
        is_positive = not lemma.strict and signs.is_nonzero(self.atoms, lemma.poly)
        return self.add(by.Nonzero(lemma.line)) if is_positive else lemma

    def total(self, *parts: tuple[Lemma, Rational]) -> Lemma:
        return self.add(by.Total(tuple((lemma.line, weight) for lemma, weight in parts)))

    def product(self, *factors: Lemma) -> Lemma:
        others = [factor for factor in factors if factor != self.one]
        return reduce(self.joined, others) if others else self.one

    def joined(
        self,
        left: Lemma,
        right: Lemma,
        to_left: Mapping[Label, Label] | None = None,
        to_right: Mapping[Label, Label] | None = None,
    ) -> Lemma:
        renamings = (tuple((to or {}).items()) for to in (to_left, to_right))
        return self.add(by.Product(left.line, right.line, *renamings))

    def summed(self, lemma: Lemma, labels: Iterable[Label]) -> Lemma:
        return self.joined(lemma, self.one, joints(labels))

    def plain(self, poly: Poly) -> Poly:
        """The poly with the equations applied."""
        self.equations.take_laws()
        return self.equations.reduce(poly).rest if self.equations.rewriter.rules else poly

    def restated(self, lemma: Lemma, poly: Poly) -> Lemma:
        """The lemma as another poly, which the equations show to be equal."""
        if lemma.poly == poly:
            return lemma
        self.equations.take_laws()
        if (zero := self.equations.vanishing(minus(poly, lemma.poly), 1)) is None:
            raise Rejected("two polys were not shown to be equal")
        return self.add(by.Total(((lemma.line, 1),), zero))

    def reduced(self, lemma: Lemma) -> Lemma:
        self.equations.take_laws()
        uses = self.equations.reduce(lemma.poly).uses
        zero = self.equations.rewriter.combined(negated(uses))
        return self.add(by.Total(((lemma.line, 1),), zero)) if uses else lemma

    def divided(self, quotient: Poly, divisor: Lemma, product: Lemma) -> Lemma:
        product = self.restated(product, self.atoms.times(quotient, divisor.poly))
        return self.add(by.Divide(quotient, divisor.line, product.line))

    def root(self, larger: Lemma, smaller: Poly, difference: Lemma, power: int = 2) -> Lemma:
        powers = (self.atoms.raised(poly, power) for poly in (larger.poly, smaller))
        difference = self.restated(difference, minus(*powers))
        return self.add(by.Root(larger.line, smaller, power, difference.line))

    def lagrange(
        self,
        left: Poly,
        right: Poly,
        labels: Sequence[Label],
        weight: Lemma | None = None,
        metric: by.Metric | None = None,
    ) -> Lemma:
        """⟨a, a⟩⟨b, b⟩ - ⟨a, b⟩², as half the sum of the squares of the a_i b_j - a_j b_i."""
        atoms, mirror = self.atoms, spares(labels, MIRROR)
        root = minus(atoms.joined(left, {}, right, mirror), atoms.joined(left, mirror, right, {}))
        both = [*mirror, *mirror.values()]
        square = self.add(by.Square(root, tuple((x, metric) for x in both) if metric else ()))
        if weight:
            square = self.joined(self.joined(square, weight), weight, None, mirror)
        return self.total((square if metric else self.summed(square, both), Fraction(1, 2)))

    def idea(self, poly: Poly, prove: Callable[[], Lemma], strict: bool = False) -> Idea:
        return Idea(self.plain(poly), prove, strict)

    def guess(self, idea: Idea) -> Idea:
        idea.is_a_guess = True
        return idea

    def known(self, lemma: Lemma) -> Idea:
        return self.idea(lemma.poly, lambda: lemma, lemma.strict)

    def realised(self, idea: Idea) -> Lemma:
        """An idea takes no part in its own proof, nor in any other once that has failed."""
        if idea.lemma is None:
            if not idea.is_usable:
                raise Rejected("an idea has no proof")
            idea.is_usable = False
            idea.lemma = self.restated(idea.prove(), idea.poly)
            idea.is_usable = True
        return idea.lemma
