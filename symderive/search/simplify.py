"""A term multiplied out by the kernel, and written as matrices again."""

from __future__ import annotations

from symderive.errors import SymderiveError
from symderive.kernel.theory import Theory
from symderive.search.prover import Prover
from symderive.search.raising import Raising
from symderive.terms import Context, Equation, Term, Zero


def simplify(term: Term, context: Context) -> Term | None:
    """Free of derivatives and expectations. It is only a proposal, which the judge can check."""
    try:
        theory = Theory(Equation(term, Zero(term.shape)), context)
        return Raising(theory).matrix(Prover(theory).plainest(theory.goal), term.shape)
    except (SymderiveError, RecursionError):
        return None
