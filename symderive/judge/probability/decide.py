"""A claim about probability and its model in, one verdict out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from symderive import terms as t
from symderive.errors import SymderiveError
from symderive.evaluate.obstacles import Budget
from symderive.judge.decide import is_proved, is_readily_proved, judge
from symderive.judge.explain.edits import SIGN, Edit, small_edits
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
_SLIP_WORK, _MOST_SIGNS = 12_000, 16
UNSTATED = "unstated-independence"


class Decision(NamedTuple):
    """`way` is the restatement that the judgement is of. `if_independent` says that a false claim
    is true of independent variables."""

    judgement: Judgement
    way: Way | None = None
    if_independent: bool = False


@lru_cache(REMEMBERED)
def _sought(query: Query, model: Model) -> tuple[Decision, tuple[Way, ...]]:
    """Returns a proof, or else why there is none and the ways tried, the last first."""
    obstacles: list[str] = []
    ways: list[Way] = []
    try:
        for way in ways_of(query, model, obstacles):
            # Where only a proof could count, no point is sought at length.
            proves = is_readily_proved if way.doubt and way.context.premises else is_proved
            if all(proves(equation, way.context) for equation in way.equations):
                return _accepted(way, _judgements(way)), ()
            ways.insert(0, way)
    except SymderiveError as error:
        obstacles.append(str(error))
    reason = obstacles[-1] if obstacles else "no proof was found"
    return Decision(Judgement(Verdict.UNCHECKED, reason, code=Code.UNSUPPORTED)), tuple(ways)


def prove(query: Query, model: Model) -> Decision:
    return _sought(query, model)[0]


@lru_cache(REMEMBERED)
def decide(query: Query, model: Model, *, is_slip: bool = False) -> Decision:
    """A way that has a doubt is worth evaluating if it is generic, or the claim `is_slip`."""
    decision, ways = _sought(query, model)
    # Of equally sound ways, the last tried is the most concrete, with the plainest counterexample.
    for way in sorted(ways, key=lambda way: (bool(way.doubt), bool(way.unused))):
        if way.doubt and not (way.generic or is_slip):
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
    edits = _edits(query.claim.right, query.claim.left)
    return _mended(query, model, islice(edits, _MOST_EDITS), Budget(_REPAIR_WORK))


@lru_cache(REMEMBERED)
def arithmetic_slip(query: Query, model: Model) -> tuple[Repair, str] | None:
    """Returns a repair that turns a sign or drops a number.

    Nothing more that is known of the distribution makes both such versions of a claim right,
    unless a whole term is 0. That is just what E[X] = -E[X] says.
    """
    left, right = query.claim.sides
    if not isinstance(query.claim, t.Equation) or all(map(_is_lopsided, _sought(query, model)[1])):
        return None
    # Under premises about densities, each point is dear.
    model = model._replace(context=model.context.changed(premises=(), bounds=()))
    signs = takewhile(lambda edit: edit.slip == SIGN, _edits(right, left))
    scaled = (x for x in parts_of(t.Product, right) if isinstance(x.left, t.Number))
    unscaled = [Edit(t.rename(right, x, x.right), "a factor is extra") for x in scaled]
    edits = (x for x in (*unscaled[:1], *islice(signs, _MOST_SIGNS)) if x.term != left)
    return _mended(query, model, edits, Budget(_SLIP_WORK))


def _is_lopsided(way: Way) -> bool:
    """Whether one side has a symbol or an unknown function of its own, which no sign can mend."""
    sides = way.equations[0].sides
    calls = [x for x in parts_of(t.Call, *sides) if x.body is None]
    tied = [*parts_of(Density, *sides), *calls, *way.context.joint.terms]
    lonely = t.free_names(sides[0]) ^ t.free_names(sides[1])
    if lonely.difference(*map(t.free_names, tied)) and not way.context.randoms:
        return True
    return 1 in Counter(x.name for side in sides for x in _calls(side)).values()


def _calls(term: Term) -> Iterator[t.Call]:
    """Yields each use of an unknown function, repeated ones too."""
    if isinstance(term, t.Call) and term.body is None:
        yield term
    for child in t.children(term):
        yield from _calls(child)


def _mended(
    query: Query, model: Model, edits: Iterator[Edit], budget: Budget
) -> tuple[Repair, str] | None:
    claim, found = query.claim, list[Edit]()
    for edit in edits:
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
