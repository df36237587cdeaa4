"""A solver and a numeric check for a derivation whose script gives it neither."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from symderive.api.compiling import compile_terms
from symderive.derive.lines import Worked
from symderive.errors import SymderiveError
from symderive.evaluate.points import sample
from symderive.publish import blocks as b
from symderive.publish.agreement import Array, central_differences, relative_error
from symderive.publish.prose import read_prose
from symderive.terms import Term, free_symbols, unfold

Function = Callable[[Array], ArrayLike]


def numeric_run(worked: Worked, name: str) -> list[b.Block]:
    """As much as can be had: nobody asked for these, so their absence is no error."""
    blocks: list[b.Block] = []
    try:
        if worked.task and worked.results:
            source = compile_terms(worked.results, worked.context, name=name or "formula").source
            blocks.append(b.Solver(source, name))
            if (error := _error_at_a_random_point(worked)) is not None:
                what = read_prose(f"`{name}`, at a random point")
                found = b.Agreement(what, read_prose("finite differences"), error)
                blocks.append(b.Agreements((found,)))
    except SymderiveError:
        pass
    return blocks


def _error_at_a_random_point(worked: Worked) -> float | None:
    if worked.objective is None or worked.constraints or len(worked.unknowns) != 1:
        return None
    (unknown,), context = worked.unknowns, worked.context
    terms = [unfold(term, context.definitions) for term in (worked.objective, *worked.results)]
    symbols = free_symbols(unknown, *terms)
    point = sample([*symbols, *terms], context, seed=0)
    if point is None:
        return None
    start, *others = (np.array(point.floats(symbol)) for symbol in symbols)
    # Differences leave any property of the unknown, such as symmetry, so it is not assumed.
    facts = tuple(fact for fact in context.facts if fact.term != unknown)

    def compiled(term: Term) -> Function:
        function = compile_terms([term], context.changed(facts=facts), symbols)
        return lambda value: function(value, *others)

    objective, result = map(compiled, terms)

    def slope(at: ArrayLike) -> Array:
        return central_differences(objective, np.reshape(at, start.shape, order="F"))

    if worked.task in ("minimize", "maximize"):
        return float(np.abs(slope(result(start))).max() / (np.abs(slope(start)).max() or 1.0))
    expected = central_differences(slope, start) if worked.task == "hessian" else slope(start)
    return relative_error(result(start), expected)
