#!/bin/sh
# Runs the answer on stdin, and then tests.py, in rtk's sandbox. Exit status 0 alone would prove nothing, since an answer
# that calls exit() ends the program before any test. So the last line must be a mark that is printed after the tests.
set -eu
mark="passed-$(od -An -N8 -tx1 /dev/urandom | tr -d ' \n')"
if ! output=$({ cat - tests.py; echo "print(); print('$mark')"; } | rtk tool code_exec); then
    printf '%s\n' "$output"
    exit 1
fi
if [ "$(printf '%s\n' "$output" | tail -n 1)" != "$mark" ]; then
    echo "The program ended before the tests had run."
    exit 1
fi
