"""The error that a user can put right."""


class UserError(Exception):
    """A mistake in the input. The message is one line: the file, the place and the remedy."""


class NotOurs(UserError):
    """The address holds an index of the user's own."""
