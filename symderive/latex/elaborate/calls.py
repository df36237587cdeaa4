"""The author's functions: whether `f(x)` is a call at all, and what it then stands for."""

from __future__ import annotations

from collections.abc import Sequence

from symderive import terms as t
from symderive.latex.elaborate.arbitrary import arbitrary, call_template, declared_values
from symderive.latex.elaborate.attempt import (
    COLUMN,
    SCALAR_KIND,
    Attempt,
    Misfit,
    Value,
    kind_of,
    outside,
)
from symderive.latex.elaborate.clues import core_of, letters_in
from symderive.latex.elaborate.constants import is_zero, zero_like
from symderive.latex.elaborate.guessing import declared_shape, known_shape, shows_array
from symderive.latex.elaborate.positions import entry_of, index_value
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.elaborate.runs import run_in
from symderive.latex.elaborate.scope import Function
from symderive.latex.elaborate.signatures import LOSSES, at_numbers, by_subscript, without_data
from symderive.latex.elaborate.symbols import member_of
from symderive.latex.syntax.names import (
    head_of,
    in_plain_font,
    is_bold,
    is_capital,
    is_density,
    is_family,
    is_label,
    letter_in,
    name_of,
    signature_of,
    spelt,
    stem,
    template_of,
    undecorated,
    unscripted,
    with_runs_closed,
)
from symderive.latex.syntax.tree import Node, Unreadable, items_of, spanning
from symderive.latex.syntax.vocabulary import FUNCTION_LETTERS

_CALL, _PRODUCT = "a function's value", "a product"
_FEATURES = ("\\phi", "\\varphi", "\\psi")
_MOST_STEPS = 20_000


def definitions_of(at: Attempt, head: Node) -> dict[str, Function] | None:
    functions = at.scope.functions
    found = functions.get(spelt(head))
    return functions.get(template_of(head) or "") if found is None and head.parts else found


def function_of(at: Attempt, head: Node, bracket: Node) -> Function | None:
    functions = definitions_of(at, head)
    if not functions or is_density(spelt(head)):
        return (functions or {}).get(signature_of(bracket, by_names=True))
    signature = signature_of(with_runs_closed(bracket), by_names=False)
    shorter = (without_data(one, len(signature)) for one in functions.values())
    return functions.get(signature) or next(filter(None, shorter), None)


def is_call(at: Attempt, head: Node, bracket: Node) -> bool:
    scope, clues, name, inside = at.scope, at.clues, spelt(head), bracket.parts[0]
    shape, letter = known_shape(at, name, head), stem(name)
    is_power = inside.kind == "sup" and is_capital(spelt(inside)) and not is_label(inside.parts[1])
    is_lone = name_of(inside) is not None and bracket.text == "(" and not is_power
    # Nobody brackets a lone name to multiply it by the identity: I(θ) is a function.
    is_identity = letter == "I" and not (is_lone or "\\mathcal" in name or name in scope.functions)
    if name in at.parameters or name in at.bound or letter in ("0", "1") or is_identity:
        return inside.kind in ("list", "relation")
    if inside == head:
        return False
    if definitions_of(at, head) is not None:
        # p(1 - p) is no call, even where p(x) is a density.
        if not is_lone and clues.has("bare", name) and declared_values(at, head):
            reason = f"{name} is read as a function of the bracket after it, and may multiply it"
            at.doubt(reason, GuessKind.CALL_OR_PRODUCT)
        return is_lone or inside.kind == "list" or not _holds(inside, name)
    if _is_time_step(at, name, shape, inside):
        return True
    if inside.kind == "number" and bracket.text == "(":
        # Nobody multiplies by (0), but m(3) may be a number put in for x.
        options = {_CALL: 0.0, _PRODUCT: 0.7}
        return inside.text == "0" or at.choose(head, "call", options) == _CALL
    is_array = shape is not None and not shape.is_scalar
    if inside.kind == "list":
        is_row = inside.text == "|" and declared_values(at, head)
        return not is_array or not (is_row or any(item.kind == "dots" for item in inside.parts))
    is_word = len(letter) > 1 and letter[0] != "\\" or "\\mathcal" in name
    is_size = name in scope.sizes or clues.has("limit", name)
    if declared_values(at, head) or is_size and not is_density(name):
        if is_lone and is_array and _is_parameter(at, inside) or inside.kind == "relation":
            return True
        return is_lone and at.choose(head, "call", {_PRODUCT: 0, _CALL: 1}) == _CALL
    is_bare = clues.has("bare", name) or {name, head_of(name)} & scope.defined or is_array
    if inside.kind == "relation" or is_lone and (not is_bare or _is_parameter(at, inside)):
        return True
    if is_lone:
        options = {_CALL: 0.0, _PRODUCT: 0.7} if not is_array else {_PRODUCT: 0.0, _CALL: 0.4}
        return at.choose(head, "call", options) == _CALL
    if is_bare or bracket.text != "(" and not is_word:
        return False
    return (
        is_word
        or clues.has("called", name)
        or letter in FUNCTION_LETTERS
        and name not in scope.usages
    )


