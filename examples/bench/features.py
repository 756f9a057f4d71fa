"""Times each feature on a small and a large input, beside its plain equivalent.

Unless a feature names another, that is a plain call for each of its requests, which takes the same
JSON and gives the same JSON. So the ratio is what the feature adds to the cost of its messages.
"""

import socket
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial

import operations as use
from clients import NEW, serving
from operations import Host
from programs import BY_HAND, EVERY_FEATURE, OWN_TOOLS, WITH_ELICIT, release

SECONDS_PER_RUN = 0.1

Operation = Callable[[Host, int], None]
Measure = Callable[[], float]


@dataclass
class Subject:
    """An operation, and the server that it runs on."""

    operation: Operation
    package: str = EVERY_FEATURE
    # The server's environment, for a size.
    settings: Callable[[int], dict[str, str]] = lambda _size: {}
    # Comes before each run, and is not timed.
    prepare: Operation | None = None
    # Whether each operation has a new server, and counts its start.
    cold: bool = False
    most_per_run: int = 1000


@dataclass
class Feature:
    name: str
    unit: str
    sizes: tuple[int, int]
    subject: Subject
    plain: Subject | None = None
    on_http: bool = True


def listing(package: str, cold: bool = False) -> Subject:
    def settings(tools: int) -> dict[str, str]:
        return {"IDLE": str(tools - OWN_TOOLS[package])}

    return Subject(use.list_tools, package, settings, cold=cold)


# A page keeps its port for 30 seconds, and a task its result for a day.
PAGE = Subject(use.page_form, most_per_run=100)
TASK_IN_CALL = Subject(use.task_in_call, most_per_run=200)
TASK_POLLED = Subject(use.task_polled, most_per_run=200)
HOOKED = Subject(use.count_one_row, settings=lambda hooks: {"HOOKS": str(hooks)})
RECORDED = Subject(
    use.count_rows,
    settings=lambda _size: {"RECORD": "1"},
    prepare=lambda host, _size: use.record(host, 0),
)
RECOVERED = replace(RECORDED, operation=use.recover, prepare=use.record)
FEATURES = [
    Feature("form", "field", (10, 1000), Subject(use.form)),
    Feature("form, choices", "choice", (10, 1000), Subject(use.choices)),
    Feature("card, form", "field", (10, 1000), Subject(use.card_form)),
    Feature("card, table", "row", (10, 1000), Subject(use.card_table)),
    Feature("page, form", "field", (10, 1000), PAGE, on_http=False),
    Feature("show, table", "row", (10, 1000), Subject(use.table)),
    Feature("changes, a tenth", "line", (20, 2000), Subject(partial(use.diff, changed_every=10))),
    Feature("changes, all", "line", (20, 2000), Subject(partial(use.diff, changed_every=1))),
    Feature("editable", "line", (20, 2000), Subject(use.edit)),
    Feature("task, in its call", "kB", (1, 100), TASK_IN_CALL),
    Feature("task, polled", "kB", (1, 100), TASK_POLLED),
    Feature("around", "hook", (1, 100), HOOKED, Subject(use.count_one_row)),
    Feature("prompt", "kB", (1, 100), Subject(use.prompt)),
    Feature("resource, fixed", "kB", (1, 100), Subject(partial(use.read, prefix="text://fixed/"))),
    Feature("resource, template", "kB", (1, 100), Subject(partial(use.read, prefix="text://any/"))),
    Feature("completion", "name", (10, 10_000), Subject(use.complete), Subject(use.search)),
    Feature("tools/list", "tool", (10, 1000), listing(WITH_ELICIT), listing(BY_HAND)),
    Feature(
        "start and list",
        "tool",
        (10, 1000),
        listing(WITH_ELICIT, cold=True),
        listing(BY_HAND, cold=True),
        on_http=False,
    ),
    Feature("recorded call", "row", (2, 200), RECORDED, Subject(use.count_rows), on_http=False),
    Feature("code__recover", "step", (10, 1000), RECOVERED, on_http=False),
]


