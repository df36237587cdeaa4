"""The role of an equation between expressions, which follows from nothing before it."""

from __future__ import annotations

from symderive.documents.roles.features import Features, Rule
from symderive.documents.roles.steps import Role
from symderive.documents.trees import (
    by_inverse,
    function_named,
    has_moment,
    is_closed,
    is_instance,
    is_zero,
    mentions,
    symbols_in,
    unwrapped,
)
from symderive.latex.syntax.feasible import leading_optimum
from symderive.latex.syntax.names import call_of, is_density, name_of, spelt
from symderive.latex.syntax.tree import items_of
from symderive.latex.syntax.vocabulary import INDEX_LETTERS


def _is_remark(f: Features) -> bool:
    """To differentiate a function that has a formula is a calculation, wherever it stands."""
    is_calculation = f.is_slope and f.is_computed and f.has_defined_name
    return f.statement.role in ("remark", "forall") and not (f.is_granted or is_calculation)


def _brings_in_slope(f: Features) -> bool:
    """Whether "with" or "where" gives a formula for the derivative of a function that has one."""
    heads = {name.rstrip("'") for name in mentions(f.left)}
    is_determined = any(map(f.env.definition_of, heads)) and not f.has_new_right
    return f.stance == "defined" and f.is_slope and f.is_computed and is_determined


def _defines_by_inverse(f: Features) -> bool:
    pair = None if f.is_claimed or f.is_balanced else by_inverse(f.left, f.right)
    return pair is not None and f.env.binding(name_of(pair[0]) or "").used is None


def _is_worked(f: Features) -> bool:
    """A displayed chain or calculation claims its links, whatever words lead up to it."""
    is_supposed = f.stance in ("supposed", "imposed") and f.statement.is_one_row
    is_chain = (f.link.chained or f.link.relation.opens_row) and not is_zero(f.right)
    return f.display and (f.is_computed or (is_chain and not is_supposed))


def _may_be_derived(f: Features) -> bool:
    """Whether words impose it only weakly, and it has no symbol that the line before lacks."""
    is_weak = f.stance == "mentioned" or (f.is_granted and f.is_next_row and f.stance != "supposed")
    is_settled = f.is_sibling or f.is_balanced or f.is_claimed
    return f.display and is_weak and f.keeps_symbols and not is_settled


def _is_imposed(f: Features) -> bool:
    is_posed = is_closed(f.right) and not (f.has_defined_name or f.statement.opener)
    is_listed = f.cues.system and (is_posed or not f.is_claimed and f.stance != "stated")
    return f.is_granted or f.statement.role == "constraint" or (is_listed and not f.is_balanced)


def _opens_solving(f: Features) -> bool:
    sequel = f.cues.sequel
    return sequel is not None and bool(sequel.opener) and not (f.is_balanced or f.is_computed)


def _is_to_be_solved(f: Features) -> bool:
    """Whether the formula goes on to draw something from an equation that no word asserts."""
    sequel = f.cues.sequel
    if sequel is None or sequel.sides[0].is_missing or f.link.chained or f.is_claimed:
        return False
    has_one_unknown = len(f.letters(f.left, f.right)) == 1 and sequel.sides[0].node != f.left
    return _opens_solving(f) or (has_one_unknown and not f.is_computed)


def _gives_value(f: Features) -> bool:
    """E[x] = μ or x(0) = 1, where nothing known says what the left side is."""
    call = call_of(f.left)
    is_unknown = call is not None and not f.env.definition_of(spelt(call[0]).rstrip("'"))
    is_call = is_unknown and not (f.is_balanced or is_density(function_named(f.left) or ""))
    is_moment = has_moment(f.left) and not has_moment(f.right)
    is_worked = has_moment(f.left) and f.is_computed
    return (is_call or is_moment) and not (f.is_claimed or is_worked)


def _gives_values(f: Features) -> bool:
    """(x, y) = (1, 2), where nothing known or just solved says what they are."""
    names = items_of(unwrapped(f.left))
    is_tuple = len(names) > 1 and all(map(name_of, names)) and is_closed(f.right)
    return is_tuple and not (f.has_defined_name or f.keeps_symbols or f.cues.result)


