"""Neutral trees to terms, under what the text has settled."""
