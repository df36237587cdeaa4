"""Round brackets that have no partner, where it is plain what was meant."""

from __future__ import annotations

from collections.abc import Sequence

from symderive.latex.syntax.brackets import CLOSERS, OPENERS
from symderive.latex.syntax.pieces import Piece

# Each mark stands among the guessed macros of a side, so that the side raises no alarm.
STRAYS = {"(": "an unclosed ( reaches to the end of its term", ")": "a doubled ) is one too many"}

_CLOSER = ("sign", ")")


def without_strays(pieces: Sequence[Piece]) -> list[Piece]:
    """Only within one term: across a plus or a minus, the place of the partner would matter."""
    out: list[Piece] = []
    opened: list[int] = []

    def close() -> None:
        # Brackets are miscounted where they nest. A lone one may reach past an equals sign.
        opener, *inside = out[opened[-1] :]
        if opener.text == "(" and _CLOSER in (x[:2] for x in inside) and _is_one_term(inside):
            opened.pop()
            out.append(Piece(*_CLOSER, out[-1].end, out[-1].end, macro="("))

    for at, piece in enumerate(pieces):
        sign = piece.text if piece.kind == "sign" else ""
        if sign in OPENERS:
            opened.append(len(out))
        elif sign == ")" and not (opened and out[opened[-1]].text == "("):
            is_scripted = any(after.kind == "script" for after in pieces[at + 1 : at + 2])
            term = _after_open_bar(out[opened[-1] + 1 if opened else 0 :])
            if term and term[-1][:2] == _CLOSER and not is_scripted and _is_one_term(term):
                out[-1] = out[-1]._replace(macro=")")
                continue
        elif sign in ("]", "}") and opened[1:]:
            close()
        if sign in CLOSERS and opened:
            opened.pop()
        out.append(piece._replace(arguments=tuple(map(without_strays, piece.arguments))))
    if opened:
        close()
    return out


def _after_open_bar(pieces: list[Piece]) -> list[Piece]:
    bars = [at for at, piece in enumerate(pieces) if piece.kind == "sign" and "||" in piece.text]
    return pieces[bars[-1] + 1 :] if len(bars) % 2 else pieces


def _is_one_term(pieces: list[Piece]) -> bool:
    depth = 0
    for at, piece in enumerate(pieces):
        sign = piece.text if piece.kind == "sign" else ""
        depth += (sign in OPENERS) - (sign in CLOSERS)
        if not depth and (at and sign in ("+", "-", ",") or piece.kind == "relation"):
            return False
    return True
