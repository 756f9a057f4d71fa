"""Starts a server, and makes one call after another with the messages that hosts send."""

import json
import os
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from typing import IO, Any

from programs import Command

NEW, OLD = "2026-07-28", "2025-11-25"
TRANSPORTS = ["socket pairs", "pipes", "HTTP"]
CLIENT = {"name": "bench", "version": "1"}
CAPABILITIES: dict[str, object] = {"elicitation": {"form": {}}}
META = {
    "io.modelcontextprotocol/protocolVersion": NEW,
    "io.modelcontextprotocol/clientCapabilities": CAPABILITIES,
    "io.modelcontextprotocol/clientInfo": CLIENT,
}
YES = {"action": "accept", "content": {"decision": "yes"}}
# rmcp goes through a session's results of the last minute for each message. Hosts make few calls
# in a minute, so sessions are kept short, or the baseline would be charged for thousands.
FLOWS_PER_SESSION = 50

Message = dict[str, Any]


@cache
def rows(count: int) -> list[Message]:
    return [
        {
            "id": id,
            "name": f"item {id}",
            "price": id * 0.25,
            "in_stock": id % 2 == 0,
            "tags": ["new", "sale"],
        }
        for id in range(count)
    ]


@cache
def whole_prices(count: int) -> list[Message]:
    """Rows whose floats are written as integers, as JavaScript writes 5.0. elicit converts each."""
    return [row | {"price": row["id"]} for row in rows(count)]


