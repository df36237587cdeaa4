"""The steps from a derivative to its value.

A gradient goes term by term where that ends in linear and quadratic forms. Everything else goes
through the differential, from which the derivative is read off.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from symderive import terms as t
from symderive.derive.algebra import Algebra
from symderive.derive.chains import FACTORING, LINEARITY, SIMPLIFYING, Chain, Row
from symderive.derive.dependence import degree, mentions
from symderive.derive.entrywise import cancelled, without_indices
from symderive.derive.equalities import facts_with_names
from symderive.derive.expanding import expanded
from symderive.derive.factoring import positive_first, shortest
from symderive.derive.linear_maps import gradient_of, matrix_of
from symderive.derive.monomials import length, written_sum
from symderive.derive.preparing import everywhere, multiply_out, replaced, spelled_out
from symderive.derive.rules import Calculus, Move
from symderive.search.simplify import simplify
from symderive.terms import ONE, Context, Symbol, Term, Unsupported

FEWEST_ROWS = 3
MOST_ROUNDS = 60
_FORMS = "gradients of linear and quadratic forms"


class Differentiation:
    """Each method returns chains, the last of which ends in the value."""

    def __init__(self, variable: Symbol, context: Context) -> None:
        self.variable = variable
        self.context = context.changed(facts=facts_with_names(context))
        self.plain = Algebra(collects=False)
        self.algebra = Algebra()
        self.signs = Calculus(self.plain, variable, differentials=False)
        self.differentials = Calculus(self.plain, variable, differentials=True)
        self.step = self.differentials.pending(variable)

    def derivative(self, function: Term) -> list[Chain]:
        prepared = self._prepared(function)
        if self.variable.shape.is_scalar:
            return [self._finished(self._worked_out(self.signs, prepared))]
        if function.shape.is_scalar:
            with suppress(Unsupported):
                chain = self._term_by_term(self._prepared(function))
                # A differential would not show what is random, or which member varies.
                is_needed = t.holds(chain.end, t.Expectation) or self.variable.positions
                if len(chain.rows) >= FEWEST_ROWS or is_needed:
                    return [chain]
        return self._read_off(prepared, t.Derivative(function, self.variable))

    def second_derivative(self, function: Term, first: Term) -> list[Chain]:
        """The derivative of `first`, which is that of the function."""
        twice = t.Derivative(t.Derivative(function, self.variable), self.variable)
        if not self.variable.shape.is_scalar and not self._is_linear(first):
            return self._read_off(Chain(first), twice)
        chain = Chain(twice)
        chain.add(t.Derivative(first, self.variable), "differentiate again")
        if self.variable.shape.is_scalar:
            chain.rows += self._worked_out(self.signs, Chain(first)).rows
        else:
            slope = self.algebra.tidy(self._coefficient(self._differential(first)))
            chain.rows.append(Row(("the Jacobian of a linear map is its matrix",), slope))
        return [self._finished(chain, self._distributed)]

    def _is_linear(self, term: Term) -> bool:
        return degree(t.unfold(term, self.context.definitions), self.variable) <= 1

    def _prepared(self, function: Term) -> Chain:
        return spelled_out(function, [self.variable], self.context)

    def _term_by_term(self, prepared: Chain) -> Chain:
        # A fact about the variable holds at one point, not under the derivative sign.
        facts = [fact for fact in self.context.facts if not mentions(fact.term, self.variable)]
        is_apart = multiply_out(prepared, self.variable, facts)
        chain = self._worked_out(self.signs, prepared)
        return self._finished(chain, self._distributed if is_apart else shortest)

    def _distributed(self, algebra: Algebra, term: Term) -> Term:
        """A sum of products, unless factoring saves more than a letter."""
        apart = expanded(algebra, term, lambda part: mentions(part, self.variable))
        if not mentions(term, self.variable):
            apart = min(algebra.tidy(term), expanded(algebra, term), key=length)
        together = shortest(algebra, term)
        return together if length(together) < length(apart) - 1 else apart

    def _read_off(self, prepared: Chain, derivative: t.Derivative) -> list[Chain]:
        chain = self._worked_out(self.differentials, prepared)
        value = shortest(self.algebra, self.algebra.tidy(self._coefficient(chain.end)))
        if self.variable.shape.columns == ONE and chain.end.shape.columns == ONE:
            left = self.algebra.tidy(t.Transpose(value)) if chain.end.shape.is_scalar else value
            chain.add(
                self.plain.tidy(t.Product(left, self.step)), "collect ", self.step, " on the right"
            )
        elif chain.end.shape.is_scalar:
            left = self._transposed(value)
            collected = self.plain.tidy(t.Trace(t.Product(left, self.step)))
            chain.add(collected, "rotate and transpose, to collect ", self.step, " on the right")
        answer = Chain(derivative)
        answer.rows.append(Row(("read off the coefficient of ", self.step), value))
        return [chain, self._finished(answer)]

    def _transposed(self, matrix: Term) -> Term:
        """Term by term if that is no longer."""
        whole = self.algebra.tidy(t.Transpose(matrix))
        return min(self.algebra.tidy(everywhere(whole, _transposes_in)), whole, key=length)

    def _coefficient(self, differential: Term) -> Term:
        if differential.shape.is_scalar:
            return gradient_of(differential, self.step)
        column = differential if differential.shape.columns == ONE else t.Transpose(differential)
        if self.step.shape.columns == ONE:
            return matrix_of(self.plain.tidy(column), self.step)
        upright = Symbol("#step", self.step.shape.transposed)
        column = t.rename(column, self.step, t.Transpose(upright))
        return matrix_of(self.plain.tidy(column), upright)

    def _differential(self, term: Term) -> Term:
        return self._worked_out(self.differentials, Chain(term)).end

    def _worked_out(self, calculus: Calculus, prepared: Chain) -> Chain:
        chain = Chain(calculus.pending(prepared.start))
        chain.rows = [Row(row.reason, calculus.pending(row.term)) for row in prepared.rows]
        for _ in range(MOST_ROUNDS):
            bodies = [body for part in t.subterms(chain.end) if (body := calculus.body(part))]
            if not bodies and self._open(calculus, chain):
                continue
            if not bodies:
                chain.fold_linearity(after=len(prepared.rows), fewest=FEWEST_ROWS)
                return chain
            moves = {calculus.pending(body): self._move(calculus, body) for body in bodies}
            rule = min((move.rule for move in moves.values()), key=_lateness)
            chosen = {old: move.result for old, move in moves.items() if move.rule == rule}
            result = replaced(chain.end, chosen)
            if calculus is self.signs and calculus.enters and rule != LINEARITY[0]:
                result = self._with_linear_parts_done(result)
            result = self._rewritten(result)
            chain.rows.append(Row((rule,), self.plain.tidy(result)))
        raise Unsupported("the formula is nested too deeply")

    def _with_linear_parts_done(self, term: Term) -> Term:
        """The derivative of x + t d by t needs no line of its own."""
        bodies = filter(None, map(self.signs.body, t.subterms(term)))
        linear = [x for x in bodies if degree(x, self.variable) == 1 and not self.signs.hides(x)]
        return replaced(term, {self.signs.pending(x): self.signs.by_linearity(x) for x in linear})

    def _open(self, calculus: Calculus, chain: Chain) -> bool:
        """Add the step into a name that hides the variable, and say whether there was one."""
        return False

    def _rewritten(self, term: Term) -> Term:
        return cancelled(self.plain, term)

    def _move(self, calculus: Calculus, body: Term) -> Move:
        linear = self.plain.tidy(calculus.by_linearity(body))
        if linear != calculus.pending(self.plain.tidy(body)):
            return Move(LINEARITY[0] if calculus.varies(body) else "a constant", linear)
        if calculus.enters or not self._is_form(body):
            return calculus.move(body)
        gradient = self.algebra.tidy(self._coefficient(self._differential(body)))
        is_bare = not any(
            isinstance(part, t.Add) and mentions(part, self.variable) for part in t.subterms(body)
        )
        rule = (
            _FORMS
            if is_bare or degree(body, self.variable) == 1
            else "chain rule, through a quadratic form"
        )
        return Move(rule, shortest(self.algebra, gradient))

    def _is_form(self, body: Term) -> bool:
        monomial = self.plain.monomial(body)
        is_single = monomial.atom is not None or [type(base) for base, _ in monomial.scalars] == [
            t.Norm
        ]
        return is_single and degree(body, self.variable) <= 2

    def _finished(
        self, chain: Chain, simplest: Callable[[Algebra, Term], Term] = shortest
    ) -> Chain:
        if t.holds(chain.end, t.Delta):
            picked = expanded(self.algebra, chain.end, lambda part: t.holds(part, t.Delta))
            chain.add(shortest(self.algebra, picked), "Kronecker's delta leaves one term")
        gathered = self.algebra.tidy(without_indices(self.algebra, chain.end))
        if _sums_a_basis(gathered) and (whole := simplify(gathered, self.context)):
            gathered = gathered if _sums_a_basis(whole) else self.algebra.tidy(whole)
        if gathered != self.algebra.tidy(chain.end):
            chain.add(shortest(self.algebra, gathered), "write the sum in matrix form")
        match chain.end:
            case t.Negate(t.Add(parts)) if any(isinstance(part, t.Negate) for part in parts):
                signed = [self.plain.monomial(part).scaled(-1) for part in parts]
                chain.add(written_sum(positive_first(signed), chain.end.shape), *SIMPLIFYING)
        chain.use(self.context.facts, Algebra.tidy)
        informed = Algebra(self.context.facts)
        simple = simplest(informed, chain.end)
        is_factored = len(informed.summands(simple)) < len(informed.summands(chain.end))
        # The author's order is not upset for the sake of a sign.
        is_shorter = length(simple) < length(chain.end) - (not is_factored)
        if simplest is not shortest or (is_shorter and _letters(simple) <= _letters(chain.end)):
            chain.add(simple, *(FACTORING if is_factored else SIMPLIFYING))
        return chain


def _letters(term: Term) -> int:
    return 1 if isinstance(term, Symbol) else sum(map(_letters, t.children(term)))


def _sums_a_basis(term: Term) -> bool:
    sums = (part for part in t.subterms(term) if isinstance(part, t.SumOver))
    return any(isinstance(part, t.Basis) for total in sums for part in t.subterms(total))


def _lateness(rule: str) -> int:
    """Routine rules wait, so that each is applied once to everything that needs it."""
    return {LINEARITY[0]: 1, _FORMS: 2}.get(rule, 0)


def _transposes_in(term: Term) -> Term:
    match term:
        case t.Transpose(t.Add() as total) if not total.shape.is_vector:
            return t.map_children(total, t.Transpose)
    return term
