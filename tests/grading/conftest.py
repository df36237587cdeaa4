import pytest

import symderive as sd


@pytest.fixture
def grade(tmp_path):
    """Mark one submission, given as text, against a key."""

    def grade(key, text, kind="md", key_kind="md"):
        (tmp_path / f"key.{key_kind}").write_text(key, "utf-8")
        (tmp_path / f"own.{kind}").write_text(text, "utf-8")
        return sd.grade(tmp_path / f"key.{key_kind}", tmp_path / f"own.{kind}")

    return grade
