"""Printed LaTeX in an author's own commands, such as \\T, \\norm and \\vx.

No command is known by its name. Each is expanded and parsed, and stands for whatever printed text
has the same tree.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from symderive.errors import SymderiveError
from symderive.latex.macros.expander import expanded_text
from symderive.latex.macros.table import MacroTable
from symderive.latex.print.items import Item, framed, glued, items_in
from symderive.latex.syntax.names import is_capital, stem
from symderive.latex.syntax.parser import parse_text
from symderive.latex.syntax.tree import Node, replaced

_STAND_INS = ("\\Xi", "\\Upsilon")
_COMMAND = re.compile(r"\\[A-Za-z]+")
_LETTER = re.compile(r"\\[A-Za-z]+|([A-Za-z])")
# A letter or a word in a font: \bm{x}, \vec x, \bm\theta, \text{tr} or {\bf x}.
_LETTERED = re.compile(
    r"(?=(\\[A-Za-z]+)\s*(?:\{\s*(\\?\w+)\s*\}|(\\[A-Za-z]+|(?<= )[A-Za-z])))|(\{\\bf \w\})"
)
_BOLD = re.compile(r"\\(?:mathbf|boldsymbol)\{(.*)\}")
_LONGEST_MACRO = 60
_AS_TRANSPOSE = {Node("name", "T"): Node("mark", "T")}


class Spelling:
    """`formulas` are the author's own, as written. Their commonest spelling is taken."""

    def __init__(self, table: MacroTable, formulas: Iterable[str]) -> None:
        self._table = table
        text = " ".join(formulas)
        self._uses = Counter([*_COMMAND.findall(text), *filter(None, _LETTER.findall(text))])
        self._wholes: dict[Node | None, str] = {}
        self._frames: dict[Node | None, str] = {}
        lettered = Counter(
            whole or f"{font}{{{braced or bare}}}"
            for font, braced, bare, whole in _LETTERED.findall(text)
        )
        commands = [name for name in {*self._uses, *table.meanings} if _COMMAND.fullmatch(name)]
        forms = {form: self._uses[name] for name in commands for form in self._forms(name)}
        # The commonest comes last, and stays; a macro comes after what it abbreviates.
        counts = forms | dict(lettered)
        for form in sorted(
            counts, key=lambda one: (counts[one], self._is_own(one), -len(one), one)
        ):
            self._learn(form, counts[form], is_lettered=form in lettered)
        used = [(tree.text, form) for tree, form in self._wholes.items() if tree and counts[form]]
        self._bold = {
            name: form
            for name, form in sorted(used, key=lambda pair: counts[pair[1]])
            if _BOLD.fullmatch(name) and stem(name).strip("\\").isalpha()
        }
        has_bold = any(map(is_capital, self._bold))
        # An author who sets matrices in bold sets the identity in bold too.
        if has_bold and self._uses["I"] <= sum(n for x, n in lettered.items() if "{I}" in x):
            self._wholes[Node("name", "I")] = self("\\mathbf{I}")

    def __call__(self, latex: str) -> str:
        items, pieces = items_in(latex), []
        while items:
            item = items.pop(0)
            if items and items[0].is_bracket and (call := self._call(item, items[0])):
                pieces.append(call)
                items.pop(0)
            else:
                pieces.append(self._item(item))
        return glued(*pieces)

    def _is_own(self, form: str) -> bool:
        return any(name in self._table.meanings for name in _COMMAND.findall(form))

    def _forms(self, name: str) -> Iterator[str]:
        """The ways in which a command may be used."""
        macro = self._table.followed(name)
        if macro and (macro.doubt or macro.is_optional or len(macro.body) > _LONGEST_MACRO):
            return
        if macro is None and not self._uses[name]:
            return
        counts = [sum(one.kind == "required" for one in macro.parameters)] if macro else [0, 1, 2]
        for count in counts:
            if count == 0:
                yield from (name, f"#1{name}", f"#1^{name}")
            elif count <= len(_STAND_INS):
                yield name + "".join(f"{{#{n + 1}}}" for n in range(count))

    def _learn(self, form: str, uses: int, is_lettered: bool) -> None:
        try:
            text = expanded_text(framed(form, _STAND_INS), self._table)
        except SymderiveError:
            return
        if "#" in form:
            # Of the scripts that a macro may stand for, only a transpose's has no whole tree.
            raised = _frame_tree(text) if uses else _whole_tree(text)
            is_fit = not form.startswith("#1^") or raised == _frame_tree(_STAND_INS[0] + "^T")
            if is_fit and (tree := _frame_tree(text)) and (uses or tree.kind != "name"):
                self._frames[tree] = form
        elif (tree := _whole_tree(text)) and not (is_lettered and tree.parts):
            is_letter = (
                tree.kind in ("name", "number") and "{" not in tree.text and form != tree.text
            )
            # A plain x stays as it is, unless the author always writes it by a macro.
            is_always = uses and not self._uses[tree.text] and tree.kind == "name"
            if tree.text != "T" and (is_always or not is_letter):
                self._wholes[tree] = form

    def _call(self, operator: Item, bracket: Item) -> str | None:
        """One command for an operator and its brackets, as in \\tr{A}."""
        if operator.inner or operator.scripts or not operator.frame.startswith("\\"):
            return None
        return self._known(bracket._replace(frame=operator.frame + bracket.frame))

    def _item(self, item: Item) -> str:
        if known := self._known(item):
            return known
        if (bold := _BOLD.fullmatch(item.frame)) and (letter := self._in_bold(bold[1])):
            return self._scripted(letter, item.scripts)
        return self._scripted(framed(item.frame, tuple(map(self, item.inner))), item.scripts)

    def _in_bold(self, letter: str) -> str | None:
        """A letter that the author has not used, in the font of the likeliest that they have."""
        names = sorted(self._bold, key=lambda name: is_capital(name) == is_capital(letter))
        if not names or letter.isdigit():
            return None
        model, form = names[-1], self._bold[names[-1]]
        own = f"{{{stem(model)}}}"
        if own not in form or is_capital(model) != is_capital(letter):
            form = expanded_text(form, self._table)
        # Such a font has no small Greek letters.
        is_latin = "\\mathbf" in expanded_text(form, self._table) and len(letter) > 1
        return form.replace(own, f"{{{letter}}}") if own in form and not is_latin else None

    def _known(self, item: Item) -> str | None:
        """The item by a command that also stands for as many of its scripts as it can."""
        if not item.frame.strip():
            return None
        is_plain = item.is_bracket or item.frame in ("{#1}", "\\frac{#1}{#2}")
        for count in reversed(range(len(item.scripts) + 1)):
            frame, rest = item.frame + "".join(item.scripts[:count]), item.scripts[count:]
            if whole := self._wholes.get(_whole_tree(framed(frame, item.inner))):
                return self._scripted(whole, rest)
            frames = [frame] if item.inner and not is_plain else []
            if "\\|" in item.frame and not any(one[0] == "_" for one in item.scripts):
                frames.append(item.frame + "_2" + "".join(item.scripts[:count]))
            for one in frames:
                if form := self._frames.get(_frame_tree(framed(one, _STAND_INS))):
                    return self._scripted(framed(form, tuple(map(self, item.inner))), rest)
        return None

    def _transpose(self) -> str:
        """The sign that the author's command for a transpose raises."""
        letter = _STAND_INS[0]
        form = self._frames.get(_frame_tree(letter + "^T"), "#1^T")
        return expanded_text(framed(form, (letter,)), self._table).partition("^")[2] or "T"

    def _scripted(self, base: str, scripts: Iterable[str]) -> str:
        for script in scripts:
            if form := self._frames.get(_frame_tree(_STAND_INS[0] + script)):
                base = framed(form, (base,))
                continue
            script = re.sub(r"^(.)\{([A-Za-z0-9])\}$", r"\1\2", script)
            inner = self("{-" + self._transpose() + "}" if script == "^{-T}" else script[1:])
            base += script[0] + (
                inner if inner == script[1:] or inner[0] == "{" else f"{{{inner}}}"
            )
        return base


@lru_cache(maxsize=4096)
def _whole_tree(text: str) -> Node | None:
    """A sign such as ⊙ has a tree only between operands."""
    with suppress(SymderiveError):
        return parse_text(text)
    between = _frame_tree(f" {text} ".join(_STAND_INS))
    return between if between and between.kind == "binary" else None


@lru_cache(maxsize=4096)
def _frame_tree(text: str) -> Node | None:
    try:
        return replaced(parse_text(text), _AS_TRANSPOSE)
    except SymderiveError:
        return None
