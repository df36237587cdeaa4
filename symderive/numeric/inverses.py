"""The choice of a factorisation for each inverse, and least-squares forms inside products."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symderive import terms as t
from symderive.numeric.chains import Chain, are_same, flipped, multiplied, transposed
from symderive.numeric.code import Code, call, literal, suffixed
from symderive.numeric.structure import Gram, gram_of
from symderive.terms import Property, Term

if TYPE_CHECKING:
    from symderive.numeric.emitter import Emitter


class Fit(Term):
    """(scale · AᵀWA + ridge · I)⁻¹AᵀW as one factor; `matrix` is what is inverted."""

    matrix: Term
    declared: t.Shape

    def find_shape(self) -> t.Shape:
        return self.declared


def with_least_squares(chain: Chain) -> Chain:
    """Join each inverse of a Gram matrix with the factors beside it that make it a fit."""
    factors = list(chain.matrices)
    for k, factor in enumerate(factors):
        inverse = factor.operand if isinstance(factor, t.Transpose) else factor
        if not isinstance(inverse, t.Inverse) or not (gram := gram_of(inverse.operand)):
            continue
        if inverse is not factor and gram.weight:
            continue  # only without a weight is it certainly symmetric
        side, count = gram.right_side, len(gram.right_side)
        fit = Fit(inverse.operand, multiplied(side).shape)
        if are_same(factors[k + 1 : k + 1 + count], side):
            factors[k : k + 1 + count] = [fit]
        elif not gram.weight and k >= count and are_same(factors[k - count : k], flipped(side)):
            factors[k - count : k + 1] = [t.Transpose(fit)]
        else:
            continue
        return with_least_squares(chain.of(factors))
    return chain


def factorised(matrix: Term, emitter: Emitter) -> Code:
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
        code = call(routine, emitter.dense(matrix), name)
    title = (
        f"{emitter.variables[matrix.name]}_inverse" if isinstance(matrix, t.Symbol) else "inverse"
    )
    return code.changed(lazy=True, title=title)


def _normal_equations(matrix: Term, gram: Gram, emitter: Emitter) -> Code:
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


def least_squares(fit: Fit, emitter: Emitter) -> Code:
    gram = gram_of(fit.matrix)
    assert gram is not None
    return suffixed(_normal_equations(fit.matrix, gram, emitter), ".fit").changed(lazy=True)


def _assumption(matrix: Term, gram: Gram, emitter: Emitter) -> str:
    design = multiplied(gram.design)
    if gram.ridge:
        return f"{emitter.describe(matrix)} is invertible"
    if isinstance(design, t.Stack) and design.direction == "down":
        return f"the matrix with the rows {emitter.describe(design.body)} has full column rank"
    if isinstance(design, t.Transpose):
        return f"{emitter.describe(transposed(design))} has full row rank"
    return f"{emitter.describe(design)} has full column rank"