def _is_parameter(at: Attempt, inside: Node) -> bool:
    """Nobody brackets a lone time or frequency to multiply by it."""
    shape = declared_shape(at, inside.text, inside) if inside.kind == "name" else None
    if shape is not None and not shape.is_scalar or shows_array(at, inside.text):
        return False
    return inside.text in ("t", "k", "n", "s", "\\tau", "\\omega")


def _is_time_step(at: Attempt, name: str, shape: t.Shape | None, inside: Node) -> bool:
    """x(t + 1) is a later x, where x is a vector or stands before a lone t elsewhere."""
    if inside.kind != "sum" or letter_in(inside) not in ("t", "k", "n"):
        return False
    if at.clues.has("called", name) and not at.clues.has("last", name):
        return True
    return shape is not None and not shape.is_scalar and letter_in(inside) != "n"


def _holds(node: Node, name: str) -> bool:
    terms = node.parts if node.kind == "sum" else ()
    return any(name_of(term.parts[0] if term.kind == "negate" else term) == name for term in terms)


def called(at: Attempt, head: Node, bracket: Node, wanted: str) -> Value:
    function = function_of(at, head, bracket)
    if not wanted and at.clues.has("vector call", undecorated(spelt(head))):
        wanted = COLUMN
    if function is None and (value := _of_entries(at, head, bracket.parts[0])):
        return value
    if not definitions_of(at, head) and (found := by_subscript(at, head, bracket)):
        at.doubt(f"{spelt(head)} is read by the formula for another subscript")
        function, given = found
        arguments = arguments_of(at, function, given, wanted)
        return expanded(at, function.left.parts[0], function, arguments, wanted)
    if function is None and (value := _component(at, head, bracket)):
        return value
    if function is None and bracket.parts[0].kind == "list":
        bracket = Node("group", bracket.text, (with_runs_joined(at, bracket.parts[0]),))
    items = items_of(bracket.parts[0])
    if function is None or any(item.kind == "relation" for item in items):
        parts = [
            part for item in items for part in (item.parts if item.kind == "relation" else (item,))
        ]
        return arbitrary(at, head, bracket, [at.value(part) for part in parts], wanted)
    if not is_density(spelt(head)):
        items = items_of(with_runs_closed(bracket).parts[0])
    return expanded(at, head, function, arguments_of(at, function, items, wanted), wanted)


def _component(at: Attempt, head: Node, bracket: Node) -> Value | None:
    """Where φ(x) is a vector, φ_i(x) is an entry of it."""
    letter = letter_in(head.parts[1]) if head.kind == "sub" else None
    if letter is None or not (letter in at.bound or letter in ("i", "j")) or head.parts[0].parts:
        return None
    plain = in_plain_font(head.parts[0].text)
    for name in sorted({*at.scope.functions, *at.clues.tagged("called")}):
        whole = Node("name", name, (), head.start, head.parts[0].end)
        if in_plain_font(name) != plain or name in at.calling:
            continue
        declared = declared_values(at, whole)
        is_likely = (is_bold(name) or plain in _FEATURES) and at.clues.has("called", name)
        if declared_values(at, head) or not (
            kind_of(declared) == COLUMN if declared else is_likely
        ):
            continue
        value = called(at, whole, bracket, COLUMN)
        if kind_of(value.shape) == COLUMN:
            if not declared:
                at.presume(f"{spelt(head)} is an entry of {name}", GuessKind.TIE)
            return entry_of(at, value, [head.parts[1]])
    return None


