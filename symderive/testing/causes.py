"""The slip behind a mismatch, named only if it accounts for what the function returned."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, islice

import numpy as np
from numpy.typing import ArrayLike

from symderive import terms as t
from symderive.terms import Fact, Property, Term, Unsupported
from symderive.testing.cases import Cases
from symderive.testing.exact import Array, Case
from symderive.testing.runs import Comparison, Run, Subject

# A relative error below this is taken for an approximation, and not for a slip.
_CLOSE = 1e-4
_SLACK = 16
_MISTRANSLATIONS, _CONVINCING = 30, 4


class Diagnosis:
    """`assuming` draws cases in which one more fact holds."""

    def __init__(
        self, subject: Subject, runs: Sequence[Run], assuming: Callable[[Fact], Cases]
    ) -> None:
        answered = [run for run in runs if run.comparisons]
        is_enough = sum(bool(run.fault) for run in answered) >= _CONVINCING
        self.subject, self.assuming = subject, assuming
        self.runs = answered if is_enough else runs
        self.cases = [run.case for run in self.runs]

    def cause(self) -> str | None:
        return next(self._causes(), None)

    def _causes(self) -> Iterator[str]:
        if self._passes(self.subject._replace(columns=not self.subject.columns), self.cases):
            style = "1-D vectors" if self.subject.columns else "2-D column vectors"
            yield (
                f"it is right only for {style}; if it is meant for those, "
                f"pass columns={not self.subject.columns}"
            )
        if all(run.comparisons for run in self.runs):
            for which in range(len(self.subject.outputs)):
                if any(run.comparisons[which].fault for run in self.runs):
                    name = f"result {which + 1}" if self.subject.is_several else "the result"
                    yield from self._in_the_result(which, name)
        yield from self._in_the_arguments()
        yield from self._in_a_branch()

    def _in_a_branch(self) -> Iterator[str]:
        right = [run.case.course.branches for run in self.runs if not run.fault]
        wrong = [run.case.course.branches for run in self.runs if run.fault]
        for words in sorted(map(str, set.intersection(*wrong).difference(*right))) if right else ():
            yield f"it is wrong only where {words}"

    def _passes(self, subject: Subject, cases: Sequence[Case]) -> bool:
        return bool(cases) and not any(subject.run(case).fault for case in cases)

    def _in_the_result(self, which: int, name: str) -> Iterator[str]:
        pairs = [run.comparisons[which] for run in self.runs]
        if not all(np.isfinite(pair.got).all() for pair in pairs):
            yield f"{name} is not finite; if some inputs must be positive, say so in assume"
        if all(pair.is_near(pair.expected.T) for pair in pairs):
            yield f"{name} is transposed"
        if any(pair.fault == "shape" for pair in pairs):
            yield from (f"{name} {words}" for words in _misshapen(pairs))
            return
        output = self.subject.outputs[which]
        if words := self._scaling(pairs, [pair.expected for pair in pairs]):
            yield f"{name} is {words}"
        for title, part in output.parts.items():
            if words := self._scaling(pairs, [output.project(c.value(part)) for c in self.cases]):
                yield f"{title} is {words}"
        for formula, words in islice(_mistranslations(output.term), _MISTRANSLATIONS):
            # The other formula need not be defined wherever the right one is.
            matches = 0
            for pair, case in zip(pairs, self.cases, strict=True):
                with suppress(Unsupported):
                    value = output.project(case.value(formula))
                    matches += bool(pair.fault) and pair.is_near(value, _SLACK)
            if matches >= _CONVINCING:
                yield words
        if all(
            _holds(pair, np.sort(pair.got, None), np.sort(pair.expected, None)) for pair in pairs
        ):
            yield f"{name} has the right entries in another order (vec stacks columns, ravel rows)"
        error = max(
            np.abs(p.got - p.expected).max() / (np.abs(p.expected).max() or 1) for p in pairs
        )
        if error < _CLOSE:
            yield (
                f"{name} is close, with a relative error of {error:.0e}, as from an added epsilon, "
                "finite differences or a step in float32; if that is meant, pass rtol"
            )

    def _scaling(self, pairs: Sequence[Comparison], parts: Sequence[Array]) -> str | None:
        """How `parts` were scaled, if the rest of the value is right."""
        best = max(range(len(parts)), key=lambda k: np.abs(parts[k]).max() / pairs[k].tolerance)
        rests = [pair.expected - part for pair, part in zip(pairs, parts, strict=True)]
        ratio = np.vdot(pairs[best].got - rests[best], parts[best]) / np.vdot(
            parts[best], parts[best]
        )
        if not np.isfinite(ratio):
            return None
        for name, values in self._multipliers():
            measured = float(ratio / values[best])
            constants: list[Fraction | float] = [Fraction(measured).limit_denominator(12), measured]
            for constant in constants:
                factors = [float(constant) * value for value in values]
                trials = zip(pairs, rests, parts, factors, strict=True)
                if (name or abs(float(constant) - 1) > _CLOSE) and all(
                    pair.is_near(rest + factor * part, _SLACK * max(1, abs(factor)))
                    for pair, rest, part, factor in trials
                ):
                    return _factor_in_words(constant, name)
        return None

    def _multipliers(self) -> Iterator[tuple[str, list[float]]]:
        """What a forgotten factor may be, with its value in each case."""
        yield "", [1.0] * len(self.cases)
        numbers: dict[str, list[float]] = {}
        for letter in self.cases[0].sizes:
            sizes = numbers[self._size_name(letter)] = [c.sizes[letter] for c in self.cases]
            name = self._size_name(letter)
            yield f"{name}/({name} - 1)", [size / (size - 1) for size in sizes]
            yield f"({name} - 1)/{name}", [(size - 1) / size for size in sizes]
        for name, term, _ in self.subject.parameters:
            if isinstance(term, t.Symbol) and term.shape.is_scalar and not term.positions:
                numbers[name] = [case.value(term).item() for case in self.cases]
        for name, values in numbers.items():
            if all(values):
                yield name, values
                yield f"1/{name}", [1 / value for value in values]

    def _size_name(self, letter: str) -> str:
        """A size that the formula leaves unnamed goes by an argument that has it."""
        for name, term, _ in self.subject.parameters if letter.startswith("?") else ():
            if (
                isinstance(term, t.Symbol)
                and not term.positions
                and t.Size.of(letter) in term.shape
            ):
                is_first = term.shape.rows.letter == letter or term.shape.is_vector
                return f"len({name})" if is_first else f"{name}.shape[1]"
        return letter

    def _in_the_arguments(self) -> Iterator[str]:
        parameters = self.subject.parameters
        plain = [p for p in parameters if isinstance(p.term, t.Symbol) and not p.term.positions]
        squares = [p for p in plain if p.term.shape.is_square and not p.term.shape.is_scalar]
        for name, term, _ in squares:
            if self._passes_with({term: t.Transpose(term)}):
                yield f"{name} is used transposed"
        for one, other in combinations(plain, 2):
            swap = {one.term: other.term, other.term: one.term}
            if one.term.shape == other.term.shape and self._passes_with(swap):
                yield f"{one.name} and {other.name} are swapped"
        for name, term, _ in squares:
            cases = self.assuming(Fact(term, Property.SYMMETRIC)).generic()
            if self._passes(self.subject, list(islice(cases, 4))):
                yield f"it is right only if {name} is symmetric; if it always is, say so in assume"

    def _passes_with(self, changes: dict[Term, Term]) -> bool:
        changed = [p._replace(term=changes.get(p.term, p.term)) for p in self.subject.parameters]
        return self._passes(self.subject._replace(parameters=changed), self.cases)


def _mistranslations(formula: Term) -> Iterator[tuple[Term, str]]:
    """The formula with one operator taken as NumPy's nearest spelling would take it."""
    for part in t.subterms(formula):
        is_matrix = not part.shape.is_vector
        other: Term
        match part:
            case t.Product(a, b) if is_matrix and a.shape == b.shape:
                other, words = t.Hadamard(a, b), "`*` multiplies entries; a matrix product is `@`"
            case t.Hadamard(a, b) if is_matrix and a.shape.is_square:
                other, words = t.Product(a, b), "`@` is used for an entrywise product"
            case t.Identity() if is_matrix:
                other, words = t.Ones(part.shape), "a number is added to every entry, in place of I"
            case t.Inverse(a) if is_matrix:
                other, words = t.Quotient(t.number(1), a), "entries are inverted, not the matrix"
            case t.Power(a, exponent) if is_matrix:
                other, words = t.HadamardPower(a, exponent), "`**` takes the power of each entry"
            case t.Power(t.Norm() as a, exponent) if t.rational(exponent) == 2:
                other, words = a, "a norm is not squared"
            case t.Norm(a, "2") if not a.shape.is_vector:
                other, words = t.Norm(a, "F"), "the Frobenius norm is used for the spectral norm"
            case t.Apply("relu", a):
                other, words = a, "a maximum or a minimum always takes the same side"
            case t.MatrixFunction(function, a):
                other, words = t.Apply(function, a), f"{function} is taken of each entry"
            case _:
                continue
        yield t.rename(formula, part, other), words


