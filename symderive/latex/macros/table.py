"""What a macro is, and the macros in force."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from symderive.latex.macros.stream import TOKEN_LIMIT, Stream, unbraced
from symderive.latex.tokens.lexer import command_set
from symderive.latex.tokens.token import Token

NO_VALUE = "\\NoValue"
DIGITS = frozenset("123456789")

Body = tuple[str | int, ...]

# A macro that uses these draws something, and its name says more than its body does.
_DRAWING = command_set(
    "setbox sbox savebox futurelet aftergroup afterassignment mathclose mathaccent mathchar "
    "ooalign ialign halign vrule hrule catcode mathcode tikz"
)
_FOLLOWED = command_set("@ @empty @ifstar @for @tfor @namedef m@th")
_HELPERS_DEEP = 3


class Parameter(NamedTuple):
    """`words` are the default of an optional argument, or what ends a delimited one."""

    kind: Literal["required", "optional", "flag", "script", "delimited", "literal"] = "required"
    words: tuple[str, ...] = ()
    brackets: tuple[str, str] = ("[", "]")

    def take(
        self, stream: Stream, call: Token, earlier: list[list[Token]]
    ) -> tuple[list[Token], int]:
        """The argument, and the offset at which it ends. A default may use `earlier` arguments."""
        opener, closer = self.brackets
        if self.kind in ("optional", "script") and not stream.accept(opener):
            return _filled(body_of(self.words), earlier, call.start, call.end), call.end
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
    `doubt` names a test that cannot be decided, whose other branch gives another meaning. A macro
    `is_optional` if that branch gives it none.
    """

    body: Body
    parameters: tuple[Parameter, ...] = ()
    primitive: bool = False
    doubt: str = ""
    is_optional: bool = False

    def call(self, name: Token, stream: Stream) -> list[Token]:
        """Take the arguments from the stream, and return the body with them filled in."""
        arguments: list[list[Token]] = []
        end = name.end
        for parameter in self.parameters:
            argument, reach = parameter.take(stream, name, arguments)
            end = max(end, reach)
            if parameter.kind != "literal":
                arguments.append(argument)
        return _filled(self.body, arguments, name.start, end)


def body_of(source: Iterable[str]) -> Body:
    """`#1` becomes the number 0, and `##` becomes `#`."""
    body: list[str | int] = []
    words = iter(source)
    for word in words:
        following = next(words, "#") if word == "#" else word
        body.append(int(following) - 1 if word == "#" and following in DIGITS else following)
    return tuple(body)


def _filled(body: Body, arguments: list[list[Token]], start: int, end: int) -> list[Token]:
    tokens: list[Token] = []
    for word in body:
        if isinstance(word, str):
            tokens.append(Token(word, start, end))
        elif word < len(arguments) and len(tokens) <= TOKEN_LIMIT:  # longer is refused anyway
            tokens += arguments[word]
    return tokens


class Macros(NamedTuple):
    """The macros and the packages of one place in a document, which later ones do not change."""

    meanings: tuple[tuple[str, Macro], ...] = ()
    packages: frozenset[str] = frozenset()

    def table(self) -> MacroTable:
        table = MacroTable()
        table.meanings.update(self.meanings)
        table.packages.update(self.packages)
        return table


class MacroTable:
    """An environment `name` is kept as `\\begin{name}` and `\\end{name}`.

    `runaways` are the calls known to exceed the limit, so that each costs its time once.
    `verbatims` are the author's own environments for code, and `blocks` says what the others are,
    such as "theorem" for `thm`. With `is_global` set, the next definition outlasts its group.
    """

    def __init__(self) -> None:
        self.meanings: dict[str, Macro] = {}
        self.runaways: set[str] = set()
        self.verbatims: set[str] = set()
        self.blocks: dict[str, str] = {}
        self.packages: set[str] = set()
        self.is_global = False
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
        everywhere, self.is_global = everywhere or self.is_global, False
        if everywhere:
            for group in self._groups:
                group.pop(name, None)
        elif self._groups:
            self._groups[-1].setdefault(name, self.meanings.get(name))
        self.meanings[name] = macro
        self.runaways.clear()
        self._internal.clear()

    def begin_group(self) -> int:
        """Returns the depth that `end_group` goes back to."""
        self._groups.append({})
        return len(self._groups) - 1

    def end_group(self, depth: int) -> None:
        while len(self._groups) > depth:
            for name, before in self._groups.pop().items():
                if before is None:
                    self.meanings.pop(name, None)
                else:
                    self.meanings[name] = before
                self._internal.clear()

    def end_argument(self, depth: int, command: str = "") -> None:
        """End braces that may have been no group, but an argument that was carried out.

        Their definitions stay. If that is up to a `command`, those that change a meaning are in
        doubt.
        """
        self.end_group(depth + 1)
        names = self._groups[depth] if len(self._groups) > depth else {}
        made = {name: self.meanings[name] for name in names if name in self.meanings}
        self.end_group(depth)
        for name, macro in made.items():
            self.define(
                name, _either(macro, self.meanings.get(name), command) if command else macro
            )

    def restore(self, meanings: dict[str, Macro]) -> None:
        self.meanings.clear()
        self.meanings.update(meanings)
        self._internal.clear()

    def merge(self, other: dict[str, Macro], test: str) -> None:
        """Take in the meanings that another branch of an undecided test would have left."""
        for name in self.meanings.keys() | other.keys() if self.meanings != other else ():
            mine, theirs = self.meanings.get(name), other.get(name)
            if mine != theirs and (kept := mine or theirs):
                self.meanings[name] = _either(kept, theirs if mine else None, test)
        self._internal.clear()

    def in_force(self) -> Macros:
        return Macros(tuple(self.meanings.items()), frozenset(self.packages))

    def copy(self) -> MacroTable:
        table = MacroTable()
        table.meanings.update(self.meanings)
        table.verbatims.update(self.verbatims)
        table.blocks.update(self.blocks)
        table.packages.update(self.packages)
        return table


def _either(macro: Macro, other: Macro | None, test: str) -> Macro:
    if other is None:
        return macro._replace(is_optional=True)
    doubt = test if _essence(macro) != _essence(other) else macro.doubt or other.doubt
    return macro._replace(doubt=doubt, is_optional=macro.is_optional or other.is_optional)


def _essence(macro: Macro) -> tuple[Body, tuple[Parameter, ...]]:
    return tuple(word for word in macro.body if word != " "), macro.parameters
