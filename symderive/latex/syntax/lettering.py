"""Which runs of letters and digits are one name, one number, or an operator."""

from __future__ import annotations

from collections.abc import Sequence

from symderive.latex.syntax import vocabulary as words
from symderive.latex.syntax.pieces import Piece, source_of
from symderive.latex.tokens.lexer import word_set

_CONNECTIVES = word_set(
    "if for and or where with when then so thus hence since because as by is are in on at of to"
    " otherwise else iff all let recall note using given implies therefore st ie eg"
)
_UNITS = ("pt", "em", "ex", "mm", "cm", "in", "mu", "jot", "skip")


class Cursor:
    """A place in uncleaned pieces. `end` is where the last one taken ends."""

    def __init__(self, raw: Sequence[Piece]) -> None:
        self.raw, self.at, self.end = raw, 0, 0
        self.unclosed: set[str] = set()

    def peek(self) -> Piece | None:
        at = self.at
        while at < len(self.raw):
            if self.raw[at].text != " ":
                return self.raw[at]
            at += 1
        return None

    def peek_text(self) -> str:
        piece = self.peek()
        return piece.text if piece else ""

    def take(self) -> Piece | None:
        while self.at < len(self.raw):
            piece = self.raw[self.at]
            self.at += 1
            if piece.text != " ":
                self.end = piece.end
                return piece
        return None

    def is_at_digit(self) -> bool:
        return self.at < len(self.raw) and _is_digit(self.raw[self.at].text)

    def skip(self, text: str) -> bool:
        return self.peek_text() == text and self.take() is not None

    def option(self, opener: str = "[", closer: str = "]") -> Sequence[Piece]:
        """What stands in the brackets that come next, if any do."""
        before, depth = self.at, 1
        if opener not in self.unclosed and self.skip(opener):
            first = self.at
            while (piece := self.take()) is not None:
                depth += -1 if piece.text == closer else piece.text == opener
                if not depth:
                    return self.raw[first : self.at - 1]
            self.unclosed.add(opener)
        self.at = before
        return ()

    def length_option(self) -> None:
        """Pass the `[2pt]` after a row, but not a bracket that opens the next row."""
        before = self.at
        if not source_of(self.option()).strip().endswith(_UNITS):
            self.at = before

    def spelt_argument(self) -> str:
        piece = self.take()
        return (
            "" if piece is None else source_of(piece.arguments[0] if piece.arguments else [piece])
        )


def letter_piece(letter: Piece, font: str) -> Piece:
    text = letter.text
    if font in words.UPRIGHT and text in ("d", "E"):
        return Piece("operator", text, letter.start, letter.end)
    if font == "\\mathbb" and text in ("E", "V"):
        return Piece("operator", "E" if text == "E" else "Var", letter.start, letter.end)
    if font == "\\mathsf" and text in ("I", "P", "T"):
        font = ""  # It is the usual font for the identity, a probability and a transpose.
    if font == "bold":
        text = f"\\mathbf{{{text}}}" if len(text) == 1 else f"\\boldsymbol{{{text}}}"
    elif font and font not in ("\\mathrm", "\\mathit"):
        text = f"{font}{{{text}}}"
    return Piece("name", text, letter.start, letter.end)


def read_letters(cursor: Cursor, first: Piece, font: str, script: str) -> list[Piece]:
    """Read the run of letters or of digits that `first` opens."""
    if first.text.isdigit():
        return [read_number(cursor, first, font)]
    run, raw = [first], cursor.raw
    while cursor.at < len(raw) and _is_letter(raw[cursor.at]):
        run.append(raw[cursor.at])
        cursor.at += 1
    cursor.end = run[-1].end
    if len(run) > 1:
        spelt = "".join(letter.text for letter in run)
        for skipped in range(min(len(run) - 1, 3)):
            word = spelt[skipped:]
            if _is_word(word, cursor, font, script, whole=not skipped):
                named = word_piece(word, run[skipped].start, run[-1].end)
                letters = [letter_piece(letter, font) for letter in run[:skipped]]
                return letters + [named] if named else letters
    return [letter_piece(letter, font) for letter in run]


