"""What a step leaves for those after it: a definition, a premise or a bound."""

from __future__ import annotations

from symderive.documents.binding.declaring import within_block
from symderive.documents.binding.entering import (
    assume,
    assume_bound,
    define,
    define_unreadably,
    mark_confined,
    mark_unreadable,
)
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis, Kind, Support
from symderive.documents.deciding.outcomes import Outcome
from symderive.documents.extending import is_stationary, support_of
from symderive.documents.prose.annotation import Extent
from symderive.documents.prose.stances import CLAIMING
from symderive.documents.roles.steps import (
    EQUALITIES,
    INEQUALITIES,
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
    mentions,
    names_of,
    unstarred,
    unwrapped,
)
from symderive.judge.verdicts import Verdict
from symderive.latex.syntax.names import fence_call, name_of
from symderive.latex.syntax.tree import Node

_FONTS = ("%s", r"\mathbf{%s}", r"\boldsymbol{%s}", r"\vec{%s}")


def record_link(
    env: Environment, step: Step, source: Source, outcome: Outcome, extent: Extent
) -> Hypothesis | None:
    """Keep an equation that later steps may rest on. Returns what a label of it would name."""
    link, role = step.link, step.role
    left, right = link.left.node, link.right.node
    if role not in SILENT and link.relation.kind in INEQUALITIES:
        return _record_bound(env, step, outcome, extent)
    if role is Role.ASKS and link.relation.kind in INEQUALITIES:
        mark_confined(env, *filter(None, (left, right)))
    if role in SILENT or link.relation.kind not in EQUALITIES:
        return None
    if left is None or right is None:
        if link.line is None:
            mark_unreadable(env, *filter(None, (left, right)))
        return None
    if role is Role.NAMES:
        define(env, Hypothesis("definition", (right, left), env.place, extent=extent))
        return None
    if not (outcome.accepted or outcome.is_blamed or link.line) and _may_define_product(
        left, right
    ):
        env.scope.mean(left, "arbitrary")
    if outcome.suspect and link.line is None and (name := _standard_function_in(left)):
        env.note(name, unreadable=env.mark("the text may give it a formula of its own"))
    support = support_of(step, outcome)
    extent = "nowhere" if outcome.is_blamed else _reach(env, support, extent)
    kind: Kind = "stationary" if is_stationary(env, link, source) else "premise"
    premise = Hypothesis(kind, (left, right), env.place, None, extent, support)
    is_inner = link.line is not None and role in JUDGED and not is_literal(right)
    # A derivative that the text never works out is known only by what is drawn from it.
    is_news = not outcome.accepted or (source.zeroed and is_derivative(source.previous[0][0]))
    if is_news and not (outcome.is_blamed or is_inner):
        assume(env, premise._replace(support="supposed" if support == "given" else support))
    return premise


def _standard_function_in(left: Node) -> str:
    """The \\erf of a left side erf(a)."""
    is_call = left.kind == "product" and len(left.parts) == 2 and left.parts[0].kind == "operator"
    return f"\\{left.parts[0].text}" if is_call and name_of(unwrapped(left.parts[1])) else ""


def _may_define_product(left: Node, right: Node) -> bool:
    """Whether ⟨u, v⟩ gets a formula in u and v that holds no inner product or norm."""
    is_general = (
        left.text == "<" and function_named(left) and names_of(left).keys() <= mentions(right)
    )
    return bool(is_general) and not any(map(fence_call, right.walk()))


def _reach(env: Environment, support: Support, extent: Extent) -> Extent:
    if extent != "lasting":
        return extent
    is_conclusion = support == "unproved" and env.place.statement
    return "statement" if is_conclusion else within_block(env, "section")


def _record_bound(
    env: Environment, step: Step, outcome: Outcome, extent: Extent
) -> Hypothesis | None:
    """The inner rows of a chain are kept only as a whole."""
    link, nodes = step.link, (step.link.left.node, step.link.right.node)
    if nodes[0] is None or nodes[1] is None:
        mark_confined(env, *filter(None, nodes))
        return None
    settle_facts(env, link, outcome)
    support = support_of(step, outcome) if step.role in JUDGED else "supposed"
    stated = Hypothesis("bound", link.pair, env.place, support=support, detail=link.relation.kind)
    if link.cues.quantified & stated.names() and not outcome.accepted:
        # It is used at these values alone, though it says more of its other symbols.
        others = (x for name, x in names_of(*link.pair).items() if name not in link.cues.quantified)
        mark_confined(env, *others)
    is_inner = link.line is not None and not link.slot.statement.is_one_row
    return record_bound(env, stated, "nowhere" if outcome.is_blamed else extent, keep=not is_inner)


def record_bound(env: Environment, bound: Hypothesis, extent: Extent, *, keep: bool) -> Hypothesis:
    bound = bound._replace(extent=_reach(env, bound.support, extent))
    if keep:
        assume_bound(env, bound)
    return bound


def settle_facts(env: Environment, link: Link, outcome: Outcome) -> None:
    """A sentence declares its properties before they are judged. Now they get their standing."""
    starts = link.left.start, link.right.start
    own = [side.node for side in link.slot.statement.sides if side.node and side.start in starts]
    for fact in env.said_about(frozenset().union(*map(mentions, own))):
        if fact.kind == "fact" and any(fact.nodes[0] is node for node in own):
            if outcome.is_blamed:
                env.revise(fact, fact._replace(extent="nowhere", support="unproved"))
            elif outcome.judgement.verdict is Verdict.PROVED:
                env.revise(fact, fact._replace(support="proved"))
            elif outcome.judgement.verdict is not Verdict.GIVEN and fact.support == "given":
                env.revise(fact, fact._replace(support="unproved"))


def record_name(env: Environment, line: Line, first: Link, extent: Extent) -> Hypothesis | None:
    """A chain that starts with a name gives it the value that the chain has come to."""
    head, last, value = line.head.node, line.last.node, line.value
    is_known = line.support == "proved" and not (line.equation or line.is_false)
    # A function has one formula at a time, which that of a special case must not replace.
    is_known |= bool(line.narrowest and head and env.definition_of(function_named(head)))
    if head is None or is_known or line.role in (*SILENT, Role.ASSUMES, Role.STATIONARY):
        return None
    name, kind, found = name_of(head), _kind(env, line), None
    if value is not None and name not in names_of(value):
        extent = _extent(env, line, first, extent, kind)
        found = Hypothesis(kind, (head, value), env.place, None, extent, line.support)
        is_chosen = line.role is Role.DEFINES and env.is_open(name or "")
        found = found._replace(special=is_chosen or bool(name) and is_closed(value))
        if narrower := line.narrowest:
            # What was proved in a special case holds no further than that does.
            extent = narrower.extent if extent in ("lasting", "section") else extent
            found = found._replace(special=True, extent=extent)
        old = env.definition_of(name)
        if old and (old.support, line.support) == ("given", "supposed"):
            # "Suppose m = θ" may speak of what m was defined to be.
            reach = "section" if extent == "lasting" else extent
            mark = env.mark(f"what is supposed of {name} may constrain it", reach)
            for other in names_of(old.nodes[1]):
                env.note(other, unreadable=mark)
        define(env, found)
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
