#!/bin/sh
# Reviews the changes since BASE, and exits 1 if there is a finding of high severity or worse.
# Usage: review.sh BASE
set -eu
base=${1:?give the base branch, such as origin/main}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

git diff --no-ext-diff --text "$base...HEAD" >"$work/change.diff"
if [ ! -s "$work/change.diff" ]; then
    echo "Nothing to review."
    exit 0
fi

# The procedure comes from the base branch, so that a change cannot rewrite its own reviewer.
sop="$work/code-review.toml"
git show "$base:.reasoning-tools/sops/code-review.toml" >"$sop" 2>/dev/null || sop=code-review

rtk forge run "Review this change" -f - --sop "$sop" --no-project-files \
    --verdict --fail-on high --max-calls 20 --timeout 10m <"$work/change.diff"
