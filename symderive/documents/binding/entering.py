"""Entering definitions, premises and moments into the environment."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product

from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.binding.partitions import moments_of_parts
from symderive.documents.prose.annotation import Extent
from symderive.documents.trees import (
    applications,
    as_call,
    by_inverse,
    conditions_in,
    function_named,
    has_moment,
    is_closed,
    is_instance,
    is_zero,
    likelihood_in,
    mentions,
    names_of,
    subjects_of,
    unwrapped,
)
from symderive.judge.decide import is_readily_proved
from symderive.latex.elaborate.leibniz import is_one_slope
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure
from symderive.latex.syntax.chance import has_bar, sides_of_bar
from symderive.latex.syntax.names import call_of, name_of, spelt, stem, template_of
from symderive.latex.syntax.tree import Node, spanning
from symderive.terms import (
    Context,
    Covariance,
    Equation,
    Expectation,
    Product,
    Property,
    Relation,
    Shape,
    Symbol,
    Transpose,
    free_indices,
    free_names,
)
from symderive.terms.unify import has_unknown

_NOISE = ("\\varepsilon", "\\epsilon")


def mark_declared(
    env: Environment, node: Node, extent: Extent = "section", how: str = "text"
) -> None:
    for key in filter(None, (name_of(node), template_of(node))):
        env.note(key, node=node, declared=env.mark(how, extent))


def has_written_size(env: Environment, node: Node) -> bool:
    """A shape such as 3×1 belongs to one example, and letters are used again in the next."""
    return any((size.constant or 0) > 1 for size in env.scope.shape_of(node) or ())


def mark_random(env: Environment, subject: Node, how: str = "") -> None:
    for name in filter(None, (name_of(subject), template_of(subject))):
        env.note(name, random=(env.binding(name).random or frozenset()) | {how})
        env.scope.constants.discard(name)
        env.scope.supports.pop(name, None)


def mark_unreadable(env: Environment, *nodes: Node) -> None:
    for name in names_of(*nodes):
        env.note(name, unreadable=env.mark("a formula that could not be read may constrain it"))


def mark_confined(env: Environment, *nodes: Node) -> None:
    for name in names_of(*nodes):
        env.note(name, confined=env.mark("confined"))


def assume_bound(env: Environment, bound: Hypothesis) -> None:
    """The sign of a name is declared as a property, and the range of an index is not kept."""
    larger, smaller = bound.nodes[:: 1 if Relation(bound.detail).descends else -1]
    if is_zero(smaller) and all(map(name_of, subjects_of(larger))):
        return
    for pair in product(*map(subjects_of, bound.nodes)):
        is_index = any(
            name_of(node) in ("i", "j", *env.scope.indices) for node in pair if name_of(node)
        )
        if is_index or isinstance(read(env.scope, pair), Failure):
            mark_confined(env, *pair)
        else:
            env.add(bound._replace(nodes=pair))


def state_moment(env: Environment, moment: Hypothesis) -> None:
    """A mean with no value is zero."""
    subject, value = moment.nodes[0], moment.nodes[-1]
    mark_random(env, subject)
    env.add(moment)
    if len(moment.nodes) == 1 or not (name := name_of(value)) or stem(name) == "I":
        return
    old = env.definition_of(name)
    if old and (not env.is_near(old.place) or has_moment(old.nodes[1])):
        env.undefine(name)
    mark_declared(env, value)
    env.note(name, is_parameter=True, unread=None, named=None)
    shape = env.scope.shape_of(subject)
    if shape and env.scope.is_declared(subject) and not env.scope.is_declared(value):
        env.scope.declare(value, shape if moment.kind == "mean" else Shape(shape.rows, shape.rows))
    if moment.kind == "covariance":
        env.add(Hypothesis("fact", (value,), env.place, Property.POSITIVE_SEMIDEFINITE))


def assume(env: Environment, equation: Hypothesis) -> None:
    """Keep an equation: as a definition, a moment of a random symbol, or a premise."""
    left, right = equation.nodes
    if equation.support == "supposed" and left.kind == "binary":
        env.notations |= {spelt(left)}
    lasting = equation._replace(extent="lasting") if equation.extent == "section" else equation
    if (solved := by_inverse(left, right)) and env.definition_of(name_of(solved[0])) is None:
        define(env, lasting._replace(kind="definition", nodes=solved))
        return
    readings = read(env.scope, [left, right])
    if isinstance(readings, Failure):
        mark_unreadable(env, left, right)
        return
    env.scope.learn(readings[0])
    given = conditions_in(left)
    bars = (part for part in left.walk() if has_bar(part))
    lasting = lasting._replace(conditional=next((sides_of_bar(bar)[1] for bar in bars), ()))
    named = names_of(left).items()
    subjects = tuple(node for name, node in named if stem(name) != "E" and name not in given)
    is_plain = len(subjects) == 1 and env.definition_of(name_of(subjects[0])) is None
    is_plain &= not has_moment(right)
    match readings[0].terms[0]:
        case Expectation(Symbol()) if is_plain:
            nodes = subjects if is_zero(right) else (*subjects, right)
            state_moment(env, lasting._replace(kind="mean", nodes=nodes))
        case Covariance(Symbol() as one, other) if one == other and is_plain:
            state_moment(env, lasting._replace(kind="covariance", nodes=(*subjects, right)))
        case Expectation(Product(Symbol() as one, Transpose(other))) if (
            one == other and is_plain and _has_zero_mean(env, subjects[0])
        ):
            state_moment(env, lasting._replace(kind="covariance", nodes=(*subjects, right)))
        case _:
            env.add(equation)


def _has_zero_mean(env: Environment, subject: Node) -> bool:
    said = env.said_about(mentions(subject))
    return any(one.kind == "mean" and one.nodes == (subject,) for one in said)


def define_unreadably(env: Environment, left: Node, held: Iterable[str] = ()) -> None:
    """The name has a formula that is of no use, so it may depend on all that the formula holds."""
    left = likelihood_in(left) or left
    if (name := name_of(left)) is None:
        env.scope.define_function(left, None)
        name = function_named(left) or ""
    else:
        env.scope.depend(left, set(held) - {name})
    env.undefine(name)
    env.note(name, unreadable=env.mark("its definition could not be used"))


def define(env: Environment, definition: Hypothesis) -> None:
    (left, value), scope = definition.nodes, env.scope
    if likelihood := likelihood_in(left):
        if left.kind == "negate":
            value = spanning("negate", "", spanning("group", "(", value))
        power = Node("operator", "exp", (), value.start, value.start), spanning("group", "(", value)
        left, value = likelihood, spanning("product", "", *power)
        definition = definition._replace(nodes=(left, value))
    if (name := name_of(left)) is None:
        _define_function(env, definition)
        return
    is_passing = definition.extent in ("sentence", "nowhere")
    if is_passing and value.kind == "number":
        env.define(name, definition)
        return
    readings = read(scope, [left, value])
    if isinstance(readings, Failure) and (is_instance(value) or not is_passing):
        if not isinstance(read(scope, [value]), Failure):
            env.forget(name, left)
            readings = read(scope, [left, value])
        if isinstance(readings, Failure):
            define_unreadably(env, left, mentions(value))
    if isinstance(readings, Failure):
        return
    if _adds_noise(env, value):
        definition = definition._replace(kind="model")
    if complex_among(env, *names_of(value)):
        env.note(name, field=env.mark("implied"))
    if value.kind == "matrix" and env.binding(name).random is not None:
        # The law of the whole may say more of its parts than their moments.
        mark_unreadable(env, value)
    env.define(name, definition)
    if is_passing:
        return
    if unwrapped(value).kind == "matrix":
        for moment in list(moments_of_parts(env, name)):
            (assume if moment.kind == "premise" else state_moment)(env, moment)
    scope.depends.pop(name, None)
    if is_one_slope(value) and left.start != left.end:
        env.gradients[name] = definition
    if definition.kind == "definition":
        scope.define(left)
    scope.learn(readings[0])
    own, term = readings[0].terms[:2]
    if indices := free_indices(term) - free_indices(own):
        scope.depend(left, (index.name for index in indices))
    names = free_names(term) - scope.sizes
    is_guessed = not names.isdisjoint(dict(readings[0].learned.usages))
    is_plain = len(readings) == 1 and not any(map(has_unknown, term.shape))
    is_settled = bool(names) and all(map(env.is_declared, names)) and not is_guessed
    if is_settled and is_plain and not scope.is_declared(left):
        scope.declare(left, term.shape)
        mark_declared(env, left)


def complex_among(env: Environment, *names: str) -> str:
    fields = ((name, env.said_of(name, "field")) for name in names)
    return min((name for name, field in fields if field not in ("", "real")), default="")


def _define_function(env: Environment, definition: Hypothesis) -> None:
    left, body = definition.nodes
    if is_closed(body) and env.definition_of(function_named(left)):
        # "f(x) = 1/2" after a formula for f speaks of one x, or of another f.
        if definition.extent not in ("sentence", "nowhere"):
            define_unreadably(env, left)
        return
    parameters = names_of(*(call_of(as_call(left)) or (None, ()))[1])
    if any(name_of(head) in parameters and name_of(inside) for head, inside in applications(body)):
        # Its arguments are functions, as in ⟨p, q⟩ = ∫ p(x) q(x) dx.
        define_unreadably(env, left)
        return
    if _spells_out_norm(env, left, body):
        return
    if _misnames_argument(env, left, body, parameters):
        define_unreadably(env, left)
        return
    env.scope.define_function(left, body)
    if isinstance(readings := read(env.scope, [left, body]), Failure):
        define_unreadably(env, left)
        return
    env.scope.learn(readings[0])
    # The formula is part of the notation from here on, whatever sentence gave it.
    env.define(function_named(left) or "", definition._replace(kind="function", extent="lasting"))


def _spells_out_norm(env: Environment, left: Node, body: Node) -> bool:
    """Whether a norm is defined as what it would be read as anyway, such as the root of x · x."""
    name = function_named(left) or ""
    if not name.startswith("\\|"):
        return False
    scope = env.scope.copy()
    scope.forget(left.parts[0] if left.kind == "sup" else left)
    readings = read(scope, [left, body])
    if isinstance(readings, Failure) or not all(
        is_readily_proved(Equation(*one.terms), Context()) for one in readings
    ):
        return False
    env.undefine(name)
    env.scope.forget(left.parts[0] if left.kind == "sup" else left)
    return True


def _misnames_argument(env: Environment, left: Node, body: Node, parameters: Iterable[str]) -> bool:
    """gain(a) = x² would make all values equal. In SE(b̂) = s/√n, the b̂ is only a label."""
    held = mentions(body).union(*(one.names() for one in env.definitions_for(mentions(body))))
    is_word = (function_named(left) or "").startswith("\\mathrm")
    is_lacking = all(name == stem(name) and name not in map(stem, held) for name in parameters)
    return is_word and is_lacking and not is_closed(body)


def _adds_noise(env: Environment, value: Node) -> bool:
    """y = Xw + ε says how y arose; a loss differentiated by w holds y fixed."""
    last = name_of(unwrapped(value.parts[-1])) if value.kind == "sum" else None
    if last is None:
        return False
    # Regression also writes its errors e_i.
    is_fitted = any(term.kind == "product" for term in value.parts)
    is_error = last in ("e_{i}", "e_{j}") and is_fitted and "e" not in env.scope.meanings
    is_error &= env.definition_of(last) is None
    return env.binding(last).random is not None or stem(last) in _NOISE or is_error
