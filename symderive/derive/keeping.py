"""Derivatives that keep the author's names, and give names to the gradients inside a network.

A name that hides the variable is treated as a variable itself, and is opened only when nothing else
is left to differentiate. The names are opened from the output back, so that the coefficient of each
differential is the whole gradient by that name: this is backpropagation.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from symderive import terms as t
from symderive.derive.activations import softmax_axis
from symderive.derive.algebra import Algebra
from symderive.derive.chains import LINEARITY, Chain, Row
from symderive.derive.differentiating import Differentiation
from symderive.derive.entrywise import cancelled
from symderive.derive.equalities import (
    by_definition,
    folded,
    lasting_premises,
    shortenings,
)
from symderive.derive.factoring import shortest
from symderive.derive.layers import Layering, is_tangled, layer_number, weights_in
from symderive.derive.linear_maps import gradient_of, holds
from symderive.derive.lines import Prose
from symderive.derive.monomials import length, split, written
from symderive.derive.naming import Names
from symderive.derive.opening import hiding, opened, reached
from symderive.derive.preparing import replaced, spelled_out
from symderive.derive.rules import Calculus, Move
from symderive.judge.decide import is_proved
from symderive.terms import Context, Definition, Symbol, Term


def named_derivative(function: Term, variable: Symbol, context: Context) -> list[Chain]:
    """Gradients get names only if the result would otherwise be a nest of brackets."""
    chains = KeepingNames(function, variable, context).derivative(function)
    is_gradient = function.shape.is_scalar and not variable.shape.is_scalar
    if is_gradient and is_tangled(chains[-1].end):
        with suppress(t.Unsupported):
            layered = _Backpropagation(function, variable, context).derivative(function)
            if layered[0].definitions or layered[-1].end != chains[-1].end:
                return layered
    return chains


class KeepingNames(Differentiation):
    def __init__(self, function: Term, variable: Symbol, context: Context) -> None:
        super().__init__(variable, context)
        used = reached(function, context.definitions)
        # A row or an entry of the variable is a name in notation only.
        self.parts = [one for one in hiding(context, variable) if _is_part(one.value)]
        self.used = [
            one.changed(value=opened(one.value, self.parts, context))
            for one in context.definitions
            if one.symbol.name in used and one not in self.parts
        ]
        self._use(self.used)

    def _use(self, definitions: list[Definition]) -> None:
        self.used = definitions
        self.kept = hiding(Context(definitions=tuple(definitions)), self.variable)
        names = frozenset(one.symbol.name for one in self.kept)
        self.signs = Calculus(self.plain, self.variable, False, names)
        self.differentials = Calculus(self.plain, self.variable, True, names)

    def _prepared(self, function: Term) -> Chain:
        """The objective's own name is opened at once. So are all, where no differential serves."""
        eager, body = list(self.parts), opened(function, (), self.context)
        # A loss with no formula has nothing to show but its name.
        written_out = [one for one in self.kept if not _is_arbitrary(one.value)]
        while own := [one for one in written_out if one.symbol == body and one not in eager]:
            eager += own
            body = opened(body, own, self.context)
        is_mean = t.holds(t.unfold(function, self.kept), t.Expectation, t.Covariance)
        if is_mean or self.variable.positions:
            eager += self.kept
        chain = spelled_out(function, [self.variable], self.context, eager)
        self.is_named = self.signs.hides(chain.end)
        return chain

    def _term_by_term(self, prepared: Chain) -> Chain:
        if self.is_named:
            raise t.Unsupported("a gradient sign cannot stand on a name's value")
        return super()._term_by_term(prepared)

    def _rewritten(self, term: Term) -> Term:
        return cancelled(self.plain, folded(self.plain, term, self.used))

    def _move(self, calculus: Calculus, body: Term) -> Move:
        """The logarithm of a softmax has a rule of its own, also if the softmax has a name."""
        if isinstance(body, t.Apply) and body.function == "log":
            inner = body.operand.operand if isinstance(body.operand, t.Entry) else body.operand
            value = self._value(inner)
            if value and (isinstance(value, t.Softmax) or softmax_axis(value)):
                return calculus.move(replaced(body, {inner: value}))
        return super()._move(calculus, body)

    def _value(self, name: Term) -> Term | None:
        if not isinstance(name, Symbol):
            return None
        own = (one for one in self.kept if one.symbol.name == name.name)
        return next(filter(None, (t.instance(one, name) for one in own)), None)

    def _open(self, calculus: Calculus, chain: Chain) -> bool:
        waiting = [
            part.values[0]
            for part in t.subterms(chain.end)
            if isinstance(part, t.Differential | t.Derivative)
            and part == calculus.pending(part.values[0])
        ]
        for definition in self.kept:
            members = [
                x for x in waiting if isinstance(x, Symbol) and x.name == definition.symbol.name
            ]
            if values := {x: value for x in members if (value := self._value(x))}:
                self._collect(calculus, chain, members[0])
                moves = {
                    calculus.pending(x): self._entering(calculus, x, v) for x, v in values.items()
                }
                rule = next(iter(moves.values())).rule
                reason = by_definition(members[0]) if rule == LINEARITY[0] else (rule,)
                result = replaced(chain.end, {old: move.result for old, move in moves.items()})
                chain.rows.append(Row(reason, self.plain.tidy(self._rewritten(result))))
                return True
        return False

    def _entering(self, calculus: Calculus, name: Symbol, value: Term) -> Move:
        if isinstance(value, t.Call) and _is_arbitrary(value):
            return self._through(calculus, name, value)
        value = spelled_out(value, [self.variable], self.context, ()).end
        if calculus.body(calculus.pending(value)) is None:
            return Move(LINEARITY[0], calculus.d(value))
        return self._move(calculus, value)

    def _through(self, calculus: Calculus, name: Symbol, loss: t.Call) -> Move:
        """The chain rule for a name with no formula, by the author's names for its gradients."""
        named = {one.value: one.symbol for one in self.context.definitions}
        parts = []
        for source in filter(calculus.varies, loss.arguments):
            slope = t.Derivative(name, source)
            times = t.Inner if name.shape.is_scalar else t.Product
            parts.append(times(named.get(slope, slope), calculus.d(source)))
        return Move("chain rule", t.add(*parts))

    def _collect(self, calculus: Calculus, chain: Chain, name: Symbol) -> None:
        """Called before a name is opened."""

    def _finished(
        self, chain: Chain, simplest: Callable[[Algebra, Term], Term] = shortest
    ) -> Chain:
        chain = super()._finished(chain, simplest)
        chain.rows += self._shortenings(chain.end)
        return chain

    def _shortenings(self, term: Term) -> list[Row]:
        own = {one.symbol.name for one in self.used}
        others = [one for one in self.context.definitions if one.symbol.name not in own]
        premises = lasting_premises(self.context, self.variable)
        return shortenings(term, self.context.facts, [*self.used, *others], premises)


