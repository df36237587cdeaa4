"""The laws of the gamma function and of the rank."""

from __future__ import annotations

from fractions import Fraction
from math import floor

from flint import fmpq, fmpq_mat

from symderive import terms as t
from symderive.kernel import scalars, signs
from symderive.kernel.algebra import constant, plus, scaled
from symderive.kernel.analysis.variables import Lowering
from symderive.kernel.networks import Poly
from symderive.terms import Size, Unsupported

_LONGEST_RECURRENCE = 1000


def gamma(low: Lowering, term: t.Gamma) -> Poly:
    """Γ(u + 1) = u Γ(u) brings the constant term of the argument to between 1 and 2."""
    atoms, argument = low.atoms, low.of(term.operand)
    steps = floor(argument.get((), 0)) - 1
    if abs(steps) > _LONGEST_RECURRENCE:
        raise t.OverBudget("a factorial is too large to prove")
    base = plus(argument, constant(-steps))
    if base == constant(1):
        value = constant(1)
    elif base == constant(Fraction(3, 2)):
        value = scaled(low.of(t.Apply("sqrt", t.Pi())), Fraction(1, 2))
    else:
        value = atoms.use(atoms.entrywise("gamma", base))[0]
        signs.assume_nonzero(atoms, value)
        if signs.is_positive(atoms, base):
            scalars.assume_nonnegative(atoms, value)
    passed = (plus(base, constant(k)) for k in range(min(steps, 0), max(steps, 0)))
    return atoms.times(value, *(x if steps > 0 else scalars.reciprocal(atoms, x) for x in passed))


def rank(low: Lowering, term: t.Rank) -> Poly:
    """Of a matrix of rational numbers, by elimination."""
    matrix = term.operand
    rows, columns = (size.constant or 0 for size in matrix.shape)
    entries = [
        low.of(t.Entry(matrix, Size.of(i + 1), Size.of(j + 1)))
        for i in range(rows)
        for j in range(columns)
    ]
    if not entries or any(entry.keys() - {()} for entry in entries):
        raise Unsupported("the kernel knows the rank only of a matrix of rational numbers")
    numbers = [fmpq(*Fraction(entry.get((), 0)).as_integer_ratio()) for entry in entries]
    return constant(fmpq_mat(rows, columns, numbers).rref()[1])
