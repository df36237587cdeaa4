"""Steps that hold "+ const": the derivatives of their sides must agree."""

from __future__ import annotations

from symderive.documents.contexts import Setting
from symderive.documents.gathering import Question, gather, read_near
from symderive.documents.knowledge import Knowledge
from symderive.documents.slips import slip_of
from symderive.documents.trial import Answer, examine
from symderive.judge.decide import is_proved, judge
from symderive.latex.elaborate.readings import Failure
from symderive.latex.print.printer import latex
from symderive.terms import Add, Derivative, Equation, Symbol, Term, free_names, free_symbols

_UNSAID = "the sides differ, and the text does not say what the constant may depend on"


def up_to_constant(known: Knowledge, question: Question, *, on_right: bool) -> Answer:
    """The constant is taken to be free of a symbol that all the terms beside it hold."""
    answer = examine(known, question, refute=False)
    scope, alone = read_near(known, question)
    if answer.accepted or isinstance(alone, Failure):
        return answer
    setting, *others = gather(known, question, scope, alone).settings
    if others or not setting.claim.left.shape.is_scalar:
        return answer.withheld(_UNSAID)
    defined = {definition.symbol.name for definition in setting.lean.definitions}
    beside = setting.claim.right if on_right else setting.claim.left
    variables = [symbol for symbol in _held_by_all(beside) if symbol.name not in defined]
    for variable in variables:
        if is_proved(slopes := _slopes(setting, variable), setting.lean):
            judgement = judge(slopes, setting.lean, teach=False)
            assumes = (*judgement.assumes, f"the constant does not depend on {latex(variable)}")
            return Answer(judgement.changed(assumes=assumes), setting)
    is_plain = len(variables) == 1 and isinstance(beside, Add)
    return (_slip(setting, variables[0]) if is_plain else None) or answer.withheld(_UNSAID)


def _held_by_all(side: Term) -> list[Symbol]:
    terms = side.terms if isinstance(side, Add) else (side,)
    symbols = (symbol for symbol in free_symbols(side) if not symbol.positions)
    return [symbol for symbol in symbols if all(symbol.name in free_names(t) for t in terms)]


def _slopes(setting: Setting, variable: Symbol) -> Equation:
    return Equation(*(Derivative(side, variable) for side in setting.claim.values))


def _slip(setting: Setting, variable: Symbol) -> Answer | None:
    """A wrong sign or number among the terms that vary."""
    slopes = _slopes(setting, variable)
    judgement = judge(slopes, setting.lean)
    repair = judgement.repair
    if repair is None or not isinstance(repair.term, Derivative):
        return None
    reason = f"the derivatives by {latex(variable)} differ, so no constant helps"
    mended = judgement.changed(
        reason=f"{judgement.reason}: {reason}", repair=repair.changed(term=repair.term.body)
    )
    answer = Answer(mended, setting, final=True)
    return answer if slip_of(answer) in ("sign", "number") else None
