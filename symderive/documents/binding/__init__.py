"""What each name means at a place, and which hypotheses reach it."""
