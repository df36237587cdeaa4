"""Properties that the text does not state, under which a false step would be true."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice

from symderive import terms as t
from symderive.evaluate.obstacles import Budget
from symderive.evaluate.outcomes import Agreement, Counterexample, NoPoint
from symderive.judge.inquiry import Inquiry
from symderive.judge.witnesses import evaluated
from symderive.kernel.networks import certainly_positive
from symderive.terms import ONE, Context, Equation, Fact, Property, Symbol, subterms

_WORK, _FEWEST_TRIED = 500, 8
# A search for a point that fails has spent its whole budget.
_MOST_DEAD_ENDS = 2
# The order in which they are offered: the mildest first.
_OFFERED = (
    Property.INVERTIBLE,
    Property.FULL_COLUMN_RANK,
    Property.FULL_ROW_RANK,
    Property.POSITIVE,
    Property.SYMMETRIC,
    Property.POSITIVE_SEMIDEFINITE,
    Property.UNIT_NORM,
    Property.ORTHOGONAL,
    Property.IDEMPOTENT,
)
# Random points have these, so only a premise or a pseudo-inverse can miss them.
_GENERIC = _OFFERED[:3]
# What can still be asked of a symbol that a derivative or an expectation varies.
_AT_A_POINT = (*_GENERIC, Property.POSITIVE, Property.SYMMETRIC)


def missing_conditions(inquiry: Inquiry, most: int, budget: Budget) -> tuple[Fact, ...]:
    """Empty if no such properties were found."""
    facts = sorted(_candidates(inquiry), key=lambda fact: _OFFERED.index(fact.property))
    choices = (needs for count in range(most) for needs in combinations(facts, count + 1))
    dead_ends = 0
    affordable = _WORK // (inquiry.bulk * (1 + 2 * len(inquiry.context.premises)))
    for needs in islice(choices, max(affordable, _FEWEST_TRIED)):
        context = inquiry.context.changed(facts=(*inquiry.context.facts, *needs))
        granted = Inquiry(inquiry.claim, context, budget)
        dead_ends += isinstance(granted.first_look, NoPoint) and not granted.first_look.impossible
        if dead_ends == _MOST_DEAD_ENDS or budget.is_spent:
            break
        if not isinstance(granted.first_look, Agreement) or _is_excuse(
            needs, context, inquiry, budget
        ):
            continue
        # A few points that agree say much of an equation, and little of an inequality.
        if granted.is_proved or (
            isinstance(inquiry.claim, Equation)
            and isinstance(
                evaluated(inquiry.claim, context, shrink=False, within=budget), Agreement
            )
        ):
            return needs
    return ()


def _candidates(inquiry: Inquiry) -> Iterator[Fact]:
    context = inquiry.context
    written = [side for line in (inquiry.claim, *context.premises) for side in line.sides]
    sides = [t.unfold(side, context.definitions) for side in written]
    parts = [part for side in sides for part in subterms(side)]
    varied = {t.varied_symbol(p.variable).name for p in parts if isinstance(p, t.Derivative)}
    randoms = {random.symbol.name for random in context.randoms}
    is_bound = not isinstance(inquiry.claim, Equation)
    signs_matter = (
        is_bound or bool(context.premises or context.bounds) or any(map(_depends_on_sign, parts))
    )
    has_pseudo_inverse = any(isinstance(part, t.PseudoInverse) for part in parts)
    ranks_matter = bool(context.premises) or has_pseudo_inverse
    ruled_out = {_about(fact) for fact in (*context.facts, *context.denied, *context.unoffered)}
    for symbol in t.free_symbols(*sides):
        for offered in _signs(symbol) if is_bound else _properties(symbol):
            pointless = (
                (
                    offered in _GENERIC[1:]
                    and not has_pseudo_inverse
                    and not _has_room(symbol, offered, context)
                )
                or (offered is Property.POSITIVE and not signs_matter)
                or (offered in _GENERIC and not ranks_matter)
                or (symbol.name in varied | randoms and offered not in _AT_A_POINT)
            )
            if not pointless and (symbol.name, offered) not in ruled_out:
                yield Fact(symbol, offered)


def _has_room(matrix: Symbol, rank: Property, context: Context) -> bool:
    """Cancelling a factor that is not known to be tall enough is a slip, not a missing word."""
    long, short = matrix.shape if rank is Property.FULL_COLUMN_RANK else matrix.shape.transposed
    stated = any((o.smaller, o.larger) == (short, long) for o in context.size_orders)
    return stated or certainly_positive(long.minus(short))


def _about(fact: Fact) -> tuple[str, Property]:
    return fact.term.name if isinstance(fact.term, Symbol) else "", fact.property


def _depends_on_sign(term: t.Term) -> bool:
    powers = isinstance(term, t.Power | t.HadamardPower) and t.rational(term.exponent) != 2
    return powers or isinstance(term, t.Apply | t.Norm | t.Optimum)


def _signs(symbol: Symbol) -> tuple[Property, ...]:
    """A norm of 1 or the like would excuse almost any slip in a bound."""
    if symbol.shape.is_square and not symbol.shape.is_scalar:
        return Property.SYMMETRIC, Property.POSITIVE_SEMIDEFINITE
    return (Property.POSITIVE,) * symbol.shape.is_scalar


def _properties(symbol: Symbol) -> tuple[Property, ...]:
    rows, columns = symbol.shape
    if symbol.shape.is_scalar:
        return (Property.POSITIVE,)
    if ONE in (rows, columns):
        return Property.UNIT_NORM, Property.POSITIVE
    if rows == columns:
        return Property.INVERTIBLE, Property.SYMMETRIC, Property.ORTHOGONAL, Property.IDEMPOTENT
    return Property.FULL_COLUMN_RANK, Property.FULL_ROW_RANK


def _is_excuse(needs: tuple[Fact, ...], context: Context, inquiry: Inquiry, budget: Budget) -> bool:
    """Whether the conditions leave a matrix no choice but I or 0, or a diagonal of signs."""
    defined = context.changed(facts=(*context.facts, *inquiry.presupposed))
    for matrix, offered in (fact.values for fact in needs):
        if matrix.shape.is_square and not matrix.shape.is_scalar:
            rank_only = offered is Property.INVERTIBLE
            forced = t.Identity(matrix.shape.rows) if rank_only else t.Diag(t.DiagonalOf(matrix))
            outcome = evaluated(
                Equation(matrix, forced), defined, thorough=False, shrink=False, within=budget
            )
            if not isinstance(outcome, Counterexample):
                return True
    return False
