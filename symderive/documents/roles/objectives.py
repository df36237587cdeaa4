"""The optimum that words speak of, as the formula that says the same."""

from __future__ import annotations

from typing import NamedTuple

from symderive.documents.binding.environment import Environment
from symderive.documents.outline.blocks import Slot
from symderive.documents.prose.cues import Cues
from symderive.documents.prose.problems import Domain, Posed
from symderive.documents.trees import (
    function_named,
    mentions,
    names_of,
    symbols_in,
    unstarred,
    variables_of,
)
from symderive.latex.syntax.feasible import (
    confined,
    feasible_set,
    is_square_of_name,
    leading_optimum,
)
from symderive.latex.syntax.names import call_of, name_of, whole_names
from symderive.latex.syntax.statements import Side
from symderive.latex.syntax.tree import Node, Unreadable, items_of, spanning

# For how many sentences "the minimiser" may mean an objective, and for how many it plainly does.
_REACH, _PLAIN = 6, 2


class Objective(NamedTuple):
    """`sense` is 0 if nothing says whether it is minimised. `arguments` are those of a function."""

    body: Node
    sense: int = 0
    domain: Domain = Domain()
    arguments: tuple[Node, ...] = ()
    ordinal: int = 0


class Meant(NamedTuple):
    """`side` is the optimum, and stands where its objective or its answer does."""

    side: Side
    is_plain: bool


def _objective_in(env: Environment, slot: Slot) -> Objective | None:
    head, last = slot.statement.sides[0].node, slot.statement.sides[-1].node
    if (
        head is None
        or last is None
        or any(x.kind not in ("=", ":=") for x in slot.statement.relations)
    ):
        return None
    if found := leading_optimum(last):
        under = found.operator.parts[1] if found.operator.parts else None
        sense = 1 if found.kind.endswith("min") else -1
        return Objective(
            found.body, sense, Domain((under,) if under else ()), (), env.place.ordinal
        )
    named = env.definition_of(name_of(head)) if head is last else None
    if named and call_of(named.nodes[0]):
        head = last = named.nodes[0]
    call = (
        call_of(head)
        if function_named(head) and (head is not last or _is_function(env, head))
        else None
    )
    return Objective(last, 0, Domain(), variables_of(head) if call else (), env.place.ordinal)


def _is_function(env: Environment, call: Node) -> bool:
    return env.definition_of(function_named(call)) is not None


class Objectives:
    """The objectives that a section has stated, of which words may mean the last."""

    def __init__(self) -> None:
        self.stated: list[Objective] = []

    def note(self, env: Environment, slot: Slot, cues: Cues) -> None:
        found, head = _objective_in(env, slot), slot.statement.sides[0].node
        is_posed = found is not None and found.sense != 0
        is_function = found and slot.statement.relations and found.arguments
        is_slope = head is None or env.differentiates(head)
        if (
            found
            and (is_posed or is_function)
            and not is_slope
            and all(map(_may_vary, found.arguments))
        ):
            self.stated = [*self.stated[-1:], found]
        is_confined = slot.statement.role == "constraint" or cues.constrains
        if is_confined and self.stated and not self.stated[-1].sense:
            self.stated = []

    def meant(self, env: Environment, posed: Posed, answer: Slot) -> Meant | None:
        """Returns None if it is not known what is optimised, or over what."""
        objective, is_plain = posed.objective and _objective_in(env, posed.objective), True
        if posed.objective is None and self.stated:
            objective, ages = self.stated[-1], [env.place.ordinal - x.ordinal for x in self.stated]
            is_plain = ages[-1] <= _PLAIN and not (
                ages[1:] and ages[0] <= _PLAIN and self._has_rival
            )
            if ages[-1] > (_REACH if posed.sense else _PLAIN):
                return None
        if not objective or not (sense := posed.sense or objective.sense):
            return None
        if posed.wanted in ("point", "value") and objective.sense not in (0, sense):
            return None
        domain = Domain(*(a + b for a, b in zip(objective.domain, posed.domain, strict=True)))
        try:
            varied = _varied(env, objective, domain, posed)
        except Unreadable:
            return None
        if not varied:
            return None
        if posed.wanted in ("point", "value") and not posed.unread:
            whole = Domain(tuple(varied), domain.conditions, domain.sets)
            self.stated = [objective._replace(sense=sense, domain=whole, ordinal=env.place.ordinal)]
        tree = _optimum(posed, sense, objective.body, varied, domain, _sought(answer))
        place = (posed.objective or answer).statement.sides[-1 if posed.objective else 0]
        return tree and Meant(place._replace(node=tree, constant=False), is_plain) or None

    def is_variable(self, env: Environment, posed: Posed, answer: Slot) -> bool:
        """Whether the answer gives its value to a symbol of the objective, with a hat or not."""
        last = self.stated[-1] if self.stated else None
        objective = _objective_in(env, posed.objective) if posed.objective else last
        held = (objective.body, *objective.arguments) if objective else ()
        is_own = objective is not None and _sought(answer) == function_named(objective.body)
        return _sought(answer) in symbols_in(*held) and not is_own

    @property
    def _has_rival(self) -> bool:
        return self.stated[0].body != self.stated[-1].body and not self.stated[-1].sense


