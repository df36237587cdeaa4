"""The judged step that a point is the best, or else what can be said of it."""

from __future__ import annotations

from collections.abc import Sequence

from symderive import terms as t
from symderive.derive.chains import listed
from symderive.derive.dependence import degree
from symderive.derive.derivatives import second_derivative_chains, write_chains
from symderive.derive.lagrangians import Task
from symderive.derive.lines import Prose, Worked
from symderive.derive.preparing import spelled_out
from symderive.derive.writer import Writer
from symderive.errors import SymderiveError
from symderive.judge.decide import judge
from symderive.judge.optima.convexity import is_plainly_convex, judge_convexity
from symderive.judge.optima.points import is_feasible, judge_point
from symderive.judge.verdicts import Judgement, Verdict
from symderive.kernel.optimality.programs import Point, opened
from symderive.terms import Context, Equation, Fact, Symbol, Term

ACCEPTED = (Verdict.PROVED, Verdict.TESTED)
_ONLY_STATIONARY = "so such a point is only known to be stationary."


def _point(task: Task, values: Sequence[Term], context: Context) -> Point:
    """One value may be written in terms of the other unknowns."""
    closed = [opened(value, context) for value in values]
    for _ in task.unknowns[1:]:
        closed = [t.bind(value, task.unknowns, closed) for value in closed]
    return dict(zip(task.program(context).variables, closed, strict=True))


def _claims(task: Task, values: Sequence[Term], context: Context) -> list[Equation]:
    point = task.point()
    if not isinstance(point, t.Blocks):
        return [Equation(point, values[0])]
    closed = tuple(_point(task, values, context).values())
    if all(unknown.shape.is_scalar for unknown in task.unknowns):
        return [Equation(point, t.Blocks((closed,)))]
    return [Equation(*pair) for pair in zip(point.rows[0], closed, strict=True)]


def _judged(task: Task, values: Sequence[Term], context: Context) -> Judgement:
    claim, *others = _claims(task, values, context)
    if not others:
        return judge(claim, context, teach=False)
    try:
        return judge_point(task.program(context), _point(task, values, context))
    except SymderiveError as error:
        return Judgement(Verdict.UNCHECKED, str(error))


def _convexity(task: Task, context: Context, *, sense: int = 1) -> Judgement:
    value = task._replace(sense=task.sense * sense, constraints=()).value()
    assert isinstance(value, t.Optimum)
    try:
        return judge_convexity(value, context)
    except SymderiveError as error:
        return Judgement(Verdict.UNCHECKED, str(error))


def _is_flat(task: Task) -> bool:
    gaps = (t.subtract(*one.sides) for one in (*task.constraints, *task.equations()))
    return all(degree(opened(gap, task.context), *task.unknowns) <= 1 for gap in gaps)


def concluded(
    draft: Writer, task: Task, values: Sequence[Term], gradients: Sequence[Term] = ()
) -> Worked | None:
    """Returns the derivation with its last step, or None if that step is not accepted."""
    writer = draft.copy()
    judgement, needs = _judged(task, values, writer.context), tuple[Fact, ...]()
    if judgement.verdict is Verdict.CONDITIONAL:
        writer.suppose(needs := judgement.needs)
        judgement = _judged(task, values, writer.context)
    if judgement.verdict not in ACCEPTED:
        return None
    if gradients:
        _name_solution(writer, task)
    if gradients and not (task.unknowns[1:] or task.constraints or task.equations()):
        _write_hessian(writer, task, gradients[0])
    shape = "convex" if task.sense > 0 else "concave"
    free = task._replace(constraints=()).program(writer.context)
    is_convex = _is_flat(task) and is_plainly_convex(free)
    is_unique = is_convex and is_plainly_convex(free, strict=True)
    is_proved = judgement.verdict is Verdict.PROVED
    condition = (" if ", *listed(needs)) if needs else ()
    place = " on the constraints" * bool(task.constraints)
    # Only the working of a gradient ends in the point itself.
    point = "this" if gradients else "the point below"
    if is_proved and is_convex:
        kind = f"{'strictly ' * is_unique}{shape}"
        which = "the unique" if is_unique else "a"
        writer.say(
            f"The objective is {kind}",
            *condition,
            f", so {point} is {which} global {task.noun}{place}.",
        )
    elif is_proved:
        writer.say(f"{point.capitalize()} is a global {task.noun}{place}", *condition, ".")
    else:
        rival = "No better point" if gradients else "No point better than the one below"
        writer.say(f"{rival} was found", *condition, ", though that is no proof.")
    reason = (f"no feasible point is {'lower' if task.sense > 0 else 'higher'}",)
    for claim in _claims(task, values, writer.context):
        writer.written("identity", claim, reason, writer.context, judgement)
    # A sign that only the last step needs stays an assumption of the whole.
    return writer.worked(values).changed(context=draft.context)


