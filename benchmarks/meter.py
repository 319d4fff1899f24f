"""Counts DynamoDB calls at the botocore boundary, and bills them by the sizes of their items.

The emulator's own ConsumedCapacity is wrong for reads, so it is not used. Writes to an index are
not billed: no ballot, ledger page, marker or counter is in one.
"""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from benchmarks.rig import Json, Rig, succeeded
from tally.cost.units import Work, item_bytes, read_units, write_units

_Name = tuple[str, str, str | None]  # table, partition key, sort key
_PREFIX = re.compile(r"'S': '([A-Z]+)#")
_WRITES = {"put_item": "Put", "update_item": "Update", "delete_item": "Delete"}


class Meter:
    """A tap. From when it is made, every write to the tables must go through it."""

    def __init__(self, rig: Rig) -> None:
        self._log, self._client = rig.log, rig.aws("dynamodb")
        self.work = Work()
        self.partitions: Counter[str] = Counter()  # calls, by the prefix of their first key
        self._sizes = Counter(
            {
                _name(table, item): item_bytes(item)
                for table in self._client.list_tables()["TableNames"]
                for page in self._client.get_paginator("scan").paginate(TableName=table)
                for item in page["Items"]
            }
        )

    def measure(self, invoke: Callable[[Json], Json], events: Iterable[Json]) -> Work:
        self.work, self.partitions = Work(), Counter()
        for event in events:
            began, logged = time.thread_time(), self._log.tell()
            succeeded(invoke(event))
            used = Work(1, cpu_ms=_cpu_ms_since(began), log_bytes=self._log.tell() - logged)
            self.work += used
        return self.work

    def __call__(self, operation: str, request: Json, send: Callable[[], Json]) -> Json:
        applied = False
        try:
            reply = send()
            applied = True
            return reply
        finally:
            began = time.thread_time()
            self.partitions.update(_PREFIX.findall(str(request))[:1])
            billed = self._bill(operation, request, applied)
            # The meter's own time is not the function's.
            self.work += billed + Work(calls=1, cpu_ms=-_cpu_ms_since(began))

    def _bill(self, operation: str, request: Json, applied: bool) -> Work:
        if operation in _WRITES:
            return self._writes([(_WRITES[operation], request)], applied, in_transaction=False)
        match operation:
            case "transact_write_items":
                actions = [pair for action in request["TransactItems"] for pair in action.items()]
                return self._writes(actions, applied, in_transaction=True)
            case "get_item":
                return self._reads({request["TableName"]: request | {"Keys": [request["Key"]]}})
            case "batch_get_item":
                return self._reads(request["RequestItems"])
            case "query":
                whole = {k: v for k, v in request.items() if k != "ProjectionExpression"}
                size = sum(map(item_bytes, self._client.query(**whole)["Items"]))
                return Work(read_units=read_units(size, consistent=_consistent(request)))
        raise NotImplementedError(f"The meter has no rule for {operation}.")

    def _reads(self, wanted: dict[str, Json]) -> Work:
        units = (
            read_units(self._sizes[_name(table, key)], consistent=_consistent(members))
            for table, members in wanted.items()
            for key in members["Keys"]
        )
        return Work(read_units=sum(units))

    def _writes(self, actions: list[tuple[str, Json]], applied: bool, in_transaction: bool) -> Work:
        updated = self._stored_sizes([members for kind, members in actions if kind == "Update"])
        units = 0
        for kind, members in actions:
            name = _name(members["TableName"], members.get("Item") or members["Key"])
            after = item_bytes(members["Item"]) if kind == "Put" else updated.get(name, 0)
            units += write_units(self._sizes[name], after, in_transaction=in_transaction)
            if applied and kind != "ConditionCheck":
                self._sizes[name] = after
        return Work(write_units=units)

    def _stored_sizes(self, updates: list[Json]) -> dict[_Name, int]:
        wanted: dict[str, Any] = {}
        for update in updates:
            wanted.setdefault(update["TableName"], {"Keys": []})["Keys"].append(update["Key"])
        found = self._client.batch_get_item(RequestItems=wanted)["Responses"] if wanted else {}
        return {_name(table, item): item_bytes(item) for table in found for item in found[table]}


def _name(table: str, item: Json) -> _Name:
    return table, item["pk"]["S"], item.get("sk", {}).get("S")


def _consistent(request: Json) -> bool:
    return bool(request.get("ConsistentRead"))


def _cpu_ms_since(began: float) -> float:
    return (time.thread_time() - began) * 1000
