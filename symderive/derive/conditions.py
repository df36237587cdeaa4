"""What a derivation assumes, said once and in the plainest way."""

from __future__ import annotations

from collections.abc import Sequence

from symderive import terms as t
from symderive.derive.lines import Worked
from symderive.derive.monomials import links
from symderive.derive.signs import Signs
from symderive.terms import Claim, Curvature, Fact, Property, Term

Assumed = Fact | Claim | Curvature | str
_IMPLIED_BY = {
    Property.NONZERO: Property.POSITIVE,
    Property.NONNEGATIVE: Property.POSITIVE,
    Property.POSITIVE_SEMIDEFINITE: Property.POSITIVE_DEFINITE,
    Property.INVERTIBLE: Property.POSITIVE_DEFINITE,
}


def with_conditions(worked: Worked, more: Sequence[Fact] = ()) -> Worked:
    facts = worked.context.facts
    signs = Signs(facts)
    stated: list[Assumed] = [fact for value in worked.results for fact in conditions(value, facts)]
    for item in (*worked.assumes, *more):
        stated += _plainly(item, signs) if isinstance(item, Fact) else [item]
    stated = [_strengthened(item, stated) for item in stated]
    distinct = {
        (signs.algebra.atom_key(item.term), item.property) if isinstance(item, Fact) else item: item
        for item in reversed(stated)
    }
    kept = [item for item in dict.fromkeys(stated) if item in distinct.values()]
    known = [*kept, *facts]
    return worked.changed(assumes=tuple(item for item in kept if not _is_implied(item, known)))


def conditions(value: Term, facts: Sequence[Fact]) -> list[Fact]:
    """What the inverses and quotients in a solution need."""
    signs = Signs(facts)
    inverted = [
        t.children(part)[-1]
        for part in t.subterms(value)
        if isinstance(part, t.Inverse | t.Quotient) and t.children(part)[-1].shape.is_square
    ]
    return [fact for matrix in inverted for fact in for_inverse(matrix, signs)]


def for_inverse(matrix: Term, signs: Signs) -> list[Fact]:
    """The conditions on which there is an inverse, such as a factor's rank."""
    monomial = signs.algebra.monomial(matrix)
    needs = [_nonzero(base) for base, _ in monomial.scalars if not signs.is_positive(base)]
    word = monomial.factors
    if not word or (len(word) == 1 and signs.is_positive(word[0])):
        return needs
    is_gram = len(word) in (2, 3) and signs.word(word) == ()
    if not is_gram or not all(map(signs.is_positive, word[1:-1])):
        return [*needs, Fact(t.product(*word), Property.INVERTIBLE)]
    if isinstance(word[0], t.Transpose):
        return [*needs, Fact(word[-1], Property.FULL_COLUMN_RANK)]
    return [*needs, Fact(word[0], Property.FULL_ROW_RANK)]


def _nonzero(scalar: Term) -> Fact:
    match scalar, links(scalar):
        case t.Determinant(matrix), _:
            return Fact(matrix, Property.INVERTIBLE)
        case t.Norm(operand), _:
            return Fact(operand, Property.NONZERO)
        case _, [t.Transpose(row), column] if row == column:
            return Fact(column, Property.NONZERO)
    return Fact(scalar, Property.NONZERO)


def _plainly(fact: Fact, signs: Signs) -> list[Fact]:
    is_scalar = fact.term.shape.is_scalar
    if fact.property == Property.INVERTIBLE or (is_scalar and fact.property == Property.NONZERO):
        return for_inverse(fact.term, signs)
    if is_scalar and fact.property in (Property.POSITIVE, Property.POSITIVE_DEFINITE):
        return [] if signs.is_positive(fact.term) else [Fact(fact.term, Property.POSITIVE)]
    is_plain = fact.property == Property.NONNEGATIVE and signs.nonnegative(fact.term) == ()
    return [] if is_plain else [fact]


def _strengthened(item: Assumed, items: Sequence[Assumed]) -> Assumed:
    if not isinstance(item, Fact) or item.property != Property.NONNEGATIVE:
        return item
    is_strict = item.term.shape.is_scalar and Fact(item.term, Property.NONZERO) in items
    return Fact(item.term, Property.POSITIVE) if is_strict else item


def _is_implied(item: Assumed, items: Sequence[Assumed]) -> bool:
    if not isinstance(item, Fact):
        return False
    stronger = [Fact(item.term, _IMPLIED_BY[item.property])] if item.property in _IMPLIED_BY else []
    if isinstance(item.term, t.Entry) and item.property in (Property.POSITIVE, Property.NONZERO):
        stronger.append(Fact(item.term.operand, item.property))
    return any(fact in items for fact in stronger)
