"""Ridge regression, and its dual form."""

import numpy as np
import sympy as sp

import symderive as sd
from symderive.ops import hold, norm

m, n = sp.symbols("m n", integer=True, positive=True)
A, x, b = sp.MatrixSymbol("A", m, n), sp.MatrixSymbol("x", n, 1), sp.MatrixSymbol("b", m, 1)
lam = sp.Symbol("lambda", positive=True)

lecture = sd.Lecture("Ridge regression")
lecture.declare({A: "the data, of any rank", b: "the targets", lam: "a positive penalty"})
lecture.say("If the data hardly pin $x$ down, we can prefer a small $x$, by charging for its size.")
best = lecture.show(
    sd.minimize(norm(A * x - b) ** 2 + lam * norm(x) ** 2, x),
    blanks=[2, -3],
    task="Minimise the penalised error. Why does the rank of $A$ no longer matter?",
)

lecture.heading("The dual form")
lecture.say(r"With fewer equations than unknowns, an $m \times m$ system is the cheaper to solve.")
primal, kernel = A.T * A + lam * sp.Identity(n), A * A.T + lam * sp.Identity(m)
dual = sd.Derivation(best.result)
dual.equals(primal.I * A.T * hold(kernel) * kernel.I * b, "insert a matrix and its inverse")
dual.equals(primal.I * hold(primal) * A.T * kernel.I * b, r"both are $A^T A A^T + \lambda A^T$")
dual.equals(A.T * kernel.I * b, "cancel")
dual.say("So the solution is a combination of the rows of $A$.")
lecture.show(dual, blanks=[2, 3], task="Move $A^T$ through the inverse.")

rng = np.random.default_rng(9)
data, targets, penalty = rng.normal(size=(8, 30)), rng.normal(size=8), 0.5
padded = np.vstack([data, np.sqrt(penalty) * np.eye(30)]), np.r_[targets, np.zeros(30)]
expected = np.linalg.lstsq(*padded)[0]
lecture.say(r"For a check, ridge is plain least squares with $\sqrt{\lambda} I$ below the data.")
for name, form in {"primal": best, "dual": dual}.items():
    value = lecture.solver((A, b, lam), form.result, name=name)(data, targets, penalty)
    lecture.compare(f"the {name} form", value, "`numpy.linalg.lstsq`", expected)
