"""One derivation as LaTeX or Markdown, with the directives that `check` needs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from symderive.derive.lines import Worked
from symderive.latex.print.base import AS_WRITTEN, Style
from symderive.publish.aligning import Aligned, Row, align, fitted
from symderive.publish.displays import Display, closing_of, displays_of, shapes_of, terms_in, words
from symderive.publish.macros import expanded
from symderive.publish.notation import Notation, symbols_in
from symderive.publish.prose import as_latex, as_markdown, text_width

# In ems: the narrowest line of LaTeX's standard classes, and a notebook's or a README's column.
FRAGMENT_WIDTH = 32.5
MARKDOWN_WIDTH = 48.0


def latex_of(
    worked: Worked, style: Style = AS_WRITTEN, spelling: Callable[[str], str] = str
) -> str:
    """Needs only the packages amsmath and amssymb."""
    notation = Notation(style, symbols_in(terms_in(worked)), spelling)
    parts = [as_latex(shapes_of(worked, notation), notation.dress)]
    for display in displays_in(worked, notation, FRAGMENT_WIDTH):
        parts.append(as_latex(words(display.lines[0].lead, notation), notation.dress))
        aligned = align(display, notation, FRAGMENT_WIDTH)
        parts.append(latex_display(aligned, display.directives(notation), notation))
    parts.append(as_latex(closing_of(worked, notation), notation.dress))
    return "\n".join(filter(None, parts))


def markdown_of(
    worked: Worked,
    style: Style = AS_WRITTEN,
    spelling: Callable[[str], str] = str,
    labels: Iterable[tuple[int, str]] = (),
    numbers: Mapping[str, str] | None = None,
) -> str:
    notation = Notation(style, symbols_in(terms_in(worked)), spelling, numbers)
    parts = [as_markdown(shapes_of(worked, notation), notation.dress)]
    for display in displays_in(worked, notation, MARKDOWN_WIDTH):
        parts.append(as_markdown(words(display.lines[0].lead, notation), notation.dress))
        parts.append(markdown_directives(display.directives(notation), notation))
        aligned = align(display, notation, MARKDOWN_WIDTH).labelled(dict(labels))
        parts.append(markdown_display(aligned, notation))
    parts.append(as_markdown(closing_of(worked, notation), notation.dress))
    return "\n\n".join(filter(None, parts))


def displays_in(worked: Worked, notation: Notation, width: float) -> list[Display]:
    return [part for whole in displays_of(worked) for part in fitted(whole, notation, width)]


def latex_directive(directive: str) -> str:
    return f"% symderive: {directive}"


def markdown_directive(directive: str) -> str:
    return f"<!-- symderive: {directive} -->"


def markdown_directives(directives: Iterable[str], notation: Notation) -> str:
    return "\n".join(markdown_directive(notation.directive(one)) for one in directives)


def markdown_display(aligned: Aligned, notation: Notation, label: str = "") -> str:
    body = _rows((_markdown_row(row, notation), row.mark) for row in aligned.rows)
    numbered = f"\n\\label{{{label}}}" * bool(label)
    return f"$$\n\\begin{{aligned}}\n{body}\n\\end{{aligned}}{numbered}\n$$"


def latex_display(
    aligned: Aligned,
    directives: Iterable[str],
    notation: Notation,
    font: str = r"\footnotesize",
    pause: bool = False,
) -> str:
    """`font` is that of the reasons. With `pause`, beamer uncovers the steps one by one."""
    rows, shown = [], 0
    is_numbered = any(row.label for row in aligned.rows)
    for row in aligned.rows:
        left, right, reason = _latex_cells(row, aligned, notation, font)
        if pause:
            # \onslide would do, but amsmath sets each row twice and that upsets it.
            first = "+" if row.step != shown else "."
            right = _uncovered(right, "." if left else first)
            left, reason, shown = _uncovered(left, first), _uncovered(reason, "."), row.step
        # amsmath moves a tag below its row if the two do not fit side by side.
        beside = f" && {reason}" if aligned.room else rf" \tag*{{{reason}}}"
        cells, has_tag = f"{left} &{right}".lstrip(), bool(reason) and not aligned.room
        if row.label and has_tag:  # a row takes one tag, so the reason gets a row of its own
            rows += [(f"{cells} {notation.tag(row.label)}", row.mark), (f"&{beside}", "")]
            continue
        number = notation.tag(row.label) if row.label else r"\notag" * (is_numbered and not has_tag)
        rows.append((f"{cells}{beside * bool(reason)} {number}".rstrip(), row.mark))
    name = "{align}" if is_numbered else "{align*}"
    comments = [latex_directive(notation.directive(one)) for one in directives]
    lines = [*comments, rf"\begin{name}", _rows(rows), rf"\end{name}"]
    return "\n".join(lines + [r"\onslide<.->"] * pause)


def _uncovered(cell: str, slide: str) -> str:
    return cell and rf"\uncover<{slide}->{{{cell}}}"


def _rows(rows: Iterable[tuple[str, str]]) -> str:
    *earlier, last = rows
    ended = [*((rf"{text} \\", mark) for text, mark in earlier), last]
    return "\n".join(
        f"  {text} {latex_directive(mark) * bool(mark)}".rstrip() for text, mark in ended
    )


def _latex_cells(row: Row, aligned: Aligned, notation: Notation, font: str) -> tuple[str, ...]:
    colour = r"\color{sdanswer}" * row.is_answer
    sides = row.left and colour + notation.spelling(row.left), colour + notation.spelling(row.right)
    if not row.reason:
        return *sides, ""
    reason = f"{font} {as_latex(row.reason, notation.dress)}"
    # The font changes inside a box, so that the box's width counts the ems of the text.
    paragraph = rf"\leavevmode{reason}\strut\endgraf"
    if not aligned.room and text_width(row.reason) <= aligned.tag_room:
        return *sides, reason
    if not aligned.room:
        return *sides, rf"\parbox[t]{{0.8\linewidth}}{{\raggedleft{paragraph}}}"
    if aligned.reason_lines(row) > 1:
        reason = rf"\parbox[t]{{{aligned.room:.1f}em}}{{\raggedright{paragraph}}}"
    return *sides, rf"\text{{{reason}}}"


def _markdown_row(row: Row, notation: Notation) -> str:
    """Inside $$, a dollar would end the display, and MathJax knows few of LaTeX's escapes."""
    pieces = [
        notation.dress(expanded(text)) if kind == "maths" else _mathjax_text(text)
        for kind, text in row.reason
    ]
    if row.reason and row.reason[0].kind == "maths":
        # With no word before it, the reason's first formula would read as a factor of the step.
        pieces.insert(0, r"\text{since }")
    left, right = map(notation.spelling, (row.left, row.right))
    cells = [f"{left} &{right}".lstrip(), *[" ".join(pieces)] * bool(pieces or row.label)]
    if row.label and notation.numbers:
        cells.append(rf"\text{{({notation.numbers[row.label]})}}")
    return " && ".join(cells)


def _mathjax_text(text: str) -> str:
    signs = {"\\": r"\backslash", "<": r"\lt", ">": r"\gt", "^": r"\hat{}", "~": r"\sim"}
    signs |= {sign: "\\" + sign for sign in "&%#_{}$"}
    body = "".join(rf"}}{{{signs[c]}}}\text{{" if c in signs else c for c in text)
    return rf"\text{{{body}}}".replace(r"\text{}", "")
