"""The transpose or the order of factors with which an ill-shaped step is proved."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from symderive.documents.gathering import Question
from symderive.documents.knowledge import Knowledge
from symderive.documents.trial import examine
from symderive.judge.verdicts import Repair, Verdict
from symderive.latex.syntax.tree import Node

_MOST_EDITS = 40


def reshaped(known: Knowledge, question: Question) -> Repair | None:
    """Such a step has no terms, so the edits are made to its tree."""
    for right in islice(_edits(question.right), _MOST_EDITS):
        answer = examine(known, question._replace(right=right), refute=False)
        if answer.setting and answer.judgement.verdict is Verdict.PROVED:
            return Repair("right", answer.setting.claim.right, unique=False)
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
