"""What a lecture script is written with."""

from __future__ import annotations

import inspect
import io
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from symderive.api.compiling import lambdify
from symderive.api.derivation import Derivation
from symderive.api.inputs import read_inputs
from symderive.api.relations import stated_by
from symderive.derive.abridging import abridged
from symderive.errors import SymderiveError
from symderive.publish import blocks as b
from symderive.publish.agreement import Array, central_differences, relative_error
from symderive.publish.algorithms import algorithm_lines, has_latexify
from symderive.publish.failures import require_sound
from symderive.publish.prose import LABEL, Prose, as_plain, read_maths, read_prose, read_raw
from symderive.terms import ONE, Symbol

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# About how many characters of LaTeX fill a line of a slide.
_LINE = 90


class Lecture:
    """One subject's notes, in the order of the calls. `symderive build` publishes them.

    In any text, `$…$` is LaTeX, backticks are code and `*…*` is emphasis. `\\eqref{label}` and
    `\\ref{label}` give the number of an equation or a theorem, in any lecture of the build.
    """

    def __init__(self, title: str) -> None:
        self.title = _prose(title)
        self.blocks: list[b.Block] = []
        self._open = ""

    def heading(self, text: str) -> None:
        """Start a subsection, and a new slide with this title."""
        self._require_closed("a heading")
        self.blocks.append(b.Heading(_prose(text)))

    def say(self, text: str) -> None:
        """Add prose. A blank line starts a new paragraph."""
        paragraphs = map(_prose, re.split(r"\n\s*\n", _text(text)))
        self.blocks += [b.Paragraph(paragraph) for paragraph in paragraphs if paragraph]

    def items(self, texts: Iterable[str], *, numbered: bool = False) -> None:
        """Add a list, with bullets or with numbers."""
        listed = () if isinstance(texts, str) else tuple(map(_prose, texts))
        if not (listed and all(listed)):
            raise SymderiveError('items takes a list of texts, such as ["first", "second"]')
        self.blocks.append(b.Items(listed, numbered))

    def theorem(
        self, text: str = "", *, kind: str = "theorem", title: str = "", label: str = ""
    ) -> AbstractContextManager[None]:
        """State a numbered theorem. In a `with` statement, it also holds what is added there."""
        if kind not in b.THEOREMS:
            raise SymderiveError(f"the kind {kind!r} is not one of {', '.join(b.THEOREMS)}")
        return self._enclose(b.Opening(kind, _prose(title), _label(label)), text)

    def proof(self, text: str = "", *, title: str = "") -> AbstractContextManager[None]:
        """Add a proof. In a `with` statement, it also holds what is added there."""
        return self._enclose(b.Opening(b.PROOF, _prose(title)), text)

    def _enclose(self, opening: b.Opening, text: str) -> AbstractContextManager[None]:
        self._require_closed(f"a {opening.kind}")
        self.blocks.append(opening)
        self.say(text)
        self.blocks.append(closing := b.Closing(opening.kind))
        return self._reopened(closing)

    @contextmanager
    def _reopened(self, closing: b.Closing) -> Iterator[None]:
        if self.blocks[-1] is not closing:
            raise SymderiveError(f"this {closing.kind} has ended; put the call itself after `with`")
        self.blocks.pop()
        self._open = closing.kind
        try:
            yield
        finally:
            self.blocks.append(closing)
            self._open = ""

    def _require_closed(self, what: str) -> None:
        if self._open:
            raise SymderiveError(f"{what} cannot stand inside a {self._open}; end the `with` first")

    def latex(self, source: str, *, markdown: str = "", lines: float | None = None) -> None:
        """Add LaTeX as it stands. The Markdown page shows `markdown`, or else the source.

        `lines` is its height on a slide, where its own count of lines would mislead.
        """
        source = read_raw(textwrap.dedent(_text(source)).strip("\n"))
        if not (lines is None or isinstance(lines, int | float) and lines > 0):
            raise SymderiveError(f"lines is a height, and must be a positive number, not {lines!r}")
        height = lines or sum(1 + len(line) // _LINE for line in source.splitlines()) + 0.5
        self.blocks.append(b.Raw(source, textwrap.dedent(_text(markdown)).strip(), height))

    def declare(self, meanings: Mapping[Any, str]) -> None:
        """List symbols with their shapes. A key is a SymPy symbol, or LaTeX with its \\in."""
        if not isinstance(meanings, Mapping) or not meanings:
            raise SymderiveError('declare takes a dictionary, such as {A: "the data"}')
        listed = [(_symbol(symbol), _prose(meaning)) for symbol, meaning in meanings.items()]
        self.blocks.append(b.Declarations(tuple(listed)))

    def given(self, latex: str, *, label: str = "") -> None:
        """Display LaTeX without judging it, such as a model. With a `label`, it is numbered."""
        self.blocks.append(b.Formula(read_maths(_text(latex)), _label(label)))

    def show(
        self,
        derivation: Derivation,
        *,
        brief: bool = False,
        blanks: Iterable[int] = (),
        task: str = "",
        name: str = "",
        labels: Mapping[int, str] | None = None,
    ) -> Derivation:
        """Add a derivation as it now stands, and return it. Raises if one of its steps failed.

        With `brief`, each chain goes from its start to its end in one step. The exercise sheet
        sets `task`, and leaves out the steps in `blanks`: 1 is the first step, and -1 the last.
        The steps in `labels` are numbered.
        """
        if not isinstance(derivation, Derivation):
            raise SymderiveError(f"show takes a Derivation, not {type(derivation).__name__}")
        worked = derivation.worked
        require_sound(worked)
        if brief:
            require_sound(worked := abridged(worked))
        if not isinstance(labels, Mapping | None):
            raise SymderiveError('labels takes a dictionary, such as {-1: "solution"}')
        count = len(worked.lines)
        chosen = frozenset(_step(number, count, "blank") for number in blanks)
        named = {_step(at, count, "label"): _label(one) for at, one in (labels or {}).items()}
        numbered = tuple(sorted(pair for pair in named.items() if pair[1]))
        earlier = [block.worked for block in self.blocks if isinstance(block, b.Steps)]
        above = frozenset(said for one in earlier for said in (*stated_by(one.lines), *one.assumes))
        self.blocks.append(b.Steps(worked, _file_name(name), chosen, _prose(task), numbered, above))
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


def _step(number: object, count: int, verb: str) -> int:
    if not isinstance(number, int) or not 1 <= abs(number) <= count:
        raise SymderiveError(f"cannot {verb} step {number!r}: the steps are 1 to {count}")
    return number if number > 0 else count + 1 + number


def _label(label: object) -> str:
    if not re.fullmatch(f"(?:{LABEL})?", text := _text(label)):
        raise SymderiveError(f"the label {label!r} may hold only letters, digits and : _ . -")
    return text


def _text(text: object) -> str:
    if not isinstance(text, str):
        raise SymderiveError(f"expected text, not {type(text).__name__}")
    if control := re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f]|\r(?=ef\{)", text):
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
