"""A formula's rows and columns, put together as statements."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate

from symderive.latex.syntax.chunks import Chunk, chunks_of
from symderive.latex.syntax.cleaning import clean
from symderive.latex.syntax.parser import parse_pieces
from symderive.latex.syntax.pieces import Piece, macros_in
from symderive.latex.syntax.statements import Opener, Relation, Role, Side, Statement, Words
from symderive.latex.syntax.strays import STRAYS, without_strays
from symderive.latex.syntax.tree import Node, Unreadable, items_of
from symderive.latex.tokens.token import Token

_OPENERS: dict[str, Opener] = {"implies": "implies", "implied": "implied", "iff": "iff"}
_CONSTRAINTS = ("st", "subjectto", "suchthat", "subjto", "underconstraint")
_QUANTIFIERS = ("for", "forall", "forevery", "foreach", "forany")
_CONSEQUENCES = ("so", "hence", "thus", "therefore", "implies", "ie", "sothat", "whichgives")
_CONSTANTS = tuple(
    f"\\mathrm{{{word}}}" for word in ("const", "constant", "constants", "cst", "Const")
)


class _Draft:
    """A statement that later chunks may still extend."""

    def __init__(self, chunk: Chunk, opener: Opener, role: Role) -> None:
        self.sides: list[list[Piece]] = [[]]
        self.relations: list[Relation] = []
        self.labels: list[str] = []
        self.row, self.indented, self.opener, self.role = chunk.row, chunk.indented, opener, role
        self.opens_row = "row" in chunk.before

    @property
    def continues(self) -> bool:
        first = self.sides[0][:1]
        if not (first and _is_additive(first[0]) and self.opens_row) or self.opener or self.role:
            return False
        return first[0].text == "+" or not self.relations

    @property
    def is_open(self) -> bool:
        """Whether it ends in a sign that needs something after it."""
        side = [piece for piece in self.sides[-1][-3:] if piece.kind != "script"]
        if not side:
            return True
        return side[-1].kind in ("infix", "operator") or _is_additive(side[-1])

    def drop_elisions(self) -> None:
        """a = … = b says that a = b."""
        for at in range(len(self.sides) - 2, 0, -1):
            is_dots = [piece.kind for piece in self.sides[at]] == ["dots"]
            if is_dots and self.relations[at - 1].kind == self.relations[at].kind:
                del self.sides[at], self.relations[at - 1]

    def extend(self, chunk: Chunk) -> None:
        side, first = self.sides[-1], chunk.pieces[0]
        # A sign at the end of one row is often repeated at the start of the next.
        repeated = bool(side) and side[-1][:2] == first[:2] and self.is_open
        if repeated and "row" in chunk.before and first.kind != "operator":
            side.pop()
        elif not side and self.relations and chunk.signs[:1] == [0]:
            self.sides.pop()
            self.relations.pop()
        for at, piece in enumerate(chunk.pieces):
            if piece.kind == "relation" and at in chunk.signs:
                opens_row = at == 0 and "row" in chunk.before
                self.relations.append(
                    Relation(piece.text, piece.start, piece.end, chunk.row, piece.note, opens_row)
                )
                self.sides.append([])
            else:
                self.sides[-1].append(piece)


def split_formula(tokens: Sequence[Token], environment: str = "") -> list[Statement | Words]:
    """Never raises: a side that cannot be read says why, and costs no other side."""
    assembly = _Assembly(environment.startswith("multline"))
    for chunk in _with_lists_joined(chunks_of(clean(tokens))):
        assembly.add(chunk)
    if assembly.main is not None:
        assembly.main.labels += assembly.early_labels
    source = _Source(tokens)
    return [item if isinstance(item, Words) else source.statement(item) for item in assembly.items]


class _Assembly:
    def __init__(self, one_formula: bool) -> None:
        self.one_formula = one_formula
        self.items: list[_Draft | Words] = []
        self.last: _Draft | None = None
        self.main: _Draft | None = None
        self.columns: dict[int, _Draft] = {}
        self.early_labels: list[str] = []
        self.opener: Opener = ""
        self.role: Role = ""
        self.constrained = self.parted = False
        self.row = self.main_row = -1

    def add(self, chunk: Chunk) -> None:
        first = chunk.pieces[0]
        if first.kind == "label":
            self.label(first.text, chunk.row)
            return
        if chunk.row != self.row:
            self.row, self.role = chunk.row, "constraint" if self.constrained else ""
            self.parted = bool(self.opener)
            self.last = self.main
        if chunk.is_break:
            self.interrupt(first, chunk.row)
            return
        draft = self.continued(chunk)
        if draft is None:
            if _is_numbering(chunk):
                self.label("".join(map(_typed, chunk.pieces[1:-1])), chunk.row)
                return
            draft = self.begin(chunk)
        draft.extend(chunk)
        draft.labels += self.early_labels
        self.early_labels = []
        self.last, self.parted = draft, False
        if draft.role in ("", "constraint"):
            self.main, self.main_row = draft, chunk.row

    def label(self, text: str, row: int) -> None:
        """A label that opens a row belongs to what follows it."""
        (self.main.labels if self.main and self.main_row == row else self.early_labels).append(text)

    def interrupt(self, piece: Piece, row: int) -> None:
        self.parted = True
        if piece.kind == "arrow":
            self.opener = _OPENERS.get(piece.text, "")
            if self.role != "remark" or piece.text == "because":
                self.role = "remark" if piece.text == "because" else ""
        elif piece.kind == "sign":
            self.role = "forall" if piece.text == "forall" else "exists"
        elif piece.kind == "intertext":
            self.items.append(Words(piece.text, piece.start, piece.end, row, between_rows=True))
            self.parted = self.constrained = False
            self.role = ""
        else:
            self.items.append(Words(piece.text, piece.start, piece.end, row))
            key = "".join(filter(str.isalpha, piece.text.lower()))
            if key in _CONSTRAINTS:
                self.role, self.constrained = "constraint", True
            elif key in _QUANTIFIERS:
                self.role = "forall"
            elif key in _CONSEQUENCES and self.role != "remark":
                self.opener = "implies"
            elif key not in ("and", "or") and self.main_row == row:
                self.role = "remark"

    def continued(self, chunk: Chunk) -> _Draft | None:
        """The statement that this chunk is a further part of, if there is one."""
        last, first = self.last, chunk.pieces[0]
        new_row = self.main_row != chunk.row
        if last is None:
            return None
        if first.kind == "relation":
            self.opener = ""
            return self.columns.get(chunk.column, self.main) if new_row or chunk.column else last
        if self.parted or not chunk.before.isdisjoint(",;."):
            return None
        if last.is_open or first.kind in ("infix", "script") or first[:2] == ("sign", "+"):
            return last
        if not new_row and last is self.main and last.relations and _is_spaced_out(chunk):
            return last
        if not last.relations and not new_row:
            return None if _is_bracketed(chunk) else last
        if first[:2] == ("sign", "-"):
            hangs = chunk.indented and not last.indented
            return last if not chunk.signs or not last.relations or hangs else None
        wraps = chunk.indented and bool(last.relations) or self.one_formula
        return last if new_row and wraps and not chunk.signs else None

    def begin(self, chunk: Chunk) -> _Draft:
        role = self.role
        beside = self.main_row == chunk.row and not self.opener
        if beside and _is_bracketed(chunk):
            role = role or "remark"
        elif beside and not role and self.main and self.main.relations and not chunk.signs:
            role = "remark"
        elif role in ("forall", "exists") and not beside and self.items[-1:] == [self.last]:
            is_body = self.last and self.last.role == role and "=" in _kinds(chunk)
            role, self.role = ("", "") if is_body else (role, self.role)
        draft = _Draft(chunk, self.opener, role)
        self.opener = ""
        self.items.append(draft)
        if role in ("", "constraint"):
            if self.main_row != chunk.row:
                self.columns = {}
            self.columns[chunk.column] = draft
        return draft


def _kinds(chunk: Chunk) -> list[str]:
    return [chunk.pieces[at].text for at in chunk.signs]


def _is_additive(piece: Piece) -> bool:
    return piece.kind == "sign" and piece.text in ("+", "-")


def _is_bracketed(chunk: Chunk) -> bool:
    first, last = chunk.pieces[0], chunk.pieces[-1]
    return not chunk.signs and first.kind == "sign" and first.text + last.text in ("()", "[]")


def _is_spaced_out(chunk: Chunk) -> bool:
    """Whether what follows a gap is too long for a remark, so that the gap is only for the eye."""
    solid = [piece for piece in chunk.pieces if piece.kind == "name"]
    is_long = len(solid) > 2 and not any(piece.note for piece in solid)
    return is_long and chunk.before == {"gap"} and not (chunk.signs or _is_bracketed(chunk))


def _typed(piece: Piece) -> str:
    return "*" if piece.text == "ast" else piece.text


def _is_numbering(chunk: Chunk) -> bool:
    """An equation number typed by hand, such as (3) or (*)."""
    inside = chunk.pieces[1:-1]
    numbered = bool(inside) and all(piece.kind in ("number", "infix") for piece in inside)
    return numbered and _is_bracketed(chunk) and not chunk.before.isdisjoint(("gap", "&", "row"))


def _with_lists_joined(chunks: list[Chunk]) -> list[Chunk]:
    """Join the items of `a, b \\in S` and `i = 1, …, n`; part `\\forall x: …` at its colon."""
    joined: list[Chunk] = []
    for chunk in chunks:
        last = joined[-1] if joined else None
        is_quantified = last and last.pieces[0][:2] in (("sign", "forall"), ("sign", "exists"))
        if is_quantified and "colon" in _kinds(chunk):
            joined.extend(_parted_at_colon(chunk))
            continue
        listed = "," in chunk.before and "row" not in chunk.before and not chunk.is_break
        if last and listed and not last.is_break and _is_same_list(last, chunk):
            comma = Piece("sign", ",", chunk.pieces[0].start, chunk.pieces[0].start)
            last.signs += [at + len(last.pieces) + 1 for at in chunk.signs]
            last.pieces += [comma, *chunk.pieces]
        else:
            joined.append(chunk)
    return joined


def _is_same_list(last: Chunk, chunk: Chunk) -> bool:
    if not last.signs:
        lone_item = len(last.pieces) < 40 and not any(map(_is_additive, last.pieces))
        return (
            not chunk.signs or lone_item and "gap" not in chunk.before and "=" not in _kinds(chunk)
        )
    if chunk.signs:
        return False
    ends = (last.pieces[-1].kind, chunk.pieces[0].kind)
    return "dots" in ends or ends == ("number", "number")


def _parted_at_colon(chunk: Chunk) -> list[Chunk]:
    cut = chunk.signs[_kinds(chunk).index("colon")]
    rest = Chunk(chunk.row, chunk.column, {";"})
    rest.pieces = chunk.pieces[cut + 1 :]
    rest.signs = [at - cut - 1 for at in chunk.signs if at > cut]
    chunk.pieces, chunk.signs = chunk.pieces[:cut], [at for at in chunk.signs if at < cut]
    return [part for part in (chunk, rest) if part.pieces]


class _Source:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.reach = list(accumulate((token.end for token in tokens), max))

    def statement(self, draft: _Draft) -> Statement:
        draft.drop_elisions()
        places = [relation.start for relation in draft.relations[:1]]
        places += [relation.end for relation in draft.relations]
        sides = tuple(
            self.side(pieces) if pieces else Side(None, places[at], places[at])
            for at, pieces in enumerate(draft.sides)
        )
        role = "range" if _is_range(sides, draft.relations) else draft.role
        relations, labels = tuple(draft.relations), tuple(draft.labels)
        return Statement(sides, relations, draft.row, draft.opener, role, labels, draft.continues)

    def side(self, pieces: list[Piece]) -> Side:
        start, end = min(piece.start for piece in pieces), max(piece.end for piece in pieces)
        first = last = min(bisect_right(self.reach, start), len(self.tokens) - 1)
        while last < len(self.tokens) and self.tokens[last].start < end:
            last += 1
        tokens = tuple(self.tokens[first : max(last, first + 1)])
        constant = len(pieces) > 2 and _is_additive(pieces[-2]) and pieces[-1].text in _CONSTANTS
        try:
            node = _parsed(pieces[:-2] if constant else pieces)
        except Unreadable as error:
            return Side(None, start, end, tokens, str(error))
        return Side(node, start, end, tokens, constant=constant)


def _parsed(pieces: list[Piece]) -> Node:
    try:
        return parse_pieces(pieces)
    except Unreadable as error:
        with suppress(Unreadable, RecursionError):
            if STRAYS.keys() & macros_in(mended := without_strays(pieces)):
                return parse_pieces(mended)
        raise error


def _is_range(sides: tuple[Side, ...], relations: list[Relation]) -> bool:
    """`i = 1, …, n`, `k = 1, 2` or `i = 1 … n`."""
    if len(sides) != 2 or relations[0].kind != "=":
        return False
    left, right = sides[0].node, sides[1].node
    if left is None or right is None or any(item.kind != "name" for item in items_of(left)):
        return False
    values: tuple[Node, ...] = right.parts if right.kind in ("list", "product") else ()
    counted = right.kind == "list" or any(value.kind == "dots" for value in values)
    return counted and values[0].kind == "number"
