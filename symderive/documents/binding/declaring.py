"""Entering what a sentence declares into the environment."""

from __future__ import annotations

from symderive.documents.binding.entering import (
    assume,
    define,
    has_written_size,
    mark_declared,
    mark_random,
    state_moment,
)
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import OF_COVARIANCE, Hypothesis, Support
from symderive.documents.binding.spectra import declare_eigenvector, declare_spectral
from symderive.documents.outline.blocks import Sentence
from symderive.documents.prose.annotation import Annotation, Extent, Said
from symderive.documents.prose.stances import GRANTING
from symderive.documents.prose.vocabulary import SQUARE_PROPERTIES
from symderive.documents.trees import names_of, subjects_of, transposed, zero_at
from symderive.latex.elaborate.ranges import count_of
from symderive.latex.syntax.names import call_of, head_of, is_capital, name_of, template_of
from symderive.latex.syntax.spaces import read_size
from symderive.latex.syntax.statements import Statement
from symderive.latex.syntax.tree import Node, items_of, spanning
from symderive.terms import ONE, Property, Shape, SizeOrder
from symderive.terms.unify import has_unknown

_SHAPES = ("shape", "length", "rows", "columns", "kind")
_BUILT = {
    Property.SYMMETRIC: "symmetric",
    Property.POSITIVE_SEMIDEFINITE: "symmetric",
    Property.POSITIVE_DEFINITE: "definite",
}
_MOST_STRAYS = 6
_FIRST = (*_SHAPES, "arguments", "unread", "named")


def declare(env: Environment, sentence: Sentence, annotation: Annotation) -> None:
    for subject in annotation.rebound:
        _rebind(env, subject)
    if annotation.retracts != "nowhere":
        env.retraction = env.mark("retracted", annotation.retracts)
    if annotation.generalises:
        env.generalised = env.place.ordinal
    env.strays = (*env.strays, *((value, env.place) for value in annotation.strays))[-_MOST_STRAYS:]
    if annotation.circumstance:
        env.turn_to(annotation.circumstance)
    for setting, value in annotation.conventions:
        setattr(env.scope, setting, value)
    if annotation.independence:
        env.unnamed_independence = env.mark(annotation.independence, "paragraph")
    ordered = sorted(annotation.said, key=lambda s: (*_FIRST, s[0].kind).index(s[0].kind))
    for said in ordered:
        said = said._replace(extent=within_block(env, said.extent))
        name = name_of(said.declaration.subject)
        if said.declaration.kind in _SHAPES:
            _declare_shape(env, said, annotation.introduces)
            continue
        old = env.definition_of(name)
        if name and annotation.introduces and old and not env.is_near(old.place):
            env.undefine(name)
        _declare_other(env, said, sentence.directive)
    for _, slot in sentence.slots():
        _declare_index(env, slot.statement)
        node = slot.statement.sides[0].node
        if node and not slot.statement.relations and (name := name_of(node)):
            env.note(head_of(name), spoken=env.binding(head_of(name)).spoken + 1)


def _rebind(env: Environment, subject: Node) -> None:
    """A name that this section declared keeps its shape."""
    name = name_of(subject) or ""
    if env.is_declared(name) and not has_written_size(env, subject):
        env.release(name)
    else:
        env.forget(name, subject)
    mark_declared(env, subject)


def within_block(env: Environment, extent: Extent) -> Extent:
    """What an item of a list supposes for its own use ends with it."""
    return "item" if env.place.item and extent in ("section", "lasting") else extent


