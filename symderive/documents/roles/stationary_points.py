"""The objective and the derivatives that a section has worked out, until they are set to zero."""

from __future__ import annotations

from symderive.documents.binding.environment import Environment
from symderive.documents.outline.blocks import Slot
from symderive.documents.prose.cues import Cues
from symderive.documents.roles.steps import Line, Link, Role
from symderive.documents.trees import (
    Pair,
    function_named,
    is_zero,
    mentions,
    names_of,
    optimum_of,
    symbols_in,
    unstarred,
    variables_of,
    zero_at,
)
from symderive.latex.syntax.feasible import leading_optimum
from symderive.latex.syntax.names import call_of, name_of
from symderive.latex.syntax.tree import Node, spanning

Objective = tuple[Node, tuple[Node, ...]]

# How many sentences "set it to zero" reaches.
_REACH = 2
_MOST_KEPT = 3


class StationaryPoints:
    def __init__(self) -> None:
        self.derivatives: dict[Node, Node] = {}
        # The last function or optimum with its variables, and the last other expression.
        self.function: Objective | None = None
        self.expression: Objective | None = None
        self.zeroed_at: int | None = None
        self.used_in: int | None = None

    def set_to_zero(self, env: Environment) -> None:
        self._expire(None)
        self.zeroed_at = env.place.ordinal

    def zeros(self, env: Environment, link: Link) -> list[Pair]:
        """The equations that are in force for this link because a derivative vanishes."""
        self._expire(link.slot.formula)
        is_zeroed = self.zeroed_at is not None and env.place.ordinal - self.zeroed_at <= _REACH
        is_posed = link.left.node is not None and leading_optimum(link.left.node) is not None
        if is_posed or not (is_zeroed or link.cues.result == "optimum"):
            return []
        values = list(self.derivatives.values()) or self.of_objective(link)
        return [(value, zero_at(value)) for value in values]

    def of_objective(self, link: Link) -> list[Node]:
        """The derivatives of an objective, by the unknowns that the link is about."""
        sides = [side.node for side in (link.left, link.right) if side.node]
        starred = [unstarred(name) for name in names_of(*sides) if name != unstarred(name)]
        solved = [unstarred(name_of(sides[0]) or ""), *starred] if sides else []
        for body, arguments in filter(None, (self.function, self.expression)):
            held = names_of(body)
            if link.cues.by and name_of(link.cues.by) not in mentions(body):
                continue
            named = [one for one in link.cues.variables if name_of(one) in mentions(body)]
            sought = [held[name] for name in solved if name in held]
            if (
                variables := named
                or [one for one in arguments if one in sought]
                or list(arguments)
                or sought
            ):
                return [_derivative(body, one) for one in dict.fromkeys(variables)]
        return []

    def use(self, link: Link) -> list[Pair]:
        """An equation is derived from the derivatives. Returns those that newly count as zero."""
        is_first, self.used_in = self.used_in is None, link.slot.formula
        return [(value, zero_at(value)) for value in self.derivatives.values() if is_first]

    def _expire(self, formula: int | None) -> None:
        """One derivative serves one display; several may each have a display of their own."""
        is_over = self.used_in != formula and (formula is None or len(self.derivatives) < 2)
        if self.used_in is not None and is_over:
            self.derivatives, self.zeroed_at, self.used_in = {}, None, None

    def note_expression(self, env: Environment, slot: Slot, cues: Cues) -> None:
        """An expression that stands alone may be the objective. A constraint means that none is."""
        statement, node = slot.statement, slot.statement.sides[0].node
        if statement.role == "constraint" or cues.constrains:
            self.function = self.expression = None
        elif node and not statement.relations and not env.differentiates(node):
            is_presented = slot.display or cues.stance == "mentioned" or cues.result == "optimum"
            if is_presented and not statement.role and len(symbols_in(node)) > 1:
                self._note_objective(node)

    def note_line(self, env: Environment, line: Line) -> None:
        head, last, sides = line.head.node, line.last.node, line.slot.statement.sides
        if head is None or last is None:
            return
        is_slope = any(side.node and env.differentiates(side.node) for side in sides[:-1])
        if is_zero(last) and env.differentiates(head):
            if len(sides) == 2 and (self.derivatives or self.function):
                self.set_to_zero(env)
            else:
                self.derivatives, self.zeroed_at, self.used_in = {}, None, None
        elif not line.exact:
            return
        elif env.differentiates(head) or (line.role is Role.DEFINES and is_slope):
            self._expire(None)
            self.derivatives.pop(head, None)
            self.derivatives = dict([*self.derivatives.items(), (head, last)][-_MOST_KEPT:])
        elif function_named(head) and call_of(head) and variables_of(head):
            self.function = last, variables_of(head)
        elif line.slot.display and line.role in (Role.DEFINES, Role.IDENTITY):
            self._note_objective(last)

    def _note_objective(self, node: Node) -> None:
        if node.kind == "product" and (found := optimum_of(node)):
            self.function = spanning("product", "", *node.parts[1:]), tuple(found[1])
        else:
            self.expression = node, ()


def _derivative(body: Node, variable: Node) -> Node:
    operator = spanning("sub", "", Node("operator", "nabla", (), body.start, body.start), variable)
    return spanning("product", "", operator, spanning("group", "(", body))
