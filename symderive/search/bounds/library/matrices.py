"""Bounds from maxima, induced norms, eigenvalues and semidefinite matrices."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from symderive import terms as t
from symderive.kernel.bounds import lines as by
from symderive.kernel.certificates import Rejected
from symderive.kernel.extremes import EIGENVALUE, LARGEST
from symderive.kernel.labels import label
from symderive.kernel.networks import Factor
from symderive.search.bounds.lemmas import CUT, Idea, Lemma
from symderive.search.bounds.library.base import Library, distinct
from symderive.terms import ONE, Shape


def ceilings_of(library: Library, atom: Factor) -> list[by.Ceiling]:
    kind, detail = library.atoms.heads[atom[0]][:2]
    if kind == "norm" and isinstance(detail, tuple) and detail[0] == "2":
        return [by.Ceiling(atom[:2], 2, transposed) for transposed in (False, True)]
    powers = (1, 2) if kind == "norm" else (1,) * (kind in (LARGEST, EIGENVALUE))
    return [by.Ceiling(atom[:2], power) for power in powers]


def ceilings(library: Library) -> Iterator[Lemma]:
    for head, labels in list(library.atoms.made):
        kind, detail = library.atoms.heads[head][:2]
        for ceiling in ceilings_of(library, (head, labels, 1)):
            with suppress(Rejected):
                yield (lemma := library.lemmas.add(ceiling))
                if kind == EIGENVALUE and isinstance(detail, Shape):
                    library.keep(lemma, detail.rows)
                elif kind == "norm" and isinstance(detail, tuple) and detail[0] == "2":
                    library.keep(lemma, detail[1][not ceiling.transposed])


def keep_matrices(library: Library) -> None:
    """‖W‖²I - WᵀW, and the inverted matrices that are semidefinite, with their inverses."""
    atoms, lemmas, supposed = library.atoms, library.lemmas, library.theory.supposed
    inside = {m for poly in library.terms.values() for m in poly}
    symbols = [(x, term.shape) for term, x in library.terms.items() if isinstance(term, t.Symbol)]
    for poly, shape in distinct(x for x in (*library.roots(), *symbols) if _is_matrix(x[1])):
        total = atoms.summed(atoms.times(poly, poly), atoms.axes(shape))
        if not inside.issuperset(total):
            continue
        for matrix, (rows, columns) in ((poly, shape), (atoms.transposed(poly), shape[::-1])):
            if columns in supposed.probes:
                probe = atoms.transposed(supposed.probe(columns))
                each = lemmas.lagrange(matrix, probe, [atoms.column(columns)])
                library.keep(lemmas.summed(each, [atoms.row(rows)]), columns)
    for term, inverse in library.terms.items():
        size = term.shape.rows
        if (
            isinstance(term, t.Inverse)
            and size in supposed.probes
            and term.operand in library.terms
        ):
            matrix = library.terms[term.operand]
            with suppress(Rejected):
                if lemma := library.combining.plainly(supposed.form(matrix, size)):
                    library.squares.keep(metric := by.Metric(lemma.line, matrix, size))
                    root = atoms.product(inverse, supposed.probe(size), size)
                    square = lemmas.add(by.Square(root, ((atoms.row(size), metric),)))
                    square = lemmas.restated(square, supposed.form(inverse, size))
                    library.squares.keep(by.Metric(square.line, inverse, size))


def forms(library: Library) -> Iterator[Idea]:
    """Those at a sum of vectors, which no one monomial shows."""
    vectors = [(x, term.shape) for term, x in library.terms.items() if not term.shape.is_scalar]
    for metric in library.squares.metrics:
        along = label(CUT, library.atoms.sort(metric.size))
        sums = (x for x, shape in vectors if shape == (metric.size, ONE) and len(x) > 1)
        for vector in distinct(sums):
            root = library.atoms.renamed(vector, {library.atoms.row(metric.size): along})
            yield library.squares.form(root, along, metric)


def _is_matrix(shape: Shape) -> bool:
    return ONE not in shape
