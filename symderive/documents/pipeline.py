"""A document's passages in, its findings and its notes out, block by block."""

from __future__ import annotations

from symderive.documents.binding.blocks import enter_derived, leave, leave_derived
from symderive.documents.binding.directives import obey
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.lookahead import Lookahead
from symderive.documents.inheriting import placed_before
from symderive.documents.outline.blocks import Block, Sentence
from symderive.documents.outline.builder import outline
from symderive.documents.passages import Document
from symderive.documents.prose.cues import asks
from symderive.documents.prose.flow import is_self_contained
from symderive.documents.roles.lines import Lines
from symderive.documents.sentences import Reader
from symderive.judge.verdicts import Finding, Remark
from symderive.latex.limits import deep_stack

# The scope of a theorem or an exercise, in which its proof goes on.
Stated = tuple[Environment, Lines]


def review(document: Document, reader: Reader | None = None) -> tuple[list[Finding], list[Remark]]:
    """A given `reader` goes on from what it has read."""
    reader = reader or Reader(document.text)
    with deep_stack():
        _read_parts(reader, outline(placed_before(document.inherited), ""))
        root = outline(document.passages, document.text, max(reader.env.place.paragraph, 0))
        reader.begin(root)
        reader.ahead = Lookahead(reader.slots_in(root))
        _read_parts(reader, root)
    return sorted(reader.findings, key=lambda finding: finding.sign), reader.remarks


def _read_parts(reader: Reader, block: Block) -> None:
    stated: list[Stated] = []
    introduction = None if block.kind in ("chapter", "section", "item") else reader.previous
    for part, following in zip(block.parts, (*block.parts[1:], None), strict=False):
        if isinstance(part, Sentence):
            reader.read(part, following if isinstance(following, Sentence) else None)
            introduction = reader.previous
        elif part.kind == "reset":
            reader.env, reader.lines = Environment(), Lines()
        elif part.kind in ("derived", "derived display"):
            _read_derived(reader, part)
        elif part.kind in ("item", "choices"):
            _read_item(reader, part, introduction)
        elif part.kind in ("chapter", "section"):
            reader.lines = Lines(reader.lines.last)
            _read_section(reader, part)
        elif part.kind == "proof":
            # The solutions of several exercises cannot all have the scope of the last.
            _read_scoped(reader, part, stated[0] if len(stated) == 1 else None)
            stated = []
        else:
            inner = _read_scoped(reader, part, None)
            is_solved = isinstance(following, Block) and following.kind == "proof"
            if part.kind == "theorem" or (part.kind == "example" and is_solved):
                stated = [inner]
            elif part.kind == "task":
                stated.append(inner)


def _read_derived(reader: Reader, block: Block) -> None:
    """Derived steps follow from no line above, but the text after them may go on from theirs."""
    if block.kind == "derived":
        reader.lines.last = None
    outer = reader.env
    reader.env = enter_derived(outer)
    _read_parts(reader, block)
    leave_derived(outer, reader.env)
    reader.env = outer


def _read_item(reader: Reader, item: Block, introduction: Sentence | None) -> None:
    """The `introduction` is the last sentence that stands in no item of this list."""
    env, was_questioned = reader.env, reader.is_questioned
    outer = env.place.item
    is_option = item.kind == "choices" or (introduction is not None and asks(introduction.words))
    reader.is_questioned |= is_option
    env.place = env.place._replace(item=reader.number() if is_self_contained(item) else outer)
    _read_parts(reader, item)
    env.place, reader.is_questioned = env.place._replace(item=outer), was_questioned
    if is_option:
        reader.previous = introduction


def _read_section(reader: Reader, block: Block) -> None:
    env, ahead, was_questioned = reader.env, reader.ahead, reader.is_questioned
    place, sections = env.place, env.sections
    env.enter(block.kind, reader.number())
    reader.ahead = Lookahead(reader.slots_in(block))
    reader.is_questioned |= asks(block.title)
    _read_parts(reader, block)
    reader.ahead, reader.is_questioned = ahead, was_questioned
    if block.kind in ("chapter", "section"):
        env.place, env.sections = place._replace(ordinal=env.place.ordinal), sections


def _read_scoped(reader: Reader, block: Block, stated: Stated | None) -> Stated:
    """Read a block whose suppositions end with it. No chain runs into it or out of it."""
    outer, lines = reader.env, reader.lines
    reader.env = stated[0] if stated else outer.copy()
    reader.lines = (stated[1] if stated else lines).with_objective_only()
    if block.kind == "task":
        reader.env.scope.usages.clear()
        reader.lines = Lines()
    _read_section(reader, block)
    inner = reader.env, reader.lines
    leave(outer, reader.env, exports=block.kind not in ("task", "footnote"))
    for directive in block.directives():
        obey(outer, directive)
    reader.env, reader.lines = outer, lines
    if block.kind != "footnote":
        lines.last = None
    return inner
