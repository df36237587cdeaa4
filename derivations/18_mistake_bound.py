"""The perceptron makes only so many mistakes on separable data."""

import numpy as np
import sympy as sp

import symderive as sd

n = sp.Symbol("n", integer=True, positive=True)
x, w, u = (sp.MatrixSymbol(name, n, 1) for name in "xwu")
known = r"x, w, u \in \mathbb{R}^n, s \in \{-1, 1\}, R > 0, \gamma > 0"
unit, along, length = r"\|u\| = 1", r"u^T w \ge k \gamma", r"\|w\|^2 \le k R^2"

lecture = sd.Lecture("The perceptron's mistake bound")
lecture.say("""
    Back to the perceptron. Give each point a last entry of 1, so that the bias is one more
    weight, and call the classes $-1$ and $1$. From zero weights, each mistake adds $s x$ to $w$.
""")
lecture.declare({
    x: "a point",
    r"s \in \mathbb{R}": "its class, $-1$ or $1$",
    w: "the weights after $k$ mistakes",
    u: "weights that separate the classes",
})  # fmt: skip
data = sd.Derivation(assume=known).given(unit)
data.given(r"\|x\| \le R", "the radius").given(r"s u^T x \ge \gamma", "the margin")
claim = r"Suppose that some $u$, and some positive $R$ and $\gamma$, satisfy at every point"
with lecture.theorem(claim, title="Mistake bound", label="mistakes"):
    lecture.show(data, labels={2: "radius", 3: "margin"})
    lecture.say(r"Then the perceptron makes at most $R^2 / \gamma^2$ mistakes, in any order.")

grows = sd.Derivation(assume=data).given(along).given(length)
grows.say("Both hold at the start. The next mistake is at a point where")
grows.given(r"s w^T x \le 0").say("and both hold after it, with $k + 1$ for $k$:")
grows.start("u^T (w + s x)").equals("u^T w + s u^T x", "multiply out")
grows.then(">=", r"(k + 1) \gamma", r"by \eqref{along} and \eqref{margin}")
grows.start(r"\|w + s x\|^2").equals(r"\|w\|^2 + 2 s w^T x + \|x\|^2", "$s^2$ is 1")
grows.then("<=", r"\|w\|^2 + \|x\|^2", r"by \eqref{wrong}")
grows.then("<=", "(k + 1) R^2", r"by \eqref{length} and \eqref{radius}")
bound = sd.Derivation(assume=[known, unit, along, length, "k > 0"])
bound.say("But $w$ reaches no further along $u$ than its length. After any mistake,").start(
    r"k \gamma"
)
bound.then("<=", "u^T w", r"by \eqref{along}").then("<=", r"\|w\|", "Cauchy–Schwarz")
bound.then("<=", r"\sqrt{k} R", r"by \eqref{length}")
bound.implies(r"k \le \frac{R^2}{\gamma^2}", r"square, and divide by $k \gamma^2$")
with lecture.proof("We show by induction that $w$ gains along $u$ faster than it grows:"):
    task = "Show that a mistake keeps the first two bounds, with $k + 1$ for $k$."
    lecture.show(grows, blanks=[5, -2], task=task, labels={1: "along", 2: "length", 3: "wrong"})
    lecture.show(bound, blanks=[2, -1], task="Bound the number $k$ of the perceptron's mistakes.")


def mistakes(signed):
    """Run the perceptron on the rows s x until all are right, and count its updates."""
    weights, count = np.zeros(signed.shape[1]), 0
    while len(wrong := signed[signed @ weights <= 0]):
        weights, count = weights + wrong[0], count + 1
    return count


lecture.heading("Counting the mistakes")
lecture.say(r"""
    The bound of Theorem \ref{mistakes} ignores the number of points and their dimension. We take
    2000 synthetic points on the unit sphere in 10 dimensions, less those within the margin.
""")
limit = lecture.solver(["R", "gamma"], bound.result, name="most_mistakes")
points = np.random.default_rng(18).normal(size=(2000, 10))
points *= np.sign(points[:, :1]) / np.linalg.norm(points, axis=1, keepdims=True)
rows = [[str(g), mistakes(points[points[:, 0] >= g]), round(limit(1, g))] for g in (0.2, 0.1, 0.05)]
assert all(made <= most for _, made, most in rows)
lecture.table(["Margin", "Mistakes", "Bound"], rows)
lecture.say("It cannot be improved: 25 orthogonal unit vectors have a margin of 1/5, and meet it.")
lecture.compare("the bound", limit(1, 1 / 5), "the mistakes on those", mistakes(np.eye(25)))
