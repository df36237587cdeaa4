"""Worked derivations: general rewriting on terms, with every line judged."""
