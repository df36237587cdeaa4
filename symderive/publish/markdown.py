"""A course as one Markdown page."""

from __future__ import annotations

from symderive.publish import blocks as b
from symderive.publish.algorithms import WITHOUT_LATEXIFY, algorithm_lines, has_latexify
from symderive.publish.documents import Course
from symderive.publish.notation import Notation
from symderive.publish.prose import Prose, as_markdown
from symderive.publish.tables import as_table
from symderive.publish.typeset import markdown_directive, markdown_of


def markdown(course: Course) -> str:
    parts = [f"# {as_markdown(course.title)}", as_markdown(course.author)]
    for chapter in course.chapters:
        notation = Notation(course.style, chapter.symbols)
        if course.has_sections:
            parts += [f"## {as_markdown(chapter.title, notation.dress)}"]
            parts += [markdown_directive("reset")]
        parts += [_block(block, notation, 2 + course.has_sections) for block in chapter.shown]
    return "\n\n".join(filter(None, parts)) + "\n"


def _block(block: b.Shown, notation: Notation, level: int) -> str:
    match block:
        case b.Heading(text):
            return f"{'#' * level} {as_markdown(text, notation.dress)}"
        case b.Paragraph(text):
            return as_markdown(text, notation.dress)
        case b.Formula(latex):
            return _display("given", notation.dress(latex))
        case b.Steps(worked):
            return markdown_of(worked, notation.style)
        case b.Figure(caption=caption, name=name):
            return f"![{name}](figures/{name}.png)\n\n{as_markdown(caption, notation.dress)}"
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
        return notation.dress(formula).replace(r"\|", r"\Vert{}").replace("|", r"\vert{}")

    return [as_markdown(cell, barless) for cell in row]
