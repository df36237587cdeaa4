"""Other problems with the same solutions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from symderive import terms as t
from symderive.kernel.optimality.programs import (
    Hypothesis,
    Obligation,
    Point,
    Program,
    at,
    conditions_of,
    names_of,
    placed,
)
from symderive.terms import Equation, Fact, Property, Symbol, Term, free_names

_ENTRYWISE = (Property.POSITIVE, Property.NONNEGATIVE, Property.BINARY, Property.SIGN)
_DEFINITE = (Property.POSITIVE, Property.POSITIVE_DEFINITE)


class Change(NamedTuple):
    """If the obligations are met and `point` solves `program`, so does the original point.

    No further change is worth trying after one that `is_last`.
    """

    program: Program
    point: Point
    obligations: tuple[Obligation, ...] = ()
    is_last: bool = False


def rescalings(program: Program) -> Iterator[tuple[Program, tuple[Obligation, ...]]]:
    """Squares keep the order of what is not negative, and logarithms of what is positive."""
    objective = program.objective
    varying = [part for part in t.subterms(objective) if program.names & free_names(part)]
    squared = {part.base for part in varying if isinstance(part, t.Power)}
    is_root = any(
        (t.is_euclidean(part) and part not in squared)
        or (isinstance(part, t.Apply) and part.function == "sqrt")
        for part in varying
    )
    if is_root and not isinstance(objective, t.Add):
        sign = Obligation(Fact(objective, Property.NONNEGATIVE), program.inside)
        yield program._replace(objective=_square(objective)), (sign,)
    is_product = any(
        isinstance(part, t.ProductOver | t.GaussianDensity)
        or (isinstance(part, t.Apply) and part.function == "exp")
        or (isinstance(part, t.Power) and t.rational(part.exponent) is None)
        for part in varying
    )
    if is_product and not isinstance(objective, t.Add | t.SumOver | t.Negate):
        sign = Obligation(Fact(objective, Property.POSITIVE), program.inside)
        yield program._replace(objective=t.Apply("log", objective)), (sign,)


def _square(term: Term) -> Term:
    match term:
        case t.Apply("sqrt", inside):
            return inside
        case t.Quotient() | t.Product() if all(x.shape.is_scalar for x in t.children(term)):
            return t.map_children(term, _square)
    return t.Power(term, t.number(2))


def changes(program: Program, point: Point) -> Iterator[Change]:
    for other, obligations in rescalings(program):
        yield Change(other, point, obligations)
    for variable in program.variables:
        stated = (Fact(variable, kind) for kind in _DEFINITE[not variable.shape.is_scalar :])
        sign = next((fact for fact in stated if fact in program.constraints), None)
        if sign and _is_divided_by(program.objective, variable):
            yield _inverted(program, point, variable, sign)
    if (one := _one_entry(program, point)) is not None:
        yield one


def in_turn(program: Program, point: Point) -> Iterator[tuple[Change, Change]]:
    """A value that is the best for one variable whatever the others are may be fixed first."""
    for variable in program.variables if program.variables[1:] else ():
        others = tuple(one for one in program.variables if one != variable)
        own = tuple(one for one in program.constraints if variable.name in names_of(one))
        rest = tuple(one for one in program.constraints if one not in own)
        if all(names_of(one) & program.names == {variable.name} for one in own):
            fixed = {variable: point[variable]}
            first = program._replace(variables=(variable,), constraints=own).given(rest)
            then = Program(program.sense, others, program.value_at(fixed), rest, program.context)
            inside = tuple(Obligation(need, first.context) for need in first.domain_at(fixed))
            later = {one: point[one] for one in others}
            yield Change(first, fixed, inside, is_last=True), Change(then, later)


def relaxed(program: Program, point: Point, bound: Term, dropped: Hypothesis | None) -> Change:
    """A bound on the objective that is exact at the point may be optimised over a larger set.

    With a Lagrangian for the bound, this is why the KKT conditions suffice.
    """
    kept = tuple(one for one in program.constraints if one != dropped)
    other = program._replace(objective=bound, constraints=kept)
    known = set(conditions_of(program.objective))
    exact = Equation(program.value_at(point), other.value_at(point))
    obligations = (
        Obligation(program.no_better(program.objective, bound), program.inside),
        Obligation(exact, program.context),
        *(Obligation(need, program.context) for need in other.domain_at(point)),
        *(Obligation(need, program.inside) for need in conditions_of(bound) if need not in known),
    )
    return Change(other, point, obligations, is_last=True)


def _is_divided_by(term: Term, variable: Symbol) -> bool:
    kinds = t.Quotient | t.Inverse | t.GaussianDensity
    below = (t.children(part)[-1] for part in t.subterms(term) if isinstance(part, kinds))
    return any(variable.name in free_names(one) for one in below)


def _inverted(program: Program, point: Point, variable: Symbol, sign: Fact) -> Change:
    """Inversion takes the positive numbers, and the positive definite matrices, onto themselves."""
    change = {variable: t.Inverse(variable)}
    rest = [placed(one, change) for one in program.constraints if one != sign]
    objective = t.rename(at(program.objective, change), t.Inverse(t.Inverse(variable)), variable)
    other = program._replace(objective=objective, constraints=(sign, *rest))
    return Change(other, {**point, variable: t.Inverse(point[variable])}, is_last=True)


class _Coupled(Exception):
    """The term mixes the entries of a vector."""


def _entry(term: Term, shape: t.Shape) -> Term:
    """Returns one entry of an entrywise term, with scalars for its vectors."""
    if term.shape.is_scalar:
        if any(not part.shape.is_scalar for part in t.subterms(term)):
            raise _Coupled
        return term
    match term:
        case _ if term.shape != shape:
            raise _Coupled
        case Symbol(name, _, ()):
            return Symbol(name)
        case t.Ones() | t.Zero():
            return t.number(int(isinstance(term, t.Ones)))
        case t.Hadamard(left, right):
            return t.Product(_entry(left, shape), _entry(right, shape))
        case t.HadamardPower(base, exponent):
            return t.Power(_entry(base, shape), _entry(exponent, shape))
        case t.Add() | t.Negate() | t.Product() | t.Quotient() | t.Apply():
            return t.map_children(term, lambda child: _entry(child, shape))
    raise _Coupled


def _summand(term: Term, shape: t.Shape) -> Term:
    """Returns what one entry adds to a sum over the entries."""
    match term:
        case t.Add() | t.Negate():
            return t.map_children(term, lambda child: _summand(child, shape))
        case t.Norm(inside, "1") if inside.shape == shape:
            return t.Apply("abs", _entry(inside, shape))
        case t.Power(t.Norm(inside) as norm, power) if (
            t.is_euclidean(norm) and inside.shape == shape
        ):
            if t.rational(power) == 2:
                return t.Power(_entry(inside, shape), power)
        case t.Inner(left, right) | t.Product(t.Transpose(left), right) if left.shape == shape:
            return t.Product(_entry(left, shape), _entry(right, shape))
        case t.Product(weight, rest) if weight.shape.is_scalar:
            return t.Product(_entry(weight, shape), _summand(rest, shape))
        case t.Quotient(top, bottom):
            return t.Quotient(_summand(top, shape), _entry(bottom, shape))
    raise _Coupled


def _entrywise(hypothesis: Hypothesis, shape: t.Shape) -> Hypothesis:
    if isinstance(hypothesis, Fact):
        if not (hypothesis.term.shape.is_scalar or hypothesis.property in _ENTRYWISE):
            raise _Coupled
        return hypothesis.changed(term=_entry(hypothesis.term, shape))
    return hypothesis.mapped(lambda side: _entry(side, shape))


def one_entry(program: Program) -> Program | None:
    """A sum over a vector's entries, each confined alone, is least where each of its terms is."""
    (variable, *others), context = program.variables, program.context
    shape = variable.shape
    if others or shape.is_scalar or not shape.is_vector or context.randoms:
        return None
    known: list[Hypothesis] = []
    stated: tuple[Hypothesis, ...] = (*context.facts, *context.bounds)
    for hypothesis in stated:
        try:
            known.append(_entrywise(hypothesis, shape))
        except _Coupled:
            continue
    try:
        constraints = tuple(_entrywise(one, shape) for one in program.constraints)
        objective = _summand(program.objective, shape)
    except _Coupled:
        return None
    entry = Program(program.sense, (Symbol(variable.name),), objective, constraints, t.Context())
    return entry.given(known)


def _one_entry(program: Program, point: Point) -> Change | None:
    if (entry := one_entry(program)) is None:
        return None
    variable = program.variables[0]
    try:
        return Change(entry, {entry.variables[0]: _entry(point[variable], variable.shape)})
    except _Coupled:
        return None
