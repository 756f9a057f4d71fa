"""Measures what elicit costs beside its baselines. docs/performance.md has the method and figures.

Usage: python3 examples/bench/measure.py [calls] [memory] [tools] [types] [lines] [clean]
"""

import json
import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
FLOWS = 10_000
META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
    "io.modelcontextprotocol/clientInfo": {"name": "bench", "version": "1"},
}
CONSENT = {"confirm": {"action": "accept", "content": {"decision": "yes"}}}
FIELD_TYPES = ["String", "u32", "bool", "Option<String>", "Vec<u16>", "f64", "i64", "Option<u8>"]
ELICIT = "#[elicit_runtime::elicit]"
PARTS = "pub type Plan = u8; pub type Backup = u8; pub type Route = u8;"


def compare(title: str, unit: str, runs: int, subjects: dict[str, Callable[[], float]]) -> None:
    """Runs the subjects in turn, and prints each median with its ratio to the first."""
    samples = [[measure() for measure in subjects.values()] for _ in range(runs)]
    print(f"{title} (median of {runs})")
    for index, name in enumerate(subjects):
        value = statistics.median(row[index] for row in samples)
        ratios = sorted(row[index] / row[0] for row in samples)
        spread = f"{statistics.median(ratios):.2f}x ({ratios[0]:.2f} to {ratios[-1]:.2f})"
        print(f"  {name:28}{value:9.2f} {unit}   {spread if index else ''}", flush=True)


def cargo(*args: str, cwd: Path = ROOT, env: dict[str, str] | None = None) -> str:
    command = ["cargo", "--quiet", *args]
    return subprocess.check_output(command, cwd=cwd, env=os.environ | (env or {}), text=True)


def cpu_of(work: Callable[[], object]) -> float:
    """The user and system seconds of the processes that `work` runs."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def release(package: str) -> str:
    """Builds one package alone, so that it gets only its own features."""
    messages = cargo("build", "--release", "--message-format=json", "-p", package).splitlines()
    return str(next(filter(None, (json.loads(line).get("executable") for line in messages))))


class Server:
    """A server on stdio, with a client that confirms one deletion after another."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self.process = process
        self.last_id = 0

    def call(self, **params: object) -> Any:
        assert self.process.stdin and self.process.stdout
        self.last_id += 1
        params |= {"name": "delete_project", "_meta": META}
        request = {"jsonrpc": "2.0", "id": self.last_id, "method": "tools/call", "params": params}
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())["result"]

    def confirm(self, flows: int) -> None:
        for flow in range(flows):
            arguments = {"name": f"project-{flow}"}
            state = self.call(arguments=arguments)["requestState"]
            result = self.call(arguments=arguments, requestState=state, inputResponses=CONSENT)
            assert result["content"][0]["text"] == f"deleted project-{flow}", result

    def cpu_seconds(self) -> float:
        tasks = Path(f"/proc/{self.process.pid}/task").iterdir()
        return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9

    def peak_mib(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


@contextmanager
def serving(*command: str) -> Iterator[Server]:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Server(process)


def microseconds_per_flow(*command: str) -> float:
    with serving(*command) as server:
        server.confirm(200)
        start = server.cpu_seconds()
        server.confirm(FLOWS)
        return (server.cpu_seconds() - start) / FLOWS * 1e6


def calls() -> None:
    names = ["bench-by-hand", "bench-with-elicit"]
    subjects: dict[str, Callable[[], float]] = {
        name: partial(microseconds_per_flow, release(name)) for name in names
    }
    compare("Server CPU per two-round confirmation", "us", 7, subjects)


def tools() -> None:
    binary = release("bench-with-elicit")
    subjects: dict[str, Callable[[], float]] = {
        f"{count} tools": partial(microseconds_per_flow, binary, str(count - 1))
        for count in [10, 1000]
    }
    compare("Server CPU per confirmation, by the number of tools", "us", 7, subjects)


def memory() -> None:
    print("Peak resident MiB after 1,000, 10,000 and 30,000 flows")
    for name in ["bench-by-hand", "bench-with-elicit"]:
        with serving(release(name)) as server:
            peaks = []
            for flows in [1_000, 9_000, 20_000]:
                server.confirm(flows)
                peaks.append(f"{server.peak_mib():9.2f}")
        print(f"  {name:28}{''.join(peaks)}")


def structs(count: int, attribute: str, constraint: str = "") -> str:
    fields = [f"/// Field {index}.\npub f{index}: {ty}," for index, ty in enumerate(FIELD_TYPES)]
    fields[1] = constraint + fields[1]
    body = "\n".join(fields)
    return "\n".join(f"/// A type.\n{attribute}\npub struct S{n} {{{body}}}" for n in range(count))


def scratch_crate() -> Path:
    crate = ROOT / "target" / "bench-types"
    (crate / "src").mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "Cargo.lock", crate)
    (crate / "Cargo.toml").write_text(
        '[package]\nname = "bench-types"\nedition = "2024"\n[workspace]\n[dependencies]\n'
        'elicit-runtime = { path = "../../elicit-runtime" }\n'
        'schemars = "1"\nserde = { version = "1", features = ["derive"] }\n'
    )
    return crate


