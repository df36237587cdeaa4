"""Gauss-Markov: no linear unbiased estimator varies less than least squares."""

import numpy as np
import sympy as sp

import symderive as sd

n, d = sp.symbols("n d", integer=True, positive=True)
X, w = sp.MatrixSymbol("X", n, d), sp.MatrixSymbol("w", d, 1)
y, z = sp.MatrixSymbol("y", n, 1), sp.MatrixSymbol("z", n, 1)
B, C, D = (sp.MatrixSymbol(name, d, n) for name in "BCD")
sigma = sp.Symbol("sigma", positive=True)
noise = r"$z$ random, $\mathbb{E}[z] = 0$, $\operatorname{Cov}(z) = \sigma^2 I$, $\sigma > 0$"

lecture = sd.Lecture("The Gauss–Markov theorem")
lecture.declare({
    X: "the data, with independent columns",
    w: "the true weights",
    z: r"noise of mean 0 and covariance $\sigma^2 I$, Gaussian or not",
    C: "any matrix that makes an estimate $C y$ of the weights",
})  # fmt: skip
model = sd.Derivation(assume=[noise, sp.Q.fullrank(X)])
model.say("Least squares is one linear estimator among many, namely $B y$:")
model.define(y, X * w + z, "the model").define(B, (X.T * X).I * X.T, "least squares")
lecture.show(model)
moments = sd.Derivation(assume=[model, r"C \in \mathbb{R}^{d \times n}"])
moments.say("Only the noise is random, so any such estimate has this mean and covariance:")
moments.start(r"\mathbb{E}[C y]").equals(r"C X w + C \mathbb{E}[z]", "linearity")
moments.equals(C * X * w, "the noise has mean 0")
moments.start(r"\operatorname{Cov}(C y)")
moments.equals(r"C \operatorname{Cov}(z) C^T", "a constant does not vary")
moments.equals(sigma**2 * C * C.T, "the covariance of the noise")
task = "Find the mean and the covariance of a linear estimator."
lecture.show(moments, blanks=[2, 4], task=task, labels={2: "linear-mean", 4: "linear-spread"})
lecture.say(r"""
    The estimator is *unbiased* if \eqref{linear-mean} is $w$, whatever $w$ is: that is, if $C X$
    is the identity. So least squares is unbiased.
""")

lecture.heading("The best unbiased estimator")
claim = "If $C y$ is unbiased, its covariance exceeds that of $B y$ by a semidefinite matrix."
lecture.theorem(claim, title="Gauss–Markov", label="gauss-markov")
best = sd.Derivation(assume=moments).define(D, C - B)
best.given((C * X, sp.Identity(d)), "no bias")
best.implies((D * X, 0), "$B$ has no bias either")
best.implies((D * B.T, 0), "multiply on the right by $(X^T X)^{-1}$")
best.say("So the departure can only add to the covariance:").start(r"\operatorname{Cov}(C y)")
best.equals(r"\sigma^2 (B + D) (B + D)^T", r"by \eqref{linear-spread}")
best.equals(r"\sigma^2 B B^T + \sigma^2 D D^T", r"by \eqref{no-cross}")
best.then("succeq", sigma**2 * B * B.T, "$D D^T$ is semidefinite")
best.equals(r"\operatorname{Cov}(B y)", r"by \eqref{linear-spread}")
with lecture.proof("Let $D$ be the departure from least squares."):
    task = "Show that no linear unbiased estimator has a smaller covariance than least squares."
    lecture.show(best, blanks=[3, -3], task=task, labels={4: "no-cross"})

lecture.heading("Three ways to fit a line")
lecture.say(r"""
    By Theorem \ref{gauss-markov}, each weight varies least under least squares. We fit 100000
    synthetic lines to 20 points each, under uniform noise of variance 1.
""")
inputs = np.c_[np.ones(20), np.linspace(0, 1, 20)]
lines = inputs @ [1, 2] + np.random.default_rng(15).uniform(-1, 1, (100000, 20)) * np.sqrt(3)
covariance = lecture.solver((C, sigma), moments.result, name="covariance")
ways = {
    "least squares": inputs.T,
    "through the means of the two halves": np.repeat(np.eye(2), 10, axis=1),
    "through the first and the last point": np.eye(20)[[0, -1]],
}
estimators = [np.linalg.solve(sums @ inputs, sums) for sums in ways.values()]
exact = [covariance(one, 1)[1, 1] for one in estimators]
slopes = np.array([lines @ one[1] for one in estimators])
rows = zip(ways, slopes.mean(axis=1), exact, strict=True)
lecture.table(["Line", "Mean slope (true: 2)", "Its variance"], rows)
lecture.compare("the variances", exact, "the simulation", slopes.var(axis=1), tolerance=0.02)
