"""A stream of TeX tokens that can be pushed back on, and the ways to take an argument from it."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Sequence

from symderive.latex.tokens.token import Token

PARAGRAPH = "\\par"
TOKEN_LIMIT = 100_000

_NEXT = re.compile(
    r"(\\[A-Za-z@]+|\\\S|[^\s%\\])"
    r"|([^\S\n]*+\n[^\S\n]*+\n\s*)"
    r"|(\s+)"
    r"|(%[^\n]*+)(?:\n[^\S\n]*+(?!\n))?"
    r"|\\(?:\s(?![^\S\n]*+\n))?"
)
_PLAIN, _BLANK_LINE, _SPACE, _COMMENT = 1, 2, 3, 4


class MacroError(Exception):
    """A definition or an expansion cannot go on. The message says why."""


class LimitError(MacroError):
    pass


class Stream:
    """Lexes only as far as it is read, since `\\verb` and its kin change what characters mean.

    A blank line becomes `\\par`. Comments that hold a directive collect in `comments`.
    """

    def __init__(self, text: str = "", position: int = 0, end: int | None = None) -> None:
        self.text = text
        self.position = position
        self.end = len(text) if end is None else end
        self.pending: list[Token] = []
        self.comments: deque[tuple[int, int]] = deque()
        # Tokens that arguments may take in all. Nested or open ones are scanned many times.
        self._patience = 4 * TOKEN_LIMIT + 10 * (self.end - position)

    def __iter__(self) -> Stream:
        return self

    def __next__(self) -> Token:
        if self.pending:
            return self.pending.pop()
        while match := _NEXT.match(self.text, self.position, self.end):
            start, self.position = match.span()
            kind = match.lastindex
            if kind == _PLAIN:
                return Token(match[0], start, self.position)
            if kind != _COMMENT:
                word = " " if kind == _SPACE else PARAGRAPH if kind == _BLANK_LINE else "\\ "
                return Token(word, start, self.position)
            if "symderive" in match[0]:
                self.comments.append(match.span(_COMMENT))
        raise StopIteration

    def push(self, tokens: Sequence[Token]) -> None:
        self.pending.extend(reversed(tokens))

    def peek(self) -> str:
        token = next(self, None)
        if token is None:
            return ""
        self.pending.append(token)
        return token.text

    def skip_spaces(self) -> None:
        while self.peek() == " ":
            self.pending.pop()

    def accept(self, text: str) -> Token | None:
        """Take this token if it is next but for spaces; otherwise take nothing."""
        taken = []
        for token in self:
            if token.text == text:
                return token
            taken.append(token)
            if token.text != " ":
                break
        self.push(taken)
        return None

    def raw(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Consume source text that matches here, unless tokens are waiting before it."""
        match = None if self.pending else pattern.match(self.text, self.position, self.end)
        if match:
            self.position = match.end()
        return match

    def until(self, closer: Sequence[str]) -> list[Token]:
        """Tokens up to and including the closer, which counts only outside braces."""
        if self._patience < 0:
            raise LimitError(
                "brackets nest too deeply or stay open too often: past the limit of work"
            )
        tokens: list[Token] = []
        depth, last, length = 0, closer[-1], len(closer)
        level = closer.count("{")  # as in `\end{name}`
        waiting, position = len(self.pending), self.position
        for token in self:
            text = token.text
            tokens.append(token)
            if text == last and depth == level and texts(tokens[-length:]) == tuple(closer):
                self._patience -= len(tokens)
                return tokens
            depth += (text == "{") - (text == "}")
            if depth < 0 or len(tokens) > TOKEN_LIMIT or (text == PARAGRAPH and last in "]>"):
                break
        self._patience -= len(tokens)
        self.push(tokens[:waiting])
        self.position = position
        while self.comments and self.comments[-1][0] >= position:
            self.comments.pop()
        raise MacroError(f"`{''.join(closer)}` is missing")

    def braced_argument(self) -> list[Token]:
        """One token, or a group with its braces."""
        self.skip_spaces()
        if self.peek() in ("", "}"):
            raise MacroError("an argument is missing")
        first = self.pending.pop()
        return [first, *self.until("}")] if first.text == "{" else [first]

    def argument(self) -> list[Token]:
        return unbraced(self.braced_argument())

    def optional(self, opener: str = "[", closer: str = "]") -> list[Token] | None:
        return self.until([closer])[:-1] if self.accept(opener) else None


def unbraced(tokens: list[Token]) -> list[Token]:
    """The inside of a single group, or else the tokens as they are."""
    depth = 0
    for token in tokens[:-1]:
        depth += (token.text == "{") - (token.text == "}")
        if depth == 0:
            return tokens
    return tokens[1:-1] if depth else tokens


def stream_of(tokens: Sequence[Token]) -> Stream:
    stream = Stream()
    stream.push(tokens)
    return stream


def texts(tokens: Iterable[Token]) -> tuple[str, ...]:
    return tuple([token.text for token in tokens])


def spelled(tokens: Iterable[Token]) -> str:
    return "".join(texts(tokens)).strip()


def placed(words: Iterable[str], start: int, end: int) -> list[Token]:
    return [Token(word, start, end) for word in words]
