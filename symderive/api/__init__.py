"""The public functions: thin wrappers that take SymPy or LaTeX and return results."""
