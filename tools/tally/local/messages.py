"""What passes between a caller, the edge and the gateway."""

from collections.abc import Callable, Mapping
from typing import NamedTuple


class Request(NamedTuple):
    method: str
    path: str
    query: str = ""
    headers: tuple[tuple[str, str], ...] = ()  # names in lower case
    body: bytes = b""
    address: str = "127.0.0.1"

    def header(self, name: str) -> str:
        return ",".join(value for each, value in self.headers if each == name)


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]  # names in lower case
    body: bytes = b""


Respond = Callable[[Reply], None]
# It answers when it is ready, so the same code serves real connections and a model's clock.
Server = Callable[[Request, Respond], None]
