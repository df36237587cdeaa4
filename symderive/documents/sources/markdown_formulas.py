"""Telling formulas from prices in Markdown, and undoing the escapes that Markdown forces."""

from __future__ import annotations

import re
from itertools import islice
from typing import NamedTuple

from symderive.documents.passages import Formula
from symderive.documents.sources.collector import PROSE_LINE, Collector
from symderive.latex.macros.stream import PARAGRAPH, TOKEN_LIMIT, Stream, placed
from symderive.latex.tokens.token import Token

_INLINE = re.compile(
    r"((?:\\(?:text[a-z]*|mbox)\{[^{}\n]*+\}|[^$`\\\n]|\\.|\n(?![ \t>]*+\n)"
    r"|`(?:r|\{\w+\}) [^`\n]*+`){1,4000}+)\$(?!\d)"  # a value that knitr or Quarto fills in
)
_SIGNS = re.compile(r"[\\^_]")
_OPENS = re.compile(r"[^\s.,;:?!)]")
_PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}[,.;]?(?!\S)")
_BLANK_LINE = re.compile(r"\n[ \t>]*+\n[\s>]*+")
_HTML_COMMENT = re.compile(r"<!--([^<>]*?)-->")
_BOOKDOWN_LABEL = re.compile(r"\(\\#([\w:/-]++)\)")
_ESCAPES = {
    "\\_": "_", "\\*": "*", "&lt;": "<", "&gt;": ">", "&amp;": "&",
    "\\\\\\\\": "\\\\", "\\\\\\": "\\\\",
}  # fmt: skip
_ESCAPED = re.compile(r"\\\\\\\\|\\\\\\(?=\s*\n)|\\\\[A-Za-z]*+[{}|,;]?|\\[_*]|&(?:lt|gt|amp);")
_SINGLE_COMMAND = re.compile(r"(?<!\\)\\[A-Za-z]")


class Extent(NamedTuple):
    """Where a formula's inside ends, and where the text goes on.

    With `has_rows`, as in MyST, a blank line starts another equation.
    """

    inside: int
    end: int
    is_closed: bool = True
    has_rows: bool = False


def inline_extent(text: str, start: int, limit: int) -> Extent | None:
    """After a single dollar: None if it is a currency sign or a shell variable."""
    match = _INLINE.match(text, start, limit)
    if match is None or not (inside := match[1]).strip():
        return None
    is_loose, is_amount = inside != inside.strip(), inside[0].isdigit()
    opens_another = inside[-1].isspace() and _OPENS.match(text, match.end(), limit)
    if is_amount and opens_another and _PLAIN_WORD.search(inside) and "\\" not in inside:
        return None
    if not _SIGNS.search(inside):
        has_words = "=" not in inside and _PLAIN_WORD.search(inside) is not None
        if is_loose + is_amount + has_words >= 2:
            return None
    return Extent(match.end(1), match.end())


def delimited_extent(text: str, start: int, limit: int, opener: str, closer: str) -> Extent:
    """A formula left open ends with its paragraph, so that it does not cost the rest."""
    either = re.compile(rf"(?<!\\)(?:{re.escape(closer)}|{re.escape(opener)})|\\\\(\$\$)")
    found = either.search(text, start, limit)
    stop = found.start(found.lastindex or 0) if found else limit
    gaps = list(islice(_BLANK_LINE.finditer(text, start, stop), 100))
    closes = found is not None and text.startswith(closer, stop)
    if closes and not any(PROSE_LINE.match(text, gap.end()) for gap in gaps):
        return Extent(stop, stop + len(closer))
    stop = gaps[0].start() if gaps else stop
    return Extent(stop, stop, False)


def formula_tokens(out: Collector, start: int, extent: Extent, quotes: int = 0) -> list[Token]:
    """The tokens of a formula within so many block quotes. Its directives go to the collector."""
    source = out.text[start : extent.inside]
    for comment in _HTML_COMMENT.finditer(source):
        out.comment(start + comment.start(1), start + comment.end(1))
    source = _HTML_COMMENT.sub(blanked, source)
    if quotes:
        source = re.sub(rf"(?<=\n)(?:[ \t]*+>){{1,{quotes}}}", blanked, source)
    labels = {found.start(): found for found in _BOOKDOWN_LABEL.finditer(source)}
    stream = Stream(source)
    tokens: list[Token] = []
    escapes = _escapes(source)
    has_rows = extent.has_rows and "\\begin" not in source and "\\\\" not in source
    while len(tokens) <= TOKEN_LIMIT:
        if label := labels.get(stream.position):
            stream.position = label.end()
            words = ["\\label", "{", *label[1], "}"]
            tokens += placed(words, start + label.start(), start + label.end())
            continue
        if escape := escapes.get(stream.position):
            token, stream.position = escape, escape.end
        elif (following := next(stream, None)) is None:
            break
        else:
            is_row = has_rows and following.text == PARAGRAPH and tokens
            token = following._replace(text="\\\\") if is_row else following
        tokens.append(Token(token.text, token.start + start, token.end + start))
    for first, last in stream.comments:
        out.comment(start + first, start + last)
    return tokens


def blanked(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _escapes(source: str) -> dict[int, Token]:
    """Where a site's Markdown eats backslashes, authors double them, in braces or everywhere."""
    found = {}
    all_doubled = "\\\\" in source and not _SINGLE_COMMAND.search(source)
    for match in _ESCAPED.finditer(source):
        written = match[0]
        if written in _ESCAPES:
            found[match.start()] = Token(_ESCAPES[written], *match.span())
            continue
        name = written[2:].rstrip("{}|,;") or written[2:]
        is_brace = name in ("{", "}") and "\\\\}" in source
        is_bar = name == "|" and source.count("\\\\|") % 2 == 0
        if is_brace or is_bar or (all_doubled and len(name) > 1):
            found[match.start()] = Token(f"\\{name}", match.start(), match.start() + 2 + len(name))
    return found


def settle_double_dollars(out: Collector) -> None:
    """Jekyll writes every formula in `$$`, and those within a line of text are inline."""
    found = [(n, p) for n, p in enumerate(out.passages) if isinstance(p, Formula)]
    if not all(formula.display for _, formula in found):
        return
    within = [(n, formula) for n, formula in found if _is_within_line(out.text, formula)]
    if any(_is_a_mention(formula) for _, formula in within):
        for place, formula in within:
            out.passages[place] = formula.changed(display=False)


def _is_a_mention(formula: Formula) -> bool:
    """Nobody displays a lone symbol."""
    return len(formula.tokens) <= 5 and all(token.text != "=" for token in formula.tokens)


def _is_within_line(text: str, formula: Formula) -> bool:
    before = text[max(0, formula.start - 40) : formula.start].rpartition("\n")[2]
    after = text[formula.end : formula.end + 40].partition("\n")[0].partition("{")[0]
    is_one_line = text.find("\n", formula.start, formula.end) < 0
    has_words = any(map(str.isalpha, before + after))
    return text.startswith("$$", formula.start) and is_one_line and has_words
