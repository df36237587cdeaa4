"""The author's preambles and macro files, gathered so that the built documents stand alone."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from warnings import catch_warnings

from symderive.documents.sources.files import Decoded, decode, kind_of, read_bytes, real, shown
from symderive.documents.sources.formats import TEX_KINDS, unix_lines
from symderive.documents.sources.inclusion import Inclusion
from symderive.documents.sources.project import Project
from symderive.documents.sources.settings import Settings, settings_for
from symderive.errors import SymderiveError
from symderive.latex.print.spelling import Spelling
from symderive.publish.macros import OwnMacros
from symderive.publish.porting import (
    LOADING,
    for_beamer,
    for_other_class,
    is_for_paper,
    is_for_slides,
    without_comments,
)

_INPUT = re.compile(r"\\input(?![A-Za-z@])\s*(?:\{([^{}#\\]+)\}|([\w./-]+))")
_CLASS = re.compile(r"\\documentclass\s*(?:\[[^\]]*\])?\s*\{([^{}]+)\}(?:\[[^\]]*\])?")
_THEME = re.compile(r"\\use(color|font|inner|outer|)theme\s*(?:\[[^\]]*\])?\s*\{([^{}]+)\}")
_LAYOUT = re.compile(
    r"\b(?:geometry|fullpage|typearea|a4wide)\b|\\use(?:outer)?theme\b"
    r"|\\(?:setlength|addtolength)\s*\{?\\text(?:width|height)|\\text(?:width|height)\s*=?\s*\d"
)
# These are loaded before the preamble, so their options must be known sooner.
_EARLY = ("amsmath", "xcolor", "graphicx", "hyperref")
# Macro files take these packages for granted.
_NEEDS = {
    "bm": r"\\bm\b",
    "mathtools": r"\\(?:DeclarePairedDelimiter|coloneqq|mathclap)",
    "xspace": r"\\xspace\b",
    "mathrsfs": r"\\mathscr\b",
}


class Preamble(NamedTuple):
    """For one class of document. `opening` goes before the class, whose line may be the author's.

    With `has_layout`, the author has set the page, whose size is then not known.
    """

    opening: str = ""
    document_class: str = ""
    text: str = ""
    has_layout: bool = False


class Preambles(NamedTuple):
    """`files` are the author's own packages and classes, which go beside the documents."""

    paper: Preamble = Preamble()
    slides: Preamble = Preamble()
    files: tuple[tuple[str, str], ...] = ()


def gather(preambles: Sequence[Path], scripts: Sequence[Path]) -> tuple[Preambles, OwnMacros]:
    """The macro files are those of each script's settings. A whole document gives its preamble."""
    known: dict[Path, Settings] = {}
    every = list(dict.fromkeys(settings_for(real(script).parent, known) for script in scripts))
    names = (settings.file.parent / name for settings in every for name in settings.macros)
    files, paths = list(dict.fromkeys(map(real, names))), list(map(real, preambles))
    bounds = [real(path).parent for path in (*scripts, *paths)]
    bounds += filter(None, (settings.repository for settings in every))
    reading = Inclusion(Settings(), bounds, _load)
    for folder in filter(None, (settings.folder for settings in every)):
        reading.table.meanings.update(Project().macros_in(folder).meanings)
    kinds: dict[Path, bool] = {}
    for path in paths:
        flattener = _Flattener()
        text = flattener.preamble(path)
        kinds[path] = is_for_slides(text + "".join(flattener.carried.values()))
        for source in (*flattener.carried.values(), text):
            reading.read_text(Decoded(source, "utf_8"), "tex", path, quiet=True)
    carried: dict[str, str] = {}
    in_tex = [file for file in files if kind_of(file) in TEX_KINDS]
    paper, slides = (_for_class(kinds, in_tex, carried, is_slides) for is_slides in (False, True))
    shared = reading.table.copy()
    for name in reading.table.meanings:
        if (name in paper.text) != (name in slides.text):
            del shared.meanings[name]
    spelling = Spelling(shared, _formulas_in(scripts)) if shared.meanings else str
    macros = OwnMacros(reading.table, in_tex == files, spelling)
    return Preambles(paper, slides, tuple(carried.items())), macros


def _formulas_in(scripts: Sequence[Path]) -> Iterator[str]:
    """Yields the scripts' strings that hold a command, which show the macros that are in use."""
    for script in scripts:
        # A script that is faulty is reported when it is run.
        with suppress(SyntaxError, ValueError, OSError), catch_warnings(action="ignore"):
            for node in ast.walk(ast.parse(script.read_bytes())):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    formulas = re.findall(r"\$([^$]+)\$", node.value) or [node.value]
                    yield from (formula for formula in formulas if "\\" in formula)


