"""A claim about probability and its model in, one verdict out."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from symderive import terms as t
from symderive.errors import SymderiveError
from symderive.evaluate.obstacles import Budget
from symderive.judge.decide import is_proved, judge
from symderive.judge.explain.edits import Edit, small_edits
from symderive.judge.inquiry import REMEMBERED, Inquiry
from symderive.judge.probability.abstract import independently
from symderive.judge.probability.families import point_of
from symderive.judge.probability.model import Model, Query, Way, parts_of
from symderive.judge.probability.ways import ways_of
from symderive.judge.relevance import relevant
from symderive.judge.verdicts import Judgement, Repair, Verdict
from symderive.terms import Code, Density, Term
from symderive.terms.probability import Separation, density

_REPAIR_WORK, _MOST_EDITS = 25_000, 60
UNSTATED = "unstated-independence"


class Decision(NamedTuple):
    """`way` is the restatement that the judgement is of. `if_independent` says that a false claim
    is true of independent variables."""

    judgement: Judgement
    way: Way | None = None
    if_independent: bool = False


@lru_cache(REMEMBERED)
def decide(query: Query, model: Model, *, refute: bool = True) -> Decision:
    """Without `refute`, only a proof is sought."""
    obstacles: list[str] = []
    ways: list[Way] = []
    try:
        for way in ways_of(query, model, obstacles):
            if all(is_proved(equation, way.context) for equation in way.equations):
                return _accepted(way, _judgements(way))
            ways.append(way)
    except SymderiveError as error:
        obstacles.append(str(error))
    reason = obstacles[-1] if obstacles else "no proof was found"
    decision = Decision(Judgement(Verdict.UNCHECKED, reason, code=Code.UNSUPPORTED))
    # Of equally sound ways, the last is the most concrete, and its counterexample the plainest.
    ways.reverse()
    for way in sorted(ways * refute, key=lambda way: (bool(way.doubt), bool(way.unused))):
        if way.doubt and not way.generic:
            reason = f"no proof was found, and {way.doubt}"
            return Decision(Judgement(Verdict.UNCHECKED, reason, code=Code.UNSTATED_DISTRIBUTION))
        found = _judgements(way)
        if all(one.verdict in (Verdict.PROVED, Verdict.TESTED) for one in found):
            if way.generic:
                return _accepted(way, found)
            reason = "the sides agree, but not every distribution that the text allows was tried"
            return Decision(Judgement(Verdict.UNCHECKED, reason, code=Code.UNSTATED_DISTRIBUTION))
        for place, one in enumerate(found):
            if one.verdict is Verdict.REFUTED:
                judgement = one.changed(reason=way.topics[place]) if way.topics else one
                if way.unstated and not way.is_abstract:
                    way = way._replace(doubt=f"the text does not say whether {way.unstated}")
                return Decision(
                    judgement, way, not way.doubt and _holds_if_independent(query, model, way)
                )
        unchecked = next((one for one in found if one.verdict is Verdict.UNCHECKED), None)
        decision = Decision(unchecked or decision.judgement)
    return decision


def _judgements(way: Way) -> list[Judgement]:
    return [judge(equation, way.context, teach=False) for equation in way.equations]


def _accepted(way: Way, found: list[Judgement]) -> Decision:
    if way.unstated:
        reason = f"it holds if {way.unstated}, which the text does not state"
        code = UNSTATED if "independent" in way.unstated else "unstated-property"
        return Decision(Judgement(Verdict.UNCHECKED, reason, code=code), way)
    weakest = max(found, key=lambda one: one.verdict is Verdict.TESTED)
    # What is presupposed of a bound variable is part of the meaning of its sum.
    assumes = [
        x for one in found for x in one.assumes if "{}" not in repr(x) and "''" not in repr(x)
    ]
    assumes = [x for x in assumes if not (isinstance(x, t.Fact) and t.holds(x.term, Density))]
    return Decision(weakest.changed(assumes=tuple(dict.fromkeys((*way.assumes, *assumes)))), way)


def _holds_if_independent(query: Query, model: Model, way: Way) -> bool:
    """A way that puts the model's own formulas for the densities has its independences too."""
    if way.is_abstract:
        apart = independently(way)
        return is_proved(apart.equations[0], apart.context)
    names = frozenset(x for one in parts_of(Density, *query.claim.sides) for x in one.variables)
    each = [Separation(law, frozenset([x]), names - {x}) for law in "pq" for x in sorted(names)]
    loose = model._replace(separations=(*each, *model.separations), iid=model.iid | names)
    return bool(names) and _is_proved(query, loose, Budget(_REPAIR_WORK))


