"""The extreme eigenvalues and singular values."""

from __future__ import annotations

from symderive import terms
from symderive.evaluate import values
from symderive.evaluate.functions import apply
from symderive.evaluate.linear_algebra import largest_eigenvalue, smaller_gram
from symderive.evaluate.obstacles import Undefined
from symderive.evaluate.rules.algebra import charge_for_eigenvalues
from symderive.evaluate.scope import Rules, Scope
from symderive.evaluate.values import Value, negated


def _top(scope: Scope, matrix: Value) -> Value:
    plain = values.standard(matrix)
    if not values.agree(plain, plain.transpose()):
        raise Undefined("an extreme eigenvalue is taken of what is not symmetric", "definite")
    charge_for_eigenvalues(scope, matrix)
    return largest_eigenvalue(matrix)


def _bottom(scope: Scope, matrix: Value) -> Value:
    return negated(_top(scope, negated(matrix)))


RULES: Rules = {
    terms.LargestEigenvalue: lambda scope, term: _top(scope, scope.value(term.operand)),
    terms.SmallestEigenvalue: lambda scope, term: _bottom(scope, scope.value(term.operand)),
    terms.LargestSingularValue: lambda scope, term: apply(
        "sqrt", _top(scope, smaller_gram(scope.value(term.operand)))
    ),
    terms.SmallestSingularValue: lambda scope, term: apply(
        "sqrt", _bottom(scope, smaller_gram(scope.value(term.operand)))
    ),
}
