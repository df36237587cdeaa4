"""Proofs that hold only because something that varies was read as a constant."""

from __future__ import annotations

from symderive import terms as t
from symderive.documents.binding.contexts import Setting, binds, reach
from symderive.documents.deciding.outcomes import Outcome, unchecked
from symderive.documents.trees import shown
from symderive.judge.decide import is_proved, is_readily_proved

_DEPENDENCE = "unknown-dependence"


def vacuous(setting: Setting, proved: tuple[t.Claim, t.Context] | None = None) -> Outcome | None:
    """What to report in place of such a proof. `proved` is the claim as restated, if it was."""
    found = _why(setting, *(proved or (setting.claim, setting.full)))
    return unchecked(*found)._replace(setting=setting) if found else None


def _why(setting: Setting, claim: t.Claim, context: t.Context) -> tuple[str, str] | None:
    sides, zero = setting.claim.sides, "both sides are zero, since"
    is_slope = all(t.holds(side, t.Derivative) for side in sides)
    if is_slope and (
        all(_lacks_variable(side, setting.full) for side in sides) or _vanishes(claim, context)
    ):
        return _DEPENDENCE, f"{zero} nothing in them is known to depend on the variable"
    if _differentiates_a_constant(setting):
        return _DEPENDENCE, f"{zero} with the text's formulas what is differentiated is constant"
    if name := _taken_for_constant(setting):
        return _DEPENDENCE, f"{shown(name)} is differentiated, and its formula could not be used"
    if _vanishes_by_definition(setting):
        return _DEPENDENCE, f"{zero} a derivative in a definition is read as of a constant"
    if all(map(_has_variance, sides)) and _vanishes(claim, context):
        return "guessed-random", f"{zero} nothing in them is known to be random"
    if name := _captured(setting):
        return "ambiguous", f"{shown(name)} is the variable of one side, and fixed in the other"
    return None


def _vanishes(claim: t.Claim, context: t.Context) -> bool:
    zero = t.Equation(claim.left, t.Zero(claim.left.shape))
    return isinstance(claim, t.Equation) and is_readily_proved(zero, context.changed(premises=()))


def _differentiates_a_constant(setting: Setting) -> bool:
    """Whether the definitions make a derivative zero everywhere, though it is given a formula."""
    claim, context = setting.claim, setting.full
    is_formula = isinstance(claim.left, t.Derivative) and t.free_names(claim.right)
    return bool(is_formula and len(context.definitions) > 1) and _vanishes(claim, context)


def _has_variance(side: t.Term) -> bool:
    return any(
        isinstance(x, t.Covariance) and len(set(t.children(x))) == 1 for x in t.subterms(side)
    )


def _lacks_variable(side: t.Term, context: t.Context) -> bool:
    """Whether its derivatives are only of what lacks their variable."""
    return all(
        t.free_names(one.variable).isdisjoint(reach([one.body], context.definitions))
        for one in t.subterms(side)
        if isinstance(one, t.Derivative) and not t.holds(one.body, t.Derivative)
    )


def _taken_for_constant(setting: Setting) -> str:
    """A lone name under a derivative is read as a function, unless it seemed to have a formula."""
    definitions = setting.full.definitions
    defined = {one.symbol.name for one in definitions}
    slopes = (x for side in setting.claim.sides for x in t.subterms(side))
    for slope in (x for x in slopes if isinstance(x, t.Derivative)):
        names, body = t.free_names(slope.variable), slope.body
        is_lone = isinstance(body, t.Symbol) and defined.isdisjoint({body.name, *names})
        if is_lone and (name := min(t.free_names(body) - names, default="")):
            return name
        for one in setting.recursive:
            is_inside = one.symbol.name in reach([body], definitions) - names
            if is_inside and names & reach([one.value], definitions):
                return one.symbol.name
    return ""


def _vanishes_by_definition(setting: Setting) -> bool:
    claim, context = setting.claim, setting.full
    is_derived = binds(one.value for one in context.definitions)
    if not is_derived or not all(map(t.free_names, claim.sides)):
        return False
    return is_proved(t.Equation(claim.left, t.Zero(claim.left.shape)), context.changed(premises=()))


def _captured(setting: Setting) -> str:
    """The w of argmin_w ‖f(x) - wᵀx‖ = …f(x)…, where f has a formula in some other, true w."""
    for side, other in (setting.claim.sides, setting.claim.sides[::-1]):
        if isinstance(side, t.Optimum) and side.kind.startswith("arg"):
            calls = (x for x in t.subterms(other) if isinstance(x, t.Call) and x.body)
            free = t.free_names(side.variable) & t.free_names(other)
            for call in calls:
                if hidden := free & t.free_names(call) - reach(call.arguments, ()):
                    return min(hidden)
    return ""
