"""Expanding the author's macros."""
