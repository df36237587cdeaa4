"""Trades that drop a sum or an expectation, or take out what is known to be nonnegative."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from symderive import terms as t
from symderive.kernel import scalars, signs
from symderive.kernel.algebra import merged, minus, plus, scaled
from symderive.kernel.bounds import lines as by
from symderive.kernel.bounds.suppositions import PROBE
from symderive.kernel.labels import Label, label, sort_of
from symderive.kernel.networks import Poly
from symderive.search.bounds.lemmas import STRIPPED, Idea, joints
from symderive.search.bounds.library.hypotheses import products_for
from symderive.search.bounds.shapes import (
    quotient,
    relabelled,
    variables,
)
from symderive.search.bounds.tactics.goals import Attempts, Goals

_MOST_ELIMINATIONS = 5


def by_outcomes(goals: Goals, goal: Poly, strict: bool, depth: int) -> Attempts:
    """What holds of each outcome holds on average."""
    theory, claim = goals.theory, goals.theory.claim
    if isinstance(claim, t.Inequality) and t.holds(claim.gap, t.Expectation):
        gap = _outcome(goals, claim.gap)
        for each in theory.supposed.to_show(gap, claim.left.shape, claim.relation.is_semidefinite):
            mean = goals.lemmas.plain(theory.lowering.moments.expectation(each))
            if mean == goal != goals.lemmas.plain(each) and (
                lemma := goals.prove(each, strict, depth)
            ):
                yield goals.lemmas.add(by.Average(lemma.line))


def _outcome(goals: Goals, term: t.Term) -> Poly:
    """The term without the expectations in which it is linear."""
    lowered = goals.theory.lowering.of
    match term:
        case t.Expectation(operand):
            return lowered(operand)
        case t.Add(parts):
            return plus(*(_outcome(goals, part) for part in parts))
        case t.Negate(operand):
            return scaled(_outcome(goals, operand), -1)
        case t.Product(left, right) if left.shape.is_scalar and not t.holds(left, t.Expectation):
            return goals.atoms.times(lowered(left), _outcome(goals, right))
    return lowered(term)


def by_terms(goals: Goals, goal: Poly, strict: bool, depth: int) -> Attempts:
    """A sum is nonnegative if its terms are. What is under no sum is shared out equally."""
    atoms, taken = goals.atoms, goals.atoms.free_labels(goal)
    sorts = dict.fromkeys(sort_of(x) for f in atoms.factors_in(goal) for x in f[1] if x >= 0)
    for sort in sorts if PROBE not in atoms.names_in(goal) else ():
        opened, size = label(STRIPPED - len(taken), sort), atoms.sizes[sort]
        terms = []
        for monomial, coefficient in goal.items():
            factors = atoms.flat(monomial)
            summed = [x for f in factors for x in f[1] if x >= 0 and sort_of(x) == sort]
            if summed:
                busiest = max(summed, key=summed.count)
                term = atoms.network(*relabelled(factors, {busiest: opened}))
            elif size.letter or size.constant:
                share = scalars.reciprocal(atoms, atoms.size_value(size))
                term = atoms.times({monomial: 1}, share)
            else:
                break
            terms.append(scaled(term, coefficient))
        else:
            lemma = goals.prove(plus(*terms), strict, depth)
            yield lemma and goals.lemmas.summed(lemma, [opened])


def by_elimination(goals: Goals, goal: Poly, strict: bool, depth: int) -> Attempts:
    """Take out all that holds one monomial of an idea. Its weight may then be a sum."""
    atoms, lemmas = goals.atoms, goals.lemmas
    options: list[tuple[tuple[int, int], Poly, Idea, list[Label], Poly]] = []
    about = (idea for monomial in goal for idea in goals.combining.about(monomial, False))
    for idea in dict.fromkeys((*goals.combining.ideas, *about)):
        for opened, weight in (
            _eliminations(goals, goal, idea) if len(idea.poly) > 1 and not idea.is_a_guess else ()
        ):
            rest = lemmas.plain(minus(goal, atoms.summed(atoms.times(weight, idea.poly), opened)))
            if all(rest != option[1] for option in options):
                options.append((_difficulty(goals, rest), rest, idea, opened, weight))
    options.sort(key=lambda option: option[0])
    for _, rest, idea, opened, weight in options[:_MOST_ELIMINATIONS]:
        factor = goals.prove(weight, False, min(depth, 1))
        if factor and idea.is_usable:
            factor = lemmas.sharpened(factor)
            still = strict and not (factor.strict and idea.strict)
            if lemma := goals.prove(rest, still, depth):
                joint = joints(opened)
                taken = lemmas.joined(lemmas.realised(idea), factor, joint, joint)
                yield lemmas.total((lemma, 1), (taken, 1))


def _eliminations(goals: Goals, goal: Poly, idea: Idea) -> Iterator[tuple[list[Label], Poly]]:
    atoms, labels = goals.atoms, variables(goals.atoms, idea.poly)
    if not idea.is_usable or not atoms.free_labels(goal).isdisjoint(labels):
        labels = []
    for monomial, coefficient in idea.poly.items():
        units = tuple(
            (piece, power)
            for piece, power in monomial
            if not atoms.pieces[piece][0][1]
            and atoms.kind(atoms.pieces[piece][0]) in ("symbol", "letter")
            if signs.factor_is_nonzero(atoms, atoms.pieces[piece][0])
        )
        core = merged(monomial, units, -1) or monomial
        if core and set(labels) <= atoms.free_labels([core]):
            share: Poly = {merged(core, monomial, -1): 1 / Fraction(coefficient)}
            weight = atoms.times(quotient(atoms, goal, core, labels), share)
            if weight and signs.sign_of(atoms, weight) != -1:
                yield labels, weight


def _difficulty(goals: Goals, poly: Poly) -> tuple[int, int]:
    """How many atoms are left in terms that may be negative, and how many terms in all."""
    atoms = goals.atoms
    doubtful = [m for m, c in poly.items() if signs.sign_of(atoms, {m: c}) != 1]
    pieces = {p for m in doubtful for p, _ in m if not atoms.summed_counts[p]}
    return sum(bool(atoms.heads[atoms.pieces[p][0][0]].arguments) for p in pieces), len(poly)


def by_more_columns(goals: Goals, goal: Poly, strict: bool, depth: int) -> Attempts:
    """Products of ideas, and then squares that draw on several monomials."""
    if (key := (frozenset(goal.items()), strict)) not in goals.widened:
        goals.widened.add(key)
        for source in (partial(products_for, goals.library), goals.library.squares.of_pairs):
            if more := list(source(goal)):
                yield goals.combining.combination(goal, strict, more)
