"""What stands under and over a ∑ or a ∏: its indices, their limits, sets and conditions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from symderive.latex.elaborate.attempt import Attempt, outside
from symderive.latex.elaborate.clues import clues_in, free_letters
from symderive.latex.elaborate.compounds import indices_in
from symderive.latex.elaborate.labels import is_label
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.syntax.names import (
    letter_in,
    name_of,
    slots_of,
    spelt,
    stem,
    unscripted,
)
from symderive.latex.syntax.tree import Node, Unreadable, items_of, spanning
from symderive.latex.syntax.vocabulary import INDEX_LETTERS

_STEP = {"<": 1, "<=": 0, ">": 1, ">=": 0}


class Range(NamedTuple):
    """Each end is a tree and what to add to it. The index leaves out the value `skipped`.

    It may instead run over a `collection`, or over whatever meets a `condition`. If there are
    `members`, they run over the collection, and there is no index.
    """

    letter: str
    first: tuple[Node, int] | None = None
    last: tuple[Node, int] | None = None
    skipped: Node | None = None
    collection: Node | None = None
    condition: Node | None = None
    members: tuple[Node, ...] = ()


def ranges_of(at: Attempt, operator: Node, body: Sequence[Node]) -> list[Range]:
    """What stands under and over a ∑, outermost index first."""
    scripts = dict(unscripted(operator)[1])
    under, last = scripts.get("sub"), (scripts["sup"], 0) if "sup" in scripts else None
    if under is None:
        used = {tag[3:] for node in body for tag, _ in clues_in(node) if tag.startswith("at ")}
        letters = sorted(used & {*"ijkn"} - at.bound.keys())
        if len(letters) != 1:
            raise Unreadable("this sum does not say which index it runs over", operator.start)
        return [Range(letters[0], None, last)]
    if listed := _listed(under):
        under = listed
    if last is None and (valued := _over_values(at, under, body)):
        return valued
    ranges: list[Range] = []
    for item in items_of(under):
        if item.kind != "relation":
            ranges += [Range(_letter(slot), None, last) for slot in slots_of(item)]
            continue
        if conditioned := _conditioned(at, item, last, ranges):
            ranges = conditioned
            continue
        found = _related(at, item, last, [one.letter for one in ranges])
        if item.text in ("=", "in"):
            ranges = [
                found[0]._replace(letter=x.letter) if x == Range(x.letter, None, last) else x
                for x in ranges
            ]
        for new in found:
            old = next((one for one in ranges if one.letter == new.letter), None)
            if old is None:
                ranges.append(new)
            else:
                ranges[ranges.index(old)] = old._replace(
                    first=new.first or old.first,
                    last=new.last or old.last,
                    skipped=new.skipped or old.skipped,
                    collection=new.collection or old.collection,
                )
    return ranges


def _listed(under: Node) -> Node | None:
    """k = 1, …, n and k = 0, 1 as k ∈ {1, …, n} and k ∈ {0, 1}."""
    first, *rest = items_of(under)
    if (first.kind, first.text) != ("relation", "=") or first.parts[1].kind != "number" or not rest:
        return None
    if any(item.kind not in ("number", "dots") for item in (rest[:-1] or rest)):
        return None
    values = spanning("group", "{", spanning("list", "," * len(rest), first.parts[1], *rest))
    return spanning("relation", "in", first.parts[0], values)


def _over_values(at: Attempt, under: Node, body: Sequence[Node]) -> list[Range]:
    """A variable that the body uses as a value, and not as a subscript, is no index."""
    collection = None
    if (under.kind, under.text) == ("relation", "in"):
        under, collection = under.parts
    is_tuple = under.kind == "group" and under.text == "("
    variables = items_of(under.parts[0] if is_tuple else under)
    found = frozenset().union(*map(clues_in, body))
    names = [name_of(node) or "" for node in variables]
    if (
        not all(names)
        or collection
        and count_of(collection)
        or indices_in(at, *_scripts(variables))
    ):
        return []
    is_indexed = any(tag[3:] in names for tag, _ in found if tag.startswith("at "))
    if is_indexed or {stem(x) for tag, x in found if tag == "bare"}.isdisjoint(map(stem, names)):
        return []
    if collection is not None:
        if is_tuple or len(variables) == 1:
            return [Range(names[0], collection=collection, members=variables)]
        return []
    at.doubt(f"the sum does not say which values {spelt(under)} takes", GuessKind.TIE, *names)
    return [
        Range(
            name,
            collection=Node("words", f"values of {stem(name)}".replace("\\", "")),
            members=(node,),
        )
        for name, node in zip(names, variables, strict=True)
    ]


def _scripts(nodes: Sequence[Node]) -> list[Node]:
    return [script for node in nodes for _, script in unscripted(node)[1]]


def _conditioned(
    at: Attempt, item: Node, last: tuple[Node, int] | None, ranges: list[Range]
) -> list[Range]:
    """The ranges with a condition such as y_i = 1, i ∉ S or i: x_i > 0, if the item is one."""
    relations = [item]
    while relations[-1].parts[0].kind == "relation":
        relations.append(relations[-1].parts[0])
    subject = relations[-1].parts[0]
    is_plain = letter_in(subject) or subject.kind == "number"
    if is_plain and relations[-1].text not in ("colon", "notin"):
        return []
    letters = [spelt(one) for one in indices_in(at, subject)] or [letter_in(subject) or ""]
    own = [letter for letter in letters if letter not in at.bound]
    letter = next((one.letter for one in reversed(ranges) if one.letter in letters), "")
    letter = letter or (own[0] if len(own) == 1 else "")
    old = next((one for one in ranges if one.letter == letter), None)
    if not letter or old and old.condition:
        raise outside(f"a sum over {spelt(item)}", item)
    if old is None:
        return [*ranges, Range(letter, None, last, condition=item)]
    return [one._replace(condition=item) if one is old else one for one in ranges]


def _letter(slot: Node) -> str:
    letter = letter_in(slot)
    if letter is None or slot.kind == "sum":
        raise outside(f"a sum over {spelt(slot)}", slot)
    return letter


def _related(
    at: Attempt, relation: Node, last: tuple[Node, int] | None, listed: list[str]
) -> list[Range]:
    left, right = relation.parts
    if relation.text == "=" and left.kind != "relation":
        return [Range(_letter(left), (right, 0), last)]
    if relation.text == "in":
        count = count_of(right)
        return [
            Range(_letter(left), None, (count, 0))
            if count
            else Range(_letter(left), collection=right)
        ]
    if relation.text == "!=":
        one, other = _letter(left), letter_in(right)
        if (
            is_label(at, right)
            or at.scope.code
            and (other in at.scope.code.labels or right.kind == "sub")
        ):
            return [Range(one, None, last, condition=relation)]
        if one in at.bound and other and other not in at.bound:
            return [Range(other, None, last, left)]
        is_pair = other and one < other and not _is_fixed(at, other) and other not in listed
        return [
            *([Range(other, None, last)] if other and is_pair else []),
            Range(one, None, last, right),
        ]
    chain = [right]
    steps: list[int] = []
    while relation.kind == "relation":
        if relation.text not in _STEP or (relation.text[0] == ">" and relation.parts[0].parts):
            raise outside(f"a sum over {spelt(relation)}", relation)
        steps.insert(0, _STEP[relation.text])
        if relation.text[0] == ">":
            return [Range(_letter(left), (right, steps[0]), last)]
        relation = relation.parts[0]
        chain.insert(0, relation.parts[1] if relation.kind == "relation" else relation)
    if len(chain) > 2:
        ends = (chain[-1], -steps[-1])
        inner = zip(chain, chain[1:-1], steps, strict=False)
        return [Range(_letter(item), (below, step), ends) for below, item, step in inner]
    upper = letter_in(right)
    if upper in ("j", "k") and not _is_fixed(at, upper) and upper not in listed:
        return [Range(_letter(left), None, last), Range(upper, (left, steps[0]), last)]
    if upper in listed:
        return [Range(upper or "", (left, steps[0]), last)]
    return [Range(_letter(left), None, (right, -steps[0]))]


def _is_fixed(at: Attempt, letter: str) -> bool:
    """Whether the letter has a value outside the sum that is being read."""
    if letter in at.scope.indices and letter not in INDEX_LETTERS:
        return True  # a class label
    return letter in at.bound or any(letter in free_letters(side) for side in at.sides)


def count_of(collection: Node) -> Node | None:
    """The n of [n] or {1, …, n}."""
    if collection.kind == "group" and collection.text in ("[", "{"):
        items = items_of(collection.parts[0])
        is_counted = all(
            one.kind == "dots" or one.text == str(n) for n, one in enumerate(items[:-1], 1)
        )
        if collection.text == "[" if len(items) == 1 else is_counted and items[-2].kind == "dots":
            return items[-1]
    return None
