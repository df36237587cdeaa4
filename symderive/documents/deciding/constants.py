"""Steps that hold "+ const": the derivatives of their sides must agree."""

from __future__ import annotations

from symderive.documents.binding.contexts import Setting
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Question, bound, read_near
from symderive.documents.deciding.attempts import examine
from symderive.documents.deciding.outcomes import Outcome
from symderive.judge.decide import is_proved, judge
from symderive.judge.verdicts import Verdict
from symderive.latex.elaborate.readings import Failure
from symderive.latex.print.printer import latex
from symderive.latex.syntax.names import name_of
from symderive.latex.syntax.tree import Node
from symderive.terms import Add, Derivative, Equation, Symbol, Term, free_names, free_symbols

_UNSAID = (
    "unstated-constant",
    "the sides differ, and the text does not say what the constant may depend on",
)


def up_to_constant(
    env: Environment, question: Question, by: Node | None, *, on_right: bool
) -> Outcome:
    """The constant is free of `by`, or else of a symbol that all the terms beside it hold."""
    outcome = examine(env, question, refute=False)
    scope, alone = read_near(env, question)
    if outcome.accepted or isinstance(alone, Failure):
        return outcome
    setting, *others = bound(env, question, scope, alone).settings
    if others or not setting.claim.left.shape.is_scalar:
        return outcome.withheld(*_UNSAID)
    defined = {definition.symbol.name for definition in setting.lean.definitions}
    beside = setting.claim.right if on_right else setting.claim.left
    named = [one for one in free_symbols(*setting.claim.sides) if by and one.name == name_of(by)]
    variables = named or [symbol for symbol in _held_by_all(beside) if symbol.name not in defined]
    for variable in variables:
        if is_proved(slopes := _slopes(setting, variable), setting.lean):
            judgement = judge(slopes, setting.lean, teach=False)
            assumes = (*judgement.assumes, f"the constant does not depend on {latex(variable)}")
            return Outcome(judgement.changed(assumes=assumes), setting)
    is_plain = len(variables) == 1 and (named or isinstance(beside, Add))
    slip = _slip(setting, variables[0], is_named=bool(named)) if is_plain else None
    return slip or outcome.withheld(*_UNSAID)


def _held_by_all(side: Term) -> list[Symbol]:
    terms = side.terms if isinstance(side, Add) else (side,)
    symbols = (symbol for symbol in free_symbols(side) if not symbol.positions)
    return [symbol for symbol in symbols if all(symbol.name in free_names(t) for t in terms)]


def _slopes(setting: Setting, variable: Symbol) -> Equation:
    return Equation(*(Derivative(side, variable) for side in setting.claim.sides))


def _slip(setting: Setting, variable: Symbol, *, is_named: bool) -> Outcome | None:
    """A variable that was only guessed is confirmed by a repair of the terms that vary."""
    judgement = judge(_slopes(setting, variable), setting.lean)
    found = judgement.repair
    repair = (
        found.changed(term=found.term.body)
        if found and isinstance(found.term, Derivative)
        else None
    )
    if judgement.verdict != Verdict.REFUTED or not (repair or is_named):
        return None
    reason = f"the derivatives by {latex(variable)} differ, so no constant helps"
    mended = judgement.changed(
        reason=f"{judgement.reason}: {reason}", repair=repair, remainder=None
    )
    return Outcome(mended, setting, final=True)
