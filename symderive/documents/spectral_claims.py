"""Ranks, eigenvalues and eigenvectors that words state of a written matrix, as steps."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from symderive.documents.binding.entering import define
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.binding.lookahead import Lookahead
from symderive.documents.deciding.digits import numeric_sides
from symderive.documents.findings import finding_of
from symderive.documents.outline.blocks import Sentence, Slot
from symderive.documents.prose.cues import Cues
from symderive.documents.prose.phrases import plain
from symderive.documents.prose.spectra import eigenpairs_in, ranks_in
from symderive.documents.prose.stances import GRANTING
from symderive.documents.roles.steps import Link, Role, Source, Step
from symderive.documents.trees import Pair, is_closed, zero_at
from symderive.documents.triage.steps import outcome_of
from symderive.judge.verdicts import Finding
from symderive.latex.syntax.names import name_of, spelt
from symderive.latex.syntax.statements import Relation, Side
from symderive.latex.syntax.tree import Node, spanning

_DOUBTING = frozenset(["not", "no", "if", "whether", "suppose", "assume"])
_LARGEST_SIZE = 8


class _Claim(NamedTuple):
    """The equation that words amount to. `said` is what they state, and `fault` its denial.

    If it holds, the words also claim its `sequel`.
    """

    slot: Slot
    sides: Pair
    said: Node
    fault: str
    is_plain: bool = True
    sequel: _Claim | None = None


def take_spectral_claims(
    env: Environment, ahead: Lookahead, sentence: Sentence, slots: list[tuple[Slot, Cues]]
) -> Iterator[Finding]:
    """Only what comes down to numbers is a step. No fix is offered for words."""
    for claim in (
        () if _DOUBTING.intersection(plain(sentence.words).split()) else _claims(env, sentence)
    ):
        cues = next(cues for slot, cues in slots if slot is claim.slot)._replace(appeal="")
        if cues.questioned or cues.stance in GRANTING or not is_closed(claim.said):
            continue
        source, outcome = outcome_of(env, step := _step(claim, cues), ahead)
        if outcome.accepted and claim.sequel:
            claim = claim.sequel
            source, outcome = outcome_of(env, step := _step(claim, cues), ahead)
        said, left = claim.said, claim.sides[0]
        if numeric_sides(outcome.setting) is None:
            continue
        judgement = outcome.judgement.changed(repair=None, remainder=None)
        if outcome.is_false:
            judgement = judgement.changed(reason=claim.fault)
        elif outcome.suspect:
            judgement = judgement.changed(counterexample=None)
        finding = finding_of(
            env, step, source, outcome._replace(judgement=judgement, suspect=False)
        )
        yield finding.changed(relation="is", fixable=False, left_span=_span_of_matrix(left))
        name, *values = (side.node for side in claim.slot.statement.sides)
        if outcome.accepted and name and name_of(name) and values[-1:] == [said]:
            define(env, Hypothesis("definition", (name, said), env.place, extent="section"))


def _step(claim: _Claim, cues: Cues) -> Step:
    said, (left, right) = claim.said, claim.sides
    sides = Side(left, said.start, said.start), Side(right, said.start, said.end)
    link = Link(Relation("=", said.start, said.end), *sides, claim.slot, cues)
    role = Role.IDENTITY if claim.is_plain else Role.UNCLEAR
    return Step(link, role, "calculation", (Source(link.left),))


def _span_of_matrix(side: Node) -> tuple[int, int]:
    first = next(part for part in side.walk() if part.kind in ("name", "matrix"))
    return first.start, first.end


def _claims(env: Environment, sentence: Sentence) -> Iterator[_Claim]:
    """A matrix that goes unnamed is the latest."""
    for slot, owner, rank in ranks_in(sentence.words):
        sides = _applied("rank", owner), rank
        yield _Claim(slot, sides, rank, f"the rank of {_called(owner)} is not {spelt(rank)}")
    for pair in eigenpairs_in(sentence.words):
        if (matrix := pair.matrix or _latest_matrix(env)) is None:
            continue
        nodes = (side.node for _, slot in sentence.slots() for side in slot.statement.sides)
        is_named = "its" in sentence.words or any(matrix in node.walk() for node in nodes if node)
        is_plain = is_named and not any("." in part.text for part in pair.value.walk())
        name, value = _called(matrix), spelt(pair.value)
        if pair.vector:
            sides = _times(matrix, pair.vector), _times(pair.value, pair.vector)
            fault = f"this is no eigenvector for {value}: {name} v and {value} v differ"
        else:
            sides = _applied("det", _shifted(matrix, pair.value)), zero_at(pair.value)
            fault = f"{value} is no eigenvalue: det({name} - {value} I) is not 0"
        claim = _Claim(pair.slot, sides, pair.vector or pair.value, fault, is_plain)
        if pair.spectrum and all(map(is_closed, pair.spectrum)):
            # The product is nilpotent just if no eigenvalue is left out.
            product = _times(*(_shifted(matrix, one) for one in pair.spectrum))
            power = Node("number", str(_LARGEST_SIZE), (), product.end, product.end)
            sides = spanning("sup", "", spanning("group", "(", product), power), sides[1]
            whole = claim._replace(sides=sides, fault=f"{name} has another eigenvalue as well")
            claim = claim._replace(sequel=whole)
        yield claim


def _shifted(matrix: Node, value: Node) -> Node:
    scaled = _times(value, Node("name", "I", (), value.end, value.end))
    return spanning("sum", "", matrix, spanning("negate", "", scaled))


def _called(matrix: Node) -> str:
    return name_of(matrix) or "M"


def _times(*factors: Node) -> Node:
    return spanning("product", "", *(spanning("group", "(", one) for one in factors))


def _applied(operator: str, operand: Node) -> Node:
    sign = Node("operator", operator, (), operand.start, operand.start)
    return spanning("product", "", sign, spanning("group", "(", operand))


def _latest_matrix(env: Environment) -> Node | None:
    near = (one.nodes for one in env.definitions.values() if env.is_near(one.place))
    written = [
        nodes[0] for nodes in near if nodes[1].kind == "matrix" and len(nodes[1].parts[0].parts) > 1
    ]
    return max(written, key=lambda node: node.start, default=None)
