"""The steps that one request asks for, as text for the document in which it stands."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from symderive.derive import derivatives, minimizing, solving
from symderive.derive.abridging import in_brief
from symderive.derive.conditions import Assumed
from symderive.derive.lines import Worked
from symderive.derive.naming import with_named_sizes, with_spare_names
from symderive.derive.unknowns import Posed, by_symbols
from symderive.documents.binding.environment import Environment
from symderive.documents.passages import Document, Formula, Request
from symderive.documents.requests.markers import is_markdown, marked_in
from symderive.documents.requests.posing import Problem, posed
from symderive.documents.requests.wording import Options, wording_of
from symderive.errors import SymderiveError
from symderive.judge.optima.showing import shown
from symderive.judge.verdicts import Verdict
from symderive.latex.limits import deep_stack
from symderive.latex.print.printer import prose, sentence
from symderive.latex.print.spelling import Spelling
from symderive.publish.fitting import Room, Type, room_at
from symderive.publish.inserting import Insertion
from symderive.publish.typeset import FRAGMENT_WIDTH, MARKDOWN_WIDTH
from symderive.report.notation import notation_of
from symderive.terms import Apply, Context, Fact, Negate, Optimum, Property, free_names, subterms
from symderive.terms.unify import resize

# In ems: a slide of beamer's, and one of two columns.
_SLIDE_WIDTH, _COLUMN_WIDTH = 27.5, 22.0
# A package, the commands that need it, and the packages and classes that are known to load it.
_NEEDS = (
    (
        "amsmath",
        r"\\begin\{(?:align|gather|multline)|\\(?:text|operatorname|eqref|boldsymbol)\b",
        "amsmath mathtools physics beamer amsart amsbook amsproc acmart",
    ),
    (
        "amssymb",
        r"\\mathbb\b",
        "amssymb amsfonts unicode-math beamer amsart amsbook amsproc acmart",
    ),
)
_SIGMOID = r"Here $\sigma$ is the sigmoid function, $z \mapsto 1 / (1 + e^{-z})$."
_BARE_CLASSES = {"article", "report", "book", "letter", "exam", "scrartcl", "scrreprt", "scrbook"}
_BREAK = "give the frame the option `allowframebreaks`"
_CUT = f"the full steps do not fit this frame, so they are in brief; for all of them, {_BREAK}"
_TOO_TALL = f"the steps may not fit this frame, even in small type; {_BREAK}"


class Steps(NamedTuple):
    text: str
    claims: int
    note: str = ""


def steps_for(document: Document, request: Request, env: Environment) -> Iterator[Steps]:
    """Yields the steps first with few directives, and then with all."""
    markdown = is_markdown(document, request)
    wording = wording_of(request)
    options = wording.options
    with deep_stack():
        problem = posed(wording, env)
        worked, known = _worked(problem)
        worked = in_brief(worked) if options.form == "brief" else worked
    formulas = list(_own_formulas(document))
    _require_new_label(document, request, options.label)
    sources = [document.text[formula.start : formula.end] for formula in formulas]
    style = notation_of(document.text, (formula.tokens for formula in formulas)).style
    style = style._replace(is_fraction=problem.is_fraction)
    spelling = Spelling(request.macros.table(), [*sources, request.text])
    width = _width(document, request, options, markdown)

    def inserted(worked: Worked, size: Type) -> Insertion:
        return Insertion(worked, known, style, spelling, width, options.label, size)

    room = Room() if markdown else room_at(document, request)
    insertion, note = _fitted(worked, inserted, room, may_cut=not options.form)
    count = sum(line.judgement.verdict != Verdict.GIVEN for line in insertion.worked.lines)
    for is_explicit in (False, True):
        if markdown:
            text = insertion.markdown(is_explicit, document.file.lower().endswith(".qmd"))
        else:
            _require_packages(request, text := insertion.latex(is_explicit), " ".join(sources))
        yield Steps(text, count, note)


def _fitted(
    worked: Worked, inserted: Callable[[Worked, Type], Insertion], room: Room, may_cut: bool
) -> tuple[Insertion, str]:
    """The steps in the largest type that fits, with a note if anything had to give way."""
    for size in room.types:
        insertion = inserted(worked, size)
        if room.height == math.inf or insertion.height() <= room.height:
            return insertion, ""
    if not may_cut:
        return insertion, _TOO_TALL
    with deep_stack():
        worked = in_brief(worked)
    insertion, note = _fitted(worked, inserted, room, may_cut=False)
    return insertion, note or _CUT


def _worked(problem: Problem) -> tuple[Worked, Context]:
    """The derivation, and the context of the request in the same letters for sizes."""

    def work(posed: Posed) -> Worked:
        context = posed.context
        if problem.task == "solve":
            return solving.solve(posed.equations, posed.symbols, context)
        function = posed.function
        if problem.task == "derivative":
            return derivatives.derivative(
                function, posed.unknowns[0], context, problem.is_transposed
            )
        if problem.task == "hessian":
            return derivatives.hessian(function, posed.symbols[0], context)
        solve = minimizing.maximize if problem.task == "maximize" else minimizing.minimize
        return solve(function, posed.symbols, posed.conditions, context, problem.name)

    start = Posed(problem.objective, problem.conditions, problem.unknowns, problem.context)
    worked = _without_joint_claims(by_symbols(work, start))
    if problem.task == "solve" and not worked.results:
        raise SymderiveError(prose(worked.conclusion, math="").removesuffix("."))
    for line in worked.lines:
        if line.judgement.verdict not in (Verdict.PROVED, Verdict.TESTED, Verdict.GIVEN):
            raise SymderiveError(
                f"the step `{sentence(line.shown)}` could not be confirmed: {line.judgement.reason}"
            )
    worked = worked.changed(assumes=tuple(x for x in worked.assumes if not _is_stated(x, problem)))
    worked = _with_the_sigmoid_explained(worked, problem)
    worked = with_spare_names(worked, start.terms, problem.context, problem.taken)
    worked, letters = with_named_sizes(worked, problem.declared, problem.taken)
    return worked, resize(problem.context, lambda size: size.replace(letters))


def _is_stated(assumed: Assumed, problem: Problem) -> bool:
    """Whether the text says so, or bounds a number so that it follows."""
    context = problem.context
    if assumed in (*context.facts, *context.premises):
        return True
    if not (problem.bounds and isinstance(assumed, Fact) and assumed.term.shape.is_scalar):
        return False
    if assumed.property is Property.NONZERO:
        sides = (assumed.term, Negate(assumed.term))
        return any(_is_stated(Fact(side, Property.POSITIVE), problem) for side in sides)
    return shown(assumed, context.changed(bounds=problem.bounds), briefly=True) is not None


def _with_the_sigmoid_explained(worked: Worked, problem: Problem) -> Worked:
    """The sentence gives σ its meaning, so that later requests do not say it again."""
    sides = (side for line in worked.lines for side in line.shown.sides)
    parts = (part for side in sides if r"\sigma" not in free_names(side) for part in subterms(side))
    is_used = any(isinstance(part, Apply) and part.function == "sigmoid" for part in parts)
    if not is_used or r"\sigma" in problem.explained:
        return worked
    return worked.changed(
        conclusion=(_SIGMOID, *[" "] * bool(worked.conclusion), *worked.conclusion)
    )


def _without_joint_claims(worked: Worked) -> Worked:
    """The best values of several arrays are judged together, and no line of them alone can be.

    The sentence before those lines says what was shown, and becomes the conclusion.
    """
    joint = [line for line in worked.lines if isinstance(line.claim.left, Optimum)]
    if len(joint) < 2:
        return worked
    lines = tuple(line for line in worked.lines if line not in joint)
    return worked.changed(lines=lines, conclusion=(*joint[0].lead, *worked.conclusion))


def _own_formulas(document: Document) -> Iterator[Formula]:
    """Derived steps show nothing of the author's habits, and must not change what is derived."""
    blocks = list(marked_in(document))
    for passage in document.passages:
        if isinstance(passage, Formula) and not any(
            block.start < passage.start < (block.end or 0) for block in blocks
        ):
            yield passage


