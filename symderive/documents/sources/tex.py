"""A LaTeX file as passages."""

from __future__ import annotations

import re

from symderive.documents.sources import tex_vocabulary as vocabulary
from symderive.documents.sources.blocks import kind_among, kind_of_title
from symderive.documents.sources.collector import DISPLAYS, Collector, Includer
from symderive.documents.sources.tex_formulas import read_body
from symderive.documents.sources.tex_groups import Groups
from symderive.latex.macros.branches import EITHER, END_EITHER, OR
from symderive.latex.macros.definers import load_package
from symderive.latex.macros.overlays import is_in_talk, is_passing
from symderive.latex.macros.stream import PARAGRAPH, LimitError, MacroError, Stream, spelled
from symderive.latex.macros.table import Macro
from symderive.latex.tokens.token import Token

_WORDS = re.compile(r"[^\\$%{}~&\s]++(?: [^\\$%{}~&\s]++)*+")
_VERBATIM = re.compile(
    r"\*?(?:\[[^\]\n]{0,200}+\])?(?:\{[^}\n]{0,500}+\}|([^\sA-Za-z]).{0,500}?\1)"
)
_FILE_NAME = re.compile(r"[ \t]+([^\s{}\\%]+)")
_CLOSERS = {"$": "$", "$$": "$$", "\\(": "\\)", "\\[": "\\]"}
_GROUP_ENDS = {"\\begingroup": "\\endgroup", "\\bgroup": "\\egroup"}
# The block of a text that one version of the document has, and another lacks.
_BRANCH = "branch"
# Marks the place at which an environment of the author's ends, after its closing code.
_LEAVE = "\\leave "
_NO_TITLE = ("\\[", "\\begin", "=", PARAGRAPH)


