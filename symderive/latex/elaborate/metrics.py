"""Inner products and norms that the text defines, or leaves arbitrary."""

from __future__ import annotations

from symderive import terms as t
from symderive.latex.elaborate import calls
from symderive.latex.elaborate.arithmetic import inner, scalar
from symderive.latex.elaborate.attempt import ARRAY, Attempt, Value, kind_of
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.syntax.names import fence_call
from symderive.latex.syntax.tree import Node, items_of, spanning

# Any inner product is ⟨Sx, Sy⟩ for some S, and each space has its own.
METRIC = "S_{\\langle\\rangle}"
_SPACES = ("\\mathcal{H}", "\\mathbb{H}")


def own_metric(at: Attempt, node: Node) -> Value | None:
    """The value of ⟨x, y⟩ or ‖x‖, unless it is the usual one."""
    # A subscript such as ℋ names a space, whose inner product may be any.
    is_spaced = node.kind == "sub" and node.parts[1].text in _SPACES
    call = fence_call(node) if is_spaced or at.scope.functions or at.scope.meanings else None
    if call is None:
        return None
    head, bracket = call.parts
    items = items_of(bracket.parts[0])
    # In the body of ⟨x, y⟩ := ⟨Ax, Ay⟩ it is the usual one.
    if head.text in at.calling:
        return None
    if calls.function_of(at, head, bracket):
        return calls.called(at, head, bracket, "")
    is_open = head.text in at.scope.functions or at.scope.meanings.get(head.text) == "arbitrary"
    if is_open or is_spaced and items[1:]:
        return _arbitrary(at, head.text, items)
    if len(items) > 1 or any(name.startswith("\\langle") for name in at.calling):
        return None
    twice = spanning("group", "<", spanning("list", ",", *items, *items))
    square = own_metric(
        at, spanning("sub", "", twice, node.parts[1]) if node.kind == "sub" else twice
    )
    if square is None:
        return None
    at.presume("the norm is that of the inner product")
    return scalar(t.Apply("sqrt", square.term))


def _arbitrary(at: Attempt, name: str, items: tuple[Node, ...]) -> Value:
    first = at.value(items[0], ARRAY)
    if len(items) == 1:
        at.doubt("the norm is read as an arbitrary function", GuessKind.NOTATION, name)
        return scalar(t.Call(name, (first.term,)))
    values = first, at.value(items[1], kind_of(first.shape))
    usual = inner(at, *values).term
    assert isinstance(usual, t.Inner)
    length = usual.left.shape.length if usual.left is not first.term else first.shape.length
    metric = t.Symbol(METRIC + name.partition("\\rangle")[2].lstrip("_"), t.Shape(length, length))
    at.doubt("the inner product is read as an arbitrary one")
    is_column = first.shape.columns == t.ONE
    left, right = (
        t.Product(metric, x if is_column else t.Vec(x)) for x in (usual.left, usual.right)
    )
    return scalar(t.Inner(left, right))
