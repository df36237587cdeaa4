"""The role of a statement about a density, a law or a moment that laws determine."""

from __future__ import annotations

from symderive.documents.binding import laws
from symderive.documents.binding.notation import has_density, is_measure, is_weighted
from symderive.documents.roles.features import Features, Rule
from symderive.documents.roles.steps import Role
from symderive.documents.trees import conditions_in, has_moment, is_closed, mentions
from symderive.latex.syntax import chance
from symderive.latex.syntax.names import head_of, spelt, stem
from symderive.latex.syntax.tree import Node


def _density(f: Features) -> Node | None:
    found = laws.density_under(f.left)
    return found[0] if found and has_density(f.env, f.left) else None


def _is_rule(f: Features) -> bool:
    """Whether a density is written in terms of others, of the same law and the same variables."""
    call = (density := _density(f)) and chance.density_of(density)
    if not call:
        return False
    is_own = stem(spelt(call[0])).lower() == "q"
    others = [
        x for h, x in chance.densities_in(f.right) if (stem(spelt(h)).lower() == "q") == is_own
    ]
    names = {head_of(name).lower() for inside in others for name in mentions(inside)}
    targets = [chance.variable_in(x) for x in chance.sides_of_bar(call[1])[0]]
    return bool(others) and all(
        any(head_of(name).lower() in names for name in mentions(x)) for x in targets if mentions(x)
    )


def _standing(f: Features) -> str:
    if f.link.relation.kind == "sim":
        subject = laws.subject_in(f.statement, f.left)
        pairs = laws.as_densities(f.env, subject, f.right, "sim")
        return laws.standing_of(f.env, pairs[0][0]) if len(pairs) == 1 else "new"
    density = _density(f)
    return laws.standing_of(f.env, density) if density else "new"


def _is_determined(f: Features) -> bool:
    """A law that has been stated, and is now written out, is determined too."""
    if f.is_granted:
        return False
    is_opened = f.display and f.old is None and chance.distribution_of(f.right) is None
    return _standing(f) in ("determined", "proportional", *["restated"] * is_opened)


def _gives_a_prior(f: Features) -> bool:
    call = chance.density_of(f.left)
    is_first = call is not None and f.link.line is None and not chance.densities_in(f.right)
    is_worked = f.is_claimed or f.display and call is not None and chance.has_bar(call[1])
    return is_first and not is_worked and _standing(f) == "new"


def _is_restated(f: Features) -> bool:
    return f.is_claimed and _standing(f) == "restated"


def _is_measured(f: Features) -> bool:
    calls = list(chance.calls_in(f.left))
    is_call = f.left.kind == "product" and len(f.left.parts) == 2 and bool(calls)
    return is_call and is_measure(f.env, *calls[0]) and not f.is_granted


def _is_moment_of_law(f: Features) -> bool:
    """Two laws leave a covariance open, so a moment of several variables may be supposed."""
    is_one = len(laws.distributed(f.env) & mentions(f.left)) < 2
    is_put = (f.is_claimed or is_one) and not (f.is_granted or f.subject == "E")
    return has_moment(f.left) and is_put and laws.follows_from_laws(f.env, f.left)


def _follows_with(f: Features) -> bool:
    """In "it is Gaussian, with E[x | y] = …", the laws before may have settled the moment."""
    is_put = f.display and f.stance == "defined" and bool(conditions_in(f.left))
    return is_put and has_moment(f.left) and laws.follows_from_laws(f.env, f.left)


def _is_claim(f: Features) -> bool:
    return _is_rule(f) and not f.is_granted or _is_determined(f) or _is_measured(f)


def _relates_densities(f: Features) -> bool:
    def has_chance(node: Node) -> bool:
        is_measured = any(is_measure(f.env, *call) for call in chance.calls_in(node))
        return is_measured or has_density(f.env, node)

    is_put = (
        f.display
        and (f.subject is None or has_moment(f.left))
        and f.stance in ("", "stated")
        and not f.cues.system
    )
    is_nested = sum(part.text in ("E", "Var", "Cov") for part in f.left.walk()) > 1
    is_averaged = is_nested and has_moment(f.right) and conditions_in(f.left)
    return is_put and bool(is_averaged or has_chance(f.left) and has_chance(f.right))


def _writes_out_a_moment(f: Features) -> bool:
    """E[g(x)] = ∫ g(x) p(x) dx may be a claim, or the definition of E."""
    is_put = f.display and not f.is_granted and f.subject is None
    return is_put and has_moment(f.left) and not has_moment(f.right) and is_weighted(f.env, f.right)


def _equates_events(f: Features) -> bool:
    """No rule makes P(X = 1 | Z = 1) equal to P(X = 0 | Z = 0): only a model does."""
    calls = [chance.density_of(side) for side in (f.left, f.right)]
    values = [
        {part for part in call[1].walk() if part.kind == "relation" and is_closed(part.parts[-1])}
        for call in calls
        if call
    ]
    return len(values) == 2 and bool(values[0] - values[1] and values[1] - values[0])


def _is_open(f: Features) -> bool:
    if _equates_events(f):
        return True
    return f.stance == "mentioned" and not f.is_claimed and not f.link.chained


EQUALITY = (
    Rule(
        "condition-of-a-law",
        lambda f: laws.subject_in(f.statement, f.left) != f.left,
        Role.NOTATION,
    ),
    Rule("questioned", lambda f: f.cues.questioned and _is_claim(f), Role.ASKS),
    Rule("supposed-factorisation", lambda f: f.is_granted and _is_rule(f), Role.ASSUMES),
    Rule("model-or-rule", lambda f: _is_rule(f) and _is_open(f), Role.UNCLEAR),
    Rule("rule-of-probability", _is_rule, Role.IDENTITY),
    Rule("determined-law", _is_determined, Role.IDENTITY),
    Rule("restated-law", lambda f: _is_restated(f) and f.old is None, Role.UNCLEAR),
    Rule("standard-measure", _is_measured, Role.IDENTITY),
    Rule(
        "moment-of-a-law", lambda f: _is_moment_of_law(f) and not f.cues.questioned, Role.IDENTITY
    ),
    Rule("restated-law", _follows_with, Role.UNCLEAR),
)
# These come after the rules by which an equation follows from the one before.
EXPRESSIONS = (
    Rule("densities-on-both-sides", _relates_densities, Role.IDENTITY),
    Rule("moment-written-out", lambda f: _writes_out_a_moment(f) and f.is_claimed, Role.IDENTITY),
    Rule("moment-written-out", _writes_out_a_moment, Role.UNCLEAR),
)
PROPORTION = (
    Rule("questioned", lambda f: f.cues.questioned, Role.ASKS),
    Rule("declaration", _gives_a_prior, Role.ASSUMES),
    Rule("proportion", lambda f: True, Role.IDENTITY),
)
LAW = (
    Rule("questioned", lambda f: f.cues.questioned and _is_determined(f), Role.ASKS),
    Rule("determined-law", _is_determined, Role.IDENTITY),
    Rule("restated-law", _is_restated, Role.UNCLEAR),
)
# What these rules make claims follows from the model, and not from the line before.
SELF_CONTAINED = frozenset(rule.name for rule in EQUALITY)
