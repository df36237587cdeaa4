"""Commands take their arguments, synonyms merge, and decoration falls away.

What is left are pieces of the kinds name, number, operator, mark, dots, words, sign, infix,
relation, arrow, script, fraction, root, accent, group, environment, label, intertext and error.
"""

from __future__ import annotations

from collections.abc import Sequence

from symderive.latex.limits import TOO_DEEP, deep_stack
from symderive.latex.syntax import vocabulary as words
from symderive.latex.syntax.brackets import CLOSERS, OPENERS
from symderive.latex.syntax.cleaner import Cleaner
from symderive.latex.syntax.commands import COMMANDS, PLAIN
from symderive.latex.syntax.lettering import (
    letter_piece,
    read_letters,
    read_number,
)
from symderive.latex.syntax.names import INCREMENT
from symderive.latex.syntax.pieces import Piece, nest, source_of
from symderive.latex.syntax.shorthands import as_name, usual_meaning
from symderive.latex.syntax.typed import retyped
from symderive.latex.tokens.lexer import tokenize
from symderive.latex.tokens.token import Token

_DIGRAPHS = {
    ("colon", "="): ":=",
    ("=", "colon"): "=:",
    ("=", "="): "=",
    ("<", "="): "<=",
    (">", "="): ">=",
    ("perp", "perp"): "perp",
}
_PARTING = (",", ";", "|", "mid")
_UNBRACKETED = ("partial", "d", "int", "iint", "iiint", "arg", "nabla")
_WITH_COLUMNS = ("array", "alignat", "alignedat", "subarray", "tabular", "IEEEeqnarray", "empheq")


def clean(tokens: Sequence[Token]) -> list[Piece]:
    try:
        with deep_stack():
            return _Cleaner(nest(retyped(tokens))).run()
    except RecursionError:
        return [Piece("error", TOO_DEEP, tokens[0].start, tokens[-1].end)]


