"""The language server: a check of unsaved text, as diagnostics, hovers and quick fixes."""
