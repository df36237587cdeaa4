"""TeX's conditionals, as far as the text of a document settles them."""

from __future__ import annotations

from symderive.latex.macros.stream import Stream, spelled
from symderive.latex.macros.table import NO_VALUE, MacroTable
from symderive.latex.tokens.token import Token

# These begin with \if but take their branches as arguments, or are no test at all.
_NO_FI = frozenset(["\\iff", "\\ifthenelse", "\\ifstrempty", "\\ifblank", "\\ifstrequal"])
_ALWAYS = {"\\iftrue": True, "\\iffalse": False}


def opens_conditional(word: str, stream: Stream, table: MacroTable) -> bool:
    if not word.startswith("\\if") or word in _NO_FI or word in table.meanings:
        return False
    return word in _ALWAYS or word == "\\ifmmode" or stream.peek() != "{"


def decide(word: str, stream: Stream, table: MacroTable, in_math: bool) -> bool | None:
    """None if the outcome rests on something unknown, such as a package or a counter."""
    if word == "\\ifmmode":
        return in_math
    if word == "\\ifdefined":
        return _operand(stream) in table.meanings or None
    if word == "\\ifx":
        first, second = _operand(stream), _operand(stream)
        meanings = table.meanings.get(first), table.meanings.get(second)
        if first == second or any(meanings):
            return meanings[0] == meanings[1]
        both_unknown = first.startswith("\\") and second.startswith("\\")
        return None if both_unknown and "\\relax" not in (first, second) else False
    if word == "\\if" and stream.accept("0"):
        return stream.accept("0") is not None
    return _ALWAYS.get(word)


def _operand(stream: Stream) -> str:
    stream.skip_spaces()
    return next(stream).text if stream.peek() else ""


def skip_branch(stream: Stream, table: MacroTable) -> str:
    """Drop tokens up to the matching `\\else` or `\\fi`, and return which it was."""
    depth = 0
    for word, _, _ in stream:
        if word == "\\fi" or (word == "\\else" and depth == 0):
            if depth == 0:
                return word
            depth -= 1
        elif opens_conditional(word, stream, table):
            depth += 1
    return ""


def _test_of_argument(word: str, stream: Stream) -> bool | None:
    subject = spelled(stream.argument())
    if word == "\\ifstrequal":
        return subject == spelled(stream.argument())
    if word == "\\ifthenelse":
        if subject.startswith("\\isempty{"):
            return subject == "\\isempty{}"
        if not (subject.startswith("\\equal{") and subject.count("}{") == 1):
            return None
        first, _, second = subject[len("\\equal{") : -1].partition("}{")
        return first == second
    if word.startswith("\\IfBoolean"):
        return subject == "\\BooleanTrue"
    if "Value" in word:
        return (subject == NO_VALUE) == word.startswith("\\IfNo")
    return not subject


def chosen_argument(word: str, stream: Stream) -> list[Token] | None:
    """The branch of a test such as `\\IfBooleanTF`. None leaves both in the stream."""
    if word == "\\@ifstar":
        starred, plain = stream.argument(), stream.argument()
        return starred if stream.accept("*") else plain
    outcome = _test_of_argument(word, stream)
    if outcome is None:
        return None
    branches = "".join(letter for letter in word[-2:] if letter in "TF") or "TF"
    taken = [stream.argument() for _ in branches]
    wanted = "T" if outcome else "F"
    return taken[branches.index(wanted)] if wanted in branches else []


ARGUMENT_TESTS = (_NO_FI - {"\\iff"}) | {
    "\\@ifstar",
    *(f"\\If{test}{end}" for test in ("Boolean", "NoValue", "Value") for end in ("T", "F", "TF")),
}
