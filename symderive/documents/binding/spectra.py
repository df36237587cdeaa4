"""Eigenvalues, singular values and their vectors, as parts of the factors of a decomposition."""

from __future__ import annotations

from symderive.documents.binding.entering import assume, define, mark_declared
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis, Support
from symderive.documents.prose.annotation import Said
from symderive.documents.trees import transposed
from symderive.latex.syntax.names import name_of, spelt
from symderive.latex.syntax.tree import Node, spanning
from symderive.terms import ONE, Property, Shape

# Marks a hypothesis that ties a matrix to its eigenvalues.
SPECTRAL = "spectral"
# The factor that holds each kind of thing, by its place in the decomposition.
_FACTORS = {
    "eigenvalue": ("eigen", 1),
    "eigenvector": ("eigen", 0),
    "singular value": ("singular", 1),
    "left singular vector": ("singular", 0),
    "right singular vector": ("singular", 2),
}


def _times(*factors: Node) -> Node:
    return spanning(
        "product", "", *(x if name_of(x) else spanning("group", "(", x) for x in factors)
    )


def declare_spectral(env: Environment, said: Said) -> None:
    _, member, kind, owner, _ = said.declaration
    if kind == "diagonal" and owner is not None:
        _name_diagonal(env, said, owner)
    if kind not in _FACTORS:
        return
    family, place = _FACTORS[str(kind)]
    matrix, *factors = env.decompositions.get(family, (None,))
    is_known = matrix is not None and owner in (None, matrix, *factors)
    if is_known and env.is_declared(name_of(factors[place]) or ""):
        whole = factors[place]
    elif kind == "eigenvalue" and owner is not None and (unnamed := _diagonalised(env, owner)):
        whole = unnamed
    else:
        return
    if place != 1:
        env.scope.tie(member, whole, "column")
    else:
        _name_diagonal(env, said, whole)
        if family == "singular":
            env.add(Hypothesis("fact", (member,), env.place, Property.NONNEGATIVE, said.extent))
    mark_declared(env, member)


def _name_diagonal(env: Environment, said: Said, whole: Node) -> None:
    member = said.declaration.subject
    if env.definition_of(name_of(whole)) is None:
        index = member.parts[1]
        entry = spanning("sub", "", whole, spanning("product", "", index, index))
        stated = Hypothesis("definition", (member, entry), env.place, extent=said.extent)
        define(env, stated._replace(detail=SPECTRAL))
        mark_declared(env, member)


def _diagonalised(env: Environment, matrix: Node) -> Node | None:
    """Returns the diagonal of a matrix's eigenvalues, in factors that the text does not name."""
    name, shape = name_of(matrix), env.scope.shape_of(matrix)
    if name is None or env.definition_of(name) or shape and not shape.is_square:
        return None
    basis, values = (
        Node("name", f"\\mathsf{{{letter}}}_{{{spelt(matrix)}}}", (), matrix.start, matrix.end)
        for letter in ("Q", "\\Lambda")
    )
    stated = {one.property for one in env.said_about([name]) if one.nodes == (matrix,)}
    symmetric = {Property.SYMMETRIC, Property.POSITIVE_DEFINITE, Property.POSITIVE_SEMIDEFINITE}
    minus_one = spanning("negate", "", Node("number", "1", (), matrix.end, matrix.end))
    back = transposed(basis) if stated & symmetric else spanning("sup", "", basis, minus_one)
    held = Property.ORTHOGONAL if stated & symmetric else Property.INVERTIBLE
    env.scope.declare_square(matrix)
    for factor, value in ((basis, held), (values, Property.DIAGONAL)):
        env.scope.declare(factor, env.scope.shape_of(matrix) or Shape(ONE, ONE))
        env.add(Hypothesis("fact", (factor,), env.place, value))
        mark_declared(env, factor)
    sides = matrix, _times(basis, values, back)
    env.add(Hypothesis("premise", sides, env.place, extent="section", detail=SPECTRAL))
    # With the basis in it, the premise comes into just those steps that speak of the eigenvalues.
    return spanning("group", "(", _times(back, basis, values))


def declare_eigenvector(env: Environment, said: Said, support: Support) -> None:
    _, vector, _, others, _ = said.declaration
    assert others is not None
    matrix, value = others.parts
    if support == "unproved" or env.definition_of(name_of(vector)):
        return
    env.scope.declare(value, Shape(ONE, ONE))
    mark_declared(env, value)
    extent = "section" if said.extent == "lasting" else said.extent
    sides = _times(matrix, vector), _times(value, vector)
    assume(env, Hypothesis("premise", sides, env.place, None, extent, support, detail=SPECTRAL))
