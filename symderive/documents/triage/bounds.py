"""Why a false inequality may be no slip: most bounds rest on what is known of their symbols."""

from __future__ import annotations

from collections.abc import Iterator

from symderive.documents.binding.contexts import free_of_definitions, reach
from symderive.documents.binding.environment import Environment
from symderive.documents.trees import shown, unstarred
from symderive.documents.triage.excuses import FORCE, Case
from symderive.latex.print.printer import latex
from symderive.latex.syntax.names import head_of
from symderive.terms import Symbol, free_names, free_symbols

# For how many sentences a declaration is surely all that is known of a symbol.
_FRESH = 12


def _said(env: Environment, symbol: Symbol, field: str) -> str:
    return env.said_of(symbol.name, field) or env.said_of(shown(symbol.name), field)


def restrictions_on(case: Case) -> Iterator[tuple[str, str]]:
    """Yields a code and a message for each symbol that the text may confine further."""
    env, context = case.env, case.setting.full
    sides = [*case.setting.claim.sides, *(x for one in context.bounds for x in one.sides)]
    names = free_of_definitions(sides, context.definitions)
    values = (one.value for one in context.definitions)
    symbols = [one for one in free_symbols(*sides, *values) if one.name in names]
    supposed = [one for one in case.setting.sources if one.support != "proved"]
    confined = frozenset().union(*(one.names() for one in supposed if one.kind == "bound"))
    signed = frozenset().union(*(free_names(fact.term) for fact in context.facts))
    left, right = case.setting.claim.sides
    for side, other in ((left, right), (right, left)):
        is_free = isinstance(side, Symbol) and side.name in names - confined
        if is_free and free_names(side).isdisjoint(reach([other], context.definitions)):
            yield "undefined-name", f"nothing that was read ties {latex(side)} to the other side"
    for symbol in symbols:
        name = shown(symbol.name)
        bindings = [env.binding(key) for key in (symbol.name, name, head_of(name))]
        marks = [mark for one in bindings for mark in (one.declared, one.field)]
        ages = [
            env.place.ordinal - mark.place.ordinal for mark in marks if env.text_of(mark) and mark
        ]
        allowed = ("", "range") if symbol.name in confined else ("",)
        is_known = symbol.name in confined or symbol.name in signed
        if _said(env, symbol, "unreadable") or _said(env, symbol, "confined") not in allowed:
            yield "unread-prose", f"the text confines {name} in a way that was not read; {FORCE}"
        elif symbol.name in confined:
            continue
        elif _said(env, symbol, "unread") and not is_known:
            yield "unread-prose", f"words describe {name}, and may bound it; {FORCE}"
        elif min(ages, default=_FRESH + 1) > _FRESH:
            yield "unstated-range", f"{name} is not declared nearby, and may be bounded; {FORCE}"
        elif symbol.name != unstarred(symbol.name):
            yield "unread-prose", f"{name} may be an optimum, of which more is known; {FORCE}"
        elif symbol.shape.is_scalar and not (is_known or env.said_of(name, "field")):
            yield "unstated-range", f"the text does not say what values {name} takes; {FORCE}"
    for one in env.out_of_scope(case.question.names):
        if one.support != "unproved" and one.kind in ("bound", "premise", "curvature", "fact"):
            yield "out-of-scope", f"something supposed earlier may still be meant; {FORCE}"
