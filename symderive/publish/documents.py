"""A course as an article, as slides, and as an exercise sheet with its key."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from symderive.latex.print.printer import Style
from symderive.publish import blocks as b
from symderive.publish.displays import closing_of
from symderive.publish.latex_blocks import Page, Part, Typesetter, document, joined
from symderive.publish.notation import Notation
from symderive.publish.prose import Prose, read_prose
from symderive.publish.typeset import latex_directive

# These follow from the classes and margins in templates/.
PAPER = Page(width=41.0, height=44.0)
SLIDE = Page(width=39.5, height=17.0, is_slide=True)

_TASK = read_prose("Fill in the missing steps.")
_RESET = latex_directive("reset")


class Course(NamedTuple):
    title: Prose
    author: Prose
    chapters: tuple[b.Chapter, ...]
    style: Style

    def typesetters(self, page: Page) -> Iterator[tuple[b.Chapter, Typesetter]]:
        for chapter in self.chapters:
            yield chapter, Typesetter(Notation(self.style, chapter.symbols), page)

    @property
    def has_sections(self) -> bool:
        """A lone lecture that gives the document its title needs no heading as well."""
        return [chapter.title for chapter in self.chapters] != [self.title]


def article(course: Course) -> str:
    parts = []
    for chapter, setter in course.typesetters(PAPER):
        if course.has_sections:
            parts.append(_section(chapter, setter))
        parts += [part for block in chapter.shown for part in setter.parts(block)]
    contents = r"\contents" * (len(course.chapters) > 3)
    return _on_paper(course, "", [Part(contents, 0.0), *parts])


def exercises(course: Course, with_answers: bool) -> str:
    parts = []
    for chapter, setter in course.typesetters(PAPER):
        if not any(steps.blanks for steps in chapter.steps):
            continue
        if course.has_sections:
            parts.append(_section(chapter, setter))
        setting: list[Part] = []
        for block in chapter.shown:
            if isinstance(block, b.Declarations):
                setting += setter.parts(block)
            elif isinstance(block, b.Steps) and block.blanks:
                parts += [*setting, Part(rf"\exercise {setter.text(block.task or _TASK)}", 0.0)]
                parts += setter.steps(block, block.blanks, blank=not with_answers)
                if with_answers:
                    parts += setter.paragraph(closing_of(block.worked, setter.notation), True)
                setting = []
    return _on_paper(course, "Solutions" if with_answers else "Exercises", parts)


def _section(chapter: b.Chapter, setter: Typesetter) -> Part:
    return Part(f"\\section{{{setter.text(chapter.title)}}}\n{_RESET}", 0.0)


def _on_paper(course: Course, subtitle: str, parts: list[Part]) -> str:
    return document("article.tex", course.title, course.author, joined(parts), subtitle=subtitle)


def slides(course: Course) -> str:
    pieces = []
    for chapter, setter in course.typesetters(SLIDE):
        pieces.append(_section(chapter, setter).latex)
        topics: list[tuple[Prose, list[Part]]] = [(chapter.title, [])]
        for block in chapter.shown:
            if isinstance(block, b.Heading):
                topics.append((block.text, []))
            else:
                topics[-1][1].extend(setter.parts(block))
        for title, parts in topics:
            pieces += [_frame(setter.text(title), frame) for frame in _frames(parts)]
    return document("slides.tex", course.title, course.author, "\n\n".join(pieces))


def _frames(parts: list[Part]) -> list[list[Part]]:
    """The fewest frames, evenly filled, keeping a display with the words that lead to it."""
    best: list[tuple[float, list[list[Part]]]] = [(0.0, [])]
    for end in range(1, len(parts) + 1):
        options: list[tuple[float, list[list[Part]]]] = []
        for start in reversed(range(end)):
            spare = 1 - sum(part.height for part in parts[start:end]) / SLIDE.height
            if spare < 0 and options:
                break
            cost, frames = best[start]
            is_led = start > 0 and parts[start - 1].is_words and not parts[start].is_words
            cost += 1 + spare**2 + 0.6 * parts[start].runs_on + 2.5 * is_led
            options.append((cost, [*frames, parts[start:end]]))
        best.append(min(options, key=lambda option: option[0]))
    return best[-1][1]


def _frame(title: str, parts: list[Part]) -> str:
    lines = [r"\begin{frame}", rf"\frametitle{{{title}}}", joined(parts), r"\onslide<1->"]
    return "\n".join([*lines, r"\end{frame}"])
