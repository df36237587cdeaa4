import asyncio
import json
import subprocess
import sys

import pytest
import pytest_asyncio
import pytest_lsp
from lsprotocol import types

from tests.cli.samples import COMMAND, CONDITIONAL, RIGHT, SHAPES, UNKNOWN, WRONG
from tests.server.editing import Cell, Open

pytestmark = pytest.mark.asyncio(loop_scope="module")

ERROR, WARNING, NOTE, HINT = types.DiagnosticSeverity
SLIP = [(ERROR, "= A^T B^T")]
LET = r"A, B \in \mathbb{R}^{n \times n}"
RST = f"Let :math:`{LET}`. Then\n\n.. math::\n\n   %s\n"
LAYOUTS = {
    "a.tex": f"Let ${LET}$. Then\n\\begin{{equation}}\n  %s\n\\end{{equation}}\n",
    "inline.tex": f"Let ${LET}$. It follows that $%s$ here.\n",
    "a.md": f"Let ${LET}$. Then\n\n$$%s$$\n",
    "inline.md": f"Let ${LET}$. It follows that\n$%s$ here.\n",
    "quote.qmd": f"Let ${LET}$.\n\n> - Then\n>\n>   $$%s$$\n",
    "fence.md": f"Let ${LET}$. Then\n\n```{{math}}\n%s\n```\n",
    "role.md": f"Let ${LET}$. It follows that {{math}}`%s` here.\n",
    "a.rst": RST,
    "inline.rst": f"Let :math:`{LET}`.\n\nIt follows that :math:`%s` here.\n",
    "a.py": 'def f():\n    r"""' + RST.replace("\n", "\n    ") + '"""\n',
    "b.py": f'def f():\n    r"""Let ${LET}$. Then\n\n    $$%s$$\n    """\n',
}


@pytest_lsp.fixture(
    config=pytest_lsp.ClientServerConfig(server_command=[*COMMAND, "server"]), scope="module"
)
async def client(lsp_client: pytest_lsp.LanguageClient):
    able = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(types.InitializeParams(able))
    yield
    await lsp_client.shutdown_session()


@pytest_asyncio.fixture(loop_scope="module")
async def edit(client, tmp_path):
    """Opens a text that is not saved."""
    opened = []

    def edit(name, text, language=""):
        opened.append(Open(client, name if ":" in name else (tmp_path / name).as_uri(), text))
        client.text_document_did_open(types.DidOpenTextDocumentParams(opened[-1].item(language)))
        return opened[-1]

    yield edit
    for one in opened:
        one.close()
    assert not client.messages


async def until(page, wanted):
    async with asyncio.timeout(60):
        while await page.marks() != wanted:
            await asyncio.sleep(0.1)


async def test_an_alarm_is_an_error_with_its_counterexample(edit):
    page = edit("a.md", RIGHT)
    assert await page.marks() == []
    page.replace("B^T A^T", "A^T B^T")
    (error,) = await page.diagnostics()
    assert (error.severity, error.code, page.under(error.range)) == (ERROR, "refuted", "= A^T B^T")
    labels = [line.split(":")[0] for line in error.message.split("\n")]
    assert labels == ["refuted", "with", "left", "right", "fix"]


async def test_a_suspect_is_a_warning_and_an_unchecked_step_is_none(edit):
    page = edit("a.md", SHAPES + "Approximately,\n\n$$(A + B)^T = A^T - B^T$$\n\n" + UNKNOWN)
    (warning,) = await page.diagnostics()
    assert warning.severity == WARNING and warning.message.startswith("suspect")
    assert "with: " in warning.message
    fix, directive = await page.actions("= A^T - B^T")
    assert "rests on a guess" in fix.title and not fix.is_preferred
    page.apply(directive)
    assert await page.marks() == [(ERROR, "= A^T - B^T")]


@pytest.mark.parametrize("name", LAYOUTS)
async def test_a_fix_in_each_format(edit, name):
    page = edit(name, LAYOUTS[name] % "(AB)^T = A^T B^T")
    assert await page.marks() == SLIP
    (fix,) = await page.actions("= A^T")
    assert fix.title == "Write B^T A^T" and fix.is_preferred
    page.apply(fix)
    assert page.text == LAYOUTS[name] % "(AB)^T = B^T A^T" and await page.marks() == []


