"""The words of a request: its formulas, its unknowns and its options."""

from __future__ import annotations

import re
from typing import NamedTuple

from symderive.documents.passages import Request
from symderive.errors import SymderiveError
from symderive.latex.macros.expander import expanded_text
from symderive.latex.tokens.lexer import tokenize

USAGE = r"ask for `\nabla_w J(w)`, `\nabla_w^2 J(w)`, `\min_w J(w)` or `Ax = b for x`"

_OPTION = re.compile(r"(brief|full)|label[\s=:]+([\w:.-]+)|width[\s=:]+(\d\d)(?:em)?")
_STARTS_OPTION = re.compile(r"(?:brief|full|label|width)\b")
_SUBJECT_TO = r"\s(?:subject to|s\.t\.)\s"
_FOR = r"\s(?:for|wrt|with respect to)\s"
_OPENERS, _CLOSERS = ("{", "(", "[", "\\{", "\\langle"), ("}", ")", "]", "\\}", "\\rangle")


class Options(NamedTuple):
    """`width` is that of the text in ems. It and the `form` go by the document if not given."""

    form: str = ""
    label: str = ""
    width: int = 0


class Wording(NamedTuple):
    """Each string is LaTeX, with the author's macros expanded."""

    formulas: tuple[str, ...]
    constraints: tuple[str, ...]
    unknowns: tuple[str, ...]
    options: Options


def wording_of(request: Request) -> Wording:
    text = re.sub(r"^\w+:?", "", " ".join(request.text.split())).replace("$", "")
    text, *options = _split(text, ";") or [""]
    items = _split(text, ",")
    while items[1:] and _STARTS_OPTION.match(items[-1]):
        options.insert(0, items.pop())
    text, unknowns = _cut(", ".join(items).removesuffix("."), _FOR)
    text, constraints = _cut(text, _SUBJECT_TO)
    table = request.macros.table()

    def listed(words: str) -> tuple[str, ...]:
        return tuple(expanded_text(item, table) for item in _split(words, ",|and"))

    if not (formulas := listed(text)):
        raise SymderiveError(f"the request has no formula; {USAGE}")
    return Wording(formulas, listed(constraints), listed(unknowns), _options(options))


def _options(written: list[str]) -> Options:
    options = Options()
    for option in (item.strip() for items in written for item in items.split(",")):
        if not (found := _OPTION.fullmatch(option)):
            raise SymderiveError(
                f"`{option}` is not an option; they are `brief`, `full`, `label=NAME` with "
                "letters, digits and `:.-_` in the name, and `width=EMS` with 10 to 99 ems"
            )
        if found[1]:
            options = options._replace(form=found[1])
        elif found[2]:
            options = options._replace(label=found[2])
        else:
            options = options._replace(width=int(found[3]))
    return options


def _cut(text: str, words: str) -> tuple[str, str]:
    before, *after = re.split(words, text, maxsplit=1)
    return before, "".join(after)


def _split(text: str, separator: str) -> list[str]:
    """The items between the separators that stand outside brackets."""
    cuts = {found.start(): found.end() for found in re.finditer(separator, text)}
    items, start, depth = [], 0, 0
    for word, place, _ in tokenize(text):
        depth += (word in _OPENERS) - (word in _CLOSERS)
        if depth == 0 and place in cuts and (not word.isalpha() or _is_word(text, place, cuts)):
            items.append(text[start:place])
            start = cuts[place]
    return [item.strip() for item in (*items, text[start:]) if item.strip()]


def _is_word(text: str, place: int, cuts: dict[int, int]) -> bool:
    return text[place - 1 : place] == " " == text[cuts[place] : cuts[place] + 1]
