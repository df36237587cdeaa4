"""The replay of the lines that yield something nonnegative. It only expands and compares."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple, final

from symderive.kernel import matrices, signs
from symderive.kernel.algebra import minus, plus, scaled
from symderive.kernel.bounds import laws
from symderive.kernel.bounds import lines as by
from symderive.kernel.bounds.suppositions import PROBE, Source, Suppositions
from symderive.kernel.certificates import Line, Rejected
from symderive.kernel.labels import JOINT, SORTS, Label, is_fixed, label, sort_of
from symderive.kernel.networks import DELTA, Poly, certainly_positive


class Bound(NamedTuple):
    """`poly` is nonnegative, or positive, for all values of its free labels.

    If one of the labels in `provided` ranges over nothing, nothing is claimed: a + x_i ≥ 0 and
    -x_i ≥ 0 for i from 2 to n do not make a ≥ 0.
    """

    poly: Poly
    strict: bool = False
    provided: frozenset[Label] = frozenset()


# 0 > 0, from which anything follows.
ABSURD = Bound({}, True)


@final
class Bounds:
    """`zero` gives the value of a line that is 0, and `sources` gathers the hypotheses used."""

    def __init__(
        self, supposed: Suppositions, lines: Sequence[Line], zero: Callable[[int, int], Poly]
    ) -> None:
        self.supposed, self.atoms, self.lines, self.zero = supposed, supposed.atoms, lines, zero
        self.sources: dict[Source, None] = {}
        self._known: dict[int, Bound] = {}

    def of(self, number: int, before: int | None = None) -> Bound:
        if not 0 <= number < (len(self.lines) if before is None else before):
            raise Rejected("a line cites one that does not come before it")
        if number not in self._known:
            cited: list[Bound] = []

            def earlier(line: int) -> Bound:
                cited.append(self.of(line, number))
                return cited[-1]

            self._known[number] = self._replay(number, earlier, cited)
        return self._known[number]

    def _replay(self, number: int, earlier: Callable[[int], Bound], cited: list[Bound]) -> Bound:
        atoms, line = self.atoms, self.lines[number]

        def shows(nonzero: int | None, square: Poly) -> bool:
            return nonzero is not None and earlier(nonzero)[:2] == (square, True)

        def bound(poly: Poly, strict: bool = False, *more: Poly) -> Bound:
            labels = set().union(*map(atoms.free_labels, (poly, *more)))
            return Bound(poly, strict, self._doubtful(labels).union(*(b.provided for b in cited)))

        match line:
            case by.Supposed(place) if 0 <= place < len(self.supposed.known):
                poly, strict, source, _ = self.supposed.known[place]
                self.sources[source] = None
                return bound(poly, strict)
            case by.Evident(poly) if signs.sign_of(atoms, self._defined(poly)) == 1:
                return bound(poly)
            case by.Square(root, through, nonzero):
                poly, definite = self._square(self._defined(root), through, earlier)
                if nonzero is None:
                    return bound(poly, False, root)
                plain = atoms.summed(atoms.times(root, root), [x for x, _ in through])
                return bound(poly, definite and shows(nonzero, plain), root)
            case by.Tangent(exponent, order, nonzero):
                poly = laws.above_tangent(atoms, self._defined(exponent), order)
                return bound(poly, shows(nonzero, atoms.times(exponent, exponent)))
            case by.Ceiling():
                return bound(laws.headroom(self.supposed, line, self._maximum(line)))
            case by.Supremum(ceiling, above, below):
                maximum = self._maximum(ceiling)
                if earlier(below).poly == laws.headroom(
                    self.supposed, ceiling, self._defined(above)
                ):
                    return bound(minus(above, maximum), cited[0].strict)
            case by.Curved(curvature, law, _, _, start, end, nonzero):
                self._defined(start), self._defined(end)
                poly, distance = laws.curved(self.supposed, line)
                self.sources[curvature] = None
                may_be_strict = (curvature.kind, law) == ("strictly convex", "floor")
                return bound(poly, may_be_strict and shows(nonzero, distance), start, end)
            case by.Product(left, right, to_left, to_right):
                return self._product(earlier(left), dict(to_left), earlier(right), dict(to_right))
            case by.Total(weights, zero) if all(_is_weight(weight) for _, weight in weights):
                parts = [scaled(earlier(k).poly, weight) for k, weight in weights]
                nothing = {} if zero is None else self.zero(zero, number)
                return bound(plus(nothing, *parts), any(one.strict for one in cited), nothing)
            case by.Divide(quotient, divisor, product):
                factor, whole = earlier(divisor), earlier(product)
                fits = atoms.times(self._defined(quotient), factor.poly) == whole.poly
                if fits and (factor.strict or whole.strict):
                    return bound(quotient, whole.strict)
            case by.Root(larger, smaller, int(power), difference) if power > 0:
                top, gap = earlier(larger).poly, earlier(difference)
                powers = (atoms.raised(x, power) for x in (top, self._defined(smaller)))
                if gap.poly == minus(*powers):
                    return bound(minus(top, smaller), gap.strict)
            case by.Nonzero(other) if signs.is_nonzero(atoms, earlier(other).poly):
                return cited[0]._replace(strict=True)
            case by.Average(other):
                poly = self.supposed.lowering.moments.expectation(earlier(other).poly)
                return cited[0]._replace(poly=poly)
        raise Rejected("the line follows from no rule")

    def _doubtful(self, labels: Iterable[Label]) -> frozenset[Label]:
        sizes = self.atoms.sizes
        return frozenset(
            x for x in labels if not is_fixed(x) and not certainly_positive(sizes[sort_of(x)])
        )

    def _defined(self, poly: Poly) -> Poly:
        """A poly that a certificate brings in must be a normal form, and have a value."""
        atoms = self.atoms
        for factor in atoms.factors_in(poly):
            head, labels, _ = factor
            if head == DELTA and (len(labels) != 2 or len({*map(sort_of, labels)}) > 1):
                raise Rejected("a delta joins different ranges")
            if atoms.heads[head].arguments and not signs.is_made(atoms, factor):
                raise Rejected("an atom is not in the problem")
            if not all(self.supposed.exists(x) for x in labels if is_fixed(x)):
                raise Rejected("a position may not exist")
        for factor in (factor for monomial in poly for factor in atoms.flat(monomial)):
            if factor[2] < 0 and not signs.factor_is_nonzero(atoms, factor):
                raise Rejected("a line divides by what may be 0")
            if factor[2].denominator > 1 and atoms.kind(factor) not in signs.NEVER_NEGATIVE:
                raise Rejected("a line takes a root of what may be negative")
        if atoms.within(poly, {}) != poly:
            raise Rejected("a poly is not in normal form")
        return poly

    def _maximum(self, ceiling: by.Ceiling) -> Poly:
        return self._defined(self.atoms.network((*ceiling.atom, ceiling.power)))

    def _square(
        self,
        root: Poly,
        through: Sequence[tuple[Label, by.Metric]],
        earlier: Callable[[int], Bound],
    ) -> tuple[Poly, bool]:
        """A Kronecker product of semidefinite matrices is semidefinite."""
        atoms, mirror, definite = self.atoms, root, True
        labels = [x for x, _ in through]
        for along, (line, matrix, size) in through:
            row, column, shown = atoms.row(size), atoms.column(size), earlier(line)
            members = atoms.free_labels(self._defined(matrix)) - {row, column}
            fits = along < 0 and not is_fixed(along) and sort_of(along) == sort_of(row)
            if not fits or labels.count(along) > 1 or not members.isdisjoint(labels):
                raise Rejected("a metric does not fit its label")
            if size not in self.supposed.probes or PROBE in atoms.names_in(matrix):
                raise Rejected("a metric depends on the probe")
            if shown.poly != self.supposed.form(matrix, size):
                raise Rejected("a metric is not shown to be semidefinite")
            other = atoms.renamed(matrix, {row: column, column: row})
            is_invertible = bool(matrix) and matrices.is_invertible(atoms, matrix, size)
            definite &= shown.strict or (matrix == other and is_invertible)
            symmetric = scaled(plus(matrix, other), Fraction(1, 2))
            joint = label(JOINT, sort_of(row))
            mirror = atoms.joined(symmetric, {row: along, column: joint}, mirror, {along: joint})
        return atoms.summed(atoms.times(root, mirror), labels), definite

    def _product(
        self, left: Bound, to_left: dict[Label, Label], right: Bound, to_right: dict[Label, Label]
    ) -> Bound:
        moves = [*to_left.items(), *to_right.items()]
        for old, new in moves:
            is_joint = JOINT * SORTS <= new < 2 * JOINT * SORTS
            exists = self.supposed.exists(new) if is_fixed(new) else new < 0 or is_joint
            if old >= 0 or is_fixed(old) or sort_of(old) != sort_of(new) or not exists:
                raise Rejected("a label is replaced by one of another kind")
        sides = (left, to_left), (right, to_right)
        provided = self._doubtful(to.get(x, x) for side, to in sides for x in side.provided)
        summed = {new for _, new in moves if new >= 0}
        strict = left.strict and right.strict and not self._doubtful(summed)
        poly = self.atoms.joined(left.poly, to_left, right.poly, to_right)
        return Bound(poly, strict, provided - summed)


def _is_weight(weight: object) -> bool:
    return isinstance(weight, int | Fraction) and weight > 0
