"""The ways in which a claim about probability can be restated, the most general first."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations

from symderive import terms as t
from symderive.evaluate.degrees import Degrees
from symderive.judge.probability import families
from symderive.judge.probability.abstract import (
    POSITIVE,
    abstract_ways,
    mapped,
    overlap_in,
    states_a_law,
)
from symderive.judge.probability.averaging import MOMENTS
from symderive.judge.probability.formulas import Formulas
from symderive.judge.probability.gaussians import variable_of
from symderive.judge.probability.model import Model, Query, Way, parts_of, rewritten, shown
from symderive.judge.probability.slack import without_slack
from symderive.judge.probability.variables import Naming
from symderive.judge.probability.weights import as_averages
from symderive.terms import Claim, Density, Equation, Symbol, Term, Unsupported
from symderive.terms.probability import PLAIN_LAW, family_of

_PARAMETERS = ("the means differ", "the covariances differ")


def ways_of(query: Query, model: Model, obstacles: list[str]) -> Iterator[Way]:
    """Why a way is closed is added to `obstacles`."""
    query, model, weights = as_averages(query, model)
    naming = Naming(query, model)
    makers: tuple[Callable[[Query, Model], Iterator[Way]], ...] = (
        abstract_ways,
        partial(_by_formulas, closed=False),
        partial(_by_formulas, closed=True),
        _by_both_values,
        _of_one_member,
        _by_moments,
    )
    for make in makers:
        try:
            for way in make(naming.query, naming.model):
                doubt = way.doubt or "a law is guessed from a weight" * bool(weights)
                yield way._replace(assumes=(*weights, *naming.assumes, *way.assumes), doubt=doubt)
        except Unsupported as error:
            obstacles.append(str(error))


def _law_claimed(query: Query) -> tuple[Density, Term] | None:
    """Returns the sides of a claim that a variable has one of the named distributions."""
    for left, right in (query.claim.sides, query.claim.sides[::-1]):
        is_law = isinstance(left, Density) and left.count == 1 and not query.slack
        is_law &= isinstance(query.claim, Equation)
        if is_law and isinstance(left, Density) and families.point_of(right) == left.points[0]:
            return left, right
    return None


def _by_formulas(query: Query, model: Model, *, closed: bool) -> Iterator[Way]:
    formulas, written = Formulas(model, closed=closed), query.claim
    claim = written.mapped(formulas.of)
    if closed and not formulas.used:
        return
    is_solved = not any(t.holds(side, Density, t.Total, *MOMENTS) for side in written.sides)
    if closed and (is_solved or not any(t.holds(side, Density) for side in written.sides)):
        return
    left_over = len(formulas.unknown)
    stated: list[Claim] = [*model.context.premises, *model.context.bounds]
    known: list[Claim] = []
    for premise in stated:
        with suppress(Unsupported):
            known.append(premise.mapped(lambda side: _written_out(formulas.of(side))))
    is_unused = len(known) < len(stated)
    law = _law_claimed(query)
    if law and not closed and formulas.used and isinstance(law[0].points[0], Symbol):
        # Two densities that are proportional are equal.
        query = query._replace(slack="factor", varying=t.free_names(law[0].points[0]))
    context = model.context.changed(
        facts=(
            *(
                x
                for x in model.context.facts
                if _is_plain(t.unfold(x.term, model.context.definitions))
            ),
            *dict.fromkeys(formulas.facts),
        ),
        bounds=tuple(x for x in known if not isinstance(x, Equation)),
        definitions=tuple(dict.fromkeys(formulas.definitions)),
        premises=tuple(x for x in known if isinstance(x, Equation)),
        randoms=tuple(formulas.randoms),
        independent=(),
    )
    assumes = (*formulas.assumes, *[POSITIVE] * bool(left_over))
    way = Way((claim.mapped(_written_out),), context, assumes, unstated=formulas.unstated)
    way = without_slack(way, query) if query.slack else _by_parameters(way, claim)
    doubt = way.doubt or _unknown_in(way, formulas, query)
    if left_over and not isinstance(written, Equation):
        unbounded = "a probability is at most 1, which was not used"
        way, doubt = way._replace(unused=unbounded), doubt or unbounded * (not context.bounds)
    is_free = not (left_over and (model.separations or model.laws))
    doubt = doubt or "an earlier equation about the distribution could not be used" * is_unused
    yield way._replace(doubt=doubt, generic=not doubt and is_free or not _opaque_in(way))


def _by_both_values(query: Query, model: Model) -> Iterator[Way]:
    """A claim about p(y), where the laws give p(y = 0) and p(y = 1), is one about each."""
    targets = [x for one in parts_of(Density, *query.claim.sides) for x in one.targets]
    stated = [x for law in model.laws for x in law.density.targets]
    for name, value, member in dict.fromkeys(targets):
        values = {t.rational(x.value) for x in stated if x.variable == name}
        is_free = all(name in t.free_names(side) for side in query.claim.sides)
        if values != {0, 1} or value != Symbol(name) or member or query.slack or not is_free:
            continue
        # The sides so made agree for every number y just if they do at 0 and at 1.
        weights = t.subtract(t.number(1), value), value
        left, right = (
            t.add(
                *(
                    t.Product(x, t.bind(side, [Symbol(name)], [t.number(k)]))
                    for k, x in enumerate(weights)
                )
            )
            for side in query.claim.sides
        )
        both = Query(query.claim.changed(left=left, right=right))
        for way in (
            _by_formulas(both, model, closed=False) if isinstance(both.claim, Equation) else ()
        ):
            yield way._replace(assumes=(*way.assumes, f"{shown(name)} is 0 or 1"))
        return


def _of_one_member(query: Query, model: Model) -> Iterator[Way]:
    """Where only y_i, x_i and the like occur, each is a variable with a closed form of its own."""
    context = model.context
    terms = [*query.claim.sides, *(x for law in model.laws for x in (law.density, law.formula))]
    terms += [x for one in context.definitions for x in (one.symbol, one.value)]
    places = {x.positions for x in parts_of(Symbol, *terms) if x.positions}
    if len(places) != 1 or any(t.holds(x, t.Binder, t.Entry, *MOMENTS) for x in terms):
        return

    def plain(term: Term) -> Term:
        if isinstance(term, Density):
            return term.changed(members=((),) * len(term.members))
        return term.changed(positions=()) if isinstance(term, Symbol) else term

    each = partial(rewritten, change=plain)
    definitions = (
        t.Definition(x.symbol.changed(positions=()), each(x.value)) for x in context.definitions
    )
    facts = tuple(x.changed(term=each(x.term)) for x in context.facts)
    context = context.changed(definitions=tuple(definitions), facts=facts, premises=(), bounds=())
    unused = "an earlier equation about the distribution could not be used"
    unused *= bool(model.context.premises or model.context.bounds)
    model = mapped(model, each)._replace(context=context)
    for way in _by_formulas(query._replace(claim=query.claim.mapped(each)), model, closed=True):
        yield way._replace(doubt=way.doubt or unused)


def _is_plain(term: Term) -> bool:
    """No point is drawn for a covariance in blocks. What is true of a definite one is so of any."""
    return not (t.holds(term, Density, t.Total, *MOMENTS) or isinstance(term, t.Blocks))


def _written_out(term: Term) -> Term:
    return rewritten(term, families.written_out)


def _by_parameters(way: Way, claim: Claim) -> Way:
    """Two Gaussian densities of one variable are equal just if their parameters are."""
    left, right = claim.sides
    if not (isinstance(left, t.GaussianDensity) and isinstance(right, t.GaussianDensity)):
        return way
    pairs = (left.mean, right.mean), (left.covariance, right.covariance)
    is_variable = not any(left.point in t.subterms(side) for pair in pairs for side in pair)
    if (
        left.point != right.point
        or not isinstance(claim, Equation)
        or not is_variable
        or not t.free_names(left.point)
    ):
        return way
    return way._replace(equations=tuple(Equation(*pair) for pair in pairs), topics=_PARAMETERS)


def _opaque_in(way: Way) -> list[str]:
    sides = [side for equation in way.equations for side in equation.sides]
    names = [x.name for x in parts_of(t.Call, *sides)] + [x.name for x in parts_of(Symbol, *sides)]
    return [name for name in names if name.startswith(families.OPAQUE)]


def _unknown_in(way: Way, formulas: Formulas, query: Query) -> str:
    """Arbitrary functions give a true counterexample only if nothing is known of any of them."""
    model, unknown = formulas.model, formulas.unknown
    variables = {name for one in parts_of(Density, *query.claim.sides) for name in one.variables}
    defined = [x.symbol.name for x in model.context.definitions if x.symbol.name in variables]
    if defined and not formulas.closed:
        return f"the text gives {shown(defined[0])} a formula, which was not used"
    known = [side for x in (*way.context.premises, *way.context.bounds) for side in x.sides]
    is_bounded = any(x.name.startswith("P(") for x in parts_of(Symbol, *known))
    is_open = _opaque_in(way) or any(not t.free_names(one) for one in unknown)
    if unknown and is_open and states_a_law(query) and not is_bounded:
        return "the text gives the density no formula"
    lawful = {name for law in model.laws for name in law.density.variables}
    is_mixed = any(not lawful.isdisjoint(one.variables) for one in unknown)
    names = _opaque_in(way)
    has_chances = any(not t.free_names(one) for one in unknown)
    if names and (is_mixed or not unknown or way.context.premises) or has_chances and is_mixed:
        subject = f"${names[0].removeprefix(families.OPAQUE)}$" if names else "a probability"
        return f"no formula was found for {subject.replace('#', 'x_')}"
    values = {(x.variable, x.value) for one in unknown for x in one.assignments}
    numbered = [variable for variable, value in values if t.rational(value) is not None]
    if len(numbered) > len({*numbered}):
        return "the values that it lists may be all that there are"
    return overlap_in(unknown) if names or has_chances else ""


def _by_moments(query: Query, model: Model) -> Iterator[Way]:
    """Plain moments, and the law of a Gaussian sum, from the means and covariances of families."""
    claim, law = query.claim, _law_claimed(query)
    equations, topics = list[Claim]([claim]), tuple[str, ...]()
    if law and isinstance(named := law[1], t.GaussianDensity) and not law[0].given:
        own = t.unfold(variable_of(law[0].targets[0]), model.context.definitions)
        equations = [Equation(t.Expectation(own), named.mean)]
        equations, topics = (
            [*equations, Equation(t.Covariance(own, own), named.covariance)],
            _PARAMETERS,
        )
    sides = [t.unfold(side, model.context.definitions) for x in equations for side in x.sides]
    if query.slack or any(t.holds(side, Density, t.Total) for side in sides):
        return
    randoms = {random.symbol.name: random for random in model.context.randoms}
    named_laws: set[str] = set()
    for one in model.laws:
        point = families.point_of(one.formula)
        if not isinstance(point, Symbol) or one.density.law != PLAIN_LAW or not one.normalised:
            continue
        inside = {x.variable for x in one.density.given} | t.free_names(one.formula) - {point.name}
        if not inside.isdisjoint(model.distributed | model.randoms):
            raise Unsupported(f"the law of {point.name} depends on something random")
        mean, second, *_ = families.raw_moments(one.formula)
        spread = t.subtract(second, t.Product(mean, t.Transpose(mean)))
        if isinstance(one.formula, t.GaussianDensity):
            mean, spread = one.formula.mean, one.formula.covariance
        is_iid = point.name in model.iid and bool(point.positions)
        randoms[point.name] = t.Random(point, mean, spread, not family_of(one.formula), is_iid)
        named_laws.add(point.name)
    moments = [part for side in sides for part in t.subterms(side) if isinstance(part, MOMENTS)]
    used = [x for x in randoms.values() if any(x.symbol.name in t.free_names(m) for m in moments)]
    names = [random.symbol.name for random in used]
    if named_laws.isdisjoint(names):
        return
    if not (model.randoms - {*names}).isdisjoint(x for m in moments for x in t.free_names(m)):
        raise Unsupported("a moment holds a random symbol that has no law")
    pairs = list(combinations(names, 2))
    apart = [pair for pair in pairs if topics or model.separates(*pair)]
    unstated = [
        f"{shown(a)} and {shown(b)} are independent" for a, b in apart if not model.separates(a, b)
    ]
    if topics:
        if not all(x.gaussian for x in used) or Degrees(dict.fromkeys(names, 1)).of(own) > 1:
            raise Unsupported("a variable is not an affine function of the Gaussian ones")
        loose = [x.symbol.name for x in used if x.symbol.positions and not x.iid]
        unstated += [f"the {shown(name)} are independent" for name in loose]
        used = [x.changed(iid=bool(x.symbol.positions)) for x in used]
    skewed = {x.symbol.name: 1.0 for x in used if not x.gaussian and x.symbol.name in named_laws}
    is_beyond = any(Degrees(skewed).of(moment) > 2 for moment in moments)
    doubt = "it may rest on more of a law than its mean and variance" * is_beyond
    is_beyond |= not isinstance(claim, Equation)
    doubt = doubt or "a bound may rest on more of a law than its mean and variance" * is_beyond
    if not doubt and len(apart) < len(pairs) or any(x.symbol.positions and not x.iid for x in used):
        doubt = "the variables may be meant to be independent"
    context = model.context.changed(randoms=tuple(used), independent=tuple(apart))
    unproved = unstated[0] if unstated else ""
    yield Way(tuple(equations), context, (), doubt, unproved, not is_beyond, topics)