class TexReader:
    def __init__(self, out: Collector, includer: Includer, stream: Stream) -> None:
        self.out = out
        self.includer = includer
        self.stream = stream
        self.expander = out.expander
        self.table = out.expander.table
        self.groups = Groups(out)
        self._owner = ""  # the command that braces here would follow

    def read(self) -> None:
        stream, out = self.stream, self.out
        while True:
            if not stream.pending:
                self.expander.spent = 0
            if run := stream.raw(_WORDS):
                out.words(run[0], run.start())
                self._owner *= run[0][-1] in "]>*"
            token = next(stream, None)
            if stream.comments:
                self._directives(token.start if token else stream.end)
            if token is None:
                break
            try:
                self._token(token)
            except LimitError as error:
                stream.pending.clear()
                out.remark(token.start, "macro-limit", str(error))
            except MacroError as error:
                if not out.quiet:
                    out.remark(token.start, "unread-command", str(error))
        out.flush()
        for switch in self.expander.branches.hidden if not out.quiet else ():
            message = f"`{switch.text}` hides equations, so they are not checked"
            out.remark_once(switch.start, "switched-off", message)

    def _directives(self, before: int) -> None:
        comments = self.stream.comments
        while comments and comments[0][0] < before:
            self.out.comment(*comments.popleft())

    def _token(self, token: Token) -> None:
        word, owner = token.text, self._owner
        self._owner *= word in (" ", "[", "]", "*")
        if word == "$":
            is_display = self.stream.peek() == "$"
            self._formula(token, next(self.stream).text * 2 if is_display else "$")
        elif word == "{":
            self.groups.open("}", token.start, owner=owner)
        elif word == "}":
            self._owner = self.groups.close(word, token.start)
        elif word in ("&", "\\\\") and self.out.inside == "table":
            self.out.paragraph(token.start)
            self.groups.next_cell()
        elif word[0] != "\\":
            self.out.words(" " if word in "~&" else word, token.start)
        elif not self._structure(token):
            kept = self.expander.step(token, self.stream, in_math=False)
            if kept and (kept is token or not self._structure(kept)):
                self._markup(kept)

    def _structure(self, token: Token) -> bool:
        """These keep their meaning when a class or a style restyles them."""
        word, stream = token.text, self.stream
        if word in _CLOSERS:
            self._formula(token, word)
        elif word.startswith(_LEAVE):
            self.groups.close(word.removeprefix(_LEAVE), token.start)
        elif word[1:] in DISPLAYS and word not in self.table.meanings:  # as in \align … \endalign
            self._formula(token, word, word[1:])
        elif word in ("\\begin", "\\end"):
            name = stream.braced_argument()
            edge = Token(f"{word}{spelled(name)}", token.start, max(token.end, name[-1].end))
            (self._begin if word == "\\begin" else self._end)(spelled(name[1:-1]), edge)
        elif word in vocabulary.HEADINGS and (word != "\\lecture" or stream.peek() == "{"):
            self._heading(token)
        elif word in vocabulary.INPUTS or word in vocabulary.PACKAGES:
            self._include(token)
        elif word in ("\\item", "\\par", "\\footnote") or word in vocabulary.REFERENCES:
            self._markup(token)
        else:
            return False
        return True

    def _markup(self, token: Token) -> None:
        word, stream, out = token.text, self.stream, self.out
        if word in vocabulary.ITEMS:
            self._drop_overlay()
            if word != "\\item":
                stream.optional()  # its points
            out.item(token.start)
        elif word in vocabulary.BREAKS:
            out.paragraph(token.start)
        elif word in vocabulary.REFERENCES:
            stream.accept("*")
            out.reference(spelled(stream.argument()), token.start)
        elif word in vocabulary.FOOTNOTES:
            self._drop_arguments(0)
            if stream.accept("{"):
                self.groups.open("}", token.start, "footnote")
        elif word in (EITHER, OR, END_EITHER):
            if word != EITHER:
                out.end(_BRANCH, token.start)
            if word != END_EITHER:
                out.begin(_BRANCH, token.start)
        elif word in ("\\only", "\\alt", "\\temporal", "\\mode"):
            self._overlay(token)
        elif word == "\\onslide" and any(name == "overprint" for _, name in out.blocks[-2:]):
            self._drop_overlay()
            out.end(word, token.start)
            out.begin(_BRANCH, token.start, word)
        elif word in vocabulary.BLOCK_DEFINERS:
            self._define_block(word)
        elif word == "\\ensuremath":
            argument = stream.braced_argument()
            span = token.start, max(token.end, argument[-1].end)
            out.formula(argument[1:-1] or argument, span, display=False)
        elif word in vocabulary.INLINE_VERBATIM:
            for _ in range(2 if word == "\\mintinline" else 1):
                stream.raw(_VERBATIM)
        elif word in vocabulary.VERBATIM_DEFINERS:
            self._drop_arguments(0)
            self.table.verbatims.add(spelled(stream.argument()) + "code" * ("minted" in word))
        elif word in ("\\includecomment", "\\specialcomment"):
            self.table.verbatims.discard(spelled(stream.argument()))
        elif word == "\\ExplSyntaxOn":
            self._skip_to("\\ExplSyntaxOff", token)
        elif word == "\\endinput":
            if not self.expander.branches.is_undecided:
                self._stop()
        elif word in _GROUP_ENDS:
            self.groups.open(_GROUP_ENDS[word], token.start)
        elif word in _GROUP_ENDS.values():
            self.groups.close(word, token.start)
        else:
            if count := vocabulary.UNREAD_ARGUMENTS.get(word):
                stream.accept("*")
                self._drop_arguments(count)
            elif len(word) > 2:
                self._drop_overlay()
            is_unknown = word[-1].isalpha() and not count and word not in vocabulary.GROUPING
            self._owner = word * is_unknown
            is_font = word.startswith(("\\text", "\\emph"))
            out.words(vocabulary.WORDS.get(word, "" if is_font else " "), token.start)

    def _overlay(self, token: Token) -> None:
        """Texts that replace each other from slide to slide are branches, and never one text."""
        stream = self.stream
        specification = spelled(stream.optional("<", ">") or ())
        if token.text == "\\mode":
            if is_in_talk(specification):
                self._owner = token.text
            elif stream.accept("{"):
                self.groups.open("}", token.start, _BRANCH)
            return
        if token.text == "\\only" and not (specification and is_passing(specification)):
            self._owner = token.text
            return
        count = ("\\only", "\\alt", "\\temporal").index(token.text) + 1
        for text in reversed([stream.argument() for _ in range(count)]):
            end = text[-1].end if text else token.end
            stream.push([token._replace(text=EITHER), *text, Token(END_EITHER, end, end)])

    def _define_block(self, word: str) -> None:
        stream = self.stream
        stream.accept("*")
        options = spelled(stream.optional() or ())
        name = spelled(stream.argument())
        options += "," + spelled(stream.optional() or ())
        if word == "\\declaretheorem":
            named = re.search(r"\b(?:name|title|heading) ?= ?([^,]+)", options)
            caption = named[1] if named else name
        else:
            caption = spelled(stream.argument())
            stream.optional()
        words = " ".join(re.findall(r"(?<![\\\w])[^\W\d_]+", caption))
        self.table.blocks[name] = kind_among(caption) or kind_among(name) or words or name

    def _drop_overlay(self) -> None:
        if self.stream.peek() == "<":
            self.stream.optional("<", ">")

    def _drop_arguments(self, count: int) -> None:
        while self.stream.peek() in ("[", "<"):
            self.stream.optional(*("[]" if self.stream.peek() == "[" else "<>"))
        for _ in range(count):
            self.stream.argument()

    def _stop(self) -> None:
        self.stream.pending.clear()
        self.stream.position = self.stream.end

    def _heading(self, token: Token) -> None:
        self.stream.accept("*")
        self._drop_arguments(0)
        is_item = token.text == "\\part" and self.out.inside == "list"  # in the exam class
        if is_item or not self._title(vocabulary.HEADINGS[token.text], token.start):
            self.out.item(token.start)

    def _title(self, level: int, start: int) -> bool:
        """A group that holds a display or several paragraphs is the text, and no title."""
        if not (brace := self.stream.accept("{")):
            return False
        title = self.stream.until("}")
        written = spelled(title)
        if level == 5 and ("$$" in written or any(t.text in _NO_TITLE for t in title)):
            self.stream.push([brace, *title])
            title = []
        self.out.heading(level, "".join(t.text for t in title if t.text[0] not in "\\{}$"), start)
        return True

    def _begin(self, name: str, edge: Token) -> None:
        stream, out = self.stream, self.out
        macro = self.table.followed(edge.text)
        if name in DISPLAYS or name == "math":
            self._formula(edge, edge.text, name)
        elif name.rstrip("*") in vocabulary.NOT_TEXT or name in self.table.verbatims:
            self._skip_to(f"\\end{{{name}}}", edge)
        elif name == "document":
            out.flush()
            out.quiet = False
        else:
            if not (macro and _opens_formula(macro)):
                self.groups.open(f"\\end{{{name}}}", edge.start, self._block_name(name))
            if macro and not vocabulary.is_slide(name):
                self.expander.call(macro, edge, stream)
                return
            self._drop_arguments(vocabulary.LAYOUT_ARGUMENTS.get(name, 0))
            if vocabulary.is_slide(name):
                self._title(5, edge.start)

    def _block_name(self, environment: str) -> str:
        """A box of beamer's is what its title says, as in `\\begin{block}{Proof}`."""
        if environment.endswith("block") and self.stream.peek() == "{":
            self.stream.push(title := self.stream.braced_argument())
            if kind := kind_of_title(spelled(title)):
                return kind
        return vocabulary.block_name(environment, self.table)

    def _end(self, name: str, edge: Token) -> None:
        if name == "document":
            self._stop()
            return
        macro = self.table.followed(edge.text)
        if macro and not vocabulary.is_slide(name):
            # The end's own code runs inside the group.
            self.stream.push([edge._replace(text=_LEAVE + edge.text)])
            self.expander.call(macro, edge, self.stream)
        else:
            self.groups.close(edge.text, edge.start)

    def _skip_to(self, closer: str, edge: Token) -> None:
        stream = self.stream
        while stream.pending:
            is_end = stream.pending.pop().text == "\\end" and stream.peek() == "{"
            if is_end and f"\\end{spelled(stream.braced_argument())}" == closer:
                return
        found = stream.text.find(closer, stream.position, stream.end)
        if found < 0 and not self.out.quiet:
            self.out.remark(edge.start, "unclosed-environment", f"`{closer}` is missing")
        stream.position = stream.end if found < 0 else found + len(closer)

    def _formula(self, first: Token, opener: str, environment: str = "") -> None:
        closer = f"\\end{{{environment}}}" if environment else _CLOSERS[opener]
        if environment.rstrip("*") in vocabulary.DISPLAY_ARGUMENTS:
            self._drop_arguments(1)
        body = read_body(self.stream, closer, first.end, self.expander)
        self._directives(body.end)
        is_fine = body.is_closed or self.out.quiet
        self.out.formula(
            body.tokens,
            (first.start, max(first.end, body.end)),
            display=opener in ("$$", "\\[") or environment in DISPLAYS,
            environment=environment,
            is_group=True,
            problem="" if is_fine else self.out.unclosed(first.start, opener, closer),
        )

    def _include(self, token: Token) -> None:
        word, stream = token.text, self.stream
        if word == "\\input" and (bare := stream.raw(_FILE_NAME)):
            names = [bare[1]]
        else:
            stream.accept("*")
            stream.optional()
            count = 2 if word.endswith(("import", "from")) else 1
            names = [spelled(self.expander.formula(stream.argument())[0]) for _ in range(count)]
        if word == "\\InputIfFileExists":
            self._drop_arguments(2)
        self.out.flush()
        if word == "\\documentclass":
            self.out.quiet = "\\begin{document}" in stream.text or self.out.quiet
        for last in names[-1].split(",") if word in vocabulary.PACKAGES else names[-1:]:
            if word in vocabulary.PACKAGES:
                load_package(last.strip(), self.table)
            self.includer.include(self.out, word, [*names[:-1], last.strip()], token.start)


def _opens_formula(macro: Macro) -> bool:
    body = "".join(map(str, macro.body))
    names = re.findall(r"\\(?:begin\{|csname ?)?([A-Za-z]+)", body)
    return body.count("$") % 2 == 1 or "$$" in body or "\\[" in body or bool(DISPLAYS & {*names})
