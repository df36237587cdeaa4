"""The Kalman gain: the best blend of a prediction and a measurement."""

import numpy as np
import sympy as sp

import symderive as sd

m, n = sp.symbols("m n", integer=True, positive=True)
P, R = sp.MatrixSymbol("P", n, n), sp.MatrixSymbol("R", m, m)
H, K = sp.MatrixSymbol("H", m, n), sp.MatrixSymbol("K", n, m)
known = [sp.Q.positive_definite(P), sp.Q.positive_definite(R)]

lecture = sd.Lecture("The Kalman gain")
lecture.say("""
    We hold an estimate of a state, and a noisy measurement of it arrives. We correct the estimate
    by $K$ times the surprise: the measurement, less what we expected it to be.
""")
lecture.declare({
    P: "the covariance of our error so far, positive definite",
    H: "what the sensor measures of the state",
    R: "the covariance of the sensor's noise, positive definite",
    K: "the gain",
})  # fmt: skip
lecture.say("""
    The new error is $I - K H$ times the old one, less $K$ times the noise. The two are
    independent, so their covariances add. We minimise the trace, which is the mean squared error.
""")
kept = sp.Identity(n) - K * H
covariance = kept * P * kept.T + K * R * K.T
gain = lecture.show(
    sd.minimize(sp.Trace(covariance), K, assume=known),
    blanks=[-4, -3],
    task="Find the gain that minimises the mean squared error.",
)

lecture.heading("The new covariance")
short = sd.Derivation(assume=known)
short.say("With this gain,").define(K, gain.result).say("the new covariance is much shorter:")
short.start(covariance)
short.equals(kept * P + (K * (H * P * H.T + R) - P * H.T) * K.T, "collect the terms in $K^T$")
short.equals(kept * P, "the gain makes the bracket vanish")
lecture.show(short, blanks=[-2], task="Simplify the covariance at the best gain.")

lecture.say("The same estimate comes from least squares on both sources, each scaled by its noise.")
rng = np.random.default_rng(14)
roots = np.eye(4) + 0.3 * rng.normal(size=(4, 4)), np.eye(2) + 0.3 * rng.normal(size=(2, 2))
before, noise = (root @ root.T for root in roots)
sensor, surprise = rng.normal(size=(2, 4)), rng.normal(size=2)
value = lecture.solver((P, H, R), gain.result, name="gain", assume=known)(before, sensor, noise)
rows = np.vstack([np.linalg.inv(roots[0]), np.linalg.solve(roots[1], sensor)])
expected = np.linalg.lstsq(rows, np.r_[np.zeros(4), np.linalg.solve(roots[1], surprise)])[0]
lecture.compare("the correction", value @ surprise, "`numpy.linalg.lstsq`", expected)
