"""A formula cut wherever a statement may end: at rows, gaps, punctuation, arrows and words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile

from symderive.latex.syntax.brackets import CLOSERS, OPENERS
from symderive.latex.syntax.pieces import Piece

_BREAKS = ("words", "intertext", "arrow", "label")
_PUNCTUATION = (",", ";", ".")


class Chunk:
    """A run of pieces. `before` holds the signs that part it from the last, and `signs` the
    places of its relations outside brackets."""

    def __init__(self, row: int, column: int, before: set[str]) -> None:
        self.pieces: list[Piece] = []
        self.signs: list[int] = []
        self.row, self.column, self.before = row, column, before
        self.indented = False

    @property
    def is_break(self) -> bool:
        first = self.pieces[0]
        return first.kind in _BREAKS or first.kind == "sign" and first.text in ("forall", "exists")


def chunks_of(pieces: Sequence[Piece]) -> list[Chunk]:
    flat = _with_angles(list(_flattened(_without_system_braces(pieces))))
    closed = _closed_brackets(flat)
    _mark_implications(flat, closed)
    chunks: list[Chunk] = []
    current: Chunk | None = None
    before = {"row"}
    row = tabs = depth = 0
    for at, piece in enumerate(flat):
        sign = piece.text if piece.kind == "sign" else ""
        if sign == "row":
            row, tabs = row + 1, 0
        tabs += sign == "&"
        if not depth:
            is_wide = (
                sign == "space" and flat[at - 1][:2] == piece[:2] and _relation_follows(flat, at)
            )
            is_wide |= sign == "space" and bool(current and current.signs) and _is_aside(flat, at)
            if is_wide or sign in ("|", "mid", "||") and _opens_remark(flat, at):
                sign = "gap"
            if sign == "gap" and current and _is_missing_term(flat, at, current):
                continue
            if sign in ("row", "gap", *_PUNCTUATION) or sign == "&" and current and current.signs:
                before.add(sign)
                current = None
                continue
            if current is None and sign in ("&", "space"):
                before.add(sign)
                continue
            if piece.kind == "name" and piece.note and current is None and _is_remark(flat, at):
                piece = piece._replace(kind="words", text=piece.note)
            elif piece.kind == "words" and _is_operand(flat, at, current):
                piece = piece._replace(kind="name", text=f"\\text{{{piece.text}}}")
            if piece.kind in _BREAKS or sign in ("forall", "exists"):
                chunks.append(Chunk(row, tabs // 2, before))
                chunks[-1].pieces.append(piece)
                if piece.kind != "label":
                    current, before = None, set()
                continue
        if current is None:
            current = Chunk(row, tabs // 2, before)
            current.indented = "row" in before and not before.isdisjoint(("&", "gap"))
            chunks.append(current)
            before = set()
        if piece.kind == "relation" and not depth:
            current.signs.append(len(current.pieces))
        if at in closed:
            depth += 1 if sign in OPENERS else -1
        if sign not in ("&", "row") and (depth or sign != "space"):
            current.pieces.append(piece)
    return chunks


def _flattened(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Open the environments that only lay out rows."""
    solid = [piece for piece in pieces if piece.kind not in ("sign", "label", "arrow", "words")]
    for at, piece in enumerate(pieces):
        if piece.kind != "environment":
            yield piece
        elif "matrix" in piece.text.lower() or "cases" in piece.text or piece.text == "array":
            alone = at == 0 or pieces[at - 1].kind != "relation"
            if alone and _is_system([piece]) and (len(solid) == 1 or piece.text == "array"):
                yield from _flattened(piece.arguments[0])
            else:
                yield piece
        else:
            yield from _flattened(_without_system_braces(piece.arguments[0]))


def _without_system_braces(pieces: Sequence[Piece]) -> list[Piece]:
    """Rows behind one tall brace are a system of equations, or after a relation they are cases."""
    kept: list[Piece] = []
    for piece in pieces:
        last = kept[-1] if kept else None
        if last and last[:2] == ("sign", "{") and piece.kind == "environment":
            signs = (one for one in reversed(kept[:-1]) if one.text not in ("&", "space"))
            sign = next(signs, last)
            if sign.kind == "relation" and sign.text != "colon" and _is_lone_brace(pieces):
                kept[-1] = piece._replace(text="cases", start=last.start)
                continue
            if _is_system([piece]):
                if sign[:2] == ("relation", "colon"):
                    kept[kept.index(sign)] = sign._replace(kind="sign", text=";")
                kept[-1] = piece._replace(text="aligned")
                kept.append(Piece("sign", "gap", piece.end, piece.end))
                continue
        if piece[:2] == ("sign", "}") and _is_system([x for x in kept[-2:] if x.kind != "sign"]):
            continue
        kept.append(piece)
    return kept


def _is_lone_brace(pieces: Sequence[Piece]) -> bool:
    return all(piece[:2] != ("sign", "}") for piece in pieces)


