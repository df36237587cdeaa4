"""A poly as a sum of ideas, each times a monomial of known sign, with weights found exactly."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from math import prod
from typing import NamedTuple

from symderive.kernel import scalars, signs
from symderive.kernel.algebra import scaled
from symderive.kernel.certificates import Rejected
from symderive.kernel.labels import is_fixed, sort_of
from symderive.kernel.networks import Factor, Monomial, Poly, Rational, certainly_positive
from symderive.search.bounds.lemmas import OPENED, Idea, Lemma, Lemmas, joints, spares
from symderive.search.bounds.shapes import relabelled, variables
from symderive.search.bounds.simplex import Column, weights_for
from symderive.search.matching import Binding, occurrences

_ROUNDS, _SIGN_ROUNDS = 4, 2
_MOST_COLUMNS = 160
_MOST_PLACES = 6
_MOST_NESTED = 3
# A monomial that is left over, and the sign of its coefficient.
Need = tuple[Monomial, int]


def sign_of(value: Rational) -> int:
    return 1 if value > 0 else -1


class Signed(NamedTuple):
    """The lemma yields the poly times `sign`."""

    sign: int
    lemma: Lemma


class _Pattern(NamedTuple):
    """One monomial of an idea, less the `units` that may be divided by."""

    sign: int
    factors: tuple[Factor, ...]
    units: tuple[Factor, ...]
    heads: frozenset[int]


class _Placing(NamedTuple):
    """`poly` is an idea times a signed cofactor. It `is_exact` if nothing new is divided by."""

    poly: Poly
    cofactor: Monomial
    sign: int
    to_idea: Binding
    to_cofactor: Binding
    is_exact: bool


class Combining:
    """`ideas` may serve anywhere. `about` gives more for one monomial: all, or only the plainest.

    `unusual` may prove the sign of a poly for which no combination is found.
    """

    def __init__(self, lemmas: Lemmas) -> None:
        self.lemmas, self.atoms = lemmas, lemmas.atoms
        self.ideas: list[Idea] = []
        self.about: Callable[[Monomial, bool], Iterable[Idea]] = lambda monomial, thorough: ()
        self.unusual: Callable[[Poly], Lemma | None] = lambda poly: None
        self._signs: dict[Hashable, Signed | None] = {}
        self._patterns: dict[Idea, list[_Pattern]] = {}
        self._placed: dict[tuple[Idea, Need], list[_Placing]] = {}
        self._monomials: dict[Monomial, Signed | None] = {}
        self._nesting = 0

    def learn(self, ideas: Iterable[Idea]) -> None:
        count = len(self.ideas)
        for idea in ideas:
            if idea.poly and not any(_repeats(idea, other) for other in self.ideas):
                self.ideas.append(idea)
        if len(self.ideas) > count:
            self._signs = {key: known for key, known in self._signs.items() if known}

    def signed(self, poly: Poly) -> Signed | None:
        """The sign of a poly, if a short combination shows it."""
        key = frozenset(poly.items())
        if key not in self._signs and self._nesting < _MOST_NESTED:
            self._signs[key] = None
            self._nesting += 1
            try:
                self._signs[key] = self._either_sign(poly)
            finally:
                self._nesting -= 1
        return self._signs.get(key)

    def _either_sign(self, poly: Poly) -> Signed | None:
        for sign in (1, -1):
            wanted = scaled(poly, sign)
            if lemma := self.plainly(wanted) or self.unusual(wanted):
                lemma = self.lemmas.sharpened(lemma)
                return Signed(sign, lemma if lemma.strict else self.plainly(wanted, True) or lemma)
        return None

    def plainly(self, poly: Poly, strict: bool = False) -> Lemma | None:
        return self.combination(poly, strict, thorough=False)

    def of_monomial(self, monomial: Monomial, searching: bool = True) -> Signed | None:
        """Only while `searching` are the signs of its pieces sought among the ideas."""
        if monomial not in self._monomials:
            self._monomials[monomial] = self._by_pieces(monomial, False)
        if searching and not self._monomials[monomial]:
            self._monomials[monomial] = self._by_pieces(monomial, True)
        return self._monomials[monomial]

    def _by_pieces(self, monomial: Monomial, searching: bool) -> Signed | None:
        atoms, lemmas = self.atoms, self.lemmas
        evident = {part: sign for part in monomial if (sign := signs.sign_of(atoms, {(part,): 1}))}
        rest = [part for part in monomial if part not in evident]
        sign, found = prod(evident.values()), []
        for piece in (piece for piece, power in rest if power % 2):
            if not (searching and (known := self.signed({((piece, 1),): 1}))):
                return None
            found.append(known)
        try:
            parts = [lemmas.evident({tuple(evident): sign}), *(known.lemma for known in found)]
            for piece, half in ((piece, power // 2) for piece, power in rest if power // 2):
                known = self._signs.get(frozenset([(((piece, 1),), 1)]))
                if known and known.lemma.strict and half > 0:
                    parts += [known.lemma] * (2 * half)
                else:
                    parts.append(lemmas.sharpened(lemmas.square({((piece, half),): 1})))
            return Signed(sign * prod(known.sign for known in found), lemmas.product(*parts))
        except Rejected:
            return None

    def combination(
        self, goal: Poly, strict: bool, more: Sequence[Idea] = (), thorough: bool = True
    ) -> Lemma | None:
        """Columns are made for what is left over, and then for what those leave over."""
        lemmas = self.lemmas
        rest = lemmas.plain(goal)
        hidden = [x for m in goal if m not in rest for x in self.about(m, False)]
        ideas = [*self.ideas, *more, *hidden]
        first = [Idea(lemmas.one.poly, lambda: lemmas.one, True), *ideas * (strict and not rest)]
        columns = {frozenset(column.poly.items()): column for column in first}
        wanted = [(monomial, sign_of(c)) for monomial, c in rest.items()]
        needs = wanted + [need for column in first[1:] for need in _left_over(column)]
        met: set[Need] = set()
        seen = set(rest)
        for turn in range(_ROUNDS if thorough else _SIGN_ROUNDS):
            count = len(columns)
            for need in needs:
                if need not in met and len(columns) < _MOST_COLUMNS:
                    met.add(need)
                    for column in self._columns(need, ideas, seen, thorough and turn < 2):
                        key = frozenset(column.poly.items())
                        if key not in columns or column.strict > columns[key].strict:
                            columns[key] = column
            if turn and len(columns) == count:
                break
            with suppress(Rejected):
                if lemma := self._solved(list(columns.values()), rest, strict):
                    return lemmas.restated(lemma, goal)
            needs = [need for one in list(columns.values())[count:] for need in _left_over(one)]
            seen.update(monomial for monomial, _ in needs)
            offered = {(m, sign_of(c)) for one in columns.values() for m, c in one.poly.items()}
            if turn and not offered.issuperset(wanted):
                break
        return None

    def _solved(self, ideas: list[Idea], goal: Poly, strict: bool) -> Lemma | None:
        columns: list[Column] = [idea.poly for idea in ideas]
        target: Column = goal
        if strict:
            # The positive columns weigh at least 1, and they add up to a multiple of the goal.
            columns = [{**x.poly, "strict": 1} if x.strict else x.poly for x in ideas]
            columns += [scaled(goal, -1), {"strict": -1}]
            target = {**goal, "strict": 1}
        if (weights := weights_for(columns, target, self.atoms.spend)) is None:
            return None
        multiple = 1 + weights.get(len(ideas), 0)
        used = ((k, weight / multiple) for k, weight in weights.items() if k < len(ideas))
        return self.lemmas.total(*((self.lemmas.realised(ideas[k]), x) for k, x in used))

    def _columns(
        self, need: Need, ideas: list[Idea], seen: set[Monomial], thorough: bool
    ) -> Iterator[Idea]:
        monomial, sign = need
        known = self.of_monomial(monomial, searching=False)
        is_harmless = known is not None and known.sign == sign
        if known and is_harmless:
            yield Idea(known.lemma.poly, lambda: known.lemma, known.lemma.strict)
        for idea in (*ideas, *self.about(monomial, thorough and not is_harmless)):
            if idea.is_a_guess and not thorough:
                continue
            if (idea, need) not in self._placed:
                self._placed[idea, need] = list(self._placings(idea, need))
            for placing in self._placed[idea, need] if idea.is_usable else ():
                if placing.is_exact or len(seen.intersection(placing.poly)) > 1:
                    weight = self.of_monomial(placing.cofactor)
                    if weight and weight.sign == placing.sign:
                        proof = partial(self._multiple, idea, weight.lemma, placing)
                        yield Idea(placing.poly, proof, idea.strict and weight.lemma.strict)

    def _placings(self, idea: Idea, need: Need) -> Iterator[_Placing]:
        """The multiples of an idea that meet a need, if the multiplier has the right sign."""
        atoms, factors = self.atoms, self.atoms.flat(need[0])
        heads = {factor[0] for factor in factors}
        for pattern in self._patterns_of(idea):
            if not pattern.heads <= heads:
                continue
            sign = need[1] * pattern.sign
            is_present = all(unit[0] in heads for unit in pattern.units) and not idea.is_a_guess
            for binding, others in islice(
                occurrences(atoms, pattern.factors, factors), _MOST_PLACES
            ):
                summed = sorted({x for x in binding.values() if x >= 0})
                opened, joint = spares(summed, OPENED), joints(summed)
                inverted = [(h, xs, -k) for h, xs, k in relabelled(pattern.units, binding)]
                cofactor = self._canonical(atoms.network(*relabelled(others + inverted, opened)))
                if len(cofactor) != 1 or signs.sign_of(atoms, cofactor) == -sign:
                    continue
                (monomial,) = cofactor
                to_idea = {old: joint.get(new, new) for old, new in binding.items()}
                to_cofactor = {opened[x]: joint[x] for x in summed}
                if binding:
                    poly = atoms.joined(idea.poly, to_idea, {monomial: sign}, to_cofactor)
                else:
                    poly = atoms.times(idea.poly, {monomial: sign})
                if (poly := self.lemmas.plain(poly)).get(need[0], 0) * need[1] > 0:
                    is_exact = is_present and bool(pattern.factors or pattern.units or not others)
                    yield _Placing(poly, monomial, sign, to_idea, to_cofactor, is_exact)

    def _multiple(self, idea: Idea, weight: Lemma, placing: _Placing) -> Lemma:
        lemma = self.lemmas.realised(idea)
        return self.lemmas.joined(lemma, weight, placing.to_idea, placing.to_cofactor)

    def _canonical(self, poly: Poly) -> Poly:
        """1/√x is written √x/x."""
        atoms = self.atoms
        for factor in atoms.flat(next(iter(poly), ())):
            if atoms.kind(factor) == "abs" and factor[2] < 0:
                if any(x >= 0 for x in factor[1]):
                    return {}
                plain = scalars.magnitude(atoms, atoms.arguments_of(*factor[:2])[0], factor[2])
                poly = atoms.times(poly, atoms.network((*factor[:2], -factor[2])), plain)
        return poly

    def _patterns_of(self, idea: Idea) -> list[_Pattern]:
        if idea not in self._patterns:
            labels, found = set(variables(self.atoms, idea.poly)), []
            sizes = (self.atoms.sizes[sort_of(x)] for x in labels)
            # ‖x_i‖ ≤ R bounds R at any one index, if there is one.
            is_short = len(idea.poly) == 2 and all(map(certainly_positive, sizes))
            for monomial, coefficient in idea.poly.items():
                factors = self.atoms.flat(monomial)
                is_alone = is_short and monomial and not variables(self.atoms, {monomial: 1})
                needed = set() if is_alone and not idea.is_a_guess else labels
                units = [factor for factor in factors if self._is_unit(factor)]
                for divided in (units, [x for x in units if all(map(is_fixed, x[1]))]):
                    rest = tuple(factor for factor in factors if factor not in divided)
                    if needed <= {x for _, labels, _ in rest for x in labels}:
                        heads = frozenset(factor[0] for factor in rest)
                        found.append(_Pattern(sign_of(coefficient), rest, tuple(divided), heads))
                        break
            self._patterns[idea] = found
        return self._patterns[idea]

    def _is_unit(self, factor: Factor) -> bool:
        atoms, kind = self.atoms, self.atoms.kind(factor)
        if kind == "reciprocal" or any(x >= 0 for x in factor[1]):
            return False
        if kind == "abs" and not atoms.lone(atoms.heads[factor[0]].arguments[0]):
            return False
        return signs.factor_is_nonzero(atoms, factor)


def _left_over(column: Idea) -> list[Need]:
    return [(monomial, -sign_of(c)) for monomial, c in column.poly.items()]


def _repeats(idea: Idea, other: Idea) -> bool:
    return idea.poly == other.poly and idea.strict <= other.strict
