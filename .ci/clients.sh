#!/usr/bin/env bash
# Runs tests/clients in a network namespace of their own, where the clients find nothing but loopback.
# Usage: .ci/clients.sh FOLDER_TO_INSTALL_IN [CARGO_FLAGS]. It needs Linux and Node 22.
set -euo pipefail
cd "$(dirname "$0")/.."

folder=$1
shift
mkdir -p "$folder"
cp tests/clients/package.json "$folder"
npm install --silent --prefix "$folder"
export PATH="$folder/node_modules/.bin:$PATH:/usr/sbin"
command -v ip >/dev/null || { apt-get update --quiet && apt-get install --quiet --yes iproute2; }

cargo test --locked "$@" --test clients --no-run
as_root=()
[[ $(id -u) == 0 ]] || as_root=(--map-root-user)
unshare --net "${as_root[@]}" sh -c 'ip link set lo up && exec "$@"' - \
    cargo test --offline "$@" --test clients -- --ignored --test-threads 2