def _for_class(
    kinds: dict[Path, bool], macro_files: list[Path], carried: dict[str, str], is_slides: bool
) -> Preamble:
    """With no preamble of its own kind, a class takes the definitions of the other's.

    `kinds` says of each preamble whether it is for slides. Packages are added to `carried`.
    """
    own = [path for path, kind in kinds.items() if kind == is_slides]
    flattener = _Flattener("slides" if is_slides else "paper")
    text = "\n".join(map(flattener.preamble, own or kinds))
    found = _CLASS.search(text) if own and not is_slides else None
    text = _CLASS.sub("", text)
    text = text if own else for_other_class(text)
    text = "\n".join([text, *map(flattener.macro_file, macro_files)])
    text = for_beamer(text) if is_slides else text
    carried.update(flattener.carried)
    whole = "\n".join(
        [text, *(one for name, one in flattener.carried.items() if name.endswith(".sty"))]
    )
    has_layout = bool(found or _LAYOUT.search(whole))
    opening, loaded = [], set()
    for use in LOADING.finditer(whole):
        loaded.update(names := [name.strip() for name in use["names"].split(",")])
        early = (name for name in names if name in _EARLY and use["options"])
        opening += [f"\\PassOptionsToPackage{{{use['options']}}}{{{name}}}\n" for name in early]
    # The documents are written in UTF-8, whatever the preamble came in.
    text = re.sub(r"\\usepackage\s*\[[^\]]*\]\s*\{inputenc\}", "", text)
    for name, sign in _NEEDS.items():
        if name not in loaded and re.search(sign, text):
            # bm must come after the fonts, and the others before the definitions.
            text = (
                f"{text}\n\\usepackage{{bm}}" if name == "bm" else f"\\usepackage{{{name}}}\n{text}"
            )
    text = "".join(f"{line}\n" for line in text.split("\n") if line.strip())
    return Preamble("".join(opening), found[0] if found else "", text, has_layout)


class _Flattener:
    """Puts each file that is input in its place, once, and notes the packages kept beside it.

    A package that would not load in the `target`, "paper" or "slides", is ported under a new name.
    """

    def __init__(self, target: str = "") -> None:
        self.carried: dict[str, str] = {}
        self._target = target
        self._names: dict[Path, str] = {}
        self._seen: set[Path] = set()

    def preamble(self, path: Path) -> str:
        return self._text(path, path.parent)

    def macro_file(self, path: Path) -> str:
        if kind_of(path) == "tex":
            return self._text(path, path.parent)
        is_new = path not in self._seen
        name = self._carry(path, path.parent)
        return rf"\usepackage{{{name}}}" * (is_new and kind_of(path) == "sty")

    def _text(self, path: Path, root: Path) -> str:
        if path in self._seen:
            return ""
        self._seen.add(path)
        text = without_comments(unix_lines(_named(path).text))
        text = re.split(r"\\begin\s*\{document\}|(?m:^[ \t]*\\endinput\b)", text)[0]

        def find(*names: str) -> Path | None:
            tried = (folder / name for folder in (root, path.parent) for name in names)
            return next((real(file) for file in tried if file.is_file()), None)

        def carried(name: str, ending: str) -> str:
            file = find(name.strip() + ending)
            return self._carry(file, root) if file else name

        def loading(use: re.Match[str]) -> str:
            names = ",".join(carried(name, ".sty") for name in use["names"].split(","))
            return use[0][: use.start("names") - use.start()] + names + "}"

        def put_in(use: re.Match[str]) -> str:
            name = (use[1] or use[2]).strip()
            # What is not here may be a file of TeX's own.
            return self._text(file, root) if (file := find(f"{name}.tex", name)) else use[0]

        for kind, names in _THEME.findall(text):
            for name in names.split(","):
                carried(f"beamer{kind}theme{name.strip()}", ".sty")
        text = _CLASS.sub(
            lambda c: c[0].replace(f"{{{c[1]}}}", f"{{{carried(c[1], '.cls')}}}"), text
        )
        return _INPUT.sub(put_in, LOADING.sub(loading, text))

    def _carry(self, path: Path, root: Path) -> str:
        """Returns the name by which to load it."""
        if path not in self._seen:
            name, text = path.stem, self._text(path, root)
            misfits = {"slides": is_for_paper(text), "paper": is_for_slides(text)}
            if misfits.get(self._target) and kind_of(path) == "sty":
                name, text = f"{name}-{self._target}", for_other_class(text)
                text = for_beamer(text) if self._target == "slides" else text
            self._names[path], self.carried[name + path.suffix] = name, text
        return self._names.get(path, path.stem)


def _load(path: Path) -> Decoded:
    return decode(read_bytes(path))


def _named(path: Path) -> Decoded:
    try:
        return _load(path)
    except SymderiveError as error:
        raise SymderiveError(f"{shown(path)}: {error}") from None
