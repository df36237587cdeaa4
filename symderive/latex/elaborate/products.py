"""Factors side by side or joined by a sign, multiplied from the left."""

from __future__ import annotations

from collections.abc import Sequence

from symderive import terms as t
from symderive.latex.elaborate import arithmetic, derivatives, leibniz
from symderive.latex.elaborate.arithmetic import can_multiply, multiplied
from symderive.latex.elaborate.attempt import (
    ARRAY,
    COLUMN,
    MARGIN,
    MATRIX,
    SCALAR_KIND,
    Attempt,
    Misfit,
    Value,
    kind_of,
    outside,
)
from symderive.latex.elaborate.clues import core_of, is_bracket
from symderive.latex.elaborate.dotted import with_dots
from symderive.latex.elaborate.factors import Item, is_operator, items_in, node_of, reach_of
from symderive.latex.elaborate.layers import pulled_back
from symderive.latex.elaborate.operands import operand_at
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.elaborate.spreading import broadcast, is_entrywise
from symderive.latex.limits import MAX_FACTORS
from symderive.latex.syntax.chance import SET_SIGNS
from symderive.latex.syntax.names import is_bold, is_capital, spelt, stem
from symderive.latex.syntax.tree import Node, Unreadable
from symderive.latex.syntax.vocabulary import FUNCTION_LETTERS, SCALAR_LETTERS
from symderive.terms import ONE

_FIRST, _WHOLE = "taking one factor", "taking the whole product"


def product_of(at: Attempt, node: Node, wanted: str) -> Value:
    items = items_in(node)
    if len(items) > MAX_FACTORS:
        raise Unreadable(f"a product has more than {MAX_FACTORS} factors", node.start)
    if node.kind == "binary" and (slashed := leibniz.slashed_derivative(items)):
        return at.value(slashed, wanted)
    if any(isinstance(item, Node) and item.kind == "dots" for item in items):
        return with_dots(at, node, items)
    try:
        return _multiplied_out(at, items, wanted)
    except Misfit as misfit:
        # A star may be a convolution, or a product of columns.
        misfit.excusable |= "ast" in items
        raise


def _multiplied_out(at: Attempt, items: Sequence[Item], wanted: str) -> Value:
    stack = _Stack(at)
    place = 0
    while place < len(items):
        item = items[place]
        if isinstance(item, Node) and stack.pulls_back(items, place):
            place += 1
        elif isinstance(item, Node):
            value, place = operand_at(at, items, place, stack.wants(items, place, wanted))
            stack.push(value)
        elif item in ("cdot", "times", "ast"):
            stack.mark(item)
            place += 1
        else:
            end = _right_reach(at, items, place)
            left = stack.result()
            stack = _Stack(at)
            stack.push(_infixed(at, item, left, node_of(items[place + 1 : end])))
            place = end
    return stack.result()


class _Stack:
    """Factors that wait for the scalar after them to be complete, as A does in A xᵀy."""

    def __init__(self, at: Attempt) -> None:
        self.at = at
        self.values: list[Value] = []
        self.signs: list[str] = []

    def mark(self, sign: str) -> None:
        self.signs[-1] = sign

    def wants(self, items: Sequence[Item], place: int, wanted: str) -> str:
        """The kind of shape that the next factor most likely has."""
        item, top = items[place], self.values[-1].shape if self.values else t.SCALAR
        assert isinstance(item, Node)
        name = core_of(item)[0]
        is_last = place + 1 == len(items) or is_operator(item)
        if top.is_scalar:
            if is_last or place + 2 == len(items) and _is_argument(items[-1]) and name in _CALLED:
                return "" if place and stem(name) in SCALAR_LETTERS else wanted
            return wanted if items[place + 1] in ("/", "odot", "circ") else ""
        if top.columns == ONE:
            return COLUMN if self.signs[-1] == "cdot" and stem(name) not in SCALAR_LETTERS else ""
        if not is_last and top.rows != ONE and name and not is_capital(name):
            after = items[place + 1]
            if (
                stem(name) in SCALAR_LETTERS
                or isinstance(after, Node)
                and is_capital(core_of(after)[0])
            ):
                return ""
        return COLUMN if is_last and wanted in (COLUMN, SCALAR_KIND) else ARRAY

    def pulls_back(self, items: Sequence[Item], place: int) -> bool:
        """Takes in a factor ∂Y/∂X that the product so far is a gradient for."""
        item, before = items[place], [one for one in items[:place] if isinstance(one, Node)]
        if len(self.values) != 1 or not isinstance(item, Node) or item.kind != "fraction":
            return False
        after_slope = before[-1].kind == "fraction" and bool(leibniz.operator_in(before[-1]))
        value = pulled_back(self.at, self.values[0], item, after_slope=after_slope)
        if value is not None:
            self.values, self.signs = [value], [""]
        return value is not None

    def push(self, value: Value) -> None:
        at, sign = self.at, ""
        while self.values:
            left = self.values[-1]
            if can_multiply(left.shape, value.shape):
                sign = sign or (self.signs[-1] if value.shape.is_scalar else "")
                value = multiplied(at, left, value)
            elif self.signs[-1] and kind_of(left.shape) == kind_of(value.shape):
                value = _between_vectors(at, self.signs[-1], left, value)
            elif _is_meant_entrywise(at, left, value):
                value = _between_vectors(at, "ast", left, value)
            else:
                break
            self.values.pop()
            self.signs.pop()
        self.values.append(value)
        self.signs.append(sign)

    def result(self) -> Value:
        if len(self.values) > 1:
            raise Misfit("cannot multiply {} by {}", *self.values[:2])
        return self.values[0]


