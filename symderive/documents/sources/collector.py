"""Gathering one file's passages, whatever its format."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal

from symderive.documents.passages import Boundary, Directive, Formula, Heading, Passage, Prose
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
REFERENCE = "(ref)"

_DIRECTIVE = re.compile(r"[%\s]*symderive\s*:\s*")
_SPACES = re.compile(r"\s+")
_MOST_REMARKS = 100


class Collector:
    """While `quiet`, as in a preamble, only directives are kept."""

    def __init__(self, text: str, table: MacroTable) -> None:
        self.text = text
        self.expander = Expander(table, len(text))
        self.passages: list[Passage] = []
        self.remarks: list[Remark] = []
        self.quiet = False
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
        self._add(Heading(level, " ".join(title.split()), start))

    def boundary(
        self, kind: Literal["paragraph", "item", "begin", "end"], start: int, name: str = ""
    ) -> None:
        self.flush()
        follows_text = self.passages and not isinstance(self.passages[-1], Boundary | Heading)
        if kind != "paragraph" or follows_text:
            self._add(Boundary(kind, name, start))

    def comment(self, start: int, end: int) -> None:
        """A comment counts only if it is a directive."""
        if opening := _DIRECTIVE.match(self.text, start, end):
            words = self.text[opening.end() : end].rstrip()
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
    ) -> None:
        """A formula that only defines macros leaves no passage."""
        expanded, failure = self.expander.formula(tokens)
        if failure and not any(token.text == "=" for token in expanded):
            self.remark(span[0], "unread-formula", failure)
        if problem or any(token.text != " " for token in expanded):
            self._add(Formula(expanded, display, environment, *span, problem or failure))

    def unclosed(self, offset: int, opener: str, closer: str) -> str:
        problem = f"`{opener}` is not closed by `{closer}`"
        self.remark(offset, "unclosed-formula", problem)
        return problem

    def remark(self, offset: int, code: str, message: str) -> None:
        if len(self.remarks) < _MOST_REMARKS:
            self.remarks.append(Remark(offset, code, message))