def types() -> None:
    crate = scratch_crate()

    def check(source: str) -> float:
        (crate / "src" / "lib.rs").write_text(source)
        return cpu_of(lambda: cargo("check", cwd=crate, env={"CARGO_INCREMENTAL": "0"}))

    check("")
    derives = "#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]"
    ranged = "#[elicit(range = 1..=16)]"
    subjects: dict[str, Callable[[], float]] = {
        "serde and schemars": partial(check, structs(200, derives)),
        "#[elicit]": partial(check, structs(200, ELICIT)),
        "#[elicit], a range in each": partial(check, structs(200, ELICIT, ranged)),
    }
    compare("cargo check of 200 structs of 8 fields", "s", 5, subjects)
    subjects = {f"{n} structs": partial(check, structs(n, ELICIT)) for n in [200, 2000]}
    compare("cargo check, by the number of types", "s", 3, subjects)


def lines() -> None:
    crate = scratch_crate()

    def count(source: str) -> int:
        (crate / "src" / "lib.rs").write_text(source.replace("#[elicit]", ELICIT) + PARTS)
        args = ["rustc", "--profile=check", "--", "-Zunpretty=expanded"]
        expanded = cargo(*args, cwd=crate, env={"RUSTC_BOOTSTRAP": "bench_types"})
        return sum(1 for line in expanded.splitlines() if line.strip())

    constrained = (ROOT / "ui-tests" / "expansions" / "struct.rs").read_text()
    plain = re.sub(r" *#\[elicit\(.*\n", "", constrained)
    serde = count(plain.replace("#[elicit]", "#[derive(serde::Serialize, serde::Deserialize)]"))
    print("Expanded lines for a struct of six fields, less serde's")
    for name, source in [("plain", plain), ("with four options", constrained)]:
        print(f"  {name:28}{count(source) - serde:9}")


def clean() -> None:
    def check(package: str) -> float:
        with tempfile.TemporaryDirectory() as empty:
            env = {"CARGO_TARGET_DIR": empty, "CARGO_BUILD_BUILD_DIR": empty}
            return cpu_of(lambda: cargo("check", "-p", package, env=env))

    names = ["bench-bare-rmcp", "bench-with-elicit"]
    cargo("fetch")
    compare("Clean cargo check", "s", 3, {name: partial(check, name) for name in names})
    print("Crates in the tree, less the server itself")
    for name in names:
        tree = cargo("tree", "-p", name, "-e", "normal,build", "--prefix", "none").splitlines()
        print(f"  {name:28}{len({tuple(line.split()[:2]) for line in tree}) - 1:9}")


def main() -> None:
    measures = {each.__name__: each for each in [calls, memory, tools, types, lines, clean]}
    chosen = sys.argv[1:] or list(measures)
    if not set(chosen) <= set(measures):
        sys.exit(__doc__)
    for name in chosen:
        measures[name]()


if __name__ == "__main__":
    main()
