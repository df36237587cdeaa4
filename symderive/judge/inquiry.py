"""One claim put to the kernel and to the evaluator, each only as far as the verdict needs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache, partial
from typing import Protocol

from symderive import terms as t
from symderive.evaluate.bases import fails_at_a_negative_base
from symderive.evaluate.miniatures import Miniature
from symderive.evaluate.obstacles import Budget
from symderive.evaluate.outcomes import BOTH_SIDES, Agreement, Counterexample, NoPoint, Outcome
from symderive.evaluate.survey import Survey
from symderive.judge.assumptions import assumptions_of
from symderive.judge.relevance import relevant
from symderive.judge.vacuity import forced_to_vanish
from symderive.judge.verdicts import Judgement, Verdict
from symderive.judge.witnesses import evaluated
from symderive.kernel.induced import Induced
from symderive.kernel.proof import Proved
from symderive.kernel.telescoping import shifts_of
from symderive.kernel.theory import BUDGET, Statement
from symderive.search.prover import Prover, begin
from symderive.terms import (
    Claim,
    Code,
    Context,
    Curvature,
    Equation,
    Fact,
    OverBudget,
    ShapeError,
    Unsupported,
    subterms,
)

REMEMBERED = 20_000
_MOST_DROPPED = 4
_GLANCE_WORK, _SOLVING_WORK = 1_000, 6_000
# A search goes on for as long as the evaluator gives it reason to.
_BLIND_ORDER_WORK, _SHORT_ORDER_WORK, _LONG_ORDER_WORK = 4_500, 6_000, 120_000
# So many of the kernel's steps take about as long as one of the evaluator's.
_KERNEL_STEPS = 2
_NOTHING = Equation(t.number(0), t.number(0))
_UNEVALUATED = "both sides are defined, which could not be confirmed by evaluating them"


class _Working(Protocol):
    @property
    def work(self) -> int: ...


def _is_ordered(term: t.Term) -> bool:
    """Whether an equation that holds it may need inequalities, cases, or a sum that telescopes."""
    match term:
        case t.Apply(function):
            return function in ("abs", "relu", "sign")
        case t.Norm(operand):
            return operand.shape.is_scalar or not t.is_euclidean(term)
        case t.SumOver(index, body):
            return bool(shifts_of(body, index) - {0})
    return t.Trait.CORNERS in term.operator.traits


def _is_dear(outcome: Outcome) -> bool:
    return isinstance(outcome, NoPoint) and outcome.exhausted


class _Undistributed(Unsupported):
    code = Code.UNSTATED_DISTRIBUTION


@lru_cache(REMEMBERED)
def inquiry_into(claim: Claim, context: Context) -> Inquiry:
    return Inquiry(claim, context)


class Inquiry:
    """Each look and each search has a budget of its own.

    The many inquiries that explain one false step also share the one that they are `within`. They
    are never remembered, so that how far it goes does not depend on what was judged before.
    """

    def __init__(self, claim: Claim, context: Context, within: Budget | None = None) -> None:
        left, right = claim.left.shape, claim.right.shape
        if left != right:
            raise ShapeError(f"the left side is {left} and the right is {right}")
        if claim.relation.is_semidefinite and not left.is_square:
            raise ShapeError(f"the semidefinite order needs square matrices, not {left}")
        self.claim, self.context, self.within = claim, context, within
        self.obstacle = ""
        sides = self._sides = [t.unfold(side, context.definitions) for side in claim.sides]
        self.averages = any(t.holds(side, t.Expectation, t.Covariance) for side in sides)
        if self.averages and not context.randoms and any(map(t.free_names, sides)):
            raise _Undistributed("nothing in the expectation is said to be random")
        # Roughly what one evaluation costs.
        self.bulk = sum(len(subterms(side)) for side in sides) * (4 if self.averages else 1)

    @cached_property
    def first_look(self) -> Outcome:
        """Hypotheses that are not met soon are seldom met at all."""
        if not (self.context.premises or self.context.bounds):
            return self._witness(self.claim, self.context)
        budget = Budget(_SOLVING_WORK, self.within)
        outcome = evaluated(self.claim, self.context, thorough=False, shrink=False, within=budget)
        budget.renew()
        return outcome

    def _witness(self, claim: Claim, context: Context) -> Outcome:
        return evaluated(claim, context, thorough=False, shrink=False, within=self.within)

    def _charge(self, work: int) -> None:
        if self.within:
            self.within.left -= work // _KERNEL_STEPS

    @cached_property
    def proof(self) -> Proved | None:
        """The kernel's word alone: nothing has yet shown that the hypotheses can hold."""
        proof = self._search() or self._search_in_order()
        return None if proof is None or self._fails_beyond(proof) else proof

    @cached_property
    def by_proof(self) -> Judgement | None:
        """Proved, or unchecked if the proof cannot be relied on; None if there is no proof."""
        if self._holds_without_premises:
            return self._without_premises.by_proof
        proof = self._search()
        if proof is None and (induced := self._by_induction()):
            return induced
        if (proof := proof or self._search_in_order()) is None:
            return None
        if self._fails_beyond(proof):
            return None
        judgement = self._confirmed(self._leanest(proof))
        if judgement.verdict is Verdict.PROVED and proof.presupposed:
            return self.at_negative_bases or judgement
        if judgement.code == Code.VACUOUS_PREMISES:
            others = map(self._confirmed, self._with_one_premise_less())
            return next((one for one in others if one.verdict is Verdict.PROVED), judgement)
        return judgement

    @cached_property
    def _second_look(self) -> Outcome:
        """Where generic sizes cost too much, the smallest may still refute the claim."""
        first = self.first_look
        if not (isinstance(first, NoPoint) and first.code is Code.OVER_BUDGET):
            return first
        small = evaluated(self.claim, self.context, thorough=False, shrink=False, brief=True)
        return small if isinstance(small, Counterexample) else first

    @cached_property
    def brief_look(self) -> Outcome:
        """Enough to tell most false claims, and too little to pass one as tested."""
        first = self._second_look
        # Where one point cannot be paid for, neither can many.
        if _is_dear(first) or isinstance(first, Counterexample):
            return first
        return evaluated(self.claim, self.context, shrink=False, brief=True, within=self.within)

    @cached_property
    def close_look(self) -> Outcome:
        first = self._second_look
        if _is_dear(first) or isinstance(first, Counterexample):
            return first
        return evaluated(self.claim, self.context, shrink=False)

    @cached_property
    def at_negative_bases(self) -> Judgement | None:
        """Unchecked if the claim needs a base to be positive, which a power does not always say."""
        small = Miniature(self.claim, self.context)
        if not fails_at_a_negative_base(small.claim, small.context):
            return None
        reason = (
            "it holds where the base of each power is positive, and not otherwise; say if it is"
        )
        return Judgement(Verdict.UNCHECKED, reason, code=Code.UNSTATED_DOMAIN)

    def _by_induction(self) -> Judgement | None:
        counts = any(t.holds(x, t.SumOver, t.ProductOver, t.Unrolled) for x in self._sides)
        if not (
            counts and isinstance(self.claim, Equation) and isinstance(self.first_look, Agreement)
        ):
            return None
        from symderive.search.inducting import by_induction

        self._charge(4 * self.bulk)
        proof = by_induction(self.claim, self.context)
        if proof is None or self._fails_beyond(proof):
            return None
        return proof.presupposed and self.at_negative_bases or self._confirmed(proof)

    def _fails_beyond(self, proof: Proved | Induced) -> bool:
        """The kernel may presuppose more than is written: it differentiates det A through A⁻¹.

        What holds for every invertible A holds for the others too, unless a side can jump.
        """
        jumps = bool(proof.presupposed) and Survey(self._sides).has_jumps
        return jumps and isinstance(self.close_look, Counterexample)

    @property
    def is_proved(self) -> bool:
        if not self._holds_without_premises and isinstance(self.first_look, Counterexample):
            return False
        return self.by_proof is not None and self.by_proof.verdict is Verdict.PROVED

    @cached_property
    def presupposed(self) -> tuple[Fact, ...]:
        start = next(self._starts(self.context), None)
        return tuple(start.theory.lowering.presupposed) if start else ()

    @cached_property
    def _holds_without_premises(self) -> bool:
        # A premise may be what makes y random. Without it, E[y] = y could be proved.
        may_drop = bool(self.context.premises) and not self.averages
        return may_drop and self._without_premises.is_proved

    @cached_property
    def _without_premises(self) -> Inquiry:
        context = relevant(self.claim, self.context.changed(premises=()))
        if self.within:
            return Inquiry(self.claim, context, self.within)
        return inquiry_into(self.claim, context)

    def _search(self) -> Proved | None:
        """A false claim gets no long search, and one that cannot be evaluated a shorter one."""
        provers = []
        for start in self._starts(self.context):
            if isinstance(start, Proved):
                return start
            # With premises a point may be dear, and a quick proof may need few of them.
            if not self.context.premises and isinstance(self.first_look, Counterexample):
                return None
            if proof := self._searched(start, start.quickly):
                return proof
            provers.append(start)
        if isinstance(self.first_look, Counterexample):
            return None
        hopeful = isinstance(self.first_look, Agreement)
        if hopeful and provers and self._fails_at_a_glance:
            return None
        proofs = (self._searched(one, partial(one.deeply, hopeful)) for one in provers)
        return next(filter(None, proofs), None)

    def _search_in_order(self) -> Proved | None:
        """The search that knows of inequalities. Only a claim that may need them gets it."""
        if not self._needs_order or isinstance(self.first_look, Counterexample):
            return None
        from symderive.search.bounds.prover import OrderProver

        # Most equations that merely stand near a bound owe nothing to it.
        is_hopeful = isinstance(self.first_look, Agreement)
        if self._fails_at_a_glance if is_hopeful else isinstance(self.claim, Equation):
            return None
        provers = [OrderProver(Statement(self.claim, self.context, x)) for x in self._modes]
        for work in self._order_budgets(is_hopeful):
            for prover in provers:
                if proof := self._searched(prover, partial(prover.proof, work)):
                    return proof
                self.obstacle = self.obstacle or prover.obstacle
            if not (provers := [prover for prover in provers if prover.was_cut_short]):
                break
        return None

    def _order_budgets(self, is_hopeful: bool) -> Iterator[int]:
        yield _SHORT_ORDER_WORK if is_hopeful else _BLIND_ORDER_WORK
        if is_hopeful and not isinstance(self.brief_look, Counterexample):
            yield min(_LONG_ORDER_WORK, self.within.left // 2) if self.within else _LONG_ORDER_WORK

    @property
    def _needs_order(self) -> bool:
        if isinstance(self.claim, t.Inequality) or self.context.bounds or self.context.curvatures:
            return True
        return any(map(_is_ordered, (part for side in self._sides for part in subterms(side))))

    @cached_property
    def _fails_at_a_glance(self) -> bool:
        """One point may agree by chance, and a few more cost far less than a search that fails."""
        budget = Budget(_GLANCE_WORK, self.within)
        outcome = evaluated(self.claim, self.context, shrink=False, within=budget)
        budget.renew()
        return isinstance(outcome, Counterexample)

    def _searched(self, prover: _Working, search: Callable[[], Proved | None]) -> Proved | None:
        if self.within and self.within.is_spent:
            return None
        before, proof = prover.work, search()
        self._charge(prover.work - before)
        return proof

    def _starts(self, context: Context) -> Iterator[Proved | Prover]:
        if not isinstance(self.claim, Equation):
            return
        for explicit in self._modes:
            if self.within and self.within.is_spent:
                return
            try:
                start = begin(Statement(self.claim, context, explicit))
            except Unsupported as error:
                self.obstacle = str(error)
                self._charge(BUDGET if isinstance(error, OverBudget) else self.bulk)
            else:
                self._charge(start.theory.work)
                yield start

    def _quickly(self, context: Context) -> Proved | None:
        starts = self._starts(context)
        proofs = (x if isinstance(x, Proved) else self._searched(x, x.quickly) for x in starts)
        return next(filter(None, proofs), None)

    @cached_property
    def _modes(self) -> tuple[bool, ...]:
        """Whether to write short axes out entry by entry, in the order worth trying."""
        records = (self.claim, *self.context.premises, *self.context.definitions)
        records += self.context.bounds
        parts = [
            part for record in records for side in record.values[:2] for part in subterms(side)
        ]
        sizes = {size for part in parts for size in part.shape}
        sizes |= {part.index.size for part in parts if isinstance(part, t.SumOver | t.ProductOver)}
        if not any(1 < (size.constant or 0) <= 6 for size in sizes):
            return (False,)
        return (True, False) if any(isinstance(p, t.Blocks) for p in parts) else (False, True)

    def _leanest(self, proof: Proved) -> Proved:
        """Do without each premise in turn, where that is quick, so as to assume no more."""
        for premise in () if proof.theory.statement.ordered else proof.theory.context.premises:
            theory = proof.theory
            others = tuple(one for one in theory.context.premises if one != premise)
            if others and premise in theory.substituted and not self.averages:
                proof = self._quickly(theory.context.changed(premises=others)) or proof
        return proof

    def _with_one_premise_less(self) -> Iterator[Proved]:
        """A proof may have used a premise that makes everything vanish without needing it."""
        premises = () if self.averages else self.context.premises[-_MOST_DROPPED:]
        for premise in premises:
            others = tuple(one for one in self.context.premises if one != premise)
            if others and (proof := self._quickly(self.context.changed(premises=others))):
                yield proof

    @property
    def _swaps_limits(self) -> bool:
        """Whether a written integral or series is differentiated, which may make it diverge."""
        parts = (part for side in self._sides for part in subterms(side))
        bodies = (part.body for part in parts if isinstance(part, t.Derivative))
        return any(t.holds(x, t.Integral, t.Series) and not t.holds(x, t.Call) for x in bodies)

    def _confirmed(self, proof: Proved | Induced) -> Judgement:
        """Hypotheses that cannot hold prove anything, so a proof needs a point where they do."""
        premises = tuple(one for one in self.context.premises if one in proof.used)
        tried, used = self.claim, self.context.changed(premises=premises)
        if not proof.theory.statement.ordered:
            used = used.changed(bounds=(), curvatures=())
        is_known = used == self.context and not _is_dear(self.first_look)
        outcome = self.first_look if is_known else self._witness(tried, used)
        assumes: tuple[Fact | Claim | Curvature | str, ...] = assumptions_of(self.claim, proof)
        if isinstance(outcome, NoPoint) and outcome.code is Code.NO_POINT and self._swaps_limits:
            reason = f"a derivative may not pass under this integral or sum: {outcome.reason}"
            return Judgement(Verdict.UNCHECKED, reason, code=Code.NO_POINT)
        if isinstance(outcome, NoPoint) and not outcome.impossible:
            used = used.changed(facts=(*used.facts, *proof.presupposed))
            tried, assumes = _NOTHING, (*assumes, _UNEVALUATED)
            outcome = self._witness(tried, used)
        if isinstance(outcome, Counterexample):
            reason = (
                "internal error: the kernel and the evaluator disagree; please report this step"
            )
            return Judgement(Verdict.UNCHECKED, reason, code=Code.INTERNAL_ERROR)
        if isinstance(outcome, NoPoint):
            reason = f"the step follows, but its hypotheses may never hold: {outcome.reason}"
            return Judgement(Verdict.UNCHECKED, reason, code=outcome.code)
        if vanishing := forced_to_vanish(self.claim, self.context, used, tried, outcome):
            subject = vanishing if vanishing == BOTH_SIDES else f"${vanishing.replace('#1', 'i')}$"
            reason = f"a slip would follow as well, since its hypotheses force {subject} to be 0"
            return Judgement(
                Verdict.UNCHECKED, reason, premises or used.facts, code=Code.VACUOUS_PREMISES
            )
        return Judgement(Verdict.PROVED, assumes=assumes)
