# Tests on Linux, macOS and Windows. A tag that starts with v also gets a release, with a binary for each.
name: build
on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-latest, name: linux-x86_64, tests: "" }
          # The other tests run Linux's own programs, and read /proc.
          - { runner: macos-latest, name: macos-arm64, tests: "--lib --test portable" }
          - { runner: windows-latest, name: windows-x86_64, tests: "--lib --test portable" }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo +stable test --locked ${{ matrix.tests }}
      - name: Pack the binary
        if: github.ref_type == 'tag'
        env:
          NAME: ${{ matrix.name }}
        run: |
          if [[ $RUNNER_OS == Linux ]]; then
            # In an older system, since a binary needs a C library at least as new as the one that it was built with.
            docker run --rm --user "$(id -u):$(id -g)" --volume "$PWD:/rtk" --workdir /rtk rust:bookworm \
              cargo install --locked --path . --root packed --target-dir /tmp/target
          else
            cargo +stable install --locked --path . --root packed
          fi
          cp LICENSE packed/bin
          (cd packed/bin && tar -czf "../../rtk-$NAME.tar.gz" -- *)
      - uses: actions/upload-artifact@v7
        if: github.ref_type == 'tag'
        with:
          name: ${{ matrix.name }}
          path: rtk-*.tar.gz
  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum rtk-*.tar.gz > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes rtk-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
