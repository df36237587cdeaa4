"""From the neutral tree to terms: one attempt, under one set of choices."""
