"""A LaTeX file as passages."""

from __future__ import annotations

import re
from typing import Protocol

from symderive.documents.sources import tex_vocabulary as vocabulary
from symderive.documents.sources.collector import DISPLAYS, Collector
from symderive.documents.sources.tex_formulas import read_body
from symderive.latex.macros.stream import LimitError, MacroError, Stream, spelled
from symderive.latex.macros.table import Macro
from symderive.latex.tokens.token import Token

_WORDS = re.compile(r"[^\\$%{}~&\s]++(?: [^\\$%{}~&\s]++)*+")
_VERBATIM = re.compile(
    r"\*?(?:\[[^\]\n]{0,200}+\])?(?:\{[^}\n]{0,500}+\}|([^\sA-Za-z]).{0,500}?\1)"
)
_FILE_NAME = re.compile(r"[ \t]+([^\s{}\\%]+)")
_CLOSERS = {"$": "$", "$$": "$$", "\\(": "\\)", "\\[": "\\]"}


class Includer(Protocol):
    def include(self, out: Collector, command: str, names: list[str], offset: int) -> None:
        """Read the file that a command names. `names` are its arguments: a folder may be first."""


class TexReader:
    def __init__(self, out: Collector, includer: Includer, stream: Stream) -> None:
        self.out = out
        self.includer = includer
        self.stream = stream
        self.expander = out.expander
        self.table = out.expander.table

    def read(self) -> None:
        stream, out = self.stream, self.out
        while True:
            if not stream.pending:
                self.expander.spent = 0
            if run := stream.raw(_WORDS):
                out.words(run[0], run.start())
            token = next(stream, None)
            if stream.comments:
                self._directives(token.start if token else stream.end)
            if token is None:
                break
            try:
                self._token(token)
            except LimitError as error:
                stream.pending.clear()
                out.remark(token.start, "macro-limit", str(error))
            except MacroError as error:
                if not out.quiet:
                    out.remark(token.start, "unread-command", str(error))
        out.flush()

    def _directives(self, before: int) -> None:
        comments = self.stream.comments
        while comments and comments[0][0] < before:
            self.out.comment(*comments.popleft())

    def _token(self, token: Token) -> None:
        word = token.text
        if word == "$":
            is_display = self.stream.peek() == "$"
            self._formula(token, next(self.stream).text * 2 if is_display else "$")
        elif word[0] != "\\":
            self.out.words("" if word in "{}" else " " if word in "~&" else word, token.start)
        elif not self._structure(token):
            kept = self.expander.step(token, self.stream, in_math=False)
            if kept and (kept is token or not self._structure(kept)):
                self._markup(kept)

    def _structure(self, token: Token) -> bool:
        """These keep their meaning when a class or a style restyles them."""
        word, stream = token.text, self.stream
        if word in _CLOSERS:
            self._formula(token, word)
        elif word[1:] in DISPLAYS and word not in self.table.meanings:  # as in \align … \endalign
            self._formula(token, word, word[1:])
        elif word in ("\\begin", "\\end"):
            name = stream.braced_argument()
            edge = Token(f"{word}{spelled(name)}", token.start, max(token.end, name[-1].end))
            (self._begin if word == "\\begin" else self._end)(spelled(name[1:-1]), edge)
        elif word in vocabulary.HEADINGS and (word != "\\lecture" or stream.peek() == "{"):
            self._heading(token)
        elif word in vocabulary.INPUTS or word in vocabulary.PACKAGES:
            self._include(token)
        elif word in ("\\item", "\\par"):
            self._markup(token)
        else:
            return False
        return True

    def _markup(self, token: Token) -> None:
        word, stream, out = token.text, self.stream, self.out
        if word in vocabulary.ITEMS:
            self._drop_overlay()
            out.boundary("item", token.start)
        elif word in vocabulary.BREAKS:
            out.boundary("paragraph", token.start)
        elif word == "\\ensuremath":
            argument = stream.braced_argument()
            span = token.start, max(token.end, argument[-1].end)
            out.formula(argument[1:-1] or argument, span, display=False)
        elif word in vocabulary.INLINE_VERBATIM:
            for _ in range(2 if word == "\\mintinline" else 1):
                stream.raw(_VERBATIM)
        elif word in vocabulary.VERBATIM_DEFINERS:
            self._drop_arguments(0)
            self.table.verbatims.add(spelled(stream.argument()) + "code" * ("minted" in word))
        elif word == "\\ExplSyntaxOn":
            self._skip_to("\\ExplSyntaxOff", token)
        elif word == "\\endinput":
            self._stop()
        elif word == "\\begingroup":
            self.table.begin_group()
        elif word == "\\endgroup":
            self.table.end_group()
        else:
            if count := vocabulary.UNREAD_ARGUMENTS.get(word):
                stream.accept("*")
                self._drop_arguments(count)
            elif len(word) > 2:
                self._drop_overlay()
            is_font = word.startswith(("\\text", "\\emph"))
            out.words(vocabulary.WORDS.get(word, "" if is_font else " "), token.start)

    def _drop_overlay(self) -> None:
        if self.stream.peek() == "<":
            self.stream.optional("<", ">")

    def _drop_arguments(self, count: int) -> None:
        while self.stream.peek() in ("[", "<"):
            self.stream.optional(*("[]" if self.stream.peek() == "[" else "<>"))
        for _ in range(count):
            self.stream.argument()

    def _stop(self) -> None:
        self.stream.pending.clear()
        self.stream.position = self.stream.end

    def _heading(self, token: Token) -> None:
        self.stream.accept("*")
        self._drop_arguments(0)
        if self.stream.accept("{"):
            self._title(vocabulary.HEADINGS[token.text], token.start)
        else:  # the exam class's \part
            self.out.boundary("item", token.start)

    def _title(self, level: int, start: int) -> None:
        words = [word for word, _, _ in self.stream.until("}") if word[0] not in "\\{}$"]
        self.out.heading(level, "".join(words), start)

    def _begin(self, name: str, edge: Token) -> None:
        stream, out = self.stream, self.out
        macro = self.table.followed(edge.text)
        if name in DISPLAYS or name == "math":
            self._formula(edge, edge.text, name)
        elif name.rstrip("*") in vocabulary.NOT_TEXT or name in self.table.verbatims:
            self._skip_to(f"\\end{{{name}}}", edge)
        elif name == "document":
            out.flush()
            out.quiet = False
        else:
            if not (macro and _opens_formula(macro)):
                self.table.begin_group()
                out.boundary("begin", edge.start, name)
            if macro and not vocabulary.is_slide(name):
                self.expander.call(macro, edge, stream)
                return
            self._drop_arguments(vocabulary.LAYOUT_ARGUMENTS.get(name, 0))
            if vocabulary.is_slide(name) and stream.accept("{"):
                self._title(5, edge.start)

    def _end(self, name: str, edge: Token) -> None:
        if name == "document":
            self._stop()
            return
        macro = self.table.followed(edge.text)
        opening = self.table.followed(f"\\begin{{{name}}}")
        if not (opening and _opens_formula(opening)):
            self.table.end_group()
            self.out.boundary("end", edge.start, name)
        if macro and not vocabulary.is_slide(name):
            self.expander.call(macro, edge, self.stream)

    def _skip_to(self, closer: str, edge: Token) -> None:
        stream = self.stream
        while stream.pending:
            is_end = stream.pending.pop().text == "\\end" and stream.peek() == "{"
            if is_end and f"\\end{spelled(stream.braced_argument())}" == closer:
                return
        found = stream.text.find(closer, stream.position, stream.end)
        if found < 0 and not self.out.quiet:
            self.out.remark(edge.start, "unclosed-environment", f"`{closer}` is missing")
        stream.position = stream.end if found < 0 else found + len(closer)

    def _formula(self, first: Token, opener: str, environment: str = "") -> None:
        closer = f"\\end{{{environment}}}" if environment else _CLOSERS[opener]
        if environment.rstrip("*") in vocabulary.DISPLAY_ARGUMENTS:
            self._drop_arguments(1)
        body = read_body(self.stream, closer, first.end, self.expander)
        self._directives(body.end)
        is_fine = body.is_closed or self.out.quiet
        self.out.formula(
            body.tokens,
            (first.start, max(first.end, body.end)),
            display=opener in ("$$", "\\[") or environment in DISPLAYS,
            environment=environment,
            problem="" if is_fine else self.out.unclosed(first.start, opener, closer),
        )

    def _include(self, token: Token) -> None:
        word, stream = token.text, self.stream
        if word == "\\input" and (bare := stream.raw(_FILE_NAME)):
            names = [bare[1]]
        else:
            stream.accept("*")
            stream.optional()
            count = 2 if word.endswith(("import", "from")) else 1
            names = [spelled(self.expander.formula(stream.argument())[0]) for _ in range(count)]
        self.out.flush()
        if word == "\\documentclass":
            self.out.quiet = "\\begin{document}" in stream.text or self.out.quiet
        for last in names[-1].split(",") if word in vocabulary.PACKAGES else names[-1:]:
            self.includer.include(self.out, word, [*names[:-1], last.strip()], token.start)


def _opens_formula(macro: Macro) -> bool:
    body = "".join(map(str, macro.body))
    names = re.findall(r"\\(?:begin\{|csname ?)?([A-Za-z]+)", body)
    return body.count("$") % 2 == 1 or "$$" in body or "\\[" in body or bool(DISPLAYS & {*names})
