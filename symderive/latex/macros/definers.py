"""The commands that define macros."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from symderive.latex.macros.stream import MacroError, Stream, spelled, stream_of, texts
from symderive.latex.macros.table import NO_VALUE, Macro, MacroTable, Parameter
from symderive.latex.tokens.lexer import command_set
from symderive.latex.tokens.token import Token

Definer = Callable[[str, Stream, MacroTable], None]

_DIGITS = frozenset("123456789")
_LONGEST_PATTERN = 60


def body_of(tokens: Sequence[Token]) -> tuple[str | int, ...]:
    """`#1` becomes the number 0, and `##` becomes `#`."""
    body: list[str | int] = []
    words = iter(texts(tokens))
    for word in words:
        following = next(words, "#") if word == "#" else word
        body.append(int(following) - 1 if word == "#" and following in _DIGITS else following)
    return tuple(body)


def _name(stream: Stream) -> str:
    name = spelled(stream.argument())
    if not name.startswith("\\"):
        raise MacroError("it names no command")
    return name


def _latex_parameters(stream: Stream) -> tuple[Parameter, ...]:
    count = spelled(stream.optional() or ())
    if count not in _DIGITS:
        return ()
    default = stream.optional()
    first = Parameter() if default is None else Parameter("optional", texts(default))
    return (first, *[Parameter()] * (int(count) - 1))


def _xparse_parameters(stream: Stream, ending: tuple[str, ...]) -> tuple[Parameter, ...]:
    specification, parameters = stream_of(stream.argument()), []
    for letter, _, _ in specification:
        brackets = ("{", "}") if letter in "gG" else ("[", "]")
        if letter in "dDrR":
            brackets = spelled(specification.argument()), spelled(specification.argument())
        if letter == "m":
            parameters.append(Parameter())
        elif letter in "st":
            flag = "*" if letter == "s" else spelled(specification.argument())
            parameters.append(Parameter("flag", (), (flag, "")))
        elif letter in "oOgGdDrR":
            default = texts(specification.argument()) if letter.isupper() else (NO_VALUE,)
            parameters.append(Parameter("optional", default, brackets))
        elif letter == "e":
            marks = texts(specification.argument())
            parameters += [Parameter("script", (NO_VALUE,), (mark, "")) for mark in marks]
        elif letter == "b" and ending:
            parameters.append(Parameter("delimited", ending))
        elif letter not in " +!":
            stream.argument()
            raise MacroError(f"arguments of type `{letter}` are not supported")
    return tuple(parameters)


def _parameters(
    command: str, stream: Stream, ending: tuple[str, ...] = ()
) -> tuple[Parameter, ...]:
    """`ending` closes an environment, whose body may be an argument."""
    is_xparse = "Document" in command
    return _xparse_parameters(stream, ending) if is_xparse else _latex_parameters(stream)


def _new_command(command: str, stream: Stream, table: MacroTable) -> None:
    stream.accept("*")
    name = _name(stream)
    parameters = _parameters(command, stream)
    macro = Macro(body_of(stream.argument()), parameters)
    if not (command.lower().startswith("\\provide") and name in table.meanings):
        table.define(name, macro)


def _new_environment(command: str, stream: Stream, table: MacroTable) -> None:
    stream.accept("*")
    name = spelled(stream.argument())
    ending = ("\\end", "{", *name, "}")
    parameters = _parameters(command, stream, ending)
    opening = body_of(stream.argument())
    if command.endswith("Environ"):
        closing: tuple[str | int, ...] = ()
        opening = tuple(len(parameters) if word == "\\BODY" else word for word in opening)
        parameters += (Parameter("delimited", ending),)
    else:
        closing = body_of(stream.argument())
    if parameters and parameters[-1].words == ending:
        opening += ending  # the body took it along
    table.define(f"\\begin{{{name}}}", Macro(opening, parameters))
    table.define(f"\\end{{{name}}}", Macro(closing))


def _def(command: str, stream: Stream, table: MacroTable) -> None:
    is_spelled = command in ("\\csdef", "\\csgdef", "\\@namedef")
    name = f"\\{spelled(stream.argument())}" if is_spelled else _name(stream)
    pattern: list[list[str]] = [[]]
    stream.skip_spaces()
    for _ in range(_LONGEST_PATTERN):
        if stream.peek() in ("{", "}", ""):
            break
        word = next(stream).text
        if word == "#" and stream.peek() in _DIGITS:
            next(stream)
            pattern.append([])
        else:
            pattern[-1].append(word)
    parameters = [Parameter("literal", tuple(pattern[0]))] if pattern[0] else []
    for ending in pattern[1:]:
        # A stray space before the body would otherwise swallow text up to the next space.
        is_delimited = ending not in ([], [" "])
        parameters.append(Parameter("delimited", tuple(ending)) if is_delimited else Parameter())
    body = body_of(stream.argument())
    if command in ("\\edef", "\\xdef"):
        body = tuple(part for word in body for part in _constant(word, table))
    table.define(name, Macro(body, tuple(parameters)), everywhere=command in ("\\gdef", "\\xdef"))


def _constant(word: str | int, table: MacroTable) -> tuple[str | int, ...]:
    macro = table.meanings.get(word) if isinstance(word, str) else None
    is_short = macro is not None and not macro.parameters and len(macro.body) < 1000
    return macro.body if macro and is_short and not macro.primitive else (word,)


def _let(command: str, stream: Stream, table: MacroTable) -> None:
    name = _name(stream)
    stream.accept("=")
    stream.skip_spaces()
    if not stream.peek():
        raise MacroError("an argument is missing")
    source = next(stream).text if command == "\\let" else spelled(stream.argument())
    if source in ("\\relax", "\\undefined", "\\@undefined"):
        source = name  # this only clears the way for a new definition
    meaning = table.meanings.get(source) if source != name else None
    table.define(name, meaning or Macro((source,), primitive=True))


def _operator(command: str, stream: Stream, table: MacroTable) -> None:
    star = ("*",) if stream.accept("*") else ()
    name = _name(stream)
    table.define(name, Macro(("\\operatorname", *star, "{", *texts(stream.argument()), "}")))


def _paired_delimiter(command: str, stream: Stream, table: MacroTable) -> None:
    """The star and the size, as in `\\norm*{x}` and `\\norm[\\big]{x}`, change only the look."""
    name = _name(stream)
    has_body, has_wings = "X" in command, command.endswith("PP")
    parameters = _latex_parameters(stream) if has_body else (Parameter(),)
    before = body_of(stream.argument()) if has_wings else ()
    left, right = (body_of(stream.argument()) or (".",) for _ in "lr")
    after = body_of(stream.argument()) if has_wings else ()
    inside = body_of(stream.argument()) if has_body else (0,)
    body = (*before, "\\left", *left, *inside, "\\right", *right, *after)
    shifted = tuple(word + 2 if isinstance(word, int) else word for word in body)
    look = Parameter("flag", (), ("*", "")), Parameter("optional")
    table.define(name, Macro(shifted, (*look, *parameters)))


def _family(definer: Definer, names: str) -> dict[str, Definer]:
    return dict.fromkeys(command_set(names), definer)


DEFINERS = {
    **_family(
        _new_command,
        "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd "
        "NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand DeclareDocumentCommand "
        "NewExpandableDocumentCommand",
    ),
    **_family(
        _new_environment,
        "newenvironment renewenvironment NewDocumentEnvironment RenewDocumentEnvironment "
        "NewEnviron RenewEnviron",
    ),
    **_family(_def, "def gdef edef xdef csdef csgdef @namedef"),
    **_family(_let, "let LetLtxMacro NewCommandCopy RenewCommandCopy DeclareCommandCopy"),
    **_family(_operator, "DeclareMathOperator"),
    **_family(
        _paired_delimiter,
        "DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP",
    ),
}
