"""One question bound and decided, with no more of the text than it needs."""

from __future__ import annotations

from collections.abc import Sequence

from symderive.documents.binding.contexts import Setting, binds, reach
from symderive.documents.binding.entering import complex_among
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Obligation, Question, bare, bound, read_near
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.binding.moments import is_moment
from symderive.documents.binding.notation import is_about_chance
from symderive.documents.binding.recurrences import unrolled
from symderive.documents.deciding.carried import carried
from symderive.documents.deciding.complexes import over_complex_numbers
from symderive.documents.deciding.decide import evaluate, prove
from symderive.documents.deciding.outcomes import Outcome, unchecked
from symderive.documents.trees import Pair, conditions_in, is_instance, is_literal
from symderive.latex.elaborate.readings import Failure
from symderive.latex.print.printer import latex
from symderive.latex.syntax.chance import is_made_up
from symderive.latex.syntax.names import head_of, in_plain_font, spelt, stem
from symderive.latex.syntax.vocabulary import FUNCTION_LETTERS
from symderive.terms import Call, Relation, Term, size_letters, subterms

# A mean, a kernel and a loss are no more random than f is.
_FIXED_FUNCTIONS = FUNCTION_LETTERS | {"m", "k", "\\mu", "\\ell", "L"}


def examine(env: Environment, question: Question, *, refute: bool = True) -> Outcome:
    """Without `refute`, only a proof is sought."""
    outcome = _with_recurrences(env, question, refute)
    if outcome.accepted and (ended := _ended_cases(env, question, outcome)):
        is_tried = env.left_out.issuperset(one.place for one in ended)
        general = None if is_tried else examine(env.without(ended), question, refute=False)
        said = " = ".join(map(spelt, ended[0].nodes))
        said += f" is {ended[0].property}" * bool(ended[0].property)
        reason = f"it holds if {said}, which another section took; restate it if it holds here"
        return general if general and general.accepted else outcome.withheld("out-of-scope", reason)
    if outcome.accepted and outcome.setting and (call := _random_function(env, outcome.setting)):
        reason = f"it holds if {latex(call)} is not random; if so, declare its function constant"
        return outcome.withheld("guessed-random", reason)
    return outcome


def _ended_cases(env: Environment, question: Question, proof: Outcome) -> list[Hypothesis]:
    """A step that comes to numbers goes on with its example, in whatever section."""
    is_worked = is_instance(question.left) or is_instance(question.right)
    is_worked &= not (is_literal(question.right) and question.right.kind == "name")
    return [
        one
        for one in (proof.setting.sources if proof.setting else ())
        if one.special and not env.is_near(one.place) and one not in question.extra
        if not (is_worked and one.kind == "definition" and is_instance(one.nodes[1]))
    ]


def _random_function(env: Environment, setting: Setting) -> Call | None:
    """A value such as Y(1) or w(t), which is averaged although none of its arguments is random."""
    context = setting.full
    moments = (x for side in setting.claim.sides for x in subterms(side) if is_moment(x))
    for call in (x for moment in moments for x in subterms(moment) if isinstance(x, Call)):
        name = call.name.partition("(")[0]
        is_fixed = in_plain_font(head_of(name)) in _FIXED_FUNCTIONS or name in env.scope.constants
        is_letter = len(stem(name).removeprefix("\\")) == 1 or stem(name).startswith("\\")
        arguments = reach(call.arguments, context.definitions)
        varies = any(one.symbol.name in arguments for one in context.randoms) or any(
            env.binding(x).random is not None for x in arguments
        )
        is_symbol = name in arguments  # as Z_X is, which is only read as a function of X
        if call.body is None and is_letter and not (is_fixed or varies or is_symbol):
            return call
    return None


def _with_recurrences(env: Environment, question: Question, refute: bool) -> Outcome:
    sides = unrolled(env, question.left, question.right)
    if sides is None or question.relation is not Relation.EQUAL:
        return _examine(env, question, refute=refute)
    if (plain := _examine(env, question, refute=False)).accepted:
        return plain
    outcome = _examine(
        env, question._replace(left=sides[0], right=sides[1], previous=()), refute=refute
    )
    return _examine(env, question, refute=refute) if outcome.failure else outcome