def _declare_shape(env: Environment, said: Said, anew: bool) -> None:
    kind, subject, detail, other, _ = said.declaration
    scope = env.scope
    members = [(name, node) for node in subjects_of(subject) if (name := name_of(node))]
    if not members:
        if isinstance(detail, Shape) and (call := call_of(subject)):
            scope.declare(subject, detail)
            mark_declared(env, call[0])
        return
    for name, node in members:
        binding = env.binding(name)
        since = binding.declared.place if binding.declared else binding.used
        is_ended = binding.declared is not None and not env.text_of(binding.declared)
        if since is None or (since.paragraph == env.place.paragraph and not is_ended):
            continue
        differs = isinstance(detail, Shape) and _differs(scope.shape_of(node), detail)
        old_shape = scope.shape_of(node)
        is_elsewhere = since.section != env.place.section
        differs |= (
            is_elsewhere and detail == "square" and bool(old_shape and not old_shape.is_square)
        )
        is_outdated = has_written_size(env, node) and is_elsewhere
        # A directive's property holds for the whole course, whatever shape the text adds.
        is_directed = binding.declared is not None and binding.declared.text == "directive"
        if (anew and not is_directed) or is_outdated or (differs and binding.declared):
            env.forget(name, node)
    is_new = not any(scope.is_declared(node) for _, node in members)
    size = read_size(other) if other else None
    if isinstance(detail, Shape):
        scope.declare(subject, detail)
    elif detail == "function":
        for name, node in members:
            if env.definition_of(name) is None:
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
    elif is_new and kind == "kind" and not any(env.definition_of(name) for name, _ in members):
        rows = ONE if detail in ("scalar", "row") else scope.unknown()
        columns = ONE if detail in ("scalar", "vector") else scope.unknown()
        scope.declare(subject, Shape(rows, columns))
    for name, node in members:
        is_passing = said.extent in ("sentence", "item") and not env.is_declared(name)
        mark_declared(env, node, said.extent if is_passing else "section")


def _differs(old: Shape | None, new: Shape) -> bool:
    return old is not None and any(
        a != b and not has_unknown(a) for a, b in zip(old, new, strict=True)
    )