@pytest.mark.parametrize("name", LAYOUTS)
async def test_a_directive_in_each_format(edit, name):
    page = edit(name, LAYOUTS[name] % r"\nabla_x x^T A x = 2 A x")
    assert await page.marks() == [(WARNING, "= 2 A x")]
    directive = (await page.actions("= 2"))[-1]
    assert directive.title == "Add `symderive: $A$ is symmetric`"
    page.apply(directive)
    assert await page.marks() == [] and (await page.hover("= 2"))[0].startswith("proved")


@pytest.mark.parametrize("name", ["a.tex", "a.md"])
async def test_an_order_governs_its_own_row(edit, name):
    rows = "(A + B)^T &= (B + A)^T \\\\\n&= A^T - B^T"
    page = edit(name, SHAPES + f"Approximately,\n\\begin{{align}}\n{rows}\n\\end{{align}}\n")
    page.apply((await page.actions("= A^T - B"))[-1])
    assert "- B^T % symderive: claim\n" in page.text
    assert await page.marks() == [(ERROR, "= A^T - B^T")]


async def test_a_fix_doubles_backslashes_in_a_plain_docstring(edit):
    text = '"""Let $A, B \\\\in \\\\mathbb{R}^{n \\\\times n}$. Then $$(AB)^\\\\top = %s$$"""'
    page = edit("b.py", text % "B^\\\\top A")
    page.apply((await page.actions("= B"))[0])
    assert page.text == text % "B^\\\\top A^\\\\top"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
async def test_positions_count_utf16_units_and_real_line_ends(edit, newline):
    text = "\ufeff😀 one\x0ctwo\u2028three\n\n" + SHAPES + "𝔸😀é, so $$(AB)^T = B^T A^T$$\n"
    page = edit("a.md", text.replace("\n", newline))
    page.replace("B^T A^T", "A^T B^T")
    assert await page.marks() == SLIP
    assert (await page.hover("B)^T"))[0] == "B is n x n (line 3)"
    page.apply((await page.actions("= A"))[0])
    assert page.text == text.replace("\n", newline)


async def test_hovers(edit, client):
    text = SHAPES + "Assume that $A$ is symmetric.\n\nLet $y := Ax$. Suppose that $Bx = x$."
    page = edit("a.md", text + " Then\n\n$$A B x = A x$$\n\nand $$(y + z)^T = y^T + z^T$$")
    assert await page.hover("A B x") == ["A is n x n (line 1)", "A is symmetric (line 3, supposed)"]
    assert "y := Ax (line 5)" in await page.hover("y + z")
    assert "not declared" in (await page.hover("z)"))[0]
    verdict = await page.hover("= A x")
    assert verdict[0].startswith("proved") and "assumes: B x = x (line 5)" in verdict
    assert await page.hover("Suppose") is None
    found = await client.text_document_definition_async(
        types.DefinitionParams(page.name, page.at("B x ="))
    )
    assert found.range.start == page.at("B \\in")


async def test_a_hover_names_the_file_that_declares(edit, tmp_path):
    (tmp_path / "main.tex").write_text(
        f"\\documentclass{{book}}\n\\begin{{document}}\nLet ${LET}$.\n\\input{{one}}"
    )
    (tmp_path / "one.tex").write_text("")
    (tmp_path / "pyproject.toml").write_text("[tool.symderive]\ndeclarations = ['A symmetric']")
    page = edit("one.tex", "$$(AB)^T = B^T A$$")
    assert await page.hover("AB") == [
        "A is n x n (main.tex, line 3)",
        "A is symmetric (pyproject.toml)",
    ]


async def test_macro_files_are_read_again_saved_or_not(edit, tmp_path):
    (tmp_path / "macros.tex").write_text(r"\newcommand{\swap}[2]{#2^T #1^T}")
    page = edit("a.tex", "\\input{macros}\n" + SHAPES + r"$$(AB)^T = \swap{A}{B}$$")
    assert await page.marks() == []
    (tmp_path / "macros.tex").write_text(r"\newcommand{\swap}[2]{#1^T #2^T }")
    await until(page, [(ERROR, r"= \swap{A}{B}")])
    macros = edit("macros.tex", r"\newcommand{\swap}[2]{#2^T #1^T}")
    assert await page.marks() == []
    macros.close()
    assert len(await page.marks()) == 1


