"""Code for functions of a matrix, each in its cheap and stable form."""

from __future__ import annotations

from symderive import terms as t
from symderive.numeric import inverses
from symderive.numeric.chains import Chain, chain_of
from symderive.numeric.code import Code, binary, call, composed, listed, literal, suffixed
from symderive.numeric.emitting import Emitting
from symderive.numeric.fits import Centred, with_least_squares
from symderive.terms import Term

_ORDERS = {"1": "1", "2": "2", "F": "None", "inf": "np.inf"}


def emit(term: Term, emitter: Emitting) -> Code | None:
    return _logarithm(term, emitter) or _of_the_whole(term, emitter)


def _logarithm(term: Term, emitter: Emitting) -> Code | None:
    match term:
        case t.Apply("log", t.Determinant(matrix)) if not matrix.shape.is_scalar:
            return suffixed(inverses.factorised(matrix, emitter), ".log_det()")
        case t.Apply("log", t.Apply("abs", t.Determinant(matrix))) if not matrix.shape.is_scalar:
            return suffixed(inverses.factorised(matrix, emitter), ".log_det(absolute=True)")
        case t.Apply("log", t.Softmax(inner)):
            return call("scipy.special.log_softmax", emitter.dense(inner))
        case t.Apply("log", t.Inner(t.Ones(), t.Apply("exp", inner))):
            return call("scipy.special.logsumexp", emitter.dense(inner))
    return None


def with_determinants(chain: Chain, emitter: Emitting) -> Code | None:
    """A product of numbers, if determinants are among them: each may be far out of range."""
    factors = _powers(chain, t.number(1))
    if not any(_is_determinant(base) for base, _ in factors):
        return None
    pairs = (listed("(", [_numbers(x, emitter), emitter.of(power)], ")") for x, power in factors)
    return call("product_of_powers", literal(emitter.describe(chain.term)), *pairs)


def _is_determinant(term: Term) -> bool:
    match term:
        case t.Apply("abs", inner):
            return _is_determinant(inner)
    return isinstance(term, t.Determinant) and not term.operand.shape.is_scalar


def _powers(chain: Chain, power: Term) -> list[tuple[Term, Term]]:
    """The factors with their exponents. A root is not split, since two signs may cancel in it."""
    found: list[tuple[Term, Term]] = [(t.number(-1), power)] * chain.negative
    for side, exponent in ((chain.above, power), (chain.below, t.Negate(power))):
        for factor in side:
            inner = chain_of(factor)
            match factor:
                case t.Apply("exp", own):
                    found.append((t.Apply("exp", t.number(1)), t.Product(own, exponent)))
                case t.Power(base, own):
                    found.append((base, t.Product(own, exponent)))
                case t.Apply("sqrt", base):
                    found.append((base, t.Quotient(exponent, t.number(2))))
                case t.Inverse(base):
                    found.append((base, t.Negate(exponent)))
                case _ if not inner.matrices and inner.above != (factor,):
                    found += _powers(inner, exponent)
                case _:
                    found.append((factor, exponent))
    return found


def _numbers(factor: Term, emitter: Emitting) -> Code:
    """Numbers whose product is the factor."""
    if not _is_determinant(factor):
        return emitter.of(factor)
    (inner,) = t.children(factor)
    if isinstance(factor, t.Apply):
        return call("np.abs", _numbers(inner, emitter))
    if entries := emitter.structure.diagonal(inner):
        return emitter.dense(entries)
    if inner in emitter.inverted:
        return suffixed(inverses.factorised(inner, emitter), ".pivots()")
    return call("pivots_of", emitter.dense(inner))


def _of_the_whole(term: Term, emitter: Emitting) -> Code | None:
    dense = emitter.dense
    match term:
        case t.Trace(x) | t.Determinant(x) | t.Vec(x) | t.Diag(x) | t.DiagonalOf(x) if (
            x.shape.is_scalar
        ):
            return dense(x)
        case t.Trace(operand) | t.DiagonalOf(operand):
            return _diagonal(operand, isinstance(term, t.Trace), emitter)
        case t.Determinant():
            return with_determinants(Chain(above=(term,)), emitter)
        case t.Power(base, exponent) if not base.shape.is_scalar:
            name = literal(emitter.describe(base))
            return call("matrix_power", dense(base), dense(exponent), name)
        case t.MatrixFunction(function, operand) if operand.shape.is_scalar:
            return dense(t.Apply(function, operand))
        case t.MatrixFunction("exp", operand):
            return call("scipy.linalg.expm", dense(operand))
        case t.MatrixFunction("log", operand):
            return call("matrix_logarithm", dense(operand), literal(emitter.describe(operand)))
        case Centred(operand):
            return call("centred", dense(operand))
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
        case t.Largest(operand):
            return call("np.max", dense(operand))
        case t.Vec(operand):
            return suffixed(dense(operand), '.reshape(-1, 1, order="F")')
    return None


def _diagonal(matrix: Term, summed: bool, emitter: Emitting) -> Code:
    chain = with_least_squares(chain_of(matrix))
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
