"""Printed LaTeX taken apart into items: a letter, a fraction or a bracket, with its scripts."""

from __future__ import annotations

import re
from typing import NamedTuple

_TOKEN = re.compile(
    r"\\(?:left|right|[bB]igg?[lr])\s*(?:\\[A-Za-z]+|\\.|.)|\\(?:begin|end)\{\w+\*?\}"
    r"|\\[A-Za-z]+|\\.|.",
    re.DOTALL,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}", "\\|": "\\|", "\\lvert": "\\rvert"}
_CLOSERS["\\langle"] = "\\rangle"
# What these take is one word or one letter, and no formula.
_LETTERING = re.compile(r"\\(?:text\w*|operatorname|math[a-z]{2,4}|boldsymbol|vec)")
_OF_ONE = re.compile(r"\\(?:(?:wide)?(?:hat|tilde)|bar|overline|d?dot|check|sqrt)")
_PARTIAL = "\\partial"


class Item(NamedTuple):
    """`frame` has #1 and #2 in the places of the `inner` formulas. A script keeps its sign."""

    frame: str
    inner: tuple[str, ...] = ()
    scripts: tuple[str, ...] = ()

    @property
    def is_bracket(self) -> bool:
        return bool(self.inner) and self.frame.removeprefix("\\left")[0] in "(["


def framed(frame: str, inner: tuple[str, ...]) -> str:
    """The frame with the formulas in their places."""
    pieces = re.split(r"#(\d)", frame)
    return glued(*(inner[int(one) - 1] if at % 2 else one for at, one in enumerate(pieces)))


def glued(*pieces: str) -> str:
    """No command runs into a letter after it."""
    text = ""
    for piece in pieces:
        runs_on = piece[:1].isalpha() and re.search(r"\\[A-Za-z]+$", text)
        text += " " * bool(runs_on) + piece
    return text


def items_in(latex: str) -> list[Item]:
    """A bracket whose partner is on another line is an item of its own."""
    tokens, items, at = _TOKEN.findall(latex), [], 0
    while at < len(tokens):
        item, at = _head(tokens, at)
        while at + 1 < len(tokens) and tokens[at] in ("^", "_"):
            end = (_partner(tokens, at + 1) if tokens[at + 1] == "{" else None) or at + 1
            item = item._replace(scripts=(*item.scripts, "".join(tokens[at : end + 1])))
            at = end + 1
        items.append(item)
    return items


def _head(tokens: list[str], at: int) -> tuple[Item, int]:
    token = tokens[at]
    if (end := _partner(tokens, at)) is not None:
        inside = "".join(tokens[at + 1 : end])
        before, after = inside[: len(inside) - len(inside.lstrip())], inside[len(inside.rstrip()) :]
        frame = f"{token}{before}#1{after * bool(inside.strip())}{tokens[end]}"
        if token.endswith("\\langle") and (pair := _pair(inside)):
            return Item(frame.replace("#1", "#1, #2"), pair), end + 1
        return Item(frame, (inside.strip(),)), end + 1
    count = (
        2 if token == "\\frac" else bool(_LETTERING.fullmatch(token) or _OF_ONE.fullmatch(token))
    )
    inner: list[str] = []
    at += 1
    while len(inner) < count and tokens[at : at + 1] == ["{"] and (end := _partner(tokens, at)):
        inner.append("".join(tokens[at + 1 : end]))
        at = end + 1
    if _LETTERING.fullmatch(token):
        return Item(token + "".join(f"{{{word}}}" for word in inner)), at
    if inner[1:] and all(re.match(r"\\partial(?: |$)", part) for part in inner):
        slope = tuple(part.removeprefix(_PARTIAL).strip() for part in inner)
        return Item(rf"\frac{{{_PARTIAL}{' ' * bool(slope[0])}#1}}{{{_PARTIAL} #2}}", slope), at
    return Item(token + "".join(f"{{#{n + 1}}}" for n in range(len(inner))), tuple(inner)), at


def _pair(inside: str) -> tuple[str, str] | None:
    tokens, at = _TOKEN.findall(inside), 0
    while at < len(tokens) and tokens[at] != ",":
        at = (_partner(tokens, at) or at) + 1
    halves = "".join(tokens[:at]).strip(), "".join(tokens[at + 1 :]).strip()
    return halves if all(halves) else None


def _partner(tokens: list[str], start: int) -> int | None:
    """Where the bracket that opens here closes. A bar after a sign opens another norm."""
    opener = tokens[start]
    is_stretched = opener.startswith("\\left") and not opener[5:].isalpha()
    if not (is_stretched or opener in _CLOSERS):
        return None
    at, before = start + 1, opener
    while at < len(tokens):
        token = tokens[at]
        closes = token.startswith("\\right") if is_stretched else token == _CLOSERS[opener]
        if closes and not (token == "\\|" and before in ("\\|", " ") and tokens[at - 1] == before):
            return at
        if token in ("}", ")", "]") or token.startswith("\\right"):
            return None
        if token in _CLOSERS or token.startswith("\\left"):
            if (end := _partner(tokens, at)) is None:
                return None
            at = end
        before, at = "}" if tokens[at] == "\\|" else tokens[at], at + 1
    return None
