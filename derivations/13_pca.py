"""Principal components: the direction of greatest variance."""

import numpy as np
import sympy as sp
from matplotlib.figure import Figure

import symderive as sd
from symderive.ops import norm, scalar

n, d = sp.symbols("n d", integer=True, positive=True)
X, S, w = sp.MatrixSymbol("X", n, d), sp.MatrixSymbol("S", d, d), sp.MatrixSymbol("w", d, 1)
lam = sp.Symbol("lambda")

lecture = sd.Lecture("Principal components")
lecture.declare({X: "a row for each sample, less the mean", w: "a direction, of unit length"})
spread = sd.Derivation()
spread.say("Along which direction do the samples vary most? Their covariance matrix is")
spread.define(S, X.T * X / n)
spread.say("and their coordinates along $w$ are the entries of $X w$, whose variance is")
spread.start(norm(X * w) ** 2 / n).equals(w.T * X.T * X * w / n, "a squared norm is a product")
spread.equals(w.T * S * w, "definition of $S$")
lecture.show(spread)

lecture.say(r"To keep $w$ at unit length, we bring in a Lagrange multiplier $\lambda$.")
lagrangian = scalar(w.T * S * w) - lam * (scalar(w.T * w) - 1)
slope = lecture.show(sd.gradient(lagrangian, w, assume=[sp.Q.symmetric(S)]))
eigen = sd.Derivation()
eigen.say("At the best direction, the constraint holds and this gradient vanishes:")
eigen.given((w.T * w, 1), "the constraint").given((slope.result, 0), "stationarity")
eigen.implies((S * w, lam * w), "rearrange")
eigen.implies((w.T * S * w, lam), "multiply by $w^T$, and use the constraint")
eigen.say("So $w$ is an eigenvector of $S$, and its eigenvalue is the variance: take the largest.")
lecture.show(eigen, blanks=[-2, -1], task="Show that the best direction is an eigenvector of $S$.")

rng = np.random.default_rng(13)
samples = rng.normal(size=(150, 2)) @ [[2.0, 0.9], [-0.2, 0.6]]
samples -= samples.mean(axis=0)
variances, directions = np.linalg.eigh(np.cov(samples.T, bias=True))
variance = lecture.solver((X, w), norm(X * w) ** 2 / n, name="variance")
top = np.linalg.svd(samples).Vh[0]
lecture.compare(
    "the variance along the top singular vector",
    variance(samples, top),
    "`numpy.linalg.eigh`",
    variances[-1],
)

figure = Figure(figsize=(4.2, 2.4), layout="constrained")
axes = figure.subplots()
axes.plot(*samples.T, ".", color="gray", markersize=3)
for half in (2 * np.sqrt(variances) * directions).T:
    axes.plot(*np.stack([-half, half]).T, color="C3")
axes.set(aspect="equal")
lecture.figure(figure, "Synthetic samples and their principal axes, to two standard deviations.")
