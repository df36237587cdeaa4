"""A derivation, written by hand or worked out, with a verdict on every line."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any, Self

from symderive import terms as t
from symderive.api.derivation_text import derivation_text
from symderive.api.problems import Reader
from symderive.api.relations import last_claim, relation_named, stated_by
from symderive.bridge import to_sympy
from symderive.derive.conditions import with_conditions
from symderive.derive.lines import FAILED, Line, Prose, Worked
from symderive.derive.naming import with_named_sizes
from symderive.derive.opening import without_names
from symderive.derive.writer import Writer, supposing
from symderive.errors import SymderiveError
from symderive.judge.decide import is_proved
from symderive.latex.print.printer import latex, prose, sentence
from symderive.publish.typeset import latex_of, markdown_of
from symderive.report.describe import describe_judgement
from symderive.report.steps import Step
from symderive.terms import Claim, Context, Equation, Relation, Term, claim_of

_NOT_IN_SYMPY = (t.Expectation, t.Covariance, t.Optimum)


class Derivation:
    """Lines of mathematics, each judged as it is added.

    Expressions are SymPy or LaTeX. An equation is `sympy.Eq`, a pair, or LaTeX with one `=`.
    An inequality is SymPy's, a triple such as (left, "<=", right), or LaTeX with one such sign.
    A wrong line is recorded, not raised: see `failures`. Each method returns the derivation.
    """

    def __init__(self, start: Any = None, *, assume: Any = ()) -> None:
        self._reader = reader_for(assume)
        self._solved = Worked((), Context(), ())
        self._writer = Writer(self._reader.context)
        self._givens: list[Claim] = []
        self._opening: Term | None = None
        if start is not None:
            self.start(start)

    def start(self, expression: Any) -> Self:
        """Open a new chain of equal expressions."""
        self._opening = self._reader.expression(expression)
        return self

    def equals(self, expression: Any, reason: str = "") -> Self:
        """The next link of the chain."""
        return self._link(Relation.EQUAL, expression, reason)

    def then(self, relation: str, expression: Any, reason: str = "") -> Self:
        """The next link of the chain, by "<=" or any other relation that `verify` takes."""
        return self._link(relation_named(relation), expression, reason)

    def _link(self, relation: Relation, expression: Any, reason: str) -> Self:
        if self._opening is None and not self._writer.lines:
            method = "equals" if relation is Relation.EQUAL else "then"
            raise SymderiveError(f"{method} continues a chain: begin one with start(expression)")
        left = self._last_expression()
        right = self._reader.expression(expression, like=left)
        claim = claim_of(self._reader.updated(left), relation, right)
        is_link = self._opening is None and self._writer.lines[-1].kind in ("identity", "link")
        self._prepare(depth=3).judged(
            "link" if is_link else "identity", claim, _words(reason), self._givens
        )
        return self

    def define(self, name: Any, value: Any, reason: str = "") -> Self:
        """Let a symbol stand for an expression in all later lines, under derivatives too."""
        symbol, term = self._reader.definition(name, value)
        self._prepare().definition(symbol, term, _words(reason))
        self._reader.learn(self._writer.context)
        return self

    def given(self, equation: Any, reason: str = "") -> Self:
        """An equation or inequality that is imposed, not claimed. Later lines may use it."""
        premise = self._reader.claim(equation)
        self._prepare().premise(premise, _words(reason))
        self._givens.append(premise)
        return self

    def implies(self, equation: Any, reason: str = "") -> Self:
        """An equation or inequality that follows from the one before."""
        if not self._writer.lines:
            raise SymderiveError("implies follows an equation: state one with given(equation)")
        claim = self._reader.claim(equation)
        writer, before = self._prepare(), self._last_claim()
        # Judged from the line before alone if it can be, so that one slip is blamed once.
        alone = supposing(writer.context, [before])
        others = [] if is_proved(claim, alone) else [e for e in self._givens if e != before]
        writer.consequence(claim, _words(reason), [*others, before])
        return self

    def say(self, text: str) -> Self:
        """Prose, with `$…$` around mathematics: before the next line, or else as the conclusion."""
        self._writer.say(text)
        return self

    @property
    def worked(self) -> Worked:
        """The derivation as terms, for typesetting."""
        lines, solved = self._writer.lines, self._solved
        if len(lines) == len(solved.lines):
            return solved.changed(conclusion=self._writer.lead)
        grown = self._writer.worked([lines[-1].claim.right])
        added = Writer(grown.context, lines[len(solved.lines) :]).worked([]).assumes
        own = stated_by(lines) - {*grown.context.premises, *grown.context.bounds}
        own |= {line.claim for line in solved.lines}
        assumes = dict.fromkeys(item for item in solved.assumes + added if item not in own)
        return with_conditions(grown.changed(assumes=tuple(assumes), inferred=solved.inferred))

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(map(_step, self._writer.lines))

    @property
    def failures(self) -> tuple[Step, ...]:
        """The steps that are refuted, ill-shaped, or true only under an unstated condition."""
        return tuple(step for step in self.steps if step.verdict in FAILED)

    @property
    def assumes(self) -> tuple[str, ...]:
        return tuple(map(sentence, self.worked.assumes))

    @property
    def shapes(self) -> dict[str, str]:
        """The shape of each symbol that was not declared, as it was inferred from its use."""
        return {latex(symbol): str(symbol.shape) for symbol in self._solved.inferred}

    @property
    def result(self) -> Any:
        """SymPy: a tuple for several unknowns, and None if there is no closed form.

        What was worked out holds no defined name, but for one of a moment or an optimum.
        """
        for number, step in enumerate(self.steps, 1):
            if step.verdict in FAILED:
                raise SymderiveError(f"there is no result, because step {number} failed:\n{step}")
        terms = self.worked.results
        if len(self._writer.lines) == len(self._solved.lines):
            context = self._solved.context
            kept = [d.symbol.name for d in context.definitions if t.holds(d.value, *_NOT_IN_SYMPY)]
            terms = tuple(without_names(term, context, but=kept) for term in terms)
        values = tuple(to_sympy(term, self._reader.names) for term in terms)
        return values if len(values) > 1 else values[0] if values else None

    def latex(self, spelling: Callable[[str], str] = str) -> str:
        """Aligned lines with their reasons, to `\\input` where amsmath and amssymb are loaded.

        `spelling` rewrites each formula, as with an author's macros.
        """
        return latex_of(self.worked, self._reader.style, spelling)

    def markdown(self, spelling: Callable[[str], str] = str) -> str:
        return markdown_of(self.worked, self._reader.style, spelling)

    def __str__(self) -> str:
        return "\n\n".join([derivation_text(self.worked), *map(str, self.failures)])

    def __repr__(self) -> str:
        return f"<Derivation: {len(self._writer.lines)} steps, {len(self.failures)} failed>"

    def _repr_markdown_(self) -> str:
        failures = [step._repr_markdown_() for step in self.failures]
        return "\n\n".join([self.markdown(), *failures])

    def _prepare(self, depth: int = 2) -> Writer:
        """The writer, told what the new line declared and where the caller's script has it."""
        caller = sys._getframe(depth)
        self._writer.place = f"{caller.f_code.co_filename}:{caller.f_lineno}"
        updated = self._reader.updated
        self._writer.context = self._reader.learn(updated(self._writer.context))
        self._writer.lines = list(map(updated, self._writer.lines))
        self._givens[:] = map(updated, self._givens)
        self._opening = None
        return self._writer

    def _last_expression(self) -> Term:
        if self._opening is None and not self._writer.lines:
            raise SymderiveError("the derivation has no lines yet")
        return self._opening or self._writer.lines[-1].claim.right

    def _last_claim(self) -> Claim:
        if not self._writer.lines:
            raise SymderiveError("the derivation has no equation yet")
        return last_claim(self._writer.lines)


