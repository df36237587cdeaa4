"""What a derivation assumes, said once and in the plainest way."""

from __future__ import annotations

from collections.abc import Sequence

from symderive import terms as t
from symderive.derive.algebra import Algebra
from symderive.derive.lines import Worked
from symderive.derive.monomials import links
from symderive.judge.optima.showing import shown
from symderive.terms import Claim, Context, Curvature, Fact, Property, Term

Assumed = Fact | Claim | Curvature | str
_IMPLIED_BY = {
    Property.NONZERO: Property.POSITIVE,
    Property.NONNEGATIVE: Property.POSITIVE,
    Property.POSITIVE_SEMIDEFINITE: Property.POSITIVE_DEFINITE,
    Property.INVERTIBLE: Property.POSITIVE_DEFINITE,
}


def is_positive(term: Term, facts: Sequence[Fact], *, strict: bool = True) -> bool:
    """Whether the kernel proves a number positive, or a matrix positive definite."""
    kinds = (Property.NONNEGATIVE, Property.POSITIVE)
    if not term.shape.is_scalar:
        kinds = (Property.POSITIVE_SEMIDEFINITE, Property.POSITIVE_DEFINITE)
    sign = Fact(term, kinds[strict])
    return term.shape.is_square and shown(sign, Context(tuple(facts)), briefly=True) is not None


def with_conditions(worked: Worked, more: Sequence[Fact] = ()) -> Worked:
    facts = worked.context.facts
    algebra = Algebra(facts)
    stated: list[Assumed] = [fact for value in worked.results for fact in conditions(value, facts)]
    for item in (*worked.assumes, *more):
        stated += _plainly(item, facts) if isinstance(item, Fact) else [item]
    stated = [_strengthened(item, stated) for item in stated]
    distinct = {
        (algebra.atom_key(item.term), item.property) if isinstance(item, Fact) else item: item
        for item in reversed(stated)
    }
    kept = [item for item in dict.fromkeys(stated) if item in distinct.values()]
    inverses = [d.symbol for d in worked.context.definitions if isinstance(d.value, t.Inverse)]
    evident = [Fact(inverse, Property.INVERTIBLE) for inverse in inverses]
    kept = [item for item in kept if item not in evident]
    known = [*kept, *facts]
    return worked.changed(assumes=tuple(item for item in kept if not _is_implied(item, known)))


def conditions(value: Term, facts: Sequence[Fact]) -> list[Fact]:
    """What the inverses and quotients in a solution need."""
    inverted = [
        t.children(part)[-1]
        for part in t.subterms(value)
        if isinstance(part, t.Inverse | t.Quotient) and t.children(part)[-1].shape.is_square
    ]
    return [fact for matrix in inverted for fact in for_inverse(matrix, facts)]


def for_inverse(matrix: Term, facts: Sequence[Fact]) -> list[Fact]:
    """The conditions on which there is an inverse, such as a factor's rank."""
    monomial = Algebra(facts).monomial(matrix)
    needs = [_nonzero(base) for base, _ in monomial.scalars if not is_positive(base, facts)]
    word = monomial.factors
    if not word or (len(word) == 1 and is_positive(word[0], facts)):
        return needs
    is_gram = len(word) in (2, 3) and Algebra(facts).same(word[0], t.Transpose(word[-1]))
    if not is_gram or not all(is_positive(inner, facts) for inner in word[1:-1]):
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


def _plainly(fact: Fact, facts: Sequence[Fact]) -> list[Fact]:
    is_scalar = fact.term.shape.is_scalar
    if fact.property == Property.INVERTIBLE or (is_scalar and fact.property == Property.NONZERO):
        return for_inverse(fact.term, facts)
    if is_scalar and fact.property in (Property.POSITIVE, Property.POSITIVE_DEFINITE):
        return [] if is_positive(fact.term, facts) else [Fact(fact.term, Property.POSITIVE)]
    if fact.property == Property.POSITIVE_DEFINITE:
        is_multiple_of_identity = not Algebra(facts).monomial(fact.term).factors
        return [] if is_multiple_of_identity and is_positive(fact.term, facts) else [fact]
    is_plain = fact.property == Property.NONNEGATIVE and is_scalar
    is_plain = is_plain and is_positive(fact.term, facts, strict=False)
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
