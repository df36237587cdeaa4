"""Claims about optima and convexity, judged as the inequalities that they stand for."""
