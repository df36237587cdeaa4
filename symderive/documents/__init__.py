"""Files to formulas and sentences, and those to declarations, definitions and claims."""
