"""Cases, indicators and class labels."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Literal

from symderive import terms as t
from symderive.latex.elaborate.arithmetic import added, entrywise, negated
from symderive.latex.elaborate.attempt import (
    COLUMN,
    SCALAR_KIND,
    Attempt,
    Misfit,
    Value,
    kind_of,
    outside,
)
from symderive.latex.elaborate.clues import letters_in
from symderive.latex.elaborate.constants import is_zero
from symderive.latex.elaborate.labels import is_label, label_at
from symderive.latex.elaborate.positions import free_index, index_value
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.elaborate.sets import weight_of
from symderive.latex.elaborate.spreading import everywhere
from symderive.latex.syntax.names import (
    is_counter,
    letter_in,
    name_of,
    slots_of,
    spelt,
    stem,
    unscripted,
)
from symderive.latex.syntax.tree import Node, Unreadable, items_of, spanning
from symderive.latex.syntax.vocabulary import INDEX_LETTERS
from symderive.terms import Shape, Term

Relation = Literal[">", ">=", "="]

# Each sign as a relation of a difference to 0, and whether the difference is right less left.
_SIGNS: dict[str, tuple[Relation, bool]] = {
    ">": (">", False),
    ">=": (">=", False),
    "<": (">", True),
    "<=": (">=", True),
    "=": ("=", False),
    "!=": ("=", False),
}


def _indicator(test: Value, relation: Relation, *, denied: bool = False) -> Value:
    values: list[Term] = [t.Ones(test.shape), t.Zero(test.shape)]
    then, otherwise = values[::-1] if denied else values
    return Value(t.Cases(test.term, relation, then, otherwise), test.shape)


def _compared(at: Attempt, side: Node) -> Value:
    indices = at.scope.code.indices if at.scope.code else ("i", "j")
    is_index = side.kind == "name" and side.text in indices and side.text not in at.scope.shapes
    return index_value(at, side.text) if is_index else at.value(side)


def _comparisons(at: Attempt, node: Node) -> list[Value]:
    """An indicator for each sign of a chain such as a < x ≤ b."""
    if node.kind == "relation" and node.text in ("in", "notin") and at.scope.code is None:
        return [_membership(at, node)]
    if node.kind != "relation" or node.text not in _SIGNS:
        raise outside("a condition that is no equation or inequality", node)
    before, last = node.parts
    earlier = _comparisons(at, before) if before.kind == "relation" else []
    relation, is_reversed = _SIGNS[node.text]
    sides = [before.parts[1] if earlier else before, last]
    # An index that is only compared may still run over an axis that the sum does not name.
    counted = set(at.counted)
    left, right = (_compared(at, side) for side in (sides[::-1] if is_reversed else sides))
    at.counted = counted
    if at.scope.code is None and (same := _settled(at, node, sides, left, right)):
        return [*earlier, _indicator(same, ">", denied=node.text == "!=")]
    shape = right.shape if left.shape.is_scalar else left.shape
    gap = added(at, [everywhere(left, shape), negated(everywhere(right, shape))])
    return [
        *earlier,
        _indicator(left if is_zero(right) else gap, relation, denied=node.text == "!="),
    ]


def _membership(at: Attempt, node: Node) -> Value:
    letter = letter_in(node.parts[0]) or ""
    if node.parts[0].kind != "name" or not (letter in at.bound or letter in ("i", "j")):
        raise outside("a condition that is no equation or inequality", node)
    index = at.bound.get(letter) or free_index(at, letter)
    if not isinstance(index, t.Index):
        raise outside("a condition on a sum that does not start at 1", node)
    at.indexing.parts.add(spelt(node.parts[1]))
    weight = weight_of(at, spanning("relation", "in", *node.parts), index)
    return _indicator(Value(weight, t.SCALAR), ">", denied=node.text == "notin")


def _settled(at: Attempt, node: Node, sides: list[Node], left: Value, right: Value) -> Value | None:
    """Settles what an index is compared with. Returns their delta, if two indices are equated."""
    indices = [one.term.index for one in (left, right) if isinstance(one.term, t.IndexValue)]
    is_equated = node.text in ("=", "!=")
    if len(indices) == 2:
        if not at.sizes.unify(indices[0].size, indices[1].size):
            raise Misfit("two indices with different ranges are compared", excusable=True)
        return Value(t.Delta(*indices), t.SCALAR) if is_equated else None
    if not is_equated:
        return None
    for side, other in zip(sides, (right, left), strict=True):
        if isinstance(other.term, t.IndexValue) and side.kind == "name" and letter_in(side):
            if side.text not in at.scope.sizes and not at.clues.has("limit", side.text):
                # What is compared with an index is an index, and is read again as one.
                at.labels.add(side.text)
                free_index(at, side.text)
            return None
        if isinstance(other.term, t.IndexValue) and is_label(at, side):
            if not at.sizes.unify(other.term.index.size, label_at(at, side)[1]):
                raise Misfit(f"{spelt(side)} has two numbers of classes", excusable=True)
            return None
    names = t.free_names(left.term) | t.free_names(right.term)
    at.doubt(
        f"the values that make {spelt(node)} true or false are not read", GuessKind.TIE, *names
    )
    return None


def _condition(at: Attempt, node: Node) -> tuple[Value, Relation]:
    """A test and its relation to 0. All the comparisons of a list must hold."""
    found = [one for item in items_of(node) for one in _comparisons(at, item)]
    first = found[0].term
    assert isinstance(first, t.Cases)
    if len(found) == 1 and isinstance(first.then, t.Ones):
        return Value(first.test, found[0].shape), first.relation
    return reduce(lambda left, right: entrywise(at, left, right), found), ">"


def indicator_of(at: Attempt, node: Node, wanted: str) -> Value:
    if at.scope.code is None and at.clues.has("moments"):
        raise outside("a relation inside brackets", node)
    return _indicator(*_condition(at, node))


def relation_of(at: Attempt, node: Node, wanted: str) -> Value:
    """Outside array code, a relation is a number only behind a 1 or in square brackets."""
    if at.scope.code is None:
        raise outside("a relation inside brackets", node)
    return indicator_of(at, node, wanted)


def weight_under_sum(at: Attempt, condition: Node, index: t.Index) -> Term:
    """Returns what each term of a sum is multiplied by: an indicator, or else an unknown 0 or 1."""
    if at.scope.code is not None:
        return indicator_of(at, condition, "").term
    plain = _without_colon(condition)
    is_limit = plain.text == "<=" and plain.parts[0].text == index.name and plain is condition
    if plain.text == "notin" and plain.parts[0].text == index.name:
        return _membership(at, plain).term
    if plain.text not in _SIGNS or is_limit or at.clues.has("moments"):
        return weight_of(at, condition, index)
    return indicator_of(at, plain, "").term


def _without_colon(condition: Node) -> Node:
    """Returns the y_i = k of i: y_i = k."""
    if condition.kind != "relation":
        return condition
    left, right = condition.parts
    if condition.text == "colon":
        return right
    inner = _without_colon(left)
    return condition if inner is left else spanning("relation", condition.text, inner, right)


def marked_indicator(at: Attempt, mark: Node, condition: Node) -> Value | None:
    """The 1 or I in front of a condition, which stands in its brackets or in its subscript."""
    if mark.parts or stem(mark.text) not in ("1", "I") or mark.text in at.scope.functions:
        return None
    if at.scope.code is None and at.clues.has("moments"):
        return None
    inside = condition.parts[0] if condition.kind == "group" else condition
    if not all(item.kind == "relation" for item in items_of(inside)):
        return None
    if at.scope.code is None and any(
        item.text not in _SIGNS and not _is_index(at, item) for item in items_of(inside)
    ):
        return None
    return indicator_of(at, inside, "")


def _is_index(at: Attempt, membership: Node) -> bool:
    return membership.parts[0].text in (*at.bound, "i", "j")


def cases_of(at: Attempt, node: Node, wanted: str) -> Value:
    """The first row whose condition holds gives the value."""
    *earlier, _ = conditions = [row.parts[1] for row in node.parts]
    if any(condition.kind == "empty" for condition in earlier):
        raise Unreadable("only the last case may go without a condition", node.start)
    values: list[Value] = []
    for row in node.parts:
        arrays = (kind_of(value.shape) for value in values if not value.shape.is_scalar)
        values.append(at.value(row.parts[0], next(arrays, wanted)))
    tests = [_condition(at, condition) for condition in conditions if condition.kind != "empty"]
    arrays_read = (v for v in (*values, *(test for test, _ in tests)) if not v.shape.is_scalar)
    model = next(arrays_read, values[0])
    values = [everywhere(value, model.shape) for value in values]
    for value in (*values, *(test for test, _ in tests if not test.shape.is_scalar)):
        at.same_shape(model, value, "the cases differ in shape: {} and {}")
    rest = values[-1].term if len(values) > len(tests) else None
    for value, (test, relation) in reversed(list(zip(values, tests, strict=False))):
        rest = t.Cases(test.term, relation, value.term, rest)
    assert rest is not None
    return Value(rest, model.shape)


def _is_label(at: Attempt, slot: Node) -> bool:
    """The y_i of p_{y_i}, or a plain name that is known to be a label."""
    if at.scope.code is None or name_of(slot) is None:
        return is_label(at, slot)
    scripts = [
        script for kind, script in unscripted(slot)[1] if kind == "sub" or is_counter(script)
    ]
    letters = [letter_in(one) for script in scripts for one in slots_of(script)]
    if letters:
        return all(letter in at.bound or letter in INDEX_LETTERS for letter in letters)
    return slot.text in at.scope.code.labels


def at_label(at: Attempt, script: Node, read: Callable[[Node], Value]) -> Value | None:
    """What a subscript with a label in it picks: the one term of a sum whose index is the label.

    `read` gives the value with another subscript.
    """
    slots = list(slots_of(script))
    place = next((k for k, slot in enumerate(slots) if _is_label(at, slot)), None)
    if place is None:
        return None
    label = at.value(slots[place], SCALAR_KIND)
    if not label.shape.is_scalar:
        raise Misfit("a subscript cannot be {}", label, excusable=True)
    taken = frozenset(at.bound).union(*map(letters_in, at.sides))
    letter = next(x for x in (*"kljcsr", "k'", "k''") if x not in taken)
    slots[place] = Node("name", letter, (), slots[place].start, slots[place].end)
    classes = at.sizes.unknown() if at.scope.code else label_at(at, slots_of(script)[place])[1]
    index = t.Index(letter, classes)
    outer, at.bound = at.bound, at.bound | {letter: index}
    picked = read(spanning("list", "," * (len(slots) - 1), *slots) if slots[1:] else slots[0])
    at.bound = outer
    return Value(t.SumOver(index, _at(index, label.term, picked)), picked.shape)


def _at(index: t.Index, label: Term, picked: Value) -> Term:
    return t.Cases(t.subtract(t.IndexValue(index), label), "=", picked.term, t.Zero(picked.shape))


def one_hot(at: Attempt, argument: Node, wanted: str) -> Value:
    """A column for one label, and a matrix with a row for each of several."""
    if at.scope.code is None:
        raise outside("a one-hot encoding", argument)
    labels = at.value(argument, SCALAR_KIND if wanted == COLUMN or argument.parts else COLUMN)
    if labels.shape.columns != t.ONE:
        raise Misfit("onehot is read for a label or a column of labels, not for {}", labels)
    row, column = t.Index("i'", labels.shape.rows), t.Index("k'", at.sizes.unknown())
    one = Value(t.Ones(t.SCALAR), t.SCALAR)
    if labels.shape.is_scalar:
        return Value(t.Stack(column, _at(column, labels.term, one), "down"), Shape.of(column.size))
    line = t.Stack(column, _at(column, t.Entry(labels.term, row, None), one), "across")
    return Value(t.Stack(row, line, "down"), Shape(row.size, column.size))
