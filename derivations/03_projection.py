"""Least squares without calculus: the nearest point of the column space."""

import numpy as np
import sympy as sp
from matplotlib.figure import Figure

import symderive as sd
from symderive.ops import hold

m, n = sp.symbols("m n", integer=True, positive=True)
A, x, b = sp.MatrixSymbol("A", m, n), sp.MatrixSymbol("x", n, 1), sp.MatrixSymbol("b", m, 1)
P, v = sp.MatrixSymbol("P", m, m), sp.MatrixSymbol("v", n, 1)
independent = [sp.Q.fullrank(A)]

lecture = sd.Lecture("Least squares as a projection")
lecture.declare({A: "the data, with independent columns", b: "the targets", x: "the unknowns"})
lecture.say("""
    As $x$ varies, $A x$ sweeps out the column space of $A$. The point of that space nearest to
    $b$ lies straight below it: the residual $b - A x$ is at right angles to every column.
""")
foot = lecture.show(
    sd.solve((A.T * (b - A * x), 0), x, assume=independent),
    blanks=[-2, -1],
    task="Solve for the $x$ whose residual is orthogonal to the columns of $A$.",
)

lecture.heading("The projection matrix")
inverse = (A.T * A).I
facts = sd.Derivation(assume=independent)
facts.say("This is the point that calculus found. The fit $A x^*$ is $P b$, where")
facts.define(P, A * inverse * A.T)
facts.say("A point that is already in the column space stays put, so projecting twice is no use:")
facts.start(P**2).equals(A * inverse * hold(A.T * A) * inverse * A.T, "definition of $P$")
facts.equals(A * inverse * A.T, "a matrix cancels its inverse").equals(P, "definition of $P$")
facts.say("The matrix is also symmetric, which is what makes the projection orthogonal:")
facts.start(P.T).equals(A * hold(inverse).T * A.T, "transposing reverses a product")
facts.equals(P, "$A^T A$ is symmetric, and so is its inverse")
facts.say("Indeed, the residual is orthogonal to any point $A v$ of the column space:")
facts.start(hold(A * v).T * (b - P * b)).equals(v.T * (A.T - A.T * P) * b, "factor")
facts.equals(0, "$A^T P$ is $A^T$")
task = "Show that $P$ is an orthogonal projection."
lecture.show(facts, blanks=[2, 5, -2], task=task, labels={-1: "orthogonal"})

data, target = np.array([[2.0, 0.3], [0.2, 2.0], [0.0, 0.0]]), np.array([1.3, 1.6, 1.5])
solution = lecture.solver((A, b), foot.result, name="coefficients")(data, target)
expected = np.linalg.lstsq(data, target)[0]
lecture.compare("$x^*$ in the figure", solution, "`numpy.linalg.lstsq`", expected)

figure = Figure(figsize=(4.6, 2.3), layout="constrained")
axes = figure.subplots()
view = np.array([[1.0, 0.0], [0.55, 0.4], [0.0, 1.0]])  # from space to the page
fit, origin = data @ solution, np.zeros(3)
plane = np.array([[-0.3, -0.3], [1.4, -0.3], [1.4, 1.25], [-0.3, 1.25]]) @ data.T
axes.fill(*(plane @ view).T, color="C0", alpha=0.12)
for start, end, colour, label, offset in [
    (origin, data[:, 0], "gray", "$a_1$", (3, -3)),
    (origin, data[:, 1], "gray", "$a_2$", (3, 0)),
    (origin, target, "black", "$b$", (-10, 2)),
    (origin, fit, "C0", "$Pb$", (4, -5)),
    (fit, target, "C3", "$b - Pb$", (5, -35)),
]:
    axes.annotate("", end @ view, start @ view, arrowprops={"arrowstyle": "->", "color": colour})
    axes.annotate(label, end @ view, offset, textcoords="offset points", color=colour)
axes.set(aspect="equal", ylim=(-0.4, 2.4))
axes.set_axis_off()
lecture.figure(figure, "The fit $P b$ is the shadow of $b$ on the plane of the columns of $A$.")

lecture.heading("Why it is the closest point")
claim = "No point $A v$ of the column space is as close to $b$ as $P b$, but for $P b$ itself."
lecture.theorem(claim, title="Best approximation", label="closest")
closest = sd.Derivation(r"\|b - A v\|^2", assume=facts)
closest.equals(r"\|(b - P b) + (P b - A v)\|^2", "go by way of $P b$")
closest.equals(r"\|b - P b\|^2 + 2 (P b - A v)^T (b - P b) + \|P b - A v\|^2", "multiply out")
closest.equals(r"\|b - P b\|^2 + \|P b - A v\|^2", r"the right angle \eqref{orthogonal}")
closest.then(">=", r"\|b - P b\|^2", "a square is not negative")
with lecture.proof("Both points lie in the column space, so their difference does too."):
    task = "Show that $P b$ is the point of the column space that is closest to $b$."
    lecture.show(closest, blanks=[2, 3], task=task, labels={3: "pythagoras"})
    lecture.say(r"By \eqref{pythagoras}, the two distances agree only if the two points do.")

lecture.say("In the figure, we try 10000 random points of the plane. None comes closer.")
tries = np.random.default_rng(3).uniform(0, 1.5, size=(10000, 2)) @ data.T
nearest, height = np.linalg.norm(target - tries, axis=1).min(), np.linalg.norm(target - fit)
assert height <= nearest
lecture.compare(r"$\|b - P b\|$", height, "the nearest of them", nearest, tolerance=1e-3)
