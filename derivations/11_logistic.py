"""Logistic regression, by Newton's method."""

import numpy as np
import sympy as sp

import symderive as sd
from symderive import ops

n, d = sp.symbols("n d", integer=True, positive=True)
X, y, w = sp.MatrixSymbol("X", n, d), sp.MatrixSymbol("y", n, 1), sp.MatrixSymbol("w", d, 1)
H, g, s = sp.MatrixSymbol("H", d, d), sp.MatrixSymbol("g", d, 1), sp.MatrixSymbol("s", d, 1)

lecture = sd.Lecture("Logistic regression")
lecture.declare({X: "a row of features for each case", y: "the labels, 0 or 1", w: "the weights"})
lecture.say(r"""
    The sigmoid $\sigma$ turns each score $t$ into the probability $1 / (1 + e^{-t})$ of the label
    1. With softplus for $\log(1 + e^t)$, entry by entry, the negative log-likelihood is
    $\mathbf{1}^T \operatorname{softplus}(X w) - y^T X w$.
""")
loss = sp.OneMatrix(1, n) * ops.softplus(X * w) - y.T * X * w
slope = lecture.show(sd.gradient(loss, w), blanks=[-1], task="Find the gradient of the loss.")
lecture.say("No formula sets this to zero, so we shall iterate. For that we need the Hessian:")
curvature = lecture.show(sd.jacobian(slope.result, w))

lecture.heading("Newton's step")
lecture.declare({g: "the gradient at $w$", H: "the Hessian at $w$", s: "a step away from $w$"})
lecture.say("Near $w$, the loss changes by about a quadratic in the step. We jump to its minimum:")
newton = lecture.show(
    sd.minimize(g.T * s + s.T * H * s / 2, s, assume=[sp.Q.positive_definite(H)]),
    blanks=[-3],
    task="Find the step that minimises the quadratic model.",
)

gradient = lecture.solver((X, y, w), slope.result, name="gradient")
hessian = lecture.solver((X, w), curvature.result, name="hessian")
step = lecture.solver((H, g), newton.result, name="step", assume=[sp.Q.positive_definite(H)])
rng = np.random.default_rng(11)
cases, weights, rows = rng.normal(size=(200, 3)), np.zeros(3), []
labels = 1.0 * (cases @ [1.5, -1, 0.5] > rng.logistic(size=200))


def numpy_loss(w):
    return np.sum(np.logaddexp(0, cases @ w) - labels * (cases @ w))


for count in range(6):
    downhill = gradient(cases, labels, weights)
    rows.append([count, numpy_loss(weights), np.linalg.norm(downhill)])
    weights = weights + step(hessian(cases, weights), downhill)
lecture.say("On 200 synthetic cases, the number of correct digits soon doubles with each step.")
lecture.table(["Steps", "Loss", "Norm of the gradient"], rows)

at = rng.normal(size=3)
lecture.compare_derivative("the gradient", gradient(cases, labels, at), numpy_loss, at)
lecture.compare_derivative(
    "the Hessian", hessian(cases, at), lambda w: gradient(cases, labels, w), at
)
