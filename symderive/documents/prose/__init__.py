"""What the words of a sentence declare, and what they say of its formulas."""
