"""Compiled code gives what the exact evaluator gives, to within rounding."""

import os
from itertools import islice

import numpy as np
import pytest

from symderive import terms as t
from symderive.api.compiling import compile_terms
from symderive.latex.print.printer import latex
from symderive.testing.cases import Cases
from tests.numeric.formulas import Formulas

BATCH = 25
BATCHES = int(os.environ.get("SYMDERIVE_FORMULAS", 400)) // BATCH
SIZES = [t.SizeValue(t.Size.of(letter)) for letter in "mn"]


def at_a_jump(term, case):
    """A pseudo-inverse jumps where the rank drops, so rounding in its operand decides its value."""
    operands = [part.operand for part in t.subterms(term) if isinstance(part, t.PseudoInverse)]
    values = [case.value(operand) for operand in operands if not t.free_indices(operand)]
    return any(np.linalg.matrix_rank(value) < min(value.shape) for value in values)


def overflows(term, case):
    operands = [part.operand for part in t.subterms(term) if isinstance(part, t.Determinant)]
    return any(np.isinf(case.value(x)).any() for x in operands if not t.free_indices(x))


def compared(seed):
    """At how many points the formula of this seed was held to its exact value."""
    term, context = Formulas(seed).formula()
    arguments = [*t.free_symbols(term), *SIZES]
    function = compile_terms([term], context, arguments)
    count = 0
    for case in islice(Cases([term], arguments, context, seed).generic(), 2):
        (expected,), (sensitivity,) = case.expected, case.sensitivity
        size = np.abs(expected).max()
        tolerance = 1e-13 * max(sensitivity, size, 1)
        is_fair = not at_a_jump(term, case) and not overflows(term, case)
        if is_fair and size < 1e100 and tolerance < 1e-6 * max(size, 1):
            got = function(*map(case.value, arguments))
            is_flat = term.shape.is_vector and np.ndim(got) == 1
            assert is_flat or np.shape(got) == (() if term.shape.is_scalar else expected.shape)
            got = np.reshape(got, expected.shape)
            assert np.abs(got - expected).max() <= tolerance, f"seed {seed}: {latex(term)}"
            count += 1
    return count


@pytest.mark.parametrize("batch", range(BATCHES))
def test_compiled_code_agrees_with_exact_arithmetic(batch):
    counts = [compared(seed) for seed in range(batch * BATCH, (batch + 1) * BATCH)]
    assert np.count_nonzero(counts) > BATCH / 2
