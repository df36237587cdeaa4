"""The perceptron, and what becomes of it without its threshold."""

import numpy as np
from matplotlib.figure import Figure
from scipy.optimize import linprog
from scipy.spatial import ConvexHull

import symderive as sd


def perceptron(data, w, b, r, limit):
    for epoch in range(1, limit + 1):
        mistakes = 0
        for x, d in data:
            y = 1 if w @ x + b > 0 else 0
            w = w + r * (d - y) * x
            b = b + r * (d - y)
            mistakes = mistakes + abs(d - y)
        if mistakes == 0:
            return w, b, epoch
    return w, b, limit


shapes = r"w, x, p, q \in \mathbb{R}^n, b, d, r, y \in \mathbb{R}"

lecture = sd.Lecture("The perceptron")
lecture.declare({
    r"x \in \mathbb{R}^n": "a point",
    r"d \in \mathbb{R}": "its class, 0 or 1",
    r"w \in \mathbb{R}^n": "the weights",
    r"b \in \mathbb{R}": "the bias",
})  # fmt: skip
lecture.say("The perceptron gives each point a score, and guesses its class by a threshold:")
lecture.given(r"y = \begin{cases} 1 & \text{if } w^T x + b > 0, \\ 0 & \text{if not.} \end{cases}")
boundary = sd.Derivation(assume=shapes)
boundary.say("The guess changes where the score is zero. Take two points on that boundary:")
boundary.given("w^T p + b = 0").given("w^T q + b = 0").implies("w^T (p - q) = 0", "subtract")
boundary.say("So the *decision boundary* is flat, and $w$ is at right angles to it.")
lecture.show(boundary, blanks=[-1], task="Show that $w$ is normal to the decision boundary.")

lecture.heading("Learning")
lecture.say("From zero weights, go round the data at a rate $r$, until a round has no mistake.")
lecture.pseudocode(perceptron)
update = sd.Derivation(assume=shapes)
update.say("A right guess changes nothing. A wrong one moves the point's score towards its class:")
update.start("(w + r (d - y) x)^T x + b + r (d - y)")
update.equals(r"w^T x + b + r (d - y) (\|x\|^2 + 1)", "expand, and collect")
lecture.show(update)


def hulls_overlap(first, second):
    """Whether some average of the first points is also an average of the second."""
    sums = np.repeat(np.eye(2), [len(first), len(second)], axis=1)
    equations = np.vstack([np.vstack([first, -second]).T, sums])
    return linprog(np.zeros(sums.shape[1]), A_eq=equations, b_eq=[0, 0, 1, 1]).success


def draw(axes, title, points, classes, w, b):
    """Plot the classes, their hulls and the boundary; return the count of wrong guesses."""
    groups = points[classes == 0], points[classes == 1]
    for group, colour, marker in zip(groups, ["C0", "C3"], "o^", strict=True):
        hull = group[ConvexHull(group).vertices] if len(group) > 2 else group
        axes.fill(*hull.T, color=colour, alpha=0.2, linewidth=2)
        axes.scatter(*group.T, s=14, color=colour, marker=marker)
    axes.set(title=title, xticks=[], yticks=[], xmargin=0.2, ymargin=0.2)
    grid = np.stack(np.meshgrid(axes.get_xlim(), axes.get_ylim()))
    axes.contour(*grid, np.tensordot(w, grid, 1) + b, levels=[0], colors="black")
    wrong = np.count_nonzero((points @ w + b > 0) != classes)
    return ["yes" if hulls_overlap(*groups) else "no", wrong]


rng = np.random.default_rng(8)
centres = np.repeat([[0, 0], [2.4, 1.2], [9, 5]], [20, 10, 10], axis=0)
points, classes = centres + rng.normal(scale=0.5, size=(40, 2)), np.repeat([0, 1], 20)
corners = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])
sets = {"Separable": (points, classes), "XOR": (corners, np.array([0, 1, 1, 0]))}
figure, rows = Figure(figsize=(5.4, 2.2), layout="constrained"), []
for axes, (name, data) in zip(figure.subplots(1, 2), sets.items(), strict=True):
    *line, epochs = perceptron(list(zip(*data, strict=True)), np.zeros(2), 0, 1, limit=100)
    rows.append([name, *draw(axes, name, *data, *line), epochs])
lecture.say("""
    A line can separate two classes just when their convex hulls do not overlap, and then the
    perceptron finds one. On XOR the hulls cross, and only the limit of 100 epochs stops it.
""")
lecture.table(["Data (synthetic)", "Hulls overlap", "Wrong guesses", "Epochs"], rows)
lecture.figure(figure, "Each class with its convex hull, and the perceptron's last boundary.")

lecture.heading("Without the threshold")
lecture.say("""
    The update is sometimes printed with the raw score in place of the guess $y$. That is another
    algorithm. Differentiate half the squared error of the score:
""")
error = r"\frac{1}{2} (d - (w^T x + b))^2"
by_weights = lecture.show(sd.gradient(error, "w", assume=shapes))
by_bias = sd.gradient(error, "b", assume=shapes)
descent = sd.Derivation(assume=shapes)
descent.say("A step downhill is then the update with the score for $y$, and likewise for $b$:")
descent.start(rf"w - r \nabla_w \left( {error} \right)")
descent.equals("w + r (d - (w^T x + b)) x", "the gradient above")
lecture.show(descent)
lecture.say("""
    This is the *least-mean-squares* rule. At a small rate it hovers around the least-squares fit
    to the labels, which dislikes points that are far away even if they are on the right side.
""")

step = lecture.solver(list("wbxd"), (by_weights.result, by_bias.result), name="lms_gradient")
weights, bias = np.zeros(2), 0.0
for epoch in range(400):
    for at in rng.permutation(40):
        down, rate = step(weights, bias, points[at], classes[at]), 0.2 / (20 + epoch)
        weights, bias = weights - rate * down[0], bias - rate * down[1]
fit = np.linalg.lstsq(np.c_[points, np.ones(40)], classes)[0]
lecture.compare("least mean squares", [*weights, bias], "`numpy.linalg.lstsq`", fit, tolerance=0.05)
figure = Figure(figsize=(3.2, 2.2), layout="constrained")
_, wrong = draw(figure.subplots(), "Least mean squares", points, classes, weights, bias - 0.5)
caption = f"The same separable data, cut where the fitted score is 1/2: {wrong} guesses are wrong."
lecture.figure(figure, caption)
