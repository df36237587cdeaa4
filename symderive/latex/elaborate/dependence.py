"""What varies under a derivative or a differential, where the formula does not spell it out.

To the kernel a symbol is constant, so ∂L/∂w would be 0 and any chain rule true. A quantity that
is differentiated by something that it is not known to hold is therefore an arbitrary function,
and so is each symbol in it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from symderive import terms as t
from symderive.latex.elaborate.attempt import Attempt
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.print.printer import latex
from symderive.terms import Term
from symderive.terms.unify import resize
from symderive.terms.walk import bound_symbols

PLAIN_D = "d is the differential"


def names_reached(term: Term, values: Mapping[str, Term]) -> set[str]:
    """The free names of the term, and of the definitions that it uses."""
    names: set[str] = set()
    pending = [term]
    while pending:
        new = t.free_names(pending.pop()) - names
        names |= new
        pending += [values[name] for name in new if name in values]
    return names


def as_function(unknown: t.Symbol | t.Call, variables: Sequence[Term]) -> Term:
    """A symbol is an argument of its own function, so that what was random stays so."""
    if isinstance(unknown, t.Call):
        return unknown.changed(arguments=(*unknown.arguments, *variables))
    spare = t.Index("", t.ONE)
    places = [t.move_indices(t.IndexValue(spare), {spare: place}) for place in unknown.positions]
    slots = range(len(places) + 1, min(len(places) + len(variables), 9) + 1)
    template = f"{unknown.name}({', '.join(f'#{slot}' for slot in slots)})"
    return t.Call(template, (*places, *variables, unknown), (), None, unknown.shape)


def as_varying(
    at: Attempt, term: Term, arguments: Mapping[str, Sequence[Term]], values: Mapping[str, Term]
) -> Term:
    """A name of `arguments` as a function of them. Beside x(t), ẋ is then its derivative."""
    if isinstance(term, t.Symbol) and term.name not in values:
        dotted = re.fullmatch(r"\\dot\{(.*)\}|(.*)'", term.name)
        plain = dotted and (dotted[1] or dotted[2])
        variables, entity = arguments.get(plain or "", ()), at.entities.get(plain or "")
        is_alike = entity and at.sizes.shape(entity.shape) == term.shape
        # A primed name that the text describes is a symbol of its own.
        is_own = term.name[-1] == "'" and term.name in {*at.scope.shapes, *at.scope.depends}
        is_rate = is_alike and not is_own and len(variables) == 1
        if plain and is_rate and variables[0].shape.is_scalar:
            at.presume(f"{term.name} is the derivative of {plain} by {latex(variables[0])}")
            return t.Derivative(as_function(term.changed(name=plain), variables), variables[0])
    if isinstance(term, t.Symbol | t.Call) and term.name in arguments:
        return as_function(term, arguments[term.name])
    return term


def _varied(term: t.Derivative) -> t.Symbol:
    return t.varied_symbol(term.variable)


def with_dependence(
    at: Attempt, terms: list[Term], sides: int, values: Mapping[str, Term]
) -> list[Term]:
    """`values` are the definitions, and the first `sides` terms are the claim."""
    found = [p for term in terms for p in t.subterms(term) if isinstance(p, t.Derivative)]
    vacuous = [one for one in found if _is_vacuous(one, values)]
    if not vacuous:
        return terms
    claim = terms[:sides]
    is_zeroed = any(isinstance(side, t.Zero) or t.rational(side) == 0 for side in claim)
    is_worked = is_zeroed or any(one not in vacuous for one in found)
    unknown = {one.body for one in vacuous if _is_name(one.body) or not is_worked}
    unknown = {body for body in unknown if not isinstance(body, t.Derivative)}
    variables = tuple(dict.fromkeys(_varied(one) for one in found))
    for one in vacuous:
        variable = latex(one.variable)
        reason = f"no formula says how {latex(one.body)} depends on {variable}"
        at.doubt(reason, GuessKind.DEPENDENCE, *t.free_names(one.body))
    fixed = {one.name for one in variables}
    fixed |= {one.name for term in terms for p in t.subterms(term) for one in bound_symbols(p)}
    everywhere: set[str] = set()
    for body in list(unknown):
        names = names_reached(body, values) - values.keys() - at.scope.constants
        parts = [p for one in (body, *_values_in([body], values)) for p in t.subterms(one)]
        is_opaque = at.clues.has("moments") or any(
            isinstance(part, t.Call) and part.name in at.heads for part in parts
        )
        if names and names.isdisjoint(fixed) and (isinstance(body, t.Symbol) or not is_opaque):
            everywhere |= names
            unknown.remove(body)

    def function(body: Term) -> Term:
        arguments = [variable for variable in variables if variable != body]
        indices = [t.IndexValue(index) for index in sorted(t.free_indices(body))]
        name = latex(body) if _is_name(body) else f"({latex(body)})"
        return t.Call(name, (*arguments, *indices), (), None, body.shape)

    def changed(term: Term) -> Term:
        if isinstance(term, t.Derivative) and term.body in unknown:
            return term.changed(body=function(term.body)) if _is_vacuous(term, values) else term
        return term

    varied = partial(as_varying, at, arguments=dict.fromkeys(everywhere, variables), values=values)

    return [resize(resize(term, _same, changed), _same, varied) for term in terms]


def _same(size: t.Size) -> t.Size:
    return size


def _is_name(term: Term) -> bool:
    """A symbol or an entry of one, even if it has been made a function of something."""
    term = term.operand if isinstance(term, t.Entry) else term
    if isinstance(term, t.Call) and term.arguments and isinstance(term.arguments[-1], t.Symbol):
        return term.name.startswith(term.arguments[-1].name + "(") and len(term.arguments) > 1
    return isinstance(term, t.Symbol)


def _is_vacuous(term: t.Derivative, values: Mapping[str, Term]) -> bool:
    variable = _varied(term)
    whole = values.get(variable.name) if variable.positions else None
    sought = {variable.name, *(t.free_names(whole) if whole else ())}
    body = term.body
    while isinstance(body, t.Derivative):
        body = body.body
    return bool(t.free_names(body)) and sought.isdisjoint(names_reached(body, values))


def with_differentials(
    at: Attempt, terms: Sequence[Term], values: Mapping[str, Term]
) -> list[Term]:
    """The symbols that vary are those that have a differential of their own."""
    operands = [
        p.operand for term in terms for p in t.subterms(term) if isinstance(p, t.Differential)
    ]
    if PLAIN_D in at.assumes and all(isinstance(operand, t.Symbol) for operand in operands):
        at.doubt(
            "dW may be the name of a gradient, and no differential", GuessKind.SCALAR_OR_OPERATOR
        )
    lone = [_bare(operand) for operand in operands]
    variables = _undefined((one for one in lone if isinstance(one, t.Symbol)), values)
    free = _undefined(t.free_symbols(*operands, *_values_in(operands, values)), values)
    free = tuple(symbol for symbol in free if symbol.name not in at.scope.constants)
    if not variables:
        called = {p for one in operands if isinstance(one, t.Call) for p in one.arguments}
        variables = tuple(symbol for symbol in free if symbol in called) or free
        if len(variables) > 1 and at.scope.constants.isdisjoint(at.entities):
            reason = "the text does not say which symbols vary; say that the others are constant"
            at.doubt(reason, GuessKind.DEPENDENCE, *(one.name for one in variables))
    if any(symbol not in variables for symbol in free):
        at.assumes[f"only {' and '.join(map(latex, variables))} may vary"] = None

    def changed(term: Term) -> Term:
        return term.changed(variables=variables) if isinstance(term, t.Differential) else term

    return [resize(term, _same, changed) for term in terms]


def _values_in(terms: Sequence[Term], values: Mapping[str, Term]) -> list[Term]:
    names = set().union(*(names_reached(term, values) for term in terms))
    return [value for name, value in values.items() if name in names]


def _bare(term: Term) -> Term:
    return _bare(term.operand) if isinstance(term, t.Transpose | t.Entry | t.Vec) else term


def _undefined(symbols: Iterable[t.Symbol], values: Mapping[str, Term]) -> tuple[t.Symbol, ...]:
    return tuple({one.name: one for one in symbols if one.name not in values}.values())