def _declare_other(env: Environment, said: Said, is_directive: bool) -> None:
    kind, subject, detail, other, conditional = said.declaration
    name, scope, extent = name_of(subject), env.scope, said.extent
    second = name_of(other) if other else None
    # What words say of v_i, they say of its family.
    keys = list(filter(None, (name, template_of(subject))))
    if isinstance(detail, Property):
        _declare_fact(env, said, detail, is_directive)
    elif kind == "perpendicular" and other is not None:
        _declare_perpendicular(env, said, other, is_directive)
    elif kind in ("bound", "curvature"):
        nodes = (subject, other) if other else (subject,)
        support = _support(env, said, is_directive)
        if support == "unproved" and env.place.statement and extent == "lasting":
            extent = "statement"
        limit = Hypothesis("bound" if kind == "bound" else "curvature", nodes, env.place)
        env.add(limit._replace(extent=extent, support=support, detail=str(detail)))
    elif kind == "decomposed" and other is not None:
        env.decompositions[str(detail)] = subject, *other.parts
    elif kind == "support" and name and other is not None:
        scope.supports[name] = other
    elif kind == "spectral":
        declare_spectral(env, said)
    elif kind == "eigenvector":
        declare_eigenvector(env, said, _support(env, said, is_directive))
    elif kind == "equals" and other is not None:
        _declare_equal(env, said, other)
    elif kind == "tie" and other is not None and second:
        scope.tie(subject, other, detail)  # type: ignore[arg-type]
        for member, node in names_of(subject).items():
            mark_declared(env, node)
            env.note(head_of(member), is_part=member not in names_of(other))
    elif kind == "meaning" and isinstance(detail, str):
        scope.mean(subject, detail)
    elif name is None:
        return
    elif kind == "gradient" and other is not None:
        _declare_gradient(env, subject, other)
    elif kind == "arguments" and other is not None and env.definition_of(name) is None:
        scope.declare_function(subject)
        scope.arguments[name] = other
        if not scope.is_declared(subject):
            scope.declare(subject, Shape(scope.unknown(), scope.unknown()))
    elif kind == "diagonal":
        stated = {one.property for one in env.said_about([name]) if one.kind == "fact"}
        if Property.DIAGONAL in stated:
            _declare_fact(env, said, Property.POSITIVE_DEFINITE, is_directive)
        elif stated & {Property.UPPER_TRIANGULAR, Property.LOWER_TRIANGULAR}:
            _declare_fact(env, said, Property.INVERTIBLE, is_directive)
    elif kind == "unread" and detail == "reason":
        if not env.said_of(name, "unread"):
            env.note(name, unread=env.mark("reason", "sentence"))
    elif kind == "unread":
        if detail != "restriction" or env.is_declared(name):
            for key in keys:
                env.note(key, unread=env.mark(str(detail)))
    elif kind == "confined":
        for key in (key for key in keys if not env.said_of(key, "confined") or not detail):
            env.note(key, confined=env.mark(str(detail) or "confined"))
    elif kind == "named":
        env.note(name, named=env.mark("named"))
    elif kind == "aspect":
        env.note(name, aspect=detail)
    elif kind == "depends":
        _declare_dependence(env, subject, name, second)
    elif kind == "conjugating":
        env.note(name, conjugating=env.mark(str(detail), extent))
    elif kind == "field":
        if detail != "implied" or not env.said_of(name, "field"):
            env.note(
                name, field=env.mark(str(detail), "section" if extent == "lasting" else extent)
            )
    elif kind == "constant":
        scope.constants.update(filter(None, (name, template_of(subject))))
        scope.depends.pop(name, None)
        env.note(name, random=None)
    elif kind in ("independent", "uncorrelated") and second:
        env.independent[name, second] = kind, env.mark("" if is_directive else str(detail), extent)
    elif kind == "smaller" and other is not None:
        smaller, larger = read_size(subject), read_size(other)
        if smaller and larger and extent == "lasting":
            order = SizeOrder(smaller, larger, detail == "strict")
            env.size_orders[smaller.letters | larger.letters] = order
    elif kind == "rank":
        nodes = (subject, other) if other else (subject,)
        env.add(
            Hypothesis("rank", nodes, env.place, None, extent, _support(env, said, is_directive))
        )
        is_full = other is not None and read_size(other) in (scope.shape_of(subject) or ())
        if is_full and env.said_of(name, "unread") == "rank":
            env.note(name, unread=None)
    elif kind == "random":
        mark_random(env, subject, "" if conditional else str(detail))
    elif kind in ("mean", "covariance"):
        nodes = (subject, other) if other else (subject,)
        moment = Hypothesis("mean" if kind == "mean" else "covariance", nodes, env.place)
        state_moment(env, moment._replace(extent=extent, conditional=conditional))


def _declare_perpendicular(env: Environment, said: Said, other: Node, is_directive: bool) -> None:
    subject = said.declaration.subject
    names = names_of(subject, other)
    shapes = [env.scope.shape_of(node) for node in names.values()]
    is_random = any(env.binding(name).random is not None for name in names)
    if is_random or not all(shape and shape.is_vector for shape in shapes):
        for name in names:
            env.note(name, unread=env.mark("perpendicular"))
        return
    inner = spanning("product", "", transposed(subject), spanning("group", "(", other))
    extent = "section" if said.extent == "lasting" else said.extent
    support = _support(env, said, is_directive)
    env.add(Hypothesis("premise", (inner, zero_at(inner)), env.place, None, extent, support))


def _declare_gradient(env: Environment, subject: Node, slope: Node) -> None:
    """A lone ∇ₓ is of "the loss"."""
    if slope.kind == "sub":
        if env.loss is None:
            return
        slope = Node("product", "", (slope, env.loss), slope.start, slope.end)
    define(env, Hypothesis("definition", (subject, slope), env.place))


