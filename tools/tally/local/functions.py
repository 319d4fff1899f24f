"""The real handlers, run in this process the way Lambda runs them."""

import importlib.util
import io
import json
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from logging import StreamHandler
from typing import IO, Any
from unittest.mock import patch
from uuid import uuid4

from tally.local.template import APPLICATION, Template
from tallystream.runtime import Clock, LambdaContext, Runtime
from tallystream.telemetry import logger

Handler = Callable[[Any, LambdaContext], Any]

LAMBDA_PAYLOAD_BYTES = 6 * 1024 * 1024


@dataclass
class Context:
    aws_request_id: str
    deadline: float
    clock: Clock

    def get_remaining_time_in_millis(self) -> int:
        return int((self.deadline - self.clock.seconds()) * 1000)


def load(template: Template, function: str) -> Callable[[Runtime], Handler]:
    """A function's `build`. Importing it also makes Lambda's own handler, so seal AWS first."""
    name = f"tallystream_function_{function}"
    if name not in sys.modules:
        folder = APPLICATION / template.property(function, "CodeUri")
        spec = importlib.util.spec_from_file_location(name, folder / "app.py")
        assert spec and spec.loader
        module = importlib.util.module_from_spec(spec)
        with (
            patch.dict(os.environ, template.environment(function)),
            patch.object(sys, "path", [str(folder), *sys.path]),
        ):
            spec.loader.exec_module(module)
        sys.modules[name] = module
    build: Callable[[Runtime], Handler] = sys.modules[name].build
    return build


class Function:
    """Each instance serves one invocation at a time, and a busy function starts another."""

    def __init__(
        self, template: Template, name: str, new_runtime: Callable[[dict[str, str]], Runtime]
    ) -> None:
        self._build = load(template, name)
        self._new_runtime = new_runtime
        self._environment = template.environment(name)
        self._timeout_seconds = template.function_property(name, "Timeout")
        callee = self._environment.get("CATALOG_FUNCTION")
        self._lambda = _Lambda(Function(template, callee, new_runtime)) if callee else None
        self._idle = deque([self._new_instance()])

    def invoke(self, event: Any) -> Any:
        try:
            instance = self._idle.pop()
        except IndexError:
            instance = self._new_instance()
        handler, clock = instance
        try:
            return handler(
                event, Context(str(uuid4()), clock.seconds() + self._timeout_seconds, clock)
            )
        finally:
            self._idle.append(instance)

    def _new_instance(self) -> tuple[Handler, Clock]:
        runtime = self._new_runtime(self._environment)
        if self._lambda:
            runtime.attach("lambda", self._lambda)
        return self._build(runtime), runtime.clock


@dataclass
class _Lambda:
    """Stands in for Lambda's client, for a function that invokes one other."""

    callee: Function

    def invoke(self, FunctionName: str, Payload: str) -> dict[str, Any]:
        return {"Payload": io.StringIO(json.dumps(self.callee.invoke(json.loads(Payload))))}


@contextmanager
def logging_to(log: IO[str]) -> Iterator[None]:
    """Sends the functions' logs, and the metrics that they print, to this file."""
    handler = logger.registered_handler
    assert isinstance(handler, StreamHandler)
    before = handler.setStream(log)
    try:
        with redirect_stdout(log):
            yield
    finally:
        handler.setStream(before)
