"""Hypotheses restated as properties of a symbol, or as its moments, so it can be drawn at once."""

from __future__ import annotations

from symderive import terms
from symderive.evaluate.properties import ENTRYWISE, of_transpose
from symderive.terms import (
    Add,
    Covariance,
    Entry,
    Equation,
    Expectation,
    Fact,
    Identity,
    Index,
    Inner,
    Inverse,
    Negate,
    Norm,
    Power,
    Product,
    Property,
    Random,
    Symbol,
    Term,
    Transpose,
    Zero,
    is_euclidean,
    rational,
)


def both_ways(premise: Equation) -> tuple[tuple[Term, Term], ...]:
    return (premise.left, premise.right), (premise.right, premise.left)


def is_whole_family(symbol: Symbol) -> bool:
    """Whether the symbol stands for every member of its family, or has no family."""
    indices = {position for position in symbol.positions if isinstance(position, Index)}
    return len(indices) == len(symbol.positions)


def on_symbol(fact: Fact) -> Fact:
    """The same fact, about a symbol if it is about its transpose or about all of its entries."""
    match fact.term:
        case Transpose(operand):
            return on_symbol(Fact(operand, of_transpose(fact.property)))
        case Entry(operand, row, column) if fact.property in ENTRYWISE and row != column:
            axes = zip((row, column), operand.shape, strict=True)
            if all(p is None or (isinstance(p, Index) and p.size == size) for p, size in axes):
                return on_symbol(Fact(operand, fact.property))
    return fact


def _squared(term: Term) -> Term | None:
    """The u of uᵀu or of ‖u‖²."""
    match term:
        case Product(Transpose(a), b) | Inner(a, b) if a == b:
            return a
        case Product(a, Transpose(b)) if a == b:
            return Transpose(a)
        case Power(Norm(a) as norm, power) if is_euclidean(norm) and rational(power) == 2:
            return a
    return None


def as_fact(premise: Equation) -> Fact | None:
    for left, right in both_ways(premise):
        is_one = rational(right) == 1 or isinstance(right, Identity)
        if is_one and (factor := _squared(left)) is not None:
            unit = left.shape.is_scalar
            return Fact(factor, Property.UNIT_NORM if unit else Property.ORTHONORMAL_COLUMNS)
        match left, right:
            case Norm(a), _ if is_one and is_euclidean(left):
                return Fact(a, Property.UNIT_NORM)
            case Transpose(a), b if a == b:
                return Fact(a, Property.SYMMETRIC)
            case Transpose(a), Inverse(b) if a == b:
                return Fact(a, Property.ORTHOGONAL)
            case Product(a, b), c if a == b == c:
                return Fact(a, Property.IDEMPOTENT)
            case Power(a, power), c if a == c and rational(power) == 2:
                return Fact(a, Property.IDEMPOTENT)
    return None


def orthonormal_family(premise: Equation) -> Symbol | None:
    """The u_i of u_iᵀu_j = δ_ij."""
    for left, right in both_ways(premise):
        match left, right:
            case (
                Product(Transpose(Symbol() as a), Symbol() as b)
                | Inner(Symbol() as a, Symbol() as b),
                terms.Delta(Index() as i, Index() as j),
            ) if a.name == b.name and {a.positions, b.positions} == {(i,), (j,)} and i != j:
                return a
    return None


def uncorrelated_pair(premise: Equation) -> frozenset[str] | None:
    for left, right in both_ways(premise):
        if isinstance(right, Zero) or rational(right) == 0:
            match left:
                case Covariance(Symbol(a), Symbol(b)) | Expectation(
                    Product(Symbol(a), Symbol(b) | Transpose(Symbol(b)))
                ) if a != b:
                    return frozenset([a, b])
    return None


def _second_moment_of(term: Term) -> Term | None:
    """The u of E[uuᵀ]."""
    match term:
        case Expectation(Product(a, Transpose(b))) if a == b:
            return a
        case Expectation(Power(a, power)) if rational(power) == 2 and a.shape.is_scalar:
            return a
    return None


def with_moments(stated: Random, premises: list[Equation], randoms: frozenset[str]) -> Random:
    """Take a missing mean or covariance from the premises, or else make it a symbol of its own."""
    symbol = stated.symbol
    known = [pair for premise in premises for pair in both_ways(premise)]
    known = [(left, right) for left, right in known if not terms.free_names(right) & randoms]

    def unstated(name: str, shape: terms.Shape) -> Symbol:
        if stated.iid:
            return Symbol(name.replace("#1", "i").replace("#2", "j"), shape)
        return Symbol(name, shape, symbol.positions)

    means = [stated.mean, *(right for left, right in known if left == Expectation(symbol))]
    mean = next(filter(None, means), unstated(rf"\mathbb{{E}}[{symbol.name}]", symbol.shape))
    covariances = [stated.covariance]
    for left, right in known:
        if left == Covariance(symbol, symbol):
            covariances.append(right)
        elif (centred := _second_moment_of(left)) and _is_shift_of(centred, symbol, randoms):
            offset = terms.rename(centred, symbol, mean)
            covariances.append(terms.subtract(right, Product(offset, Transpose(offset))))
    length = symbol.shape.length
    generic = unstated(rf"\operatorname{{Cov}}({symbol.name})", terms.Shape(length, length))
    return stated.changed(mean=mean, covariance=next(filter(None, covariances), generic))


def _is_shift_of(term: Term, symbol: Symbol, randoms: frozenset[str]) -> bool:
    match term:
        case Add((first, Negate(centre))):
            return first == symbol and not terms.free_names(centre) & randoms
    return term == symbol
