"""The best point of an objective: the working that finds it, and a judged step that it is."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from symderive.derive import endings
from symderive.derive.concluding import concluded, say_what_is_known
from symderive.derive.conditions import with_conditions
from symderive.derive.derivatives import require_scalar
from symderive.derive.lagrangians import Task, write_stationary_point
from symderive.derive.lines import Worked
from symderive.derive.writer import Writer
from symderive.errors import SymderiveError
from symderive.terms import Claim, Context, Symbol, Term

# Each writes a whole derivation that ends in an accepted step, or returns None.
_ENDINGS: tuple[Callable[[Task], Worked | None], ...] = (
    endings.at_a_corner,
    endings.by_the_svd,
    endings.by_an_eigenvector,
    endings.by_slackness,
)


def minimize(
    objective: Term,
    unknowns: Sequence[Symbol],
    constraints: Sequence[Claim],
    context: Context,
    name: str = "",
) -> Worked:
    """`name` is what the solution is called, if there is one unknown."""
    return _optimized(Task(1, objective, tuple(unknowns), tuple(constraints), context, name))


def maximize(
    objective: Term,
    unknowns: Sequence[Symbol],
    constraints: Sequence[Claim],
    context: Context,
    name: str = "",
) -> Worked:
    return _optimized(Task(-1, objective, tuple(unknowns), tuple(constraints), context, name))


def _optimized(task: Task) -> Worked:
    require_scalar(task.objective, f"a {task.noun}")
    found = next(filter(None, (ending(task) for ending in _ENDINGS)), None)
    return with_conditions(found or _by_the_gradient(task)).changed(
        task="minimize" if task.sense > 0 else "maximize",
        objective=task.objective,
        unknowns=task.unknowns,
        constraints=task.constraints,
    )


def _by_the_gradient(task: Task) -> Worked:
    writer = Writer(task.context)
    try:
        values, gradients = write_stationary_point(writer, task)
    except SymderiveError:
        if found := endings.by_search(task, Writer(task.context)):
            return found
        raise
    if values and (found := concluded(writer, task, values, gradients)):
        return found
    found = endings.by_symmetry(task, writer, values) or endings.by_search(task, writer)
    found = found or (None if values else endings.by_duality(task))
    return found or say_what_is_known(writer, task, values)
