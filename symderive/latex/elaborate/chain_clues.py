"""The clues of all the trees that are read together, and of the functions that they call."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from symderive.latex.elaborate.clues import clues_in
from symderive.latex.elaborate.scope import Function, Scope
from symderive.latex.syntax.names import spelt
from symderive.latex.syntax.tree import Node, items_of


class Clues:
    """The clues of the first chain are `own`: the others are what is known of its symbols."""

    def __init__(self, scope: Scope, chains: Sequence[Sequence[Node]]) -> None:
        nodes = [node for chain in chains for node in chain if not _is_made_up(node)]
        self.own = frozenset().union(*map(clues_in, chains[0]))
        functions = _functions(scope, nodes) if scope.functions else []
        nodes += [one.body for one in functions]
        parameters = (x for one in functions for x in items_of(one.left.parts[1].parts[0]))
        self.all = frozenset(("parameter", spelt(x)) for x in parameters).union(
            *map(clues_in, nodes)
        )

    def has(self, tag: str, name: str = "") -> bool:
        return (tag, name) in self.all

    def tagged(self, tag: str) -> set[str]:
        return {name for other, name in self.all if other == tag}


def _is_made_up(node: Node) -> bool:
    """A transpose that is in no source only says that a shape is square."""
    last = node.parts[-1] if node.kind == "product" else node
    return last.kind == "sup" and last.parts[1].start == last.parts[1].end


def _functions(scope: Scope, nodes: Iterable[Node]) -> list[Function]:
    found: dict[Function, None] = {}
    pending = list(nodes)
    while pending:
        for tag, name in clues_in(pending.pop()):
            for function in scope.functions.get(name, {}).values() if tag in _NAMING else ():
                if function not in found:
                    found[function] = None
                    pending.append(function.body)
    return list(found)


_NAMING = ("bare", "applied")
