"""The moments of a random vector's parts, from a mean or covariance that is written in blocks."""

from __future__ import annotations

from collections.abc import Iterator

from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.trees import unwrapped
from symderive.latex.syntax.names import name_of
from symderive.latex.syntax.tree import Node, spanning


def moments_of_parts(env: Environment, name: str) -> Iterator[Hypothesis]:
    """`name` has just been written out. It is the vector, or one of its moments."""
    said = env.said_about(key for key in env.about if env.binding(key).random is not None)
    for moment in said:
        names = [name_of(node) for node in moment.nodes]
        if moment.kind not in ("mean", "covariance") or len(names) < 2 or name not in names:
            continue
        vector, blocks = (_rows(env, one) for one in names)
        parts = [row[0] for row in vector if len(row) == 1 and name_of(row[0])]
        width = 1 if moment.kind == "mean" else len(parts)
        if len(parts) != len(vector) or list(map(len, blocks)) != [width] * len(parts):
            continue
        for part, row in zip(parts, blocks, strict=True):
            for other, block in zip([part] if width == 1 else parts, row, strict=True):
                if other is part:
                    yield moment._replace(nodes=(part, block))
                else:
                    yield moment._replace(kind="premise", nodes=(_covariance(part, other), block))


def _rows(env: Environment, name: str | None) -> list[tuple[Node, ...]]:
    definition = env.definition_of(name)
    value = unwrapped(definition.nodes[1]) if definition else None
    return [row.parts for row in value.parts] if value and value.kind == "matrix" else []


def _covariance(one: Node, other: Node) -> Node:
    operator = Node("operator", "Cov", (), one.start, one.start)
    return spanning(
        "product", "", operator, spanning("group", "(", spanning("list", ",", one, other))
    )
