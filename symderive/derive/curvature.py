"""Whether a stationary point is a minimum."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from symderive import terms as t
from symderive.derive.algebra import Algebra
from symderive.derive.chains import listed
from symderive.derive.conditions import for_inverse
from symderive.derive.convexity import Convexity
from symderive.derive.dependence import degree
from symderive.derive.derivatives import second_derivative_chains, write_chains
from symderive.derive.expanding import expanded
from symderive.derive.lines import Prose
from symderive.derive.preparing import spelled_out
from symderive.derive.signs import Proviso, Signs
from symderive.derive.writer import Writer
from symderive.terms import Equation, Fact, Property, Symbol, Term

_ONLY_STATIONARY = "so such a point is only known to be stationary."
_DEFINITE = "Hessian is positive definite"


def write_curvature(
    writer: Writer,
    objective: Term,
    unknowns: Sequence[Symbol],
    constraints: Sequence[Equation],
    gradients: Sequence[Term],
) -> tuple[Fact, ...]:
    """Say what kind of point a stationary one is, and return the facts on which that rests."""
    context = writer.context
    opened, *gaps = (
        spelled_out(term, unknowns, context).end
        for term in (objective, *(t.subtract(*constraint.values) for constraint in constraints))
    )
    if any(degree(gap, *unknowns) > 1 for gap in gaps):
        writer.say("The constraints are not linear, ", _ONLY_STATIONARY)
        return ()
    convexity = Convexity(context.facts, unknowns)
    arguments: list[tuple[Prose, Proviso]] = []
    is_concave = convexity.of(opened, -1) == ()
    (unknown, *others), signs = unknowns, Signs(context.facts, unknowns)
    if not (others or constraints) and degree(opened, unknown) == 2 and unknown.shape.is_vector:
        hessian = _write_hessian(writer, objective, gradients[0], unknown)
        if signs.semidefinite(hessian) == () and set(for_inverse(hessian, signs)) <= {
            *context.facts
        }:
            kind = "second derivative is positive" if hessian.shape.is_scalar else _DEFINITE
            writer.say(f"The {kind}, so this point is the unique global minimum.")
            return ()
        arguments.append((_hessian_argument(hessian), signs.semidefinite(hessian)))
        is_concave = is_concave or signs.semidefinite(t.Negate(hessian)) == ()
    subject = "Each term of the objective" if isinstance(opened, t.Add) else "The objective"
    arguments.append(((f"{subject} is convex",), convexity.of(opened)))
    if table := _definite_table(gradients, unknowns):
        arguments.append((("The Hessian ", table, " is positive definite"), ()))
    if not (others or constraints):
        arguments.append(_in_the_inverse(opened, unknown, context.facts))
    valid = [(words, proviso) for words, proviso in arguments if proviso is not None]
    place = " on the constraints" * bool(constraints)
    if valid:
        words, proviso = min(valid, key=lambda argument: len(argument[1]))
        condition = (" if ", *listed(proviso)) if proviso else ()
        writer.say(*words, *condition, f", so a stationary point is a global minimum{place}.")
        return proviso
    if is_concave:
        writer.say(f"The objective is concave, so a stationary point is a maximum{place}.")
    else:
        writer.say("The objective was not shown to be convex, ", _ONLY_STATIONARY)
    return ()


def _write_hessian(writer: Writer, objective: Term, gradient: Term, unknown: Symbol) -> Term:
    """In one line, since the gradient of a quadratic is linear."""
    chains = second_derivative_chains(objective, gradient, unknown, writer.context)
    chains[-1].rows = [chains[-1].rows[-1]._replace(reason=("differentiate again",))]
    writer.say("The second derivative tells what kind of point this is.")
    return write_chains(writer, chains, 1)


def _hessian_argument(hessian: Term) -> Prose:
    if hessian.shape.is_scalar:
        return ("The second derivative is not negative",)
    return ("The Hessian is positive semidefinite",)


def _definite_table(gradients: Sequence[Term], unknowns: Sequence[Symbol]) -> Term | None:
    """The Hessian by several scalars, if it is a table of numbers with positive pivots."""
    is_linear = all(g.shape.is_scalar and degree(g, *unknowns) <= 1 for g in gradients)
    if not (is_linear and unknowns[1:]):
        return None

    def slope(gradient: Term, unknown: Symbol) -> Term:
        ends = (t.bind(gradient, [unknown], [t.number(at)]) for at in (1, 0))
        return expanded(Algebra(), t.subtract(*ends))

    table = tuple(tuple(slope(gradient, unknown) for unknown in unknowns) for gradient in gradients)
    rows = [[value for value in map(t.rational, row) if value is not None] for row in table]
    if any(len(row) < len(unknowns) for row in rows):
        return None
    while rows:
        (pivot, *top), *rest = rows
        if pivot <= 0:
            return None
        rows = [
            [v - first * u / pivot for u, v in zip(top, row, strict=True)] for first, *row in rest
        ]
    return t.Blocks(table)


def _in_the_inverse(
    objective: Term, unknown: Symbol, facts: Sequence[Fact]
) -> tuple[Prose, Proviso]:
    """A likelihood is often convex in the inverse of a variance, though not in the variance.

    The change of variable is smooth and one to one where the unknown is positive, so it keeps
    both stationary points and minima.
    """
    kind = Property.POSITIVE if unknown.shape.is_scalar else Property.POSITIVE_DEFINITE
    if Fact(unknown, kind) not in facts:
        return (), None
    inverse = Symbol("#inverse", unknown.shape)
    convexity = Convexity([*facts, Fact(inverse, kind)], [inverse])
    for power in (1, 2) if unknown.shape.is_scalar else (1,):
        value = t.Power(inverse, t.number(Fraction(-1, power)))
        changed = convexity.algebra.tidy(t.bind(objective, [unknown], [value]))
        if (proviso := convexity.of(changed)) is not None:
            name = t.Power(unknown, t.number(-power))
            return ("As a function of ", name, ", each term is convex"), proviso
    return (), None
