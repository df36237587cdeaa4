"""What a key lets a student rely on: its declarations, and none of its own conclusions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symderive.documents.binding.entering import define
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.hypotheses import EQUATIONS, Hypothesis
from symderive.documents.prose.flow import explains
from symderive.documents.roles.lines import Lines
from symderive.documents.trees import is_instance, unstarred
from symderive.grading.entries import Entry, Work
from symderive.grading.letters import UNKNOWNS, letter_of, letters_in
from symderive.grading.reading import read_on
from symderive.grading.targets import Question
from symderive.latex.syntax.names import name_of

_POINTS_BACK = re.compile(r"\b(?:(?:problem|question|exercise|q) ?(?:\d|ref)|previous|same|above)")
_RELATIONS = (*EQUATIONS, "bound")


class Known(NamedTuple):
    """`unsure` is what the key states elsewhere or in passing. It may only hold a mark back."""

    env: Environment
    unsure: tuple[Hypothesis, ...] = ()


def borrowed(
    base: Environment, work: Work, names: frozenset[str], asked: str, earlier: Sequence[Question]
) -> Known:
    """A name that only an earlier question defines has that meaning, as in "the Hessian of f".

    That question's properties come with it, or if the words that are `asked` point back.
    """
    own = read_on(base, Lines(), work.sentences, work.text).env
    env, unsure, points_back = (
        base.copy(),
        list[Hypothesis](),
        _POINTS_BACK.search(asked) is not None,
    )
    wanted = {name for name in names if own.definition_of(name) is None}
    cited = [one for one in earlier if cites(asked, one)]
    for question in reversed(earlier):
        other = question.targets[-1].env if question.targets else question.env
        found = [
            one
            for one in (*other.definitions_for(wanted), *_results(question, wanted))
            if one.kind != "model" and (points_back or not is_instance(one.nodes[1]))
            if one.kind == "function" or not own.is_declared(name_of(one.nodes[0]) or "")
        ]
        is_meant = bool(found) or (any(one is question for one in cited) if cited else points_back)
        for name in sorted(names.union(*(one.names() for one in found))):
            if own.is_declared(name) or env.is_declared(name):
                continue
            if is_meant and name in other.scope.shapes:
                env.scope.shapes[name] = other.scope.shapes[name]
                env.scope.unknowns = max(env.scope.unknowns, other.scope.unknowns)
                env.bindings[name] = other.binding(name)
            for said in other.said_about([name]):
                (env.add if is_meant else unsure.append)(said)
        for one in reversed(found):
            define(env, one._replace(kind="definition", place=env.place, support="given"))
        wanted -= {name for name in wanted if env.definition_of(name)}
    return Known(env, tuple(unsure))


def cites(asked: str, question: Question) -> bool:
    number = re.escape(question.stretch.number)
    return re.search(rf"\b(?:problem|question|exercise|q) ?{number}\b", asked) is not None


def _results(question: Question, names: set[str]) -> Iterator[Hypothesis]:
    """An answer defines x* or H for later questions, and leaves x a variable."""
    for target in question.targets:
        head = target.entry.head
        name = (name_of(head) if head else None) or ""
        is_variable = name == unstarred(name) and letter_of(name) in UNKNOWNS
        if head and name in names and target.left is None and not is_variable:
            yield Hypothesis("definition", (head, target.value), target.env.place)


def known_at(base: Known, work: Work, asking: set[int], answer: Entry, *, in_full: bool) -> Known:
    """Unless `in_full`, the names that the key's solution defines are left out."""
    sentences, last, parts = work.sentences, answer.sentence, work.sentence_parts()
    last += last + 1 < len(sentences) and explains(sentences[last + 1], sentences[last])
    numbers = [n for n, one in enumerate(sentences) if n <= last or one.directive]
    done = read_on(base.env, Lines(), [sentences[n] for n in numbers], work.text)
    env, unsure = done.env, list(base.unsure)
    ordinals = dict(zip(numbers, done.ordinals, strict=True))
    stating = {ordinals[n] for n in numbers if n in asking or sentences[n].directive}
    apart = {ordinals[n] for n in numbers if parts[n] not in ("", answer.part)}
    head = answer.head and name_of(answer.head)
    solved = {head, unstarred(head)} if head else set()

    def is_stated(place_ordinal: int) -> bool:
        return place_ordinal <= base.env.place.ordinal or place_ordinal in stating

    def holds(one: Hypothesis) -> bool | None:
        """None if it is open."""
        ordinal, is_before = one.place.ordinal, one.nodes[0].start < answer.start
        is_beside = ordinal == ordinals[answer.sentence]
        if one.kind in _RELATIONS:
            is_drawn = one.kind == "stationary" or one.support in ("proved", "unproved")
            is_answer = one.kind in EQUATIONS and (
                solved & one.names() or {*one.nodes} <= {*answer.nodes}
            )
            if is_drawn or is_answer:
                return False
            if not is_stated(ordinal):
                # Any equation in the unknown may be the answer in another form.
                return None if UNKNOWNS.isdisjoint(letters_in(*one.nodes)) else False
        is_own = is_stated(ordinal) or (is_beside and is_before)
        if one.extent != "nowhere" and (is_own or one.extent in ("section", "lasting")):
            return None if ordinal in apart and one.kind in ("fact", "rank", *_RELATIONS) else True
        return None if is_beside and not answer.hedged and answer.cues.explains else False

    for name, said in env.about.items():
        unsure += (one for one in said if holds(one) is None)
        env.about[name] = tuple(one._replace(extent="lasting") for one in said if holds(one))
    env.former = {}
    for name, one in list(env.definitions.items()):
        is_given = is_stated(one.place.ordinal)
        is_kept = is_given or one.kind == "function" or (in_full and one.kind != "model")
        is_case = (
            one.place.ordinal in apart and is_instance(one.nodes[1]) and one.extent != "lasting"
        )
        if name in solved or not is_kept or is_case or one.extent == "nowhere":
            env.undefine(name)
            env.scope.defined.discard(name)
        elif is_given:
            env.definitions[name] = one._replace(extent="lasting")
    for name, binding in env.bindings.items():
        if binding.declared:
            env.note(name, declared=binding.declared._replace(extent="section"))
    if env.retraction and not is_stated(env.retraction.place.ordinal):
        env.retraction = None
    env.place = env.place._replace(sentence=-1, paragraph=-1)
    return Known(env, tuple(dict.fromkeys(unsure)))