def _examine(env: Environment, question: Question, *, refute: bool) -> Outcome:
    nodes = question.left, question.right
    if not (question.slack or is_about_chance(env, *nodes)):
        return _finished(*_plainly(env, question), refute)
    # Loaded only for such a step: most documents have none.
    from symderive.documents.binding.models import models_of
    from symderive.documents.deciding.chance import examine_chance

    if question.slack or is_made_up(question.right):
        return examine_chance(env, question, models_of(env, question), refute=refute)
    plain, unproved = _plainly(env, question)
    if plain.accepted or plain.judgement.code == "complex":
        return plain
    readings = models_of(env, question)
    outcome = examine_chance(env, question, readings, refute=False)
    if not refute or outcome.accepted:
        return outcome if outcome.accepted else plain
    plain = _finished(plain, unproved, refute)
    is_borrowed = not isinstance(readings, Failure) and any(one.borrowed for one in readings)
    if _is_whole(env, plain, nodes) and (plain.is_false and not is_borrowed or plain.accepted):
        return plain
    outcome = examine_chance(env, question, readings, refute=True)
    is_better = outcome.accepted or outcome.is_false or outcome.setting and not plain.accepted
    # That a plain reading cannot take mixed moments says less than why this one failed.
    is_better = is_better or plain.failure is not None
    is_misshapen = plain.failure is not None and plain.failure.kind != "unreadable"
    return outcome if is_better and (outcome.accepted or not is_misshapen) else plain


def _is_whole(env: Environment, plain: Outcome, nodes: Pair) -> bool:
    """Whether the plain reading has missed nothing: no function is arbitrary, and no law unused."""
    if plain.setting is None or plain.setting.reading.guesses or plain.gap:
        return False
    parts = [part for side in plain.setting.claim.sides for part in subterms(side)]
    is_named = any(env.said_of(x.symbol.name, "unread") for x in plain.setting.full.randoms)
    stated = env.said_about(x.symbol.name for x in plain.setting.full.randoms)
    is_unused = any(one.conditional and one not in plain.setting.sources for one in stated)
    randoms = plain.setting.full.randoms
    is_gaussian = randoms and all(x.gaussian and x.covariance for x in randoms)
    is_lawless = (
        not env.laws or is_gaussian and not conditions_in(*nodes, *(x.nodes[0] for x in env.laws))
    )
    if any(map(is_moment, parts)) and (is_named or is_unused or not is_lawless):
        return False
    return not any(isinstance(part, Call) and part.body is None for part in parts)


def _finished(outcome: Outcome, unproved: Obligation | None, refute: bool) -> Outcome:
    return evaluate(unproved) if unproved and refute else outcome


def _plainly(env: Environment, question: Question) -> tuple[Outcome, Obligation | None]:
    """Seeks a proof. If it finds none, the obligation is left to be evaluated."""
    scope, alone = read_near(env, question)
    name = complex_among(env, *question.names)
    if name and (proof := over_complex_numbers(env, question)):
        return proof, None
    if isinstance(alone, Failure):
        if alone.kind == "unreadable" and not name and (proof := carried(env, question)):
            return proof, None
        code = "unread-formula" if alone.kind == "unreadable" else "guessed-shape"
        return unchecked(code, alone.reason)._replace(failure=alone), None
    if name:
        real = f"if it is real, add `symderive: {name} real`"
        reason = f"{name} may be complex, and no proof for complex numbers was found; {real}"
        return unchecked("complex", reason), None
    if _averages(terms := alone[0].terms):
        sizes = (x for x in sorted(size_letters(*terms)) if env.binding(x).random is not None)
        if size := next(sizes, ""):
            reason = f"{size} is a size and is random, which is not read"
            return unchecked("unsupported", reason), None
    # Under a derivative or an expectation, a defined name is not just any symbol.
    is_plain = not any(binds(reading.terms) or _averages(reading.terms) for reading in alone)
    if is_plain and (outcome := prove(bare(env, question, alone))):
        return outcome, None
    obligation = bound(env, question, scope, alone)
    if outcome := prove(obligation):
        return outcome, None
    outcome = unchecked("no-proof", "no proof was found")
    return outcome._replace(setting=obligation.settings[0]), obligation


def _averages(terms: Sequence[Term]) -> bool:
    return any(is_moment(part) for term in terms for part in subterms(term))
