"""Findings of every kind, made by hand, so that reports are tested apart from the reader."""

from symderive.judge.decide import judge
from symderive.judge.verdicts import Finding, Judgement, Remark, Verdict
from symderive.terms import Apply, Equation, Product, Transpose, symbol

TEXT = r"""Some matrices.

$$(AB)^T = A^T B^T$$

$$\|x\|^2 \geq 0$$ and $c^2 \le e^{c^2}$ and $A \succeq B$ and $p \propto e^{-c}$.

Then $A^T A$ is symmetric & 100% <b>real</b>, and the minimiser is $A^{-1} b$.

$$u = v$$
"""
GUESS = "transposing reverses a product, if A and B are matrices, which is a guess"


def finding(left, sign, right, judgement, **fields):
    start = TEXT.index(f"{left}{sign}{right}")
    middle, end = start + len(left), start + len(left + sign)
    place = middle + len(sign) - len(sign.lstrip("$ "))
    return Finding(place, (start, middle), (end, end + len(right)), judgement, **fields)


def unchecked(code, reason):
    return Judgement(Verdict.UNCHECKED, reason, code=code)


def review(document, reader=None):
    A, B, c = symbol("A", "n", "n"), symbol("B", "n", "n"), symbol("c")
    slip = Equation(Transpose(Product(A, B)), Product(Transpose(A), Transpose(B)))
    guessed = judge(slip).changed(
        verdict=Verdict.UNCHECKED, reason=GUESS, code="guessed-shape", needs=()
    )
    order = Equation(Product(c, c), Apply("exp", Product(c, c)))
    proved = Judgement(Verdict.PROVED)
    findings = [
        finding("(AB)^T", " = ", "A^T B^T", guessed, claim=slip, suspect=True, rule="same-symbols"),
        finding(r"\|x\|^2", r" \geq ", "0", proved, relation=">=", leans=True),
        finding("c^2", r" \le ", "e^{c^2}", Judgement(Verdict.TESTED), relation="<=", claim=order),
        finding("A", r" \succeq ", "B", unchecked("order", "one wording"), relation="succeq"),
        finding("p", r" \propto ", "e^{-c}", unchecked("order", "another"), relation="propto"),
        finding("A^T A", "$ ", "is symmetric & 100% <b>real</b>", proved, relation="is"),
        finding("the minimiser", " is $", "A^{-1} b", unchecked("", "one wording"), relation="is"),
    ]
    return findings, [Remark(offset, "skipped", "a directive skips it") for offset in (1, 2)]


def review_with_crash(document, reader=None):
    findings, remarks = review(document)
    crash = finding("u", " = ", "v", unchecked("internal-error", "internal error"))
    return [*findings, crash], remarks
