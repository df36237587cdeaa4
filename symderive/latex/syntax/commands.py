"""What each command that takes arguments does to the pieces that follow it."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal

from symderive.latex.syntax import physics
from symderive.latex.syntax import vocabulary as words
from symderive.latex.syntax.cleaner import Cleaner
from symderive.latex.syntax.lettering import text_piece, word_piece
from symderive.latex.syntax.pieces import Piece, source_of
from symderive.latex.syntax.shorthands import as_name

PLAIN: dict[str, tuple[str, str]] = {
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


def _scripted(cleaner: Cleaner, command: Piece) -> None:
    script = cleaner.argument(command, "", command.text)
    # Above a name it may be a transpose, and below an operator a range.
    is_label = command.text == "_" and any(last.kind == "name" for last in cleaner.out[-1:])
    cleaner.add("script", command.text, command, as_name(script) if is_label else script)


def _fraction(cleaner: Cleaner, command: Piece) -> None:
    cleaner.add("fraction", "", command, cleaner.argument(command), cleaner.argument(command))


def _binomial(cleaner: Cleaner, command: Piece) -> None:
    def sign(text: str) -> Piece:
        return Piece("sign", text, command.start, command.end)

    if command.text == "\\choose":
        parts = cleaner.out[:], cleaner.inner(cleaner.raw[cleaner.at :])
        command = command._replace(start=cleaner.raw[0].start, end=cleaner.raw[-1].end)
        cleaner.out, cleaner.at = [], len(cleaner.raw)
    else:
        parts = cleaner.argument(command), cleaner.argument(command)
    top, bottom = ([sign("("), *part, sign(")")] for part in parts)
    rest = [sign("("), *top, sign("-"), *bottom, sign(")")]
    cleaner.add("fraction", "", command, [*top, sign("!")], [*bottom, sign("!"), *rest, sign("!")])


def _percent(cleaner: Cleaner, command: Piece) -> None:
    if not cleaner.out or cleaner.out[-1].kind != "number":
        cleaner.add("error", "\\% is read only after a number", command)
        return
    number = cleaner.out.pop()
    hundredths = f"{Decimal(number.text + 'e-2'):f}"
    cleaner.out.append(number._replace(text=hundredths, end=command.end))


def _built_relation(cleaner: Cleaner, command: Piece) -> None:
    """Plain TeX's \\buildrel note \\over sign."""
    before = cleaner.at
    while cleaner.peek() is not None and not cleaner.skip("\\over"):
        cleaner.take()
    note = source_of(cleaner.raw[before : cleaner.at - 1]).strip()
    cleaner.out += [
        one._replace(note=note) if one.kind == "relation" else one
        for one in cleaner.argument(command)
    ]


def _root(cleaner: Cleaner, command: Piece) -> None:
    degree = [cleaner.inner(option)] if (option := cleaner.option()) else []
    cleaner.add("root", "", command, cleaner.argument(command), *degree)


def _styled(cleaner: Cleaner, command: Piece) -> None:
    cleaner.skip("*")
    font = words.FONTS[command.text]
    following = cleaner.peek()
    if font in words.UPRIGHT and following is not None and following.kind == "group":
        spelt = source_of(following.arguments[0])
        if word := word_piece(spelt, command.start, following.end):
            cleaner.take()
            cleaner.out.append(word)
            return
    before = len(cleaner.out)
    # In a script, every upright font only marks a label or a transpose.
    font = "\\mathrm" if cleaner.script and font in words.UPRIGHT else font
    inner = cleaner.argument(command, font)
    # The script of \mathbf{AB}^T is set on the B, and is meant so.
    while len(inner) > 1 and all(piece.kind == "name" for piece in inner):
        cleaner.out.append(inner.pop(0))
    cleaner.splice(
        inner, command.start if len(cleaner.out) == before else inner[0].start, cleaner.end
    )


def _switch(cleaner: Cleaner, command: Piece) -> None:
    cleaner.font = words.FONT_SWITCHES[command.text]


def _family(cleaner: Cleaner, command: Piece) -> None:
    """`\\mathgroup\\symoperators` is how an operator's font is chosen inside LaTeX."""
    chosen = cleaner.take()
    cleaner.font = words.FONT_SWITCHES["\\rm"] if chosen and chosen.text == "\\symoperators" else ""


def _sized_box(cleaner: Cleaner, command: Piece) -> None:
    while cleaner.option():
        pass
    following = cleaner.peek()
    if following and following.arguments and "$" in source_of(following.arguments[0]):
        cleaner.splice(cleaner.argument(command), command.start, cleaner.end)
    else:
        _text(cleaner, command)


def _accent(cleaner: Cleaner, command: Piece) -> None:
    accent, inner = words.ACCENTS[command.text], as_name(cleaner.argument(command))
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
        cleaner.splice(inner, command.start, cleaner.end)
    elif accent == "\\underline":
        cleaner.splice(inner, command.start, cleaner.end)
    else:
        cleaner.add("accent", accent, command, inner)


def _text(cleaner: Cleaner, command: Piece) -> None:
    spelt = cleaner.spelt_argument()
    bold = command.text == "\\textbf"
    if piece := text_piece(spelt, command.start, cleaner.end, bold or cleaner.font == "bold"):
        cleaner.out.append(piece)


def _intertext(cleaner: Cleaner, command: Piece) -> None:
    cleaner.add("intertext", cleaner.spelt_argument(), command)


def _label(cleaner: Cleaner, command: Piece) -> None:
    cleaner.skip("*")
    cleaner.add("label", cleaner.spelt_argument(), command)