def reader_for(assume: Any, *sources: Any) -> Reader:
    """A reader that also knows all that any derivation among its arguments knows."""
    items = list(assume) if isinstance(assume, list | tuple | set) else [assume]
    reader = Reader([item for item in items if not isinstance(item, Derivation | None)])
    for item in (*sources, *items):
        if isinstance(item, Derivation):
            reader.inherit(item._reader, supposing(item._writer.context, item._givens))
    return reader


def as_expression(item: Any) -> Any:
    return item._last_expression() if isinstance(item, Derivation) else item


def as_equation(item: Any) -> Any:
    if not isinstance(item, Derivation):
        return item
    if not isinstance(claim := item._last_claim(), Equation):
        raise SymderiveError("expected an equation, but the derivation ends in an inequality")
    return claim.sides


def derivation_of(worked: Worked, reader: Reader) -> Derivation:
    derivation = Derivation()
    worked, letters = with_named_sizes(worked, reader.declared())
    reader.settle(letters)
    reader.remember(*(side for line in worked.lines for side in line.claim.sides))
    reader.learn(Context(definitions=worked.context.definitions))
    derivation._reader, derivation._solved = reader, worked
    derivation._writer = Writer(worked.context, worked.lines)
    derivation._writer.lead = worked.conclusion
    return derivation


def _words(reason: str) -> Prose:
    if not isinstance(reason, str):
        raise SymderiveError("a reason is a string; give an equation as one pair, (left, right)")
    return (reason,) if reason else ()


def _step(line: Line) -> Step:
    step = describe_judgement(line.shown, line.judgement)
    file, _, number = line.place.rpartition(":")
    placed = step.changed(file=file, line=int(number)) if file else step
    is_sound = line.judgement.verdict not in FAILED and line.judgement.verdict != "unchecked"
    return placed.changed(reason=prose(line.reason)) if is_sound else placed
