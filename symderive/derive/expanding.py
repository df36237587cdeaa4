"""Multiplying out."""

from __future__ import annotations

from collections.abc import Callable

from symderive import terms as t
from symderive.derive.algebra import Algebra
from symderive.derive.monomials import Monomial, links, written, written_sum
from symderive.terms import Term, Unsupported

MOST_TERMS = 200
Opens = Callable[[Term], bool]


def every_bracket(_: Term) -> bool:
    return True


def expanded(algebra: Algebra, term: Term, opens: Opens = every_bracket) -> Term:
    return written_sum(expansion(algebra, term, opens), term.shape)


def expansion(algebra: Algebra, term: Term, opens: Opens = every_bracket) -> list[Monomial]:
    """Open the brackets for which `opens` holds, through traces and sums but not functions."""
    found: list[Monomial] = []
    for monomial in algebra.summands(term):
        choices = [[Monomial(coefficient=monomial.coefficient)]]
        for base, power in monomial.scalars:
            if power.denominator == 1 and 0 < power <= 4:
                choices += [_opened(algebra, base, opens)] * int(power)
            else:
                choices.append([Monomial(scalars=((base, power),))])
        word = [_opened(algebra, factor, opens) for factor in monomial.factors]
        words = _products(algebra, word) if word else [monomial.word]
        found += _products(algebra, [*choices, words])
    return algebra.collected(found) if algebra.collects else found


def _products(algebra: Algebra, choices: list[list[Monomial]]) -> list[Monomial]:
    products = choices[0]
    for choice in choices[1:]:
        if len(products) * len(choice) > MOST_TERMS:
            raise Unsupported(f"multiplied out, the formula has more than {MOST_TERMS} terms")
        products = [algebra.times(left, right) for left in products for right in choice]
    return products


def _opened(algebra: Algebra, atom: Term, opens: Opens) -> list[Monomial]:
    if opens(atom):
        match atom:
            case t.Add():
                return expansion(algebra, atom, opens)
            case t.Product(left) if not left.shape.is_scalar:
                return _products(algebra, [_opened(algebra, link, opens) for link in links(atom)])
            case t.Transpose(inner) | t.Trace(inner) | t.SumOver(_, inner) | t.Expectation(inner):
                parts = map(written, expansion(algebra, inner, opens))
                return [algebra.monomial(with_operand(atom, part)) for part in parts]
    return [Monomial.of(atom)]


def constants_out(algebra: Algebra, total: t.SumOver) -> Term:
    """The sum, with any terms that do not depend on its index added up apart from it."""
    parts = list(map(written, algebra.summands(total.body)))
    varying = [part for part in parts if total.index in t.free_indices(part)]
    groups = [[part] for part in parts if part not in varying] + [varying] * bool(varying)
    return t.add(*(with_operand(total, t.add(*group)) for group in groups)) if groups else total


def with_operand(operator: Term, operand: Term) -> Term:
    """The same operator of one operand, on another."""
    return t.map_children(operator, lambda _: operand)
