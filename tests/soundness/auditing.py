"""A counterexample checked as a reader would: from the printed numbers alone."""

from fractions import Fraction
from itertools import product

import numpy as np

from symderive import terms as t
from symderive.terms import Property as P
from tests.soundness.floats import Floats, NoValue


def _same(first, second):
    if not np.all(np.isfinite(first - second)):
        raise NoValue
    return np.abs(first - second).max() < 1e-3 * (1 + np.abs(first).max())


def _least_eigenvalue(x):
    return np.linalg.eigvalsh(x)[0] if _same(x, x.T) else -1


_HOLDS = {
    P.SYMMETRIC: lambda x: _same(x, x.T),
    P.SKEW: lambda x: _same(x, -x.T),
    P.POSITIVE_DEFINITE: lambda x: _least_eigenvalue(x) > -1e-9 and np.linalg.det(x) != 0,
    P.POSITIVE_SEMIDEFINITE: lambda x: _least_eigenvalue(x) > -1e-4,
    P.DIAGONAL: lambda x: _same(x, np.tril(np.triu(x))),
    P.UPPER_TRIANGULAR: lambda x: _same(x, np.triu(x)),
    P.LOWER_TRIANGULAR: lambda x: _same(x, np.tril(x)),
    P.ORTHOGONAL: lambda x: _same(x.T @ x, np.eye(len(x))),
    P.ORTHONORMAL_COLUMNS: lambda x: _same(x.T @ x, np.eye(len(x.T))),
    P.ORTHONORMAL_ROWS: lambda x: _same(x @ x.T, np.eye(len(x))),
    P.IDEMPOTENT: lambda x: _same(x @ x, x),
    P.INVERTIBLE: lambda x: np.linalg.det(x) != 0,
    P.FULL_COLUMN_RANK: lambda x: np.linalg.matrix_rank(x) == len(x.T),
    P.FULL_ROW_RANK: lambda x: np.linalg.matrix_rank(x) == len(x),
    P.UNIT_NORM: lambda x: _same(np.linalg.norm(x), 1),
    P.NONZERO: np.any,
    P.POSITIVE: lambda x: np.all(x > 0),
    P.NONNEGATIVE: lambda x: np.all(x >= 0),
    P.BINARY: lambda x: _same(x * x, x),
    P.SIGN: lambda x: _same(abs(x), 1),
}


def _numbers(table):
    return np.array([[float(Fraction(entry)) for entry in row] for row in table])


class _Printed:
    def __init__(self, counterexample):
        self.sizes, self.tables = dict(counterexample.sizes), dict(counterexample.point)

    def floats(self, term):
        if not isinstance(term, t.Symbol):
            raise NoValue
        name = term.name
        for position in term.positions:
            name = name.replace("#1", str(position))
        if name not in self.tables:
            raise NoValue
        return _numbers(self.tables[name])


def complaint(counterexample, claim, context):
    """What is wrong with the counterexample, if anything. Raises NoValue if NumPy cannot say."""
    point = _Printed(counterexample)
    plain = Floats(point, context.definitions)
    for fact in context.facts:
        if not _HOLDS[fact.property](plain.of(fact.term)):
            return f"a counterexample is not {fact.property}"
    for premise in context.premises:
        indices = sorted(t.free_indices(t.subtract(*premise.values)))
        for places in product(*(range(1, plain.at(index.size) + 1) for index in indices)):
            here = Floats(
                point, context.definitions, indices=dict(zip(indices, places, strict=True))
            )
            if not _same(*map(here.of, premise.values)):
                return "a counterexample breaks a premise"
    indices = t.free_indices(t.subtract(*claim.values))
    here = Floats(
        point, context.definitions, indices={i: int(point.tables[i.name][0][0]) for i in indices}
    )
    for side, shown in zip(claim.values, (counterexample.left, counterexample.right), strict=True):
        if not _same(here.of(side), _numbers(shown)):
            return "a side has another value than the one shown"
    return None
