"""What a macro is, and the macros in force."""

from __future__ import annotations

from typing import Literal, NamedTuple

from symderive.latex.macros.stream import TOKEN_LIMIT, Stream, placed, unbraced
from symderive.latex.tokens.lexer import command_set
from symderive.latex.tokens.token import Token

NO_VALUE = "\\NoValue"

# A macro that uses these draws something, and its name says more than its body does.
_DRAWING = command_set(
    "setbox sbox savebox futurelet aftergroup afterassignment mathclose mathaccent mathchar "
    "ooalign ialign halign vrule hrule catcode mathcode tikz"
)
_FOLLOWED = command_set("@ @ifstar @for @tfor @namedef m@th")
_HELPERS_DEEP = 3


class Parameter(NamedTuple):
    """`words` are the default of an optional argument, or what ends a delimited one."""

    kind: Literal["required", "optional", "flag", "script", "delimited", "literal"] = "required"
    words: tuple[str, ...] = ()
    brackets: tuple[str, str] = ("[", "]")

    def take(self, stream: Stream, call: Token) -> tuple[list[Token], int]:
        """The argument, and the offset at which it ends."""
        opener, closer = self.brackets
        if self.kind in ("optional", "script") and not stream.accept(opener):
            return placed(self.words, call.start, call.end), call.end
        if self.kind in ("required", "script"):
            tokens = stream.braced_argument()
            return unbraced(tokens), tokens[-1].end
        if self.kind == "flag":
            flag = stream.accept(opener)
            truth = "\\BooleanTrue" if flag else "\\BooleanFalse"
            return [call._replace(text=truth)], (flag or call).end
        ending = (closer,) if self.kind == "optional" else self.words
        tokens = stream.until(ending)
        return unbraced(tokens[: -len(ending)]), tokens[-1].end


class Macro(NamedTuple):
    """Numbers in `body` stand for arguments, from 0.

    A `primitive` is another name for one token that was no macro when `\\let` met it.
    """

    body: tuple[str | int, ...]
    parameters: tuple[Parameter, ...] = ()
    primitive: bool = False

    def call(self, name: Token, stream: Stream) -> list[Token]:
        """Take the arguments from the stream, and return the body with them filled in."""
        arguments, end = [], name.end
        for parameter in self.parameters:
            argument, reach = parameter.take(stream, name)
            end = max(end, reach)
            if parameter.kind != "literal":
                arguments.append(argument)
        tokens: list[Token] = []
        for word in self.body:
            if isinstance(word, str):
                tokens.append(Token(word, name.start, end))
            elif word < len(arguments) and len(tokens) <= TOKEN_LIMIT:  # longer is refused anyway
                tokens += arguments[word]
        return tokens


class MacroTable:
    """An environment `name` is kept as `\\begin{name}` and `\\end{name}`.

    `runaways` are the calls known to exceed the limit, so that each costs its time once.
    `verbatims` are the author's own environments for code.
    """

    def __init__(self) -> None:
        self.meanings: dict[str, Macro] = {}
        self.runaways: set[str] = set()
        self.verbatims: set[str] = set()
        self._groups: list[dict[str, Macro | None]] = []
        self._internal: dict[str, bool] = {}

    def followed(self, name: str) -> Macro | None:
        """None also for a macro built on TeX's internals, as when a class restyles `\\frac`."""
        macro = self.meanings.get(name)
        return None if macro is None or self._is_internal(name, _HELPERS_DEEP) else macro

    def _is_internal(self, name: str, depth: int) -> bool:
        if name not in self._internal:
            macro = self.meanings.get(name)
            self._internal[name] = False  # while its own body is looked through
            words = set(map(str, macro.body)) - _FOLLOWED if macro else set()
            helpers = sorted(word for word in words if "@" in word[1:])
            self._internal[name] = (
                macro is None
                or not words.isdisjoint(_DRAWING)
                or any(depth == 0 or self._is_internal(word, depth - 1) for word in helpers)
            )
        return self._internal[name]

    def define(self, name: str, macro: Macro, *, everywhere: bool = False) -> None:
        if everywhere:
            for group in self._groups:
                group.pop(name, None)
        elif self._groups:
            self._groups[-1].setdefault(name, self.meanings.get(name))
        self.meanings[name] = macro
        self.runaways.clear()
        self._internal.clear()

    def begin_group(self) -> None:
        self._groups.append({})

    def end_group(self) -> None:
        for name, before in self._groups.pop().items() if self._groups else ():
            if before is None:
                del self.meanings[name]
            else:
                self.meanings[name] = before
            self._internal.clear()

    def copy(self) -> MacroTable:
        table = MacroTable()
        table.meanings.update(self.meanings)
        table.verbatims.update(self.verbatims)
        return table
