"""SymPy sorts sums and opens transposed brackets; this puts back what a person would write."""

from __future__ import annotations

from typing import Any

import sympy as sp


def summands(total: Any) -> list[Any]:
    """Longer products first and a positive term in front, unless the user chose the order."""
    parts = list(total.args)
    if total.is_Matrix and parts != sorted(parts, key=sp.default_sort_key):
        return parts
    if not total.is_Matrix:
        parts = total.as_ordered_terms()
    if total.has(sp.MatrixSymbol):
        parts.sort(key=lambda part: (-_length(part), is_negative(part)))
    first = next((k for k, part in enumerate(parts) if not is_negative(part)), 0)
    return [parts.pop(first), *parts]


def is_negative(part: Any) -> bool:
    if isinstance(part, sp.Mul | sp.MatMul):
        return sum(map(is_negative, part.args)) % 2 == 1
    return bool(part.is_Number and part < 0)


def _length(part: Any) -> int:
    """A matrix counts for more than a constant matrix, and that for more than a scalar."""
    weights = {sp.MatrixSymbol: 4, sp.OneMatrix: 3, sp.Symbol: 2, sp.Identity: 0, sp.ZeroMatrix: 0}
    return weights[type(part)] if type(part) in weights else sum(map(_length, part.args))


def with_closed_brackets(factors: list[Any]) -> list[Any]:
    """(xᵀAᵀ - bᵀ)(Ax - b) was written (Ax - b)ᵀ(Ax - b)."""
    sums = [factor for factor in factors if isinstance(factor, sp.MatAdd)]

    def closed(factor: Any) -> Any:
        for other in sums if factor in sums else []:
            if _transposes(other) < _transposes(factor) and factor.doit() == other.T.doit():
                return sp.Transpose(other)
        return factor

    return [closed(factor) for factor in factors]


def _transposes(matrix: Any) -> int:
    """A row of ones is a transposed column."""
    rows = [ones for ones in matrix.atoms(sp.OneMatrix) if ones.rows == 1]
    return int(matrix.count(sp.Transpose)) + len(rows)
