"""Tokens nested by braces and environments, with Unicode spelt as TeX."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symderive.latex.limits import MAX_NESTING, TOO_DEEP
from symderive.latex.syntax.typed import UNCLEAR
from symderive.latex.syntax.vocabulary import GREEK
from symderive.latex.tokens.token import Token


class Piece(NamedTuple):
    """`kind` is token, group, environment or error here; the cleaner adds its own.

    An error's text is its message, so that it costs only the side that holds it. `macro` is the
    undefined command that the piece comes from.
    """

    kind: str
    text: str
    start: int
    end: int
    arguments: tuple[Sequence[Piece], ...] = ()
    note: str = ""
    macro: str = ""


def nest(tokens: Sequence[Token]) -> list[Piece]:
    level: list[Piece] = []
    opened: list[tuple[Piece, list[Piece]]] = []

    def abandon() -> list[Piece]:
        opener, outer = opened.pop()
        what = "this {" if opener.kind == "group" else f"\\begin{{{opener.text}}}"
        outer.append(Piece("error", f"{what} is never closed", opener.start, opener.end))
        outer.extend(level)
        return outer

    def close(kind: str, name: str, start: int, end: int) -> list[Piece]:
        if not opened or opened[-1][0][:2] != (kind, name):
            what = "this }" if kind == "group" else f"\\end{{{name}}}"
            level.append(Piece("error", f"{what} closes nothing", start, end))
            return level
        opener, outer = opened.pop()
        outer.append(Piece(kind, name, opener.start, end, (level,)))
        return outer

    for text, start, end in _spelt_as_tex(tokens):
        if text == "{":
            opened.append((Piece("group", "", start, end), level))
            level = []
        elif text.startswith(UNCLEAR):
            level.append(Piece("error", text.removeprefix(UNCLEAR), start, end))
        elif text != "}":
            if text != " " or not level or level[-1].text not in ("\\begin", "\\end"):
                level.append(Piece("token", text, start, end))
        else:
            level = close("group", "", start, end)
            if len(level) > 1 and level[-1].kind == "group":
                command = level[-2]
                if command.text in ("\\begin", "\\end"):
                    name = source_of(level.pop().arguments[0]).strip()
                    level.pop()
                    if command.text == "\\begin":
                        opened.append((Piece("environment", name, command.start, end), level))
                        level = []
                        continue
                    while opened and opened[-1][0].kind == "group":
                        level = abandon()
                    level = close("environment", name, command.start, end)
        if len(opened) > MAX_NESTING:
            return [Piece("error", TOO_DEEP, start, end)]
    while opened:
        level = abandon()
    return level


def macros_in(pieces: Sequence[Piece]) -> Iterator[str]:
    for piece in pieces:
        if piece.macro:
            yield piece.macro
        for argument in piece.arguments:
            yield from macros_in(argument)


def source_of(pieces: Sequence[Piece]) -> str:
    """Uncleaned pieces as text."""
    return "".join(
        f"{{{source_of(piece.arguments[0])}}}" if piece.arguments else piece.text
        for piece in pieces
    )


def _spelt_as_tex(tokens: Sequence[Token]) -> Iterator[Token]:
    script = ""
    for token in tokens:
        if not script and token.text.isascii():
            yield token
            continue
        _, start, end = token
        wanted, words = _spelling(token.text)
        if wanted != script:
            words = ["}"] * bool(script) + [wanted, "{"] * bool(wanted) + words
            script = wanted
        for word in words:
            yield Token(word, start, end)
    if script:
        yield Token("}", tokens[-1].start, tokens[-1].end)


_STYLES = {"BOLD": "\\mathbf", "DOUBLE-STRUCK": "\\mathbb", "SCRIPT": "\\mathcal"}


def _spelling(character: str) -> tuple[str, list[str]]:
    """The script that a character stands in, if any, and its tokens."""
    if len(character) > 1 or character.isascii():
        return "", [character]
    if character in "ℓ√":
        return "", ["\\ell" if character == "ℓ" else "\\sqrt"]
    tag, _, codes = unicodedata.decomposition(character).partition(" ")
    plain = unicodedata.normalize("NFKC", character)
    if tag in ("<super>", "<sub>"):
        return "^" if tag == "<super>" else "_", list(plain)
    if tag == "<fraction>":
        top, _, bottom = plain.partition("⁄")
        return "", ["\\frac", "{", *top, "}", "{", *bottom, "}"]
    if codes == "0302":
        return "", ["\\hat", chr(int(tag, 16))]
    if len(plain) > 1:
        return "", [character]
    words = unicodedata.name(plain, "").split()
    if words[:1] == ["GREEK"]:
        letter = words[-1].lower().replace("lamda", "lambda")
        command = "\\" + (letter.title() if "CAPITAL" in words else letter)
        plain = command if command in GREEK else plain
    style = unicodedata.name(character, "").split()
    return "", [font for word, font in _STYLES.items() if word in style][:1] + [plain]
