"""Uses each feature once, as a host does, and checks the result."""

import json
import socket
from contextlib import closing
from functools import cache
from http.client import HTTPConnection
from urllib.parse import urlsplit

from clients import CAPABILITIES, META, YES, Client, Message

CARDS = {"extensions": {"io.modelcontextprotocol/ui": {"mimeTypes": ["text/html;profile=mcp-app"]}}}
TASKS: Message = {"extensions": {"io.modelcontextprotocol/tasks": {}}}
FIELDS_PER_ROW = 5


class Host:
    """A client on 2026-07-28, and the browser beside it."""

    def __init__(self, client: Client, browser: socket.socket) -> None:
        self.client = client
        self.browser = browser
        # Each request since this was last cleared, with its result.
        self.exchanges: list[tuple[object, object]] = []

    def send(self, method: str, params: Message, capabilities: object) -> None:
        meta = META | {"io.modelcontextprotocol/clientCapabilities": capabilities}
        meta["progressToken"] = self.client.last_id + 1
        self.client.begin(method, params | {"_meta": meta})

    def result_of(self, params: Message) -> Message:
        response = self.client.receive()
        while response.get("method") == "notifications/progress":
            response = self.client.receive()
        assert "result" in response and not response["result"].get("isError"), response
        self.exchanges.append((params, response["result"]))
        return dict(response["result"])

    def request(self, method: str, params: Message, capabilities: object = CAPABILITIES) -> Message:
        self.send(method, params, capabilities)
        return self.result_of(params)

    def call(self, tool: str, arguments: Message, capabilities: object = CAPABILITIES) -> Message:
        return self.request("tools/call", {"name": tool, "arguments": arguments}, capabilities)

    def converse(self, tool: str, arguments: Message, *rounds: Message) -> list[Message]:
        """Fills in each round's forms from that round's answers, and gives every result."""
        results = [self.call(tool, arguments)]
        for answers in rounds:
            replies = {}
            for name, form in results[-1]["inputRequests"].items():
                keys = form["params"]["requestedSchema"]["properties"]
                replies[name] = accept({key: answers[key] for key in keys})
            resumed = {"requestState": results[-1]["requestState"], "inputResponses": replies}
            params = {"name": tool, "arguments": arguments} | resumed
            results.append(self.request("tools/call", params))
        return results

    def answer_card(self, tool: str, arguments: Message, reply: Message) -> Message:
        pending = self.call(tool, arguments, CARDS)
        card = {
            "tool": tool,
            "arguments": pending["_meta"]["elicit/round"]["arguments"],
            "flow": pending["structuredContent"]["flow"],
        }
        fetched = self.call("elicit_card", card, CARDS)["_meta"]
        (question,) = fetched["elicit/round"]["questions"]
        answer = {"ticket": fetched["elicit/ticket"], "replies": {question["name"]: reply}}
        return self.call("elicit_card", card | answer, CARDS)

    def answer_page(self, tool: str, arguments: Message, reply: Message) -> Message:
        params = {"name": tool, "arguments": arguments}
        self.send("tools/call", params, {})
        address = urlsplit(self.browser.recv(1024).decode())
        headers = {"Origin": f"http://{address.netloc}"}
        with closing(HTTPConnection(address.netloc)) as tab:
            tab.request("GET", address.path)
            entry = tab.getresponse()
            self.exchanges.append((None, entry.read().decode()))
            home = entry.headers["Location"]
            headers["Cookie"] = entry.headers["Set-Cookie"].split(";")[0]
            tab.request("GET", home, headers=headers)
            self.exchanges.append((None, tab.getresponse().read().decode()))

            def post(action: str, body: object) -> Message:
                tab.request("POST", home + action, json.dumps(body).encode(), headers)
                response = dict(json.loads(tab.getresponse().read() or "{}"))
                self.exchanges.append((body, response))
                return response

            state = post("state", 0)
            while "round" not in state:
                state = post("state", state["serial"])
            (question,) = state["round"]["questions"]
            post("answer", {"serial": state["serial"], "replies": {question["name"]: reply}})
            result = self.result_of(params)
            assert "ending" in post("state", state["serial"])
        return result


def accept(answers: Message) -> Message:
    return {"action": "accept", "content": answers}


def text_of(result: Message) -> str:
    return str(result["content"][0]["text"])


def message_of(result: Message) -> str:
    (form,) = result["inputRequests"].values()
    return str(form["params"]["message"])


@cache
def rows(count: int) -> list[Message]:
    return [
        {"id": id, "name": f"item {id}", "price": id * 0.25, "in_stock": True, "shelf": "top"}
        for id in range(count)
    ]


