"""The text of a `symderive:` comment, parted into words and mathematics."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal

from symderive.documents.passages import Directive
from symderive.documents.prose.vocabulary import is_directive_word
from symderive.latex.tokens.token import Token

Order = Literal["", "given", "premise", "claim", "skip"]
Part = str | tuple[Token, ...]

_ORDERS: tuple[Order, ...] = ("given", "premise", "claim", "skip")


def order_of(words: Sequence[str]) -> Order:
    """The order that a directive gives, which a colon or a bracket may follow with a reason."""
    first = words[0] if words else ""
    explained = first.endswith(":") or len(words) == 1 or words[1].startswith("(")
    return next((order for order in _ORDERS if explained and order == first.rstrip(":.")), "")


def edge_of(directive: Directive) -> str:
    """Gives "begin" or "end" for a marker of a block that `symderive fill` wrote, and else ""."""
    words = directive.text.split()
    return words[0] if words[:2] in (["begin", "derived"], ["end", "derived"]) else ""


def spelled_out(directive: Directive) -> Iterator[Part]:
    """Dollars mark the mathematics. Without them, it is whatever is not a known word."""
    tokens = directive.tokens
    marks = _by_dollars(tokens) if any(t.text == "$" for t in tokens) else _by_words(tokens)
    for is_words, run in groupby(zip(marks, tokens, strict=True), key=lambda pair: pair[0]):
        part = tuple(token for _, token in run)
        if is_words:
            yield "".join(token.text for token in part).replace(".", ",")
        elif any(token.text != " " for token in part):
            yield part


def _by_dollars(tokens: Sequence[Token]) -> list[bool]:
    marks, inside = [], False
    for token in tokens:
        inside ^= token.text == "$"
        marks.append(not inside or token.text == "$")
    return marks


def _by_words(tokens: Sequence[Token]) -> list[bool]:
    marks = [False] * len(tokens)
    depth, runs, start = 0, [], None
    for place, text in enumerate([*(token.text for token in tokens), " "]):
        if depth == 0 and text.isalpha():
            start = place if start is None else start
            continue
        if start is not None:
            runs.append((start, place))
        start = None
        depth += (text in ("{", "(", "[", "\\{")) - (text in ("}", ")", "]", "\\}"))
        if depth == 0 and text == ";":
            marks[place] = True
    spelled = ["".join(token.text for token in tokens[start:end]) for start, end in runs]
    for (start, end), word, after in zip(runs, spelled, [*spelled[1:], ""], strict=False):
        is_article = word == "a" and is_directive_word(after) and after not in ("is", "and")
        if is_directive_word(word) or (is_article and any(marks[max(0, start - 2) : start])):
            marks[start:end] = [True] * (end - start)
    # Punctuation next to a word belongs with the words.
    for places in (range(1, len(tokens)), range(len(tokens) - 2, -1, -1)):
        for place in places:
            if marks[place - places.step] and tokens[place].text in (" ", ",", "."):
                marks[place] = True
    for place in range(1, len(tokens) - 1):
        if tokens[place].text == "-" and marks[place + 1] and tokens[place - 1].text != " ":
            marks[place] = True
    return marks
