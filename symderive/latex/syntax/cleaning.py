"""Commands take their arguments, synonyms merge, and decoration falls away.

What is left are pieces of the kinds name, number, operator, mark, dots, words, sign, infix,
relation, arrow, script, fraction, root, accent, group, environment, label, intertext and error.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal

from symderive.latex.limits import TOO_DEEP, deep_stack
from symderive.latex.syntax import physics
from symderive.latex.syntax import vocabulary as words
from symderive.latex.syntax.brackets import CLOSERS, OPENERS
from symderive.latex.syntax.lettering import (
    Cursor,
    letter_piece,
    read_letters,
    read_number,
    text_piece,
    word_piece,
)
from symderive.latex.syntax.names import INCREMENT
from symderive.latex.syntax.pieces import Piece, nest, source_of
from symderive.latex.syntax.shorthands import usual_meaning
from symderive.latex.syntax.typed import retyped
from symderive.latex.tokens.lexer import tokenize
from symderive.latex.tokens.token import Token

_PLAIN: dict[str, tuple[str, str]] = {
    spelling: (kind, meaning)
    for kind, table in (
        ("operator", words.OPERATOR_COMMANDS),
        ("sign", words.SIGNS),
        ("relation", words.RELATIONS),
        ("arrow", words.ARROWS),
        ("infix", words.INFIXES),
        ("mark", words.MARKS),
        ("dots", dict.fromkeys(words.DOTS, "")),
        ("name", {name: f"\\mathrm{{{name[1:]}}}" for name in words.NAMED_FUNCTIONS}),
    )
    for spelling, meaning in table.items()
}
_DIGRAPHS = {
    ("colon", "="): ":=",
    ("=", "colon"): "=:",
    ("=", "="): "=",
    ("<", "="): "<=",
    (">", "="): ">=",
    ("perp", "perp"): "perp",
}
_UNBRACKETED = ("partial", "d", "int", "iint", "iiint", "arg", "nabla")
_WITH_COLUMNS = ("array", "alignat", "alignedat", "subarray", "tabular", "IEEEeqnarray", "empheq")


def clean(tokens: Sequence[Token]) -> list[Piece]:
    try:
        with deep_stack():
            return Cleaner(nest(retyped(tokens))).run()
    except RecursionError:
        return [Piece("error", TOO_DEEP, tokens[0].start, tokens[-1].end)]


class Cleaner(Cursor):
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
        elif text in _COMMANDS:
            _COMMANDS[text](self, piece)
        elif text in words.GREEK:
            self.out.append(letter_piece(piece, self.font))
        elif text in _PLAIN:
            self.plain(Piece(*_PLAIN[text], start, end))
        elif text in words.OUT_OF_SCOPE:
            self.out.append(Piece("error", f"{text} is outside what is checked", start, end))
        elif text not in words.IGNORED:
            self.unknown(piece)

    def unknown(self, command: Piece) -> None:
        _, text, start, end = command[:4]
        meaning = usual_meaning(text)
        if meaning is None:
            what = "command" if text[0] == "\\" else "character"
            self.out.append(Piece("error", f"unknown {what} {text}", start, end))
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
        return Cleaner(raw, self.font if font is None else font, self.script).run()

    def argument(self, command: Piece, font: str | None = None, script: str = "") -> list[Piece]:
        """A group, or one token; `x^\\mathrm{T}` takes the command with its own argument."""
        piece = self.take()
        if piece is None or piece.text in ("&", "\\\\", "^", "_"):
            return [Piece("error", f"{command.text} lacks an argument", command.start, command.end)]
        font = self.font if font is None else font
        if piece.kind == "group":
            return Cleaner(piece.arguments[0], font, script or self.script).run()
        if piece.text not in _COMMANDS and usual_meaning(piece.text) not in _COMMANDS:
            return Cleaner([piece], font, script).run()
        single = Cleaner(self.raw, font, script)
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
        body = Cleaner(piece.arguments[0], self.font)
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

    def scripted(self, command: Piece) -> None:
        self.add("script", command.text, command, self.argument(command, "", command.text))

    def fraction(self, command: Piece) -> None:
        self.add("fraction", "", command, self.argument(command), self.argument(command))

    def binomial(self, command: Piece) -> None:
        def sign(text: str) -> Piece:
            return Piece("sign", text, command.start, command.end)

        if command.text == "\\choose":
            parts = self.out[:], self.inner(self.raw[self.at :])
            command = command._replace(start=self.raw[0].start, end=self.raw[-1].end)
            self.out, self.at = [], len(self.raw)
        else:
            parts = self.argument(command), self.argument(command)
        top, bottom = ([sign("("), *part, sign(")")] for part in parts)
        rest = [sign("("), *top, sign("-"), *bottom, sign(")")]
        self.add("fraction", "", command, [*top, sign("!")], [*bottom, sign("!"), *rest, sign("!")])

    def percent(self, command: Piece) -> None:
        if not self.out or self.out[-1].kind != "number":
            self.add("error", "\\% is read only after a number", command)
            return
        number = self.out.pop()
        hundredths = f"{Decimal(number.text + 'e-2'):f}"
        self.out.append(number._replace(text=hundredths, end=command.end))

    def built_relation(self, command: Piece) -> None:
        """Plain TeX's \\buildrel note \\over sign."""
        before = self.at
        while self.peek() is not None and not self.skip("\\over"):
            self.take()
        note = source_of(self.raw[before : self.at - 1]).strip()
        self.out += [
            one._replace(note=note) if one.kind == "relation" else one
            for one in self.argument(command)
        ]

    def root(self, command: Piece) -> None:
        degree = [self.inner(option)] if (option := self.option()) else []
        self.add("root", "", command, self.argument(command), *degree)

    def styled(self, command: Piece) -> None:
        self.skip("*")
        font = words.FONTS[command.text]
        following = self.peek()
        if font in words.UPRIGHT and following is not None and following.kind == "group":
            spelt = source_of(following.arguments[0])
            if word := word_piece(spelt, command.start, following.end):
                self.take()
                self.out.append(word)
                return
        before = len(self.out)
        # In a script, every upright font only marks a label or a transpose.
        font = "\\mathrm" if self.script and font in words.UPRIGHT else font
        inner = self.argument(command, font)
        # The script of \mathbf{AB}^T is set on the B, and is meant so.
        while len(inner) > 1 and all(piece.kind == "name" for piece in inner):
            self.out.append(inner.pop(0))
        self.splice(inner, command.start if len(self.out) == before else inner[0].start, self.end)

    def switch(self, command: Piece) -> None:
        self.font = words.FONT_SWITCHES[command.text]

    def family(self, command: Piece) -> None:
        """`\\mathgroup\\symoperators` is how an operator's font is chosen inside LaTeX."""
        chosen = self.take()
        self.font = (
            words.FONT_SWITCHES["\\rm"] if chosen and chosen.text == "\\symoperators" else ""
        )

    def sized_box(self, command: Piece) -> None:
        while self.option():
            pass
        following = self.peek()
        if following and following.arguments and "$" in source_of(following.arguments[0]):
            self.splice(self.argument(command), command.start, self.end)
        else:
            self.text(command)

    def accent(self, command: Piece) -> None:
        accent, inner = words.ACCENTS[command.text], self.argument(command)
        word = "".join(piece.text if piece.kind == "name" else " " for piece in inner)
        if (
            accent == "\\hat"
            and len(word) == len(inner) > 1
            and word.isalpha()
            and (word.islower() or word[2:])
        ):
            inner = [Piece("name", f"\\mathrm{{{word}}}", inner[0].start, inner[-1].end)]
        rest = [piece.text for piece in inner[1:] if piece.kind == "script"]
        # A bar over x^2 is a mean of squares, but a hat over σ^2 belongs to σ.
        movable = len(rest) == len(inner) - 1 and (accent != "\\bar" or "^" not in rest)
        if movable and inner[0].kind in ("name", "number", "operator"):
            inner[0] = inner[0]._replace(kind="name", text=f"{accent}{{{inner[0].text}}}")
            self.splice(inner, command.start, self.end)
        elif accent == "\\underline":
            self.splice(inner, command.start, self.end)
        else:
            self.add("accent", accent, command, inner)

    def text(self, command: Piece) -> None:
        spelt = self.spelt_argument()
        bold = command.text == "\\textbf"
        if piece := text_piece(spelt, command.start, self.end, bold or self.font == "bold"):
            self.out.append(piece)

    def intertext(self, command: Piece) -> None:
        self.add("intertext", self.spelt_argument(), command)

    def label(self, command: Piece) -> None:
        self.skip("*")
        self.add("label", self.spelt_argument(), command)

    def reference(self, command: Piece) -> None:
        self.add("words", f"{command.text}{{{self.spelt_argument()}}}", command)

    def ignored(self, command: Piece) -> None:
        self.skip("*")
        self.option()
        self.take()

    def wide_space(self, command: Piece) -> None:
        self.ignored(command)
        self.add("sign", "space", command)
        self.add("sign", "space", command)

    def rule(self, command: Piece) -> None:
        self.ignored(command)
        self.take()

    def kern(self, command: Piece) -> None:
        while self.peek_text() and self.peek_text() in "+-.0123456789":
            self.take()
        self.take()
        self.take()

    def wrapper(self, command: Piece) -> None:
        self.option("<", ">")
        self.option()
        for _ in range(words.WRAPPERS[command.text]):
            self.take()
        inner = self.argument(command)
        if command.text == "\\substack":
            inner = [one._replace(text=",") if one[:2] == ("sign", "row") else one for one in inner]
        if command.text.startswith(("\\under", "\\over")):
            self.skip("\\limits")
            if self.skip("_" if command.text.startswith("\\under") else "^"):
                self.argument(command)
        self.splice(inner, command.start, self.end)

    def stacked(self, command: Piece) -> None:
        before = self.at
        script = self.argument(command, "", "_")
        note = source_of(self.raw[before : self.at]).strip()
        inner = self.argument(command)
        if len(inner) == 1 and inner[0].kind in ("relation", "arrow"):
            note = note[1:-1] if note.startswith("{") else note
            self.out.append(inner[0]._replace(start=command.start, end=self.end, note=note))
        elif inner and inner[-1].kind == "operator":
            self.splice(inner, command.start, self.end)
            self.add("script", "_" if command.text == "\\underset" else "^", command, script)
        else:
            self.splice(inner, command.start, self.end)

    def labelled_sign(self, command: Piece) -> None:
        self.option()
        note = self.spelt_argument()
        sign = "=" if command.text == "\\xlongequal" else "\\" + command.text[2:]
        self.out.append(Piece(*_PLAIN[sign], command.start, self.end, (), note))

    def sized(self, command: Piece) -> None:
        side = command.text.removeprefix("\\m") if command.text != "\\middle" else "m"
        side = "l" if side.endswith(("left", "gl")) else "r" if side.endswith(("t", "gr")) else ""
        fence = self.take()
        if fence is None:
            return
        sign = fence.text if fence.text in "<>" else words.SIGNS.get(fence.text, "")
        opened = None
        if command.text.endswith("left"):
            self.fences.append(len(self.out) if sign == "." else None)
        elif command.text.endswith("right") and self.fences:
            opened = self.fences.pop()
        if sign in ("|", "r|") and opened is not None and self.peek_text() in ("_", "^"):
            body = self.out[opened:]
            self.out[opened:] = [Piece("group", "", command.start, command.end, (body,))]
            self.add("sign", "at", command)
        elif sign in ("|", "||"):
            self.add("sign", "mid" if command.text == "\\middle" else side + sign, command)
        elif not sign:
            self.step(fence)
        elif sign != ".":
            self.add("sign", sign, command)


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


