"""TeX's conditionals, as far as the text of a document settles them."""

from __future__ import annotations

import operator
import re

from symderive.latex.macros.packages import is_provided
from symderive.latex.macros.stream import Stream, spelled, stream_of
from symderive.latex.macros.table import NO_VALUE, Macro, MacroTable
from symderive.latex.tokens.lexer import command_set, is_word_command
from symderive.latex.tokens.token import Token

_ALWAYS = {"\\iftrue": True, "\\iffalse": False}
_EMPTY, _EMPTY_NAMES = Macro(()), ("\\empty", "\\@empty")
_COMPARISON = re.compile(r"(-?\d{1,9})([<=>])(-?\d{1,9})")
_ORDERS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
# These take their branches as arguments, after so many others, and have no \fi.
ARGUMENT_TESTS = {
    **dict.fromkeys(
        command_set(
            "ifthenelse ifstrempty ifblank ifdef ifundef ifcsdef ifcsundef ifdefempty ifdefvoid "
            "ifdefmacro ifbool notbool iftoggle nottoggle ifboolexpr ifnumodd @ifundefined "
            "@ifpackageloaded @ifclassloaded IfPackageLoadedTF IfFileExists"
        ),
        1,
    ),
    **{f"\\If{t}{end}": 1 for t in ("Boolean", "NoValue", "Value") for end in ("T", "F", "TF")},
    **dict.fromkeys(
        command_set("ifstrequal ifdefstring ifdefequal ifnumequal ifnumgreater ifnumless"), 2
    ),
    "\\ifnumcomp": 3,
    "\\@ifstar": 0,
}
_NEGATED = command_set("ifundef ifcsundef @ifundefined notbool nottoggle")


def opens_conditional(word: str, stream: Stream, table: MacroTable) -> bool:
    if macro := table.meanings.get(word):
        return macro.primitive and macro.body[0] in _ALWAYS
    if not word.startswith("\\if") or word == "\\iff" or word in ARGUMENT_TESTS:
        return False
    return word in _ALWAYS or word == "\\ifmmode" or stream.peek() != "{"


def decide(word: str, stream: Stream, table: MacroTable, in_math: bool) -> bool | None:
    """None if the outcome rests on something unknown, such as a package or a counter."""
    if word == "\\ifmmode":
        return in_math
    if word == "\\ifdefined":
        return _is_defined(_operand(stream), table)
    if word == "\\ifcsname":
        return _is_defined("\\" + spelled(stream.until(["\\endcsname"])[:-1]), table)
    if word == "\\ifx":
        return _are_alike(_operand(stream), _operand(stream), table)
    if word == "\\ifnum":
        return _compared(stream, table)
    if word in ("\\if", "\\ifcat"):
        return _have_one_code(word, stream, table)
    return switch(word, table)


def switch(name: str, table: MacroTable) -> bool | None:
    """The state of a switch such as `\\ifdraft`, if it is known."""
    macro = table.meanings.get(name)
    if macro is None:
        return _ALWAYS.get(name)
    return _ALWAYS.get(str(macro.body[0])) if macro.primitive and not macro.doubt else None


def _is_defined(name: str, table: MacroTable) -> bool | None:
    """What no file defines may still come from a package, or from the command line."""
    macro = table.meanings.get(name)
    return (not macro.is_optional if macro else is_provided(name, table)) or None


def _are_alike(first: str, second: str, table: MacroTable) -> bool | None:
    meanings = [_EMPTY if w in _EMPTY_NAMES else table.meanings.get(w) for w in (first, second)]
    if first != second and any(macro and (macro.doubt or macro.is_optional) for macro in meanings):
        return None
    if first == second or any(meanings):
        return meanings[0] == meanings[1]
    # `\ifx\relax#1` asks whether an argument is empty, and `\ifx\name\relax` whether a name is new.
    unknown = [w for w in (first, second) if is_word_command(w) and not is_provided(w, table)]
    return None if len(unknown) == 2 and first != "\\relax" else False


