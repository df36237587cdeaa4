"""Documents whose lines end in the verdicts expected on them, such as `@p @r`."""

import re
from collections import defaultdict

from symderive.api.checking import check_text

ALARMS = ("refuted", "conditional", "ill-shaped")
_MARK = re.compile(r" @([pgrcsu-])(?= |$)", re.MULTILINE)
_LETTERS = {"proved": "p", "given": "g", "refuted": "r", "conditional": "c", "ill-shaped": "s"}


def unmarked(text):
    return _MARK.sub("", text)


def verdicts(text, kind="tex"):
    """One letter a step; `u` is unchecked, and `t` tested."""
    return "".join(map(letter, check_text(text, kind).steps))


def letter(step):
    return _LETTERS.get(step.verdict, step.verdict[0])


def mismatches(text, kind="tex"):
    """A step with no mark, or with `@-`, may have any verdict but an alarm."""
    found = defaultdict(list)
    for step in check_text(unmarked(text), kind).steps:
        found[step.line].append(step)
    for number, line in enumerate(text.split("\n"), 1):
        marks, steps = _MARK.findall(line), found[number]
        if len(marks) > len(steps):
            yield number, "a step is missing"
        for mark, step in zip(marks + ["-"] * len(steps), steps, strict=False):
            is_quiet = step.verdict not in ALARMS and "internal" not in step.reason
            if letter(step) != mark and not (mark == "-" and is_quiet):
                yield number, f"{step.verdict}, not {mark}: {step.reason}"
