"""Cut a derivation into displays, each of which `check` can confirm on its own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from symderive.derive import lines
from symderive.derive.chains import listed
from symderive.derive.lines import Line, Worked
from symderive.judge.verdicts import Verdict
from symderive.latex.print.printer import prose, sentence
from symderive.latex.syntax.names import undecorated
from symderive.publish.directives import directives_for, terms_of
from symderive.publish.notation import Notation
from symderive.publish.prose import Prose, read_prose
from symderive.terms import Call, Context, Definition, Equation, Symbol, Term, rename

_GIVEN = ("definition", "premise")


class Display(NamedTuple):
    """Consecutive lines of a derivation; `first` is the step number of the first, from 1."""

    first: int
    lines: tuple[Line, ...]

    @property
    def steps(self) -> range:
        return range(self.first, self.first + len(self.lines))

    def split(self, count: int) -> tuple[Display, Display]:
        rest = Display(self.first + count, self.lines[count:])
        return self._replace(lines=self.lines[:count]), rest

    @property
    def sides(self) -> list[Term]:
        return [side for line in self.lines for side in line.shown.sides]

    def directives(self, notation: Notation) -> list[str]:
        return directives_for(self.context, self.sides, notation)

    @property
    def context(self) -> Context:
        """What a reader must know before the display."""
        judged = next((line for line in self.lines if line.kind not in _GIVEN), self.lines[0])
        shown = [line.claim for line in self.lines if line.kind == "premise"]
        premises = tuple(premise for premise in judged.context.premises if premise not in shown)
        bounds = tuple(bound for bound in judged.context.bounds if bound not in shown)
        if is_restated := judged is self.lines[0] and judged.shown != judged.claim:
            # The equations before the display are stated of the solution, under its own name.
            old, new = judged.claim.left, judged.shown.left
            premises = tuple(Equation(*(rename(s, old, new) for s in p.values)) for p in premises)
        # A reader takes x* or x̂ for the solution x, but must be told of any other name.
        renamed = [(line.shown.left, line.claim.left) for line in self.lines if line is not judged]
        names = [
            Definition(new, old)
            for new, old in renamed + [(judged.shown.left, judged.claim.left)] * (not is_restated)
            if isinstance(new, Symbol) and isinstance(old, Symbol)
            if old.name not in (new.name, undecorated(new.name))
        ]
        definitions = (*judged.context.definitions, *names)
        return judged.context.changed(premises=premises, bounds=bounds, definitions=definitions)


def displays_of(worked: Worked) -> list[Display]:
    found: list[Display] = []
    for number, line in enumerate(worked.lines, start=1):
        if found and not line.lead and _continues(found[-1].lines, line):
            found[-1] = found[-1]._replace(lines=(*found[-1].lines, line))
        else:
            found.append(Display(number, (line,)))
    return found


def _continues(earlier: Sequence[Line], line: Line) -> bool:
    """Whether a reader who has the display so far knows all that the line rests on."""
    last = earlier[-1]
    if line.kind in _GIVEN or last.kind == "definition":
        return line.kind == last.kind
    if line.context.changed(premises=()) != last.context.changed(premises=()):
        return False
    if line.kind != "consequence":
        return line.kind == "link"
    if last.kind == "consequence" and line.context.premises[-1:] != (last.claim,):
        return False
    known = {last.claim, *earlier[0].context.premises}
    known |= {row.claim for row in earlier if row.kind == "premise"}
    return last.kind in ("premise", "consequence") and known.issuperset(line.context.premises)


def mark_of(line: Line) -> str:
    """The directive for the line's own row."""
    if line.kind == "premise" and isinstance(line.shown.left, Symbol | Call):
        return "premise"  # as `given`, it would define its left side
    return "given" if line.kind in _GIVEN else "claim"


def reason_of(line: Line, notation: Notation) -> Prose:
    """A step that is not proved says so, wherever it is shown."""
    verdict = line.judgement.verdict
    caveat = () if verdict in (Verdict.PROVED, Verdict.GIVEN) else (f" (*{verdict.value}*)",)
    return words((*line.reason, *caveat), notation)


def shapes_of(worked: Worked, notation: Notation) -> Prose:
    """The sentence that states the shapes which the author did not."""
    stated = [f"${notation.membership(symbol)}$" for symbol in worked.inferred]
    return read_prose(f"Here {prose(listed(stated))}.") if stated else ()


def closing_of(worked: Worked, notation: Notation) -> Prose:
    """The conclusion, and whatever the steps presuppose that it does not mention."""
    conclusion = prose(worked.conclusion, notation.style)
    stated = (sentence(assumed, notation.style, "$") for assumed in worked.assumes)
    unsaid = [assumed for assumed in stated if assumed not in conclusion]
    if unsaid:
        conclusion += f" This assumes that {' and that '.join(unsaid)}."
    return notation.resolved(read_prose(conclusion))


def words(parts: lines.Prose, notation: Notation) -> Prose:
    return notation.resolved(read_prose(prose(parts, notation.style)))


def terms_in(worked: Worked) -> list[Term]:
    return [side for line in worked.lines for side in line.shown.sides] + terms_of(worked.context)
