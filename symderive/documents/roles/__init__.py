"""What each relation is for, from layout, words and bound names, and never from a verdict."""
