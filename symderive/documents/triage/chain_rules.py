"""When a false chain rule is false whatever the functions in it are, and when it may be loose."""

from __future__ import annotations

from collections.abc import Iterator

from symderive import terms as t
from symderive.documents.binding.contexts import Setting, reach
from symderive.documents.deciding.outcomes import Outcome
from symderive.latex.syntax.names import is_density
from symderive.terms import Term, free_indices, free_names, subterms


def _parts(term: Term, setting: Setting) -> Iterator[Term]:
    """Yields the parts of the term, and of the definitions that it calls on."""
    definitions = setting.full.definitions
    names = reach([term], definitions)
    for one in (term, *(one.value for one in definitions if one.symbol.name in names)):
        yield from subterms(one)


def _differentiated(term: Term, setting: Setting) -> set[str]:
    """Returns the functions with no formula whose derivatives the term leaves standing."""
    values = {one.symbol.name: one.value for one in setting.full.definitions}
    bodies = [one.body for one in _parts(term, setting) if isinstance(one, t.Derivative)]
    bodies = [values.get(one.name, one) if isinstance(one, t.Symbol) else one for one in bodies]
    return {one.name for one in bodies if isinstance(one, t.Call) and one.body is None}


def is_treated_as_arbitrary(call: t.Call, outcome: Outcome) -> bool:
    """Whether the step is written in terms of the function's derivative, and so needs no formula.

    A term with no such derivative may come from a part of the function that the author knows.
    """
    setting = outcome.setting
    if setting is None or is_density(call.name.partition("(")[0]):
        return False
    left, right = setting.claim.sides
    if call.name in setting.reading.arbitrary and not free_names(call):
        return True  # the input u(k) of a recurrence
    # In code, dW is often of the mean loss where dZ is of one example's.
    if isinstance(left, t.Symbol) and left.name.startswith("d{") and t.holds(right, t.Quotient):
        return False
    is_said = call.name in setting.reading.arbitrary or outcome.judgement.repair
    if not is_said or not free_indices(right) <= free_indices(left):
        return False
    found = [
        _differentiated(one, setting)
        for one in (right.terms if isinstance(right, t.Add) else [right])
    ]
    if not all(found) or not any(isinstance(one, t.Derivative) for one in _parts(left, setting)):
        return False
    if any(call.name in names for names in found) or not _is_on_path(call, setting):
        return True
    # No formula for an activation would excuse a step that has no factor at all for its slope.
    is_linear = not t.holds(right, t.Hadamard, t.Diag, t.Cases, t.Apply, t.Entry, t.Call)
    return is_linear and not right.shape.is_scalar and call.name.endswith("(#1)")


def _is_on_path(call: t.Call, setting: Setting) -> bool:
    """Whether the function's derivative may matter: it does not if that is all behind or ahead."""
    definitions = setting.full.definitions
    slopes = (x for side in setting.claim.sides for x in _parts(side, setting))
    varied = [t.varied_symbol(one.variable) for one in slopes if isinstance(one, t.Derivative)]
    users = {one.symbol.name for one in definitions if call in subterms(one.value)}
    behind = reach(varied, definitions)
    inputs = reach([one.value for one in definitions if one.symbol.name in users], definitions)
    is_between = users & behind and any(one.name in inputs for one in varied)
    return not users or bool(is_between) or not call.name.endswith("(#1)")


def may_be_partial(setting: Setting) -> Term | None:
    """Returns a derivative of u by x on the right, where u holds x and also another variable that
    is computed from x. Authors who sum over the paths mean only the direct one by it."""
    definitions = setting.full.definitions
    slopes = [one for one in subterms(setting.claim.right) if isinstance(one, t.Derivative)]
    varied = {t.varied_symbol(one.variable).name for one in slopes}
    values = {one.symbol.name: one.value for one in definitions}
    for slope in slopes if len(varied) > 1 else ():
        own = t.varied_symbol(slope.variable).name
        direct = [values[name] for name in free_names(slope.body) & values.keys()]
        held = frozenset().union(*map(free_names, direct))
        for name in held & varied & values.keys() if own in held else ():
            if name != own and own in reach([values[name]], definitions):
                return slope
    return None