def _reference(cleaner: Cleaner, command: Piece) -> None:
    cleaner.add("words", f"{command.text}{{{cleaner.spelt_argument()}}}", command)


def _ignored(cleaner: Cleaner, command: Piece) -> None:
    cleaner.skip("*")
    cleaner.option()
    cleaner.take()


def _wide_space(cleaner: Cleaner, command: Piece) -> None:
    _ignored(cleaner, command)
    cleaner.add("sign", "space", command)
    cleaner.add("sign", "space", command)


def _rule(cleaner: Cleaner, command: Piece) -> None:
    _ignored(cleaner, command)
    cleaner.take()


def _kern(cleaner: Cleaner, command: Piece) -> None:
    while cleaner.peek_text() and cleaner.peek_text() in "+-.0123456789":
        cleaner.take()
    cleaner.take()
    cleaner.take()


def _wrapper(cleaner: Cleaner, command: Piece) -> None:
    cleaner.option("<", ">")
    cleaner.option()
    for _ in range(words.WRAPPERS[command.text]):
        cleaner.take()
    inner = cleaner.argument(command)
    if command.text == "\\substack":
        inner = [one._replace(text=",") if one[:2] == ("sign", "row") else one for one in inner]
    if command.text.startswith(("\\under", "\\over")):
        cleaner.skip("\\limits")
        if cleaner.skip("_" if command.text.startswith("\\under") else "^"):
            cleaner.argument(command)
    cleaner.splice(inner, command.start, cleaner.end)


def _stacked(cleaner: Cleaner, command: Piece) -> None:
    before = cleaner.at
    script = cleaner.argument(command, "", "_")
    note = source_of(cleaner.raw[before : cleaner.at]).strip()
    inner = cleaner.argument(command)
    if len(inner) == 1 and inner[0].kind in ("relation", "arrow"):
        note = note[1:-1] if note.startswith("{") else note
        cleaner.out.append(inner[0]._replace(start=command.start, end=cleaner.end, note=note))
    elif inner and inner[-1].kind == "operator":
        cleaner.splice(inner, command.start, cleaner.end)
        cleaner.add("script", "_" if command.text == "\\underset" else "^", command, script)
    else:
        cleaner.splice(inner, command.start, cleaner.end)


def _labelled_sign(cleaner: Cleaner, command: Piece) -> None:
    cleaner.option()
    note = cleaner.spelt_argument()
    sign = "=" if command.text == "\\xlongequal" else "\\" + command.text[2:]
    cleaner.out.append(Piece(*PLAIN[sign], command.start, cleaner.end, (), note))


def _sized(cleaner: Cleaner, command: Piece) -> None:
    side = command.text.removeprefix("\\m") if command.text != "\\middle" else "m"
    side = "l" if side.endswith(("left", "gl")) else "r" if side.endswith(("t", "gr")) else ""
    fence = cleaner.take()
    if fence is None:
        return
    sign = fence.text if fence.text in "<>" else words.SIGNS.get(fence.text, "")
    opened = None
    if command.text.endswith("left"):
        cleaner.fences.append(len(cleaner.out) if sign == "." else None)
    elif command.text.endswith("right") and cleaner.fences:
        opened = cleaner.fences.pop()
    if sign in ("|", "r|") and opened is not None and cleaner.peek_text() in ("_", "^"):
        body = cleaner.out[opened:]
        cleaner.out[opened:] = [Piece("group", "", command.start, command.end, (body,))]
        cleaner.add("sign", "at", command)
    elif sign in ("|", "||"):
        cleaner.add("sign", "mid" if command.text == "\\middle" else side + sign, command)
    elif not sign:
        cleaner.step(fence)
    elif sign != ".":
        cleaner.add("sign", sign, command)


COMMANDS: dict[str, Callable[[Cleaner, Piece], None]] = {
    command: method
    for commands, method in (
        (("^", "_"), _scripted),
        (words.FRACTIONS, _fraction),
        (("\\binom", "\\dbinom", "\\tbinom", "\\choose"), _binomial),
        (("\\%",), _percent),
        (("\\buildrel",), _built_relation),
        (("\\sqrt",), _root),
        (words.FONTS, _styled),
        (words.FONT_SWITCHES, _switch),
        (("\\mathgroup",), _family),
        (("\\makebox", "\\framebox"), _sized_box),
        (words.ACCENTS, _accent),
        (words.TEXTS | {"\\qq", "\\qqtext"}, _text),
        (("\\intertext", "\\shortintertext"), _intertext),
        (("\\label", "\\tag"), _label),
        (("\\ref", "\\eqref", "\\cref", "\\cite"), _reference),
        (words.IGNORED_WITH_ARGUMENT, _ignored),
        (("\\hspace", "\\mspace"), _wide_space),
        (("\\kern", "\\mkern", "\\hskip", "\\mskip"), _kern),
        (("\\rule",), _rule),
        (words.WRAPPERS, _wrapper),
        (("\\overset", "\\underset", "\\stackrel"), _stacked),
        (
            ("\\xlongequal", "\\xrightarrow", "\\xleftarrow", "\\xRightarrow", "\\xLeftrightarrow"),
            _labelled_sign,
        ),
        (words.SIZERS, _sized),
        (words.FENCES, physics.fenced),
        (("\\ip", "\\innerproduct"), physics.inner_product),
        (words.DERIVATIVES, physics.derivative),
        (("\\mqty", "\\pmqty", "\\bmqty", "\\vmqty", "\\mdet", "\\pmatrix"), physics.quick_matrix),
    )
    for command in commands
}
