"""The formula that a step gives a density, kept for the steps after it."""

from __future__ import annotations

from symderive.documents.binding import laws
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Support
from symderive.documents.binding.notation import has_density
from symderive.documents.deciding.outcomes import Outcome
from symderive.documents.prose.annotation import Extent
from symderive.documents.roles.steps import EQUALITIES, GIVEN, SILENT, Link, Role, Step
from symderive.documents.trees import is_closed, symbols_in
from symderive.latex.syntax import chance
from symderive.latex.syntax.names import name_of
from symderive.terms import Equation, ProductOver


def record_law(env: Environment, step: Step, outcome: Outcome, extent: Extent) -> None:
    """What follows from the other laws does not join them, whether or not that was shown."""
    link, kind = step.link, step.link.relation.kind
    head, right = (link.line.head if link.line else link.left).node, link.right.node
    if head is None or right is None or step.role in SILENT or outcome.is_blamed:
        return
    # That a sample's density is a product is known to no later step, unless it is kept.
    used = (x.right for x in outcome.judgement.assumes if isinstance(x, Equation))
    is_shown = outcome.accepted and not any(isinstance(x, ProductOver) for x in used)
    if kind not in (*EQUALITIES, "propto", "sim") or link.line and link.line.is_false:
        return
    if link.line and not link.line.is_equal and link.line.bound:
        return
    support: Support = "given" if step.role in GIVEN else "unproved"
    if extent == "sentence" and step.role is Role.DEFINES and link.slot.display:
        # A displayed formula outlasts the supposition that it came with, but proofs must list it.
        extent, support = "section", "unproved"
    extent = "section" if extent == "lasting" else extent
    head = laws.subject_in(link.slot.statement, head)
    if name_of(head) and chance.is_law(head) and chance.distribution_of(right):
        if not is_shown:
            laws.state_law(env, (head, right), extent, "name")
        return
    is_loose = (
        kind == "propto" or link.right.constant or link.line is not None and not link.line.is_plain
    )
    slack = "up to a constant" * is_loose
    pairs = laws.as_densities(env, head, right, kind)
    under = laws.density_under(head) if has_density(env, head) or is_closed(right) else None
    # A chain that rearranges densities keeps the factorisation with which it began.
    is_rearranged = link.line and chance.densities_in(right) and not _brings_in(link)
    if link.line and not under and link.left.node and not chance.densities_in(right):
        # In E(w) = -log p(t | w) = …, it is the density that gets a formula.
        head = link.left.node
        under = laws.density_under(head) if has_density(env, head) else None
    if under and not pairs and kind != "sim" and not is_rearranged:
        pairs = [(head, right)]
        # In P(A) = P(B) = p, each of the two has that value.
        middle = link.left.node
        if link.line and middle and chance.density_of(middle) and step.role is not Role.IDENTITY:
            pairs.append((middle, right))
    for pair in pairs:
        density = laws.density_under(pair[0])
        is_factorised = bool(chance.densities_in(right)) and not is_loose
        is_open = density and laws.standing_of(env, density[0]) != "determined"
        if not is_shown and (step.role in GIVEN or is_factorised or is_open):
            laws.state_law(env, pair, extent, slack, support)
        elif chance.density_of(pair[0]) and not (is_loose or is_factorised):
            laws.state_derived(env, pair, extent)


def _brings_in(link: Link) -> bool:
    """Whether the right side has symbols, outside its densities, that the left side lacks."""
    left, right = link.left.node, link.right.node
    if left is None or right is None:
        return False
    variables = (node for call in chance.densities_in(right) for node in call)
    return not symbols_in(right) <= symbols_in(left, *variables)
