"""A claim over joint densities that have no formula, with independences and stated moments."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from symderive import terms as t
from symderive.judge.probability import families
from symderive.judge.probability.averaging import MOMENTS, Averaging, exceeds_order, stated_moments
from symderive.judge.probability.model import (
    Law,
    Model,
    Moment,
    Query,
    Way,
    parts_of,
    rewritten,
    shown,
)
from symderive.judge.probability.slack import varying_part, without_slack
from symderive.terms import Claim, Density, Symbol, Term, Unsupported
from symderive.terms.probability import (
    PLAIN_LAW,
    Assignment,
    Separation,
    StatedMoments,
    density,
    family_of,
    is_parameter,
)
from symderive.terms.unify import has_unknown, resize

POSITIVE = "each density is positive"
_NUMBERED = re.compile(r"(.+)_\{(\d)\}")
_BINDERS = (t.Derivative, t.Differential, t.Optimum, t.Integral, t.At)
# For each variable, all the values that it takes.
Values = dict[str, list[Term]]


def abstract_ways(query: Query, model: Model) -> Iterator[Way]:
    """Yields the claim as written, and then with the values that it lists as the only ones."""
    sides = query.claim.sides
    binders = [part for side in sides for part in t.subterms(side) if isinstance(part, _BINDERS)]
    if any(t.holds(one, Density, *MOMENTS) for one in binders):
        return
    if not any(t.holds(side, Density, *MOMENTS) for side in sides):
        return
    explicit = {x.density.variables[0] for x in model.laws if not families.point_of(x.formula)}
    totals = () if all(t.holds(side, Density) for side in sides) else parts_of(t.Total, *sides)
    if any(x.over in explicit and isinstance(x.body, Density) for x in totals):
        return  # that a density sums to 1 is no proof that its formula does
    sides, model, families_doubt = _with_plain_members(sides, model)
    averaging = Averaging(sides, model)
    summed = [averaging.of(side) for side in sides]
    summed, counts = _counted(summed)
    moments = _reached(stated_moments(model), summed)
    if moments and not isinstance(query.claim, t.Equation):
        raise Unsupported("a table with stated moments may have negative weights")
    binary = _binary(model, moments)
    densities = parts_of(Density, *summed)
    separations = _separations(model, densities)
    is_named = {law.density.variables[0] for law in model.laws if families.point_of(law.formula)}
    beyond = [x.symbol.name for x in moments if x.symbol.name in is_named]
    beyond = [name for name in beyond if exceeds_order(sides, moments, name)]
    doubt = (
        families_doubt
        or (beyond and f"it may rest on more of the law of {shown(beyond[0])} than is read")
        or (
            averaging.guessed and f"the text does not say that {shown(averaging.guessed)} is random"
        )
        or (averaging.hidden and "the text does not say how the symbols depend on the subscripts")
        or overlap_in(parts_of(Density, *sides))
        or overlap_in(densities)
        or "the text gives the density no formula" * states_a_law(query)
    )
    variables = {name for one in densities for name in one.variables}
    if any(t.holds(side, Density, *MOMENTS) for x in model.context.bounds for side in x.sides):
        doubt = doubt or "an earlier bound on the distribution could not be used"
    context = model.context.changed(
        definitions=(),
        randoms=(),
        premises=tuple(x for x in model.context.premises if is_apart(x, variables)),
        facts=tuple(x for x in model.context.facts if not t.holds(x.term, Density, *MOMENTS)),
        bounds=tuple(x for x in model.context.bounds if is_apart(x, variables)),
        separations=separations,
        moments=moments,
        counts=counts,
    )
    assumes = [*averaging.assumes, *[POSITIVE] * any(t.holds(x, Density) for x in sides)]
    assumes += [f"{shown(name)} takes the values that its index does" for name, _ in counts]
    way = Way((), context, tuple(assumes), doubt or "", generic=not (separations or moments))
    way = way._replace(unused=_unused(model, sides, densities, moments))
    if any(family_of(part) for side in summed for part in t.subterms(side)):
        return
    yield without_slack(way._replace(equations=(_exhausted(query.claim, summed, binary),)), query)
    merged = _as_values(summed)
    listed = {name: found for name, found in _listed(merged).items() if name not in binary}
    if listed:
        unstated = f"{shown(min(listed))} takes no other values than those written"
        way = way._replace(equations=(_exhausted(query.claim, merged, binary | listed),))
        way = way._replace(
            assumes=(*assumes, unstated), unstated="" if model.exhaustive else unstated
        )
        yield without_slack(way, query)


def states_a_law(query: Query) -> bool:
    """Whether the claim may give a density a formula, which no arbitrary table would have.

    So it does if some symbol that is no variable stands on one side only, as a weight may.
    """
    sides = [varying_part(side, query) if query.slack else side for side in query.claim.sides]
    densities = parts_of(Density, *sides)
    if not any(one.count for one in densities):
        return False
    points = {x.lower() for one in densities for x in (*one.variables, *t.free_names(one))}
    is_lonely = any(
        x.lower() not in points for x in t.free_names(sides[0]) ^ t.free_names(sides[1])
    )
    is_bare = any(not t.holds(side, Density, *MOMENTS) and t.free_names(side) for side in sides)
    return is_lonely or is_bare or any(t.holds(side, t.GaussianDensity) for side in sides)


def is_apart(premise: Claim, variables: set[str]) -> bool:
    """Whether an equation says nothing of the distribution."""
    return all(
        not t.holds(side, Density, *MOMENTS) and variables.isdisjoint(t.free_names(side))
        for side in premise.sides
    )


def _with_plain_members(
    sides: Sequence[Term], model: Model
) -> tuple[tuple[Term, Term], Model, str]:
    """x_1 and x_{t-1} are variables of their own, and so is x_i where nothing sums over i."""
    binders = {part.values[0].name for side in sides for part in parts_of(t.Binder, side)}
    renamed: set[str] = set()

    def name_at(name: str, member: tuple[t.Position, ...]) -> tuple[str, tuple[t.Position, ...]]:
        indices = [x.variable if isinstance(x, t.Shifted) else x for x in member]
        bound = [x for x in indices if isinstance(x, t.Index) and x.name in binders]
        if len(bound) == len(member) and tuple(indices) == member or "#" not in name:
            return name, member
        for number, (index, place) in enumerate(zip(indices, member, strict=True), 1):
            text = index.name if isinstance(index, t.Index) else str(index)
            shift = f"{place.by:+}" if isinstance(place, t.Shifted) else ""
            name = name.replace(f"#{number}", text + shift)
        renamed.add(name)
        return name, tuple(bound)

    def plain(term: Term) -> Term:
        if isinstance(term, Symbol) and not any(x.name in binders for x in t.free_indices(term)):
            return Symbol(name_at(term.name, term.positions)[0], term.shape)
        if isinstance(term, t.Total):
            uses = (x for one in parts_of(Density, term.body) for x in one.assignments)
            return term.changed(over=next((x[0] for x in uses if x[1] == term.variable), term.over))
        if not isinstance(term, Density) or not term.variables:
            return term
        names, members = zip(*map(name_at, term.variables, term.members), strict=True)
        return term.changed(variables=names, members=members)

    is_indexed = any(
        isinstance(x, t.IndexValue) for one in parts_of(Density, *sides) for x in one.points
    )
    if is_indexed or not any(
        symbol.positions for side in sides for symbol in parts_of(Symbol, side)
    ):
        return (sides[0], sides[1]), model, ""
    left, right = (rewritten(side, plain) for side in sides)
    random = {name for name in renamed for old in model.randoms if old.partition("#")[0] in name}
    model = mapped(model, partial(rewritten, change=plain))
    doubt = "what is said of a whole family is not applied to each member" * bool(
        renamed and (model.iid or model.laws or model.moments or model.separations)
    )
    return (left, right), model._replace(randoms=model.randoms | random), doubt


def mapped(model: Model, change: Callable[[Any], Any]) -> Model:
    laws = (Law(change(x.density), change(x.formula), x.normalised) for x in model.laws)
    moments = (
        Moment(change(symbol), tuple(map(change, given)), *(x and change(x) for x in values))
        for symbol, given, *values in model.moments
    )
    return model._replace(laws=tuple(laws), moments=tuple(moments))


def _counted(sides: list[Term]) -> tuple[list[Term], tuple[tuple[str, t.Size], ...]]:
    """A variable whose value is an index takes the values of that index, and no others."""
    summed = {one.index for side in sides for one in parts_of(t.SumOver, side)}
    classes = {
        one.variable
        for side in sides
        for total in parts_of(t.SumOver, side)
        for one in _factor_targets(total.body)
        if one.member == (total.index,) and total.index.name != "n"
        if _has_plain_company(one.variable, total.body)
    }

    listed: dict[str, Symbol] = {}

    def indexed(one: Assignment) -> Assignment:
        """In p(x | C_k) and in p(Y = y_j), the index picks a value."""
        if one.variable in classes and len(one.member) == 1:
            place = one.member[0]
        elif isinstance(one.value, Symbol) and len(one.value.positions) == 1 and not one.member:
            place = one.value.positions[0]
            listed[one.variable] = one.value
        else:
            return one
        spare = t.Index("", t.ONE)
        return Assignment(one.variable, t.move_indices(t.IndexValue(spare), {spare: place}))

    def with_values(term: Term) -> Term:
        if not isinstance(term, Density):
            return term
        return density(term.law, *(tuple(map(indexed, x)) for x in (term.targets, term.given)))

    sides = [rewritten(side, with_values) for side in sides]
    pairs = [x for one in parts_of(Density, *sides) for x in one.assignments]
    indices = [(x.variable, x.value.index) for x in pairs if isinstance(x.value, t.IndexValue)]
    counts = {name: index.size for name, index in sorted(indices, key=lambda x: x[1] in summed)}

    def over_counts(term: Term) -> Term:
        if not isinstance(term, t.Total) or term.over not in counts:
            return term
        index = t.fresh_index(t.Index(term.variable.name, counts[term.over]), term.body)
        place = t.IndexValue(index)
        body = rewritten(
            term.body, lambda x: t.rename(x, term.variable, place) if isinstance(x, Density) else x
        )
        # Outside a density, X is the x_i that the index picks.
        value = listed[term.over].changed(positions=(index,)) if term.over in listed else place
        return t.SumOver(index, t.rename(body, term.variable, value))

    # Unless shapes tie them, two indices have been given sizes of their own.
    sizes = {index.size: counts[name] for name, index in indices if has_unknown(index.size)}
    sides = [resize(rewritten(x, over_counts), lambda size: sizes.get(size, size)) for x in sides]
    if any(sizes.get(index.size, index.size) != counts[name] for name, index in indices):
        raise Unsupported("two indices with different ranges pick the values of one variable")
    return sides, tuple(sorted(counts.items(), key=lambda item: item[0]))


def _factor_targets(body: Term) -> list[Assignment]:
    return [x for one in t.factors_of(body) if isinstance(one, Density) for x in one.targets]


def _has_plain_company(variable: str, body: Term) -> bool:
    """Classes share one observation, which members of a sample do not. Events are classes too."""
    uses = [one.assignments for one in parts_of(Density, body) if variable in one.variables]
    is_class = re.match(r"(?:\\mathcal\{)?[ABCEH]|\\omega", variable) is not None
    return is_class or any(not x.member for assignments in uses for x in assignments[:1])


def _reached(moments: Sequence[StatedMoments], sides: Sequence[Term]) -> tuple[StatedMoments, ...]:
    names = {
        name for one in parts_of(Density, *sides) if one.law == PLAIN_LAW for name in one.variables
    }
    for _ in moments:
        names |= {x.name for one in moments if one.symbol.name in names for x in one.given}
    kept = tuple(one for one in moments if one.symbol.name in names)
    stated = {x.name: x.shape for one in kept for x in (one.symbol, *one.given)}
    shapes = [(x.over, x.variable.shape) for x in parts_of(t.Total, *sides)]
    shapes += [(x[0], x[1].shape) for one in parts_of(Density, *sides) for x in one.assignments]
    if any(stated.get(name, shape) != shape for name, shape in shapes):
        raise Unsupported("a variable has another shape than its stated moments")
    if any(x.positions for one in kept for x in (one.symbol, *one.given)):
        raise Unsupported("the moments of a family are not used under a sum over it")
    return kept


def _binary(model: Model, moments: Sequence[StatedMoments]) -> Values:
    pairs = {t.Property.BINARY: (1, 0), t.Property.SIGN: (1, -1)}
    found: Values = {
        name: [t.number(value) for value in pairs[fact.property]]
        for fact in model.context.facts
        if isinstance(fact.term, Symbol) and fact.property in pairs and fact.term.shape.is_scalar
        for name in (fact.term.name, fact.term.name.upper())
    }
    return {name: x for name, x in found.items() if all(one.symbol.name != name for one in moments)}


def _listed(sides: Sequence[Term]) -> Values:
    found: dict[str, dict[Term, None]] = {}
    for one in parts_of(Density, *sides):
        for variable, value, _ in one.assignments:
            if (number := t.rational(value)) is not None:
                found.setdefault(variable, {})[t.number(number)] = None
    return {name: list(values) for name, values in found.items() if len(values) > 1}


def _as_values(sides: Sequence[Term]) -> list[Term]:
    """H_0 and H_1, which no density has together, as the values of one variable."""
    densities = parts_of(Density, *sides)
    heads = [[m[1] for x in one.variables if (m := _NUMBERED.fullmatch(x))] for one in densities]
    apart = {head for own in heads for head in own}
    apart -= {head for own in heads for head in own if own.count(head) > 1}
    apart -= {m[1] for x in parts_of(t.Total, *sides) if (m := _NUMBERED.fullmatch(x.over))}

    def valued(one: Assignment) -> Assignment:
        found = _NUMBERED.fullmatch(one.variable)
        is_own = one.value == t.number(1) or getattr(one.value, "name", "") == one.variable
        is_class = found and found[1] in apart and is_own
        return Assignment(found[1] + "_{k}", t.number(int(found[2]))) if found and is_class else one

    def changed(term: Term) -> Term:
        if not isinstance(term, Density):
            return term
        return density(term.law, *(tuple(map(valued, x)) for x in (term.targets, term.given)))

    return [rewritten(side, changed) for side in sides]


def _exhausted(claim: Claim, sides: Sequence[Term], values: Values) -> Claim:
    """The last value of each variable is what its others leave."""

    def joint(law: str, cell: tuple[Assignment, ...]) -> Term:
        for place, one in enumerate(cell):
            *others, last = values.get(one.variable, [None])
            if last is not None and t.rational(one.value) == t.rational(last):
                rest = cell[:place] + cell[place + 1 :]
                taken = (joint(law, (*rest, one._replace(value=x))) for x in others if x)
                return t.subtract(joint(law, rest), t.add(*taken))
        return density(law, cell) if cell else t.number(1)

    def expanded(term: Term) -> Term:
        if isinstance(term, t.Total) and term.over in values:
            return t.add(*(t.rename(term.body, term.variable, x) for x in values[term.over]))
        return term

    def changed(term: Term) -> Term:
        if not isinstance(term, Density) or values.keys().isdisjoint(term.variables):
            return term
        return t.Quotient(joint(term.law, term.assignments), joint(term.law, term.given))

    left, right = (rewritten(rewritten(side, expanded), changed) for side in sides)
    return claim.changed(left=left, right=right)


def _separations(model: Model, densities: Sequence[Density]) -> tuple[Separation, ...]:
    """What is independent stays so at each value of a parameter, such as a θ that has no law."""
    named = {name for one in densities for name in one.variables}
    random = model.randoms.union(x.variable for one in densities for x in one.targets)
    parameters = {name for name in named - random if is_parameter(name)}
    found: dict[Separation, None] = {}
    for one in model.separations:
        left, right = one.left & named, one.right & named - one.left
        if left and right:
            cut = one.changed(left=left, right=right)
            found[cut] = found[cut.changed(given=one.given | (parameters - left - right))] = None
    return tuple(found)


def _unused(
    model: Model, sides: Sequence[Term], densities: Sequence[Density], used: Sequence[StatedMoments]
) -> str:
    """Says what the text states of the variables, and this way leaves aside."""
    variables = {name for one in densities for name in one.variables}
    has_moments_only = not any(one.count for one in parts_of(Density, *sides))
    fitted = {one.symbol.name for one in used} if has_moments_only else set()
    for law in model.laws:
        if any(x.variable in variables - fitted for x in law.density.targets):
            return (
                f"the text gives {shown(law.density.variables[0])} a law, which could not be used"
            )
    for definition in model.context.definitions:
        is_whole = (
            isinstance(definition.value, t.Blocks) and definition.symbol.name in model.distributed
        )
        if definition.symbol.name in variables or is_whole:
            return f"the text gives {shown(definition.symbol.name)} a formula, which was not used"
    spelt = {x.lower() for x in variables}
    for premise in model.context.premises:
        about = {x for one in parts_of(Density, *premise.sides) for x in one.variables}
        about |= t.free_names(t.add(*premise.sides))
        if not is_apart(premise, variables) and not spelt.isdisjoint(x.lower() for x in about):
            return "an earlier equation about the distribution could not be used"
    return ""


def overlap_in(densities: Sequence[Density]) -> str:
    """Says which two variables may be one, or one a part of the other."""
    names = sorted({name for one in densities for name in one.variables})
    for name in names:
        points = (x.value for one in densities for x in one.assignments if x.variable == name)
        values = [x for x in points if t.free_names(x)]
        is_member = {
            bool(t.free_indices(x)) or "_{i}" in repr(x) or "_{n}" in repr(x) for x in values
        }
        if len(is_member) > 1:
            return f"one value of {shown(name)} may stand for another, which has an index"

    def letter(name: str) -> str:
        return re.sub(
            r"\\(?:begin\{\w+\}|math\w+|boldsymbol|hat|tilde|bar)|[{} ]|[_^'].*", "", name
        )

    def is_whole(name: str) -> bool:
        return "_" not in name and "^" not in name or ":" in name or "," in name or "dots" in name

    for one in names:
        for other in names:
            is_kin = one != other and letter(one).lower() == letter(other).lower()
            is_mixed = "#" in one and "#" not in other
            together = any({one, other} <= {*x.variables} for x in densities)
            if is_kin and (
                is_mixed or is_whole(one) and (not together or not is_whole(other) or "_" in one)
            ):
                return f"{shown(other)} may be {shown(one)}, or a part of it"
    return ""


def independently(way: Way) -> Way:
    """Returns the way with all its variables independent of each other."""
    sides = way.equations[0].sides
    names = frozenset(name for one in parts_of(Density, *sides) for name in one.variables)
    laws = sorted({one.law for one in parts_of(Density, *sides)})
    apart = [Separation(law, frozenset([x]), names - {x}) for law in laws for x in sorted(names)]
    kept = tuple(one for one in way.context.moments if not one.given)
    return way._replace(context=way.context.changed(separations=tuple(apart), moments=kept))
