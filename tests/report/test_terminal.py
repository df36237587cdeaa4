from symderive.api.checking import check_text
from symderive.report.terminal import Look, step_text
from tests.cli.samples import SHAPES


def excerpt(text, width=120):
    step = check_text(SHAPES + text).steps[-1]
    return [
        line[7:] for line in step_text(step, Look(width=width)).splitlines() if " |" in line[:7]
    ]


def test_a_paragraph_on_one_line_is_cut_to_the_step():
    source, marks = excerpt("so " * 500 + "$$(AB)^T = A^T B^T$$" + " on" * 500, width=60)
    assert len(source) <= 53 and source.startswith("...") and source.endswith("...")
    assert source[marks.index("^") : len(marks)] == "= A^T B^T"


def test_marks_stand_under_the_step_after_tabs_and_wide_characters():
    _, marks = excerpt("所以\t$$(AB)^T = A^T B^T$$")
    assert marks.index("^") == len("1234 $$(AB)^T ")


def test_a_side_over_several_lines_is_marked_on_each():
    assert excerpt("$$(A + B)^T = A^T\n  - B^T$$")[1::2] == ["            ^~~~~", "  ~~~~~"]
