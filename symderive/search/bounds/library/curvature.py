"""What is supposed of a convex, smooth or Lipschitz function, at the points where it is taken."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any

from symderive import terms as t
from symderive.kernel import scalars, signs
from symderive.kernel.algebra import constant, minus
from symderive.kernel.bounds import lines as by
from symderive.kernel.certificates import Rejected
from symderive.kernel.networks import Poly
from symderive.search.bounds.lemmas import Idea, Lemma
from symderive.search.bounds.library.base import Library

_LAWS: dict[str, tuple[Any, ...]] = {
    "convex": ("floor",),
    "strictly convex": ("floor",),
    "strongly convex": ("floor",),
    "concave": ("roof",),
    "smooth": ("roof", "floor", "slopes"),
    "Lipschitz": ("values",),
}


def curved(library: Library) -> Iterator[Lemma]:
    atoms, lemmas = library.atoms, library.lemmas
    for curvature in library.theory.supposed.constants:
        for law in _LAWS[curvature.kind]:
            for line in _between_points(library, curvature, law):
                if curvature.kind == "strictly convex":
                    step = minus(line.end, line.start)
                    apart = atoms.summed(atoms.times(step, step), atoms.axes(line.argument))
                    line = line._replace(nonzero=library.nonzero(step, apart))
                with suppress(Rejected):
                    yield lemmas.add(line)
        for call, point in _calls(library, curvature):
            yield from _at_one_point(library, curvature, call, point)


def _calls(library: Library, curvature: t.Curvature) -> list[tuple[t.Call, Poly]]:
    return [
        (term, library.terms[term.arguments[0]])
        for term in library.terms
        if isinstance(term, t.Call) and term.name.split(" ∂")[0] == curvature.function
        if len(term.arguments) == 1 and term.arguments[0] in library.terms
    ]


def _between_points(library: Library, curvature: t.Curvature, law: Any) -> Iterator[by.Curved]:
    calls = _calls(library, curvature)
    returns = next((x.shape for x, _ in calls if x.name == curvature.function), t.SCALAR)
    for (a,), (b,) in library.pairs([(point,) for _, point in calls]):
        shape = calls[0][0].arguments[0].shape
        for start, end in ((a, b), (b, a))[: 2 if law in ("floor", "roof") else 1]:
            yield by.Curved(curvature, law, shape, returns, start, end)


def _at_one_point(
    library: Library, curvature: t.Curvature, call: t.Call, point: Poly
) -> Iterator[Lemma]:
    shape, order = call.arguments[0].shape, call.name.count(" ∂")
    laws: tuple[Any, ...] = ((), ("steepness",), ("least bend", "most bend"), ())[min(order, 3)]
    along = library.theory.supposed.probes.get(shape.rows, constant(1))
    for law in laws:
        with suppress(Rejected):
            lemma = library.lemmas.add(by.Curved(curvature, law, shape, t.SCALAR, point, along))
            if order == 2 and shape.rows in library.theory.supposed.probes:
                library.keep(lemma, shape.rows)
            yield lemma


def through_third_points(library: Library) -> Iterator[Idea]:
    """The floor at one point lies below the roof at another, a step of 1/L away as well."""
    atoms, lemmas, stated = library.atoms, library.lemmas, library.theory.supposed.constants
    for smooth, convex in product(stated, stated):
        modulus = library.theory.supposed.constants[smooth]
        fits = smooth.kind == "smooth" and convex.kind.endswith("convex")
        if not (fits and smooth.function == convex.function and len(modulus) == 1):
            continue
        if not signs.is_nonzero(atoms, modulus):
            continue
        for line in _between_points(library, convex, "floor"):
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
