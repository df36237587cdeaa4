"""Relations as users of the Python API write them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import sympy as sp

from symderive.derive.lines import Line
from symderive.errors import SymderiveError
from symderive.terms import Claim, Relation, claim_of

_OTHER_NAMES = {
    "==": "=", "le": "<=", "leq": "<=", "≤": "<=", "lt": "<", "ge": ">=", "geq": ">=", "≥": ">=",
    "gt": ">", "⪯": "preceq", "≺": "prec", "⪰": "succeq", "≻": "succ",
}  # fmt: skip
_SIGN = re.compile(r"[{}]|[<>]=?|[≤≥⪯≺⪰≻]|\\(?:[lg]eq?|[lg]t|(?:prec|succ)(?:eq)?)(?![A-Za-z])")


def relation_named(name: Any) -> Relation:
    plain = str(name).strip().removeprefix("\\")
    try:
        return Relation(_OTHER_NAMES.get(plain, plain))
    except ValueError:
        known = ", ".join(f'"{relation}"' for relation in Relation)
        raise SymderiveError(f"a relation is one of {known}, not {name!r}") from None


def inequality_parts(item: Any) -> tuple[Any, Relation, Any] | None:
    """Of a SymPy inequality, a triple (left, "<=", right), or LaTeX with one such sign."""
    if isinstance(item, sp.Ge | sp.Gt | sp.Le | sp.Lt):
        return item.lhs, relation_named(item.rel_op), item.rhs
    if isinstance(item, tuple) and len(item) == 3:
        return item[0], relation_named(item[1]), item[2]
    signs, depth = [], 0
    for found in _SIGN.finditer(item) if isinstance(item, str) else ():
        depth += (found[0] == "{") - (found[0] == "}")
        signs += [found] * (depth == 0 and found[0] != "}")
    if signs[1:]:
        raise SymderiveError(f"an inequality has two sides, but {item} has {len(signs) + 1}")
    if not signs:
        return None
    return item[: signs[0].start()], relation_named(signs[0][0]), item[signs[0].end() :]


def chained(relations: Sequence[Relation]) -> Relation:
    """How the start of a chain stands to its end."""
    bounds = [relation for relation in relations if relation is not Relation.EQUAL]
    if len({(relation.descends, relation.is_semidefinite) for relation in bounds}) > 1:
        raise SymderiveError("the chain's signs disagree, so it says nothing of its two ends")
    return max(bounds, key=lambda relation: relation.is_strict, default=Relation.EQUAL)


def last_claim(lines: Sequence[Line]) -> Claim:
    """A chain relates its start to its end."""
    start = max(place for place, line in enumerate(lines) if line.kind != "link")
    relation = chained([line.claim.relation for line in lines[start:]])
    return claim_of(lines[start].claim.left, relation, lines[-1].claim.right)


def stated_by(lines: Sequence[Line]) -> set[Claim]:
    """Each line, and what its chain says up to there."""
    claims = {line.claim for line in lines}
    for end in range(len(lines)):
        with suppress(SymderiveError):
            claims.add(last_claim(lines[: end + 1]))
    return claims
