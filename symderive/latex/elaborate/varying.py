"""Symbols that depend, or may depend, on the variable of a derivative, a sum or an optimum.

Such a symbol becomes an arbitrary function of that variable. A step that is true for any
dependence is then still proved, and one that needs the symbol to be constant is not.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from symderive import terms as t
from symderive.latex.elaborate.attempt import Attempt
from symderive.latex.elaborate.dependence import names_reached
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.print.printer import latex
from symderive.latex.syntax.names import head_of
from symderive.terms import Term
from symderive.terms.unify import resize
from symderive.terms.walk import bound_symbols

Variable = t.Symbol | t.IndexValue


def with_stated_dependence(
    at: Attempt, terms: Sequence[Term], values: Mapping[str, Term]
) -> list[Term]:
    """`values` are the definitions among the chains, which say all there is to say."""
    graph = _Graph(at, values)
    parts = [part for term in terms for part in t.subterms(term)]
    bound = {symbol.name for part in parts for symbol in bound_symbols(part)}
    bound |= {_name(variable) for part in parts for variable in _variables(part)}
    arguments: dict[str, dict[Term, None]] = {}
    for part in parts:
        for variable in _variables(part):
            if isinstance(variable, t.Symbol) and not variable.positions:
                for name in graph.moving(part, variable) - bound:
                    arguments.setdefault(name, {})[variable] = None

    def everywhere(term: Term) -> Term:
        if isinstance(term, t.Symbol) and term.name in arguments:
            return _function(term, list(arguments[term.name]))
        return term

    def inside(term: Term) -> Term:
        """A function of an index, or of another variable, has a meaning only under its binder."""
        for variable in _variables(term):
            moving = graph.moving(term, variable)
            if isinstance(variable, t.Symbol) and not variable.positions:
                moving -= arguments.keys()
            if moving:
                term = _with_functions(term, variable, moving, values)
        return term

    return [resize(resize(term, _same, inside), _same, everywhere) for term in terms]


def _same(size: t.Size) -> t.Size:
    return size


def _variables(term: Term) -> tuple[Variable, ...]:
    match term:
        case t.Derivative():
            return (t.varied_symbol(term.variable),)
        case t.Differential():
            return term.variables
        case t.Optimum():
            return (term.variable,)
        case t.SumOver() | t.ProductOver():
            return (t.IndexValue(term.index),)
    return ()


def _body(binder: Term) -> Term:
    if isinstance(binder, t.Differential):
        return binder.operand
    assert isinstance(binder, t.Derivative | t.Optimum | t.SumOver | t.ProductOver)
    return binder.body


def _name(variable: Variable) -> str:
    return variable.name if isinstance(variable, t.Symbol) else variable.index.name


def _function(symbol: t.Symbol, variables: Sequence[Term]) -> Term:
    indices = [t.IndexValue(index) for index in sorted(t.free_indices(symbol))]
    return t.Call(latex(symbol), (*variables, *indices), (), None, symbol.shape)


def _with_functions(
    binder: Term, variable: Variable, moving: set[str], values: Mapping[str, Term]
) -> Term:
    def changed(term: Term) -> Term:
        if isinstance(term, t.Symbol):
            is_moving = not moving.isdisjoint(names_reached(term, values))
            return _function(term, [variable]) if is_moving else term
        if moving.isdisjoint(names_reached(term, values)):
            return term
        if bound_symbols(term) or isinstance(term, t.Derivative | t.Differential):
            # Its own variable must stay a symbol, so all of it is taken as unknown.
            indices = [t.IndexValue(index) for index in sorted(t.free_indices(term))]
            return t.Call(f"({latex(term)})", (variable, *indices), (), None, term.shape)
        return t.map_children(term, changed)

    field = "operand" if isinstance(binder, t.Differential) else "body"
    return binder.changed(**{field: changed(_body(binder))})


class _Graph:
    """What depends on what, by the text's word."""

    def __init__(self, at: Attempt, values: Mapping[str, Term]) -> None:
        self.at, self.values = at, values

    def moving(self, binder: Term, variable: Variable) -> set[str]:
        """The undefined names under the binder that may change with its variable."""
        body, sought = _body(binder), _name(variable)
        names = names_reached(body, self.values) - self.values.keys()
        names -= {_name(one) for one in _variables(binder)}
        if isinstance(variable, t.IndexValue):
            names -= _indexed_names(body, variable.index, self.values)
        moving = {name for name in names if self.may_depend(name, sought)}
        for name in sorted(moving):
            shown = name.replace("#1", "i").replace("#2", "j")
            reason = f"no formula that was read says how {shown} depends on {latex(variable)}"
            self.at.doubt(reason, GuessKind.DEPENDENCE, name)
        return moving

    def may_depend(self, name: str, variable: str) -> bool:
        seen, pending = {name}, [name]
        while pending:
            for needed in self.needs(pending.pop()):
                if needed is None or any(_overlap(one, variable) for one in needed):
                    return True
                pending += needed - seen
                seen |= needed
        return False

    def needs(self, name: str) -> Iterator[frozenset[str] | None]:
        if name in self.values:
            yield t.free_names(self.values[name])
        elif name not in self.at.scope.constants:
            depends = self.at.scope.depends
            yield from (needed for key, needed in depends.items() if _overlap(key, name))


def _indexed_names(body: Term, index: t.Index, values: Mapping[str, Term]) -> set[str]:
    """The names that the index picks a part of, so that their dependence on it is written."""
    picked = [
        part
        for part in t.subterms(body)
        if isinstance(part, t.Symbol | t.Entry) and index in t.free_indices(part)
    ]
    return set().union(*(names_reached(part, values) for part in picked))


def _overlap(one: str, other: str) -> bool:
    """Whether the names may share a value, as w, w_j and w_1 do, and w_1 and w_2 do not."""
    if head_of(one) != head_of(other):
        return False
    scripts = [name[len(head_of(name)) :] for name in (one, other)]
    return one == other or any(not x or not {*x}.isdisjoint("#ijk") for x in scripts)
