"""Cleaned pieces to the neutral tree, by precedence: lists, relations, sums, infixes, factors."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symderive.latex.limits import MAX_TREE_DEPTH, TOO_DEEP, deep_stack
from symderive.latex.syntax.bars import are_limits, between, with_earlier_terms
from symderive.latex.syntax.brackets import paired
from symderive.latex.syntax.cleaning import clean
from symderive.latex.syntax.grids import environment_of, spaced_cells
from symderive.latex.syntax.integrals import with_integrals
from symderive.latex.syntax.names import ESTIMATES, is_counter, is_density
from symderive.latex.syntax.pieces import Piece, macros_in
from symderive.latex.syntax.tree import Kind, Node, Unreadable, spanning
from symderive.latex.tokens.lexer import tokenize
from symderive.latex.tokens.token import Token

_SEPARATORS = {",": ",", ";": ";", "mid": "|", "‖": "‖"}
_LEAVES: dict[str, Kind] = {
    "name": "name",
    "number": "number",
    "operator": "operator",
    "mark": "mark",
    "words": "words",
    "dots": "dots",
}
_OPERANDS = {*_LEAVES, "fence", "group", "fraction", "root", "accent", "environment", "integral"}
_BLANKS = ("space", "gap", "&", "row")
_END = Piece("end", "", 0, 0)


def parse_text(text: str) -> Node:
    return parse(tokenize(text))


def parse(tokens: Sequence[Token]) -> Node:
    """Raises Unreadable, with the place and the cause."""
    return parse_pieces(clean(tokens))


def parse_pieces(pieces: Sequence[Piece]) -> Node:
    try:
        with deep_stack():
            node = _parse(pieces)
    except RecursionError:
        raise Unreadable(TOO_DEEP, pieces[0].start) from None
    if node.depth > MAX_TREE_DEPTH:
        raise Unreadable(TOO_DEEP, node.start)
    if node.kind == "empty":
        raise Unreadable("the formula is empty", pieces[0].start if pieces else None)
    node.macros = tuple(dict.fromkeys(macros_in(pieces)))
    return node


def _parse(pieces: Sequence[Piece], script: bool = False) -> Node:
    if len(pieces) == 1 and pieces[0].kind in _LEAVES:
        kind, text, start, end = pieces[0][:4]
        return Node(_LEAVES[kind], text, (), start, end)
    return _Parser(paired(pieces), script).whole()


class _Parser:
    def __init__(self, pieces: Sequence[Piece], script: bool) -> None:
        self.pieces = [
            piece
            for piece in pieces
            if piece.kind != "label" and not (piece.kind == "sign" and piece.text in _BLANKS)
        ]
        self.pieces = [*with_integrals(self.pieces), _END, _END]
        self.at = 0
        self.script = script

    def sign(self) -> str:
        piece = self.pieces[self.at]
        return piece.text if piece.kind == "sign" else ""

    def take(self) -> Piece:
        self.at += 1
        return self.pieces[self.at - 1]

    def whole(self) -> Node:
        if self.pieces[0] is _END:
            return Node("empty")
        node = self.items()
        if self.sign() == "over":
            self.take()
            node = spanning("fraction", "", node, self.items())
        if self.pieces[self.at] is not _END:
            raise self.surprise()
        return node

    def surprise(self) -> Unreadable:
        piece = self.pieces[self.at]
        if piece is _END:
            last = self.pieces[self.at - 1]
            return Unreadable(f"nothing follows {_shown(last)}", last.start)
        return Unreadable(f"{_shown(piece)} is out of place", piece.start)

    def items(self) -> Node:
        items, separators = [self.relation()], ""
        while self.sign() in _SEPARATORS:
            separator = _SEPARATORS[self.take().text]
            if separator == "|" and self.sign() == "mid":
                self.take()
                separator = "‖"
            separators += separator
            items.append(self.relation())
        return spanning("list", separators, *items) if separators else items[0]

    def relation(self) -> Node:
        first = self.pieces[self.at]
        # In x_{<t}, the left side goes without saying.
        is_bare = self.script and first.kind == "relation" and first.text[0] in "<>"
        node = Node("empty", "", (), first.start, first.start) if is_bare else self.sum()
        while self.pieces[self.at].kind == "relation":
            node = spanning("relation", self.take().text, node, self.sum())
        return node

    def sum(self) -> Node:
        terms = [self.signed()]
        while self.sign() in ("+", "-"):
            terms = with_earlier_terms([*terms, self.signed()])
        return spanning("sum", "", *terms) if len(terms) > 1 else terms[0]

    def signed(self) -> Node:
        if self.sign() not in ("+", "-") or self.is_mark():
            return self.term()
        sign = self.take()
        operand = self.signed()
        if sign.text == "+":
            return operand
        return Node("negate", "", (operand,), min(sign.start, operand.start), operand.end)

    def is_mark(self) -> bool:
        """Whether the sign that comes next stands for itself, as in P^- or A_{i·}."""
        piece, following = self.pieces[self.at : self.at + 2]
        ends = following is _END or following.kind == "sign" and following.text in _SEPARATORS
        if piece.kind == "infix":
            return ends or self.at == 0 or self.script and piece.text == "ast"
        if piece.kind == "relation":
            alone = self.at == 0 or self.pieces[self.at - 1].text == ","
            return self.script and alone and piece.text in ("colon", "perp")
        if not self.script or piece.kind != "sign":
            return False
        if piece.text == "+" and self.at == 0:
            return ends or following.text in ("+", "T")
        return piece.text in ("'", ".") or piece.text in "+-" and ends

    def term(self) -> Node:
        node = self.product()
        while self.pieces[self.at].kind == "infix":
            infix = self.take().text
            right = self.signed() if self.sign() == "-" else self.product()
            node = spanning("binary", infix, node, right)
        if self.sign() == "at":
            node = self.evaluated(node)
            if self.pieces[self.at].kind in _OPERANDS:
                node = spanning("product", "", node, self.term())
        return node

    def evaluated(self, body: Node) -> Node:
        last, scripts = self.take(), {}
        while self.pieces[self.at].kind == "script":
            last = self.take()
            scripts[last.text] = _parse(last.arguments[0])
        if "_" not in scripts:
            raise Unreadable("an evaluation bar needs a subscript", last.start)
        if "^" not in scripts:
            return Node("at", "", (body, scripts["_"]), body.start, last.end)
        if scripts["_"].kind == "relation" and scripts["^"].text in ("T", "'"):
            point = Node("at", "", (body, scripts["_"]), body.start, last.end)
            return spanning("sup", "", point, scripts["^"])
        return between(body, scripts["_"], scripts["^"], last.end, "|")

    def product(self) -> Node:
        factors: list[Node] = []
        while True:
            piece = self.pieces[self.at]
            if piece.kind in _OPERANDS:
                self.at += 1
                if piece.kind == "number" and factors and factors[-1].kind == "number":
                    raise Unreadable("two numbers stand side by side", piece.start)
                if piece.kind == "fence":
                    applied = bool(factors) and factors[-1].kind != "number"
                    factor = self.fence(piece, applied)
                    if factors and is_density(factors[-1].text):
                        factor = _with_events(factor)
                else:
                    factor = self.operand(piece)
            elif piece is not _END and self.is_mark():
                self.at += 1
                text = {"ast": "*", "colon": ":", ".": "cdot"}.get(piece.text, piece.text)
                factor = Node("mark", text, (), piece.start, piece.end)
            elif self.sign() == "-" and factors and _is_prefix(factors[-1]):
                factors.append(self.signed())
                break
            else:
                break
            factor = self.scripts(factor)
            if self.sign() == "!":
                sign = self.take()
                mark = Node("mark", "!", (), sign.start, sign.end)
                factor = self.scripts(spanning("sup", "", factor, mark))
            factors.append(factor)
        if not factors:
            raise self.surprise()
        return spanning("product", "", *factors) if len(factors) > 1 else factors[0]

    def scripts(self, base: Node) -> Node:
        """The subscript goes innermost, whichever is written first."""
        below: list[tuple[Node, int]] = []
        above: list[tuple[Node, int]] = []
        while True:
            piece = self.pieces[self.at]
            if piece.kind == "script":
                script = _parse(piece.arguments[0], script=True)
                if piece.text == "^" and _is_several(script):
                    above += [(part, piece.end) for part in script.parts]
                elif script.kind != "empty":
                    (below if piece.text == "_" else above).append((script, piece.end))
            elif piece.text == "'" and piece.kind == "sign" and base.kind != "mark":
                above.append((Node("mark", "'", (), piece.start, piece.end), piece.end))
            else:
                break
            self.at += 1
        if base.text.startswith(ESTIMATES):
            above = [(_as_label(script), end) for script, end in above]
        if (base.kind, base.text, len(below), len(above)) == ("group", "[", 1, 1):
            (lower, first), (upper, second) = *below, *above
            if are_limits(base.parts[0], lower, upper):
                return between(base, lower, upper, max(first, second), "[")
        # On a bracket the order is meant: (AB)^T_{ij} is an entry of the transpose.
        is_bracket = base.kind == "group" and base.text in "(["
        if is_bracket and above and below and above[0][1] < below[0][1]:
            return _scripted(_scripted(base, "sup", above), "sub", below)
        return _scripted(_scripted(base, "sub", below), "sup", above)

    def fence(self, piece: Piece, applied: bool) -> Node:
        inside = piece.arguments[0]
        cells = spaced_cells(inside) if piece.text == "[" else []
        is_run = any([part.kind for part in cell] == ["dots"] for cell in cells[1:-1])
        if len(cells) > 1 and (is_run or not applied):
            row = spanning("row", "", *(_Parser(cell, False).whole() for cell in cells))
            return Node("matrix", "", (row,), piece.start, piece.end)
        inner = _Parser(inside, self.script and piece.text != "|").whole()
        if inner.kind == "matrix" and piece.text in ("(", "["):
            return Node("matrix", "", inner.parts, piece.start, piece.end)
        return Node("group", piece.text, (inner,), piece.start, piece.end)

    def operand(self, piece: Piece) -> Node:
        kind, text, start, end = piece[:4]
        if kind in _LEAVES:
            return Node(_LEAVES[kind], text, (), start, end)
        if kind == "environment":
            return environment_of(piece, _parse)
        parts = tuple(_parse(argument) for argument in piece.arguments)
        if kind == "group":
            inner = parts[0]
            if inner.kind in ("sum", "negate", "product", "binary"):
                return Node("group", "(", parts, start, end)
            return Node(inner.kind, inner.text, inner.parts, start, end)
        if kind == "accent":
            return Node("accent", text, parts, start, end)
        if kind == "integral":
            return Node("integral", "", tuple(_placed(part, start) for part in parts), start, end)
        return Node("fraction" if kind == "fraction" else "root", "", parts, start, end)


def _placed(node: Node, start: int) -> Node:
    return Node("empty", "", (), start, start) if node.kind == "empty" else node


def _is_prefix(node: Node) -> bool:
    """Whether it needs an operand, so that a minus after it cannot subtract."""
    while node.kind in ("sub", "sup"):
        node = node.parts[0]
    if node.kind == "mark":
        return node.text in ("odot", "circ")
    return node.kind == "operator" and node.text not in ("E", "d")


def _with_events(node: Node) -> Node:
    """In P(rain | wet grass), words name events."""
    if node.kind == "words":
        return Node("name", f"\\text{{{node.text}}}", (), node.start, node.end)
    if node.kind not in ("group", "list"):
        return node
    return Node(node.kind, node.text, tuple(map(_with_events, node.parts)), node.start, node.end)


def _as_label(script: Node) -> Node:
    """On an estimate, a run of capitals such as IV or 2SLS names the method."""
    word = "".join(part.text or " " for part in script.parts) if script.kind == "product" else ""
    if not re.fullmatch(r"\d?[A-Z]+[A-SU-Z]", word):
        return script
    return Node("name", f"\\mathrm{{{word}}}", (), script.start, script.end)


def _is_several(script: Node) -> bool:
    """`^{(i)T}`, `^{(i)^T}` and `^{*2}` are two superscripts."""
    if script.kind not in ("product", "sup"):
        return False
    first, *rest = script.parts
    if script.kind == "sup" and first.text == "T":
        return True
    opens = (
        first.kind == "mark" and first.text not in ("circ", "odot", "otimes") or is_counter(first)
    )
    marks = all(part.kind == "mark" or part.text == "T" for part in rest)
    return opens and (marks or len(rest) == 1 and rest[0].kind == "number")


def _scripted(base: Node, kind: Kind, scripts: list[tuple[Node, int]]) -> Node:
    for script, end in scripts:
        base = Node(kind, "", (base, script), base.start, max(base.end, end))
    return base


def _shown(piece: Piece) -> str:
    names = {"mid": "|", "at": "|", "colon": ":", "ast": "*"}
    text = names.get(piece.text, piece.text)
    return f"\\{text}" if text.isalpha() and len(text) > 1 else text
