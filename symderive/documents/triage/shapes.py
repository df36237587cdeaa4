"""Whether shapes that clash are an alarm, and the edit with which they fit."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from symderive.documents.binding.entering import has_written_size
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Question
from symderive.documents.deciding.attempts import examine
from symderive.documents.deciding.outcomes import Outcome
from symderive.documents.roles.steps import Link
from symderive.documents.trees import applications, is_literal, is_zero, mentions, names_of
from symderive.judge.verdicts import Judgement, Repair, Verdict
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.syntax.names import head_of, name_of, spelt, stem, template_of
from symderive.latex.syntax.tree import Node
from symderive.latex.syntax.vocabulary import FUNCTION_LETTERS
from symderive.terms.unify import is_unknown

_MOST_EDITS = 40
# For how many sentences a declaration is surely still meant.
_FRESH, _FRESH_FOR_DISPLAY = 3, 20


def triage_shapes(env: Environment, link: Link, outcome: Outcome) -> Outcome:
    """Only a clash between declared shapes can be an alarm."""
    failure, is_forced = outcome.failure, link.slot.order == "claim"
    if failure is None or failure.kind != "ill-shaped":
        return outcome
    if (
        link.line
        and link.line.sound
        and not examine(env, Question(link.pair[1], link.pair[1]), refute=False).failure
    ):
        return outcome.withheld("earlier-slip", "it goes on from a side whose shapes are wrong")
    if not is_forced and (excuse := _excuse(env, link)):
        return outcome.withheld(GuessKind.SHAPE, f"{failure.reason}, {excuse}")
    repair = _repair(env, Question(*link.pair))
    if not (repair or is_forced) and _may_be_reused(env, link):
        reason = f"{failure.reason}, unless a letter has changed its meaning"
        return outcome.withheld(GuessKind.SHAPE, reason)
    return outcome._replace(judgement=Judgement(Verdict.ILL_SHAPED, failure.reason, repair=repair))


def _letters(env: Environment, link: Link) -> list[str]:
    shapes = filter(None, map(env.scope.shape_of, names_of(*link.pair).values()))
    return sorted({letter for shape in shapes for size in shape for letter in size.letters})


def _excuse(env: Environment, link: Link) -> str:
    if env.scope.broadcast:
        return "unless it broadcasts in a way that is not read"
    parts = (part for side in link.pair for part in side.walk() if env.notations)
    if own := env.notations.intersection(map(spelt, parts)):
        return f"unless {min(own)} is the text's own notation"
    products = (part for side in link.pair for part in side.walk() if part.kind == "product")
    if any(is_zero(factor) for product in products for factor in product.parts):
        return "unless the zero has another shape"
    if any(is_literal(side) and side.kind == "sub" for side in link.pair[:1]):
        return "unless the left side is an entry"
    for head, inside in (pair for side in link.pair for pair in applications(side)):
        if name_of(inside) and inside != head and name_of(head) not in env.scope.functions:
            return f"unless {name_of(head)} is a function of {name_of(inside)}"
    used = env.definitions_for(mentions(link.pair[0]) | mentions(link.pair[1]))
    for side in (*link.pair, *(one.nodes[1] for one in used if one.kind == "function")):
        for head, _ in applications(side):
            name = name_of(head) or ""
            is_known = env.definition_of(name) or env.is_declared(name) or is_literal(head)
            if not is_known and (stem(name) in FUNCTION_LETTERS or side not in link.pair):
                return f"unless the function {name} has values of another shape"
    scripts = (
        x.parts[1] for side in link.pair for x in side.walk() if x.kind == "sub" and is_literal(x)
    )
    if own_sizes := sorted(set(filter(None, map(name_of, scripts))) - env.scope.sizes):
        return f"unless {own_sizes[0]}, which no declaration holds, is another name for a size"
    for letter in _letters(env, link):
        if (
            letter in env.definitions
            or env.binding(letter).unreadable
            or env.premises_about([letter])
        ):
            return f"unless what the text says of {letter} makes the sizes equal"
    return ""


def _may_be_reused(env: Environment, link: Link) -> bool:
    """Whether a clash rests on words such as "the vector", or is far from its cause."""
    is_vague, display = any(map(is_unknown, _letters(env, link))), link.slot.display
    used = env.definitions_for(mentions(link.pair[0]) | mentions(link.pair[1]))
    names = names_of(*link.pair, *(one.nodes[1] for one in used)).items()
    keys = {key for name, node in names for key in (name, head_of(name), template_of(node)) if key}
    marks = list(filter(None, (env.binding(key).declared for key in keys)))
    age = max((env.place.ordinal - mark.place.ordinal for mark in marks), default=0)
    is_written = any(has_written_size(env, node) for _, node in names)
    is_unsure = is_vague and not (display or link.cues.stance == "asserted")
    is_ended = not all(map(env.text_of, marks))
    return (
        is_unsure
        or is_ended
        or age > (_FRESH_FOR_DISPLAY if display and not (is_vague or is_written) else _FRESH)
    )


def _repair(env: Environment, question: Question) -> Repair | None:
    """Such a step has no terms, so the edits are made to its tree."""
    for right in islice(_edits(question.right), _MOST_EDITS):
        outcome = examine(env, question._replace(right=right), refute=False)
        if outcome.setting and outcome.judgement.verdict is Verdict.PROVED:
            return Repair("right", outcome.setting.claim.right, unique=False)
    return None


def _with_parts(node: Node, parts: tuple[Node, ...]) -> Node:
    return Node(node.kind, node.text, parts, node.start, node.end)


def _is_transpose(node: Node) -> bool:
    return node.kind == "sup" and node.parts[1].text in ("T", "'")


def _flipped(node: Node) -> Node:
    if _is_transpose(node):
        return node.parts[0]
    mark = Node("mark", "T", (), node.end, node.end)
    return Node("sup", "", (node, mark), node.start, node.end)


def _edits(node: Node) -> Iterator[Node]:
    parts = node.parts
    if node.kind == "product":
        places = [k for k, part in enumerate(parts) if part.kind not in ("number", "operator")]
        for k in places:
            yield _with_parts(node, (*parts[:k], _flipped(parts[k]), *parts[k + 1 :]))
        for first, last in ((a, b) for b in places for a in places if a < b):
            before, run, after = parts[:first], parts[first : last + 1], parts[last + 1 :]
            yield _with_parts(node, (*before, *reversed(run), *after))
            if len(run) == 2:
                yield _with_parts(node, (*before, *map(_flipped, run), *after))
    inside = parts[:1] if node.kind in ("sup", "sub") else parts
    for k, part in enumerate(inside):
        for edited in _edits(part):
            yield _with_parts(node, (*parts[:k], edited, *parts[k + 1 :]))