def _width(document: Document, request: Request, options: Options, markdown: bool) -> float:
    if options.width or markdown:
        return options.width or MARKDOWN_WIDTH
    if re.search(r"(?m)^[^%\n]*\\documentclass\s*\[[^\]]*\btwocolumn\b", document.text):
        return _COLUMN_WIDTH
    return _SLIDE_WIDTH if "beamer" in request.macros.packages else FRAGMENT_WIDTH


def _require_new_label(document: Document, request: Request, label: str) -> None:
    """The label may stand only in the steps that were written for this request."""
    text = document.text
    later = [block.end or 0 for block in marked_in(document) if block.start > request.start]
    requests = [one.start for one in document.passages if isinstance(one, Request)]
    end = min([*later[:1], *(start for start in requests if start > request.start)], default=0)
    uses = re.finditer(rf"\\label\{{{re.escape(label)}\}}|\{{#{re.escape(label)}\}}", text)
    if label and any(not (later and request.start < use.start() < end) for use in uses):
        raise SymderiveError(f"the label `{label}` is already in use")


def _require_packages(request: Request, steps: str, formulas: str) -> None:
    """Under a class that loads nothing, what the author does not load or use is missing."""
    loaded, macros = request.macros.packages, dict(request.macros.meanings)
    used = formulas + " ".join("".join(map(str, macro.body)) for macro in macros.values())
    typeset = re.sub(r"(?<!\\)%.*", "", steps)
    for package, commands, loaders in _NEEDS if loaded & _BARE_CLASSES else ():
        is_there = loaded.intersection(loaders.split()) or re.search(commands, used)
        if re.search(commands, typeset) and not is_there:
            raise SymderiveError(rf"the steps need `\usepackage{{{package}}}` in the preamble")
