# shellcheck shell=bash
# Sourced by the steps that plant a fault in a copy of the runtime, to show that a check finds it.

# copy_runtime DIRECTORY: puts the runtime, as it would be published, in DIRECTORY/faulty.
copy_runtime() {
    cargo package -q --allow-dirty --no-verify --target-dir "$1/target" -p elicit-macros -p elicit-runtime
    mkdir "$1/faulty"
    tar -xzmf "$1"/target/package/elicit-runtime-*.crate -C "$1/faulty" --strip-components 1
}

# put_fault FILE OLD NEW: in sed's syntax.
put_fault() {
    grep -q "$2" "$1" || { echo "$1 no longer has $2"; exit 1; }
    sed -i "s/$2/$3/" "$1"
}
