"""A proof by induction: two certificates, each replayed on a statement that is made here."""

from __future__ import annotations

from typing import NamedTuple, final

from symderive import terms as t
from symderive.kernel.calculus import Calculus
from symderive.kernel.certificates import Certificate, Rejected
from symderive.kernel.induction import base_and_step
from symderive.kernel.proof import Proved
from symderive.kernel.theory import Statement
from symderive.terms import Context, Equation, Frozen, size_letters


class Way(NamedTuple):
    """The letter that counts, and whether each sum gives up its first term or its last."""

    letter: str
    at_start: bool = False


def worked_out(claim: Equation, context: Context) -> Equation:
    return claim.mapped(Calculus(context).worked_out)


def cases_of_induction(claim: Equation, context: Context, way: Way) -> tuple[Statement, Statement]:
    """Returns the base and the step. No hypothesis that speaks of the letter serves either."""

    def steady(record: Frozen) -> bool:
        terms = (t.unfold(x, context.definitions) for x in record.values if isinstance(x, t.Term))
        return way.letter not in size_letters(*terms)

    if context.randoms:
        raise t.Unsupported("there is no induction on expectations")
    plain = worked_out(claim, context)
    base, step = base_and_step(plain, *way)
    facts = tuple(one for one in context.facts if steady(one))
    premises = tuple(one for one in context.premises if steady(one))
    known = Context(facts, context.definitions, premises)
    return Statement(base, known), Statement(step, known.changed(premises=(*premises, plain)))


@final
class Induced:
    """Building one is the check, as for a `Proved`."""

    def __init__(
        self, claim: Equation, context: Context, way: Way, base: Certificate, step: Certificate
    ) -> None:
        statements = cases_of_induction(claim, context, way)
        first, later = Proved(statements[0], base), Proved(statements[1], step)
        # It would have to hold at every smaller size too, which no list of assumptions says.
        if way.letter in size_letters(*later.presupposed):
            raise Rejected("what the step presupposes changes with the size")
        hypothesis = statements[1].context.premises[-1]
        self.theory = first.theory
        self.used = tuple(one for one in (*first.used, *later.used) if one != hypothesis)
        self.presupposed = tuple(dict.fromkeys((*first.presupposed, *later.presupposed)))
