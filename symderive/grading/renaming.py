"""A student's own letters, such as X, w and y, paired with those of the key."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from symderive.documents.trees import function_named, mentions
from symderive.grading.answers import Answers
from symderive.grading.entries import Entry
from symderive.grading.letters import letter_of, letters_in, renamings, respelt
from symderive.grading.quantities import operations_in, quantity_of
from symderive.latex.syntax.names import call_of


class Renamings(NamedTuple):
    """They are `anchored` if each turns the student's objective into that of the key."""

    ways: list[dict[str, str]]
    anchored: bool = False


def renamings_for(answers: Answers, entry: Entry) -> Renamings:
    """A letter of the key that the student uses anywhere in the question keeps its meaning."""
    question, target = answers.question, answers.target
    nodes = entry.nodes[-2:] if target.left is not None else [answers.value_of(entry)]
    own = letters_in(*(answers.written_out(node, entry) for node in nodes if node))
    if own <= question.data:
        return Renamings([])
    objectives = [
        one for one in answers.entries if _is_objective(one) and not answers.restates(one)
    ]
    bodies = [answers.written_out(one.nodes[1], one) for one in objectives[:1]]
    tied = _tied_variable(answers, entry, objectives)
    own = (own | letters_in(*bodies) | tied.keys()) - (question.data - tied.keys())
    worked = (one for one in answers.entries if one.offered and not answers.restates(one))
    used = letters_in(*(node for one in worked for node in one.nodes)) - tied.keys()
    asked = letters_in(*(one.nodes[1] for one in question.objectives)) if bodies else frozenset()
    tied = {old: new for old, new in tied.items() if new not in used}
    ways = renamings(own, ((target.letters | asked) & question.data) - used, tied)
    ways = [{old: question.fonts.get(new, new) for old, new in way.items()} for way in ways]
    anchored = [
        way
        for way in ways
        for body in bodies
        if any(
            answers.compare.is_equal(respelt(body, way), o.nodes[1]) for o in question.objectives
        )
    ]
    return Renamings(anchored or ways, bool(anchored))


def _is_objective(entry: Entry) -> bool:
    if entry.head is None or len(entry.nodes) < 2 or operations_in(entry.head):
        return False
    is_named = function_named(entry.head) or letter_of(entry.head.text) in ("f", "L", "J")
    return bool(is_named) and bool(mentions(entry.nodes[1]))


def _tied_variable(answers: Answers, entry: Entry, objectives: Sequence[Entry]) -> dict[str, str]:
    """What the student differentiates by, or solves for, is what the key does."""
    wanted = answers.target.quantity
    if wanted is None or not (wanted.is_derivative or wanted.kind == "name"):
        return {}
    new = wanted.variable if wanted.is_derivative else wanted.name
    own = quantity_of(entry.head) if entry.head else None
    old = (
        ""
        if own is None or own.kind != wanted.kind
        else own.variable or own.name * (own.kind == "name")
    )
    calls = [call[1] for one in objectives if (call := call_of(one.nodes[0])) and len(call[1]) == 1]
    old = old or (letter_of(calls[0][0].text) if calls else "")
    return {old: new} if old and new and old != new and new in answers.question.data else {}