@contextmanager
def hosting(subject: Subject, transport: str, size: int) -> Iterator[Host]:
    with socket.socket(type=socket.SOCK_DGRAM) as browser:
        browser.bind(("127.0.0.1", 0))
        browser.settimeout(10)
        settings = subject.settings(size)
        if transport != "HTTP":
            settings["BROWSER_ADDRESS"] = f"127.0.0.1:{browser.getsockname()[1]}"
        with serving(release(subject.package), transport, NEW, **settings) as client:
            yield Host(client, browser)


def repeats(most: int) -> Iterator[int]:
    """Counts from 1 until a run is over."""
    end = time.monotonic() + SECONDS_PER_RUN
    for count in range(1, most + 1):
        yield count
        if time.monotonic() > end:
            return


def warm_run(subject: Subject, host: Host, size: int) -> float:
    """Gives the microseconds for one operation. The host is left with the last one's exchanges."""
    if subject.prepare:
        subject.prepare(host, size)
    start = host.client.cpu_seconds()
    for count in repeats(subject.most_per_run):
        host.exchanges.clear()
        subject.operation(host, size)
        mean = (host.client.cpu_seconds() - start) / count
    return mean * 1e6


def cold_run(subject: Subject, transport: str, size: int) -> float:
    seconds = []
    for _ in repeats(subject.most_per_run):
        with hosting(subject, transport, size) as host:
            subject.operation(host, size)
            seconds.append(host.client.cpu_seconds())
    return statistics.mean(seconds) * 1e6


def same_messages(subject: Subject, transport: str, size: int) -> Subject:
    """Watches one operation, and gives plain calls that move what it moved."""
    with hosting(subject, transport, size) as watched:
        if subject.prepare:
            subject.prepare(watched, size)
        watched.exchanges.clear()
        subject.operation(watched, size)
    results = [{"result": result} for _, result in watched.exchanges]

    def keep(host: Host, _size: int) -> None:
        host.call("plain__keep", {"results": results})

    def exchange(host: Host, _size: int) -> None:
        for index, (sent, _) in enumerate(watched.exchanges):
            end = host.call("plain__exchange", {"index": index, "sent": {"params": sent}})
            assert end["structuredContent"] == results[index], end

    return Subject(exchange, prepare=keep, most_per_run=subject.most_per_run)


def start(stack: ExitStack, subject: Subject, transport: str, size: int) -> Measure:
    if subject.cold:
        return partial(cold_run, subject, transport, size)
    return partial(warm_run, subject, stack.enter_context(hosting(subject, transport, size)), size)


def row(feature: Feature, transport: str, runs: int) -> str:
    small_size, large_size = feature.sizes
    with ExitStack() as stack:
        measures = {"tenth": start(stack, feature.subject, transport, large_size // 10)}
        for name, size in [("small", small_size), ("large", large_size)]:
            plain = feature.plain or same_messages(feature.subject, transport, size)
            measures[name] = start(stack, feature.subject, transport, size)
            measures[f"plain {name}"] = start(stack, plain, transport, size)
        # The first turn only warms up.
        _, *turns = ({name: run() for name, run in measures.items()} for _ in range(1 + runs))

    def ratio(name: str, baseline: str) -> float:
        return statistics.median(turn[name] / turn[baseline] for turn in turns)

    small = statistics.median(turn["small"] for turn in turns)
    large = statistics.median(turn["large"] for turn in turns)
    sizes = f"{small_size}, {large_size}"
    return (
        f"  {feature.name:20}{sizes:>11}{small:8.0f}{ratio('small', 'plain small'):8.2f}"
        f"{large:9.0f}{ratio('large', 'plain large'):8.2f}{ratio('large', 'tenth'):8.1f}"
        f"{(large - small) / (large_size - small_size):8.2f} a {feature.unit}"
    )


def features(short: bool) -> None:
    """`/tenth` compares the large input with a tenth of it, so over 10 is worse than linear."""
    runs = 3 if short else 7
    for transport in ["pipes", "HTTP"]:
        print(f"Server CPU per operation in us: {transport}, {NEW} (median of {runs})")
        print(
            f"  {'feature':20}{'sizes':>11}{'small':>8}{'/plain':>8}"
            f"{'large':>9}{'/plain':>8}{'/tenth':>8}{'growth':>8}"
        )
        for feature in FEATURES:
            if feature.on_http or transport != "HTTP":
                print(row(feature, transport, runs), flush=True)
