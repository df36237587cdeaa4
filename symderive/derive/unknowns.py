"""What may be asked to vary: a symbol, an entry of one, or a square such as σ²."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from symderive import terms as t
from symderive.derive.equalities import plainly_assumed
from symderive.derive.lines import Worked
from symderive.errors import SymderiveError
from symderive.latex.print.printer import latex
from symderive.terms import Claim, Context, Equation, Fact, Property, Symbol, Term
from symderive.terms.unify import rebuilt


class Posed(NamedTuple):
    """What a derivation starts from. A task that has no objective has only `conditions`."""

    objective: Term | None
    conditions: tuple[Claim, ...]
    unknowns: tuple[Term, ...]
    context: Context

    @property
    def function(self) -> Term:
        assert self.objective is not None
        return self.objective

    @property
    def symbols(self) -> list[Symbol]:
        """The unknowns, for a task that cannot go by one entry."""
        definitions = self.context.definitions
        for unknown in self.unknowns:
            if not isinstance(unknown, Symbol):
                raise SymderiveError(f"the variable must be one whole symbol, not {latex(unknown)}")
            parts = (x for term in self.terms for x in t.subterms(t.unfold(term, definitions)))
            others = [x for x in parts if isinstance(x, Symbol) and x.name == unknown.name]
            if other := next((one for one in others if one != unknown), None):
                raise SymderiveError(
                    f"the formula holds {latex(other)} beside {latex(unknown)}, so only its first "
                    "derivative can be worked out"
                )
        return list(map(t.varied_symbol, self.unknowns))

    @property
    def equations(self) -> list[Equation]:
        equations = [one for one in self.conditions if isinstance(one, Equation)]
        if len(equations) < len(self.conditions):
            raise SymderiveError("only equations can be solved, and no inequality")
        return equations

    @property
    def terms(self) -> list[Term]:
        sides = [side for one in self.conditions for side in one.sides]
        return [self.objective, *sides] if self.objective else sides


def by_symbols(work: Callable[[Posed], Worked], posed: Posed) -> Worked:
    """Do the work with each square among the unknowns as a positive symbol of its own."""
    unknowns, context = posed.unknowns, posed.context
    roots = [root for unknown in unknowns if (root := _root_of(unknown))]
    _require_present([_root_of(one) or one for one in unknowns], posed.terms, context)
    if not roots:
        return plainly_assumed(work(posed))
    squares = {root: Symbol(f"{root.name}^{{2}}") for root in roots}
    signed = {fact.term for fact in context.facts if fact.property == Property.POSITIVE}
    facts = [fact for fact in context.facts if fact.term not in squares]
    facts += [Fact(square, Property.POSITIVE) for square in squares.values()]

    def squared(term: Term) -> Term:
        return _in_squares(term, squares, signed)

    changed = context.changed(
        facts=tuple(dict.fromkeys(fact.changed(term=squared(fact.term)) for fact in facts)),
        definitions=tuple(one.changed(value=squared(one.value)) for one in context.definitions),
        premises=tuple(one.mapped(squared) for one in context.premises),
    )
    objective = posed.objective and squared(posed.objective)
    conditions = tuple(claim.mapped(squared) for claim in posed.conditions)
    worked = work(Posed(objective, conditions, tuple(map(squared, unknowns)), changed))
    return _in_roots(plainly_assumed(worked), {square: root for root, square in squares.items()})


def _root_of(unknown: Term) -> Symbol | None:
    match unknown:
        case t.Power(Symbol() as root, two) if root.shape.is_scalar and t.rational(two) == 2:
            return None if "^" in root.name or root.positions else root
    return None


def _require_present(unknowns: Sequence[Term], terms: Sequence[Term], context: Context) -> None:
    found = t.free_symbols(*terms, *(t.unfold(term, context.definitions) for term in terms))
    for unknown in unknowns:
        symbol = unknown.operand if isinstance(unknown, t.Entry) else unknown
        if not isinstance(symbol, Symbol):
            raise SymderiveError(f"the variable must be one whole symbol, not {latex(unknown)}")
        if symbol.name not in (other.name for other in found):
            names = ", ".join(map(latex, found)) or "none"
            raise SymderiveError(
                f"{symbol.name} does not occur in the formula, whose symbols are {names}"
            )


def _in_squares(term: Term, squares: dict[Symbol, Symbol], signed: set[Term]) -> Term:
    base, power = (term.base, t.rational(term.exponent)) if isinstance(term, t.Power) else (term, 1)
    if not isinstance(base, Symbol) or base not in squares or power is None:
        if isinstance(term, t.Call) and term.body is not None:
            return _call_in_squares(term, squares, signed)
        return t.map_children(term, lambda part: _in_squares(part, squares, signed))
    if power % 2 and base not in signed:
        raise SymderiveError(f"{base.name} is a function of its square only if it is positive")
    return squares[base] if power == 2 else t.Power(squares[base], t.number(Fraction(power, 2)))


def _call_in_squares(call: t.Call, squares: dict[Symbol, Symbol], signed: set[Term]) -> Term:
    """A function that is written f(σ²) keeps its name. Any other function of σ is opened."""
    name, parameters, arguments = call.name, list(call.parameters), []
    for place, (own, given) in enumerate(zip(call.parameters, call.arguments, strict=True)):
        if own not in squares:
            arguments.append(_in_squares(given, squares, signed))
        elif own == given and (square := f"#{place + 1}^{{2}}") in name:
            name, parameters[place] = name.replace(square, f"#{place + 1}"), squares[own]
            arguments.append(squares[own])
        else:
            return _in_squares(t.unfold(call), squares, signed)
    body = call.body and _in_squares(call.body, squares, signed)
    return t.Call(name, tuple(arguments), tuple(parameters), body, call.returns)


def _in_roots(worked: Worked, roots: dict[Symbol, Symbol]) -> Worked:
    """The lines keep the symbol, and show its powers as σ⁴. The results are in σ again."""

    def raised(term: Term) -> Term:
        match term:
            case t.Power(Symbol() as square, by) if square in roots and (power := t.rational(by)):
                root = roots[square]
                return root if 2 * power == 1 else t.Power(root, t.number(2 * power))
            case t.Apply("sqrt", Symbol() as square) if square in roots:
                return roots[square]
        return term

    def restored(term: Term) -> Term:
        is_square = isinstance(term, Symbol) and term in roots
        return t.Power(roots[term], t.number(2)) if isinstance(term, Symbol) and is_square else term

    lines = tuple(
        rebuilt(line, raised).changed(claim=line.claim, context=line.context)
        for line in worked.lines
    )
    results = tuple(rebuilt(rebuilt(value, raised), restored) for value in worked.results)
    return worked.changed(lines=lines, results=results)
