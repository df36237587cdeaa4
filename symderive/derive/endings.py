"""Problems that do not end with a gradient set to zero and solved. The judge confirms each."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from symderive import terms as t
from symderive.derive.algebra import Algebra
from symderive.derive.chains import listed
from symderive.derive.concluding import ACCEPTED, concluded
from symderive.derive.dependence import degree, mentions
from symderive.derive.factoring import shortest
from symderive.derive.lagrangians import (
    Penalty,
    Task,
    lagrangian_of,
    penalties,
    sign_of,
    write_conditions,
    write_stationary_point,
)
from symderive.derive.lines import Phrase, Worked
from symderive.derive.monomials import written
from symderive.derive.naming import with_distinct_indices
from symderive.derive.solving import write_solution
from symderive.derive.writer import Writer
from symderive.errors import SymderiveError
from symderive.judge.optima.values import solution_of
from symderive.kernel.optimality.programs import assuming, fresh, is_zero, names_in
from symderive.search.multipliers import level_of
from symderive.search.simplify import simplify
from symderive.search.stationary import points, sides_of_corner, thresholded
from symderive.terms import Context, Equation, Fact, Inequality, Property, Symbol, Term

_INVERSE_ROOT = t.Negate(t.Quotient(t.number(1), t.number(2)))


def _tidy(term: Term, context: Context) -> Term:
    """Returns the shorter of the term as it is and as the kernel writes it."""
    algebra = Algebra(context.facts)
    forms = (shortest(algebra, one) for one in (term, simplify(term, context) or term))
    return min(forms, key=lambda form: (t.holds(form, t.HadamardPower), len(t.subterms(form))))


def at_a_corner(task: Task) -> Worked | None:
    """With |x| or ‖x‖₁ in the objective, each sign of x has a stationary point of its own."""
    unknown, *others = task.unknowns
    if others or task.constraints or not (sides := sides_of_corner(task.objective, unknown)):
        return None
    writer, values = Writer(task.context), []
    subject: tuple[Phrase, ...] = (
        (unknown,) if unknown.shape.is_scalar else ("an entry of ", unknown)
    )
    for side, sign in zip(sides, ("positive", "negative"), strict=True):
        writer.say("Where ", *subject, f" is {sign}, the objective has no corner.")
        values += write_stationary_point(writer, task._replace(objective=side))[0]
    if len(values) < len(sides):
        return None
    writer.say("Where neither of these has its own sign, the best is the corner, 0.")
    return concluded(writer, task, [thresholded(values[0], values[1], writer.context)])


def by_the_svd(task: Task) -> Worked | None:
    """Over orthonormal columns, a linear objective is at its best at a polar factor."""
    (unknown, *others), context = task.unknowns, task.context
    if others or unknown.shape.is_vector:
        return None
    program = task.program(context)
    variable = program.variables[0]
    levels = (level_of(one, variable) for one in program.constraints)
    if not any(level and not level.shape.is_scalar for level in levels):
        return None
    plain = simplify(program.objective, program.inside)
    if plain is None or degree(plain, variable) != 1:
        return None
    if (slope := simplify(t.Derivative(plain, variable), context)) is None:
        return None
    algebra, columns = Algebra(context.facts), unknown.shape.columns
    pull = algebra.monomial(t.Product(t.number(-task.sense), slope))
    matrix = algebra.tidy(
        t.Quotient(t.Product(t.number(-task.sense), slope), t.number(abs(pull.coefficient)))
    )
    taken, square = names_in(context, task.value()), t.Shape(columns, columns)
    left, middle, right = (
        fresh(*pair, taken) for pair in (("U", unknown.shape), (r"\Sigma", square), ("V", square))
    )
    frame = Property.ORTHOGONAL if unknown.shape.is_square else Property.ORTHONORMAL_COLUMNS
    facts = [Fact(left, frame), Fact(right, Property.ORTHOGONAL)]
    facts += [Fact(middle, kind) for kind in (Property.DIAGONAL, Property.POSITIVE_SEMIDEFINITE)]
    writer = Writer(assuming(context, facts))
    score = t.Trace(t.Product(t.Transpose(unknown), matrix))
    writer.say(
        "Under the constraint, the task is to make ",
        score,
        " largest. Take an SVD, in which ",
        *listed(facts),
        ".",
    )
    svd = Equation(matrix, t.product(left, middle, t.Transpose(right)))
    writer.premise(svd, ("the singular value decomposition",))
    value = t.Product(left, t.Transpose(right))
    best = writer.judged(
        "identity",
        Equation(task.point(), value),
        ("no entry of an orthogonal matrix exceeds 1",),
        [svd],
    )
    if best.judgement.verdict not in ACCEPTED:
        return None
    polar = t.Product(
        matrix, t.Power(algebra.tidy(t.Product(t.Transpose(matrix), matrix)), _INVERSE_ROOT)
    )
    closed = writer.copy()
    line = closed.judged("link", Equation(value, polar), ("the polar factor, at full rank",), [svd])
    found = closed.worked([polar]) if line.judgement.verdict in ACCEPTED else writer.worked([value])
    return found.changed(assumes=tuple(one for one in found.assumes if one not in facts))


def _has_curved_level(task: Task) -> bool:
    unknown = task.unknowns[0]
    is_ratio = isinstance(task.objective, t.Quotient) and mentions(
        task.objective.denominator, unknown
    )
    gaps = (t.subtract(*one.sides) for one in (*task.equations(), *task.bounds))
    return is_ratio or any(degree(gap, unknown) > 1 for gap in gaps)


def by_an_eigenvector(task: Task) -> Worked | None:
    """A ratio of quadratic forms, or a form on a sphere, is at its best at an eigenvector."""
    (unknown, *others), context = task.unknowns, task.context
    if others or unknown.shape.is_scalar or not _has_curved_level(task):
        return None
    solution = solution_of(task.program(context))
    existing = solution.witness.existing if solution else None
    if not (solution and existing) or existing.of.shape.is_vector:
        return None
    writer, scaled = Writer(context), task
    if isinstance(ratio := task.objective, t.Quotient) and not task.constraints:
        top, bottom = (t.Power(x, t.number(2)) if t.is_euclidean(x) else x for x in ratio.values)
        writer.say(
            "The ratio does not change with the length of ", unknown, ", so fix its denominator."
        )
        scaled = task._replace(objective=top, constraints=(Equation(bottom, t.number(1)),))
    with suppress(SymderiveError):
        write_stationary_point(
            writer, scaled._replace(constraints=tuple(Equation(*x.sides) for x in scaled.closed))
        )
    for guess in islice(points(task.program(context)), int(scaled is not task)):
        # Where the numerator has rank one, the eigenvector has a formula.
        writer.lead = ("Only one eigenvalue is not 0. Any multiple of its eigenvector will do.",)
        if found := concluded(writer, task, list(guess.values())) if task.sense < 0 else None:
            return _of_the_data(found, task)
    extreme = "smallest" if task.sense > 0 else "largest"
    writer.lead = (
        "A stationary point is an eigenvector, and the objective there grows with the eigenvalue.",
    )
    reason = (f"the {extreme} eigenvalue",)
    line = writer.judged("identity", Equation(task.value(), solution.witness.value), reason)
    if line.judgement.verdict not in ACCEPTED:
        return None
    (point,) = solution.witness.point.values()
    point, vector = Algebra(context.facts).tidy(point), existing.symbol
    is_unit = Fact(vector, Property.UNIT_NORM) in existing.properties
    where: tuple[Phrase, ...] = () if point == vector else (point, ", where ", vector, " is ")
    writer.say(
        f"The {task.noun} is attained at ",
        *where,
        "a unit eigenvector of " if is_unit else "a suitably scaled eigenvector of ",
        existing.of,
        f" for its {extreme} eigenvalue.",
    )
    return writer.worked([])


def by_symmetry(task: Task, draft: Writer, values: Sequence[Term]) -> Worked | None:
    """A gradient takes every entry as free, so its zero need not be symmetric."""
    program = task.program(draft.context)
    if len(values) != 1 or not program.is_symmetric(program.variables[0]):
        return None
    writer, doubled = draft.copy(), t.add(values[0], t.Transpose(values[0]))
    writer.say("That point need not be symmetric, so take its symmetric part.")
    return concluded(writer, task, [_tidy(t.Quotient(doubled, t.number(2)), writer.context)])


def by_search(task: Task, draft: Writer) -> Worked | None:
    """The judge's own guesses cover an end of an interval, a direction and a ratio."""
    try:
        solution = solution_of(task.program(draft.context))
    except SymderiveError:
        return None
    if solution is None:
        return None
    values, existing = list(solution.witness.point.values()), solution.witness.existing
    if existing and not existing.of.shape.is_vector:
        return None
    if existing:
        along = Algebra(draft.context.facts).monomial(existing.of)
        vector = written(along.scaled(1 / abs(along.coefficient)))
        unit = t.Quotient(vector, t.Norm(vector))
        values = [t.bind(value, [existing.symbol], [unit]) for value in values]
    writer = draft.copy()
    writer.lead = ("That does not settle it, but a guess can be checked.",) * bool(draft.lines)
    by_variable = dict(zip(solution.witness.point, values, strict=True))
    ordered = (by_variable[one] for one in task.program(draft.context).variables)
    found = concluded(writer, task, [_tidy(value, writer.context) for value in ordered])
    return found and _of_the_data(found, task)


