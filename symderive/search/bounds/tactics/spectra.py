"""Trades that bound a maximum, an induced norm or an eigenvalue."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

from symderive import terms as t
from symderive.kernel import scalars, signs
from symderive.kernel.algebra import merged, minus, scaled
from symderive.kernel.bounds import laws
from symderive.kernel.bounds import lines as by
from symderive.kernel.bounds.suppositions import PROBE
from symderive.kernel.certificates import Rejected
from symderive.kernel.extremes import EIGENVALUE
from symderive.kernel.labels import is_axis
from symderive.kernel.networks import Poly
from symderive.search.bounds.lemmas import Lemma
from symderive.search.bounds.library.matrices import ceilings_of
from symderive.search.bounds.tactics.goals import Attempts, Goals

_MARGIN = Fraction(1, 2**20)


def of_an_eigenvalue(goals: Goals, poly: Poly) -> Lemma | None:
    if len(poly) > 1 or all(
        goals.atoms.kind(f) != EIGENVALUE for f in goals.atoms.factors_in(poly)
    ):
        return None
    with suppress(Rejected):
        for strict in (True, False):
            for tactic in (by_supremum, by_length):
                if lemma := next(filter(None, tactic(goals, poly, strict, 0)), None):
                    return goals.lemmas.restated(lemma, poly)
    return None


def by_supremum(goals: Goals, goal: Poly, strict: bool, depth: int) -> Attempts:
    """What is above each entry is above the largest."""
    atoms, lemmas = goals.atoms, goals.lemmas
    for monomial, coefficient in goal.items():
        for piece, power in monomial if coefficient < 0 else ():
            atom = atoms.pieces[piece][0]
            if atoms.summed_counts[piece] or any(map(is_axis, atom[1])):
                continue
            for ceiling in ceilings_of(goals.library, atom):
                weight = {merged(monomial, ((piece, power),), -1): -coefficient}
                if ceiling.power != power or not signs.is_positive(atoms, weight):
                    continue
                if not all(atoms.lone({((one, 1),): 1}) for one, _ in next(iter(weight))):
                    continue
                rest = minus(goal, {monomial: coefficient})
                above = atoms.times(rest, scalars.reciprocal(atoms, weight))
                each = laws.headroom(goals.theory.supposed, ceiling, above)
                if lemma := goals.prove(each, strict, depth):
                    lemma = lemmas.add(by.Supremum(ceiling, above, lemma.line))
                    yield lemmas.product(lemma, lemmas.evident(weight))


def by_length(goals: Goals, goal: Poly, strict: bool, depth: int) -> Attempts:
    """An eigenvalue is bounded from the other side at any one vector."""
    atoms, supposed = goals.atoms, goals.theory.supposed
    if PROBE in atoms.names_in(goal):
        return
    heads = [atoms.heads[f[0]] for f in atoms.factors_in(goal)]
    shapes = [head.detail for head in heads if head.kind == EIGENVALUE]
    shapes += [
        x.detail[1]
        for x in heads
        if x.kind == "norm" and isinstance(x.detail, tuple) and x.detail[0] == "2"
    ]
    for size in dict.fromkeys(
        size for shape in shapes if isinstance(shape, t.Shape) for size in shape
    ):
        length = goals.combining.plainly(supposed.form(atoms.identity(size), size), True)
        if length and (lemma := goals.prove(atoms.times(goal, length.poly), strict, min(depth, 0))):
            yield goals.lemmas.divided(goal, length, lemma)


def by_margin(goals: Goals, goal: Poly, strict: bool, depth: int) -> Attempts:
    """A written matrix is definite if it is still semidefinite less a small multiple of I."""
    supposed, atoms = goals.theory.supposed, goals.atoms
    for size in supposed.probes if strict and PROBE in atoms.names_in(goal) else ():
        length = supposed.form(atoms.identity(size), size)
        if atoms.written_out(size) and (unit := goals.combining.plainly(length, True)):
            lemma = goals.prove(minus(goal, scaled(length, _MARGIN)), False, depth)
            yield lemma and goals.lemmas.total((lemma, 1), (unit, _MARGIN))
