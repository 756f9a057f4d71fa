# shellcheck shell=bash
# Sourced by each step: moves to the repository's root, and installs programs on demand.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# What the steps install or write, out of git's sight.
SCRATCH="$PWD/target/ci"
mkdir -p "$SCRATCH"

# need_debian PACKAGE...
need_debian() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    local sudo=()
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

# Puts Node 22 or later on the PATH, from conda-forge if the system's is older.
need_node() {
    PATH="$SCRATCH/node/bin:$PATH"
    node -e 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)' 2>/dev/null && return
    micromamba create -q -y -p "$SCRATCH/node" -c conda-forge 'nodejs>=22'
    hash -r
}

# need_python NAME REQUIREMENTS: activates a virtual environment with those packages.
need_python() {
    [ -d "$SCRATCH/$1" ] || python3 -m venv "$SCRATCH/$1"
    PATH="$SCRATCH/$1/bin:$PATH"
    python -m pip install -q --disable-pip-version-check -r "$2"
}