def _of_the_data(worked: Worked, task: Task) -> Worked:
    """What the abandoned steps supposed of the unknowns does not bear on the result."""
    data = names_in(task.context, task.value()) - {one.name for one in task.unknowns}
    kept = (x for x in worked.assumes if not isinstance(x, Fact) or t.free_names(x.term) <= data)
    return worked.changed(assumes=tuple(kept))


def _solved_with(
    writer: Writer, equations: list[Equation], unknowns: Sequence[Symbol]
) -> list[Term]:
    """Returns the unknowns in terms of the multipliers, or none and writes nothing."""
    draft = writer.copy()
    values = write_solution(draft, equations, unknowns, unknowns)
    if values:
        writer.lines, writer.context, writer.supposed = draft.lines, draft.context, draft.supposed
    return values


def by_slackness(task: Task) -> Worked | None:
    """A bound's multiplier is what makes the bound bind, or 0 if that would be negative."""
    if len(task.bounds) != 1 or task.equations() or task.bounds[0].relation.is_semidefinite:
        return None
    (penalty,), writer = penalties(task), Writer(task.context)
    multiplier = penalty.multiplier
    if multiplier.positions:
        return None
    values = _solved_with(writer, write_conditions(writer, task, [penalty]), task.unknowns)
    if not values:
        return None
    gap = Algebra(collects=False).tidy(t.bind(penalty.gap, task.unknowns, values))
    binding = Equation(with_distinct_indices(gap), Algebra().tidy(t.Zero(gap.shape)))
    writer.say("By complementary slackness, ", multiplier, " is 0 or the bound binds.")
    writer.premise(binding, ("where it binds",))
    if not (pulls := _solved_with(writer, [binding], [multiplier])):
        return None
    writer.say("Where that is negative, the bound is slack and ", multiplier, " is 0.")
    clipped = t.Apply("relu", pulls[0])
    found = [t.bind(value, [multiplier], [clipped]) for value in values]
    plain = [
        _tidy(t.bind(value, [multiplier], [one]), writer.context)
        for one in (pulls[0], t.Zero(multiplier.shape))
        for value in values
    ]
    count, tidy = len(values), Algebra(writer.context.facts).tidy
    # The stated signs may settle which case it is.
    options = [plain[count:], plain[:count], list(map(tidy, found))]
    if penalty.gap == t.Negate(task.unknowns[0]):
        options.insert(2, [t.Apply("relu", plain[count])])
    return next(filter(None, (concluded(writer, task, option) for option in options)), None)


