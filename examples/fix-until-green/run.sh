#!/bin/sh
# Prints a median.py that passes tests.py, or exits 1. The model's code runs in rtk's own sandbox.
set -eu
cd "$(dirname "$0")"
rtk reflexion "Fix this function. Answer with the whole file, and nothing else." -f median.py --no-stdin \
    --check ./check.sh --max-attempts 5
