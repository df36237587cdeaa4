"""Small documents whose last step is known to be true or false, in many scopes and wordings."""

import random
from typing import NamedTuple

from symderive.api.checking import check_text

SHAPES = r"Let $A, B \in \mathbb{R}^{n \times n}$ and $x, y \in \mathbb{R}^n$."
# Each identity with a false neighbour.
IDENTITIES = [
    ("(AB)^T = B^T A^T", "(AB)^T = A^T B^T"),
    ("(A + B)^2 = A^2 + AB + BA + B^2", "(A + B)^2 = A^2 + 2AB + B^2"),
    (r"\|x + y\|^2 = \|x\|^2 + 2 x^T y + \|y\|^2", r"\|x + y\|^2 = \|x\|^2 - 2 x^T y + \|y\|^2"),
    (r"\nabla_x \|Ax - y\|^2 = 2 A^T (Ax - y)", r"\nabla_x \|Ax - y\|^2 = 2 A^T (Ax + y)"),
    (r"\det(AB) = \det(A) \det(B)", r"\det(A + B) = \det(A) + \det(B)"),
    (r"\operatorname{tr}(x y^T A) = y^T A x", r"\operatorname{tr}(x y^T A) = x^T A y"),
]
# Each property of A with a claim that is false without it.
PROPERTIES = [
    ("symmetric", r"\nabla_x (x^T A x) = 2 A x"),
    ("symmetric", "x^T A y = y^T A x"),
    ("orthogonal", r"\|Ax\|^2 = \|x\|^2"),
    ("idempotent", "(I - A)^2 = I - A"),
    ("diagonal", "(AB)^T = B^T A"),
]
LEAD_INS = [
    "Then", "We have", "Hence", "It follows that", "Note that", "Recall that", "Show that",
    "Expanding,", "By a short calculation,", "This gives", "We can write", "One can check that",
    "For example", "This means", "Clearly", "As a result,", "The rule is", "We claim that",
    "It is easy to see that", "Since nothing here is random,", "Our result is", "",
]  # fmt: skip
REACHING = [
    "Let $A$ be @.",
    "Suppose that $A$ is @.",
    "Assume $A$ is @. This is used below.",
    "The matrix $A$ is @.",
    r"Let $A$ be @. \section{Use}",
    r"Let $A$ be @. \begin{lemma} For any $A$, $A + A = 2A$. \end{lemma}",
    "% symderive: A @\n",
]
NOT_REACHING = [
    r"\begin{lemma} Let $A$ be @. Then much is simple. \end{lemma}",
    r"\begin{exercise} Suppose $A$ is @. Compute $Ax$. \end{exercise}",
    r"\begin{example} Take $A$ to be @. \end{example}",
    r"\begin{theorem} If $A$ is @, so is $A^T$. \end{theorem} \begin{proof} Plain. \end{proof}",
    r"\begin{enumerate} \item Let $A$ be @. Find $Ax$. \item Rest. \end{enumerate}",
    r"We go on.\footnote{Some texts assume that $A$ is @.}",
    "If $A$ is @, the work is easy. We will not be so lucky.\n\n",
    "When $A$ is @ there is little to do.\n\n",
    "Let $A$ be @. Now let $A$ be arbitrary.",
    "Let $A$ be @. We now drop this assumption.",
    "Later we will suppose that $A$ is @.",
    "We do not assume that $A$ is @.",
    "Here $A$ is not @.",
    "Here $A$ need not be @.",
    "Let $A$ be almost @.",
    "Let $A$ be @ or singular.",
    "Is $A$ @? Nobody knows.",
    "Let $B$ be a matrix, and suppose for contradiction that $A$ is @. That cannot be.\n\n",
    r"\chapter{One} \section{Old} Let $A$ be @. \chapter{Two}",
]
FORMS = [r"\[ # \]", r"\[ #. \]", "$#$.", r"\begin{equation} # \end{equation}", "$$#$$"]


class Passage(NamedTuple):
    text: str
    is_true: bool


def passage(seed):
    rng = random.Random(seed)
    is_true = rng.random() < 0.3
    if rng.random() < 0.35:
        claim, before = rng.choice(IDENTITIES)[not is_true], ""
    else:
        word, claim = rng.choice(PROPERTIES)
        before = rng.choice(REACHING if is_true else NOT_REACHING).replace("@", word)
    step = rng.choice(FORMS).replace("#", claim)
    return Passage(f"{SHAPES} {before} {rng.choice(LEAD_INS)}\n{step}\n", is_true)


def fault_in(seed):
    """A false step must be listed and questioned, and a true one proved."""
    text, is_true = passage(seed)
    line = text.count("\n")
    verdicts = [step.verdict for step in check_text(text, "tex").steps if step.line == line]
    allowed = ("proved",) if is_true else ("refuted", "conditional", "unchecked")
    return None if len(verdicts) == 1 and verdicts[0] in allowed else f"{verdicts}: {text}"
