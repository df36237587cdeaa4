"""What a lecture holds, before it is laid out as any one document."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from symderive.derive.conditions import Assumed
from symderive.derive.lines import Worked
from symderive.publish.displays import terms_in
from symderive.publish.notation import symbols_in
from symderive.publish.prose import Prose
from symderive.terms import Symbol

PROOF = "proof"
THEOREMS = ("theorem", "lemma", "proposition", "corollary", "definition", "example", "remark")


class Heading(NamedTuple):
    text: Prose


class Paragraph(NamedTuple):
    text: Prose


class Declarations(NamedTuple):
    meanings: tuple[tuple[Symbol, Prose], ...]


class Items(NamedTuple):
    texts: tuple[Prose, ...]
    is_numbered: bool = False


class Opening(NamedTuple):
    """The blocks from here to the next Closing are a theorem of this `kind`, or a proof."""

    kind: str
    title: Prose = ()
    label: str = ""
    number: str = ""


class Closing(NamedTuple):
    kind: str


class Raw(NamedTuple):
    """The author's own LaTeX, and what stands for it in Markdown. `height` counts lines."""

    latex: str
    markdown: str
    height: float


class Formula(NamedTuple):
    """LaTeX that is not judged: a model, a definition by cases, an update rule."""

    latex: str
    label: str = ""


class Steps(NamedTuple):
    """`blanks` are the step numbers that the exercise sheet leaves out.

    `labels` pair the steps that are numbered with their labels, in order. `above` is what the
    lecture has displayed or assumed before.
    """

    worked: Worked
    name: str = ""
    blanks: frozenset[int] = frozenset()
    task: Prose = ()
    labels: tuple[tuple[int, str], ...] = ()
    above: frozenset[Assumed] = frozenset()

    @property
    def in_place(self) -> Worked:
        """For a reader who has seen the lecture so far, and needs no assumption repeated."""
        unsaid = tuple(one for one in self.worked.assumes if one not in self.above)
        return self.worked.changed(assumes=unsaid)

    @property
    def claims_nothing(self) -> bool:
        return all(line.kind in ("definition", "premise") for line in self.worked.lines)


class Agreement(NamedTuple):
    what: Prose
    source: Prose
    error: float


class Agreements(NamedTuple):
    found: tuple[Agreement, ...]


class Table(NamedTuple):
    header: tuple[Prose, ...]
    rows: tuple[tuple[Prose, ...], ...]


class Figure(NamedTuple):
    """`size` is the width and the height, in points."""

    pdf: bytes
    png: bytes
    size: tuple[float, float]
    caption: Prose
    name: str = ""


class Algorithm(NamedTuple):
    """`axes` counts those of each declared name. Without latexify, `source` is shown instead."""

    function: Callable[..., Any]
    source: str
    axes: dict[str, int]


class Solver(NamedTuple):
    source: str
    name: str = ""


Tabular = Declarations | Agreements | Table
Content = Heading | Paragraph | Items | Raw | Formula | Steps | Tabular | Figure | Algorithm
Shown = Content | Opening | Closing
Block = Shown | Solver


class Chapter(NamedTuple):
    """One lecture. `script` names its files, and those of its blocks."""

    script: str
    title: Prose
    blocks: tuple[Block, ...]

    @property
    def shown(self) -> list[Shown]:
        return [block for block in self.blocks if not isinstance(block, Solver)]

    @property
    def steps(self) -> list[Steps]:
        return [block for block in self.blocks if isinstance(block, Steps)]

    @property
    def symbols(self) -> list[Symbol]:
        lists = [block.meanings for block in self.blocks if isinstance(block, Declarations)]
        used = [term for steps in self.steps for term in terms_in(steps.worked)]
        return symbols_in([*(symbol for meanings in lists for symbol, _ in meanings), *used])
