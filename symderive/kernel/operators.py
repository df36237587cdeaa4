"""All that the kernel knows of each operator: its normal form, and its differential."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from symderive import terms as t
from symderive.kernel import extremes, indicators, induction, matrices, scalars, special
from symderive.kernel.algebra import constant, plus, scaled
from symderive.kernel.analysis import integrals, limits, series
from symderive.kernel.differentiate import Differentiation
from symderive.kernel.lowering import Lowering
from symderive.kernel.networks import Poly
from symderive.kernel.optima import least_value, minimiser
from symderive.kernel.spelling import spelled_out
from symderive.terms import ONE, Term, Unsupported


class Laws(NamedTuple):
    """A differential is asked only of a term that holds the variable. None stands for zero."""

    normal_form: Callable[[Lowering, Any], Poly]
    differential: Callable[[Differentiation, Any], Term | None]


def no_law(low: Lowering, term: Term) -> Poly:
    raise Unsupported(f"the kernel has no law for this {type(term).__name__.lower()}")


def _product(low: Lowering, term: t.Product) -> Poly:
    scaling = term.left.shape.is_scalar or term.right.shape.is_scalar
    inner = ONE if scaling else term.right.shape.rows
    return low.atoms.product(low.of(term.left), low.of(term.right), inner)


def _power(low: Lowering, term: t.Power) -> Poly:
    return (low.power if term.base.shape.is_scalar else low.matrix_power)(term.base, term.exponent)


def _inner(low: Lowering, term: t.Inner) -> Poly:
    products = low.atoms.times(low.of(term.left), low.of(term.right))
    return low.atoms.summed(products, low.atoms.axes(term.left.shape))


def _norm(low: Lowering, term: t.Norm) -> Poly:
    if t.is_euclidean(term):
        return low.power(term, t.number(1))
    if (plainer := spelled_out(term)) is not None:
        return low.of(plainer)
    return matrices.norm(low.atoms, low.of(term.operand), (term.kind, term.operand.shape))


def _applied(low: Lowering, term: t.Apply) -> Poly:
    plainer = spelled_out(term)
    return low.function(term.function, term.operand) if plainer is None else low.of(plainer)


def _diag(low: Lowering, term: t.Diag) -> Poly:
    vector = term.operand
    column = low.of(vector if vector.shape.columns == ONE else t.Transpose(vector))
    return low.atoms.times(low.atoms.identity(term.shape.rows), column)


def _call(low: Lowering, term: t.Call) -> Poly:
    if term.body is not None:
        return no_law(low, term)
    atoms, arguments = low.atoms, list(map(low.of, term.arguments))
    detail = term.name, term.shape, *(argument.shape for argument in term.arguments)
    return atoms.use(atoms.whole("call", detail, arguments, atoms.axes(term.shape)))[0]


def _optimum(low: Lowering, term: t.Optimum) -> Poly:
    sign = term.sense
    objective, variable = low.domains.objective(term)
    if term.is_point:
        return minimiser(low.atoms, scaled(objective, sign), variable)
    return scaled(least_value(low.atoms, scaled(objective, sign), variable), sign)


def _sum(low: Lowering, term: t.SumOver) -> Poly:
    total = low.arranging.over_index(term)
    series.state_finite_sum(low, term, total)
    return low.marginals.summed(total)


def _spelled(low: Lowering, term: Term) -> Poly:
    plainer = spelled_out(term)
    return no_law(low, term) if plainer is None else low.of(plainer)


_D = Differentiation
SHORTHAND = Laws(_spelled, _D.spelled)
NO_LAWS = Laws(no_law, _D.no_rule)
# `calculus` works these out, innermost first, before anything is lowered or differentiated.
WORKED_OUT = NO_LAWS

LAWS: dict[type[Term], Laws] = {
    t.Symbol: Laws(Lowering.symbol, _D.symbol),
    t.Number: Laws(lambda low, x: constant(x.value), _D.constant),
    t.Pi: Laws(lambda low, x: scalars.pi(low.atoms), _D.constant),
    t.SizeValue: Laws(lambda low, x: low.atoms.size_value(x.size), _D.constant),
    t.IndexValue: Laws(lambda low, x: low.arranging.index_value(x), _D.constant),
    t.Identity: Laws(
        lambda low, x: low.entry_by_entry(low.atoms.identity(x.size), x.shape), _D.constant
    ),
    t.Zero: Laws(lambda low, x: {}, _D.constant),
    t.Ones: Laws(lambda low, x: low.entry_by_entry(constant(1), x.shape), _D.constant),
    t.Add: Laws(lambda low, x: plus(*map(low.of, x.terms)), _D.sum),
    t.Negate: Laws(lambda low, x: scaled(low.of(x.operand), -1), _D.linear),
    t.Product: Laws(_product, _D.bilinear),
    t.Quotient: Laws(
        lambda low, x: low.atoms.times(low.of(x.numerator), low.power(x.denominator, t.number(-1))),
        _D.quotient,
    ),
    t.Power: Laws(_power, _D.power),
    t.Transpose: Laws(lambda low, x: low.atoms.transposed(low.of(x.operand)), _D.linear),
    t.Inverse: Laws(lambda low, x: low.inverse(x.operand), _D.inverse),
    t.PseudoInverse: Laws(
        lambda low, x: matrices.pseudo_inverse(low.atoms, low.of(x.operand), *x.operand.shape),
        _D.no_rule,
    ),
    t.Trace: Laws(
        lambda low, x: low.atoms.trace(low.of(x.operand), x.operand.shape.rows), _D.linear
    ),
    t.Determinant: Laws(lambda low, x: low.determinant(x.operand), _D.determinant),
    t.Norm: Laws(_norm, _D.norm),
    t.Inner: Laws(_inner, _D.bilinear),
    t.Apply: Laws(_applied, _D.applied),
    t.MatrixFunction: NO_LAWS,
    t.Cases: Laws(indicators.cases, indicators.differential),
    t.Softmax: SHORTHAND,
    t.LogSumExp: SHORTHAND,
    t.Largest: Laws(extremes.largest_entry, _D.no_rule),
    t.LargestEigenvalue: Laws(extremes.largest_eigenvalue, _D.no_rule),
    t.SmallestEigenvalue: Laws(extremes.smallest_eigenvalue, _D.no_rule),
    t.LargestSingularValue: SHORTHAND,
    t.SmallestSingularValue: Laws(extremes.smallest_singular_value, _D.no_rule),
    t.Hadamard: Laws(lambda low, x: low.atoms.times(low.of(x.left), low.of(x.right)), _D.bilinear),
    t.HadamardPower: Laws(lambda low, x: low.power(x.base, x.exponent), _D.power),
    t.Kronecker: Laws(lambda low, x: low.arranging.kronecker(x), _D.bilinear),
    t.Vec: Laws(lambda low, x: low.arranging.vec(x), _D.linear),
    t.Diag: Laws(_diag, _D.linear),
    t.DiagonalOf: Laws(
        lambda low, x: low.atoms.diagonal(low.of(x.operand), x.shape.rows), _D.linear
    ),
    t.Blocks: Laws(lambda low, x: low.arranging.blocks(x), _D.linear),
    t.Entry: Laws(lambda low, x: low.arranging.entry(x), _D.linear),
    t.Basis: Laws(
        lambda low, x: low.of(t.Entry(t.Identity(x.size), None, x.position)), _D.constant
    ),
    t.Delta: Laws(lambda low, x: low.positions.delta(x.left, x.right), _D.constant),
    t.SumOver: Laws(_sum, _D.over_index),
    t.ProductOver: Laws(lambda low, x: low.arranging.over_index(x), _D.over_index),
    t.Unrolled: Laws(induction.unrolled, _D.spelled),
    t.Stack: Laws(lambda low, x: low.arranging.stack(x), _D.over_index),
    t.Call: Laws(_call, _D.chain_rule),
    t.At: WORKED_OUT,
    t.Derivative: WORKED_OUT,
    t.Differential: WORKED_OUT,
    t.Constraint: NO_LAWS,
    t.Optimum: Laws(_optimum, _D.no_rule),
    t.Integral: Laws(integrals.integral, _D.leibniz),
    t.Between: Laws(limits.between, _D.no_rule),
    t.Limit: Laws(limits.limit, _D.no_rule),
    t.Series: Laws(series.series, _D.termwise),
    t.Gamma: Laws(special.gamma, _D.gamma),
    t.Rank: Laws(special.rank, _D.no_rule),
    t.Infinity: NO_LAWS,
    t.Expectation: Laws(lambda low, x: low.moments.expectation(low.of(x.operand)), _D.linear),
    t.Covariance: Laws(_spelled, _D.bilinear),
    t.GaussianDensity: SHORTHAND,
    t.Density: Laws(lambda low, x: low.marginals.density(x), _D.no_rule),
    t.Total: Laws(lambda low, x: low.marginals.total(x), _D.no_rule),
    t.Conditional: NO_LAWS,
}
NORMAL_FORMS = {kind: laws.normal_form for kind, laws in LAWS.items()}
DIFFERENTIALS = {kind: laws.differential for kind, laws in LAWS.items()}
