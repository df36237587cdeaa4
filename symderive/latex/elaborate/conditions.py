"""Cases, indicators and class labels, which are read in formulas that stand for array code."""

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
from symderive.latex.elaborate.positions import index_value
from symderive.latex.elaborate.spreading import everywhere
from symderive.latex.syntax.names import is_counter, letter_in, name_of, slots_of, stem, unscripted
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
    assert at.scope.code is not None
    is_index = side.kind == "name" and side.text in at.scope.code.indices
    return index_value(at, side.text) if is_index else at.value(side)


def _comparisons(at: Attempt, node: Node) -> list[Value]:
    """An indicator for each sign of a chain such as a < x ≤ b."""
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
    shape = right.shape if left.shape.is_scalar else left.shape
    gap = added(at, [everywhere(left, shape), negated(everywhere(right, shape))])
    return [
        *earlier,
        _indicator(left if is_zero(right) else gap, relation, denied=node.text == "!="),
    ]


def _condition(at: Attempt, node: Node) -> tuple[Value, Relation]:
    """A test and its relation to 0. All the comparisons of a list must hold."""
    found = [one for item in items_of(node) for one in _comparisons(at, item)]
    first = found[0].term
    assert isinstance(first, t.Cases)
    if len(found) == 1 and isinstance(first.then, t.Ones):
        return Value(first.test, found[0].shape), first.relation
    return reduce(lambda left, right: entrywise(at, left, right), found), ">"


def indicator_of(at: Attempt, node: Node, wanted: str) -> Value:
    if at.scope.code is None:
        raise outside("a relation inside brackets", node)
    return _indicator(*_condition(at, node))


def marked_indicator(at: Attempt, mark: Node, condition: Node) -> Value | None:
    """The 1 or I in front of a condition, which stands in its brackets or in its subscript."""
    if at.scope.code is None or mark.parts or stem(mark.text) not in ("1", "I"):
        return None
    inside = condition.parts[0] if condition.kind == "group" else condition
    if not all(item.kind == "relation" for item in items_of(inside)):
        return None
    return indicator_of(at, inside, "")


def cases_of(at: Attempt, node: Node, wanted: str) -> Value:
    """The first row whose condition holds gives the value."""
    if at.scope.code is None:
        raise outside("a definition by cases", node)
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
        return False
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
    index = t.Index(letter, at.sizes.unknown())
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
