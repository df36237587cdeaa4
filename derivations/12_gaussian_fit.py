"""The likeliest mean and covariance of a Gaussian."""

import numpy as np
import sympy as sp

import symderive as sd
from symderive.ops import hold

n, d = sp.symbols("n d", integer=True, positive=True)
X, mu = sp.MatrixSymbol("X", n, d), sp.MatrixSymbol("mu", d, 1)
Lambda, S = sp.MatrixSymbol("Lambda", d, d), sp.MatrixSymbol("S", d, d)
centred = X - sp.OneMatrix(n, 1) * mu.T

lecture = sd.Lecture("Fitting a Gaussian")
lecture.declare({
    X: "a row for each sample",
    mu: "the mean",
    Lambda: "the precision: the inverse of the covariance, positive definite",
    S: r"the scatter $(X - \mathbf{1} \mu^T)^T (X - \mathbf{1} \mu^T)$, positive definite",
})  # fmt: skip
lecture.say(r"""
    Up to a constant, twice the negative log-likelihood of the samples is
    $\operatorname{tr}(\Lambda S) - n \log \det \Lambda$. The mean enters only the first term.
""")
spread = sp.Trace(hold(centred) * Lambda * hold(centred).T)
mean = lecture.show(
    sd.minimize(spread, mu, assume=[sp.Q.positive_definite(Lambda)]),
    blanks=[-3],
    task="Find the likeliest mean.",
)

lecture.heading("The covariance")
lecture.say("That is the average of the samples, whatever the precision. Now for the precision:")
loss = sp.Trace(Lambda * S) - n * sp.log(sp.Determinant(Lambda))
known = [sp.Q.positive_definite(S), sp.Q.positive_definite(Lambda)]
precision = lecture.show(sd.minimize(loss, Lambda, assume=known))
lecture.say("So the likeliest covariance is $S / n$: it divides by $n$, and not by $n - 1$.")

rng = np.random.default_rng(12)
samples = rng.normal(size=(100, 3)) @ rng.normal(size=(3, 3)) + [1, 2, 3]
average = lecture.solver((X,), mean.result, name="mean")(samples).ravel()
covariance = precision.result.I.subs(S, centred.T * centred).doit()
fitted = lecture.solver((X, mu), covariance, name="covariance")(samples, average)
lecture.compare("the mean", average, "`numpy.mean`", samples.mean(axis=0))
lecture.compare("the covariance", fitted, "`numpy.cov`", np.cov(samples.T, bias=True))
