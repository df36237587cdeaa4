"""Expanding the author's macros, within limits, with every token keeping its place."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from symderive.errors import SymderiveError
from symderive.latex.macros import conditionals
from symderive.latex.macros.branches import EITHER, ENDS, Branches
from symderive.latex.macros.definers import DEFINERS
from symderive.latex.macros.layouts import LAYOUTS
from symderive.latex.macros.loops import LOOPS
from symderive.latex.macros.overlays import OVERLAYS, STYLES, Slides
from symderive.latex.macros.stream import (
    PARAGRAPH,
    TOKEN_LIMIT,
    LimitError,
    MacroError,
    Stream,
    placed,
    spelled,
    stream_of,
)
from symderive.latex.macros.table import Macro, MacroTable
from symderive.latex.tokens.lexer import command_set, tokenize, untokenize
from symderive.latex.tokens.token import Token

NESTING_LIMIT = 200
FILE_LIMIT = 30 * TOKEN_LIMIT
_KEPT_DEPTH = 10

_SILENT = command_set("xspace protect relax long protected delimsize noexpand ignorespaces m@th")
_GROUP_EDGES = frozenset(["{", "}", "\\begin", "\\end", "&", "\\\\"])
_BOXES = command_set("mbox hbox text")
_FRACTIONS = command_set("frac dfrac tfrac cfrac nicefrac binom")
_ACCENTS_AND_FONTS = command_set(
    "hat widehat bar overline tilde widetilde vec dot ddot check sqrt "
    "mathbf mathrm mathsf mathcal mathbb boldsymbol bm"
)


class Expander:
    """Expands the macros of one file. Definitions that it meets go into the shared table."""

    def __init__(self, table: MacroTable, length: int = 0) -> None:
        self.table = table
        self.spent = 0
        self.branches = Branches(table)
        self._left_for_file = FILE_LIMIT + 10 * length
        self._doubt = ""
        self._slides = Slides()
        self._written = Token("", -1, -1), 0  # the call in the source, and what was spent before it

    def formula(
        self, tokens: Sequence[Token], *, is_group: bool = False
    ) -> tuple[tuple[Token, ...], str]:
        """The expanded tokens and "", or else what there is of them and what went wrong.

        If it `is_group`, its definitions end with it, unless it holds nothing else.
        """
        outer = self.spent, self.branches
        depth = self.table.begin_group() if is_group else None
        try:
            _check_nesting(tokens)
            expanded = self._on_slide(tokens, 1, is_group)
            if self._slides.last > 1:
                expanded = self._on_slide(tokens, self._slides.last, is_group)
            _check_nesting(expanded)
        except MacroError as error:
            return _shallow(tokens[:TOKEN_LIMIT]), str(error)
        finally:
            self.spent, self.branches = outer
            if depth is not None:
                self.table.end_group(depth)
        if is_group and not spelled(expanded):
            return self.formula(tokens)
        return tuple(expanded), self._doubt

    def _on_slide(self, tokens: Sequence[Token], slide: int, has_groups: bool) -> list[Token]:
        self.spent, self._doubt = len(tokens), ""
        self.branches, self._slides = Branches(self.table), Slides(slide)
        if self.spent > TOKEN_LIMIT:
            raise LimitError(f"the formula is over the limit of {TOKEN_LIMIT:,} tokens")
        stream, expanded = stream_of(tokens), []
        # Each open group, with whether it is a cell, which the next cell or row ends.
        groups = [(self.table.begin_group(), True)] if has_groups else []
        for token in stream:
            kept = self.step(token, stream, in_math=True) if token.text[0] == "\\" else token
            if kept:
                expanded.append(kept)
                if groups and kept.text in _GROUP_EDGES:
                    self._regroup(kept.text, groups)
        return expanded

    def _regroup(self, edge: str, groups: list[tuple[int, bool]]) -> None:
        depth, is_cell = groups[-1]
        if edge in ("{", "\\begin"):
            groups.append((self.table.begin_group(), edge != "{"))
        elif edge in ("}", "\\end") and len(groups) > 1:
            self.table.end_group(groups.pop()[0])
        elif is_cell:
            self.table.end_group(depth)
            self.table.begin_group()

    def step(self, token: Token, stream: Stream, *, in_math: bool) -> Token | None:
        """Expand one command into the stream, or else return the token that stands for it."""
        word = token.text
        if word in DEFINERS:
            try:
                DEFINERS[word](word, stream, self.table)
            except MacroError as error:
                raise MacroError(f"{word} cannot be read: {error}") from None
            return None
        if word == "\\unless" or conditionals.opens_conditional(word, stream, self.table):
            return self._edge(self.branches.begin(token, stream, in_math), token, in_math)
        if macro := self.table.followed(word):
            self._heed(macro, token)
            if not macro.primitive:
                self.call(macro, token, stream)
                return None
            token = token._replace(text=str(macro.body[0]))
        if token.text in ENDS:
            return self._edge(self.branches.end(token, stream), token, in_math)
        if token.text in conditionals.ARGUMENT_TESTS:
            return self._edge(self.branches.choose(token, stream), token, in_math)
        if self._control(token, stream, in_math):
            return None
        return self._in_formula(token, stream) if in_math else token

    def _heed(self, macro: Macro, name: Token) -> None:
        if macro.doubt and not self._doubt:
            self._doubt = f"the meaning of {name.text} depends on {_open_question(macro.doubt)}"

    def call(self, macro: Macro, name: Token, stream: Stream) -> None:
        if name.start != self._written[0].start:
            self._written = name, self.spent
        if name.text not in self.table.runaways:
            try:
                body = macro.call(name, stream)
            except MacroError as error:
                raise MacroError(f"{name.text} cannot be expanded: {error}") from None
            stream.push(body)
            self._charge(len(body) + 1, name)
        else:
            self._charge(TOKEN_LIMIT + 1, name, is_work=False)

    def _charge(self, cost: int, name: Token, is_work: bool = True) -> None:
        self.spent += cost
        self._left_for_file -= cost * is_work
        if self._left_for_file < 0:
            raise LimitError(f"this file's macros expand past the limit of {FILE_LIMIT:,} tokens")
        if self.spent > TOKEN_LIMIT:
            written, before = self._written
            is_alone = not self.table.meanings.get(written.text, Macro(())).parameters
            if _calls_itself(name.text, self.table):
                self.table.runaways.add(name.text)
            elif is_alone and written.start == name.start and before < TOKEN_LIMIT // 100:
                self.table.runaways.add((name := written).text)
            raise LimitError(f"{name.text} expands past the limit of {TOKEN_LIMIT:,} tokens")

    def _control(self, token: Token, stream: Stream, in_math: bool) -> bool:
        """Carry out one of TeX's own commands, if this is one."""
        word = token.text
        if word in LOOPS:
            rounds = LOOPS[word](stream)
            stream.push(rounds)
            self._charge(len(rounds) + 1, token)
        elif word == "\\csname":
            self._charge(1, token)
            name = stream.until(["\\endcsname"])
            letters = [part for letter in name[:-1] for part in self._letters(letter)]
            stream.push([Token("\\" + "".join(letters), token.start, max(token.end, name[-1].end))])
        elif word == "\\expandafter":
            self._expand_after(stream, in_math)
        elif word == "\\global":
            stream.skip_spaces()
            self.table.is_global = stream.peek() in DEFINERS or stream.peek().endswith(
                ("true", "false", "\\long", "\\expandafter")
            )
        elif word == "\\mathchoice":
            stream.push([stream.argument() for _ in range(4)][0])
        elif word == "\\mathpalette":
            stream.push([*stream.argument(), token._replace(text="\\textstyle")])
        else:
            return word in _SILENT
        return True

    def _letters(self, token: Token) -> list[str]:
        macro = self.table.meanings.get(token.text)
        words = macro.body if macro and not macro.parameters else (token.text,)
        return [str(word) for word in words if word != " "]

    def _edge(self, mark: Token | None, command: Token, in_math: bool) -> Token | None:
        """Text keeps the marks of undecided branches. A formula is in doubt instead."""
        if mark is command:  # it closes nothing
            return command if in_math else None
        if mark and mark.text == EITHER:
            self._charge(1 + len(self.table.meanings) // 50, command)
            self._doubt = self._doubt or f"this formula depends on {_open_question(command.text)}"
        return None if in_math else mark

    def _expand_after(self, stream: Stream, in_math: bool) -> None:
        held: list[Token] = []
        while True:
            stream.skip_spaces()
            held += islice(stream, 1)
            stream.skip_spaces()
            if not stream.accept("\\expandafter"):
                break
        target = stream.peek()
        if target in self.table.meanings or target in ("\\csname", "\\else", "\\fi"):
            token = next(stream)
            macro = self.table.meanings.get(target)
            if macro and macro.primitive:
                held.append(token)
            elif kept := self.step(token, stream, in_math=in_math):
                held.append(kept)
        stream.push(held)

    def _in_formula(self, token: Token, stream: Stream) -> Token | None:
        word = token.text
        if word == PARAGRAPH:
            return token._replace(text=" ")
        if word == "\\ensuremath":
            stream.push(stream.argument())
            return None
        if word in OVERLAYS:
            stream.push(self._slides.shown(word, stream))
            return None
        if word in STYLES and stream.peek() == "<":
            stream.optional("<", ">")
        if word in LAYOUTS:
            stream.push(laid_out := LAYOUTS[word](token, stream))
            self._charge(len(laid_out), token)
            return None
        if word in ("\\begin", "\\end") and stream.peek() == "{":
            name = stream.braced_argument()
            key = f"{word}{spelled(name)}"
            if macro := self.table.followed(key):
                self._heed(macro, token._replace(text=key))
                self.call(macro, Token(key, token.start, max(token.end, name[-1].end)), stream)
                return None
            stream.push(name)
        elif word in _BOXES and stream.peek() == "{":
            box = stream.braced_argument()
            self.spent += 1
            if bold := _emboldened(box):
                stream.push(bold)
                return token._replace(text="\\boldsymbol")
            stream.push(box)
        elif word in _FRACTIONS or word in _ACCENTS_AND_FONTS:
            self._brace_macro_arguments(stream, 2 if word in _FRACTIONS else 1)
        return token

    def _brace_macro_arguments(self, stream: Stream, count: int) -> None:
        """In `\\frac\\a\\b`, each macro is a whole argument, however many tokens it becomes."""
        taken: list[Token] = []
        for remaining in reversed(range(count)):
            stream.skip_spaces()
            macro = self.table.meanings.get(stream.peek())
            if macro and not macro.parameters:
                name = next(stream)
                words = ["{", name.text, "}"] if len(macro.body) > 1 else [name.text]
                taken += placed(words, name.start, name.end)
            elif remaining and not macro and stream.peek() not in ("", "}"):
                self.spent += 1
                taken += stream.braced_argument()
        stream.push(taken)


def expanded_text(text: str, table: MacroTable) -> str:
    """A formula without the author's macros. Raises SymderiveError if one cannot be expanded."""
    tokens, problem = Expander(table).formula(tokenize(text), is_group=True)
    if problem:
        raise SymderiveError(f"cannot read `{text}`: {problem}")
    return untokenize(tokens)


def _open_question(test: str) -> str:
    return f"{test}, whose outcome the files do not settle"


def _emboldened(box: list[Token]) -> list[Token] | None:
    """The group that `\\mbox{\\boldmath$x$}` or `\\hbox{\\bf x}` sets in bold."""
    words = [token.text for token in box if token.text not in (" ", "{", "}")]
    is_formula = words[:2] == ["\\boldmath", "$"] and words[-1] == "$" and words.count("$") == 2
    if not (is_formula or (len(words) == 2 and words[0] == "\\bf")):
        return None
    return [token for token in box if token.text not in ("\\boldmath", "\\bf", "$")]


def _calls_itself(name: str, table: MacroTable) -> bool:
    """Whether a macro leads back to itself with no test that could end the loop."""
    pending, seen = [name], set()
    while pending:
        for word in table.meanings.get(pending.pop(), Macro(())).body:
            if isinstance(word, str) and word not in seen:
                seen.add(word)
                pending.append(word)
    return name in seen and not any(word.lower().startswith("\\if") for word in seen)


def _shallow(tokens: Sequence[Token]) -> tuple[Token, ...]:
    """Enough of a refused formula to find its signs by."""
    kept, depth = [], 0
    for token in tokens:
        depth += token.text == "{"
        kept += [token] * (depth <= _KEPT_DEPTH or token.text not in "{}")
        depth -= token.text == "}"
    return tuple(kept)


def _check_nesting(tokens: Sequence[Token]) -> None:
    depth = 0
    for text, _, _ in tokens if len(tokens) > NESTING_LIMIT else ():
        depth += (text == "{") - (text == "}")
        if depth > NESTING_LIMIT:
            raise LimitError(f"the braces nest past the limit of {NESTING_LIMIT}")