def _may_vary(node: Node) -> bool:
    return name_of(node) is not None or is_square_of_name(node)


def _bare(node: Node) -> str:
    """Returns the variable of which this is a best value: ŵ is of w, and σ̂² of σ."""
    return unstarred(name_of(node.parts[0] if is_square_of_name(node) else node) or "")


def _varied(env: Environment, objective: Objective, domain: Domain, posed: Posed) -> list[Node]:
    """The words, the arguments or the answers name the variables; or there is only one."""
    body, held = objective.body, names_of(objective.body)
    stated = [x for x in domain.varied if any(part.kind != "empty" for part in items_of(x)[:1])]
    if stated:
        return stated
    sought = [
        x for one in posed.answers if one.statement.relations and (x := one.statement.sides[0].node)
    ]
    parts = {_bare(x): x for x in body.walk() if name_of(x) in held}
    for definition in env.definitions_for(mentions(body)):
        parts = {_bare(x): x for x in names_of(definition.nodes[1]).values()} | parts
    named = [
        spanning("sup", "", parts[_bare(x)], x.parts[1])
        if is_square_of_name(x)
        else parts[_bare(x)]
        for x in sought
        if _bare(x) in parts
    ]
    free = symbols_in(body) - {"e", r"\pi"}
    only = [held[name] for name in free if name in held] if len(free) == 1 else []
    variables = list(objective.arguments) or named or only
    if posed.wanted.endswith("convex") and not (objective.arguments or only):
        return []
    # A problem that names no variable may still have constraints.
    rest = [part for x in domain.varied for part in items_of(x)[1:]]
    return (
        [confined(spanning("list", "," * (len(variables) - 1), *variables), rest)]
        if variables and rest
        else variables
    )


def _sought(answer: Slot) -> str:
    head = answer.statement.sides[0].node
    return _bare(head) if head and answer.statement.relations else ""


def _optimum(
    posed: Posed, sense: int, body: Node, varied: list[Node], domain: Domain, sought: str
) -> Node | None:
    def operator(name: str, under: Node) -> Node:
        return spanning("sub", "", Node("operator", name, (), body.start, body.start), under)

    kind = "min" if sense > 0 else "max"
    items = [item for one in varied for item in items_of(one)]
    separators = ",".join(one.text if one.kind == "list" else "" for one in varied)
    under = spanning("list", separators, *items) if items[1:] else items[0]
    try:
        variables = feasible_set(under, whole_names(body)).variables
    except Unreadable:
        variables = (under,)
    if domain.sets and variables[1:]:
        return None
    members = [spanning("relation", "in", variables[0], space) for space in domain.sets]
    conditions = [*members, *domain.conditions]
    under = confined(under, conditions) if conditions else under
    bracketed = spanning("group", "(", body)
    if posed.wanted != "point":
        return spanning("product", "", operator(kind, under), bracketed)
    first = next((one for one in variables if _bare(one) == sought), None)
    if not variables[1:] or not sought:
        return spanning("product", "", operator("arg" + kind, under), bracketed)
    if first is None or under.kind != "list" or first not in under.parts:
        return None
    # The best value of one variable, once the others are at their best.
    place = under.parts.index(first)
    rest = under.parts[:place] + under.parts[place + 1 :]
    gaps = under.text[: max(place - 1, 0)] + under.text[max(place, 1) :]
    inner = spanning("list", gaps, *rest) if rest[1:] else rest[0]
    return spanning("product", "", operator("arg" + kind, first), operator(kind, inner), bracketed)
