"""A question about probability, or one up to a constant, put to the judge with its model."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symderive import terms as t
from symderive.documents.binding import laws
from symderive.documents.binding.contexts import Setting
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Question
from symderive.documents.binding.models import Modelled
from symderive.documents.deciding.outcomes import Outcome, unchecked
from symderive.documents.deciding.vacuity import vacuous
from symderive.judge.explain.edits import SIGN
from symderive.judge.probability.decide import (
    UNSTATED,
    Decision,
    arithmetic_slip,
    decide,
    prove,
    repair,
)
from symderive.judge.probability.families import OPAQUE
from symderive.judge.probability.model import Query, Slack, parts_of
from symderive.judge.probability.slack import letters_of, varying_part
from symderive.judge.verdicts import Verdict
from symderive.latex.elaborate.readings import OF_STRUCTURE, Failure
from symderive.latex.print.printer import latex
from symderive.latex.syntax.chance import is_squared_parameter
from symderive.latex.syntax.names import head_of, is_density, spelt, stem, template_of
from symderive.latex.syntax.tree import Node
from symderive.terms.probability import family_of, variables_beside
from symderive.terms.unify import has_unknown, is_unknown

_CONSTANTS = ("Z", "C", "c", "K", "k", "const", "constant", "\\kappa")
_WORDS = re.compile(r"\\(?:text|mathrm)\{[^}]{2}")
_UNSAID = "the sides differ, and the text does not say what the constant may depend on"


def examine_chance(
    env: Environment, question: Question, readings: list[Modelled] | Failure, *, refute: bool
) -> Outcome:
    """Without `refute`, only a proof is sought. All the readings must agree."""
    if isinstance(readings, Failure):
        code = "unread-formula" if readings.kind == "unreadable" else "guessed-shape"
        return unchecked(code, readings.reason)
    first, *others = (_decided(env, question, one, refute) for one in readings)
    if any((one.accepted, one.is_false) != (first.accepted, first.is_false) for one in others):
        reason = "it can be read in several ways, and they disagree; declare its symbols"
        return first.withheld("ambiguous", reason)
    return first


def _decided(env: Environment, question: Question, reading: Modelled, refute: bool) -> Outcome:
    setting, model, gap, _ = reading
    for total in parts_of(t.VariableBinder, *setting.claim.sides):
        if _may_hide(
            env, t.free_names(total) - variables_beside(total), frozenset([total.bound.name])
        ):
            reason = f"the text lets a symbol depend on {latex(total.bound)}, and gives no formula"
            return unchecked("unknown-dependence", reason)._replace(setting=setting)
    queries, is_sure = _queries(env, question, reading)
    if not queries:
        return unchecked("unstated-constant", _UNSAID)._replace(setting=setting)
    query = next((x for x in queries if prove(x, model).way), queries[0])
    decision = (decide if refute else prove)(query, model)
    outcome = Outcome(decision.judgement, setting, gap=gap, final=True)
    if outcome.accepted:
        assert decision.way is not None
        if empty := vacuous(setting, (decision.way.equations[-1], decision.way.context)):
            return empty
        assumes = dict.fromkeys((*decision.judgement.assumes, *setting.assumes))
        return outcome._replace(judgement=decision.judgement.changed(assumes=tuple(assumes)))
    if outcome.is_false and (excuse := next(_excuses(env, reading, decision), None)):
        outcome = outcome.withheld(*excuse)
    elif not outcome.is_false and outcome.judgement.code != t.Code.UNSTATED_DISTRIBUTION:
        return outcome
    repairs = (repair(x, model) for x in queries)
    found = next(filter(None, repairs), None) if outcome.is_false else arithmetic_slip(query, model)
    if not outcome.is_false:
        # Another convention may well explain a number.
        if found is None or found[1] != SIGN and any(_other_conventions(env, reading)):
            return outcome
        decision = decide(query, model, is_slip=True)
    elif not (found or is_sure):
        return outcome.withheld("unstated-constant", _UNSAID)
    if decision.way is None or (judgement := decision.judgement).verdict is not Verdict.REFUTED:
        return outcome
    if found:
        reason = f"{found[1]}: {judgement.reason}" if decision.way.topics else found[1]
        judgement = judgement.changed(repair=found[0], reason=reason)
    doubts, restated = tuple(_doubts(env, reading, decision)), _restated(reading, query, decision)
    return outcome._replace(judgement=judgement, doubts=doubts, restated=restated)


def _queries(env: Environment, question: Question, reading: Modelled) -> tuple[list[Query], bool]:
    """Returns the claims that the question may make, and whether the text says which it is."""
    claim, context = reading.setting.claim, reading.model.context
    if not isinstance(claim, t.Equation):
        return [Query(claim)], True
    slack: Slack = question.slack or _named_slack(env, claim, context)
    if not slack:
        return [Query(claim)], True
    sides = [t.unfold(side, context.definitions) for side in claim.sides]
    present = frozenset().union(*map(letters_of, (*claim.sides, *sides)))
    varying = question.varying or laws.varying_in(env, question.left, ())
    choices = [frozenset(present & _spellings(group)) for group in varying]
    if choices:
        own = [Query(claim, slack, names) for names in choices if names]
        return [x for x in own if not _may_hide(env, present, x.varying)], len(own) == 1
    shared = _held_throughout(sides[1], slack) & t.free_names(sides[0])
    return [Query(claim, slack, shared)] * bool(shared), False


def _spellings(group: Sequence[Node]) -> set[str]:
    nodes = (node.parts[0] if is_squared_parameter(node) else node for node in group)
    return {x for node in nodes for x in (spelt(node), template_of(node)) if x}


def _may_hide(env: Environment, names: frozenset[str], varying: frozenset[str]) -> bool:
    """Whether the text lets one of the symbols depend on the variables, with no formula."""
    others = (name for name in names - varying if stem(name) not in _CONSTANTS)
    sources = (env.scope.depends.get(name, frozenset()) for name in others)
    return any(found is None or not found.isdisjoint(varying) for found in sources)


def _held_throughout(side: t.Term, slack: Slack) -> frozenset[str]:
    """Returns the names that each factor or term holds, and each term of an exponent."""
    if isinstance(side, t.Apply) and side.function == "exp" and slack == "factor":
        return _held_throughout(side.operand, "term")
    if not isinstance(side, t.Product | t.Quotient if slack == "factor" else t.Add | t.Negate):
        return t.free_names(side)
    held = [_held_throughout(part, slack) for part in t.children(side) if t.free_names(part)]
    return frozenset.intersection(*held) if held else frozenset()


def _named_slack(env: Environment, claim: t.Equation, context: t.Context) -> Slack:
    """In p(θ | x) = p(x | θ) p(θ) / Z, a Z that nothing defines is whatever makes it so."""
    left = claim.left.operand if isinstance(claim.left, t.Negate) else claim.left
    is_log = isinstance(left, t.Apply) and left.function == "log"
    density = t.children(left)[0] if is_log else left
    if not isinstance(density, t.Density):
        return ""
    slack: Slack = "term" if is_log else "factor"
    defined = {one.symbol.name for one in context.definitions}
    inside = [*parts_of(t.Density, *claim.sides), *parts_of(t.GaussianDensity, claim.right)]
    taken = defined.union(*map(t.free_names, inside))
    calls = {
        x.name for x in parts_of(t.Call, claim.right) if x.body is None and stem(x.name[0]) == "Z"
    }
    names = {x.name for x in t.free_symbols(claim.right) if x.shape.is_scalar} - taken
    new = {x for x in names if stem(x) in _CONSTANTS and not env.binding(x).used}
    targets = frozenset().union(*map(t.free_names, density.points[: density.count]))
    rest = varying_part(claim.right, Query(claim, slack, targets))
    is_outer = new and new.isdisjoint(t.free_names(rest))
    return (
        slack
        if is_outer or calls and calls.isdisjoint(x.name for x in parts_of(t.Call, rest))
        else ""
    )


def _excuses(env: Environment, reading: Modelled, decision: Decision) -> Iterator[tuple[str, str]]:
    """Yields what the text may take for granted, which explains all but a slip in arithmetic."""
    assert decision.way is not None
    densities = parts_of(t.Density, *reading.setting.claim.sides)
    is_guessed = any(law.support == "unproved" for law in reading.borrowed)
    if doubt := decision.way.doubt or "the law of one of its densities is a guess" * is_guessed:
        yield "unstated-distribution", f"the sides differ, but {doubt}"
    if decision.if_independent and not _is_general(env, reading):
        yield UNSTATED, "it holds for independent variables; if that is meant, say which are"
    is_abstract = any(
        t.holds(side, t.Density) or OPAQUE in repr(side) for side in decision.way.equations[0].sides
    )
    if is_abstract and laws.is_about(env, "special"):
        yield "unread-prose", "the words may say more of the distribution than was read"
    if laws.is_about(env, "overlap") and any(
        x == t.number(1) for one in densities for x in one.points
    ):
        yield "unread-prose", "the words may say more of how the events overlap than was read"
    spoken = (*densities, *(law.density for law in reading.model.laws))
    if len({x for one in spoken for x in one.variables if _WORDS.search(x)}) > 1:
        yield "unread-prose", "events that are put in words may be tied in ways that were not read"
    yield from (("guessed-notation", why) for why in _other_conventions(env, reading))
    yield from (
        (x.kind, x.message) for x in reading.setting.reading.guesses if x.kind in OF_STRUCTURE
    )


def _other_conventions(env: Environment, reading: Modelled) -> Iterator[str]:
    formulas = (*(law.formula for law in reading.model.laws), reading.setting.claim.right)
    return filter(None, (_other_convention(env, formula) for formula in formulas))


def _is_general(env: Environment, reading: Modelled) -> bool:
    """Whether the text brings in its variables with nothing said, or left to say, of their ties."""
    said = {
        x: env.topics[x].place.ordinal
        for x in ("general", "structure", "independence")
        if laws.is_about(env, x)
    }
    if "general" in said:
        return said["general"] == max(said.values())
    sides = reading.setting.claim.sides
    names = {name for one in parts_of(t.Density, *sides) for name in one.variables}
    names |= reading.model.randoms & frozenset().union(*map(t.free_names, sides))
    return not said and all(
        any(laws.is_about(env, f"variable {x}") for x in (name, name.upper(), name.rstrip("'")))
        for name in names
    )


def _other_convention(env: Environment, formula: t.Term) -> str:
    family = family_of(formula)
    if isinstance(formula, t.GaussianDensity) and formula.covariance.shape.is_scalar:
        spread = formula.covariance
        is_deviation = isinstance(spread, t.Symbol) and head_of(spread.name) in (
            "\\sigma",
            "s",
            "\\tau",
        )
        is_root = (
            isinstance(spread, t.Apply)
            or isinstance(spread, t.Quotient)
            and t.holds(spread.denominator, t.Apply)
        )
        return "the second parameter of the Gaussian may be its standard deviation" * (
            is_deviation or is_root
        )
    is_rate = laws.is_about(env, "rate") and not laws.is_about(env, "scale")
    if family in ("Gamma", "Exponential") and not is_rate:
        is_usual = (
            family == "Exponential" and getattr(t.children(formula)[1], "name", "") == "\\lambda"
        )
        return f"the parameter of the {family} distribution may be a scale" * (not is_usual)
    return "the geometric distribution may count failures only" * (
        family == "Geometric" and not laws.is_about(env, "trials")
    )


def _doubts(env: Environment, reading: Modelled, decision: Decision) -> Iterator[tuple[str, str]]:
    assert decision.way is not None
    if decision.way.unused:
        yield "unused-hypothesis", decision.way.unused
    sides = [side for equation in decision.way.equations for side in equation.sides]
    for call in parts_of(t.Call, *sides):
        name = call.name.partition("(")[0]
        # A density is never an arbitrary function, though its arguments may not have been read.
        is_arbitrary = name in env.scope.functions or laws.is_about(env, f"variable {name}")
        is_own = call.name.startswith((OPAQUE, "\\mathbb{E}"))
        if call.body is None and not (is_own or is_arbitrary and not is_density(name)):
            yield "unknown-function", f"{latex(call)} has no formula"
    sizes = {size for symbol in t.free_symbols(*sides) for size in symbol.shape}
    ranges = [x.index.size for x in parts_of(t.SumOver, *sides)]
    ranges += [x.index.size for x in parts_of(t.ProductOver, *sides)]
    counts = t.size_letters(*sides).difference(*(size.letters for size in (*sizes, *ranges)))
    counts = frozenset(letter for letter in counts if not is_unknown(letter))
    if counts and any(map(has_unknown, sizes)):
        yield (
            "guessed-shape",
            f"{min(counts)} may be the dimension of a symbol whose shape is not stated",
        )
    if any(one.support == "unproved" for one in laws.laws_here(env)) and reading.model.laws:
        yield "unproved-line", "it fails under an earlier line that is not proved"


def _restated(reading: Modelled, query: Query, decision: Decision) -> Setting:
    """Returns the setting of the equation that failed, with its variables as random symbols."""
    setting, model, *_ = reading
    assert decision.way is not None
    sides = [t.add(*(t.Norm(x.sides[k]) for x in decision.way.equations)) for k in (0, 1)]
    if not isinstance(query.claim, t.Equation):
        sides = list(decision.way.equations[0].sides)
    if query.slack and isinstance(both := decision.way.equations[0].left, t.Product | t.Add):
        sides = list(t.children(both))
    points = [x for one in parts_of(t.Density, *setting.claim.sides) for x in one.points]
    names = model.distributed.union(
        model.randoms, model.constants, query.varying, *map(t.free_names, points)
    )
    symbols = t.free_symbols(*sides)
    hidden = [
        x
        for x in symbols
        if x.name in names or x.name.startswith(("{", OPAQUE, "\\mathbb{E}", "P("))
    ]
    formulas = [x.formula for x in model.laws] + [x for one in model.moments for x in one[2:] if x]
    stated = frozenset().union(*map(t.free_names, formulas))
    hidden += [x for x in symbols if x.name in stated or x.name.endswith("'''")]
    context = decision.way.context.changed(randoms=tuple(map(t.Random, hidden)))
    return setting._replace(claim=t.Equation(*sides), full=context)