def _of_entries(at: Attempt, head: Node, argument: Node) -> Value | None:
    """Where f(x, y) is defined, f(v) for a vector v of two entries is f(v_1, v_2)."""
    name, functions = name_of(argument), definitions_of(at, head) or {}
    if name is None or len(functions) != 1 or is_density(spelt(head)):
        return None
    (function,) = functions.values()
    parameters = items_of(function.left.parts[1].parts[0])
    shape, count = known_shape(at, name, argument), len(parameters)
    is_column = kind_of(shape) == COLUMN if shape else is_bold(name)
    if not is_column or argument in parameters or not all(map(name_of, parameters)):
        return None
    if any((x := known_shape(at, spelt(one), one)) and not x.is_scalar for one in parameters):
        return None
    whole, shape = at.value(argument, COLUMN)
    if kind_of(shape) != COLUMN or not at.sizes.unify(shape.rows, t.Size.of(count)):
        return None
    entries = [Value(t.Entry(whole, t.Size.of(n + 1), None), t.SCALAR) for n in range(count)]
    return expanded(at, head, function, entries)


def with_runs_joined(at: Attempt, inside: Node) -> Node:
    """In p(y_1, …, y_n | μ), the y's are one argument: their column."""
    items, separators = list(inside.parts), inside.text
    while (run := run_in(at, items)) is not None:
        if separators[run.start : run.end - 1].strip(","):
            raise outside("this use of dots", inside)
        rows = [spanning("row", "", item) for item in items[run.start : run.end]]
        items[run.start : run.end] = [spanning("matrix", "", *rows)]
        separators = separators[: run.start] + separators[run.end - 1 :]
    return spanning("list", separators, *items) if separators else items[0]


def parameters_of(function: Function) -> list[Node]:
    """A parameter written σ² is σ. A whole family, such as the data, is never replaced."""
    items = items_of(function.left.parts[1].parts[0])
    return [item if name_of(item) else item.parts[0] for item in items if not is_family(item)]


def _shape_parameters(at: Attempt, function: Function, wanted: str) -> None:
    """The body shows what its parameters are far better than `f(x)` does."""
    name = spelt(function.left.parts[0])
    is_open = any(known_shape(at, spelt(node), node) is None for node in parameters_of(function))
    if is_open and name not in at.calling and name not in at.probed:
        at.probed.add(name)
        outer, at.parameters = at.parameters, {}
        at.calling.append(name)
        at.value(function.body, wanted)
        at.calling.pop()
        at.parameters = outer


def arguments_of(
    at: Attempt, function: Function, items: Sequence[Node], wanted: str = ""
) -> list[Value]:
    _shape_parameters(at, function, wanted)
    arguments = []
    written = items_of(function.left.parts[1].parts[0])
    for item, parameter in zip(items, written, strict=True):
        name = name_of(parameter)
        if is_family(parameter):
            if in_plain_font(spelt(item)) != in_plain_font(spelt(parameter)):
                raise outside(f"{spelt(item)} in the place of {spelt(parameter)}", item)
        elif name is None or is_family(item):
            if name or item.kind != "sup" or item.parts[1] != parameter.parts[1]:
                raise outside(f"{spelt(item)} in the place of {spelt(parameter)}", item)
            arguments.append(at.value(item.parts[0]))
        else:
            shape = known_shape(at, name, parameter)
            value = at.value(item, kind_of(shape) if shape else "")
            arguments.append(zero_like(value, shape) if shape and is_zero(value) else value)
    return arguments


def expanded(
    at: Attempt, head: Node, function: Function, arguments: Sequence[Value], wanted: str = ""
) -> Value:
    name = spelt(head)
    if name in at.calling:
        raise Unreadable(f"{name} is defined in terms of itself", head.start)
    if at.steps > _MOST_STEPS:
        raise Unreadable(f"{name} expands to more than {_MOST_STEPS} parts", head.start)
    outer = at.parameters, at.bound
    function = at_numbers(head, function)
    at.parameters, at.bound = {}, _indices_bound(at, head, function)
    at.calling.append(name)
    parameters = [
        _parameter(at, node, argument)
        for node, argument in zip(parameters_of(function), arguments, strict=True)
    ]
    body = at.value(function.body, wanted)
    at.calling.pop()
    at.parameters, at.bound = outer
    template = call_template(head, function.left.parts[1])
    written = [item for item in items_of(function.left.parts[1].parts[0]) if not is_family(item)]
    for number, item in enumerate(written, 1):
        if name_of(item) is None:  # the parameter σ is written σ²
            template = template.replace(f"#{number}", f"#{number}^{{{spelt(item.parts[1])}}}")
    terms = tuple(argument.term for argument in arguments)
    return Value(t.Call(template, terms, tuple(parameters), body.term, body.shape), body.shape)