def _holds(pair: Comparison, got: ArrayLike, expected: Array) -> bool:
    return pair._replace(got=np.ravel(got)).is_near(np.ravel(expected))


def _misshapen(pairs: Sequence[Comparison]) -> Iterator[str]:
    if all(_holds(pair, pair.got, pair.expected) for pair in pairs):
        yield "has the right entries in the wrong shape"
    for words, total in (("summed", np.sum), ("averaged", np.mean)):
        for axis in (None, 0, -1):
            if all(p.got.ndim and _holds(p, total(p.got, axis), p.expected) for p in pairs):
                yield f"has not been {words}" + ("" if axis is None else f" over axis {axis}")
    if all(p.got.size > 1 and _holds(p, p.got, p.expected.diagonal()) for p in pairs):
        yield "is only the diagonal"
    if all(not p.got.ndim and _holds(p, p.got, p.expected.trace()) for p in pairs):
        yield "is an inner product, where the formula has an outer one"
    if all(p.got.ndim == 2 and 1 in p.expected.shape and min(p.got.shape) > 1 for p in pairs):
        yield "is a matrix, as when a column and a 1-D array are broadcast"


def _factor_in_words(constant: Fraction | float, name: str) -> str:
    if constant == 0:
        return "missing"
    size = abs(constant)
    number = str(size) if isinstance(size, Fraction) else f"{size:.6g}"
    factor = " × ".join(filter(None, [number * (size != 1), name]))
    words = ["negated"] * (constant < 0) + [f"off by a factor of {factor}"] * bool(factor)
    return " and ".join(words)
