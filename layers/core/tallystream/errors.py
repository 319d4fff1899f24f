"""The ways a request can fail. Programs read the `code`, and people read the message."""


class Refusal(Exception):
    """The request was turned down, and nothing was written."""

    def __init__(self, code: str, message: str, **members: object) -> None:
        super().__init__(message)
        self.code = code
        self.members = members  # such as the `field` at fault


class Malformed(Refusal):
    pass


class Invalid(Refusal):
    pass


class TooLarge(Refusal):
    pass


class Unauthenticated(Refusal):
    pass


class Forbidden(Refusal):
    pass


class NotFound(Refusal):
    pass


class Conflict(Refusal):
    """The request does not fit the state that the poll is in."""


class VersionRequired(Refusal):
    pass


class StaleVersion(Refusal):
    pass


class Unavailable(Exception):
    """The work did not finish, and a write may or may not have landed. Send it again."""
