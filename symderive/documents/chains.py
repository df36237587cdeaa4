"""The equations of a document in order, each judged against the line before it."""

from __future__ import annotations

from symderive.documents.bench import Bench
from symderive.documents.cues import Cues
from symderive.documents.equations import opening
from symderive.documents.gathering import Question
from symderive.documents.identities import continuing, resuming
from symderive.documents.knowledge import Hypothesis
from symderive.documents.learning import function_named
from symderive.documents.lines import advanced, close, opened
from symderive.documents.links import Decision, Effect, Line, Link, given
from symderive.documents.outline import Slot
from symderive.documents.slopes import Slopes
from symderive.documents.trees import is_literal, is_zero, mentions, names_of
from symderive.documents.trial import ALARMS, Answer, examine, unchecked
from symderive.judge.verdicts import Finding, Verdict
from symderive.latex.syntax.names import name_of
from symderive.latex.syntax.tree import Node
from symderive.terms import Derivative, subterms

_EQUALS = ("=", ":=", "=:", "equiv")
_DEFINING_NOTES = ("def", "!", "set", "delta", "triangle")
# How many sentences an equation stays "the one before".
_REACH = 4


class Chains:
    def __init__(self, bench: Bench, findings: list[Finding]) -> None:
        self.bench = bench
        self.known = bench.known
        self.findings = findings
        self.line: Line | None = None
        self.slopes = Slopes(self.known)
        # The displayed chains by their heads, with what those meant at the time.
        self.latest: dict[Node, tuple[Line, list[Hypothesis]]] = {}

    def new_section(self) -> None:
        self.slopes, self.latest = Slopes(self.known), {}
        self.line = self.line and self.line._replace(equation=None, earlier=None, effect="")

    def take(self, slot: Slot, cues: Cues) -> None:
        statement, known, before = slot.statement, self.known, self.line
        if before and known.place.sentence - before.place.sentence > _REACH:
            before = before._replace(equation=None, earlier=None)
        line = self._continued(slot, cues, before)
        last = max((n for n, r in enumerate(statement.relations) if r.kind in _EQUALS), default=0)
        pairs = zip(statement.relations, statement.sides, statement.sides[1:], strict=False)
        for number, (relation, left, right) in enumerate(pairs):
            if right.is_missing:
                continue
            if relation.kind not in _EQUALS:
                line = line or opened(known, slot, left)
                line = line._replace(last=right, exact=False, equation=None, sound=None)
                continue
            link = Link(relation, line.last if line else left, right, slot, cues, number < last)
            if line is None and (resumed := self._resumed(link)):
                link, line, decision = resumed
            else:
                decision = self._decide(link, line, before)
            self._report(link, decision)
            line = advanced(known, link, decision, line, before)
        if line is not None and slot.order != "skip":
            self._finish(line, slot, cues)

    def abandon(self, slot: Slot, reason: str) -> None:
        """Report the signs that `take` did not get to, and let nothing rest on the statement."""
        statement, self.line = slot.statement, None
        done = self.findings[-1].sign if self.findings else -1
        links = zip(statement.relations, statement.sides, statement.sides[1:], strict=False)
        for relation, left, right in links:
            if relation.kind in _EQUALS and relation.start > done:
                link = Link(relation, left, right, slot, Cues())
                self._report(link, Decision(unchecked(reason), "unreadable"))
        nodes = (side.node for side in statement.sides if side.node is not None)
        self.known.cloud(names_of(*nodes), "a formula that could not be read may constrain it")

    def _finish(self, line: Line, slot: Slot, cues: Cues) -> None:
        close(self.known, line, cues)
        if slot.statement.role in ("range", "remark", "forall"):
            return
        self.slopes.note(line)
        if slot.display and line.head.node is not None:
            self.latest[line.head.node] = line, self._meaning(line.head.node)
        above = self.line
        is_fresh = above and above.slot.display and above.place == self.known.place
        if slot.display or (line.equation and line.effect != "definition" and not is_fresh):
            self.line = line

    def _meaning(self, head: Node) -> list[Hypothesis]:
        return self.known.definitions_for(mentions(head), {})

    def _continued(self, slot: Slot, cues: Cues, before: Line | None) -> Line | None:
        """The line that a statement goes on from: by a leading sign, or by the same left side."""
        statement = slot.statement
        first = statement.sides[0]
        if before is None or not statement.relations:
            return None
        if first.is_missing:
            # In "of rank $= 2$" the left side is a word.
            return before if slot.display or cues.bare or cues.inside else None
        if first.node != before.head.node or not _may_repeat(before, slot):
            return None
        if slot.formula == before.slot.formula:
            is_listed = cues.system and not before.is_worked
            is_repeated = statement.relations[0].row > before.row and not is_listed
        else:
            is_repeated = cues.bare and before.place.section == self.known.place.section
        return before if is_repeated else None

    def _resumed(self, link: Link) -> tuple[Link, Line, Decision] | None:
        """The link as a step from the last formula for the same left side, if it is one."""
        head = link.left.node
        if head is None or head not in self.latest or link.right.node is None or link.slot.order:
            return None
        line, meaning = self.latest[head]
        if not _may_repeat(line, link.slot) or meaning != self._meaning(head):
            return None
        link = link._replace(left=line.last)
        decision = None if line.is_false else resuming(self.bench, link)
        return decision and (link, line, decision)

    def _decide(self, link: Link, line: Line | None, before: Line | None) -> Decision:
        left, right, kind = link.left.node, link.right.node, link.relation.kind
        is_named = line is None and left is not None and bool(name_of(left) or function_named(left))
        naming: Effect = "definition" if is_named else ""
        if link.slot.order == "skip":
            return given("skipped")
        if link.slot.statement.role == "range":
            return given("the range of an index")
        if left is None or right is None:
            if link.slot.order == "given":
                return given("given by a directive", naming)
            side = link.left if left is None else link.right
            reason = side.problem or "nothing stands on one side of the sign"
            return Decision(unchecked(reason), "unreadable", naming)
        note = link.relation.note.strip("\\ ").lower()
        if kind != "=" or note in _DEFINING_NOTES or link.slot.order == "given":
            names_right = kind != "=" and name_of(right) and not is_literal(right)
            if names_right and (kind == "=:" or not is_named):
                return given("a definition", "names-right")
            if is_named and name_of(left) in names_of(right):
                return given("an update rule")
            return given("a definition", naming) if is_named else given("a condition", "premise")
        if line is not None:
            decision = continuing(self.bench, link, line)
        else:
            zeros = self.slopes.zeros(link)
            decision = opening(self.bench, link, before, zeros)
            if decision.derived and zeros:
                self.slopes.use(link)
        if decision.answer.is_false and self._agrees_at_zero(link):
            reason = "the two sides differ, but they are zero at the same points"
            return decision._replace(answer=decision.answer.withheld(reason))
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
        if setting is not None and not setting.reading.reshaped and verdict not in ALARMS:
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


def _may_repeat(line: Line, slot: Slot) -> bool:
    """Whether a statement with the head of this line can be a further step of it."""
    statement, head = slot.statement, line.head.node
    if head is None or is_literal(head) or not (line.exact and slot.display) or statement.role:
        return False
    values = [node for side in (line.last, statement.sides[1]) if (node := side.node)]
    is_update = name_of(head) in names_of(*values)
    is_condition = any(map(is_zero, values[1:])) and not line.is_worked
    return statement.relations[0].kind == "=" and not is_update and not is_condition


def _has_jacobian(answer: Answer) -> bool:
    assert answer.setting is not None
    return any(
        isinstance(part, Derivative)
        and not (part.body.shape.is_scalar or part.variable.shape.is_scalar)
        for side in answer.setting.claim.values
        for part in subterms(side)
    )
