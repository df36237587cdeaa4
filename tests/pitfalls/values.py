"""The 2×2 symbols and numbers at which SymPy's, latexify's and NumPy's faults were observed."""

import numpy as np
import sympy as sp

import symderive as sd

X, A, B = (sp.MatrixSymbol(name, 2, 2) for name in "XAB")
x, a, b = (sp.MatrixSymbol(name, 2, 1) for name in "xab")
s, t = sp.symbols("s t")
m, n = sp.symbols("m n", integer=True, positive=True)
VALUES = {
    X: [[2, 1], [0, 3]],
    A: [[1, 2], [3, 4]],
    B: [[0, 1], [1, 1]],
    x: [1, 2],
    a: [3, 1],
    b: [1, -1],
    s: 3,
    t: 2,
}


def value(formula):
    return sd.lambdify(tuple(VALUES), formula)(*VALUES.values())


def assert_close(got, expected):
    np.testing.assert_allclose(got, np.array(expected, dtype=float), atol=1e-12, strict=True)
