"""The normal equations, and the least-squares solution."""

import numpy as np
import sympy as sp

import symderive as sd
from symderive import ops

m, n = sp.symbols("m n", integer=True, positive=True)
A, x, b = sp.MatrixSymbol("A", m, n), sp.MatrixSymbol("x", n, 1), sp.MatrixSymbol("b", m, 1)

lecture = sd.Lecture("The normal equations")
lecture.declare({A: "the data, with independent columns", b: "the targets", x: "the unknowns"})
lecture.say("At the bottom of a smooth valley the ground is flat, so we look for a zero gradient.")
best = lecture.show(
    sd.minimize(ops.norm(A * x - b) ** 2, x, assume=[sp.Q.fullrank(A)]),
    brief=True,
    blanks=[-4, -3],
    task="Minimise the squared error.",
)

lecture.heading("Why it is the minimum")
away = sd.Derivation()
away.say("No second derivative is needed. Take an $x$ that solves the normal equations,")
away.given((A.T * A * x, A.T * b)).say("and move away from it by any $v$:")
away.start(r"\|A (x + v) - b\|^2")
away.equals(r"\|A x - b\|^2 + 2 v^T A^T (A x - b) + \|A v\|^2", "multiply out")
away.equals(r"\|A x - b\|^2 + \|A v\|^2", "the normal equations")
lecture.show(away, blanks=[2], task="Show that no step away from the solution lowers the error.")
lecture.say("""
    The error grows unless $A v$ is zero. With independent columns, that takes $v$ to be zero;
    with dependent ones, $x + v$ could fit as well as $x$, and no formula could single one out.

    The inverse belongs on the board, not in the program. The solver compiled from this formula
    factors a matrix and solves. Here it is on 50 random equations in 4 unknowns.
""")

solve = lecture.solver((A, b), best.result, name="least_squares")
rng = np.random.default_rng(2)
data, targets = rng.normal(size=(50, 4)), rng.normal(size=50)
expected = np.linalg.lstsq(data, targets)[0]
lecture.compare("$x^*$", solve(data, targets), "`numpy.linalg.lstsq`", expected)