@lru_cache(REMEMBERED)
def repair(query: Query, model: Model) -> tuple[Repair, str] | None:
    """Returns a small edit of the right side with which the claim is proved, and the slip."""
    turned = query.claim.relation.reversed
    if turned is not query.claim.relation:
        opposite = query._replace(claim=query.claim.changed(relation=turned))
        is_turned = _is_proved(opposite, model, Budget(_REPAIR_WORK))
        mended = Repair("right", query.claim.right, relation=turned)
        return (mended, "the inequality points the wrong way") if is_turned else None
    claim, budget, found = query.claim, Budget(_REPAIR_WORK), list[Edit]()
    for edit in islice(_edits(claim.right, claim.left), _MOST_EDITS):
        if budget.is_spent or len(found) > 1:
            break
        if _is_proved(query._replace(claim=claim.changed(right=edit.term)), model, budget):
            found.append(edit)
    is_unique = len(found) == 1 and not budget.is_spent
    return (Repair("right", found[0].term, is_unique), found[0].slip) if found else None


def _is_proved(query: Query, model: Model, budget: Budget) -> bool:
    try:
        for way in ways_of(query, model, []):
            inquiries = [Inquiry(x, relevant(x, way.context), budget) for x in way.equations]
            if not way.unstated and all(inquiry.is_proved for inquiry in inquiries):
                return True
            if not way.doubt and not way.is_abstract:
                break
    except SymderiveError:
        return False
    return False


def _with_parts(term: Term, parts: Iterator[Term]) -> Term:
    return t.map_children(term, lambda _: next(parts))


def _edits(side: Term, other: Term) -> Iterator[Edit]:
    """No edit reaches into the arguments of a density, or the variable of a sum."""

    def fixed(term: Term) -> set[Term]:
        binders = (one.bound for one in parts_of(t.VariableBinder, term))
        points = (one.point for one in parts_of(t.GaussianDensity, term))
        return {*binders, *points, *parts_of(Density, term)}

    if point_of(side):
        point, *parameters = t.children(side)
        for place, parameter in enumerate(parameters):
            for edit in small_edits(parameter, other)[: _MOST_EDITS // len(parameters)]:
                parts = iter([point, *parameters[:place], edit.term, *parameters[place + 1 :]])
                yield edit._replace(term=_with_parts(side, parts))
        return
    edits = [edit for edit in small_edits(side, other) if fixed(edit.term) <= fixed(side)]
    yield from (edit for edit in edits if edit.slip == edits[0].slip)
    everything = {x: None for one in parts_of(Density, side, other) for x in one.assignments}
    for one in (one for one in parts_of(Density, side) if one.count):
        targets, given = one.targets, one.given
        changed = [(density(one.law, given, targets), "a condition is the wrong way round")]
        changed *= bool(given)
        for extra in (x for x in everything if x.variable not in one.variables):
            changed.append((density(one.law, targets, (*given, extra)), "a condition is missing"))
        for extra in given:
            kept = tuple(x for x in given if x != extra)
            changed.append((density(one.law, targets, kept), "a condition is extra"))
        yield from (Edit(t.rename(side, one, new), slip) for new, slip in changed)
    yield from (edit for edit in edits if edit.slip != edits[0].slip)
