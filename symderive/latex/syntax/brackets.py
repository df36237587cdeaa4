"""Pairing brackets, and telling the bars of a norm from those of a condition."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from symderive.latex.limits import MAX_NESTING, TOO_DEEP
from symderive.latex.syntax.names import is_density
from symderive.latex.syntax.pieces import Piece
from symderive.latex.syntax.tree import Unreadable

OPENERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
CLOSERS = frozenset(OPENERS.values())
_BARS = ("|", "l|", "r|", "||", "l||", "r||")
_EVENT_SIGNS = {
    **dict.fromkeys(("\\cap", "∩"), ("infix", "cap")),
    **dict.fromkeys(("\\cup", "\\lor", "\\vee", "∪"), ("infix", "cup")),
    **dict.fromkeys(("\\setminus", "\\backslash"), ("infix", "setminus")),
    **dict.fromkeys(("\\neg", "\\lnot", "¬"), ("mark", "not")),
}


def paired(pieces: Sequence[Piece]) -> list[Piece]:
    """Each bracketed run becomes one piece of the kind "fence"."""
    level: list[Piece] = []
    opened: list[tuple[Piece, list[Piece]]] = []
    for piece in pieces:
        if piece.kind == "error" and (meaning := _of_events(piece, opened)):
            piece = piece._replace(kind=meaning[0], text=meaning[1])
        if piece.kind == "error":
            raise Unreadable(piece.text, piece.start)
        if piece.kind != "sign":
            level.append(piece)
        elif piece.text in OPENERS:
            opened.append((piece, level))
            level = []
            if len(opened) > MAX_NESTING:
                raise Unreadable(TOO_DEEP, piece.start)
        elif piece.text in CLOSERS:
            if not opened:
                raise Unreadable(f"this {piece.text} closes nothing", piece.start)
            opener, outer = opened.pop()
            fence = opener.text
            if OPENERS[fence] != piece.text:
                if not any(inner.text == "," for inner in level):
                    raise Unreadable(f"{fence} is closed by {piece.text}", piece.start)
                fence += piece.text  # a half-open interval
            outer.append(Piece("fence", fence, opener.start, piece.end, (_barred(level),)))
            level = outer
        else:
            level.append(piece)
    if opened:
        raise Unreadable(f"this {opened[-1][0].text} is never closed", opened[-1][0].start)
    return _barred(level)


def _of_events(refused: Piece, opened: list[tuple[Piece, list[Piece]]]) -> tuple[str, str] | None:
    """Inside a probability, the signs of sets and of logic join events."""
    heads = (next((x for x in reversed(outer) if x.kind != "script"), None) for _, outer in opened)
    if not any(head and is_density(head.text) for head in heads):
        return None
    return next((_EVENT_SIGNS[word] for word in refused.text.split() if word in _EVENT_SIGNS), None)


def _barred(pieces: list[Piece]) -> list[Piece]:
    if not any(piece.text in _BARS for piece in pieces):
        return pieces
    out: list[Piece] = []
    opened: list[int] = []
    at = 0
    while at < len(pieces):
        piece = pieces[at]
        at += 1
        if piece.kind != "sign" or piece.text not in _BARS:
            out.append(piece)
            continue
        bar = piece.text.lstrip("lr")
        innermost = out[opened[-1]].text.lstrip("lr") if opened else ""
        doubled = at < len(pieces) and bar == "|" and pieces[at][:2] == piece[:2]
        if doubled and innermost != "|":
            bar = "||"
            piece = piece._replace(text=piece.text + "|", end=pieces[at].end)
            at += 1
        closes = bar == innermost and (piece.text[0] != "l" or _is_scripted(pieces, at))
        if closes and (piece.text[0] == "r" or _ends_operand(out)):
            first = opened.pop()
            out[first:] = [Piece("fence", bar, out[first].start, piece.end, (out[first + 1 :],))]
        elif not closes and bar == "|" and _is_evaluation(pieces, at):
            out.append(piece._replace(text="at"))
        else:
            opened.append(len(out))
            out.append(piece)
            if len(opened) > MAX_NESTING:
                raise Unreadable(TOO_DEEP, piece.start)
    for first in opened:
        out[first] = out[first]._replace(text="mid" if out[first].text.count("|") == 1 else "‖")
    return out


def _ends_operand(pieces: list[Piece]) -> bool:
    last = next(piece for piece in reversed(pieces) if piece.text not in ("space", "gap"))
    return last.kind != "sign" or last.text == "'"


def _is_scripted(pieces: list[Piece], at: int) -> bool:
    return at < len(pieces) and pieces[at].kind == "script"


def _is_evaluation(pieces: list[Piece], at: int) -> bool:
    scripts = takewhile(lambda piece: piece.kind == "script", pieces[at : at + 2])
    return any(script.text == "_" for script in scripts)
