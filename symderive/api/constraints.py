"""The constraints of an optimum, as pairs of sides with the relation between them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from symderive.errors import SymderiveError
from symderive.latex.syntax.layout import split_formula
from symderive.latex.syntax.statements import Statement
from symderive.latex.tokens.lexer import tokenize
from symderive.terms import Claim, Relation, Term, claim_of

_TYPED = {"<=": r"\le ", ">=": r"\ge "}


def links_of(item: Any) -> Iterator[tuple[Any, Relation]]:
    """Yields each comparison as an equation between its sides, with the relation that it has."""
    if getattr(item, "is_Relational", False) and item.rel_op in tuple(Relation):
        yield (item.lhs, item.rhs), Relation(item.rel_op)
        return
    if getattr(item, "rel_op", "") == "!=":
        raise SymderiveError(f"a constraint is an equation or an inequality, not {item}")
    text = re.sub("[<>]=", lambda sign: _TYPED[sign[0]], item) if isinstance(item, str) else ""
    statements = [x for x in split_formula(tokenize(text)) if isinstance(x, Statement)]
    if all(sign.kind == "=" for one in statements for sign in one.relations):
        yield item, Relation.EQUAL
        return
    for statement in (one for one in statements if one.relations and one.role != "range"):
        sides = [text[side.start : side.end] for side in statement.sides]
        for sign, left, right in zip(statement.relations, sides, sides[1:], strict=False):
            if sign.kind not in tuple(Relation) or not (left and right):
                raise SymderiveError(f"a constraint is an equation or an inequality, not {item}")
            yield (left, right), Relation(sign.kind)


def related(left: Term, relation: Relation, right: Term) -> Claim:
    """Between vectors, the curly signs compare entries."""
    if relation.is_semidefinite and left.shape.is_vector:
        relation = Relation("<>"[relation.descends] + "=" * (not relation.is_strict))
    return claim_of(left, relation, right)
