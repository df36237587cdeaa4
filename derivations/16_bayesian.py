"""Bayesian linear regression: a distribution over the weights, and error bars."""

import numpy as np
import sympy as sp
from matplotlib.figure import Figure

import symderive as sd

n, d = sp.symbols("n d", integer=True, positive=True)
X, y, w = sp.MatrixSymbol("X", n, d), sp.MatrixSymbol("y", n, 1), sp.MatrixSymbol("w", d, 1)
S, mu = sp.MatrixSymbol("S", d, d), sp.MatrixSymbol("mu", d, 1)
sigma, tau = sp.symbols("sigma tau", positive=True)

lecture = sd.Lecture("Bayesian linear regression")
lecture.declare({
    X: "a row of features for each case, of any rank",
    y: r"the targets, $X w$ plus Gaussian noise of covariance $\sigma^2 I$",
    w: r"the weights, at first Gaussian with mean 0 and covariance $\tau^2 I$",
})  # fmt: skip
lecture.say("Instead of one best $w$, we ask how likely each is, given the data. By Bayes' rule,")
lecture.given(
    r"p(w \mid y) \propto \mathcal{N}(y \mid X w, \sigma^2 I) \, \mathcal{N}(w \mid 0, \tau^2 I).",
    label="bayes",
)
posterior = sd.Derivation(assume=r"w \in \mathbb{R}^d")
posterior.define(S, (X.T * X / sigma**2 + sp.Identity(d) / tau**2).I)
posterior.define(mu, S * X.T * y / sigma**2)
claim = r"Given $y$, the weights are Gaussian, with the covariance $S$ and the mean $\mu$:"
with lecture.theorem(claim, title="The posterior", label="posterior"):
    lecture.show(posterior, labels={1: "posterior-spread", 2: "posterior-mean"})

square = sd.Derivation(assume=posterior)
square.define("c", r"n \log(2 \pi \sigma^2) + d \log(2 \pi \tau^2) + y^T y / \sigma^2")
square.say(r"Now take the logarithm of the product in \eqref{bayes}:")
square.start(r"-2 \log(\mathcal{N}(y \mid X w, \sigma^2 I) \mathcal{N}(w \mid 0, \tau^2 I))")
square.equals(r"(\|X w\|^2 - 2 w^T X^T y) / \sigma^2 + \|w\|^2 / \tau^2 + c", "the densities")
square.equals(r"w^T S^{-1} w - 2 w^T S^{-1} \mu + c", r"definitions of $S$ and $\mu$")
square.equals(r"(w - \mu)^T S^{-1} (w - \mu) - \mu^T S^{-1} \mu + c", "complete the square")
with lecture.proof("We gather what is free of $w$ in a constant."):
    lecture.show(square, blanks=[-2, -1], task="Find the posterior by completing the square.")
    lecture.say("Only the first term holds $w$, and it is the exponent of that Gaussian.")

lecture.heading("What the posterior says")
ridge = sd.Derivation(assume=posterior)
ridge.say(r"Its mean is ridge regression, with the penalty $\sigma^2 / \tau^2$:").start(mu)
ridge.equals(r"(X^T X + \frac{\sigma^2}{\tau^2} I)^{-1} X^T y", r"put $\sigma^2$ in the inverse")
ridge.say("And whatever the data are, they leave us no less sure than we were:").start(S)
ridge.then("preceq", tau**2 * sp.Identity(d), "$X^T X$ is semidefinite")
lecture.show(ridge, blanks=[1], task="Show that the posterior mean is a ridge estimate.")
lecture.say(r"""
    At new features $x$, the fit $x^T w$ has the mean $x^T \mu$ and the variance $x^T S x$. We try
    this on 8 synthetic points, with the powers of the input up to the fifth as features.
""")

rng = np.random.default_rng(16)
inputs, grid = rng.uniform(-0.8, 0.5, size=8), np.linspace(-1, 1, 100)
data, targets = np.vander(inputs, 6), np.sin(3 * inputs) + rng.normal(scale=0.1, size=8)
solve = lecture.solver((X, y, sigma, tau), (mu, S), name="posterior", assume=posterior)
mean, covariance = solve(data, targets, 0.1, 2)
gain = np.linalg.solve(4 * data @ data.T + 0.01 * np.eye(8), 4 * data).T
source = "conditioning the joint Gaussian"
lecture.compare(r"$\mu$", mean, source, gain @ targets)
lecture.compare("$S$", covariance, source, 4 * (np.eye(6) - gain @ data))

features = np.vander(grid, 6)
fit, spread = features @ mean, np.sqrt(np.diag(features @ covariance @ features.T))
figure = Figure(figsize=(4.4, 2.2), layout="constrained")
axes = figure.subplots()
axes.fill_between(grid, fit - 2 * spread, fit + 2 * spread, alpha=0.2)
axes.plot(grid, fit, "C0", grid, np.sin(3 * grid), "k:", inputs, targets, "C3.")
axes.set(xlabel="input", ylabel="target", xticks=[-1, 0, 1], xmargin=0, ylim=(-3, 3))
caption = "The mean fit, two standard deviations either way, and the true curve (dotted)."
lecture.figure(figure, caption)
