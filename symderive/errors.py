"""The root of every error that is the user's to fix."""


class SymderiveError(ValueError):
    """Bad input. The message names the place and the cause, and is shown with no traceback."""
