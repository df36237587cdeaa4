"""Sentences read on from an environment, as if they were one section of a document."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from symderive.documents.binding.environment import Environment
from symderive.documents.binding.lookahead import Lookahead
from symderive.documents.outline.blocks import Block, Sentence
from symderive.documents.prose.annotation import Annotation, annotate
from symderive.documents.roles.lines import Lines
from symderive.documents.sentences import Reader
from symderive.judge.verdicts import Finding


class Done(NamedTuple):
    """`ordinals` holds the place that each sentence had."""

    env: Environment
    lines: Lines
    findings: list[Finding]
    ordinals: list[int]


def read_on(
    env: Environment,
    lines: Lines,
    sentences: Sequence[Sentence],
    text: str,
    annotating: Callable[[Sentence], Annotation] = annotate,
) -> Done:
    """The environment that is given is left as it was."""
    reader = Reader(text, annotating)
    reader.env, reader.lines = env.copy(), lines.with_objective_only()
    # No sentence or paragraph of these may pass for one that was read before.
    first = env.place.ordinal + 1
    reader.number = count(first).__next__
    sentences = [one._replace(paragraph=one.paragraph + 2 * first) for one in sentences]
    reader.begin(root := Block("section", (), tuple(sentences)))
    reader.ahead = Lookahead(reader.slots_in(root))
    ordinals = []
    for sentence, following in zip(sentences, [*sentences[1:], None], strict=False):
        reader.read(sentence, following if following and not following.directive else None)
        ordinals.append(reader.env.place.ordinal)
    findings = sorted(reader.findings, key=lambda finding: finding.sign)
    return Done(reader.env, reader.lines, findings, ordinals)