def _name_solution(writer: Writer, task: Task) -> None:
    (unknown, *others), name = task.unknowns, task.name
    if writer.lines and not others and (name or "^" not in unknown.name):
        last = writer.lines[-1]
        if last.claim.left == unknown:
            solution = unknown.changed(name=name or unknown.name + "^{*}")
            writer.lines[-1] = last.changed(shown=Equation(solution, last.claim.right))


def _write_hessian(writer: Writer, task: Task, gradient: Term) -> None:
    """In one line, for a quadratic, whose gradient is linear."""
    unknown: Symbol = task.unknowns[0]
    body = spelled_out(task.objective, task.unknowns, writer.context).end
    if degree(body, unknown) == 2 and unknown.shape.is_vector:
        chains = second_derivative_chains(task.objective, gradient, unknown, writer.context)
        chains[-1].rows = [chains[-1].rows[-1]._replace(reason=("differentiate again",))]
        writer.say("The second derivative tells what kind of point this is.")
        write_chains(writer, chains, 1)


def say_what_is_known(writer: Writer, task: Task, values: Sequence[Term]) -> Worked:
    """A point that is infeasible, or that another beats, is no result."""
    if values:
        point, context = _point(task, values, writer.context), writer.context
        if not is_feasible(task.program(context), point):
            writer.say(f"This point is not known to be feasible, so no {task.noun} was found.")
            return writer.worked([])
        if _judged(task, values, context).verdict is Verdict.REFUTED:
            is_opposite = _convexity(task, context, sense=-1).verdict is Verdict.PROVED
            other = task._replace(sense=-task.sense).noun
            kind = "concave" if task.sense > 0 else "convex"
            opposite = f"The objective is {kind}, so a stationary point is a {other}"
            why = opposite if is_opposite else "Other points do better"
            writer.say(f"{why}: no {task.noun} was found.")
            return writer.worked([])
        _name_solution(writer, task)
    writer.say(*_of_stationary_points(writer, task))
    return writer.worked(values)


def _of_stationary_points(writer: Writer, task: Task) -> Prose:
    if not _is_flat(task):
        return "The constraints are not linear, ", _ONLY_STATIONARY
    shape, judgement = "convex" if task.sense > 0 else "concave", _convexity(task, writer.context)
    needs = judgement.needs
    if needs:
        context = writer.context.changed(facts=(*writer.context.facts, *needs))
        judgement = _convexity(task, context)
    if judgement.verdict is not Verdict.PROVED:
        return f"The objective was not shown to be {shape}, ", _ONLY_STATIONARY
    writer.supposed += needs
    condition = (" if ", *listed(needs)) if needs else ()
    is_confined = task.constraints or any(x.term in task.unknowns for x in task.context.facts)
    which = f"a {'feasible ' * bool(is_confined)}stationary point"
    return f"The objective is {shape}", *condition, f", so {which} is a global {task.noun}."
