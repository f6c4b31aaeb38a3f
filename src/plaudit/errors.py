"""The one error that users are meant to see."""


class PlauditError(ValueError):
    """A mistake that the user can put right. The message names the cause and the remedy."""
