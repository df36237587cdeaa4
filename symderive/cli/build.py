"""`symderive build`: run lecture scripts, and write their notes, slides and solvers."""

from __future__ import annotations

import argparse
from collections import Counter
from pathlib import Path

from symderive.api.collecting import chapters_of
from symderive.latex.print.base import Style
from symderive.publish.algorithms import WITHOUT_LATEXIFY, has_latexify
from symderive.publish.blocks import Agreements, Algorithm, Chapter
from symderive.publish.course import course_files
from symderive.publish.documents import Course
from symderive.publish.macros import in_force
from symderive.publish.output import Built, install
from symderive.publish.pdf import compile_documents, find_engine
from symderive.publish.preamble import Preambles, gather
from symderive.publish.prose import as_plain, read_prose
from symderive.publish.scripts import find_scripts

_TRANSPOSES = {"T": "T", "top": r"\top", "sans": r"\mathsf{T}", "intercal": r"\intercal"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Run lecture scripts, and write their derivations as an article, slides, exercises with\n"
        "a key, Markdown, LaTeX fragments and NumPy solvers. A failed step stops the build."
    )
    parser.epilog = (
        "examples:\n"
        "  symderive build derivations -o build --pdf\n"
        "  symderive build ridge.py --vectors bold --transpose top\n"
        "  symderive build ridge.py --preamble notes.tex"
    )
    add = parser.add_argument
    add("scripts", nargs="+", type=Path, metavar="SCRIPT", help="a Python script, or a folder")
    add("-o", "--output", type=Path, default=Path("build"), metavar="DIR", help="default: build")
    add("--title", help="of the documents; default: a lone lecture's title, or 'Lecture notes'")
    add("--author", default="", help="printed under the title")
    add(
        "--preamble",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="your own preamble, or a document that has it; repeat it for one of beamer's",
    )
    add("--vectors", choices=["bold", "arrow", "plain"], help="default: as the scripts write them")
    add("--transpose", choices=list(_TRANSPOSES), default="T", help="the transpose sign")
    add("--pdf", action="store_true", help="also compile the documents, with latexmk or tectonic")


def run(arguments: argparse.Namespace) -> int:
    scripts = find_scripts(arguments.scripts)
    if arguments.pdf:
        find_engine()
    preambles, macros = gather(arguments.preamble, scripts)
    is_restyled = arguments.vectors or arguments.transpose != "T"
    with in_force(macros._replace(spelling=str) if is_restyled else macros):
        course = _course(scripts, preambles, arguments)
        files = course_files(course)
    if arguments.pdf:
        folders = (path.resolve().parent for path in (*arguments.preamble, *scripts))
        files |= _compiled(files, list(dict.fromkeys(folders)))
    removed, kept = install(files, arguments.output, [one.script for one in course.chapters])
    print(f"wrote {arguments.output}: {_inventory(list(files))}")
    if removed:
        print(f"removed, as no script makes them now: {', '.join(removed)}")
    if kept:
        print(f"kept from an earlier build, and not brought up to date: {', '.join(kept)}")
    return 0


def _course(scripts: list[Path], preambles: Preambles, arguments: argparse.Namespace) -> Course:
    chapters: list[Chapter] = []
    for script in scripts:
        found = chapters_of(script)
        _summarise(script, found)
        chapters += found
    title = chapters[0].title if len(chapters) == 1 else read_prose("Lecture notes")
    return Course(
        read_prose(arguments.title) if arguments.title else title,
        read_prose(arguments.author),
        tuple(chapters),
        Style(arguments.vectors or "as written", _TRANSPOSES[arguments.transpose]),
        preambles,
    )


def _summarise(script: Path, chapters: list[Chapter]) -> None:
    lines = [line for chapter in chapters for steps in chapter.steps for line in steps.worked.lines]
    verdicts = Counter(line.judgement.verdict.value for line in lines)
    counts = [
        f"{verdicts[name]} {name}" for name in ("proved", "tested", "given") if verdicts[name]
    ]
    print(f"{script}: {', '.join(counts) or 'no steps'}")
    for block in (block for chapter in chapters for block in chapter.blocks):
        if isinstance(block, Agreements):
            for what, source, error in block.found:
                print(f"  {as_plain(what)} against {as_plain(source)}: relative error {error:.0e}")
        elif isinstance(block, Algorithm) and not has_latexify():
            print(f"  note: {WITHOUT_LATEXIFY}")


def _compiled(files: dict[str, Built], folders: list[Path]) -> dict[str, Built]:
    documents = [name for name in files if name.endswith(".tex") and "/" not in name]
    sources = {name: built.content for name, built in files.items()}
    compiled = compile_documents(sources, documents, folders)
    for name, result in compiled.items():
        for complaint in result.overfull:
            print(f"warning: {name}: {complaint}")
    return {name.removesuffix("tex") + "pdf": Built(pdf) for name, (pdf, _) in compiled.items()}


def _inventory(names: list[str]) -> str:
    """The documents by name, and the folders."""
    return ", ".join(dict.fromkeys("".join(name.partition("/")[:2]) for name in names))
