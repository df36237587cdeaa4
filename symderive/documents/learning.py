"""Entering declarations, definitions and premises into what is known."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from symderive.documents.declarations import Declaration
from symderive.documents.knowledge import Hypothesis, Kind, Knowledge, Remembered
from symderive.documents.trees import (
    by_inverse,
    has_moment,
    is_zero,
    mentions,
    names_of,
    outer_square,
    subjects_of,
    transposed,
    unwrapped,
)
from symderive.documents.vocabulary import SQUARE_PROPERTIES
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure
from symderive.latex.syntax.names import call_of, head_of, is_capital, name_of, stem, template_of
from symderive.latex.syntax.spaces import read_size
from symderive.latex.syntax.tree import Node
from symderive.terms import (
    ONE,
    Covariance,
    Expectation,
    Product,
    Property,
    Shape,
    SizeOrder,
    Symbol,
    Transpose,
    free_names,
)

Lasting = Literal["", "sentence", "paragraph"]

_SHAPES = ("shape", "length", "rows", "columns", "kind")
_FIRST = (*_SHAPES, "described")
_NOISE = ("\\varepsilon", "\\epsilon")


def declare(
    known: Knowledge, declarations: Iterable[Declaration], *, anew: bool, lasts: Lasting = ""
) -> None:
    """`anew` says that the sentence introduces its symbols, as "let" does."""
    ordered = sorted(declarations, key=lambda d: (*_FIRST, d.kind).index(d.kind))
    for declaration in ordered:
        if declaration.kind in _SHAPES:
            _declare_shape(known, declaration, anew)
            continue
        old = known.definition_of(declaration.subject)
        if anew and old and not known.is_near(old.place):
            known.undefine(name_of(declaration.subject) or "")
        _declare_other(known, declaration, lasts)


def _declare_shape(known: Knowledge, declaration: Declaration, anew: bool) -> None:
    kind, subject, detail, other = declaration
    scope = known.scope
    members = [(name, node) for node in subjects_of(subject) if (name := name_of(node))]
    if not members:
        return
    for name, node in members:
        earlier = known.declared.get(name)
        since = earlier[1] if earlier else known.used.get(name)
        if since is None or since.paragraph == known.place.paragraph:
            continue
        differs = isinstance(detail, Shape) and _differs(scope.shape_of(node), detail)
        if anew or (differs and earlier):
            known.forget(name, node)
    is_new = not any(scope.is_declared(node) for _, node in members)
    size = read_size(other) if other else None
    if isinstance(detail, Shape):
        scope.declare(subject, detail)
    elif detail == "function":
        for _, node in members:
            if known.definition_of(node) is None:
                scope.declare_function(node)
    elif size and kind != "length":
        old = None if is_new else scope.shape_of(members[0][1])
        rows, columns = old or (scope.unknown(), scope.unknown())
        scope.declare(subject, Shape(size, columns) if kind == "rows" else Shape(rows, size))
    elif size and is_new:
        scope.declare(subject, Shape(size, ONE))
    elif detail == "square":
        for _, node in members:
            scope.declare_square(node)
    elif is_new and kind == "kind":
        rows = ONE if detail in ("scalar", "row") else scope.unknown()
        columns = ONE if detail in ("scalar", "vector") else scope.unknown()
        scope.declare(subject, Shape(rows, columns))
    for name, node in members:
        _mark_declared(known, name, node)


def _differs(old: Shape | None, new: Shape) -> bool:
    return old is not None and any(
        a != b and "?" not in str(a) for a, b in zip(old, new, strict=True)
    )


def _mark_declared(known: Knowledge, name: str, node: Node) -> None:
    for key in filter(None, (name, template_of(node))):
        known.declared[key] = node, known.place


def _declare_other(known: Knowledge, declaration: Declaration, lasts: Lasting) -> None:
    kind, subject, detail, other = declaration
    name, place = name_of(subject), known.place
    if isinstance(detail, Property):
        _declare_fact(known, kind == "denied", subject, detail, lasts)
    elif kind == "tie" and other is not None and name_of(other):
        known.scope.tie(subject, other, detail)  # type: ignore[arg-type]
        known.tied.update(map(head_of, names_of(subject).keys() - names_of(other).keys()))
        for member, node in names_of(subject).items():
            _mark_declared(known, member, node)
    elif name is None:
        return
    elif kind == "meaning" and isinstance(detail, str):
        known.scope.mean(subject, detail)
    elif kind == "diagonal":
        stated = {one.property for one in known.said_about([name]) if one.kind == "fact"}
        if Property.DIAGONAL in stated:
            _declare_fact(known, False, subject, Property.POSITIVE_DEFINITE, lasts)
        elif stated & {Property.UPPER_TRIANGULAR, Property.LOWER_TRIANGULAR}:
            _declare_fact(known, False, subject, Property.INVERTIBLE, lasts)
    elif kind == "described":
        if detail == "arbitrary":
            known.described.pop(name, None)
        elif detail != "the" or not known.said_of(name, known.described):
            known.described[name] = Remembered(str(detail), place)
    elif kind == "field":
        if detail != "implied" or not known.said_of(name, known.fields):
            known.fields[name] = Remembered(str(detail), place)
    elif kind == "constant":
        known.scope.constants.update(filter(None, (name, template_of(subject))))
        known.randoms.pop(name, None)
    elif kind == "independent" and other is not None and (second := name_of(other)):
        known.independent[name, second] = str(detail)
    elif kind == "uncorrelated" and other is not None and (second := name_of(other)):
        known.uncorrelated[name, second] = None
    elif kind == "smaller" and other is not None:
        smaller, larger = read_size(subject), read_size(other)
        if smaller and larger and not lasts:
            order = SizeOrder(smaller, larger, detail == "strict")
            known.size_orders[smaller.letters | larger.letters] = order
    elif kind == "rank":
        known.add(Hypothesis("rank", (subject, other) if other else (subject,), place, lasts=lasts))
    elif kind == "random":
        _mark_random(known, subject, str(detail))
    elif kind in ("mean", "covariance"):
        state_moment(known, "mean" if kind == "mean" else "covariance", subject, other)


def _declare_fact(
    known: Knowledge, denied: bool, subject: Node, value: Property, lasts: Lasting
) -> None:
    name = name_of(subject)
    known.add(Hypothesis("denied" if denied else "fact", (subject,), known.place, value, lasts))
    if name is None or denied:
        return
    if value in SQUARE_PROPERTIES and is_capital(name) and not known.scope.is_declared(subject):
        known.scope.declare_square(subject)
    if not lasts and not known.is_declared(name):
        _mark_declared(known, name, subject)


def _mark_random(known: Knowledge, subject: Node, how: str = "") -> None:
    for name in filter(None, (name_of(subject), template_of(subject))):
        known.randoms.setdefault(name, set()).add(how)
        known.scope.constants.discard(name)


def state_moment(
    known: Knowledge, kind: Literal["mean", "covariance"], subject: Node, value: Node | None
) -> None:
    """A mean with no value is zero."""
    _mark_random(known, subject)
    known.add(Hypothesis(kind, (subject, value) if value else (subject,), known.place))
    if value is None or not (name := name_of(value)) or stem(name) == "I":
        return
    old = known.definition_of(value)
    if old and (not known.is_near(old.place) or has_moment(old.nodes[1])):
        known.undefine(name)
    _mark_declared(known, name, value)
    known.parameters.add(name)
    known.described.pop(name, None)
    shape = known.scope.shape_of(subject)
    if shape and known.scope.is_declared(subject) and not known.scope.is_declared(value):
        known.scope.declare(value, shape if kind == "mean" else Shape(shape.rows, shape.rows))
    if kind == "covariance":
        known.add(Hypothesis("fact", (value,), known.place, Property.POSITIVE_SEMIDEFINITE))


def assume(
    known: Knowledge, left: Node, right: Node, lasts: Lasting = "", *, stationary: bool = False
) -> None:
    """Keep an imposed equation: as a definition, a moment of a random symbol, or a premise."""
    if (solved := by_inverse(left, right)) and known.definition_of(solved[0]) is None:
        define(known, *solved, lasts=lasts)
        return
    readings = read(known.scope, [left, right])
    if isinstance(readings, Failure):
        known.cloud(names_of(left, right), "a formula that could not be read may constrain it")
        return
    known.scope.learn(readings[0])
    subjects = [node for name, node in names_of(left).items() if stem(name) not in ("E",)]
    value = None if is_zero(right) else right
    match readings[0].terms[0]:
        case Expectation(Symbol()) if len(subjects) == 1:
            state_moment(known, "mean", subjects[0], value)
        case Covariance(Symbol() as one, other) if one == other and len(subjects) == 1:
            state_moment(known, "covariance", subjects[0], right)
        case Expectation(Product(Symbol() as one, Transpose(other))) if (
            one == other and len(subjects) == 1 and _has_zero_mean(known, subjects[0])
        ):
            state_moment(known, "covariance", subjects[0], right)
        case _:
            kind: Kind = "stationary" if stationary else "premise"
            known.add(Hypothesis(kind, (left, right), known.place, lasts=lasts))


def _has_zero_mean(known: Knowledge, subject: Node) -> bool:
    said = known.said_about(mentions(subject))
    return any(one.kind == "mean" and one.nodes == (subject,) for one in said)


def function_named(left: Node) -> str | None:
    """The f of a left side f(x, y) whose arguments are distinct variables."""
    call = call_of(left)
    if call is None:
        return None
    head, arguments = call
    variables = [name_of(a.parts[0] if a.kind == "sup" else a) for a in arguments]
    return name_of(head) if all(variables) and len(set(variables)) == len(variables) else None


def define(
    known: Knowledge, left: Node, value: Node | None, *, model: bool = False, lasts: Lasting = ""
) -> None:
    """`value` is None if it is unreadable or wrong; the name's meaning is then unsettled."""
    scope = known.scope
    if (name := name_of(left)) is None:
        _define_function(known, left, value)
        return
    readings = read(scope, [left, value]) if value else None
    is_clash = isinstance(readings, Failure) and not lasts
    if value and is_clash and not isinstance(read(scope, [value]), Failure):
        known.forget(name, left)
        readings = read(scope, [left, value])
    if value is None or not isinstance(readings, list):
        if not lasts:
            known.undefine(name)
        known.cloud([name], "its definition could not be used")
        return
    model = model or _adds_noise(known, value)
    if known.complex_among(names_of(value)):
        known.fields[name] = Remembered("implied", known.place)
    known.define(
        name,
        Hypothesis("model" if model else "definition", (left, value), known.place, lasts=lasts),
    )
    if lasts:
        return
    if not model:
        scope.define(left)
    scope.learn(readings[0])
    term = readings[0].terms[1]
    names = free_names(term) - scope.sizes
    is_guessed = not names.isdisjoint(dict(readings[0].learned.usages))
    is_plain = len(readings) == 1 and "?" not in str(term.shape)
    is_settled = bool(names) and all(map(known.is_declared, names)) and not is_guessed
    if is_settled and is_plain and not scope.is_declared(left):
        scope.declare(left, term.shape)
        _mark_declared(known, name, left)


def _define_function(known: Knowledge, left: Node, body: Node | None) -> None:
    name = function_named(left)
    assert name is not None
    known.scope.define_function(left, body)
    if body is None or isinstance(readings := read(known.scope, [left, body]), Failure):
        known.scope.define_function(left, None)
        known.undefine(name)
        return
    known.scope.learn(readings[0])
    known.define(name, Hypothesis("function", (left, body), known.place))


def _adds_noise(known: Knowledge, value: Node) -> bool:
    """y = Xw + ε says how y arose; a loss differentiated by w holds y fixed."""
    last = name_of(unwrapped(value.parts[-1])) if value.kind == "sum" else None
    return last is not None and (last in known.randoms or stem(last) in _NOISE)


def chain_of(hypothesis: Hypothesis) -> list[list[Node]]:
    """The trees of a hypothesis, in groups that share a shape."""
    nodes = hypothesis.nodes
    match hypothesis.kind:
        case "fact" if hypothesis.property in SQUARE_PROPERTIES:
            return [[nodes[0], transposed(nodes[0])]]
        case "covariance":
            return [[nodes[0]], [nodes[1], outer_square(nodes[0])]]
        case "rank":
            return [[nodes[0]]]
        case "function":
            return []
    return [list(nodes)]