_CALLED = FUNCTION_LETTERS | {"\\sigma"}


def _is_argument(item: Item) -> bool:
    return isinstance(item, Node) and is_bracket(item)


def _is_meant_entrywise(at: Attempt, left: Value, right: Value) -> bool:
    """σ(z)(1 - σ(z)) and y log ŷ have no other meaning, whereas x y has lost a transpose."""
    if not kind_of(left.shape) == kind_of(right.shape) == COLUMN:
        return False
    is_complement = isinstance(right.term, t.Add) and isinstance(right.term.terms[0], t.Ones)
    if not (is_complement or is_entrywise(right.term)):
        return False
    # e^A e^B is not saved by making vectors of its matrices.
    if any(
        is_capital(name) and x.shape.columns == ONE != x.shape.rows
        for name, x in at.entities.items()
    ):
        return False
    return at.choose("vectors side by side", "sign", {"a slip": 0, "entrywise": 2.5}) != "a slip"


def _between_vectors(at: Attempt, sign: str, left: Value, right: Value) -> Value:
    if sign == "times":
        raise Misfit("a cross product of {} and {} is not checked", left, right, excusable=True)
    options = {"an inner product": 0.0, "entrywise": 1.5}
    if sign == "ast" or at.choose("a dot between vectors", "sign", options) == "entrywise":
        at.presume("the product of two vectors is taken entry by entry")
        return arithmetic.entrywise(at, left, right)
    return arithmetic.inner(at, left, right)


def _right_reach(at: Attempt, items: Sequence[Item], place: int) -> int:
    """Where the right operand of an infix sign ends: a/bc, or x ⊙ y zᵀ."""
    end = whole = reach_of(items, place + 1)
    while whole < len(items) and isinstance(items[whole], Node):
        whole += 1
    if whole == end:
        return end
    options = {_WHOLE: 0.0, _FIRST: 0.7}
    if items[place] == "/":
        first, second = items[place + 1], items[end]
        assert isinstance(first, Node) and isinstance(second, Node)
        is_apart = is_operator(second) or first.kind == "group" or not core_of(second)[0]
        options = {_FIRST: 0, _WHOLE: 0.7} if is_apart else {_WHOLE: 0, _FIRST: MARGIN}
        is_coefficient = (
            first.kind == "number"
            and isinstance(top := items[place - 1], Node)
            and top.kind == "number"
        )
        if is_coefficient and (is_apart or whole > end + 1):
            return end
        if first.kind == "number" and all(_is_plain_scalar(item) for item in items[end:whole]):
            return whole
        if is_apart:
            at.doubt(f"the stroke in {spelt(node_of(items))} may divide by more than one factor")
    subject = node_of(items[max(place - 1, 0) : whole])
    return whole if at.choose(subject, "reach", options) == _WHOLE else end


def _is_plain_scalar(item: Item) -> bool:
    return isinstance(item, Node) and stem(core_of(item)[0]) in SCALAR_LETTERS


def _infixed(at: Attempt, sign: str, left: Value, node: Node) -> Value:
    if sign in SET_SIGNS:
        raise outside(f"this use of \\{sign}", node)
    if sign == "/":
        return arithmetic.divided(at, left, at.value(node, SCALAR_KIND))
    right = at.value(node, ARRAY if sign == "otimes" else kind_of(left.shape))
    if sign == "otimes":
        return arithmetic.kronecker(left, right)
    if sign == "circ" and (left.shape.is_scalar or right.shape.is_scalar):
        raise outside("a composition of functions", node)
    if sign == "circ" and _may_compose(at, left, right):
        options = {"an entrywise product": 0, "a composition": MARGIN}
        if at.choose("\\circ", "sign", options) == "a composition":
            return multiplied(at, left, right)
    if sign != "oslash":
        return arithmetic.entrywise(at, left, right)
    left, right = broadcast(at, left, right)
    at.same_shape(left, right, "cannot divide {} by {}")
    return Value(t.Quotient(left.term, right.term), left.shape)


def _may_compose(at: Attempt, *operands: Value) -> bool:
    """Capitals may be linear maps, unless they are declared or used as matrices."""
    names = [name for value in operands for name in t.free_names(value.term)]
    is_shown = at.clues.has("matrices") or all(x in at.scope.shapes or is_bold(x) for x in names)
    return not is_shown and all(kind_of(value.shape) == MATRIX for value in operands)


def fraction_of(at: Attempt, node: Node, wanted: str) -> Value:
    if operator := leibniz.operator_in(node):
        if operator.operand is None:
            raise outside("a derivative with nothing to act on", node)
        if any(part.text == "\\delta" for part in node.parts[1].parts[:1]):
            at.presume("a fraction of δ's is a derivative", GuessKind.SCALAR_OR_OPERATOR)
        return derivatives.derivative_of(at, operator, operator.operand, wanted)
    top = at.value(node.parts[0], wanted if wanted != ARRAY else "")
    return arithmetic.divided(at, top, at.value(node.parts[1], SCALAR_KIND))


def root_of(at: Attempt, node: Node, wanted: str) -> Value:
    value = at.value(node.parts[0], SCALAR_KIND)
    if len(node.parts) == 1:
        return arithmetic.applied(at, "sqrt", value)
    degree = at.value(node.parts[1], SCALAR_KIND)
    return arithmetic.raised(at, value, Value(t.Quotient(t.number(1), degree.term), degree.shape))
