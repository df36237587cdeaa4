"""Formulas in their author's own spelling."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from symderive.latex.print.base import Style
from symderive.latex.print.printer import latex
from symderive.latex.syntax.vocabulary import WRAPPERS
from symderive.latex.tokens.lexer import tokenize, untokenize
from symderive.latex.tokens.token import Token
from symderive.terms import Add, Negate, Term

_ROWS = frozenset(["&", "\\\\"])
_UNSEEN = frozenset(["\\nonumber", "\\notag"])
_GAPS = frozenset(["\\quad", "\\qquad"])
_TRANSPOSE = r"\^(\{)?(T|\\top|\\intercal|\\(?:math(?:rm|sf)|text(?:rm|sf)?)\{T\})(?(1)\})"
_PLACEHOLDER = "\0"


class Notation(NamedTuple):
    """`transpose` is all that follows the operand in the source: `^\\top`, `\\T` or a prime."""

    style: Style = Style()
    transpose: str = "^T"


def notation_of(text: str, formulas: Iterable[Sequence[Token]]) -> Notation:
    """The document's commonest way to write a transpose."""
    counts: Counter[tuple[str, str]] = Counter()
    pattern = re.compile(_TRANSPOSE)
    for tokens in formulas:
        for place, token in enumerate(tokens):
            if token.text == "^":
                ahead = [t for t in tokens[place : place + 8] if t.text != " "]
                if match := pattern.match("".join([t.text for t in ahead])):
                    last = ahead[len(tokenize(match[0])) - 1]
                    source = text[token.start : last.end]
                    is_suffix = re.fullmatch(r"\^?\{?\\[A-Za-z]+\}?", source)
                    is_balanced = source.count("{") == source.count("}")
                    counts[match[2], source if is_suffix and is_balanced else match[0]] += 1
    if not counts:
        return Notation()
    sign, source = counts.most_common(1)[0][0]
    return Notation(Style(transpose=sign), source)


def without_layout(tokens: Iterable[Token]) -> list[Token]:
    """Without the row breaks, alignment marks and gaps of a display. A matrix keeps its own.

    A box that opens on one side of a sign and closes on the other is dropped too.
    """
    kept: list[Token] = []
    opened: list[int] = []
    depth = 0
    for token in tokens:
        depth += (token.text == "\\begin") - (token.text == "\\end")
        if token.text in _GAPS:
            kept.append(token._replace(text=" "))
        elif token.text == "}":
            kept += [token] * bool(opened)
            del opened[-1:]
        elif token.text not in _UNSEEN and (depth > 0 or token.text not in _ROWS):
            opened += [len(kept)] * (token.text == "{")
            kept.append(token)
    for brace in reversed(opened):
        boxes = (place for place in reversed(range(brace)) if kept[place].text in WRAPPERS)
        del kept[next(boxes, brace) : brace + 1]
    return kept


def one_line(source: str, text: str = "", tokens: Iterable[Token] = ()) -> str:
    """The `tokens` of the formula show whether the `text` doubles its backslashes, as a docstring
    that is not raw does.
    """
    spellings = ((word, text[start:end]) for word, start, end in tokens)
    if any(own.startswith("\\\\\\" if word == "\\\\" else "\\\\") for word, own in spellings):
        source = re.sub(r"\\\\\\\\|\\\\(?=\S)", _halved, source)
    return " ".join(untokenize(without_layout(tokenize(source))).split())


def _halved(backslashes: re.Match[str]) -> str:
    return backslashes[0][: len(backslashes[0]) // 2]


def spelled(term: Term, spellings: dict[Term, str], notation: Notation) -> str:
    """`spellings` holds the author's text for some parts."""
    printed = latex(term, Style(transpose=_PLACEHOLDER), partial(_reused, spellings))
    is_prime = notation.transpose == "'"
    suffix = notation.transpose + " " * (not is_prime and notation.transpose[-1].isalpha())
    printed = printed.replace(f"^{_PLACEHOLDER}", suffix)
    printed = printed.replace(_PLACEHOLDER, notation.style.transpose)
    return re.sub(r" (?=[)}])", "", " ".join(printed.split()))


def _reused(spellings: dict[Term, str], part: Term) -> str | None:
    """The printer joins sums by their signs, so it spells those itself."""
    return None if isinstance(part, Add | Negate) else spellings.get(part)
