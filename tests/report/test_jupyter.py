from symderive.api.checking import check_text
from tests.cli.samples import SHAPES, WRONG


def test_a_report_shows_its_steps_as_mathematics():
    shown = check_text(WRONG)._repr_markdown_()
    assert shown.startswith("**refuted**") and "$$(AB)^T = A^T B^T$$" in shown
    assert r"\begin{bmatrix}" in shown and "write $B^T A^T$" in shown


def test_a_documents_text_stays_text():
    (step,) = check_text(SHAPES + r"$$(A + B)^T = \text{<b>$x$</b>} \odd$$").steps
    assert "<b>" not in step._repr_markdown_()
