"""The author's macros, which hold in every formula of a script while `build` runs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from symderive.latex.macros.expander import expanded_text
from symderive.latex.macros.table import MacroTable
from symderive.latex.tokens.lexer import tokenize


class OwnMacros(NamedTuple):
    """If they are `in_preamble`, TeX knows them too, and formulas can stay as they were written.

    `spelling` puts them into a formula that was worked out.
    """

    table: MacroTable
    in_preamble: bool = True
    spelling: Callable[[str], str] = str


_IN_FORCE: ContextVar[OwnMacros | None] = ContextVar("macros", default=None)


@contextmanager
def in_force(macros: OwnMacros) -> Iterator[None]:
    token = _IN_FORCE.set(macros)
    try:
        yield
    finally:
        _IN_FORCE.reset(token)


def expanded(formula: str) -> str:
    """Returns the formula without the macros in force. One that uses none is left as it is."""
    macros = _IN_FORCE.get()
    tokens = tokenize(formula) if macros else ()
    if macros is None or macros.table.meanings.keys().isdisjoint(token.text for token in tokens):
        return formula
    # Markdown's renderers do not know the package bm.
    return re.sub(r"\\bm(?![A-Za-z])", r"\\boldsymbol", expanded_text(formula, macros.table))


def spelled(formula: str) -> str:
    macros = _IN_FORCE.get()
    return for_tex(macros.spelling(formula)) if macros else formula


def spelled_out(formula: str) -> str:
    """Returns the formula as the author's macros would set it, for a page that has none."""
    return expanded(spelled(formula))


def for_tex(formula: str) -> str:
    macros = _IN_FORCE.get()
    return formula if macros is None or macros.in_preamble else expanded(formula)
