"""The laws at the points that occur in a problem, and what follows from its hypotheses at once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from math import gcd, lcm
from typing import Any, TypeVar

from symderive import terms as t
from symderive.kernel import scalars, signs
from symderive.kernel.algebra import constant, minus, plus, scaled
from symderive.kernel.bounds import lines as by
from symderive.kernel.bounds.suppositions import PROBE
from symderive.kernel.certificates import Rejected
from symderive.kernel.extremes import EIGENVALUE, LARGEST
from symderive.kernel.factoring import factorise
from symderive.kernel.labels import Label, is_axis, label, sort_of
from symderive.kernel.networks import Factor, Monomial, Poly, Rational
from symderive.search.bounds.combining import Combining
from symderive.search.bounds.lemmas import CUT, MIRROR, Idea, Lemma, spares
from symderive.search.bounds.shapes import cuts_of, expanded, radical_part, variables
from symderive.search.bounds.squares import Squares
from symderive.terms import ONE, Property, Shape, Term

Item = TypeVar("Item")
_MOST = 8
_ALIGNED = CUT - 8
_LAWS: dict[str, tuple[Any, ...]] = {
    "convex": ("floor",),
    "strictly convex": ("floor",),
    "strongly convex": ("floor",),
    "concave": ("roof",),
    "smooth": ("roof", "floor", "slopes"),
    "Lipschitz": ("values",),
}


def _distinct(items: Iterable[Item]) -> list[Item]:
    found: list[Item] = []
    for item in items:
        if item not in found:
            found.append(item)
    return found[:_MOST]


class Library:
    """`prove` finds the lines for an idea that is only conjectured here."""

    def __init__(self, combining: Combining, prove: Callable[[Poly], Lemma]) -> None:
        self.combining, self.lemmas, self.atoms = combining, combining.lemmas, combining.atoms
        self.theory, self.prove = self.lemmas.theory, prove
        self.squares = Squares(combining, self.theory.claim.relation.is_strict)
        self.terms = dict(self.theory.lowering.done)
        combining.about = self.squares.about

    def gather(self) -> None:
        learn, known = self.combining.learn, self.lemmas.known
        supposed = list(self._supposed())
        learn(map(known, supposed))
        learn(self._written_squares())
        laws = [*self._ceilings(), *self._curved()]
        for source in (self._magnitudes, self._moments):
            learn(source())
        learn(map(known, (*laws, *self._terms_of_sums())))
        self._matrices()
        for lemma in (*supposed, *laws):
            with suppress(Rejected):
                learn(map(known, self._consequences(self.lemmas.reduced(lemma))))
        for source in (self._pairs_of_lengths, self._forms, self._through_third_points):
            learn(source())
        learn(self._tangents(self._exponents()))
        if self.theory.context.randoms:
            learn(self._averages())

    def _exponents(self) -> Iterator[Poly]:
        """What exp is taken of, and the logarithms: as written, and as the kernel splits them."""
        for term, poly in self.terms.items():
            if isinstance(term, t.Apply) and term.function in ("exp", "log"):
                yield poly if term.function == "log" else self.terms.get(term.operand, {})
        for head, labels in list(self.atoms.made):
            if (
                self.atoms.heads[head].kind == "log"
                and len(self.atoms.heads[head].arguments[0]) > 1
            ):
                yield self.atoms.network((head, labels, 1))

    def _conjecture(self, poly: Poly) -> Idea:
        return self.lemmas.idea(poly, partial(self.prove, poly))

    def _supposed(self) -> Iterator[Lemma]:
        lemmas = self.lemmas
        for place, supposition in enumerate(self.theory.supposed.known):
            lemma = lemmas.add(by.Supposed(place))
            if supposition.matrix:
                self.squares.keep(by.Metric(lemma.line, *supposition.matrix))
            yield lemma
        for fact in self.theory.lowering.presupposed:
            poly = self.terms.get(fact.term, {})
            if fact.property in (Property.POSITIVE, Property.NONNEGATIVE) and poly:
                with suppress(Rejected):
                    yield lemmas.evident(poly)

    def _magnitudes(self) -> Iterator[Idea]:
        """|u| ≥ ±u, and that what is 0 or 1, or ±1, or a sine, lies between those."""
        atoms, lemmas = self.atoms, self.lemmas
        for head, labels in list(atoms.made):
            kind, atom = atoms.heads[head].kind, atoms.network((head, labels, 1))
            if kind == "abs":
                (inside,) = atoms.arguments_of(head, labels)
                if not signs.base_sign(atoms, inside):
                    yield from self._between(atom, inside, lemmas.total)
            elif kind in ("sin", "cos"):
                yield from (self._conjecture(side(constant(1), atom)) for side in (plus, minus))
                yield self.squares.square(atom)
        for fact in self.theory.context.facts:
            poly = self.terms.get(self.theory.prepared(fact.term), {})
            if fact.property in (Property.BINARY, Property.SIGN):
                other = poly if fact.property is Property.BINARY else plus(constant(1), poly)
                yield from map(self.squares.square, (other, minus(constant(1), poly)))

    def _between(self, size: Poly, value: Poly, difference: Callable[[], Lemma]) -> Iterator[Idea]:
        """size ± value, given the difference of their squares."""
        lemmas = self.lemmas

        def prove(smaller: Poly) -> Lemma:
            return lemmas.root(lemmas.evident(size), smaller, difference())

        for smaller in (value, scaled(value, -1)):
            yield lemmas.idea(minus(size, smaller), partial(prove, smaller))

    def _roots(self) -> list[tuple[Poly, Shape]]:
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

    def _written_squares(self) -> Iterator[Idea]:
        for poly, _ in _distinct(root for root in self._roots() if len(root[0]) > 1):
            yield self.squares.square(poly)

    def _moments(self) -> Iterator[Idea]:
        """The mean of a square: of a deviation, of two together, and of one less its regression."""
        atoms, lemmas, moments = self.atoms, self.lemmas, self.theory.lowering.moments
        randoms: list[Term] = [x.operand for x in self.terms if isinstance(x, t.Expectation)]
        randoms += [x for x in self.terms if isinstance(x, t.Symbol) and x.name in moments.randoms]
        found = ((self.terms[x], x.shape) for x in randoms if x in self.terms)
        simple = _distinct(x for x in found if all(self._randomness(m) < 2 for m in x[0]))

        def averaged(root: Poly) -> Lemma:
            return lemmas.add(by.Average(lemmas.square(root).line))

        def centred(poly: Poly) -> Poly:
            return minus(poly, moments.expectation(poly))

        for poly, shape in simple:
            yield lemmas.known(averaged(centred(poly)))
            if shape.columns == ONE and shape.rows in self.theory.supposed.probes:
                along = atoms.times(centred(poly), self.theory.supposed.probe(shape.rows))
                self._keep(averaged(atoms.summed(along, atoms.axes(shape))), shape.rows)
        for (a, shape), (b, other) in combinations(simple[:4], 2):
            if shape == other:
                for side in (plus, minus):
                    yield lemmas.known(averaged(side(centred(a), centred(b))))
            for u, v in ((a, b), (centred(a), centred(b))) if shape == other == t.SCALAR else ():
                spread, shared = (moments.expectation(atoms.times(v, x)) for x in (v, u))
                rest = averaged(minus(atoms.times(spread, u), atoms.times(shared, v)))
                yield lemmas.known(self._cleared(rest) if rest.poly else rest)

    def _randomness(self, monomial: Monomial) -> Rational:
        atoms, randoms = self.atoms, self.theory.lowering.moments.randoms
        return sum(k for h, _, k in atoms.flat(monomial) if atoms.heads[h].names & randoms.keys())

    def _averages(self) -> Iterator[Idea]:
        lemmas, moments = self.lemmas, self.theory.lowering.moments

        def prove(idea: Idea) -> Lemma:
            return lemmas.add(by.Average(lemmas.realised(idea).line))

        for idea in list(self.combining.ideas):
            if not self.atoms.names_in(idea.poly).isdisjoint(moments.randoms):
                yield lemmas.idea(moments.expectation(idea.poly), partial(prove, idea), idea.strict)

    def _keep(self, lemma: Lemma, size: t.Size) -> None:
        self.squares.keep(self.squares.metric(lemma, size))

    def ceilings_of(self, atom: Factor) -> list[by.Ceiling]:
        kind, detail = self.atoms.heads[atom[0]][:2]
        if kind == "norm" and isinstance(detail, tuple) and detail[0] == "2":
            return [by.Ceiling(atom[:2], 2, transposed) for transposed in (False, True)]
        powers = (1, 2) if kind == "norm" else (1,) * (kind in (LARGEST, EIGENVALUE))
        return [by.Ceiling(atom[:2], power) for power in powers]

    def _ceilings(self) -> Iterator[Lemma]:
        for head, labels in list(self.atoms.made):
            kind, detail = self.atoms.heads[head][:2]
            for ceiling in self.ceilings_of((head, labels, 1)):
                with suppress(Rejected):
                    yield (lemma := self.lemmas.add(ceiling))
                    if kind == EIGENVALUE and isinstance(detail, Shape):
                        self._keep(lemma, detail.rows)
                    elif kind == "norm" and isinstance(detail, tuple) and detail[0] == "2":
                        self._keep(lemma, detail[1][not ceiling.transposed])

    def _terms_of_sums(self) -> Iterator[Lemma]:
        """A sum of what is never negative is at least each of its terms."""
        atoms, lemmas = self.atoms, self.lemmas
        polys = [self.theory.goal, *(one.poly for one in self.theory.supposed.known if one.source)]
        kinds = {atoms.heads[head].kind for head, labels in atoms.made if labels}
        kinds |= {atoms.heads[head].kind for head, _ in atoms.made} & {"norm", LARGEST}
        if not (any(map(atoms.free_labels, polys)) or kinds & {"abs", "norm", LARGEST}):
            return
        polys += [x for head, _ in atoms.made for x in atoms.heads[head].arguments]
        pieces = dict.fromkeys(piece for poly in polys for m in poly for piece, _ in m)
        terms = [
            (cut.left, cut.labels[0])
            for piece in pieces
            if atoms.summed_counts[piece] == 1 and signs.sign_of(atoms, {((piece, 1),): 1}) == 1
            for cut in cuts_of(atoms, piece)
            if cut.right == constant(1)
        ]
        for term, along in _distinct(terms):
            with suppress(Rejected):
                (other,) = spares([along], MIRROR).values()
                apart = lemmas.square(minus(constant(1), atoms.delta(along, other)))
                each = lemmas.evident(term)
                others = lemmas.summed(lemmas.joined(apart, each, None, {along: other}), [other])
                yield from (others, lemmas.product(others, each))

    def _matrices(self) -> None:
        """‖W‖²I - WᵀW, and the inverted matrices that are semidefinite, with their inverses."""
        atoms, lemmas, supposed = self.atoms, self.lemmas, self.theory.supposed
        inside = {m for poly in self.terms.values() for m in poly}
        symbols = [(x, term.shape) for term, x in self.terms.items() if isinstance(term, t.Symbol)]
        for poly, shape in _distinct(x for x in (*self._roots(), *symbols) if _is_matrix(x[1])):
            total = atoms.summed(atoms.times(poly, poly), atoms.axes(shape))
            if not inside.issuperset(total):
                continue
            for matrix, (rows, columns) in ((poly, shape), (atoms.transposed(poly), shape[::-1])):
                if columns in supposed.probes:
                    probe = atoms.transposed(supposed.probe(columns))
                    each = lemmas.lagrange(matrix, probe, [atoms.column(columns)])
                    self._keep(lemmas.summed(each, [atoms.row(rows)]), columns)
        for term, inverse in self.terms.items():
            size = term.shape.rows
            if (
                isinstance(term, t.Inverse)
                and size in supposed.probes
                and term.operand in self.terms
            ):
                matrix = self.terms[term.operand]
                with suppress(Rejected):
                    if lemma := self.combining.plainly(supposed.form(matrix, size)):
                        self.squares.keep(metric := by.Metric(lemma.line, matrix, size))
                        root = atoms.product(inverse, supposed.probe(size), size)
                        square = lemmas.add(by.Square(root, ((atoms.row(size), metric),)))
                        square = lemmas.restated(square, supposed.form(inverse, size))
                        self.squares.keep(by.Metric(square.line, inverse, size))

    def _forms(self) -> Iterator[Idea]:
        """Those at a sum of vectors, which no one monomial shows."""
        vectors = [(x, term.shape) for term, x in self.terms.items() if not term.shape.is_scalar]
        for metric in self.squares.metrics:
            along = label(CUT, self.atoms.sort(metric.size))
            sums = (x for x, shape in vectors if shape == (metric.size, ONE) and len(x) > 1)
            for vector in _distinct(sums):
                root = self.atoms.renamed(vector, {self.atoms.row(metric.size): along})
                yield self.squares.form(root, along, metric)

    def aligned(self, poly: Poly, block: int = _ALIGNED, axes: bool = False) -> Poly:
        """With the same names for its indices as any other poly has."""
        return self.atoms.renamed(poly, self._alignment(poly, block, axes))

    def _alignment(self, poly: Poly, block: int, axes: bool = False) -> dict[Label, Label]:
        labels = [x for x in variables(self.atoms, poly) if axes or not is_axis(x)]
        sorts = [sort_of(x) for x in labels]
        places = (sorts[:k].count(sort) for k, sort in enumerate(sorts))
        return {x: label(block - k, sort_of(x)) for x, k in zip(labels, places, strict=True)}

    def _pairs(self, items: Sequence[tuple[Poly, ...]]) -> Iterator[tuple[list[Poly], list[Poly]]]:
        """Each two, at the same indices and at different ones. An item's first poly has them."""

        def placed(item: tuple[Poly, ...], block: int) -> list[Poly]:
            renaming = self._alignment(item[0], block)
            return [self.atoms.renamed(poly, renaming) for poly in item]

        here = _distinct(placed(item, _ALIGNED) for item in items)
        yield from combinations(here, 2)
        for k, one in enumerate(here):
            for other in here[k:]:
                if self._alignment(one[0], _ALIGNED) and self._alignment(other[0], _ALIGNED):
                    yield one, placed(tuple(other), _ALIGNED - 4)

    def _pairs_of_lengths(self) -> Iterator[Idea]:
        atoms, lemmas = self.atoms, self.lemmas
        lengths: dict[tuple[str, Shape], list[tuple[Poly, Poly]]] = {}
        for term, poly in self.terms.items():
            is_absolute = isinstance(term, t.Apply) and term.function == "abs"
            if (is_absolute or isinstance(term, t.Norm)) and term.values[is_absolute] in self.terms:
                operand = term.values[is_absolute]
                kind = "abs" if is_absolute or operand.shape.is_scalar else term.values[1]
                kind = "F" if kind != "abs" and t.is_euclidean(term) else kind
                lengths.setdefault((kind, operand.shape), []).append((self.terms[operand], poly))
        for fact in self.theory.context.facts:
            vector = self.theory.prepared(fact.term)
            if fact.property is Property.UNIT_NORM and vector in self.terms:
                lengths.setdefault(("F", vector.shape), []).append(
                    (self.terms[vector], constant(1))
                )
        for (kind, shape), found in lengths.items():
            axes = atoms.axes(shape)
            for (u, length), (v, other) in self._pairs(found) if kind in ("F", "abs") else ():
                inner = atoms.summed(atoms.times(u, v), axes if kind == "F" else [])
                rest = partial(lemmas.lagrange, u, v, axes) if kind == "F" else lemmas.total
                yield from self._between(atoms.times(length, other), inner, rest)
            if kind == "2" and (probe := self.theory.supposed.probes.get(shape.columns)):
                squared = atoms.summed(atoms.times(probe, probe), [atoms.row(shape.columns)])
                for (u, length), (v, other) in combinations(_distinct(found), 2):
                    images = (atoms.product(x, probe, shape.columns) for x in (u, v))
                    inner = atoms.summed(atoms.times(*images), [atoms.row(shape.rows)])
                    if len(u) == len(v) == 1:
                        most = atoms.times(length, other, squared)
                        yield from (self._conjecture(side(most, inner)) for side in (plus, minus))
            yield from self._triangles(_distinct(found))
        # Only a product of two sums, or the root of one, is bounded by Lagrange's identity.
        is_quartic = any(
            sum(k for p, k in m if atoms.summed_counts[p]) > 1 for m in self.theory.goal
        )
        sums = [root for root in self._roots() if is_quartic and not root[1].is_scalar]
        for shape in _distinct(shape for _, shape in sums):
            roots = [(poly,) for poly, own in sums if own == shape]
            for (u,), (v,) in self._pairs(roots):
                if 2 < len(u) * len(v) + 1 <= 5:
                    yield self.squares.lagrange(u, v, tuple(atoms.axes(shape)))

    def _triangles(self, lengths: list[tuple[Poly, Poly]]) -> Iterator[Idea]:
        for sides in combinations(lengths, 3):
            (u, _), (v, _), (w, _) = sides
            if not all(plus(u, scaled(v, a), scaled(w, b)) for a, b in product((1, -1), repeat=2)):
                around = plus(*(length for _, length in sides))
                yield from (self._conjecture(minus(around, scaled(x, 2))) for _, x in sides)

    def _calls(self, curvature: t.Curvature) -> list[tuple[t.Call, Poly]]:
        return [
            (term, self.terms[term.arguments[0]])
            for term in self.terms
            if isinstance(term, t.Call) and term.name.split(" ∂")[0] == curvature.function
            if len(term.arguments) == 1 and term.arguments[0] in self.terms
        ]

    def _between_points(self, curvature: t.Curvature, law: Any) -> Iterator[by.Curved]:
        calls = self._calls(curvature)
        returns = next((x.shape for x, _ in calls if x.name == curvature.function), t.SCALAR)
        for (a,), (b,) in self._pairs([(point,) for _, point in calls]):
            shape = calls[0][0].arguments[0].shape
            for start, end in ((a, b), (b, a))[: 2 if law in ("floor", "roof") else 1]:
                yield by.Curved(curvature, law, shape, returns, start, end)

    def _curved(self) -> Iterator[Lemma]:
        atoms, lemmas = self.atoms, self.lemmas
        for curvature in self.theory.supposed.constants:
            for law in _LAWS[curvature.kind]:
                for line in self._between_points(curvature, law):
                    if curvature.kind == "strictly convex":
                        step = minus(line.end, line.start)
                        apart = atoms.summed(atoms.times(step, step), atoms.axes(line.argument))
                        line = line._replace(nonzero=self._nonzero(step, apart))
                    with suppress(Rejected):
                        yield lemmas.add(line)
            for call, point in self._calls(curvature):
                yield from self._at_one_point(curvature, call, point)

    def _at_one_point(self, curvature: t.Curvature, call: t.Call, point: Poly) -> Iterator[Lemma]:
        shape, order = call.arguments[0].shape, call.name.count(" ∂")
        laws: tuple[Any, ...] = ((), ("steepness",), ("least bend", "most bend"), ())[min(order, 3)]
        along = self.theory.supposed.probes.get(shape.rows, constant(1))
        for law in laws:
            with suppress(Rejected):
                lemma = self.lemmas.add(by.Curved(curvature, law, shape, t.SCALAR, point, along))
                if order == 2 and shape.rows in self.theory.supposed.probes:
                    self._keep(lemma, shape.rows)
                yield lemma

    def _through_third_points(self) -> Iterator[Idea]:
        """The floor at one point lies below the roof at another, a step of 1/L away as well."""
        atoms, lemmas, stated = self.atoms, self.lemmas, self.theory.supposed.constants
        for smooth, convex in product(stated, stated):
            modulus = self.theory.supposed.constants[smooth]
            fits = smooth.kind == "smooth" and convex.kind.endswith("convex")
            if not (fits and smooth.function == convex.function and len(modulus) == 1):
                continue
            if not signs.is_nonzero(atoms, modulus):
                continue
            for line in self._between_points(convex, "floor"):
                detail = f"{convex.function} ∂0", line.argument, line.argument
                a, b = (
                    atoms.network(atoms.whole("call", detail, [x], atoms.axes(line.argument)))
                    for x in (line.start, line.end)
                )
                with suppress(Rejected):
                    step = atoms.times(minus(b, a), scalars.reciprocal(atoms, modulus))
                    third = minus(line.end, step)
                    floor = lemmas.add(line._replace(end=third))
                    roof = line._replace(curvature=smooth, law="roof", start=line.end, end=third)
                    yield lemmas.known(lemmas.total((floor, 1), (lemmas.add(roof), 1)))

    def _nonzero(self, value: Poly, square: Poly) -> int | None:
        """A line that shows the square to be positive, if that may matter."""
        if not (self.squares.strict and value):
            return None
        known = self.combining.signed(square)
        if not (known and known.lemma.strict) and (known := self.combining.signed(value)):
            known = known._replace(lemma=self.lemmas.product(known.lemma, known.lemma))
        is_shown = known and known.lemma.strict and known.lemma.poly == square
        return known.lemma.line if known and is_shown else None

    def tangent(self, exponent: Poly, order: int = 1) -> Lemma:
        nonzero = self._nonzero(exponent, self.atoms.times(exponent, exponent))
        return self.lemmas.add(by.Tangent(exponent, order, nonzero))

    def _tangents(self, exponents: Iterable[Poly]) -> Iterator[Idea]:
        """Those of exp at 0 and at each exponent, as seen from each other."""
        lemmas, found = self.lemmas, _distinct(self.aligned(x, axes=True) for x in exponents if x)
        found += [
            side(a, b)
            for (k, a), (_, b) in combinations(enumerate(found), 2)
            for side in (minus, plus)[: 1 + (k < 2)]
        ]
        for exponent in (side for x in found if x for side in (x, scaled(x, -1))):
            with suppress(Rejected):
                yield lemmas.guess(lemmas.known(self.tangent(exponent)))

    def logarithmic_unit(self, poly: Poly) -> Fraction | None:
        """What the poly is divided by to make the weights of its logarithms whole."""
        atoms = self.atoms
        weights = [c for m, c in poly.items() if atoms.kind(atoms.lone({m: 1})) == "log"]
        if not weights:
            return None
        return Fraction(
            gcd(*(c.numerator for c in weights)), lcm(*(c.denominator for c in weights))
        )

    def _consequences(self, lemma: Lemma) -> Iterator[Lemma]:
        """The hypothesis without its denominators, squared, and without its logarithms."""
        lemmas, atoms = self.lemmas, self.atoms
        if len(lemma.poly) < 2:
            return
        yield (lemma := self._cleared(lemma))
        if unit := self.logarithmic_unit(lemma.poly):
            tangent = self.tangent(scaled(lemma.poly, 1 / unit))
            yield self._cleared(lemmas.reduced(lemmas.total((lemma, 1 / unit), (tangent, 1))))
        elif (radical := radical_part(atoms, lemma.poly)) or self._bounds_a_sum(lemma.poly):
            flipped = minus(lemma.poly, scaled(radical, 2))
            unsigned = plus(*({m: c if c > 0 else -c} for m, c in lemma.poly.items()))
            for conjugate in _distinct([unsigned, flipped]):
                if known := self.combining.signed(conjugate):
                    yield lemmas.product(lemma, known.lemma)
                    return

    def _bounds_a_sum(self, poly: Poly) -> bool:
        """Of unknown sign, as an inner product is, whose square Lagrange's identity bounds."""
        atoms = self.atoms
        sums = [m for m in poly if any(atoms.summed_counts[piece] for piece, _ in m)]
        is_plain = len(poly) == 2 and len(sums) == 1 and PROBE not in atoms.names_in(poly)
        return is_plain and poly[sums[0]] > 0 and not self.combining.of_monomial(sums[0], False)

    def products_for(self, goal: Poly) -> Iterator[Idea]:
        """Each idea times each short one about numbers in the goal, such as 1 - t."""
        atoms, lemmas = self.atoms, self.lemmas
        ideas = [x for x in self.combining.ideas if len(x.poly) > 1 and not x.is_a_guess]
        heads = {factor[0] for factor in atoms.factors_in(goal)}

        def prove(*factors: Idea) -> Lemma:
            return lemmas.product(*map(lemmas.realised, factors))

        for short in ideas:
            inside = atoms.factors_in(short.poly)
            if len(short.poly) == 2 and all(f[0] in heads and not f[1] for f in inside):
                for idea in ideas[: 2 * _MOST]:
                    poly, strict = atoms.times(short.poly, idea.poly), short.strict and idea.strict
                    yield lemmas.guess(lemmas.idea(poly, partial(prove, short, idea), strict))

    def _cleared(self, lemma: Lemma) -> Lemma:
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
                return self._cleared(lemmas.divided(rest, known.lemma, lemma))
        return lemma


def _is_matrix(shape: Shape) -> bool:
    return ONE not in shape
