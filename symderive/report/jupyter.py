"""Steps and reports as Markdown with mathematics, which Jupyter typesets."""

from __future__ import annotations

import re

from symderive.report import wording
from symderive.report.records import ReportRecord, StepRecord
from symderive.report.relations import IN_WORDS, sign_of
from symderive.report.terminal import listed

# A short report shows every step; a long one, only those that need the author.
_SHORT = 30
_PLAIN_MATH = r"(?:[^$<>`]|[<>] )*"


def _words(text: str) -> str:
    return re.sub(
        r"[\\`*_\[\]<>$&#|~!]", lambda sign: f"&#{ord(sign[0])};", wording.printable(text)
    )


def _math(latex: str, fence: str = "$") -> str:
    """Text that could end the formula, or begin a tag, is shown as text."""
    latex = " ".join(latex.split())
    is_safe = re.fullmatch(_PLAIN_MATH, latex) and not re.search(r"\\(?:href|url|html)", latex)
    return f"{fence}{latex}{fence}" if is_safe and latex else _words(latex)


def _statement(step: StepRecord) -> str:
    left, right, _ = step.typeset
    sign = sign_of(step.relation, step.right)
    if step.relation != IN_WORDS:
        return _math(f"{left or step.left} {sign} {right or step.right}", "$$")
    subject = _math(left) if left else _words(step.left)
    return " ".join(filter(None, [subject, sign, _math(right) if right else _words(step.right)]))


def step_markdown(step: StepRecord) -> str:
    fix, label = step.typeset.fix, "warning: suspect" if step.suspect else step.verdict
    where = f" ({_words(step.place)})" if step.place else ""
    items = [f"needs: {_words(need)}" for need in step.needs]
    if point := step.counterexample:
        values = [
            _math(f"{name} = {wording.latex_matrix(rows)}")
            for name, rows in point["values"].items()
        ]
        sides = [_math(wording.latex_matrix(point[side])) for side in ("left", "right")]
        opening = f"with {', '.join(values)}, " if values else ""
        items.append(f"{opening}the left is {sides[0]} and the right is {sides[1]}")
    if fix is not None:
        place = "as the sign" if step.fix_side == "relation" else f"on the {step.fix_side}"
        items.append(f"fix: {place}, write {_math(fix)}")
    elif step.remainder is not None:
        items.append(f"left minus right is {_math(step.remainder)}")
    items += [f"assumes: {_words(premise)}" for premise in step.assumes]
    blocks = [
        f"**{label}**{where}: {_words(wording.headline(step))}",
        _statement(step),
        "\n".join(f"- {item}" for item in items),
    ]
    return "\n\n".join(filter(None, blocks))


def report_markdown(report: ReportRecord) -> str:
    is_short = len(report.steps) <= _SHORT
    blocks = [
        step_markdown(item)
        if isinstance(item, StepRecord)
        else f"**note** ({_words(item.place)}): {_words(item.message)}"
        for item in listed(report.changed(skipped=()), verbose=is_short)
    ]
    sentences = [*map(_words, wording.caveats(report)), wording.coverage(report)]
    closing = f"**{wording.tally(report)}**{wording.verdict_counts(report)}. {' '.join(sentences)}"
    return "\n\n".join([*blocks, closing.rstrip()])
