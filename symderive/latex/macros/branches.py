"""The conditionals that are open. Where one cannot be decided, each of its branches is read."""

from __future__ import annotations

from typing import NamedTuple

from symderive.latex.macros import conditionals
from symderive.latex.macros.stream import Stream, spelled
from symderive.latex.macros.table import Macro, MacroTable
from symderive.latex.tokens.token import Token

# The tokens that mark the edges of branches that may or may not be typeset.
EITHER, OR, END_EITHER = "\\either branch", "\\or branch", "\\end branch"
ENDS = ("\\else", "\\or", "\\fi")


class _Undecided(NamedTuple):
    """`found` holds the meanings at the test, and `left` those that each earlier branch left."""

    test: str
    found: dict[str, Macro]
    left: list[dict[str, Macro]]


class Branches:
    """Each method returns the mark of an undecided branch's edge, or else None.

    `hidden` holds each switch that kept an equation out of the text.
    """

    def __init__(self, table: MacroTable) -> None:
        self.table = table
        self.hidden: list[Token] = []
        self._open: list[_Undecided | None] = []

    @property
    def is_undecided(self) -> bool:
        """Whether the present text is in a branch that may not be typeset."""
        return any(self._open)

    def begin(self, test: Token, stream: Stream, in_math: bool) -> Token | None:
        is_negated = test.text == "\\unless"
        test = next(stream, test) if is_negated else test
        outcome = conditionals.decide(test.text, stream, self.table, in_math)
        if outcome is None:
            return self._undecided(test)
        self._open.append(None)
        if outcome == is_negated:
            self._skip(test, stream)
        return None

    def choose(self, test: Token, stream: Stream) -> Token | None:
        """A test that takes its branches as arguments."""
        outcome, first, second = conditionals.arms(test.text, stream, self.table)
        if outcome is None:
            stream.push([*first, test._replace(text="\\else"), *second, test._replace(text="\\fi")])
            return self._undecided(test)
        stream.push(first if outcome else second)
        is_switch = test.text.endswith(("toggle", "bool", "ifthenelse"))
        if is_switch and _holds_equation(second if outcome else first):
            self.hidden.append(test)
        return None

    def end(self, edge: Token, stream: Stream) -> Token | None:
        """Returns the edge itself if no conditional is open."""
        if not self._open:
            return edge
        branch = self._open[-1]
        if branch is None:
            if edge.text == "\\else":
                self._skip(edge, stream)
            elif edge.text == "\\fi":
                self._open.pop()
            return None
        if edge.text != "\\fi":
            branch.left.append(dict(self.table.meanings))
            self.table.restore(branch.found)
            return edge._replace(text=OR)
        self._open.pop()
        for meanings in branch.left or [branch.found]:
            self.table.merge(meanings, branch.test)
        return edge._replace(text=END_EITHER)

    def _undecided(self, test: Token) -> Token:
        self._open.append(_Undecided(test.text, dict(self.table.meanings), []))
        return test._replace(text=EITHER)

    def _skip(self, cause: Token, stream: Stream) -> None:
        """Drop tokens up to the matching `\\else` or `\\fi`."""
        depth, dropped = 0, []
        for token in stream:
            if token.text == "\\else" and depth == 0:
                break
            if token.text == "\\fi" and depth == 0:
                self._open.pop()
                break
            depth += conditionals.opens_conditional(token.text, stream, self.table)
            depth -= token.text == "\\fi"
            dropped.append(token)
        if cause.text != "\\iffalse" and _holds_equation(dropped):
            self.hidden.append(cause)


def _holds_equation(tokens: list[Token]) -> bool:
    before_sign = spelled(tokens).rpartition("=")[0]
    return any(mark in before_sign for mark in ("$", "\\[", "\\(", "\\begin{"))
