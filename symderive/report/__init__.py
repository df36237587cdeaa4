"""Judged steps as terminal text, JSON and HTML."""
