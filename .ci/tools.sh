# shellcheck shell=bash
# Sourced by each step: moves to the repository's root, and gives it programs, binaries and databases.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

TARGET=$(realpath -m "${CARGO_TARGET_DIR:-target}")
# trybuild has a target directory of its own, and with this it shares what the others have compiled.
export CARGO_BUILD_BUILD_DIR=$TARGET
export BINARIES="$TARGET/debug"
# What the steps install or write, out of git's sight.
SCRATCH="$PWD/target/ci"
mkdir -p "$SCRATCH"

# Nothing is compiled twice in a fresh clone, so an incremental cache would only cost time.
[ -z "${CI:-}" ] || export CARGO_INCREMENTAL=0

# With huge pages for its allocator, rustc takes a tenth less time.
export MALLOC_CONF=thp:always,metadata_thp:always

# at_exit COMMAND: runs it when the step ends, before those that were given earlier.
at_exit() {
    cleanup="$1 || true; ${cleanup:-}"
    trap 'eval "$cleanup"' EXIT
}

# Each need_ function may run twice at once, ahead of its step and in it, so it takes a lock.
lock() {
    exec 7>"$SCRATCH/$1.lock"
    flock 7
}

# need_debian PACKAGE...
need_debian() (
    lock debian
    [ "$(dpkg-query -Wf '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" != installed ] || return 0
    local sudo=()
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
)

# Puts Node 22 or later on the PATH, from conda-forge if the system's is older.
need_node() {
    PATH="$SCRATCH/node/bin:$PATH"
    (
        lock node
        node -e 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)' 2>/dev/null ||
            micromamba create -q -y -p "$SCRATCH/node" -c conda-forge 'nodejs>=22'
    )
}

# need_npm DIRECTORY: Node, and the packages in that directory's lock file.
need_npm() {
    need_node
    (
        lock npm
        cd "$1"
        cmp -s package-lock.json node_modules/.installed && exit
        npm ci --loglevel error --no-audit --no-fund --ignore-scripts
        cp package-lock.json node_modules/.installed
    )
}

# need_python NAME REQUIREMENTS: activates a virtual environment with those packages.
need_python() {
    PATH="$SCRATCH/$1/bin:$PATH"
    (
        lock "python-$1"
        [ -d "$SCRATCH/$1" ] || python3 -m venv "$SCRATCH/$1"
        python -m pip install -q --disable-pip-version-check --no-compile -r "$2"
    )
}

# build_binaries NAME...: puts them in $BINARIES. `--examples` brings in the features of the
# dev-dependencies, so that this is the tests' own build and nothing is compiled a second time.
build_binaries() {
    cargo build -q --workspace --all-features --examples "${@/#/--bin=}"
}

# From here on, cargo builds with the bitcode that link-time optimization needs. Each step that builds
# the runtime with its default dependencies calls this, so that those are compiled once for all.
build_with_bitcode() {
    export RUSTFLAGS="${RUSTFLAGS:-} -C embed-bitcode=yes"
    # When a target is named, the flag is not for macros, so the lints' builds of those serve again.
    CARGO_BUILD_TARGET=$(rustc --print host-tuple)
    export CARGO_BUILD_TARGET BINARIES="$TARGET/$CARGO_BUILD_TARGET/debug"
}

# from_manifest EXPRESSION: prints the items of a Python expression over `runtime`, that package's metadata.
from_manifest() {
    cargo metadata --no-deps --format-version 1 | python3 -c "
import json, sys
runtime, = (it for it in json.load(sys.stdin)['packages'] if it['name'] == 'elicit-runtime')
print(*($1))"
}

# Leaves the port in TIME_WAIT, so that for a minute only a server that names it can get it.
free_port() {
    python3 -c '
import socket
probe = socket.create_server(("127.0.0.1", 0))
with socket.create_connection(probe.getsockname()):
    probe.accept()[0].close()
print(probe.getsockname()[1])'
}

# serve PORT COMMAND...: runs a server until the step ends, and returns once it listens.
serve() {
    "${@:2}" &
    at_exit "kill $!"
    for _ in {1..300}; do
        (: <"/dev/tcp/127.0.0.1/$1") 2>/dev/null && return
        sleep 0.1
    done
    echo "$2 does not listen on port $1" >&2
    return 1
}

# Runs an empty PostgreSQL until the step ends, at $TEST_POSTGRES. Needs Debian's postgresql.
# $RESTART_POSTGRES is a command that crashes it and starts it again.
start_postgres() {
    local bin port password cluster as_owner
    bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
    port=$(free_port)
    password=$(od -An -N12 -tx1 /dev/urandom | tr -d ' \n')

    # PostgreSQL refuses to run as root, and its own user may have no way into the checkout.
    cluster=$(mktemp -d)
    at_exit "rm -rf ${cluster@Q}"
    echo "$password" >"$cluster/password"
    as_owner=(env -C "$cluster")
    if [ "$(id -u)" = 0 ]; then
        chown -R postgres "$cluster"
        as_owner+=(setpriv --reuid postgres --regid postgres --init-groups)
    fi

    "${as_owner[@]}" "$bin/initdb" -D data -U elicit --pwfile password -A scram-sha-256 \
        -E UTF8 --no-locale --no-sync >/dev/null
    at_exit "${as_owner[*]@Q} $bin/pg_ctl -D data -s -m immediate stop"
    "${as_owner[@]}" "$bin/pg_ctl" -D data -s -w -l log start \
        -o "-c listen_addresses=127.0.0.1 -c port=$port -c unix_socket_directories=" ||
        { cat "$cluster/log"; return 1; }
    export RESTART_POSTGRES="${as_owner[*]@Q} $bin/pg_ctl -D data -s -w -l log -m immediate restart"
    export TEST_POSTGRES="postgres://elicit:$password@127.0.0.1:$port/postgres"
}

# Runs pgbouncer in transaction mode before $TEST_POSTGRES until the step ends, at $TEST_PGBOUNCER.
# Needs Debian's pgbouncer.
start_pgbouncer() {
    local port directory as_user=()
    [[ $TEST_POSTGRES =~ //(.+):(.+)@127.0.0.1:([0-9]+)/ ]]
    local user=${BASH_REMATCH[1]} password=${BASH_REMATCH[2]} postgres_port=${BASH_REMATCH[3]}
    port=$(free_port)

    directory=$(mktemp -d)
    at_exit "rm -rf ${directory@Q}"
    echo "\"$user\" \"$password\"" >"$directory/users"
    cat >"$directory/pgbouncer.ini" <<END
[databases]
* = host=127.0.0.1 port=$postgres_port

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = $port
unix_socket_dir =
auth_type = scram-sha-256
auth_file = $directory/users
pool_mode = transaction
; Fewer backends than clients, so that each client keeps changing its backend.
default_pool_size = 4
; sqlx sends this when it connects, and pgbouncer refuses a parameter that it does not know.
ignore_startup_parameters = extra_float_digits
END
    # Like PostgreSQL, it refuses to run as root.
    if [ "$(id -u)" = 0 ]; then
        chown -R postgres "$directory"
        as_user=(--user postgres)
    fi
    serve "$port" /usr/sbin/pgbouncer --quiet "${as_user[@]}" "$directory/pgbouncer.ini"
    export TEST_PGBOUNCER="postgres://$user:$password@127.0.0.1:$port/postgres"
}
