"""Macros that are given to MathJax or KaTeX as a table, in a script or in YAML."""

from __future__ import annotations

import re

from symderive.latex.macros.definers import load_package
from symderive.latex.macros.stream import Stream, texts
from symderive.latex.macros.table import DIGITS, Macro, MacroTable, Parameter, body_of

_TABLE = re.compile(r"""\b[Mm]acros['"]?[ \t]*+:""")
_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
# `name: "body"`, `name: ["body", 2]` or `name: ["body", 2, "default"]`.
_ENTRY = re.compile(
    r"""(?:[\s,{\]]|//[^\n]*+|/\*.*?\*/)*+['"]?\\{0,2}([A-Za-z]++)['"]?\s*+:\s*+"""
    rf"(?:({_STRING})|\[\s*+({_STRING})(?:\s*+,\s*+(\d))?(?:\s*+,\s*+({_STRING}))?)",
    re.S,
)


def define_macro(table: MacroTable, name: str, meaning: list[str]) -> None:
    """`meaning` is the body, then perhaps the number of arguments and the first one's default."""
    if not meaning or not re.fullmatch(r"\\?[A-Za-z]+", name):
        return
    body = body_of(texts(Stream(meaning[0])))
    stated = [int(word) for word in meaning[1:2] if word in DIGITS]
    count = max([0, *stated, *(word + 1 for word in body if isinstance(word, int))])
    parameters = [Parameter()] * count
    if meaning[2:] and parameters:
        parameters[0] = Parameter("optional", texts(Stream(meaning[2])))
    table.define("\\" + name.lstrip("\\"), Macro(body, tuple(parameters)), everywhere=True)


def define_scripted(script: str, table: MacroTable) -> None:
    if "[tex]/physics" in script:
        load_package("physics", table)
    for opening in _TABLE.finditer(script):
        position = opening.end()
        while entry := _ENTRY.match(script, position):
            position = entry.end()
            name, alone, listed, count, default = entry.groups()
            defaults = [_unquoted(default)] if default else []
            define_macro(table, name, [_unquoted(alone or listed), count or "", *defaults])


def _unquoted(string: str) -> str:
    return re.sub(r"""\\([\\'"])""", r"\1", string[1:-1])
