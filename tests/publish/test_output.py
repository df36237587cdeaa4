import pytest

from symderive import SymderiveError
from symderive.publish.output import Built, install


def test_a_rebuild_replaces_its_files_and_removes_stale_ones(tmp_path):
    first = {"notes.tex": Built(b"1"), "a/old.tex": Built(b"", "a"), "b/x.tex": Built(b"", "b")}
    install(first, tmp_path, ["a", "b"])
    install({"notes.tex": Built(b"2")}, tmp_path, ["a"])
    assert (tmp_path / "notes.tex").read_bytes() == b"2"
    assert not (tmp_path / "a/old.tex").exists()
    assert (tmp_path / "b/x.tex").exists()


def test_someone_elses_file_is_never_overwritten(tmp_path):
    (tmp_path / "notes.tex").write_text("mine")
    with pytest.raises(SymderiveError, match="notes.tex.*would overwrite"):
        install({"slides.tex": Built(b"1"), "notes.tex": Built(b"1")}, tmp_path, [])
    assert [path.name for path in tmp_path.iterdir()] == ["notes.tex"]
    assert (tmp_path / "notes.tex").read_text() == "mine"


def test_an_edit_to_a_built_file_is_kept(tmp_path):
    install({"notes.tex": Built(b"1")}, tmp_path, [])
    (tmp_path / "notes.tex").write_text("edited")
    with pytest.raises(SymderiveError, match="was edited"):
        install({"notes.tex": Built(b"2")}, tmp_path, [])
    assert (tmp_path / "notes.tex").read_text() == "edited"


def test_a_pdf_beside_a_built_source_is_still_the_users(tmp_path):
    install({"notes.tex": Built(b"1")}, tmp_path, [])
    (tmp_path / "notes.pdf").write_text("annotated")
    with pytest.raises(SymderiveError, match="notes.pdf.*is not ours"):
        install({"notes.tex": Built(b"2"), "notes.pdf": Built(b"2")}, tmp_path, [])
    assert (tmp_path / "notes.pdf").read_text() == "annotated"


def test_what_a_rebuild_does_not_write_is_kept_or_named(tmp_path):
    names = ["notes.tex", "notes.pdf", "a/old.tex", "a/edited.tex"]
    install(dict.fromkeys(names, Built(b"1")), tmp_path, [])
    (tmp_path / "a/edited.tex").write_text("edited")
    left = install({"notes.tex": Built(b"2")}, tmp_path, [])
    assert left == (["a/old.tex"], ["a/edited.tex", "notes.pdf"])
    install({"notes.pdf": Built(b"3")}, tmp_path, [])
    assert (tmp_path / "notes.pdf").read_bytes() == b"3"


def test_a_file_in_place_of_the_folder_is_named(tmp_path):
    (tmp_path / "build").write_text("")
    with pytest.raises(SymderiveError, match="build"):
        install({"notes.tex": Built(b"1")}, tmp_path / "build", [])
