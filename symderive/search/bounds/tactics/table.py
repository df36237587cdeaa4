"""The tactics in the order in which they are tried, each with the depth that it costs."""

from __future__ import annotations

from functools import partial

from symderive.search.bounds.lemmas import Lemmas
from symderive.search.bounds.library.gathering import gather
from symderive.search.bounds.tactics.goals import Goals, Tactic
from symderive.search.bounds.tactics.quadratics import (
    by_completing_a_form,
    by_completing_a_square,
    by_congruence,
)
from symderive.search.bounds.tactics.scalars import (
    by_either_sign,
    by_exponentials,
    by_factors,
    by_logarithms,
    by_powers,
    by_squaring,
)
from symderive.search.bounds.tactics.spectra import (
    by_length,
    by_margin,
    by_supremum,
    of_an_eigenvalue,
)
from symderive.search.bounds.tactics.sums import (
    by_elimination,
    by_more_columns,
    by_outcomes,
    by_terms,
)

_TACTICS: tuple[tuple[Tactic, int], ...] = (
    (by_factors, 0),
    (by_exponentials, 1),
    (by_logarithms, 0),
    (by_supremum, 1),
    (by_either_sign, 1),
    (by_powers, 1),
    (by_completing_a_square, 1),
    (by_completing_a_form, 1),
    (by_more_columns, 1),
    (by_congruence, 1),
    (by_outcomes, 1),
    (by_terms, 1),
    (by_length, 1),
    (by_elimination, 2),
    (by_margin, 1),
    (by_squaring, 3),
)


def goals_over(lemmas: Lemmas) -> Goals:
    goals = Goals(lemmas, _TACTICS)
    goals.combining.unusual = partial(of_an_eigenvalue, goals)
    gather(goals.library)
    return goals
