"""The means of what is never negative."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from symderive import terms as t
from symderive.kernel.algebra import minus, plus
from symderive.kernel.bounds import lines as by
from symderive.kernel.networks import Monomial, Poly, Rational
from symderive.search.bounds.lemmas import Idea, Lemma
from symderive.search.bounds.library.base import Library, distinct
from symderive.terms import ONE, Term


def mean_squares(library: Library) -> Iterator[Idea]:
    """The mean of a square: of a deviation, of two together, and of one less its regression."""
    atoms, lemmas, moments = library.atoms, library.lemmas, library.theory.lowering.moments
    randoms: list[Term] = [x.operand for x in library.terms if isinstance(x, t.Expectation)]
    randoms += [x for x in library.terms if isinstance(x, t.Symbol) and x.name in moments.randoms]
    found = ((library.terms[x], x.shape) for x in randoms if x in library.terms)
    simple = distinct(x for x in found if all(_randomness(library, m) < 2 for m in x[0]))

    def averaged(root: Poly) -> Lemma:
        return lemmas.add(by.Average(lemmas.square(root).line))

    def centred(poly: Poly) -> Poly:
        return minus(poly, moments.expectation(poly))

    for poly, shape in simple:
        yield lemmas.known(averaged(centred(poly)))
        if shape.columns == ONE and shape.rows in library.theory.supposed.probes:
            along = atoms.times(centred(poly), library.theory.supposed.probe(shape.rows))
            library.keep(averaged(atoms.summed(along, atoms.axes(shape))), shape.rows)
    for (a, shape), (b, other) in combinations(simple[:4], 2):
        if shape == other:
            for side in (plus, minus):
                yield lemmas.known(averaged(side(centred(a), centred(b))))
        for u, v in ((a, b), (centred(a), centred(b))) if shape == other == t.SCALAR else ():
            spread, shared = (moments.expectation(atoms.times(v, x)) for x in (v, u))
            rest = averaged(minus(atoms.times(spread, u), atoms.times(shared, v)))
            yield lemmas.known(library.cleared(rest) if rest.poly else rest)


def _randomness(library: Library, monomial: Monomial) -> Rational:
    atoms, randoms = library.atoms, library.theory.lowering.moments.randoms
    return sum(k for h, _, k in atoms.flat(monomial) if atoms.heads[h].names & randoms.keys())


def averages(library: Library) -> Iterator[Idea]:
    lemmas, moments = library.lemmas, library.theory.lowering.moments

    def prove(idea: Idea) -> Lemma:
        return lemmas.add(by.Average(lemmas.realised(idea).line))

    for idea in list(library.combining.ideas):
        if not library.atoms.names_in(idea.poly).isdisjoint(moments.randoms):
            yield lemmas.idea(moments.expectation(idea.poly), partial(prove, idea), idea.strict)