def _have_one_code(word: str, stream: Stream, table: MacroTable) -> bool | None:
    """To `\\if` and `\\ifcat`, all commands that do not expand are alike."""
    codes = []
    for _ in range(20):
        operand = _operand(stream)
        if operand == "\\detokenize":
            stream.push([token._replace(text=token.text[-1]) for token in stream.argument()])
            continue
        if operand == "\\noexpand":
            operand = _operand(stream)
        elif len(operand) > 1 and operand != "\\relax" and not is_provided(operand, table):
            operand = _value(operand, table)
            if len(operand) != 1:
                return None
        is_letter = word == "\\ifcat" and operand.isalpha()
        codes.append("\\" if len(operand) > 1 else "a" if is_letter else operand)
        if len(codes) == 2:
            return codes[0] == codes[1]
    return None


def _operand(stream: Stream) -> str:
    stream.skip_spaces()
    return next(stream).text if stream.peek() else ""


def _value(word: str, table: MacroTable) -> str:
    macro = table.meanings.get(word)
    is_plain = macro and not (macro.parameters or macro.doubt or macro.is_optional)
    return "".join(map(str, macro.body[:40])) if macro and is_plain else word


def _compared(stream: Stream, table: MacroTable) -> bool | None:
    """Takes the comparison of `\\ifnum`, if it is of written numbers or of macros for them."""
    written = ""
    while len(written) < 40 and (word := _value(stream.peek(), table)):
        if not re.fullmatch(r"[-\d<=> ]+", word):
            break
        next(stream)
        if word == " " and _COMPARISON.fullmatch(written):
            break
        written += word.strip()
    return _holds(written)


def _holds(comparison: str) -> bool | None:
    found = _COMPARISON.fullmatch(comparison)
    return _ORDERS[found[2]](int(found[1]), int(found[3])) if found else None


def _ifthen(test: list[Token], table: MacroTable) -> bool | None:
    stream = stream_of(test)
    word = _operand(stream)
    if word in ("\\not", "\\NOT"):
        outcome = _ifthen(list(stream), table) if len(test) < 200 else None
        return outcome if outcome is None else not outcome
    count = {"\\equal": 2, "\\isempty": 1, "\\boolean": 1, "\\isundefined": 1}.get(word, 0)
    arguments = [stream.argument() for _ in range(count)]
    if not count:
        return _holds("".join(_value(token.text, table).strip() for token in test))
    if spelled(stream):  # joined to another test
        return None
    if word == "\\equal":
        first, second = ("".join(_value(t.text, table) for t in side) for side in arguments)
        is_open = first and second and "\\" in first + second
        return first == second or (None if is_open else False)
    subject = spelled(arguments[0])
    if word == "\\isundefined":
        return False if _is_defined(subject, table) else None
    return switch(f"\\if{subject}", table) if word == "\\boolean" else not subject


def _test_of_arguments(word: str, arguments: list[list[Token]], table: MacroTable) -> bool | None:
    subject = spelled(arguments[0])
    if word == "\\ifthenelse":
        return _ifthen(arguments[0], table)
    if word == "\\ifstrequal":
        return subject == spelled(arguments[1])
    if word in ("\\ifstrempty", "\\ifblank"):
        return not subject
    if word.startswith("\\IfBoolean"):
        return subject == "\\BooleanTrue"
    if "Value" in word:
        return (subject == NO_VALUE) == word.startswith("\\IfNo")
    if word.endswith(("bool", "toggle")):
        return switch(f"\\if{'toggle:' * word.endswith('toggle')}{subject}", table)
    if word.endswith(("def", "undefined")):
        return _is_defined("\\" + subject.removeprefix("\\"), table)
    return ("package" in word.lower() and subject in table.packages) or None


def arms(
    word: str, stream: Stream, table: MacroTable
) -> tuple[bool | None, list[Token], list[Token]]:
    """Takes a test such as `\\IfBooleanTF`, and returns its outcome and its two branches."""
    arguments = [stream.argument() for _ in range(ARGUMENT_TESTS[word])]
    letters = "".join(letter for letter in word[-2:] if letter in "TF") or "TF"
    first, second = (stream.argument() if letter in letters else [] for letter in "TF")
    if word == "\\@ifstar":
        return stream.accept("*") is not None, first, second
    outcome = _test_of_arguments(word, arguments, table)
    return outcome if outcome is None else outcome != (word in _NEGATED), first, second
