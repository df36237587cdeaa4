"""Functions of which nothing is known but the name, and the shape that their values have."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from symderive import terms as t
from symderive.latex.elaborate.attempt import (
    COLUMN,
    MARGIN,
    MATRIX,
    SCALAR_KIND,
    Attempt,
    Entity,
    Value,
    kind_of,
    outside,
)
from symderive.latex.elaborate.compounds import blanked, hidden_indices, indices_in
from symderive.latex.elaborate.guessing import SHAPE, declared_shape
from symderive.latex.elaborate.positions import index_value
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.elaborate.symbols import Member, member_of
from symderive.latex.syntax.names import (
    is_bold,
    is_capital,
    is_density,
    is_family,
    spelt,
    stem,
    undecorated,
)
from symderive.latex.syntax.tree import Node

# Capitals that name a matrix more often than a function with numbers for values.
_MATRIX_LETTERS = frozenset([*"ABCDIKMUWXY", "\\Sigma", "\\Lambda"])
_VALUES = ("the value of a capital with an argument", "values")
_LIKE_ARGUMENT = "of its argument's shape"


def declared_values(at: Attempt, head: Node) -> t.Shape | None:
    name = spelt(head)
    is_rate = name.startswith(("\\dot", "\\ddot"))
    return declared_shape(at, name, head) or (
        at.scope.shapes.get(undecorated(name)) if is_rate else None
    )


def call_template(head: Node, bracket: Node, member: Member | None = None) -> str:
    if "#" in head.text:
        return head.text
    numbers = count(len(member.slots) + 1 if member else 1)

    def numbered(node: Node) -> Node:
        if node.kind in ("list", "relation"):
            return Node(node.kind, node.text, tuple(map(numbered, node.parts)))
        return node if is_family(node) else Node("name", f"#{next(numbers)}")

    inside = spelt(numbered(bracket.parts[0]))
    if next(numbers) > 10:
        raise outside("a function of more than nine arguments", head)
    return f"{member.template if member else spelt(head)}({inside})"


def is_named_function(name: str) -> bool:
    """A word, or the letter of a special function: neither is a name for just any function."""
    word = stem(name.partition("(")[0])
    return len(word) > 2 and word.isalpha() or word in ("\\Gamma", "\\Phi", "\\zeta")


def arbitrary(
    at: Attempt, head: Node, bracket: Node, arguments: Sequence[Value], wanted: str
) -> Value:
    """A function of which nothing is known but its name."""
    member = member_of(head) if head.parts else None
    if head.parts and (hidden := hidden_indices(at, head)):
        member = Member(blanked(head, hidden), tuple(hidden))
        at.doubt(f"{spelt(head)} is read as a family of its own", GuessKind.TIE)
    elif member and not indices_in(at, *member.slots):
        member = None
    counted = set(at.counted)
    places = [
        index_value(at, spelt(slot)).term if slot.kind in ("name", "sup") else at.value(slot).term
        for slot in (member.slots if member else ())
    ]
    at.counted = counted
    template = call_template(head, bracket, member)
    at.heads[template] = head
    if is_named_function(template) and spelt(head) not in at.scope.functions:
        at.doubt(f"{spelt(head)} is read as an arbitrary function, and may be a particular one")
    if spelt(head) in at.scope.functions:
        at.arbitrary.add(template)
    kinds = [kind_of(argument.shape) for argument in arguments]
    key = f"{template} of {', '.join(kinds)}"
    if declared := declared_values(at, head):
        shape = declared
    elif (answer := at.choose(key, SHAPE, _returns(at, head, kinds, wanted))) == _LIKE_ARGUMENT:
        shape = arguments[0].shape
    else:
        shape = at.entities.setdefault(key, Entity(at.shaped(answer), head)).shape
    terms = (*places, *(argument.term for argument in arguments))
    value = t.Call(template, terms, (), None, shape)
    is_of_numbers = kinds == [SCALAR_KIND] * len(terms)
    stated = at.scope.meanings.get(spelt(head), "") if is_of_numbers else ""
    return Value(_with_symmetry(value, stated), shape)


def _with_symmetry(value: t.Call, stated: str) -> t.Call:
    """A matrix that is symmetric wherever it is taken is built so, and its derivatives are too."""
    if stated not in ("symmetric", "definite"):
        return value
    points = tuple(
        t.Symbol("\\underline{u}" + "'" * k, t.SCALAR) for k, _ in enumerate(value.arguments)
    )
    half = value.changed(arguments=points)
    pair = half, t.Transpose(half)
    body = t.Add(pair) if stated == "symmetric" else t.Product(*pair)
    return t.Call(value.name, value.arguments, points, body, value.returns)


def _returns(at: Attempt, head: Node, kinds: list[str], wanted: str) -> dict[str, float]:
    name = spelt(head)
    options = {SCALAR_KIND: 0.0, COLUMN: 1.0, MATRIX: 1.5}
    if is_density(name):
        return {SCALAR_KIND: 0}
    if len(kinds) == 1 and kinds[0] != SCALAR_KIND:
        options[_LIKE_ARGUMENT] = 1.2
    is_inverted = at.clues.has("inverted call", name)
    if is_capital(name) and (
        at.clues.has("matrix call", name) or is_inverted and _among_arrays(at)
    ):
        wanted = MATRIX
    elif stem(name) in _MATRIX_LETTERS and at.clues.has("multiplied call", name):
        is_open = wanted in ("", SCALAR_KIND) and kinds == [SCALAR_KIND]
        if is_open and at.choose(*_VALUES, {SCALAR_KIND: 0, MATRIX: MARGIN}) == MATRIX:
            wanted = MATRIX
    if is_bold(name) or wanted not in ("", SCALAR_KIND):
        options[SCALAR_KIND] = 1.0
        options[MATRIX if is_capital(name) or wanted == MATRIX else COLUMN] = 0
    return options


def has_matrix_values(at: Attempt, head: Node) -> bool:
    """Whether K⁻¹(θ) inverts the value of K, and not the function."""
    if declared := declared_values(at, head):
        return kind_of(declared) == MATRIX
    name = spelt(head)
    is_likely = is_capital(name) and (is_bold(name) or stem(name) in _MATRIX_LETTERS)
    if is_likely and _among_arrays(at) and name not in at.scope.functions:
        at.presume(f"the values of {name} are matrices", GuessKind.SHAPE)
        return True
    return False


def _among_arrays(at: Attempt) -> bool:
    letters = at.clues.tagged("bare")
    shapes = (at.scope.shapes[name] for name in letters & at.scope.shapes.keys())
    is_declared = any(not shape.is_scalar for shape in shapes)
    return is_declared or at.clues.has("matrices") or any(map(is_bold, letters))
