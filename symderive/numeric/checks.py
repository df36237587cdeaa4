"""The statements that hold a function's arguments to all that is assumed of them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from symderive import terms as t
from symderive.numeric.chains import are_same, flipped, summands_of
from symderive.numeric.code import Code, call, composed, literal, suffixed
from symderive.numeric.emitting import Emitting
from symderive.numeric.labels import Labels
from symderive.numeric.structure import gram_of
from symderive.terms import Equation, Fact, Property, Term

# Each takes an array whose last two axes are the matrix, at its {}.
_CHECKS = {
    Property.SYMMETRIC: "is_symmetric({})",
    Property.SKEW: "is_symmetric({}, -1)",
    Property.POSITIVE_DEFINITE: "is_definite({}, strictly=True)",
    Property.POSITIVE_SEMIDEFINITE: "is_definite({}, strictly=False)",
    Property.DIAGONAL: "is_diagonal({})",
    Property.UPPER_TRIANGULAR: "not np.tril({}, -1).any()",
    Property.LOWER_TRIANGULAR: "not np.triu({}, 1).any()",
    Property.ORTHOGONAL: "has_orthonormal_columns({})",
    Property.ORTHONORMAL_COLUMNS: "has_orthonormal_columns({})",
    Property.ORTHONORMAL_ROWS: "has_orthonormal_columns(np.matrix_transpose({}))",
    Property.IDEMPOTENT: "is_idempotent({})",
    Property.INVERTIBLE: "has_independent_columns({})",
    Property.FULL_COLUMN_RANK: "has_independent_columns({})",
    Property.FULL_ROW_RANK: "has_independent_columns(np.matrix_transpose({}))",
    Property.UNIT_NORM: "has_unit_norm({})",
    Property.NONZERO: "np.any({}, axis=(-2, -1))",
    Property.POSITIVE: "{} > 0",
    Property.NONNEGATIVE: "{} >= 0",
    Property.BINARY: "np.isin({}, (0, 1))",
    Property.SIGN: "np.isin({}, (-1, 1))",
}
_OF_NUMBERS = (Property.POSITIVE, Property.NONNEGATIVE)
_OF_RANK = (Property.INVERTIBLE, Property.FULL_COLUMN_RANK, Property.FULL_ROW_RANK)


def fact_checks(
    facts: Sequence[Fact], inverted: set[Term], names: Mapping[str, str], emitter: Emitting
) -> Iterator[Code]:
    """Facts of single arguments come first, since the code for the others relies on them."""
    for fact in sorted(facts, key=lambda fact: not isinstance(fact.term, t.Symbol)):
        check = _CHECKS[fact.property]
        if _is_factorised(fact, inverted):
            if fact.property in _OF_RANK or not isinstance(fact.term, t.Symbol):
                continue
            check = _CHECKS[Property.SYMMETRIC]
        is_number = fact.term.shape.is_scalar and fact.property in _OF_NUMBERS
        before, _, after = check.partition("{}")
        holds = composed(before, _everywhere(fact.term, emitter, is_number), after)
        key = fact.term.name if isinstance(fact.term, t.Symbol) and not fact.term.positions else ""
        name = names.get(key) or emitter.describe(fact.term)
        yield call("require", holds, literal(f"{name} is {fact.property.value}"))


def _is_factorised(fact: Fact, inverted: set[Term]) -> bool:
    """Whether the formula's own factorisation checks the fact, at no further cost."""
    if fact.property in (Property.INVERTIBLE, Property.POSITIVE_DEFINITE):
        is_inverted = any(are_same([fact.term], [matrix]) for matrix in inverted)
        return is_inverted and not fact.term.shape.is_scalar
    grams = [gram for matrix in inverted if (gram := gram_of(matrix)) and not gram.ridge]
    if fact.property is Property.FULL_COLUMN_RANK:
        return any(are_same(gram.design, [fact.term]) for gram in grams)
    is_of_rows = fact.property is Property.FULL_ROW_RANK
    return is_of_rows and any(are_same(flipped(gram.design), [fact.term]) for gram in grams)


def _everywhere(term: Term, emitter: Emitting, is_number: bool = False) -> Code:
    """The term's value, after an axis that runs over all values of its free indices."""
    indices = sorted(t.free_indices(term))
    if isinstance(term, t.Symbol) and len(term.positions) == len(indices):
        # The emitter would take a matrix that is said to be diagonal for its diagonal.
        variable = composed(emitter.variables[term.name])
        is_bare = term.shape.is_scalar and not indices and not is_number
        return call("np.atleast_2d", variable) if is_bare else variable
    stack = term
    for index in indices:
        stack = t.Stack(index, stack, "down")
    rows, columns = map(emitter.size, term.shape)
    return suffixed(emitter.array(stack), ".reshape(-1, ", rows, ", ", columns, ")")


def equation_checks(equations: Sequence[Equation], emitter: Emitting) -> Iterator[Code]:
    for equation in equations:
        gap = t.subtract(equation.left, equation.right)
        parts = [gap] if t.free_indices(gap) else summands_of(gap)
        holds = call("cancels", *(_everywhere(part, emitter) for part in parts))
        claim = " = ".join(map(emitter.describe, equation.values))
        yield call("require", holds, literal(claim), literal("it does not hold"))


def label_checks(
    labels: Mapping[str, Labels], names: Mapping[str, str], emitter: Emitting
) -> Iterator[Code]:
    """`names` has the user's name for each argument."""
    for name in sorted(labels.keys() & names.keys()):
        first, counts = labels[name]
        known = [emitter.size(n) for n in counts if n.letters <= emitter.variables.keys()]
        count = call("min", *known) if known[1:] else known[0] if known else composed("np.inf")
        values = composed(emitter.variables[name])
        yield call("require_labels", values, literal(names[name]), literal(first), count)
