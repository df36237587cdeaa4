"""Whether two values stand in a relation."""

from __future__ import annotations

from symderive.evaluate import values
from symderive.evaluate.linear_algebra import is_definite, squares_of
from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.values import Matrix, Real
from symderive.terms import Relation

TIE = "rounding hides whether the sides are equal"


def may_hold(relation: Relation, left: Matrix, right: Matrix) -> bool:
    """False only if it certainly fails; balls too wide to tell raise Undefined."""
    if relation is Relation.EQUAL:
        return values.agree(left, right)
    larger, smaller = (left, right) if relation.descends else (right, left)
    if relation.is_semidefinite and left.nrows() > 1:
        return _may_be_semidefinite(larger - smaller, relation.is_strict)
    pairs = list(zip(larger.entries(), smaller.entries(), strict=True))
    if any(a < b or (relation.is_strict and a == b) for a, b in pairs):
        return False
    for a, b in pairs:
        if not a >= b:
            _require_near(a, b, relation.is_strict)
    return True


def _require_near(a: Real, b: Real, strict: bool) -> None:
    values.agree(values.scalar(a), values.scalar(b))
    if strict:
        raise Undefined(TIE)


def _may_be_semidefinite(gap: Matrix, strict: bool) -> bool:
    """Some authors ask only that vᵀGv ≥ 0, so a want of symmetry alone refutes nothing."""
    symmetric = gap + gap.transpose()
    if values.is_exact(gap):
        if not (is_definite(symmetric) if strict else squares_of(symmetric) is not None):
            return False
    elif not is_definite(symmetric):
        # A shift far above the rounding tells a singular matrix from an indefinite one.
        scale = 1 + sum(abs(entry) for entry in symmetric.entries())
        shift = values.scaled(values.identity(gap.nrows()), scale / 2**40)
        if squares_of(symmetric + shift) is None:
            return False
        if strict:
            raise Undefined("rounding hides whether a matrix is singular")
    if not values.agree(gap, gap.transpose()):
        raise Undefined("the difference of the sides is not symmetric")
    return True
