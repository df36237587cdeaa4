"""One claim and its context in, one judgement out."""
