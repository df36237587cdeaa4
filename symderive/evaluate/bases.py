"""Powers of negative numbers, which one author means and another rules out without a word."""

from __future__ import annotations

from contextlib import suppress
from itertools import cycle, islice

from flint import ctx

from symderive import terms
from symderive.errors import SymderiveError
from symderive.evaluate.matrices import FRACTIONS, INTEGERS, Style
from symderive.evaluate.obstacles import Budget, Undefined
from symderive.evaluate.points import Search
from symderive.evaluate.problem import Problem
from symderive.evaluate.sizing import Sizing
from symderive.evaluate.solving import Effort
from symderive.evaluate.trials import Difference, Trial
from symderive.evaluate.values import PRECISION
from symderive.terms import (
    Claim,
    Context,
    Term,
    free_names,
    subterms,
)

_WORK = 6_000
_POINTS = 8


def fails_at_a_negative_base(claim: Claim, context: Context) -> bool:
    """Whether the sides differ once whole powers and odd roots of negative numbers are allowed."""
    sides = [terms.unfold(side, context.definitions) for side in claim.sides]
    exponents = [x for side in sides for x in map(_doubtful_exponent, subterms(side)) if x]
    if not exponents:
        return False
    whole = frozenset().union(*map(free_names, exponents))
    with suppress(SymderiveError), ctx.workprec(PRECISION):
        problem = Problem(claim.sides, context, negative_bases=True)
        search = Search(problem, problem.seed, Budget(_WORK))
        trial = Trial(problem, claim.relation)
        rounds = list(islice(Sizing(problem).generic(search.choose), 2))
        for turn, sizes in enumerate(islice(cycle(rounds), _POINTS)):
            others = Style.NEGATIVE if turn < _POINTS // 2 else Style.GENERIC
            styles = {x: Style.NATURAL if x in whole else others for x in problem.survey.symbols}
            draws = search.draws(sizes, FRACTIONS if turn % 3 else INTEGERS, styles)
            with suppress(Undefined):
                if isinstance(search.find(draws, trial.run, Effort(newton=False), 1), Difference):
                    return True
    return False


def _doubtful_exponent(term: Term) -> Term | None:
    if not (isinstance(term, terms.Power | terms.HadamardPower) and free_names(term.base)):
        return None
    power = terms.rational(term.exponent)
    if power is None:
        return term.exponent
    return term.exponent if power.denominator > 1 and power.denominator % 2 else None
