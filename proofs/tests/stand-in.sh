#!/bin/sh
# Stands in for a verifier: it is installed, and otherwise does what STAND_IN says.
[ -z "$CALLS" ] || echo "$*" >>"$CALLS"
case "$*" in
    *--version | *--help) exit 0 ;;
esac
eval "$STAND_IN"
