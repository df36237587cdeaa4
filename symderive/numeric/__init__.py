"""Plans and emits NumPy and SciPy code for a formula."""
