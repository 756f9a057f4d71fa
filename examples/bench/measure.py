"""Measures what elicit costs beside its baselines. docs/performance.md has the method and figures.

Name the parts to run, or none for all of them.
"""

import argparse
import re
import resource
import shutil
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from clients import NEW, Client, serving, whole_prices
from comparison import Subjects, compare
from confirmations import blocking, calls, microseconds_per_flow, stateless
from features import features
from programs import (
    BY_HAND,
    EVERY_FEATURE,
    OWN_TOOLS,
    ROOT,
    WITH_ELICIT,
    cargo,
    python_sdk,
    release,
    tower_mcp,
    typescript_sdk,
)

SERVERS = {"by hand": BY_HAND, "elicit": WITH_ELICIT}
FIELD_TYPES = ["String", "u32", "bool", "Option<String>", "Vec<u16>", "f64", "i64", "Option<u8>"]
RATE = 1000
ELICIT = "#[elicit_runtime::elicit]"
PARTS = "pub type Plan = u8; pub type Backup = u8; pub type Route = u8;"


def cpu_of(work: Callable[[], object]) -> float:
    """The user and system seconds of the processes that `work` runs."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def servers(_short: bool) -> None:
    for package in [BY_HAND, WITH_ELICIT, EVERY_FEATURE]:
        print(*release(package))
    for baseline in [tower_mcp, typescript_sdk, python_sdk]:
        print(*baseline())


def microseconds_per_call(package: str, call: Callable[[Client, int], None], count: int) -> float:
    repeats = max(5, 40_000 // count)
    with serving(release(package), "pipes", NEW) as client:
        call(client, count)
        start = client.cpu_seconds()
        for _ in range(repeats):
            call(client, count)
        return (client.cpu_seconds() - start) / repeats * 1e6


def rows(short: bool) -> None:
    runs = 3 if short else 9
    ways: dict[str, Callable[[Client, int], None]] = {
        "in": Client.take_rows,
        "in, to be converted": partial(Client.take_rows, make=whole_prices),
        "out": Client.give_rows,
    }
    for way, call in ways.items():
        for count in [20, 20_000]:
            subjects: Subjects = {
                name: partial(microseconds_per_call, package, call, count)
                for name, package in SERVERS.items()
            }
            compare(f"Server CPU for a plain call with {count} rows {way}", "us", runs, subjects)
    ways = {"complete": Client.take_rows, "with one gap": Client.mend_rows}
    subjects = {
        name: partial(microseconds_per_call, SERVERS["elicit"], call, 25_000)
        for name, call in ways.items()
    }
    compare("Server CPU for 25,000 rows", "us", runs, subjects)


def tools(short: bool) -> None:
    runs, flows = (5, 1000) if short else (9, 10_000)

    def flow(count: int) -> float:
        idle = count - OWN_TOOLS[WITH_ELICIT]
        with serving(release(WITH_ELICIT), "pipes", NEW, IDLE=str(idle)) as client:
            return microseconds_per_flow(client, "delete_project", flows)

    subjects: Subjects = {f"{n} tools": partial(flow, n) for n in [10, 1000]}
    compare("Server CPU per confirmation, by the number of tools", "us", runs, subjects)


def memory(short: bool) -> None:
    totals = [1_000, 10_000] if short else [1_000, 10_000, 30_000]
    print(f"Peak resident MiB on stdio after {totals} confirmations, with no claims kept")
    binaries = {f"{name}, with HTTP": release(package) for name, package in SERVERS.items()}
    binaries["elicit, default features"] = release(SERVERS["elicit"], http=False)
    for name, binary in binaries.items():
        with serving(binary, "pipes", NEW, STATELESS="1") as client:
            peaks = []
            for total in totals:
                client.confirm("delete_project", total - client.flows)
                peaks.append(f"{client.peak_mib():9.2f}")
        print(f"  {name:28}{''.join(peaks)}")


def sustained(short: bool) -> None:
    """Confirms at a steady rate on the default store. A refusal fails the client's own check."""
    minutes = 1 if short else 10
    print(f"{RATE} confirmations a second on stdio, with the default store")
    peaks = []
    with serving(release(SERVERS["elicit"], http=False), "pipes", NEW) as client:
        began = time.monotonic()
        for minute in range(1, minutes + 1):
            cpu = client.cpu_seconds()
            for _ in range(600):
                client.confirm("delete_project", RATE // 10)
                time.sleep(max(0, began + client.flows / RATE - time.monotonic()))
            cost = (client.cpu_seconds() - cpu) / (60 * RATE) * 1e6
            rate = client.flows / (time.monotonic() - began)
            peaks.append(client.peak_mib())
            print(
                f"  minute {minute:2}: {rate:5.0f} a second, {cost:4.0f} us each, "
                f"peak {peaks[-1]:5.1f} MiB",
                flush=True,
            )
    assert rate > 0.99 * RATE, "the rate was not kept"
    # The first claims expire in the fourth minute.
    assert short or peaks[-1] < 1.05 * peaks[4], "memory has grown since the fifth minute"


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


def compile_seconds(command: str, source: str) -> float:
    crate = scratch_crate()
    (crate / "src" / "lib.rs").write_text(source)
    return cpu_of(lambda: cargo(command, cwd=crate, env={"CARGO_INCREMENTAL": "0"}))


def types(command: str, short: bool) -> None:
    compile_seconds(command, "")
    derives = "#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]"
    sources = {"serde and schemars": structs(200, derives), "#[elicit]": structs(200, ELICIT)}
    if not short:
        sources["#[elicit], a range in each"] = structs(200, ELICIT, "#[elicit(range = 1..=16)]")
    subjects: Subjects = {
        name: partial(compile_seconds, command, source) for name, source in sources.items()
    }
    compare(f"cargo {command} of 200 structs of 8 fields", "s", 3 if short else 7, subjects)


def nested(short: bool) -> None:
    """As `check`, with a field in each struct whose type the macro does not know."""
    compile_seconds("check", "")
    derives = "#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]"
    subjects: Subjects = {}
    for name, attribute in [("serde and schemars", derives), ("#[elicit]", ELICIT)]:
        source = structs(200, attribute).replace("pub f0:", "pub plan: Plan, pub f0:") + PARTS
        subjects[name] = partial(compile_seconds, "check", source)
    compare("cargo check of 200 nested structs", "s", 3 if short else 7, subjects)


def growth(short: bool) -> None:
    compile_seconds("check", "")
    subjects: Subjects = {
        f"{n} structs": partial(compile_seconds, "check", structs(n, ELICIT)) for n in [200, 2000]
    }
    compare("cargo check, by the number of types", "s", 1 if short else 3, subjects)


def lines(_short: bool) -> None:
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


def clean(short: bool) -> None:
    def check(package: str) -> float:
        with tempfile.TemporaryDirectory() as empty:
            env = {"CARGO_TARGET_DIR": empty, "CARGO_BUILD_BUILD_DIR": empty}
            # A user's cargo compiles no dependency incrementally, as it would these members.
            env["CARGO_INCREMENTAL"] = "0"
            return cpu_of(lambda: cargo("check", "-p", package, env=env))

    names = ["bench-bare-rmcp", "bench-with-elicit"]
    cargo("fetch")
    compare(
        "Clean cargo check", "s", 1 if short else 5, {name: partial(check, name) for name in names}
    )
    print("Crates in the tree, less the server itself")
    for name in names:
        tree = cargo("tree", "-p", name, "-e", "normal,build", "--prefix", "none").splitlines()
        print(f"  {name:28}{len({tuple(line.split()[:2]) for line in tree}) - 1:9}")


def main() -> None:
    parts: dict[str, Callable[[bool], None]] = {
        "servers": servers,
        "calls": calls,
        "blocking": blocking,
        "stateless": stateless,
        "features": features,
        "rows": rows,
        "memory": memory,
        "sustained": sustained,
        "tools": tools,
        "check": partial(types, "check"),
        "build": partial(types, "build"),
        "nested": nested,
        "growth": growth,
        "lines": lines,
        "clean": clean,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    parser.add_argument("--short", action="store_true", help="fewer and shorter runs")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    for name in options.parts or parts:
        parts[name](options.short)


if __name__ == "__main__":
    main()