def _is_named_equation(f: Features) -> bool:
    """Whether words such as "the equation" bring in one that nothing known could yield."""
    is_next = f.is_next_row and f.sources and not f.is_sibling
    is_derivable = f.is_balanced or f.is_computed or f.resumed or is_next or f.has_defined_name
    return f.stance == "mentioned" and not (is_derivable or f.is_claimed)


def _may_define_property(f: Features) -> bool:
    """Whether it is as short as the definition of a property: Aᵀ = A, AB = BA."""
    kinds = [part.kind for side in (f.left, f.right) for part in side.walk()]
    is_short = sum(kind in ("name", "sup", "operator") for kind in kinds) <= 4 and {
        "sum",
        "cases",
    }.isdisjoint(kinds)
    return is_short and not (f.is_claimed or is_closed(f.left))


def _is_arithmetic(f: Features) -> bool:
    """A display of numbers alone is no condition, whatever word leads up to it."""
    is_bare = not mentions(f.left) | mentions(f.right)
    return f.display and f.is_readable and is_bare and f.left.kind in ("product", "binary", "sum")


def _works_out_numbers(f: Features) -> bool:
    """AᵀA = I may define a property, whatever numbers A has. No other value does."""
    is_value = is_instance(f.right) and (f.right.kind != "name" and not is_zero(f.right))
    has_indices = not INDEX_LETTERS.isdisjoint(symbols_in(f.left, f.right))
    return is_value and f.is_numeric and not has_indices


def _evaluates_optimum(f: Features) -> bool:
    """A name on the right may be given to the optimum, and not worked out from it."""
    return leading_optimum(f.left) is not None and not f.has_new_right


def _gives_optimum_a_formula(f: Features) -> bool:
    """Words such as "solves" tell of the problem. Only a supposition makes its answer given."""
    is_formula = not (name_of(f.right) or is_closed(f.right)) and mentions(f.right) <= mentions(
        f.left
    )
    is_supposed = f.stance == "supposed" or f.cues.under_supposition
    return _evaluates_optimum(f) and is_formula and not is_supposed


def _is_identity(f: Features) -> bool:
    return f.is_balanced and (f.is_claimed or not f.cues.system)


RULES = (
    Rule("side-remark", _is_remark, Role.UNCLEAR),
    Rule("unstated-optimum", lambda f: f.cues.zeroing and not f.is_computed, Role.UNCLEAR),
    Rule("inverse-defined", _defines_by_inverse, Role.ASSUMES),
    Rule("worked", _is_worked, Role.IDENTITY),
    Rule("calculation", _is_arithmetic, Role.IDENTITY),
    Rule("derivable", _may_be_derived, Role.UNCLEAR),
    Rule("calculation", _gives_optimum_a_formula, Role.IDENTITY),
    Rule("slope-brought-in", _brings_in_slope, Role.UNCLEAR),
    Rule("supposed", _is_imposed, Role.ASSUMES),
    Rule("to-be-solved", _is_to_be_solved, Role.ASSUMES),
    Rule("opens-solving", _opens_solving, Role.UNCLEAR),
    Rule("stated-value", _gives_value, Role.ASSUMES),
    Rule("stated-values", lambda f: _gives_values(f) and f.is_claimed, Role.UNCLEAR),
    Rule("stated-values", _gives_values, Role.ASSUMES),
    Rule("calculation", _evaluates_optimum, Role.IDENTITY),
    Rule("named-equation", _is_named_equation, Role.ASSUMES),
    Rule("calculation", _works_out_numbers, Role.IDENTITY),
    Rule("short-as-a-property", _may_define_property, Role.UNCLEAR),
    Rule("same-symbols", _is_identity, Role.IDENTITY),
    Rule("calculation", lambda f: f.is_computed, Role.IDENTITY),
    Rule("asserted", lambda f: f.is_claimed and f.display, Role.IDENTITY),
    Rule("lone-equation", lambda f: True, Role.UNCLEAR),
)
