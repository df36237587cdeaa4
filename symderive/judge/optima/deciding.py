"""A claim that holds an optimum, turned into claims that hold none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

from symderive import terms as t
from symderive.evaluate.outcomes import Agreement, Counterexample
from symderive.judge.inquiry import inquiry_into
from symderive.judge.optima.points import completions, is_feasible, judge_point, looked_at
from symderive.judge.optima.showing import all_of, shown, stationary, used_by
from symderive.judge.optima.signs import excused, usual_signs
from symderive.judge.optima.solutions import of_every_solution
from symderive.judge.optima.values import Resolving, solution_of
from symderive.judge.relevance import relevant
from symderive.judge.verdicts import Judgement, Repair, Verdict
from symderive.kernel.optimality.programs import (
    Hypothesis,
    Point,
    Program,
    assuming,
    conditions_of,
    names_in,
    names_of,
    opened,
    without_definitions,
)
from symderive.search.simplify import simplify
from symderive.terms import Claim, Code, Context, Equation, Fact, Inequality, Optimum, Term
from symderive.terms.optima import as_constraint, joint_point

# How a claim with no optimum is judged: with more explanation of a false one, or less.
Judging = Callable[[Claim, Context], Judgement]

_ACCEPTED = (Verdict.PROVED, Verdict.TESTED)
_FALSE = (Verdict.REFUTED, Verdict.CONDITIONAL)
_MOST_RIVALS = 6


def decided(claim: Claim, context: Context, judging: Judging) -> Judgement:
    inquiry = inquiry_into(claim, context)
    posed = [t.holds(opened(side, context), Optimum) for side in claim.sides]
    if not any(posed):
        return judging(claim, context)
    if all(posed) and inquiry.by_proof:
        return inquiry.by_proof
    found = None
    if context.premises and not context.randoms:
        # The equations that led to a solution are about one point, and may be hard to meet.
        lean = _attempted(claim, relevant(claim, context.changed(premises=())), judging)
        found = lean if lean and lean.verdict is Verdict.PROVED else None
    found = found or _attempted(claim, context, judging)
    if found is None or found.verdict is Verdict.UNCHECKED:
        # The evaluator finds the optimum of a quadratic exactly.
        plain = judging(claim, context)
        found = plain if found is None or plain.verdict is not Verdict.UNCHECKED else found
    is_false = found.verdict in _FALSE
    ranges = [one for one in context.bounds if any(isinstance(x, t.Symbol) for x in one.sides)]
    said: Sequence[Claim] = (*context.bounds, *context.premises) if is_false else ranges
    other = (
        _as_confined(claim, context, said, judging)
        if is_false or found.verdict in _ACCEPTED
        else None
    )
    if other is not None and (other is Verdict.REFUTED) != is_false:
        reason = "it depends on whether what is supposed of its variable confines the optimum"
        return Judgement(Verdict.UNCHECKED, f"{reason}; say if it does", code=Code.UNSTATED_DOMAIN)
    return found


def _attempted(claim: Claim, context: Context, judging: Judging) -> Judgement | None:
    try:
        return _Decision(claim, context, judging).judgement()
    except t.Unsupported:
        return None


def _as_confined(
    claim: Claim, context: Context, said: Sequence[Claim], judging: Judging
) -> Verdict | None:
    """What the text says of a variable at one point, it may mean of the whole optimum."""
    moved: set[Claim] = set()

    def confined(term: Term) -> Term:
        term = t.map_children(term, confined)
        if not isinstance(term, Optimum):
            return term
        moved.update(more := [one for one in said if term.variable.name in names_of(one)])
        return term.changed(constraints=(*term.constraints, *map(as_constraint, more)))

    narrower = claim.mapped(lambda side: confined(opened(side, context)))
    rest = context.changed(
        bounds=tuple(one for one in context.bounds if one not in moved),
        premises=tuple(one for one in context.premises if one not in moved),
    )
    return decided(narrower, rest, judging).verdict if moved else None


def _located(term: Term) -> tuple[Optimum, int] | None:
    """Returns the optimum whose point the term is, and of how many variables."""
    if isinstance(term, Optimum):
        return (term, 1) if term.is_point else None
    whole = joint_point(term)
    return whole and (whole[0], len(whole[1]))


def _without(judgement: Judgement, names: frozenset[str]) -> Judgement:
    """What holds of a variable is part of the optimum's meaning, and no assumption."""
    own = [x for x in judgement.assumes if isinstance(x, Fact | Claim) and names & names_of(x)]
    return judgement.changed(assumes=tuple(x for x in judgement.assumes if x not in own))