class Client(ABC):
    """The flow, in either era."""

    def __init__(self, pid: int, version: str) -> None:
        self.pid, self.version, self.last_id, self.flows = pid, version, 0, 0

    @abstractmethod
    def send(self, message: Message) -> None: ...

    @abstractmethod
    def receive(self) -> Message: ...

    @abstractmethod
    def reconnect(self) -> None:
        """Makes the client ready after a pause, in which a server may close idle connections."""

    def needs_handshake(self) -> bool:
        return self.flows == 0

    def begin(self, method: str, params: Message) -> None:
        self.last_id += 1
        self.send({"method": method, "params": params, "jsonrpc": "2.0", "id": self.last_id})

    def request(self, method: str, params: Message) -> Message:
        self.begin(method, params)
        return self.receive()

    def call(self, params: Message) -> Message:
        meta = (META if self.version == NEW else {}) | {"progressToken": self.last_id + 1}
        return self.request("tools/call", params | {"_meta": meta})

    def shake_hands(self) -> None:
        hello = {"protocolVersion": OLD, "capabilities": CAPABILITIES, "clientInfo": CLIENT}
        self.request("initialize", hello)
        self.send({"method": "notifications/initialized", "jsonrpc": "2.0"})

    def confirm(self, tool: str, flows: int) -> None:
        for flow in range(flows):
            if self.version == OLD and self.needs_handshake():
                self.shake_hands()
            params = {"name": tool, "arguments": {"name": f"project-{flow}"}}
            question = self.call(params)
            if self.version == NEW:
                state = question["result"]["requestState"]
                replies = dict.fromkeys(question["result"]["inputRequests"], YES)
                end = self.call(params | {"requestState": state, "inputResponses": replies})
            else:
                self.send({"result": YES, "jsonrpc": "2.0", "id": question["id"]})
                end = self.receive()
            assert end["result"]["content"][0]["text"] == f"deleted project-{flow}", end
            self.flows += 1

    def take_rows(self, count: int, make: Callable[[int], list[Message]] = rows) -> None:
        end = self.call({"name": "take_rows", "arguments": {"rows": make(count)}})
        assert end["result"]["content"][0]["text"] == str(count), end

    def give_rows(self, count: int) -> None:
        end = self.call({"name": "give_rows", "arguments": {"count": count}})
        assert end["result"]["structuredContent"]["rows"][-1] == rows(count)[-1]

    def mend_rows(self, count: int) -> None:
        """Sends rows of which the last lacks its name, and answers the question for that."""
        *whole, last = rows(count)
        gap = {key: value for key, value in last.items() if key != "name"}
        params = {"name": "mend_rows", "arguments": {"rows": [*whole, gap]}}
        question = self.call(params)["result"]
        ((name, form),) = question["inputRequests"].items()
        (key,) = form["params"]["requestedSchema"]["properties"]
        replies = {name: {"action": "accept", "content": {key: "last"}}}
        resumed = {"requestState": question["requestState"], "inputResponses": replies}
        end = self.call(params | resumed)
        assert end["result"]["content"][0]["text"] == str(count), end

    def cpu_seconds(self) -> float:
        """Reads the server's CPU clock, whose id Linux makes from the pid. Ended threads count."""
        return time.clock_gettime(~self.pid << 3 | 2)

    def peak_mib(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


class Stdio(Client):
    def __init__(self, pid: int, version: str, writer: IO[bytes], reader: IO[bytes]) -> None:
        super().__init__(pid, version)
        self.writer, self.reader = writer, reader

    def send(self, message: Message) -> None:
        self.writer.write(json.dumps(message).encode() + b"\n")
        self.writer.flush()

    def receive(self) -> Message:
        return dict(json.loads(self.reader.readline()))

    def reconnect(self) -> None:
        pass


class Http(Client):
    """Keeps two connections alive: one for requests, and one for replies beside an open stream."""

    def __init__(self, pid: int, version: str, address: str) -> None:
        super().__init__(pid, version)
        self.requests, self.replies = HTTPConnection(address), HTTPConnection(address)
        self.response: HTTPResponse | None = None
        self.headers = {
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "MCP-Protocol-Version": version,
        }

    def reconnect(self) -> None:
        self.requests.close()
        self.replies.close()

    def needs_handshake(self) -> bool:
        return self.flows % FLOWS_PER_SESSION == 0

    def shake_hands(self) -> None:
        if "Mcp-Session-Id" in self.headers:
            self.replies.request("DELETE", "/mcp", headers=self.headers)
            self.replies.getresponse().read()
            del self.headers["Mcp-Session-Id"]
        super().shake_hands()

    def send(self, message: Message) -> None:
        headers, body = self.headers, json.dumps(message).encode()
        if self.version == NEW:
            headers = headers | {"Mcp-Method": message["method"]}
            for key in message["params"].keys() & {"name", "uri", "taskId"}:
                headers["Mcp-Name"] = message["params"][key]
        if "params" not in message:
            self.replies.request("POST", "/mcp", body, headers)
            self.replies.getresponse().read()
            return
        self.requests.request("POST", "/mcp", body, headers)
        self.response = self.requests.getresponse()
        if session := self.response.getheader("Mcp-Session-Id"):
            self.headers["Mcp-Session-Id"] = session

    def receive(self) -> Message:
        assert self.response
        lines = (line.removeprefix(b"data:").strip() for line in self.response)
        message = dict(json.loads(next(line for line in lines if line.startswith(b"{"))))
        if "method" not in message:
            self.response.read()
        return message


def await_listener(port: int) -> None:
    for _ in range(1000):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.01)
    raise TimeoutError("the server did not start")


@contextmanager
def serving(command: Command, transport: str, version: str, **settings: str) -> Iterator[Client]:
    """Runs a server, with the settings in its environment."""
    env = os.environ | settings | {"PROTOCOL": version}
    with ExitStack() as stack:

        def start(stdin: int, stdout: int) -> "subprocess.Popen[bytes]":
            process = subprocess.Popen(command, stdin=stdin, stdout=stdout, env=env)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        if transport == "pipes":
            process = start(subprocess.PIPE, subprocess.PIPE)
            assert process.stdin and process.stdout
            yield Stdio(process.pid, version, process.stdin, process.stdout)
        elif transport == "socket pairs":
            (writer, stdin), (reader, stdout) = socket.socketpair(), socket.socketpair()
            with writer, reader:
                with stdin, stdout:
                    process = start(stdin.fileno(), stdout.fileno())
                yield Stdio(process.pid, version, writer.makefile("wb"), reader.makefile("rb"))
        else:
            with socket.create_server(("127.0.0.1", 0)) as free:
                port = free.getsockname()[1]
            env["ADDRESS"] = f"127.0.0.1:{port}"
            process = start(subprocess.DEVNULL, subprocess.DEVNULL)
            await_listener(port)
            yield Http(process.pid, version, env["ADDRESS"])
