"""The one error that users are meant to read."""


class RefereeError(Exception):
    """Something the user can fix. The message names the cause and, where it can, what to do next."""
