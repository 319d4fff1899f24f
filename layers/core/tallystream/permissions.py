"""What a caller may do. A route names the permission that it needs."""

from enum import StrEnum, auto

from msgspec import Struct

from tallystream.errors import Forbidden


class Permission(StrEnum):
    MANAGE_STACK = auto()  # create and list polls
    MANAGE_POLL = auto()
    AUDIT = auto()  # read the history, the voters and hidden results


class Principal(Struct, frozen=True):
    name: str
    permissions: frozenset[Permission] = frozenset()

    def require(self, permission: Permission) -> None:
        if permission not in self.permissions:
            raise Forbidden("not_permitted", "This needs an organiser's token, not a voter's.")


PUBLIC = Principal("anyone")  # a voter too: a ballot's token opens nothing else