def _is_system(solid: list[Piece]) -> bool:
    if len(solid) != 1 or solid[0].kind != "environment":
        return False
    return any(piece.kind == "relation" for piece in solid[0].arguments[0])


def _with_angles(flat: list[Piece]) -> list[Piece]:
    """`<x, y>` is an inner product where no operand stands before it."""
    opened = None
    for at, piece in enumerate(flat):
        if piece.kind != "relation":
            continue
        before = flat[at - 1] if at else piece
        if piece.text == "<" and (before.kind == "relation" or before.text in ("+", "-", "(")):
            opened = at
            continue
        if piece.text == ">" and opened is not None:
            flat[opened], flat[at] = flat[opened]._replace(kind="sign"), piece._replace(kind="sign")
        opened = None
    return flat


def _mark_implications(flat: list[Piece], closed: set[int]) -> None:
    """A plain arrow that follows an equation or opens a row, before an equation, implies it."""
    marks: list[int] = []
    depth = 0
    for at, piece in enumerate(flat):
        if at in closed:
            depth += 1 if piece.text in OPENERS else -1
        elif not depth and (piece.kind in ("relation", "words") or piece[:2] == ("sign", "row")):
            marks.append(at)
    for number, at in enumerate(marks[:-1]):
        if flat[at][:2] != ("relation", "to") or flat[marks[number + 1]].text != "=":
            continue
        before = marks[number - 1] if number else -1
        is_first = all(piece.kind in ("sign", "label") for piece in flat[before + 1 : at])
        if is_first or number and flat[before].text == "=":
            flat[at] = flat[at]._replace(kind="arrow", text="implies")


def _closed_brackets(flat: list[Piece]) -> set[int]:
    """The places of brackets that have a partner, so that a stray one swallows nothing."""
    closed: set[int] = set()
    opened: list[int] = []
    for at, piece in enumerate(flat):
        if piece.kind == "sign" and piece.text in OPENERS:
            opened.append(at)
        elif piece.kind == "sign" and piece.text in CLOSERS and opened:
            closed.update((opened.pop(), at))
        elif piece.kind == "relation" and at and flat[at - 1][:2] == ("sign", "&"):
            opened.clear()
    return closed


def _neighbour(flat: list[Piece], at: int) -> Piece | None:
    following = (p for p in flat[at + 1 : at + 6] if p.kind != "sign" or p.text not in "& space")
    return next(following, None)


def _relation_follows(flat: list[Piece], at: int) -> bool:
    for piece in flat[at : at + 40]:
        if piece.kind in ("relation", "words") or piece[:2] == ("sign", "row"):
            return piece.kind != "sign"
    return False


def _is_aside(flat: list[Piece], at: int) -> bool:
    """Whether a range such as `i = 1, …` or a word in brackets follows, which is no factor."""
    after = [x.text if x.kind in ("sign", "relation") else x.kind for x in flat[at + 1 : at + 5]]
    if after[:3] == ["name", "=", "number"]:
        return after[3:] in ([","], ["dots"])
    return (
        after[:3] == ["(", "name", ")"] and bool(flat[at + 2].note) and flat[at - 1].text == "space"
    )


def _is_missing_term(flat: list[Piece], at: int, current: Chunk) -> bool:
    """In a row of a system, as in `x \\quad - z = 1`, a gap only keeps the columns in line."""
    if current.signs or not current.pieces or current.pieces[-1].text in CLOSERS:
        return False
    after = (piece for piece in flat[at : at + 8] if piece.text not in ("gap", "space"))
    return next(after, flat[at]).text in ("+", "-") and _relation_follows(flat, at)


def _opens_remark(flat: list[Piece], at: int) -> bool:
    """A bar with no partner in its row, before words: `= 2x \\;|\\; \\text{expand}`."""
    following = _neighbour(flat, at)
    if following is None or not (
        following.kind == "words" or following.kind == "name" and following.note
    ):
        return False
    before = takewhile(lambda piece: piece.kind != "relation", flat[max(at - 99, 0) : at][::-1])
    after = takewhile(lambda piece: piece[:2] != ("sign", "row"), flat[at + 1 : at + 40])
    return sum(piece[:2] == flat[at][:2] for piece in (*before, *after)) % 2 == 0


def _is_remark(flat: list[Piece], at: int) -> bool:
    """Whether one word of text that opens a chunk is a remark, rather than a name."""
    following = _neighbour(flat, at)
    if following is None or following.kind == "label":
        return at > 0 and flat[at - 1].kind != "relation"
    return following.kind == "name" or following.text in ("row", "gap", *_PUNCTUATION)


def _is_operand(flat: list[Piece], at: int, current: Chunk | None) -> bool:
    """Whether several words stand for a quantity, as in `\\text{total loss} = …`."""
    if current is not None and current.pieces:
        last = current.pieces[-1]
        return last.kind in ("relation", "infix") or last[:2] in (("sign", "+"), ("sign", "-"))
    following = _neighbour(flat, at)
    opens_row = at == 0 or flat[at - 1][:2] == ("sign", "row")
    return opens_row and following is not None and following.kind in ("relation", "script")