def by_duality(task: Task) -> Worked | None:
    """At its best over the unknowns, the Lagrangian is the dual function."""
    if not task.bounds:
        return None
    added, writer = penalties(task), Writer(task.context)
    conditions = dict(zip(task.unknowns, write_conditions(writer, task, added), strict=True))
    # The Lagrangian is linear in an unknown that its gradient lacks.
    left = [one for one in conditions.values() if not mentions(one.left, *task.unknowns)]
    solved = [unknown for unknown, one in conditions.items() if one not in left]
    values = _solved_with(writer, [conditions[one] for one in solved], solved) if solved else []
    if len(values) < len(solved):
        return None
    point = {one: t.Zero(one.shape) for one in task.unknowns} | dict(
        zip(solved, values, strict=True)
    )
    lagrangian = lagrangian_of(task, added)
    signs = [sign_of(one) for one in added if isinstance(one.constraint, Inequality)]
    writer.context = assuming(writer.context, signs)
    there = with_distinct_indices(t.bind(lagrangian, point.keys(), point.values()))
    dual = _dual_function(there, writer.context)
    inner = task._replace(objective=lagrangian, constraints=()).value()
    writer.say("Put back into the Lagrangian, this gives the dual function.")
    line = writer.judged(
        "identity", Equation(inner, dual), ("the Lagrangian at its stationary point",), left
    )
    if line.judgement.verdict not in ACCEPTED:
        return None
    writer.say(*_dual_problem(task, added, [*signs, *left]))
    found = writer.worked([])
    return found.changed(assumes=tuple(one for one in found.assumes if one not in signs))


def _dual_function(lagrangian: Term, context: Context) -> Term:
    plain = simplify(lagrangian, context) or lagrangian
    return plain if is_zero(plain) else Algebra(context.facts).tidy(plain)


def _dual_problem(
    task: Task, added: Sequence[Penalty], limits: Sequence[Phrase]
) -> tuple[Phrase, ...]:
    verb, side = ("maximise", "lower") if task.sense > 0 else ("minimise", "upper")
    return (
        f"The dual problem is to {verb} this over ",
        *listed(one.multiplier for one in added),
        ", where ",
        *listed(limits),
        f". Each such value is a{'n' * (task.sense < 0)} {side} bound on the {task.noun}.",
    )
