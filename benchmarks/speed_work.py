"""The work that speed.py times. Each function runs in a process of its own, and counts its
processor time.
"""

from __future__ import annotations

import logging
import resource
import signal
import sys
import time

from symderive.api.checking import check_text
from symderive.judge.decide import forget

SHORT = 40
LONG = 910  # sections in 10,000 lines
IDENTITIES = {
    "hat-matrix idempotence": r"""Let $X \in \mathbb{R}^{n \times p}$. Then
        $$X (X^T X)^{-1} X^T X (X^T X)^{-1} X^T = X (X^T X)^{-1} X^T$$""",
    "Woodbury": r"""Let $A \in \mathbb{R}^{n \times n}$, $U \in \mathbb{R}^{n \times k}$,
        $C \in \mathbb{R}^{k \times k}$ and $V \in \mathbb{R}^{k \times n}$. Then
        $$(A + UCV)^{-1} = A^{-1} - A^{-1} U (C^{-1} + V A^{-1} U)^{-1} V A^{-1}$$""",
}

# An unrelated claim, so that neither side is charged for loading itself.
_WARM_UP = r"(P Q)^{-1}", r"Q^{-1} P^{-1}"
_SECTION = r"""
## Ridge regression with weight #

Let $A \in \mathbb{R}^{m \times n}$, $x \in \mathbb{R}^n$ and $b \in \mathbb{R}^m$. Then

$$\begin{aligned}
\nabla_x (\|Ax - b\|^2 + # \|x\|^2)
&= \nabla_x (x^T A^T A x - 2 b^T A x + b^T b + # x^T x) \\
&= 2 A^T A x - 2 A^T b + 2 \cdot # x \\
&= 2 (A^T A + # I) x - 2 A^T b
\end{aligned}$$
"""


def notes(sections: int) -> str:
    """Every section has its own number, so no verdict can be remembered from another."""
    return "".join(_SECTION.replace(" #", f" {number + 2}") for number in range(sections))


def with_one_line_edited(text: str) -> str:
    return text.replace("2 A^T A x - 2 A^T b +", "2 A^T (A x - b) +", 1)


def _warm_up() -> None:
    check_text("$${} = {}$$".format(*_WARM_UP))


def time_claims(texts: list[tuple[str, str]]) -> list[tuple[float, float]]:
    """math-verify gets only the two sides, since it cannot read the sentences around them."""
    import math_verify

    def peer(left: str, right: str) -> None:
        math_verify.verify(math_verify.parse(f"${left}$"), math_verify.parse(f"${right}$"))

    logging.disable()
    _warm_up()
    peer(*_WARM_UP)
    pairs = []
    for text, kind in texts:
        forget()
        started = time.process_time()
        report = check_text(text, kind)
        ours = time.process_time() - started
        if claims := [step for step in report.steps if step.verdict != "given"]:
            started = time.process_time()
            peer(*claims[-1].typeset[:2])
            pairs.append((ours, time.process_time() - started))
    return pairs


def time_proof(name: str) -> float:
    _warm_up()
    started = time.process_time()
    (step,) = check_text(IDENTITIES[name]).steps
    seconds = time.process_time() - started
    assert step.verdict == "proved", step
    return seconds


def time_sympy(name: str, limit: float) -> float:
    """`limit` if SymPy has not finished by then."""
    import sympy

    A, U, C, V = (sympy.MatrixSymbol(letter, 2, 2) for letter in "AUCV")
    X = sympy.MatrixSymbol("X", 3, 2)  # a square X has the identity for its hat
    hat = X * (X.T * X).I * X.T
    gaps = {
        "hat-matrix idempotence": hat * hat - hat,
        "Woodbury": (A + U * C * V).I - (A.I - A.I * U * (C.I + V * A.I * U).I * V * A.I),
    }
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_PROF, limit)
    started = time.process_time()
    try:
        assert sympy.simplify(gaps[name].as_explicit()).is_zero_matrix
    except KeyboardInterrupt:
        return limit
    return time.process_time() - started


def cost_of_notes(sections: int) -> tuple[float, float]:
    """Processor time without start-up, which would flatter the ratio, and peak megabytes."""
    _warm_up()
    started = time.process_time()
    report = check_text(notes(sections))
    seconds = time.process_time() - started
    assert report.summary["proved"] == 3 * sections, report
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
