"""Finding where a formula of a LaTeX file ends, even if a macro ends it or nothing does."""

from __future__ import annotations

from typing import NamedTuple

from symderive.documents.sources.collector import DISPLAYS, PROSE_LINE
from symderive.latex.macros.expander import Expander
from symderive.latex.macros.stream import PARAGRAPH, TOKEN_LIMIT, MacroError, Stream, spelled
from symderive.latex.macros.table import Macro, MacroTable
from symderive.latex.tokens.lexer import command_set
from symderive.latex.tokens.token import Token

TEXT_COMMANDS = command_set("text mbox hbox textrm textit textbf textnormal fbox tag intertext")
_NEVER_INSIDE = frozenset(["\\[", "\\item", "\\section", "\\subsection", "\\chapter"])
_LONGEST_CLOSER = 100


class Body(NamedTuple):
    tokens: list[Token]
    end: int
    is_closed: bool


def read_body(stream: Stream, closer: str, start: int, expander: Expander) -> Body:
    """`closer` is `$`, `$$`, `\\)`, `\\]` or `\\end{name}`."""
    tokens: list[Token] = []
    groups: list[bool] = []  # whether each open group is text, where dollars nest
    text_groups, previous = 0, ""
    meanings = expander.table.meanings
    for token in stream:
        word = token.text
        if word == "{":
            groups.append(previous in TEXT_COMMANDS)
            text_groups += groups[-1]
        elif word == "}" and groups:
            text_groups -= groups.pop()
        elif word == "$" and not text_groups:
            last = token if closer == "$" else _second_dollar(stream) if closer == "$$" else None
            if last:
                return Body(tokens, last.end, True)
        elif word == closer and (word == "\\]" or not text_groups):
            return Body(tokens, token.end, True)
        elif word in ("\\begin", "\\end") and (name := _environment_name(stream)):
            edge = Token(word + spelled(name), token.start, max(token.end, name[-1].end))
            if edge.text == closer:
                return Body(tokens, edge.end, True)
            if not groups and word == "\\end" and _expand_closer(edge, closer, stream, expander):
                continue
            stream.push(name)
            starts_another = edge.text[7:-1] in DISPLAYS and closer.startswith("\\end")
            if edge.text == "\\end{document}" or (word == "\\begin" and starts_another):
                return _unclosed(tokens, token, stream, start)
        elif word in meanings:
            if not groups and _expand_closer(token, closer, stream, expander):
                continue
        elif word in _NEVER_INSIDE or (word == PARAGRAPH and _ends_at_blank_line(stream, closer)):
            return _unclosed(tokens, token, stream, start)
        elif word == "\\csname" and closer.startswith("\\end"):
            expander.step(token, stream, in_math=True)
            continue
        elif word.startswith("\\end") and closer == f"\\end{{{word[4:]}}}":  # such as \endalign
            return Body(tokens, token.end, True)
        previous = word if word != " " else previous
        if len(tokens) <= TOKEN_LIMIT:
            tokens.append(token)
    return Body(tokens, tokens[-1].end if tokens else start, False)


def _second_dollar(stream: Stream) -> Token | None:
    return next(stream) if stream.peek() == "$" else None


def _environment_name(stream: Stream) -> list[Token]:
    try:
        return [brace, *stream.until("}")] if (brace := stream.accept("{")) else []
    except MacroError:
        return []


def _ends_at_blank_line(stream: Stream, closer: str) -> bool:
    return closer in ("$", "\\)") or bool(PROSE_LINE.match(stream.text, stream.position))


def _unclosed(tokens: list[Token], following: Token, stream: Stream, start: int) -> Body:
    stream.push([following])
    return Body(tokens, tokens[-1].end if tokens else start, False)


def _expand_closer(name: Token, closer: str, stream: Stream, expander: Expander) -> bool:
    """Expand a macro such as `\\ee`, if it ends this formula."""
    macro = expander.table.meanings.get(name.text)
    if macro is None or macro.parameters or not _closes(macro, closer, expander.table):
        return False
    expander.call(macro, name, stream)
    return True


def _closes(macro: Macro, closer: str, table: MacroTable) -> bool:
    if len(macro.body) > _LONGEST_CLOSER:
        return False
    body = "".join(str(word) for word in macro.body if word != " ")
    for word in macro.body:  # it may close through one more macro
        inner = table.meanings.get(str(word))
        body += "".join(map(str, inner.body[:_LONGEST_CLOSER])) if inner else ""
    if closer[0] == "$":
        return body.endswith(closer) and body.count("$") == len(closer)
    return closer in body or (closer.startswith("\\end") and f"end{closer[5:-1]}" in body)
