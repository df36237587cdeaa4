"""The value of every operator. Each module ends with the table of its own."""

from __future__ import annotations

from symderive.evaluate.draws import Draws
from symderive.evaluate.rules import (
    algebra,
    calculus,
    densities,
    integrals,
    moments,
    optima,
    spectra,
)
from symderive.evaluate.scope import Rules, Scope

RULES: Rules = {
    **algebra.RULES,
    **calculus.RULES,
    **integrals.RULES,
    **densities.RULES,
    **moments.RULES,
    **optima.RULES,
    **spectra.RULES,
}


def scope_of(draws: Draws) -> Scope:
    return Scope(RULES, draws)
