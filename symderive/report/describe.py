"""A judgement in words and LaTeX."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from symderive.evaluate.outcomes import Counterexample, Table
from symderive.judge.verdicts import Finding, Judgement, Repair
from symderive.latex.print.base import AS_WRITTEN, Style
from symderive.latex.print.printer import latex, sentence
from symderive.latex.tokens.lexer import untokenize
from symderive.latex.tokens.token import Token
from symderive.report.grounds import grounds_of
from symderive.report.locate import Locator
from symderive.report.notation import Notation, one_line, without_layout
from symderive.report.records import Typeset
from symderive.report.steps import Step
from symderive.terms import Claim, Code, Fact, Property

# A condition is named in the words that the verdict `conditional` promises.
_CONDITIONS = {
    Property.INVERTIBLE: "is invertible (of full rank)",
    Property.ORTHONORMAL_COLUMNS: "has orthogonal columns of unit norm",
    Property.ORTHONORMAL_ROWS: "has orthogonal rows of unit norm",
}


def describe_judgement(claim: Claim, judgement: Judgement, style: Style = AS_WRITTEN) -> Step:
    """The Step of a claim that stands in no file."""
    step = _step(latex(claim.left, style), latex(claim.right, style), judgement, style)
    return step.changed(relation=claim.relation.value)


def describe_finding(
    finding: Finding,
    file: str,
    locator: Locator,
    notation: Notation,
    sides: tuple[Sequence[Token], Sequence[Token]],
) -> Step:
    """The Step of a document, in its author's notation. `sides` have their macros expanded.

    A side that is words has no tokens.
    """
    text, judgement, sign = locator.text, finding.judgement, finding.sign
    sources = text[slice(*finding.left_span)], text[slice(*finding.right_span)]
    left, right = (
        one_line(source, text, tokens) if tokens else " ".join(source.split())
        for source, tokens in zip(sources, sides, strict=True)
    )
    step = _step(left, right, judgement, notation.style)
    first, second = (untokenize(without_layout(side)).strip() for side in sides)
    fix = edit = None
    if judgement.repair:
        # Loaded only for a false step: most documents have none.
        from symderive.report.fixes.proposal import proposal

        fix, edit = proposal(finding, text, notation, sides)
    cell, line, column = locator.place(sign)
    end = max(finding.right_span[1], sign + 1)
    last = locator.place(end - 1)
    return step.changed(
        file=file,
        cell=cell,
        line=line,
        column=column,
        end_line=last.line if last.cell == cell else line,
        excerpt=locator.excerpt(sign, end),
        expanded=Typeset(first, second, step.fix),
        fix=fix,
        edit=edit,
        relation=str(finding.relation),
        suspect=finding.suspect,
        leans=finding.leans,
        grounds=tuple(grounds_of(finding, locator, notation.style)),
    )


def _step(left: str, right: str, judgement: Judgement, style: Style = AS_WRITTEN) -> Step:
    repair, remainder, point = judgement.repair, judgement.remainder, judgement.counterexample
    assumes = tuple(dict.fromkeys(sentence(premise, style) for premise in judgement.assumes))
    reason = judgement.reason
    if judgement.code == Code.VACUOUS_PREMISES:
        reason, assumes = f"{reason}: {'; '.join(assumes)}", ()
    return Step(
        judgement.verdict,
        left,
        right,
        reason,
        assumes,
        tuple(_condition(fact, style) for fact in judgement.needs),
        None if point is None else _counterexample(point),
        None if repair is None else _fix(repair, style),
        "right" if repair is None else "relation" if repair.relation else repair.side,
        None if remainder is None else latex(remainder, style),
        code=str(judgement.code or judgement.verdict),
    )


def _fix(repair: Repair, style: Style) -> str:
    return repair.relation.latex if repair.relation else latex(repair.term, style)


def _condition(fact: Fact, style: Style) -> str:
    words = _CONDITIONS.get(fact.property)
    return f"{latex(fact.term, style)} {words}" if words else sentence(fact, style)


def _counterexample(point: Counterexample) -> dict[str, Any]:
    def rows(table: Table) -> list[list[str]]:
        return [list(row) for row in table]

    values = {name: rows(table) for name, table in point.point}
    return {"values": values, "left": rows(point.left), "right": rows(point.right)}
