"""The equations of a document in order, each judged against the line before it."""

from __future__ import annotations

from symderive.documents.cues import Cues
from symderive.documents.equations import opening
from symderive.documents.identities import Bench, continuing
from symderive.documents.learning import Lasting, assume, define, function_named
from symderive.documents.links import Decision, Line, Link, given
from symderive.documents.outline import Slot
from symderive.documents.trees import is_derivative, is_literal, is_zero, names_of, zero_at
from symderive.documents.trial import FALSE, Answer, Pair, Question, examine, unchecked
from symderive.judge.verdicts import Finding, Verdict
from symderive.latex.names import name_of
from symderive.latex.reader import read
from symderive.latex.readings import Failure
from symderive.latex.statements import Side
from symderive.latex.tree import Node
from symderive.terms import Call, Derivative, Optimum, subterms

_EQUALS = ("=", ":=", "=:", "equiv")
_ALARMS = (*FALSE, Verdict.ILL_SHAPED)
# How many sentences an equation stays "the one before".
_REACH = 4
_MOST_GRADIENTS = 3


class Chains:
    def __init__(self, bench: Bench, findings: list[Finding]) -> None:
        self.bench = bench
        self.known = bench.known
        self.findings = findings
        self.line: Line | None = None
        self.gradients: dict[Node, Node] = {}
        self.zeroed_at: int | None = None

    def new_section(self) -> None:
        self.gradients, self.zeroed_at = {}, None
        self.line = self.line and self.line._replace(equation=None, effect="")

    def set_to_zero(self) -> None:
        self.zeroed_at = self.known.place.sentence

    def take(self, slot: Slot, cues: Cues) -> None:
        statement = slot.statement
        before = self.line
        if before and self.known.place.sentence - before.place.sentence > _REACH:
            before = before._replace(equation=None)
        line = self._continued(slot, cues, before)
        pairs = zip(statement.relations, statement.sides, statement.sides[1:], strict=False)
        for number, (relation, left, right) in enumerate(pairs):
            if right.is_missing:
                continue
            left = line.last if line else left
            if relation.kind not in _EQUALS:
                line = (line or self._opened(slot, left))._replace(
                    last=right, exact=False, equation=None
                )
                continue
            chained = any(r.kind in _EQUALS for r in statement.relations[number + 1 :])
            link = Link(relation, left, right, slot, cues, chained)
            decision = self._decide(link, line, before)
            self._report(link, decision)
            line = self._advanced(link, decision, line)
        if line is None or statement.role in ("range", "remark", "forall"):
            return
        self._close(line, cues)
        if slot.display or (
            line.equation and line.effect != "definition" and not self._is_fresh(before)
        ):
            self.line = line

    def _is_fresh(self, line: Line | None) -> bool:
        return (
            line is not None
            and line.place.sentence == self.known.place.sentence
            and line.slot.display
        )

    def _opened(self, slot: Slot, head: Side) -> Line:
        return Line(head, head, slot, self.known.place, slot.statement.row)

    def _continued(self, slot: Slot, cues: Cues, before: Line | None) -> Line | None:
        """The line that this statement goes on from: by a leading sign, or by the same left side."""
        statement = slot.statement
        first = statement.sides[0]
        if before is None or not statement.relations:
            return None
        if first.is_missing:
            return before
        if first.node is None or first.node != before.head.node or is_literal(first.node):
            return None
        if statement.relations[0].kind != "=" or not before.exact or statement.role:
            return None
        if slot.formula == before.slot.formula:
            is_repeated = statement.relations[0].row > before.row and not cues.system
        else:
            is_repeated = (
                slot.display and cues.bare and before.place.section == self.known.place.section
            )
        is_update = (name := name_of(first.node)) and any(
            side.node and name in names_of(side.node) for side in (before.last, statement.sides[1])
        )
        return before if is_repeated and not is_update else None

    def _decide(self, link: Link, line: Line | None, before: Line | None) -> Decision:
        left, right, kind = link.left.node, link.right.node, link.relation.kind
        is_named = left is not None and bool(name_of(left) or function_named(left))
        if link.slot.order == "skip":
            return given("skipped")
        if link.slot.statement.role == "range":
            return given("the range of an index")
        if left is None or right is None:
            if link.slot.order == "given":
                return given("given by a directive", "definition" if is_named and not line else "")
            side = link.left if left is None else link.right
            reason = side.problem or "nothing stands on one side of the sign"
            effect = "definition" if is_named and line is None else ""
            return Decision(Answer(unchecked(reason)), "unreadable", effect)  # type: ignore[arg-type]
        stated = kind != "=" or link.relation.note.strip("\\ ").lower() in (
            "def",
            "!",
            "set",
            "delta",
            "triangle",
        )
        if stated or link.slot.order == "given":
            if kind == "=:" or (
                name_of(right)
                and not is_literal(right)
                and not (is_named and line is None)
                and kind != "="
            ):
                return given("a definition", "names-right")
            return (
                given("a definition", "definition")
                if is_named and line is None
                else given("a condition", "premise")
            )
        decision = continuing(self.bench, link, line) if line else self._first(link, before)
        if decision.verdict in FALSE and self._agrees_at_zero(link):
            reason = "the two sides differ, but they are zero at the same points"
            return decision._replace(answer=decision.answer._replace(judgement=unchecked(reason)))
        return decision

    def _first(self, link: Link, before: Line | None) -> Decision:
        zeros: list[Pair] = []
        is_due = self.zeroed_at is not None and self.known.place.sentence - self.zeroed_at <= 2
        if is_due and (link.slot.display or link.cues.stance not in ("defined", "supposed")):
            zeros = [(value, zero_at(value)) for value in self.gradients.values()]
        decision = opening(self.bench, link, before, zeros)
        if decision.derived and zeros:
            for pair in zeros[-1:]:
                assume(self.known, *pair)
            self.gradients, self.zeroed_at = {}, None
        return decision

    def _agrees_at_zero(self, link: Link) -> bool:
        """In `∇L = Xᵀ(y - Xw) = 0`, authors drop a factor that the zero makes harmless."""
        sides = link.slot.statement.sides
        last = sides[-1].node
        if last is None or not is_zero(last) or sides[-2] is not link.right:
            return False
        left, right = link.pair
        return examine(self.known, Question(right, last, ((left, last),)), refute=False).accepted

    def _report(self, link: Link, decision: Decision) -> None:
        if link.slot.order == "skip":
            return
        verdict, setting = decision.verdict, decision.answer.setting
        if setting is not None and not setting.reading.reshaped and verdict not in _ALARMS:
            self.known.scope.learn(setting.reading)
        if setting is not None and decision.answer.accepted and _has_jacobian(decision.answer):
            self.known.layout = self.known.layout or setting.reading.layout
        is_claim = link.cues.stance == "asserted" or link.slot.order == "claim"
        is_quiet = verdict == Verdict.GIVEN or (verdict == Verdict.UNCHECKED and not is_claim)
        if is_quiet and not link.slot.display:
            return
        self.findings.append(
            Finding(
                link.relation.start,
                (link.left.start, link.left.end),
                (link.right.start, link.right.end),
                decision.answer.judgement,
                setting and setting.claim,
                setting and setting.full,
                "; ".join([decision.reading, *(setting.reading.choices if setting else ())]),
            )
        )

    def _advanced(self, link: Link, decision: Decision, line: Line | None) -> Line:
        left, right = link.left.node, link.right.node
        is_false, lasts = decision.verdict in _ALARMS, _lasting(link.slot, link.cues)
        if left is not None and right is not None:
            if decision.effect == "premise":
                assume(self.known, left, right, lasts)
            elif decision.effect == "names-right":
                define(self.known, right, left, model=link.relation.kind == "=", lasts=lasts)
        elif not decision.effect and line is None:
            readable = [node for node in (left, right) if node is not None]
            self.known.cloud(
                names_of(*readable), "a formula that could not be read may constrain it"
            )
        is_identity = decision.answer.accepted and not decision.derived
        pair = (left, right) if left is not None and right is not None else None
        if line is None:
            line = self._opened(link.slot, link.left)._replace(
                effect=decision.effect if decision.effect in ("definition", "model") else "",
                value=right,
                equation=None if is_identity else pair,
                derived=decision.derived,
            )
        elif decision.effect == "premise":
            line = line._replace(equation=pair, exact=False)
        elif line.exact:
            if is_false:
                line = line._replace(value=None, exact=link.relation.kind == "=")
            elif right is not None and not decision.effect and line.sound is None:
                if decision.answer.accepted or self._is_vague(line.value):
                    line = line._replace(value=right)
            head = line.head.node
            if (line.equation or is_false) and head is not None and right is not None:
                line = line._replace(equation=(head, right))
        return line._replace(
            last=link.right,
            slot=link.slot,
            place=self.known.place,
            row=link.relation.row,
            sound=link.left if is_false else None,
        )

    def _is_vague(self, value: Node | None) -> bool:
        readings = None if value is None else read(self.known.scope, [value])
        if readings is None or isinstance(readings, Failure):
            return True
        parts = list(subterms(readings[0].terms[0]))
        return any(
            isinstance(p, Optimum) or (isinstance(p, Call) and p.body is None) for p in parts
        )

    def _close(self, line: Line, cues: Cues) -> None:
        head, last = line.head.node, line.last.node
        if head is None or line.slot.order == "skip":
            return
        if line.effect:
            lasts = _lasting(line.slot, cues)
            if (
                not line.slot.display
                and line.value
                and is_literal(line.value)
                and cues.stance != "defined"
            ):
                lasts = "sentence"
            define(self.known, head, line.value, model=line.effect == "model", lasts=lasts)
        if last is None:
            return
        if is_zero(last) and is_derivative(head):
            if len(line.slot.statement.sides) == 2 and self.gradients:
                self.set_to_zero()
            else:
                self.gradients, self.zeroed_at = {}, None
        elif line.exact and (
            is_derivative(head)
            or (
                line.value
                and line.effect
                and any(s.node and is_derivative(s.node) for s in line.slot.statement.sides)
            )
        ):
            self.gradients.pop(head, None)
            self.gradients[head] = last
            self.gradients = dict(list(self.gradients.items())[-_MOST_GRADIENTS:])


def _lasting(slot: Slot, cues: Cues) -> Lasting:
    return "sentence" if cues.stance == "supposed" and not slot.display else ""


def _has_jacobian(answer: Answer) -> bool:
    assert answer.setting is not None
    return any(
        isinstance(part, Derivative)
        and not (part.body.shape.is_scalar or part.variable.shape.is_scalar)
        for side in answer.setting.claim.values
        for part in subterms(side)
    )
