"""An integral sign and its differential enclose the integrand, as a pair of brackets would."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from symderive.latex.syntax.pieces import Piece
from symderive.latex.syntax.tree import Unreadable

_SIGNS = {"int": 1, "iint": 2, "iiint": 3}
_MEASURES = ("F", "G", "P", "Q", "\\mathbb{P}", "\\mu", "\\nu", "\\lambda", "\\pi")
_UPRIGHT = re.compile(r"\\mathrm\{d([A-Za-z])\}")


def with_integrals(pieces: list[Piece]) -> list[Piece]:
    """Each integral becomes one piece, of its variable, its integrand and its two limits."""
    for at in range(len(pieces) - 1, -1, -1):
        sign = pieces[at]
        if sign.kind != "operator" or sign.text not in _SIGNS:
            continue
        scripts = list(takewhile(_is_script, pieces[at + 1 :]))
        written = {script.text: script.arguments[0] for script in scripts}
        limits = written.get("_", ()), written.get("^", ())
        rest = [one for piece in pieces[at + 1 + len(scripts) :] for one in _spelt_apart(piece)]
        for _ in range(_SIGNS[sign.text]):
            body, variable, end, rest = _parted(sign, rest)
            body = body or [sign._replace(kind="number", text="1")]
            rest.insert(0, Piece("integral", "", sign.start, end, (variable, body, *limits)))
        pieces = [*pieces[:at], *rest]
    return pieces


def _is_script(piece: Piece) -> bool:
    return piece.kind == "script"


def _spelt_apart(piece: Piece) -> list[Piece]:
    """\\mathrm{dx} is two letters."""
    if piece.kind != "name" or not (found := _UPRIGHT.fullmatch(piece.text)):
        return [piece]
    return [piece._replace(kind="operator", text="d"), piece._replace(text=found[1])]


def _ends_term(piece: Piece) -> bool:
    return piece.kind == "relation" or piece.kind == "sign" and piece.text in "+-,;"


def _parted(sign: Piece, rest: list[Piece]) -> tuple[list[Piece], list[Piece], int, list[Piece]]:
    """Returns the integrand, the variable, where the integral ends, and what follows it."""
    reach = len(list(takewhile(lambda piece: piece.kind != "relation", rest)))
    found = [(at, span) for at in range(reach) if (span := _variable_after(rest, at))]
    # Beside an upright d, a plain one is a symbol.
    found = [one for one in found if rest[one[0]].kind == "operator"][:1] or found
    for at, piece in enumerate(rest[: found[0][0] if found else reach]):
        if piece.kind == "fraction" and (split := _from_numerator(piece)):
            body = [*rest[:at], split[0]]
            return _with_tail(body, split[1], piece.end, rest[at + 1 :])
    if not found:
        raise Unreadable("this integral does not say what it is taken over", sign.start)
    at, (first, last) = found[0]
    variable, after = rest[first:last], rest[last:]
    if at and after and after[0][:2] == ("fence", "(") and variable[0].text in _MEASURES:
        raise Unreadable("an integral against a measure is outside what is checked", sign.start)
    if at:
        return rest[:at], variable, variable[-1].end, after
    return _with_tail([], variable, variable[-1].end, after)


def _with_tail(
    body: list[Piece], variable: list[Piece], end: int, after: list[Piece]
) -> tuple[list[Piece], list[Piece], int, list[Piece]]:
    """A differential that comes first, as in ∫ dx f(x), leaves the rest of the term inside."""
    length = 0
    while length < len(after) and not (_ends_term(after[length]) or _variable_after(after, length)):
        length += 1
    return body + after[:length], variable, after[length - 1].end if length else end, after[length:]


def _variable_after(pieces: Sequence[Piece], at: int) -> tuple[int, int] | None:
    """Where the x of dx, or of d³x, starts and ends."""
    if pieces[at].text != "d" or pieces[at].kind not in ("name", "operator"):
        return None
    first = at + 1
    first += first < len(pieces) and pieces[first][:2] == ("script", "^")
    if first == len(pieces) or pieces[first].kind != "name":
        is_fenced = first + 1 == len(pieces) and pieces[first][:2] == ("fence", "(")
        return (first, first + 1) if is_fenced else None
    last = first + 1
    while last < len(pieces) and (_is_script(pieces[last]) or pieces[last][:2] == ("sign", "'")):
        last += 1
    return None if pieces[first].text == "d" else (first, last)


def _from_numerator(fraction: Piece) -> tuple[Piece, list[Piece]] | None:
    """The fraction of ∫ dx / x without its differential, and the variable."""
    top, bottom = ([x for x in part if x.text != "space"] for part in fraction.arguments)
    if not bottom or bottom[0].text == "d":
        return None
    for at in range(len(top)):
        if (span := _variable_after(top, at)) and span[1] == len(top):
            above = top[:at] or [fraction._replace(kind="number", text="1", arguments=())]
            return fraction._replace(arguments=(above, bottom)), top[span[0] :]
    return None
