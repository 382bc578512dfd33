#!/usr/bin/env bash
# Type-checks the code and its tests for macOS and Windows, from Linux. It needs micromamba, and keeps its files in $1.
set -euo pipefail
work=$1
version=1.96.0

[[ -x $work/rust/bin/cargo ]] || micromamba create --quiet --yes --prefix "$work/rust" --channel conda-forge \
    "rust=$version" "rust-std-aarch64-apple-darwin=$version" "rust-std-x86_64-pc-windows-msvc=$version"
python3 -m venv "$work/python"
"$work/python/bin/pip" install --quiet 'ziglang==0.15.*'
zig=$("$work/python/bin/python" -c 'import ziglang; print(ziglang.__path__[0])')/zig

# Build scripts compile SQLite and ring even for a check. Zig has each system's headers, and its own names for targets.
check() {
    local target=$1 zig_target=$2 archiver=$3
    cat >"$work/cc-$target" <<END
#!/usr/bin/env bash
for word; do [[ \$word == --target=* ]] || kept+=("\$word"); done
exec "$zig" cc -target $zig_target "\${kept[@]}"
END
    chmod +x "$work/cc-$target"
    env "CC_${target//-/_}=$work/cc-$target" "AR_${target//-/_}=$zig $archiver" \
        CARGO_TARGET_DIR="$work/target" RUSTC="$work/rust/bin/rustc" RUSTFLAGS="-D warnings" \
        "$work/rust/bin/cargo" check --locked --all-targets --target "$target"
}

check aarch64-apple-darwin aarch64-macos ar
check x86_64-pc-windows-msvc x86_64-windows-gnu lib
