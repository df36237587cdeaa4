"""Theorems and proofs in LaTeX. On slides, either may run over several frames."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from symderive.publish import blocks as b
from symderive.publish.latex_blocks import Part, Typesetter, joined

# In lines: a block's title and padding on a slide.
_BOX = 2.4
_STYLES = {"definition": "definition", "example": "definition", "remark": "remark"}


def theorem_definitions(chapters: Iterable[b.Chapter]) -> str:
    """Only of the kinds in use. The author's own environment of that name comes first."""
    openings = (one for chapter in chapters for one in chapter.blocks if isinstance(one, b.Opening))
    kinds = dict.fromkeys(opening.kind for opening in openings)
    lines = [r"\@ifundefined{proof}{\usepackage{amsthm}}{}", r"\providecommand{\theoremstyle}[1]{}"]
    for kind in (kind for kind in kinds if kind != b.PROOF):
        style = rf"\theoremstyle{{{_STYLES.get(kind, 'plain')}}}"
        definition = rf"\newtheorem{{{kind}}}[sdtheorem]{{{kind.title()}}}"
        lines.append(rf"\@ifundefined{{{kind}}}{{{style}{definition}}}{{}}")
    return "\n".join([r"\makeatletter", *lines, "\\makeatother\n"]) if kinds else ""


def parts_of(blocks: Iterable[b.Shown], setter: Typesetter) -> Iterator[Part]:
    opening: b.Opening | None = None
    inner: list[Part] = []
    for block in blocks:
        if isinstance(block, b.Opening):
            opening, inner = block, []
        elif isinstance(block, b.Closing):
            assert opening is not None
            is_run_in = setter.page.is_slide and opening.kind == b.PROOF
            yield from (_run_in_proof if is_run_in else _environment)(opening, inner, setter)
            opening = None
        elif opening:
            inner += setter.parts(block)
        else:
            yield from setter.parts(block)


def _environment(opening: b.Opening, parts: list[Part], setter: Typesetter) -> list[Part]:
    """What a slide has no room for follows the box."""
    count = len(parts)
    room = setter.page.height - _BOX if setter.page.is_slide else float("inf")
    while count > 1 and sum(part.height for part in parts[:count]) > room:
        count -= 1
    title = f"[{{{setter.text(opening.title)}}}]" if opening.title else ""
    label = rf"\label{{{opening.label}}}" if opening.label else ""
    lines = [rf"\begin{{{opening.kind}}}{title}{label}", joined(parts[:count])]
    height = sum(part.height for part in parts[:count]) + _BOX
    return [Part("\n".join([*lines, rf"\end{{{opening.kind}}}"]), height), *parts[count:]]


def _run_in_proof(opening: b.Opening, parts: list[Part], setter: Typesetter) -> list[Part]:
    head = rf"\structure{{\textbf{{{setter.text(opening.title) or 'Proof'}.}}}}"
    if parts and parts[0].is_words:
        parts[0] = parts[0]._replace(latex=f"{head} {parts[0].latex}", runs_on=False)
    else:
        parts.insert(0, Part(head, 1.5, is_words=True))
    last = parts.pop()
    end = r"\qed" if last.is_words else "\n\\vspace{-1em}\\qed"
    return [*parts, last._replace(latex=last.latex + end, height=last.height + 0.5)]
