"""A repair as changes to the few tokens of the source that are wrong."""
