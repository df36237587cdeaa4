"""The search for a proof by induction, on each letter that says how far a sum goes."""

from __future__ import annotations

from itertools import product, starmap

from symderive.kernel.certificates import Certificate, Rejected
from symderive.kernel.induced import Induced, Way, cases_of_induction, worked_out
from symderive.kernel.induction import counting_letters
from symderive.kernel.proof import Proved
from symderive.kernel.theory import Statement
from symderive.search.prover import begin
from symderive.terms import Context, Equation, Unsupported

_MOST_LETTERS = 2


def by_induction(claim: Equation, context: Context) -> Induced | None:
    try:
        letters = counting_letters(worked_out(claim, context))
    except Unsupported:
        return None
    for way in starmap(Way, product(letters[:_MOST_LETTERS], (False, True))):
        try:
            base, step = map(_certificate, cases_of_induction(claim, context, way))
            return Induced(claim, context, way, base, step)
        except (Rejected, Unsupported):
            continue
    return None


def _certificate(statement: Statement) -> Certificate:
    start = begin(statement)
    proof = start if isinstance(start, Proved) else start.quickly() or start.deeply()
    if proof is None:
        raise Rejected("no proof was found")
    return proof.certificate
