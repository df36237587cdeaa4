"""The choice of a factorisation for each inverse."""

from __future__ import annotations

from collections.abc import Iterator

from symderive import terms as t
from symderive.numeric.chains import chain_of, multiplied, summands_of, transposed
from symderive.numeric.code import Code, call, literal, suffixed
from symderive.numeric.emitting import Emitting
from symderive.numeric.fits import Fit
from symderive.numeric.structure import Gram, gram_of
from symderive.terms import Property, Term


def factorised(matrix: Term, emitter: Emitting) -> Code:
    """The most specific routine that the structure of `matrix` allows."""
    structure, name = emitter.structure, literal(emitter.describe(matrix))
    gram = gram_of(matrix)
    if entries := structure.diagonal(matrix):
        code = call("DiagonalInverse", emitter.dense(entries), name)
    elif gram:
        return _normal_equations(matrix, gram, emitter)
    elif structure.has(matrix, Property.LOWER_TRIANGULAR, Property.UPPER_TRIANGULAR) and (
        isinstance(matrix, t.Symbol)
    ):
        lower = literal(structure.has(matrix, Property.LOWER_TRIANGULAR))
        code = call("TriangularInverse", emitter.dense(matrix), name, lower=lower)
    else:
        routine = "CholeskyInverse" if structure.is_semidefinite(matrix) else "LUInverse"
        code = call(routine, _formed(matrix, name, emitter), name)
    title = (
        f"{emitter.variables[matrix.name]}_inverse" if isinstance(matrix, t.Symbol) else "inverse"
    )
    return code.changed(lazy=True, title=title)


def _formed(matrix: Term, name: Code, emitter: Emitting) -> Code:
    """A difference of products, such as a Schur complement, may cancel to rounding noise."""
    code = emitter.dense(matrix)
    for taken in _subtracted(matrix):
        code = call("difference", code, emitter.dense(taken), name)
    return code


def _subtracted(matrix: Term) -> Iterator[Term]:
    """For each product that is subtracted on the way, how large it makes each row."""
    ones, parts = t.Ones(t.Shape(matrix.shape.columns, t.ONE)), summands_of(matrix)
    for chain in map(chain_of, parts):
        factors = chain.matrices
        if chain.negative and parts[1:] and factors[1:]:
            yield t.Product(t.Apply("abs", chain._replace(negative=False).term), ones)
        # XᵀX - XᵀPX, with a common factor taken out on either side.
        for k, factor in enumerate(factors if len(factors) == 2 else ()):
            for inner in map(chain_of, summands_of(factor)[1:]):
                if inner.negative and inner.matrices[1:]:
                    sizes = (*factors[:k], inner._replace(negative=False).term, *factors[k + 1 :])
                    yield chain.of([*(t.Apply("abs", part) for part in sizes), ones]).term


def _normal_equations(matrix: Term, gram: Gram, emitter: Emitting) -> Code:
    options = {"weight": emitter.of(gram.weight)} if gram.weight else {}
    if gram.scale.has_coefficient:
        options["scale"] = emitter.of(gram.scale.term)
    is_plain = not options and (not gram.ridge or emitter.structure.is_nonnegative(gram.ridge.term))
    if gram.ridge:
        options["ridge"] = emitter.of(gram.ridge.term)
    routine = "NormalEquations" if is_plain else "WeightedNormalEquations"
    words = _assumption(matrix, gram, emitter) if is_plain else emitter.describe(matrix)
    code = call(routine, emitter.dense(multiplied(gram.design)), literal(words), **options)
    return code.changed(lazy=True, title="normal")


def least_squares(fit: Fit, emitter: Emitting) -> Code:
    gram = gram_of(fit.matrix)
    assert gram is not None
    return suffixed(_normal_equations(fit.matrix, gram, emitter), ".fit").changed(lazy=True)


def _assumption(matrix: Term, gram: Gram, emitter: Emitting) -> str:
    design = multiplied(gram.design)
    if gram.ridge:
        return f"{emitter.describe(matrix)} is invertible"
    if isinstance(design, t.Stack) and design.direction == "down":
        return f"the matrix with the rows {emitter.describe(design.body)} has full column rank"
    if isinstance(design, t.Transpose):
        return f"{emitter.describe(transposed(design))} has full row rank"
    return f"{emitter.describe(design)} has full column rank"
