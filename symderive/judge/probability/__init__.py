"""Claims about probability, restated as equations that the kernel and the evaluator take."""
