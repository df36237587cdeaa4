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
_NONZERO = (Property.NONZERO, Property.POSITIVE, Property.UNIT_NORM)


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
    """A proviso is only ever asked of a constant, never of one of the `unknowns`."""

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
            case t.Determinant(inner) | t.Trace(inner):
                return self.is_positive(inner)
            case t.Product(t.Transpose(t.Ones()), t.Apply(function)):
                return function in _POSITIVE_FUNCTIONS
            case t.Product() if atom.shape.is_scalar and len(word := links(atom)) <= 3:
                is_nonzero = isinstance(word[-1], t.Ones) or self.algebra.knows(word[-1], *_NONZERO)
                return (
                    is_nonzero and self.word(word) == () and all(map(self.is_positive, word[1:-1]))
                )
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
            case t.SumOver(_, inner) | t.Transpose(inner) | t.Expectation(inner):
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
        provisos = [all_of([self._weight(p), *map(self._atom, p.factors)]) for p in parts]
        is_difference = len({part.coefficient > 0 for part in parts}) == 2
        if is_difference and term.shape.is_scalar and not mentions(term, *self.unknowns):
            return (Fact(term, Property.NONNEGATIVE),)
        return all_of(provisos)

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
            case t.Determinant(inner) if self.is_positive(inner):
                return ()
            case t.Hadamard() | t.Quotient() | t.Transpose() | t.Entry() | t.SumOver() | t.Diag():
                return all_of(map(self.nonnegative, t.children(atom)))
            case t.Product(t.Transpose(t.Ones()), column):
                return self.nonnegative(column)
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
