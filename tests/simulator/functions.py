"""Lambda: the template's functions, on instances that stay warm, time out and crash."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from tally.local.functions import Context, Handler, load
from tallystream.runtime import Runtime
from tests.simulator import sabotage
from tests.simulator.cloud import TEMPLATE, Cloud
from tests.simulator.network import Killed, Process
from tests.simulator.sabotage import Sabotage


class Crashed(Exception):
    """The instance died or timed out, and gave no answer."""


@dataclass(frozen=True)
class Instance:
    process: Process
    handler: Handler


@cache
def _settings(function: str) -> tuple[dict[str, str], float]:
    return TEMPLATE.environment(function), TEMPLATE.function_property(function, "Timeout")


class Functions:
    def __init__(self, cloud: Cloud, sabotaged: Sabotage | None) -> None:
        self._cloud = cloud
        self._sabotaged = sabotaged
        self._idle: dict[str, list[Instance]] = {}

    def start(self, name: str, settings_of: str) -> tuple[Process, Runtime]:
        settings = _settings(settings_of)[0] | sabotage.settings(self._sabotaged)
        process = Process(self._cloud, name, float(settings["CALL_TIMEOUT_SECONDS"]))
        connect = sabotage.connector(self._sabotaged, process.connect)
        return process, Runtime(settings, connect=connect, clock=process, random=self._cloud.random)

    def invoke(self, function: str, event: Any, seconds: float | None = None) -> tuple[Any, int]:
        """The function's answer, and how many calls to AWS it took."""
        idle = self._idle.setdefault(function, [])
        instance = (
            idle.pop(self._cloud.random.randrange(len(idle))) if idle else self._new(function)
        )
        process, calls_before = instance.process, instance.process.calls
        seconds = seconds or _settings(function)[1]
        process.killed_at = self._cloud.time.now() + seconds
        request_id = self._cloud.random.randbytes(8).hex()
        try:
            reply = instance.handler(
                event, Context(request_id, process.seconds() + seconds, process)
            )
        except Killed:
            raise Crashed from None
        except Exception:
            idle.append(instance)
            raise
        idle.append(instance)
        return reply, process.calls - calls_before

    def _new(self, function: str) -> Instance:
        process, runtime = self.start(function.removesuffix("Function").lower(), function)
        return Instance(process, load(TEMPLATE, function)(runtime))
