"""Doubtful writing that is no false step, and the slip of writing min for argmin."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symderive.documents.binding.environment import Environment
from symderive.documents.trees import applications, mentions, names_of, optimum_of, unstarred
from symderive.judge.verdicts import Judgement, Remark, Repair, Verdict
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure
from symderive.latex.syntax.names import is_bold, name_of, stem
from symderive.latex.syntax.statements import Statement
from symderive.latex.syntax.tree import Node
from symderive.terms import Optimum


def misplaced_optimum(env: Environment, left: Node, right: Node) -> Judgement | None:
    """ŵ = min over w: the left side is a point, and the right a number."""
    name = name_of(left)
    found = optimum_of(right) if name and right.kind == "product" else None
    if name is None or found is None or found[0].startswith("arg") or len(found[1]) != 1:
        return None
    kind, (variable,) = found
    shape = env.scope.shape_of(variable)
    is_array = is_bold(name) if shape is None else not shape.is_scalar
    if not is_array or unstarred(name) != name_of(variable):
        return None
    readings, repair = read(env.scope, [right]), None
    if not isinstance(readings, Failure) and isinstance(term := readings[0].terms[0], Optimum):
        repair = Repair("right", term.changed(kind="arg" + kind))
    reason = f"{name} is not a number, but a {kind} is; the point that attains it is the arg{kind}"
    return Judgement(Verdict.ILL_SHAPED, reason, repair=repair)


def notes_on(env: Environment, statements: Sequence[Statement]) -> Iterator[Remark]:
    """Notes on the statements of one formula."""
    for number, statement in enumerate(statements):
        if statement.role == "forall" and number:
            yield from _quantifier(statement, statements[number - 1], statements[number + 1 :])
        for side in statement.sides:
            if side.node is not None and len(statements) == 1:
                yield from _absent_variable(env, side.node)


def _absent_variable(env: Environment, side: Node) -> Iterator[Remark]:
    for part in side.walk():
        kind, variables = (optimum_of(part) if part.kind == "sub" else None) or ("", [])
        if not variables:
            continue
        body = [node for node in side.walk() if node.start >= part.end or node.end < part.start]
        names = names_of(*body)
        letters = {stem(node.text) for node in body if node.kind == "name"}
        sought = [name_of(variable) or "" for variable in variables]
        # A defined name, an estimate or a function may hold the variable out of sight.
        hidden = any(env.definition_of(name) or name != unstarred(name) for name in names)
        hidden |= any(applications(side))
        if len(names) > 2 and not hidden and letters.isdisjoint(map(stem, sought)):
            message = f"the {kind} is over {', '.join(sought)}, which its objective does not hold"
            yield Remark(part.start, "unused-variable", message)


def _quantifier(
    quantifier: Statement, about: Statement, later: Sequence[Statement]
) -> Iterator[Remark]:
    variable = quantifier.sides[0].node
    name = name_of(variable) if variable else None
    nodes = [side.node for side in about.sides if side.node is not None]
    if name is None or about.role or len(nodes) != len(about.sides) or len(nodes) < 2:
        return
    parts = [part for node in nodes for part in node.walk()]
    scripts = [part.parts for part in parts if part.kind == "sub"]
    summed = {n for base, script in scripts if base.kind == "operator" for n in mentions(script)}
    free = [s.text for base, s in scripts if s.text in ("i", "j", "k") and s.text not in summed]
    lefts = (statement.sides[0].node for statement in later if statement.relations)
    solved = {unstarred(name_of(left) or "") for left in lefts if left is not None}
    if free and name not in free and name in solved:
        message = f"the equation is solved for {name}, so it cannot hold for all {name}"
    elif free and all(stem(part.text) != stem(name) for part in parts if part.kind == "name"):
        message = f"the quantifier is over {name}, which the statement does not hold"
    else:
        return
    yield Remark(quantifier.start, "wrong-quantifier", f"{message}; is {free[0]} meant?")
