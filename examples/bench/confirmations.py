"""Times a confirmation on elicit and on its baselines, for each transport and protocol."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial

from clients import NEW, OLD, TRANSPORTS, Client, serving
from comparison import Subjects, compare
from programs import BY_HAND, WITH_ELICIT, Command, python_sdk, release, tower_mcp, typescript_sdk


@dataclass
class Server:
    command: Command
    settings: dict[str, str] = field(default_factory=dict)
    warm_up: int = 100
    flows_per_run: int = 1000


def microseconds_per_flow(client: Client, tool: str, flows: int) -> float:
    client.reconnect()
    # The other servers have had the processor's caches since this one's last run.
    client.confirm(tool, flows // 20)
    start = client.cpu_seconds()
    client.confirm(tool, flows)
    return (client.cpu_seconds() - start) / flows * 1e6


def table(kind: str, tool: str, servers: dict[str, Server], short: bool) -> None:
    """Keeps each server for all the runs of a row, so that a JIT has to warm up only once."""
    for transport in TRANSPORTS:
        for version in [NEW, OLD]:
            with ExitStack() as stack:
                subjects: Subjects = {}
                for name, server in servers.items():
                    running = serving(server.command, transport, version, **server.settings)
                    client = stack.enter_context(running)
                    client.confirm(tool, server.warm_up)
                    flows = server.flows_per_run // 2 if short else server.flows_per_run
                    subjects[name] = partial(microseconds_per_flow, client, tool, flows)
                title = f"Server CPU per confirmation: {kind}, {transport}, {version}"
                compare(title, "us", 5 if short else 9, subjects)


def on_rmcp() -> dict[str, Server]:
    return {"by hand": Server(release(BY_HAND)), "elicit": Server(release(WITH_ELICIT))}


def calls(short: bool) -> None:
    others = {
        "tower-mcp": Server(tower_mcp()),
        # The cost on Node falls for some 7,000 flows, as V8 optimizes.
        "TypeScript SDK": Server(typescript_sdk(), warm_up=8000),
        "Python SDK": Server(python_sdk(), warm_up=300, flows_per_run=200),
    }
    table("async fn", "delete_project", on_rmcp() | others, short)


def blocking(short: bool) -> None:
    table("plain fn", "delete_blocking", on_rmcp(), short)


def stateless(short: bool) -> None:
    other = {"elicit, stateless": Server(release(WITH_ELICIT), {"STATELESS": "1"})}
    table("async fn", "delete_project", on_rmcp() | other, short)
