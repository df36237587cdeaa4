"""An operand in the notation of probability, where the scope asks for that reading."""

from __future__ import annotations

from collections.abc import Sequence

from symderive.latex.elaborate import averages, densities
from symderive.latex.elaborate.attempt import SCALAR_KIND, Attempt, Value
from symderive.latex.elaborate.clues import is_bracket
from symderive.latex.elaborate.factors import Item, node_of
from symderive.latex.elaborate.scripts import with_scripts
from symderive.latex.syntax import chance
from symderive.latex.syntax.names import unscripted
from symderive.latex.syntax.tree import Node, items_of, spanning


def chance_at(
    at: Attempt, items: Sequence[Item], place: int, wanted: str
) -> tuple[Value, int] | None:
    """Returns the value that starts at `place` and the place after it, or None."""
    head, following, *_ = (*items[place : place + 2], None)
    if not (isinstance(head, Node) and isinstance(following, Node)):
        return None
    if unscripted(head)[0] == Node("operator", "sum"):
        total = densities.sum_over_values(at, head, node_of(items[place + 1 :]), wanted)
        return total and (total, len(items))
    if not is_bracket(following):
        return None
    bracket, after = unscripted(following)
    acting = [("sup", head.parts[1])] if head.kind == "sup" and head.parts[1].text == "2" else []
    value = _called(at, head.parts[0] if acting else head, bracket)
    if value is None:
        return None
    value = value._replace(term=value.term.at_span(head.start, bracket.end))
    return with_scripts(at, value, following, [*acting, *after]), place + 2


def _called(at: Attempt, head: Node, bracket: Node) -> Value | None:
    inside, notation = bracket.parts[0], at.scope.chance
    assert notation is not None
    if chance.is_law(head, loosely=unscripted(head)[0].text in notation.laws):
        is_density = all(densities.is_argument(at, head, item) for item in items_of(inside))
        return densities.density_of(at, head, inside) if is_density else None
    measure = chance.measure_of(head, inside)
    if measure == "KL" or measure and notation.information:
        return averages.information_of(at, measure, head, inside)
    if statistic := chance.statistic_of(head):
        if statistic == "correlation":
            return averages.correlation_of(at, inside)
        return averages.moment_of(at, statistic, inside, None, SCALAR_KIND)
    named = chance.distribution_of(spanning("product", "", head, bracket))
    if named is None or named.point is None or named.family == chance.GAUSSIAN:
        return None
    return densities.named_density_of(at, named, named.point)