def _indices_bound(at: Attempt, head: Node, function: Function) -> dict[str, t.Index | t.Shifted]:
    """In f_j(x), the i of the definition of f_i is j."""
    here, there = (
        member_of(node) if node.parts else None for node in (head, function.left.parts[0])
    )
    bound = dict(at.bound)
    for used, defined in zip(here.slots, there.slots, strict=True) if here and there else ():
        if used != defined:
            term = index_value(at, letter_in(used) or "").term if used.kind == "name" else None
            if not isinstance(term, t.IndexValue) or defined.kind != "name":
                raise outside(f"the member {spelt(head)} of a family of functions", head)
            bound[defined.text] = term.index
    return bound


def _parameter(at: Attempt, node: Node, argument: Value) -> t.Symbol:
    """It keeps its name where it can, since definitions that the body uses may mention it."""
    name = spelt(node)
    known = known_shape(at, name, node)
    if known is None or kind_of(known) == kind_of(argument.shape) or not known.is_scalar:
        head, at.head = at.head, node
        own = at.value(node, kind_of(argument.shape))
        at.head = head
        if isinstance(own.term, t.Symbol):
            if declared_shape(at, name, node) and not own.shape.is_scalar:
                try:
                    at.same_shape(own, argument, "the function takes {}, and is given {}")
                except Misfit as misfit:
                    # One name may serve for a row and for a whole table of them.
                    misfit.excusable |= own.shape.is_vector != argument.shape.is_vector
                    raise
            if all(map(at.sizes.unify, own.shape, argument.shape)):
                return own.term
    symbol = t.Symbol(f"\\underline{{{name}}}" + "'" * len(at.calling), argument.shape)
    at.parameters[name] = Value(symbol, argument.shape)
    return symbol


def bare_function(at: Attempt, node: Node, under_derivative: bool) -> Value | None:
    """J, where the text defines J(θ), is J(θ)."""
    name = core_of(node)[0]
    found = definitions_of(at, node) if name and not core_of(node)[1] else None
    if not found or len(found) > 1 or name in at.parameters or name in at.calling:
        return None
    scope = at.scope
    if name in scope.shapes or name in scope.defined or name in scope.sizes or node is at.head:
        return None
    if not under_derivative:
        if is_density(name) or head_of(name) == "\\sigma" or name in scope.usages:
            return None
        if stem(name) not in LOSSES or ("derivatives", "") not in at.clues.own:
            reason = f"{name} is read as the function of that name, and may be another symbol"
            at.doubt(reason, GuessKind.CALL_OR_PRODUCT)
    (function,) = found.values()
    arguments = arguments_of(at, function, items_of(function.left.parts[1].parts[0]))
    return expanded(at, node, function, arguments)


def gaussian(at: Attempt, head: Node, bracket: Node) -> Value | None:
    """N(x | μ, Σ) or N(x; μ, Σ)."""
    inside = bracket.parts[0]
    is_normal = stem(unscripted(head)[0].text) in ("N", "Normal")
    if not is_normal or inside.kind != "list" or inside.text not in ("|,", ";,"):
        return None
    if any(letter in at.bound for letter in letters_in(head) - {unscripted(head)[0].text}):
        return None
    spread = at.value(inside.parts[2])
    kind = SCALAR_KIND if spread.shape.is_scalar else COLUMN
    point, mean = (at.value(item, kind) for item in inside.parts[:2])
    if mean.term == t.number(0) and not point.shape.is_scalar:
        mean = Value(t.Zero(point.shape), point.shape)
    at.same_shape(point, mean, "a density at {} cannot have the mean {}")
    if kind_of(point.shape) != kind:
        raise Misfit("a density at {} cannot have the covariance {}", point, spread, excusable=True)
    square = Value(point.term, t.Shape(point.shape.rows, point.shape.rows))
    at.same_shape(square, spread, "a density at {} cannot have the covariance {}")
    return Value(t.GaussianDensity(point.term, mean.term, spread.term), t.SCALAR)
