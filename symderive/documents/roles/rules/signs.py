"""Roles that the sign itself settles, or a directive, or a word that governs any link."""

from __future__ import annotations

from symderive.documents.roles.features import Features, Rule
from symderive.documents.roles.steps import Role
from symderive.documents.trees import (
    is_closed,
    is_literal,
    is_zero,
)
from symderive.latex.syntax.chance import distribution_of
from symderive.latex.syntax.names import name_of

_DEFINING_NOTES = ("def", "delta", "triangle")
_IMPOSING_NOTES = ("!", "set")


def _note(f: Features) -> str:
    return f.link.relation.note.strip("\\ ").lower()


def _is_marked(f: Features) -> bool:
    """Whether the sign itself, or a directive, says that the link defines."""
    is_defining = f.link.relation.kind != "=" or _note(f) in _DEFINING_NOTES
    return is_defining or f.link.slot.order == "given"


def _names_left(f: Features) -> bool:
    return _is_marked(f) and f.link.line is None and f.subject is not None


def _names_right(f: Features) -> bool:
    kind = f.link.relation.kind
    is_name = name_of(f.right) is not None and not is_literal(f.right)
    return is_name and kind != "=" and (kind == "=:" or not _names_left(f))


def _is_given(f: Features) -> bool:
    return f.link.slot.order in ("given", "premise")


def _is_forced(f: Features) -> bool:
    return f.link.slot.order == "claim"


def _is_judged(f: Features) -> bool:
    return f.link.relation.kind == "propto" or distribution_of(f.right) is not None


def _is_zeroed(f: Features) -> bool:
    is_wanted = f.cues.zeroing or f.is_granted or f.cues.result == "optimum" or f.zeros or _note(f)
    is_solved_next = f.link.line and f.cues.sequel
    return is_zero(f.right) and f.is_slope and bool(is_wanted or is_solved_next)


def _approximates(f: Features) -> bool:
    """Whether the left side comes down to numbers shows only once it is read."""
    return f.link.relation.kind == "approx" and f.is_readable and is_closed(f.right)


def _approximates_numbers(f: Features) -> bool:
    """A name may have had other numbers since it was defined."""
    return f.link.relation.kind == "approx" and f.is_numeric and f.subject is None


EQUALITY = (
    Rule("index-range", lambda f: f.statement.role == "range", Role.NOTATION),
    Rule("premise-directive", lambda f: f.link.slot.order == "premise", Role.ASSUMES),
    Rule("named-by-sign", _names_right, Role.NAMES),
    Rule("updated-by-sign", lambda f: _names_left(f) and f.recurs, Role.UPDATES),
    Rule("defined-by-sign", _names_left, Role.DEFINES),
    Rule("claim-directive", lambda f: _is_forced(f) and f.sources, Role.CONSEQUENCE),
    Rule("claim-directive", _is_forced, Role.IDENTITY),
    Rule("equivalence", lambda f: f.link.relation.kind == "equiv" and f.is_balanced, Role.UNCLEAR),
    Rule("imposed-by-sign", _is_marked, Role.ASSUMES),
    Rule("denied", lambda f: f.stance == "denied", Role.DENIES),
    Rule("set-to-zero", _is_zeroed, Role.STATIONARY),
    Rule("imposed-by-note", lambda f: _note(f) in _IMPOSING_NOTES, Role.ASSUMES),
)
INEQUALITY = (
    Rule("given-directive", _is_given, Role.ASSUMES),
    Rule("claim-directive", _is_forced, Role.IDENTITY),
    Rule("denied", lambda f: f.stance == "denied", Role.DENIES),
)
OTHER_RELATION = (
    Rule("given-directive", _is_given, Role.ASSUMES),
    Rule("claim-directive", lambda f: _is_forced(f) and _is_judged(f), Role.IDENTITY),
    Rule("claim-directive", _is_forced, Role.UNJUDGED),
    Rule("denied", lambda f: f.stance == "denied", Role.DENIES),
    Rule("calculation", _approximates_numbers, Role.IDENTITY),
    Rule("range-or-constraint", lambda f: f.statement.role, Role.ASSUMES),
    Rule("supposed", lambda f: f.is_granted and f.statement.is_one_row, Role.ASSUMES),
)
UNJUDGED = (
    Rule("declaration", lambda f: f.is_declaring, Role.ASSUMES),
    Rule("calculation", lambda f: _approximates(f) and f.subject is None, Role.IDENTITY),
    Rule("rounded-value", _approximates, Role.UNCLEAR),
    Rule("other-relation", lambda f: True, Role.UNJUDGED),
)
