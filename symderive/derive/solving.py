"""Equations solved for their unknowns, one unknown at a time."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import takewhile

from symderive import terms as t
from symderive.derive.algebra import Algebra
from symderive.derive.conditions import conditions, with_conditions
from symderive.derive.dependence import degree, mentions
from symderive.derive.derivatives import MOST_ROWS, derivative_chains, write_chains
from symderive.derive.equalities import facts_with_names, lasting_premises, shortenings
from symderive.derive.expanding import expanded
from symderive.derive.factoring import shortest
from symderive.derive.isolating import Isolation
from symderive.derive.lines import FAILED, Line, Worked
from symderive.derive.monomials import length
from symderive.derive.naming import with_distinct_indices
from symderive.derive.opening import hiding, opened
from symderive.derive.preparing import spelled_out
from symderive.derive.writer import Writer
from symderive.errors import SymderiveError
from symderive.judge.verdicts import Verdict
from symderive.terms import Context, Equation, Symbol, Term


def solve(equations: Sequence[Equation], unknowns: Sequence[Symbol], context: Context) -> Worked:
    if len(equations) != len(unknowns):
        raise SymderiveError(
            f"solve needs as many equations as unknowns, not {len(equations)} for {len(unknowns)}"
        )
    writer = Writer(context)
    equations = [one.mapped(lambda side: _worked_out(writer, side)) for one in equations]
    for equation in equations:
        writer.premise(equation, ("given",))
    values = write_solution(writer, equations, unknowns, unknowns)
    worked = with_conditions(writer.worked(values))
    return worked.changed(task="solve", unknowns=tuple(unknowns), constraints=tuple(equations))


def _worked_out(writer: Writer, side: Term) -> Term:
    """The side with the value of each derivative in it, whose steps are written first."""
    if isinstance(side, t.Derivative) and isinstance(side.variable, Symbol) and not side.transposed:
        chains = derivative_chains(_worked_out(writer, side.body), side.variable, writer.context)
        return write_chains(writer, chains, MOST_ROWS) if chains[-1].rows else side
    is_open = isinstance(side, t.Add | t.Negate | t.Product | t.Quotient | t.Transpose)
    return t.map_children(side, lambda part: _worked_out(writer, part)) if is_open else side


def write_solution(
    writer: Writer,
    equations: Sequence[Equation],
    unknowns: Sequence[Symbol],
    wanted: Sequence[Symbol],
) -> list[Term]:
    """The values of the wanted unknowns, or none if there is no closed form."""
    draft = Writer(writer.context, writer.lines)
    values = _substituted_back(
        draft, _eliminated(draft, list(equations), list(unknowns), wanted), wanted
    )
    added = draft.lines[len(writer.lines) :]
    confirmed = list(takewhile(_is_confirmed, added))
    writer.lines += confirmed
    if len(confirmed) < len(added) and values:
        writer.say("No closed form was found: the equation may have no solution.")
        return []
    writer.suppose(draft.supposed)
    writer.lead = draft.lead
    # A result has no name that the equations lack, although the steps may have brought one in.
    own = frozenset().union(*(t.free_names(side) for one in equations for side in one.sides))
    new = [one for one in writer.context.definitions if one.symbol.name not in own]
    return [opened(value, new, writer.context) for value in values]


def _shortened(writer: Writer, unknown: Symbol, value: Term, unknowns: Sequence[Symbol]) -> Term:
    """The solution by the author's names and premises, where that is shorter."""
    context, last = writer.context, Equation(unknown, value)
    names = [one for one in context.definitions if one not in hiding(context, *unknowns)]
    premises = lasting_premises(context, *unknowns)
    if writer.lines[-1].claim == last:
        for reason, term in shortenings(value, facts_with_names(context), names, premises):
            last = writer.consequence(Equation(unknown, term), reason, [last])
    return last.right


def _is_confirmed(line: Line) -> bool:
    """An equation that no point satisfies leaves a step unchecked, but so does one of moments."""
    verdict = line.judgement.verdict
    return verdict not in FAILED and (verdict != Verdict.UNCHECKED or bool(line.context.randoms))


