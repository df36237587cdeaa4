"""Sums of squares that bear on a monomial: plain, and through the semidefinite matrices at hand."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, product

from symderive.kernel import matrices, scalars, signs
from symderive.kernel.algebra import constant, minus, plus, scaled
from symderive.kernel.atoms import Atoms
from symderive.kernel.bounds import lines as by
from symderive.kernel.certificates import Rejected
from symderive.kernel.labels import JOINT, Label, label, sort_of
from symderive.kernel.networks import Monomial, Poly, Rational
from symderive.search.bounds.combining import Combining
from symderive.search.bounds.lemmas import CUT, Idea, Lemma
from symderive.search.bounds.shapes import by_degree, cuts_of, mirror_halves
from symderive.terms import Size

_MOST_HALVES = 10


def _degree(atoms: Atoms, poly: Poly) -> Rational:
    return sum(max(power, -power) for _, _, power in atoms.factors_in(poly))


class Squares:
    """With `strict`, it is worth finding out which squares are positive."""

    def __init__(self, combining: Combining, strict: bool) -> None:
        self.combining, self.lemmas, self.atoms = combining, combining.lemmas, combining.atoms
        self.strict = strict
        self.metrics: list[by.Metric] = []
        self._about: dict[tuple[int, int], list[Idea]] = {}

    def metric(self, lemma: Lemma, size: Size) -> by.Metric | None:
        """The matrix of a lemma about the probe. It is kept for later squares."""
        atoms = self.atoms
        probe = atoms.factors_in(self.lemmas.theory.supposed.probe(size))
        head = next(factor[0] for factor in probe if atoms.kind(factor) == "symbol")
        parts = by_degree(atoms, lemma.poly, head, size)
        if parts is None or parts[0] or parts[1] or not parts[2]:
            return None
        matrix = scaled(plus(parts[2], atoms.transposed(parts[2])), scalars.HALF)
        return by.Metric(lemma.line, matrix, size)

    def keep(self, metric: by.Metric | None) -> None:
        if metric and all(metric.matrix != other.matrix for other in self.metrics):
            self.metrics.append(metric)
            self._about.clear()

    def _applied(self, matrix: Poly, vector: Poly, along: Label) -> Poly:
        atoms, joint = self.atoms, label(JOINT, sort_of(along))
        size = atoms.sizes[sort_of(along)]
        ends = {atoms.row(size): along, atoms.column(size): joint}
        return atoms.joined(matrix, ends, vector, {along: joint})

    def inner(self, left: Poly, right: Poly, along: Label, metric: by.Metric) -> Poly:
        image = self._applied(metric.matrix, right, along)
        return self.atoms.summed(self.atoms.times(left, image), [along])

    def form(self, root: Poly, along: Label, metric: by.Metric) -> Idea:
        atoms, lemmas = self.atoms, self.lemmas
        line = by.Square(root, ((along, metric),))
        is_definite = self.strict and (
            lemmas.draft.bounds.of(metric.line).strict
            or matrices.is_invertible(atoms, metric.matrix, metric.size)
        )
        if is_definite:
            plain = atoms.summed(atoms.times(root, root), [along])
            known = self.combining.signed(plain)
            if known and known.sign == 1 and known.lemma.strict:
                return lemmas.known(lemmas.add(line._replace(nonzero=known.lemma.line)))
        return lemmas.idea(self.inner(root, root, along, metric), partial(lemmas.add, line))

    def square(self, root: Poly) -> Idea:
        return self.lemmas.idea(self.atoms.times(root, root), partial(self.lemmas.square, root))

    def lagrange(
        self, left: Poly, right: Poly, labels: tuple[Label, ...], weight: Lemma | None = None
    ) -> Idea:
        atoms, scale = self.atoms, weight.poly if weight else constant(1)
        pairs = (left, left), (right, right), (left, right)
        a, b, c = (atoms.summed(atoms.times(scale, *pair), labels) for pair in pairs)
        gap = minus(atoms.times(a, b), atoms.times(c, c))
        return self.lemmas.idea(gap, partial(self.lemmas.lagrange, left, right, labels, weight))

    def about(self, monomial: Monomial, thorough: bool) -> Iterator[Idea]:
        for piece, power in monomial:
            for level in (0, 1, 2)[: 1 + thorough + (thorough and power > 1)]:
                if (piece, level) not in self._about:
                    self._about[piece, level] = []
                    make = (self._mirrored, self._crossed, self._products)[level]
                    with suppress(Rejected):
                        self._about[piece, level] = [idea for idea in make(piece) if idea.poly]
                yield from self._about.get((piece, level), ())

    def _metrics_near(self, monomials: list[Monomial]) -> list[by.Metric]:
        atoms = self.atoms
        heads = {factor[0] for factor in atoms.factors_in(monomials)}
        for head in sorted(heads):
            if atoms.heads[head].kind == "inverse":
                heads |= {factor[0] for factor in atoms.factors_in(atoms.heads[head].arguments[0])}
        return [
            metric
            for metric in self.metrics
            if any(f[0] in heads and f[0] and f[1] for f in atoms.factors_in(metric.matrix))
        ]

    def _mirrored(self, piece: int) -> Iterator[Idea]:
        """The squares that may be the piece itself."""
        atoms = self.atoms
        halves = list(mirror_halves(atoms, piece))
        # Equations may have shortened a square, as they do ‖Hv‖² for a projection H.
        if not halves and self._is_rewritten(piece):
            halves = [cut for cut in cuts_of(atoms, piece) if cut.right != constant(1)]
        yield from (self.square(cut.left) for cut in halves)
        near = self._metrics_near([((piece, 1),)])
        for metric in near:
            along = label(CUT, atoms.sort(metric.size))
            other = label(CUT - 1, atoms.sort(metric.size))
            yield self.form(atoms.delta(along, other), along, metric)
            for cut in cuts_of(atoms, piece):
                for x in (
                    cut.labels
                    if _degree(self.atoms, cut.left) <= _degree(self.atoms, cut.right)
                    else ()
                ):
                    if sort_of(x) == sort_of(along):
                        yield self.form(cut.left, x, metric)
        for first, second in combinations(near if self._is_trace(piece) else (), 2):
            if first.size == second.size:
                yield self._trace(first, second)

    def _is_rewritten(self, piece: int) -> bool:
        atoms = self.atoms
        own = {head for head, labels, _ in atoms.pieces[piece] if len(labels) > 1}
        return any(factor[0] in own for law in atoms.laws for factor in atoms.factors_in(law.poly))

    def _is_trace(self, piece: int) -> bool:
        return all(len(labels) > 1 for _, labels, _ in self.atoms.pieces[piece])

    def _trace(self, first: by.Metric, second: by.Metric) -> Idea:
        atoms, size = self.atoms, first.size
        a, b = (label(CUT - k, atoms.sort(size)) for k in (0, 1))
        line = by.Square(atoms.delta(a, b), ((a, first), (b, second)))
        poly = atoms.trace(atoms.product(first.matrix, second.matrix, size), size)
        return self.lemmas.idea(poly, partial(self.lemmas.add, line))

    def _crossed(self, piece: int) -> Iterator[Idea]:
        """The squares whose cross term is the piece, or if it is a square, what bounds that."""
        halves, done = list(mirror_halves(self.atoms, piece)), []
        for half in halves:
            inner = [one for one, _ in next(iter(half.left)) if self.atoms.summed_counts[one]]
            yield from (
                idea for one in inner if half.left == half.right for idea in self._products(one)
            )
        for left, right, _ in () if halves else cuts_of(self.atoms, piece):
            if left != right and (right, left) not in done:
                done.append((left, right))
                roots = (combine(left, right) for combine in (plus, minus))
                yield from map(self.lemmas.guess, map(self.square, roots))

    def _products(self, piece: int) -> Iterator[Idea]:
        """What bounds the square of the piece, with a half that is never negative as a weight."""
        atoms, done = self.atoms, []
        for left, right, labels in cuts_of(atoms, piece):
            if left != right and (right, left) not in done:
                done.append((left, right))
                yield self.lagrange(left, right, labels)
            if right != constant(1) and signs.sign_of(atoms, right) == 1:
                yield self.lagrange(left, constant(1), labels, self.lemmas.evident(right))
        yield from self._through_metrics(piece)

    def _through_metrics(self, piece: int) -> Iterator[Idea]:
        """(aᵀMb)² ≤ aᵀMa · bᵀMb, where Mb may also be written as one vector."""
        atoms, lemmas = self.atoms, self.lemmas
        for metric in self.metrics:
            along = label(CUT, atoms.sort(metric.size))
            halves = [x.left for x in cuts_of(atoms, piece) if x.labels == (along,)]
            inverse = matrices.inverted(atoms, metric.matrix, metric.size) or {}
            images = [self._applied(inverse, half, along) for half in halves]
            for left in halves:
                for right in (*halves, *images):
                    cross = self.inner(left, right, along, metric)
                    if lemmas.plain(cross) == {((piece, 1),): 1}:
                        a, b = (self.inner(x, x, along, metric) for x in (left, right))
                        gap = minus(atoms.times(a, b), atoms.times(cross, cross))
                        proof = partial(lemmas.lagrange, left, right, [along], None, metric)
                        yield lemmas.idea(gap, proof)

    def of_pairs(self, goal: Poly) -> Iterator[Idea]:
        """The squares of the sums and differences of halves from anywhere in the goal."""
        atoms = self.atoms
        halves: list[tuple[Poly, tuple[Label, ...]]] = []
        for piece in dict.fromkeys(piece for monomial in goal for piece, _ in monomial):
            for left, right, labels in cuts_of(atoms, piece):
                if len(labels) == 1 and right != constant(1) and (left, labels) not in halves:
                    halves.append((left, labels))
        near = self._metrics_near(list(goal))
        # vᵀ(XᵀX)⁻¹v is also the square of X(XᵀX)⁻¹v.
        for (half, (along,)), metric in product(list(halves), near):
            is_solved = any(atoms.kind(f) == "inverse" for f in atoms.factors_in(half))
            if is_solved and atoms.sort(metric.size) == sort_of(along):
                for piece in {p: None for m in self.inner(half, half, along, metric) for p, _ in m}:
                    exact = (x for x in mirror_halves(atoms, piece) if x.left == x.right)
                    found = ((x.left, x.labels) for x in exact if len(x.labels) == 1)
                    halves += [half for half in found if half not in halves]
        halves.sort(key=lambda half: len(atoms.factors_in(half[0])))
        roots = [
            (side(a, b), along)
            for (a, (along,)), (b, other) in combinations(halves[:_MOST_HALVES], 2)
            for side in (minus, plus) * (other == (along,))
        ]
        roots += [
            (self._applied(metric.matrix, half, along), along)
            for (half, (along,)), metric in product(halves[:1], near)
            if len(metric.matrix) > 1 and atoms.sort(metric.size) == sort_of(along)
        ]
        for root, along in roots:
            fitting = (one for one in near if atoms.sort(one.size) == sort_of(along))
            ideas = (self.square(root), *(self.form(root, along, metric) for metric in fitting))
            yield from map(self.lemmas.guess, ideas)
