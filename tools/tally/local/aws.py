"""AWS clients that can reach one loopback address and nothing else."""

import os
import threading
from typing import Any
from urllib.parse import urlsplit

import boto3
from botocore.config import Config

from tally.local.template import REGION
from tallystream.runtime import Connect, client_config, sdk_session

# Names that would lead an SDK to a real account, or by way of a proxy.
_FOREIGN_PREFIXES = ("AWS_", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY")
_POOL_CONNECTIONS = 128


def sealed_environment(endpoint: str) -> dict[str, str]:
    """This process's environment, with dummy keys in place of whatever the user has set."""
    if urlsplit(endpoint).hostname != "127.0.0.1":
        raise ValueError(f"{endpoint} is not on this machine.")
    kept = {k: v for k, v in os.environ.items() if not k.upper().startswith(_FOREIGN_PREFIXES)}
    return kept | {
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": REGION,
        "AWS_REGION": REGION,
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_EC2_METADATA_DISABLED": "true",
        "SAM_CLI_TELEMETRY": "0",
    }


def seal(endpoint: str) -> None:
    """From here on, no SDK in this process can find a real account."""
    environment = sealed_environment(endpoint)
    os.environ.clear()
    os.environ.update(environment)


def local_connector(endpoint: str, call_timeout_seconds: float = 30) -> Connect:
    """Threads may share the connector and its clients."""
    seal(endpoint)
    session: Any = boto3.Session("test", "test", region_name=REGION, botocore_session=sdk_session())
    local = Config(proxies={}, max_pool_connections=_POOL_CONNECTIONS)
    config = client_config(call_timeout_seconds).merge(local)
    clients: dict[str, Any] = {}
    lock = threading.Lock()

    def connect(service: str) -> Any:
        with lock:
            if service not in clients:
                clients[service] = session.client(service, endpoint_url=endpoint, config=config)
            return clients[service]

    return connect