def _substituted_back(
    writer: Writer, solved: list[tuple[Symbol, Term]], wanted: Sequence[Symbol]
) -> list[Term]:
    algebra = Algebra(writer.context.facts)
    values: dict[Symbol, Term] = {}
    unknowns = [unknown for unknown, _ in solved]
    # What holds no other unknown is known from the start, though it may have kept its name.
    backwards = solved[::-1]
    for unknown, value in sorted(backwards, key=lambda pair: mentions(pair[1], *unknowns)):
        known = [other for other in values if mentions(value, other)]
        closed = shortest(algebra, _bound(value, values)) if known else value
        is_clear = all(k in wanted and _is_statistic(values[k]) for k in known)
        if not is_clear and any(target not in values for target in wanted):
            premises = [*(Equation(k, values[k]) for k in known), Equation(unknown, value)]
            writer.consequence(Equation(unknown, closed), ("substitute back",), premises)
        values[unknown] = closed
    # A statistic that was found first has kept its name in the later values.
    found = [values[unknown] for unknown in wanted] if solved else []
    return [_bound(value, values) if mentions(value, *values) else value for value in found]


def _eliminated(
    writer: Writer, equations: list[Equation], unknowns: list[Symbol], wanted: Sequence[Symbol]
) -> list[tuple[Symbol, Term]]:
    """Each unknown in terms of those after it; or nothing, with the writer saying why."""
    facts = writer.context.facts
    equations = [_spelled_out(writer, equation, unknowns) for equation in equations]
    given = list(equations)
    first = Isolation(equations[0], unknowns[0], unknowns, facts)
    draft = Writer(writer.context, writer.lines)
    solved: list[tuple[Symbol, Term]] = []
    while unknowns:
        tries = [Isolation(e, unknown, unknowns, facts) for e in equations for unknown in unknowns]
        isolation = min(tries, key=_difficulty)
        value, unknown = isolation.value, isolation.unknown
        if value is None:
            _write_moves(writer, first)
            stuck = isolation if first.value else first
            writer.say("No closed form was found for ", stuck.unknown, f": {stuck.obstacle}.")
            return []
        if len(equations) > 1 or (solved and isolation.start in given):
            draft.say("Solve for ", unknown, ".")
        _write_moves(draft, isolation)
        value = _shortened(draft, unknown, value, unknowns)
        equations.remove(isolation.start)
        unknowns.remove(unknown)
        solved.append((unknown, value))
        if mentions(value, *unknowns) or not (unknown in wanted and _is_statistic(value)):
            equations = [_substituted(draft, other, unknown, value) for other in equations]
    writer.lines = draft.lines
    writer.suppose(draft.supposed)
    if isinstance(stacked := isolation.equation.left, t.Vec):
        writer.say("The result is ", stacked, ": the columns of ", unknown, ", stacked.")
    return solved


def _is_statistic(value: Term) -> bool:
    """A mean over the data keeps its name in the other equations, as μ does in the covariance."""
    return t.holds(value, t.SumOver, t.Expectation, t.Covariance)


def _write_moves(writer: Writer, isolation: Isolation) -> None:
    before = isolation.start
    writer.suppose(isolation.unseen)
    for reason, after in isolation.moves:
        before = writer.consequence(after, reason, [before])


def _difficulty(isolation: Isolation) -> tuple[int, int]:
    """Dividing by a number or a size adds no condition, so it goes first."""
    if isolation.value is None:
        return 1_000 + (not isolation.moves), 0
    facts = isolation.algebra.facts
    return len(conditions(isolation.value, facts)), length(isolation.value)


def _spelled_out(writer: Writer, equation: Equation, unknowns: Sequence[Symbol]) -> Equation:
    sides = [spelled_out(side, unknowns, writer.context) for side in equation.values]
    rows = [row for side in sides for row in side.rows]
    if not rows:
        return equation
    plain = Equation(sides[0].end, sides[1].end)
    return writer.consequence(plain, rows[0].reason, [equation])


def _bound(term: Term, values: Mapping[Symbol, Term]) -> Term:
    """The unknowns leave any sum first, if they can, so that sums do not nest."""
    sums = (part for part in t.subterms(term) if isinstance(part, t.SumOver))
    if degree(term, *values) == 1 and any(mentions(total, *values) for total in sums):
        term = expanded(Algebra(), term, lambda part: mentions(part, *values))
    return with_distinct_indices(t.bind(term, values, values.values()))


def _substituted(writer: Writer, equation: Equation, unknown: Symbol, value: Term) -> Equation:
    if not any(mentions(side, unknown) for side in equation.values):
        return equation
    tidy = Algebra(collects=False).tidy
    changed = Equation(*(tidy(_bound(side, {unknown: value})) for side in equation.values))
    premises = [Equation(unknown, value), equation]
    return writer.consequence(changed, ("substitute for ", unknown), premises)
