"""A statement as cases, by the sign of something whose absolute value or sign it takes."""

from __future__ import annotations

from symderive import terms as t
from symderive.kernel.calculus import Calculus
from symderive.kernel.theory import Statement
from symderive.terms import Claim, Relation, Term, Trait, free_indices, free_names

_ZERO = t.number(0)
_HOLDS_AT = {">": (1,), ">=": (0, 1), "=": (0,)}


def _test_of(term: Term) -> Term | None:
    match term:
        case t.Apply("abs" | "relu" | "sign", test) | t.Norm(test) | t.Cases(test):
            return test if test.shape.is_scalar else None
    return None


def tests_in(statement: Statement) -> list[Term]:
    """Innermost first. Each is one number, with a value wherever the claim has one."""
    claim, context = statement[:2]
    sides = list(claim.mapped(Calculus(context).worked_out).sides)
    parts = [part for side in sides for part in reversed(t.subterms(side))]
    # Under an expectation a sign may vary, and an optimum's domain lies in the context.
    if any(isinstance(x, t.Optimum) or Trait.MOMENT in x.operator.traits for x in parts):
        return []
    bound = {part.bound.name for part in parts if isinstance(part, t.VariableBinder)}
    # The case that is passed over need not be defined.
    optional = {
        inner
        for part in parts
        if isinstance(part, t.Cases)
        for inner in (*t.subterms(part.then), *t.subterms(part.otherwise or part.then))
    }
    found = [_test_of(part) for part in parts if part not in optional]
    return [
        test
        for test in dict.fromkeys(found)
        if test and not free_indices(test) and free_names(test).isdisjoint(bound)
    ]


def cases_of(statement: Statement, test: Term) -> list[tuple[Statement, Claim]]:
    """Each case, and what it supposes. 0 is a case of its own if something jumps there."""
    context = statement.context
    claim = statement.claim.mapped(Calculus(context).worked_out)
    kinks = [part for side in claim.sides for part in t.subterms(side) if _test_of(part) == test]
    jumps = any(isinstance(x, t.Cases) or x.values[0] == "sign" for x in kinks)
    relations = {1: Relation.AT_LEAST, -1: Relation.AT_MOST}
    if jumps:
        relations = {1: Relation.ABOVE, -1: Relation.BELOW, 0: Relation.EQUAL}
    cases = []
    for sign, relation in relations.items():
        case = t.claim_of(test, relation, _ZERO)
        if isinstance(case, t.Equation):
            known = context.changed(premises=(*context.premises, case))
        else:
            known = context.changed(bounds=(*context.bounds, case))
        sides = [_resolved(side, test, sign) for side in claim.sides]
        resolved = t.claim_of(sides[0], claim.relation, sides[1])
        cases.append((Statement(resolved, known, statement.explicit, ordered=True), case))
    return cases


def _resolved(term: Term, test: Term, sign: int) -> Term:
    if _test_of(term) != test:
        return t.map_children(term, lambda part: _resolved(part, test, sign))
    match term:
        case t.Cases(_, relation, then, otherwise):
            chosen = then if sign in _HOLDS_AT[relation] else otherwise
            return term if chosen is None else _resolved(chosen, test, sign)
        case t.Apply("sign"):
            return t.number(sign)
        case t.Apply("relu"):
            return test if sign > 0 else _ZERO
    return t.Product(t.number(sign), test)
