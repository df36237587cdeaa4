"""Weighted least squares."""

import numpy as np
import sympy as sp

import symderive as sd

m, n = sp.symbols("m n", integer=True, positive=True)
A, x, b = sp.MatrixSymbol("A", m, n), sp.MatrixSymbol("x", n, 1), sp.MatrixSymbol("b", m, 1)
W = sp.MatrixSymbol("W", m, m)
known = [sp.Q.fullrank(A), sp.Q.positive_definite(W)]

lecture = sd.Lecture("Weighted least squares")
lecture.say("""
    Some measurements deserve more trust than others. If the noise has a known covariance, we
    weigh the residuals by its inverse, so that a noisy equation counts for little.
""")
lecture.declare({
    A: "the data, with independent columns",
    b: "the measurements",
    W: "the weights, symmetric and positive definite",
})  # fmt: skip
best = lecture.show(
    sd.minimize((A * x - b).T * W * (A * x - b), x, assume=known),
    blanks=[2, -3],
    task="Minimise the weighted error. Where is the symmetry of $W$ used?",
)

lecture.say("For diagonal weights, this must agree with dividing each equation by its noise level.")
rng = np.random.default_rng(10)
data, noise = rng.normal(size=(40, 3)), rng.uniform(0.1, 2, size=40)
measured = data @ [1, -2, 0.5] + rng.normal(scale=noise)
solve = lecture.solver((A, W, b), best.result, name="least_squares", assume=known)
expected = np.linalg.lstsq(data / noise[:, None], measured / noise)[0]
value = solve(data, np.diag(noise**-2), measured)
lecture.compare("$x^*$", value, "`numpy.linalg.lstsq` on the scaled rows", expected)
