"""What a judged link leaves behind: the line that the next goes on from, and what is now known."""

from __future__ import annotations

from symderive.documents.cues import Cues
from symderive.documents.knowledge import Knowledge
from symderive.documents.learning import Lasting, assume, define
from symderive.documents.links import Decision, Line, Link
from symderive.documents.outline import Slot
from symderive.documents.trees import is_literal, is_zero, mentions, names_of
from symderive.documents.trial import ALARMS
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure
from symderive.latex.syntax.names import call_of
from symderive.latex.syntax.statements import Side
from symderive.latex.syntax.tree import Node
from symderive.terms import Call, Equation, Optimum, subterms


def opened(known: Knowledge, slot: Slot, head: Side) -> Line:
    return Line(head, head, slot, known.place, slot.statement.row)


def advanced(
    known: Knowledge, link: Link, decision: Decision, line: Line | None, before: Line | None
) -> Line:
    """`line` is None at the first link of a chain, and `before` is the chain above."""
    _keep(known, link, decision, is_first=line is None)
    left, right = link.left.node, link.right.node
    pair = (left, right) if left is not None and right is not None else None
    is_false, accepted = decision.verdict in ALARMS, decision.answer.accepted
    if line is None:
        line = opened(known, link.slot, link.left)._replace(
            effect=decision.effect if decision.effect in ("definition", "model") else "",
            value=right,
            equation=None if _is_identity(decision) else pair,
            derived=decision.derived,
            earlier=before.equation if before and is_false and decision.derived else None,
        )
    elif decision.effect in ("premise", "stationary") or (
        right is not None and is_zero(right) and not accepted and not is_false
    ):
        line = line._replace(equation=pair, exact=False)
    elif line.exact:
        head = line.head.node
        if (line.equation or is_false) and head is not None and right is not None:
            line = line._replace(equation=(head, right))
        if is_false:
            line = line._replace(value=None)
        elif not (decision.effect or line.is_false) and _is_better(known, line, link, decision):
            line = line._replace(value=right)
    return line._replace(
        last=link.right,
        slot=link.slot,
        place=known.place,
        row=link.relation.row,
        sound=link.left if is_false else None,
        is_false=line.is_false or is_false,
        is_worked=line.is_worked or accepted,
    )


def _is_identity(decision: Decision) -> bool:
    """Whether it holds by itself, so that nothing is to be solved from it."""
    is_contingent = decision.derived or _rests_on_equations(decision)
    return decision.answer.accepted and not is_contingent


def _rests_on_equations(decision: Decision) -> bool:
    return any(isinstance(one, Equation) for one in decision.answer.judgement.assumes)


def _keep(known: Knowledge, link: Link, decision: Decision, *, is_first: bool) -> None:
    left, right, effect = link.left.node, link.right.node, decision.effect
    lasts = _lasting(link.slot, link.cues)
    if left is None or right is None:
        if is_first and not effect:
            readable = [node for node in (left, right) if node is not None]
            known.cloud(names_of(*readable), "a formula that could not be read may constrain it")
    elif effect in ("premise", "stationary"):
        assume(known, left, right, lasts, stationary=effect == "stationary")
    elif effect == "names-right":
        define(known, right, left, model=link.relation.kind == "=", lasts=lasts)


def _is_better(known: Knowledge, line: Line, link: Link, decision: Decision) -> bool:
    """Whether the link's right side says more of the name that the chain defines."""
    old, new = line.value, link.right.node
    if not line.effect or line.head.node is None or new is None:
        return False
    if old is None or _is_vague(known, old):
        return True
    arguments = names_of(*(call_of(line.head.node) or (None, ()))[1]).keys()
    shown = [len(arguments & mentions(value)) for value in (old, new)]
    if shown[0] != shown[1]:
        return shown[1] > shown[0]
    if decision.answer.accepted and not _rests_on_equations(decision):
        return not _is_vague(known, new)
    return len(names_of(new)) >= len(names_of(old)) and not is_literal(new)


def _is_vague(known: Knowledge, value: Node) -> bool:
    readings = read(known.scope, [value])
    if isinstance(readings, Failure):
        return True
    parts = subterms(readings[0].terms[0])
    return any(isinstance(p, Optimum) or (isinstance(p, Call) and p.body is None) for p in parts)


def close(known: Knowledge, line: Line, cues: Cues) -> None:
    """A chain that defines its head does so with the value that it has come to."""
    if line.head.node is None or not line.effect:
        return
    is_instance = not line.slot.display and line.value is not None and is_literal(line.value)
    lasts = "sentence" if is_instance and cues.stance != "defined" else _lasting(line.slot, cues)
    define(known, line.head.node, line.value, model=line.effect == "model", lasts=lasts)


def _lasting(slot: Slot, cues: Cues) -> Lasting:
    return "sentence" if cues.stance == "supposed" and not slot.display else ""
