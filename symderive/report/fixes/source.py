"""Where the parts of one side of a step stand in the author's text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from symderive.latex.syntax import vocabulary
from symderive.latex.syntax.cleaning import clean
from symderive.latex.syntax.pieces import Piece
from symderive.latex.tokens.lexer import command_set, tokenize
from symderive.latex.tokens.token import Token
from symderive.terms import Product, Term, children, factors_of

_BRACKET = re.compile(r"(?:\\(?:left|right|[Bb]igg?[lr]?)\s*)?(?<!\\)([()\[\]])")
_DECORATION = (
    command_set("label tag intertext shortintertext overset underset stackrel")
    | vocabulary.IGNORED_WITH_ARGUMENT
    | vocabulary.WRAPPERS.keys()
)
_LAYOUT = command_set("\\ nonumber notag") | {"&", "$"}
_UNSEEN_SIGNS = ("row", "&", "space")


class Unplaced(Exception):
    """The part has no tokens of its own in the source, or holds some that must not be lost."""


class Range(NamedTuple):
    start: int
    end: int


class Source:
    """`term` is the side as it was read, and `tokens` are its own, with macros expanded."""

    def __init__(
        self, text: str, span: tuple[int, int], tokens: Sequence[Token], term: Term
    ) -> None:
        self.text, self.side, self.tokens = text, Range(*span), tokens
        own = Counter(t.start for t in tokens if text[t.start : t.end] == t.text)
        self._repeated = {start for start, count in own.items() if count > 1}
        self._shared = set(map(id, self._sharing_a_macro(term)))

    def __getitem__(self, where: Range) -> str:
        return self.text[where.start : where.end]

    def has_own_tokens(self, term: Term) -> bool:
        if isinstance(term, Product) and term.span is None:
            return True
        return self._span(term) is not None and id(term) not in self._shared

    def extent(self, term: Term) -> Range:
        """With the brackets round it, but without half of a decoration, such as `\\boxed{`."""
        if isinstance(term, Product):
            first, *_, last = factors_of(term)
            if not (span := self._span(term)) or not self._is_balanced(span):
                return Range(self.extent(first).start, self.extent(last).end)
        if not (span := self._span(term)) or not self.has_own_tokens(term):
            raise Unplaced
        where = self._trimmed(span)
        if where.start in self._repeated:  # an argument that its macro uses twice
            raise Unplaced
        return where

    def whole(self, term: Term) -> Range:
        """An extent whose text can be moved."""
        where = self.extent(term)
        if not self._is_balanced(where) or self[where].count("$") % 2:
            raise Unplaced
        return where

    def core(self, term: Term) -> Range:
        """Without a decoration that holds nothing else, such as `\\underbrace{…}_{…}`."""
        where = self.extent(term)
        while (inner := self._decorated(where)) and inner != where:
            where = inner
        return where

    def inside(self, term: Term) -> Range:
        """Without the brackets round it either."""
        where = self.core(term)
        while inner := self._bracketed(where):
            where = inner
        return where

    def script(self, exponent: Term) -> Range:
        """With its caret and its braces."""
        start, end = self.whole(exponent)
        caret = re.search(r"\^\s*(\{\s*)?$", self.text[max(0, start - 20) : start])
        if caret is None:
            raise Unplaced
        return Range(start - len(caret[0]), self.text.index("}", end) + 1 if caret[1] else end)

    def is_bracketed(self, term: Term) -> bool:
        return self.inside(term) != self.core(term)

    def signs_before(self, offset: int) -> list[Range]:
        """The plus or minus before what starts here; two, if it is repeated on the next row."""
        found: list[Range] = []
        for piece in self._pieces_before(offset):
            if piece.kind != "sign" or piece.text not in ("+", "-"):
                break
            where = self._trimmed(Range(piece.start, piece.end))
            where = self._decorated(where) or where
            if vocabulary.SIGNS.get(self[where]) != piece.text or where.start in self._repeated:
                raise Unplaced
            found.append(where)
        return found

    def is_fenced(self, where: Range) -> bool:
        """Whether what stands round it would still bound it if it grew."""
        before = self.text[self.side.start : where.start].rstrip()
        after = self.text[where.end : self.side.end].lstrip()
        opens = re.search(r"(?:[{(\[|,&]|\\\\|\\l(?:[vV]ert|angle)|[a-z]\})$", before[-9:])
        closes = re.match(r"[})\]|,&]|\\(?:[\\|}]|r(?:ight|[vV]ert|angle)|[Bb]ig|end)", after)
        return bool(opens and closes)

    def is_plain(self, where: Range, layout: bool = False) -> bool:
        """Whether it holds only mathematics, or with `layout` also comments and row breaks."""
        expanded = self._within(where)
        words = {token.text for token in expanded}
        if not words.isdisjoint(_DECORATION):
            return False
        if not layout and (re.search(r"(?<!\\)%", self[where]) or not words.isdisjoint(_LAYOUT)):
            return False
        # An overlay, a quotation's `>` or a macro that expands to nothing leaves no token.
        spans = {(token.start, token.end) for token in expanded if token.text != " "}
        return all(
            token.text == " " or any(start <= token.start < end for start, end in spans)
            for token in tokenize(self[where], where.start)
            if (token.start, token.end) not in spans
        )

    def macros(self, where: Range) -> set[str]:
        """The author's own commands."""
        expanded = set(self._within(where))
        written = tokenize(self[where], where.start)
        return {token.text for token in written if token.text[0] == "\\" and token not in expanded}

    def _span(self, term: Term) -> Range | None:
        """A part that begins or ends in a macro's body takes in the whole call."""
        if term.span is None or not self.side.start <= term.span[0] < term.span[1] <= self.side.end:
            return None
        start, end = term.span
        for call in self._calls:
            if start == call.start or end == call.end:
                start, end = min(start, call.start), max(end, call.end)
        return Range(start, end)

    @cached_property
    def _calls(self) -> list[Range]:
        """Those whose body holds mathematics, and does not merely decorate the argument."""
        bodies = {(t.start, t.end) for t in self.tokens if self.text[t.start : t.end] != t.text}
        seen = {(piece.start, piece.end) for run in self._runs for piece in run}
        return [Range(*span) for span in sorted(bodies & seen)]

    def _sharing_a_macro(self, term: Term) -> Iterator[Term]:
        """Parts whose span is a macro call that gives more than the part."""
        pending = [term]
        for parent in pending:
            parts = factors_of(parent) if isinstance(parent, Product) else children(parent)
            pending += parts
            placed = [(span, part) for part in parts if (span := self._span(part))]
            yield from (part for span, part in placed if span == self._span(parent))
            for (earlier, first), (later, second) in pairwise(sorted(placed, key=lambda p: p[0])):
                if later.end <= earlier.end:
                    yield first
                if later.start == earlier.start:
                    yield second

    def _within(self, where: Range) -> list[Token]:
        return [t for t in self.tokens if where.start <= t.start and t.end <= where.end]

    def _braces(self, where: Range) -> tuple[list[Token], list[Token]]:
        """Those that stay open, and those that close what was opened earlier."""
        opened: list[Token] = []
        closed: list[Token] = []
        for token in tokenize(self[where], where.start):
            if token.text == "{":
                opened.append(token)
            elif token.text == "}" and opened:
                opened.pop()
            elif token.text == "}":
                closed.append(token)
        return opened, closed

    def _is_balanced(self, where: Range) -> bool:
        return not any(self._braces(where))

    def _trimmed(self, where: Range) -> Range:
        """The first and last parts under a decoration have spans that take in its two ends."""
        opened, closed = self._braces(where)
        if opened and closed:
            return where
        start = opened[-1].end if opened else where.start
        return self._stripped(Range(start, closed[0].start if closed else where.end))

    def _stripped(self, where: Range) -> Range:
        """Without what the parser does not see at either end, such as `$` or `\\color{red}`."""
        tokens = [token for token in tokenize(self[where], where.start) if token.text != " "]
        unseen = {
            place
            for first, last in _groups(tokens)
            if first and tokens[first - 1].text in vocabulary.IGNORED_WITH_ARGUMENT
            for place in range(first - 1, last + 1)
        }
        seen = [
            t for n, t in enumerate(tokens) if n not in unseen and t.text not in vocabulary.IGNORED
        ]
        if not seen:
            raise Unplaced
        return Range(seen[0].start, seen[-1].end)

    def _decorated(self, where: Range) -> Range | None:
        written = tokenize(self[where], where.start)
        if list(_groups(written)) == [(0, len(written) - 1)]:
            inside = self._stripped(Range(where.start + 1, where.end - 1))
            # The braces of {\bf x} or {a \over b} are part of what they hold.
            return None if "\\" in self[inside] else inside
        tokens = [token for token in self._within(where) if token.text != " "]
        if not tokens or tokens[0].text not in vocabulary.WRAPPERS:
            return None
        groups = list(_groups(tokens))
        place = vocabulary.WRAPPERS[tokens[0].text]
        if len(groups) <= place:
            return None
        first, last = groups[place]
        after = [token.text for token in tokens[last + 1 :]]
        is_note = (
            tokens[0].text.startswith(("\\under", "\\over"))
            and after[:1] in (["_"], ["^"])
            and (len(after) == 2 or groups[place + 1 :] == [(last + 2, len(tokens) - 1)])
        )
        inner = tokens[first + 1 : last]
        if not inner or (after and not is_note):
            return None
        return self._stripped(Range(min(t.start for t in inner), max(t.end for t in inner)))

    def _bracketed(self, where: Range) -> Range | None:
        brackets = list(_BRACKET.finditer(self.text, where.start, where.end))
        if not brackets or (brackets[0].start(), brackets[-1].end()) != where:
            return None
        depth = 0
        for bracket in brackets[:-1]:
            depth += 1 if bracket[1] in "([" else -1
            if depth <= 0:
                return None
        if len(brackets) < 2:
            return None
        return self._stripped(Range(brackets[0].end(), brackets[-1].start()))

    @cached_property
    def _runs(self) -> list[Sequence[Piece]]:
        """What the parser saw, outermost first."""
        runs: list[Sequence[Piece]] = [clean(self.tokens)]
        for run in runs:
            runs += [argument for piece in run for argument in piece.arguments]
        return runs

    def _pieces_before(self, offset: int) -> Iterator[Piece]:
        """Nearest first, in the outermost run that has a piece which starts here."""
        for run in self._runs:
            for place, piece in enumerate(run):
                if piece.start <= offset < piece.end and self._opens_at(piece, offset):
                    return (p for p in reversed(run[:place]) if not _is_unseen(p))
        raise Unplaced

    def _opens_at(self, piece: Piece, offset: int) -> bool:
        where = self._trimmed(Range(piece.start, piece.end))
        return offset in (piece.start, where.start, (self._decorated(where) or where).start)


def _is_unseen(piece: Piece) -> bool:
    is_layout = piece.kind == "sign" and piece.text in _UNSEEN_SIGNS
    return is_layout or piece.kind in ("label", "intertext")


def _groups(tokens: Sequence[Token]) -> Iterator[tuple[int, int]]:
    """The places of the two braces of each outermost group."""
    depth = first = 0
    for place, token in enumerate(tokens):
        if token.text == "{":
            depth, first = depth + 1, first if depth else place
        elif token.text == "}" and (depth := depth - 1) == 0:
            yield first, place