def _declare_equal(env: Environment, said: Said, value: Node) -> None:
    """Words that claim an equation, or deny it, settle nothing."""
    if said.stance not in (*GRANTING, "stated"):
        return
    subject = said.declaration.subject
    equation = Hypothesis("premise", (subject, value), env.place, None, said.extent, "supposed")
    if name_of(subject):
        define(env, equation._replace(kind="definition"))
    else:
        assume(env, equation)


def _declare_dependence(env: Environment, subject: Node, name: str, source: str | None) -> None:
    if source != name and env.definition_of(name) is None and name not in env.scope.constants:
        env.scope.depend(subject, None if source is None else [source])


def _support(env: Environment, said: Said, is_directive: bool) -> Support:
    if is_directive:
        return "given"
    if said.stance in GRANTING:
        return "supposed"
    return "unproved" if is_claimed(env, said.declaration.subject, said.stance) else "given"


def is_claimed(env: Environment, subject: Node, stance: str) -> bool:
    """Whether to say a property of the subject is to claim it, and not to declare it."""
    if stance in (*GRANTING, "denied"):
        return False
    name = name_of(_bare(env, subject))
    is_determined = name is None or env.definition_of(name) is not None
    return stance in ("asserted", "announced") or (is_determined and subject.kind != "list")


def _bare(env: Environment, subject: Node) -> Node:
    """Returns K for the K(θ) that the text introduces: what is said of one is said of the other."""
    call = call_of(subject)
    is_own = call and env.scope.arguments.get(call[0].text) == subject.parts[1]
    return subject.parts[0] if is_own else subject


def _declare_fact(env: Environment, said: Said, value: Property, is_directive: bool) -> None:
    subject, extent = _bare(env, said.declaration.subject), said.extent
    support, is_denied = _support(env, said, is_directive), said.declaration.kind == "denied"
    if support == "unproved" and env.place.statement and extent == "lasting":
        extent = "statement"
    fact = Hypothesis(
        "denied" if is_denied else "fact", (subject,), env.place, value, extent, support
    )
    fact = fact._replace(special=not is_directive and env.is_open(name_of(subject) or ""))
    env.add(fact._replace(detail=OF_COVARIANCE) if said.declaration.other else fact)
    name = name_of(subject)
    if name is None or is_denied:
        return
    if value in (Property.POSITIVE, Property.NONNEGATIVE):
        env.scope.signed.add(name)
    if (
        name in env.scope.arguments
        and value in _BUILT
        and env.scope.meanings.get(name) != "definite"
    ):
        env.scope.meanings[name] = _BUILT[value]
        env.scope.declare_square(subject)
    shape = env.scope.shape_of(subject)
    if value in SQUARE_PROPERTIES and shape and not (shape.is_square or env.is_declared(name)):
        env.scope.forget(subject)
    if value in SQUARE_PROPERTIES and is_capital(name) and not env.scope.is_declared(subject):
        env.scope.declare_square(subject)
    if extent == "lasting" and not env.is_declared(name):
        mark_declared(env, subject, how="directive" if is_directive else "text")


def _declare_label(env: Environment, label: Node, count: Node | None) -> None:
    """y ∈ {1, …, K} makes y an index, and y_i ∈ {1, …, K} a family of class labels."""
    name, size = template_of(label) or name_of(label), count and read_size(count)
    if name and size:
        env.scope.indices[name] = size
        env.scope.sizes |= size.letters


def _declare_index(env: Environment, statement: Statement) -> None:
    if len(statement.sides) != 2:
        return
    index, values = (side.node for side in statement.sides)
    if statement.role != "range":
        if index and values and statement.relations[0].kind == "in" and values.text == "{":
            _declare_label(env, index, count_of(values))
        return
    if index is not None and values is not None:
        while values.kind == "group":
            values = values.parts[0]
        items = items_of(values)
        for letter in filter(name_of, subjects_of(index)):
            env.scope.index(letter, read_size(items[-1]) if items[0].text == "1" else None)
