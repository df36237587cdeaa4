"""Whether a formula is about probability, in a way that a plain reading does not capture."""

from __future__ import annotations

from symderive.documents.binding import laws
from symderive.documents.binding.environment import Environment
from symderive.documents.trees import conditions_in, has_moment, mentions, symbols_in
from symderive.latex.syntax import chance
from symderive.latex.syntax.names import unscripted
from symderive.latex.syntax.tree import Node

_MOMENTS = ("E", "Var", "Cov", "\\mathbf{E}")
_SUBJECTS = ("probability", "polynomial")


def has_density(env: Environment, node: Node) -> bool:
    """With no bar, p(x) is a density or a polynomial, whichever the words last spoke of."""
    calls = chance.densities_in(node)
    is_plain = any(
        chance.has_bar(inside) or "\\math" in head.text or chance.is_compound_event(inside)
        for head, inside in calls
    )
    if is_plain or not calls:
        return is_plain
    latest = {x: env.topics[x].place.ordinal for x in _SUBJECTS if x in env.topics}
    return (
        max(latest, key=latest.__getitem__) == "probability"
        if latest
        else bool(laws.distributed(env))
    )


def is_measure(env: Environment, head: Node, inside: Node) -> bool:
    measure = chance.measure_of(head, inside)
    is_named = measure == "KL" or bool(measure) and "information" in env.topics
    return is_named or bool(chance.statistic_of(head))


def is_weighted(env: Environment, node: Node) -> bool:
    """Whether it holds a sum or an integral, and a density, which may be a named one."""
    if not any(part.kind == "integral" or part.text == "sum" for part in node.walk()):
        return False
    calls = (chance.made_call(head.text, inside, head) for head, inside in chance.calls_in(node))
    named = filter(None, map(chance.distribution_of, calls))
    return has_density(env, node) or any(law.point for law in named)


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
        if is_weighted(env, node):
            return True
        for head, inside in chance.calls_in(node):
            base, scripts = unscripted(head)
            is_conditional = base.text in _MOMENTS and (bool(scripts) or chance.has_bar(inside))
            if is_conditional or is_measure(env, head, inside):
                return True
    return False
