"""Sums and products over an index, and minima and maxima over a variable."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from symderive import terms as t
from symderive.latex.elaborate.attempt import Attempt, Misfit, Value, outside
from symderive.latex.elaborate.clues import clues_in, free_letters
from symderive.latex.elaborate.positions import free_index, index_in, shift_in, shifted
from symderive.latex.syntax.names import letter_in, slots_of, spelt, unscripted
from symderive.latex.syntax.spaces import read_size, read_space
from symderive.latex.syntax.tree import Node, Unreadable, items_of
from symderive.terms import ONE, Index, Position, Shifted, Size

OptimumKind = Literal["min", "max", "argmin", "argmax"]
OPTIMA: dict[str, OptimumKind] = {
    "min": "min",
    "max": "max",
    "argmin": "argmin",
    "argmax": "argmax",
}

# What holds of the first N terms for every N holds in the limit.
_ENDLESS = Size.of("\\infty")
_STEP = {"<": 1, "<=": 0, ">": 1, ">=": 0}


class Range(NamedTuple):
    """Each end is a tree and what to add to it. The index leaves out the value `skipped`."""

    letter: str
    first: tuple[Node, int] | None = None
    last: tuple[Node, int] | None = None
    skipped: Node | None = None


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
    ranges: list[Range] = []
    for item in items_of(under):
        if item.kind != "relation":
            ranges += [Range(_letter(slot), None, last) for slot in slots_of(item)]
            continue
        found = _related(at, item, last, [one.letter for one in ranges])
        if item.text in ("=", "in"):
            ranges = [
                found[0]._replace(letter=one.letter) if not one.first else one for one in ranges
            ]
        for new in found:
            old = next((one for one in ranges if one.letter == new.letter), None)
            if old is None:
                ranges.append(new)
            else:
                ranges[ranges.index(old)] = old._replace(
                    first=new.first or old.first, last=new.last or old.last, skipped=new.skipped
                )
    return ranges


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
        return [Range(_letter(left), None, (_count_of(right), 0))]
    if relation.text == "!=":
        one, other = _letter(left), letter_in(right)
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
    return letter in at.bound or any(letter in free_letters(side) for side in at.sides)


def _count_of(collection: Node) -> Node:
    """The n of [n] or {1, …, n}; any other set has a size of its own."""
    if collection.kind == "group" and collection.text in ("[", "{"):
        items = items_of(collection.parts[0])
        if len(items) == 1 or items[0].text == "1" and any(one.kind == "dots" for one in items):
            return items[-1]
    return Node("name", f"|{spelt(collection)}|", (), collection.start, collection.end)


def _end(at: Attempt, end: tuple[Node, int], index: Index) -> Position:
    node, step = end
    if node.kind == "mark" and node.text == "inf":
        at.assumes["the infinite sums converge"] = None
        at.doubt("an infinite sum is checked term by term only, and the terms differ")
        return _ENDLESS
    letter = letter_in(node)
    if letter and (letter in at.bound or letter in ("i", "j") or letter in at.indexing.letters):
        position = at.bound.get(letter) or free_index(at, letter)
        if at.sizes.unify(index_in(position).size, index.size):
            return shifted(position, shift_in(node) + step)
    size = Size.of(node.text) if node.text.startswith("|") and not node.parts else read_size(node)
    if size is None or letter in at.bound or size.letters & at.bound.keys():
        raise outside(f"the limit {spelt(node)}", node)
    return size.plus(step)


def summed(
    at: Attempt, operator: Node, ranges: Sequence[Range], read: Callable[[], Value]
) -> Value:
    """`read` gives the body, once the indices are bound."""
    if not ranges:
        return read()
    letter, lower, upper, skipped = ranges[0]
    is_sum = unscripted(operator)[0].text == "sum"
    index = Index(letter, at.sizes.unknown())
    first, last = (end and _end(at, end, index) for end in (lower, upper))
    position: Index | Shifted = index
    if isinstance(first, Size) and first.constant is not None and first.constant < 1:
        by = 1 - first.constant
        position, first = Shifted(index, -by), ONE
        if last is not None and last != _ENDLESS:
            last = last.plus(by) if isinstance(last, Size) else shifted(last, by)
    left_out = skipped and _end(at, (skipped, 0), index)
    outer, at.bound = at.bound, at.bound | {letter: position}
    at.counted.discard(letter)
    body = summed(at, operator, ranges[1:], read)
    at.bound = outer
    if isinstance(last, Size):
        at.limits.append((index, last))
    elif last is None:
        if letter in at.counted and lower is None:
            raise outside(f"a sum over the values of {letter}", operator)
        at.unlimited.append(index)
        if lower is not None:
            at.doubt(f"the sum over {letter} does not say where it ends")
    term = body.term
    if not is_sum and not body.shape.is_scalar:
        raise Misfit("a product over an index is read for scalars, not {}", body, excusable=True)
    if not is_sum and left_out:
        raise outside("a product that leaves out a factor", operator)
    if left_out:
        term = t.Product(t.subtract(t.number(1), t.Delta(position, left_out)), term)
    binder = t.SumOver if is_sum else t.ProductOver
    return Value(binder(index, term, None if first == ONE else first, last), body.shape)


def optimum_of(
    at: Attempt, kind: OptimumKind, under: Node | None, read: Callable[[], Value]
) -> Value:
    if under is None:
        raise Unreadable(f"this {kind} does not say what it is taken over")
    items = list(items_of(under))
    space = read_space(items[-1].parts[1]) if items[-1].text == "in" else None
    if space is not None and items[-1].parts[1].kind != "group" and "+" not in spelt(items[-1]):
        items[-1] = items[-1].parts[0]
    if any(item.kind == "relation" for item in items):
        raise outside(f"{kind} under constraints", under)
    if kind.startswith("arg") and len(items) > 1:
        raise outside(f"{kind} over several variables", under)
    body = read()
    if not body.shape.is_scalar:
        raise Misfit(f"the objective of {kind} is a number, not {{}}", body)
    for item in reversed(items):
        if letter_in(item) in at.indexing.letters:
            raise outside(f"{kind} over an index", under)
        variable = at.value(item)
        if not isinstance(variable.term, t.Symbol):
            raise outside(f"{kind} over {spelt(item)}", item)
        if space is not None:
            at.same_shape(variable, Value(variable.term, space), "{} is not {}")
        at.varied[variable.term.name] = item
        shape = variable.shape if kind.startswith("arg") else body.shape
        body = Value(t.Optimum(kind, variable.term, body.term), shape)
    return body
