"""Ways to trade one inequality for easier ones, tried to a depth that grows."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from fractions import Fraction
from math import lcm

from symderive import terms as t
from symderive.kernel import matrices, scalars, signs
from symderive.kernel.algebra import constant, merged, minus, plus, scaled
from symderive.kernel.bounds import laws
from symderive.kernel.bounds import lines as by
from symderive.kernel.bounds.suppositions import PROBE
from symderive.kernel.certificates import Rejected
from symderive.kernel.extremes import EIGENVALUE
from symderive.kernel.factoring import factorise
from symderive.kernel.labels import Label, is_axis, label, sort_of
from symderive.kernel.networks import Monomial, Poly
from symderive.search.bounds.combining import Combining, Signed, sign_of
from symderive.search.bounds.lemmas import STRIPPED, Idea, Lemma, Lemmas, joints
from symderive.search.bounds.library import Library
from symderive.search.bounds.shapes import (
    by_degree,
    is_radical,
    mirror_halves,
    quotient,
    radical_part,
    relabelled,
    variables,
)

_CONJECTURE_DEPTH = 4
_MOST_ELIMINATIONS, _MOST_PIVOTS = 5, 2
_LONGEST = 80
_MARGIN = Fraction(1, 2**20)
Attempts = Iterator[Lemma | None]


class Tactics:
    """Each tactic yields its attempts, whose polys equal the goal wherever the equations hold."""

    def __init__(self, lemmas: Lemmas) -> None:
        self.lemmas, self.atoms, self.theory = lemmas, lemmas.atoms, lemmas.theory
        self.combining = Combining(lemmas)
        self.combining.unusual = self._of_an_eigenvalue
        self.library = Library(self.combining, self._conjectured)
        self._proved: dict[Hashable, Lemma] = {}
        self._failed: dict[Hashable, int] = {}
        self._widened: set[Hashable] = set()
        self._tactics: tuple[tuple[Callable[[Poly, bool, int], Attempts], int], ...] = (
            (self._by_factors, 0),
            (self._by_exponentials, 1),
            (self._by_logarithms, 0),
            (self._by_supremum, 1),
            (self._by_either_sign, 1),
            (self._by_powers, 1),
            (self._by_completing_a_square, 1),
            (self._by_completing_a_form, 1),
            (self._by_more_columns, 1),
            (self._by_congruence, 1),
            (self._by_outcomes, 1),
            (self._by_terms, 1),
            (self._by_length, 1),
            (self._by_elimination, 2),
            (self._by_margin, 1),
            (self._by_squaring, 3),
        )
        self.library.gather()

    def prove(self, goal: Poly, strict: bool, depth: int) -> Lemma | None:
        rest = self.lemmas.plain(goal)
        key = frozenset(rest.items()), strict
        if key not in self._proved:
            tried = self._failed.get(key, -1)
            if max(depth, 0) <= tried or len(rest) > _LONGEST:
                return None
            self._failed[key] = depth = max(depth, 0)
            lemma = self.combining.plainly(goal, strict) if tried < 0 else None
            lemma = lemma or (self.combining.combination(goal, strict) if tried < 0 else None)
            if not (lemma := lemma or rest and self._traded(rest, strict, depth) or None):
                return None
            self._proved[key] = lemma
        return self.lemmas.restated(self._proved[key], goal)

    def _traded(self, goal: Poly, strict: bool, depth: int) -> Lemma | None:
        for tactic, cost in self._tactics:
            with suppress(Rejected):
                for lemma in filter(
                    None, tactic(goal, strict, depth - cost) if cost <= depth else ()
                ):
                    if not strict or (lemma := self.lemmas.sharpened(lemma)).strict:
                        return self.lemmas.restated(lemma, goal)
        return None

    def deepening(self, goal: Poly, strict: bool, depth: int) -> Lemma | None:
        return next(filter(None, (self.prove(goal, strict, k) for k in range(depth + 1))), None)

    def _conjectured(self, poly: Poly) -> Lemma:
        """Afresh, since the poly may be the very goal that is waiting for it."""
        failed, self._failed = self._failed, {}
        try:
            lemma = self.deepening(poly, False, _CONJECTURE_DEPTH)
        finally:
            self._failed = failed
        if lemma is None:
            raise Rejected("a conjecture has no proof")
        return lemma

    def _of_an_eigenvalue(self, poly: Poly) -> Lemma | None:
        if len(poly) > 1 or all(
            self.atoms.kind(f) != EIGENVALUE for f in self.atoms.factors_in(poly)
        ):
            return None
        with suppress(Rejected):
            for strict in (True, False):
                for tactic in (self._by_supremum, self._by_length):
                    if lemma := next(filter(None, tactic(poly, strict, 0)), None):
                        return self.lemmas.restated(lemma, poly)
        return None

    def _by_factors(self, goal: Poly, strict: bool, depth: int) -> Attempts:
        lemmas = self.lemmas
        scale, powers = factorise(self.atoms, goal)
        if len(powers) < 2 and all(power == 1 for _, power in powers):
            return
        sign = sign_of(scale)
        above: list[Lemma] = []
        below: list[Lemma] = []
        waiting: list[tuple[Poly, int]] = []
        for base, power in sorted(powers, key=lambda pair: (pair[1] > 0, len(pair[0]))):
            if len(base) == 1 and (power > 0 or self.atoms.lone(base)):
                known = self.combining.of_monomial(((next(iter(base))[0][0], power),))
                if known and known.lemma.strict >= strict:
                    sign *= known.sign
                    above.append(known.lemma)
                    continue
            if power.denominator > 1:
                return
            if power % 2 == 0 and not (strict and (known := self.combining.signed(base))):
                square = lemmas.sharpened(lemmas.square(base))
                (above if power > 0 else below).extend([square] * abs(int(power) // 2))
            else:
                waiting.append((base, int(power)))
        for count, (base, power) in enumerate(waiting, start=1):
            is_last = count == len(waiting) and power % 2
            known = None
            for own in (sign,) if is_last else (1, -1):
                reach = depth if is_last else min(depth, 1)
                if lemma := self.prove(scaled(base, own), strict and power > 0, reach):
                    known = Signed(own, lemmas.sharpened(lemma))
                    break
            if known is None:
                return
            sign *= known.sign if power % 2 else 1
            (above if power > 0 else below).extend([known.lemma] * abs(power))
        if sign == 1:
            top = lemmas.total((lemmas.product(*above), scale * sign_of(scale)))
            yield lemmas.divided(goal, lemmas.product(*below), top) if below else top

    def _by_exponentials(self, goal: Poly, strict: bool, depth: int) -> Attempts:
        """u ≥ 1 - exp(-u), which is exp(u) - 1 over exp(u)."""
        atoms, lemmas = self.atoms, self.lemmas
        if unit := self.library.logarithmic_unit(goal):
            exponent = scaled(goal, 1 / unit)
            tangent = lemmas.add(by.Tangent(scaled(exponent, -1)))
            fall = minus(constant(1), scalars.exponential(atoms, scaled(exponent, -1)))
            lemma = self.prove(fall, strict, depth)
            yield lemma and lemmas.total((lemma, unit), (tangent, unit))
        exponents = [
            scaled(atoms.arguments_of(*factor[:2])[0], factor[2])
            for monomial in goal
            if len(monomial) == 1 and atoms.kind(factor := atoms.flat(monomial)[0]) == "exp"
            if all(x < 0 for x in factor[1])
        ]
        if len(exponents) == 1 and len(goal) > 2:
            closer = [lemmas.known(self.library.tangent(exponents[0], order)) for order in (3, 5)]
            yield self.combining.combination(goal, strict, closer)

    def _by_logarithms(self, goal: Poly, strict: bool, depth: int) -> Attempts:
        """c exp(u) - c is at least cu."""
        atoms, lemmas = self.atoms, self.lemmas
        if len(goal) != 2 or min(goal.values()) != -max(goal.values()):
            return
        smaller, larger = sorted(goal, key=goal.__getitem__)
        ratio = atoms.flat(merged(larger, smaller, -1))
        if all(atoms.kind(f) == "exp" and all(x < 0 for x in f[1]) for f in ratio):
            exponent = plus(*(scaled(atoms.arguments_of(*f[:2])[0], f[2]) for f in ratio))
            weight = self.prove({smaller: goal[larger]}, strict, 0)
            if weight and (lemma := self.prove(exponent, strict, depth)):
                rise = lemmas.total((lemma, 1), (lemmas.add(by.Tangent(exponent)), 1))
                yield lemmas.product(weight, rise)

    def _by_supremum(self, goal: Poly, strict: bool, depth: int) -> Attempts:
        """What is above each entry is above the largest."""
        atoms, lemmas = self.atoms, self.lemmas
        for monomial, coefficient in goal.items():
            for piece, power in monomial if coefficient < 0 else ():
                atom = atoms.pieces[piece][0]
                if atoms.summed_counts[piece] or any(map(is_axis, atom[1])):
                    continue
                for ceiling in self.library.ceilings_of(atom):
                    weight = {merged(monomial, ((piece, power),), -1): -coefficient}
                    if ceiling.power != power or not signs.is_positive(atoms, weight):
                        continue
                    if not all(atoms.lone({((one, 1),): 1}) for one, _ in next(iter(weight))):
                        continue
                    rest = minus(goal, {monomial: coefficient})
                    above = atoms.times(rest, scalars.reciprocal(atoms, weight))
                    each = laws.headroom(self.theory.supposed, ceiling, above)
                    if lemma := self.prove(each, strict, depth):
                        lemma = lemmas.add(by.Supremum(ceiling, above, lemma.line))
                        yield lemmas.product(lemma, lemmas.evident(weight))

    def _by_length(self, goal: Poly, strict: bool, depth: int) -> Attempts:
        """An eigenvalue is bounded from the other side at any one vector."""
        atoms, supposed = self.atoms, self.theory.supposed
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
            length = self.combining.plainly(supposed.form(atoms.identity(size), size), True)
            if length and (
                lemma := self.prove(atoms.times(goal, length.poly), strict, min(depth, 0))
            ):
                yield self.lemmas.divided(goal, length, lemma)

    def _by_either_sign(self, goal: Poly, strict: bool, depth: int) -> Attempts:
        """a - b|w| is one of a - bw and a + bw."""
        atoms, lemmas = self.atoms, self.lemmas
        for piece in dict.fromkeys(p for m, c in goal.items() for p, k in m if c < 0 and k == 1):
            atom = atoms.pieces[piece][0]
            if atoms.kind(atom) != "abs" or atoms.summed_counts[piece]:
                continue
            part = {m: c for m, c in goal.items() if (piece, 1) in m}
            weight = {merged(m, ((piece, 1),), -1): c for m, c in part.items()}
            rest, swing = minus(goal, part), atoms.times(weight, atoms.arguments_of(*atom[:2])[0])
            # A choice that is forced costs nothing.
            first = self.prove(plus(rest, swing), strict, depth + 1)
            if first and (second := self.prove(minus(rest, swing), strict, depth + 1)):
                mean = lemmas.total((first, scalars.HALF), (second, scalars.HALF))
                yield lemmas.root(mean, scaled(part, -1), lemmas.product(first, second))
            return

    def _by_powers(self, goal: Poly, strict: bool, depth: int) -> Attempts:
        """With the radicals of one sign on a side of their own."""
        radical = radical_part(self.atoms, goal)
        taken = {m: c for m, c in radical.items() if c < 0}
        larger = minus(goal, taken) if taken else radical
        if radical and larger and larger != goal:
            roots = (f[2] for m in radical for f in self.atoms.flat(m) if is_radical(self.atoms, f))
            power = max(2, lcm(*(root.denominator for root in roots)))
            yield self._raised(goal, larger, strict, depth, power)

    def _by_squaring(self, goal: Poly, strict: bool, depth: int) -> Attempts:
        """With what is known to be nonnegative on a side of its own."""
        known = ((m, c, self.combining.of_monomial(m)) for m, c in goal.items())
        larger = {m: c for m, c, signed in known if signed and signed.sign * c > 0}
        if larger and larger != goal and len(goal) <= 4:
            yield self._raised(goal, larger, strict, depth, 2)

    def _raised(
        self, goal: Poly, larger: Poly, strict: bool, depth: int, power: int
    ) -> Lemma | None:
        smaller = minus(larger, goal)
        if len(goal) ** power > 4 * _LONGEST or not (
            top := self.prove(larger, False, min(depth, 1))
        ):
            return None
        gap = minus(*(self.atoms.raised(side, power) for side in (larger, smaller)))
        lemma = self.prove(gap, strict, depth)
        return lemma and self.lemmas.root(top, smaller, lemma, power)

    def _pivots(self, goal: Poly) -> Iterator[tuple[Monomial, tuple[Label, ...], Monomial]]:
        """A root, the labels that its square is summed over, and that square."""
        atoms = self.atoms
        for monomial in (m for m, c in goal.items() if c > 0):
            evens = tuple((p, k) for p, k in monomial if k > 0 and k % 2 == 0)
            for piece, power in monomial:
                for half in mirror_halves(atoms, piece) if power == 1 else ():
                    if half.left == half.right:
                        yield next(iter(half.left)), half.labels, ((piece, 1),)
            for square in (*((even,) for even in evens), evens) if evens else ():
                yield tuple((piece, power // 2) for piece, power in square), (), square

    def _by_completing_a_square(self, goal: Poly, strict: bool, depth: int) -> Attempts:
        """One step of LDLᵀ, in which a pivot may hold symbols."""
        atoms, lemmas, options = self.atoms, self.lemmas, []
        for root, labels, diagonal in dict.fromkeys(self._pivots(goal)):
            pivot = quotient(atoms, goal, diagonal, ())
            others = minus(goal, atoms.times(pivot, {diagonal: 1}))
            if cross := quotient(atoms, others, root, labels):
                is_tangled = not atoms.names_in([root]).isdisjoint(
                    atoms.names_in(cross) | atoms.names_in(pivot)
                )
                is_unit = signs.is_nonzero(atoms, {root: 1})
                rank = is_tangled, is_unit, len(pivot), -len(atoms.flat(root)), len(cross)
                options.append((rank, root, labels, pivot, cross))
        options.sort(key=lambda option: option[0])
        for _, root, labels, pivot, cross in options[:_MOST_PIVOTS]:
            if not (weight := self.prove(pivot, False, min(depth, 1))):
                continue
            shares = {merged(m, next(iter(pivot)), -1): c for m, c in cross.items()}
            if len(pivot) == 1 and all(
                k > 0 or (p, k) in m for m, own in zip(cross, shares, strict=True) for p, k in own
            ):
                offset = scaled(shares, scalars.HALF / next(iter(pivot.values())))
                square = lemmas.summed(lemmas.square(plus({root: 1}, offset)), labels)
                square = lemmas.product(weight, square)
                lemma = self.prove(minus(goal, square.poly), strict, depth)
                yield lemma and lemmas.total((lemma, 1), (square, 1))
            elif (weight := lemmas.sharpened(weight)).strict or (
                weight := self.prove(pivot, True, 0)
            ):
                whole = plus(atoms.times(pivot, {root: 1}), scaled(cross, scalars.HALF))
                square = lemmas.summed(lemmas.square(whole), labels)
                lemma = self.prove(minus(atoms.times(pivot, goal), square.poly), strict, depth)
                yield lemma and lemmas.divided(goal, weight, lemmas.total((lemma, 1), (square, 1)))

    def _quadratics(self, goal: Poly) -> Iterator[tuple[Poly, t.Size, Poly, Poly, Poly]]:
        """Each vector x in which the goal is c + bᵀx + xᵀMx, with its size, c, b and M."""
        atoms = self.atoms
        vectors = {f[0]: f[1][0] for f in atoms.factors_in(goal) if len(f[1]) == 1 and f[1][0] >= 0}
        if any(map(is_axis, atoms.free_labels(goal))):
            return
        for head, end in vectors.items():
            size = atoms.sizes[sort_of(end)]
            is_symbol = atoms.heads[head].kind == "symbol" and size in self.theory.supposed.probes
            if is_symbol and (parts := by_degree(atoms, goal, head, size)) and parts[2]:
                matrix = scaled(plus(parts[2], atoms.transposed(parts[2])), scalars.HALF)
                yield atoms.network((head, (atoms.row(size),), 1)), size, parts[0], parts[1], matrix

    def _inverses(self, size: t.Size) -> list[tuple[Poly, Poly]]:
        known = self.library.terms
        inverses = (x for x in known if isinstance(x, t.Inverse) and x.shape.rows == size)
        return [(known[x.operand], known[x]) for x in inverses if x.operand in known]

    def _by_completing_a_form(self, goal: Poly, strict: bool, depth: int) -> Attempts:
        """xᵀMx + bᵀx, where M is a multiple of a matrix that is inverted, or of its inverse."""
        atoms, lemmas = self.atoms, self.lemmas
        for vector, size, _, linear, matrix in self._quadratics(goal):
            pairs = self._inverses(size) if linear else []
            for own, inverse in (*pairs, *(pair[::-1] for pair in pairs)):
                (scale, rest), (unit, plain) = (
                    matrices.scalar_and_rest(atoms, x) for x in (matrix, own)
                )
                if rest != plain or not signs.is_nonzero(atoms, scale):
                    continue
                ratio = scaled(atoms.times(unit, scalars.reciprocal(atoms, scale)), scalars.HALF)
                root = plus(vector, atoms.times(ratio, atoms.product(inverse, linear, size)))
                if shown := self.prove(self.theory.supposed.form(matrix, size), False, depth):
                    through = ((atoms.row(size), by.Metric(shown.line, matrix, size)),)
                    square = lemmas.add(by.Square(root, through))
                    lemma = self.prove(minus(goal, square.poly), strict, depth)
                    yield lemma and lemmas.total((lemma, 1), (square, 1))

    def _by_congruence(self, goal: Poly, strict: bool, depth: int) -> Attempts:
        """G is semidefinite if MᵀGM is, which clears an inverse of M from both ends."""
        atoms, lemmas, supposed = self.atoms, self.lemmas, self.theory.supposed
        inside = {factor[0] for factor in atoms.factors_in(goal)}
        for vector, size, steady, linear, matrix in self._quadratics(goal) if not strict else ():
            for own, inverse in self._inverses(size) if not (steady or linear) else ():
                heads = {f[0] for f in atoms.factors_in(inverse) if atoms.kind(f) == "inverse"}
                if heads.isdisjoint(inside) or PROBE in atoms.names_in(matrix):
                    continue
                cleared = atoms.product(
                    atoms.transposed(own), atoms.product(matrix, own, size), size
                )
                cleared = lemmas.plain(cleared)
                if not heads.isdisjoint(factor[0] for factor in atoms.factors_in(cleared)):
                    continue
                if shown := self.prove(supposed.form(cleared, size), False, depth):
                    through = ((atoms.row(size), by.Metric(shown.line, cleared, size)),)
                    yield lemmas.add(by.Square(atoms.product(inverse, vector, size), through))

    def _by_outcomes(self, goal: Poly, strict: bool, depth: int) -> Attempts:
        """What holds of each outcome holds on average."""
        theory, claim = self.theory, self.theory.claim
        if isinstance(claim, t.Inequality) and t.holds(claim.gap, t.Expectation):
            gap = self._outcome(claim.gap)
            for each in theory.supposed.to_show(
                gap, claim.left.shape, claim.relation.is_semidefinite
            ):
                mean = self.lemmas.plain(theory.lowering.moments.expectation(each))
                if mean == goal != self.lemmas.plain(each) and (
                    lemma := self.prove(each, strict, depth)
                ):
                    yield self.lemmas.add(by.Average(lemma.line))

    def _outcome(self, term: t.Term) -> Poly:
        """The term without the expectations in which it is linear."""
        lowered = self.theory.lowering.of
        match term:
            case t.Expectation(operand):
                return lowered(operand)
            case t.Add(parts):
                return plus(*map(self._outcome, parts))
            case t.Negate(operand):
                return scaled(self._outcome(operand), -1)
            case t.Product(left, right) if left.shape.is_scalar and not t.holds(
                left, t.Expectation
            ):
                return self.atoms.times(lowered(left), self._outcome(right))
        return lowered(term)

    def _by_terms(self, goal: Poly, strict: bool, depth: int) -> Attempts:
        """A sum is nonnegative if its terms are. What is under no sum is shared out equally."""
        atoms, taken = self.atoms, self.atoms.free_labels(goal)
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
                lemma = self.prove(plus(*terms), strict, depth)
                yield lemma and self.lemmas.summed(lemma, [opened])

    def _by_elimination(self, goal: Poly, strict: bool, depth: int) -> Attempts:
        """Take out all that holds one monomial of an idea. Its weight may then be a sum."""
        atoms, lemmas = self.atoms, self.lemmas
        options: list[tuple[tuple[int, int], Poly, Idea, list[Label], Poly]] = []
        about = (idea for monomial in goal for idea in self.combining.about(monomial, False))
        for idea in dict.fromkeys((*self.combining.ideas, *about)):
            for opened, weight in (
                self._eliminations(goal, idea) if len(idea.poly) > 1 and not idea.is_a_guess else ()
            ):
                rest = lemmas.plain(
                    minus(goal, atoms.summed(atoms.times(weight, idea.poly), opened))
                )
                if all(rest != option[1] for option in options):
                    options.append((self._difficulty(rest), rest, idea, opened, weight))
        options.sort(key=lambda option: option[0])
        for _, rest, idea, opened, weight in options[:_MOST_ELIMINATIONS]:
            factor = self.prove(weight, False, min(depth, 1))
            if factor and idea.is_usable:
                factor = lemmas.sharpened(factor)
                still = strict and not (factor.strict and idea.strict)
                if lemma := self.prove(rest, still, depth):
                    joint = joints(opened)
                    taken = lemmas.joined(lemmas.realised(idea), factor, joint, joint)
                    yield lemmas.total((lemma, 1), (taken, 1))

    def _eliminations(self, goal: Poly, idea: Idea) -> Iterator[tuple[list[Label], Poly]]:
        atoms, labels = self.atoms, variables(self.atoms, idea.poly)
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

    def _difficulty(self, poly: Poly) -> tuple[int, int]:
        """How many atoms are left in terms that may be negative, and how many terms in all."""
        atoms = self.atoms
        doubtful = [m for m, c in poly.items() if signs.sign_of(atoms, {m: c}) != 1]
        pieces = {p for m in doubtful for p, _ in m if not atoms.summed_counts[p]}
        return sum(bool(atoms.heads[atoms.pieces[p][0][0]].arguments) for p in pieces), len(poly)

    def _by_margin(self, goal: Poly, strict: bool, depth: int) -> Attempts:
        """A written matrix is definite if it is still semidefinite less a small multiple of I."""
        supposed, atoms = self.theory.supposed, self.atoms
        for size in supposed.probes if strict and PROBE in atoms.names_in(goal) else ():
            length = supposed.form(atoms.identity(size), size)
            if atoms.written_out(size) and (unit := self.combining.plainly(length, True)):
                lemma = self.prove(minus(goal, scaled(length, _MARGIN)), False, depth)
                yield lemma and self.lemmas.total((lemma, 1), (unit, _MARGIN))

    def _by_more_columns(self, goal: Poly, strict: bool, depth: int) -> Attempts:
        """Products of ideas, and then squares that draw on several monomials."""
        if (key := (frozenset(goal.items()), strict)) not in self._widened:
            self._widened.add(key)
            for source in (self.library.products_for, self.library.squares.of_pairs):
                if more := list(source(goal)):
                    yield self.combining.combination(goal, strict, more)
