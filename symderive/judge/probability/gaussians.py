"""Variables that are affine in Gaussian noise: their laws, marginal and conditional."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from symderive import terms as t
from symderive.judge.probability.model import Law, Model, parts_of, shown
from symderive.terms import Symbol, Term, Unsupported
from symderive.terms.probability import PLAIN_LAW, Assignment

_NOISE = ("epsilon", "\\eta", "\\xi")


def coefficient(term: Term, source: Symbol) -> Term:
    """Returns the matrix by which a column that is affine in `source` multiplies it."""

    def has(part: Term) -> bool:
        return source.name in t.free_names(part)

    match term:
        case _ if term.shape.columns != t.ONE:
            pass
        case _ if not has(term):
            return t.Zero(t.Shape(term.shape.rows, source.shape.rows))
        case Symbol():
            return t.Identity(source.shape.rows)
        case t.Add(parts):
            return t.add(*(coefficient(part, source) for part in parts if has(part)))
        case t.Negate(operand):
            return t.Negate(coefficient(operand, source))
        case t.Quotient(top, bottom) if bottom.shape.is_scalar and not has(bottom):
            return t.Quotient(coefficient(top, source), bottom)
        case t.Product(left, right) if not has(left) and right.shape.columns == t.ONE:
            return t.Product(left, coefficient(right, source))
        case t.Product(left, right) if not has(right) and right.shape.is_scalar:
            return t.Product(right, coefficient(left, source))
        case t.Product(left, right) if not has(right) and left.shape.is_scalar:
            return t.Product(right, coefficient(left, source))
        case t.Product(left, right) if not has(right) and term.shape.is_scalar:
            return t.Product(t.Transpose(right), coefficient(_transposed(left), source))
        case t.Transpose(operand):
            return coefficient(operand if operand.shape.is_scalar else _transposed(operand), source)
        case t.Inner(left, right) if left.shape.columns == t.ONE:
            return coefficient(t.Product(t.Transpose(left), right), source)
        case t.Blocks(rows):
            return t.Blocks(tuple((coefficient(row[0], source),) for row in rows))
        case t.Entry(operand, row, None):
            return t.Entry(coefficient(operand, source), row, None)
    raise Unsupported("a variable is not an affine function of the Gaussian ones")


def _transposed(row: Term) -> Term:
    match row:
        case t.Transpose(operand):
            return operand
        case t.Product(left, right):
            return t.Product(t.Transpose(right), t.Transpose(left))
        case t.Add() | t.Negate():
            return t.map_children(row, t.Transpose)
    raise Unsupported("a variable is not an affine function of the Gaussian ones")


class Gaussians:
    """The Gaussian laws of a model, given some assignments.

    Each variable becomes its mean plus a source of noise. A variable that is given together with
    all that it comes from is a constant. `unstated` is an independence that had to be supposed.
    """

    def __init__(self, model: Model, given: Sequence[Assignment]) -> None:
        self.model, self.unfolded = model, t.unfolding(model.context.definitions)
        self.laws: dict[str, Law] = {}
        for law in model.laws:
            if law.density.law == PLAIN_LAW:
                whole = self.unfolded(t.children(law.formula)[0]) if _is_gaussian(law) else None
                names = t.free_names(whole) if whole else {x[0] for x in law.density.targets}
                self.laws |= dict.fromkeys(names, law)
        self.given = {one.variable: one for one in given}
        self.values: dict[str, Term] = {}
        self.covariances: dict[tuple[Symbol, Symbol], Term] = {}
        self.roots: dict[str, Law | None] = {}
        self.facts: list[t.Fact] = []
        self.mirrored: list[t.Definition] = []
        self.assumes: dict[str, None] = {}
        self._open: set[str] = set()

    def conditioned(self, terms: Sequence[Term]) -> list[Term]:
        """Returns terms, affine in the sources, whose law is that of these given the rest."""
        found = [self._in_sources(term) for term in terms]
        for one in (x for x in self.given.values() if self._is_constant(x.variable)):
            is_used = any(one.variable in t.free_names(self.unfolded(term)) for term in terms)
            if one.variable in self.laws:
                self._value(Symbol(one.variable))  # for the independence that this takes
            elif not (is_used or self.model.is_background(one)):
                raise Unsupported(f"no Gaussian law is stated for {one.variable}")
        pending = [x for x in self.given.values() if not self._is_constant(x.variable)]
        observed = [self._in_sources(variable_of(x)) for x in pending]
        for place, one in enumerate(pending):
            seen = observed[place]
            surprise = t.Product(
                t.Inverse(self.covariance(seen, seen)), t.subtract(one.value, seen)
            )
            found, observed = (
                [t.add(x, t.Product(self.covariance(x, seen), surprise)) for x in group]
                for group in (found, observed)
            )
        return found

    def mean(self, term: Term) -> Term:
        sources = list(dict.fromkeys(source for source, _ in self.covariances))
        for source in sources:
            # A product of two sources is affine in each, but not in both.
            if not {x.name for x in sources}.isdisjoint(t.free_names(coefficient(term, source))):
                raise Unsupported("a variable is not an affine function of the Gaussian ones")
        return t.bind(term, sources, [t.Zero(source.shape) for source in sources])

    def covariance(self, left: Term, right: Term) -> Term:
        self.mean(left), self.mean(right)
        terms: list[Term] = [
            t.Product(t.Product(coefficient(left, a), spread), t.Transpose(coefficient(right, b)))
            for (a, b), spread in self.covariances.items()
            if a.name in t.free_names(left) and b.name in t.free_names(right)
        ]
        return t.add(*terms or [t.Zero(t.Shape(left.shape.rows, right.shape.rows))])

    @property
    def unstated(self) -> str:
        for (one, first), (other, second) in combinations(self.roots.items(), 2):
            if first is second or {one, other} <= self.given.keys():
                continue
            if self.model.separates(one, other, self.given):
                continue
            independence = f"{shown(one)} and {shown(other)} are independent"
            if sum(any(x in name for x in _NOISE) for name in (one, other)) != 1:
                return independence
            self.assumes[independence] = None
        return ""

    def _parents(self, name: str) -> set[str]:
        law = self.laws[name]
        names = {x.variable for x in law.density.given} | t.free_names(self.unfolded(law.formula))
        random = self.laws.keys() | self.model.randoms
        return {x for x in names & random if self.laws.get(x) is not law}

    def _is_constant(self, name: str) -> bool:
        if name not in self.given:
            return False
        own = self.unfolded(variable_of(self.given[name]))
        if not isinstance(own, Symbol) or own.name != name:
            return False
        if name not in self.laws:
            return True
        is_alone = sum(law is self.laws[name] for law in self.laws.values()) == 1
        return is_alone and all(map(self._is_constant, self._parents(name) - self._open))

    def _in_sources(self, term: Term) -> Term:
        term = self.unfolded(term)
        random = self.laws.keys() | self.model.randoms | self.given.keys()
        symbols = [x for x in t.free_symbols(term) if x.name in random]
        return t.bind(term, symbols, [self._value(symbol) for symbol in symbols])

    def _value(self, symbol: Symbol) -> Term:
        name = symbol.name
        if self._is_constant(name):
            if name in self.laws and not self._parents(name):
                self.roots[name] = self.laws[name]
            elif name in self.model.randoms and name not in self.laws:
                self.roots[name] = None
            return self.given[name].value
        if name not in self.values:
            if symbol.positions or name in self._open or name not in self.laws:
                raise Unsupported(f"no Gaussian law is stated for {name}")
            self._open.add(name)
            self._enter(name, self.laws[name])
            self._open.remove(name)
        return self.values[name]

    def _enter(self, name: str, law: Law) -> None:
        if not _is_gaussian(law):
            raise Unsupported(f"the law of {name} is not Gaussian")
        point, mean, spread = map(self.unfolded, t.children(law.formula))
        mean, spread = self._in_sources(mean), self._in_sources(spread)
        if any(source.name in t.free_names(spread) for source, _ in self.covariances):
            raise Unsupported(f"the covariance of {name} is itself random")
        parts = _column(point)
        means = _column(mean) if len(parts) > 1 else [mean]
        if isinstance(mean, t.Zero):
            means = [t.Zero(part.shape) for part in parts]
        grid = spread.rows if len(parts) > 1 and isinstance(spread, t.Blocks) else ((spread,),)
        symbols = [part for part in parts if isinstance(part, Symbol)]
        if not len(symbols) == len(parts) == len(means) == len(grid) == len(grid[0]):
            raise Unsupported(f"the moments of {name} are not partitioned as it is")
        sources = [Symbol(rf"\xi_{{{part.name}}}", part.shape) for part in symbols]
        for i, (part, source) in enumerate(zip(symbols, sources, strict=True)):
            self.values[part.name] = t.add(means[i], source)
            self.covariances |= {(source, other): grid[i][j] for j, other in enumerate(sources)}
            if isinstance(grid[i][i], Symbol):
                self.facts.append(t.Fact(grid[i][i], t.Property.POSITIVE_DEFINITE))
            self.mirrored += [
                t.Definition(below, t.Transpose(grid[j][i]))
                for j, below in enumerate(grid[i][:i])
                if isinstance(below, Symbol) and below.name not in t.free_names(grid[j][i])
            ]
        if parents := self._parents(name):
            listed = ", ".join(map(shown, sorted(parents)))
            self.assumes[f"{shown(name)} depends on the other variables through {listed} alone"] = (
                None
            )
        elif not law.density.given:
            self.roots[name] = law


def _is_gaussian(law: Law) -> bool:
    is_general = all(isinstance(x.value, Symbol) for x in law.density.given)
    if not (isinstance(law.formula, t.GaussianDensity) and law.normalised and is_general):
        return False
    targets = {x.name for one in law.density.targets for x in parts_of(Symbol, one.value)}
    is_plain = isinstance(law.formula.point, Symbol | t.Blocks)
    return is_plain and t.free_names(law.formula.point) == targets


def _column(term: Term) -> list[Term]:
    return [row[0] for row in term.rows] if isinstance(term, t.Blocks) else [term]


def variable_of(one: Assignment) -> Term:
    """Returns the variable itself. One that is a formula, as X - Y is, is its own value."""
    is_formula = (
        not isinstance(one.value, Symbol) and len(one.variable) > 1 and t.free_names(one.value)
    )
    if one.member:
        raise Unsupported("a member of a family is not conditioned on")
    return one.value if is_formula and _is_spelt(one) else Symbol(one.variable, one.value.shape)


def _is_spelt(one: Assignment) -> bool:
    return all(name.partition("_")[0] in one.variable for name in t.free_names(one.value))


def integrated(total: t.Total, fresh: Symbol) -> tuple[Term, t.Random | None]:
    """Returns the integral of a Gaussian density times a polynomial, or times another Gaussian.

    The first is an expectation over `fresh`, whose law is returned too.
    """
    variable, factors = total.variable, _scalar_factors(total.body)
    weight = next((x for x in factors if _is_density_of(x, variable)), None)
    if weight is None or variable.positions:
        raise Unsupported("this sum over all of a variable's values has no closed form")
    factors.remove(weight)
    _, mean, spread = t.children(weight)
    varying = [x for x in factors if variable.name in t.free_names(x)]
    steady = [x for x in factors if x not in varying] or [t.number(1)]
    match varying:
        case []:
            return t.product(*steady), None
        case [t.GaussianDensity(point, centre, noise)] if variable.name not in t.free_names(noise):
            slope = coefficient(t.subtract(point, centre), variable)
            wider = t.add(noise, t.Product(t.Product(slope, spread), t.Transpose(slope)))
            point, centre = (t.bind(part, [variable], [mean]) for part in (point, centre))
            result = t.GaussianDensity(point, centre, wider)
            return (result if steady == [t.number(1)] else t.product(*steady, result)), None
    value: Term = fresh
    if t.free_indices(weight) and variable.shape.is_scalar:
        # One standard variable serves every component of a mixture.
        value = t.add(mean, t.Product(t.Apply("sqrt", spread), fresh))
        mean, spread = t.number(0), t.number(1)
    rest = t.bind(t.product(*factors), [variable], [value])
    return t.Expectation(rest), t.Random(fresh, mean, spread, gaussian=True)


def inside_mixture(total: t.Total) -> Term | None:
    """Returns the body as one sum, if a factor of it is a sum of Gaussian densities."""
    factors = _scalar_factors(total.body)
    weights = [x for x in factors if any(_is_density_of(y, total.variable) for y in t.subterms(x))]
    match weights:
        case [t.SumOver(index)] if index in t.free_indices(total):
            return None
        case [t.Add() | t.SumOver() as mixture] if mixture.shape.is_scalar:
            factors.remove(mixture)
            return t.map_children(mixture, lambda part: t.product(part, *factors))
    return None


def _is_density_of(factor: Term, variable: Symbol) -> bool:
    if not isinstance(factor, t.GaussianDensity) or factor.point != variable:
        return False
    return variable.name not in t.free_names(factor.mean) | t.free_names(factor.covariance)


def _scalar_factors(term: Term) -> list[Term]:
    is_scaling = isinstance(term, t.Product) and any(x.shape.is_scalar for x in t.children(term))
    return [x for part in t.children(term) for x in _scalar_factors(part)] if is_scaling else [term]
