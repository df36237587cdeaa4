"""The directives that would settle a step, and where each format takes one."""

from __future__ import annotations

import re
from bisect import bisect_right

from symderive.documents.outline.directives import order_of
from symderive.documents.passages import Boundary, Formula, Heading
from symderive.documents.sources.formats import TEX_KINDS, start_reading
from symderive.documents.sources.rewriting import Change
from symderive.judge.verdicts import Finding
from symderive.latex.macros.table import MacroTable
from symderive.latex.print.printer import sentence
from symderive.server.checks import Check

_OFFERED = re.compile(r"`symderive: ([^`…]+)`")
# What may open a line before its text: indentation, quotation marks and a list's marker.
_MARGIN = re.compile(r"[ \t>]*(?:(?:[-+*]|\d+[.)])[ \t]+)?")
_ROW_END = re.compile(r"(?m)[ \t,.;]*(?:\\\\[ \t]*)?$")
_RST_MATH = re.compile(r"(?i):math:|\.\. +math ?::")


def directives_for(finding: Finding) -> list[str]:
    """Returns those that the reason names, and one that states the missing conditions."""
    judgement = finding.judgement
    needs = "; ".join(sentence(fact, math="$") for fact in judgement.needs)
    offered = [*_OFFERED.findall(judgement.reason), needs]
    return list(dict.fromkeys(filter(None, offered)))


def insertion(check: Check, finding: Finding, directive: str) -> Change | None:
    """Returns None if the step stands in no formula, as a claim in words does."""
    passages, text = check.review.document.passages, check.review.document.text
    found = (
        (place, one)
        for place, one in enumerate(passages)
        if isinstance(one, Formula) and one.start <= finding.sign < one.end
    )
    place, formula = next(found, (0, None))
    if formula is None:
        return None
    comment = f"symderive: {directive}"
    signs = sum(formula.start <= other.sign < formula.end for _, other in check.review.steps)
    if order_of(directive.split()) and formula.display and signs > 1:
        return _after_row(text, finding.right_span[1], comment)
    markup = _markup(check, place)
    if markup == "tex":
        return _on_its_own_line(text, formula.start, f"% {comment}\n")
    if markup == "md":
        return _in_markdown(text, formula, f"<!-- {comment} -->")
    while place and not isinstance(passages[place - 1], Boundary | Heading):
        place -= 1
    return _in_rst(text, passages[place].start, formula, f".. {comment}\n\n")


def _markup(check: Check, place: int) -> str:
    document = check.review.document
    offset = document.passages[place].start
    _, parts = start_reading(check.buffer.source, check.buffer.kind, MacroTable())
    kind = parts[bisect_right(parts, offset, key=lambda part: part.start) - 1].kind
    if kind == "py":
        opening = max(document.text.rfind(quotes, 0, offset) for quotes in ('"""', "'''"))
        closing = document.text.find(document.text[opening : opening + 3], offset)
        return "rst" if _RST_MATH.search(document.text[max(opening, 0) : closing]) else "md"
    return "tex" if kind in TEX_KINDS else "rst" if kind == "rst" else "md"


def _line_before(text: str, offset: int) -> str:
    return text[text.rfind("\n", 0, offset) + 1 : offset]


def _indent(text: str, offset: int) -> str:
    """Returns what a further line of this block opens with."""
    margin = _MARGIN.match(_line_before(text, offset))
    return re.sub(r"[^\t>]", " ", margin[0]) if margin else ""


def _on_its_own_line(text: str, offset: int, line: str) -> Change:
    return Change(offset, offset, line + _indent(text, offset))


def _after_row(text: str, offset: int, comment: str) -> Change:
    if rest := _ROW_END.match(text, offset):
        return Change(rest.end(), rest.end(), f" % {comment}")
    return _on_its_own_line(text, offset, f" % {comment}\n")


def _in_markdown(text: str, formula: Formula, comment: str) -> Change:
    """A comment that opens a line ends its paragraph, and takes the rest of the line for HTML."""
    role = re.search(r"\{math\}$", _line_before(text, formula.start))
    start = formula.start - (len(role[0]) if role else 0)
    before = _line_before(text, start)
    if not _MARGIN.fullmatch(before):
        return Change(start, start, f"{comment} ")
    above = start - len(before) - 1
    is_within = above > 0 and not before.strip(" \t>") and _line_before(text, above)[-1:].isalnum()
    if is_within and not formula.display and "#" not in _line_before(text, above):
        return Change(above, above, f" {comment}")
    return _on_its_own_line(text, start, f"{comment}\n")


def _in_rst(text: str, paragraph: int, formula: Formula, block: str) -> Change:
    """A comment is a block, so it goes before the paragraph or the `math` directive."""
    openings = list(re.finditer(r"(?i)\.\. +math ?::", text[: formula.start + 12]))
    start = openings[-1].start() if formula.display and openings else paragraph
    start -= len(re.sub(r"^[^:*`]*|.*[\"']", "", _line_before(text, start)))  # a role or emphasis
    return _on_its_own_line(text, start, block)
