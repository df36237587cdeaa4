"""SymPy sorts sums and opens transposed brackets; this puts back what a person would write."""

from __future__ import annotations

from typing import Any

import sympy as sp


def summands(total: Any) -> list[Any]:
    """Longer products first and a positive term in front, unless the user chose the order."""
    parts = list(total.args)
    if total.is_Matrix and parts != sorted(parts, key=sp.default_sort_key):
        return parts
    parts = (
        sorted(parts, key=_length, reverse=True) if total.is_Matrix else total.as_ordered_terms()
    )
    first = next((k for k, part in enumerate(parts) if not is_negative(part)), 0)
    return [parts.pop(first), *parts]


def is_negative(part: Any) -> bool:
    factors = part.args if isinstance(part, sp.Mul | sp.MatMul) else [part]
    return sum(bool(factor.is_Number and factor < 0) for factor in factors) % 2 == 1


def _length(part: Any) -> int:
    factors = part.args if isinstance(part, sp.MatMul) else [part]
    return sum(factor.is_Matrix and not isinstance(factor, sp.Identity) for factor in factors)


def with_closed_brackets(factors: list[Any]) -> list[Any]:
    """(xᵀAᵀ - bᵀ)(Ax - b) was written (Ax - b)ᵀ(Ax - b)."""
    sums = [factor for factor in factors if isinstance(factor, sp.MatAdd)]

    def closed(factor: Any) -> Any:
        for other in sums if factor in sums else []:
            if other.count(sp.Transpose) < factor.count(sp.Transpose) and factor == other.T:
                return sp.Transpose(other)
        return factor

    return [closed(factor) for factor in factors]
