"""Bounds on absolute values, squares, sums and the lengths of vectors."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, product

from symderive import terms as t
from symderive.kernel import signs
from symderive.kernel.algebra import constant, minus, plus, scaled
from symderive.kernel.certificates import Rejected
from symderive.kernel.extremes import LARGEST
from symderive.kernel.networks import Poly
from symderive.search.bounds.lemmas import MIRROR, Idea, Lemma, spares
from symderive.search.bounds.library.base import Library, distinct
from symderive.search.bounds.shapes import cuts_of
from symderive.terms import Property, Shape


def magnitudes(library: Library) -> Iterator[Idea]:
    """|u| ≥ ±u, and that what is 0 or 1, or ±1, or a sine, lies between those."""
    atoms, lemmas = library.atoms, library.lemmas
    for head, labels in list(atoms.made):
        kind, atom = atoms.heads[head].kind, atoms.network((head, labels, 1))
        if kind == "abs":
            (inside,) = atoms.arguments_of(head, labels)
            if not signs.base_sign(atoms, inside):
                yield from library.between(atom, inside, lemmas.total)
        elif kind in ("sin", "cos"):
            yield from (library.conjecture(side(constant(1), atom)) for side in (plus, minus))
            yield library.squares.square(atom)
    for fact in library.theory.context.facts:
        poly = library.terms.get(library.theory.prepared(fact.term), {})
        if fact.property in (Property.BINARY, Property.SIGN):
            other = poly if fact.property is Property.BINARY else plus(constant(1), poly)
            yield from map(library.squares.square, (other, minus(constant(1), poly)))


def written_squares(library: Library) -> Iterator[Idea]:
    for poly, _ in distinct(root for root in library.roots() if len(root[0]) > 1):
        yield library.squares.square(poly)


def terms_of_sums(library: Library) -> Iterator[Lemma]:
    """A sum of what is never negative is at least each of its terms."""
    atoms, lemmas = library.atoms, library.lemmas
    polys = [
        library.theory.goal,
        *(one.poly for one in library.theory.supposed.known if one.source),
    ]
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
    for term, along in distinct(terms):
        with suppress(Rejected):
            (other,) = spares([along], MIRROR).values()
            apart = lemmas.square(minus(constant(1), atoms.delta(along, other)))
            each = lemmas.evident(term)
            others = lemmas.summed(lemmas.joined(apart, each, None, {along: other}), [other])
            yield from (others, lemmas.product(others, each))


def pairs_of_lengths(library: Library) -> Iterator[Idea]:
    atoms, lemmas = library.atoms, library.lemmas
    lengths: dict[tuple[str, Shape], list[tuple[Poly, Poly]]] = {}
    for term, poly in library.terms.items():
        is_absolute = isinstance(term, t.Apply) and term.function == "abs"
        if (is_absolute or isinstance(term, t.Norm)) and term.values[is_absolute] in library.terms:
            operand = term.values[is_absolute]
            kind = "abs" if is_absolute or operand.shape.is_scalar else term.values[1]
            kind = "F" if kind != "abs" and t.is_euclidean(term) else kind
            lengths.setdefault((kind, operand.shape), []).append((library.terms[operand], poly))
    for fact in library.theory.context.facts:
        vector = library.theory.prepared(fact.term)
        if fact.property is Property.UNIT_NORM and vector in library.terms:
            lengths.setdefault(("F", vector.shape), []).append((library.terms[vector], constant(1)))
    for (kind, shape), found in lengths.items():
        axes = atoms.axes(shape)
        for (u, length), (v, other) in library.pairs(found) if kind in ("F", "abs") else ():
            inner = atoms.summed(atoms.times(u, v), axes if kind == "F" else [])
            rest = partial(lemmas.lagrange, u, v, axes) if kind == "F" else lemmas.total
            yield from library.between(atoms.times(length, other), inner, rest)
        if kind == "2" and (probe := library.theory.supposed.probes.get(shape.columns)):
            squared = atoms.summed(atoms.times(probe, probe), [atoms.row(shape.columns)])
            for (u, length), (v, other) in combinations(distinct(found), 2):
                images = (atoms.product(x, probe, shape.columns) for x in (u, v))
                inner = atoms.summed(atoms.times(*images), [atoms.row(shape.rows)])
                if len(u) == len(v) == 1:
                    most = atoms.times(length, other, squared)
                    yield from (library.conjecture(side(most, inner)) for side in (plus, minus))
        yield from _triangles(library, distinct(found))
    # Only a product of two sums, or the root of one, is bounded by Lagrange's identity.
    is_quartic = any(
        sum(k for p, k in m if atoms.summed_counts[p]) > 1 for m in library.theory.goal
    )
    sums = [root for root in library.roots() if is_quartic and not root[1].is_scalar]
    for shape in distinct(shape for _, shape in sums):
        roots = [(poly,) for poly, own in sums if own == shape]
        for (u,), (v,) in library.pairs(roots):
            if 2 < len(u) * len(v) + 1 <= 5:
                yield library.squares.lagrange(u, v, tuple(atoms.axes(shape)))


def _triangles(library: Library, lengths: list[tuple[Poly, Poly]]) -> Iterator[Idea]:
    for sides in combinations(lengths, 3):
        (u, _), (v, _), (w, _) = sides
        if not all(plus(u, scaled(v, a), scaled(w, b)) for a, b in product((1, -1), repeat=2)):
            around = plus(*(length for _, length in sides))
            yield from (library.conjecture(minus(around, scaled(x, 2))) for _, x in sides)
