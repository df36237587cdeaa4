"""A step that only carries along what is not understood, such as a minimum over a named set."""

from __future__ import annotations

from symderive import terms as t
from symderive.documents.binding.contexts import Setting, reach
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Question, bound
from symderive.documents.binding.moments import is_moment
from symderive.documents.deciding.decide import prove
from symderive.documents.deciding.outcomes import Outcome
from symderive.latex.elaborate.clues import letters_in
from symderive.latex.elaborate.opaque import OPAQUE
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure
from symderive.latex.syntax.feasible import OPTIMA
from symderive.latex.syntax.names import head_of, unscripted
from symderive.latex.syntax.tree import Node

_VARYING = t.Derivative | t.Differential | t.VariableBinder


def carried(env: Environment, question: Question) -> Outcome | None:
    """A proof in which those parts are arbitrary functions. Nothing is refuted so."""
    parts = [*question.left.walk(), *question.right.walk()]
    # Among factors, words may be an operation, as in (a mod b).
    if any(one.kind == "words" for x in parts if x.kind == "product" for one in x.parts):
        return None
    scope, question = env.scope.copy(), question._replace(previous=(), aliases=())
    scope.opaque = True
    alone = read(scope, *question.chains)
    if isinstance(alone, Failure):
        return None
    obligation = bound(env, question, scope, alone)
    settings = [_everywhere(one, _bound_in(parts)) for one in obligation.settings]
    return (
        prove(obligation._replace(settings=tuple(filter(None, settings))))
        if all(settings)
        else None
    )


def _bound_in(parts: list[Node]) -> frozenset[str]:
    """The letters that a limit, an optimum, an integral or a mean may give other values."""
    scripted = (x for x in parts if x.kind == "sub" and unscripted(x)[0].text in ("lim", *OPTIMA))
    binding = [
        *(x.parts[1] for x in scripted),
        *(x.parts[0] for x in parts if x.kind in ("integral", "accent")),
    ]
    return frozenset().union(*map(letters_in, binding))


def _everywhere(setting: Setting, letters: frozenset[str]) -> Setting | None:
    """With only what holds for all values of the letters, since each is an operand's argument."""
    claim, context = setting.claim, setting.lean

    def is_free(*names: str) -> bool:
        return letters.isdisjoint(map(head_of, names))

    definitions = tuple(one for one in context.definitions if is_free(one.symbol.name))
    facts = tuple(one for one in context.facts if is_free(*reach([one.term], context.definitions)))
    for side in claim.sides:
        for part in t.subterms(t.unfold(side, definitions)):
            # The function may depend on more than its argument.
            if (isinstance(part, _VARYING) or is_moment(part)) and _is_opaque(part):
                return None
    if letters and any(one.kind == "model" for one in setting.sources):
        return None
    kept = t.Context(facts, definitions)
    return setting._replace(lean=kept, full=kept)


def _is_opaque(term: t.Term) -> bool:
    return any(isinstance(x, t.Call) and x.name.startswith(OPAQUE) for x in t.subterms(term))
