"""The laws that bound an atom: of exp, of a maximum, and of a function with a stated curvature."""

from __future__ import annotations

from fractions import Fraction
from math import factorial

from symderive.kernel import scalars
from symderive.kernel.algebra import minus, plus, scaled
from symderive.kernel.atoms import Atoms
from symderive.kernel.bounds.lines import Ceiling, Curved
from symderive.kernel.bounds.suppositions import PROBE, Suppositions
from symderive.kernel.certificates import Rejected
from symderive.kernel.extremes import EIGENVALUE, LARGEST
from symderive.kernel.labels import is_axis
from symderive.kernel.networks import Poly, certainly_positive
from symderive.terms import ONE, Shape

_ORDERS = (1, 3, 5)


def above_tangent(atoms: Atoms, exponent: Poly, order: int) -> Poly:
    """Every bound on exp and log comes from this one."""
    if order not in _ORDERS:
        raise Rejected("exp is not above that Taylor polynomial")
    series = (
        scaled(atoms.raised(exponent, k), Fraction(1, factorial(k))) for k in range(order + 1)
    )
    return minus(scalars.exponential(atoms, exponent), plus(*series))


def headroom(supposed: Suppositions, ceiling: Ceiling, above: Poly) -> Poly:
    """`above` less each of the values that the maximum is over."""
    atoms, (head, labels) = supposed.atoms, ceiling.atom
    kind, detail = atoms.heads[head][:2]
    if kind == "norm" and isinstance(detail, tuple):
        kind, detail = detail
    if not isinstance(detail, Shape) or not all(map(certainly_positive, detail)):
        raise Rejected("the atom is no maximum")
    (operand,) = atoms.arguments_of(head, labels)
    outside = atoms.free_labels(above).union(labels)
    if any(map(is_axis, outside)) or PROBE in atoms.names_in(above) | atoms.heads[head].names:
        raise Rejected("a maximum's bound depends on what the maximum is over")
    if (kind, ceiling.power) == (LARGEST, 1):
        return minus(above, operand)
    if (kind == "inf" or kind == "1" and not detail.is_vector) and ceiling.power in (1, 2):
        along = atoms.row(detail.rows) if kind == "1" else atoms.column(detail.columns)
        summed = [] if detail.is_vector else [along]
        sizes = atoms.summed(scalars.magnitude(atoms, operand), summed)
        return minus(above, atoms.raised(sizes, ceiling.power))
    size = detail.columns
    if (kind, ceiling.power) == ("2", 2):
        rows, size = detail.transposed if ceiling.transposed else detail
        operand = atoms.transposed(operand) if ceiling.transposed else operand
        operand = atoms.product(atoms.transposed(operand), operand, rows)
    elif (kind, ceiling.power) != (EIGENVALUE, 1):
        raise Rejected("the atom is no maximum")
    if size == ONE:
        raise Rejected("a probe needs an axis")
    return supposed.form(minus(atoms.times(above, atoms.identity(size)), operand), size)


def curved(supposed: Suppositions, line: Curved) -> tuple[Poly, Poly]:
    """What is nonnegative, and the squared distance between the two points."""
    atoms, (name, kind, _), shape = supposed.atoms, line.curvature.values, line.argument
    start, end, axes = line.start, line.end, atoms.axes(shape)
    loose = (atoms.free_labels(start) | atoms.free_labels(end)).difference(axes)
    if line.curvature not in supposed.constants or any(map(is_axis, loose)):
        raise Rejected("nothing is supposed of that function")
    if not (line.returns.is_scalar or line.law == "values"):
        raise Rejected("the function's values are not numbers")
    modulus = supposed.constants[line.curvature]

    def call(suffix: str, returns: Shape, point: Poly) -> Poly:
        detail = name + suffix, returns, shape
        return atoms.use(atoms.whole("call", detail, [point], atoms.axes(returns)))[0]

    def inner(left: Poly, right: Poly, over: Shape = shape) -> Poly:
        return atoms.summed(atoms.times(left, right), atoms.axes(over))

    step = end if line.law.endswith("bend") else minus(end, start)
    distance, slope = inner(step, step), call(" ∂0", shape, start)
    allowed = atoms.times(modulus, distance)
    match kind, line.law:
        case "Lipschitz", "steepness":
            return minus(atoms.raised(modulus, 2), inner(slope, slope)), distance
        case "Lipschitz", "values":
            rise = minus(call("", line.returns, end), call("", line.returns, start))
            return minus(atoms.times(modulus, allowed), inner(rise, rise, line.returns)), distance
        case "smooth", "slopes":
            turn = minus(call(" ∂0", shape, end), slope)
            return minus(atoms.times(modulus, allowed), inner(turn, turn)), distance
    if line.law in ("floor", "roof"):
        rise = minus(call("", line.returns, end), call("", line.returns, start))
        bend = scaled(minus(rise, inner(slope, step)), 2)
    elif line.law.endswith("bend") and shape.columns == ONE:
        hessian = call(" ∂0 ∂0", Shape(shape.rows, shape.rows), start)
        bend = inner(step, atoms.product(hessian, step, shape.rows))
    else:
        raise Rejected("the curvature has no such law")
    match kind, line.law in ("floor", "least bend"):
        case "convex" | "strictly convex", True:
            return bend, distance
        case "strongly convex", True:
            return minus(bend, allowed), distance
        case "concave", False:
            return scaled(bend, -1), distance
        case "smooth", from_below:
            return plus(allowed, scaled(bend, 1 if from_below else -1)), distance
    raise Rejected("the curvature has no such law")
