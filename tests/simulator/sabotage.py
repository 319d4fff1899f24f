"""Deliberate faults, which the auditor must catch. They are applied from outside the product."""

from enum import StrEnum
from typing import Any

from tallystream.runtime import Connect

Action = dict[str, Any]


class Sabotage(StrEnum):
    NO_PAGE_CONDITION = "no-page-condition"
    KEYS_OUTSIDE_TRANSACTION = "keys-outside-transaction"
    EARLY_CERTIFICATION = "early-certification"


def settings(sabotage: Sabotage | None) -> dict[str, str]:
    return {"SETTLE_SECONDS": "0"} if sabotage is Sabotage.EARLY_CERTIFICATION else {}


def connector(sabotage: Sabotage | None, connect: Connect) -> Connect:
    if sabotage in (Sabotage.NO_PAGE_CONDITION, Sabotage.KEYS_OUTSIDE_TRANSACTION):
        return lambda service: _Tampering(connect(service), sabotage)
    return connect


class _Tampering:
    def __init__(self, client: Any, sabotage: Sabotage) -> None:
        self._client = client
        self._sabotage = sabotage

    def __getattr__(self, operation: str) -> Any:
        return getattr(self._client, operation)

    def transact_write_items(self, TransactItems: list[Action], ClientRequestToken: str) -> Any:
        pages = [action for action in TransactItems if _is_ledger_page(action)]
        rest = [action for action in TransactItems if not _is_ledger_page(action)]
        if self._sabotage is Sabotage.NO_PAGE_CONDITION:
            bare = [{"Put": {n: page["Put"][n] for n in ("TableName", "Item")}} for page in pages]
            transactions = [bare + rest]
        else:
            transactions = [pages, rest]
        for number, actions in enumerate(filter(None, transactions)):
            token = f"{ClientRequestToken}{number}"
            self._client.transact_write_items(TransactItems=actions, ClientRequestToken=token)
        return {}


def _is_ledger_page(action: Action) -> bool:
    return "Put" in action and action["Put"]["Item"]["pk"]["S"].startswith("LEDGER#")