_COMMANDS: dict[str, Callable[[Cleaner, Piece], None]] = {
    command: method
    for commands, method in (
        (("^", "_"), Cleaner.scripted),
        (words.FRACTIONS, Cleaner.fraction),
        (("\\binom", "\\dbinom", "\\tbinom", "\\choose"), Cleaner.binomial),
        (("\\%",), Cleaner.percent),
        (("\\buildrel",), Cleaner.built_relation),
        (("\\sqrt",), Cleaner.root),
        (words.FONTS, Cleaner.styled),
        (words.FONT_SWITCHES, Cleaner.switch),
        (("\\mathgroup",), Cleaner.family),
        (("\\makebox", "\\framebox"), Cleaner.sized_box),
        (words.ACCENTS, Cleaner.accent),
        (words.TEXTS | {"\\qq", "\\qqtext"}, Cleaner.text),
        (("\\intertext", "\\shortintertext"), Cleaner.intertext),
        (("\\label", "\\tag"), Cleaner.label),
        (("\\ref", "\\eqref", "\\cref", "\\cite"), Cleaner.reference),
        (words.IGNORED_WITH_ARGUMENT, Cleaner.ignored),
        (("\\hspace", "\\mspace"), Cleaner.wide_space),
        (("\\kern", "\\mkern", "\\hskip", "\\mskip"), Cleaner.kern),
        (("\\rule",), Cleaner.rule),
        (words.WRAPPERS, Cleaner.wrapper),
        (("\\overset", "\\underset", "\\stackrel"), Cleaner.stacked),
        (
            ("\\xlongequal", "\\xrightarrow", "\\xleftarrow", "\\xRightarrow", "\\xLeftrightarrow"),
            Cleaner.labelled_sign,
        ),
        (words.SIZERS, Cleaner.sized),
        (words.FENCES, physics.fenced),
        (("\\ip", "\\innerproduct"), physics.inner_product),
        (words.DERIVATIVES, physics.derivative),
        (("\\mqty", "\\pmqty", "\\bmqty", "\\vmqty", "\\mdet", "\\pmatrix"), physics.quick_matrix),
    )
    for command in commands
}
