"""LaTeX strings to terms, for the Python API."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from symderive.documents.binding.bounds import bounds_of, curvatures_of
from symderive.documents.binding.contexts import as_definition, fact_of
from symderive.documents.binding.directives import obey
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.binding.moments import is_moment, randoms_of
from symderive.documents.outline.builder import outline
from symderive.documents.passages import Directive
from symderive.documents.trees import mentions
from symderive.errors import SymderiveError
from symderive.judge.decide import judge
from symderive.judge.verdicts import Verdict
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import OF_STRUCTURE, Failure, GuessKind, Reading
from symderive.latex.elaborate.scope import ArrayCode
from symderive.latex.limits import deep_stack
from symderive.latex.syntax.parser import parse_text
from symderive.latex.syntax.tree import Node, Unreadable
from symderive.latex.tokens.lexer import tokenize
from symderive.terms import (
    Context,
    Equation,
    Relation,
    ShapeError,
    Symbol,
    Term,
    Unsupported,
    claim_of,
    subterms,
)


@deep_stack()
def read_formulas(
    formulas: Sequence[str],
    declarations: Sequence[str] = (),
    known: Sequence[Symbol] = (),
    *,
    equal: bool = False,
    relation: Relation = Relation.EQUAL,
    code: ArrayCode | None = None,
) -> tuple[tuple[Term, ...], Context]:
    """Each declaration is the text of a directive. With `equal`, the formulas share one shape.

    Raises ShapeError if no shapes fit, and SymderiveError for anything else that is unreadable.
    """
    env = _declared(declarations, known, code)
    nodes = [_parsed(formula) for formula in formulas]
    names = frozenset(env.definitions).union(env.about, *map(mentions, nodes))
    hypotheses = [*dict.fromkeys(env.definitions.values()), *env.said_about(names)]
    chains = [nodes] if equal and nodes else [[node] for node in nodes]
    chains += [chain for hypothesis in hypotheses for chain in hypothesis.chains()]
    if not chains:
        return (), Context()
    readings = read(env.scope, *chains)
    if isinstance(readings, Failure):
        error = SymderiveError if readings.kind == "unreadable" else ShapeError
        raise error(f"cannot read `{' = '.join(formulas)}`: {readings.reason}")
    best, *rivals = _usual(readings, formulas)
    terms, context = _bound(env, best, len(nodes), hypotheses)
    if guess := next((one for one in best.guesses if one.kind in OF_STRUCTURE), None):
        raise Unsupported(guess.message)
    if equal and len(terms) == 2 and (rivals or best.guesses):
        others = [_bound(env, reading, 2, hypotheses) for reading in rivals]
        _require_one_verdict(best, relation, [(terms, context), *others])
    return terms, context


def shaped_among(symbols: Sequence[Symbol], declarations: Sequence[str]) -> set[str]:
    """The names of those symbols whose shapes the declarations state."""
    scope = _declared(declarations, (), None).scope
    return {symbol.name for symbol in symbols if scope.is_declared(_parsed(_written(symbol)))}


@deep_stack()
def _declared(
    declarations: Sequence[str], known: Sequence[Symbol], code: ArrayCode | None
) -> Environment:
    env = Environment()
    env.scope.code = code
    for symbol in known:
        env.scope.declare(_parsed(_written(symbol)), symbol.shape)
    for text in declarations:
        for part in outline([Directive(text, tokenize(text), 0)], text).sentences():
            if faults := obey(env, part, models=False):
                raise SymderiveError(
                    f"cannot read `{text}`: {faults[0].message.partition(': ')[2]}"
                )
    if unread := [name for name, binding in env.bindings.items() if binding.unreadable]:
        raise SymderiveError(f"cannot read what is assumed of {min(unread)}")
    return env


def _require_one_verdict(
    best: Reading, relation: Relation, claims: Sequence[tuple[Sequence[Term], Context]]
) -> None:
    """A guess must not refute a claim, nor a choice among readings decide it."""
    stated = ((claim_of(left, relation, right), context) for (left, right), context in claims)
    verdicts = (judge(claim, context, teach=False).verdict for claim, context in stated)
    is_false, *others = (verdict is Verdict.REFUTED for verdict in verdicts)
    # In a string, a standard name means the standard thing.
    guesses = [one for one in best.guesses if one.kind is not GuessKind.NOTATION]
    if is_false and guesses:
        raise Unsupported(guesses[0].message)
    if any(other != is_false for other in others):
        raise Unsupported("it can be read in several ways, and they disagree; declare its symbols")


def _written(symbol: Symbol) -> str:
    return symbol.name.replace("#1", "i").replace("#2", "j")


def _parsed(formula: str) -> Node:
    try:
        return parse_text(formula.strip().strip("$"))
    except Unreadable as error:
        place = "" if error.offset is None else f" at column {error.offset + 1}"
        raise SymderiveError(f"cannot read `{formula}`{place}: {error}") from None


def _usual(readings: list[Reading], formulas: Sequence[str]) -> list[Reading]:
    """The likely readings, unless two are equally so. A Jacobian has a row for each output."""
    usual = [reading for reading in readings if reading.layout != "denominator"] or readings
    best = usual[0]
    rivals = [other for other in usual[1:] if other.cost <= best.cost and other.terms != best.terms]
    if rivals and (choices := set(best.choices) ^ set(rivals[0].choices)):
        raise SymderiveError(
            f"`{' = '.join(formulas)}` can be read in several ways ({'; '.join(sorted(choices))}); "
            "declare its symbols in `assume`"
        )
    return usual


def _bound(
    env: Environment, reading: Reading, count: int, hypotheses: Sequence[Hypothesis]
) -> tuple[tuple[Term, ...], Context]:
    """The first `count` terms of the reading are the formulas, and the rest their hypotheses."""
    rest = iter(reading.terms)
    terms = tuple(islice(rest, count))
    said = [(one, tuple(islice(rest, sum(map(len, one.chains()))))) for one in hypotheses]
    definitions, premises = [*reading.ties, *reading.conventions], list(reading.premises)
    # A model with noise holds its left side fixed, except under an expectation.
    averages = any(is_moment(part) for term in terms for part in subterms(term))
    for hypothesis, sides in said:
        defines = hypothesis.kind == "definition" or (hypothesis.kind == "model" and averages)
        if defines and (definition := as_definition(*sides)):
            definitions.append(definition)
        elif hypothesis.kind in ("definition", "premise"):
            premises.append(Equation(*sides))
    facts = [(h, f) for h, sides in said if sides and (f := fact_of(env, h, sides, said, terms))]
    chance = randoms_of(env, terms, definitions, said)
    bounds = [bound for _, bound in bounds_of(said)]
    if None in bounds:
        raise SymderiveError(
            "between matrices, write \\succeq or \\preceq for the order that is meant"
        )
    return terms, Context(
        (*reading.facts, *(fact for hypothesis, fact in facts if hypothesis.kind != "denied")),
        tuple(definitions),
        tuple(premises),
        tuple(fact for hypothesis, fact in facts if hypothesis.kind == "denied"),
        chance.randoms,
        chance.independent,
        tuple(env.size_orders.values()),
        bounds=tuple(filter(None, bounds)),
        curvatures=tuple(one for _, one in curvatures_of(said, reading.terms)),
    )
