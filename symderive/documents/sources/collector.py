"""Gathering one file's passages, whatever its format."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Protocol

from symderive.documents.passages import (
    Boundary,
    Directive,
    Formula,
    Heading,
    Passage,
    Prose,
    Reference,
    Request,
)
from symderive.judge.verdicts import Remark
from symderive.latex.macros.expander import Expander
from symderive.latex.macros.stream import Stream
from symderive.latex.macros.table import MacroTable
from symderive.latex.tokens.lexer import word_set
from symderive.latex.tokens.token import Token

DISPLAYS = frozenset(
    name + star
    for name in word_set(
        "equation align alignat flalign xalignat eqnarray gather multline displaymath dmath "
        "IEEEeqnarray empheq"
    )
    for star in ("", "*")
)
# A line that no formula would hold: a heading, or three plain words.
PROSE_LINE = re.compile(r"#+ |\\(?:sub)*section|[^\W\d_]+,? [^\W\d_]{2,},? [^\W\d_]{2,}")

_DIRECTIVE = re.compile(r"[%\s]*symderive\s*:\s*")
_REQUEST = re.compile(r"(?:derive|solve)\b", re.IGNORECASE)
_SPACES = re.compile(r"\s+")
_MOST_REMARKS = 100
_DEEPEST_BLOCK = 100


class Includer(Protocol):
    def include(self, out: Collector, command: str, names: list[str], offset: int) -> None:
        """Read the file that a command names. `names` are its arguments: a folder may be first."""


class Collector:
    """Blocks come out properly nested, however the source opens and closes them.

    While `quiet`, as in a preamble, only directives are kept. `blocks` are the open ones, each
    as the key that closes it and its name.
    """

    def __init__(self, text: str, table: MacroTable) -> None:
        self.text = text
        self.expander = Expander(table, len(text))
        self.passages: list[Passage] = []
        self.remarks: list[Remark] = []
        self.quiet = False
        self.blocks: list[tuple[str, str]] = []
        self._words: list[str] = []
        self._words_start = 0

    def words(self, text: str, start: int) -> None:
        if not self._words:
            self._words_start = start
        self._words.append(text)

    def flush(self) -> None:
        if self._words:
            text = _SPACES.sub(" ", "".join(self._words))
            self._words.clear()
            if text.strip() and not self.quiet:
                self.passages.append(Prose(text, self._words_start))

    def _add(self, passage: Passage) -> None:
        self.flush()
        if not self.quiet:
            self.passages.append(passage)

    def heading(self, level: int, title: str, start: int) -> None:
        """The title of a box of Quarto's starts no section of the document."""
        self.flush()
        last = self.passages[-1] if self.passages else None
        opens_box = isinstance(last, Boundary) and last.kind == "begin"
        if opens_box and self.blocks and self.blocks[-1][0].startswith(":"):
            self.words(title, start)
            self.paragraph(start)
        else:
            self._add(Heading(level, " ".join(title.split()), start))

    def paragraph(self, start: int) -> None:
        self.flush()
        if self.passages and not isinstance(self.passages[-1], Boundary | Heading):
            self._add(Boundary("paragraph", "", start))

    def item(self, start: int) -> None:
        self._add(Boundary("item", "", start))

    def begin(self, name: str, start: int, key: str = "") -> None:
        if not self.quiet and len(self.blocks) < _DEEPEST_BLOCK:
            self._add(Boundary("begin", name, start))
            self.blocks.append((key or name, name))

    def end(self, key: str, start: int) -> None:
        """Close the innermost block with this key, if there is one, and all that it holds."""
        depths = [depth for depth, block in enumerate(self.blocks) if block[0] == key]
        if depths:
            self.end_to(depths[-1], start)

    def end_to(self, depth: int, start: int) -> None:
        self.flush()
        while len(self.blocks) > depth:
            self.passages.append(Boundary("end", self.blocks.pop()[1], start))

    @property
    def inside(self) -> str:
        """The name of the innermost block."""
        return self.blocks[-1][1] if self.blocks else ""

    def reference(self, labels: str, start: int) -> None:
        for label in filter(None, map(str.strip, labels.split(","))):
            self._add(Reference(label, start))

    def label(self, label: str) -> None:
        """Name the display that has just been read."""
        self.flush()
        for place in range(len(self.passages) - 1, max(len(self.passages) - 3, -1), -1):
            if isinstance(formula := self.passages[place], Formula) and formula.display:
                self.passages[place] = formula.changed(label=label)
            if not isinstance(formula, Boundary):
                return

    def comment(self, start: int, end: int) -> None:
        """A comment counts only if it is a directive."""
        if opening := _DIRECTIVE.match(self.text, start, end):
            words = self.text[opening.end() : end].rstrip()
            if _REQUEST.match(words):
                self.flush()
                self.passages.append(Request(words, opening.end(), self.expander.table.in_force()))
                return
            stream = Stream(self.text, opening.end(), opening.end() + len(words))
            tokens, problem = self.expander.formula(list(stream))
            self.flush()
            if problem:
                self.remark(start, "bad-directive", problem)
            else:
                self.passages.append(Directive(words, tokens, opening.end()))

    def formula(
        self,
        tokens: Sequence[Token],
        span: tuple[int, int],
        *,
        display: bool,
        environment: str = "",
        problem: str = "",
        is_group: bool = False,
    ) -> None:
        """A formula that only defines macros leaves no passage.

        In TeX a formula `is_group`, so that its definitions end with it. In MathJax it is not.
        """
        expanded, failure = self.expander.formula(tokens, is_group=is_group)
        if failure and not self.quiet and not any(token.text == "=" for token in expanded):
            self.remark_once(span[0], "unread-formula", failure)
        if problem or any(token.text != " " for token in expanded):
            self._add(Formula(expanded, display, environment, *span, problem or failure))

    def unclosed(self, offset: int, opener: str, closer: str) -> str:
        problem = f"`{opener}` is not closed by `{closer}`"
        self.remark(offset, "unclosed-formula", problem)
        return problem

    def remark(self, offset: int, code: str, message: str) -> None:
        if len(self.remarks) < _MOST_REMARKS:
            self.remarks.append(Remark(offset, code, message))

    def remark_once(self, offset: int, code: str, message: str) -> None:
        if all(remark.message != message for remark in self.remarks):
            self.remark(offset, code, message)

    def finish(self) -> None:
        """Close what is still open at the end of the file."""
        self.end_to(0, len(self.text))
        skipping = None
        for passage in self.passages:
            words = passage.text.lower().split() if isinstance(passage, Directive) else []
            if words in (["skip", "begin"], ["skip", "end"]):
                skipping = (skipping or passage) if words[1] == "begin" else None
        if skipping:
            message = "`skip begin` has no `skip end`, so the rest of the file is not checked"
            self.remarks.append(Remark(skipping.start, "unclosed-skip", message))
