"""The text of a failed cross-check."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from string import ascii_letters
from typing import Any

import numpy as np

from symderive import terms as t
from symderive.latex.print.plain import plain
from symderive.numeric.labels import Labels
from symderive.testing.runs import Run, Subject


def mismatch(
    subject: Subject,
    run: Run,
    what: str,
    cause: str | None,
    unused: list[str],
    labels: Mapping[str, Labels],
) -> str:
    """`unused` names the formula's symbols that the function does not take."""
    function = getattr(subject.function, "__name__", "the function")
    lines = [f"{function} does not match {what}"]
    lines += [f"  cause: {cause}"] if cause else []
    if unused:
        listing = ", ".join(unused)
        lines.append(f"  note: the function does not take {listing}; a size is declared in assume")
    lines.append("  smallest failing input:")
    for name, term, _ in subject.parameters:
        lines.append(_shown(f"    {name} = ", subject.argument(term, run.case)))
    return "\n".join([*lines, *_outcome(subject, run), f"  shapes: {_shapes(subject, labels)}"])


def _shapes(subject: Subject, labels: Mapping[str, Labels]) -> str:
    """What each argument was taken for. A size that the formula leaves unnamed gets a letter."""
    terms = [parameter.term for parameter in subject.parameters]
    taken = t.size_letters(*terms) | {parameter.name for parameter in subject.parameters}
    spare = (letter for letter in "nmkpqrs" + ascii_letters if letter not in taken)
    letters: dict[str, t.Size] = {}

    def spelt(size: t.Size) -> str:
        for letter in sorted(size.letters - letters.keys()):
            letters[letter] = t.Size.of(next(spare, letter) if letter[0] == "?" else letter)
        return plain(str(size.replace(letters)))

    parts = []
    for name, term, _ in subject.parameters:
        positions = term.positions if isinstance(term, t.Symbol) else ()
        sizes = [*(at.size for at in positions if isinstance(at, t.Index)), *term.shape]
        axes = [spelt(size) for size in sizes if size != t.ONE]
        kind = "×".join(axes) if axes[1:] else f"a vector of {axes[0]}" if axes else "a number"
        held = labels.get(term.name) if isinstance(term, t.Symbol) else None
        parts.append(f"{name} is {kind}" + (f" (labels from {held.first})" if held else ""))
    passed = {"numpy": "", "torch": "; passed as PyTorch tensors", "jax": "; passed as JAX arrays"}
    return ", ".join(parts) + passed[subject.style.library]


def _outcome(subject: Subject, run: Run) -> Iterator[str]:
    if run.error is not None:
        yield f"  raised: {type(run.error).__name__}: {run.error}"
    elif not run.comparisons:
        count = len(subject.outputs)
        wanted = f"a tuple of {count} arrays" if subject.is_several else "an array of real numbers"
        yield f"  returned: {' '.join(repr(run.returned).split())[:200]}, not {wanted}"
    for which, comparison in enumerate(run.comparisons):
        if not comparison.fault:
            continue
        shape = subject.outputs[which].term.shape
        got, expected = comparison.got, subject.as_passed(comparison.expected, shape)
        if subject.is_several:
            yield f"  result {which + 1}:"
        if comparison.fault == "value":
            got = subject.as_passed(got, shape)
        yield _shown("  returned: ", got)
        yield _shown("  expected: ", expected)
        if comparison.fault == "shape":
            yield f"  shape: {got.shape}, not {expected.shape}"
        else:
            error = np.abs(got - expected).max()
            yield f"  error: {error:.3g}, with a tolerance of {comparison.tolerance:.1g}"


def _shown(opening: str, value: Any) -> str:
    array = np.asarray(value, dtype=float) + 0.0  # no negative zero
    return opening + np.array2string(
        array, 100, separator=", ", prefix=opening, formatter={"float": "{:.8g}".format}
    )
