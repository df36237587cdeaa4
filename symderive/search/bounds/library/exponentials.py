"""The tangents of exp, at the exponents and logarithms that occur."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from math import gcd, lcm

from symderive import terms as t
from symderive.kernel.algebra import minus, plus, scaled
from symderive.kernel.certificates import Rejected
from symderive.kernel.networks import Poly
from symderive.search.bounds.lemmas import Idea
from symderive.search.bounds.library.base import Library, distinct


def exponents(library: Library) -> Iterator[Poly]:
    """What exp is taken of, and the logarithms: as written, and as the kernel splits them."""
    for term, poly in library.terms.items():
        if isinstance(term, t.Apply) and term.function in ("exp", "log"):
            yield poly if term.function == "log" else library.terms.get(term.operand, {})
    for head, labels in list(library.atoms.made):
        if (
            library.atoms.heads[head].kind == "log"
            and len(library.atoms.heads[head].arguments[0]) > 1
        ):
            yield library.atoms.network((head, labels, 1))


def tangents(library: Library, exponents: Iterable[Poly]) -> Iterator[Idea]:
    """Those of exp at 0 and at each exponent, as seen from each other."""
    lemmas, found = library.lemmas, distinct(library.aligned(x, axes=True) for x in exponents if x)
    found += [
        side(a, b)
        for (k, a), (_, b) in combinations(enumerate(found), 2)
        for side in (minus, plus)[: 1 + (k < 2)]
    ]
    for exponent in (side for x in found if x for side in (x, scaled(x, -1))):
        with suppress(Rejected):
            yield lemmas.guess(lemmas.known(library.tangent(exponent)))


def logarithmic_unit(library: Library, poly: Poly) -> Fraction | None:
    """What the poly is divided by to make the weights of its logarithms whole."""
    atoms = library.atoms
    weights = [c for m, c in poly.items() if atoms.kind(atoms.lone({m: 1})) == "log"]
    if not weights:
        return None
    return Fraction(gcd(*(c.numerator for c in weights)), lcm(*(c.denominator for c in weights)))