class _Backpropagation(KeepingNames):
    def __init__(self, function: Term, variable: Symbol, context: Context) -> None:
        super().__init__(function, variable, context)
        self.names = Names(function, context)
        self.named: list[tuple[Definition, Prose]] = []

    def derivative(self, function: Term) -> list[Chain]:
        prepared = self._prepared(function)
        moving = {self.variable.name, *(one.symbol.name for one in self.kept)}
        used = reached(prepared.end, self.kept)
        kept = [one for one in self.kept if one.symbol.name in used]
        layering = Layering(prepared.end, kept, moving, self.names)
        self._use(
            [*(d for d in self.used if d not in self.kept), *layering.definitions, *layering.new]
        )
        self.named += [(one, ()) for one in layering.new]
        self._define(layering.new)
        self.layers = [one.symbol for one in self.kept if weights_in(one.value)]
        if prepared.rows and prepared.rows[-1].reason == ("by definition",):
            prepared.rows.pop()
        prepared.add(layering.objective, "by definition")
        chains = self._read_off(prepared, t.Derivative(function, self.variable))
        chains[0].definitions = self.named
        return chains

    def _define(self, definitions: Sequence[Definition]) -> None:
        self.context = self.context.changed(definitions=(*self.context.definitions, *definitions))

    def _collect(self, calculus: Calculus, chain: Chain, name: Symbol) -> None:
        if any(name.name == layer.name for layer in self.layers):
            self.cited: Prose = ()
            step = calculus.pending(name)
            collected = self._with_gradient(chain.end, step, name)
            if self.cited:
                chain.add(self.plain.tidy(collected), *self.cited)

    def _with_gradient(self, term: Term, step: Term, name: Symbol) -> Term:
        """The terms that hold the differential as one inner product, inside any sum over data."""
        parts = [written(part) for part in self.plain.summands(term)]
        holding = [part for part in parts if holds(part, step)]
        if not t.free_indices(step) <= t.free_indices(term):
            before, core, after = split(self.plain.monomial(holding[0]), lambda x: holds(x, step))
            if holding[1:] or not isinstance(total := core.atom, t.SumOver):
                return term
            total = total.changed(body=self._with_gradient(total.body, step, name))
            inner: Term = t.product(written(before), total, written(after))
        elif gradient := self._gradient(gradient_of(t.add(*holding), step), name):
            # Other differentials may share a bracket with this one.
            others = self.plain.tidy(replaced(t.add(*holding), {step: t.Zero(step.shape)}))
            inner = t.add(others, t.Inner(gradient, step))
        else:
            return term
        return t.add(*(inner if x == holding[0] else x for x in parts if x not in holding[1:]))

    def _gradient(self, coefficient: Term, name: Symbol) -> Symbol | None:
        """The name of the gradient by a layer: one that the text has, or else a new one."""
        value = shortest(Algebra(self.context.facts), coefficient)
        rows = self._shortenings(value)
        value = rows[-1].term if rows else value
        if length(value) <= 2 and len(t.free_names(value)) <= 1 and not rows:
            return None
        symbol = value if isinstance(value, Symbol) else self._known(value)
        if symbol is None:
            is_alone = name.name == self.layers[-1].name and not any(x for _, x in self.named)
            label = layer_number(name) or (
                "" if is_alone else f"_{{{name.name.partition('_')[0]}}}"
            )
            symbol = self.names.new("\\delta" if name.shape.is_vector else "G", label, value)
            self.named.append((Definition(symbol, value), ("the gradient at ", name)))
            self._define([Definition(symbol, value)])
        used = [word for row in rows if row.term != symbol for word in ("; ", *row.reason)]
        self.cited = (*by_definition(symbol), *used)
        return symbol

    def _known(self, value: Term) -> Symbol | None:
        for definition in self.context.definitions:
            symbol = definition.symbol
            is_alike = symbol.shape == value.shape and t.free_indices(symbol) == t.free_indices(
                value
            )
            is_forward = any(symbol == one.symbol for one in self.used)
            if is_alike and not is_forward and is_proved(t.Equation(symbol, value), self.context):
                return symbol
        return None


def _is_arbitrary(value: Term) -> bool:
    """Whether it is a loss of which the text says only what it depends on."""
    return isinstance(value, t.Call) and value.body is None and "#" not in value.name


def _is_part(value: Term) -> bool:
    inner = value.operand if isinstance(value, t.Transpose) else value
    return isinstance(inner, t.Entry) and isinstance(inner.operand, Symbol)
