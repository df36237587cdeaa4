"""Eigenvalues and eigenvectors that words state of a written matrix, taken through the stages."""

from __future__ import annotations

from collections.abc import Iterator

from symderive.documents.binding.entering import define
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.binding.lookahead import Lookahead
from symderive.documents.deciding.digits import numeric_sides
from symderive.documents.deciding.outcomes import Outcome
from symderive.documents.findings import finding_of
from symderive.documents.outline.blocks import Sentence, Slot
from symderive.documents.prose.cues import Cues
from symderive.documents.prose.spectra import Eigenpair, eigenpairs_in
from symderive.documents.prose.stances import GRANTING
from symderive.documents.roles.steps import Link, Role, Source, Step
from symderive.documents.trees import is_closed, zero_at
from symderive.documents.triage.steps import outcome_of
from symderive.judge.verdicts import Finding
from symderive.latex.syntax.names import name_of, spelt
from symderive.latex.syntax.statements import Relation, Side
from symderive.latex.syntax.tree import Node, spanning

_DOUBTING = frozenset(["not", "no", "if", "whether", "suppose", "assume"])


def take_eigenpairs(
    env: Environment, ahead: Lookahead, sentence: Sentence, slots: list[tuple[Slot, Cues]]
) -> Iterator[Finding]:
    """Only what comes down to numbers is a step. A matrix that goes unnamed is the latest."""
    for pair in eigenpairs_in(sentence.words):
        cues = next(cues for slot, cues in slots if slot is pair.slot)._replace(appeal="")
        is_open = cues.questioned or any(
            word in _DOUBTING for word in sentence.words if isinstance(word, str)
        )
        matrix = pair.matrix or _latest_matrix(env)
        if matrix is None or is_open or cues.stance in GRANTING or not is_closed(pair.value):
            continue
        shown = pair.slot.statement.sides[-1]
        is_decimal = any("." in part.text for part in pair.value.walk())
        is_named = pair.matrix is not None or "its" in sentence.words
        role = Role.IDENTITY if is_named and not is_decimal else Role.UNCLEAR
        left, right = _sides(pair, matrix)
        said = pair.vector or pair.value
        sides = Side(left, matrix.start, matrix.end), Side(right, said.start, said.end)
        link = Link(Relation("=", max(said.start, shown.start), said.end), *sides, pair.slot, cues)
        step = Step(link, role, "calculation", (Source(link.left),))
        source, outcome = outcome_of(env, step, ahead)
        if numeric_sides(outcome.setting) is not None:
            finding = finding_of(env, step, source, _in_words(outcome, pair, matrix))
            yield finding.changed(relation="is", fixable=False)
            name = pair.slot.statement.sides[0].node
            if outcome.accepted and name and name is not said and name_of(name):
                define(env, Hypothesis("definition", (name, said), env.place, extent="section"))


def _latest_matrix(env: Environment) -> Node | None:
    near = (one.nodes for one in env.definitions.values() if env.is_near(one.place))
    written = [
        nodes[0] for nodes in near if nodes[1].kind == "matrix" and len(nodes[1].parts[0].parts) > 1
    ]
    return max(written, key=lambda node: node.start, default=None)


def _sides(pair: Eigenpair, matrix: Node) -> tuple[Node, Node]:
    def times(*factors: Node) -> Node:
        return spanning("product", "", *(spanning("group", "(", one) for one in factors))

    if pair.vector:
        return times(matrix, pair.vector), times(pair.value, pair.vector)
    end = pair.value.end
    scaled = spanning("negate", "", times(pair.value, Node("name", "I", (), end, end)))
    shifted = spanning("group", "(", spanning("sum", "", matrix, scaled))
    return spanning("product", "", Node("operator", "det", (), end, end), shifted), zero_at(
        pair.value
    )


def _in_words(outcome: Outcome, pair: Eigenpair, matrix: Node) -> Outcome:
    """No fix is offered for words."""
    judgement, name = outcome.judgement, name_of(matrix) or "the matrix"
    if outcome.is_blamed and not outcome.suspect:
        value = spelt(pair.value)
        claim = (
            f"this is no eigenvector of {name} for" if pair.vector else f"{name} has no eigenvalue"
        )
        sides = (
            f"{name} v and {value} v differ" if pair.vector else f"det({name} - {value} I) is not 0"
        )
        judgement = judgement.changed(reason=f"{claim} {value}: {sides}")
    if outcome.suspect:
        judgement = judgement.changed(counterexample=None)
    return outcome._replace(judgement=judgement.changed(repair=None, remainder=None), suspect=False)
