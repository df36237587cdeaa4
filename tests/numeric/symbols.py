"""Symbols, numbers for them, and a look at the code that a formula compiles to."""

import ast
import tracemalloc

import numpy as np
import sympy as sp

m, n, k = sp.symbols("m n k", integer=True, positive=True)
lam, c = sp.Symbol("lambda", positive=True), sp.Symbol("c")
A, B, Y = sp.MatrixSymbol("A", m, n), sp.MatrixSymbol("B", n, m), sp.MatrixSymbol("Y", m, k)
S, W = sp.MatrixSymbol("S", n, n), sp.MatrixSymbol("W", m, m)
x, b, w = sp.MatrixSymbol("x", n, 1), sp.MatrixSymbol("b", m, 1), sp.MatrixSymbol("w", m, 1)
OLS = (A.T * A).I * A.T * b


def normal(*shapes):
    random = np.random.default_rng(0)
    return [random.standard_normal(shape) for shape in shapes]


def body(function):
    """The generated function, without the routines that follow it."""
    definitions = ast.parse(function.source).body
    return ast.unparse(next(node for node in definitions if isinstance(node, ast.FunctionDef)))


def with_peak(function, *arguments):
    """The result, and the most megabytes that the call held."""
    tracemalloc.start()
    try:
        return function(*arguments), tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
