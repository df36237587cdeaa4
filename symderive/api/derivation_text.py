"""A derivation as plain text, for a terminal."""

from __future__ import annotations

from symderive.derive.lines import Line, Prose, Worked
from symderive.judge.verdicts import Verdict
from symderive.latex.print.plain import plain
from symderive.latex.print.printer import latex, prose
from symderive.terms import Symbol

WIDEST = 64


def derivation_text(worked: Worked) -> str:
    rows = [row for line in worked.lines for row in _rows(line)]
    column = max((len(text) for text, note in rows if note and len(text) <= WIDEST), default=0)
    lines = [f"{text:<{column}}   {note}".rstrip() for text, note in rows]
    lines += ["", _words(worked.conclusion)] * bool(worked.conclusion)
    if worked.assumes:
        lines += [""] * (not worked.conclusion)
        lines.append(f"Assumes: {'; '.join(_words((item,)) for item in worked.assumes)}.")
    if worked.inferred:
        lines.insert(0, f"Inferred shapes: {', '.join(map(_shape, worked.inferred))}.")
    return "\n".join(lines).strip("\n")


def _shape(symbol: Symbol) -> str:
    shape = "a scalar" if symbol.shape.is_scalar else plain(str(symbol.shape))
    return f"{plain(latex(symbol))} is {shape}"


def _rows(line: Line) -> list[tuple[str, str]]:
    left, right = (plain(latex(side)) for side in line.shown.sides)
    sign = plain(line.shown.relation.latex)
    verdict = line.judgement.verdict
    note = _words(line.reason)
    if verdict not in (Verdict.PROVED, Verdict.GIVEN):
        note = f"{note} [{verdict}]".lstrip()
    is_apart = bool(line.lead) or line.kind == "identity"
    rows = [("", "")] * is_apart + [(_words(line.lead), "")] * bool(line.lead)
    if line.kind in ("identity", "link"):
        return (
            rows + [(f"  {left}", "")] * (line.kind == "identity") + [(f"    {sign} {right}", note)]
        )
    return [*rows, (f"  {left} {sign} {right}", note)]


def _words(parts: Prose) -> str:
    pieces = prose(parts).split("$")
    return "".join(plain(piece) if place % 2 else piece for place, piece in enumerate(pieces))
