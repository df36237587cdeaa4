"""Nothing is published with a step that failed, or that could not be judged."""

from __future__ import annotations

from symderive.derive.lines import FAILED, Worked
from symderive.errors import SymderiveError
from symderive.judge.verdicts import Verdict
from symderive.latex.print.printer import latex, sentence
from symderive.publish.scripts import ScriptError


def require_sound(worked: Worked) -> None:
    if not worked.lines:
        raise SymderiveError("this derivation has no steps")
    for number, line in enumerate(worked.lines, start=1):
        judgement = line.judgement
        if judgement.verdict not in (*FAILED, Verdict.UNCHECKED):
            continue
        cause = f"step {number} is {judgement.verdict.value}: {judgement.reason}"
        notes = [f"step: {sentence(line.shown)}"]
        notes += [f"needs: {sentence(fact)}" for fact in judgement.needs]
        if judgement.repair and judgement.repair.relation:
            notes.append(f"fix: as the sign, write {judgement.repair.relation.latex}")
        elif judgement.repair:
            notes.append(
                f"fix: on the {judgement.repair.side}, write {latex(judgement.repair.term)}"
            )
        file, _, row = line.place.rpartition(":")
        if row.isdigit():
            raise ScriptError(file, int(row), "\n".join([cause, *notes]))
        raise SymderiveError("\n".join([cause, *notes]))
