"""One question bound and decided, with no more of the text than it needs."""

from __future__ import annotations

from collections.abc import Sequence

from symderive.documents.binding.contexts import binds
from symderive.documents.binding.entering import complex_among
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Question, bare, bound, read_near
from symderive.documents.binding.moments import is_moment
from symderive.documents.binding.recurrences import unrolled
from symderive.documents.deciding.decide import evaluate, prove
from symderive.documents.deciding.outcomes import Outcome, unchecked
from symderive.latex.elaborate.readings import Failure
from symderive.terms import Relation, Term, size_letters, subterms


def examine(env: Environment, question: Question, *, refute: bool = True) -> Outcome:
    """Without `refute`, only a proof is sought."""
    sides = unrolled(env, question.left, question.right)
    if sides is None or question.relation is not Relation.EQUAL:
        return _examine(env, question, refute=refute)
    if (plain := _examine(env, question, refute=False)).accepted:
        return plain
    outcome = _examine(
        env, question._replace(left=sides[0], right=sides[1], previous=()), refute=refute
    )
    return _examine(env, question, refute=refute) if outcome.failure else outcome


def _examine(env: Environment, question: Question, *, refute: bool) -> Outcome:
    scope, alone = read_near(env, question)
    if isinstance(alone, Failure):
        code = "unread-formula" if alone.kind == "unreadable" else "guessed-shape"
        return unchecked(code, alone.reason)._replace(failure=alone)
    if name := complex_among(env, *question.names):
        real = f"if it is real, add `symderive: {name} real`"
        return unchecked(
            "complex", f"{name} may be complex, and complex numbers are not read; {real}"
        )
    if _averages(terms := alone[0].terms):
        sizes = (x for x in sorted(size_letters(*terms)) if env.binding(x).random is not None)
        if size := next(sizes, ""):
            return unchecked("unsupported", f"{size} is a size and is random, which is not read")
    # Under a derivative or an expectation, a defined name is not just any symbol.
    is_plain = not any(binds(reading.terms) or _averages(reading.terms) for reading in alone)
    if is_plain and (outcome := prove(bare(env, question, alone))):
        return outcome
    obligation = bound(env, question, scope, alone)
    if outcome := prove(obligation):
        return outcome
    if refute:
        return evaluate(obligation)
    return unchecked("no-proof", "no proof was found")._replace(setting=obligation.settings[0])


def _averages(terms: Sequence[Term]) -> bool:
    return any(is_moment(part) for term in terms for part in subterms(term))
