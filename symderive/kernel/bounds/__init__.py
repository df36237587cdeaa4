"""Inequalities: what is known to be nonnegative, and the replay of lines that say so."""
