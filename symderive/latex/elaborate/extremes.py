"""The extreme eigenvalues and singular values of a matrix."""

from __future__ import annotations

import re
from collections.abc import Callable

from symderive import terms as t
from symderive.latex.elaborate import calls
from symderive.latex.elaborate.arithmetic import scalar
from symderive.latex.elaborate.attempt import MATRIX, Attempt, Value
from symderive.latex.elaborate.scripts import Script
from symderive.latex.syntax.names import rescripted, spelt
from symderive.latex.syntax.tree import Node

_OPERATORS: dict[tuple[str, str], Callable[[t.Term], t.Term]] = {
    ("\\lambda", "max"): t.LargestEigenvalue,
    ("\\lambda", "min"): t.SmallestEigenvalue,
    ("\\sigma", "max"): t.LargestSingularValue,
    ("\\sigma", "min"): t.SmallestSingularValue,
}


def extreme_of(at: Attempt, base: Node, scripts: list[Script], bracket: Node) -> Value | None:
    """λ_max(A) and its kin, unless the bracket holds no matrix: λ_max(1 - t) is a product."""
    under = dict(scripts).get("sub")
    if under is None or base.text not in ("\\lambda", "\\sigma") or bracket.text != "(":
        return None
    word = re.sub(r"\\(text|mathrm|operatorname)|\W", "", spelt(under))
    head = rescripted(base, [("sub", under)])
    operator = _OPERATORS.get((base.text, word))
    if operator is None or calls.definitions_of(at, head) or bracket.parts[0].kind == "list":
        return None
    if spelt(head) in at.scope.shapes or spelt(head) in at.scope.defined:
        return None
    matrix = at.value(bracket.parts[0], MATRIX)
    if matrix.shape.is_vector or matrix.shape.is_scalar:
        return None
    if base.text == "\\lambda":
        at.square(matrix, "an eigenvalue")
    return scalar(operator(matrix.term))
