"""Guesses at the Lagrangian that shows a point to be the best at a corner or on a curve."""

from __future__ import annotations

from collections.abc import Iterator

from symderive import terms as t
from symderive.kernel.optimality.changes import Change, relaxed
from symderive.kernel.optimality.convexity import is_affine, is_smooth
from symderive.kernel.optimality.programs import Hypothesis, Point, Program, at
from symderive.search.simplify import simplify
from symderive.terms import Context, Fact, Property, Symbol, Term, free_names

_ORTHONORMAL = (Property.ORTHOGONAL, Property.ORTHONORMAL_COLUMNS)


def level_of(constraint: Hypothesis, variable: Symbol) -> Term | None:
    """Returns a smooth term that is 0 where the constraint binds."""
    if isinstance(constraint, Fact):
        if constraint.term != variable:
            return None
        if constraint.property is Property.UNIT_NORM:
            return t.subtract(t.Inner(variable, variable), t.number(1))
        gram = t.Product(t.Transpose(variable), variable)
        is_frame = constraint.property in _ORTHONORMAL
        return t.subtract(gram, t.Identity(gram.shape.rows)) if is_frame else None
    if not constraint.left.shape.is_scalar or t.free_indices(t.subtract(*constraint.sides)):
        return None
    if any(map(t.is_euclidean, constraint.sides)):
        constraint = constraint.mapped(lambda side: t.Power(side, t.number(2)))
    return t.subtract(*constraint.sides)


def relaxations(program: Program, point: Point) -> Iterator[Change]:
    yield from _of_corners(program, point)
    yield from _of_constraints(program, point)


def _of_corners(program: Program, point: Point) -> Iterator[Change]:
    """At the point, a norm's subgradient cancels the gradient of the smooth terms."""
    parts = program.objective.terms if isinstance(program.objective, t.Add) else ()
    smooth = [part for part in parts if is_smooth(part, program.names)]
    variable, *others = program.variables
    if 0 < len(smooth) < len(parts) and not (others or program.constraints):
        slope = simplify(t.Derivative(t.add(*smooth), variable), Context())
        if slope is not None:
            tangent = t.Inner(at(slope, point), variable)
            yield relaxed(program, point, t.subtract(t.add(*smooth), tangent), None)


def _of_constraints(program: Program, point: Point) -> Iterator[Change]:
    """At the point, the objective's gradient is a multiple of the constraint's."""
    variable, *others = program.variables
    for constraint in () if others else program.constraints:
        level = level_of(constraint, variable)
        if level is None or is_affine(level, program.names):
            continue
        plain, there = simplify(program.objective, program.inside), point[variable]
        objective = program.objective if level.shape.is_scalar else plain or program.objective
        slope = _as_factored(
            t.At(t.Derivative(objective, variable), variable, there), program.context
        )
        if level.shape.is_scalar:
            normal = t.At(t.Derivative(level, variable), variable, there)
            ratio: Term = t.Quotient(t.Inner(slope, there), t.Inner(normal, there))
        else:
            ratio = t.Quotient(t.Product(t.Transpose(there), slope), t.number(2))
        if multiplier := simplify(ratio, program.context.changed(premises=())):
            yield relaxed(
                program, point, t.subtract(objective, t.Inner(multiplier, level)), constraint
            )


def _as_factored(slope: Term, context: Context) -> Term:
    """A decomposition of the gradient, such as its SVD, may show the multiplier's sign."""
    for whole, factored in (one.sides for one in context.premises if one.left.shape == slope.shape):
        ratio = simplify(t.Quotient(t.Inner(slope, whole), t.Inner(whole, whole)), Context())
        if ratio is not None and not free_names(ratio):
            return t.Product(ratio, factored)
    return slope
