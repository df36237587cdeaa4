"""The laws at the points that occur in a problem, and what follows from its hypotheses at once."""
