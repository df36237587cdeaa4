"""Code for functions of a matrix, each in its cheap and stable form."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symderive import terms as t
from symderive.numeric import inverses
from symderive.numeric.chains import chain_of, summands_of
from symderive.numeric.code import Code, binary, call, composed, literal, negated, suffixed
from symderive.terms import Term

if TYPE_CHECKING:
    from symderive.numeric.emitter import Emitter

_ORDERS = {"1": "1", "2": "2", "F": "None", "inf": "np.inf"}


def emit(term: Term, emitter: Emitter) -> Code | None:
    return _entrywise(term, emitter) or _of_the_whole(term, emitter)


def _entrywise(term: Term, emitter: Emitter) -> Code | None:
    dense = emitter.dense
    match term:
        case t.Apply("log", operand):
            return _logarithm(operand, emitter)
        case t.Apply("sigmoid", operand):
            return call("scipy.special.expit", dense(operand))
        case t.Apply("erf", operand):
            return call("scipy.special.erf", dense(operand))
        case t.Apply("softplus", operand):
            return call("np.logaddexp", literal(0), dense(operand))
        case t.Apply("relu", operand):
            return call("np.maximum", literal(0.0), dense(operand))
        case t.Apply(function, operand):
            return call(f"np.{function}", dense(operand))
        case t.Hadamard(left, right):
            return binary(dense(left), "*", dense(right))
        case t.Quotient(top, bottom):
            return binary(dense(top), "/", dense(bottom))
        case t.Power(base, exponent) if not base.shape.is_scalar:
            return call(
                "matrix_power", dense(base), dense(exponent), literal(emitter.describe(base))
            )
        case t.Power(base, exponent) | t.HadamardPower(base, exponent):
            if t.free_names(base):
                return binary(dense(base), "**", dense(exponent))
            # Python's own integers would grow without end, and its roots turn complex.
            return call("np.float_power", dense(base), dense(exponent))
    return None


def _logarithm(operand: Term, emitter: Emitter) -> Code:
    dense = emitter.dense
    match operand:
        case t.Determinant(matrix) if not matrix.shape.is_scalar:
            return suffixed(inverses.factorised(matrix, emitter), ".log_det()")
        case t.Apply("abs", t.Determinant(matrix)) if not matrix.shape.is_scalar:
            return suffixed(inverses.factorised(matrix, emitter), ".log_det(absolute=True)")
        case t.Apply("sigmoid", inner):
            return call("scipy.special.log_expit", dense(inner))
        case t.Softmax(inner):
            return call("scipy.special.log_softmax", dense(inner))
    parts = summands_of(operand)
    match [part for part in parts if part not in (t.number(1), t.Ones(operand.shape))]:
        case [t.Apply("exp", inner)] if len(parts) == 2:
            return call("np.logaddexp", literal(0), dense(inner))
        case [t.Negate(t.Apply("sigmoid", inner))] if len(parts) == 2:
            return call("scipy.special.log_expit", negated(dense(inner)))
        case [other] if len(parts) == 2:
            return call("np.log1p", dense(other))
    return call("np.log", dense(operand))


def _of_the_whole(term: Term, emitter: Emitter) -> Code | None:
    dense = emitter.dense
    match term:
        case t.Trace(x) | t.Determinant(x) | t.Vec(x) | t.Diag(x) | t.DiagonalOf(x) if (
            x.shape.is_scalar
        ):
            return dense(x)
        case t.Trace(operand) | t.DiagonalOf(operand):
            return _diagonal(operand, isinstance(term, t.Trace), emitter)
        case t.Determinant(operand) if entries := emitter.structure.diagonal(operand):
            return call("np.prod", dense(entries))
        case t.Determinant(operand) if operand in emitter.inverted:
            return suffixed(inverses.factorised(operand, emitter), ".det()")
        case t.Determinant(operand):
            return call("np.linalg.det", dense(operand))
        case t.Norm(operand, kind):
            is_flat = operand.shape.is_vector
            array = call("np.ravel", dense(operand)) if is_flat else dense(operand)
            is_default = kind == "F" or (is_flat and kind == "2")
            return call("np.linalg.norm", array, *[composed(_ORDERS[kind])] * (not is_default))
        case t.Inner(t.Ones(), operand):
            return call("np.sum", dense(operand))
        case t.Inner(left, right):
            return call("np.vdot", dense(left), dense(right))
        case t.Softmax(operand):
            return call("scipy.special.softmax", dense(operand))
        case t.LogSumExp(operand):
            return call("scipy.special.logsumexp", dense(operand))
        case t.Vec(operand):
            return suffixed(dense(operand), '.reshape(-1, 1, order="F")')
    return None


def _diagonal(matrix: Term, summed: bool, emitter: Emitter) -> Code:
    chain = inverses.with_least_squares(chain_of(matrix))
    first = chain.matrices[0]
    if len(chain.matrices) > 1:
        code = call("trace_of" if summed else "diagonal_of", *map(emitter.factor, chain.matrices))
    else:
        if isinstance(first, t.Symbol) and not first.positions:
            column = suffixed(composed(emitter.variables[first.name]), ".diagonal()[:, None]")
        elif entries := emitter.structure.diagonal(first):
            column = emitter.dense(entries)
        else:
            column = suffixed(emitter.dense(first), ".diagonal()[:, None]")
        code = suffixed(column, ".sum()") if summed else column
    return binary(emitter.of(chain.coefficient), "*", code) if chain.has_coefficient else code
