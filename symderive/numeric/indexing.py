"""Code for entries, blocks, and the sums that no matrix product stands for."""

from __future__ import annotations

from symderive import terms as t
from symderive.bridge.spelling import plain_name
from symderive.numeric.code import Code, binary, call, composed, listed, literal, suffixed
from symderive.numeric.emitting import Emitting
from symderive.numeric.tables import over_all_values
from symderive.terms import ONE, Index, Position, Shifted, Size, Term


def emit(term: Term, emitter: Emitting) -> Code | None:
    match term:
        case t.Symbol(name, shape, positions):
            member = _members(name, positions, emitter)
            return suffixed(member, "[0, 0]") if shape.is_scalar else member
        case t.IndexValue(index):
            return binary(_offset(index, emitter), "+", literal(1))
        case t.Delta(left, right):
            return composed("float(", _offset(left, emitter), " == ", _offset(right, emitter), ")")
        case t.Basis(size, position):
            across = call("np.eye", literal(1), emitter.size(size), _offset(position, emitter))
            return suffixed(across, "[0, 0]" if size == ONE else ".T")
        case t.Entry(operand, row, column):
            axes = [_axis(at, term.shape.is_scalar, emitter) for at in (row, column)]
            return suffixed(emitter.array(operand), *listed("[", axes, "]").pieces)
        case t.Blocks(((only,),)):
            return emitter.dense(only)
        case t.Blocks(rows):
            lines = (listed("[", map(emitter.dense, row), "]") for row in rows)
            return composed("np.block(", *listed("[", lines, "]").pieces, ")")
        case t.Binder() if code := over_all_values(term, emitter):
            return code
        case t.SumOver(index, body, first, last):
            zero = emitter.of(t.Zero(body.shape))
            return _loop("sum", index, emitter.dense(body), first, last, emitter, ", ", zero)
        case t.ProductOver(index, body, first, last):
            return _loop(
                "np.prod", index, emitter.dense(body), first, last, emitter, ", dtype=float"
            )
        case t.Stack(index, body, direction):
            function = "np.vstack" if direction == "down" else "np.hstack"
            stack = _loop(function, index, emitter.array(body), None, None, emitter)
            return suffixed(stack, "[0, 0]") if term.shape.is_scalar else stack
    return None


def _members(name: str, positions: tuple[Position, ...], emitter: Emitting) -> Code:
    """The part of a family that its first subscripts pick."""
    family, axes = composed(emitter.variables[name]), [_checked(at, emitter) for at in positions]
    return suffixed(family, *listed("[", axes, "]").pieces) if axes else family


def _checked(position: Position, emitter: Emitting) -> Code:
    """An offset, which NumPy must not count from the end."""
    offset = _offset(position, emitter)
    if isinstance(position, Shifted):
        may_underrun = position.by < 0
    else:
        may_underrun = isinstance(position, Size) and not (
            position.letter or (position.constant or 0) > 0
        )
    return call("not_before_start", offset) if may_underrun else offset


def _counter(index: Index, emitter: Emitting) -> str:
    if index not in emitter.counters:
        emitter.counters[index] = emitter.identifiers.fresh(plain_name(index.name))
    return emitter.counters[index]


def _offset(position: Position, emitter: Emitting, extra: int = 0) -> Code:
    """Counted from 0."""
    if isinstance(position, Index):
        position = Shifted(position, 0)
    if not isinstance(position, Shifted):
        return emitter.size(position.plus(extra - 1))
    name, by = _counter(position.variable, emitter), position.by + extra
    counter = composed(name).changed(indices=frozenset([name]))
    return binary(counter, "+" if by > 0 else "-", literal(abs(by))) if by else counter


def _axis(position: Position | None, is_scalar: bool, emitter: Emitting) -> Code:
    if position is None:
        return composed("0" if is_scalar else ":")
    offset = _checked(position, emitter)
    return offset if is_scalar else composed("[", offset, "]")


def _loop(
    function: str,
    index: Index,
    body: Code,
    first: Position | None,
    last: Position | None,
    emitter: Emitting,
    *options: str | Code,
) -> Code:
    name = _counter(index, emitter)
    ends = [_offset(first, emitter)] if first else []
    steps = call("range", *ends, _offset(last or index.size, emitter, extra=1))
    code = composed(f"{function}([", body, f" for {name} in ", steps, "]", *options, ")")
    return code.changed(indices=code.indices - {name})
