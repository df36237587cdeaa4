"""A course as an article, as slides, and as an exercise sheet with its key."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from importlib.resources import files
from string import Template
from typing import NamedTuple

from symderive.latex.print.base import Style
from symderive.publish import blocks as b
from symderive.publish.framing import frames_of
from symderive.publish.latex_blocks import Page, Part, Typesetter, joined
from symderive.publish.macros import spelled
from symderive.publish.notation import Notation
from symderive.publish.preamble import Preamble, Preambles
from symderive.publish.prose import Prose, as_latex, read_prose, with_bookmark
from symderive.publish.theorems import parts_of, theorem_definitions
from symderive.publish.typeset import FRAGMENT_WIDTH, latex_directive

# These follow from the classes and margins in templates/.
PAPER = Page(width=41.0, height=44.0)
SLIDE = Page(width=39.5, height=17.0, is_slide=True)
# An author's own page is taken to be as small as LaTeX's, and a theme to have a headline.
OWN_PAPER = Page(width=FRAGMENT_WIDTH, height=36.0)
THEMED_SLIDE = SLIDE._replace(height=15.0)

_ARTICLE = r"\documentclass[11pt,a4paper]{article}"
_MARGINS = "\\usepackage[textwidth=16cm,textheight=24cm]{geometry}\n"
_TASK = read_prose("Fill in the missing steps.")
_RESET = latex_directive("reset")


class Course(NamedTuple):
    title: Prose
    author: Prose
    chapters: tuple[b.Chapter, ...]
    style: Style
    preambles: Preambles = Preambles()

    def typesetters(
        self, page: Page, numbers: Mapping[str, str] | None = None
    ) -> Iterator[tuple[b.Chapter, Typesetter]]:
        for chapter in self.chapters:
            yield chapter, Typesetter(Notation(self.style, chapter.symbols, spelled, numbers), page)

    @property
    def paper(self) -> Page:
        return OWN_PAPER if self.preambles.paper.has_layout else PAPER

    @property
    def has_sections(self) -> bool:
        """A lone lecture that gives the document its title needs no heading as well."""
        return [chapter.title for chapter in self.chapters] != [self.title]


def article(course: Course) -> str:
    parts: list[Part] = []
    for chapter, setter in course.typesetters(course.paper):
        if course.has_sections:
            parts.append(_section(chapter, setter))
        parts += parts_of(chapter.shown, setter)
    opening = r"\sdcontents" * (len(course.chapters) > 3)
    # An author's theorems may be numbered within the section, which a lone lecture is.
    opening += r"\setcounter{section}{1}" * (not course.has_sections)
    return _on_paper(course, "", [Part(opening, 0.0), *parts])


def exercises(course: Course, numbers: Mapping[str, str], with_answers: bool) -> str:
    """Equations have the `numbers` of the article, which the sheet refers to."""
    parts = []
    for chapter, setter in course.typesetters(course.paper, numbers):
        if not any(steps.blanks for steps in chapter.steps):
            continue
        if course.has_sections:
            parts.append(_section(chapter, setter))
        setting: list[Part] = []
        for block in chapter.shown:
            if isinstance(block, b.Declarations) or isinstance(block, b.Formula) and block.label:
                setting += setter.parts(block)
            elif isinstance(block, b.Steps) and block.claims_nothing and not block.blanks:
                setting += setter.steps(block)
            elif isinstance(block, b.Steps) and block.blanks:
                parts += [*setting, Part(rf"\sdexercise {setter.text(block.task or _TASK)}", 0.0)]
                parts += setter.steps(block, block.blanks, blank=not with_answers)
                if with_answers:
                    parts += setter.closing(block.worked)
                setting = []
    return _on_paper(course, "Solutions" if with_answers else "Exercises", parts)


def _section(chapter: b.Chapter, setter: Typesetter) -> Part:
    title = with_bookmark(setter.text(chapter.title), chapter.title)
    return Part(f"\\section{{{title}}}\n{_RESET}", 0.0)


def _on_paper(course: Course, subtitle: str, parts: list[Part]) -> str:
    preamble = course.preambles.paper
    return _document(
        "article.tex",
        course,
        preamble,
        body=joined(parts),
        subtitle=subtitle,
        document_class=preamble.document_class or _ARTICLE,
        margins="" if preamble.has_layout else _MARGINS,
    )


def _document(template: str, course: Course, preamble: Preamble, **fields: str) -> str:
    text = files("symderive.publish").joinpath("templates", template).read_text("utf-8")
    return Template(text).substitute(
        opening=preamble.opening,
        preamble=preamble.text,
        theorems=theorem_definitions(course.chapters),
        title=with_bookmark(as_latex(course.title), course.title),
        author=as_latex(course.author),
        **fields,
    )


def slides(course: Course) -> str:
    preamble, pieces = course.preambles.slides, []
    page = THEMED_SLIDE if preamble.has_layout else SLIDE
    for chapter, setter in course.typesetters(page):
        pieces.append(_section(chapter, setter).latex)
        topics: list[tuple[Prose, list[b.Shown]]] = [(chapter.title, [])]
        for block in chapter.shown:
            if isinstance(block, b.Heading):
                topics.append((block.text, []))
            else:
                topics[-1][1].append(block)
        for title, blocks in topics:
            pieces += frames_of(setter.text(title), list(parts_of(blocks, setter)), page.height)
    return _document("slides.tex", course, preamble, body="\n\n".join(pieces))
