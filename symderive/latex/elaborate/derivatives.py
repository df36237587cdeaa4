"""The derivative of an expression or of a function, at its variable or at some other point."""

from __future__ import annotations

from symderive import terms as t
from symderive.latex.elaborate import calls
from symderive.latex.elaborate.arbitrary import arbitrary
from symderive.latex.elaborate.arithmetic import transposed
from symderive.latex.elaborate.attempt import (
    ARRAY,
    COLUMN,
    LOSS,
    ROW,
    SCALAR_KIND,
    Attempt,
    Value,
    kind_of,
    outside,
)
from symderive.latex.elaborate.clues import letters_in
from symderive.latex.elaborate.guessing import known_shape
from symderive.latex.elaborate.layouts import (
    Variable,
    differentiated,
    is_row_gradient,
    variable_of,
)
from symderive.latex.elaborate.leibniz import Operator
from symderive.latex.syntax.names import call_of, is_density, name_of, spelt, with_runs_closed
from symderive.latex.syntax.tree import Node, Unreadable, items_of, spanning
from symderive.terms import Shape

_MAX_ORDER = 4


def derivative_of(at: Attempt, operator: Operator, operand: Node, wanted: str) -> Value:
    if len(operator.variables) > _MAX_ORDER:
        raise outside(f"a derivative of order above {_MAX_ORDER}", operand)
    while operand.kind == "group" and operand.text in "([{" and operand.parts[0].kind != "list":
        operand = operand.parts[0]
    call = call_of(operand)
    is_call = call is not None and calls.is_call(at, call[0], operand.parts[1])
    if is_call and (value := _at_argument(at, operator, operand)):
        return value
    body = calls.bare_function(at, operand, under_derivative=True)
    is_lone = bool(name_of(operand) or call)
    body = body or at.value(operand, _wanted_of(operand) if is_lone else "")
    if operator.variables[0] is None:
        variable = _unnamed_variable(at, operand, body)
        operator = operator._replace(variables=(variable,) * len(operator.variables))
    hint = ARRAY if operator.is_nabla or wanted in (COLUMN, ROW) and body.shape.is_scalar else ""
    variables = [variable_of(at, node, hint) for node in operator.variables if node is not None]
    return differentiated(at, body, variables, operator.is_nabla)


def _wanted_of(operand: Node) -> str:
    """What is differentiated under the name J or L is a loss."""
    return LOSS if (name_of(operand) or "")[:1] in ("J", "L", "E", "F", "C", "V", "Q") else ""


def _at_argument(at: Attempt, operator: Operator, operand: Node) -> Value | None:
    """∇f(a) is the gradient of f, taken at a."""
    head, bracket = operand.parts
    items, by = items_of(bracket.parts[0]), operator.variables[0]
    function = calls.function_of(at, head, bracket)
    if function and not is_density(spelt(head)):
        bracket = with_runs_closed(bracket)
        items, operand = items_of(bracket.parts[0]), spanning("product", "", head, bracket)
    if by is None and len(items) > 1 and bracket.parts[0].text[0] == ",":
        return _by_all(at, operator, operand)
    written = items_of(function.left.parts[1].parts[0]) if function else items
    place = 0 if by is None else written.index(by) if by in written else None
    if place is None and function is None and by is not None:
        similar = [n for n, item in enumerate(items) if _is_value_of(item, by)]
        place = similar[0] if len(similar) == 1 else None
    if place is None or len(set(operator.variables)) > 1:
        return None
    own, item = written[place] if function or by is None else by, items[place]
    if by is not None and (item == by or any(part == by for part in _unscripted_parts(item))):
        return None
    if name_of(own) is None:
        if function is not None:
            return _at_square(at, operator, operand, place, own)
        own = Node("name", "\\xi", (), item.start, item.end)
    point = at.value(item, ARRAY if operator.is_nabla else "")
    head_before, at.head = at.head, own
    variable = variable_of(at, own, kind_of(point.shape))
    at.head = head_before
    at.same_shape(variable.value, point, "the function takes {}, and is given {}")
    body = calls.called(at, head, _replaced(bracket, place, own), "")
    result = differentiated(at, body, [variable] * len(operator.variables), operator.is_nabla)
    return result if own == item else _evaluated(result, variable.value, point, item)


def _by_all(at: Attempt, operator: Operator, operand: Node) -> Value:
    """∇f(x, y), for numbers x and y."""
    head, bracket = operand.parts
    items, function = items_of(bracket.parts[0]), calls.function_of(at, head, bracket)
    own = function.left.parts[1] if function else bracket
    names = items_of(own.parts[0])
    is_named = all(map(name_of, names)) and len(set(names)) == len(names)
    variables = [variable_of(at, name, SCALAR_KIND).value for name in names] if is_named else []
    is_reused = any(
        a != b and letters_in(a) & letters_in(own) for a, b in zip(items, names, strict=True)
    )
    if not variables or is_reused or not all(one.shape.is_scalar for one in variables):
        raise outside("a gradient by several variables at once", operand)
    body = calls.called(at, head, own, SCALAR_KIND)
    if not body.shape.is_scalar:
        raise outside("a gradient by several variables at once", operand)
    firsts = [t.Derivative(body.term, one.term, False) for one in variables]
    if len(operator.variables) == 2:
        rows = [[t.Derivative(first, one.term, False) for one in variables] for first in firsts]
    else:
        rows = [firsts] if is_row_gradient(at, True) else [[first] for first in firsts]
    value = Value(t.Blocks(tuple(map(tuple, rows))), Shape.of(len(rows), len(rows[0])))
    for item, name, variable in zip(items, names, variables, strict=True):
        if item != name:
            point = at.value(item, SCALAR_KIND)
            at.same_shape(variable, point, "the function takes {}, and is given {}")
            value = _evaluated(value, variable, point, item)
    return value


