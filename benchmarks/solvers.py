"""Compiled formulas beside their peers, in one run: python benchmarks/solvers.py"""

import timeit
import tracemalloc
from functools import partial
from statistics import median

import numpy as np
import sympy as sp

import symderive as sd

m, n = sp.symbols("m n", integer=True, positive=True)
A, B = sp.MatrixSymbol("A", m, n), sp.MatrixSymbol("B", n, m)
x, b = sp.MatrixSymbol("x", n, 1), sp.MatrixSymbol("b", m, 1)
FIT = (A.T * A).I * A.T * b
ROUNDS = 7


def race(title, formula, rows, columns, peer_name="sympy.lambdify", peer=None):
    symbols = sorted(formula.atoms(sp.MatrixSymbol), key=str)
    random = np.random.default_rng(1)
    shapes = (sp.Tuple(*symbol.shape).subs({m: rows, n: columns}) for symbol in symbols)
    values = [random.normal(size=list(map(int, shape))) for shape in shapes]
    ours = partial(sd.lambdify(symbols, formula), *values)
    theirs = partial(peer or sp.lambdify(symbols, formula), *values)
    np.testing.assert_allclose(ours(), theirs(), rtol=1e-6, atol=1e-9)
    rounds = ([timeit.timeit(run, number=1) for run in (theirs, ours)] for _ in range(ROUNDS))
    ratio = median(slow / fast for slow, fast in rounds)
    tracemalloc.start()
    ours()
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(
        f"{title}, {rows}×{columns}: {ratio:.1f}× {peer_name}, {megabytes:.1f} MB beyond its input"
    )


if __name__ == "__main__":
    race("least squares", FIT, 100_000, 100, "lstsq", lambda A, b: np.linalg.lstsq(A, b)[0])
    race("least squares", FIT, 100_000, 100)
    race("gradient", 2 * A.T * A * x - 2 * A.T * b, 20_000, 1000)
    race("fitted values", A * FIT, 5000, 50)
    race("trace", sp.Trace(A * B), 2000, 2000, "np.trace(A @ B)", lambda A, B: np.trace(A @ B))