class _Decision:
    def __init__(self, claim: Claim, context: Context, judging: Judging) -> None:
        self.claim = claim.mapped(lambda side: opened(side, context))
        self.written, self.stated, self.judging = claim, context, judging
        self.context = without_definitions(context)
        self.resolving = Resolving(self.claim.sides)

    def judgement(self, may_excuse: bool = True) -> Judgement | None:
        sides = self.claim.sides
        for place, answer in enumerate(sides) if isinstance(self.claim, Equation) else ():
            if (located := _located(sides[1 - place])) and not t.holds(answer, Optimum):
                return self._of_point(*located, place, may_excuse)
        parts = (part for side in sides for part in t.subterms(side))
        if any(isinstance(part, Optimum) and part.is_point for part in parts):
            return self._of_any_solution()
        found = self._by_value()
        if found is None or found.verdict is Verdict.UNCHECKED:
            found = self._by_bound() or found
            if found and found.verdict is Verdict.REFUTED and may_excuse:
                return self._excused(found)
        return found

    def _judged(self, claim: Claim, context: Context) -> Judgement:
        return self.judging(claim, relevant(claim, context))

    def _listed(self, judgement: Judgement, more: Sequence[Fact] = ()) -> Judgement:
        """Hypotheses are listed as they were written, with their defined names."""
        if judgement.verdict not in _ACCEPTED:
            return judgement
        used = used_by(self.resolving.proofs, self.context)
        written = {
            plain: one
            for field in ("facts", "premises", "bounds")
            for plain, one in zip(
                *(getattr(x, field) for x in (self.context, self.stated)), strict=True
            )
        }
        found = (written.get(one, one) for one in (*more, *judgement.assumes, *used))
        return judgement.changed(assumes=tuple(dict.fromkeys(found)))

    def _excused(self, false: Judgement) -> Judgement:
        def judged_with(facts: list[Fact]) -> Judgement | None:
            other = _Decision(self.claim, assuming(self.context, facts), self.judging)
            return other.judgement(may_excuse=False)

        return excused(false, usual_signs(self.claim.sides, self.context), judged_with)

    def _is_undefined_in(self, *terms: Term) -> bool:
        """Whether the terms may stand beside what was written, with no name taken for another."""
        defined = {one.symbol.name for one in self.stated.definitions}
        return defined.isdisjoint(names_in(Context(), *terms))

    def _of_point(self, posed: Optimum, count: int, place: int, excuse: bool) -> Judgement | None:
        """The side at `place` gives the values of the first `count` variables."""
        answer = self.claim.sides[place]
        values = answer.rows[0] if count > 1 and isinstance(answer, t.Blocks) else (answer,)
        program = self.resolving.program(posed, self.context)
        if program is None or len(values) != count or self.resolving.doubts:
            return None
        stated = dict(zip(program.variables, values, strict=False))
        if count < len(program.variables):
            whole = (judge_point(program, point) for point in completions(program, stated))
            if proved := next((x for x in whole if x.verdict is Verdict.PROVED), None):
                return self._listed(proved)
            if (program := self.resolving.profile(program, count)) is None:
                return None
        judgement = judge_point(program, stated)
        if judgement.verdict is not Verdict.REFUTED or not excuse:
            return self._listed(judgement)
        there = program.given(program.domain_at(stated))
        if stationary(there, stated) is not None and is_feasible(program, stated):
            return self._excused(judgement)
        return self._mended(program, stated, place, judgement)

    def _mended(self, program: Program, stated: Point, place: int, false: Judgement) -> Judgement:
        """The stated point is compared with the right one, if that can be found."""
        solution = None if len(stated) > 1 else solution_of(program)
        if solution is None or solution.witness.existing or solution.tested:
            return false
        (value,), written = solution.witness.point.values(), self.written.sides[place]
        if not self._is_undefined_in(value):
            return false
        claim = Equation(value, written) if place else Equation(written, value)
        compared = self._judged(claim, assuming(self.stated, solution.doubts))
        if compared.verdict not in _FALSE:
            return false
        side: Literal["left", "right"] = "right" if place else "left"
        if compared.repair and compared.repair.side == side:
            return compared
        plain = None if solution.doubts else simplify(value, self.context)
        is_same = plain is not None and shown(Equation(value, plain), self.context) is not None
        repair = Repair(side, plain, unique=False) if plain and is_same else None
        reason = f"the {'least' if program.sense > 0 else 'greatest'} value is at another point"
        return compared.changed(repair=repair, remainder=None, reason=reason)

    def _of_any_solution(self) -> Judgement | None:
        if (about := of_every_solution(self.claim, self.context)) is None:
            return None
        claim, context, solution = about
        found = _without(self._judged(claim, context), frozenset([solution.name]))
        return self._listed(found) if found.verdict is Verdict.PROVED else None

    def _by_value(self) -> Judgement | None:
        needs = (need for side in self.claim.sides for need in conditions_of(side))
        plain = (need for need in needs if not t.holds(need.term, Optimum))
        presupposed = [need for need in plain if shown(need, self.context, briefly=True) is None]
        context = assuming(self.context, presupposed)
        left, right = (self.resolving.term(side, context) for side in self.claim.sides)
        if left is None or right is None:
            return None
        kept = [not t.holds(side, Optimum) for side in self.claim.sides]
        if self._is_undefined_in(left, right):
            # A side with no optimum is judged as it was written, so that its fix is too.
            left = self.written.left if kept[0] else left
            right = self.written.right if kept[1] else right
        doubts = self.resolving.doubts
        claim = self.claim.changed(left=left, right=right)
        judgement = self._judged(claim, assuming(self.stated, doubts))
        mend = judgement.repair
        if mend and not kept[mend.side == "right"]:
            turned = mend.relation and mend.term == claim.sides[mend.side == "right"]
            own = mend.changed(term=self.written.sides[mend.side == "right"]) if turned else None
            judgement = judgement.changed(repair=own, reason="the optimum has another value")
        if judgement.verdict in _ACCEPTED and doubts:
            reason = f"it was shown only where a term is {doubts[0].property}, which is not stated"
            return Judgement(Verdict.UNCHECKED, reason, tuple(doubts), code=Code.UNSTATED_DOMAIN)
        if self.resolving.tested:
            reason = "it is attained, and no point that was tried does better, but that is no proof"
            tested = judgement.changed(verdict=Verdict.TESTED, reason=reason)
            return self._listed(tested, presupposed) if judgement.verdict in _ACCEPTED else None
        return self._listed(judgement, presupposed)

    def _by_bound(self) -> Judgement | None:
        """A minimum is at least what every feasible value is, and at most any one of them."""
        claim = self.claim
        if t.holds(claim.right, Optimum):
            claim = t.claim_of(claim.right, claim.relation.reversed, claim.left)
        if not isinstance(claim.left, Optimum) or t.holds(claim.right, Optimum):
            return None
        self.resolving = Resolving(claim.sides)
        program = self.resolving.program(claim.left, self.context)
        if program is None or self.resolving.doubts:
            return None
        bound = program.no_better(program.objective, claim.right)
        if isinstance(claim, Inequality) and claim.relation.descends != bound.relation.descends:
            return self._by_some_point(program, claim)
        if claim.relation is bound.relation:
            found = _without(self._judged(bound, program.inside), program.names)
            if found.verdict not in _FALSE:
                return self._listed(found)
        if isinstance(outcome := looked_at(bound, program.inside), Counterexample):
            reason = "a feasible point (left) does better than the stated value (right)"
            return Judgement(Verdict.REFUTED, reason, counterexample=outcome)
        if isinstance(outcome, Agreement):
            reason = "no point that was tried does better, but none was found that attains it"
            return Judgement(Verdict.UNCHECKED, reason, code=Code.UNSUPPORTED)
        return None

    def _by_some_point(self, program: Program, claim: Inequality) -> Judgement | None:
        variable, *others = program.variables
        free = t.free_names(claim.right)
        parts = (x for x in reversed(t.subterms(claim.right)) if x.shape == variable.shape)
        rivals = [x for x in parts if t.free_names(x) <= free and not t.free_indices(x)]
        for value in () if others else (*rivals[:_MOST_RIVALS], t.Zero(variable.shape)):
            point = {variable: value}
            bound = claim.changed(left=program.value_at(point))
            asked: list[Hypothesis] = [
                bound,
                *program.domain_at(point),
                *program.feasibility(point),
            ]
            if (proofs := all_of(shown(one, program.context) for one in asked)) is not None:
                self.resolving.proofs += proofs
                return self._listed(self._judged(bound, program.context))
        return None
