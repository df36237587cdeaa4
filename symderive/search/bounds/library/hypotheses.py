"""The hypotheses, what follows from each at once, and their products."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symderive.kernel.algebra import minus, plus, scaled
from symderive.kernel.bounds import lines as by
from symderive.kernel.bounds.suppositions import PROBE
from symderive.kernel.certificates import Rejected
from symderive.kernel.networks import Poly
from symderive.search.bounds.lemmas import Idea, Lemma
from symderive.search.bounds.library.base import MOST, Library, distinct
from symderive.search.bounds.library.exponentials import logarithmic_unit
from symderive.search.bounds.shapes import radical_part
from symderive.terms import Property


def supposed(library: Library) -> Iterator[Lemma]:
    lemmas = library.lemmas
    for place, supposition in enumerate(library.theory.supposed.known):
        lemma = lemmas.add(by.Supposed(place))
        if supposition.matrix:
            library.squares.keep(by.Metric(lemma.line, *supposition.matrix))
        yield lemma
    for fact in library.theory.lowering.presupposed:
        poly = library.terms.get(fact.term, {})
        if fact.property in (Property.POSITIVE, Property.NONNEGATIVE) and poly:
            with suppress(Rejected):
                yield lemmas.evident(poly)


def consequences(library: Library, lemma: Lemma) -> Iterator[Lemma]:
    """The hypothesis without its denominators, squared, and without its logarithms."""
    lemmas, atoms = library.lemmas, library.atoms
    if len(lemma.poly) < 2:
        return
    yield (lemma := library.cleared(lemma))
    if unit := logarithmic_unit(library, lemma.poly):
        tangent = library.tangent(scaled(lemma.poly, 1 / unit))
        yield library.cleared(lemmas.reduced(lemmas.total((lemma, 1 / unit), (tangent, 1))))
    elif (radical := radical_part(atoms, lemma.poly)) or _bounds_a_sum(library, lemma.poly):
        flipped = minus(lemma.poly, scaled(radical, 2))
        unsigned = plus(*({m: c if c > 0 else -c} for m, c in lemma.poly.items()))
        for conjugate in distinct([unsigned, flipped]):
            if known := library.combining.signed(conjugate):
                yield lemmas.product(lemma, known.lemma)
                return


def _bounds_a_sum(library: Library, poly: Poly) -> bool:
    """Of unknown sign, as an inner product is, whose square Lagrange's identity bounds."""
    atoms = library.atoms
    sums = [m for m in poly if any(atoms.summed_counts[piece] for piece, _ in m)]
    is_plain = len(poly) == 2 and len(sums) == 1 and PROBE not in atoms.names_in(poly)
    return is_plain and poly[sums[0]] > 0 and not library.combining.of_monomial(sums[0], False)


def products_for(library: Library, goal: Poly) -> Iterator[Idea]:
    """Each idea times each short one about numbers in the goal, such as 1 - t."""
    atoms, lemmas = library.atoms, library.lemmas
    ideas = [x for x in library.combining.ideas if len(x.poly) > 1 and not x.is_a_guess]
    heads = {factor[0] for factor in atoms.factors_in(goal)}

    def prove(*factors: Idea) -> Lemma:
        return lemmas.product(*map(lemmas.realised, factors))

    for short in ideas:
        inside = atoms.factors_in(short.poly)
        if len(short.poly) == 2 and all(f[0] in heads and not f[1] for f in inside):
            for idea in ideas[: 2 * MOST]:
                poly, strict = atoms.times(short.poly, idea.poly), short.strict and idea.strict
                yield lemmas.guess(lemmas.idea(poly, partial(prove, short, idea), strict))