async def test_settings_are_read_again(edit, tmp_path):
    page, settings = edit("a.md", CONDITIONAL), tmp_path / "pyproject.toml"
    assert await page.marks() == [(WARNING, "= 2 A x")]
    settings.write_text("[tool.symderive]\nmacro = []")
    await until(page, [(ERROR, "L")])
    assert "`macro` in [tool.symderive] is unknown" in (await page.diagnostics())[0].message
    settings.write_text("[tool.symderive]\ndeclarations = ['A symmetric']")
    await until(page, [])


async def test_a_notebook_as_cells(client, tmp_path):
    uri = (tmp_path / "a.ipynb").as_uri()
    sources = [SHAPES, "print('$$1 = 2$$')", "😀 $$(AB)^T = A^T B^T$$"]
    cells = [Cell(client, f"cell:{uri}#{n}", source) for n, source in enumerate(sources)]
    kinds = [types.NotebookCellKind(kind) for kind in (1, 2, 1)]
    listed = [types.NotebookCell(kind, cell.uri) for kind, cell in zip(kinds, cells, strict=True)]
    notebook = types.NotebookDocument(uri, "jupyter-notebook", 1, listed)
    items = [cell.item("markdown") for cell in cells]
    client.notebook_document_did_open(types.DidOpenNotebookDocumentParams(notebook, items))
    assert [await cell.marks() for cell in cells] == [[], [], SLIP]
    last = cells[2]
    last.notebook = uri
    assert await last.hover("AB") == ["A is n x n (cell 1, line 1)"]
    last.apply((await last.actions("= A"))[0])
    assert last.text == "😀 $$(AB)^T = B^T A^T$$" and await last.marks() == []


async def test_a_notebook_as_json(edit):
    cells = [{"cell_type": "markdown", "source": CONDITIONAL.splitlines(True) + ["é\n", WRONG]}]
    page = edit("a.ipynb", json.dumps({"cells": cells}, indent=1))
    assert await page.marks() == [(WARNING, "= 2 A x"), *SLIP]
    page.apply((await page.actions("= A^T"))[0])
    page.apply((await page.actions("= 2"))[-1])
    assert await page.marks() == [] and json.loads(page.text)


async def test_a_text_with_no_file_goes_by_its_language(edit):
    assert await edit("untitled:Untitled-1", WRONG, "latex").marks() == SLIP
    assert await edit("a.c", WRONG, "c").hover("AB") is None


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [
        ("a.md", "$$ x = \0 $$", "unreadable-file"),
        ("a.ipynb", '{"cells": [', "unreadable-file"),
        ("a.tex", "\\begin{align} x = {(", "unclosed-formula"),
        ("a.tex", "\\def\\a{\\a\\a}\\a", "macro-limit"),
        ("a.py", "def ('$x$'", "unread-block"),
        ("a.md", "", "empty-file"),
    ],
)
async def test_a_broken_buffer_is_reported_and_can_be_mended(edit, name, text, code):
    page = edit(name, text)
    assert code in [one.code for one in await page.diagnostics()]
    cells = json.dumps({"cells": [{"cell_type": "markdown", "source": WRONG}]})
    page.replace(text, {"a.ipynb": cells, "a.py": f'r"""{WRONG}"""'}.get(name, WRONG))
    assert await page.marks() == SLIP


async def test_typing_a_document_letter_by_letter(edit):
    page = edit("a.tex", "%")
    for letter in WRONG + "$$" + "(" * 300:
        page.replace("%", letter + "%")
        await asyncio.sleep(0.002)
    assert (await page.marks())[:1] == SLIP


async def test_closing_clears_the_diagnostics(edit, client):
    page, other = edit("a.md", WRONG), edit("b.md", RIGHT)
    assert await page.marks() == SLIP
    page.close()
    await other.diagnostics()
    assert not client.diagnostics[page.uri]


async def test_check_does_not_load_the_server():
    probe = "import sys, symderive.cli.check; sys.exit('pygls' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0
