"""Every file of a built course, in memory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from symderive.errors import SymderiveError
from symderive.publish import blocks as b
from symderive.publish.documents import Course, article, exercises, slides
from symderive.publish.macros import spelled
from symderive.publish.markdown import markdown
from symderive.publish.numbering import numbered
from symderive.publish.output import Built
from symderive.publish.typeset import latex_of


def course_files(course: Course) -> dict[str, Built]:
    """The documents are at the top, and the files of single blocks in folders."""
    chapters, numbers = numbered(map(_with_file_names, course.chapters))
    course = course._replace(chapters=chapters)
    page = markdown(course, numbers)  # first, since it finds a reference that names no label
    texts = {"article.tex": article(course), "slides.tex": slides(course)}
    if any(steps.blanks for chapter in course.chapters for steps in chapter.steps):
        texts["exercises.tex"] = exercises(course, numbers, with_answers=False)
        texts["key.tex"] = exercises(course, numbers, with_answers=True)
    texts["article.md"] = page
    files = {name: Built(text.encode()) for name, text in texts.items()}
    files |= {name: Built(text.encode()) for name, text in course.preambles.files}
    for chapter in course.chapters:
        for name, content in _block_files(chapter, course):
            if name in files:
                raise SymderiveError(f"{name} would be written twice; rename one of the two")
            files[name] = Built(content, chapter.script)
    return files


def _with_file_names(chapter: b.Chapter) -> b.Chapter:
    """ridge_dual for a block named dual, and ridge_2 for the second of its kind."""
    counts: Counter[type] = Counter()
    blocks = []
    for block in chapter.blocks:
        if isinstance(block, b.Steps | b.Figure | b.Solver):
            counts[type(block)] += 1
            block = block._replace(name=f"{chapter.script}_{block.name or counts[type(block)]}")
        blocks.append(block)
    return chapter._replace(blocks=tuple(blocks))


def _block_files(chapter: b.Chapter, course: Course) -> Iterator[tuple[str, bytes]]:
    for block in chapter.blocks:
        match block:
            case b.Steps(worked, name):
                yield (
                    f"fragments/{name}.tex",
                    f"{latex_of(worked, course.style, spelled)}\n".encode(),
                )
            case b.Figure(pdf, png, name=name):
                yield f"figures/{name}.pdf", pdf
                yield f"figures/{name}.png", png
            case b.Solver(source, name):
                yield f"solvers/{name}.py", source.encode()
