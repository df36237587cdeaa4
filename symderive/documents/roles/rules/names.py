"""The role of an equation with a name or a call on the left."""

from __future__ import annotations

from symderive.documents.roles.features import Features, Rule
from symderive.documents.roles.steps import Role
from symderive.documents.trees import (
    function_named,
    is_closed,
    is_instance,
    is_literal,
    is_variant,
    optimum_of,
)
from symderive.latex.elaborate.leibniz import is_one_slope
from symderive.latex.syntax.names import is_density, name_of


def _is_update(f: Features) -> bool:
    is_relation = is_density(f.subject or "") and name_of(f.left) is None
    is_added_to = f.right.kind == "sum" and f.left in f.right.parts
    is_gradient = f.old is not None and is_one_slope(f.old.nodes[1])
    is_said = (
        is_gradient or f.is_granted or f.stance == "mentioned" or (is_added_to and not f.is_claimed)
    )
    # B = BI = B(AC) works B out, though w = w - ηg = … may still update w.
    is_worked = f.link.chained and f.right.kind != "sum" and not is_gradient
    return f.recurs and is_said and not (is_relation or is_worked)


def _gives_value(f: Features) -> bool:
    """f(x) = 0 is about one x, and does not make f constant."""
    is_call = function_named(f.left) is not None and f.old is None
    return is_call and is_literal(f.right) and f.stance != "defined"


def _is_defined(f: Features) -> bool:
    is_worked = f.old and f.link.chained and f.display
    return f.is_granted and not (is_worked or f.cues.zeroing)


def _is_written_out(f: Features) -> bool:
    """Whether a name gets a matrix or a number that cannot come from what is known of it."""
    if not (is_instance(f.right) and f.right.parts and name_of(f.left)):
        return False
    is_determined = f.old is not None and not is_instance(f.old.nodes[1]) and not f.letters(f.left)
    is_drawn = f.stance == "asserted" or f.cues.result or f.statement.opener or f.link.chained
    return not (is_drawn or is_determined or f.keeps_symbols)


def _is_result(f: Features) -> bool:
    is_derivative = f.cues.result in ("gradient", "hessian") and not f.env.differentiates(f.right)
    is_optimum = f.cues.result == "optimum" and f.is_unknown and not optimum_of(f.right)
    is_fresh = f.old is None and name_of(f.left) is not None
    return is_fresh and f.display and (is_optimum or is_derivative)


def _has_new_numbers(f: Features) -> bool:
    is_numeric = f.old is not None and is_closed(f.old.nodes[1]) and is_closed(f.right)
    return is_numeric and not f.is_claimed


def _restates(f: Features) -> bool:
    """Whether a bound name gets a formula that words or its symbols present as the same thing."""
    if f.old is None or is_closed(f.right):
        return False
    if f.old.kind != "model" and (f.is_claimed or f.link.chained) and f.display:
        return True
    # Other numbers in the same form may be the next example: another function, or another line.
    is_example = name_of(f.left) is None or len(f.letters(f.right)) < 2
    may_be_new = is_example or not f.env.is_near(f.old.place)
    is_varied = may_be_new and is_variant(f.old.nodes[1], f.right)
    return f.is_balanced and (f.is_claimed or not is_varied)


def _works_out_gradient(f: Features) -> bool:
    """Whether a name for ∂L/∂z gets a formula, which is then a claim about that derivative."""
    is_gradient = f.old is not None and is_one_slope(f.old.nodes[1])
    return is_gradient and f.display and not (f.recurs or is_closed(f.right))


def _is_case(f: Features) -> bool:
    return is_literal(f.right) and not (f.display or f.is_claimed)


def _resumes(f: Features) -> bool:
    return f.resumed is not None and (f.is_claimed or f.link.chained) and not is_closed(f.right)


def _is_bound(f: Features) -> bool:
    """A formula that is false, or could not be used, binds its name all the same."""
    is_unusable = f.is_claimed and f.env.said_of(f.subject or "", "unreadable")
    last = f.env.definitions.get(f.subject or "")
    is_refuted = last and (last.extent, last.support) == ("nowhere", "unproved")
    return bool(f.old or f.resumed or is_unusable or is_refuted)


def _is_inferred(f: Features) -> bool:
    """Whether a name with no definition is said to come out at a value."""
    before = f.link.before
    is_solved = f.sources and before and before.role is not Role.DEFINES and not f.is_sibling
    is_described = f.stance == "asserted" and f.env.said_of(f.subject or "", "unread")
    is_drawn = (
        f.is_claimed and (f.is_unknown or f.sources or is_described) and not optimum_of(f.right)
    )
    is_open = name_of(f.left) is not None and not is_closed(f.right)
    is_zeroed = f.cues.zeroing and f.is_unknown
    return bool(is_drawn or is_zeroed or (is_open and (f.is_in_use or is_solved)))


RULES = (
    Rule("update", _is_update, Role.UPDATES),
    Rule("name-on-both-sides", lambda f: f.recurs and f.old is None, Role.UNCLEAR),
    Rule("value-of-function", _gives_value, Role.ASSUMES),
    Rule("substitution", lambda f: f.exchange, Role.IDENTITY),
    Rule("defined-by-words", _is_defined, Role.DEFINES),
    Rule("written-out", _is_written_out, Role.DEFINES),
    Rule("stated-result", _is_result, Role.UNCLEAR),
    Rule("new-numbers", _has_new_numbers, Role.DEFINES),
    Rule("named-gradient", _works_out_gradient, Role.IDENTITY),
    Rule("restated-name", _restates, Role.IDENTITY),
    Rule("one-value", _is_case, Role.DEFINES),
    Rule("same-left-side", _resumes, Role.IDENTITY),
    Rule("bound-name", _is_bound, Role.UNCLEAR),
    Rule("inferred-value", _is_inferred, Role.UNCLEAR),
    Rule("fresh-name", lambda f: True, Role.DEFINES),
)
