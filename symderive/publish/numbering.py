"""The numbers of a course's equations and theorems, for documents in which TeX does not count."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import count

from symderive.errors import SymderiveError
from symderive.publish import blocks as b
from symderive.publish.prose import as_tex_reads

_LABEL = re.compile(r"\\label\{([^{}]+)\}")
_NUMBERED = re.compile(
    r"(?s)\\begin\{(equation|multline|gather|(?:fl)?align|alignat|eqnarray)\}(.*?)\\end\{\1\}"
)
_INNER = re.compile(r"(?s)\\begin\{([^{}]+)\}.*?\\end\{\1\}")


def numbered(chapters: Iterable[b.Chapter]) -> tuple[tuple[b.Chapter, ...], dict[str, str]]:
    """Returns the chapters with each theorem's number, and the number for each label.

    In raw LaTeX, equations are counted too. Any other label there stands for itself.
    """
    equations, theorems = count(1), count(1)
    numbers: dict[str, str] = {}
    owners: dict[str, str] = {}
    done = []
    for chapter in chapters:
        blocks = []
        for block in chapter.blocks:
            if isinstance(block, b.Opening) and block.kind != b.PROOF:
                block = block._replace(number=str(next(theorems)))
            for label, number in _labels(block, equations):
                if label in owners:
                    raise SymderiveError(
                        f"the label `{label}` is given twice, in {owners[label]} and in "
                        f"{chapter.script}; rename one of the two"
                    )
                numbers[label], owners[label] = number, chapter.script
            blocks.append(block)
        done.append(chapter._replace(blocks=tuple(blocks)))
    return tuple(done), numbers


def _labels(block: b.Block, equations: Iterator[int]) -> Iterator[tuple[str, str]]:
    match block:
        case b.Opening(label=label, number=number) if label:
            yield label, number
        case b.Formula(label=label) if label:
            yield label, str(next(equations))
        case b.Steps(labels=labels):
            yield from ((label, str(next(equations))) for _, label in labels)
        case b.Raw(latex):
            numbers = {label: label for label in _LABEL.findall(as_tex_reads(latex))}
            for row in _numbered_rows(latex):
                numbers |= dict.fromkeys(_LABEL.findall(row), str(next(equations)))
            yield from numbers.items()


def _numbered_rows(latex: str) -> Iterator[str]:
    for name, body in _NUMBERED.findall(as_tex_reads(latex)):
        rows = [body] if name in ("equation", "multline") else _INNER.sub("", body).split("\\\\")
        yield from (row for row in rows if not re.search(r"\\(?:notag|nonumber|tag)\b", row))
