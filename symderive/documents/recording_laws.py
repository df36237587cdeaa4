"""The formula that a step gives a density, kept for the steps after it."""

from __future__ import annotations

from symderive.documents.binding import laws
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Support
from symderive.documents.binding.notation import has_density
from symderive.documents.deciding.outcomes import Outcome
from symderive.documents.prose.annotation import Extent
from symderive.documents.roles.steps import EQUALITIES, GIVEN, SILENT, Role, Step
from symderive.documents.trees import is_closed
from symderive.latex.syntax import chance
from symderive.latex.syntax.names import name_of


def record_law(env: Environment, step: Step, outcome: Outcome, extent: Extent) -> None:
    """What follows from the other laws is not kept, whether or not that was shown."""
    link, kind = step.link, step.link.relation.kind
    head, right = (link.line.head if link.line else link.left).node, link.right.node
    if (
        head is None
        or right is None
        or step.role in SILENT
        or outcome.accepted
        or outcome.is_blamed
    ):
        return
    if kind not in (*EQUALITIES, "propto", "sim") or link.line and link.line.is_false:
        return
    if link.line and not link.line.is_equal and link.line.bound:
        return
    support: Support = "given" if step.role in GIVEN else "unproved"
    extent = "section" if extent == "lasting" else extent
    head = laws.subject_in(link.slot.statement, head)
    if name_of(head) and chance.is_law(head) and chance.distribution_of(right):
        laws.state_law(env, (head, right), extent, "name")
        return
    is_loose = (
        kind == "propto" or link.right.constant or link.line is not None and not link.line.is_plain
    )
    slack = "up to a constant" * is_loose
    pairs = laws.as_densities(env, head, right, kind)
    under = laws.density_under(head) if has_density(env, head) or is_closed(right) else None
    if under and not pairs and kind != "sim" and not (link.line and chance.densities_in(right)):
        pairs = [(head, right)]
        # In P(A) = P(B) = p, each of the two has that value.
        middle = link.left.node
        if link.line and middle and chance.density_of(middle) and step.role is not Role.IDENTITY:
            pairs.append((middle, right))
    for pair in pairs:
        density = laws.density_under(pair[0])
        is_factorised = bool(chance.densities_in(right)) and not is_loose
        if (
            step.role in GIVEN
            or is_factorised
            or density
            and laws.standing_of(env, density[0]) != "determined"
        ):
            laws.state_law(env, pair, extent, slack, support)
