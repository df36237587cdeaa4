"""Signs and definiteness that follow from how a term is built."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from symderive import terms as t
from symderive.derive.algebra import Algebra
from symderive.derive.dependence import mentions
from symderive.derive.monomials import Monomial, links, written
from symderive.terms import Fact, Property, Symbol, Term

# The facts on which something holds, or None if it cannot be shown.
Proviso = tuple[Fact, ...] | None

_POSITIVE_FUNCTIONS = ("exp", "sigmoid", "softplus", "cosh")


def all_of(provisos: Iterable[Proviso]) -> Proviso:
    facts: list[Fact] = []
    for proviso in provisos:
        if proviso is None:
            return None
        facts += proviso
    return tuple(dict.fromkeys(facts))


def granted(holds: bool) -> Proviso:
    return () if holds else None


class Signs:
    """A proviso is only ever asked of a constant symbol, never of one of the `unknowns`."""

    def __init__(self, facts: Sequence[Fact], unknowns: Sequence[Symbol] = ()) -> None:
        self.algebra = Algebra(facts)
        self.unknowns = unknowns

    def is_positive(self, term: Term) -> bool:
        """A positive scalar or a positive definite matrix, with no proviso."""
        parts = self.algebra.summands(term)
        return self.semidefinite(term) == () and any(map(self._is_strict, parts))

    def _is_strict(self, monomial: Monomial) -> bool:
        atoms = [*(base for base, _ in monomial.scalars), *monomial.factors]
        return len(monomial.factors) <= 1 and all(map(self._is_strict_atom, atoms))

    def _is_strict_atom(self, atom: Term) -> bool:
        match atom:
            case t.Add():
                return self.is_positive(atom)
            case t.Inverse(inner) | t.SumOver(_, inner, None, None) | t.Apply("sqrt", inner):
                return inner.shape.is_square and self.is_positive(inner)
            case t.Apply(function):
                return atom.shape.is_scalar and function in _POSITIVE_FUNCTIONS
            case t.Diag(inner):
                return self.algebra.knows(inner, Property.POSITIVE)
        wanted = Property.POSITIVE if atom.shape.is_scalar else Property.POSITIVE_DEFINITE
        return isinstance(atom, t.SizeValue | t.Pi) or self.algebra.knows(atom, wanted)

    def semidefinite(self, term: Term) -> Proviso:
        """For a scalar, that it is not negative."""
        if term.shape.is_scalar:
            return self.nonnegative(term)
        return all_of(
            all_of([self._weight(part), self.word(part.factors)])
            for part in self.algebra.summands(term)
        )

    def word(self, factors: Sequence[Term]) -> Proviso:
        """Bᵀ M B is semidefinite if M is."""
        if len(factors) > 1:
            flipped = self.algebra.tidy(t.Transpose(factors[-1]))
            return self.word(factors[1:-1]) if self.algebra.same(factors[0], flipped) else None
        if not factors:
            return ()
        match atom := factors[0]:
            case t.Add():
                return self.semidefinite(atom)
            case t.SumOver(_, inner) | t.Transpose(inner):
                return self.semidefinite(inner)
            case t.Inverse(Symbol() as inner):
                return self._asked(
                    inner, Property.POSITIVE_DEFINITE, Property.POSITIVE_SEMIDEFINITE
                )
            case t.Inverse(inner):
                return self.semidefinite(inner)
            case t.Diag(inner):
                return self.nonnegative(inner)
        entries = (Property.POSITIVE, Property.NONNEGATIVE)
        if self.algebra.knows(atom, Property.DIAGONAL) and self.algebra.knows(atom, *entries):
            return ()
        return self._asked(atom, Property.POSITIVE_SEMIDEFINITE, Property.POSITIVE_DEFINITE)

    def nonnegative(self, term: Term) -> Proviso:
        """Entry by entry."""
        if self.algebra.knows(term, Property.POSITIVE, Property.NONNEGATIVE):
            return ()
        parts = self.algebra.summands(term)
        if self._is_complement(parts):
            return ()
        return all_of(
            all_of([self._weight(part), *map(self._atom, part.factors)]) for part in parts
        )

    def _is_complement(self, parts: list[Monomial]) -> bool:
        """1 - p, for a p between 0 and 1."""
        if len(parts) != 2 or not self.algebra.same(written(parts[0]), t.Ones(parts[0].shape)):
            return False
        taken = written(parts[1].scaled(-1))
        is_sigmoid = isinstance(taken, t.Apply) and taken.function == "sigmoid"
        return is_sigmoid or self.algebra.knows(taken, Property.BINARY)

    def _weight(self, monomial: Monomial) -> Proviso:
        odd = [base for base, power in monomial.scalars if power % 2 == 1]
        return all_of([granted(monomial.coefficient > 0), *map(self._atom, odd)])

    def _atom(self, atom: Term) -> Proviso:
        match atom:
            case t.SizeValue() | t.Pi() | t.Norm() | t.Ones() | t.Softmax() | t.Delta():
                return ()
            case t.Apply(function) if function in (*_POSITIVE_FUNCTIONS, "abs", "sqrt", "relu"):
                return ()
            case t.HadamardPower(_, exponent) if (t.rational(exponent) or 1) % 2 == 0:
                return ()
            case t.Add():
                return self.nonnegative(atom)
            case t.Hadamard() | t.Quotient() | t.Transpose() | t.Entry() | t.SumOver() | t.Diag():
                return all_of(map(self.nonnegative, t.children(atom)))
            case t.Product():
                return self.word(links(atom))
            case t.Trace(inner):
                return self.word(links(inner))
        return self._asked(atom, Property.NONNEGATIVE, Property.POSITIVE, Property.BINARY)

    def _asked(self, atom: Term, wanted: Property, *enough: Property) -> Proviso:
        if self.algebra.knows(atom, wanted, *enough):
            return ()
        is_free = isinstance(atom, Symbol) and not mentions(atom, *self.unknowns)
        return (Fact(atom, wanted),) if is_free else None

    def for_inverse(self, matrix: Term) -> Fact | None:
        """The plainest condition on which the matrix has an inverse; None if it always has one."""
        if self.is_positive(matrix):
            return None
        _, _, scalars, word = self.algebra.monomial(matrix)
        is_gram = len(word) in (2, 3) and not scalars and self.word(word) == ()
        if not is_gram or not all(map(self.is_positive, word[1:-1])):
            return Fact(matrix, Property.NONZERO if matrix.shape.is_scalar else Property.INVERTIBLE)
        if isinstance(word[0], t.Transpose):
            return Fact(word[-1], Property.FULL_COLUMN_RANK)
        return Fact(word[0], Property.FULL_ROW_RANK)
