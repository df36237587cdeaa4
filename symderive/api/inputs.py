"""What users hand to the Python API, SymPy or LaTeX, as terms and a context."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

import sympy as sp

from symderive import terms as t
from symderive.bridge import Names, context_from_sympy, from_sympy
from symderive.errors import SymderiveError
from symderive.terms import Context, Equation, Fact, Symbol, Term

if TYPE_CHECKING:
    from symderive.latex.elaborate.scope import ArrayCode


class Inputs(NamedTuple):
    terms: tuple[Term, ...]
    context: Context
    names: Names


@contextmanager
def within_depth() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise t.Unsupported("the formula is nested too deeply; split it into parts") from None


@within_depth()
def read_inputs(
    expressions: Sequence[Any],
    assume: Any = (),
    *,
    equal: bool = False,
    relation: t.Relation = t.Relation.EQUAL,
    known: Sequence[Symbol] = (),
    names: Names | None = None,
    code: ArrayCode | None = None,
) -> Inputs:
    """One term for each expression; with `equal`, all of one shape.

    `known` and `names` carry the symbols of earlier calls. With `code`, strings are read as
    array code. Raises SymderiveError.
    """
    names = names or Names()
    names.size_letters |= t.size_letters(*known)
    items = [item if isinstance(item, str | Term) else _expression(item) for item in expressions]
    assumptions = listed(assume)
    stated = [_statement(item) for item in assumptions if not isinstance(item, str | t.Frozen)]
    symbolic = [item for item in items if isinstance(item, sp.Basic)]
    context = merged(
        context_from_sympy(symbolic, stated, names),
        *(_as_context(item) for item in assumptions if isinstance(item, t.Frozen)),
    )
    terms: list[Any] = [from_sympy(x, names) if isinstance(x, sp.Basic) else x for x in items]
    declarations = [item for item in assumptions if isinstance(item, str)]
    if declarations or any(isinstance(item, str) for item in items):
        terms, context = _with_latex(
            terms, declarations, context, known, relation if equal else None, code
        )
    shapes = [term.shape for term in terms]
    return Inputs(_of_one_shape(terms) if equal and shapes else tuple(terms), context, names)


def listed(items: Any) -> list[Any]:
    """One item or several, as a list."""
    if items is None:
        return []
    return list(items) if isinstance(items, list | tuple | set) else [items]


def merged(*contexts: Context) -> Context:
    fields = zip(*(context.values for context in contexts), strict=True)
    return Context(*(tuple(dict.fromkeys(x for part in field for x in part)) for field in fields))


def _expression(item: Any) -> Any:
    if isinstance(item, Real | sp.MatrixBase) and not isinstance(item, bool):
        item = sp.sympify(item, strict=True)
    if not isinstance(item, sp.Expr):
        raise SymderiveError(f"expected a SymPy expression or a LaTeX string, not {_brief(item)}")
    return item


def _statement(item: Any) -> Any:
    if not isinstance(item, bool | sp.logic.boolalg.Boolean):
        raise SymderiveError(
            f'an assumption looks like sp.Q.symmetric(A) or "A symmetric", not {_brief(item)}'
        )
    return sp.sympify(item)


def _brief(item: Any) -> str:
    return f"the {type(item).__name__} {str(item)[:60]}"


def _as_context(item: t.Frozen) -> Context:
    if isinstance(item, Context):
        return item
    if isinstance(item, Fact):
        return Context(facts=(item,))
    if isinstance(item, t.Inequality):
        return Context(bounds=(item,))
    assert isinstance(item, Equation)
    return Context(premises=(item,))


def _with_latex(
    items: list[Any],
    declarations: list[str],
    context: Context,
    known: Iterable[Symbol],
    relation: t.Relation | None,
    code: ArrayCode | None,
) -> tuple[list[Term], Context]:
    # Imported here, so that scripts without LaTeX do not load the document reader.
    from symderive.api.settling import as_tex, with_matrix_functions, with_operator_names
    from symderive.documents.formulas import read_formulas
    from symderive.latex.syntax.typed import is_typed

    ready = [item for item in items if isinstance(item, Term)]
    sides = [side for premise in context.premises for side in (premise.left, premise.right)]
    symbols = t.free_symbols(*known, *ready, *(fact.term for fact in context.facts), *sides)
    typed = any(is_typed(item) for item in items if isinstance(item, str))
    formulas = [as_tex(item, typed) for item in items if isinstance(item, str)]
    declarations = [with_operator_names(as_tex(text, typed)) for text in declarations]
    read, declared = read_formulas(
        formulas,
        declarations,
        symbols,
        equal=bool(relation),
        relation=relation or t.Relation.EQUAL,
        code=code,
    )
    remaining = iter(read)
    terms = [next(remaining) if isinstance(item, str) else item for item in items]
    return with_matrix_functions(terms, merged(context, declared))


def _of_one_shape(terms: list[Term]) -> tuple[Term, ...]:
    shape = next((term.shape for term in terms if t.rational(term) != 0), t.SCALAR)
    for term in terms:
        if term.shape != shape and t.rational(term) != 0:
            raise t.ShapeError(f"one side is {shape} and the other is {term.shape}")
    return tuple(term if term.shape == shape else t.Zero(shape) for term in terms)
