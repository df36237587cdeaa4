"""An elliptical orbit, fitted to noisy sightings."""

import numpy as np
import sympy as sp
from matplotlib.figure import Figure

import symderive as sd
from symderive import ops

n = sp.Symbol("n", integer=True, positive=True)
A, x = sp.MatrixSymbol("A", n, 5), sp.MatrixSymbol("x", 5, 1)

lecture = sd.Lecture("Fitting an orbit")
lecture.say("""
    A comet has been sighted at $n$ positions $(u, v)$, with the sun at the origin. An ellipse
    around the origin is the set of points for which
""")
lecture.given("x_1 u^2 + x_2 u v + x_3 v^2 + x_4 u + x_5 v = 1.")
lecture.say("""
    The curve is not straight, but its equation is linear in the five coefficients, and that is
    all that least squares asks for. Each sighting gives one equation.
""")
lecture.declare({A: "a row $(u^2, u v, v^2, u, v)$ for each sighting", x: "the coefficients"})
best = lecture.show(sd.minimize(ops.norm(A * x - sp.OneMatrix(n, 1)) ** 2, x), brief=True)


def features(u, v):
    return np.stack([u**2, u * v, v**2, u, v], axis=-1)


rng = np.random.default_rng(6)
angle = rng.uniform(0, 2 * np.pi, size=40)
radius = 1.5 / (1 - 0.65 * np.cos(angle - 0.35))
u, v = radius * [np.cos(angle), np.sin(angle)] + rng.normal(scale=0.04, size=(2, 40))
orbit = lecture.solver((A,), best.result, name="coefficients")(features(u, v)).ravel()
expected = np.linalg.lstsq(features(u, v), np.ones(40))[0]
lecture.compare("the five coefficients", orbit, "`numpy.linalg.lstsq`", expected)

figure = Figure(figsize=(4.2, 2.7), layout="constrained")
axes = figure.subplots()
grid = np.meshgrid(np.linspace(-1.5, 4.6, 200), np.linspace(-1.9, 3.1, 200))
axes.contour(*grid, features(*grid) @ orbit, levels=[1], colors="C0")
axes.plot(u, v, "k.")
axes.plot(0, 0, "*", color="C1", markersize=12)
axes.set(aspect="equal", xlabel="$u$", ylabel="$v$")
lecture.figure(figure, "Forty synthetic sightings, the sun, and the fitted orbit.")
