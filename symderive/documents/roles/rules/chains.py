"""The role of a link that is not the first of its chain."""

from __future__ import annotations

from symderive.documents.roles.features import Features, Rule
from symderive.documents.roles.steps import Role
from symderive.documents.trees import (
    is_analytic,
    is_closed,
    is_literal,
    is_variant,
    is_zero,
)
from symderive.latex.syntax.names import name_of


def _goes_on_supposing(f: Features) -> bool:
    line = f.link.line
    if line is None or line.slot is not f.link.slot or not f.statement.is_one_row:
        return False
    is_supposed = f.is_granted or f.statement.role == "constraint"
    is_value = f.stance in ("imposed", "supposed") and is_closed(f.right)
    return (line.role is Role.ASSUMES and is_supposed) or is_value


def _is_set_to_zero(f: Features) -> bool:
    return is_zero(f.right) and (f.cues.zeroing or f.stance == "imposed")


def _is_alternative(f: Features) -> bool:
    """Two roots, or two lines: a second row that only varies the first."""
    line = f.link.line
    is_second = line is not None and line.links == 1 and line.role is not Role.IDENTITY
    return f.repeats_left and is_second and is_variant(f.left, f.right) and not f.is_claimed


def _may_end_in_condition(f: Features) -> bool:
    is_value = is_literal(f.right) and not (
        is_closed(f.left) or f.is_numeric and is_analytic(f.left)
    )
    is_plain = name_of(f.left) is not None and name_of(f.right) is not None
    return (is_value or is_plain) and not (f.is_claimed and f.display and not f.is_slope)


RULES = (
    Rule("questioned", lambda f: f.cues.questioned, Role.ASKS),
    Rule("new-name-on-right", lambda f: f.has_new_right, Role.NAMES),
    Rule("supposed-chain", _goes_on_supposing, Role.ASSUMES),
    Rule("imposed-zero", _is_set_to_zero, Role.ASSUMES),
    Rule("alternative", _is_alternative, Role.UNCLEAR),
    Rule("chain-ends-in-value", _may_end_in_condition, Role.UNCLEAR),
    Rule("chain-link", lambda f: True, Role.IDENTITY),
)
