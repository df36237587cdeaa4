"""Symbols that depend, or may depend, on the variable of a derivative, a sum or an optimum.

The text may say so, or a subscript or an accent may, as in p_θ, x̄ and ẋ. Such a symbol becomes an
arbitrary function of that variable. A step that is true for any dependence is then still proved,
and one that needs the symbol to be constant is not.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from symderive import terms as t
from symderive.latex.elaborate.attempt import Attempt
from symderive.latex.elaborate.dependence import as_function, as_varying, names_reached
from symderive.latex.elaborate.namesakes import may_share_a_member
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.print.printer import latex
from symderive.latex.syntax.names import head_of, in_plain_font, script_names, spelt, stem
from symderive.latex.syntax.tree import Unreadable
from symderive.terms import Term
from symderive.terms.probability import variables_beside
from symderive.terms.unify import resize
from symderive.terms.walk import bound_symbols, holds

Variable = t.Symbol | t.IndexValue

_FIXING = ("^{*", "'", "_{0}", "_{t", "^{t", "^{(t", "_{\\math", "^{\\math")
_MOMENTS = ("m", "\\mu", "\\sigma", "\\Sigma", "\\Lambda", "\\rho")
_MEAN = "\\bar{"
_LOSSES = ("L", "J", "\\ell")
_BINDERS = (
    t.Derivative,
    t.Differential,
    t.Optimum,
    t.SumOver,
    t.ProductOver,
    t.At,
    t.Call,
    t.Integral,
    t.Between,
    t.Limit,
    t.Series,
)


def with_varying(
    at: Attempt, terms: list[Term], values: Mapping[str, Term], equal: Mapping[str, Term]
) -> list[Term]:
    """`values` are the definitions among the chains, which say all there is to say. `equal` has
    what any chain equates a name with."""
    parts = [part for term in terms if holds(term, *_BINDERS) for part in t.subterms(term)]
    graph = _Graph(at, values, equal)
    moving = {
        (part, variable): graph.moving(part, variable)
        for part in parts
        for variable in _variables(part)
    }
    chances = list(graph.functions_of_chance(terms))
    if not (chances or any(moving.values())):
        return terms
    bound = {symbol.name for part in parts for symbol in bound_symbols(part)}
    bound |= {_name(variable) for _, variable in moving}
    arguments: dict[str, dict[Term, None]] = {}
    for (_, variable), names in moving.items():
        for name in sorted(names - bound) if _is_lasting(variable) else ():
            arguments.setdefault(name, {})[variable] = None
    for name, symbol in chances:
        if name not in bound:
            arguments.setdefault(name, {})[symbol] = None

    def inside(term: Term) -> Term:
        """A function of an index, or a variable of another binder, is changed under its binder."""
        for variable in _variables(term):
            names = graph.moving(term, variable)
            if names := names - arguments.keys() if _is_lasting(variable) else names:
                body = graph.with_functions(_body(term), variable, names)
                term = term.changed(
                    **{"operand" if isinstance(term, t.Differential) else "body": body}
                )
        return term

    listed = {name: list(variables) for name, variables in arguments.items()}
    everywhere = partial(as_varying, at, arguments=listed, values=values)
    return [resize(resize(term, _same, inside), _same, everywhere) for term in terms]


def replaced_parameters(call: t.Call) -> tuple[t.Symbol, ...]:
    """The parameters that are given something other than themselves."""
    pairs = zip(call.parameters, call.arguments, strict=False)
    return tuple(parameter for parameter, argument in pairs if parameter != argument)


def _opened(term: Term) -> Term:
    """J(θ) at its own parameter is its formula, which may hold only θ_0 and θ_1."""
    if isinstance(term, t.Call) and term.body is not None and not replaced_parameters(term):
        return term.body
    return term


def _same(size: t.Size) -> t.Size:
    return size


def _variables(term: Term) -> tuple[Variable, ...]:
    match term:
        case t.Derivative():
            return (t.varied_symbol(term.variable),)
        case t.Differential():
            return term.variables
        case t.Optimum() | t.At() | t.Integral() | t.Between() | t.Limit():
            return (term.variable,)
        case t.Call():
            return replaced_parameters(term)
        case t.SumOver() | t.ProductOver() | t.Series():
            return (t.IndexValue(term.index),)
    return ()


def _body(binder: Term) -> Term:
    body: Term = vars(binder)["operand" if isinstance(binder, t.Differential) else "body"]
    return body


def _name(variable: Variable) -> str:
    return variable.name if isinstance(variable, t.Symbol) else variable.index.name


def _is_lasting(variable: Variable) -> bool:
    """Whether the variable means something outside its binder too."""
    return isinstance(variable, t.Symbol) and not variable.positions


class _Graph:
    """What depends on what. Its nodes are the names of symbols and of arbitrary functions."""

    def __init__(self, at: Attempt, values: Mapping[str, Term], equal: Mapping[str, Term]) -> None:
        self.at, self.values, self.equal = at, values, equal

    def parts(self, term: Term) -> list[Term]:
        """The parts of the term, and of the definitions that it uses."""
        used = sorted(names_reached(term, self.values) & self.values.keys())
        return [
            part for one in (term, *map(self.values.__getitem__, used)) for part in t.subterms(one)
        ]

    def unknowns(self, term: Term) -> set[str]:
        calls = {part.name for part in self.parts(term) if isinstance(part, t.Call)}
        return names_reached(term, self.values) | calls & self.at.heads.keys()

    def moving(self, binder: Term, variable: Variable) -> set[str]:
        """The names under the binder that may change with its variable, in no written way."""
        body, sought = _body(binder), _name(variable)
        names = self.unknowns(resize(body, _same, _opened)) - {
            _name(one) for one in _variables(binder)
        }
        if isinstance(binder, t.Derivative) and sought in self.values:
            # What the variable is computed from is held fixed, or its definition would be circular.
            names -= names_reached(self.values[sought], self.values)
        names -= variables_beside(binder)
        # What a function does with its argument is all written in its body.
        is_open = not isinstance(binder, t.Call | t.At)
        # The inputs of a layer do not depend on its weights, though words call them activations.
        is_open &= not self.at.clues.has("layers")
        if isinstance(variable, t.IndexValue):
            moving = self.moving_with_index(body, variable.index, names)
            self.require_fixed_law(body, variable, set())
        else:
            moving = {
                x for x in names - self.values.keys() if self.may_depend(x, variable, is_open)
            }
            moving |= self.losses(body) & names if is_open else set()
            self.require_fixed_law(body, variable, moving)
        for name in sorted(moving):
            self.doubt(name, sought)
        if isinstance(binder, t.Derivative | t.Optimum):
            moving |= self.namesakes(names - moving - self.values.keys(), variable)
        return moving

    def namesakes(self, names: set[str], variable: Variable) -> set[str]:
        """Those that may be the variable under another subscript, as w_c may be w_k."""
        at = self.at
        found = {name for name in names if may_share_a_member(at, name, _name(variable))}
        for name in sorted(found):
            shown = spelt(at.entities[name].node)
            reason = f"{shown} may vary with {latex(variable)}, if the subscripts are indices"
            advice = "declare their range, or say that the symbol is constant"
            at.doubt(f"{reason}; {advice}", GuessKind.DEPENDENCE)
        return found

    def moving_with_index(self, body: Term, index: t.Index, names: set[str]) -> set[str]:
        """Where the index picks a part of something, its dependence is written."""
        parts = self.parts(body)
        loose = {
            part.name
            for part in parts
            if isinstance(part, t.Symbol) and part.name in self.equal and not part.positions
            if part.shape.is_scalar
            if any(one.name == index.name for one in t.free_indices(self.equal[part.name]))
        }
        if not self.at.scope.depends:
            return loose
        for part in parts:
            if isinstance(part, t.Symbol | t.Entry) and index in t.free_indices(part):
                names = names - self.unknowns(part)
        variable = t.IndexValue(index)
        return loose | {x for x in names - self.values.keys() if self.may_depend(x, variable, True)}

    def functions_of_chance(self, terms: list[Term]) -> Iterator[tuple[str, t.Symbol]]:
        """In E[w_z z], w_z is as random as z. A moment, such as μ_z, is only labelled by it."""
        at = self.at
        averaged = (term for term in terms if holds(term, t.Expectation, t.Covariance))
        for part in (part for term in averaged for part in t.subterms(term)):
            if not isinstance(part, t.Expectation | t.Covariance):
                continue
            for name in sorted(self.unknowns(part) - self.values.keys() - at.scope.constants):
                node = at.heads.get(name) or (
                    at.entities[name].node if name in at.entities else None
                )
                if node is None or stem(name) in _MOMENTS or name.startswith(_MEAN):
                    continue
                for symbol in t.free_symbols(part):
                    if symbol.name in script_names(node) and not symbol.positions:
                        self.doubt(name, symbol.name)
                        yield name, symbol

    def doubt(self, name: str, variable: str) -> None:
        shown = spelt(self.at.heads[name]) if name in self.at.heads else name
        reason = f"no formula that was read says how {shown} depends on {variable}"
        self.at.doubt(reason.replace("#1", "i").replace("#2", "j"), GuessKind.DEPENDENCE, name)

    def losses(self, body: Term) -> set[str]:
        """An L or a J that is added to an objective is a loss, whatever else is said of it."""
        terms = [one for part in self.parts(body) if isinstance(part, t.Add) for one in part.terms]
        lone = [one for one in terms if isinstance(one, t.Symbol) and one.shape.is_scalar]
        names = {one.name for one in lone if stem(one.name) in _LOSSES}
        return names - self.values.keys() - self.at.scope.constants

    def require_fixed_law(self, body: Term, variable: Variable, moving: set[str]) -> None:
        """An expectation is over one distribution, which no variable may change."""
        if not self.at.clues.has("moments") or self.at.scope.chance is not None:
            return
        moments = [one for one in self.parts(body) if isinstance(one, t.Expectation | t.Covariance)]
        laws = _moving_names(self.at.clues.tagged("law") if moments else (), _name(variable))
        if any(
            _overlap(name, _name(variable)) or self.may_depend(name, variable, False)
            for name in laws
        ) or any(moving & self.unknowns(moment) for moment in moments):
            reason = f"an expectation whose distribution may depend on {latex(variable)}"
            raise Unreadable(f"{reason} is outside what is checked")

    def may_depend(self, name: str, variable: Variable, is_open: bool) -> bool:
        """Unless `is_open`, what may depend on anything is passed over."""
        sought = _name(variable)
        head = self.at.heads.get(name)
        if head is not None:
            if isinstance(variable, t.Symbol) and any(
                _overlap(x, sought) for x in _moving_names(script_names(head), sought)
            ):
                return True
            # The text of f(x) itself shows how f depends on x, and on the i of f(x_i).
            if spelt(head) in self.at.scope.arguments:
                return False
            if isinstance(variable, t.IndexValue) or self.at.clues.has(
                "given " + sought, spelt(head)
            ):
                return False
            name = spelt(head)
        whole = self.at.entities.get(name) if name == head_of(name) else None
        is_entry = isinstance(variable, t.Symbol) and sought != head_of(sought)
        if is_open and is_entry and whole and not whole.shape.is_scalar and _overlap(name, sought):
            return True  # a w_j that was not tied to w is still no stranger to it
        seen, pending = {name}, [name]
        while pending:
            for needed in self.needs(pending.pop(), variable):
                if is_open if needed is None else any(_overlap(one, sought) for one in needed):
                    return True
                pending += sorted((needed or frozenset()) - seen)
                seen.update(needed or ())
        return False

    def needs(self, name: str, variable: Variable) -> Iterator[frozenset[str] | None]:
        scope, entity = self.at.scope, self.at.entities.get(name)
        if name in self.values:
            yield t.free_names(self.values[name])
        elif name not in scope.constants:
            yield from (needed for key, needed in scope.depends.items() if _overlap(key, name))
            yield self.spelt_needs(name)
            if isinstance(variable, t.Symbol) and entity is not None:
                yield _moving_names(script_names(entity.node), variable.name)

    def spelt_needs(self, name: str) -> frozenset[str] | None:
        """A mean depends on what it is the mean of, and whatever has a rate depends on time."""
        head, at = head_of(name), self.at
        if head.startswith(_MEAN):
            return frozenset([head[len(_MEAN) : -1]])
        if name.endswith("'") and at.scope.prime == "derivative":
            return None
        rate = f"\\dot{{{head}}}"
        is_timed = "dot{" in head or rate in at.entities or rate in at.scope.usages
        return frozenset("t" * is_timed)

    def with_functions(self, term: Term, variable: Variable, moving: set[str]) -> Term:
        if moving.isdisjoint(self.unknowns(term)):
            return term
        if isinstance(term, t.Symbol):
            return as_function(term, [variable])
        if bound_symbols(term) or isinstance(term, t.Derivative | t.Differential):
            # Its own variable must stay a symbol, so all of it is taken as unknown.
            return t.Call(f"({latex(term)})", (variable, term), (), None, term.shape)
        term = t.map_children(term, lambda part: self.with_functions(part, variable, moving))
        is_moving = isinstance(term, t.Call) and term.name in moving
        return as_function(term, [variable]) if isinstance(term, t.Call) and is_moving else term


def _overlap(one: str, other: str) -> bool:
    """Whether the names may share a value, as w, w_j and w_1 do, and w_1 and w_2 do not."""
    one, other = in_plain_font(one), in_plain_font(other)
    if head_of(one) != head_of(other):
        return False
    scripts = [name[len(head_of(name)) :] for name in (one, other)]
    return one == other or any(not x or not {*x}.isdisjoint("#ijk") for x in scripts)


def _moving_names(names: Iterable[str], variable: str) -> frozenset[str]:
    """Without θ*, θ', θ_0, θ^{(t)} and θ_old, which are fixed values of the variable θ."""
    return frozenset(
        name
        for name in names
        if name == variable or not name[len(head_of(name)) :].startswith(_FIXING)
    )