class _Cleaner(Cleaner):
    def __init__(self, raw: Sequence[Piece], font: str = "", script: str = "") -> None:
        super().__init__(raw)
        self.font, self.script = font, script
        self.out: list[Piece] = []
        self.fences: list[int | None] = []

    def run(self) -> list[Piece]:
        while (piece := self.take()) is not None:
            self.step(piece)
        return _with_increments(self.out)

    def step(self, piece: Piece) -> None:
        kind, text, start, end = piece[:4]
        if kind == "group":
            self.splice(self.braced(piece), start, end)
        elif kind == "environment":
            self.environment(piece)
        elif kind == "error":
            self.out.append(piece)
        elif len(text) == 1 and text.isascii() and text.isalnum():
            self.out.extend(read_letters(self, piece, self.font, self.script))
        elif text in COMMANDS:
            COMMANDS[text](self, piece)
        elif text in words.GREEK:
            self.out.append(letter_piece(piece, self.font))
        elif text in PLAIN:
            self.plain(Piece(*PLAIN[text], start, end))
        elif text in words.OUT_OF_SCOPE:
            self.out.append(Piece("error", f"{text} is outside what is checked", start, end))
        elif text not in words.IGNORED:
            self.unknown(piece)

    def unknown(self, command: Piece) -> None:
        _, text, start, end = command[:4]
        meaning = usual_meaning(text)
        if meaning is None:
            what = "command" if text[0] == "\\" else "character"
            refusal = [Piece("error", f"unknown {what} {text}", start, end)]
            self.out += as_name(refusal) if self.is_at_whole_item() else refusal
            return
        if meaning == "\\top" and not self.script:
            meaning = "^\\top"
        spelt = nest([Token(token.text, start, end) for token in tokenize(meaning)])
        first = len(self.out)
        if len(spelt) == 1:
            self.step(spelt[0])
        else:
            self.out += self.inner(spelt)
        self.out[first:] = [one._replace(macro=one.macro or text) for one in self.out[first:]]

    def is_at_whole_item(self) -> bool:
        """Whether the piece just taken is all of one argument, as the last of p(x | y) is."""
        if not self.out or self.out[-1].kind != "sign":
            return False
        following = words.SIGNS.get(self.peek_text(), self.peek_text())
        return self.out[-1].text in ("(", *_PARTING) and following in (")", "\\right", *_PARTING)

    def plain(self, piece: Piece) -> None:
        last = self.out[-1] if self.out else piece._replace(kind="")
        if piece.kind == last.kind == "relation":
            both = "!=" if last.text == "!=" else _DIGRAPHS.get((last.text, piece.text))
            if both:
                self.out[-1] = last._replace(text=both, end=piece.end)
                return
        if piece.text == "." and self.peek_text() == ".":
            while self.peek_text() == ".":
                self.take()
            piece = Piece("dots", "", piece.start, self.end)
        elif (
            piece.text == "."
            and last.kind in ("", "sign", "relation", "infix")
            and self.is_at_digit()
        ):
            piece = read_number(self, piece._replace(text="0."), "")
        elif piece.text == "row":
            self.skip("*")
            if self.at < len(self.raw) and self.raw[self.at].text == "[":
                self.length_option()
        if piece.kind != "dots" or last.kind != "dots":
            self.out.append(piece)

    def inner(self, raw: Sequence[Piece], font: str | None = None) -> list[Piece]:
        return _Cleaner(raw, self.font if font is None else font, self.script).run()

    def argument(self, command: Piece, font: str | None = None, script: str = "") -> list[Piece]:
        """A group, or one token; `x^\\mathrm{T}` takes the command with its own argument."""
        piece = self.take()
        if piece is None or piece.text in ("&", "\\\\", "^", "_"):
            return [Piece("error", f"{command.text} lacks an argument", command.start, command.end)]
        font = self.font if font is None else font
        if piece.kind == "group":
            return _Cleaner(piece.arguments[0], font, script or self.script).run()
        if piece.text not in COMMANDS and usual_meaning(piece.text) not in COMMANDS:
            return _Cleaner([piece], font, script).run()
        single = _Cleaner(self.raw, font, script)
        single.at = self.at
        single.step(piece)
        self.at, self.end = single.at, max(self.end, single.end)
        return single.out

    def braced(self, group: Piece) -> list[Piece]:
        """Braces after a function or a sum are meant as its brackets, as in \\exp{a + b}."""
        inner = self.inner(group.arguments[0])
        before = next((piece for piece in reversed(self.out) if piece.kind != "script"), None)
        if before is None or before.kind != "operator" or before.text in _UNBRACKETED:
            return inner
        is_sum = any(piece[:2] in (("sign", "+"), ("sign", "-")) for piece in inner)
        is_needed = is_sum or len(inner) > 1 and before.text not in ("sum", "prod")
        is_opened = bool(inner) and inner[0].kind == "sign" and inner[0].text in "([{"
        if not is_needed or not _is_closed(inner) or is_opened and len(_outermost(inner)) == 1:
            return inner
        opener, closer = (Piece("sign", text, group.start, group.end) for text in "()")
        return [opener, *inner, closer]

    def splice(self, inner: list[Piece], start: int, end: int) -> None:
        """Braces do not show, so they group only what a script or \\over needs grouped."""
        signs = {piece.text for piece in inner if piece.kind == "sign"}
        scripted = self.peek_text() in ("^", "_", "'") and len(inner) > 1
        if "over" in signs or scripted and _is_closed(inner):
            self.out.append(Piece("group", "", start, end, (inner,)))
        elif inner:
            inner[0] = inner[0]._replace(start=min(start, inner[0].start))
            inner[-1] = inner[-1]._replace(end=max(end, inner[-1].end))
            self.out.extend(inner)

    def environment(self, piece: Piece) -> None:
        body = _Cleaner(piece.arguments[0], self.font)
        name = piece.text.rstrip("*")
        is_placed = name in ("aligned", "gathered") and source_of(body.raw[:3]) in (
            "[t]",
            "[b]",
            "[c]",
        )
        if is_placed or name in _WITH_COLUMNS or name != piece.text and name.endswith("matrix"):
            body.option()
        if name in _WITH_COLUMNS:
            body.take()
        self.out.append(piece._replace(text=name, arguments=(body.run(),)))

    def add(self, kind: str, text: str, command: Piece, *arguments: Sequence[Piece]) -> None:
        self.out.append(Piece(kind, text, command.start, max(command.end, self.end), arguments))


def _with_increments(pieces: list[Piece]) -> list[Piece]:
    """Δw is one name."""
    for at in range(len(pieces) - 2, -1, -1):
        if pieces[at].text == "\\Delta" and pieces[at].kind == pieces[at + 1].kind == "name":
            letter = pieces.pop(at + 1)
            pieces[at] = pieces[at]._replace(text=f"{INCREMENT}{letter.text}}}", end=letter.end)
    return pieces


def _outermost(pieces: list[Piece]) -> list[Piece]:
    """The pieces outside all brackets, but for scripts, with each bracket's opening sign."""
    found, depth = [], 0
    for piece in pieces:
        if not depth and piece.kind != "script":
            found.append(piece)
        if piece.kind == "sign":
            depth += (piece.text in OPENERS) - (piece.text in CLOSERS)
    return found


def _is_closed(pieces: list[Piece]) -> bool:
    """Whether the pieces can stand alone: in `{(a+b})^2` they cannot."""
    signs = [piece.text for piece in pieces if piece.kind == "sign"]
    balanced = sum(sign in "([{<" for sign in signs) == sum(sign in ")]}>" for sign in signs)
    return balanced and all(piece.kind not in ("relation", "operator") for piece in pieces[-1:])
