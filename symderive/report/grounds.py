"""Where a document states what a step assumes."""

from __future__ import annotations

from collections.abc import Iterator

from symderive.judge.verdicts import Finding
from symderive.latex.print.base import Style
from symderive.latex.print.printer import sentence
from symderive.report.locate import Locator
from symderive.report.records import Ground
from symderive.terms import Frozen, Term, subterms


def grounds_of(finding: Finding, locator: Locator, style: Style) -> Iterator[Ground]:
    """What the step only presupposes, or inherits from another file, has no ground here.

    A verdict may be remembered from an equal claim elsewhere, so places come from the context.
    """
    tables = finding.context.values if finding.context and finding.judgement.assumes else ()
    stated = {one.values: one for table in tables for one in table if isinstance(one, Frozen)}
    for assumption in finding.judgement.assumes:
        own = None if isinstance(assumption, str) else stated.get(assumption.values)
        terms = (value for value in (own.values if own else ()) if isinstance(value, Term))
        starts = [part.span[0] for term in terms for part in subterms(term) if part.span]
        if starts and min(starts) >= 0:
            place, line = locator.place(at := max(starts)), locator.excerpt(at, at + 1)
            yield Ground(sentence(assumption, style), *place, line.text.strip())
