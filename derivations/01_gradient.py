"""The gradient of the squared error."""

import numpy as np
import sympy as sp

import symderive as sd
from symderive import ops

m, n = sp.symbols("m n", integer=True, positive=True)
A, x, b = sp.MatrixSymbol("A", m, n), sp.MatrixSymbol("x", n, 1), sp.MatrixSymbol("b", m, 1)

lecture = sd.Lecture("The gradient of the squared error")
lecture.say("""
    With more equations than unknowns, there is seldom an $x$ for which $A x$ equals $b$.
    Least squares settles for the $x$ that comes closest, as measured by $\\|A x - b\\|^2$.
""")
lecture.declare({A: "the data, a row for each equation", b: "the targets", x: "the unknowns"})
lecture.say("To find that $x$, we first need to know how the error changes with it.")
slope = lecture.show(
    sd.gradient(ops.norm(A * x - b) ** 2, x),
    blanks=[2, -1],
    task="Find the gradient of the squared error.",
)

lecture.say("As a check, we evaluate this for a random system of 20 equations in 3 unknowns.")
gradient = lecture.solver((A, x, b), slope.result, name="squared_error")
rng = np.random.default_rng(1)
data, point, targets = rng.normal(size=(20, 3)), rng.normal(size=3), rng.normal(size=20)
lecture.compare_derivative(
    "the gradient",
    gradient(data, point, targets),
    lambda point: np.sum((data @ point - targets) ** 2),
    at=point,
)
