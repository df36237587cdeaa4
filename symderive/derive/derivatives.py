"""Gradients, Jacobians and Hessians, worked out and judged."""

from __future__ import annotations

from collections.abc import Callable

from symderive import terms as t
from symderive.derive.algebra import Algebra
from symderive.derive.chains import Chain, Row, shorten
from symderive.derive.conditions import with_conditions
from symderive.derive.differentiating import Differentiation
from symderive.derive.entrywise import part_of
from symderive.derive.factoring import shortest
from symderive.derive.keeping import KeepingNames, named_derivative
from symderive.derive.lines import FAILED, Worked
from symderive.derive.opening import hiding, opened, without_names
from symderive.derive.preparing import replaced
from symderive.derive.writer import Writer
from symderive.errors import SymderiveError
from symderive.search.simplify import simplify
from symderive.terms import Context, Symbol, Term, Unsupported

MOST_ROWS = 10


def derivative(function: Term, variable: Term, context: Context, flipped: bool = False) -> Worked:
    """The gradient of a scalar, the derivative by one entry, or else the Jacobian.

    If `flipped`, it is in the other layout.
    """
    if isinstance(variable, t.Entry):
        return partial(function, variable, context)
    symbol = t.varied_symbol(variable)
    if not function.shape.is_scalar:
        return jacobian(function, symbol, context, flipped)
    return (jacobian if flipped else gradient)(function, symbol, context)


def gradient(objective: Term, variable: Symbol, context: Context) -> Worked:
    require_scalar(objective, "a gradient", "; jacobian takes a vector")
    writer = Writer(context)
    value = write_chains(writer, _named_chains(objective, variable, context), MOST_ROWS)
    return _worked(writer, value, objective, variable).changed(task="gradient")


def jacobian(function: Term, variable: Symbol, context: Context, flipped: bool = False) -> Worked:
    if not (variable.shape.is_scalar or (function.shape.is_vector and variable.shape.is_vector)):
        raise SymderiveError(
            f"the derivative of a {function.shape} function by {variable.name}, which is "
            f"{variable.shape}, is not a matrix"
        )
    chains = _named_chains(function, variable, context)
    if flipped or (function.shape.is_scalar and variable.shape.rows != t.ONE):
        row = Chain(t.Derivative(function, variable, transposed=True))
        reason = f"a Jacobian has a {'column' if flipped else 'row'} for each output"
        row.rows = [Row((reason,), Algebra().tidy(t.Transpose(chains[-1].end)))]
        chains.append(row)
    writer = Writer(context)
    value = write_chains(writer, chains, MOST_ROWS)
    return _worked(writer, value, function, variable).changed(task="jacobian")


def hessian(objective: Term, variable: Symbol, context: Context) -> Worked:
    require_scalar(objective, "a Hessian")
    if not variable.shape.is_vector:
        raise SymderiveError(
            f"the Hessian by {variable.name}, which is {variable.shape}, is not a matrix"
        )
    work = KeepingNames(objective, variable, context)
    slope = t.Derivative(objective, variable)
    first = _chains(lambda: work.derivative(objective), slope, context)
    twice = t.Derivative(slope, variable)
    again = KeepingNames(first[-1].end, variable, context)
    second = _chains(lambda: again.second_derivative(objective, first[-1].end), twice, context)
    chains = [*first, *second]
    writer = Writer(context)
    value = write_chains(writer, chains, MOST_ROWS)
    return _worked(writer, value, objective, variable).changed(task="hessian")


def partial(objective: Term, part: t.Entry, context: Context) -> Worked:
    """The derivative by one entry, row or column, taken from the whole gradient."""
    require_scalar(objective, "a derivative by an entry")
    chains = _named_chains(objective, t.varied_symbol(part), context)
    picked = Chain(t.Derivative(objective, part))
    value = Algebra(context.facts).tidy(part_of(chains[-1].end, part.row, part.column))
    picked.rows = [Row(("that part of the gradient",), value)]
    writer = Writer(context)
    value = write_chains(writer, [*chains, picked], MOST_ROWS)
    return with_conditions(
        writer.worked([_result(writer, value, objective, t.varied_symbol(part))])
    )


def _worked(writer: Writer, value: Term, function: Term, variable: Symbol) -> Worked:
    worked = with_conditions(writer.worked([_result(writer, value, function, variable)]))
    return worked.changed(objective=function, unknowns=(variable,))


def _result(writer: Writer, value: Term, function: Term, variable: Symbol) -> Term:
    """Of the names in the steps, it keeps those constants of the function that may be arguments."""
    context = writer.context
    own = t.free_names(opened(function, hiding(context, variable), context))
    return without_names(value, context, but=own)


def require_scalar(objective: Term, what: str, advice: str = "") -> None:
    if not objective.shape.is_scalar:
        raise SymderiveError(
            f"{what} needs a scalar objective, not a {objective.shape} one{advice}"
        )


def derivative_chains(function: Term, variable: Symbol, context: Context) -> list[Chain]:
    """With every name that hides the variable opened, so that the value can be solved for it."""
    work = Differentiation(variable, context).derivative
    return _chains(lambda: work(function), t.Derivative(function, variable), context)


def second_derivative_chains(
    function: Term, first: Term, variable: Symbol, context: Context
) -> list[Chain]:
    work = Differentiation(variable, context).second_derivative
    twice = t.Derivative(t.Derivative(function, variable), variable)
    return _chains(lambda: work(function, first), twice, context)


def _named_chains(function: Term, variable: Symbol, context: Context) -> list[Chain]:
    slope = t.Derivative(function, variable)
    return _chains(lambda: named_derivative(function, variable, context), slope, context)


def _chains(work: Callable[[], list[Chain]], slope: t.Derivative, context: Context) -> list[Chain]:
    try:
        return work()
    except Unsupported as obstacle:
        return [_in_one_step(slope, context, obstacle)]


def _in_one_step(derivative: t.Derivative, context: Context, obstacle: Unsupported) -> Chain:
    """Where no named rule applies, the checker's own differentiation may still give the value."""
    value = simplify(derivative, context)
    if value is None or any(isinstance(part, t.Derivative) for part in t.subterms(value)):
        raise Unsupported(f"the derivative cannot be written as a formula: {obstacle}")
    chain = Chain(derivative)
    chain.rows = [Row(("differentiate entry by entry",), shortest(Algebra(context.facts), value))]
    return chain


def write_chains(writer: Writer, chains: list[Chain], most: int) -> Term:
    shorten(chains, most)
    tidy = Algebra(collects=False).tidy
    closed = (part for part in t.subterms(chains[0].start) if isinstance(part, t.Apply | t.Norm))
    spellings: dict[Term, Term] = {tidy(part): part for part in closed}
    for chain in chains:
        # What stands inside a function or a norm is shown as the author wrote it.
        chain.rows = [row._replace(term=replaced(row.term, spellings)) for row in chain.rows]
        writer.chain(chain)
    require_sound(writer)
    return chains[-1].end


def require_sound(writer: Writer) -> None:
    for number, line in enumerate(writer.lines, 1):
        if line.judgement.verdict in FAILED:
            raise SymderiveError(
                f"no derivation is shown, because its step {number} is {line.judgement.verdict}: "
                f"{line.judgement.reason}"
            )
