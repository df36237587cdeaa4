"""The role of an inequality. Far more of them than of equations are conditions."""

from __future__ import annotations

from symderive.documents.roles.features import Features, Rule
from symderive.documents.roles.steps import Role
from symderive.documents.trees import is_closed


def _is_supposed(f: Features) -> bool:
    """A chain over several rows is worked out, whatever words lead up to it."""
    line = f.link.line
    is_own = line is None or line.slot is f.link.slot
    is_worked = line is not None and line.role is Role.DEFINES and f.display
    is_granted = f.is_granted or (
        f.cues.under_supposition and not (f.display or f.statement.opener)
    )
    return is_granted and f.statement.is_one_row and is_own and not is_worked


def _opens_equivalence(f: Features) -> bool:
    sequel = f.cues.sequel
    return sequel is not None and sequel.opener == "iff" and not f.statement.opener


def _is_in_working(f: Features) -> bool:
    line = f.link.line
    if line is not None and line.role in (Role.ASSUMES, Role.UNCLEAR) and f.statement.is_one_row:
        return False
    return f.display and (line is not None or not f.statement.is_one_row)


def _is_drawn(f: Features) -> bool:
    """Whether an arrow draws it from a line that was read."""
    before = f.link.before
    return bool(f.statement.opener and before and (before.bound or before.equation))


def _is_asserted(f: Features) -> bool:
    if f.statement.opener or f.cues.system:
        return False
    is_general = bool(f.cues.quantified) and f.stance in ("", "stated") and f.display
    return f.is_claimed or is_general


def _is_named_condition(f: Features) -> bool:
    return f.cues.constrains and f.stance == "mentioned" and not f.is_claimed


RULES = (
    Rule("range-or-constraint", lambda f: f.statement.role, Role.ASSUMES),
    Rule("supposed", _is_supposed, Role.ASSUMES),
    Rule("questioned", lambda f: f.cues.questioned, Role.ASKS),
    Rule("arithmetic", lambda f: is_closed(f.left) and is_closed(f.right), Role.IDENTITY),
    Rule("declaration", lambda f: f.is_declaring, Role.ASSUMES),
    Rule("named-constraint", _is_named_condition, Role.ASSUMES),
    Rule("before-iff", _opens_equivalence, Role.UNCLEAR),
    Rule("after-arrow", _is_drawn, Role.CONSEQUENCE),
    Rule("chain-link", _is_in_working, Role.IDENTITY),
    Rule("asserted", _is_asserted, Role.IDENTITY),
    Rule("lone-inequality", lambda f: True, Role.UNCLEAR),
)
