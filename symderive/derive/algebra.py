"""Matrix algebra that keeps the author's order. Nothing here is trusted: the judge checks it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from functools import reduce

from symderive import terms as t
from symderive.derive.monomials import (
    Monomial,
    Raised,
    chain,
    diagonal,
    joined_roots,
    links,
    split,
    written,
    written_sum,
)
from symderive.terms import ONE, SCALAR, Fact, Property, Shape, Term

SYMMETRIC = (
    Property.SYMMETRIC,
    Property.POSITIVE_DEFINITE,
    Property.POSITIVE_SEMIDEFINITE,
    Property.DIAGONAL,
)
_OPAQUE = t.Symbol | t.Call | t.Derivative | t.Differential | t.At | t.Optimum


def _starts_negative(total: t.Add) -> bool:
    return isinstance(total.terms[0], t.Negate)


def _logarithm_of(term: Term) -> Term | None:
    return term.operand if isinstance(term, t.Apply) and term.function == "log" else None


def _entrywise(term: Term) -> list[Term]:
    return [*_entrywise(term.left), term.right] if isinstance(term, t.Hadamard) else [term]


class Algebra:
    """Rewrites with the given facts. Unless it `collects`, like terms stay apart."""

    def __init__(self, facts: Iterable[Fact] = (), collects: bool = True) -> None:
        self.facts = tuple(facts)
        self.collects = collects
        self._monomials: dict[Term, Monomial] = {}
        self._keys: dict[Term, Hashable] = {}

    def knows(self, term: Term, *properties: Property) -> bool:
        return any(fact.term == term and fact.property in properties for fact in self.facts)

    def tidy(self, term: Term) -> Term:
        """Numbers first, transposes on single factors, and nothing that plainly cancels."""
        return written_sum(self.summands(term), term.shape)

    def summands(self, term: Term) -> list[Monomial]:
        found: list[Monomial] = []
        for part in term.terms if isinstance(term, t.Add) else [term]:
            monomial = self.monomial(part)
            if isinstance(inner := monomial.atom, t.Add):
                found += map(self.monomial, inner.terms)
            elif isinstance(inner := monomial.scaled(-1).atom, t.Add) and _starts_negative(inner):
                found += [self.monomial(piece).scaled(-1) for piece in inner.terms]
            elif monomial.coefficient:
                found.append(monomial)
        return self.collected(found) if self.collects else found

    def collected(self, monomials: Iterable[Monomial]) -> list[Monomial]:
        like: dict[Hashable, Monomial] = {}
        for monomial in monomials:
            kind = self.kind(monomial)
            first = like.get(kind, monomial.scaled(0))
            like[kind] = first._replace(coefficient=first.coefficient + monomial.coefficient)
        return [monomial for monomial in like.values() if monomial.coefficient]

    def monomial(self, term: Term) -> Monomial:
        if term not in self._monomials:
            self._monomials[term] = self._taken_apart(term)
        return self._monomials[term]

    def _taken_apart(self, term: Term) -> Monomial:
        shape = term.shape
        match term:
            case t.Number(value):
                return Monomial(coefficient=value)
            case t.SizeValue(size) if size.constant is not None:
                return Monomial(coefficient=Fraction(size.constant))
            case t.Zero():
                return Monomial(shape, Fraction(0))
            case t.Identity() | t.Ones() if isinstance(term, t.Identity) or shape.is_scalar:
                return Monomial(shape)
            case t.Ones() if shape.columns != ONE:
                row = t.Transpose(t.Ones(Shape.of(shape.columns)))
                column = self.monomial(t.Ones(Shape.of(shape.rows)))
                return self.times(column, Monomial.of(row))
            case t.Negate(operand):
                return self.monomial(operand).scaled(-1)
            case t.Add():
                parts = self.summands(term) or [Monomial(shape, Fraction(0))]
                return Monomial.of(written_sum(parts, shape)) if parts[1:] else parts[0]
            case t.Product(left, right):
                return self.times(self.monomial(left), self.monomial(right))
            case t.Quotient(top, bottom) if bottom.shape.is_scalar:
                return self.times(self.monomial(top), self.inverse(self.monomial(bottom)))
            case t.Power(base, by) | t.HadamardPower(base, by) if shape.is_scalar:
                return self._scalar_power(base, self.tidy(by))
            case t.Apply("sqrt", operand) if shape.is_scalar:
                return self._scalar_power(operand, t.number(Fraction(1, 2)))
            case t.Power() if (parts_of := links(term)) != [term]:
                return self.times(*map(self.monomial, parts_of))
            case t.Transpose(operand):
                return self.transposed(self.monomial(operand))
            case t.Inverse(operand):
                return self.inverse(self.monomial(operand))
            case t.Trace(operand):
                return self._trace(self.monomial(operand))
            case t.Inner(left, right):
                return self.monomial(t.Trace(t.Product(t.Transpose(left), right)))
            case t.SumOver(_, body):
                return self._summed(term, self.monomial(body))
            case t.Hadamard(left, right):
                return self._hadamard(self.monomial(left), self.monomial(right))
            case t.Apply("exp", operand) if inner_log := _logarithm_of(self.tidy(operand)):
                return self.monomial(inner_log)
            case t.Apply(function, operand) if entry := self._uniform(operand):
                return self.monomial(t.Product(t.Apply(function, entry), t.Ones(shape)))
            case t.Quotient(top, bottom) if top.shape == shape and (entry := self._uniform(bottom)):
                return self.monomial(t.Quotient(top, entry))
            case t.Entry(operand) if not isinstance(operand, t.Symbol):
                inner = self.monomial(operand)
                if (whole := written(inner.word)) == t.Ones(operand.shape):
                    return self.times(inner.weight, self.monomial(t.Ones(shape)))
                return self.times(inner.weight, Monomial.of(term.changed(operand=whole)))
            case t.Expectation(operand):
                inner = self.monomial(operand)
                unscaled = written(inner._replace(coefficient=Fraction(1)))
                return Monomial.of(t.Expectation(unscaled)).scaled(inner.coefficient)
            case t.Diag(operand) | t.DiagonalOf(operand) | t.Vec(operand):
                inner = self.monomial(operand)
                if not inner.coefficient:
                    return Monomial(shape, Fraction(0))
                if isinstance(term, t.DiagonalOf) and (entries := diagonal(inner)):
                    return self.times(inner.weight, self.monomial(entries))
                outer = Monomial.of(type(term)(written(inner.word)))
                return inner if shape.is_scalar else self.times(inner.weight, outer)
        return Monomial.of(term if isinstance(term, _OPAQUE) else t.map_children(term, self.tidy))

    def _uniform(self, term: Term) -> Term | None:
        """The c of a vector that is c times the ones."""
        if term.shape.is_scalar:
            return None
        parts = self.summands(term)
        is_uniform = parts and all(part.factors == (t.Ones(term.shape),) for part in parts)
        return written_sum([part.weight for part in parts], SCALAR) if is_uniform else None

    def times(self, *monomials: Monomial) -> Monomial:
        return reduce(self._times, monomials)

    def _times(self, left: Monomial, right: Monomial) -> Monomial:
        shape = t.Product(t.Zero(left.shape), t.Zero(right.shape)).shape
        factors = self._cancelled([*left.factors, *right.factors])
        scalars = [*left.scalars, *right.scalars]
        coefficient = left.coefficient * right.coefficient
        start = next((at for at, factor in enumerate(factors) if factor.shape.rows == ONE), None)
        ends = [at for at, factor in enumerate(factors) if factor.shape.columns == ONE]
        if start is not None and ends and ends[-1] > start:
            contraction = self._contraction(factors[start : ends[-1] + 1])
            del factors[start : ends[-1] + 1]
            scalars += contraction.scalars
            coefficient *= contraction.coefficient
        powers: dict[Hashable, tuple[Term, Fraction]] = {}
        for base, power in scalars:
            first, before = powers.get(self.atom_key(base), (base, Fraction(0)))
            powers[self.atom_key(base)] = first, before + power
        kept = tuple(filter(lambda raised: raised[1], map(self._lowest, powers.values())))
        return Monomial(shape, coefficient, kept, tuple(factors))

    def _lowest(self, raised: Raised) -> Raised:
        """The square of a sign is 1, and that of a 0 or a 1 is itself."""
        base, power = raised
        if power < 2 or power.denominator != 1:
            return raised
        if self.knows(base, Property.SIGN):
            return base, power % 2
        return (base, Fraction(1)) if self.knows(base, Property.BINARY) else raised

    def _contraction(self, factors: list[Term]) -> Monomial:
        if isinstance(factors[-1], t.Ones):
            if factors[:-1] == [t.Transpose(factors[-1])]:
                return self.monomial(t.SizeValue(factors[-1].shape.rows))
            if factors[0] != t.Transpose(factors[-1]):
                factors = self._reversed(factors)
        is_square = factors[:-1] == [t.Transpose(factors[-1])]
        if is_square and self.knows(factors[-1], Property.UNIT_NORM):
            return Monomial()
        return Monomial.of(chain(factors))

    def _cancelled(self, factors: list[Term]) -> list[Term]:
        for place, factor in enumerate(factors):
            undone = [self.atom_key(part) for part in self._undone_by(factor)]
            for start in (place + 1, place - len(undone)) if undone else ():
                beside = factors[max(start, 0) : start + len(undone)]
                if list(map(self.atom_key, beside)) == undone:
                    low = min(start, place)
                    return self._cancelled(factors[:low] + factors[low + len(undone) + 1 :])
            if place and (whole := joined_roots(factors[place - 1], factor)):
                return self._cancelled(
                    [*factors[: place - 1], *links(whole), *factors[place + 1 :]]
                )
            if place and factors[place - 1] == t.Transpose(factor):
                is_column = self.knows(factor, Property.ORTHONORMAL_COLUMNS)
                if is_column and not factor.shape.is_vector:
                    return self._cancelled(factors[: place - 1] + factors[place + 1 :])
        return factors

    def _undone_by(self, factor: Term) -> list[Term]:
        match factor:
            case t.Inverse(operand):
                return links(operand)
            case t.Transpose(t.Inverse(operand)):
                return self._reversed(links(operand))
            case t.Transpose(operand) if self.knows(operand, Property.ORTHOGONAL):
                return [operand]
        return []

    def _scalar_power(self, base: Term, exponent: Term) -> Monomial:
        power, inner = t.rational(exponent), self.monomial(base)
        if power is None:
            return Monomial.of(t.Power(written(inner), exponent))
        if power.denominator != 1 or abs(power) > 64 or not inner.coefficient:
            # A root does not pass over a product whose factors may be negative.
            return Monomial(scalars=((written(inner), power),))
        scalars = tuple((atom, old * power) for atom, old in inner.scalars if power)
        return self.times(Monomial(), Monomial(SCALAR, inner.coefficient ** int(power), scalars))

    def inverse(self, monomial: Monomial) -> Monomial:
        weight = self._scalar_power(written(monomial.weight), t.number(-1))
        if not monomial.factors:
            return weight._replace(shape=monomial.shape)
        match chain(monomial.factors):
            case t.Inverse(operand):
                return self.times(weight, self.monomial(operand))
            case t.Transpose(operand):
                return self.times(weight, self.monomial(t.Transpose(t.Inverse(operand))))
            case whole:
                return self.times(weight, Monomial.of(t.Inverse(whole)))

    def transposed(self, monomial: Monomial) -> Monomial:
        factors = tuple(self._reversed(monomial.factors))
        return monomial._replace(shape=monomial.shape.transposed, factors=factors)

    def _reversed(self, factors: Sequence[Term]) -> list[Term]:
        return [self._flipped(factor) for factor in reversed(factors)]

    def _flipped(self, atom: Term) -> Term:
        if isinstance(atom, t.Transpose):
            return atom.operand
        return atom if atom.shape.is_square and self._is_symmetric(atom) else t.Transpose(atom)

    def _is_symmetric(self, atom: Term) -> bool:
        match atom:
            case t.Diag():
                return True
            case t.Blocks(rows):
                flipped = (tuple(map(t.Transpose, column)) for column in zip(*rows, strict=True))
                return self.same(atom, t.Blocks(tuple(flipped)))
            case t.Add(parts):
                return self.same(atom, t.Add(tuple(map(t.Transpose, parts))))
            case t.Inverse(inner) | t.Power(inner) | t.SumOver(_, inner):
                return self.same(inner, t.Transpose(inner))
        return self.knows(atom, *SYMMETRIC)

    def _trace(self, inner: Monomial) -> Monomial:
        if inner.shape.is_scalar:
            return inner
        if not inner.factors:
            return self.times(inner.weight, self.monomial(t.SizeValue(inner.shape.rows)))
        for place, factor in enumerate(inner.factors):
            if factor.shape.rows == ONE:
                turned = inner.factors[place:] + inner.factors[:place]
                return self.times(inner.weight, *map(Monomial.of, turned))
        return self.times(inner.weight, Monomial.of(t.Trace(chain(inner.factors))))

    def _summed(self, total: t.SumOver, body: Monomial) -> Monomial:
        """Whatever does not depend on the index moves out of the sum."""
        for delta, _ in body.scalars if total.values[2:] == (None, None) else ():
            if isinstance(delta, t.Delta) and delta.values.count(total.index) == 1:
                # Kronecker's delta leaves one term of the sum.
                other = delta.right if delta.left == total.index else delta.left
                rest = body._replace(scalars=tuple(x for x in body.scalars if x[0] != delta))
                return self.monomial(t.move_indices(written(rest), {total.index: other}))
        before, core, after = split(body, lambda part: total.index in t.free_indices(part))
        if not core.scalars and not core.factors and total.values[2:] == (None, None):
            return self.times(self.monomial(t.SizeValue(total.index.size)), body)
        return self.times(before, Monomial.of(total.changed(body=written(core))), after)

    def _hadamard(self, left: Monomial, right: Monomial) -> Monomial:
        if not (left.coefficient and right.coefficient):
            return Monomial(left.shape, Fraction(0))
        ones = self.monomial(t.Ones(left.shape))
        if ones in (left.word, right.word):
            word = right.word if left.word == ones else left.word
        else:
            factors = [*_entrywise(written(left.word)), *_entrywise(written(right.word))]
            word = Monomial.of(reduce(t.Hadamard, factors))
        return self.times(left.weight, right.weight, word)

    def same(self, left: Term, right: Term) -> bool:
        """Equal but for the order of terms, and the ways to write one scalar or trace."""
        return self._key(left) == self._key(right)

    def kind(self, monomial: Monomial) -> Hashable:
        """Like terms are of one kind."""
        scalars = frozenset((self.atom_key(base), power) for base, power in monomial.scalars)
        return scalars, tuple(map(self.atom_key, monomial.factors))

    def _key(self, term: Term) -> Hashable:
        parts = self.collected(self.summands(term))
        return frozenset((self.kind(part), part.coefficient) for part in parts)

    def atom_key(self, atom: Term) -> Hashable:
        if atom not in self._keys:
            self._keys[atom] = self._spellings(atom)
        return self._keys[atom]

    def _spellings(self, atom: Term) -> Hashable:
        match atom:
            case t.Add():
                return self._key(atom)
            case t.Product(left) if not left.shape.is_scalar:
                words = [links(atom), self._reversed(links(atom))]
            case t.Trace(operand):
                both = links(operand), self._reversed(links(operand))
                words = [word[at:] + word[:at] for word in both for at in range(len(word))]
            case t.SumOver(index, body):
                # The letter of the index does not matter, but sums that nest must differ in it.
                depth = sum(isinstance(part, t.SumOver) for part in t.subterms(body))
                plain = t.move_indices(body, {index: index._replace(name=f"#{depth}")})
                return t.SumOver, index.size, atom.values[2:], self._key(plain)
            case t.Hadamard():
                return t.Hadamard, frozenset(Counter(map(self._key, _entrywise(atom))).items())
            case _ if isinstance(atom, _OPAQUE) or not t.children(atom):
                return atom
            case _:
                frame = t.map_children(atom, lambda child: t.Zero(child.shape))
                return frame, tuple(map(self._key, t.children(atom)))
        return type(atom).__name__, frozenset(tuple(map(self.atom_key, word)) for word in words)
