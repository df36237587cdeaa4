"""Integrals: the variable, the range that it runs over, and the integrand."""

from __future__ import annotations

from symderive import terms as t
from symderive.latex.elaborate.attempt import SCALAR_KIND, Attempt, Misfit, Value, outside
from symderive.latex.elaborate.binders import is_whole_space
from symderive.latex.elaborate.readings import GuessKind
from symderive.latex.syntax.names import is_capital, name_of, spelt, stem, whole_names
from symderive.latex.syntax.spaces import read_space
from symderive.latex.syntax.tree import Node, replaced
from symderive.latex.syntax.vocabulary import INDEX_LETTERS
from symderive.terms import Term

_FUNCTIONS = frozenset("fguvyFG")


def integral_of(at: Attempt, node: Node, wanted: str) -> Value:
    written, integrand, lower, upper = node.parts
    written = written.parts[0] if written.kind == "group" else written
    is_square = written.kind == "sup" and written.parts[1].text == "2"
    name = written.parts[0] if is_square else written
    is_between = upper.kind != "empty" and not _is_infinite(lower, upper)
    if is_between or is_square or upper.kind != "empty" and not at.clues.has("transposes"):
        at.value(name, SCALAR_KIND)
    body = at.value(integrand, wanted)
    variable = at.value(name)
    if not isinstance(variable.term, t.Symbol):
        raise outside(f"an integral over {spelt(written)}", written)
    if (is_between or is_square) and not variable.shape.is_scalar:
        raise Misfit(
            "an integral between limits is over a number, not {}", variable, excusable=True
        )
    at.varied[variable.term.name] = name
    limits = _limits(at, written, variable, lower, upper)
    note_hidden_meanings(at, variable.term, body.term)
    # A density is 0 wherever its variable cannot be.
    if limits is None and not t.holds(body.term, t.Call, t.GaussianDensity, t.Density):
        reason = f"the integral is read as over every real {spelt(written)}; write its limits"
        at.doubt(reason, GuessKind.NOTATION, variable.term.name)
    if not is_square:
        return Value(t.Integral(variable.term, body.term, limits), body.shape)
    square = t.Symbol(f"({spelt(written)})")
    inside = t.At(body.term, variable.term, t.Apply("sqrt", square))
    return Value(t.Integral(square, inside, limits), body.shape)


def as_integral(at: Attempt, moment: str, argument: Node) -> Value | None:
    """The mean or variance of a function of one number, whose density has a formula."""
    names = whole_names(argument)
    randoms = names & at.scope.supports.keys()
    is_nested = any(part.kind == "list" or part.text in ("E", "Var") for part in argument.walk())
    if len(randoms) != 1 or is_nested or any(map(is_capital, names - randoms)):
        return None
    (name,) = randoms
    point, density, *limits = at.scope.supports[name].parts
    at.presume(f"the density of {name} is the one last stated", GuessKind.NOTATION, name)
    # The point may have another meaning in the argument, as the t of E[exp(tT)] has.
    own = Node("name", "\\xi", (), argument.start, argument.end)
    subject = next(part for part in argument.walk() if name_of(part) == name)
    outer, at.calling = at.calling, [*at.calling, name]
    variable, height = at.value(own, SCALAR_KIND).term, at.value(replaced(density, {point: own}))
    lower, upper = (limit_of(at, end, own) for end in limits)
    at.calling = outer
    value = at.value(replaced(argument, {subject: own}), SCALAR_KIND)
    if not (isinstance(variable, t.Symbol) and value.shape == height.shape == t.SCALAR):
        raise outside("this moment of a number with a density", argument)

    def mean(term: Term) -> Term:
        return t.Integral(variable, t.Product(term, height.term), (lower, upper))

    first, two = mean(value.term), t.number(2)
    spread = t.subtract(mean(t.Power(value.term, two)), t.Power(first, two))
    return Value(first if moment == "E" else spread, t.SCALAR)


def note_hidden_meanings(at: Attempt, variable: t.Symbol, body: Term) -> None:
    """A bare f may be a function of the variable, and the n of cos nx a whole number."""
    waves = [p for p in t.subterms(body) if isinstance(p, t.Apply) and p.function in ("sin", "cos")]
    # The y of N(y | w, 1) is a value of its own variable.
    densities = [p for p in t.subterms(body) if isinstance(p, t.GaussianDensity | t.Density)]
    points = {name for one in densities for x in t.children(one)[:1] for name in t.free_names(x)}
    for name in sorted(t.free_names(body) - {variable.name} - at.scope.defined - points):
        if stem(name) in _FUNCTIONS and name not in at.scope.constants:
            reason = f"{name} is read as a constant, and may depend on {variable.name}"
            at.doubt(reason, GuessKind.DEPENDENCE, name)
        elif name in INDEX_LETTERS - {"t"} and any(name in t.free_names(one) for one in waves):
            reason = f"{name} is read as any number, and may be a whole one"
            at.doubt(reason, GuessKind.SCALAR_OR_OPERATOR, name)


def _is_infinite(*limits: Node) -> bool:
    return all(any(part.text == "inf" for part in limit.walk()) for limit in limits)


def _limits(
    at: Attempt, written: Node, variable: Value, lower: Node, upper: Node
) -> tuple[Term, Term] | None:
    if lower.kind == upper.kind == "empty":
        return None
    if upper.kind != "empty":
        return limit_of(at, lower, written), limit_of(at, upper, written)
    if (lower.kind, lower.text) == ("relation", "in") and lower.parts[0] == written:
        lower = lower.parts[1]
    if (space := read_space(lower)) is not None and is_whole_space(lower):
        at.same_shape(variable, Value(variable.term, space), "{} is not {}")
        return t.WHOLE_LINE
    # The 𝒳 of x and the Θ of θ are all that these can be. Any other set may be a part of that.
    if not name_of(lower) or lower.parts and lower != written:
        raise outside(f"an integral over {spelt(lower)}", lower)
    if stem(lower.text).lower() not in (stem(spelt(written)).lower(), "\\omega"):
        raise outside(f"an integral over the set {spelt(lower)}", lower)
    return None


def limit_of(at: Attempt, node: Node, variable: Node) -> Term:
    """A number or an infinity, which may be written `x = 0`."""
    if (node.kind, node.text) == ("relation", "=") and node.parts[0] == variable:
        node = node.parts[1]
    if (node.kind, node.text) == ("mark", "inf"):
        return t.Infinity()
    if node.kind == "negate" and node.parts[0].text == "inf":
        return t.Negate(t.Infinity())
    value = at.value(node, SCALAR_KIND)
    if not value.shape.is_scalar:
        raise Misfit("a limit is read for numbers, not for {}", value, excusable=True)
    return value.term
