"""The commands that define macros."""

from __future__ import annotations

from collections.abc import Callable

from symderive.latex.macros.packages import brought_by, is_provided
from symderive.latex.macros.stream import MacroError, Stream, spelled, stream_of, texts
from symderive.latex.macros.table import (
    DIGITS,
    NO_VALUE,
    Body,
    Macro,
    MacroTable,
    Parameter,
    body_of,
)
from symderive.latex.tokens.lexer import command_set

Definer = Callable[[str, Stream, MacroTable], None]

_LONGEST_PATTERN = 60


def _body(stream: Stream) -> Body:
    return body_of(texts(stream.argument()))


def _name(stream: Stream) -> str:
    name = spelled(stream.argument())
    if not name.startswith("\\"):
        raise MacroError("it names no command")
    return name


def _latex_parameters(stream: Stream) -> tuple[Parameter, ...]:
    count = spelled(stream.optional() or ())
    if count not in DIGITS:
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
    macro = Macro(_body(stream), parameters)
    known = table.meanings.get(name)
    if not command.lower().startswith("\\provide") or not (known or is_provided(name, table)):
        table.define(name, macro)
    elif known and known.is_optional:
        doubt = "a test" if known.body != macro.body else known.doubt
        table.define(name, known._replace(doubt=doubt, is_optional=False))


def _new_environment(command: str, stream: Stream, table: MacroTable) -> None:
    stream.accept("*")
    name = spelled(stream.argument())
    ending = ("\\end", "{", *name, "}")
    parameters = _parameters(command, stream, ending)
    opening = _body(stream)
    if command.endswith("Environ"):
        closing: Body = ()
        opening = tuple(len(parameters) if word == "\\BODY" else word for word in opening)
        parameters += (Parameter("delimited", ending),)
    else:
        closing = _body(stream)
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
        if word == "#" and stream.peek() in DIGITS:
            next(stream)
            pattern.append([])
        else:
            pattern[-1].append(word)
    parameters = [Parameter("literal", tuple(pattern[0]))] if pattern[0] else []
    for ending in pattern[1:]:
        # A stray space before the body would otherwise swallow text up to the next space.
        is_delimited = ending not in ([], [" "])
        parameters.append(Parameter("delimited", tuple(ending)) if is_delimited else Parameter())
    body = _body(stream)
    if command in ("\\edef", "\\xdef"):
        body = tuple(part for word in body for part in _constant(word, table))
    table.define(name, Macro(body, tuple(parameters)), everywhere=command in ("\\gdef", "\\xdef"))


def _constant(word: str | int, table: MacroTable) -> Body:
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
    before = _body(stream) if has_wings else ()
    left, right = (_body(stream) or (".",) for _ in "lr")
    after = _body(stream) if has_wings else ()
    inside = _body(stream) if has_body else (0,)
    body = (*before, "\\left", *left, *inside, "\\right", *right, *after)
    shifted = tuple(word + 2 if isinstance(word, int) else word for word in body)
    look = Parameter("flag", (), ("*", "")), Parameter("optional")
    table.define(name, Macro(shifted, (*look, *parameters)))


def _set_switch(name: str, state: str, table: MacroTable) -> None:
    doubt = "" if state in ("true", "false") else name
    table.define(name, Macro(("\\iftrue" if state == "true" else "\\iffalse",), (), True, doubt))


def _new_switch(command: str, stream: Stream, table: MacroTable) -> None:
    name = spelled(stream.argument()).removeprefix("\\if")
    test = f"\\if{'toggle:' * ('toggle' in command)}{name}"
    if not (command.startswith("\\provide") and test in table.meanings):
        _set_switch(test, "false", table)
    for state in () if "toggle" in command else ("true", "false"):
        table.define(f"\\{name}{state}", Macro(("\\let", test, f"\\if{state}")))


def _switch(command: str, stream: Stream, table: MacroTable) -> None:
    test = f"\\if{'toggle:' * ('toggle' in command)}{spelled(stream.argument())}"
    state = spelled(stream.argument()) if command.startswith("\\set") else command
    _set_switch(test, state.lower().removeprefix("\\toggle").removeprefix("\\bool"), table)


def load_package(name: str, table: MacroTable) -> None:
    stream = brought_by(name, table)
    for word, _, _ in stream:
        if word in DEFINERS:
            table.is_global = True
            DEFINERS[word](word, stream, table)


def _require(command: str, stream: Stream, table: MacroTable) -> None:
    """MathJax's way to load a package."""
    load_package(spelled(stream.argument()), table)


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
    **_family(
        _new_switch, "newif newboolean provideboolean newbool providebool newtoggle providetoggle"
    ),
    **_family(_switch, "setboolean setbool booltrue boolfalse settoggle toggletrue togglefalse"),
    **_family(_require, "require"),
    **_family(_operator, "DeclareMathOperator"),
    **_family(
        _paired_delimiter,
        "DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP",
    ),
}
