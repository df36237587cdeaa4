"""What a sentence or a directive declares, entered before its equations are judged."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from symderive.documents.conventions import declare_conventions
from symderive.documents.declarations import Declaration, declared_by, is_entry_notation
from symderive.documents.independence import strength_in
from symderive.documents.knowledge import Knowledge, Remembered
from symderive.documents.learning import (
    Lasting,
    assume,
    declare,
    define,
    function_named,
)
from symderive.documents.outline import Sentence
from symderive.documents.phrases import plain, text_at
from symderive.documents.sentences import declared_in
from symderive.documents.trees import subjects_of
from symderive.documents.vocabulary import BREAKS, DETERMINERS, words
from symderive.judge.verdicts import Remark
from symderive.latex.syntax.names import head_of, name_of
from symderive.latex.syntax.spaces import read_size
from symderive.latex.syntax.statements import Statement
from symderive.latex.syntax.tree import items_of

_INTRODUCING = words("let suppose consider fix take given any")
_RESTRICTING = ("let", "take", "choose", "pick")
_ASSUMING = words("suppose assume assuming supposing")
_SUPPOSING = words("if when whenever case")


def declare_sentence(known: Knowledge, sentence: Sentence) -> int:
    """Returns how many things the sentence declared."""
    said = {word for word in sentence.words if isinstance(word, str)}
    statements = [slot.statement for _, slot in sentence.slots() if slot.order != "skip"]
    count = int(declare_conventions(known, sentence))
    found = [one for statement in statements for one in declared_by(statement)]
    found += declared_in(sentence.words)
    names_a_pair = any(one.kind in ("independent", "uncorrelated") for one in found)
    if not names_a_pair and (strength := strength_in(sentence.words)):
        known.unnamed_independence = Remembered(strength, known.place)
    if sentence.directive:
        found = [one._replace(detail="") if one.kind == "independent" else one for one in found]
    if len(said) > 3 and said.isdisjoint(BREAKS | DETERMINERS):
        # Words of another language may say anything of the symbols that they stand beside.
        lone = [s.sides[0].node for s in statements if not s.relations and s.sides[0].node]
        found += [Declaration("described", node, "words") for node in lone]
    found += list(_unread_restrictions(known, sentence, found))
    lasts: Lasting = "" if said.isdisjoint(_SUPPOSING) else "paragraph"
    declare(known, found, anew=not said.isdisjoint(_INTRODUCING), lasts=lasts)
    for statement in statements:
        _declare_index(known, statement)
    spoken = (s.sides[0].node for s in statements if not s.relations)
    known.spoken.update({head_of(name) for node in spoken if node and (name := name_of(node))})
    return count + len(found)


def _unread_restrictions(
    known: Knowledge, sentence: Sentence, found: list[Declaration]
) -> Iterator[Declaration]:
    """A sentence that supposes something of known symbols, from which nothing was read."""
    slots = [slot for _, slot in sentence.slots()]
    is_supposed = sentence.words[0] in _RESTRICTING or not _ASSUMING.isdisjoint(
        plain(sentence.words).split()
    )
    if sentence.directive or not is_supposed or text_at(sentence.words, 1) in ("us", "s"):
        return
    read = {name_of(node) for one in found for node in (one.subject, one.other) if node}
    for slot in takewhile(lambda slot: not slot.statement.relations, slots):
        node = slot.statement.sides[0].node
        if node and (name := name_of(node)) and name not in read and known.is_declared(name):
            yield Declaration("described", node, "words")


def _declare_index(known: Knowledge, statement: Statement) -> None:
    if statement.role != "range" or len(statement.sides) != 2:
        return
    index, values = (side.node for side in statement.sides)
    if index is not None and values is not None:
        while values.kind == "group":
            values = values.parts[0]
        items = items_of(values)
        for letter in filter(name_of, subjects_of(index)):
            known.scope.index(letter, read_size(items[-1]) if items[0].text == "1" else None)


def obey(known: Knowledge, directive: Sentence, *, models: bool = True) -> list[Remark]:
    """Without `models`, every plain equation is a premise."""
    place, known.place = known.place, known.place._replace(chapter=0)
    understood = declare_sentence(known, directive) > 0
    known.place = place
    problems = []
    for _, slot in directive.slots():
        statement = slot.statement
        problems += [side.problem for side in statement.sides if side.problem]
        nodes = [side.node for side in statement.sides if side.node is not None]
        kinds = [relation.kind for relation in statement.relations]
        if len(nodes) != 2 or kinds not in (["="], [":="]):
            continue
        understood = True
        left, right = nodes
        if statement.role == "range" or is_entry_notation(left, right):
            continue
        if function_named(left) or (name_of(left) and (models or kinds == [":="])):
            define(known, left, right, model=kinds == ["="])
        else:
            assume(known, left, right)
    if understood and not problems:
        return []
    cause = (
        problems[0] if problems else "it declares nothing, and is not given, claim, skip or reset"
    )
    return [Remark(directive.start, "bad-directive", f"this directive was not understood: {cause}")]
