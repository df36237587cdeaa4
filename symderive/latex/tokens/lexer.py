"""Formula text to TeX tokens, and back."""

from __future__ import annotations

import re
from collections.abc import Iterable

from symderive.latex.tokens.token import Token

_TOKEN = re.compile(
    r"(?P<plain>\\[A-Za-z]+|\\\S|[^\s%\\])"
    r"|(?P<space>\s+)"
    r"|(?P<comment>%[^\r\n]*(?:\r\n?|\n)?[ \t]*)"
    r"|\\\s?"
)


def tokenize(text: str, offset: int = 0) -> tuple[Token, ...]:
    """Comments are dropped. Spaces are kept, even after a command, since `\\text` needs them."""
    tokens = []
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup
        if kind != "comment":
            word = match[0] if kind == "plain" else " " if kind == "space" else "\\ "
            start, end = match.span()
            tokens.append(Token(word, start + offset, end + offset))
    return tuple(tokens)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def command_set(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


def is_word_command(text: str) -> bool:
    return len(text) > 1 and text[0] == "\\" and text[-1].isalpha()


def untokenize(tokens: Iterable[Token]) -> str:
    """Text that reads back as the same tokens, but for spaces."""
    parts = []
    previous = ""
    for text, _, _ in tokens:
        if text.isalpha() and is_word_command(previous):
            parts.append(" ")
        parts.append(text)
        previous = text
    return "".join(parts)
