"""Minima and maxima over one variable or several, with their constraints."""

from __future__ import annotations

from typing import cast

from symderive import terms as t
from symderive.latex.elaborate.attempt import SCALAR_KIND, Attempt, Misfit, Value, kind_of, outside
from symderive.latex.elaborate.clues import clues_in, letters_in
from symderive.latex.elaborate.constants import is_zero, zero_like
from symderive.latex.syntax.feasible import Feasible, feasible_set, is_square_of_name
from symderive.latex.syntax.names import letter_in, name_of, spelt, whole_names
from symderive.latex.syntax.spaces import read_space
from symderive.latex.syntax.tree import Node, Unreadable
from symderive.terms import Relation, Symbol, Term
from symderive.terms.optima import OptimumKind

# Under a minimum, `k ≥ 1` runs over whole numbers.
_COUNTERS = frozenset("ijkmn")


def optimum_of(at: Attempt, name: str, under: Node | None, objective: Node) -> Value:
    kind = cast(OptimumKind, name)
    if under is None:
        raise Unreadable(f"this {kind} does not say what it is taken over")
    feasible = feasible_set(under, whole_names(objective))
    for item in feasible.variables:
        is_counted = item.text in _COUNTERS and feasible.conditions and not feasible.spaces
        if letter_in(item) in at.indexing.letters or is_counted:
            raise outside(f"{kind} over an index", under)
    body = at.value(objective, SCALAR_KIND)
    if not body.shape.is_scalar:
        raise Misfit(f"the objective of {kind} is a number, not {{}}", body)
    variables = [_variable(at, item, feasible) for item in feasible.variables]
    constraints = [_constraint(at, one, body.term) for one in feasible.conditions]
    term = body.term
    for place, item in enumerate(feasible.variables):
        if is_square_of_name(item):
            variables[place], term = _in_the_square(variables[place], term, constraints)
    symbols = [cast(Symbol, variable.term) for variable in variables]
    if not kind.startswith("arg"):
        return Value(t.optimum(kind, symbols, term, constraints), body.shape)
    if variables[1:]:
        if not all(variable.shape.is_scalar for variable in variables):
            raise outside(f"{kind} over several arrays", under)
        return Value(t.optimum(kind, symbols, term, constraints), t.Shape.of(1, len(symbols)))
    return Value(t.optimum(kind, symbols, term, constraints), variables[0].shape)


def _variable(at: Attempt, item: Node, feasible: Feasible) -> Value:
    written = item.parts[0] if is_square_of_name(item) else item
    variable = at.value(written)
    if not isinstance(variable.term, Symbol) or (
        written is not item and not variable.shape.is_scalar
    ):
        raise outside(f"an optimum over {spelt(item)}", item)
    for member, space in feasible.spaces:
        if (shape := read_space(space)) is None or member not in feasible.variables:
            raise outside(f"an optimum over {spelt(space)}", space)
        if member == item:
            at.same_shape(variable, Value(variable.term, shape), "{} is not {}")
    at.varied[variable.term.name] = written
    return variable


def _in_the_square(root: Value, body: Term, constraints: list[Term]) -> tuple[Value, Term]:
    """σ² becomes a positive variable of its own, with σ for its root."""
    symbol = cast(Symbol, root.term)
    square, whole = t.Power(symbol, t.number(2)), Symbol(symbol.name + "^{2}")

    def changed(term: Term) -> Term:
        return t.At(t.rename(term, square, whole), symbol, t.Apply("sqrt", whole))

    constraints[:] = [t.rename(one, square, whole) for one in constraints]
    if any(symbol.name in t.free_names(one) for one in constraints):
        raise Unreadable(f"a constraint holds {symbol.name} apart from its square")
    if (positive := t.Constraint(whole, Relation.ABOVE, t.number(0))) not in constraints:
        constraints.append(positive)
    return Value(whole, root.shape), changed(body)


def _constraint(at: Attempt, condition: Node, body: Term) -> Term:
    """An index that only the constraint holds makes it one for each value."""
    order = (1, 0) if condition.parts[0].kind == "number" else (0, 1)
    first = at.value(condition.parts[order[0]])
    second = at.value(condition.parts[order[1]], kind_of(first.shape))
    relation = None if condition.text == "!=" else Relation(condition.text)
    if relation and relation.is_semidefinite and first.shape.is_vector:
        # Between vectors, the curly signs compare entries.
        relation = Relation(("<", ">")[relation.descends] + "=" * (not relation.is_strict))
    elif relation not in (None, Relation.EQUAL) and not first.shape.is_vector:
        if relation and relation.is_semidefinite:
            at.square(first, "the semidefinite order")
        else:
            at.presume(f"{spelt(condition)} compares the matrices entry by entry")
    second = _like(second, first, relation)
    at.same_shape(first, second, "a constraint cannot compare {} with {}")
    left, right = ((first, second)[place].term for place in order)
    constraint: Term = t.Constraint(left, relation, right)
    for index in sorted(t.free_indices(constraint) - t.free_indices(body)):
        if index.name not in at.bound and not _is_free_elsewhere(at, index.name, condition):
            constraint = t.ProductOver(index, constraint)
    return constraint


def _like(bound: Value, model: Value, relation: Relation | None) -> Value:
    """A number bounds each entry of a vector."""
    if is_zero(bound):
        return zero_like(bound, model.shape)
    is_order = relation not in (None, Relation.EQUAL)
    if is_order and model.shape.is_vector and not model.shape.is_scalar and bound.shape.is_scalar:
        return Value(t.Product(bound.term, t.Ones(model.shape)), model.shape)
    return bound


def _is_free_elsewhere(at: Attempt, letter: str, condition: Node) -> bool:
    others = [side for side in at.sides if not any(x is condition.parts[0] for x in side.walk())]
    return any(
        letter in letters_in(side) and ("summed", letter) not in clues_in(side)
        for side in others
        if name_of(side) or side.parts
    )
