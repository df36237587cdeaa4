"""One claim put to the kernel and to the evaluator, each only as far as the verdict needs."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from symderive import terms as t
from symderive.evaluate.outcomes import Agreement, Counterexample, NoPoint, Outcome
from symderive.judge.assumptions import assumptions_of
from symderive.judge.miniature import evaluated
from symderive.judge.verdicts import Judgement, Verdict
from symderive.kernel.proof import Proved
from symderive.kernel.theory import Theory
from symderive.search.prover import Prover
from symderive.terms import Context, Equation, Fact, Unsupported, subterms

_NOTHING = Equation(t.number(0), t.number(0))


class Inquiry:
    """The sides of the claim must have the same shape."""

    def __init__(self, claim: Equation, context: Context) -> None:
        self.claim, self.context = claim, context
        self.obstacle = ""
        self.presupposed: tuple[Fact, ...] = ()

    @cached_property
    def first_look(self) -> Outcome:
        return evaluated(self.claim, self.context, thorough=False, shrink=False)

    @cached_property
    def by_proof(self) -> Judgement | None:
        """Proved, or unchecked if the proof cannot be relied on; None if there is no proof."""
        proof = self._search()
        return proof and self._confirmed(self._leanest(proof))

    @property
    def is_proved(self) -> bool:
        return self.by_proof is not None and self.by_proof.verdict is Verdict.PROVED

    def _search(self) -> Proved | None:
        """A proof that needs no premise is preferred, and a false claim gets no long search."""
        contexts = dict.fromkeys((self.context.changed(premises=self._models), self.context))
        provers = []
        for prover in (one for context in contexts for one in self._provers(context)):
            if proof := prover.quickly():
                return proof
            provers += [] if prover.is_hopeless else [prover]
        if not provers or isinstance(self.first_look, Counterexample):
            return None
        if len(contexts) > 1:
            outcome = evaluated(self.claim, next(iter(contexts)), thorough=False, shrink=False)
            if isinstance(outcome, Counterexample):
                provers = [prover for prover in provers if prover.theory.context == self.context]
        return next(filter(None, (prover.deeply() for prover in provers)), None)

    @cached_property
    def _models(self) -> tuple[Equation, ...]:
        """Premises that may say what is random. Without them, E[y] = y could be proved."""
        if not self.context.randoms:
            return ()
        sides = [t.unfold(side, self.context.definitions) for side in self.claim.values]
        averages = any(t.holds(side, t.Expectation, t.Covariance) for side in sides)
        return self.context.premises if averages else ()

    def _provers(self, context: Context) -> Iterator[Prover]:
        for explicit in self._modes:
            try:
                theory = Theory(self.claim, context, explicit)
            except Unsupported as error:
                self.obstacle = str(error)
            else:
                self.presupposed = tuple(theory.lowering.presupposed)
                yield Prover(theory)

    @cached_property
    def _modes(self) -> tuple[bool, ...]:
        """Whether to write short axes out entry by entry, in the order worth trying."""
        records = (self.claim, *self.context.premises, *self.context.definitions)
        parts = [part for record in records for side in record.values for part in subterms(side)]
        sizes = {size for part in parts for size in part.shape}
        sizes |= {part.index.size for part in parts if isinstance(part, t.SumOver | t.ProductOver)}
        if not any(1 < (size.constant or 0) <= 6 for size in sizes):
            return (False,)
        return (True, False) if any(isinstance(p, t.Blocks) for p in parts) else (False, True)

    def _leanest(self, proof: Proved) -> Proved:
        """Do without each premise in turn, where that is quick, so as to assume no more."""
        for premise in proof.certificate.theory.context.premises:
            theory = proof.certificate.theory
            others = tuple(one for one in theory.context.premises if one != premise)
            if others and premise in theory.substituted and not self._models:
                provers = self._provers(theory.context.changed(premises=others))
                proof = next(filter(None, (prover.quickly() for prover in provers)), proof)
        return proof

    def _confirmed(self, proof: Proved) -> Judgement:
        """Hypotheses that cannot hold prove anything, so a proof needs a point where they do."""
        premises = tuple(one for one in self.context.premises if one in proof.used)
        used = self.context.changed(premises=premises)
        same = used == self.context
        outcome = self.first_look if same else evaluated(self.claim, used, thorough=False)
        if isinstance(outcome, NoPoint) and not outcome.impossible:
            needed = used.changed(facts=(*used.facts, *proof.presupposed))
            outcome = evaluated(_NOTHING, needed, thorough=False)
        if isinstance(outcome, Agreement):
            return Judgement(Verdict.PROVED, assumes=assumptions_of(self.claim, proof))
        if isinstance(outcome, Counterexample):
            reason = (
                "internal error: the kernel and the evaluator disagree; please report this step"
            )
        else:
            reason = f"the step follows, but its hypotheses may never hold: {outcome.reason}"
        return Judgement(Verdict.UNCHECKED, reason)
