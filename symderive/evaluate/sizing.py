"""Values for the size letters, in keeping with stated orders and with what inverses imply."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations_with_replacement, islice, permutations, product
from random import Random

from symderive import terms
from symderive.evaluate.problem import Problem
from symderive.terms import Size, Term

Sizes = dict[str, int]

# The first letters' values, round by round: each is odd and even, and each pair tall and wide.
# The smallest come first, since one point is all that a proved step needs.
_ROUNDS = ((3, 2, 4, 5), (2, 3, 5, 4), (4, 3, 5, 2), (3, 4, 2, 5), (5, 2, 3, 4), (2, 5, 4, 3))
# The start of a letter that helps to stand in for a large written size.
STAND_IN = "?="
_SHUFFLES = 60
_WIDE_TRIES = 300


def _compared(one: int, other: int) -> int:
    return (one > other) - (one < other)


class Sizing:
    def __init__(self, problem: Problem, fixed: Mapping[str, int] | None = None) -> None:
        self.problem = problem
        self.fixed = dict(fixed or {})
        self.variable = [size for size in problem.survey.sizes if size.letters]
        letters = (x for size in self.variable for part, _ in size.monomials for x in part)
        self.letters = [letter for letter in dict.fromkeys(letters) if letter not in self.fixed]

    def _ordered(self, sizes: Sizes) -> bool:
        return all(
            order.smaller.at(sizes) + order.strict <= order.larger.at(sizes)
            for order in self.problem.survey.orders
        ) and all(size.at(sizes) > 0 for size in self.variable)

    def admits(self, sizes: Sizes) -> bool:
        return self._ordered(sizes) and all(
            self._rank(term, sizes) >= term.shape.columns.at(sizes)
            for term in self.problem.survey.full_rank
        )

    def _rank(self, term: Term, sizes: Sizes) -> int:
        """An upper bound."""
        match term:
            case terms.Product(left, right):
                if left.shape.is_scalar or right.shape.is_scalar:
                    return self._rank(right if left.shape.is_scalar else left, sizes)
                return min(self._rank(left, sizes), self._rank(right, sizes))
            case terms.Transpose(operand) | terms.Negate(operand) | terms.PseudoInverse(operand):
                return self._rank(operand, sizes)
            case terms.Quotient(top, bottom) if bottom.shape.is_scalar:
                return self._rank(top, sizes)
            case terms.Symbol(name) if name in self.problem.derived:
                return self._rank(self.problem.derived[name].value, sizes)
        rows, columns = term.shape
        full = min(rows.at(sizes), columns.at(sizes))
        match term:
            case terms.Add(parts) if not isinstance(parts[0], terms.Symbol | terms.Identity):
                return min(full, sum(self._rank(part, sizes) for part in parts))
            case terms.SumOver(index, body, None, None):
                return min(full, index.size.at(sizes) * self._rank(body, sizes))
        return full

    def _assigned(self, numbers: Sequence[int]) -> Sizes:
        return self.fixed | dict(zip(self.letters, numbers, strict=True))

    def generic(self, choose: Random) -> Iterator[Sizes]:
        """A few assignments with no letter 1 and, unless the hypotheses tie them, no two equal."""
        count = len(self.letters)
        for start in _ROUNDS:
            numbers = [*start, *range(6, count + 2)][:count]
            if start is not _ROUNDS[0] and count > len(start):
                choose.shuffle(numbers)
            sizes = self._arranged(numbers, choose)
            if sizes is None and (sizes := self._wide(choose)) is None:
                return
            yield sizes

    def _arranged(self, numbers: list[int], choose: Random) -> Sizes | None:
        shuffled = (choose.sample(numbers, len(numbers)) for _ in range(_SHUFFLES))
        for order in permutations(numbers) if len(numbers) <= 4 else chain([numbers], shuffled):
            if self.admits(sizes := self._assigned(order)):
                return sizes
        return None

    def _wide(self, choose: Random) -> Sizes | None:
        count = len(self.letters)
        orders = self.problem.survey.orders
        named = [abs(c) for size in self.problem.survey.sizes for _, c in size.monomials]
        reach = count + 8 + max([0, *named, *self.fixed.values()])
        ordered = False
        for attempt in range(_WIDE_TRIES if count else 0):
            top = count + 3 + reach * attempt // _WIDE_TRIES
            sizes = self._assigned(choose.sample(range(2, top), count))
            # A letter that equals a written size makes a matrix square by chance.
            by_chance = attempt < _WIDE_TRIES // 2 and not set(named).isdisjoint(sizes.values())
            if self.admits(sizes) and not by_chance:
                return sizes
            ordered = ordered or self._ordered(sizes)
        # Letters may coincide if orders force it, or if the author never named one of them.
        for attempt in range(_WIDE_TRIES if count and (orders or self._has_unnamed()) else 0):
            sizes = self._assigned(choose.choices(range(2, 4 + attempt // 40), k=count))
            written = [value for letter, value in sizes.items() if not letter.startswith("?")]
            if (not ordered or len(set(written)) == len(written)) and self.admits(sizes):
                return sizes
        return None

    def _has_unnamed(self) -> bool:
        return any(letter.startswith("?") for letter in self.letters)

    def around(self, tried: list[Sizes], counts: Sequence[int]) -> Iterator[Sizes]:
        """Each letter above, at and below each written size and count, where it is not `tried`."""
        written = [*self.problem.survey.sizes, *map(Size.of, counts)]
        marks = [
            size
            for size in dict.fromkeys(written)
            if all(x.startswith(STAND_IN) for x in size.letters) and size.at(tried[0]) > 1
        ]
        own = [letter for letter in self.letters if not letter.startswith(STAND_IN)]
        for mark, side in product(marks, (1, -1, 0)):
            for letter in self.letters if mark.constant in counts else own:
                if any(_compared(sizes[letter], mark.at(sizes)) == side for sizes in tried):
                    continue
                # Where hypotheses order the letters, one can move only with the others.
                value = mark.at(tried[0]) + side
                shifted = {x: tried[0][x] + value - tried[0][letter] for x in own}
                for sizes in (tried[0] | {letter: value}, tried[0] | shifted):
                    if min(sizes.values()) > 1 and sizes not in tried and self.admits(sizes):
                        tried = [*tried, sizes]
                        yield sizes
                        break

    def with_a_one(self, generic: Sizes) -> Iterator[Sizes]:
        for letter in self.letters:
            if not letter.startswith(STAND_IN) and self.admits(sizes := generic | {letter: 1}):
                yield sizes

    def smaller_than(self, large: Sizes) -> Iterator[Sizes]:
        """From the smallest up. A letter is 1 only if it was, so that a matrix stays a matrix."""
        count = len(self.letters)
        choices = combinations_with_replacement(range(2, 5), count)
        orders = (
            order
            for numbers in choices
            for order in sorted(set(islice(permutations(numbers), 120)))
        )
        for numbers in sorted(islice(orders, 200), key=sum):
            sizes = {x: min(value, large[x]) for x, value in self._assigned(numbers).items()}
            if self.admits(sizes):
                yield sizes
