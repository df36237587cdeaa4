"""Text to TeX tokens that remember their place."""