@cache
def answers_for(fields: int) -> Message:
    """The keys of a form for rows with that many fields in all, and the number of rows."""
    answers: Message = {"rows": fields // FIELDS_PER_ROW}
    for index, row in enumerate(rows(answers["rows"])):
        answers |= {f"rows.{index}.{key}": value for key, value in row.items()}
    return answers


@cache
def lines(count: int, changed_every: int | None = None) -> str:
    words = ["old"] * count
    if changed_every:
        words[::changed_every] = ["new"] * (count // changed_every)
    return "".join(f"line {number} has the {word} value\n" for number, word in enumerate(words))


def form(host: Host, fields: int) -> None:
    answers = answers_for(fields)
    *_, end = host.converse("ask_rows", {}, answers, answers)
    assert text_of(end) == str(answers["rows"]), end


def choices(host: Host, count: int) -> None:
    last = f"Item {count - 1}"
    _, end = host.converse("pick", {"count": count}, {"name": last})
    assert text_of(end) == f"{last} of {count}", end


def card_form(host: Host, fields: int) -> None:
    end = host.answer_card("ask_rows", {}, accept(answers_for(fields)))
    assert text_of(end) == str(fields // FIELDS_PER_ROW), end


def card_table(host: Host, count: int) -> None:
    end = host.answer_card("show_rows", {"rows": rows(count)}, YES)
    assert text_of(end) == str(count), end


def page_form(host: Host, fields: int) -> None:
    end = host.answer_page("ask_rows", {}, accept(answers_for(fields)))
    assert text_of(end) == str(fields // FIELDS_PER_ROW), end


def table(host: Host, count: int) -> None:
    question, end = host.converse("show_rows", {"rows": rows(count)}, {"decision": "yes"})
    assert f"item {count - 1}" in message_of(question), question
    assert text_of(end) == str(count), end


def diff(host: Host, count: int, changed_every: int) -> None:
    before = lines(count)
    after = lines(count, changed_every)
    arguments = {"before": before, "after": after}
    question, end = host.converse("replace", arguments, {"decision": "yes"})
    assert f"line {count - changed_every} has the new" in message_of(question), question
    assert text_of(end) == f"{len(before)} to {len(after)}", end


def edit(host: Host, count: int) -> None:
    edited = lines(count) + "one more"
    rounds = [{"decision": "edit"}, {"text": edited}, {"decision": "yes"}]
    *_, end = host.converse("correct", {"text": lines(count)}, *rounds)
    assert end["structuredContent"]["result"] == str(len(edited)), end


def task_in_call(host: Host, kilobytes: int) -> None:
    end = host.call("write", {"bytes": kilobytes * 1000})
    assert len(text_of(end)) == kilobytes * 1000, end


def task_polled(host: Host, kilobytes: int) -> None:
    task = {"taskId": host.call("write", {"bytes": kilobytes * 1000}, TASKS)["taskId"]}
    status = host.request("tasks/get", task, TASKS)
    while status["status"] == "working":
        status = host.request("tasks/get", task, TASKS)
    assert len(text_of(status["result"])) == kilobytes * 1000, status


def count_rows(host: Host, count: int) -> None:
    end = host.call("count_rows", {"rows": rows(count)})
    assert text_of(end) == str(count), end


def count_one_row(host: Host, _size: int) -> None:
    count_rows(host, 1)


def prompt(host: Host, kilobytes: int) -> None:
    text = "x" * kilobytes * 1000
    end = host.request("prompts/get", {"name": "quote", "arguments": {"text": text}})
    assert end["messages"][0]["content"]["text"] == text, end


def read(host: Host, kilobytes: int, prefix: str) -> None:
    end = host.request("resources/read", {"uri": f"{prefix}{kilobytes * 1000}"})
    assert len(end["contents"][0]["text"]) == kilobytes * 1000, end


def complete(host: Host, count: int) -> None:
    params = {
        "ref": {"type": "ref/prompt", "name": "mention"},
        "argument": {"name": "name", "value": "item"},
        "context": {"arguments": {"count": str(count)}},
    }
    end = host.request("completion/complete", params)["completion"]
    assert end["total"] == count and end["values"][0] == "Item 0", end


def search(host: Host, count: int) -> None:
    end = host.call("plain__search", {"count": count, "typed": "item"})
    assert text_of(end).startswith(f"{count}: Item 0"), end


def list_tools(host: Host, count: int) -> None:
    assert len(host.request("tools/list", {})["tools"]) == count


def record(host: Host, steps: int) -> None:
    """Starts a new recording, of that many calls."""
    host.call("code__reset", {})
    for _ in range(steps):
        count_rows(host, 1)


def recover(host: Host, steps: int) -> None:
    program = host.call("code__recover", {})["structuredContent"]["main_rs"]
    assert program.count("count_rows(") == steps, program
