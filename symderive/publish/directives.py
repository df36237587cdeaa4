"""The comments that tell `check` all that was known when a step was judged."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from symderive import terms as t
from symderive.derive.naming import letters_for
from symderive.latex.print.printer import sentence
from symderive.latex.syntax.vocabulary import INDEX_LETTERS
from symderive.publish.notation import Notation, symbols_in
from symderive.terms.unify import resize


def directives_for(context: t.Context, shown: Iterable[t.Term], notation: Notation) -> list[str]:
    terms = [*shown, *terms_of(context)]
    letters = letters_for(sorted(t.size_letters(*terms)), terms)
    symbols = [resize(symbol, lambda size: size.replace(letters)) for symbol in symbols_in(terms)]
    shapes = ", ".join(f"${notation.membership(symbol)}$" for symbol in symbols)
    fixed = _constants(context, terms, notation)
    return ["reset", *filter(None, (shapes, fixed)), *_statements(context, terms, notation)]


def directives_beyond(
    known: t.Context, context: t.Context, shown: Sequence[t.Term], notation: Notation
) -> list[str]:
    """For a reader who already has `known`, from the text and the lines above."""
    news = t.Context(
        facts=tuple(fact for fact in context.facts if fact not in known.facts),
        definitions=tuple(one for one in context.definitions if one not in known.definitions),
        premises=tuple(one for one in context.premises if one not in known.premises),
        bounds=tuple(one for one in context.bounds if one not in known.bounds),
        curvatures=tuple(one for one in context.curvatures if one not in known.curvatures),
    )
    # The text's own functions are not restated, so that a change to one is seen.
    terms = [t.unfold(term) for term in shown]
    statements = [one for one in _statements(news, terms, notation) if "function" not in one]
    return [*filter(None, [_constants(context, terms, notation)]), *statements]


def _constants(context: t.Context, terms: list[t.Term], notation: Notation) -> str:
    return ", ".join(f"${notation.term(symbol)}$ is constant" for symbol in _fixed(context, terms))


def _fixed(context: t.Context, terms: list[t.Term]) -> list[t.Symbol]:
    """What a differential holds still, which its notation does not show."""
    found = [
        part for term in terms for part in t.subterms(term) if isinstance(part, t.Differential)
    ]
    moving = {variable.name for differential in found for variable in differential.variables}
    defined = {definition.symbol.name for definition in context.definitions} - moving
    chance = {random.symbol.name for random in context.randoms}
    opened = (t.unfold(differential, context.definitions) for differential in found)
    return [symbol for symbol in symbols_in(opened) if symbol.name not in moving | defined | chance]


def terms_of(context: t.Context) -> list[t.Term]:
    records = (*context.facts, *context.definitions, *context.premises, *context.randoms)
    records += (*context.bounds, *context.curvatures)
    return [value for record in records for value in record.values if isinstance(value, t.Term)]


def _statements(context: t.Context, terms: list[t.Term], notation: Notation) -> Iterator[str]:
    show = notation.term
    for order in context.size_orders:
        sign = ">" if order.strict else r"\ge"
        yield f"${order.larger} {sign} {order.smaller}$"
    for definition in context.definitions:
        yield f"${show(definition.symbol)} := {show(definition.value)}$"
    parts = [part for term in terms for part in t.subterms(term)]
    if any(isinstance(part, t.Basis) for part in parts):
        yield "$e_i$ is the standard basis vector"
    for index in sorted(frozenset().union(*map(t.free_indices, terms))):
        if index.name not in INDEX_LETTERS:
            yield rf"${index.name} = 1, 2, \dots$"
    calls = [part for part in parts if isinstance(part, t.Call)]
    for call in {call.name: call for call in calls}.values():
        if call.body is None:
            yield f"${call.name.partition('(')[0]}$ is a function"
        else:
            yield f"${show(call.changed(arguments=call.parameters))} := {show(call.body)}$"
    for fact in context.facts:
        yield sentence(fact, notation.style, "$")
    for curvature in context.curvatures:
        yield sentence(curvature, notation.style, "$")
    for random in context.randoms:
        yield _distribution(random, notation)
    named = {random.symbol.name: show(random.symbol) for random in context.randoms}
    for first, second in context.independent:
        yield f"${named.get(first, first)}$ and ${named.get(second, second)}$ are independent"
    supposed: list[t.Claim] = [*context.premises, *context.bounds]
    for premise in supposed:
        yield f"assume {sentence(premise, notation.style, '$')}"


def _distribution(random: t.Random, notation: Notation) -> str:
    name = notation.term(random.symbol)
    mean, spread = (moment and notation.term(moment) for moment in (random.mean, random.covariance))
    if random.gaussian and mean and spread:
        return rf"${name} \sim \mathcal{{N}}({mean}, {spread})$"
    moments = {rf"\mathbb{{E}}[{name}]": mean, rf"\operatorname{{Cov}}({name})": spread}
    stated = [f"${moment} = {value}$" for moment, value in moments.items() if value]
    return ", ".join([f"${name}$ random", *stated])
