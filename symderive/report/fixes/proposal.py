"""The fix to print for a step, and whether it may be written into the file."""

from __future__ import annotations

from collections.abc import Sequence

from symderive.documents.sources.rewriting import Change
from symderive.judge.explain.edits import answer_side
from symderive.judge.explain.tidying import written_form
from symderive.judge.verdicts import Finding, Repair
from symderive.latex.tokens.token import Token
from symderive.report.fixes.changes import changes_between, own_spellings
from symderive.report.fixes.signs import sign_change
from symderive.report.fixes.source import Source, Unplaced
from symderive.report.notation import Notation, one_line, spelled
from symderive.report.records import ERRORS, Edit
from symderive.terms import Claim, Transpose, subterms

_RIVAL = "another small edit would do as well"


def proposal(
    finding: Finding, text: str, notation: Notation, sides: tuple[Sequence[Token], Sequence[Token]]
) -> tuple[str, Edit]:
    """The whole repaired side in its author's spelling, and the edit that makes it."""
    repair, claim = finding.judgement.repair, finding.claim
    assert repair is not None
    if claim is None:
        return spelled(repair.term, {}, notation), Edit((), "the step could not be read whole")
    if repair.relation:
        change = sign_change(text, finding.sign, repair.relation)
        objection = _objection(finding, claim, repair) or "the sign is a macro" * (change is None)
        fix = change[2].strip() if change else repair.relation.latex
        return fix, Edit((change,) if change else (), objection)
    old, span, tokens = (
        (claim.left, finding.left_span, sides[0])
        if repair.side == "left"
        else (claim.right, finding.right_span, sides[1])
    )
    if _writes_primes(claim, text):
        notation = notation._replace(transpose="'")
    source = Source(text, span, tokens, old)
    try:
        changes = changes_between(old, repair.term, source, notation)
    except Unplaced:
        changes = []
    if changes and source.is_plain(source.side, layout=True):
        fix = one_line(_applied(changes, source), text, tokens)
    else:
        fix = spelled(repair.term, own_spellings(old, source), notation)
    objection = _objection(finding, claim, repair)
    if not (objection or changes):
        objection = "the slip is inside a macro, or cannot be parted from the markup round it"
    return fix, Edit(tuple(changes), objection)


def _objection(finding: Finding, claim: Claim, repair: Repair) -> str:
    other = claim.right if repair.side == "left" else claim.left
    if finding.suspect:
        return "its reading rests on a guess"
    if finding.judgement.verdict not in ERRORS:
        return "stating the missing condition would do as well"
    if not finding.fixable:
        return "the text may not assert this step as it was read"
    if repair.relation:
        return "" if repair.unique else _RIVAL
    if repair.side != answer_side(claim):
        return "the edit would change the problem, or the line before"
    if written_form(repair.term) == written_form(other):
        return "the two sides would be the same"
    return "" if repair.unique else _RIVAL


def _applied(changes: list[Change], source: Source) -> str:
    parts, reached = [], source.side.start
    for start, end, new in changes:
        parts += [source.text[reached:start], new]
        reached = end
    return "".join([*parts, source.text[reached : source.side.end]])


def _writes_primes(claim: Claim, text: str) -> bool:
    parts = [*subterms(claim.left), *subterms(claim.right)]
    return any(isinstance(p, Transpose) and p.span and text[p.span[1] - 1] == "'" for p in parts)
