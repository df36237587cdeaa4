"""A course as one Markdown page."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import count

from symderive.errors import SymderiveError
from symderive.publish import blocks as b
from symderive.publish.algorithms import WITHOUT_LATEXIFY, algorithm_lines, has_latexify
from symderive.publish.documents import Course
from symderive.publish.macros import expanded, spelled_out
from symderive.publish.notation import Notation
from symderive.publish.prose import Prose, as_markdown
from symderive.publish.tables import as_table
from symderive.publish.typeset import markdown_directive, markdown_of


def markdown(course: Course, numbers: Mapping[str, str]) -> str:
    parts = [f"# {as_markdown(course.title)}", as_markdown(course.author)]
    for chapter in course.chapters:
        notation = Notation(course.style, chapter.symbols, spelled_out, numbers)
        if course.has_sections:
            parts += [f"## {_text(chapter.title, notation)}"]
            parts += [markdown_directive("reset")]
        try:
            parts += _blocks(chapter.shown, notation, 2 + course.has_sections)
        except SymderiveError as error:
            raise SymderiveError(f"in the lecture {chapter.script}: {error}") from None
    return "\n\n".join(filter(None, parts)) + "\n"


def _text(prose: Prose, notation: Notation) -> str:
    return as_markdown(notation.resolved(prose), notation.restyled)


def _blocks(blocks: list[b.Shown], notation: Notation, level: int) -> list[str]:
    """A theorem is a quotation, and a proof ends with its sign."""
    parts: list[str] = []
    start = 0
    for previous, block in zip([None, *blocks], blocks, strict=False):
        if isinstance(block, b.Opening):
            start = len(parts)
            parts.append(_head(block, notation))
        elif isinstance(block, b.Closing) and block.kind == b.PROOF:
            parts[-1] += " ∎" if isinstance(previous, b.Paragraph) else "\n\n∎"
        elif isinstance(block, b.Closing):
            lines = "\n\n".join(parts[start:]).split("\n")
            parts[start:] = ["\n".join(f"> {line}".rstrip() for line in lines)]
        elif isinstance(block, b.Paragraph) and isinstance(previous, b.Opening):
            parts[-1] += f" {_text(block.text, notation)}"
        else:
            parts.append(_block(block, notation, level))
    return parts


def _head(opening: b.Opening, notation: Notation) -> str:
    title = _text(opening.title, notation)
    if opening.kind == b.PROOF:
        return f"*{title or 'Proof'}.*"
    return f"**{opening.kind.title()} {opening.number}{f' ({title})' * bool(title)}.**"


def _block(block: b.Content, notation: Notation, level: int) -> str:
    match block:
        case b.Heading(text):
            return f"{'#' * level} {_text(text, notation)}"
        case b.Paragraph(text):
            return _text(text, notation)
        case b.Items(texts, is_numbered):
            marks = (f"{at}." if is_numbered else "-" for at in count(1))
            return "\n".join(f"{next(marks)} {_text(text, notation)}" for text in texts)
        case b.Raw(latex, alternative):
            fence = "~" * (4 + max(map(len, re.findall("~+", latex)), default=0))
            return alternative or f"{fence}latex\n{latex}\n{fence}"
        case b.Formula(latex, label):
            tag = f" {notation.tag(label)}" if label else ""
            return _display("given", notation.restyled(expanded(latex)) + tag)
        case b.Steps(in_place=worked, labels=labels):
            return markdown_of(worked, notation.style, spelled_out, labels, notation.numbers)
        case b.Figure(caption=caption, name=name):
            return f"![{name}](figures/{name}.png)\n\n{_text(caption, notation)}"
        case b.Algorithm() if has_latexify():
            body = " \\\\\n".join(algorithm_lines(block, notation.style))
            return _display("skip", f"\\begin{{array}}{{l}}\n{body}\n\\end{{array}}")
        case b.Algorithm(source=source):
            return f"{WITHOUT_LATEXIFY}\n\n~~~~python\n{source}~~~~"
    header, rows = as_table(block, notation)
    if not header:
        return "\n".join("- " + ": ".join(_cells(row, notation)) for row in rows)
    lines = [_cells(header, notation), ["---"] * len(header), *(_cells(r, notation) for r in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _display(directive: str, latex: str) -> str:
    return f"{markdown_directive(directive)}\n\n$$\n{latex}\n$$"


def _cells(row: tuple[Prose, ...], notation: Notation) -> list[str]:
    def barless(formula: str) -> str:
        return notation.restyled(formula).replace(r"\|", r"\Vert{}").replace("|", r"\vert{}")

    return [as_markdown(notation.resolved(cell), barless) for cell in row]
