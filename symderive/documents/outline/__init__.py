"""Passages to a tree of blocks that hold sentences."""