def _is_letter(piece: Piece) -> bool:
    return piece.kind == "token" and piece.text.isascii() and piece.text.isalpha()


def _is_word(word: str, cursor: Cursor, font: str, script: str, *, whole: bool) -> bool:
    if word in words.PLAIN_NAMES or whole and font in (*words.UPRIGHT, "\\mathit"):
        return True
    if whole and word in words.CALLED_WORDS and cursor.peek_text() in ("(", "[", "\\left"):
        return True
    if word.lower() in words.OPERATORS and (word[1:].islower() or word == "ReLU"):
        bracket = cursor.peek_text() in ("(", "[", "\\left", "\\{", "\\big", "\\Big")
        return bracket or whole and len(word) > 2 and not script and word != "abs"
    if whole and script and len(cursor.raw) == len(word):
        is_spoken = len(word) > 2 and bool({*word} & {*"aeou"})
        is_indices = len({*word} & {*"abcdijkl"}) == len(word)
        return word in words.LABELS or script == "_" and is_spoken and not is_indices
    return whole and len(word) > 4 and word[1:].islower() and len({*word} & {*"aeiou"}) > 1


def read_number(cursor: Cursor, first: Piece, font: str) -> Piece:
    digits, raw = first.text, cursor.raw
    while cursor.at < len(raw):
        piece = raw[cursor.at]
        if _is_digit(piece.text):
            digits += piece.text
        elif (mark := _separator(cursor, digits)) is not None:
            digits += mark
        else:
            break
        cursor.take()
    if digits in ("0", "1") and font in ("bold", "\\mathbb"):
        return letter_piece(first, font)
    return Piece("number", digits, first.start, max(first.end, cursor.end))


def _separator(cursor: Cursor, digits: str) -> str | None:
    """A decimal point for the . of 0.5 or the {,} of 0{,}5; nothing for the space in 10\\,000."""
    piece, *ahead = cursor.raw[cursor.at : cursor.at + 5]
    count = next((n for n, other in enumerate(ahead) if not _is_digit(other.text)), len(ahead))
    if not count or "." in digits:
        return None
    is_comma = piece.kind == "group" and source_of(piece.arguments[0]) == ","
    if piece.text == "." or is_comma and (count != 3 or digits == "0"):
        return "."
    return "" if count == 3 and (is_comma or piece.text == "\\,") else None


def _is_digit(text: str) -> bool:
    return len(text) == 1 and "0" <= text <= "9"


def word_piece(spelt: str, start: int, end: int) -> Piece | None:
    """An operator or a name of several letters, such as what `\\operatorname` holds."""
    word = spelt
    for space in ("\\,", "\\;", "\\!", "\\ ", " ", "~", "-", "\\_"):
        word = word.replace(space, "")
    if len(word) < 2 or not (word[0].isalpha() and word.isalnum() and word.isascii()):
        return None
    if word.lower() in words.OPERATORS:
        return Piece("operator", words.OPERATORS[word.lower()], start, end)
    if word.lower() in _CONNECTIVES or " " in spelt.strip() or "\\ " in spelt:
        return Piece("words", spelt, start, end)
    return Piece("name", f"\\mathrm{{{word}}}", start, end)


def text_piece(spelt: str, start: int, end: int, bold: bool) -> Piece | None:
    """What `\\text` holds. A name keeps it as its note, since it may yet be a side remark."""
    word = spelt.strip()
    if not word:
        return Piece("sign", "space", start, end)
    if word in (",", ".", ";"):
        return Piece("sign", word, start, end)
    if len(word) == 1 and word.isalpha() and word.isascii():
        return letter_piece(Piece("token", word, start, end), "bold" if bold else "\\mathrm")
    if word.isascii() and word.isdigit():
        return Piece("number", word, start, end)
    piece = word_piece("const" if word == "const." else word, start, end)
    if piece is None or piece.kind == "name" and spelt != word and "const" not in word:
        return Piece("words", word, start, end)
    return piece._replace(note=word)
