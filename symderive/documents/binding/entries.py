"""An array and its entries, where the text has a formula for one and a step holds the other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.trees import has_operator, is_derivative, mentions, names_of
from symderive.latex.elaborate.clues import letters_in
from symderive.latex.elaborate.fonts import splits_in_other_fonts, splits_of
from symderive.latex.syntax.feasible import OPTIMA
from symderive.latex.syntax.names import is_bold, is_capital, name_of, slots_of, template_of
from symderive.latex.syntax.tree import Node, spanning
from symderive.terms import Property


def wholes_of(env: Environment, *nodes: Node) -> dict[Node, Node]:
    """Returns for each z_i of the trees the bold z, if the definitions of this section hold it."""
    entries = names_of(*nodes).values()
    splits = [(entry, whole) for entry in entries for whole, _ in splits_in_other_fonts(entry)]
    near = (one for one in env.definitions.values() if splits and env.is_near(one.place))
    held = frozenset().union(*(one.names() for one in near if env.holds(one)))
    return {
        entry: whole
        for entry, whole in reversed(splits)
        if name_of(whole) in held or whole.parts and env.definition_of(name_of(whole))
        if not ((own := env.definition_of(template_of(entry))) and env.is_near(own.place))
    }


def formulas_for_entries(env: Environment, claim: Sequence[Node]) -> Iterator[Hypothesis]:
    """Yields this section's formula for every K_{ij} or a_i, where the claim holds K or bold a."""
    names = names_of(*claim)
    arrays = {
        node
        for name, node in names.items()
        if not node.parts and (is_bold(name) or is_capital(name)) and not env.definition_of(name)
    }
    # Under a derivative, y_i = wᵀx_i may describe the data that y holds.
    is_varied = any(is_derivative(side) or has_operator(side, *OPTIMA) for side in claim)
    for key, one in env.definitions.items() if arrays else ():
        if "#" not in key or one.kind != "definition":
            continue
        for whole, slots in (*splits_of(one.nodes[0]), *splits_in_other_fonts(one.nodes[0])):
            name = whole.text
            if whole not in arrays or name in mentions(one.nodes[1]) or not env.holds(one):
                continue
            is_vector = is_bold(name) and not is_bold(key) and not is_capital(name)
            is_sure = name in env.scope.shapes or not is_varied
            if env.is_near(one.place) and (slots[1:] or is_vector and is_sure):
                yield _with_zeros(one) if _is_diagonal(env, one, name) else one


def _is_diagonal(env: Environment, formula: Hypothesis, name: str) -> bool:
    first, *rest = slots_of(formula.nodes[0].parts[1])
    facts = (one for one in env.said_about([name]) if name_of(one.nodes[0]) == name)
    return rest == [first] and any(one.property is Property.DIAGONAL for one in facts)


def _with_zeros(diagonal: Hypothesis) -> Hypothesis:
    """The formula for R_{nn} as one for R_{nj}."""
    left, value = diagonal.nodes
    row = slots_of(left.parts[1])[0]
    spare = next((x for x in "jlm" if x not in letters_in(value) | {row.text}), "\\jmath")
    column = Node("name", spare, (), row.start, row.end)
    entry = Node(
        "sub", "", (left.parts[0], spanning("list", ",", row, column)), left.start, left.start
    )
    is_on = spanning("group", "[", spanning("relation", "=", row, column))
    return diagonal._replace(
        nodes=(entry, spanning("product", "", spanning("group", "(", value), is_on))
    )
