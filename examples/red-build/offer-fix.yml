# For .github/workflows/. When the tests fail, it attaches a verified patch to the run, and changes nothing itself.
# The variable RTK_RELEASE is the address of a release's files: rtk's repository, then /releases/download/TAG.
# The check runs a model's code, so the job gets no right to write, and should get a key with a spending limit.
name: tests
on: push
permissions:
  contents: read
env:
  CHECK: python3 -m unittest
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: sh -c "$CHECK"
  offer-fix:
    needs: test
    if: failure()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: curl -fsSL "$RELEASE/rtk-linux-x86_64.tar.gz" | sudo tar -xz -C /usr/local/bin rtk
        env:
          RELEASE: ${{ vars.RTK_RELEASE }}
      - run: rtk fix --check "$CHECK" --in-place --no-stdin --max-cost 0.50 > "$RUNNER_TEMP/fix.patch"
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - uses: actions/upload-artifact@v7
        with:
          name: fix
          path: ${{ runner.temp }}/fix.patch
