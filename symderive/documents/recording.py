"""What a step leaves for those after it: a definition or a premise."""

from __future__ import annotations

from symderive.documents.binding.declaring import within_block
from symderive.documents.binding.entering import assume, define, define_unreadably, mark_unreadable
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis, Kind
from symderive.documents.deciding.outcomes import Outcome
from symderive.documents.extending import is_stationary, support_of
from symderive.documents.prose.annotation import Extent
from symderive.documents.prose.stances import CLAIMING
from symderive.documents.roles.steps import (
    EQUALITIES,
    JUDGED,
    SILENT,
    Line,
    Link,
    Role,
    Source,
    Step,
)
from symderive.documents.trees import (
    function_named,
    is_closed,
    is_derivative,
    is_literal,
    names_of,
    unstarred,
)
from symderive.latex.syntax.names import name_of

_FONTS = ("%s", r"\mathbf{%s}", r"\boldsymbol{%s}", r"\vec{%s}")


def record_link(
    env: Environment, step: Step, source: Source, outcome: Outcome, extent: Extent
) -> Hypothesis | None:
    """Keep an equation that later steps may rest on. Returns what a label of it would name."""
    link, role = step.link, step.role
    left, right = link.left.node, link.right.node
    if role in SILENT or link.relation.kind not in EQUALITIES:
        return None
    if left is None or right is None:
        if link.line is None:
            mark_unreadable(env, *filter(None, (left, right)))
        return None
    if role is Role.NAMES:
        define(env, Hypothesis("definition", (right, left), env.place, extent=extent))
        return None
    support = support_of(step, outcome)
    if outcome.is_blamed:
        extent = "nowhere"
    elif extent == "lasting":
        is_conclusion = support == "unproved" and env.place.statement
        extent = "statement" if is_conclusion else within_block(env, "section")
    kind: Kind = "stationary" if is_stationary(env, link, source) else "premise"
    premise = Hypothesis(kind, (left, right), env.place, None, extent, support)
    is_inner = link.line is not None and role in JUDGED and not is_literal(right)
    # A derivative that the text never works out is known only by what is drawn from it.
    is_news = not outcome.accepted or (source.zeroed and is_derivative(source.previous[0][0]))
    if is_news and not (outcome.is_blamed or is_inner):
        assume(env, premise._replace(support="supposed" if support == "given" else support))
    return premise


def record_name(env: Environment, line: Line, first: Link, extent: Extent) -> Hypothesis | None:
    """A chain that starts with a name gives it the value that the chain has come to."""
    head, last, value = line.head.node, line.last.node, line.value
    is_known = line.support == "proved" and not (line.equation or line.is_false)
    if head is None or is_known or line.role in (*SILENT, Role.ASSUMES, Role.STATIONARY):
        return None
    name, kind, found = name_of(head), _kind(env, line), None
    if value is not None and name not in names_of(value):
        extent = _extent(env, line, first, extent, kind)
        define(env, found := Hypothesis(kind, (head, value), env.place, None, extent, line.support))
    elif value is None and not line.is_false:
        # Its letters are all that can be told of a formula that does not parse.
        letters = {token.text for token in first.right.tokens}
        define_unreadably(env, head, {font % letter for letter in letters for font in _FONTS})
    if line.is_false and last is not None:
        # A false formula proves nothing, but what agrees with it is not blamed again.
        false = Hypothesis(kind, (head, last), env.place, None, "nowhere", "unproved")
        if name is None:
            env.former[function_named(head) or ""] = false._replace(kind="function")
        else:
            define(env, false)
    return found


def _kind(env: Environment, line: Line) -> Kind:
    """An unknown that is solved for under its own name has that value at one point only."""
    name = name_of(line.head.node) if line.head.node else None
    if name is None or name != unstarred(name) or env.definition_of(name):
        return "definition"
    is_solved = line.role in JUDGED and line.role is not Role.IDENTITY
    return "model" if is_solved and env.binding(name).used else "definition"


def _extent(env: Environment, line: Line, first: Link, extent: Extent, kind: Kind) -> Extent:
    """A definition outlives its section and its item. A supposed or solved value does not."""
    stance, value = first.cues.stance, line.value
    assert value is not None
    if is_literal(value) and not first.slot.display and stance not in ("defined", "imposed"):
        return "sentence"
    if extent != "lasting" and not (extent == "nowhere" and line.role is Role.DEFINES):
        return extent
    is_concluded = stance in (*CLAIMING, "stated") or bool(first.cues.result)
    if line.support == "unproved" and is_concluded and env.place.statement:
        return "statement"
    is_value = kind == "model" or (is_closed(value) and line.support != "given")
    return within_block(env, "section") if is_value else "lasting"
