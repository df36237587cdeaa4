"""The marker comments round derived steps, which tell whether the author has edited those."""

from __future__ import annotations

import re
from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from symderive.documents.outline.directives import edge_of
from symderive.documents.passages import Directive, Document, Formula, Request
from symderive.documents.sources.formats import MARKDOWN_KINDS, TEX_DOCUMENTS
from symderive.documents.sources.rewriting import Change
from symderive.errors import SymderiveError

# The marks of the quotes and list items that a line of Markdown stands in.
_CONTAINERS = re.compile(r"(?:[\s>]|[-+*:~](?=\s)|\(?\w{1,9}[.)](?=\s))*")
_MARKER = re.compile(
    r"[\s>]*(?:%|<!--)\s*symderive:\s*(?:begin derived [\da-f-]+|end derived)\s*(?:-->\s*)?"
)


class Marked(NamedTuple):
    """Whole lines of a document, from one marker to the other. With no `end`, it is not closed.

    The first marker holds two checksums: of the request, and of the lines as they were written.
    """

    start: int
    end: int | None
    of_request: str
    of_lines: str


class Site(NamedTuple):
    """A request, and the steps that were written for it, if any were."""

    request: Request
    block: Marked | None
    is_nested: bool = False


def sites_of(document: Document) -> list[Site]:
    """Steps belong to the request that they follow at once, or to the one that they name."""
    blocks, text = list(marked_in(document)), document.text
    requests = [passage for passage in document.passages if isinstance(passage, Request)]
    starts = [request.start for request in requests]
    sites = []
    for request, following in zip(requests, [*starts[1:], len(text)], strict=False):
        below = [block for block in blocks if request.start < block.start < following]
        own = [
            block
            for block in below
            if not text[_past(text, request) : block.start].strip(" \t\n>")
            or block.of_request == _checksum(request.text, 4)
        ]
        is_nested = any(block.start < request.start < (block.end or 0) for block in blocks)
        sites.append(Site(request, next(iter(own), None), is_nested))
    return sites


def marked_in(document: Document) -> Iterator[Marked]:
    text, opened = document.text, None
    for marker in (passage for passage in document.passages if isinstance(passage, Directive)):
        edge = edge_of(marker)
        if opened and edge:
            yield opened._replace(end=_line_end(text, marker.start) if edge == "end" else None)
            opened = None
        if edge == "begin":
            of_request, _, of_lines = "".join(marker.text.split()[2:]).partition("-")
            opened = Marked(_line_start(text, marker.start), None, of_request, of_lines)
    if opened:
        yield opened


def is_markdown(document: Document, request: Request) -> bool:
    """Raises if steps cannot be written at this place."""
    kind, text = document.file.rpartition(".")[2].lower(), document.text
    if kind not in (*TEX_DOCUMENTS, *MARKDOWN_KINDS, "txt", "ipynb"):
        raise SymderiveError("steps are written only into LaTeX, Markdown and notebooks")
    formulas = (passage for passage in document.passages if isinstance(passage, Formula))
    if any(formula.start < request.start < formula.end for formula in formulas):
        raise SymderiveError("the request stands inside a formula; put it above or below")
    if kind in TEX_DOCUMENTS:
        if re.search(r"(?m)^[ \t]*\\begin\{document\}", text[request.start :]):
            raise SymderiveError(r"the request stands before `\begin{document}`")
        return False
    after = text[request.start + len(request.text) : _past(text, request)]
    if after.strip(" \t\n->"):
        raise SymderiveError("text follows the request on its line; give it a line of its own")
    return True


def is_edited(document: Document, site: Site) -> bool:
    """Spaces at the ends of lines do not count, since editors and formatters change them."""
    block = site.block
    if block is None:
        return False
    if block.end is None:
        raise SymderiveError("its steps have lost their `symderive: end derived`; put that back")
    lines = document.text[block.start : block.end].split("\n")
    is_bare = _MARKER.fullmatch(lines[0]) and _MARKER.fullmatch(lines[-1])
    return not is_bare or _checksum("\n".join(lines[1:-1]), 8) != block.of_lines


def change_for(document: Document, site: Site, steps: str) -> Change | None:
    """What puts the steps below the request, or in place of older ones; None if they are there."""
    text, request, block = document.text, site.request, site.block
    comment = "% symderive: {}"
    before = text[_line_start(text, request.start) : request.start]
    indent = before[: len(before) - len(before.lstrip())]
    if is_markdown(document, request):
        comment, steps = "<!-- symderive: {} -->", f"\n{steps}\n"
        containers = _CONTAINERS.match(before)
        indent = re.sub(r"[^\s>]", " ", containers[0] if containers else "")
    checksums = _checksum(request.text, 4), _checksum(steps, 8)
    if block and (block.of_request, block.of_lines) == checksums:
        return None
    lines = [comment.format("begin derived {}-{}".format(*checksums)), *steps.split("\n")]
    lines.append(comment.format("end derived"))
    written = "\n".join((indent + line).rstrip() for line in lines)
    if block and block.end:
        return Change(block.start, block.end, written)
    return Change(_past(text, request), _past(text, request), "\n" + written)


def _checksum(text: str, digits: int) -> str:
    lines = (" ".join(line.lstrip(" \t>").split()) for line in text.split("\n"))
    return sha256("\n".join(lines).strip().encode()).hexdigest()[:digits]


def _past(text: str, request: Request) -> int:
    """The end of the line on which the request's comment ends."""
    end = request.start + len(request.text)
    closer = re.compile(r"\s*-*-->").match(text, end)
    return _line_end(text, closer.end() if closer else end)


def _line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end
