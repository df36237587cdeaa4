"""LaTeX strings to terms, for the Python API."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from symderive.documents.contexts import Read, as_definition, fact_of
from symderive.documents.knowledge import Knowledge
from symderive.documents.learning import chain_of
from symderive.documents.moments import randoms_of
from symderive.documents.outline import Sentence, outline
from symderive.documents.passages import Directive
from symderive.documents.preamble import obey
from symderive.documents.trees import mentions
from symderive.errors import SymderiveError
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure, Reading
from symderive.latex.elaborate.scope import ArrayCode
from symderive.latex.limits import deep_stack
from symderive.latex.syntax.parser import parse_text
from symderive.latex.syntax.tree import Node, Unreadable
from symderive.latex.tokens.lexer import tokenize
from symderive.terms import Context, Equation, ShapeError, Symbol, Term


@deep_stack()
def read_formulas(
    formulas: Sequence[str],
    declarations: Sequence[str] = (),
    known: Sequence[Symbol] = (),
    *,
    equal: bool = False,
    code: ArrayCode | None = None,
) -> tuple[tuple[Term, ...], Context]:
    """Each declaration is the text of a directive. With `equal`, the formulas share one shape.

    Raises ShapeError if no shapes fit, and SymderiveError for anything else that is unreadable.
    """
    knowledge = Knowledge()
    knowledge.scope.code = code
    for symbol in known:
        knowledge.scope.declare(_parsed(_written(symbol)), symbol.shape)
    for text in declarations:
        for part in outline([Directive(text, tokenize(text), 0)], text):
            if isinstance(part, Sentence) and (faults := obey(knowledge, part, models=False)):
                raise SymderiveError(
                    f"cannot read `{text}`: {faults[0].message.partition(': ')[2]}"
                )
    if knowledge.clouded:
        raise SymderiveError(f"cannot read what is assumed of {min(knowledge.clouded)}")
    nodes = [_parsed(formula) for formula in formulas]
    names = frozenset(knowledge.definitions).union(knowledge.about, *map(mentions, nodes))
    hypotheses = [*dict.fromkeys(knowledge.definitions.values()), *knowledge.said_about(names)]
    chains = [nodes] if equal and nodes else [[node] for node in nodes]
    chains += [chain for hypothesis in hypotheses for chain in chain_of(hypothesis)]
    if not chains:
        return (), Context()
    readings = read(knowledge.scope, *chains)
    if isinstance(readings, Failure):
        error = SymderiveError if readings.kind == "unreadable" else ShapeError
        raise error(f"cannot read `{' = '.join(formulas)}`: {readings.reason}")
    reading = _only(readings, formulas)
    rest = iter(reading.terms)
    terms = tuple(islice(rest, len(nodes)))
    said = [(one, tuple(islice(rest, sum(map(len, chain_of(one)))))) for one in hypotheses]
    return terms, _context(knowledge, reading, terms, said)


def _written(symbol: Symbol) -> str:
    return symbol.name.replace("#1", "i").replace("#2", "j")


def _parsed(formula: str) -> Node:
    try:
        return parse_text(formula.strip().strip("$"))
    except Unreadable as error:
        place = "" if error.offset is None else f" at column {error.offset + 1}"
        raise SymderiveError(f"cannot read `{formula}`{place}: {error}") from None


def _only(readings: list[Reading], formulas: Sequence[str]) -> Reading:
    """The best reading, unless another is as good. A Jacobian has a row for each output."""
    usual = [reading for reading in readings if reading.layout != "denominator"] or readings
    best = usual[0]
    rivals = [other for other in usual[1:] if other.cost <= best.cost and other.terms != best.terms]
    if rivals and (choices := set(best.choices) ^ set(rivals[0].choices)):
        raise SymderiveError(
            f"`{' = '.join(formulas)}` can be read in several ways ({'; '.join(sorted(choices))}); "
            "declare its symbols in `assume`"
        )
    return best


def _context(
    knowledge: Knowledge, reading: Reading, terms: Sequence[Term], said: Sequence[Read]
) -> Context:
    definitions, premises = [*reading.ties, *reading.conventions], []
    for hypothesis, sides in said:
        if hypothesis.kind == "definition" and (definition := as_definition(*sides)):
            definitions.append(definition)
        elif hypothesis.kind in ("definition", "premise"):
            premises.append(Equation(*sides))
    facts = [
        (h, f) for h, sides in said if sides and (f := fact_of(knowledge, h, sides, said, terms))
    ]
    chance = randoms_of(knowledge, terms, definitions, said)
    return Context(
        tuple(fact for hypothesis, fact in facts if hypothesis.kind != "denied"),
        tuple(definitions),
        tuple(premises),
        tuple(fact for hypothesis, fact in facts if hypothesis.kind == "denied"),
        chance.randoms,
        chance.independent,
        tuple(knowledge.size_orders.values()),
    )
