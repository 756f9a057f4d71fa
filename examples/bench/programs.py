"""Builds or installs each server, and gives the command that starts it."""

import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parents[1]
BY_HAND = "bench-by-hand"
WITH_ELICIT = "bench-with-elicit"
EVERY_FEATURE = "bench-every-feature"
# How many tools a server has before `IDLE` adds any.
OWN_TOOLS = {BY_HAND: 4, WITH_ELICIT: 5}

Command = tuple[str, ...]


def cargo(*args: str, cwd: Path = ROOT, env: dict[str, str] | None = None) -> str:
    command = ["cargo", "--quiet", *args]
    return subprocess.check_output(command, cwd=cwd, env=os.environ | (env or {}), text=True)


def build(*args: str) -> str:
    messages = cargo("build", "--release", "--message-format=json", *args).splitlines()
    return str(next(filter(None, (json.loads(it).get("executable") for it in messages))))


@cache
def release(package: str, http: bool = True) -> Command:
    """Builds one package alone, so that it gets only its own features."""
    features = ["--all-features"] if http else []
    built = build(*features, "-p", package)
    return (shutil.copy(built, f"{built}-{'http' if http else 'stdio'}"),)


@cache
def tower_mcp() -> Command:
    """Builds with the workspace's lock file, so that all Rust servers have one tokio and axum."""
    package = BENCH / "tower-mcp"
    shutil.copy(ROOT / "Cargo.lock", package)
    target = os.environ.get("CARGO_TARGET_DIR", "target")
    return (build("--manifest-path", str(package / "Cargo.toml"), "--target-dir", target),)


def installed(program: str, need: str) -> str:
    """Installs as a step of CI does, and gives the path of the program."""
    script = f"source .ci/tools.sh; {need} >&2; command -v {program}"
    return subprocess.check_output(["bash", "-c", script], cwd=ROOT, text=True).strip()


@cache
def typescript_sdk() -> Command:
    node = installed("node", "need_npm examples/interop")
    return (node, str(BENCH / "typescript-sdk" / "server.mjs"))


@cache
def python_sdk() -> Command:
    python = installed("python", "need_python clients examples/interop/requirements.txt")
    return (python, str(BENCH / "python-sdk" / "server.py"))
