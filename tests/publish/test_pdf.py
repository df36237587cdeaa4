import shutil

import pytest

from symderive.publish.pdf import compile_documents


@pytest.mark.skipif(not shutil.which("latexmk"), reason="needs latexmk")
def test_a_users_latexmkrc_does_not_move_the_output(tmp_path, monkeypatch):
    (tmp_path / ".latexmkrc").write_text(f'$out_dir = "{tmp_path}/out"; $jobname = "thesis";')
    monkeypatch.setenv("HOME", str(tmp_path))
    source = rb"\documentclass{article}\begin{document}Text.\end{document}"
    assert compile_documents({"a.tex": source}, ["a.tex"])["a.tex"].pdf.startswith(b"%PDF")
    assert not (tmp_path / "out").exists()
