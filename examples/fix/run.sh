#!/bin/sh
# Prints a patch that makes the tests pass, or exits 1. It works on a copy of this folder, as a project of its own.
set -eu
project=$(mktemp -d)
trap 'rm -r "$project"' EXIT
cp "$(dirname "$0")"/*.py "$project"
cd "$project"
rtk fix --check "python3 -m unittest" --no-stdin "$@"
