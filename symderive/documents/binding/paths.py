"""The paths from a variable to a loss that has no formula.

The loss is taken for an arbitrary function of the last quantities on those paths. A step that is
proved so holds for every loss, and the proof lists what the loss was taken to depend on.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from symderive.documents.binding.entries import wholes_of
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.binding.instances import (
    general_step,
    layers_between,
    step_of,
    steps_in,
    without_width,
)
from symderive.documents.trees import names_of, unwrapped
from symderive.latex.elaborate.attempt import LOSS
from symderive.latex.elaborate.leibniz import is_one_slope, slopes_in
from symderive.latex.syntax.names import (
    head_of,
    is_bold,
    letter_in,
    name_of,
    rescripted,
    slots_of,
    spelt,
    template_of,
    unscripted,
)
from symderive.latex.syntax.tree import Node, replaced, spanning

_ENTRY_LETTERS = frozenset("ijkmnpqrsabcd")


def quantity(name: Node) -> str:
    """Returns the name without the subscripts that pick an entry, so that y_i is y."""
    base, scripts = unscripted(name)
    kept = [
        (kind, script)
        for kind, script in scripts
        if kind == "sup"
        or not all(
            one.kind != "sum" and letter_in(one) in _ENTRY_LETTERS for one in slots_of(script)
        )
    ]
    return spelt(rescripted(base, kept))


@lru_cache(maxsize=4096)
def _quantities(node: Node) -> frozenset[str]:
    parts = (part for part in node.walk() if part.kind == "sup" and not name_of(part))
    return frozenset(map(quantity, names_of(node, *(part.parts[0] for part in parts)).values()))


class _Graph:
    """What each quantity is computed from."""

    def __init__(self, definitions: Iterable[Hypothesis]) -> None:
        forward = (one for one in definitions if _is_forward(one))
        self.definitions = {quantity(one.nodes[0]): one for one in forward}
        self.inputs = {
            name: _quantities(one.nodes[1]) - {name} for name, one in self.definitions.items()
        }

    def behind(self, names: Iterable[str]) -> set[str]:
        """Returns all that these are computed from, in one step or more."""
        found: set[str] = set()
        pending = list(names)
        while pending:
            new = self.inputs.get(pending.pop(), frozenset()) - found
            found |= new
            pending += new
        return found


def _is_forward(definition: Hypothesis) -> bool:
    left, value = definition.nodes
    return definition.kind == "definition" and bool(name_of(left)) and not slopes_in(value)


def along_paths(
    env: Environment, claim: Sequence[Node], others: Iterable[Node], known: Sequence[Hypothesis]
) -> list[Hypothesis]:
    """Returns the definitions that the derivatives of a claim need, besides the `known` ones.

    `others` are the sides of the equations that the claim may rest on.
    """
    own = [*claim, *(one.nodes[1] for one in known if slopes_in(one.nodes[1]))]
    slopes = [slope for node in (*own, *others) for slope in slopes_in(node)]
    if not any(map(slopes_in, own)):
        return []
    wholes = wholes_of(env, *(node for slope in slopes for node in slope))
    slopes = [(replaced(body, wholes), replaced(by, wholes)) for body, by in slopes]
    layers = layers_between(env, steps_in(*own))
    roots = list(_deviations(env))
    graph = _Graph([*filter(env.holds, env.definitions.values()), *known, *layers, *roots])
    variables = _variables_of_unknowns(env, graph, slopes)
    # In df/dt = ∂f/∂t + …, the one derivative is total and the other is not.
    if len(claim) == 2 and not set(slopes_in(claim[0])).isdisjoint(slopes_in(claim[1])):
        variables = variables if claim[0].kind != "fraction" else {}
    for name, (_, found) in variables.items():
        graph.inputs[name] = frozenset(found)
    if any(name in graph.behind([name]) for name in variables):
        variables = {}
    through = {name: _sources(env, graph, *pair) for name, pair in variables.items()}
    is_direct = all(found.keys() <= through[x].keys() for x, (_, found) in variables.items())
    is_of_formula = any(not name_of(body) for side in claim for body, _ in slopes_in(side))
    if is_direct and (is_of_formula or is_one_slope(claim[0])):
        through = {}
    sources = {name for found in through.values() for name in found}
    starts = sources.union(*map(_quantities, own))
    needed = sorted((starts | graph.behind(starts)) & graph.definitions.keys())
    definitions = [graph.definitions[name] for name in needed]
    made = [one for one in definitions if one not in known and (through or one in layers)]
    for name, found in through.items():
        subject = variables[name][0]
        is_last = not is_bold(name) and not any(name in one for _, one in variables.values())
        parts = (subject, *found.values())
        value = Node("through", LOSS * is_last, parts, subject.start, subject.end)
        made.append(Hypothesis("definition", (without_width(subject), value), env.place))
    return made


def _deviations(env: Environment) -> Iterator[Hypothesis]:
    """Yields σ = √v for each σ² = v: a layer computes its σ, which so varies with its inputs."""
    for premise in env.premises_about(["\\sigma"]):
        left, value = premise.nodes
        name = name_of(left.parts[0]) if left.kind == "sup" and left.parts[1].text == "2" else None
        if name and name not in names_of(value) and premise.support in ("given", "supposed"):
            nodes = without_width(left.parts[0]), spanning("root", "", value)
            yield premise._replace(kind="definition", nodes=nodes)


def _variables_of_unknowns(
    env: Environment, graph: _Graph, slopes: Sequence[tuple[Node, Node]]
) -> dict[str, tuple[Node, dict[str, Node]]]:
    """Returns each differentiated name that has no formula, with what it is differentiated by."""
    found: dict[str, tuple[Node, dict[str, Node]]] = {}
    pairs = [(unwrapped(body), _plain(variable)) for body, variable in slopes]
    pairs = [pair for pair in pairs if all(map(name_of, pair))]
    for body, variable in pairs:
        name = quantity(body)
        is_known = name in graph.definitions or env.scope.functions.get(head_of(name))
        if not is_known and not env.definition_of(name) and name != quantity(variable):
            found.setdefault(name, (body, {}))[1].setdefault(quantity(variable), variable)
    for body, variable in pairs:
        total = graph.definitions.get(quantity(body))
        terms = total.nodes[1].parts if total and total.nodes[1].kind == "sum" else ()
        for name in found.keys() & {quantity(term) for term in terms if name_of(term)}:
            found[name][1].setdefault(quantity(variable), variable)
    return found


def _plain(variable: Node) -> Node:
    return variable.parts[0] if variable.kind == "sup" and not name_of(variable) else variable


def _sources(
    env: Environment, graph: _Graph, subject: Node, variables: dict[str, Node]
) -> dict[str, Node]:
    """Returns the quantities that the subject is a function of: no path to it goes round them."""
    keys = (name_of(subject) or "", template_of(subject) or "")
    said = {head_of(name) for key in keys for name in env.scope.depends.get(key) or ()}
    stated = {
        name: graph.definitions[name].nodes[0]
        for name in sorted(said & graph.definitions.keys())
        if not variables.keys().isdisjoint({name, *graph.behind([name])})
    }
    nodes = variables | stated
    upstream = graph.behind(nodes)
    on_paths = {x for x in upstream if not variables.keys().isdisjoint(graph.behind([x]))}
    on_paths |= nodes.keys()
    is_complete = bool(stated) and variables.keys() <= {*stated, *graph.behind(stated)}
    sources = nodes.keys() - upstream | said & nodes.keys()
    if not is_complete:
        sources |= _used_elsewhere(graph, on_paths, quantity(subject))
    written = {name: one.nodes[0] for name, one in graph.definitions.items()}
    found = {name: written.get(name) or nodes[name] for name in sorted(sources)}
    unrelated = (one for one in sorted(said - on_paths - upstream) if _may_vary(env, one, nodes))
    return found | {name: Node("name", name, (), subject.start, subject.end) for name in unrelated}


def _may_vary(env: Environment, name: str, variables: Iterable[str]) -> bool:
    """Whether words tie the name to one of the variables, though no formula does."""
    sources = env.scope.depends.get(name, frozenset())
    return sources is None or not sources.isdisjoint(variables)


def _used_elsewhere(graph: _Graph, on_paths: set[str], subject: str) -> set[str]:
    """Returns the quantities that also feed something which the step does not mention."""
    inside = [graph.definitions[name] for name in on_paths & graph.definitions.keys()]
    sections = {one.place.section for one in inside}
    found: set[str] = set()
    for name, definition in graph.definitions.items():
        inputs = graph.inputs[name] & on_paths
        # A second name for a part of a formula opens no other path.
        is_part = any(definition.nodes[1] in one.nodes[1].walk() for one in inside)
        if name not in on_paths and definition.place.section in sections and not is_part:
            found |= set() if subject in graph.behind([name]) else inputs
        if name in on_paths and step_of(definition.nodes[0]) and general_step(definition):
            # A weight with no step of its own is shared with the steps before and after.
            used = names_of(definition.nodes[1]).values()
            is_recurrent = any(
                unscripted(one)[0] == unscripted(definition.nodes[0])[0] for one in used
            )
            shared = {quantity(one) for one in used if not steps_in(one)}
            found |= inputs & shared if is_recurrent else set()
    return found
