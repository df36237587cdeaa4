"""Homework marked against a key: questions are paired, and final answers compared."""
