"""Whether a formula is about probability, in a way that a plain reading does not capture."""

from __future__ import annotations

from symderive.documents.binding import laws
from symderive.documents.binding.environment import Environment
from symderive.documents.trees import conditions_in, has_moment, mentions, symbols_in
from symderive.latex.syntax import chance
from symderive.latex.syntax.names import unscripted
from symderive.latex.syntax.tree import Node

_MOMENTS = ("E", "Var", "Cov", "\\mathbf{E}")


def has_density(env: Environment, node: Node) -> bool:
    """With no bar and no word about probability, p(x) may as well be a polynomial."""
    calls = chance.densities_in(node)
    is_plain = any(
        chance.has_bar(inside) or "\\math" in head.text or chance.is_compound_event(inside)
        for head, inside in calls
    )
    return is_plain or bool(calls) and ("probability" in env.topics or bool(laws.distributed(env)))


def is_measure(env: Environment, head: Node, inside: Node) -> bool:
    measure = chance.measure_of(head, inside)
    is_named = measure == "KL" or bool(measure) and "information" in env.topics
    return is_named or bool(chance.statistic_of(head))


def has_conditional_moments(env: Environment, *nodes: Node) -> bool:
    """Whether a moment is stated given something else than the formulas' own conditions."""
    said, given = env.said_about(frozenset().union(*map(mentions, nodes))), conditions_in(*nodes)
    return any(one.conditional and symbols_in(*one.conditional) != given for one in said)


def is_about_chance(env: Environment, *nodes: Node) -> bool:
    names = frozenset().union(*map(mentions, nodes))
    values = [one.nodes[1] for one in env.definitions_for(names) if one.kind != "function"]
    if any(map(has_moment, nodes)) and has_conditional_moments(env, *nodes, *values):
        return True
    for node in (*nodes, *values):
        if has_density(env, node) or has_moment(node) and laws.follows_from_laws(env, node):
            return True
        is_integrated = any(part.kind == "integral" for part in node.walk())
        for head, inside in chance.calls_in(node):
            base, scripts = unscripted(head)
            is_conditional = base.text in _MOMENTS and (bool(scripts) or chance.has_bar(inside))
            is_gaussian = is_integrated and base.text in ("N", "\\mathcal{N}")
            if is_conditional or is_gaussian or is_measure(env, head, inside):
                return True
    return False
