"""Why squares? Maximum likelihood under Gaussian noise."""

import numpy as np
import sympy as sp

import symderive as sd
from symderive import ops

n, d = sp.symbols("n d", integer=True, positive=True)
X, w = sp.MatrixSymbol("X", n, d), sp.MatrixSymbol("w", d, 1)
y, z = sp.MatrixSymbol("y", n, 1), sp.MatrixSymbol("z", n, 1)

lecture = sd.Lecture("Least squares from Gaussian noise")
lecture.say("""
    We want to predict a basketball player's plus/minus from the points, assists and rebounds
    of a game. Suppose that it is a weighted sum of the three, plus luck:
""")
lecture.given("y = X w + z.")
lecture.declare({
    X: "a row $x_i^T$ of features for each game",
    y: "the plus/minus of each game",
    w: "the weights",
    z: r"independent Gaussian noise, of mean 0 and variance $\sigma^2$",
})  # fmt: skip

lecture.heading("From likelihood to squares")
lecture.say("The best weights are those that make what we saw most likely.")
shapes = r"X \in \mathbb{R}^{n \times d}, w \in \mathbb{R}^d, y \in \mathbb{R}^n, \sigma > 0"
likely = sd.Derivation(assume=[shapes, "x_i := (X_{i,:})^T"])
likely.start(r"\arg\max_w \prod_{i=1}^n \mathcal{N}(y_i \mid x_i^T w, \sigma^2)")
likely.equals(
    r"\arg\max_w \sum_{i=1}^n \log \mathcal{N}(y_i \mid x_i^T w, \sigma^2)",
    "the logarithm is increasing",
)
likely.equals(
    r"\arg\max_w \sum_{i=1}^n (-\frac{(y_i - x_i^T w)^2}{2\sigma^2} - \frac12 \log(2\pi\sigma^2))",
    "the Gaussian density",
)
likely.equals(r"\arg\min_w \sum_{i=1}^n (x_i^T w - y_i)^2", "drop constants, and flip the sign")
likely.equals(r"\arg\min_w \|X w - y\|^2", "a sum of squares is a squared norm")
lecture.show(likely, blanks=[2, 3], task="Show that the likeliest weights minimise the error.")

lecture.heading("The weights")
best = lecture.show(sd.minimize(ops.norm(X * w - y) ** 2, w, name=r"\hat{w}"), brief=True)

rng = np.random.default_rng(7)
games, truth = rng.poisson([22, 6, 8], size=(82, 3)), np.array([0.2, 0.6, -0.5])
plus_minus = games @ truth + rng.normal(scale=3, size=82)
weights = lecture.solver((X, y), best.result, name="weights")(games, plus_minus)
lecture.say("We try it on 82 games of *synthetic* data, drawn from the model with known weights.")
lecture.table(
    ["Feature", "True weight", "Estimate"],
    zip(["points", "assists", "rebounds"], truth, weights, strict=True),
)
expected = np.linalg.lstsq(games, plus_minus)[0]
lecture.compare(r"$\hat{w}$", weights, "`numpy.linalg.lstsq`", expected)
