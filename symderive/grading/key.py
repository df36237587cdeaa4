"""A key read into its questions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Question as Asked
from symderive.documents.binding.hypotheses import EQUATIONS
from symderive.documents.deciding.attempts import examine
from symderive.documents.deciding.outcomes import ALARMS
from symderive.documents.prose.phrases import plain
from symderive.documents.roles.lines import Lines
from symderive.documents.sources.files import real, shown
from symderive.documents.sources.settings import Settings, settings_for
from symderive.documents.trees import has_operator, is_zero, mentions
from symderive.errors import SymderiveError
from symderive.grading.entries import Entry, Work, work_of
from symderive.grading.letters import letters_in, spellings_in
from symderive.grading.posing import answers_among, asking_sentences
from symderive.grading.quantities import operations_in, outline_of, quantity_in, quantity_of
from symderive.grading.questions import Stretch, divide_key
from symderive.grading.reading import read_on
from symderive.grading.scopes import Known, borrowed, cites, known_at
from symderive.grading.scripts import Script, read_key
from symderive.grading.targets import Question, Target
from symderive.latex.limits import deep_stack
from symderive.latex.syntax.tree import Node, spanning

_SHOWING = re.compile(r"\b(?:show|prove|verify|derive)\b")
_LAYOUT = re.compile(r"\b(?:(?:as|is) a (?:column|row)|layout|same shape)\b")


class Key(NamedTuple):
    path: Path
    settings: Settings
    script: Script
    questions: tuple[Question, ...]

    @property
    def paths(self) -> set[Path]:
        return {self.path, *self.script.paths}


@deep_stack()
def load_key(given: Path) -> Key:
    """Raises SymderiveError if it cannot be read, or holds no answer."""
    path = real(given)
    try:
        if path.is_dir():
            raise SymderiveError("the key must be one file, and comes before the submissions")
        settings = settings_for(path.parent, {})
        script = read_key(path, settings)
    except SymderiveError as error:
        raise SymderiveError(f"{shown(path)}: {error}") from None
    preamble, stretches = divide_key(script)
    opening = work_of([("", one) for one in preamble], script.text)
    base = read_on(Environment(), Lines(), opening.sentences, script.text).env
    questions: list[Question] = []
    for stretch in stretches:
        questions.append(_question(script, opening, base, stretch, questions))
    if not any(question.targets for question in questions):
        raise SymderiveError(f"{shown(path)}: the key has no formula that can be read as an answer")
    return Key(path, settings, script, tuple(questions))


def _question(
    script: Script, opening: Work, outer: Environment, stretch: Stretch, earlier: Sequence[Question]
) -> Question:
    work = work_of(stretch.passages, script.text)
    entries, asking = work.entries(), asking_sentences(work)
    nodes = [node for entry in entries for node in entry.nodes]
    asked = " ".join(plain(work.sentences[number].words) for number in sorted(asking))
    base = borrowed(outer, work, _names_in(nodes), asked, earlier)
    answers = answers_among(entries, asking)
    is_shown = _SHOWING.search(asked) is not None
    posing = [one for one in entries if one.sentence in asking and (is_shown or one not in answers)]
    posed = [node for one in posing for node in one.nodes]
    stated = frozenset(map(outline_of, posed))
    found = [
        _target(known_at(base, work, asking, x, in_full=True), x, stated, asked) for x in answers
    ]
    targets = tuple(filter(None, found)) if all(found) else ()
    whole = read_on(base.env, Lines(), work.sentences, script.text)
    for finding in (one for one in whole.findings if one.judgement.verdict in ALARMS):
        message = f"a step of the key is {finding.judgement.verdict}; run `symderive check` on it"
        script.note(finding.sign, "doubtful-key", message)
    _note_gaps(script, stretch, entries, targets)
    env = known_at(base, work, asking, answers[-1], in_full=False).env if answers else base.env
    objectives = [one for one in env.definitions_for(_names_in(nodes)) if one.kind == "function"]
    objectives += (one for other in earlier if cites(asked, other) for one in other.objectives)
    bodies = [one.nodes[1] for one in objectives]
    heads = [one.entry.head for one in targets if one.entry.head and not one.left]
    # What a derivative is taken of is a part of the question.
    heads += [
        spanning("product", "", *one.parts[1:])
        for one in heads
        if has_operator(one, "nabla") and one.kind == "product"
    ]
    everything = [*nodes, *bodies, *(node for entry in opening.entries() for node in entry.nodes)]
    data = letters_in(*nodes, *bodies).union(*(one.letters for one in targets))
    unknowns = {one.quantity.name for one in targets if one.quantity}
    words = " ".join(plain(one.words) for one in (*opening.sentences, *work.sentences))
    fonts = spellings_in(everything)
    return Question(
        stretch,
        targets,
        env,
        whole.lines.with_objective_only(),
        tuple(dict.fromkeys(objectives)),
        stated=stated.union(map(outline_of, [*bodies, *heads])),
        posed=_names_in([*posed, *bodies, *heads]),
        worked=frozenset(map(outline_of, nodes)),
        words=frozenset(words.split()),
        data=data - (whole.env.scope.defined - unknowns),
        names=_names_in(everything) | data,
        fonts={x: min(own) for x, own in fonts.items() if len(own) == 1 and x not in "01"},
        gives_answer=is_shown and any(outline_of(one.value) in stated for one in targets),
        states_layout=bool(env.scope.layout or _LAYOUT.search(words)),
        asked=asked,
    )


def _names_in(nodes: Sequence[Node]) -> frozenset[str]:
    return frozenset().union(*map(mentions, nodes))


def _note_gaps(
    script: Script, stretch: Stretch, entries: Sequence[Entry], targets: Sequence[Target]
) -> None:
    if not targets and stretch.passages:
        message = "this question has no answer that can be read, so nobody is marked on it"
        script.note(stretch.passages[0][1].start, "no-answer", message)
    answered = {"", *(one.entry.part for one in targets)}
    for entry in entries if targets else ():
        if entry.part not in answered:
            answered.add(entry.part)
            message = f"part ({entry.part}) is not marked; box its answer if it should be"
            script.note(entry.start, "no-answer", message)


def _target(known: Known, entry: Entry, stated: frozenset[str], asked: str) -> Target | None:
    """None if the answer cannot be read."""
    env, value = known.env, entry.sides[-1].node
    left = entry.sides[-2].node if entry.relations else None
    if value is None or not (left or entry.is_equality):
        return None
    if entry.is_equality and left and (bare := _as_equation(env, entry, left, stated)):
        env = bare
    elif entry.is_equality:
        left, value = None, entry.exact.node or value
    nodes = [value, *filter(None, [left])]
    defined = env.definitions_for(_names_in(nodes))
    named = letters_in(*(one.nodes[0] for one in defined if one.kind != "function"))
    inner = (letters_in(one.nodes[1]) - letters_in(one.nodes[0]) for one in defined)
    letters = letters_in(*nodes).union(*inner) - named
    quantity = None if left else quantity_of(entry.head) if entry.head else quantity_in(asked)
    return Target(entry, value, left, quantity, env, known.unsure, letters)


def _as_equation(
    env: Environment, entry: Entry, left: Node, stated: frozenset[str]
) -> Environment | None:
    """Where the answer is the equation itself, as the normal equations are, no other is assumed."""
    right, quantity = entry.nodes[-1], quantity_of(entry.nodes[0])
    is_zeroed = quantity.is_derivative and is_zero(right) and not operations_in(left)
    if not is_zeroed and (quantity.kind != "expression" or operations_in(left)):
        return None
    bare = env.copy()
    if outline_of(entry.nodes[0]) not in stated:
        for name, said in bare.about.items():
            bare.about[name] = tuple(one for one in said if one.kind not in EQUATIONS)
    return bare if examine(bare, Asked(left, right)).is_false else None
