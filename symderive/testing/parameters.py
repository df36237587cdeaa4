"""Which symbol of the formula each parameter of the user's function stands for."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from symderive import terms as t
from symderive.api.compiling import find_argument, label
from symderive.api.inputs import Inputs
from symderive.errors import SymderiveError
from symderive.terms import Term


class Parameter(NamedTuple):
    name: str
    term: Term
    by_keyword: bool = False


def parameters_of(function: Callable[..., Any], args: list[Any], inputs: Inputs) -> list[Parameter]:
    """In the order of `args`; with no `args`, by the names in the function's signature."""
    if args:
        terms = [find_argument(item, *inputs) for item in args]
        return [Parameter(label(term, inputs.names), term) for term in terms]
    symbols = t.free_symbols(*(t.unfold(term, inputs.context.definitions) for term in inputs.terms))
    labels: dict[Term, str] = {symbol: label(symbol, inputs.names) for symbol in symbols}
    declared = declared_parameters(function)
    if not declared and len(symbols) == 1:
        return [Parameter(labels[symbols[0]], symbols[0])]
    found: dict[str, Term] = {}
    for parameter in declared:
        with suppress(SymderiveError):
            found[parameter.name] = find_argument(parameter.name, *inputs)
    # The rest may differ in case, and the last one left needs no likeness at all.
    for is_alike in (lambda a, b: a.lower() == b.lower(), lambda a, b: True):
        required = [p.name for p in declared if p.name not in found and p.default is p.empty]
        for name in required:
            spare = [s for s in labels if s not in found.values() and is_alike(labels[s], name)]
            if len(spare) == 1 == sum(is_alike(name, other) for other in required):
                found[name] = spare[0]
    unknown = [p.name for p in declared if p.name not in found and p.default is p.empty]
    if unknown or (symbols and not found):
        what = f"its parameter {unknown[0]} stands for" if unknown else "it takes"
        raise SymderiveError(
            f"the function does not say which symbol {what}: list the symbols in the order of "
            f'its parameters, as in args="{", ".join(labels.values())}"'
        )
    # By position wherever it can be, since wrappers such as jax.grad count their arguments.
    leading = list(takewhile(lambda p: p.name in found and p.kind is not p.KEYWORD_ONLY, declared))
    return [Parameter(p.name, found[p.name], p not in leading) for p in declared if p.name in found]


def declared_parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        parameters = inspect.signature(getattr(function, "forward", function)).parameters.values()
    except ValueError:  # some built-in functions have no signature
        return []
    return [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
