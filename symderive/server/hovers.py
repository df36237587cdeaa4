"""What is known of the sign or the symbol under the cursor."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.inheriting import inherited_at
from symderive.documents.passages import Formula
from symderive.documents.tracing import Meaning, Mention
from symderive.judge.verdicts import Finding
from symderive.latex.syntax.names import spelt
from symderive.latex.syntax.tree import Node
from symderive.report import wording
from symderive.report.explain import shape_text
from symderive.report.locate import Locator
from symderive.report.notation import one_line
from symderive.report.relations import sign_of
from symderive.report.steps import Step
from symderive.server.checks import Check

_SIGN = re.compile(r"(?s)\\[A-Za-z]+|[:=<>]+|\w+|.")


class Hover(NamedTuple):
    start: int
    end: int
    text: str


class Origin(NamedTuple):
    """A place before the document. `file` is None for the declarations of the settings."""

    file: Path | None
    line: int


def hover_at(check: Check, offset: int) -> Hover | None:
    text = check.review.document.text
    for step, finding in check.review.steps:
        if (sign := _SIGN.match(text, finding.sign)) and sign.start() <= offset < sign.end():
            return Hover(*sign.span(), _joined(_step_lines(step, finding)))
    mention = mention_at(check, offset)
    if mention is None:
        return None
    return Hover(mention.start, mention.end, _joined(_symbol_lines(check, mention.meaning)))


def mention_at(check: Check, offset: int) -> Mention | None:
    """Returns the largest name here of which anything is known, or else the largest."""
    here = [one for one in check.review.mentions if one.start <= offset < one.end]
    known = [one for one in here if any(one.meaning[1:])]
    return next(iter(known or here), None)


def origin_of(check: Check, offset: int) -> Origin:
    """Returns the place that an offset below zero stands for."""
    assert check.inclusion is not None
    passage, own = inherited_at(check.review.document.inherited, offset)
    for file, out in check.inclusion.collectors:
        if passage in out.passages:
            return Origin(file, out.text.count("\n", 0, own) + 1)
    return Origin(None, 1)


def _joined(lines: Iterator[str]) -> str:
    return "\n".join(map(wording.printable, lines))


def _step_lines(step: Step, finding: Finding) -> Iterator[str]:
    yield f"{step.kind}: {wording.headline(step)}"
    places = {one.assumption: f" ({wording.line_text(one.cell, one.line)})" for one in step.grounds}
    for label, text in wording.details(step):
        yield f"{label}: {text}{places.get(text, '') if label == 'assumes' else ''}"
    if step.leans:
        yield "It rests on an unproved line or a guess."
    if finding.reading and finding.reading != step.reason:
        yield f"role: {finding.reading}"


def _symbol_lines(check: Check, meaning: Meaning) -> Iterator[str]:
    name, shape = meaning.name, meaning.shape
    where = "" if meaning.declared is None else f" ({_place(check, meaning.declared)})"
    if shape and meaning.is_stated:
        yield f"{name} is {shape_text(shape, {})}{where}"
    elif shape:
        yield f"{name} is {shape_text(shape, {})} (not declared, but inferred from use)"
    elif not meaning.uses:
        yield f"{name} has no declared shape"
    yield from (f"{name} is {use}" for use in meaning.uses)
    for one in meaning.hypotheses:
        status = {"supposed": ", supposed", "unproved": ", not proved"}.get(one.support, "")
        yield f"{_statement(check, one)} ({_place(check, one.nodes[0].start)}{status})"


def _statement(check: Check, hypothesis: Hypothesis) -> str:
    subject, *values = (_written(check, node) for node in hypothesis.nodes)
    value = values[0] if values else ""
    match hypothesis.kind:
        case "fact" | "denied":
            return f"{subject} is {'not ' * (hypothesis.kind == 'denied')}{hypothesis.property}"
        case "rank":
            return f"{subject} has rank {value}" if value else f"{subject} has full rank"
        case "mean" | "covariance":
            return f"{subject} has {hypothesis.kind} {value or 0}"
        case "definition" | "function":
            return f"{subject} := {value}"
        case "model" | "premise" | "stationary":
            return f"{subject} = {value}"
        case "bound":
            return f"{subject} {sign_of(hypothesis.detail, value)} {value}"
        case "curvature":
            return f"{subject} is {hypothesis.detail}" + f", with constant {value}" * bool(value)
    return f"{hypothesis.kind}: {', '.join([subject, *values])}"


def _written(check: Check, node: Node) -> str:
    """The author's text, unless the node was inherited or put together by the reader."""
    document = check.review.document
    source = document.text[max(node.start, 0) : max(node.end, 0)]
    formulas = (one for one in document.passages if isinstance(one, Formula))
    tokens = next((one.tokens for one in formulas if one.start <= node.start < one.end), ())
    is_own = source and source.count("{") == source.count("}") and "$" not in source
    return one_line(source, document.text, tokens) if is_own else spelt(node)


def _place(check: Check, offset: int) -> str:
    if offset < 0:
        file, line = origin_of(check, offset)
        return f"{file.name}, line {line}" if file else "pyproject.toml"
    document = check.review.document
    return wording.line_text(*Locator(document.text, document.cells).place(offset)[:2])
