"""Which symbols of a claim are random, as the text states or as the step itself shows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.trees import mentions, shown
from symderive.latex.syntax.names import head_of
from symderive.terms import (
    ONE,
    Call,
    Covariance,
    Definition,
    Entry,
    Equation,
    Expectation,
    Identity,
    Ones,
    Product,
    Random,
    Symbol,
    Term,
    Unsupported,
    Zero,
    children,
    free_indices,
    free_names,
    free_symbols,
    subterms,
    unfold,
)


class Chance(NamedTuple):
    """`guessed` names a symbol that is taken as random or constant without the text's word."""

    randoms: tuple[Random, ...] = ()
    independent: tuple[tuple[str, str], ...] = ()
    moments: tuple[Term, ...] = ()
    assumes: tuple[str, ...] = ()
    guessed: str = ""
    premises: tuple[Equation, ...] = ()


def is_moment(term: Term) -> bool:
    return isinstance(term, Expectation | Covariance)


def randoms_of(
    env: Environment,
    terms: Sequence[Term],
    definitions: Sequence[Definition],
    said: Sequence[tuple[Hypothesis, tuple[Term, ...]]],
    given: frozenset[str] = frozenset(),
) -> Chance:
    """What is `given` is held fixed, though it may be random."""
    everything = [*terms, *(definition.value for definition in definitions)]
    if not any(is_moment(part) for term in everything for part in subterms(term)):
        return Chance()
    try:
        sides = [unfold(side, definitions) for side in terms]
    except Unsupported:
        sides = list(terms)
    averages = [part for side in sides for part in subterms(side) if is_moment(part)]
    symbols = {symbol.name: symbol for symbol in free_symbols(*sides) if symbol.name not in given}
    stated = _stated(env, symbols, said)
    outside = {name for side in sides for name in _outside(side)}
    unstated = [
        name
        for name in symbols
        if name not in stated and env.scope.constants.isdisjoint((name, head_of(name)))
    ]
    guessed = dict.fromkeys(name for name in unstated if may_be_random(env, name))
    for operand in (operand for average in averages for operand in children(average)):
        if stated.keys().isdisjoint(inside := free_names(operand)):
            candidates = [name for name in unstated if name in inside]
            hidden = [name for name in candidates if name not in outside]
            likeliest = _likeliest(env, [symbols[name] for name in hidden])
            guessed |= dict.fromkeys(likeliest or (candidates if len(inside) == 1 else ()))
    randoms = (*stated.values(), *(Random(symbols[name]) for name in guessed))
    names = {random.symbol.name for random in randoms}
    averaged = frozenset().union(*map(free_names, averages))
    fixed = [name for name in unstated if name in averaged and name not in names]
    calls = (part for one in averages for part in subterms(one) if isinstance(part, Call))
    functions = dict.fromkeys(call.name for call in calls if call.body is None)
    # Independent variables need not be so given a third.
    is_plain = all(env.binding(name).random is None for name in given)
    pairs = {
        pair: (strength, mark.text)
        for pair, (strength, mark) in env.independent.items()
        if is_plain and names.issuperset(pair) and env.reaches(mark.place, mark.extent)
    }
    independent = tuple(pair for pair in pairs if pairs[pair][0] == "independent")
    uncorrelated = [pair for pair in pairs if pair not in independent]
    clauses = {pairs[pair][1] for pair in independent} - {""}
    if len(clauses) > 1 and len(set().union(*independent)) > 2:
        # The kernel takes its pairs as jointly independent, which separate statements do not say.
        independent, uncorrelated = (), [*uncorrelated, *independent]
    return Chance(
        randoms,
        independent,
        tuple(term for r in randoms for term in (r.mean, r.covariance) if term is not None),
        tuple(f"{shown(name)} is not random" for name in (*fixed, *functions)),
        next(iter(guessed), "")
        or next((n for n in fixed if not (env.was_declared(n) or n in env.about)), ""),
        zero_covariances(randoms, uncorrelated),
    )


def may_be_random(env: Environment, name: str) -> bool:
    """Whether the text lets it depend on something random."""
    sources = env.scope.depends.get(name, frozenset())
    return sources is None or any(
        env.binding(key).random is not None
        for one in sources
        for key in (one, f"{head_of(one)}_{{#1}}")
    )


def zero_covariances(
    randoms: Sequence[Random], pairs: Iterable[tuple[str, str]]
) -> tuple[Equation, ...]:
    symbols = {random.symbol.name: random.symbol for random in randoms}
    covariances = [
        Covariance(symbols[one], symbols[other])
        for one, other in pairs
        if symbols[one].shape.columns == symbols[other].shape.columns
    ]
    return tuple(Equation(term, Zero(term.shape)) for term in covariances)


def _likeliest(env: Environment, symbols: Sequence[Symbol]) -> list[str]:
    """Beside a vector, a matrix is a coefficient; and a mean or a covariance is a parameter."""
    free = [one for one in symbols if not env.binding(one.name).is_parameter]
    vectors = [one for one in free if ONE in one.shape]
    has_vector = any(not one.shape.is_scalar for one in vectors)
    return [one.name for one in (vectors if has_vector else free or symbols)]


def _outside(term: Term) -> Iterator[str]:
    """The names that stand outside every expectation."""
    if isinstance(term, Symbol):
        yield term.name
    elif not is_moment(term):
        for child in term.arguments if isinstance(term, Call) else children(term):
            yield from _outside(child)


def _stated(
    env: Environment,
    symbols: dict[str, Symbol],
    said: Sequence[tuple[Hypothesis, tuple[Term, ...]]],
) -> dict[str, Random]:
    found = {
        name: Random(symbol, gaussian="gaussian" in how, iid="iid" in how)
        for name, symbol in symbols.items()
        if (how := env.binding(name).random) is not None
    }
    for hypothesis, terms in said:
        if hypothesis.kind not in ("mean", "covariance"):
            continue
        subject = terms[0]
        whole = subject.operand if isinstance(subject, Entry) else subject
        if not isinstance(whole, Symbol) or whole.name not in symbols:
            continue
        how = frozenset().union(
            *(env.binding(name).random or () for name in mentions(hypothesis.nodes[0]))
        )
        value: Term | None = terms[1] if len(terms) > 1 else Zero(whole.shape)
        if value is not None and whole is not subject and len(terms) > 1:
            value = _of_whole(hypothesis.kind, whole, value, "iid" in how)
        random = Random(
            whole, gaussian="gaussian" in how, iid="iid" in how and bool(whole.positions)
        )
        old = found.get(whole.name, random)
        random = random.changed(mean=old.mean, covariance=old.covariance)
        found[whole.name] = random if value is None else random.changed(**{hypothesis.kind: value})
    return found


def _of_whole(kind: str, vector: Symbol, value: Term, iid: bool) -> Term | None:
    """A vector's moment, from the one that all its entries share."""
    if free_indices(value) or not value.shape.is_scalar or not vector.shape.is_vector:
        return None
    if kind == "mean":
        return Product(value, Ones(vector.shape))
    return Product(value, Identity(vector.shape.rows)) if iid else None
