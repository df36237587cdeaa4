"""The role of an equation that may follow from the one before, or from a derivative."""

from __future__ import annotations

from symderive.documents.binding.recurrences import is_solution
from symderive.documents.prose.declarations import is_entry_notation
from symderive.documents.roles.features import Features, Rule
from symderive.documents.roles.steps import Role
from symderive.documents.trees import is_closed, symbols_in, unstarred
from symderive.latex.syntax.names import name_of


def _is_questioned(f: Features) -> bool:
    """A question may still define its names."""
    return f.cues.questioned and not f.is_granted and (f.old is not None or not f.subject)


def _is_unrolled(f: Features) -> bool:
    """Whether it says what a later member of a sequence comes to, which its recurrence settles."""
    is_stated = f.is_readable and not f.is_granted and (f.display or f.is_claimed)
    return is_stated and not f.statement.role and is_solution(f.env, f.left, f.right)


def _opens_equivalence(f: Features) -> bool:
    sequel = f.cues.sequel
    is_first = sequel is not None and sequel.opener == "iff" and not f.statement.opener
    return is_first and not (f.link.chained or f.is_computed or f.keeps_symbols or f.cues.zeroing)


def _follows_unread(f: Features) -> bool:
    """Whether an arrow draws it from something that is no equation."""
    opener, before = f.statement.opener, f.link.before
    is_drawn = opener == "iff" or (before is not None and not before.exact)
    is_sure = f.subject or f.env.differentiates(f.left) or (f.is_balanced and not is_drawn)
    return bool(opener) and not is_sure


def _follows_zero(f: Features) -> bool:
    return f.keeps_symbols and f.sources[0].zeroed and (f.display or f.is_claimed)


def _answers_zero(f: Features) -> bool:
    """Whether it gives a formula for a symbol of a derivative that was just set to zero."""
    is_answer = name_of(f.left) and f.subject and not (f.recurs or is_closed(f.right))
    if not (is_answer and f.stance != "defined" and f.keeps_symbols):
        return False
    before = f.link.before
    return f.sources[0].zeroed or f.is_granted and before is not None and before.is_stationary


def _is_solved(f: Features) -> bool:
    """A hat or a star marks a solution, which no word can impose."""
    return f.stance == "imposed" and f.subject != unstarred(f.subject or "")


def _lists_names(f: Features) -> bool:
    """Whether it gives a name a formula below a row that does so too."""
    before = f.link.before
    is_below = before is not None and before.names and not before.is_solving
    return is_below and f.is_next_row and f.subject is not None and not f.cues.rearranging


def _follows_line(f: Features) -> bool:
    before = f.link.before
    if before is None or f.resumed or not f.display or (f.is_granted and not f.is_next_row):
        return False
    if not f.keeps_symbols or f.sources[0].zeroed or f.is_sibling:
        return False
    # Rows with several unknowns on the left and a number on the right may be a system.
    above = before.equation or f.link.pair
    is_posed = is_closed(f.right) and is_closed(above[1]) and len(symbols_in(above[0])) > 1
    if is_posed and f.is_next_row and f.subject is None and not before.is_solving:
        return False
    if _lists_names(f):
        return False
    if before.role in (Role.DEFINES, Role.IDENTITY) and before.exact:
        is_turned = f.cues.rearranging or (f.is_next_row and f.subject is None and not f.is_granted)
        return is_turned and not f.is_balanced
    if f.is_next_row:
        # So may two equations in two symbols.
        is_paired = len(f.letters(f.left, f.right)) == 2 and f.subject is None
        return before.is_solving or not (is_paired or f.is_balanced or f.stance == "supposed")
    is_solved = f.subject is not None and not f.recurs
    is_answer = f.stance == "stated" and before.place.ordinal == f.env.place.ordinal
    if is_solved and is_answer and before.role is Role.ASSUMES and len(f.letters(f.right)) > 1:
        return True  # "the solution of … is …"
    return f.is_claimed and (is_solved or not f.is_balanced)


def _reworks_row(f: Features) -> bool:
    is_other = f.resumed or f.recurs or f.is_computed or f.statement.role
    return f.reworks_row and not (is_other or _lists_names(f))


RULES = (
    Rule("entry-notation", lambda f: is_entry_notation(f.left, f.right), Role.NOTATION),
    Rule("questioned", _is_questioned, Role.ASKS),
    Rule("unrolled", _is_unrolled, Role.IDENTITY),
    Rule("before-iff", _opens_equivalence, Role.ASSUMES),
    Rule("after-arrow", lambda f: f.statement.opener and f.sources, Role.CONSEQUENCE),
    Rule("after-unread-antecedent", _follows_unread, Role.UNCLEAR),
    Rule("after-zeroing", lambda f: f.cues.zeroing and _follows_zero(f), Role.CONSEQUENCE),
    Rule("stated-optimum", lambda f: not f.is_granted and _follows_zero(f), Role.RESULT),
    Rule("stated-optimum", lambda f: _answers_zero(f) and _is_solved(f), Role.RESULT),
    Rule("chosen-optimum", _answers_zero, Role.UNCLEAR),
    Rule("next-in-solving", _follows_line, Role.CONSEQUENCE),
    Rule("next-in-solving", lambda f: _reworks_row(f) and f.sources, Role.CONSEQUENCE),
    Rule("reworked-row", _reworks_row, Role.IDENTITY),
)
