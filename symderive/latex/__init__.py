"""Formula text to terms, and back."""
