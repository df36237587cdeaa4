"""Files to Documents: formats, macros, `\\input` and the settings of a project."""

from symderive.documents.sources.formats import read_text

__all__ = ["read_text"]