def _at_square(at: Attempt, operator: Operator, operand: Node, place: int, own: Node) -> Value:
    head, bracket = operand.parts
    item = items_of(bracket.parts[0])[place]
    if item.kind != "sup" or item.parts[1] != own.parts[1]:
        raise outside(f"{spelt(item)} in the place of {spelt(own)}", item)
    variable = variable_of(at, own, SCALAR_KIND)
    body = calls.called(at, head, _replaced(bracket, place, own), "")
    result = differentiated(at, body, [variable] * len(operator.variables), False)
    return _evaluated(result, variable.value, at.value(item.parts[0]), item)


def _is_value_of(item: Node, variable: Node) -> bool:
    from_name = name_of(item)
    return from_name is not None and variable.text != "" and variable.text in from_name


def _unscripted_parts(node: Node) -> list[Node]:
    """The parts of a tree, with each scripted name kept whole."""
    if name_of(node):
        return [node]
    return [node, *(inner for part in node.parts for inner in _unscripted_parts(part))]


def _replaced(bracket: Node, place: int, item: Node) -> Node:
    inside = bracket.parts[0]
    if inside.kind == "list":
        item = Node("list", inside.text, (*inside.parts[:place], item, *inside.parts[place + 1 :]))
    return Node("group", bracket.text, (item,), bracket.start, bracket.end)


def _evaluated(body: Value, variable: Value, point: Value, place: Node) -> Value:
    if not isinstance(variable.term, t.Symbol):
        raise outside("a value for one entry of a variable", place)
    return Value(t.At(body.term, variable.term, point.term), body.shape)


def evaluated_at(at: Attempt, node: Node, wanted: str) -> Value:
    """What stands before a bar with `x = a` under it."""
    body = at.value(node.parts[0], wanted)
    for item in items_of(node.parts[1]):
        if item.kind == "relation" and item.text == "=":
            name, point = item.parts
        elif len(at.varied) == 1 and node.parts[1].kind != "list":
            name, point = next(iter(at.varied.values())), item
        else:
            raise Unreadable("this bar does not say which variable takes the value", item.start)
        variable = at.value(name)
        value = at.value(point, kind_of(variable.shape))
        if value.term == t.number(0) and not variable.shape.is_scalar:
            value = Value(t.Zero(variable.shape), variable.shape)
        at.same_shape(variable, value, "{} cannot take the value {}")
        body = _evaluated(body, variable, value, item)
    return body


def _unnamed_variable(at: Attempt, operand: Node, body: Value) -> Node:
    parameters = body.term.parameters if isinstance(body.term, t.Call) else ()
    # The parameter of a standard function is no symbol of the author's.
    if len(parameters) == 1 and parameters[0].name in at.entities:
        return at.entities[parameters[0].name].node
    letters, earlier = letters_in(operand), [*at.varied.values(), at.scope.variable]
    vectors = [
        entity.node
        for name, entity in at.entities.items()
        if name in letters and kind_of(entity.shape) == COLUMN
    ]
    if len(vectors) == 1 and not name_of(operand):
        return vectors[0]
    for node in filter(None, earlier):
        if name_of(operand) or letters_in(node) <= letters:
            at.presume(f"the gradient is by {spelt(node)}")
            return node
    raise Unreadable("this gradient does not say what it is taken by", operand.start)


def primed_call(at: Attempt, head: Node, order: int, bracket: Node) -> Value:
    """f'(a), for one of the author's functions."""
    inside = bracket.parts[0]
    if inside.kind == "list":
        raise outside("a prime on a function of several variables", head)
    function = calls.function_of(at, head, bracket)
    point = at.value(inside)
    if function is None and not point.shape.is_scalar:
        primed = spanning("sup", "", head, Node("mark", "'" * order, (), head.end, head.end))
        return arbitrary(at, primed, bracket, [point], kind_of(point.shape))
    own = calls.parameters_of(function)[0] if function else inside
    shape = known_shape(at, spelt(own), own) if name_of(own) else None
    if own == inside and isinstance(point.term, t.Symbol):
        symbol = point.term
    elif function and (shape is None or shape == point.shape) and not own.parts:
        symbol = t.Symbol(spelt(own) + "'" * 3, point.shape)
    else:
        symbol = t.Symbol("\\xi" + "'" * (3 + _depth(inside)), point.shape)
    variable = Value(symbol, point.shape)
    if function is None:
        value = arbitrary(at, head, bracket, [variable], SCALAR_KIND)
    else:
        value = calls.expanded(at, head, function, [variable])
    for _ in range(order):
        is_entrywise = value.shape == point.shape and not point.shape.is_scalar
        value = differentiated(at, value, [Variable(variable)], is_nabla=True)
        if is_entrywise and order == 1 and function and not (shape and not shape.is_scalar):
            column = Value(t.DiagonalOf(value.term), Shape(point.shape.length, t.ONE))
            value = column if kind_of(point.shape) == COLUMN else transposed(column)
    return (
        value if symbol is point.term else Value(t.At(value.term, symbol, point.term), value.shape)
    )


def _depth(node: Node) -> int:
    return sum(part.text == "'" for part in node.walk())
