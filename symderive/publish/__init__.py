"""Derivations as lecture notes, slides, exercises and Markdown."""
