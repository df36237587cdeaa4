"""The docstrings of a Python file, which is parsed and never run."""

from __future__ import annotations

import ast
import re
import warnings
from itertools import accumulate

from symderive.documents.passages import Heading
from symderive.documents.sources.collector import Collector, Includer
from symderive.documents.sources.excerpts import Excerpt
from symderive.documents.sources.mathjax import define_macro
from symderive.latex.macros.table import MacroTable

_MATHEMATICS = re.compile(r"(?i):math:|\.\. +math ?::|```\{?math|\{math\}`|\$|symderive ?:")
_IS_RST = re.compile(r"(?i):math:|\.\. +(?:math ?::|symderive)")
_OPENING = re.compile(r"""([rRuU]?)('''|\"\"\"|'|")""")
# Other escapes stay as written: `\top` in a plain string was meant as TeX.
_ESCAPE = re.compile(r"""\\([\\'"\n]|n(?![A-Za-z]))""")
_SESSION = re.compile(r"[ \t]*>>>")
_OWNERS = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def read_docstrings(out: Collector, includer: Includer) -> None:
    """What a class or function declares holds for what it contains, and no further."""
    if not (out.quiet or _MATHEMATICS.search(out.text)):
        return
    try:
        with warnings.catch_warnings(action="ignore"):  # of escapes such as \m
            module = ast.parse(out.text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        lines = out.text.split("\n")[: (getattr(error, "lineno", None) or 1) - 1]
        cause = getattr(error, "msg", "it nests too deeply")
        message = f"this is not valid Python ({cause}), so its docstrings are not read"
        out.remark(sum(len(line) + 1 for line in lines), "unread-block", message)
        return
    if out.quiet:
        _define_configured(module, out.expander.table)
    else:
        _Docstrings(out, includer).read(module)


def _define_configured(module: ast.Module, table: MacroTable) -> None:
    """The macros that Sphinx's conf.py gives to MathJax, as far as they are written out."""
    for node in ast.walk(module):
        for key, macros in _entries(node):
            for name, meaning in _entries(macros) if key.lower() == "macros" else ():
                parts = meaning.elts if isinstance(meaning, ast.List | ast.Tuple) else [meaning]
                define_macro(
                    table, name, [str(p.value) for p in parts if isinstance(p, ast.Constant)]
                )


def _entries(node: ast.AST) -> list[tuple[str, ast.expr]]:
    pairs = zip(node.keys, node.values, strict=True) if isinstance(node, ast.Dict) else ()
    return [(str(key.value), value) for key, value in pairs if isinstance(key, ast.Constant)]


class _Docstrings:
    def __init__(self, out: Collector, includer: Includer) -> None:
        self.out = out
        self.includer = includer
        self.lines = out.text.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def _offset(self, line: int, column: int) -> int:
        """The parser counts columns in bytes."""
        return self.starts[line - 1] + len(self.lines[line - 1].encode()[:column].decode())

    def _span(self, node: ast.stmt | ast.expr) -> tuple[int, int]:
        end = self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return self._offset(node.lineno, node.col_offset), end

    def read(self, node: ast.AST) -> None:
        """A string that stands alone as a statement is a docstring, as Sphinx takes it too."""
        for child in ast.iter_child_nodes(node):
            if isinstance(child, _OWNERS):
                (start, end), depth = self._span(child), len(self.out.blocks)
                if _MATHEMATICS.search(self.out.text, start, end):
                    self.out.begin("docstring", start)
                    self.read(child)
                    self.out.end_to(depth, end)
            elif isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant):
                self._string(*self._span(child.value))
            elif not isinstance(child, ast.expr):
                self.read(child)

    def _string(self, start: int, end: int) -> None:
        text = self.out.text
        opening = _OPENING.match(text, start, end)
        if opening is None or not _MATHEMATICS.search(text, start, end):
            return
        excerpt = self._excerpt(opening.end(), end - len(opening[2]), opening[1] in ("r", "R"))
        with excerpt.read_into(self.out) as inner:
            span = 0, len(inner.text)
            if _IS_RST.search(inner.text):
                from symderive.documents.sources.rst import RstReader

                RstReader(inner, self.includer, has_quotes=False).read(*span)
            else:
                from symderive.documents.sources.markdown import MarkdownReader

                MarkdownReader(inner, self.includer, span, has_indented_code=False).read()
            if self.out.blocks:  # "Notes" is a part of this docstring, and no section of the file
                inner.passages = [p for p in inner.passages if not isinstance(p, Heading)]

    def _excerpt(self, start: int, end: int, is_raw: bool) -> Excerpt:
        """The string as `help` shows it, less its interactive sessions."""
        text, excerpt = self.out.text, Excerpt()
        lines = text[start:end].split("\n")
        margin = min((len(x) - len(x.lstrip()) for x in lines[1:] if x.strip()), default=0)
        in_session = False
        for number, line in enumerate(lines):
            stop = start + len(line)
            in_session = bool(line.strip() and (in_session or _SESSION.match(line)))
            indent = len(line) - len(line.lstrip())
            position = stop if in_session else start + (min(margin, indent) if number else indent)
            is_joined = False
            for escape in () if is_raw else _ESCAPE.finditer(text, position, min(stop + 1, end)):
                excerpt.copy(text, position, escape.start())
                position, is_joined = escape.end(), escape[1] == "\n"
                if not is_joined:
                    excerpt.put(escape[1].replace("n", "\n"), *escape.span())
            if not is_joined:
                excerpt.copy(text, position, stop)
                excerpt.put("\n", stop, stop)
            start = stop + 1
        return excerpt
