"""What a lecture script is written with."""

from __future__ import annotations

import inspect
import io
import re
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from symderive.api.compiling import lambdify
from symderive.api.derivation import Derivation
from symderive.api.inputs import read_inputs
from symderive.derive.abridging import abridged
from symderive.errors import SymderiveError
from symderive.publish import blocks as b
from symderive.publish.agreement import Array, central_differences, relative_error
from symderive.publish.algorithms import algorithm_lines, has_latexify
from symderive.publish.failures import require_sound
from symderive.publish.prose import Prose, as_plain, read_maths, read_prose
from symderive.terms import ONE, Symbol

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Lecture:
    """One subject's notes, in the order of the calls. `symderive build` publishes them.

    In any text, `$…$` is LaTeX, backticks are code and `*…*` is emphasis.
    """

    def __init__(self, title: str) -> None:
        self.title = _prose(title)
        self.blocks: list[b.Block] = []

    def heading(self, text: str) -> None:
        """Start a subsection, and a new slide with this title."""
        self.blocks.append(b.Heading(_prose(text)))

    def say(self, text: str) -> None:
        """Add prose. A blank line starts a new paragraph."""
        paragraphs = map(_prose, re.split(r"\n\s*\n", _text(text)))
        self.blocks += [b.Paragraph(paragraph) for paragraph in paragraphs if paragraph]

    def declare(self, meanings: Mapping[Any, str]) -> None:
        """List symbols with their shapes. A key is a SymPy symbol, or LaTeX with its \\in."""
        if not isinstance(meanings, Mapping) or not meanings:
            raise SymderiveError('declare takes a dictionary, such as {A: "the data"}')
        listed = [(_symbol(symbol), _prose(meaning)) for symbol, meaning in meanings.items()]
        self.blocks.append(b.Declarations(tuple(listed)))

    def given(self, latex: str) -> None:
        """Display LaTeX that claims nothing, such as a model or an update rule."""
        self.blocks.append(b.Formula(read_maths(_text(latex))))

    def show(
        self,
        derivation: Derivation,
        *,
        brief: bool = False,
        blanks: Iterable[int] = (),
        task: str = "",
        name: str = "",
    ) -> Derivation:
        """Add a derivation as it now stands, and return it. Raises if one of its steps failed.

        With `brief`, each chain goes from its start to its end in one step. The exercise sheet
        sets `task`, and leaves out the steps in `blanks`: 1 is the first step, and -1 the last.
        """
        if not isinstance(derivation, Derivation):
            raise SymderiveError(f"show takes a Derivation, not {type(derivation).__name__}")
        worked = derivation.worked
        require_sound(worked)
        if brief:
            require_sound(worked := abridged(worked))
        count, chosen = len(worked.lines), set()
        for number in blanks:
            if not isinstance(number, int) or not 1 <= abs(number) <= count:
                raise SymderiveError(f"cannot blank step {number!r}: the steps are 1 to {count}")
            chosen.add(number if number > 0 else count + 1 + number)
        self.blocks.append(b.Steps(worked, _file_name(name), frozenset(chosen), _prose(task)))
        return derivation

    def solver(
        self, args: Sequence[Any], formula: Any, *, name: str = "", assume: Sequence[Any] = ()
    ) -> Callable[..., Any]:
        """Compile a formula as `lambdify` does, and have `build` write out its source."""
        function = lambdify(args, formula, assume=assume, name=_file_name(name) or "formula")
        self.blocks.append(b.Solver(function.source, name))
        return function

    def compare(
        self,
        what: str,
        value: ArrayLike,
        source: str,
        reference: ArrayLike,
        *,
        tolerance: float = 1e-9,
    ) -> None:
        """Report how well `value` agrees with `reference`. Raises if the error is too large."""
        found = b.Agreement(_prose(what), _prose(source), relative_error(value, reference))
        if not found.error <= tolerance:
            raise SymderiveError(
                f"{as_plain(found.what)} disagrees with {as_plain(found.source)}: "
                f"the relative error is {found.error:.1e}, and the tolerance {tolerance:.0e}"
            )
        shown = [at for at, block in enumerate(self.blocks) if not isinstance(block, b.Solver)]
        if shown and isinstance(last := self.blocks[shown[-1]], b.Agreements):
            self.blocks[shown[-1]] = b.Agreements((*last.found, found))
        else:
            self.blocks.append(b.Agreements((found,)))

    def compare_derivative(
        self,
        what: str,
        value: ArrayLike,
        function: Callable[[Array], ArrayLike],
        at: ArrayLike,
        *,
        tolerance: float = 1e-6,
    ) -> None:
        """Compare `value` with central differences of a NumPy function at a point."""
        slopes = central_differences(function, at)
        self.compare(what, value, "finite differences", slopes, tolerance=tolerance)

    def table(self, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
        """Add a table. Floats are shown to four significant digits."""
        cells = tuple(tuple(map(_cell, row)) for row in rows)
        if not header or not cells or any(len(row) != len(header) for row in cells):
            raise SymderiveError(f"a table needs rows, each of {len(header)} cells like its header")
        self.blocks.append(b.Table(tuple(map(_prose, header)), cells))

    def figure(self, figure: Figure, caption: str, *, name: str = "") -> None:
        """Add a Matplotlib figure as it now stands."""
        if not hasattr(figure, "savefig"):
            raise SymderiveError(f"figure takes a Matplotlib Figure, not {type(figure).__name__}")
        pdf, png = io.BytesIO(), io.BytesIO()
        # Without a date, an unchanged script builds the same bytes.
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
        figure.savefig(png, format="png", dpi=130)
        width, height = 72 * figure.get_size_inches()
        images = pdf.getvalue(), png.getvalue()
        self.blocks.append(b.Figure(*images, (width, height), _prose(caption), _file_name(name)))

    def pseudocode(self, function: Callable[..., Any]) -> None:
        """Typeset a Python function. Its names that were declared as vectors are set as such."""
        try:
            source = textwrap.dedent(inspect.getsource(function))
        except (OSError, TypeError) as error:
            raise SymderiveError(f"pseudocode needs a function with source: {error}") from error
        lists = [block.meanings for block in self.blocks if isinstance(block, b.Declarations)]
        symbols = [symbol for meanings in lists for symbol, _ in meanings]
        axes = {s.name.lstrip("\\"): sum(size != ONE for size in s.shape) for s in symbols}
        algorithm = b.Algorithm(function, source, axes)
        if has_latexify():
            # What latexify cannot typeset is refused here, where the script's line is known.
            algorithm_lines(algorithm)
        self.blocks.append(algorithm)


def _text(text: object) -> str:
    if not isinstance(text, str):
        raise SymderiveError(f"expected text, not {type(text).__name__}")
    if control := re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", text):
        raise SymderiveError(
            f'the text holds the character {control[0]!r}; write LaTeX in a raw string, r"..."'
        )
    return text


def _prose(text: object) -> Prose:
    return read_prose(_text(text))


def _cell(value: object) -> Prose:
    if not isinstance(value, float):
        return _prose(str(value))
    digits, _, exponent = f"{value:#.4g}".partition("e")
    power = rf" \times 10^{{{int(exponent)}}}" if exponent else ""
    return read_prose(f"${digits.rstrip('.')}{power}$")


def _symbol(declared: Any) -> Symbol:
    if isinstance(declared, str) and (sign := re.search(r"\\in\b", declared)):
        (term,) = read_inputs([declared[: sign.start()]], [declared]).terms
    else:
        (term,) = read_inputs([declared]).terms
    if not isinstance(term, Symbol):
        raise SymderiveError(f"cannot declare {declared}: it is not a symbol")
    return term


def _file_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_]*", name):
        raise SymderiveError(f"the name {name!r} goes into a file's: use letters, digits and _")
    return name
